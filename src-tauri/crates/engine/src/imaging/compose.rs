//! Decides what goes where. An ungranted window is never read: it becomes a plain box.

use super::Canvas;
use crate::backend::{Kind, Window};
use crate::geometry::{Rect, Region};

const BLANK: u8 = 0x30;
const BOX: u8 = 0x80;
const BOX_EDGE: u8 = 0x58;

pub(crate) enum Layer<'a> {
    /// Where the window is not covered.
    Granted(&'a Window, Region),
    /// The whole box, and where it is not covered.
    Masked(Rect, Region),
}

pub(crate) struct Scene<'a> {
    /// Bottom to top.
    pub layers: Vec<Layer<'a>>,
    /// What no opaque layer covers.
    blank: Region,
}

impl<'a> Scene<'a> {
    /// `windows` are ordered bottom to top.
    pub(crate) fn new(area: Rect, windows: &'a [Window], is_granted: impl Fn(&Window) -> bool) -> Self {
        let mut blank = Region::from(area);
        let mut layers = Vec::new();
        for window in windows.iter().rev().filter(|window| window.visible) {
            if is_granted(window) {
                let shown = blank.intersection(&window.shape);
                if !window.translucent {
                    shown.rects().for_each(|rect| blank.subtract(rect));
                }
                layers.extend((!shown.is_empty()).then_some(Layer::Granted(window, shown)));
            } else if let Some(obstacle) = window.takes_clicks.filter(|_| window.kind != Kind::Desktop) {
                // A box rather than the window's shape, which can itself be a picture or text.
                let shown = blank.intersection(&obstacle.into());
                blank.subtract(obstacle);
                layers.extend((!shown.is_empty()).then_some(Layer::Masked(obstacle, shown)));
            }
        }
        layers.reverse();
        Self { layers, blank }
    }

    pub(crate) fn granted(&self) -> impl Iterator<Item = (&'a Window, &Region)> {
        self.layers.iter().filter_map(|layer| match layer {
            Layer::Granted(window, shown) => Some((*window, shown)),
            Layer::Masked(..) => None,
        })
    }

    pub(crate) fn masked(&self) -> usize {
        self.layers.len() - self.granted().count()
    }

    /// Draws all but the granted windows, which never lie under a box and so can follow.
    pub(crate) fn draw_backdrop(&self, canvas: &mut Canvas) {
        canvas.fill(&self.blank, BLANK);
        for layer in &self.layers {
            if let Layer::Masked(whole, shown) = layer {
                let inside = Rect {
                    left: whole.left + 2,
                    top: whole.top + 2,
                    right: whole.right - 2,
                    bottom: whole.bottom - 2,
                };
                let mut edge = shown.clone();
                edge.subtract(inside);
                mask(canvas, &shown.intersection(&inside.into()));
                canvas.fill(&edge, BOX_EDGE);
            }
        }
    }
}

pub(crate) fn mask(canvas: &mut Canvas, region: &Region) {
    canvas.fill(region, BOX);
}

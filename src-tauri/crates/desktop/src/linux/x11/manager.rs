//! Requests to the window manager, as EWMH and ICCCM define them.

use std::time::{Duration, Instant};

use deskhand_engine::backend::Kind;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{Atom, ClientMessageEvent, ConnectionExt, EventMask, StackMode, Window};

use super::link::{Link, X};
use super::windows::{self, x_window};

/// Managers follow a pager's requests as the person's own, without their focus-stealing rules.
const FROM_PAGER: u32 = 2;
const ICONIC_STATE: u32 = 3;
const ALL_DESKTOPS: u32 = u32::MAX;
const UNHIDE_PATIENCE: Duration = Duration::from_secs(1);

fn request(link: &Link, window: Window, message: Atom, data: [u32; 3]) -> X<()> {
    let event = ClientMessageEvent::new(32, window, message, [data[0], data[1], data[2], 0, 0]);
    link.conn.send_event(
        false,
        link.root,
        EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
        event,
    )?;
    Ok(link.conn.flush()?)
}

pub(super) fn activate(link: &Link, window: Window) -> X<()> {
    // Some managers would pull the window to this workspace, and others would only make it blink.
    if let [desktop] = link.property(window, link.atoms._NET_WM_DESKTOP)?[..]
        && desktop != ALL_DESKTOPS
        && link.property(link.root, link.atoms._NET_CURRENT_DESKTOP)? != [desktop]
    {
        request(link, link.root, link.atoms._NET_CURRENT_DESKTOP, [desktop, CURRENT_TIME, 0])?;
    }
    request(link, window, link.atoms._NET_ACTIVE_WINDOW, [FROM_PAGER, CURRENT_TIME, 0])
}

/// The windows that were minimized for the agent, and how things stood before.
#[derive(Default)]
pub(super) struct Hidden {
    windows: Vec<Window>,
    /// Bottom to top.
    stack: Vec<Window>,
    active: Option<Window>,
}

impl Hidden {
    pub(super) fn hide(&mut self, link: &Link, windows: impl Iterator<Item = Window>) -> X<()> {
        if self.windows.is_empty() {
            self.stack = shown(link)?;
            self.active = active(link)?;
        }
        for window in windows {
            self.windows.push(window);
            request(link, window, link.atoms.WM_CHANGE_STATE, [ICONIC_STATE, 0, 0])?;
        }
        Ok(())
    }

    /// `wait` blocks until the next event, or for the given time at most.
    pub(super) fn unhide(self, link: &Link, mut wait: impl FnMut(Duration) -> X<()>) -> X<()> {
        if self.windows.is_empty() {
            return Ok(());
        }
        let managed = link.property(link.root, link.atoms._NET_CLIENT_LIST)?;
        let hidden: Vec<Window> =
            self.windows.into_iter().filter(|window| managed.contains(window)).collect();
        for &window in &hidden {
            link.conn.map_window(window)?;
        }
        let start = Instant::now();
        let mut now = shown(link)?;
        while !hidden.iter().all(|window| now.contains(window)) && start.elapsed() < UNHIDE_PATIENCE {
            wait(UNHIDE_PATIENCE / 100)?;
            now = shown(link)?;
        }
        if let Some(window) = self.active.filter(|window| now.contains(window)) {
            activate(link, window)?;
        }
        // Windows that have opened since stay on top.
        let newer = now.iter().filter(|window| !self.stack.contains(window));
        for &window in self.stack.iter().filter(|window| now.contains(window)).chain(newer) {
            request(
                link,
                window,
                link.atoms._NET_RESTACK_WINDOW,
                [FROM_PAGER, x11rb::NONE, StackMode::ABOVE.into()],
            )?;
        }
        link.sync()
    }
}

fn active(link: &Link) -> X<Option<Window>> {
    Ok(link.property(link.root, link.atoms._NET_ACTIVE_WINDOW)?.first().copied())
}

fn shown(link: &Link) -> X<Vec<Window>> {
    let all = windows::list(link)?.into_iter().map(|listed| listed.window);
    Ok(all
        .filter(|window| window.visible && window.kind == Kind::Normal)
        .map(|window| x_window(window.id))
        .collect())
}

//! The person at the desk. XTEST's device events on Xvfb's own mouse and keyboard arrive as physical input.

use x11rb::connection::RequestConnection;
use x11rb::protocol::xproto::{ConnectionExt, Window};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::Desktop;

pub const ESCAPE_KEY: u8 = 9;
pub const CONTROL_KEY: u8 = 37;
pub const V_KEY: u8 = 55;
const MOUSE: u8 = 6;
const KEYBOARD: u8 = 7;

impl Desktop {
    /// `offset` is that of the event among XInput's.
    fn physical(&self, device: u8, offset: u8, code: u8) {
        let first = self.conn.extension_information("XInputExtension").unwrap().unwrap().first_event;
        self.conn.xtest_fake_input(first + offset, code, 0, 0, 0, 0, device).unwrap().check().unwrap();
    }

    pub fn person_key(&self, keycode: u8, down: bool) {
        self.physical(KEYBOARD, if down { 1 } else { 2 }, keycode);
    }

    pub fn person_presses(&self, chord: &[u8]) {
        chord.iter().for_each(|&keycode| self.person_key(keycode, true));
        chord.iter().rev().for_each(|&keycode| self.person_key(keycode, false));
    }

    pub fn person_clicks(&self, button: u8) {
        self.physical(MOUSE, 3, button);
        self.physical(MOUSE, 4, button);
    }

    /// Deskhand's banners that show.
    pub fn indicators(&self) -> Vec<Window> {
        let windows = self.conn.query_tree(self.root).unwrap().reply().unwrap().children.into_iter();
        windows
            .filter(|&window| {
                self.property(window, "WM_NAME") == b"Deskhand indicator" && self.is_shown(window)
            })
            .collect()
    }
}

use deskhand_engine::Error;
use deskhand_engine::backend::Button;
use deskhand_engine::geometry::Point;
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::ConnectionExt as _;
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt, MOTION_NOTIFY_EVENT};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::link::{Link, X};
use super::requirements::Devices;

pub(super) fn position(link: &Link) -> X<Point> {
    let pointer = link.conn.query_pointer(link.root)?.reply()?;
    Ok(Point { x: pointer.root_x.into(), y: pointer.root_y.into() })
}

pub(super) fn move_to(link: &Link, point: Point) -> X<()> {
    link.conn.xtest_fake_input(
        MOTION_NOTIFY_EVENT,
        0,
        CURRENT_TIME,
        link.root,
        point.x as i16,
        point.y as i16,
        0,
    )?;
    Ok(link.conn.flush()?)
}

/// The number by which apps know the button.
pub(super) fn number(button: Button) -> u8 {
    match button {
        Button::Left => 1,
        Button::Middle => 2,
        Button::Right => 3,
        Button::WheelUp => 4,
        Button::WheelDown => 5,
        Button::WheelLeft => 6,
        Button::WheelRight => 7,
    }
}

pub(super) fn set_button(link: &Link, button: Button, down: bool) -> X<()> {
    // The server applies the person's swapped buttons to ours too.
    let mapping = link.conn.get_pointer_mapping()?.reply()?.map;
    let physical = (1..=u8::MAX).zip(mapping).find(|&(_, logical)| logical == number(button));
    let (physical, _) =
        physical.ok_or_else(|| Error::unsupported("That button is turned off in the pointer mapping."))?;
    let event = if down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT };
    link.conn.xtest_fake_input(event, physical, CURRENT_TIME, link.root, 0, 0, 0)?;
    Ok(link.conn.flush()?)
}

/// While a window manager holds back a press, the release waits behind it and the button counts as down.
pub(super) fn buttons_are_up(link: &Link, devices: Devices) -> X<bool> {
    let buttons = link.conn.xinput_xi_query_pointer(link.root, devices.pointer)?.reply()?.buttons;
    Ok(buttons.iter().all(|&bits| bits == 0))
}

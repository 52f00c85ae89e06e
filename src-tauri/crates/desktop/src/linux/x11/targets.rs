//! Which window would really get an event.

use deskhand_engine::backend::{Kind, Owner, Part, Target, WindowId};
use deskhand_engine::geometry::Point;
use x11rb::protocol::xproto::{ConnectionExt, InputFocus, Window};

use super::link::{Link, X, if_present};
use super::owners::Owners;
use super::record::{Device, Grabber, Recorder};
use super::{pointer, windows};

pub(super) fn for_pointer(link: &Link, recorder: &mut Recorder, point: Point) -> X<Target> {
    target(link, recorder, Device::Pointer, &path_to(link, point)?)
}

pub(super) fn for_keys(link: &Link, recorder: &mut Recorder) -> X<Target> {
    let path = key_path(link)?;
    let target = target(link, recorder, Device::Keyboard, &path)?;
    // Keys in a frame go to the window manager.
    Ok(if target.part == Part::Frame { Target { owner: Owner::System, ..target } } else { target })
}

/// A screen lock grabs the keyboard and lays an unmanaged window over every display.
pub(super) fn screen_cover(link: &Link, recorder: &mut Recorder) -> X<Option<Owner>> {
    if recorder.grabber(link, Device::Keyboard)?.is_none() {
        return Ok(None);
    }
    let mut owner = None;
    for bounds in windows::displays(link)?.into_iter().map(|display| display.bounds) {
        let middle = Point { x: bounds.left.midpoint(bounds.right), y: bounds.top.midpoint(bounds.bottom) };
        for point in [bounds.origin(), Point { x: bounds.right - 1, y: bounds.bottom - 1 }, middle] {
            match for_pointer(link, recorder, point)? {
                Target { part: Part::Popup, window: Some(_), owner: found, .. } => owner = Some(found),
                _ => return Ok(None),
            }
        }
    }
    Ok(owner)
}

/// The windows that hold `point`, outermost first and without the root. The server heeds input shapes.
pub(super) fn path_to(link: &Link, point: Point) -> X<Vec<Window>> {
    let (mut path, mut window) = (Vec::new(), link.root);
    while let Some(inside) =
        if_present(link.conn.translate_coordinates(link.root, window, point.x as i16, point.y as i16)?)?
        && inside.child != x11rb::NONE
    {
        window = inside.child;
        path.push(window);
    }
    Ok(path)
}

/// The windows that hold the one that gets keys, outermost first and without the root.
pub(super) fn key_path(link: &Link) -> X<Vec<Window>> {
    let focus = link.conn.get_input_focus()?.reply()?.focus;
    if focus == u32::from(InputFocus::NONE) {
        return Ok(Vec::new());
    }
    // While the pointer is inside the focused window, keys go to the window under it.
    let under_pointer = path_to(link, pointer::position(link)?)?;
    if focus == u32::from(InputFocus::POINTER_ROOT) || focus == link.root || under_pointer.contains(&focus) {
        return Ok(under_pointer);
    }
    let (mut path, mut window) = (Vec::new(), focus);
    while window != link.root
        && let Some(tree) = if_present(link.conn.query_tree(window)?)?
    {
        path.insert(0, window);
        window = tree.parent;
    }
    Ok(path)
}

fn target(link: &Link, recorder: &mut Recorder, device: Device, path: &[Window]) -> X<Target> {
    let owners = Owners::read(link)?;
    let captor = match recorder.grabber(link, device)? {
        None => None,
        Some(Grabber::Client(client)) => Some(owners.acting_as(link, client)?),
        Some(Grabber::Passive) => Some(Owner::Unknown),
        Some(Grabber::Earlier) => Some(owner_of_open_menu(link)?),
    };
    let (Some(&top), Some(&innermost)) = (path.first(), path.last()) else {
        return Ok(Target { owner: Owner::System, window: None, part: Part::Popup, captor });
    };
    let managed = link.property(link.root, link.atoms._NET_CLIENT_LIST)?;
    let (window, owning, part) = match path.iter().find(|window| managed.contains(window)) {
        Some(&client) => (client, innermost, Part::Content),
        None => {
            match link.descendants(top)?.into_iter().filter(|it| managed.contains(it)).collect::<Vec<_>>()[..]
            {
                [client] => (client, client, Part::Frame),
                _ => (top, innermost, Part::Popup),
            }
        }
    };
    Ok(Target {
        owner: owners.of_window(link, window, owning)?,
        window: Some(WindowId(window.into())),
        part,
        captor,
    })
}

/// A menu stays open only while its app holds the grab, so one on top of all else tells whose an old grab is.
fn owner_of_open_menu(link: &Link) -> X<Owner> {
    let top =
        windows::list(link)?.into_iter().rfind(|it| it.window.visible && it.window.takes_clicks.is_some());
    Ok(top
        .filter(|it| it.is_menu && it.window.kind == Kind::Overlay)
        .map_or(Owner::Unknown, |it| it.window.owner))
}

//! Owning the clipboard: a thread that answers each app that asks.

use std::sync::Arc;
use std::thread::JoinHandle;

use deskhand_engine::apps::Program;
use deskhand_engine::backend::Owner;
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    SelectionRequestEvent, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::super::link::{Atoms, Link, X};
use super::super::owners::Owners;
use super::Format;

/// Well under the largest request that a server takes.
const PIECE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Offer {
    pub formats: Vec<Format>,
    /// If set, nobody else gets the content, so it reaches no clipboard history.
    pub reader: Option<Program>,
}

#[derive(Default)]
struct Served {
    offer: Offer,
    was_read: bool,
}

pub(super) struct Server {
    link: Arc<Link>,
    served: Arc<Mutex<Served>>,
    thread: Option<JoinHandle<X<()>>>,
}

impl Server {
    pub(super) fn start() -> X<Self> {
        Self::start_until(|_| false)
    }

    /// Serves until dropped, or until an event for which `is_end` holds.
    pub(super) fn start_until(is_end: fn(&Event) -> bool) -> X<Self> {
        let (link, served) = (Arc::new(Link::open()?), Arc::new(Mutex::new(Served::default())));
        let thread = std::thread::spawn({
            let (link, served) = (link.clone(), served.clone());
            move || loop {
                match link.conn.wait_for_event()? {
                    Event::SelectionRequest(request) => answer(&link, &request, &mut served.lock())?,
                    Event::DestroyNotify(_) => return Ok(()),
                    event if is_end(&event) => return Ok(()),
                    _ => {}
                }
            }
        });
        Ok(Self { link, served, thread: Some(thread) })
    }

    pub(super) fn atoms(&self) -> &Atoms {
        &self.link.atoms
    }

    pub(super) fn window(&self) -> Window {
        self.link.window
    }

    pub(super) fn is_owner(&self) -> X<bool> {
        Ok(self.owner()? == self.window())
    }

    pub(super) fn was_read(&self) -> bool {
        self.served.lock().was_read
    }

    pub(super) fn formats(&self) -> Vec<Format> {
        self.served.lock().offer.formats.clone()
    }

    /// Takes the clipboard, or empties it if the offer is. With `if_owner`, only from that window, so that
    /// a copy made meanwhile wins. Returns whether it did.
    pub(super) fn offer(&self, offer: Offer, if_owner: Option<Window>) -> X<bool> {
        let mut served = self.served.lock();
        self.link.frozen(|| {
            let owner = self.owner()?;
            if if_owner.is_some_and(|expected| expected != owner) {
                return Ok(false);
            }
            let new_owner = if offer.formats.is_empty() { NONE } else { self.window() };
            *served = Served { offer, was_read: false };
            self.link.conn.set_selection_owner(new_owner, self.link.atoms.CLIPBOARD, CURRENT_TIME)?;
            Ok(self.owner()? == new_owner)
        })
    }

    pub(super) fn join(&mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }

    fn owner(&self) -> X<Window> {
        Ok(self.link.conn.get_selection_owner(self.link.atoms.CLIPBOARD)?.reply()?.owner)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.link.conn.destroy_window(self.link.window);
        let _ = self.link.conn.flush();
        self.join();
    }
}

fn answer(link: &Link, request: &SelectionRequestEvent, served: &mut Served) -> X<()> {
    let &SelectionRequestEvent { requestor, selection, target, time, .. } = request;
    // Very old clients name no property, and mean the target's.
    let mut property = if request.property == NONE { target } else { request.property };
    let may_read = match &served.offer.reader {
        Some(reader) => Owners::read(link)?.of(link.client_of(requestor)) == Owner::Program(reader.clone()),
        None => true,
    };
    let formats = if may_read { &served.offer.formats[..] } else { &[] };
    let format = formats.iter().find(|format| format.target == target);
    match format {
        None if target == link.atoms.TARGETS && may_read => {
            let targets: Vec<u32> =
                [target].into_iter().chain(formats.iter().map(|format| format.target)).collect();
            link.conn.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &targets)?;
        }
        None => property = NONE,
        Some(Format { kind, bits, bytes, .. }) => {
            link.conn.change_property(PropMode::REPLACE, requestor, property, *kind, *bits, 0, &[])?;
            for piece in bytes.chunks(PIECE_BYTES) {
                let items = (piece.len() / usize::from(bits / 8)) as u32;
                link.conn.change_property(
                    PropMode::APPEND,
                    requestor,
                    property,
                    *kind,
                    *bits,
                    items,
                    piece,
                )?;
            }
        }
    }
    let notice = SelectionNotifyEvent {
        response_type: SELECTION_NOTIFY_EVENT,
        sequence: 0,
        time,
        requestor,
        selection,
        target,
        property,
    };
    link.conn.send_event(false, requestor, EventMask::NO_EVENT, notice)?;
    // Whatever is sent to the app after `was_read` shows must reach it after the text.
    link.sync()?;
    served.was_read |= format.is_some() && target != link.atoms.PASSWORD_HINT;
    Ok(())
}

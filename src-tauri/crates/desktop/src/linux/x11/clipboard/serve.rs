//! Owning a selection: a thread that answers each app that asks.
//!
//! The desktop thread takes `shared` while the X server is frozen, so no code here waits for the server with
//! it locked.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use deskhand_engine::Error;
use deskhand_engine::apps::Program;
use deskhand_engine::backend::{Cancel, Owner, Snooping};
use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{ConnectionExt as _, SelectionEventMask};
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    SelectionRequestEvent, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::super::link::{Atoms, Link, X};
use super::super::owners::Owners;
use super::super::person::select_raw_events;
use super::super::requirements::Devices;
use super::fetch::Fetcher;
use super::guard::{Guard, Signal, may_read};
use super::keeper::Keeper;
use super::{Content, Format, owner_of};

/// Well under the largest request that a server takes.
const PIECE_BYTES: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) enum Audience {
    #[default]
    All,
    /// The person's, from outside the granted apps: see [`may_read`].
    Private,
    /// A loan. Nobody else gets it, so it reaches no clipboard history.
    Only(Program),
}

#[derive(Clone, Default)]
pub(super) struct Offer {
    pub content: Content,
    pub audience: Audience,
}

#[derive(Default)]
struct Shared {
    offers: HashMap<Atom, Offer>,
    guard: Guard,
    loan_reads: u64,
    /// How often another app has taken a selection.
    takeovers: u64,
    /// How many `CatchUp` signals were sent, and how many the thread has come to.
    catch_ups: (u64, u64),
}

struct Inner {
    link: Link,
    shared: Mutex<Shared>,
    caught_up: Condvar,
    /// `None` in the keeper itself. Locked while an offer changes, to keep the two in step.
    keeper: Mutex<Option<Keeper>>,
}

pub(super) struct Server {
    inner: Arc<Inner>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub(super) fn for_session(devices: Devices, keeper: Keeper) -> X<Self> {
        let link = Link::open()?;
        select_raw_events(
            &link,
            XIEventMask::RAW_KEY_PRESS | XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_TOUCH_BEGIN,
        )?;
        link.conn.xfixes_query_version(5, 0)?;
        let changes = SelectionEventMask::SET_SELECTION_OWNER
            | SelectionEventMask::SELECTION_WINDOW_DESTROY
            | SelectionEventMask::SELECTION_CLIENT_CLOSE;
        for selection in [link.atoms.CLIPBOARD, AtomEnum::PRIMARY.into()] {
            link.conn.xfixes_select_selection_input(link.window, selection, changes)?.check()?;
        }
        Ok(Self::start(link, Some(keeper), move |inner, event| {
            inner.shared.lock().guard.on_input(devices, event);
            true
        }))
    }

    /// Its thread ends when it has lost its last selection.
    pub(super) fn for_keeper() -> X<Self> {
        let goes_on = |inner: &Inner, event: &Event| {
            !matches!(event, Event::SelectionClear(_)) || !inner.shared.lock().offers.is_empty()
        };
        Ok(Self::start(Link::open()?, None, goes_on))
    }

    fn start(
        link: Link,
        keeper: Option<Keeper>,
        goes_on_after: impl Fn(&Inner, &Event) -> bool + Send + 'static,
    ) -> Self {
        let inner = Arc::new(Inner {
            link,
            shared: Mutex::default(),
            caught_up: Condvar::new(),
            keeper: Mutex::new(keeper),
        });
        let own = inner.clone();
        let thread = std::thread::spawn(move || {
            while let Ok(event) = own.link.conn.wait_for_event() {
                // An app that goes away in the middle of its request is no reason to stop.
                let _ = own.on_event(&event);
                if own.link.is_end(&event) || !goes_on_after(&own, &event) {
                    break;
                }
            }
        });
        Self { inner, thread: Some(thread) }
    }

    pub(super) fn atoms(&self) -> &Atoms {
        &self.inner.link.atoms
    }

    pub(super) fn window(&self) -> Window {
        self.inner.link.window
    }

    pub(super) fn guard(&self) -> MappedMutexGuard<'_, Guard> {
        MutexGuard::map(self.inner.shared.lock(), |shared| &mut shared.guard)
    }

    pub(super) fn loan_reads(&self) -> u64 {
        self.inner.shared.lock().loan_reads
    }

    pub(super) fn has_private_content(&self) -> bool {
        self.inner.shared.lock().offers.values().any(|offer| offer.audience == Audience::Private)
    }

    /// `link` is the connection whose input the signal is about.
    pub(super) fn signal(&self, link: &Link, signal: Signal) -> X<()> {
        link.tell(self.window(), AtomEnum::NOTICE.into(), [signal as u32, 0, 0])
    }

    /// Returns once the thread has dealt with all that has happened so far.
    pub(super) fn catch_up(&self) -> X<()> {
        self.inner.shared.lock().catch_ups.0 += 1;
        self.signal(&self.inner.link, Signal::CatchUp)?;
        let mut shared = self.inner.shared.lock();
        match self
            .inner
            .caught_up
            .wait_while_for(&mut shared, |it| it.catch_ups.1 < it.catch_ups.0, PATIENCE)
            .timed_out()
        {
            true => Err(Error::failed("The X server does not answer.").into()),
            false => Ok(()),
        }
    }

    /// What `owner` has on the selection, as an offer that could stand in for it.
    pub(super) fn current(
        &self,
        link: &Link,
        selection: Atom,
        owner: Window,
        cancel: Cancel<'_>,
    ) -> X<Offer> {
        if owner == NONE || owner == self.window() {
            return Ok(self
                .inner
                .shared
                .lock()
                .offers
                .get(&selection)
                .filter(|_| owner != NONE)
                .cloned()
                .unwrap_or_default());
        }
        let app = Owners::of_resource(link, owner)?;
        let is_granted = self.guard().protection.as_ref().is_some_and(|it| (it.is_granted)(&app));
        let takeovers = || self.catch_up().map(|()| self.inner.shared.lock().takeovers);
        let before = takeovers()?;
        let content = Fetcher::new(Some(selection), cancel)?.all()?.into();
        // A second copy in the same app leaves the owner's window as it was.
        if takeovers()? != before {
            return Err(Error::busy("The clipboard changed while it was being set aside. Try again.").into());
        }
        Ok(Offer { content, audience: if is_granted { Audience::All } else { Audience::Private } })
    }

    /// Has `content` put on the selection if this process ends while it owns it.
    pub(super) fn back_up(&self, selection: Atom, content: &Content) -> X<()> {
        self.inner
            .keeper
            .lock()
            .as_mut()
            .map_or(Ok(()), |keeper| keeper.back_up(self.window(), selection, content))
    }

    /// Takes the selection, or empties it if the offer is empty. `may_take` is asked about the owner at that
    /// instant, so that a copy made meanwhile can win. Returns whether it did.
    pub(super) fn offer(&self, selection: Atom, offer: Offer, may_take: impl Fn(Window) -> bool) -> X<bool> {
        let (link, mut keeper) = (&self.inner.link, self.inner.keeper.lock());
        let mut back_up = |content: &Content| {
            keeper.as_mut().map_or(Ok(()), |it| it.back_up(self.window(), selection, content))
        };
        if !matches!(offer.audience, Audience::Only(_)) {
            back_up(&offer.content)?;
        }
        let taken = link.frozen(|| {
            if !may_take(owner_of(link, selection)?) {
                return Ok(false);
            }
            let new_owner = if offer.content.is_empty() { NONE } else { self.window() };
            self.inner.shared.lock().offers.insert(selection, offer);
            link.conn.set_selection_owner(new_owner, selection, CURRENT_TIME)?;
            Ok(owner_of(link, selection)? == new_owner)
        })?;
        if !taken {
            back_up(&Content::default())?;
        }
        Ok(taken)
    }

    pub(super) fn join(&mut self) {
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let keeper = self.inner.keeper.lock().take();
        drop(keeper);
        self.inner.link.end();
        self.join();
    }
}

impl Inner {
    fn on_event(&self, event: &Event) -> X<()> {
        let link = &self.link;
        match event {
            Event::SelectionRequest(request) => self.answer(request)?,
            Event::SelectionClear(lost) => {
                let mut keeper = self.keeper.lock();
                // We may have taken it back since.
                if owner_of(link, lost.selection)? != link.window {
                    self.shared.lock().offers.remove(&lost.selection);
                    keeper
                        .as_mut()
                        .map_or(Ok(()), |it| it.back_up(link.window, lost.selection, &Content::default()))?;
                }
            }
            Event::XfixesSelectionNotify(change) if change.owner != link.window => {
                self.shared.lock().takeovers += 1;
                if change.selection == link.atoms.CLIPBOARD {
                    let manager = link.client_of(owner_of(link, link.atoms.CLIPBOARD_MANAGER)?);
                    let is_heir = change.owner == NONE || link.client_of(change.owner) == manager;
                    let owner = (!is_heir).then(|| Owners::of_resource(link, change.owner)).transpose()?;
                    self.shared.lock().guard.on_new_owner(change.subtype, owner.as_ref());
                }
            }
            Event::ClientMessage(message) => {
                let signals = [Signal::AgentActs, Signal::AgentRests, Signal::CatchUp];
                let mut shared = self.shared.lock();
                for signal in signals.into_iter().filter(|&it| it as u32 == message.data.as_data32()[0]) {
                    shared.guard.on_signal(signal);
                    shared.catch_ups.1 += u64::from(signal == Signal::CatchUp);
                }
                self.caught_up.notify_all();
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&self, request: &SelectionRequestEvent) -> X<()> {
        let (link, &SelectionRequestEvent { requestor, selection, target, time, .. }) = (&self.link, request);
        let (offer, protection, last_press) = {
            let shared = self.shared.lock();
            (
                shared.offers.get(&selection).cloned().unwrap_or_default(),
                shared.guard.protection.clone(),
                shared.guard.last_press,
            )
        };
        let allowed = match &offer.audience {
            Audience::All => true,
            Audience::Private => may_read(link, protection.as_ref(), last_press, requestor)?,
            Audience::Only(reader) => Owners::of_resource(link, requestor)? == Owner::Program(reader.clone()),
        };
        let is_private = offer.audience == Audience::Private;
        let format = offer.content.iter().find(|format| format.target == target);
        // Very old clients name no property, and mean the target's.
        let mut property = if request.property == NONE { target } else { request.property };
        match format {
            // Apps remember a refusal of this list, and would then not paste for the person either.
            _ if target == link.atoms.TARGETS && (allowed || is_private) => {
                let targets: Vec<u32> =
                    [target].into_iter().chain(offer.content.iter().map(|format| format.target)).collect();
                link.conn.change_property32(
                    PropMode::REPLACE,
                    requestor,
                    property,
                    AtomEnum::ATOM,
                    &targets,
                )?;
            }
            Some(format) if allowed => write(link, requestor, property, format)?,
            _ => property = NONE,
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
        // Whatever is sent to the app after the marks below show must reach it after this answer.
        link.sync()?;
        let mut shared = self.shared.lock();
        let is_text = format.is_some() && target != link.atoms.PASSWORD_HINT;
        shared.loan_reads += u64::from(matches!(offer.audience, Audience::Only(_)) && allowed && is_text);
        if is_private && !allowed {
            let snooping = if format.is_some() { Snooping::Refused } else { Snooping::Formats };
            shared.guard.snooping = shared.guard.snooping.max(snooping);
        }
        Ok(())
    }
}

fn write(link: &Link, window: Window, property: Atom, Format { kind, bits, bytes, .. }: &Format) -> X<()> {
    link.conn.change_property(PropMode::REPLACE, window, property, *kind, *bits, 0, &[])?;
    for piece in bytes.chunks(PIECE_BYTES) {
        let items = (piece.len() / usize::from(bits / 8)) as u32;
        link.conn.change_property(PropMode::APPEND, window, property, *kind, *bits, items, piece)?;
    }
    Ok(())
}

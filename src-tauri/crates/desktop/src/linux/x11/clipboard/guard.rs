//! Whose doing a copy or a paste is. Each follows a key or button press, so it is put down to whoever pressed last.

use deskhand_engine::backend::{Owner, Protection, Snooping};
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::SelectionEvent;
use x11rb::protocol::xproto::Window;

use super::super::link::{Link, X};
use super::super::owners::Owners;
use super::super::requirements::Devices;
use super::super::{pointer, targets};
use super::serve::Offer;

/// Sent through the X server, so that each is seen in order with the presses and requests around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Signal {
    AgentActs,
    AgentRests,
    CatchUp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Press {
    #[default]
    Agent,
    Key,
    Button,
}

#[derive(Default)]
pub(super) struct Guard {
    /// Set while an agent is in control.
    pub protection: Option<Protection>,
    /// The person's clipboard, unless they have changed it since.
    pub saved: Option<Offer>,
    pub snooping: Snooping,
    pub last_press: Press,
    agent_is_acting: bool,
    agent_has_copied: bool,
}

impl Guard {
    pub(super) fn on_input(&mut self, devices: Devices, event: &Event) {
        let (source, press) = match event {
            Event::XinputRawKeyPress(it) => (it.sourceid, Press::Key),
            Event::XinputRawButtonPress(it) => (it.sourceid, Press::Button),
            Event::XinputRawTouchBegin(it) => (it.sourceid, Press::Button),
            _ => return,
        };
        // A person on VNC presses through the same device as we do.
        if devices.is_physical(source) || !self.agent_is_acting {
            self.last_press = press;
        }
    }

    pub(super) fn on_signal(&mut self, signal: Signal) {
        match signal {
            Signal::AgentActs => (self.agent_is_acting, self.last_press) = (true, Press::Agent),
            Signal::AgentRests => self.agent_is_acting = false,
            Signal::CatchUp => {}
        }
    }

    /// The clipboard has a new owner other than us. `None` if that is nobody, or the desktop's clipboard manager.
    pub(super) fn on_new_owner(&mut self, how: SelectionEvent, owner: Option<&Owner>) {
        let by_granted_app =
            self.protection.as_ref().zip(owner).is_some_and(|(it, owner)| (it.is_granted)(owner));
        let is_agents = by_granted_app || (owner.is_none() && self.agent_has_copied);
        match how {
            SelectionEvent::SET_SELECTION_OWNER if !(is_agents && self.last_press == Press::Agent) => {
                (self.saved, self.agent_has_copied) = (None, false);
            }
            // An app that closes takes its clipboard along, so that is undone like a copy.
            _ => self.agent_has_copied = true,
        }
    }

    /// Returns the person's clipboard, if it needs putting back.
    pub(super) fn end(&mut self) -> Option<Offer> {
        let ended = std::mem::take(self);
        ended.saved.filter(|_| ended.agent_has_copied && ended.protection.is_some_and(|it| it.from_writing))
    }
}

/// Whether an app that asks for the person's content may have it.
pub(super) fn may_read(
    link: &Link,
    protection: Option<&Protection>,
    last_press: Press,
    requestor: Window,
) -> X<bool> {
    let Some(protection) = protection.filter(|it| it.from_reading) else { return Ok(true) };
    let owners = Owners::read(link)?;
    let app = owners.acting_as(link, link.client_of(requestor))?;
    if !(protection.is_granted)(&app) {
        return Ok(true);
    }
    // The person's press must have been in that app: a slow one could otherwise finish the agent's paste
    // while they work elsewhere.
    let is_in_app = |path: Vec<Window>| {
        path.last().is_some_and(|&it| owners.acting_as(link, link.client_of(it)).is_ok_and(|it| it == app))
    };
    Ok(match last_press {
        Press::Agent => false,
        Press::Key => is_in_app(targets::key_path(link)?),
        Press::Button => {
            is_in_app(targets::key_path(link)?)
                || is_in_app(targets::path_to(link, pointer::position(link)?)?)
        }
    })
}

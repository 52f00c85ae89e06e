//! The clipboard and the primary selection. X stores neither: the owner hands the content to each app that
//! asks. So the only way to keep content from an app is to copy it, become its owner, and refuse that app.

mod fetch;
mod guard;
mod keeper;
mod serve;

use std::path::PathBuf;
use std::sync::Arc;

use deskhand_engine::Error;
use deskhand_engine::apps::Program;
use deskhand_engine::backend::{Cancel, Protection, Snooping};
use fetch::Fetcher;
use guard::Signal;
use keeper::Keeper;
pub use keeper::keep_clipboard;
use serve::{Audience, Offer, Server};
use x11rb::NONE;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, Window};

use super::link::{Atoms, Link, X};
use super::owners::Owners;
use super::requirements::Devices;

/// The content in one format.
struct Format {
    target: Atom,
    kind: Atom,
    /// 8, 16 or 32 to an item.
    bits: u8,
    bytes: Vec<u8>,
}

type Content = Arc<[Format]>;

fn text_formats(atoms: &Atoms, text: &str) -> Vec<Format> {
    let format = |target, bytes| Format { target, kind: target, bits: 8, bytes };
    let latin1: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    let utf8 = [atoms.UTF8_STRING, atoms.PLAIN_TEXT].map(|target| format(target, text.into()));
    utf8.into_iter().chain(latin1.map(|bytes| format(AtomEnum::STRING.into(), bytes))).collect()
}

fn owner_of(link: &Link, selection: Atom) -> X<Window> {
    Ok(link.conn.get_selection_owner(selection)?.reply()?.owner)
}

pub(super) struct Clipboard {
    cli: PathBuf,
    devices: Devices,
    server: Option<Server>,
    /// What was on the clipboard before a loan.
    set_aside: Option<Offer>,
    is_acting: bool,
}

impl Clipboard {
    pub(super) fn new(cli: PathBuf, devices: Devices) -> Self {
        Self { cli, devices, server: None, set_aside: None, is_acting: false }
    }

    pub(super) fn read_text(&mut self, cancel: Cancel<'_>) -> X<Option<String>> {
        Fetcher::new(None, cancel)?.text()
    }

    pub(super) fn write_text(&mut self, link: &Link, text: &str) -> X<()> {
        let offer = Offer { content: text_formats(&link.atoms, text).into(), audience: Audience::All };
        let taken = self.server()?.offer(link.atoms.CLIPBOARD, offer, |_| true)?;
        taken
            .then_some(())
            .ok_or_else(|| Error::failed("Another app took the clipboard at once. Try again.").into())
    }

    pub(super) fn lend(&mut self, link: &Link, text: &str, reader: &Program, cancel: Cancel<'_>) -> X<bool> {
        let clipboard = link.atoms.CLIPBOARD;
        let owner = owner_of(link, clipboard)?;
        if self.set_aside.is_none() || owner != self.server()?.window() {
            self.set_aside = self.server()?.current(link, clipboard, owner, cancel).ok();
        }
        let (Some(set_aside), Some(server)) = (&self.set_aside, &self.server) else {
            return Ok(cancel().map(|()| false)?);
        };
        server.back_up(clipboard, &set_aside.content)?;
        let (mut formats, hint) = (text_formats(&link.atoms, text), link.atoms.PASSWORD_HINT);
        formats.push(Format { target: hint, kind: hint, bits: 8, bytes: b"secret".into() });
        server.offer(
            clipboard,
            Offer { content: formats.into(), audience: Audience::Only(reader.clone()) },
            |now| now == owner,
        )
    }

    pub(super) fn loan_reads(&self) -> u64 {
        self.server.as_ref().map_or(0, Server::loan_reads)
    }

    pub(super) fn end_loan(&mut self) -> X<()> {
        let (Some(offer), Some(server)) = (self.set_aside.take(), &self.server) else { return Ok(()) };
        server.offer(server.atoms().CLIPBOARD, offer, |now| now == server.window()).map(drop)
    }

    pub(super) fn is_protected(&mut self, link: &Link, protection: &Protection) -> X<bool> {
        let Some(server) = &self.server else {
            return Ok(!protection.from_reading && !protection.from_writing);
        };
        let is_saved = {
            let mut guard = server.guard();
            guard.protection = Some(protection.clone());
            guard.saved.is_some()
        };
        if (protection.from_writing && !is_saved) || !exposed(link, server, protection)?.is_empty() {
            return Ok(false);
        }
        self.is_acting = true;
        server.signal(link, Signal::AgentActs).map(|()| true)
    }

    pub(super) fn protect(&mut self, link: &Link, protection: &Protection, cancel: Cancel<'_>) -> X<()> {
        let (server, clipboard) = (self.server()?, link.atoms.CLIPBOARD);
        server.guard().protection = Some(protection.clone());
        for (selection, owner) in exposed(link, server, protection)? {
            let offer = server.current(link, selection, owner, cancel)?;
            server.offer(selection, offer, |now| now == owner)?;
        }
        server.catch_up()?;
        if protection.from_writing && server.guard().saved.is_none() {
            let saved = server.current(link, clipboard, owner_of(link, clipboard)?, cancel)?;
            server.guard().saved = Some(saved);
        }
        Ok(())
    }

    pub(super) fn take_snooping(&mut self) -> X<Snooping> {
        let Some(server) = self.server.as_ref().filter(|server| server.has_private_content()) else {
            return Ok(Snooping::Nothing);
        };
        server.catch_up()?;
        Ok(std::mem::take(&mut server.guard().snooping))
    }

    pub(super) fn end_action(&mut self, link: &Link) -> X<()> {
        let server = self.server.as_ref().filter(|_| std::mem::take(&mut self.is_acting));
        server.map_or(Ok(()), |server| server.signal(link, Signal::AgentRests))
    }

    pub(super) fn end_protection(&mut self) -> X<()> {
        self.end_loan()?;
        let Some(server) = &self.server else { return Ok(()) };
        server.catch_up()?;
        let to_restore = server.guard().end();
        to_restore.map_or(Ok(()), |offer| server.offer(server.atoms().CLIPBOARD, offer, |_| true).map(drop))
    }

    fn server(&mut self) -> X<&Server> {
        match &mut self.server {
            Some(server) => Ok(server),
            slot => Ok(slot.insert(Server::for_session(self.devices, Keeper::new(self.cli.clone()))?)),
        }
    }
}

impl Drop for Clipboard {
    fn drop(&mut self) {
        let _ = self.end_protection();
    }
}

/// The selections that the agent could paste from an ungranted app, with their owners.
fn exposed(link: &Link, server: &Server, protection: &Protection) -> X<Vec<(Atom, Window)>> {
    let mut exposed = Vec::new();
    for selection in
        [link.atoms.CLIPBOARD, AtomEnum::PRIMARY.into()].into_iter().filter(|_| protection.from_reading)
    {
        let owner = owner_of(link, selection)?;
        if ![NONE, server.window()].contains(&owner)
            && !(protection.is_granted)(&Owners::of_resource(link, owner)?)
        {
            exposed.push((selection, owner));
        }
    }
    Ok(exposed)
}

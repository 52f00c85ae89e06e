//! The clipboard. X stores none: its owner hands the content to each app that asks, for as long as it runs.

mod fetch;
mod keeper;
mod serve;

use std::path::PathBuf;

use deskhand_engine::Error;
use deskhand_engine::apps::Program;
use fetch::Fetcher;
pub use keeper::keep_clipboard;
use serve::{Offer, Server};
use x11rb::protocol::xproto::{Atom, AtomEnum};

use super::link::{Atoms, X};

/// The content in one format.
#[derive(Clone)]
struct Format {
    target: Atom,
    kind: Atom,
    /// 8, 16 or 32 to an item.
    bits: u8,
    bytes: Vec<u8>,
}

fn text_formats(atoms: &Atoms, text: &str) -> Vec<Format> {
    let format = |target, bytes| Format { target, kind: target, bits: 8, bytes };
    let latin1: Option<Vec<u8>> = text.chars().map(|c| u8::try_from(c).ok()).collect();
    let utf8 = [atoms.UTF8_STRING, atoms.PLAIN_TEXT].map(|target| format(target, text.into()));
    utf8.into_iter().chain(latin1.map(|bytes| format(AtomEnum::STRING.into(), bytes))).collect()
}

pub(super) struct Clipboard {
    cli: PathBuf,
    server: Option<Server>,
    /// The person's content, during a loan.
    set_aside: Option<Vec<Format>>,
}

impl Clipboard {
    pub(super) fn new(cli: PathBuf) -> Self {
        Self { cli, server: None, set_aside: None }
    }

    pub(super) fn read_text(&mut self) -> X<Option<String>> {
        Fetcher::new()?.text()
    }

    pub(super) fn write_text(&mut self, text: &str) -> X<()> {
        let server = self.server()?;
        let taken =
            server.offer(Offer { formats: text_formats(server.atoms(), text), reader: None }, None)?;
        taken
            .then_some(())
            .ok_or_else(|| Error::failed("Another app took the clipboard at once. Try again.").into())
    }

    pub(super) fn lend(&mut self, text: &str, reader: &Program) -> X<bool> {
        let mut owner = self.server()?.window();
        if self.set_aside.is_none() || !self.server()?.is_owner()? {
            let fetcher = Fetcher::new()?;
            owner = fetcher.owner()?;
            self.set_aside = fetcher.all().ok();
        }
        if self.set_aside.is_none() {
            return Ok(false);
        }
        let server = self.server()?;
        let mut formats = text_formats(server.atoms(), text);
        let hint = server.atoms().PASSWORD_HINT;
        formats.push(Format { target: hint, kind: hint, bits: 8, bytes: b"secret".into() });
        server.offer(Offer { formats, reader: Some(reader.clone()) }, Some(owner))
    }

    pub(super) fn loan_was_read(&self) -> bool {
        self.server.as_ref().is_some_and(Server::was_read)
    }

    pub(super) fn end_loan(&mut self) -> X<()> {
        let (Some(formats), Some(server)) = (self.set_aside.take(), &self.server) else { return Ok(()) };
        server.offer(Offer { formats, reader: None }, Some(server.window())).map(drop)
    }

    fn server(&mut self) -> X<&Server> {
        match &mut self.server {
            Some(server) => Ok(server),
            slot => Ok(slot.insert(Server::start()?)),
        }
    }
}

impl Drop for Clipboard {
    fn drop(&mut self) {
        let _ = self.end_loan();
        if let Some(server) = self.server.as_ref().filter(|server| server.is_owner().unwrap_or(false)) {
            let _ = keeper::hand_over(&self.cli, server.window(), &server.formats());
        }
    }
}

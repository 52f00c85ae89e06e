//! Reading a selection from its owner.

use std::time::{Duration, Instant};

use deskhand_engine::Error;
use deskhand_engine::backend::Cancel;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, GetPropertyReply, Property};
use x11rb::{CURRENT_TIME, NONE};

use super::super::link::{Link, X, ask_each};
use super::Format;

const PATIENCE: Duration = Duration::from_secs(5);
const WAIT_SLICE: Duration = Duration::from_millis(4);
const MAX_BYTES: usize = 256 << 20;
/// These are commands to the owner, or ids of things that die with it, rather than content.
const NOT_CONTENT: [&str; 12] = [
    "TARGETS",
    "TIMESTAMP",
    "MULTIPLE",
    "SAVE_TARGETS",
    "DELETE",
    "INSERT_SELECTION",
    "INSERT_PROPERTY",
    "PIXMAP",
    "BITMAP",
    "DRAWABLE",
    "COLORMAP",
    "GTK_TEXT_BUFFER_CONTENTS",
];

/// Has a connection of its own, so that a late answer cannot be taken for that to a later request.
pub(super) struct Fetcher<'a> {
    link: Link,
    selection: Atom,
    start: Instant,
    cancel: Cancel<'a>,
}

impl<'a> Fetcher<'a> {
    /// With no `selection`, the clipboard.
    pub(super) fn new(selection: Option<Atom>, cancel: Cancel<'a>) -> X<Self> {
        let link = Link::open()?;
        Ok(Self { selection: selection.unwrap_or(link.atoms.CLIPBOARD), link, start: Instant::now(), cancel })
    }

    pub(super) fn text(&self) -> X<Option<String>> {
        let (atoms, latin1) = (&self.link.atoms, AtomEnum::STRING.into());
        // Some owners answer any request with what they have, even an image.
        let offered = self.targets()?;
        for target in
            [atoms.UTF8_STRING, atoms.PLAIN_TEXT, latin1].into_iter().filter(|it| offered.contains(it))
        {
            match self.format(target)? {
                Some(format) if format.kind == latin1 => {
                    return Ok(Some(format.bytes.into_iter().map(char::from).collect()));
                }
                Some(format) => return Ok(Some(String::from_utf8_lossy(&format.bytes).into_owned())),
                None => {}
            }
        }
        Ok(None)
    }

    pub(super) fn all(&self) -> X<Vec<Format>> {
        let mut targets = self.targets()?;
        if targets.is_empty() {
            // An owner that lists nothing may still give text.
            targets = vec![self.link.atoms.UTF8_STRING, AtomEnum::STRING.into()];
        }
        let names = ask_each(&targets, |&target| self.link.conn.get_atom_name(target))?;
        let mut formats: Vec<Format> = Vec::new();
        for (target, name) in std::iter::zip(targets, names) {
            if name.is_some_and(|it| !NOT_CONTENT.iter().any(|name| name.as_bytes() == it.name)) {
                formats.extend(self.format(target)?);
                within_limit(formats.iter().map(|format| format.bytes.len()).sum())?;
            }
        }
        Ok(formats)
    }

    fn targets(&self) -> X<Vec<Atom>> {
        let bytes = self.format(self.link.atoms.TARGETS)?.map(|format| format.bytes).unwrap_or_default();
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    }

    fn format(&self, target: Atom) -> X<Option<Format>> {
        let (link, slot) = (&self.link, self.link.atoms.CLIPBOARD);
        link.conn.convert_selection(link.window, self.selection, target, slot, CURRENT_TIME)?;
        if self.await_event(
            |event| if let Event::SelectionNotify(it) = event { Some(it.property) } else { None },
        )? == NONE
        {
            return Ok(None);
        }
        let first = self.take(slot)?;
        if first.type_ != link.atoms.INCR {
            return Ok((first.type_ != NONE).then_some(Format {
                target,
                kind: first.type_,
                bits: first.format,
                bytes: first.value,
            }));
        }
        // Large content comes in pieces, each after the last was taken, and ends with an empty one.
        let mut bytes = Vec::new();
        loop {
            self.await_event(|event| {
                matches!(event, Event::PropertyNotify(it) if it.state == Property::NEW_VALUE).then_some(())
            })?;
            let piece = self.take(slot)?;
            if piece.value.is_empty() && piece.type_ != NONE {
                return Ok(Some(Format { target, kind: piece.type_, bits: piece.format, bytes }));
            }
            bytes.extend(piece.value);
            within_limit(bytes.len())?;
        }
    }

    fn take(&self, slot: Atom) -> X<GetPropertyReply> {
        let reply = self
            .link
            .conn
            .get_property(true, self.link.window, slot, AtomEnum::ANY, 0, (MAX_BYTES / 4) as u32)?
            .reply()?;
        within_limit(reply.value.len() + reply.bytes_after as usize).map(|()| reply)
    }

    fn await_event<T>(&self, wanted: impl Fn(Event) -> Option<T>) -> X<T> {
        while self.start.elapsed() < PATIENCE {
            (self.cancel)()?;
            if let Some(found) = self.link.next_event(WAIT_SLICE)?.and_then(&wanted) {
                return Ok(found);
            }
        }
        Err(Error::failed("The app that holds the clipboard does not answer. Try again later.").into())
    }
}

fn within_limit(bytes: usize) -> X<()> {
    (bytes <= MAX_BYTES)
        .then_some(())
        .ok_or_else(|| Error::failed("The clipboard holds more than 256 MB.").into())
}

use std::sync::Arc;

use super::Door;
use crate::access::{Access, Need, Permission};
use crate::backend::Protection;
use crate::{Code, Error, Result};

impl Door<'_> {
    pub(crate) fn read_clipboard(&mut self) -> Result<Option<String>> {
        self.pass.grants.require(Need::Permission(Permission::ClipboardRead))?;
        let text = self.rig.desktop.read_text(&|| self.pass.check())?;
        self.pass.check().map(|()| text)
    }

    pub(crate) fn write_clipboard(&mut self, text: &str) -> Result<()> {
        self.pass.grants.require(Need::Permission(Permission::ClipboardWrite))?;
        self.rig.desktop.write_text(text)
    }

    /// Part of any burst that presses a key or a button: each could be an app's way to copy or paste.
    pub(super) fn check_clipboard(&mut self) -> Result<()> {
        self.clipboard_is_exposed = !self.rig.desktop.is_protected(&self.protection())?;
        match self.clipboard_is_exposed {
            true => Err(Error::busy(
                "Another program keeps taking the clipboard, so it cannot be protected. Try again.",
            )),
            false => Ok(()),
        }
    }

    pub(super) fn protect_clipboard(&mut self) -> Result<()> {
        self.rig.desktop.protect(&self.protection(), &|| self.pass.check()).map_err(|error| {
            match error.code {
                Code::Failed => {
                    Error::busy("No input was sent, as the person's clipboard could not be set aside.")
                        .and(error.message)
                        .and("They can also copy something else, or allow both clipboard permissions.")
                }
                _ => error,
            }
        })
    }

    pub(super) fn protection(&self) -> Protection {
        let grants = self.pass.grants.clone();
        Protection {
            from_reading: !grants.has(Permission::ClipboardRead),
            from_writing: !grants.has(Permission::ClipboardWrite),
            // The agent cannot copy in an app that it may only view, so a copy there is the person's.
            is_granted: Arc::new(move |owner| {
                grants.for_owner(owner).is_some_and(|grant| grant.access > Access::View)
            }),
        }
    }
}

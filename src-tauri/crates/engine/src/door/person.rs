//! The person comes first.

use std::time::Duration;

use super::Door;
use crate::{Error, Result};

const QUIET: Duration = Duration::from_secs(1);

impl Door<'_> {
    /// Waits until the person has left the mouse and keyboard alone for a second.
    pub(super) fn await_quiet(&mut self) -> Result<()> {
        if self.holds_modifiers || self.rig.held_button.is_some() {
            // Waiting would have the person work with our keys or button down.
            return self.require_quiet().inspect_err(|_| self.rig.let_go());
        }
        self.until(self.pass.person_patience, |desktop| Ok(is_quiet(desktop.idle_time())))?;
        self.require_quiet()
    }

    fn require_quiet(&mut self) -> Result<()> {
        // The Esc that stops the agent also counts as use, and the stop is the better reason.
        let idle = self.rig.desktop.idle_time();
        self.pass.check()?;
        is_quiet(idle).then_some(()).ok_or_else(person_is_busy)
    }

    pub(super) fn refuse_if_screen_is_locked(&mut self) -> Result<()> {
        match self.rig.desktop.screen_cover()? {
            Some(owner) if self.pass.grants.for_owner(&owner).is_none() => Err(Error::busy(
                "The screen is locked, or wholly covered by something that holds the keyboard. Wait for the person.",
            )),
            _ => Ok(()),
        }
    }
}

pub(super) fn person_is_busy() -> Error {
    Error::busy("The person is using the mouse or keyboard. Wait a little, then take a screenshot and go on.")
}

pub(super) fn is_quiet(idle: Duration) -> bool {
    idle >= QUIET
}

//! The emergency stop, as one process sees it.

use std::time::Instant;

use super::Hub;
use crate::config::{Config, Voucher};
use crate::{Result, stop};

impl Hub {
    /// Ends the running action, frees the desktop, and suspends all grants until the person resumes.
    pub fn stop(&self, reason: &str) {
        let mut is_unsaved = self.stop_is_unsaved.lock();
        self.update(|state| state.adopt_stop(Some(state.stop.clone().unwrap_or_else(|| reason.into()))));
        *is_unsaved = stop::set(&self.paths, reason).is_err();
    }

    pub fn resume(&self) -> Result<()> {
        let mut is_unsaved = self.stop_is_unsaved.lock();
        stop::clear(&self.paths)?;
        *is_unsaved = false;
        self.update(|state| state.adopt_stop(None));
        Ok(())
    }

    pub fn stop_reason(&self) -> Option<String> {
        self.reload_stop();
        self.state.lock().stop.clone()
    }

    pub(super) fn reload_stop(&self) {
        let is_unsaved = self.stop_is_unsaved.lock();
        let reason = stop::reason(&self.paths);
        if !*is_unsaved && self.state.lock().stop != reason {
            self.update(|state| state.adopt_stop(reason));
        }
    }

    /// A granted editor can save the config, and so give later sessions what the person never allowed.
    pub(super) fn stop_if_an_agent_could_have_widened(&self, new: &Result<Config>) {
        let mut state = self.state.lock();
        let in_control = state.holder_idle_time().is_some_and(|idle| idle < self.timing.control);
        let current = state.config.clone().ok().filter(|_| in_control).map(|config| (config, Instant::now()));
        let old =
            current.or(state.before_break.take()).filter(|(_, when)| when.elapsed() < self.timing.control);
        let Ok(new) = new else {
            state.before_break = old;
            return;
        };
        drop(state);
        let gains = old.map(|(old, _)| new.gains_over(&old)).unwrap_or_default();
        if !gains.is_empty() && !Voucher::exists(&self.paths, new) {
            self.stop(&format!(
                "The config gained {} while an agent was in control. The person should remove that unless they added it.",
                gains.join(", ")
            ));
        }
    }
}

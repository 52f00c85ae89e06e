use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::access::{Access, Need, Permission};
use crate::backend::Owner;
use crate::grants::{Grant, Grants};
use crate::text::{one_line, quoted};
use crate::{Code, Error, Result};

/// One call's right to act. Taking any of `grants` away interrupts the call, so the copy cannot go stale.
pub(crate) struct Pass {
    pub grants: Grants,
    /// Changes, to the reason, when the session's running calls must end.
    pub interrupt: watch::Receiver<Error>,
    /// Dead once nobody waits for the call's result.
    pub caller: Weak<()>,
    /// Ids of the apps whose level fell short. Only for these does `request_access` ask again.
    pub wants_more: Arc<Mutex<BTreeSet<String>>>,
    /// How long input waits for the person to pause.
    pub person_patience: Duration,
}

/// How an owner stands in an event's way.
#[derive(Clone, Copy)]
pub(super) enum Role {
    UnderPointer,
    Focused,
    Captor,
}

impl Pass {
    pub(crate) fn check(&self) -> Result<()> {
        if self.interrupt.has_changed().unwrap_or(true) {
            return Err(self.interrupt.borrow().clone());
        }
        if self.caller.strong_count() == 0 {
            return Err(Error::new(Code::Stopped, "The call was cancelled."));
        }
        Ok(())
    }

    pub(super) fn require_owner(&self, owner: &Owner, access: Access, role: Role) -> Result<&Grant> {
        let grant = self.grants.for_owner(owner).ok_or_else(|| refusal(owner, role))?;
        if grant.access >= access {
            return Ok(grant);
        }
        self.wants_more.lock().insert(grant.app.id.clone());
        Err(Error::not_granted(format!(
            "{} is granted at {}, and this needs {access}. Call request_access for it again to ask for more.",
            one_line(&grant.app.name, 80),
            grant.access
        )))
    }

    pub(super) fn require_system_keys(&self, cause: &str) -> Result<()> {
        let permitted = self.grants.require(Need::Permission(Permission::SystemKeys));
        permitted.map_err(|error| Error::not_granted(cause).and(error.message))
    }
}

fn refusal(owner: &Owner, role: Role) -> Error {
    let who = match owner {
        Owner::Program(program) => format!("an app that is not granted ({})", quoted(&program.short_name())),
        Owner::Deskhand => "Deskhand itself, which no agent may use".into(),
        Owner::System => "the desktop or its window manager".into(),
        Owner::Unknown => "a program that cannot be identified".into(),
    };
    match role {
        Role::UnderPointer => Error::not_granted(format!(
            "That point belongs to {who}. Bring a granted app forward with open_application, then take a screenshot."
        )),
        Role::Focused => Error::not_granted(format!(
            "The keyboard focus is with {who}. Give it to a granted app with open_application, or click in one."
        )),
        Role::Captor => Error::new(
            if matches!(owner, Owner::System | Owner::Unknown) { Code::Busy } else { Code::NotGranted },
            format!(
                "Input is captured by {who}, as by an open menu or a screen lock. Wait for the person to close it."
            ),
        ),
    }
}

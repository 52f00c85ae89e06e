//! The one thread that owns the desktop, so that input never interleaves.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Timing;
use super::state::{SessionId, State, session_ended};
use crate::access::Need;
use crate::action::{DesktopAction, Outcome};
use crate::actions::{self, Outlook};
use crate::backend::{OnEscape, Seat};
use crate::door::{Pass, Rig};
use crate::imaging::Banner;
use crate::lock::{DesktopLocks, Hold, Holder};
use crate::options::Options;
use crate::{Error, Result};

/// How long the person is shown that the agent has stopped, and how to resume.
const STOP_NOTICE: Duration = Duration::from_secs(8);

pub(super) struct Job {
    pub session: SessionId,
    pub identity: Holder,
    pub pass: Pass,
    pub need: Need,
    pub action: DesktopAction,
    pub options: Options,
    pub validates: bool,
    pub outlook: Arc<Mutex<Outlook>>,
    pub reply: oneshot::Sender<Result<Outcome>>,
}

enum Message {
    Run(Box<Job>),
    Nudge,
    Cancelled(SessionId),
    Stop,
}

pub(super) struct Worker {
    messages: Sender<Message>,
    state: Arc<Mutex<State>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    pub(super) fn start(
        seat: Arc<dyn Seat>,
        locks: DesktopLocks,
        state: Arc<Mutex<State>>,
        timing: Timing,
        on_escape: OnEscape,
    ) -> Self {
        let (messages, inbox) = mpsc::channel();
        let shared = state.clone();
        let thread = std::thread::spawn(move || {
            Desk { seat, locks, state: shared, timing, on_escape, tenure: None }.serve(&inbox)
        });
        Self { messages, state, thread: Mutex::new(Some(thread)) }
    }

    pub(super) fn submit(&self, job: Job) -> Result<()> {
        // Refused here, so that it does not first queue behind the holder's long action.
        self.state.lock().refuse_unless_free_for(job.session)?;
        self.messages.send(Message::Run(Box::new(job))).map_err(|_| session_ended())
    }

    /// Has the thread look whether the holder still holds.
    pub(super) fn nudge(&self) {
        let _ = self.messages.send(Message::Nudge);
    }

    /// A call was cancelled, perhaps between a press and its release.
    pub(super) fn cancelled(&self, session: SessionId) {
        let _ = self.messages.send(Message::Cancelled(session));
    }

    pub(super) fn stop(&self) {
        let _ = self.messages.send(Message::Stop);
        let _ = self.thread.lock().take().map(JoinHandle::join);
    }
}

impl State {
    fn refuse_unless_free_for(&self, session: SessionId) -> Result<()> {
        let other =
            self.holder.filter(|&holder| holder != session).and_then(|holder| self.sessions.get(&holder));
        other.map_or(Ok(()), |other| Err(other.identity.refusal()))
    }
}

/// One session's time with the desktop.
struct Tenure {
    session: SessionId,
    client: String,
    in_control: bool,
    // Dropped in this order: the desktop is tidy before another session can have it.
    rig: Rig,
    _lock: Hold,
}

impl Tenure {
    fn set_control(&mut self, wanted: bool, on_escape: &OnEscape) -> Result<()> {
        match (self.in_control, wanted) {
            (false, true) => self.rig.begin_control(&self.client, on_escape.clone())?,
            (true, false) => self.rig.end_control(),
            _ => {}
        }
        self.in_control = wanted;
        Ok(())
    }
}

impl Drop for Tenure {
    fn drop(&mut self) {
        self.rig.end_control();
    }
}

struct Desk {
    seat: Arc<dyn Seat>,
    locks: DesktopLocks,
    state: Arc<Mutex<State>>,
    timing: Timing,
    on_escape: OnEscape,
    tenure: Option<Tenure>,
}

impl Desk {
    fn serve(mut self, inbox: &Receiver<Message>) {
        if let Some(_lock) = self.locks.hold_if_abandoned() {
            let _ = self.seat.connect().and_then(|mut desktop| desktop.recover());
        }
        loop {
            match inbox.recv_timeout(self.review()) {
                Ok(Message::Run(job)) => {
                    let result = catch_unwind(AssertUnwindSafe(|| self.run(&job))).unwrap_or_else(|_| {
                        self.end_tenure();
                        Err(Error::failed(
                            "Deskhand met a fault of its own and let go of the desktop. Take a screenshot.",
                        ))
                    });
                    let _ = job.reply.send(result);
                }
                Ok(Message::Cancelled(session)) => {
                    self.tenure.iter_mut().filter(|it| it.session == session).for_each(|it| it.rig.let_go());
                }
                Ok(Message::Nudge) | Err(RecvTimeoutError::Timeout) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn run(&mut self, job: &Job) -> Result<Outcome> {
        job.pass.check()?;
        self.review();
        self.state.lock().refuse_unless_free_for(job.session)?;
        let tenure = match &mut self.tenure {
            Some(tenure) if tenure.session == job.session => tenure,
            slot => {
                *slot = None;
                let lock = self.locks.hold(&job.identity)?;
                let rig = Rig::new(self.seat.connect()?, self.locks.clone())?;
                self.state.lock().holder = Some(job.session);
                let client = job.identity.client.clone();
                slot.insert(Tenure { session: job.session, client, in_control: false, rig, _lock: lock })
            }
        };
        let result = tenure.set_control(true, &self.on_escape).and_then(|()| {
            let mut outlook = job.outlook.lock();
            outlook.validates = job.validates;
            actions::run(&mut tenure.rig.open(&job.pass, job.need)?, &job.action, &job.options, &mut outlook)
        });
        if result.is_err() && !tenure.rig.is_connected() {
            self.end_tenure();
        } else if job.pass.check().is_err() {
            tenure.rig.let_go();
            // The interruption may have come before this session was the holder.
            self.state.lock().holder.take_if(|_| job.pass.interrupt.has_changed().unwrap_or(true));
        }
        result
    }

    /// Ends control or the tenure where it is due, and returns how long until it next may be.
    fn review(&mut self) -> Duration {
        let Some(tenure) = &mut self.tenure else { return Duration::MAX };
        let state = self.state.lock();
        let (idle, asking, stop) =
            (state.holder_idle_time(), !state.questions.is_empty(), state.stop.clone());
        drop(state);
        let Some(idle) = idle.filter(|&idle| idle < self.timing.lock) else {
            self.end_tenure();
            stop.inspect(|reason| self.seat.announce(Banner::stopped(reason), STOP_NOTICE));
            return Duration::MAX;
        };
        if asking {
            tenure.rig.make_way();
        }
        // If this fails, so does the next action, with the reason.
        let _ = tenure.set_control(idle < self.timing.control, &self.on_escape);
        let due = if tenure.in_control { self.timing.control } else { self.timing.lock };
        due.saturating_sub(idle).min(tenure.rig.tend_held_button())
    }

    fn end_tenure(&mut self) {
        self.state.lock().holder = None;
        self.tenure = None;
    }
}

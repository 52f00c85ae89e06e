//! What all sessions in one process share: the config, the open questions and the desktop thread.

mod asking;
mod session;
mod state;
mod worker;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use asking::{Asked, Pending};
use parking_lot::Mutex;
pub use session::{Session, SessionSpec};
use state::State;
use tokio::sync::watch;
use worker::Worker;

use crate::Result;
use crate::backend::{Catalog, Seat};
use crate::config::{self, Config, Edit, Watch};
use crate::lock::DesktopLocks;
use crate::paths::Paths;

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// How long after its last call a session stays in control.
    pub control: Duration,
    /// How long after its last call a session keeps the lock.
    pub lock: Duration,
    /// How long `request_access` waits before it says "pending".
    pub pending: Duration,
    /// How long a question stays open.
    pub question: Duration,
    /// How long what was denied cannot be asked for again.
    pub denial: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self {
            control: seconds(20),
            lock: seconds(60),
            pending: seconds(45),
            question: seconds(300),
            denial: seconds(60),
        }
    }
}

pub struct Hub {
    paths: Paths,
    catalog: Arc<dyn Catalog>,
    /// An error where this process has no desktop. Calls that need one get it.
    desktop: Result<(DesktopLocks, Worker)>,
    timing: Timing,
    state: Arc<Mutex<State>>,
    /// Keeps an older reading of the file from being adopted after a newer one.
    config_turn: Mutex<()>,
    changes: watch::Sender<()>,
    watch: OnceLock<Watch>,
}

impl Hub {
    pub fn start(
        paths: Paths,
        catalog: Arc<dyn Catalog>,
        seat: Result<Arc<dyn Seat>>,
        timing: Timing,
    ) -> Arc<Self> {
        let state = Arc::new(Mutex::new(State::new(Config::load(&paths.config()))));
        let desktop = seat.map(|seat| {
            let locks = DesktopLocks::new(paths.desktop(&seat.name()));
            (locks.clone(), Worker::start(seat, locks, state.clone(), timing))
        });
        let (config_turn, changes, watch) = Default::default();
        let hub = Arc::new(Self { paths, catalog, desktop, timing, state, config_turn, changes, watch });
        let weak = Arc::downgrade(&hub);
        let reload = move || weak.upgrade().iter().for_each(|hub| hub.reload_config());
        hub.watch.get_or_init(|| Watch::start(hub.paths.config(), reload));
        hub
    }

    pub fn paths(&self) -> &Paths {
        &self.paths
    }

    pub fn catalog(&self) -> &dyn Catalog {
        &*self.catalog
    }

    pub fn config(&self) -> Result<Config> {
        self.state.lock().config.clone()
    }

    /// Fires when the config or the open questions have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// A change that the person made in Settings. Unlike an outside edit, it also adds to live sessions.
    pub fn edit_in_settings(&self, edit: &Edit) -> Result<()> {
        self.write_config(std::slice::from_ref(edit))?;
        self.update(|state| state.sessions.values_mut().for_each(|session| session.ledger.widen(edit)));
        Ok(())
    }

    /// Ends all running actions, and returns once the desktop is as the person left it.
    pub fn shut_down(&self) {
        self.update(|state| state.sessions.clear());
        if let Ok((_, worker)) = &self.desktop {
            worker.stop();
        }
    }

    fn write_config(&self, edits: &[Edit]) -> Result<()> {
        let _turn = self.config_turn.lock();
        let config = config::apply(&self.paths, edits)?;
        self.update(|state| state.adopt(Ok(config)));
        Ok(())
    }

    fn reload_config(&self) {
        let _turn = self.config_turn.lock();
        let config = Config::load(&self.paths.config());
        if self.state.lock().config != config {
            self.update(|state| state.adopt(config));
        }
    }

    /// Changes the state, and has the desktop thread and all listeners look at it again.
    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        state.drop_orphans();
        drop(state);
        if let Ok((_, worker)) = &self.desktop {
            worker.nudge();
        }
        self.changes.send_replace(());
        result
    }
}

//! How one Deskhand process tells the others that the person made a change to the config. It holds a lock
//! named after the new content. An agent with an editor can write any file, but cannot hold a lock.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use super::Config;
use crate::lock::try_lock;
use crate::paths::Paths;

pub(crate) struct Voucher {
    path: PathBuf,
    _lock: File,
}

impl Voucher {
    pub(crate) fn issue(paths: &Paths, config: &Config) -> Option<Self> {
        let path = path_for(paths, config);
        Some(Self { _lock: try_lock(&path).ok()??, path })
    }

    pub(crate) fn exists(paths: &Paths, config: &Config) -> bool {
        // Shared, so that two readers do not take each other for the writer.
        let file = File::open(path_for(paths, config));
        file.is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }
}

impl Drop for Voucher {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn path_for(paths: &Paths, config: &Config) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    format!("{:?}{:?}", config.preauthorized_apps, config.preauthorized_permissions).hash(&mut hasher);
    paths.state().join(format!("voucher-{:016x}.lock", hasher.finish()))
}

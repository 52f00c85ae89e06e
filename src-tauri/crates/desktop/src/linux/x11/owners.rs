//! Whose a window is. The X server knows the process behind each connection; `WM_CLASS`, titles and
//! `_NET_WM_PID` are whatever an app says, and are never read.

use std::cell::RefCell;
use std::collections::HashMap;

use deskhand_engine::backend::Owner;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt};

use super::link::{ClientId, Link, X, if_present, numbers};
use crate::linux::identity;

/// Read afresh for each check, because the server reuses its ids and the system its pids.
pub(super) struct Owners {
    pids: HashMap<ClientId, u32>,
    manager: Option<u32>,
    known: RefCell<HashMap<u32, Owner>>,
}

impl Owners {
    pub(super) fn read(link: &Link) -> X<Self> {
        let every_client = ClientIdSpec { client: 0, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let ids = link.conn.res_query_client_ids(&[every_client])?;
        let manager =
            numbers(if_present(link.ask_property(link.root, link.atoms._NET_SUPPORTING_WM_CHECK)?)?);
        let ids = ids.reply()?.ids;
        let mut pids: HashMap<_, _> =
            ids.iter().filter_map(|id| Some((ClientId(id.spec.client), *id.value.first()?))).collect();
        // In another pid namespace than the server's, its numbers mean other processes.
        if pids.get(&link.client_of(link.window)) != Some(&std::process::id()) {
            pids.clear();
        }
        let manager = manager.first().and_then(|&window| pids.get(&link.client_of(window))).copied();
        Ok(Self { pids, manager, known: RefCell::default() })
    }

    pub(super) fn can_tell(&self) -> bool {
        !self.pids.is_empty()
    }

    pub(super) fn manager(&self) -> Option<u32> {
        self.manager
    }

    pub(super) fn of(&self, client: ClientId) -> Owner {
        // The server's own windows: the root, and a compositor's overlay.
        if client == ClientId(0) {
            return Owner::System;
        }
        let Some(&pid) = self.pids.get(&client) else { return Owner::Unknown };
        let identify = || match identity::of_process(pid) {
            _ if pid == std::process::id() => Owner::Deskhand,
            _ if Some(pid) == self.manager => Owner::System,
            Some(program) if identity::is_deskhand(&program) => Owner::Deskhand,
            Some(program) => Owner::Program(program),
            None => Owner::Unknown,
        };
        self.known.borrow_mut().entry(pid).or_insert_with(identify).clone()
    }
}

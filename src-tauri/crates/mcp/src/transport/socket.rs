//! The app's socket. A caller sends one line of greeting and gets one back; MCP may follow.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use deskhand_engine::hub::{Hub, SessionSpec};
use deskhand_engine::lock::try_lock;
use deskhand_engine::options::Options;
use deskhand_engine::paths::{Paths, file_error};
use deskhand_engine::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};

use crate::Consent;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const GREETING_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Purpose {
    Mcp(Options),
    ShowSettings,
}

/// Runs `work` with a short name for the socket in `folder`. A socket's path may have only 107 bytes.
fn with_address<T>(folder: &Path, work: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let folder = File::open(folder)?;
    work(Path::new(&format!("/proc/self/fd/{}/app.sock", folder.as_raw_fd())))
}

/// A connection to the app on the named desktop or, with no name, to the only app that runs.
pub fn find_app(paths: &Paths, desktop: Option<&str>) -> Result<Option<UnixStream>> {
    let folders = match desktop {
        Some(name) => vec![paths.desktop(name)],
        None => paths.known_desktops(),
    };
    let mut apps =
        folders.iter().filter_map(|folder| with_address(folder, |it| UnixStream::connect(it)).ok());
    match (apps.next(), apps.next()) {
        (app, None) => Ok(app),
        _ => Err(Error::unsupported(
            "Deskhand runs on several desktops. Have the client pass on DISPLAY to choose one.",
        )),
    }
}

/// Greets the app. The reader holds whatever it sends next.
pub fn greet(mut app: UnixStream, purpose: Purpose) -> Result<BufReader<UnixStream>> {
    let mut answer = String::new();
    let exchange = || {
        app.set_read_timeout(Some(GREETING_PATIENCE))?;
        app.write_all(format!("{}\n", json!({"version": VERSION, "purpose": purpose})).as_bytes())?;
        let mut reader = BufReader::with_capacity(1 << 18, app);
        reader.read_line(&mut answer)?;
        reader.get_ref().set_read_timeout(None).map(|()| reader)
    };
    let reader = exchange()
        .map_err(|error| Error::failed(format!("The Deskhand app does not answer: {error}. Restart it.")))?;
    match serde_json::from_str::<Value>(&answer).unwrap_or_default()["version"].as_str() {
        Some(VERSION) => Ok(reader),
        other => Err(Error::failed(format!(
            "The running Deskhand app is version {}, and this is {VERSION}. Quit it from its tray icon and try again.",
            other.unwrap_or("unknown")
        ))),
    }
}

/// The socket of the one app on a desktop.
pub struct Listener {
    socket: UnixListener,
    _only_instance: File,
}

impl Listener {
    /// `None` if another app already has this desktop.
    pub fn bind(paths: &Paths, desktop: &str) -> Result<Option<Self>> {
        let folder = paths.desktop(desktop);
        let Some(lock) = try_lock(&folder.join("app.lock"))? else { return Ok(None) };
        let socket = with_address(&folder, |address| {
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            // Left by an app that was killed. The lock says that nobody listens on it.
            let _ = fs::remove_file(address);
            let socket = UnixListener::bind(address)?;
            fs::set_permissions(address, Permissions::from_mode(0o600))?;
            socket.set_nonblocking(true).map(|()| socket)
        });
        let socket = socket.map_err(|error| file_error("listen in", &folder, &error))?;
        Ok(Some(Self { socket, _only_instance: lock }))
    }

    pub async fn serve(
        self,
        hub: Arc<Hub>,
        show_settings: impl Fn() + Clone + Send + 'static,
    ) -> io::Result<()> {
        let socket = tokio::net::UnixListener::from_std(self.socket)?;
        loop {
            match socket.accept().await {
                Ok((caller, _)) => drop(tokio::spawn(receive(caller, hub.clone(), show_settings.clone()))),
                // Out of file handles, most likely. Sessions that end will free some.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }
}

async fn receive(caller: tokio::net::UnixStream, hub: Arc<Hub>, show_settings: impl Fn()) -> io::Result<()> {
    let peer = caller.peer_cred()?;
    if peer.uid() != rustix::process::geteuid().as_raw() {
        return Ok(());
    }
    let (input, mut output) = caller.into_split();
    let (mut input, mut line) = (tokio::io::BufReader::new(input), String::new());
    input.read_line(&mut line).await?;
    let mut greeting: Value = serde_json::from_str(&line)?;
    output.write_all(format!("{}\n", json!({"version": VERSION})).as_bytes()).await?;
    if greeting["version"] != VERSION {
        return Ok(());
    }
    match serde_json::from_value(greeting["purpose"].take())? {
        Purpose::ShowSettings => show_settings(),
        Purpose::Mcp(options) => {
            let pid = peer.pid().unwrap_or(0).unsigned_abs();
            crate::serve(
                hub.open_session(SessionSpec { options, allowed: Vec::new(), pid }),
                Consent::Dialog,
                input,
                output,
            )
            .await;
        }
    }
    Ok(())
}

//! `deskhand mcp`: copies lines between the client and the app.
//!
//! While computer use is off or the app is out of reach, a standby server in this process answers instead.
//! Each request tries the app again, so the client need not reconnect once things are put right.

use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use deskhand_engine::hub::{Hub, SessionSpec};
use deskhand_engine::options::Options;
use deskhand_engine::{Error, Result};
use serde_json::Value;

use crate::Consent;

/// Relays until either side closes. `reach_app` gives a greeted connection, and `standby_hub` a hub whose
/// desktop is the given error.
pub fn run(
    options: Options,
    reach_app: impl Fn() -> Result<BufReader<UnixStream>> + Send + 'static,
    standby_hub: impl FnOnce(Error) -> Arc<Hub> + Send + 'static,
) -> Result<()> {
    let (ended, endings) = mpsc::channel();
    std::thread::spawn(move || {
        if forward_requests(options, reach_app, standby_hub, &ended).is_err() {
            let _ = ended.send(Ending::Server);
        }
    });
    match endings.recv() {
        // The server still answers what it had been asked, and then closes too.
        Ok(Ending::Client) => {
            let _ = endings.recv();
            Ok(())
        }
        _ => Err(Error::failed("The Deskhand app has quit. Reconnect to start it again.")),
    }
}

enum Ending {
    Client,
    Server,
}

fn forward_requests(
    options: Options,
    reach_app: impl Fn() -> Result<BufReader<UnixStream>>,
    standby_hub: impl FnOnce(Error) -> Arc<Hub>,
    ended: &Sender<Ending>,
) -> io::Result<()> {
    let first_try = reach_app();
    let mut on_standby = first_try.is_err();
    let mut server = match first_try {
        Ok(app) => forward_replies(app, ended)?,
        Err(reason) => forward_replies(start_standby(standby_hub(reason), options)?, ended)?,
    };
    let mut initialize = None;
    let mut line = Vec::new();
    while io::stdin().lock().read_until(b'\n', &mut line)? > 0 {
        if on_standby {
            let method = serde_json::from_slice::<Value>(&line).unwrap_or_default()["method"].take();
            if method == "initialize" {
                initialize = Some(line.clone());
            } else if method.as_str().is_some_and(|it| it.starts_with("tools/"))
                && let Ok(app) = reach_app()
            {
                // The standby runs on: it has the client's subscription, and follows the same config file.
                server = forward_replies(replay(app, initialize.as_deref())?, ended)?;
                on_standby = false;
            }
        }
        server.write_all(&line)?;
        line.clear();
    }
    let _ = ended.send(Ending::Client);
    server.shutdown(Shutdown::Write)
}

/// Repeats the client's handshake for the app. Without `notifications/initialized`, the app leaves
/// notifications to the standby.
fn replay(mut app: BufReader<UnixStream>, initialize: Option<&[u8]>) -> io::Result<BufReader<UnixStream>> {
    if let Some(initialize) = initialize {
        app.get_mut().write_all(initialize)?;
        app.skip_until(b'\n')?;
    }
    Ok(app)
}

/// Copies whole lines to the client, so that those of two servers cannot mix. Returns the way in.
fn forward_replies(mut server: BufReader<UnixStream>, ended: &Sender<Ending>) -> io::Result<UnixStream> {
    let (requests, ended) = (server.get_ref().try_clone()?, ended.clone());
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while server.read_until(b'\n', &mut line).is_ok()
            && line.ends_with(b"\n")
            && io::stdout().write_all(&line).is_ok()
        {
            line.clear();
        }
        let _ = ended.send(Ending::Server);
    });
    Ok(requests)
}

fn start_standby(hub: Arc<Hub>, options: Options) -> io::Result<BufReader<UnixStream>> {
    let (ours, theirs) = UnixStream::pair()?;
    theirs.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let session = hub.open_session(SessionSpec { options, allowed: Vec::new(), pid: std::process::id() });
    std::thread::spawn(move || {
        runtime.block_on(async {
            let (input, output) = tokio::net::UnixStream::from_std(theirs)?.into_split();
            crate::serve(session, Consent::Dialog, input, output).await;
            io::Result::Ok(())
        })
    });
    Ok(BufReader::new(ours))
}

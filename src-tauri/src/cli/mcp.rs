//! `deskhand mcp`.

use deskhand_engine::apps::App;
use deskhand_engine::config::Config;
use deskhand_engine::hub::{Hub, SessionSpec, Timing};
use deskhand_engine::options::Options;
use deskhand_engine::paths::Paths;
use deskhand_engine::{Code, Error, Result, consent, gate};
use deskhand_mcp::Consent;
use deskhand_mcp::transport::relay;
use deskhand_mcp::transport::socket::Purpose;

use crate::app;

#[derive(clap::Args)]
pub struct Arguments {
    /// Serve from this process, without the desktop app
    #[arg(long)]
    headless: bool,
    /// Grant an app in full for this session: a name, an id or an executable's path
    #[arg(long, value_name = "APP", requires = "headless")]
    allow: Vec<String>,
    /// Start, but list no tools
    #[arg(long)]
    no_computer_use: bool,
}

pub fn serve(paths: Paths, arguments: &Arguments) -> Result<()> {
    let options = Options { off_by_flag: arguments.no_computer_use, ..Options::from_environment()? };
    if options.debug {
        eprintln!("deskhand: the debug log is {}", paths.debug_log().display());
    }
    if arguments.headless { headless(paths, options, &arguments.allow) } else { relayed(paths, options) }
}

fn headless(paths: Paths, options: Options, allow: &[String]) -> Result<()> {
    let spec = SessionSpec { options, allowed: resolve_allowed(allow)?, pid: std::process::id() };
    let hub =
        Hub::start(paths, deskhand_desktop::catalog(), app::seat().inspect_err(warn), Timing::default());
    let session = hub.open_session(spec);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::failed(format!("Cannot start: {error}.")))?;
    runtime.block_on(async {
        tokio::select! {
            () = deskhand_desktop::termination() => {}
            () = deskhand_mcp::serve(session, Consent::Elicitation, tokio::io::stdin(), tokio::io::stdout()) => {}
        }
    });
    hub.shut_down();
    // A read from standard input cannot be cancelled, so do not wait for it.
    runtime.shutdown_background();
    Ok(())
}

fn resolve_allowed(names: &[String]) -> Result<Vec<App>> {
    let catalog = deskhand_desktop::catalog();
    let all = if names.is_empty() { Vec::new() } else { catalog.apps() };
    let resolve = |name: &String| {
        consent::resolve(name, &all, &*catalog).map_err(|error| Error::invalid("--allow:").and(error.message))
    };
    names.iter().map(resolve).collect()
}

fn relayed(paths: Paths, options: Options) -> Result<()> {
    let standby_paths = paths.clone();
    let reach_app = move || {
        gate::check(&options, &Config::load(&paths.config()))?;
        app::reach(&paths, Purpose::Mcp(options))
    };
    let standby_hub = move |reason: Error| {
        warn(&reason);
        // The gate speaks for itself while it is shut. This is for a start that fails after it has opened.
        let not_running =
            Error::failed("The Deskhand app cannot be started. Run `deskhand doctor` to see why.");
        let reason =
            if reason.code == Code::Disabled { app::seat().err().unwrap_or(not_running) } else { reason };
        Hub::start(standby_paths, deskhand_desktop::catalog(), Err(reason), Timing::default())
    };
    relay::run(options, reach_app, standby_hub)
}

/// The server runs on, so that the agent gets the cause too.
fn warn(error: &Error) {
    eprintln!("deskhand: {}", error.message);
}

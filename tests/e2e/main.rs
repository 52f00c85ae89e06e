//! End to end: a real X server, window manager, apps and MCP connection for each test.

mod app;
mod capture;
mod cli;
mod clipboard;
mod dialog;
mod elicitation;
mod gate;
mod grants;
mod keys;
mod lock;
mod pointer;
mod sdk;
mod settings;
mod support;
mod tray;

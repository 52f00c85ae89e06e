//! Deskhand as an MCP server: the tools, their arguments and replies, and the transports.

mod elicit;
pub mod reference;
mod reply;
mod server;
mod tools;
pub mod transport;

pub use server::{Consent, serve};

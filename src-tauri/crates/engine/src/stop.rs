//! The emergency stop. It is a file, so that it reaches every process and outlasts them all.

use std::fs;
use std::io::{ErrorKind, Write};

use crate::paths::{Paths, file_error, open_private};
use crate::text::one_line;
use crate::{Code, Error, Result};

pub const HOW_TO_RESUME: &str = "To resume, choose Resume in Deskhand's Settings, or run: deskhand resume";

/// The first reason stays, since it may be one that the person has yet to read.
pub fn set(paths: &Paths, reason: &str) -> Result<()> {
    let mut file = open_private(&paths.stop())?;
    if file.metadata().is_ok_and(|file| file.len() == 0) {
        // On a full disk the empty file is stop enough.
        let _ = file.write_all(reason.as_bytes());
    }
    Ok(())
}

pub fn clear(paths: &Paths) -> Result<()> {
    match fs::remove_file(paths.stop()) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(file_error("remove", &paths.stop(), &error)),
        _ => Ok(()),
    }
}

/// Why agents are stopped, if they are.
pub fn reason(paths: &Paths) -> Option<String> {
    match fs::read_to_string(paths.stop()) {
        Ok(reason) if reason.is_empty() => Some("The stop was pressed.".into()),
        Ok(reason) => Some(one_line(&reason, 1000)),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => Some(file_error("read", &paths.stop(), &error).message),
    }
}

pub(crate) fn refusal(reason: &str) -> Error {
    Error::new(
        Code::Stopped,
        format!(
            "{reason} All grants are suspended, also after a reconnect. Tell the person, and go on only if they want \
             you to. They resume in Deskhand's Settings, with `deskhand resume`, or by allowing a new request_access."
        ),
    )
}

//! What an agent can ask for, already validated, and what comes back.

use std::time::Duration;

use crate::access::Need;
use crate::backend::Button;
use crate::keys::Chord;
use crate::{Error, Result};

/// `[x, y]` in the session's coordinate mode.
pub type Coordinate = [f64; 2];

/// An action with what its tool's declaration says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub tool: &'static str,
    pub need: Need,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Wait(Duration),
    ListGrants,
    Desktop(DesktopAction),
}

/// An action that sees or drives the desktop, and so takes its lock.
#[derive(Clone, Debug, PartialEq)]
pub enum DesktopAction {
    Screenshot,
    Zoom([f64; 4]),
    CursorPosition,
    /// Not a tool: refuses a batch whose coordinates are off the display before any of it has run.
    CheckCoordinates(Vec<Step>),
    SwitchDisplay(String),
    /// One turn of the wheel is a click of a wheel button.
    Click {
        button: Button,
        count: u32,
        at: Option<Coordinate>,
        modifiers: Chord,
    },
    Drag {
        from: Option<Coordinate>,
        to: Coordinate,
        modifiers: Chord,
    },
    Move(Coordinate),
    MouseDown,
    MouseUp,
    Type(Typeable),
    Key {
        chord: Chord,
        repeat: u32,
    },
    HoldKey {
        chord: Chord,
        duration: Duration,
    },
    Open(String),
    ReadClipboard,
    WriteClipboard(String),
}

/// Text that keys can deliver: each line break is one `\n`, and the only other control character is tab.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typeable(String);

impl Typeable {
    pub fn new(text: &str) -> Result<Self> {
        let unfit = |c: char| c.is_control() && !matches!(c, '\n' | '\r' | '\t');
        if let Some((index, c)) = text.chars().enumerate().find(|&(_, c)| unfit(c)) {
            return Err(Error::invalid(format!(
                "Character {} of text is the control character U+{:04X}, which cannot be typed. Press such keys with key.",
                index + 1,
                u32::from(c)
            )));
        }
        Ok(Self(text.replace("\r\n", "\n").replace('\r', "\n")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub text: String,
    pub jpeg: Option<Vec<u8>>,
}

impl From<String> for Outcome {
    fn from(text: String) -> Self {
        Self { text, jpeg: None }
    }
}

/// The outcome of each step that ran, and the failure of the next one if it failed.
#[derive(Debug, Default)]
pub struct Report {
    pub done: Vec<Outcome>,
    pub failure: Option<Error>,
}

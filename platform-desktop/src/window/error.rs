//! What can end a window.

use std::fmt;

/// Why a window did not open, or closed early.
#[derive(Debug)]
#[non_exhaustive]
pub enum WindowError {
    /// No display could be reached, for the reason given.
    NoDisplay(String),
    /// The window system or the simulated panel failed, for the reason given.
    System(String),
    /// The app could not draw.
    Draw(tilebeam_core::Error),
}

impl WindowError {
    pub(super) fn system(error: impl fmt::Display) -> Self {
        Self::System(error.to_string())
    }
}

impl fmt::Display for WindowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisplay(reason) => write!(f, "there is no display to open a window on ({reason})"),
            Self::System(reason) => write!(f, "the window failed: {reason}"),
            Self::Draw(error) => write!(f, "cannot draw: {error}"),
        }
    }
}

impl std::error::Error for WindowError {}

impl From<tilebeam_core::Error> for WindowError {
    fn from(error: tilebeam_core::Error) -> Self {
        Self::Draw(error)
    }
}

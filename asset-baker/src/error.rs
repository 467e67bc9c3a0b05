//! What went wrong, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A cause may quote a name of any length. Past this many characters, its middle is left out.
const MAX_CAUSE: usize = 1000;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a file, or something in it that is not supported. It prints as `file:line: cause`, with any control
/// character escaped.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        let mut cause = cause.to_string();
        let starts = || cause.char_indices().map(|(at, _)| at);
        if let Some((from, to)) = starts().nth(MAX_CAUSE / 2).zip(starts().nth_back(MAX_CAUSE / 2))
            && from < to
        {
            cause.replace_range(from..to, "...");
        }
        Self { path: path.to_owned(), line: None, cause }
    }

    /// Lines count from 1.
    pub(crate) fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn with_advice(self, advice: &str) -> Self {
        Self { cause: format!("{}: {advice}", self.cause), ..self }
    }

    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1, if the file has lines and one is to blame.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        f.write_str(&printable(&format!("{}{line}: {}", self.path.display(), self.cause)))
    }
}

/// The same as `Display`, because this is what a build script's `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Text from a file, with what would break its line or turn its direction escaped.
pub(crate) fn printable(text: &str) -> String {
    let is_raw = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_raw(c) { c.escape_default().collect() } else { String::from(c) }).collect()
}

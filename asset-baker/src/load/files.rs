//! Finding and reading the files that a model names.

use std::fs;
use std::path::{Path, PathBuf};

use super::Reach;
use crate::error::{Error, Result};

const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_WARNINGS: usize = 100;

/// A loader reads through this, and tells it what it could not do.
#[derive(Debug)]
pub struct Files {
    pub reach: Reach,
    pub(super) read: Vec<PathBuf>,
    pub(super) warnings: Vec<Error>,
    pub(super) missing: Vec<Error>,
}

impl Files {
    pub fn new(reach: Reach) -> Self {
        Self { reach, read: Vec::new(), warnings: Vec::new(), missing: Vec::new() }
    }

    /// Reads a regular file, and notes it so that a build script is run again when it changes.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = |error| Error::new(path, format_args!("cannot read it: {error}"));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::new(path, "it is not a regular file"));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(Error::new(path, "it is larger than the limit of 1 GiB"));
        }
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.to_owned());
        }
        fs::read(path).map_err(unreadable)
    }

    /// Names something that is not supported. The same warning is kept once.
    pub fn warn(&mut self, warning: Error) {
        note(&mut self.warnings, warning);
    }

    /// Names a file that [`find`] did not find.
    pub fn miss(&mut self, warning: Error) {
        note(&mut self.missing, warning);
    }
}

fn note(notes: &mut Vec<Error>, note: Error) {
    if notes.len() < MAX_WARNINGS && !notes.contains(&note) {
        notes.push(note);
    }
}

/// The folder of a file, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `name` means in the file `from`, with either kind of slash and in any letter case. A path from
/// another computer is looked for by its last part. The error is a cause that says where it looked.
pub fn find(from: &Path, what: &str, name: &str) -> Result<PathBuf, String> {
    let (folder, parts): (_, Vec<_>) =
        (folder_of(from), name.split(['/', '\\']).filter(|part| !part.is_empty()).collect());
    let walk = |parts: &[&str]| {
        let found = parts.iter().try_fold(folder.to_owned(), |folder, part| entry_named(&folder, part));
        found.filter(|path| path.is_file())
    };
    Some(folder.join(name))
        .filter(|path| path.is_file())
        .or_else(|| walk(&parts))
        .or_else(|| walk(&parts[parts.len().saturating_sub(1)..]))
        .ok_or_else(|| format!("{what} \"{name}\" not found (looked in {})", folder.join("").display()))
}

fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|exact| exact.exists()).or_else(|| {
        let (wanted, entries) = (name.to_lowercase(), fs::read_dir(folder).ok()?.flatten());
        entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted)
            .map(|entry| entry.path())
            .min()
    })
}

/// A file's name without its folder.
pub fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

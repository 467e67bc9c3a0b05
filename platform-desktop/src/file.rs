//! Writing files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Writes a file whole or not at all: on any failure, what was at `path` stays as it was.
///
/// A link is followed, and a device or a pipe is written to in place.
///
/// # Errors
/// If the file cannot be written. The message names it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes).map_err(|error| io::Error::new(error.kind(), format!("cannot write {path:?}: {error}")))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let path = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    // `File::create_new` gives the usual permissions, where tempfile's own would be the owner's alone.
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |name| fs::File::create_new(name))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

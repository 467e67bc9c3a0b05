//! Choosing a loader by a file's extension.

use std::path::Path;

use super::{Files, gltf};
use crate::error::{Error, Result};
use crate::model::Model;

pub fn load(path: &Path, bytes: &[u8], files: &mut Files) -> Result<Model> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(path, bytes, files),
        _ => Err(Error::new(path, "this kind of file is not supported: use .gltf, .glb or .tbm")),
    }
}

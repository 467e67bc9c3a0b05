//! Choosing a loader by a file's extension.

use std::path::Path;

use super::{Files, files, gltf, obj, sides, stl};
use crate::error::{Error, Result};
use crate::model::{Model, NamedImage};

pub fn load(path: &Path, bytes: &[u8], files: &mut Files) -> Result<Model> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(path, bytes, files),
        Some("obj") => obj::load(path, bytes, files).map(sides::choose),
        Some("stl") => stl::load(path, bytes, files).map(sides::choose),
        Some("png" | "jpg" | "jpeg" | "bmp" | "tga" | "hdr" | "dds") => {
            let image = crate::image::decode_any(bytes).map_err(|cause| Error::new(path, cause))?;
            Ok(Model { images: vec![NamedImage { name: files::name_of(path), image }], ..Model::default() })
        }
        _ => Err(Error::new(
            path,
            "this kind of file is not supported: use .gltf, .glb, .obj, .stl or .tbm, \
             or an image in .png, .jpg, .bmp, .tga, .hdr or .dds",
        )),
    }
}

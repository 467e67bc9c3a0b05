//! glTF 2.0 and GLB.
//!
//! The JSON is read here and not by the gltf crate, which refuses quantized and compressed files and checks little.

mod accessor;
mod animation;
mod buffer;
mod compression;
mod json;
mod material;
mod mesh;
mod node;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use super::Files;
use crate::error::{Error, Result};
use crate::model::Model;

const SUPPORTED: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "MSFT_texture_dds",
];

/// The error is a cause that begins with the path of the field at fault.
type Parsed<T> = Result<T, String>;

/// Loads what the scene uses, and each thing once.
struct Loader<'a> {
    path: &'a Path,
    root: &'a json::Root,
    files: &'a mut Files,
    /// A GLB's own buffer.
    embedded: Option<&'a [u8]>,
    buffers: HashMap<usize, Rc<[u8]>>,
    decompressed: HashMap<usize, Rc<[u8]>>,
    /// How many more numbers may be decoded. A small file can name a large accessor many times.
    allowance: usize,
    /// From the file's numbers to the model's.
    images: HashMap<usize, Option<usize>>,
    materials: HashMap<Option<usize>, (usize, Option<material::Mapping>)>,
    model: Model,
}

pub fn load(path: &Path, bytes: &[u8], files: &mut Files) -> Result<Model> {
    let fail = |cause: String| Error::new(path, cause);
    let (text, embedded) =
        if bytes.starts_with(b"glTF") { buffer::split_glb(bytes).map_err(fail)? } else { (bytes, None) };
    let root = parse(path, text, text.len() == bytes.len())?;
    if let Some(name) = root.extensions_required.iter().find(|name| !SUPPORTED.contains(&name.as_str())) {
        return Err(fail(refusal(name)));
    }
    let mut loader = Loader {
        path,
        root: &root,
        files,
        embedded,
        buffers: HashMap::new(),
        decompressed: HashMap::new(),
        allowance: accessor::MAX_NUMBERS,
        images: HashMap::new(),
        materials: HashMap::new(),
        model: Model::default(),
    };
    for name in root.extensions_used.iter().filter(|name| !SUPPORTED.contains(&name.as_str())) {
        loader.warn(format_args!("the extension {name} is not supported, and is ignored"));
    }
    let nodes = loader.load_nodes().map_err(fail)?;
    loader.load_animations(&nodes).map_err(fail)?;
    Ok(loader.model)
}

fn parse(path: &Path, text: &[u8], has_lines: bool) -> Result<json::Root> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        asset: json::Asset,
    }
    let (text, ..) = encoding_rs::UTF_8.decode(text);
    if !text.trim_start().starts_with('{') {
        return Err(Error::new(path, "not a glTF file: it begins with neither \"glTF\" nor \"{\""));
    }
    let check = |asset: &json::Asset| match asset.version.as_str() {
        "" => Err(Error::new(path, "not a glTF file: it has no asset.version")),
        version if version.split('.').next() == Some("2") => Ok(()),
        version => Err(Error::new(path, format_args!("it is glTF {version}: export it as glTF 2.0"))),
    };
    match serde_path_to_error::deserialize::<_, json::Root>(&mut serde_json::Deserializer::from_str(&text)) {
        Ok(root) => check(&root.asset).map(|()| root),
        Err(error) => {
            // Version 1 has another shape, and its number says more than the first field that differs.
            serde_json::from_str(&text).map_or(Ok(()), |Versioned { asset }| check(&asset))?;
            let located = Error::new(path, &error);
            Err(if has_lines { located.at_line(error.inner().line()) } else { located })
        }
    }
}

fn refusal(extension: &str) -> String {
    match extension {
        "KHR_draco_mesh_compression" => "it needs Draco mesh compression (KHR_draco_mesh_compression), which is not \
            supported: export it again without Draco (in Blender, untick Compression under Data), or unpack it with \
            `gltf-transform copy IN OUT`"
            .into(),
        "KHR_texture_basisu" | "EXT_texture_webp" | "EXT_texture_avif" => {
            format!("its textures need {extension}, which is not supported: export it with PNG or JPEG images")
        }
        _ => format!("it needs the extension {extension}, which is not supported: export it without"),
    }
}

/// An item of one of the file's lists.
fn item<'a, T>(list: &'a [T], name: &str, index: usize) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| match index {
        json::ABSENT => format!("it does not say which of the {name} it uses"),
        _ => format!("{name}[{index}] does not exist: the file has {}", list.len()),
    })
}

/// Puts a field's name before a cause.
fn within(field: impl Display) -> impl FnOnce(String) -> String {
    move |cause| format!("{field}: {cause}")
}

impl Loader<'_> {
    fn warn(&mut self, cause: impl Display) {
        self.files.warn(Error::new(self.path, cause));
    }
}

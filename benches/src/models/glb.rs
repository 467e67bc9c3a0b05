//! Writes a benchmark scene as binary glTF, in the plain form that `tools/glb.py` reads too.

use anyhow::Result;
use serde_json::{Value, json};
use tilebeam_core::bytemuck::{Pod, cast_slice};
use tilebeam_core::glam::{Mat4, Vec3};
use tilebeam_core::shapes::ShapeVertex;

/// As glTF numbers its filters for minifying.
#[derive(Clone, Copy)]
pub enum Filter {
    Nearest = 9728,
    Bilinear = 9729,
    Trilinear = 9987,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Lit,
    Unlit,
    /// Unlit and blended.
    Vapour,
}

/// RGBA texels.
pub struct Image {
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
    pub filter: Filter,
}

pub struct Part {
    pub vertices: Vec<ShapeVertex>,
    pub indices: Vec<u16>,
    pub image: Option<Image>,
    pub look: Look,
    pub places: Vec<Mat4>,
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

/// Returns its index.
fn add(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        add(&mut self.views, view)
    }

    fn accessor<T: Pod>(&mut self, kind: &str, items: impl Iterator<Item = T>) -> usize {
        let items: Vec<T> = items.collect();
        let (view, component) = (self.view(cast_slice(&items)), if kind == "SCALAR" { 5123 } else { 5126 });
        add(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": component, "count": items.len(), "type": kind }),
        )
    }

    fn primitive(&mut self, part: &Part, material: usize) -> Value {
        let positions = part.vertices.iter().map(|vertex| vertex.position);
        let position = self.accessor("VEC3", positions.clone());
        self.accessors[position]["min"] = json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[position]["max"] = json!(positions.fold(Vec3::MIN, Vec3::max).to_array());
        let attributes = json!({
            "POSITION": position,
            "NORMAL": self.accessor("VEC3", part.vertices.iter().map(|vertex| vertex.normal)),
            "TEXCOORD_0": self.accessor("VEC2", part.vertices.iter().map(|vertex| vertex.uv)),
        });
        let indices = self.accessor("SCALAR", part.indices.iter().copied());
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }
}

fn png(image: &Image) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.size[0], image.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.texels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// Something at `from` whose -Z points at `to`.
fn aimed(from: Vec3, to: Vec3) -> [f32; 16] {
    tilebeam_core::glam::camera::rh::view::look_at_mat4(from, to, Vec3::Y).inverse().to_cols_array()
}

/// The parts under one light, seen from `eye`.
pub fn write(parts: &[Part], eye: Vec3, toward: Vec3) -> Result<Vec<u8>> {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let mut nodes = vec![json!({ "matrix": aimed(Vec3::new(0.5, 0.8, 0.7), Vec3::ZERO), "extensions": light })];
    let (mut buffer, [mut meshes, mut materials, mut images, mut samplers, mut textures]) =
        (Buffer::default(), <[Vec<Value>; 5]>::default());
    for part in parts {
        let mut material = json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } });
        if let Some(image) = &part.image {
            let source = add(&mut images, json!({ "bufferView": buffer.view(&png(image)?), "mimeType": "image/png" }));
            let (min, mag) = (image.filter as u16, (image.filter as u16).min(Filter::Bilinear as u16));
            let sampler = add(&mut samplers, json!({ "minFilter": min, "magFilter": mag }));
            let texture = add(&mut textures, json!({ "source": source, "sampler": sampler }));
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
        }
        if part.look != Look::Lit {
            material["extensions"] = json!({ "KHR_materials_unlit": {} });
        }
        if part.look == Look::Vapour {
            material["alphaMode"] = json!("BLEND");
        }
        let mesh = add(&mut meshes, json!({ "primitives": [buffer.primitive(part, add(&mut materials, material))] }));
        nodes.extend(part.places.iter().map(|place| json!({ "mesh": mesh, "matrix": place.to_cols_array() })));
    }
    nodes.push(json!({ "camera": 0, "matrix": aimed(eye, toward) }));

    let mut document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit"],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "directional" }] } },
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.9, "znear": 0.5, "zfar": 120 } }],
        "scene": 0,
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
    });
    if !images.is_empty() {
        (document["images"], document["samplers"], document["textures"]) =
            (images.into(), samplers.into(), textures.into());
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let (bytes, total) = (&buffer.bytes, 28 + text.len() + buffer.bytes.len());
    Ok([b"glTF", &word(2), &word(total), &word(text.len()), b"JSON", &text[..], &word(bytes.len()), b"BIN\0", bytes]
        .concat())
}

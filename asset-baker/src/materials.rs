//! Choosing how each part is drawn.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use tilebeam_core::asset::format::{self, attribute, look};
use tilebeam_core::state::MipFilter;

use crate::model::{Alpha, Map, Model};
use crate::texture::Textures;
use crate::{Baker, Mips};

/// The most lights that Compact's integer vertex path takes.
const MAX_BAKED_LIGHTS: usize = 3;

/// The materials of a file. One of the model's gives several if its parts have different attributes.
pub struct Materials<'a> {
    model: &'a Model,
    baker: &'a Baker,
    textures: &'a Textures,
    colored_lights: bool,
    simple_lights: bool,
    numbers: HashMap<(u32, u8, bool), u32>,
    /// Each with its name.
    pub records: Vec<(&'a str, format::Material)>,
}

impl<'a> Materials<'a> {
    pub fn new(model: &'a Model, baker: &'a Baker, textures: &'a Textures, lights: &[format::Light]) -> Self {
        let colored = lights.iter().any(|light| light.color.min_element() != light.color.max_element());
        let simple =
            lights.len() <= MAX_BAKED_LIGHTS && lights.iter().all(|light| light.kind == format::Light::DIRECTIONAL);
        Self {
            model,
            baker,
            textures,
            colored_lights: colored || baker.any_lights,
            simple_lights: simple && !baker.any_lights,
            numbers: HashMap::new(),
            records: Vec::new(),
        }
    }

    /// The number in the file of the material for a part, which has the model's.
    pub fn number_for(&mut self, part: &format::Part) -> u32 {
        let baked = self.simple_lights && part.attributes & attribute::PACKED != 0 && part.index_size == 0;
        let attributes = part.attributes & (attribute::NORMALS | attribute::COORDINATES | attribute::COLORS);
        let next = self.records.len() as u32;
        let number = *self.numbers.entry((part.material, attributes, baked)).or_insert(next);
        if number == next {
            let record = self.record(part.material as usize, attributes, baked);
            self.records.push((&self.model.materials[part.material as usize].name, record));
        }
        number
    }

    fn record(&self, index: usize, attributes: u8, baked: bool) -> format::Material {
        let (material, has) = (&self.model.materials[index], |attribute| attributes & attribute != 0);
        let highlight = material.highlight.filter(|_| self.baker.highlights && has(attribute::NORMALS));
        let flags = [
            (look::LIT, has(attribute::NORMALS)),
            (look::COLORED_LIGHTS, self.colored_lights),
            (look::VERTEX_COLORS, has(attribute::COLORS)),
            (look::DOUBLE_SIDED, material.double_sided),
            (look::BLENDED, material.alpha == Alpha::Blend),
            (look::HIGHLIGHTS, highlight.is_some()),
            (look::BAKED, baked),
        ];
        let map = |map: Option<Map>, texture: u32| {
            let mut sampler = map.filter(|_| has(attribute::COORDINATES))?.sampler;
            if self.baker.mips == Mips::Off {
                sampler.mip = MipFilter::None;
            }
            format::Map::new(texture, &sampler)
        };
        let [color_texture, emissive_texture] = self.textures.of_material[index];
        let emissive_map = map(material.emissive_map, emissive_texture);
        format::Material {
            name: format::Span::default(),
            flags: flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum(),
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { libm::ceilf(cutoff * 255.0) as u16 } else { 0 },
            color: match material.alpha {
                // The vertices' colours already hold it.
                _ if has(attribute::COLORS) => Vec4::ONE,
                Alpha::Opaque => material.color.with_w(1.0),
                _ => material.color,
            },
            emissive: if emissive_map.is_some() == material.emissive_map.is_some() {
                material.emissive
            } else {
                Vec3::ZERO
            },
            specular: highlight.map_or(Vec3::ZERO, |highlight| highlight.color),
            power: highlight.map_or(1.0, |highlight| highlight.power),
            color_map: map(material.color_map, color_texture).unwrap_or(format::Map::NONE),
            emissive_map: emissive_map.unwrap_or(format::Map::NONE),
        }
    }
}

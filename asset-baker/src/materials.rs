//! Choosing how each part is drawn, and which textures that takes.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use tilebeam_core::asset::format::{self, attribute, look};
use tilebeam_core::state::{Filter, MipFilter};

use crate::model::{Alpha, Map, Material, Model};
use crate::texture::{self, Texels, Usage};
use crate::{Baker, Mips};

/// The most lights that Compact's integer vertex path takes.
const MAX_BAKED_LIGHTS: usize = 3;

/// The textures of a model: an image is baked once for each way that its alpha is used.
pub struct Textures {
    /// Each with the number of its image.
    pub baked: Vec<(usize, Texels)>,
    /// For each material, the texture of its colour map and of its emissive map.
    of_material: Vec<[u32; 2]>,
}

impl Textures {
    pub fn bake(model: &Model, baker: &Baker, progress: &mut dyn FnMut(f32)) -> Result<Self, String> {
        let mut mapped = vec![false; model.materials.len()];
        for primitive in model.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            mapped[primitive.material] |= !primitive.coordinates.is_empty();
        }
        let (mut uses, mut known) = (Vec::<(usize, Usage)>::new(), HashMap::new());
        let mut add = |Map { image, sampler }: Map, alpha: Alpha, unlit: bool| {
            let at = *known.entry((image, alpha.key())).or_insert_with(|| {
                uses.push((image, Usage { alpha, mipmapped: false, filtered: false, copied: true }));
                uses.len() - 1
            });
            uses[at].1.mipmapped |= sampler.mip != MipFilter::None;
            uses[at].1.filtered |= sampler.min == Filter::Linear || sampler.mag == Filter::Linear;
            uses[at].1.copied &= unlit && !uses[at].1.filtered && sampler.mip != MipFilter::Linear;
            at as u32
        };
        let textures_of = |(material, mapped): (&Material, bool)| {
            material
                .maps()
                .map(|(map, alpha)| map.filter(|_| mapped).map_or(format::NONE, |map| add(map, alpha, material.unlit)))
        };
        let of_material = model.materials.iter().zip(mapped).map(textures_of).collect();
        if model.meshes.is_empty() {
            (0..model.images.len())
                .for_each(|image| _ = add(Map { image, sampler: Map::SAMPLER }, Alpha::Blend, false));
        }

        let mut baked = Vec::new();
        for &(image, usage) in &uses {
            let named = &model.images[image];
            let texels = texture::bake(&named.image, usage, baker);
            baked.push((image, texels.map_err(|cause| format!("texture {image} \"{}\": {cause}", named.name))?));
            progress(baked.len() as f32 / uses.len() as f32);
        }
        Ok(Self { baked, of_material })
    }

    /// What the chosen texel format left out.
    pub fn notes(&self, model: &Model) -> Vec<String> {
        let note = |(image, texels): &(usize, Texels)| {
            Some(format!("texture {image} \"{}\": {}", model.images[*image].name, texels.loss?))
        };
        self.baked.iter().filter_map(note).collect()
    }
}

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

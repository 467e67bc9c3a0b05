//! Materials, with their textures and images.

use glam::{Affine2, Vec3, Vec4};
use tilebeam_core::state::{Address, Filter, MipFilter, Sampler};

use super::{Loader, Parsed, item, json, within};
use crate::model::{Alpha, Highlight, Map, Material, to_srgb};

/// Which coordinates a material's textures read.
#[derive(Clone, Copy, PartialEq)]
pub struct Mapping {
    pub set: usize,
    pub transform: Affine2,
}

impl Mapping {
    fn of(info: &json::TextureInfo) -> Self {
        let json::TextureTransform { offset, rotation, scale, tex_coord } = info.extensions.transform;
        // With v pointing down, a positive angle turns the coordinates the other way from glam's.
        let transform = Affine2::from_scale_angle_translation(scale.into(), -rotation, offset.into());
        Self { set: tex_coord.unwrap_or(info.tex_coord), transform }
    }
}

/// The Blinn-Phong lobe of about the same width and energy. Roughness 1, which is glTF's default, has none.
fn highlight(roughness: f32, reflectance: Vec3) -> Option<Highlight> {
    let alpha = roughness * roughness;
    // Lit at its vertices, a surface shows a sharper or brighter highlight only as flicker.
    let power = (2.0 / (alpha * alpha) - 2.0).clamp(1.0, 64.0);
    let color = (reflectance * ((power + 8.0) / 8.0)).clamp(Vec3::ZERO, Vec3::splat(0.5));
    (roughness < 1.0 && color != Vec3::ZERO).then_some(Highlight { color, power })
}

fn sampler(source: &json::Sampler) -> Parsed<Sampler> {
    let address = |code| match code {
        10497 => Ok(Address::Wrap),
        33071 => Ok(Address::Clamp),
        33648 => Ok(Address::Mirror),
        _ => Err(format!("wrap mode {code} is unknown")),
    };
    let filters = |code| match code {
        9728 => Ok((Filter::Point, MipFilter::None)),
        9729 => Ok((Filter::Linear, MipFilter::None)),
        9984 => Ok((Filter::Point, MipFilter::Point)),
        9985 => Ok((Filter::Linear, MipFilter::Point)),
        9986 => Ok((Filter::Point, MipFilter::Linear)),
        9987 => Ok((Filter::Linear, MipFilter::Linear)),
        _ => Err(format!("filter {code} is unknown")),
    };
    let ((min, mip), (mag, _)) = (filters(source.min_filter)?, filters(source.mag_filter)?);
    let (u, v) = (address(source.wrap_s)?, address(source.wrap_t)?);
    Ok(Map::SAMPLER.with_addresses([u, v, v]).with_min(min).with_mag(mag).with_mip(mip))
}

impl Loader<'_> {
    /// The model's number for one of the file's materials, or for the default one.
    pub fn material(&mut self, index: Option<usize>) -> Parsed<(usize, Option<Mapping>)> {
        if !self.materials.contains_key(&index) {
            let (material, mapping) = match index {
                None => (Material::default(), None),
                Some(index) => {
                    let source = item(&self.root.materials, "materials", index)?;
                    self.convert(source).map_err(within(format_args!("materials[{index}]")))?
                }
            };
            self.materials.insert(index, (self.model.materials.len(), mapping));
            self.model.materials.push(material);
        }
        Ok(self.materials[&index])
    }

    fn convert(&mut self, source: &json::Material) -> Parsed<(Material, Option<Mapping>)> {
        let (pbr, glossy) = (&source.pbr_metallic_roughness, source.extensions.glossy.as_ref());
        let unlit = source.extensions.unlit.is_some();
        let unsupported = [
            ("normal", source.normal_texture),
            ("occlusion", source.occlusion_texture),
            ("metallic-roughness", pbr.metallic_roughness_texture),
            ("specular-glossiness", glossy.and_then(|glossy| glossy.specular_glossiness_texture)),
        ];
        for (name, _) in unsupported.iter().filter(|(_, map)| map.is_some() && !unlit) {
            self.warn(format_args!("{name} maps are not supported, and are ignored"));
        }

        let color = Vec4::from(glossy.map_or(pbr.base_color_factor, |glossy| glossy.diffuse_factor));
        let highlight = match glossy {
            // Beside a map, the factors are usually 1, and say nothing of the surface.
            Some(glossy) if glossy.specular_glossiness_texture.is_some() => None,
            Some(glossy) => highlight(1.0 - glossy.glossiness_factor, glossy.specular_factor.into()),
            None => highlight(pbr.roughness_factor, Vec3::splat(0.04).lerp(color.truncate(), pbr.metallic_factor)),
        };
        let strength = if unlit { 0.0 } else { source.extensions.emission.emissive_strength };
        let mut emissive = (Vec3::from(source.emissive_factor) * strength).map(to_srgb);
        let color_info = glossy.map_or(&pbr.base_color_texture, |glossy| &glossy.diffuse_texture).as_ref();
        let emissive_info = source.emissive_texture.as_ref().filter(|_| emissive != Vec3::ZERO);
        let (color_map, emissive_map) = (self.map(color_info)?, self.map(emissive_info)?);
        if emissive_info.is_some() && emissive_map.is_none() {
            emissive = Vec3::ZERO;
        }
        let mappings = [color_map.and(color_info), emissive_map.and(emissive_info)].map(|info| info.map(Mapping::of));
        if matches!(mappings, [Some(color), Some(emissive)] if color != emissive) {
            self.warn("an emissive map with coordinates of its own is not supported: it takes the base colour's");
        }

        let material = Material {
            name: source.name.clone(),
            color: color.truncate().map(to_srgb).extend(color.w.clamp(0.0, 1.0)),
            color_map,
            emissive,
            emissive_map,
            highlight,
            alpha: match source.alpha_mode.as_str() {
                "OPAQUE" => Alpha::Opaque,
                "MASK" => Alpha::Mask(source.alpha_cutoff),
                "BLEND" => Alpha::Blend,
                other => return Err(format!("alphaMode \"{other}\" is unknown")),
            },
            double_sided: source.double_sided,
            unlit,
        };
        Ok((material, mappings[0].or(mappings[1])))
    }

    fn map(&mut self, info: Option<&json::TextureInfo>) -> Parsed<Option<Map>> {
        let Some(&json::TextureInfo { index, .. }) = info else { return Ok(None) };
        let texture = item(&self.root.textures, "textures", index)?;
        let sampler = match texture.sampler {
            None => Map::SAMPLER,
            Some(at) => {
                sampler(item(&self.root.samplers, "samplers", at)?).map_err(within(format!("samplers[{at}]")))?
            }
        };
        let Some(source) = texture.source.or(texture.extensions.dds.source) else {
            self.warn(format_args!("textures[{index}] has no image of a supported kind, and is not drawn"));
            return Ok(None);
        };
        Ok(self.image(source)?.map(|image| Map { image, sampler }))
    }
}

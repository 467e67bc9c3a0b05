//! A last texture stage: an emissive colour or map that is added, or a light map that multiplies.

use super::Shading;
use super::fetch::{self, Sampling};
use super::output::{ALPHA, Color};
use super::recipe::{LayerAlpha, LayerColor};
use crate::Rgba8;
use crate::color::Rgba;
use crate::compact::batch::Work;
use crate::lanes::Scalar;
use crate::math::barrier;

/// What the stage reads.
pub struct Constants<'a> {
    pub color: LayerColor,
    pub alpha: LayerAlpha,
    /// What an emissive texel is multiplied by.
    pub factor: Rgba8,
    /// Without one, every texel is white.
    pub sampling: Option<Sampling<'a>>,
}

/// Adds an emissive colour that has no map.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn add_color(shading: &Shading, work: &mut Work) {
    let Some(layer) = &shading.layer else { return };
    let emission = Color::unpack(layer.factor.word() as u32);
    let count = work.patches.map(|patch| patch.pixel_count()).sum();
    for word in work.colors.iter_mut().take(count) {
        let sum = Color::unpack(*word).saturating_add(emission);
        *word = *word & ALPHA | sum.red_blue | sum.green << 8;
        barrier();
    }
}

/// Fetches the layer's texels into the second buffer, and joins them with the colours in the first.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn apply_map<const EMISSIVE: bool>(shading: &Shading, work: &mut Work) {
    let Some(layer) = &shading.layer else { return };
    let count = work.patches.map(|patch| patch.pixel_count()).sum();
    let Some((colors, texels)) = work.colors.split_at_mut_checked(count) else { return };
    match &layer.sampling {
        Some(sampling) => {
            fetch::read(shading, sampling, &mut Work { patches: work.patches, colors: texels, tile: work.tile })
        }
        None => texels.fill(u32::MAX),
    }

    let factor = Rgba::<Scalar>::splat(layer.factor);
    for (word, &texel) in colors.iter_mut().zip(&*texels) {
        let current = Rgba::unpack(Scalar(*word as i32));
        let map = Rgba::unpack(Scalar(texel as i32));
        let joined = match layer.color {
            // Most of an emissive map is black.
            _ if EMISSIVE && texel & !ALPHA == 0 => current,
            _ if EMISSIVE => current + map * factor,
            LayerColor::LightMap { doubled: true } => current * map + current * map,
            _ => current * map,
        };
        let alpha = match layer.alpha {
            LayerAlpha::Current => *word,
            LayerAlpha::Texture => texel,
            LayerAlpha::Modulate => ((*word >> 24) * (texel >> 24) * 257 + 0x8080) << 8,
        };
        *word = joined.pack().0 as u32 & !ALPHA | alpha & ALPHA;
        barrier();
    }
}

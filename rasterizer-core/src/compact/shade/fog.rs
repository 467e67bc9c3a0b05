//! Fading each colour towards the fog's.

use super::light::{WEIGHT_BITS, factor};
use super::output::{Color, Output, Spans, Stepper, ToBatch, ToTile};
use super::{Shading, Stage};
use crate::compact::batch::{VALUE_BITS, Work};
use crate::lanes::Scalar;
use crate::shader::fog_share;
use crate::state::FogMode;

/// The stages that fog needs. A view holds them once it is given fog, so firmware without fog has none of their code.
pub struct FogStages {
    /// Each first to the batch, and then to the tile.
    pub(super) at_vertices: [Stage; 2],
    pub(super) at_pixels: [Stage; 2],
}

pub static FOG: FogStages = FogStages {
    at_vertices: [vertex_fog::<ToBatch>, vertex_fog::<ToTile>],
    at_pixels: [pixel_fog::<ToBatch>, pixel_fog::<ToTile>],
};

/// `share` is how much of the colour is left, from 0 to 256.
#[inline(always)]
fn fogged(word: u32, share: u32, fog: Color) -> Color {
    let rest = 256 - share;
    let added =
        Color { red_blue: fog.red_blue * rest + Color::HALF.red_blue, green: fog.green * rest + Color::HALF.green };
    Color::unpack(word).weighted(share, added)
}

/// The share is the last channel.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn vertex_fog<O: Output>(shading: &Shading, work: &mut Work) {
    let patches = work.patches;
    let mut spans = Spans::new(work);
    let fog = Color::unpack(shading.fog_color.word() as u32);
    for patch in patches {
        let Some(shares) = patch.planes.get(shading.plan.varyings.wrapping_sub(1)) else { return };
        let shares = shares.times(factor(255));
        for &span in patch.spans {
            let mut share = Stepper::new(&shares, span);
            spans.map::<O>(span, |word| fogged(word, (share.next() >> WEIGHT_BITS).min(256), fog));
        }
    }
}

/// The thickness is the last value.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn pixel_fog<O: Output>(shading: &Shading, work: &mut Work) {
    let patches = work.patches;
    let mut spans = Spans::new(work);
    let fog = Color::unpack(shading.fog_color.word() as u32);
    let mode = shading.plan.state.fog;
    for patch in patches {
        let Some(thicknesses) = patch.planes.get(shading.plan.values.wrapping_sub(1)) else { return };
        for &span in patch.spans {
            let mut thickness = Stepper::new(thicknesses, span);
            if mode == FogMode::Linear {
                spans.map::<O>(span, |word| {
                    let hidden = ((thickness.next() as i32 >> (VALUE_BITS - 9)) + 1) >> 1;
                    fogged(word, 256 - hidden.clamp(0, 256) as u32, fog)
                });
            } else {
                spans.map::<O>(span, |word| {
                    let share = fog_share(mode, Scalar(thickness.next() as i32 >> (VALUE_BITS - 12))).0 as u32;
                    fogged(word, (share + (share >> 7)).min(256), fog)
                });
            }
        }
    }
}

//! Lighting a texel: it is multiplied by the diffuse colour, and the specular colour is added.

use super::Shading;
use super::output::{ALPHA, Color, Output, Spans, Stepper};
use crate::compact::batch::{CHANNEL_BITS, Plane, Work};
use crate::math::barrier;

/// A channel of 255.
pub const WHITE: Plane = Plane::constant((2 * 255 + 1) << (CHANNEL_BITS - 1));

/// A channel's plane times [`factor`] gives weights from 0 to 256, with this many fraction bits.
pub const WEIGHT_BITS: u32 = CHANNEL_BITS + 8;

/// `tint * 257 / 255`. A whole factor keeps a plane's sums exact.
#[inline(always)]
pub fn factor(tint: u8) -> i32 {
    (i32::from(tint) * 258 + 128) >> 8
}

/// `DIFFUSE` and `SPECULAR` say how many channels of each are worked out: none, one for grey, or three.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn light<const DIFFUSE: usize, const SPECULAR: usize, O: Output>(shading: &Shading, work: &mut Work) {
    let patches = work.patches;
    let mut spans = Spans::new(work);
    let tint = [shading.tint.r, shading.tint.g, shading.tint.b];
    for patch in patches {
        let diffuse: [Plane; DIFFUSE] =
            core::array::from_fn(|channel| shading.diffuse(patch.planes, channel).times(factor(tint[channel])));
        let first_specular = if SPECULAR == 0 { 0 } else { shading.plan.first_specular() };
        let Some(specular) = patch.planes_from::<SPECULAR>(first_specular) else { return };
        for &span in patch.spans {
            let mut diffuse: [Stepper; DIFFUSE] = core::array::from_fn(|channel| Stepper::new(&diffuse[channel], span));
            let mut specular: [Stepper; SPECULAR] =
                core::array::from_fn(|channel| Stepper::new(&specular[channel], span));
            spans.map::<O>(span, |texel| {
                let lit = match &mut diffuse[..] {
                    [gray] => Color::unpack(texel).weighted(gray.next() >> WEIGHT_BITS, Color::HALF),
                    [red, green, blue] => {
                        let times = |channel: u32, weight: &mut Stepper| {
                            ((channel & 255) * (weight.next() >> WEIGHT_BITS) + 128) >> 8 & 255
                        };
                        Color::new([times(texel, red), times(texel >> 8, green), times(texel >> 16, blue)])
                    }
                    _ => Color::unpack(texel),
                };
                let level = |channel: &mut Stepper| channel.next() >> CHANNEL_BITS & 255;
                match &mut specular[..] {
                    [gray] => lit.saturating_add(Color::new([level(gray); 3])),
                    [red, green, blue] => lit.saturating_add(Color::new([level(red), level(green), level(blue)])),
                    _ => lit,
                }
            });
        }
    }
}

/// Multiplies each colour's alpha by the diffuse colour's.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn fade(shading: &Shading, work: &mut Work) {
    let mut colors = &mut *work.colors;
    for patch in work.patches {
        let weights = shading.diffuse(patch.planes, 3).times(factor(shading.tint.a));
        for &span in patch.spans {
            let mut weight = Stepper::new(&weights, span);
            for word in colors.split_off_mut(..span.len()).unwrap_or_default() {
                let alpha = ((*word >> 24) * (weight.next() >> WEIGHT_BITS) + 128) >> 8;
                *word = *word & !ALPHA | alpha << 24;
                barrier();
            }
        }
    }
}

//! Pixels without a texture, whose colour comes from the vertices alone.

use super::Shading;
use super::light::{WEIGHT_BITS, factor};
use super::output::{ALPHA, Stepper, pixel_of};
use crate::compact::batch::{CHANNEL_BITS, Plane, Span, Work};
use crate::compact::fill::fill_pixels;
use crate::math::barrier;
use crate::{Rgb565, Rgba8};

/// 249/2^11 is 31/255, and 253/2^10 is 63/255.
const SCALES: [i32; 3] = [249, 253, 249];
/// The fraction bits of each channel of RGB565 once a plane has been scaled so.
const SCALED_BITS: [u32; 3] = [CHANNEL_BITS + 11, CHANNEL_BITS + 10, CHANNEL_BITS + 11];

/// A tint's pixel at each level of grey light, so that a coloured material costs what a white one does.
pub struct Ramp {
    pixels: [Rgb565; Self::LEN],
    /// The tint that it was made for.
    tint: Option<Rgba8>,
}

impl Ramp {
    const LEN: usize = 128;
    pub const EMPTY: Self = Self { pixels: [Rgb565::BLACK; Self::LEN], tint: None };

    #[inline]
    pub(super) fn set(&mut self, tint: Rgba8) {
        if self.tint.replace(tint) == Some(tint) {
            return;
        }
        // 127 steps of 129 come to 2^14.
        let tint = [tint.r, tint.g, tint.b];
        let mut channels =
            each!(3, |i| Stepper { value: 1 << (SCALED_BITS[i] - 1), step: i32::from(tint[i]) * SCALES[i] * 129 });
        for pixel in &mut self.pixels {
            *pixel = pack(each!(3, |i| channels[i].next()));
            barrier();
        }
    }
}

#[inline(always)]
fn pack([red, green, blue]: [u32; 3]) -> Rgb565 {
    pixel_of(red >> SCALED_BITS[0] << 11 | green >> SCALED_BITS[1] << 5 | blue >> SCALED_BITS[2])
}

/// Stores the ramp's pixel for each level of grey light.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn store_ramp(shading: &Shading, work: &mut Work) {
    let indexing = work.tile.indexing;
    let pixels = work.tile.colors::<Rgb565>();
    let pixel_at = |level: u32| shading.ramp.pixels[(level >> (CHANNEL_BITS + 1)) as usize % Ramp::LEN];
    for patch in work.patches {
        let Some(levels) = patch.planes.first() else { return };
        for &span in patch.spans {
            let Some(pixels) = indexing.part(pixels, span) else { return };
            let mut level = Stepper::new(levels, span);
            if level.step == 0 {
                fill_pixels(pixels, pixel_at(level.next()));
                continue;
            }
            for pixel in pixels {
                *pixel = pixel_at(level.next());
                barrier();
            }
        }
    }
}

/// Stores the diffuse colour, plus the specular one if `SPECULAR`, in an RGB565 tile.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn store_colors<const SPECULAR: bool>(shading: &Shading, work: &mut Work) {
    let indexing = work.tile.indexing;
    let pixels = work.tile.colors::<Rgb565>();
    let tint = [shading.tint.r, shading.tint.g, shading.tint.b];
    let scales = each!(3, |i| (SCALES[i] * factor(tint[i]) + 128) * 255 >> 16);
    for patch in work.patches {
        let mut planes = [Plane::constant(0); 3];
        for (i, plane) in planes.iter_mut().enumerate() {
            // The halves that round a channel to 8 bits give way to one that rounds it to RGB565.
            let half = (1 << (SCALED_BITS[i] - 1)) - (scales[i] << (CHANNEL_BITS - 1));
            *plane = shading.diffuse(patch.planes, i).times(scales[i]).raised(half);
            if SPECULAR && let Some(specular) = patch.planes.get(shading.plan.first_specular() + i) {
                *plane = plane.plus(&specular.raised(-1 << (CHANNEL_BITS - 1)).times(SCALES[i]));
            }
        }
        for &span in patch.spans {
            let Some(pixels) = indexing.part(pixels, span) else { return };
            store_span::<SPECULAR>(&planes, span, pixels);
        }
    }
}

/// With `MAY_PASS_WHITE`, a channel can reach twice its range.
#[inline(always)]
fn store_span<const MAY_PASS_WHITE: bool>(planes: &[Plane; 3], span: Span, pixels: &mut [Rgb565]) {
    const MOST: u32 = (1 << 30) - 1;
    let mut channels = each!(3, |i| Stepper::new(&planes[i], span));
    if MAY_PASS_WHITE {
        let last = pixels.len() as i32 - 1;
        let ends =
            each!(3, |i| channels[i].value | channels[i].value.wrapping_add(channels[i].step.wrapping_mul(last)));
        if (ends[0] | ends[1] | ends[2]) as u32 > MOST {
            core::hint::cold_path();
            for pixel in pixels {
                *pixel = pack(each!(3, |i| channels[i].next().min(MOST)));
                barrier();
            }
            return;
        }
    }
    // Flat shading is what low-poly art is made of.
    if channels[0].step | channels[1].step | channels[2].step == 0 {
        return fill_pixels(pixels, pack(each!(3, |i| channels[i].next())));
    }
    for pixel in pixels {
        *pixel = pack(each!(3, |i| channels[i].next()));
        barrier();
    }
}

/// Puts the diffuse colour in the batch, with an alpha of 255.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn fill_colors(shading: &Shading, work: &mut Work) {
    let mut colors = &mut *work.colors;
    // The half in a channel's plane rounds the product, and white comes out as the tint itself.
    let factors = [shading.tint.r, shading.tint.g, shading.tint.b].map(|tint| i32::from(tint) + 1);
    for patch in work.patches {
        let planes = each!(3, |i| shading.diffuse(patch.planes, i).times(factors[i]));
        for &span in patch.spans {
            let mut channels = each!(3, |i| Stepper::new(&planes[i], span));
            for word in colors.split_off_mut(..span.len()).unwrap_or_default() {
                let [red, green, blue] = each!(3, |i| channels[i].next() >> WEIGHT_BITS);
                *word = ALPHA | red | green << 8 | blue << 16;
                barrier();
            }
        }
    }
}

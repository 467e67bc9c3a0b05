//! The usual last stages, which put a batch's colours in a tile with one sample: as they are, cut out, blended or
//! dithered. Any other state is [merged](super::merge).

use super::output::{Color, RED_BLUE, Spans, Stepper, ToTile, pixel_of};
use super::{Shading, Stage, merge};
use crate::color::{Rgba, bayer};
use crate::compact::batch::{Span, Work};
use crate::compact::projected::DEPTH_BITS;
use crate::lanes::Scalar;
use crate::math::barrier;
use crate::state::Compare;
use crate::{Format, Rgb565, Rgba8};

/// The stages that dithering needs. A view holds them once it is asked to dither, so that other firmware has none of
/// their code.
pub struct Dithering {
    pub(super) replace: Stage,
    pub(super) cut_out: Stage,
    pub(super) merge: Stage,
}

pub static DITHERING: Dithering =
    Dithering { replace: replace_dithered, cut_out: cut_out::<true>, merge: merge::merge::<Rgb565> };

/// Stores each colour.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn replace<F: Format>(_: &Shading, work: &mut Work) {
    let patches = work.patches;
    if F::IS_565 {
        let mut spans = Spans::new(work);
        for patch in patches {
            for &span in patch.spans {
                spans.map::<ToTile>(span, Color::unpack);
            }
        }
        return;
    }
    let indexing = work.tile.indexing;
    let mut colors = work.colors.iter();
    for &span in patches.flat_map(|patch| patch.spans) {
        for (pixel, &word) in indexing.part(work.tile.colors(), span).unwrap_or_default().iter_mut().zip(&mut colors) {
            *pixel = F::from_rgba8(Rgba8::from_word(word as i32));
        }
    }
}

/// The dithering thresholds along a span, 4 bits each, from the lowest.
struct Thresholds(u32);

impl Thresholds {
    #[inline(always)]
    fn new(span: Span) -> Self {
        let row = Scalar(span.row() & 3);
        let [a, b, c, d] = each!(4, |column| bayer(Scalar(column as i32), row).0 as u32);
        Self(((a | b << 4 | c << 8 | d << 12) * 0x1_0001).rotate_right(4 * span.column() as u32))
    }

    #[inline(always)]
    fn next(&mut self) -> Scalar {
        let threshold = self.0 & 15;
        self.0 = self.0.rotate_right(4);
        Scalar(threshold as i32)
    }
}

#[inline(always)]
fn dithered(word: u32, threshold: Scalar) -> Rgb565 {
    pixel_of(Rgba::unpack(Scalar(word as i32)).to_565_dithered(threshold).0 as u32)
}

#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn replace_dithered(_: &Shading, work: &mut Work) {
    let patches = work.patches;
    let mut spans = Spans::new(work);
    for patch in patches {
        for &span in patch.spans {
            let Some((words, pixels)) = spans.next(span) else { return };
            let mut thresholds = Thresholds::new(span);
            for (&word, pixel) in words.iter().zip(pixels) {
                *pixel = dithered(word, thresholds.next());
                barrier();
            }
        }
    }
}

/// Stores the colours that pass an alpha test of `Greater` or `GreaterEqual`.
///
/// If depth is stored too, it is tested once more first, for `Less` or `LessEqual`: the rasterizer could not know
/// which pixels of earlier patches in this batch would pass.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn cut_out<const DITHER: bool>(shading: &Shading, work: &mut Work) {
    let state = &shading.plan.state;
    let least_alpha = u32::from(state.alpha_reference) + u32::from(state.alpha_test == Compare::Greater);
    let or_equal = i32::from(state.depth.compare == Compare::LessEqual);
    let indexing = work.tile.indexing;
    let (pixels, depths, _) = work.tile.arrays::<Rgb565>();
    let mut colors = &*work.colors;
    for patch in work.patches {
        for &span in patch.spans {
            let (Some(words), Some(pixels)) = (colors.split_off(..span.len()), indexing.part(pixels, span)) else {
                return;
            };
            let mut thresholds = Thresholds::new(span);
            let mut pixel_for = |word: u32| match DITHER {
                true => dithered(word, thresholds.next()),
                false => Rgb565::from_color(Color::unpack(word).to_rgba()),
            };
            let late = patch.planes.get(shading.plan.varyings).zip(indexing.part(depths, span));
            let Some((depth, stored_depths)) = late else {
                for (&word, pixel) in words.iter().zip(pixels) {
                    let color = pixel_for(word);
                    if word >> 24 >= least_alpha {
                        *pixel = color;
                    }
                    barrier();
                }
                continue;
            };
            let mut depth = Stepper::new(depth, span);
            for ((&word, pixel), stored) in words.iter().zip(pixels).zip(stored_depths) {
                let color = pixel_for(word);
                let depth = depth.next() as i32 >> DEPTH_BITS;
                if word >> 24 >= least_alpha && depth - or_equal < i32::from(*stored) {
                    *stored = depth as u16;
                    *pixel = color;
                }
                barrier();
            }
        }
    }
}

/// The blend equations that have a loop of their own, as `source * factor + destination * factor`.
pub mod equation {
    /// Source alpha, and one minus that.
    pub const OVER: u8 = 0;
    /// One, and one minus source alpha.
    pub const PREMULTIPLIED: u8 = 1;
    /// One, and one.
    pub const ADD: u8 = 2;
    /// Source alpha, and one.
    pub const ADD_BY_ALPHA: u8 = 3;
}

/// Blends each colour with an RGB565 tile's, in that format's own scale, so that the tile's pixels need no widening.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn blend<const EQUATION: u8>(_: &Shading, work: &mut Work) {
    #[cfg(assembly)]
    #[allow(unsafe_code, reason = "see `assembly`")]
    if EQUATION == equation::OVER {
        // SAFETY: this is a stage for an RGB565 tile.
        return unsafe { super::assembly::run_stage(super::assembly::over, work, ([], []), 0) };
    }
    let by_alpha = matches!(EQUATION, equation::OVER | equation::ADD_BY_ALPHA);
    let patches = work.patches;
    let mut spans = Spans::new(work);
    for patch in patches {
        for &span in patch.spans {
            let Some((words, pixels)) = spans.next(span) else { return };
            for (&word, pixel) in words.iter().zip(pixels) {
                // Much of a sprite is clear.
                if if by_alpha { word >> 24 != 0 } else { word != 0 } {
                    *pixel = blended::<EQUATION>(word, pixel.to_bits().into());
                }
                barrier();
            }
        }
    }
}

/// Alpha times this, plus the halves, gives the factors of a source's channels: 249/2^11 is 31/255, and 2024/2^13 is
/// 63/255. That of red and blue is in the second byte, and that of green in the top 11 bits.
pub const ALPHA_SCALES: u32 = 254 << 16 | 250;
pub const ALPHA_HALVES: u32 = 16 << 16 | 128;

#[inline(always)]
fn blended<const EQUATION: u8>(source: u32, stored: u32) -> Rgb565 {
    use equation::*;
    let alpha = source >> 24;
    let scales = if matches!(EQUATION, OVER | ADD_BY_ALPHA) { alpha } else { 255 } * ALPHA_SCALES + ALPHA_HALVES;
    let scale = scales >> 8 & 255;
    let kept = if matches!(EQUATION, OVER | PREMULTIPLIED) { 256 - alpha - (alpha >> 7) } else { 256 };
    // Red and blue have 11 fraction bits in each half of a word, and green has 13.
    let source_red_blue = (source & RED_BLUE) * scale + 0x0400_0400;
    let stored_red_blue = ((stored >> 8 | stored << 19) & 0x00f8_00f8) * kept;
    let green = (source >> 8 & 255) * (scales >> 21) + (stored & 0x7e0) * kept + 0x1000;
    if EQUATION == OVER {
        let red_blue = source_red_blue + stored_red_blue;
        return pixel_of(red_blue & 0xf800 | green >> 13 << 5 | red_blue >> 27);
    }
    let red_blue = (source_red_blue >> 1 & 0x7fff_7fff) + (stored_red_blue >> 1);
    pixel_of(((red_blue & 0xffff) >> 10).min(31) << 11 | (green >> 13).min(63) << 5 | (red_blue >> 26).min(31))
}

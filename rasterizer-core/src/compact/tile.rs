//! The pixels in hand.

use super::fill::fill_part;
use crate::color::Rgba;
use crate::lanes::Scalar;
use crate::math::barrier;
use crate::merge::Resolve;
use crate::{Clear, Format, Rect, Rgba8, Samples};

/// Each array holds all of `area` for sample 0, row after row, and then for the next sample.
pub struct Tile<'a, F> {
    pub area: Rect,
    pub samples: Samples,
    pub color: &'a mut [F],
    pub depth: &'a mut [u16],
    /// Empty if the target has none.
    pub stencil: &'a mut [u8],
}

impl<F: Format> Tile<'_, F> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> Tile<'_, F> {
        Tile { area: self.area, samples: self.samples, color: self.color, depth: self.depth, stencil: self.stencil }
    }

    /// Where a pixel of the target lies in each array.
    #[inline(always)]
    pub fn index(&self, x: i32, y: i32) -> i32 {
        (y - self.area.top()) * i32::from(self.area.width) + x - self.area.left()
    }

    #[inline(always)]
    pub fn clear(&mut self, clear: &Clear, depth: Option<f32>) {
        let areas = [self.area, clear.area.map_or(self.area, |area| area.intersection(self.area))];
        if let Some(color) = clear.color {
            fill_part(self.color, &areas, F::from_rgba8(color));
        }
        if let Some(depth) = depth {
            fill_part(self.depth, &areas, (depth * 65535.0 + 0.5) as i32 as u16);
        }
        if let Some(stencil) = clear.stencil {
            fill_part(self.stencil, &areas, stencil);
        }
    }

    /// Gives every sample its pixel's colour.
    #[inline(never)]
    pub fn spread(&mut self, pixels: &[F]) {
        for (to, from) in self.color.iter_mut().zip(pixels.iter().cycle()) {
            *to = *from;
            barrier();
        }
    }

    /// Gives every pixel the mean of its samples.
    #[inline(never)]
    pub fn resolve(&self, pixels: &mut [F]) {
        let len = pixels.len().max(1);
        for (at, pixel) in pixels.iter_mut().enumerate() {
            let (mut sum, mut at) = (Resolve::new(self.samples), at);
            while let Some(sample) = self.color.get(at) {
                sum.add(Rgba::<Scalar>::splat(sample.to_rgba8()));
                at += len;
                barrier();
            }
            *pixel = F::from_rgba8(Rgba8::from_word(sum.mean(self.samples).pack().0));
        }
    }
}

//! The pixels in hand.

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

/// Fixed-size stores of whole words take little over half the time of the `memset` that `fill` becomes.
#[inline(never)]
pub fn fill<T: bytemuck::Pod>(all: &mut [T], value: T) {
    let mut word = [0u32];
    bytemuck::cast_slice_mut(&mut word).fill(value);
    let (head, words, tail) = bytemuck::pod_align_to_mut(all);
    for single in head.iter_mut().chain(tail) {
        *single = value;
        barrier();
    }
    fill_words(words, word[0]);
}

#[inline(never)]
fn fill_words(words: &mut [u32], word: u32) {
    let (chunks, rest) = words.as_chunks_mut();
    for chunk in core::hint::black_box(chunks) {
        let chunk: &mut [u32; 32] = chunk;
        for single in chunk {
            *single = word;
            barrier();
        }
    }
    for single in rest {
        *single = word;
        barrier();
    }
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

    #[inline(never)]
    pub fn clear(&mut self, clear: &Clear) {
        let part = clear.area.map_or(self.area, |area| area.intersection(self.area));
        if let Some(color) = clear.color {
            Self::fill_part(self.color, self.area, part, F::from_rgba8(color));
        }
        if let Some(depth) = clear.depth {
            Self::fill_part(self.depth, self.area, part, (depth * 65535.0 + 0.5) as u16);
        }
        if let Some(stencil) = clear.stencil {
            Self::fill_part(self.stencil, self.area, part, stencil);
        }
    }

    #[inline(never)]
    fn fill_part<T: bytemuck::Pod>(all: &mut [T], area: Rect, part: Rect, value: T) {
        if part == area {
            return fill(all, value);
        }
        let (mut rest, mut y) = (all, area.top());
        while let Some(row) = rest.split_off_mut(..area.width.max(1).into()) {
            if (part.top()..part.bottom()).contains(&y) {
                fill(
                    row.get_mut((part.left() - area.left()) as usize..(part.right() - area.left()) as usize)
                        .unwrap_or_default(),
                    value,
                );
            }
            // The next sample starts again at the top.
            y = if y + 1 == area.bottom() { area.top() } else { y + 1 };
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
            let mut sum = Resolve::new(self.samples);
            for sample in self.color.iter().skip(at).step_by(len) {
                sum.add(Rgba::<Scalar>::splat(sample.to_rgba8()));
                barrier();
            }
            *pixel = F::from_rgba8(Rgba8::from_word(sum.mean(self.samples).pack().0));
        }
    }
}

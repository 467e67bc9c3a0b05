//! The commonest filtered texel on a chip: bilinear, from one padded RGB565 level that repeats, with sides that are
//! powers of two. It gives the sampler's bits, in an order that a core with seven registers can follow.

#[cfg(dsp)]
pub mod dsp;
#[cfg(baseline_thumb)]
pub mod thumb;

use core::marker::PhantomData;

use crate::record::Program;
use crate::state::{Address, Filter, Sampler};
use crate::texture::{FixedCoordinate, Unit};
use crate::{Rgb565, TexelFormat, TextureShape};

pub const fn suits(shape: TextureShape, sampler: &Sampler) -> bool {
    matches!(shape.format, TexelFormat::Rgb565) && shape.padded && repeats(shape, sampler, Filter::Linear)
}

/// Whether one level is read with this filter, and a coordinate wraps by losing its top bits.
pub const fn repeats(shape: TextureShape, sampler: &Sampler, filter: Filter) -> bool {
    let filters = shape.levels == 1 && sampler.min as u8 == filter as u8 && sampler.mag as u8 == filter as u8;
    let wraps = matches!(sampler.addresses, [Address::Wrap, Address::Wrap, _]);
    let [width, height, _] = shape.size;
    filters && wraps && width.is_power_of_two() && height.is_power_of_two() && width > 1 && height > 1
}

/// What is taken off a coordinate before it is sampled: half a texel.
pub const fn bias(side: u16) -> i32 {
    FixedCoordinate::half_texel(side as i32, 128)
}

/// The first texture of a pipeline that it suits.
pub struct Repeating<'a, G> {
    /// `LEN` of them.
    pub texels: &'a [u16],
    program: PhantomData<G>,
}

impl<'a, G: Program> Repeating<'a, G> {
    /// log2 of each side.
    pub const BITS: [u32; 2] = match G::FIRST_SHAPE {
        Some(shape) if shape.size[0] > 1 && shape.size[1] > 1 => [shape.size[0].ilog2(), shape.size[1].ilog2()],
        _ => [1; 2],
    };
    #[cfg(any(baseline_thumb, dsp))]
    pub const LIT: bool = matches!(G::PLAN, Some(plan) if matches!(plan.diffuse, crate::shader::Channels::Gray));
    pub const PITCH: usize = (1 << Self::BITS[0]) + 1;
    const LEN: usize = Self::PITCH * ((1 << Self::BITS[1]) + 1);

    #[inline(always)]
    pub fn new(unit: &Unit<'a>) -> Option<Self> {
        Some(Self { texels: unit.halves.get(..Self::LEN)?, program: PhantomData })
    }

    /// The texel at two coordinates, dimmed to any level.
    #[inline(always)]
    pub fn pixel(&self, coordinates: [i32; 2], level: Option<u8>) -> Rgb565 {
        #[cfg(dsp)]
        if level.is_none() {
            return self.undimmed(coordinates);
        }
        let texel = self.sample(coordinates);
        level.map_or(texel, |level| texel.dimmed(level)).pixel()
    }

    #[cfg(not(dsp))]
    #[inline(always)]
    fn sample(&self, coordinates: [i32; 2]) -> crate::color::Narrow {
        use crate::color::Narrow;
        let (pitch, bits) = (Self::PITCH, Self::BITS);
        let [column, row] = each!(2, |i| coordinates[i] as usize >> (20 - bits[i]) & ((1 << bits[i]) - 1));
        let [mut across, mut down] = each!(2, |i| coordinates[i] as u32 >> (15 - bits[i]) & 31);
        let Some(texels) = self.texels.get(row * pitch + column..).and_then(|rest| rest.get(..pitch + 2)) else {
            return Narrow::new(0);
        };
        in_order!(across, down);
        Narrow::weighted(across, down, |tap| Narrow::new(texels[tap / 2 * pitch + tap % 2]))
    }
}

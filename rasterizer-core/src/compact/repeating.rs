//! The commonest filtered texel on a chip: bilinear, from one padded RGB565 level that repeats, with sides that are
//! powers of two. It gives the sampler's bits, in an order that a core with seven registers can follow.

use crate::color::Narrow;
use crate::state::{Address, Filter, Sampler};
use crate::texture::{FixedCoordinate, Unit};
use crate::{TexelFormat, TextureShape};

pub const fn suits(shape: TextureShape, sampler: &Sampler) -> bool {
    let plain = matches!(shape.format, TexelFormat::Rgb565) && shape.padded && shape.levels == 1;
    let linear = matches!((sampler.min, sampler.mag), (Filter::Linear, Filter::Linear));
    let repeats = matches!(sampler.addresses, [Address::Wrap, Address::Wrap, _]);
    plain && linear && repeats && shape.size[0].is_power_of_two() && shape.size[1].is_power_of_two()
}

/// What is taken off a coordinate before it is sampled: half a texel.
pub const fn bias(side: u16) -> i32 {
    FixedCoordinate::half_texel(side as i32, 128)
}

#[inline(always)]
pub fn sample(unit: &Unit, coordinates: [i32; 2]) -> Narrow {
    let (pitch, bits) = (i32::from(unit.shape.size[0]) + 1, each!(2, |i| unit.shape.size[i].trailing_zeros()));
    let [column, row] = each!(2, |i| coordinates[i] >> (20 - bits[i]) & ((1 << bits[i]) - 1));
    let at = (row * pitch + column) as usize;
    let [mut across, mut down] = each!(2, |i| coordinates[i] as u32 >> (15 - bits[i]) & 31);
    let Some(texels) = unit.halves.get(at..at + pitch as usize + 2) else { return Narrow::new(0) };
    in_order!(across, down);
    let [mut a, mut b, mut c, mut d] = each!(4, |tap| u32::from(texels[tap / 2 * pitch as usize + tap % 2]));
    if cfg!(baseline_thumb) {
        return Narrow::weighted(across, down, |tap| Narrow::new(texels[tap / 2 * pitch as usize + tap % 2]));
    }
    load_together!(a, b, c, d);
    Narrow::weighted(across, down, |tap| Narrow::from_word([a, b, c, d][tap]))
}

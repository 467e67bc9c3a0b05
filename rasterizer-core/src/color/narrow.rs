//! RGB565 worked on whole, with one multiply for all three channels.

use super::{Color, Rgb565, Rgba};
use crate::lanes::Scalar;
use crate::math::opaque;

/// RGB565 with green moved to the top half, which leaves five spare bits above each channel: weights have 5 bits.
#[derive(Clone, Copy)]
pub(crate) struct Narrow(u32);

const CHANNELS: i32 = 0x07e0_f81f;
const HALF: u32 = 16 << 21 | 16 << 11 | 16;

static GRAYS: [Rgb565; 256] = {
    let (mut grays, mut level) = ([Rgb565::BLACK; 256], 0);
    while level < 256 {
        let (five, six) = ((level * 31 + 127) / 255, (level * 63 + 127) / 255);
        grays[level] = Rgb565::from_bits((five << 11 | six << 5 | five) as u16);
        level += 1;
    }
    grays
};

impl Narrow {
    inlined! {
        pub fn new(bits: u16) -> Self { Self((bits as u32 * 0x1_0001) & opaque(CHANNELS) as u32) }
        pub fn pixel(self) -> Rgb565 { Rgb565::from_bits((self.0 | self.0 >> 16) as u16) }
        /// Times `level`, from 0 to 255.
        pub fn dimmed(self, level: u8) -> Self { Self::rounded(self.0 * ((u32::from(level >> 2) + 1) >> 1)) }
        /// White times `level`, at full precision.
        pub fn gray(level: u8) -> Rgb565 { GRAYS[usize::from(level)] }
        fn rounded(sum: u32) -> Self { Self((sum + HALF) >> 5 & opaque(CHANNELS) as u32) }
    }
}

impl Color<Scalar> for Narrow {
    inlined! {
        fn from_rgba(color: Rgba<Scalar>) -> Self { Self::new(color.to_565().0 as u16) }
        fn choose(mask: bool, yes: Self, no: Self) -> Self { if mask { yes } else { no } }
        fn lerp(self, to: Self, weight: Scalar) -> Self {
            let weight = weight.0 as u32 >> 3;
            Self::rounded(self.0 * (32 - weight) + to.0 * weight)
        }
        // Four weights that sum to exactly 32 need one rounding and one mask.
        fn bilinear([a, b, c, d]: [Self; 4], across: Scalar, down: Scalar) -> Self {
            let (across, down) = (across.0 as u32 >> 3, down.0 as u32 >> 3);
            let both = (across * down) >> 5;
            let (right, below) = (across - both, down - both);
            Self::rounded(a.0 * (32 - across - below) + b.0 * right + c.0 * below + d.0 * both)
        }
    }
}

/// For texels that are copied and not filtered, and so need not be spread.
impl Color<Scalar> for Rgb565 {
    #[inline(always)]
    fn from_rgba(color: Rgba<Scalar>) -> Self {
        Narrow::from_rgba(color).pixel()
    }

    #[inline(always)]
    fn choose(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn lerp(self, to: Self, weight: Scalar) -> Self {
        Narrow::new(self.to_bits()).lerp(Narrow::new(to.to_bits()), weight).pixel()
    }
}

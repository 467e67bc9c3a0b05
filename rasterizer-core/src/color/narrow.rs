//! RGB565 worked on whole, with one multiply for all three channels.

use super::{Color, Rgb565, Rgba};
use crate::lanes::Scalar;
use crate::math::opaque;

/// RGB565 with green moved to the top half, which leaves five spare bits above each channel: weights have 5 bits.
#[derive(Clone, Copy)]
pub(crate) struct Narrow(pub u32);

const CHANNELS: i32 = Narrow::CHANNELS as i32;

pub(crate) static GRAYS: [Rgb565; 256] = {
    let (mut grays, mut level) = ([Rgb565::BLACK; 256], 0);
    while level < 256 {
        let (five, six) = ((level * 31 + 127) / 255, (level * 63 + 127) / 255);
        grays[level] = Rgb565::from_bits((five << 11 | six << 5 | five) as u16);
        level += 1;
    }
    grays
};

impl Narrow {
    pub const CHANNELS: u32 = 0x07e0_f81f;
    /// Of a step of each channel, in a sum with weights of 5 bits.
    pub const HALF: u32 = 16 << 21 | 16 << 11 | 16;
    /// Of two texels in a word.
    #[cfg(dsp)]
    pub const GREENS: u32 = 0x07e0_07e0;
    /// For signed products a texel is moved down by half its range. This makes up for it, and rounds red and blue.
    #[cfg(dsp)]
    pub const RESTORE: u32 = 32 << 15 | 16 << 11 | 16;

    inlined! {
        pub fn new(bits: u16) -> Self { Self::from_word(bits.into()) }
        /// From a word whose top half is 0.
        pub fn from_word(bits: u32) -> Self {
            // A Cortex-M0 would load a constant to multiply by.
            let high = if cfg!(baseline_thumb) { opaque((bits << 16) as i32) as u32 } else { bits << 16 };
            Self((high | bits) & opaque(CHANNELS) as u32)
        }
        pub fn pixel(self) -> Rgb565 {
            // Joined in the top half, one instruction both brings it down and gives it wire order.
            let swapped = opaque(opaque((self.0 | self.0 << 16) as i32).swap_bytes());
            Rgb565::from_bits((swapped as u16).swap_bytes())
        }
        /// Times `level`, from 0 to 255.
        pub fn dimmed(self, level: u8) -> Self { Self::rounded(self.0 * ((u32::from(level >> 2) + 1) >> 1)) }
        /// White times `level`, at full precision.
        pub fn gray(level: u8) -> Rgb565 { GRAYS[usize::from(level)] }
        fn rounded(sum: u32) -> Self { Self((sum + opaque(Self::HALF as i32) as u32) >> 5 & opaque(CHANNELS) as u32) }
    }

    /// Filters four texels by weights of 5 bits. The four products sum to exactly 32, and so need one rounding.
    #[inline(always)]
    pub fn weighted(across: u32, down: u32, texel: impl Fn(usize) -> Self) -> Self {
        let mut both = (across * down) >> 5;
        let (mut right, mut below) = (across - both, down - both);
        let mut first = 32 - across - below;
        in_order!(both, right, below, first);
        let mut sum = texel(0).0 * first;
        in_order!(sum);
        sum += texel(1).0 * right;
        in_order!(sum);
        sum += texel(2).0 * below;
        in_order!(sum);
        Self::rounded(sum + texel(3).0 * both)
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
        fn bilinear(texels: [Self; 4], across: Scalar, down: Scalar) -> Self {
            Self::weighted(across.0 as u32 >> 3, down.0 as u32 >> 3, |tap| texels[tap])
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

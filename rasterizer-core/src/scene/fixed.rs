//! Fixed-point numbers near 1, for rotations and for blending keys.
//!
//! Without an FPU, a product and a sum of floats take about 350 cycles, and of these about 20. A key may measure
//! anything from atoms to planets, so the numbers that are blended share a power of two, as a [`Scaled`], and the
//! arithmetic is done on what is left. That keeps the range of `f32` and nearly all of its precision, and gives the same
//! bits on every CPU.

use core::ops::{Add, Mul, Neg, Sub};

use crate::math::fixed::to_float;

/// A number from -8 to 8, with 28 bits after the point. Out of that range it wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fixed(pub i32);

/// Where the exponent lies in the bits of an `f32`, and what it is for infinity.
const EXPONENT_SHIFT: u32 = 23;
const INFINITE_EXPONENT: i32 = 255;
/// The stored exponent of a float from one half up to 1.
const EXPONENT_OF_HALF: i32 = 126;
const SIGN: u32 = 1 << 31;

impl Fixed {
    pub const FRACTION_BITS: u32 = 28;
    const LOW_BITS: u32 = Self::FRACTION_BITS / 2;
    pub const ZERO: Self = Self(0);
    pub const HALF: Self = Self(1 << (Self::FRACTION_BITS - 1));
    pub const ONE: Self = Self(1 << Self::FRACTION_BITS);

    /// A float between -2 and 2. Any other gives zero.
    #[inline]
    pub fn from_f32(value: f32) -> Self {
        let bits = value.to_bits();
        Self::from_float_bits(bits, 1, (EXPONENT_OF_HALF + 1 - stored_exponent(bits)) as u32)
    }

    /// The significand of a float, which lies from one half up to 1, times `2^(up - down)` and with the float's sign.
    #[inline(always)]
    fn from_float_bits(bits: u32, up: u32, down: u32) -> Self {
        let significand = (bits << 8 | SIGN) >> (32 - Self::FRACTION_BITS - up);
        let size = significand.checked_shr(down).unwrap_or(0) as i32;
        Self(if bits & SIGN == 0 { size } else { -size })
    }

    /// The float nearest to this number times `2^exponent`.
    #[inline(always)]
    pub fn to_f32(self, exponent: i32) -> f32 {
        to_float(self.0, exponent - Self::FRACTION_BITS as i32)
    }

    /// Its bits above the lowest [`LOW_BITS`](Self::LOW_BITS), and those.
    #[inline(always)]
    const fn halves(self) -> (i32, i32) {
        (self.0 >> Self::LOW_BITS, self.0 & ((1 << Self::LOW_BITS) - 1))
    }

    pub const fn halved(self) -> Self {
        Self(self.0 >> 1)
    }

    pub const fn doubled(self) -> Self {
        Self(self.0 << 1)
    }

    pub const fn abs(self) -> Self {
        Self(self.0.wrapping_abs())
    }

    /// The number `share` of the way to `other`.
    #[inline(always)]
    pub fn lerp(self, other: Self, share: Self) -> Self {
        self + (other - self) * share
    }
}

impl Add for Fixed {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}

impl Mul for Fixed {
    type Output = Self;

    /// A Cortex-M0 has no 64-bit product, so this multiplies halves. It leaves out the product of the two low halves,
    /// and so falls short by less than two in the last place. The factors' sizes must sum to less than 8.
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (high, low) = self.halves();
        let (other_high, other_low) = other.halves();
        let crossed = high.wrapping_mul(other_low).wrapping_add(low.wrapping_mul(other_high));
        Self(high.wrapping_mul(other_high).wrapping_add(crossed.wrapping_shr(Self::LOW_BITS)))
    }
}

/// The sum of the products of two vectors' components.
#[inline(never)]
pub(super) fn dot(a: &[Fixed], b: &[Fixed]) -> Fixed {
    a.iter().zip(b).fold(Fixed::ZERO, |sum, (&a, &b)| sum + a * b)
}

#[inline(always)]
fn stored_exponent(bits: u32) -> i32 {
    (bits << 1 >> (EXPONENT_SHIFT + 1)) as i32
}

/// A vector whose components share a power of two: each is `parts[i] * 2^exponent`, with `parts[i]` from -1 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaled<const N: usize> {
    pub parts: [Fixed; N],
    pub exponent: i32,
}

impl<const N: usize> Scaled<N> {
    /// The largest component is kept exactly, and the others to 28 bits of that one.
    #[inline(always)]
    pub fn new(floats: &[f32; N]) -> Self {
        let mut parts = [Fixed::ZERO; N];
        let exponent = share_exponent(floats, &mut parts);
        Self { parts, exponent }
    }
}

/// Fills `parts`, and returns their exponent.
#[inline(never)]
fn share_exponent(floats: &[f32], parts: &mut [Fixed]) -> i32 {
    let largest = floats.iter().fold(0, |largest, float| largest.max(stored_exponent(float.to_bits())));
    if largest == INFINITE_EXPONENT {
        // The bits of a NaN vary by CPU, so none is read. What follows from these parts is infinite or zero.
        parts.iter_mut().for_each(|part| *part = Fixed::HALF);
        return 4 * INFINITE_EXPONENT;
    }
    for (part, float) in parts.iter_mut().zip(floats) {
        let exponent = stored_exponent(float.to_bits());
        if exponent != 0 {
            *part = Fixed::from_float_bits(float.to_bits(), 0, (largest - exponent) as u32);
        }
    }
    largest - EXPONENT_OF_HALF
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn largest_component_comes_back_exactly_at_any_size() {
        for value in [1.0, -0.1, 3e-30, -7e30, f32::MAX, f32::MIN_POSITIVE, 0.0] {
            let scaled = Scaled::new(&[value, value * 0.25, 0.0]);
            assert_eq!(scaled.parts[0].to_f32(scaled.exponent), value);
            assert_eq!(scaled.parts[2], Fixed::ZERO);
        }
    }

    #[test]
    fn products_beyond_the_range_of_floats_are_infinite_or_zero() {
        let square = |value: f32| {
            let [a, b] = [value, value.abs()].map(|x| Scaled::new(&[x]));
            dot(&a.parts, &b.parts).to_f32(a.exponent + b.exponent)
        };
        assert_eq!([3.0, 1e30, -1e30, 1e-30].map(square), [9.0, f32::INFINITY, f32::NEG_INFINITY, 0.0]);
        assert_eq!([f32::NAN, -f32::NAN].map(square), [f32::INFINITY; 2]);
    }

    #[test]
    fn floats_below_two_convert_and_others_give_zero() {
        let converted = [1.0, -0.5, 1.5, 1e-20, 2.0, f32::NAN].map(|value| Fixed::from_f32(value).0);
        assert_eq!(converted, [1 << 28, -1 << 27, 3 << 27, 0, 0, 0]);
    }
}

//! The planes of a triangle under 128 pixels a side, in 32-bit arithmetic.
//!
//! With sides `(x1, y1)` and `(x2, y2)` from the top corner, and a number that changes by `d1` and `d2` along them:
//!
//! ```text
//! step across = (d1 * y2 - d2 * y1) / area        step down = (d2 * x1 - d1 * x2) / area
//! ```

use crate::compact::SUBPIXEL;
use crate::compact::batch::{CHANNEL_BITS, Plane};
use crate::compact::halves::{Place, x_of, y_of};
use crate::compact::integer::{Reciprocal, mul_q18, mul_shr16};
use crate::compact::projected::DEPTH_BITS;

/// A triangle is less than this wide and tall, in sub-pixels, so that a change of under 2^20 times a side fits 32 bits.
pub const NARROW_SIDE: i32 = 128 << SUBPIXEL;

/// What a triangle's planes share.
pub struct NarrowBasis {
    top: [i32; 2],
    sides: [[i32; 2]; 2],
    /// Of twice the area. It is rounded down, which pulls each number towards the top corner's. So no covered pixel
    /// overshoots and nothing is clamped, even where a sliver's steps wrap.
    reciprocal: Reciprocal,
    /// `2^(30 + extra_bits) / area`.
    inverse: u32,
    extra_bits: u32,
}

/// The second and third corners, from the first.
#[inline(always)]
pub fn sides([a, b, c]: [Place; 3]) -> [[i32; 2]; 2] {
    [[x_of(b) - x_of(a), y_of(b) - y_of(a)], [x_of(c) - x_of(a), y_of(c) - y_of(a)]]
}

impl NarrowBasis {
    /// The corners go clockwise from the top one. A `small` triangle makes do with 12 bits of its inverse area, which
    /// spares it a shift for each step.
    #[inline(always)]
    pub fn new(corners: [Place; 3], small: bool) -> Self {
        let sides = sides(corners);
        let area = sides[0][0].wrapping_mul(sides[1][1]).wrapping_sub(sides[1][0].wrapping_mul(sides[0][1]));
        let reciprocal = Reciprocal::new(area as u32).lowered();
        let extra_bits = if small { 0 } else { 17u32.saturating_sub(reciprocal.zeros) };
        let inverse = (reciprocal.mantissa << 14) >> (31 - reciprocal.zeros - extra_bits);
        Self { top: [x_of(corners[0]), y_of(corners[0])], sides, reciprocal, inverse, extra_bits }
    }

    /// The steps for a sub-pixel across and down, times the area.
    #[inline(always)]
    fn numerators(&self, [first, second, third]: [i32; 3]) -> [i32; 2] {
        let [[x1, y1], [x2, y2]] = self.sides;
        let d1 = second.wrapping_sub(first);
        let d2 = third.wrapping_sub(first);
        [d1.wrapping_mul(y2).wrapping_sub(d2.wrapping_mul(y1)), d2.wrapping_mul(x1).wrapping_sub(d1.wrapping_mul(x2))]
    }

    /// The steps of a depth or a channel for a sub-pixel across and down.
    #[inline(always)]
    pub fn whole_steps(&self, corners: [i32; 3]) -> [i32; 2] {
        const { assert!(DEPTH_BITS == 30 - 16 && CHANNEL_BITS == DEPTH_BITS) };
        let numerators = self.numerators(corners);
        each!(2, |axis| mul_shr16(numerators[axis], self.inverse) >> self.extra_bits)
    }

    /// The plane of a depth or a channel, from whole numbers at the corners. It gains its fraction bits and a half.
    #[inline(always)]
    pub fn whole_plane(&self, corners: [i32; 3]) -> Plane {
        self.plane_with_steps(corners[0], self.whole_steps(corners))
    }

    /// `whole_plane`, from its number at the top corner and its `whole_steps`.
    #[inline(always)]
    pub fn plane_with_steps(&self, top: i32, [across, down]: [i32; 2]) -> Plane {
        let by_subpixels = Plane::through((2 * top + 1) << (DEPTH_BITS - 1), self.top, across, down);
        Plane { across: across << SUBPIXEL, down: down << SUBPIXEL, ..by_subpixels }
    }

    /// The plane of numbers whose range times the triangle's longer side is less than 2^31, with `more_bits` more fraction bits than they have. Its
    /// steps are worked out for whole pixels, which keeps four more bits than `whole_plane` does.
    #[inline(always)]
    pub fn value_plane(&self, corners: [i32; 3], more_bits: u32) -> Plane {
        let numerators = self.numerators(corners);
        let Reciprocal { mantissa, zeros } = self.reciprocal;
        let gain = (zeros + more_bits).saturating_sub(25);
        let loss = 25u32.saturating_sub(zeros + more_bits);
        let [across, down] = each!(2, |axis| mul_q18(numerators[axis], mantissa) << gain >> loss);

        // From the top corner back to the pixel centre that is above it and to its left.
        let [right, below] = each!(2, |i| self.top[i] & ((1 << SUBPIXEL) - 1));
        let back = match more_bits {
            0 => across.wrapping_mul(right).wrapping_add(down.wrapping_mul(below)) >> SUBPIXEL,
            _ => ((across >> SUBPIXEL) * right).wrapping_add((down >> SUBPIXEL) * below),
        };
        Plane::through(
            (corners[0] << more_bits).wrapping_sub(back),
            each!(2, |i| self.top[i] >> SUBPIXEL),
            across,
            down,
        )
    }
}

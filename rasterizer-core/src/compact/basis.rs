//! A small triangle's planes.

use super::SUBPIXEL;
use super::halves::{Place, x_of, y_of};
use super::integer::{Reciprocal, mul_q18, mul_shr6, mul_shr16};
use super::paint::CHANNEL_BITS;
use super::projected::DEPTH_BITS;

/// A value in column 0, level with the top corner, modulo 2^32; its step for a sub-pixel down; and that for a pixel
/// across.
pub type Plane = [i32; 3];

/// What the planes share.
pub struct Basis {
    top: [i32; 2],
    sides: [[i32; 2]; 2],
    /// Of twice the area. It is rounded down, which pulls each value towards the top corner's. So no covered pixel
    /// overshoots and nothing is clamped, even where a sliver's steps wrap.
    reciprocal: Reciprocal,
}

impl Basis {
    /// The other corners, from the first.
    #[inline(always)]
    pub fn sides([a, b, c]: [Place; 3]) -> [[i32; 2]; 2] {
        [[x_of(b) - x_of(a), y_of(b) - y_of(a)], [x_of(c) - x_of(a), y_of(c) - y_of(a)]]
    }

    /// The corners go clockwise from the top one.
    #[inline(always)]
    pub fn new(top: [i32; 2], sides: [[i32; 2]; 2]) -> Self {
        let area = sides[0][0] * sides[1][1] - sides[1][0] * sides[0][1];
        Self { top, sides, reciprocal: Reciprocal::new(area as u32).lowered() }
    }

    /// `2^30 / area`, which keeps 12 bits.
    #[inline(always)]
    fn inverse(&self) -> u32 {
        (self.reciprocal.mantissa << 14) >> (31 - self.reciprocal.zeros)
    }

    /// The steps for a sub-pixel across and down, times the area.
    #[inline(always)]
    fn sums(&self, [v0, v1, v2]: [i32; 3]) -> [i32; 2] {
        let (d1, d2, [[x1, y1], [x2, y2]]) = (v1.wrapping_sub(v0), v2.wrapping_sub(v0), self.sides);
        [d1.wrapping_mul(y2).wrapping_sub(d2.wrapping_mul(y1)), d2.wrapping_mul(x1).wrapping_sub(d1.wrapping_mul(x2))]
    }

    /// For whole numbers, which get `bits` fraction bits and a half. It is exact modulo 2^32.
    #[inline(always)]
    fn whole_plane(&self, first: i32, [dx, dy]: [i32; 2], bits: u32) -> Plane {
        [(first << bits | 1 << (bits - 1)).wrapping_sub(dx.wrapping_mul(self.top[0])), dy, dx << SUBPIXEL]
    }

    /// For a sub-pixel across and down.
    #[inline(always)]
    pub fn depth_steps(&self, depths: [i32; 3]) -> [i32; 2] {
        const { assert!(DEPTH_BITS == 30 - 16) };
        let sums = self.sums(depths);
        each!(2, |i| mul_shr16(sums[i], self.inverse()))
    }

    #[inline(always)]
    pub fn depth_plane(&self, depths: [i32; 3]) -> Plane {
        self.whole_plane(depths[0], self.depth_steps(depths), DEPTH_BITS)
    }

    #[inline(always)]
    pub fn channel_plane(&self, levels: [i32; 3]) -> Plane {
        const { assert!(CHANNEL_BITS == 30 - 6) };
        let sums = self.sums(levels);
        self.whole_plane(levels[0], each!(2, |i| mul_shr6(sums[i], self.inverse())), CHANNEL_BITS)
    }

    /// For values that have their fraction bits already, less `bias`. The top corner must be in column 0. This plane
    /// starts on the first row of pixels and steps by whole ones, which keeps four more bits.
    #[inline(always)]
    pub fn value_plane(&self, values: [i32; 3], bias: i32) -> Plane {
        let (sums, Reciprocal { mantissa, zeros }, [x, y]) = (self.sums(values), self.reciprocal, self.top);
        let (up, down) = (zeros.saturating_sub(25), 25u32.saturating_sub(zeros));
        let [dx, dy] = each!(2, |i| mul_q18(sums[i], mantissa) << up >> down);
        let within = dy.wrapping_mul(-y & 15).wrapping_sub(dx.wrapping_mul(x)) >> SUBPIXEL;
        [values[0].wrapping_sub(bias).wrapping_add(within), dy, dx]
    }
}

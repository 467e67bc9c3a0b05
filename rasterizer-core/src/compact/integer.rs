//! Integer primitives. Each has one definition; a Cortex-M0 reaches the same bits by other means.

use crate::math::barrier;

macro_rules! table {
    ($len:expr, |$i:ident| $value:expr) => {{
        let (mut table, mut $i) = ([0; $len], 0);
        while $i < $len {
            table[$i] = $value;
            $i += 1;
        }
        table
    }};
}

/// `1 / n` as `mantissa / 2^(47 - zeros)`, good to 15 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reciprocal {
    /// `2^31` over the top 16 bits of `n`, rounded down: above `2^15`, and at most `2^16`.
    pub mantissa: u32,
    pub zeros: u32,
}

impl Reciprocal {
    /// `n` must not be 0.
    #[inline(always)]
    pub fn new(n: u32) -> Self {
        if cfg!(baseline_thumb) {
            return Self::by_table(n);
        }
        let zeros = n.leading_zeros() & 31;
        Self { mantissa: (1 << 31) / (n << zeros >> 16 | 0x8000), zeros }
    }

    #[inline(always)]
    fn by_table(mut n: u32) -> Self {
        static ZEROS: [u8; 256] = table!(256, |i| (i as u8 | 1).leading_zeros() as u8);
        static KNOTS: [u32; 257] = table!(257, |i| (1u32 << 31).div_ceil(0x8000 + 128 * i as u32));
        let mut zeros = 0;
        while n >> 24 == 0 && zeros < 24 {
            barrier();
            (n, zeros) = (n << 8, zeros + 8);
        }
        let more = u32::from(ZEROS[n as usize >> 24]);
        let top = n.wrapping_shl(more) >> 16;
        let at = (top >> 7 & 255) as usize;
        // The chord lies above the curve, so the estimate is never too low.
        let mut mantissa = KNOTS[at] - (((KNOTS[at] - KNOTS[at + 1]) * (top & 127) + 127) >> 7);
        while mantissa * top > 1 << 31 {
            barrier();
            mantissa -= 1;
        }
        Self { mantissa, zeros: (zeros + more) & 31 }
    }
}

/// `a * b >> 16`, for `b` up to `2^16`.
#[inline(always)]
pub fn mul_q16(a: i32, b: u32) -> i32 {
    if cfg!(baseline_thumb) { mul_q16_by_halves(a, b) } else { ((i64::from(a) * i64::from(b as i32)) >> 16) as i32 }
}

#[inline(always)]
fn mul_q16_by_halves(a: i32, b: u32) -> i32 {
    (a >> 16).wrapping_mul(b as i32).wrapping_add((((a as u32 & 0xffff) * b) >> 16) as i32)
}

/// `a * b >> 18`, for `b` up to `2^16`. One instruction on a Cortex-M4.
#[inline(always)]
pub fn mul_q18(a: i32, b: u32) -> i32 {
    if cfg!(baseline_thumb) {
        mul_q16_by_halves(a, b) >> 2
    } else {
        ((i64::from(a) * i64::from((b << 14) as i32)) >> 32) as i32
    }
}

/// The low 32 bits of `a * b >> shift`, for a shift below 32.
#[inline(always)]
pub fn mul_shr(a: i32, b: i32, shift: u32) -> i32 {
    (wide(a, b) >> shift) as i32
}

/// The whole product. The library's routine for it takes twice as long on a Cortex-M0.
#[inline(always)]
pub fn wide(a: i32, b: i32) -> i64 {
    if cfg!(baseline_thumb) { wide_by_halves(a, b) } else { i64::from(a) * i64::from(b) }
}

#[inline(always)]
fn wide_by_halves(a: i32, b: i32) -> i64 {
    let (a_low, a_high, b_low, b_high) = (a & 0xffff, a >> 16, b & 0xffff, b >> 16);
    let low = a_low as u32 * b_low as u32;
    let first = a_high * b_low + (low >> 16) as i32;
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    i64::from(high) << 32 | i64::from((second as u32) << 16 | (low & 0xffff))
}

/// Fraction bits of a small triangle's edge, below the sub-pixel.
pub const SLOPE_BITS: u32 = 21;
/// A small triangle is less than this wide and tall, in sub-pixels, so twice its area is under 2^19.
pub const SMALL_SIDE: i32 = 720;

/// `dx / dy` to within one unit of `2^-SLOPE_BITS`, for a small triangle's edge; anything if `dy` is 0.
///
/// A true crossing is a multiple of `1 / dy`, and the error after `dy` steps is under half of that
/// (`2 * SMALL_SIDE^2 < 2^SLOPE_BITS`), so coverage is exact however a CPU rounds this.
#[inline(always)]
pub fn slope(dx: i32, dy: i32) -> i32 {
    if cfg!(baseline_thumb) && dy < 256 {
        slope_by_table(dx, dy)
    } else {
        // The mask tells the compiler that the divisor is not -1.
        (dx << SLOPE_BITS).checked_div(dy & 0xffff).unwrap_or(0)
    }
}

#[inline(always)]
fn slope_by_table(dx: i32, dy: i32) -> i32 {
    static INVERSES: [u32; 256] = table!(256, |i| u32::MAX / if i == 0 { 1 } else { i as u32 });
    let inverse = INVERSES[dy as usize & 255];
    dx * (inverse >> 11) as i32 + ((dx * (inverse & 0x7ff) as i32 + 0x400) >> 11)
}

#[inline(always)]
pub fn sorted([a, b, c]: [i32; 3]) -> [i32; 3] {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    if c < low {
        [c, low, high]
    } else if c < high {
        [low, c, high]
    } else {
        [low, high, c]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_reciprocal_is_exact() {
        for n in (1..1 << 16).flat_map(|n| [n, n << 7 | 99, n << 16 | 0xffff]) {
            assert_eq!(Reciprocal::by_table(n), Reciprocal::new(n), "{n}");
        }
    }

    #[test]
    fn products_by_halves_are_exact() {
        let edges =
            [0, 1, -1, 0x7fff, 0x8000, 0xffff, 0x1_0000, -0x1_0000, 0x1234_5678, -0x6543_210f, i32::MAX, i32::MIN];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            assert_eq!(wide_by_halves(a, b), i64::from(a) * i64::from(b), "{a} {b}");
            if (0..=0x1_0000).contains(&b) {
                assert_eq!(mul_q16_by_halves(a, b as u32), mul_q16(a, b as u32), "{a} {b}");
            }
        }
    }

    #[test]
    fn either_slope_is_within_one_unit() {
        for (dx, dy) in (1 - SMALL_SIDE..SMALL_SIDE).flat_map(|dx| (1..SMALL_SIDE).map(move |dy| (dx, dy))) {
            for slope in [Some(slope(dx, dy)), (dy < 256).then(|| slope_by_table(dx, dy))].into_iter().flatten() {
                let error = i64::from(slope) * i64::from(dy) - (i64::from(dx) << SLOPE_BITS);
                assert!(error.abs() <= i64::from(dy), "{dx} {dy}");
            }
        }
    }
}

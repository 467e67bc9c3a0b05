//! Projection: from integer positions to places on the screen, depths and 1/w.
//!
//! A vertex that lies outside the guard band or the depth range, or too near for integers, is marked as unprojected
//! and left to [`clipping`](super::clipping).

#[cfg(any(baseline_thumb, dsp))]
mod assembly;

use super::group::{Group, Positions, WidePosition};
use super::records::Records;
use super::transform::{NEARNESS, Projection, Transform, X};
use crate::compact::SUBPIXEL;
use crate::compact::halves::place;
use crate::compact::integer::Reciprocal;
use crate::compact::projected::{UNPROJECTED, inverse_w};
use crate::math::fixed::mul_high;
use crate::record::Placement;

/// Half the guard band, in sub-pixels.
const GUARD: i32 = 1024 << SUBPIXEL;
/// A wide position with a smaller w would not give depth 20 bits.
const LEAST_WIDE_W: i32 = 1 << 22;
/// The x of a wide position that its space cannot hold.
pub const BEYOND_SPACE: i32 = i32::MIN;

/// Projects a group's integer positions, and returns whether it could do all.
#[inline(always)]
pub fn group(
    command: &Placement,
    transform: &Transform,
    projection: &Projection,
    group: &Group,
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    let all = match (group.positions, command.route.wide) {
        #[cfg(any(baseline_thumb, dsp))]
        (Positions::Packed(all), _) => assembly::packed(transform, projection, all, records, inverse_ws),
        #[cfg(not(any(baseline_thumb, dsp)))]
        (Positions::Packed(all), _) => packed(transform, projection, all, records, inverse_ws),
        (Positions::Wide(all), Some(source)) => (source.project)(transform, projection, all, records, inverse_ws),
        (Positions::Wide(_), None) => false,
    };
    if projection.depth_range != 0xffff {
        narrow_depths(projection, records);
    }
    all
}

/// Projects packed positions by a narrow matrix. A Cortex-M has the same steps in assembly.
#[cfg(not(any(baseline_thumb, dsp)))]
#[inline(never)]
fn packed(
    transform: &Transform,
    projection: &Projection,
    positions: &[[u16; 3]],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    use super::transform::{LEAST_W, W, Y};
    use crate::compact::halves::{Halves, Native};

    let (place_shift, depth_shift) = (transform.extra_bits_of(X) + 1, transform.extra_bits_of(NEARNESS));
    let mut all = true;
    for ((position, to_inverse_w), head) in positions.iter().zip(inverse_ws).zip(records.heads()) {
        let point = Native::point(position);
        let results = each!(4, |row| Native::apply(&transform.rows[row], point));
        let projected = results[W] >= LEAST_W && {
            let by = Reciprocal::new(results[W] as u32);
            *to_inverse_w = inverse_w(by);
            let nearness = by.times(results[NEARNESS], depth_shift);
            head.depth = !nearness as u16;
            // These are twice the sub-pixels.
            let [x, y] = each!(2, |axis| by.times(results[[X, Y][axis]], place_shift));
            head.place = place(x.wrapping_add(projection.center[0]) >> 1, y.wrapping_add(projection.center[1]) >> 1);
            (nearness | x.wrapping_add(2 * GUARD) | y.wrapping_add(2 * GUARD)) >> 16 == 0
        };
        if !projected {
            head.place = place(UNPROJECTED, 0);
            all = false;
        }
    }
    all
}

/// Projects wide positions, about as exactly as floats would, and returns whether it could do all.
#[inline(never)]
pub fn wide(
    transform: &Transform,
    projection: &Projection,
    positions: &[WidePosition],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    let mut all = true;
    // Flat shading and seams repeat a position, and the baker puts such vertices next to each other.
    let mut previous = (&[BEYOND_SPACE; 3], None);
    for ((position, to_inverse_w), head) in positions.iter().zip(inverse_ws).zip(records.heads()) {
        if each!(3, |i| position[i] ^ previous.0[i]).iter().fold(0, |any, bits| any | bits) != 0 {
            previous = (position, project_wide(transform, projection, position));
        }
        match previous.1 {
            Some(projected) => (head.place, head.depth, *to_inverse_w) = projected,
            None => {
                head.place = place(UNPROJECTED, 0);
                all = false;
            }
        }
    }
    all
}

/// The place, the depth and 1/w.
#[inline(always)]
fn project_wide(transform: &Transform, projection: &Projection, position: &WidePosition) -> Option<(i32, u16, u16)> {
    let [x, y, nearness, w] = transform.apply_wide(position);
    if w < LEAST_WIDE_W || position[0] == BEYOND_SPACE {
        return None;
    }
    // One step of Newton's method gives 2^61 / (w << zeros) to 27 bits.
    let by = Reciprocal::new(w as u32);
    let error = (1 << 28) - mul_high(((w as u32) << by.zeros >> 1) as i32, (by.mantissa << 14) as i32);
    let reciprocal = (by.mantissa << 14) as i32 + (error.wrapping_mul(by.mantissa as i32 >> 1) >> 13);
    // Quotients with 20 fraction bits.
    let quotient =
        |value, row| mul_high(value, reciprocal) >> ((9 + transform.extra_bits_of(row)).wrapping_sub(by.zeros) & 31);

    let depth = (1 << 20) - quotient(nearness, NEARNESS);
    let depth = (depth - (depth >> 16) + 8) >> 4;
    let [x, y] = each!(2, |axis| quotient([x, y][axis], X) >> 5);
    let place = place((x + projection.center[0]) >> 1, (y + projection.center[1]) >> 1);
    ((depth | (x + 2 * GUARD) | (y + 2 * GUARD)) >> 16 == 0).then_some((place, depth as u16, inverse_w(by)))
}

/// Moves depths from the whole range into the viewport's.
#[inline(never)]
fn narrow_depths(projection: &Projection, records: &mut Records) {
    for head in records.heads() {
        let scaled = u32::from(head.depth).wrapping_mul(projection.depth_range);
        head.depth = projection.near.wrapping_add(scaled.wrapping_add((scaled >> 16) + 0x8000) >> 16) as u16;
    }
}

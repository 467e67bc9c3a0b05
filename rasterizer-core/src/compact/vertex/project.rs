//! Projection: from integer positions to places on the screen, depths and 1/w.
//!
//! A vertex that lies outside the guard band or the depth range, or too near for integers, is marked as unprojected
//! and left to [`clipping`](super::clipping).

use super::group::WidePosition;
use super::records::Records;
use super::transform::{LEAST_W, NEARNESS, Projection, Transform, W, X, Y};
use crate::compact::SUBPIXEL;
use crate::compact::halves::{Halves, Native, place};
use crate::compact::integer::Reciprocal;
use crate::compact::projected::{UNPROJECTED, inverse_w};
use crate::math::fixed::mul_high;

/// Half the guard band, in sub-pixels.
const GUARD: i32 = 1024 << SUBPIXEL;
/// A wide position with a smaller w would not give depth 20 bits.
const LEAST_WIDE_W: i32 = 1 << 22;
/// The x of a wide position that its space cannot hold.
pub const BEYOND_SPACE: i32 = i32::MIN;

/// Projects packed positions by a narrow matrix, and returns whether it could do all.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn packed(
    transform: &Transform,
    projection: &Projection,
    positions: &[[u16; 3]],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    // On the stack, the matrix is read in place and takes no register.
    let mut rows = [transform.rows[W], transform.rows[NEARNESS], transform.rows[X], transform.rows[Y]];
    core::hint::black_box(&mut rows);
    let (place_shift, depth_shift) = ((transform.extra_bits_of(X) + 1) & 15, transform.extra_bits_of(NEARNESS));
    let center = projection.center;
    let mut all = true;
    for ((position, to_inverse_w), head) in positions.iter().zip(inverse_ws).zip(records.heads()) {
        let point = Native::point(position);
        let [w, nearness, x, y] = each!(4, |row| {
            let mut sum = Native::apply(&rows[row], point);
            in_order!(sum);
            sum
        });
        let projected = w >= LEAST_W && {
            let by = Reciprocal::new(w as u32);
            *to_inverse_w = inverse_w(by);
            let mut nearness = by.times(nearness, depth_shift);
            in_order!(nearness);
            head.depth = !nearness as u16;
            // These are twice the sub-pixels.
            let [x, y] = each!(2, |axis| by.times([x, y][axis], place_shift));
            head.set_place(x.wrapping_add(center[0]) >> 1, y.wrapping_add(center[1]) >> 1);
            (nearness | x.wrapping_add(2 * GUARD) | y.wrapping_add(2 * GUARD)) >> 16 == 0
        };
        if !projected {
            core::hint::cold_path();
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
pub fn narrow_depths(projection: &Projection, records: &mut Records) {
    for head in records.heads() {
        let scaled = u32::from(head.depth).wrapping_mul(projection.depth_range);
        head.depth = projection.near.wrapping_add(scaled.wrapping_add((scaled >> 16) + 0x8000) >> 16) as u16;
    }
}

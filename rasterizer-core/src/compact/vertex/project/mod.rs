//! Projection: from integer positions to places on the screen, depths and 1/w.
//!
//! A vertex that lies outside the guard band or the depth range, or too near for integers, is marked as unprojected
//! and left to [`clipping`](super::clipping).

#[cfg(assembly)]
mod assembly;

use super::group::{Group, Positions, WidePosition};
use super::records::Records;
use super::transform::{LEAST_W, NEARNESS, Projection, Transform, W, X, Y};
use crate::compact::SUBPIXEL;
use crate::compact::halves::{Place, place};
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
        #[cfg(assembly)]
        (Positions::Packed(all), _) => assembly::packed(transform, projection, all, records, inverse_ws),
        #[cfg(not(assembly))]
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
#[cfg(not(assembly))]
#[inline(never)]
fn packed(
    transform: &Transform,
    projection: &Projection,
    positions: &[[u16; 3]],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    each_position(positions, records, inverse_ws, |steps| divide(transform, projection, &transform.apply_steps(steps)))
}

/// Projects morphed or skinned positions by a narrow matrix.
#[inline(never)]
pub fn moved(
    transform: &Transform,
    projection: &Projection,
    positions: &[WidePosition],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    each_position(positions, records, inverse_ws, |wide| divide(transform, projection, &transform.apply_moved(wide)))
}

/// Projects fine positions by a wide matrix.
#[inline(never)]
pub fn fine(
    transform: &Transform,
    projection: &Projection,
    positions: &[WidePosition],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    each_position(positions, records, inverse_ws, |wide| divide(transform, projection, &transform.apply_wide(wide)))
}

/// Projects a user's positions by a wide matrix, about as exactly as floats would.
#[inline(never)]
pub fn exact(
    transform: &Transform,
    projection: &Projection,
    positions: &[WidePosition],
    records: &mut Records,
    inverse_ws: &mut [u16],
) -> bool {
    each_position(positions, records, inverse_ws, |wide| {
        divide_exactly(transform, projection, &transform.apply_wide(wide)).filter(|_| wide[0] != BEYOND_SPACE)
    })
}

#[derive(Clone, Copy)]
struct Projected {
    place: Place,
    depth: u16,
    inverse_w: u16,
}

/// Stores what `project` makes of each position, and returns whether it could do all.
#[inline(always)]
fn each_position<T: PartialEq>(
    positions: &[[T; 3]],
    records: &mut Records,
    inverse_ws: &mut [u16],
    project: impl Fn(&[T; 3]) -> Option<Projected>,
) -> bool {
    const LEFT: Projected = Projected { place: UNPROJECTED & 0xffff, depth: 0, inverse_w: 0 };
    let mut all = true;
    let (mut previous, mut projected): (Option<&[T; 3]>, _) = (None, LEFT);
    let mut inverse_ws = inverse_ws.iter_mut();
    records.heads().each_with(positions, |head, position| {
        // Flat shading and seams repeat a position, and the baker puts such vertices next to each other.
        if previous.is_none_or(|[x, y, z]| *x != position[0] || *y != position[1] || *z != position[2]) {
            previous = Some(position);
            projected = project(position).unwrap_or_else(|| {
                all = false;
                LEFT
            });
        }
        head.place = projected.place;
        head.depth = projected.depth;
        if let Some(to) = inverse_ws.next() {
            *to = projected.inverse_w;
        }
    });
    all
}

/// The perspective divide, with a reciprocal of 15 bits.
#[inline(always)]
fn divide(transform: &Transform, projection: &Projection, results: &[i32; 4]) -> Option<Projected> {
    if results[W] < LEAST_W {
        return None;
    }
    let by = Reciprocal::new(results[W] as u32);
    let nearness = by.times(results[NEARNESS], transform.extra_bits_of(NEARNESS));
    // These are twice the sub-pixels.
    let [x, y] = each!(2, |axis| by.times(results[[X, Y][axis]], transform.extra_bits_of(X) + 1));
    let place = place(x.wrapping_add(projection.center[0]) >> 1, y.wrapping_add(projection.center[1]) >> 1);
    let is_inside = (nearness | x.wrapping_add(2 * GUARD) | y.wrapping_add(2 * GUARD)) >> 16 == 0;
    is_inside.then_some(Projected { place, depth: !nearness as u16, inverse_w: inverse_w(by) })
}

/// The same with 27 bits. Depth is rounded as floats round it, so that flat drawings can lie on the near or far plane.
#[inline(always)]
fn divide_exactly(
    transform: &Transform,
    projection: &Projection,
    &[x, y, nearness, w]: &[i32; 4],
) -> Option<Projected> {
    if w < LEAST_WIDE_W {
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
    ((depth | (x + 2 * GUARD) | (y + 2 * GUARD)) >> 16 == 0).then_some(Projected {
        place,
        depth: depth as u16,
        inverse_w: inverse_w(by),
    })
}

/// Moves depths from the whole range into the viewport's.
#[inline(never)]
fn narrow_depths(projection: &Projection, records: &mut Records) {
    for head in records.heads() {
        let scaled = u32::from(head.depth).wrapping_mul(projection.depth_range);
        head.depth = projection.near.wrapping_add(scaled.wrapping_add((scaled >> 16) + 0x8000) >> 16) as u16;
    }
}

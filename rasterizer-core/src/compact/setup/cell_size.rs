//! How large a cell may be, for one perspective divide to serve all its pixels.
//!
//! Within a small enough cell, the plane that touches a varying at the cell's centre is within 1/8 pixel of it. A pixel
//! that lies `(x, y)` from the centre is out by about
//!
//! ```text
//! (x, y) * (x * dq/dx + y * dq/dy) / q        where q is 1/w
//! ```
//!
//! The term in `x * x` has one sign, so moving the plane sideways by half of the most that it reaches halves it.
//!
//! A triangle's cells have one height. A narrow triangle's have one width too, and start at its left. Those of any other
//! have a width for each block of the screen's columns.

use super::Head;
use crate::math::barrier;

pub const BLOCK_WIDTH: i32 = 48;
/// The widths that a block can be cut into, but for single pixels.
const WIDTHS: [u8; 9] = [48, 24, 16, 12, 8, 6, 4, 3, 2];
/// For each of those, with 12 fraction bits: the share of 1/w by which it may change down a cell and half-way across.
/// For an error of 1/8 pixel across, the formula above gives about `1 / (2 * width + 1)`.
const LIMITS: [u16; 9] = [42, 83, 124, 163, 240, 240, 240, 240, 240];

const MAX_HEIGHT: u8 = 8;
/// From the top of a cell to its bottom, 1/w changes by at most one part in this many.
const SHARE: u32 = 48;
/// A triangle is narrow if this many cells cover a row.
const NARROW_CELLS: i32 = 3;

/// Sets the size of a primitive's cells from its plane of 1/w.
#[inline(always)]
pub fn choose(head: &mut Head, is_thin: bool) {
    let change = head.inverse_w.down.unsigned_abs().min(1 << 28);
    head.cell_height = if is_thin { 0 } else { MAX_HEIGHT };
    while change * u32::from(head.cell_height.saturating_sub(1)) > head.least_inverse_w as u32 / (2 * SHARE) {
        head.cell_height /= 2;
    }
    let columns = i32::from(head.columns[1] - head.columns[0]);
    if (1..=BLOCK_WIDTH).contains(&columns) && !is_thin {
        let width = widest(head, head.least_inverse_w);
        head.cell_width = if columns <= NARROW_CELLS * width { width } else { 0 };
    }
}

/// The widest cells that are close enough everywhere in the block that starts at `column` and has these rows.
#[inline(always)]
pub fn width_in_block(head: &Head, column: i32, [first_row, last_row]: [i32; 2]) -> i32 {
    if !head.has_perspective() {
        return BLOCK_WIDTH;
    }
    let plane = &head.inverse_w;
    let mut least = head.least_inverse_w;
    // A steeper plane could overflow in the corner of a block that the triangle only touches.
    if plane.across.unsigned_abs() | plane.down.unsigned_abs() < 1 << 23 {
        let column = if plane.across < 0 { column + BLOCK_WIDTH - 1 } else { column };
        let row = if plane.down < 0 { last_row } else { first_row };
        least = least.max(plane.at(2 * column, 2 * row));
    }
    widest(head, least)
}

/// The widest cells that are close enough where 1/w is at least `least`.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn widest(head: &Head, least: i32) -> i32 {
    let across = head.inverse_w.across.unsigned_abs();
    if head.cell_height == 0 || across > 1 << 24 {
        return 1;
    }
    // The plane's steps are for half pixels, so these are the changes from a cell's centre to its sides.
    let change_down = head.inverse_w.down.unsigned_abs() * u32::from(head.cell_height - 1);
    for (&width, &limit) in WIDTHS.iter().zip(&LIMITS) {
        let change_across = across * (u32::from(width) - 1);
        // The second test holds the error down a cell of 8 rows to 1/8 pixel, and keeps its level of detail close.
        if change_across + 2 * change_down <= (least as u32 >> 12) * u32::from(limit)
            && change_across + change_down <= least as u32 / 32
        {
            return width.into();
        }
        barrier();
    }
    1
}

//! From a set-up's visible spans to patches, with one perspective divide for each cell of the screen.
//!
//! Within a small enough cell, the plane that touches a varying at the cell's centre is within 1/8 pixel of it. A pixel
//! that lies `(x, y)` from the centre is out by about
//!
//! ```text
//! (x, y) * (x * dq/dx + y * dq/dy) / q        where q is 1/w
//! ```
//!
//! Cells lie on a grid that is fixed to the screen. Their height follows from the triangle, and their width from the
//! triangle and the block of 48 columns that they are in. So no tile or batch can change a pixel.

use super::Rasterizer;
use crate::compact::batch::{Batch, CHANNEL_BITS, Plane, Span};
use crate::compact::first_pixel;
use crate::compact::halves::{Halves, Native};
use crate::compact::integer::{Reciprocal, mul_q18, mul_shr};
use crate::compact::setup::{Head, INVERSE_W_BITS, Setup, Varying, shifted};
use crate::math::barrier;

const BLOCK_WIDTH: i32 = 48;
/// The widths that a block can be cut into, but for single pixels.
const CELL_WIDTHS: [u8; 9] = [48, 24, 16, 12, 8, 6, 4, 3, 2];
/// For each of those, with 12 fraction bits: the share of 1/w by which it may change between a cell's corners.
/// The formula above gives `1 / (2 * side - 1)` for the cell's longer side, which is taken to be at least 8.
const CELL_LIMITS: [u16; 9] = [43, 87, 132, 178, 273, 273, 273, 273, 273];
const MAX_CELL_HEIGHT: i32 = 8;

/// A set-up's visible spans that are not yet in the batch. With perspective, they lie in one row of cells.
pub struct Gathered<'a> {
    setup: &'a Setup<'a>,
    spans: heapless::Vec<Span, 16>,
    /// The height of a cell, less 1. Without perspective, all of its bits are set.
    last_cell_row: i32,
    /// The primitive's first column, and the one after its last.
    columns: [i32; 2],
    /// Whether pixels may lie outside the primitive, as a line's do, or one with only some samples covered.
    reaches_outside: bool,
}

impl<'a> Gathered<'a> {
    #[inline(always)]
    pub fn new(setup: &'a Setup, reaches_outside: bool) -> Self {
        let last_cell_row = if setup.head.perspective == 0 { -1 } else { cell_height(setup.head) - 1 };
        let [left, right] = Native::ranges(setup.head.corners)[0].map(first_pixel);
        let margin = 2 * i32::from(reaches_outside);
        Self {
            setup,
            spans: heapless::Vec::new(),
            last_cell_row,
            columns: [left - margin, right + margin],
            reaches_outside,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, rasterizer: &mut Rasterizer, span: Span) {
        if self.spans.push(span).is_err() {
            self.flush(rasterizer);
            let _ = self.spans.push(span);
        }
    }

    #[inline(always)]
    pub fn end_row(&mut self, rasterizer: &mut Rasterizer, row: i32) {
        if !row & self.last_cell_row == 0 {
            self.flush(rasterizer);
        }
    }

    /// Adds the spans to the batch.
    #[inline]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub fn flush(&mut self, rasterizer: &mut Rasterizer) {
        if !self.spans.is_empty() {
            self.add_to::<()>(&mut rasterizer.batch, rasterizer.plan.values);
            self.spans.clear();
        }
    }

    /// It is generic only so that it is built with the user's crate, for speed.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn add_to<Speed>(&self, batch: &mut Batch, values: usize) {
        let head = &*self.setup.head;
        if head.perspective == 0 {
            return self.add_cell::<Speed>(batch, values, &Cell { column: 0, row: 0, width: 1024, height: 0 });
        }
        let Some(first) = self.spans.first() else { return };
        let row = first.row() & !self.last_cell_row;
        let height = self.last_cell_row + 1;
        let mut left = i32::MAX;
        let mut right = 0;
        for span in &self.spans {
            left = left.min(span.column());
            right = right.max(span.end());
            barrier();
        }
        // Multiplying by this divides any column exactly.
        let mut column = ((left * ((1 << 16) / BLOCK_WIDTH + 1)) >> 16) * BLOCK_WIDTH;
        while column < right {
            let block_end = column + BLOCK_WIDTH;
            let width = cell_width(head, &Cell { column, row, width: BLOCK_WIDTH, height });
            while column < block_end.min(right) {
                if column + width > left {
                    // Cut to the triangle's columns, its centre lies nearer to its pixels.
                    let first = column.max(self.columns[0]);
                    let width = (column + width).min(self.columns[1]) - first;
                    self.add_cell::<Speed>(batch, values, &Cell { column: first, row, width, height });
                }
                column += width;
            }
        }
    }

    /// Adds one patch with what the spans have in a cell's columns.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn add_cell<Speed>(&self, batch: &mut Batch, values: usize, cell: &Cell) {
        let [left, right] = [cell.column, cell.column + cell.width];
        let Some(first) = self.spans.iter().position(|span| span.column() < right && span.end() > left) else { return };
        batch.open_patch(self.setup.head.facing);
        let may_overshoot = set_planes::<Speed>(self.setup, cell, values, batch.planes()) || self.reaches_outside;
        let spans = self.spans.get(first..).unwrap_or_default();
        if may_overshoot {
            push_clamped(batch, values..self.setup.varyings.len(), spans, [left, right]);
        } else {
            batch.push_parts(spans, [left, right]);
        }
        batch.close_patch();
    }
}

/// A rectangle of pixels.
struct Cell {
    column: i32,
    row: i32,
    width: i32,
    height: i32,
}

impl Cell {
    /// From its top left pixel to its centre, along a plane with these steps.
    #[inline(always)]
    fn half_way(&self, across: i32, down: i32) -> i32 {
        (across >> 1).wrapping_mul(self.width - 1).wrapping_add((down >> 1).wrapping_mul(self.height - 1))
    }

    #[inline(always)]
    fn at_center(&self, plane: &Plane) -> i32 {
        plane.at(self.column, self.row).wrapping_add(self.half_way(plane.across, plane.down))
    }
}

/// The greatest height at which 1/w's change down a cell leaves half of what is allowed to its change across.
#[inline(always)]
fn cell_height(head: &Head) -> i32 {
    if head.sliver | head.line != 0 {
        return 1;
    }
    let change = head.inverse_w.down.unsigned_abs().min(1 << 28);
    let mut height = MAX_CELL_HEIGHT;
    while change * (height as u32 - 1) > head.least_inverse_w as u32 / 32 {
        height /= 2;
    }
    height
}

/// The widest cells that are close enough everywhere in a block.
#[inline(always)]
fn cell_width(head: &Head, block: &Cell) -> i32 {
    let plane = &head.inverse_w;
    let (across, down) = (plane.across.unsigned_abs(), plane.down.unsigned_abs());
    if head.sliver | head.line != 0 || across > 1 << 25 {
        return 1;
    }
    let mut least = head.least_inverse_w;
    // A steeper plane could overflow in the corner of a block that the triangle only touches.
    if across | down < 1 << 24 {
        let column = if plane.across < 0 { block.column + block.width - 1 } else { block.column };
        let row = if plane.down < 0 { block.row + block.height - 1 } else { block.row };
        least = least.max(plane.at(column, row));
    }
    let change_down = down * (block.height as u32 - 1);
    for (&width, &limit) in CELL_WIDTHS.iter().zip(&CELL_LIMITS) {
        if across * (u32::from(width) - 1) + change_down <= (least as u32 >> 12) * u32::from(limit) {
            return width.into();
        }
        barrier();
    }
    1
}

/// Sets a cell's planes, and returns whether a channel is so steep that 1/8 pixel could take it out of its range.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn set_planes<Speed>(setup: &Setup, cell: &Cell, values: usize, planes: &mut [Plane]) -> bool {
    let head = &*setup.head;
    if let Some(depth) = planes.get_mut(setup.varyings.len()) {
        *depth = head.depth;
    }
    let mut perspective = head.perspective;
    let by_inverse_w = match perspective {
        0 => Reciprocal { mantissa: 0, zeros: 0 },
        _ => Reciprocal::new(cell.at_center(&head.inverse_w) as u32),
    };
    let mut is_steep = false;
    for (index, (plane, varying)) in planes.iter_mut().zip(&*setup.varyings).enumerate() {
        if perspective & 1 == 0 {
            *plane = varying.plane;
        } else {
            *plane = tangent(varying, &head.inverse_w, by_inverse_w, cell);
            if index >= values {
                plane.origin = plane.origin.wrapping_add(1 << (CHANNEL_BITS - 1));
                is_steep |= (plane.across.unsigned_abs() | plane.down.unsigned_abs()) >= 1 << CHANNEL_BITS;
            }
        }
        perspective >>= 1;
        barrier();
    }
    is_steep
}

/// The plane that touches a varying at a cell's centre.
#[inline(always)]
fn tangent(varying: &Varying, inverse_w: &Plane, by_inverse_w: Reciprocal, cell: &Cell) -> Plane {
    let Reciprocal { mantissa, zeros } = by_inverse_w;
    let quotient = mul_q18(cell.at_center(&varying.plane) << zeros, mantissa);
    // The step of n / q is (n' - (n / q) * q') / q.
    let step = |numerator: i32, denominator: i32| {
        let change = numerator.wrapping_sub(mul_shr(quotient, denominator, INVERSE_W_BITS));
        shifted(mul_q18(change, mantissa), zeros as i32 + 1 - varying.gain).wrapping_add(1) >> 1
    };
    let across = step(varying.plane.across, inverse_w.across);
    let down = step(varying.plane.down, inverse_w.down);
    let at_center = shifted(quotient, -varying.gain).wrapping_add(varying.addend);
    Plane::through(at_center.wrapping_sub(cell.half_way(across, down)), [cell.column, cell.row], across, down)
}

/// `Batch::push_parts`, but a pixel at which a channel is out of its range becomes a patch with the channels clamped.
#[inline(never)]
fn push_clamped(batch: &mut Batch, channels: core::ops::Range<usize>, spans: &[Span], [left, right]: [i32; 2]) {
    const MOST: i32 = (256 << CHANNEL_BITS) - 1;
    let mut saved = heapless::Vec::<Plane, 8>::new();
    let _ = saved.extend_from_slice(batch.planes().get(channels.clone()).unwrap_or_default());
    let set_channels = |batch: &mut Batch, pixel: Option<[i32; 2]>| {
        batch.repeat_patch(false);
        for (plane, saved) in batch.planes().iter_mut().skip(channels.start).zip(&saved) {
            *plane = pixel.map_or(*saved, |[column, row]| Plane::constant(saved.at(column, row).clamp(0, MOST)));
        }
    };
    for span in spans {
        let is_in_range = |column: i32| saved.iter().all(|plane| plane.at(column, span.row()) as u32 <= MOST as u32);
        let mut column = span.column().max(left);
        let end = span.end().min(right);
        while column < end {
            // The pixels that are in range are neighbours, since the channels are planes.
            let mut stop = if is_in_range(column) { end } else { column };
            while stop > column && !is_in_range(stop - 1) {
                stop -= 1;
            }
            if stop > column {
                batch.push(span.part(column, stop - column));
                column = stop;
            } else {
                set_channels(batch, Some([column, span.row()]));
                batch.push(span.part(column, 1));
                set_channels(batch, None);
                column += 1;
            }
        }
    }
}

//! From a set-up's visible spans to patches, with one perspective divide for each cell of the screen.
//!
//! The set-up says [how large its cells are](crate::compact::setup::cell_size). They are fixed to the screen or to the
//! triangle, so no tile or batch can change a pixel.

use super::Rasterizer;
#[cfg(not(assembly))]
use super::cell::add_block;
#[cfg(assembly)]
use super::cells_assembly::add_block;
use crate::Samples;
use crate::compact::batch::{Batch, CHANNEL_BITS, Plane, Span};
use crate::compact::setup::Setup;
use crate::compact::setup::cell_size::{BLOCK_WIDTH, width_in_block};
use crate::math::barrier;

/// How many spans are gathered before they are cut into cells.
pub const GATHERED_SPANS: usize = 16;

impl Rasterizer<'_> {
    /// Takes one of a set-up's visible spans.
    #[inline(always)]
    pub(super) fn gather(&mut self, setup: &Setup, span: Span) {
        if self.gathered.push(span).is_err() {
            self.add_gathered(setup);
            let _ = self.gathered.push(span);
        }
    }

    /// Follows the last span of a row.
    #[inline(always)]
    pub(super) fn end_row(&mut self, setup: &Setup, row: i32) {
        if !row & setup.head.last_cell_row() == 0 {
            self.add_gathered(setup);
        }
    }

    /// Adds the gathered spans to the batch.
    #[inline(always)]
    pub(super) fn add_gathered(&mut self, setup: &Setup) {
        if !self.gathered.is_empty() {
            let reaches_outside = setup.head.line != 0 || self.batch.tile.samples != Samples::One;
            let strip = Strip { setup, spans: &self.gathered, values: self.plan.values, reaches_outside };
            match setup.head.has_perspective() {
                false if !reaches_outside => strip.add_whole::<()>(&mut self.batch),
                _ => strip.add_cells::<()>(&mut self.batch),
            }
            self.gathered.clear();
        }
    }
}

/// Some visible spans of a set-up, of which there is at least one. With perspective, they lie in one row of cells.
///
/// Its hot functions are generic only so that they are built with the user's crate, for speed.
pub struct Strip<'a> {
    pub setup: &'a Setup<'a>,
    pub spans: &'a [Span],
    /// How many of the varyings are values.
    values: usize,
    /// Whether pixels may lie outside the primitive, as a line's do, or one with only some samples covered.
    pub reaches_outside: bool,
}

#[expect(clippy::extra_unused_type_parameters, reason = "see `Strip`")]
impl Strip<'_> {
    /// Opens a patch, sets any plane of depth, and returns its planes.
    #[inline(always)]
    pub fn open_patch<'b>(&self, batch: &'b mut Batch) -> &'b mut [Plane] {
        batch.open_patch(self.setup.head.facing);
        let planes = batch.planes();
        if let Some(depth) = planes.get_mut(self.setup.varyings.len()) {
            depth.set(&self.setup.head.depth);
        }
        planes
    }

    /// Adds them all as one patch.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn add_whole<Speed>(&self, batch: &mut Batch) {
        for (plane, varying) in self.open_patch(batch).iter_mut().zip(&*self.setup.varyings) {
            plane.set(&varying.plane);
            barrier();
        }
        batch.push_all(self.spans, Some);
        batch.close_patch();
    }

    /// Adds a patch for each cell that has any of their pixels.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn add_cells<Speed>(&self, batch: &mut Batch) {
        let head = &*self.setup.head;
        let last_row = if head.has_perspective() { head.last_cell_row() } else { 0 };
        let row = self.spans.first().map_or(0, |span| span.row() & !last_row);
        let margin = 2 * i32::from(self.reaches_outside);
        let limits = [i32::from(head.columns[0]) - margin, i32::from(head.columns[1]) + margin];
        let mut block = Block { columns: limits, cell_width: head.cell_width, limits, doubled_row: 2 * row + last_row };

        // The columns that are to be cut into blocks. A narrow triangle has none, and is one block by itself.
        let [mut left, mut right] = [0; 2];
        if head.cell_width == 0 {
            left = i32::MAX;
            for span in self.spans {
                left = left.min(span.column());
                right = right.max(span.end());
                barrier();
            }
        }
        // Multiplying by this divides any column exactly.
        let mut block_start = ((left * ((1 << 16) / BLOCK_WIDTH + 1)) >> 16) * BLOCK_WIDTH;
        loop {
            if head.cell_width == 0 {
                block.cell_width = width_in_block(head, block_start, [row, row + last_row]);
                let mut first = block_start;
                while first + block.cell_width <= left {
                    first += block.cell_width;
                    barrier();
                }
                block_start += BLOCK_WIDTH;
                block.columns = [first, right.min(block_start)];
            }
            add_block(self, batch, &block);
            if block_start >= right {
                return;
            }
        }
    }

    /// Adds what the spans from the one numbered `first` on have in some columns to the open patch, and closes it.
    /// A pixel at which a channel is out of its range becomes a patch of its own, with the channels clamped.
    #[inline(never)]
    pub fn finish_clamped(&self, batch: &mut Batch, first: usize, [left, right]: [i32; 2]) {
        const MOST: i32 = (256 << CHANNEL_BITS) - 1;
        let channels = self.values..self.setup.varyings.len();
        let mut saved = heapless::Vec::<Plane, 8>::new();
        for plane in batch.planes().get(channels.clone()).unwrap_or_default() {
            let _ = saved.push(*plane);
        }
        let mut was_in_range = true;
        for span in self.spans.iter().skip(first) {
            let is_in_range =
                |column: i32| saved.iter().all(|plane| plane.at(column, span.row()) as u32 <= MOST as u32);
            let mut column = span.column().max(left);
            let end = span.end().min(right);
            while column < end {
                // The pixels that are in range are neighbours, since the channels are planes.
                let in_range = is_in_range(column);
                let mut stop = if in_range { end } else { column + 1 };
                while stop > column + 1 && !is_in_range(stop - 1) {
                    stop -= 1;
                }
                if !(in_range && was_in_range) {
                    batch.repeat_patch(false);
                    for (plane, saved) in batch.planes().iter_mut().skip(channels.start).zip(&saved) {
                        *plane = if in_range {
                            *saved
                        } else {
                            Plane::constant(saved.at(column, span.row()).clamp(0, MOST))
                        };
                    }
                }
                batch.push_out_of_line(span.part(column, stop - column));
                was_in_range = in_range;
                column = stop;
            }
        }
        batch.close_patch();
    }
}

/// Neighbouring cells of one size.
pub struct Block {
    /// The first cell's first column, and one that no cell starts at or after.
    pub columns: [i32; 2],
    pub cell_width: i32,
    /// The primitive's columns. Cutting a cell to them keeps its centre near to its pixels.
    pub limits: [i32; 2],
    /// Twice the row of the cells' centres.
    pub doubled_row: i32,
}

impl Block {
    /// The first column of the cell that starts at `column`, once it is cut, and the one after its last.
    #[inline(always)]
    pub fn cell_at(&self, column: i32) -> [i32; 2] {
        [column.max(self.limits[0]), (column + self.cell_width).min(self.limits[1])]
    }
}

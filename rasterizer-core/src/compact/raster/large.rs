//! Walking a set-up: every triangle that is not small, and lines.

use core::ops::Range;

use super::depth::{Row, RowTest};
use super::edges::Edges;
use super::{Rasterizer, samples};
use crate::compact::batch::Span;
use crate::compact::halves::{x_of, y_of};
use crate::compact::setup::{Head, Setup};
use crate::compact::{SUBPIXEL, first_pixel};
use crate::primitive::Line;
use crate::{Rect, Samples};

/// Draws the part of a triangle that lies in the tile.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn draw<T: RowTest>(rasterizer: &mut Rasterizer, setup: &Setup) {
    let head = &*setup.head;
    if T::MULTISAMPLE && rasterizer.batch.tile.samples != Samples::One {
        return draw_samples(rasterizer, setup);
    }
    let mut edges = Edges::new(&head.corners, [0; 2]);
    for row in rows_of(head, rasterizer, 0) {
        let covered = edges.next(row);
        let [left, right] = rasterizer.bounds[0];
        let columns = covered.start.max(left)..covered.end.min(right);
        let tested = Row { row, columns, depth: &head.depth, facing: head.facing };
        T::test(rasterizer, tested, |rasterizer, span| rasterizer.gather(setup, span));
        rasterizer.end_row(setup, row);
    }
    rasterizer.add_gathered(setup);
}

/// The rows of the tile that a triangle covers, if it reaches `margin` rows further each way.
#[inline(always)]
pub fn rows_of(head: &Head, rasterizer: &Rasterizer, margin: i32) -> Range<i32> {
    let top = first_pixel(y_of(head.corners[0])) - margin;
    let bottom = first_pixel(y_of(head.corners[1].max(head.corners[2]))) + margin;
    top.max(rasterizer.bounds[1][0])..bottom.min(rasterizer.bounds[1][1])
}

/// Each sample has edges of its own.
#[inline(never)]
fn draw_samples(rasterizer: &mut Rasterizer, setup: &Setup) {
    let head = &*setup.head;
    let offsets = rasterizer.batch.tile.samples.offsets();
    let mut edges = each!(4, |sample| Edges::new(&head.corners, offsets.get(sample).copied().unwrap_or_default()));
    for row in rows_of(head, rasterizer, 1) {
        let mut covered = [const { 0..0 }; 4];
        let [left, right] = rasterizer.bounds[0];
        let mut any = Range { start: right, end: left };
        for (columns, edges) in covered.iter_mut().zip(&mut edges).take(offsets.len()) {
            *columns = edges.next(row);
            if columns.start < columns.end {
                any = any.start.min(columns.start)..any.end.max(columns.end);
            }
        }
        let columns = any.start.max(left)..any.end.min(right);
        let covered = covered.get(..offsets.len()).unwrap_or_default();
        let tested = Row { row, columns, depth: &head.depth, facing: head.facing };
        samples::test_row(rasterizer, tested, covered, &mut |rasterizer, span| rasterizer.gather(setup, span));
        rasterizer.end_row(setup, row);
    }
    rasterizer.add_gathered(setup);
}

/// Draws the part of a line that lies in the tile. It covers every sample of its pixels.
#[inline(never)]
pub fn draw_line(rasterizer: &mut Rasterizer, setup: &Setup) {
    let head = &*setup.head;
    let [[left, right], [top, bottom]] = rasterizer.bounds;
    let bounds = Rect::new(left as u16, top as u16, (right - left) as u16, (bottom - top) as u16);
    let line = Line {
        ends: each!(2, |end| [x_of(head.corners[end]), y_of(head.corners[end])]),
        subpixel_bits: SUBPIXEL,
        last_pixel: rasterizer.plan.state.rasterizer.last_pixel,
    };
    line.walk(bounds, &mut |column, row| {
        let covered = each!(4, |_sample| column..column + 1);
        let covered = covered.get(..rasterizer.batch.tile.samples as usize).unwrap_or_default();
        let tested = Row { row, columns: column..column + 1, depth: &head.depth, facing: head.facing };
        samples::test_row(rasterizer, tested, covered, &mut |rasterizer, span: Span| rasterizer.gather(setup, span));
        rasterizer.end_row(setup, row);
    });
    rasterizer.add_gathered(setup);
}

//! A large triangle's exact spans.

use core::ops::Range;

use super::setup::Setup;
use super::{SUBPIXEL, first_pixel};

/// The first column at or right of an edge, row after row, as a quotient and a remainder.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Edge {
    column: i32,
    /// Less the divisor, so that a step carries.
    remainder: i32,
    step: i32,
    remainder_step: i32,
    divisor: i32,
}

/// The quotient, rounded down, by a positive divisor. Unsigned, so that a Cortex-M0 links only one division.
#[inline(always)]
fn floor(n: i32, divisor: i32) -> i32 {
    ((n ^ n >> 31) as u32).checked_div(divisor as u32).unwrap_or(0) as i32 ^ n >> 31
}

impl Edge {
    const NONE: Self = Self { column: 0, remainder: -1, step: 0, remainder_step: 0, divisor: 1 };

    /// At a row that it crosses.
    #[inline(never)]
    fn set(&mut self, a: &[i32; 2], b: &[i32; 2], row: i32) {
        let (dx, dy) = (b[0] - a[0], (b[1] - a[1]).max(1));
        let divisor = dy << SUBPIXEL;
        let numerator = (a[0] & ((1 << SUBPIXEL) - 1)) * dy + ((row << SUBPIXEL) - a[1]) * dx + divisor - 1;
        let (whole, step) = (floor(numerator, divisor), floor(dx, dy));
        let remainder = numerator - whole * divisor - divisor;
        *self = Self {
            column: (a[0] >> SUBPIXEL) + whole,
            remainder,
            step,
            remainder_step: (dx - step * dy) << SUBPIXEL,
            divisor,
        };
    }

    #[inline(always)]
    fn next(&mut self) -> i32 {
        let column = self.column;
        self.column += self.step;
        self.remainder += self.remainder_step;
        if self.remainder >= 0 {
            (self.column, self.remainder) = (self.column + 1, self.remainder - self.divisor);
        }
        column
    }
}

/// The spans of a triangle, row after row.
#[derive(Clone, Copy)]
pub struct Spans {
    corners: [[i32; 2]; 3],
    /// Left and right.
    edges: [Edge; 2],
    /// The next row at which an edge starts or ends.
    turn: i32,
}

impl Spans {
    /// For the samples that lie `offset` from the pixel centres.
    #[inline(always)]
    pub fn new(setup: Setup, offset: [i32; 2]) -> Self {
        Self {
            corners: each!(3, |k| each!(2, |i| setup.corner(k)[i] - offset[i])),
            edges: [Edge::NONE; 2],
            turn: i32::MIN,
        }
    }

    #[inline(always)]
    pub fn next(&mut self, row: i32) -> Range<i32> {
        if row >= self.turn {
            self.find_edges(row);
        }
        self.edges[0].next()..self.edges[1].next()
    }

    /// The edges at a row, and the later row at which one of them ends.
    #[cfg(any(baseline_thumb, dsp))]
    #[inline(always)]
    pub fn edges_from(&mut self, row: i32) -> ([Edge; 2], i32) {
        self.find_edges(row);
        (self.edges, self.turn)
    }

    #[inline(never)]
    fn find_edges(&mut self, row: i32) {
        let [a, b, c] = &self.corners;
        let [top, right, left] = each!(3, |k| first_pixel(self.corners[k][1]));
        if row < top || row >= left.max(right) {
            self.edges = [Edge::NONE; 2];
            self.turn = if row < top { top } else { i32::MAX };
            return;
        }
        let [on_left, on_right] = &mut self.edges;
        if row < left {
            on_left.set(a, c, row)
        } else {
            on_left.set(c, b, row)
        }
        if row < right {
            on_right.set(a, b, row)
        } else {
            on_right.set(b, c, row)
        }
        self.turn = if row < left.min(right) { left.min(right) } else { left.max(right) };
    }
}

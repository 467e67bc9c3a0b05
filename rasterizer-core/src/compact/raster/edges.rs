//! The exact columns that a triangle of any size covers, row after row.

use core::ops::Range;

use crate::compact::halves::{Place, x_of, y_of};
use crate::compact::integer::Divisor;
use crate::compact::{SUBPIXEL, first_pixel};
use crate::math::opaque;

/// The first column at or right of an edge, as a quotient and a remainder, so that no error builds up.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Edge {
    column: i32,
    /// Less the divisor, so that its sign says when a step carries.
    remainder: i32,
    step: i32,
    remainder_step: i32,
    divisor: i32,
}

impl Edge {
    /// An edge that stays in column 0. Stored word by word, it costs a chip less than a call to copy it.
    #[inline(always)]
    fn upright() -> Self {
        let zero = opaque(0);
        Self { column: zero, remainder: -1, step: zero, remainder_step: zero, divisor: 1 }
    }

    /// Makes it the edge from `upper` to `lower`, at a row that it crosses.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn set(&mut self, upper: &[i32; 2], lower: &[i32; 2], row: i32) {
        let width = lower[0] - upper[0];
        let height = (lower[1] - upper[1]).max(1);
        let divisor = height << SUBPIXEL;
        let within_pixel = upper[0] & ((1 << SUBPIXEL) - 1);
        let numerator = within_pixel * height + ((row << SUBPIXEL) - upper[1]) * width + divisor - 1;
        let by_height = Divisor::new(height);
        let columns = by_height.floor(numerator >> SUBPIXEL);
        let step = by_height.floor(width);
        *self = Self {
            column: (upper[0] >> SUBPIXEL) + columns,
            remainder: numerator - columns * divisor - divisor,
            step,
            remainder_step: (width - step * height) << SUBPIXEL,
            divisor,
        };
    }

    #[inline(always)]
    fn next(&mut self) -> i32 {
        let column = self.column;
        self.column += self.step;
        self.remainder += self.remainder_step;
        if self.remainder >= 0 {
            self.column += 1;
            self.remainder -= self.divisor;
        }
        column
    }
}

/// A triangle's left and right edges.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Edges {
    left: Edge,
    right: Edge,
    /// At the top, on the right and on the left.
    corners: [[i32; 2]; 3],
    /// The next row at which an edge starts or ends, or `i32::MIN` before the first.
    turn: i32,
}

impl Edges {
    /// For the samples that lie `offset` from the pixel centres. The corners go clockwise from the top.
    #[inline(always)]
    pub fn new(corners: &[Place; 3], offset: [i32; 2]) -> Self {
        let corners = each!(3, |k| [x_of(corners[k]) - offset[0], y_of(corners[k]) - offset[1]]);
        Self { corners, left: Edge::upright(), right: Edge::upright(), turn: i32::MIN }
    }

    /// The columns of `row`, which is the one after the last that was asked for.
    #[inline(always)]
    pub fn next(&mut self, row: i32) -> Range<i32> {
        self.reach(row);
        self.left.next()..self.right.next()
    }

    /// Makes the edges those of `row`, if they have been stepped as far, and returns the row at which one of them ends.
    #[inline(always)]
    pub fn reach(&mut self, row: i32) -> i32 {
        if row >= self.turn {
            self.find(row);
        }
        self.turn
    }

    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn find(&mut self, row: i32) {
        let [top, right, left] = &self.corners;
        let [top_row, right_row, left_row] = each!(3, |k| first_pixel(self.corners[k][1]));
        if row < top_row || row >= left_row.max(right_row) {
            self.left = Edge::upright();
            self.right = Edge::upright();
            self.turn = if row < top_row { top_row } else { i32::MAX };
            return;
        }
        // At the middle corner only the edge on its side changes.
        let is_first = self.turn <= top_row;
        if row >= left_row {
            self.left.set(left, right, row);
        } else if is_first {
            self.left.set(top, left, row);
        }
        if row >= right_row {
            self.right.set(right, left, row);
        } else if is_first {
            self.right.set(top, right, row);
        }
        let middle_row = left_row.min(right_row);
        self.turn = if row < middle_row { middle_row } else { left_row.max(right_row) };
    }
}

//! Every other triangle, and lines: exact spans from a set-up that any tile can use.

use core::ops::Range;

use super::knots::{Knots, PIECE};
use super::paint::{Constants, Coverage, Painter, Run, Slopes};
use super::setup::{Setup, evaluate};
use super::slot::DEPTH_BITS;
use super::tile::Tile;
use super::{SUBPIXEL, first_pixel};
use crate::lanes::Scalar;
use crate::math::barrier;
use crate::merge::compare;
use crate::primitive::{Line, Shape};
use crate::record::Program;
use crate::state::Compare;
use crate::{Format, Rect, Samples};

/// The first column at or right of an edge, row after row, as a quotient and a remainder.
#[derive(Clone, Copy, Default)]
struct Edge {
    column: i32,
    remainder: i32,
    step: i32,
    remainder_step: i32,
    divisor: i32,
}

impl Edge {
    /// At a row that it crosses.
    #[inline(never)]
    fn new(a: [i32; 2], b: [i32; 2], row: i32) -> Self {
        let (dx, dy) = (b[0] - a[0], (b[1] - a[1]).max(1));
        let divisor = dy << SUBPIXEL;
        let numerator = (a[0] & ((1 << SUBPIXEL) - 1)) * dy + ((row << SUBPIXEL) - a[1]) * dx + divisor - 1;
        let (whole, step) = (numerator.div_euclid(divisor), dx.div_euclid(dy));
        let remainder = numerator - whole * divisor;
        Self {
            column: (a[0] >> SUBPIXEL) + whole,
            remainder,
            step,
            remainder_step: (dx - step * dy) << SUBPIXEL,
            divisor,
        }
    }

    #[inline(always)]
    fn next(&mut self) -> i32 {
        let column = self.column;
        self.column += self.step;
        self.remainder += self.remainder_step;
        if self.remainder >= self.divisor {
            (self.column, self.remainder) = (self.column + 1, self.remainder - self.divisor);
        }
        column
    }
}

/// The spans of a triangle, row after row.
#[derive(Clone, Copy)]
struct Spans {
    corners: [[i32; 2]; 3],
    /// Left and right.
    edges: [Edge; 2],
    /// The next row at which an edge starts or ends.
    turn: i32,
}

impl Spans {
    /// For the samples that lie `offset` from the pixel centres.
    #[inline(always)]
    fn new(setup: Setup, offset: [i32; 2]) -> Self {
        Self {
            corners: each!(3, |k| each!(2, |i| setup.corner(k)[i] - offset[i])),
            edges: [Edge::default(); 2],
            turn: i32::MIN,
        }
    }

    #[inline(always)]
    fn next(&mut self, row: i32) -> Range<i32> {
        if row >= self.turn {
            self.find_edges(row);
        }
        self.edges[0].next()..self.edges[1].next()
    }

    #[inline(never)]
    fn find_edges(&mut self, row: i32) {
        let [a, b, c] = self.corners;
        let [top, middle, bottom] = each!(3, |k| first_pixel(self.corners[k][1]));
        if row < top || row >= bottom {
            self.edges = [Edge { divisor: 1, ..Edge::default() }; 2];
            self.turn = if row < top { top } else { i32::MAX };
            return;
        }
        let short_side = usize::from((b[0] - a[0]) * (c[1] - a[1]) > (c[0] - a[0]) * (b[1] - a[1]));
        self.edges[1 - short_side] = Edge::new(a, c, row);
        (self.edges[short_side], self.turn) =
            if row < middle { (Edge::new(a, b, row), middle) } else { (Edge::new(b, c, row), bottom) };
    }
}

/// One set-up being drawn in one tile.
pub struct Large<'a, G, const N: usize> {
    pub program: &'a G,
    pub constants: &'a Constants,
    pub setup: Setup<'a>,
    /// The part of the tile that may be drawn.
    pub bounds: Rect,
}

impl<G: Program, const N: usize> Large<'_, G, N> {
    /// With a constant length, if the pipeline is static.
    #[inline(always)]
    fn setup(&self) -> Option<Setup<'_>> {
        self.setup.0.get(..Setup::rows(self.program.plan())).map(Setup)
    }

    #[inline(never)]
    pub fn draw<F: Format>(&self, tile: &mut Tile<F>) {
        let (Some(setup), Some(painter)) = (self.setup(), Painter::<G, N>::new(self.program, self.constants)) else {
            return;
        };
        if !G::ONLY_TRIANGLES && setup.is(Shape::Line) {
            self.line(setup, tile);
        } else if painter.is_direct(tile.samples) {
            self.direct(setup, tile);
        } else {
            self.general(setup, tile);
        }
    }

    /// Depth is tested in a pass of its own: that frees registers for the colour pass, and hidden pixels cost no
    /// divide.
    #[inline(always)]
    fn direct<F: Format>(&self, setup: Setup, tile: &mut Tile<F>) {
        let plan = self.program.plan();
        let (mut spans, mut knots) = (Spans::new(setup, [0; 2]), Knots::new(plan, setup));
        let (top, bottom) = (first_pixel(setup.corner(0)[1]), first_pixel(setup.corner(2)[1]));
        let (spans, knots) = core::hint::black_box((&mut spans, &mut knots));
        for y in top.max(self.bounds.top())..bottom.min(self.bounds.bottom()) {
            let columns = spans.next(y);
            let (mut x, end) = (columns.start.max(self.bounds.left()), columns.end.min(self.bounds.right()));
            let row = tile.index(0, y);
            knots.move_to(plan, setup, columns.start, y);
            while x < end {
                let Some(depths) = tile.depth.get_mut((row + x) as usize..(row + end) as usize) else { return };
                let (depth, step) = (evaluate(setup.depth(), x, y), setup.depth()[1]);
                let seen = self.test_run(depths, depth, step);
                if plan.state.color_mask.0 != 0
                    && let Some(pixels @ [_, ..]) = tile.color.get_mut((row + x) as usize..(row + x) as usize + seen)
                {
                    self.paint(knots, x, pixels);
                }
                x += seen as i32;
                if x < end {
                    x += self.count_hidden(depths.get(seen..).unwrap_or_default(), evaluate(setup.depth(), x, y), step)
                        as i32;
                }
            }
        }
    }

    /// How many pixels fail the depth test before one passes. The first is known to.
    #[inline(never)]
    fn count_hidden(&self, depths: &[u16], mut depth: i32, step: i32) -> usize {
        let test = self.program.plan().state.depth.compare;
        let passes = |&stored: &u16| {
            depth = depth.wrapping_add(step);
            barrier();
            compare(test, Scalar(depth >> DEPTH_BITS), Scalar(stored.into()))
        };
        depths.iter().skip(1).position(passes).map_or(depths.len().max(1), |later| later + 1)
    }

    /// Tests and stores depth up to the first hidden pixel, and returns how many passed.
    #[inline(never)]
    fn test_run(&self, depths: &mut [u16], mut depth: i32, step: i32) -> usize {
        let test = self.program.plan().state.depth;
        let fails = |depth: &mut i32, stored: &mut u16| {
            let passed = super::paint::test_depth(test, *depth >> DEPTH_BITS, stored);
            *depth = depth.wrapping_add(step);
            !passed
        };
        // Where nothing has been drawn, eight pixels are tested at once.
        let (len, mut rest) = (depths.len(), depths);
        let deepest = depth.max(depth.wrapping_add(step.wrapping_mul(len as i32 - 1))) >> DEPTH_BITS;
        let beats_far = test.write && matches!(test.compare, Compare::Less | Compare::LessEqual) && deepest < 0xffff;
        while let Some(eight) = rest.first_chunk_mut::<8>() {
            if beats_far
                && bytemuck::must_cast::<_, [u32; 4]>(*eight).into_iter().fold(u32::MAX, |all, pair| all & pair)
                    == u32::MAX
            {
                for stored in eight {
                    (*stored, depth) = ((depth >> DEPTH_BITS) as u16, depth.wrapping_add(step));
                }
            } else if let Some(hidden) = eight.iter_mut().position(|stored| fails(&mut depth, stored)) {
                return len - rest.len() + hidden;
            }
            rest = &mut rest[8..];
        }
        len - rest.len() + rest.iter_mut().position(|stored| fails(&mut depth, stored)).unwrap_or(rest.len())
    }

    /// Starts the run that column `x` is in, and returns the column after it.
    #[inline(always)]
    fn start(&self, painter: &Painter<G, N>, knots: &mut Knots<N>, x: i32, slopes: &mut Slopes<N>) -> i32 {
        if painter.plan().varyings == 0 {
            knots.run.at[0] = x;
            return i32::MAX;
        }
        let end = knots.start(self.program, x);
        if let (true, Some(setup)) = (painter.needs_slopes(), self.setup()) {
            knots.differentiate(painter.plan(), setup, slopes);
            painter.finish_slopes(slopes);
        }
        end
    }

    #[inline(never)]
    fn paint<F: Format>(&self, knots: &mut Knots<N>, mut x: i32, mut pixels: &mut [F]) {
        let (Some(painter), mut slopes) = (Painter::<G, N>::new(self.program, self.constants), Slopes::ZERO) else {
            return;
        };
        while !pixels.is_empty() {
            let end = self.start(&painter, knots, x, &mut slopes);
            let Some(these) = pixels.split_off_mut(..((end - x) as usize).min(pixels.len())) else { return };
            painter.paint(knots, &slopes, these);
            x = end;
        }
    }

    /// For stencil, discarding and several samples.
    #[inline(never)]
    fn general<F: Format>(&self, setup: Setup, tile: &mut Tile<F>) {
        let offsets = if G::MULTISAMPLE { tile.samples } else { Samples::One }.offsets();
        let mut walkers = each!(4, |sample| Spans::new(setup, offsets.get(sample).copied().unwrap_or_default()));
        let (top, bottom, depth) =
            (first_pixel(setup.corner(0)[1]) - 1, first_pixel(setup.corner(2)[1]) + 1, setup.depth());
        // For a sub-pixel. A sliver's steps for a whole pixel wrap.
        let steps = each!(2, |i| depth[3] >> (4 - 4 * i) << 28 | (depth[1 + i] as u32 >> SUBPIXEL) as i32);
        let mut knots = Knots::new(self.program.plan(), setup);
        for y in top.max(self.bounds.top())..bottom.min(self.bounds.bottom()) {
            let (mut samples, mut all) = ([const { (0..0, 0) }; 4], Range { start: i32::MAX, end: i32::MIN });
            for ((sample, walker), [across, down]) in samples.iter_mut().zip(&mut walkers).zip(offsets) {
                let columns = walker.next(y);
                if !columns.is_empty() {
                    all = all.start.min(columns.start)..all.end.max(columns.end);
                }
                *sample = (columns, steps[0].wrapping_mul(*across).wrapping_add(steps[1].wrapping_mul(*down)));
            }
            if !all.is_empty() {
                self.cover(&mut knots, y, all, samples, tile);
            }
        }
    }

    /// A line covers every sample of its pixels.
    #[inline(never)]
    fn line<F: Format>(&self, setup: Setup, tile: &mut Tile<F>) {
        let mut knots = Knots::new(self.program.plan(), setup);
        let last_pixel = self.program.plan().state.rasterizer.last_pixel;
        Line { ends: [setup.corner(0), setup.corner(1)], subpixel_bits: SUBPIXEL, last_pixel }.walk(
            self.bounds,
            &mut |x, y| {
                self.cover(&mut knots, y, x..x + 1, each!(4, |_sample| (x..x + 1, 0)), tile);
            },
        );
    }

    #[inline(never)]
    fn cover<F: Format>(
        &self,
        knots: &mut Knots<N>,
        y: i32,
        columns: Range<i32>,
        samples: [(Range<i32>, i32); 4],
        tile: &mut Tile<F>,
    ) {
        let (Some(setup), Some(painter)) = (self.setup(), Painter::<G, N>::new(self.program, self.constants)) else {
            return;
        };
        let coverage = Coverage {
            depth: evaluate(setup.depth(), 0, y),
            depth_step: setup.depth()[1],
            samples,
            back: setup.is(Shape::Back),
        };
        let (mut x, last, mut slopes) =
            (columns.start.max(self.bounds.left()), columns.end.min(self.bounds.right()), Slopes::ZERO);
        knots.move_to(painter.plan(), setup, columns.start, y);
        while x < last {
            let end = self.start(&painter, knots, x, &mut slopes).min(last);
            let (mut run, mut left) = (Run { may_overshoot: true, ..knots.run }, knots.left_of_piece());
            while x < end {
                let len = left.min(end - x);
                painter.cover(&mut run, &slopes, len as usize, &coverage, tile);
                knots.bend(painter.plan(), &mut run);
                (x, left) = (x + len, PIECE);
            }
        }
    }
}

//! Every other triangle, and lines, from a set-up that any tile can use.

#[cfg(any(baseline_thumb, dsp))]
mod assembly;

use core::ops::Range;

use super::knots::Knots;
use super::paint::{Constants, Coverage, Painter, Run, Slopes};
use super::projected::DEPTH_BITS;
use super::setup::{Setup, evaluate};
use super::spans::Spans;
use super::tile::Tile;
use super::{SUBPIXEL, first_pixel};
use crate::lanes::Scalar;
use crate::math::{barrier, opaque};
use crate::merge::compare;
use crate::primitive::{Line, Shape};
use crate::record::Program;
use crate::state::Compare;
use crate::{Format, Rect, Samples};

/// One set-up being drawn in one tile.
pub struct Large<'a, G, const N: usize> {
    pub program: &'a G,
    pub constants: &'a Constants,
    pub setup: Setup<'a>,
    /// The part of the tile that may be drawn.
    pub bounds: &'a [[i32; 2]; 2],
}

impl<G: Program, const N: usize> Large<'_, G, N> {
    /// With a constant length, if the pipeline is static.
    #[inline(always)]
    fn setup(&self) -> Option<Setup<'_>> {
        self.setup.0.get(..Setup::rows(self.program.plan())).map(Setup)
    }

    /// The rows to draw, if the triangle reaches `margin` rows further each way.
    #[inline(always)]
    fn rows(&self, setup: Setup, margin: i32) -> Range<i32> {
        let (top, bottom) = (first_pixel(setup.corner(0)[1]), first_pixel(setup.corner(1)[1].max(setup.corner(2)[1])));
        (top - margin).max(self.bounds[1][0])..(bottom + margin).min(self.bounds[1][1])
    }

    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub fn draw<F: Format>(&self, tile: &mut Tile<F>) {
        let (Some(setup), Some(painter)) = (self.setup(), Painter::<G, N>::new(self.program, self.constants)) else {
            return;
        };
        #[cfg(any(baseline_thumb, dsp))]
        if const { F::IS_565 && Painter::<G, N>::COMMONEST_LARGE } {
            assembly::draw(&painter, setup, self.bounds[0], self.rows(setup, 0), tile);
            return;
        }
        let mut knots = Knots::new(&painter, setup);
        core::hint::black_box(&mut knots);
        if !G::ONLY_TRIANGLES && setup.is(Shape::Line) {
            self.line(setup, &mut knots, tile);
        } else if painter.is_direct(tile.samples) {
            self.direct(setup, &mut knots, tile);
        } else {
            self.general(setup, &mut knots, tile);
        }
    }

    /// Depth is tested in a pass of its own: that frees registers for the colour pass, and hidden pixels cost no
    /// divide.
    #[inline(always)]
    fn direct<F: Format>(&self, setup: Setup, knots: &mut Knots<N>, tile: &mut Tile<F>) {
        let (plan, mut spans) = (self.program.plan(), Spans::new(setup, [0; 2]));
        for y in self.rows(setup, 0) {
            let columns = spans.next(y);
            let (mut x, end) = (columns.start.max(self.bounds[0][0]), columns.end.min(self.bounds[0][1]));
            if x >= end {
                continue;
            }
            let row = tile.index(0, y);
            knots.move_to(plan, setup, columns, y);
            while x < end {
                let Some(depths) = tile.depth.get_mut((row + x) as usize..(row + end) as usize) else { return };
                let (depth, step) = (evaluate(setup.depth(), x, y), setup.depth()[1]);
                let seen = self.test_run(depths, depth, step);
                if plan.state.color_mask.0 != 0
                    && let Some(pixels @ [_, ..]) = tile.color.get_mut((row + x) as usize..(row + x) as usize + seen)
                {
                    self.paint(knots, [x, y], pixels);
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
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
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
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn test_run(&self, depths: &mut [u16], mut depth: i32, step: i32) -> usize {
        let test = self.program.plan().state.depth;
        let fails = |depth: &mut i32, stored: &mut u16| {
            let passed = super::paint::test_depth(test, *depth >> DEPTH_BITS, stored);
            *depth = opaque(depth.wrapping_add(step));
            barrier();
            !passed
        };
        let (len, mut done) = (depths.len(), 0);
        let deepest = depth.max(depth.wrapping_add(step.wrapping_mul(len as i32 - 1))) >> DEPTH_BITS;
        if test.write && matches!(test.compare, Compare::Less | Compare::LessEqual) && deepest < 0xffff {
            done = cover_far(depths, depth, step);
            depth = depth.wrapping_add(step.wrapping_mul(done as i32));
        }
        let mut rest = depths.get_mut(done..).unwrap_or_default();
        while let Some(four) = rest.split_off_mut(..4) {
            if let Some(hidden) = four.iter_mut().position(|stored| fails(&mut depth, stored)) {
                return len - rest.len() - 4 + hidden;
            }
        }
        len - rest.len() + rest.iter_mut().position(|stored| fails(&mut depth, stored)).unwrap_or(rest.len())
    }

    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn paint<F: Format>(&self, knots: &mut Knots<N>, [mut x, y]: [i32; 2], mut pixels: &mut [F]) {
        let (Some(setup), Some(painter)) = (self.setup(), Painter::<G, N>::new(self.program, self.constants)) else {
            return;
        };
        let (plan, mut run, mut slopes) = (painter.plan(), Run { at: [x, y], ..Run::ZERO }, Slopes::ZERO);
        if const { !Painter::<G, N>::SHORT } {
            while !pixels.is_empty() {
                let end = knots.start(&painter, setup, x, &mut run, &mut slopes);
                let Some(these) = pixels.split_off_mut(..((end - x) as usize).min(pixels.len())) else { return };
                painter.paint_shared(&run, &slopes, these);
                x = end;
            }
            return;
        }
        if plan.varyings == 0 {
            return painter.paint(&mut run, &slopes, pixels);
        }
        knots.seek(self.program, x);
        let knots = core::hint::black_box(knots);
        while !pixels.is_empty() {
            let end = knots.next(plan, x, &mut run);
            let Some(these) = pixels.split_off_mut(..((end - x) as usize).min(pixels.len())) else { return };
            painter.paint(&mut run, &slopes, these);
            x = end;
        }
    }

    /// For stencil, discarding and several samples.
    #[inline(never)]
    fn general<F: Format>(&self, setup: Setup, knots: &mut Knots<N>, tile: &mut Tile<F>) {
        let offsets = if G::MULTISAMPLE { tile.samples } else { Samples::One }.offsets();
        let mut walkers = each!(4, |sample| Spans::new(setup, offsets.get(sample).copied().unwrap_or_default()));
        // For a sub-pixel. A sliver's steps for a whole pixel wrap.
        let depth = setup.depth();
        let steps = each!(2, |i| depth[3] >> (4 - 4 * i) << 28 | (depth[1 + i] as u32 >> SUBPIXEL) as i32);
        for y in self.rows(setup, 1) {
            let (mut samples, mut any) = ([const { (0..0, 0) }; 4], Range { start: i32::MAX, end: i32::MIN });
            // A pixel whose samples are all covered has its centre inside.
            let mut all = -0x8000..0x8000;
            for ((sample, walker), [across, down]) in samples.iter_mut().zip(&mut walkers).zip(offsets) {
                let columns = walker.next(y);
                all = all.start.max(columns.start)..all.end.min(columns.end);
                if !columns.is_empty() {
                    any = any.start.min(columns.start)..any.end.max(columns.end);
                }
                *sample = (columns, steps[0].wrapping_mul(*across).wrapping_add(steps[1].wrapping_mul(*down)));
            }
            if !any.is_empty() {
                knots.move_to(self.program.plan(), setup, all, y);
                self.cover(knots, y, any, samples, tile);
            }
        }
    }

    /// A line covers every sample of its pixels.
    #[inline(never)]
    fn line<F: Format>(&self, setup: Setup, knots: &mut Knots<N>, tile: &mut Tile<F>) {
        let (plan, [[left, right], [top, bottom]]) = (self.program.plan(), *self.bounds);
        let bounds = Rect::new(left as u16, top as u16, (right - left) as u16, (bottom - top) as u16);
        let last_pixel = plan.state.rasterizer.last_pixel;
        Line { ends: [setup.corner(0), setup.corner(1)], subpixel_bits: SUBPIXEL, last_pixel }.walk(
            bounds,
            &mut |x, y| {
                knots.move_to(plan, setup, 0..0, y);
                self.cover(knots, y, x..x + 1, each!(4, |_sample| (x..x + 1, 0)), tile);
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
        let (mut x, last) = (columns.start.max(self.bounds[0][0]), columns.end.min(self.bounds[0][1]));
        let (mut run, mut slopes) = (Run { at: [x, y], ..Run::ZERO }, Slopes::ZERO);
        while x < last {
            let end = knots.start(&painter, setup, x, &mut run, &mut slopes).min(last);
            painter.cover(&run, &slopes, (end - x) as usize, &coverage, tile);
            x = end;
        }
    }
}

/// Stores depths where nothing has been drawn, testing eight pixels at once, and returns how many it did.
#[inline(always)]
fn cover_far(depths: &mut [u16], mut depth: i32, step: i32) -> usize {
    let mut store =
        |stored: &mut u16| (*stored, depth) = ((depth >> DEPTH_BITS) as u16, opaque(depth.wrapping_add(step)));
    let (head, words, _) = bytemuck::pod_align_to_mut::<_, [u32; 4]>(depths);
    let skipped = match head {
        [] => 0,
        [first @ u16::MAX] => {
            store(first);
            1
        }
        _ => return 0,
    };
    let (len, mut rest) = (words.len(), words.iter_mut());
    while let Some(eight) = rest.next() {
        if eight[0] & eight[1] & eight[2] & eight[3] != u32::MAX {
            return skipped + 8 * (len - rest.len() - 1);
        }
        bytemuck::must_cast_mut::<_, [u16; 8]>(eight).iter_mut().for_each(&mut store);
    }
    skipped + 8 * len
}

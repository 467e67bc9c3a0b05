//! Triangles under 32 pixels a side that need no clipping or perspective: all in 32 bits, and set up afresh in each
//! tile.
#![allow(
    clippy::needless_range_loop,
    reason = "a counted loop over varyings unrolls early enough to stay in registers"
)]

#[cfg(any(baseline_thumb, dsp))]
mod assembly;

use core::hint::black_box;

use super::basis::{Basis, Plane};
use super::halves::{Place, x_of, y_of};
use super::integer::{SLOPE_BITS, SMALL_SIDE, slope};
use super::paint::{Coverage, Painter, Run, Slopes};
use super::projected::Vertices;
use super::raster::PixelJob;
use super::slot::Visible;
use super::tile::Tile;
use super::{SUBPIXEL, first_pixel};
use crate::Format;
use crate::math::{barrier, opaque};
use crate::record::{Plan, Program};

/// An edge's x level with the top corner and its step for a sub-pixel down, biased so that a shift gives `first_pixel`.
#[derive(Clone, Copy)]
struct Edge {
    x: i32,
    step: i32,
}

impl Edge {
    /// More than an edge's error, so that a crossing exactly on a pixel centre stays on its left.
    const BIAS: i32 = 2 * SMALL_SIDE;
    const SHIFT: u32 = SLOPE_BITS + SUBPIXEL;
    /// More than any two of its columns can be apart.
    const REACH: usize = 1 << (32 - Self::SHIFT);

    #[inline(always)]
    fn new([x, y]: [i32; 2], [dx, dy]: [i32; 2]) -> Self {
        let step = slope(dx, dy);
        Self { x: (((x + (1 << SUBPIXEL)) << SLOPE_BITS) - Self::BIAS).wrapping_sub(step.wrapping_mul(y)), step }
    }
}

/// What the row loop reads of a triangle. Columns count from the top corner's, and rows are given by their sub-pixels
/// below it. It stays in memory and is never stepped: loading a base and a step costs less than the spills and stores
/// that running sums turn into.
#[repr(C)]
struct Walk<const N: usize> {
    /// Left and right.
    edges: [Edge; 2],
    depth: Plane,
    varyings: [Plane; N],
    /// Where the edge between the lower corners takes over, and where the rows end.
    turn: i32,
    end: i32,
    /// At the top, on the right and on the left.
    corners: [Place; 3],
    /// The rest is the same for every triangle. A span that starts before this index needs no clamping and no checks.
    roomy: usize,
    pitch: i32,
    /// The index of the target's pixel (0, 0).
    origin: i32,
    bounds: [[i32; 2]; 2],
}

impl<const N: usize> Walk<N> {
    #[inline(always)]
    fn new<F: Format>(job: &PixelJob<F>) -> Self {
        // A chip's `memset` takes five times as long as storing these.
        let (zero, tile) = (opaque(0), &job.tile);
        let clamped = job.slot.crosses || job.bounds[0] != job.command.bounds.ranges()[0];
        Self {
            edges: [Edge { x: zero, step: zero }; 2],
            depth: [zero; 3],
            varyings: [[zero; 3]; N],
            turn: zero,
            end: zero,
            corners: [zero; 3],
            roomy: if clamped { 0 } else { tile.depth.len().min(tile.color.len()).saturating_sub(Edge::REACH) },
            pitch: tile.area.width.into(),
            origin: tile.index(0, 0),
            bounds: job.bounds,
        }
    }

    /// Sets up a triangle. If it has a row within the bounds, returns the first and the index of its column 0.
    #[inline(always)]
    fn set_up<G: Program>(
        &mut self,
        painter: &Painter<G, N>,
        vertices: &Vertices,
        visible: &Visible,
    ) -> Option<[i32; 2]> {
        // Read again for each part, which costs a Cortex-M0 less than keeping them.
        let indices = || if cfg!(baseline_thumb) { visible.corners_again() } else { visible.corners() };
        let (plan, at) = (painter.plan(), indices());
        self.corners = each!(3, |k| vertices.place(at[k]));
        let ([a, _, _], sides, [top, bottom]) = (self.corners, Basis::sides(self.corners), self.bounds[1]);
        let row = first_pixel(y_of(a)).max(top);
        let (down, [[_, right], [_, left]]) = ((row << SUBPIXEL) - y_of(a), sides);
        let (turn, end) = if right < left { (right, left) } else { (left, right) };
        let end = end.min((bottom << SUBPIXEL) - y_of(a));
        if down >= end {
            return None;
        }
        (self.turn, self.end) = (turn.min(end), end);
        let (mut down, mut index) = (down, self.origin + row * self.pitch + (x_of(a) >> SUBPIXEL));
        settle!(down, index);
        self.edges[0] = Edge::new([x_of(a) & 15, 0], sides[1]);
        barrier();
        self.edges[1] = Edge::new([x_of(a) & 15, 0], sides[0]);
        barrier();
        let (basis, at) = (Basis::new([x_of(a) & 15, y_of(a)], sides), indices());
        self.depth = basis.depth_plane(each!(3, |k| vertices.depth(at[k])));
        for varying in 0..plan.varyings.min(N) {
            barrier();
            let at = indices();
            self.varyings[varying] = match varying < plan.values {
                true => basis.value_plane(each!(3, |k| vertices.value(at[k], varying)), painter.bias(varying)),
                false => basis.channel_plane(each!(3, |k| vertices.channel(at[k], varying))),
            };
        }
        Some([down, index])
    }

    #[inline(always)]
    fn column(&self) -> i32 {
        x_of(self.corners[0]) >> SUBPIXEL
    }

    /// The edge between the lower corners, and its side.
    #[inline(always)]
    fn lower_edge(&self) -> (Edge, usize) {
        let [top, right, left] = self.corners;
        let (from, to) = if right < left { (right, left) } else { (left, right) };
        let start = [x_of(from) - (x_of(top) & !15), y_of(from) - y_of(top)];
        (Edge::new(start, [x_of(to) - x_of(from), y_of(to) - y_of(from)]), usize::from(right < left))
    }

    /// A row's first column and how many it has, which is less than `Edge::REACH`.
    #[inline(always)]
    fn span(&self, down: i32) -> (i32, i32) {
        let [Edge { x: mut left, step: mut left_step }, Edge { x: mut right, step: mut right_step }] = self.edges;
        load_together!(left, left_step, right, right_step);
        let left = left.wrapping_add(left_step.wrapping_mul(down)) >> Edge::SHIFT;
        (left, (right.wrapping_add(right_step.wrapping_mul(down)) >> Edge::SHIFT) - left)
    }

    /// The depth at a pixel and its step, and the varyings from there on.
    #[inline(always)]
    fn start(&self, plan: &Plan, x: i32, down: i32, run: &mut Run<N>) -> [i32; 2] {
        let at = |&[mut start, mut dy, mut dx]: &Plane, y: i32| {
            load_together!(start, dy, dx);
            let mut value = start.wrapping_add(dy.wrapping_mul(y)).wrapping_add(dx.wrapping_mul(x));
            in_order!(value);
            [value, dx]
        };
        run.at = [self.column() + x, (y_of(self.corners[0]) + down) >> SUBPIXEL];
        for varying in 0..plan.varyings.min(N) {
            let y = if varying < plan.values { down >> SUBPIXEL } else { down };
            [run.varyings[varying], run.steps[varying]] = at(&self.varyings[varying], y);
        }
        at(&self.depth, down)
    }

    #[inline(always)]
    #[allow(unsafe_code, reason = "checking both ends of each span costs 3% of a frame of small triangles")]
    fn draw<G: Program, F: Format>(
        &mut self,
        painter: &Painter<G, N>,
        [mut down, mut index]: [i32; 2],
        slopes: &Slopes<N>,
        tile: &mut Tile<F>,
    ) {
        let (plan, mut run) = (painter.plan(), Run::ZERO);
        loop {
            while down < self.turn {
                'row: {
                    let (mut left, mut len) = self.span(down);
                    if len <= 0 {
                        break 'row;
                    }
                    let mut at = (index + left) as usize;
                    if at >= self.roomy {
                        core::hint::cold_path();
                        let [first, end] = self.bounds[0].map(|edge| edge - self.column());
                        (left, len) = (left.max(first), (left + len).min(end) - left.max(first));
                        at = (index + left) as usize;
                        if len <= 0 || at >= tile.depth.len() || len as usize > tile.depth.len() - at {
                            break 'row;
                        }
                    }
                    let (range, [depth, step]) = (at..at + len as usize, self.start(plan, left, down, &mut run));
                    // SAFETY: the arrays are of one length. The span is not empty, and either it was checked against
                    // that length, or it starts more than `Edge::REACH` before it.
                    let (colors, depths) =
                        unsafe { (tile.color.get_unchecked_mut(range.clone()), tile.depth.get_unchecked_mut(range)) };
                    if const { Painter::<G, N>::SHORT } {
                        self.paint(painter, &mut run, slopes, [depth, step], depths, colors);
                    } else if painter.is_direct(tile.samples) {
                        painter.test_and_paint(&mut run, slopes, [depth, step], depths, colors);
                    } else {
                        painter.cover(&run, slopes, len as usize, &Coverage::whole(run.at[0], depth, step), tile);
                    }
                }
                barrier();
                (down, index) = (opaque(down + (1 << SUBPIXEL)), index + self.pitch);
            }
            if down >= self.end {
                return;
            }
            self.turn = self.end;
            let (edge, side) = self.lower_edge();
            self.edges[side] = edge;
            barrier();
        }
    }

    #[inline(always)]
    fn paint<G: Program, F: Format>(
        &self,
        painter: &Painter<G, N>,
        run: &mut Run<N>,
        slopes: &Slopes<N>,
        [mut depth, mut step]: [i32; 2],
        depths: &mut [u16],
        colors: &mut [F],
    ) {
        let plan = painter.plan();
        for (color, stored) in colors.iter_mut().zip(depths) {
            if painter.test(depth, stored) {
                painter.pixel(run, slopes, color);
            }
            barrier();
            // With several varyings their steps would be spilled anyway, and here they need no storing first.
            if plan.varyings > 1 || cfg!(baseline_thumb) {
                step = self.depth[2];
                for varying in 0..plan.varyings.min(N) {
                    run.steps[varying] = self.varyings[varying][2];
                }
            }
            depth = depth.wrapping_add(step);
            run.advance(plan);
        }
    }
}

/// Draws the small triangles of a list until a large primitive is next, and returns how many primitives are left.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn draw<G: Program, F: Format, const N: usize>(program: &G, job: &mut PixelJob<F>, list: &[Visible]) -> usize {
    let vertices = Vertices::new(
        program.plan(),
        job.command.integer_vertices,
        job.slot.vertices,
        job.command.draw.mesh,
        job.slot.first_vertex,
    );
    let (Some(painter), Some(vertices)) = (Painter::<G, N>::new(program, job.constants), vertices) else { return 0 };
    let (mut slopes, mut list, rows) = (Slopes::ZERO, list.iter(), job.rows);
    let (mut walk, mut tile) = (Walk::<N>::new(job), job.tile.reborrow());
    if tile.color.len() != tile.depth.len() {
        return 0;
    }
    #[cfg(any(baseline_thumb, dsp))]
    if const { F::IS_565 && Painter::<G, N>::COMMONEST } {
        return assembly::draw(&walk, &painter, &vertices, tile, rows, list.as_slice());
    }
    black_box(&mut walk);
    while let Some(next) = Visible::next_in(&mut list, rows) {
        if next.corners & Visible::LARGE != 0 {
            return list.len() + 1;
        }
        let Some(first) = walk.set_up(&painter, &vertices, next) else { continue };
        if painter.needs_slopes() {
            for varying in 0..painter.plan().values.min(N) {
                [_, slopes.changes[1][varying], slopes.changes[0][varying]] = walk.varyings[varying];
            }
            painter.finish_slopes(&mut slopes);
        }
        barrier();
        walk.draw(&painter, first, &slopes, &mut tile);
    }
    0
}

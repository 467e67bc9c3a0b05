//! Triangles under 45 pixels a side that need no clipping or perspective: all in 32 bits, and set up afresh in each
//! tile.
#![allow(
    clippy::needless_range_loop,
    reason = "a counted loop over varyings unrolls early enough to stay in registers"
)]

use core::hint::black_box;

use bytemuck::{Pod, Zeroable};

use super::integer::{Reciprocal, SLOPE_BITS, SMALL_SIDE, mul_shr, slope};
use super::paint::{CHANNEL_BITS, Constants, Coverage, Painter, Run, Slopes};
use super::slot::{DEPTH_BITS, Vertex};
use super::tile::Tile;
use super::{SUBPIXEL, first_pixel};
use crate::Format;
use crate::math::barrier;
use crate::record::{Plan, Program};

/// A value at pixel (0, 0) modulo 2^32, and its steps for a pixel down and for one across.
pub type Plane = [i32; 3];

/// What a small triangle's planes share.
#[repr(C)]
pub struct Basis {
    /// The other two corners, from the top one.
    sides: [[i32; 2]; 2],
    /// `2^31 / area`, which keeps 12 bits. It is rounded towards zero, which pulls each value towards the top corner's.
    /// So no covered pixel overshoots and nothing is clamped, even where a sliver's steps wrap.
    inverse: i32,
    top: [i32; 2],
}

impl Basis {
    /// The corners are sorted from the top down.
    #[inline(always)]
    pub fn new([a, b, c]: [[i32; 2]; 3]) -> Self {
        let sides = [[b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]]];
        let area = sides[0][0] * sides[1][1] - sides[1][0] * sides[0][1];
        let inverse =
            if cfg!(baseline_thumb) { inverse_by_table(area) } else { i32::MAX.checked_div(area).unwrap_or(0) };
        Self { sides, inverse, top: a }
    }

    /// The steps across and down, times 2^31, shifted right.
    #[inline(always)]
    pub fn steps(&self, [v0, v1, v2]: [i32; 3], shift: u32) -> [i32; 2] {
        let (d1, d2, [[x1, y1], [x2, y2]]) = (v1.wrapping_sub(v0), v2.wrapping_sub(v0), self.sides);
        let sums = [
            d1.wrapping_mul(y2).wrapping_sub(d2.wrapping_mul(y1)),
            d2.wrapping_mul(x1).wrapping_sub(d1.wrapping_mul(x2)),
        ];
        each!(2, |i| mul_shr(sums[i], self.inverse, shift))
    }

    /// For whole numbers, which get `bits` fraction bits and a half. It is exact modulo 2^32.
    #[inline(always)]
    pub fn whole_plane(&self, values: [i32; 3], bits: u32) -> Plane {
        let [dx, dy] = self.steps(values, 31 - bits);
        let start = (values[0] << bits | 1 << (bits - 1)).wrapping_sub(dx.wrapping_mul(self.top[0]));
        [start.wrapping_sub(dy.wrapping_mul(self.top[1])), dy << SUBPIXEL, dx << SUBPIXEL]
    }

    /// For values that have their fraction bits already. It is rounded at the pixel of the top corner.
    #[inline(always)]
    fn value_plane(&self, values: [i32; 3]) -> Plane {
        let ([dx, dy], [x, y]) = (self.steps(values, 31 - SUBPIXEL), self.top);
        let within = dx.wrapping_mul(x & 15).wrapping_add(dy.wrapping_mul(y & 15)) >> SUBPIXEL;
        let start = values[0].wrapping_sub(within).wrapping_sub(dx.wrapping_mul(x >> SUBPIXEL));
        [start.wrapping_sub(dy.wrapping_mul(y >> SUBPIXEL)), dy, dx]
    }
}

/// `(2^31 - 1) / area` without a divide: an estimate that is never too high, improved until it is exact.
#[inline(always)]
fn inverse_by_table(area: i32) -> i32 {
    let n = area.unsigned_abs().max(1);
    let Reciprocal { mantissa, zeros } = Reciprocal::new(n);
    let low = ((mantissa - 2) << 15) >> (31 - zeros);
    let mut inverse =
        low + (super::integer::mul_q16((i32::MAX as u32 - low * n) as i32, mantissa - 2) as u32 >> (31 - zeros));
    while (inverse + 1) * n < 1 << 31 {
        barrier();
        inverse += 1;
    }
    if area < 0 { -(inverse as i32) } else { inverse as i32 }
}

/// An edge's x at row 0 and its step, counted from the top corner's column, and biased so that a shift gives
/// `first_pixel`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Edge {
    x: i32,
    step: i32,
}

impl Edge {
    /// More than an edge's error, so that a crossing exactly on a pixel centre stays on its left.
    const BIAS: i32 = SMALL_SIDE + 8;

    #[inline(always)]
    fn new([x, y]: [i32; 2], dx: i32, dy: i32) -> Self {
        let slope = slope(dx, dy);
        let start = ((x + (1 << SUBPIXEL)) << SLOPE_BITS).wrapping_sub(Self::BIAS);
        Self { x: start.wrapping_sub(slope.wrapping_mul(y)), step: slope << SUBPIXEL }
    }

    #[inline(always)]
    fn column(&self, row: i32) -> i32 {
        self.x.wrapping_add(self.step.wrapping_mul(row)) >> (SLOPE_BITS + SUBPIXEL)
    }
}

/// What the row loop reads of a triangle. It stays in memory and is never stepped: loading a base and a step costs
/// less than the spills and stores that running sums turn into.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Walk {
    /// Left and right.
    edges: [Edge; 2],
    /// The top corner's column.
    column: i32,
    depth: Plane,
    /// At row `rows[1]`, it replaces edge `short_side`.
    lower: Edge,
    short_side: u32,
    rows: [i32; 3],
}

impl Walk {
    /// With the planes of `N` varyings, which follow it.
    pub const fn words<const N: usize>() -> usize {
        size_of::<Self>() / 4 + 3 * N
    }

    #[inline(always)]
    pub fn split<const N: usize>(words: &mut [i32]) -> Option<(&mut Self, &mut [Plane; N])> {
        let (walk, planes) = words.split_first_chunk_mut::<{ size_of::<Self>() / 4 }>()?;
        Some((bytemuck::must_cast_mut(walk), planes.as_chunks_mut().0.first_chunk_mut()?))
    }

    /// Sets up the part of a triangle between two rows, and returns whether there is any. Its corners are sorted
    /// from the top down.
    #[inline(always)]
    pub fn set_up<const N: usize>(
        &mut self,
        planes: &mut [Plane; N],
        plan: &Plan,
        corners: [Vertex; 3],
        limits: &[i32; 2],
    ) -> bool {
        let [first, middle, end] = each!(3, |k| first_pixel(corners[k].y()));
        let (first, end) = (first.max(limits[0]), end.min(limits[1]));
        if first >= end {
            return false;
        }
        self.rows = [first, middle.min(end), end];
        barrier();
        let basis = Basis::new(each!(3, |k| [corners[k].x(), corners[k].y()]));
        let ([[x1, y1], [x2, y2]], start) = (basis.sides, [basis.top[0] & 15, basis.top[1]]);
        (self.column, self.short_side) = (basis.top[0] >> SUBPIXEL, (basis.inverse.wrapping_neg() as u32 >> 31));
        self.edges[1 - self.short_side as usize] = Edge::new(start, x2, y2);
        if middle > first {
            self.edges[self.short_side as usize & 1] = Edge::new(start, x1, y1);
        }
        if middle < end {
            self.lower = Edge::new([start[0] + x1, start[1] + y1], x2 - x1, y2 - y1);
        }
        barrier();
        self.depth = basis.whole_plane(each!(3, |k| corners[k].depth()), DEPTH_BITS);
        for varying in 0..plan.varyings.min(N) {
            barrier();
            planes[varying] = match varying < plan.values {
                true => basis.value_plane(each!(3, |k| corners[k].value(varying))),
                false => basis.whole_plane(each!(3, |k| corners[k].channel(plan, varying)), CHANNEL_BITS),
            };
        }
        true
    }
}

/// Where the row loop finds a pixel, and the columns that it may draw.
#[repr(C)]
pub struct Columns {
    pub limits: [i32; 2],
    /// The index of pixel (0, 0), and of the one below that.
    pub origin: i32,
    pub pitch: i32,
}

/// Draws triangles that are set up. Several at a time, out of line, so that set-up does not compete for its registers.
#[inline(never)]
pub fn draw<G: Program, F: Format, const N: usize>(
    program: &G,
    constants: &Constants,
    walks: &mut [i32],
    columns: &Columns,
    tile: &mut Tile<F>,
) {
    let (walks, columns, plan) = (black_box(walks), black_box(columns), program.plan());
    let Some(painter) = Painter::<G, N>::new(program, constants) else { return };
    let (direct, mut run, mut slopes) = (painter.is_direct(tile.samples), Run::ZERO, Slopes::ZERO);
    if tile.color.len() != tile.depth.len() {
        return;
    }
    for words in walks.chunks_exact_mut(Walk::words::<N>()) {
        let Some((walk, planes)) = Walk::split::<N>(words) else { return };
        if painter.needs_slopes() {
            for varying in 0..plan.values.min(N) {
                [_, slopes.changes[1][varying], slopes.changes[0][varying]] = planes[varying];
            }
            painter.finish_slopes(&mut slopes);
        }
        let mut row = walk.rows[0] - 1;
        loop {
            row += 1;
            barrier();
            if row >= walk.rows[1] {
                if row >= walk.rows[2] {
                    break;
                }
                (walk.edges[walk.short_side as usize & 1], walk.rows[1]) = (walk.lower, walk.rows[2]);
            }
            let [left, right] = each!(2, |side| walk.column + walk.edges[side].column(row));
            if left >= right {
                continue;
            }
            let (left, right, index) =
                (left.max(columns.limits[0]), right.min(columns.limits[1]), columns.origin + row * columns.pitch);
            let (at, end) = ((index + left) as usize, (index + right) as usize);
            if left >= right || end > tile.depth.len() || at >= end {
                continue;
            }
            barrier();
            let start =
                |[start, dy, dx]: Plane| start.wrapping_add(dy.wrapping_mul(row)).wrapping_add(dx.wrapping_mul(left));
            let mut depth = start(walk.depth);
            run.at = [left, row];
            for varying in 0..plan.varyings.min(N) {
                (run.varyings[varying], run.steps[varying]) = (start(planes[varying]), planes[varying][2]);
            }
            if !direct {
                let (samples, depth_step) = ([(i32::MIN..i32::MAX, 0), (0..0, 0), (0..0, 0), (0..0, 0)], walk.depth[2]);
                let coverage = Coverage {
                    depth: depth.wrapping_sub(depth_step.wrapping_mul(left)),
                    depth_step,
                    samples,
                    back: false,
                };
                painter.cover(&mut run, &slopes, end - at, &coverage, tile);
                continue;
            }
            let depth_step = walk.depth[2];
            for (color, stored) in tile.color[at..end].iter_mut().zip(&mut tile.depth[at..end]) {
                if painter.test(depth, stored) {
                    painter.pixel(&run, &slopes, color);
                }
                barrier();
                // With several varyings their steps would be spilled anyway, and here they need no storing first.
                if plan.varyings > 1 {
                    for varying in 0..plan.varyings.min(N) {
                        run.steps[varying] = planes[varying][2];
                    }
                }
                depth = depth.wrapping_add(if plan.varyings > 1 { walk.depth[2] } else { depth_step });
                run.advance(plan);
            }
        }
    }
}

#[test]
fn the_table_inverse_is_exact() {
    for area in (1..1 << 19).flat_map(|area| [area, -area]) {
        assert_eq!(inverse_by_table(area), i32::MAX / area, "{area}");
    }
}

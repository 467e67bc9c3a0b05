//! Triangles under 62 pixels a side that need no clipping or perspective: all in 32 bits, and set up afresh in each tile.

use core::hint::black_box;

use super::integer::{Reciprocal, SLOPE_BITS, SMALL_SIDE, mul_shr, slope};
use super::paint::{Constants, Coverage, Painter, Run, Slopes};
use super::slot::{DEPTH_BITS, Vertex};
use super::tile::Tile;
use super::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::record::{MAX_VARYINGS, Program};
use crate::{Format, Rect};

/// `side` is the longer of its box, and `area` twice its area, in sub-pixels. Its inverse then keeps 12 bits.
#[inline(always)]
pub fn is_small(side: i32, area: i32) -> bool {
    side < SMALL_SIDE && area.unsigned_abs() < 1 << 19
}

/// A value at the anchor, and its steps for a pixel down and for one across.
pub type Plane = [i32; 3];

/// What a small triangle's planes share. They are anchored to the pixel of its top corner, which no tile can move.
pub struct Basis {
    /// The other two corners, from the top one.
    sides: [[i32; 2]; 2],
    /// The top corner, from the anchor.
    offset: [i32; 2],
    /// `2^30 / area`, rounded towards zero, which pulls each value towards the top corner's. So no covered pixel
    /// overshoots and nothing is clamped, even where a sliver's steps wrap.
    inverse: i32,
}

impl Basis {
    /// The corners are sorted from the top down.
    #[inline(always)]
    pub fn new([a, b, c]: [[i32; 2]; 3]) -> Self {
        let sides = [[b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]]];
        let area = sides[0][0] * sides[1][1] - sides[1][0] * sides[0][1];
        let inverse = if cfg!(baseline_thumb) {
            inverse_by_table(area)
        } else {
            ((1 << 30) - 1i32).checked_div(area).unwrap_or(0)
        };
        Self { sides, offset: each!(i in 2 => a[i] & ((1 << SUBPIXEL) - 1)), inverse }
    }

    /// The two sums that the inverse turns into steps, across and down.
    #[inline(always)]
    fn numerators(&self, [v0, v1, v2]: [i32; 3]) -> [i32; 2] {
        let (d1, d2, [[x1, y1], [x2, y2]]) = (v1.wrapping_sub(v0), v2.wrapping_sub(v0), self.sides);
        [d1.wrapping_mul(y2).wrapping_sub(d2.wrapping_mul(y1)), d2.wrapping_mul(x1).wrapping_sub(d1.wrapping_mul(x2))]
    }

    /// For whole numbers, which get `bits` fraction bits and a half. It is exact modulo 2^32.
    #[inline(always)]
    pub fn whole_plane(&self, values: [i32; 3], bits: u32) -> Plane {
        let numerators = self.numerators(values);
        let [dx, dy] = each!(i in 2 => mul_shr(numerators[i], self.inverse, 30 - bits));
        let start = (values[0] << bits | 1 << (bits - 1)).wrapping_sub(dx.wrapping_mul(self.offset[0]));
        [start.wrapping_sub(dy.wrapping_mul(self.offset[1])), dy << SUBPIXEL, dx << SUBPIXEL]
    }

    /// For values that have their fraction bits already.
    #[inline(always)]
    fn value_plane(&self, values: [i32; 3]) -> Plane {
        let numerators = self.numerators(values);
        let [dx, dy] = each!(i in 2 => mul_shr(numerators[i], self.inverse, 30 - SUBPIXEL));
        let back = dx.wrapping_mul(self.offset[0]).wrapping_add(dy.wrapping_mul(self.offset[1]));
        [values[0].wrapping_sub(back >> SUBPIXEL), dy, dx]
    }
}

/// `(2^30 - 1) / area` without a divide: an estimate that is never too high, improved until it is exact.
#[inline(always)]
fn inverse_by_table(area: i32) -> i32 {
    let n = area.unsigned_abs().max(1);
    let Reciprocal { mantissa, zeros } = Reciprocal::new(n);
    let low = ((mantissa - 2) << 14) >> (31 - zeros);
    let mut inverse =
        low + (super::integer::mul_q16(((1 << 30) - 1 - low * n) as i32, mantissa - 2) as u32 >> (31 - zeros));
    while (inverse + 1) * n < 1 << 30 {
        barrier();
        inverse += 1;
    }
    if area < 0 { -(inverse as i32) } else { inverse as i32 }
}

/// An edge's x at the anchor's row, and its step, biased so that a shift gives `first_pixel`.
#[derive(Clone, Copy)]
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

/// What the row loop reads, with rows and columns counted from the anchor. It stays in memory and is never stepped:
/// loading a base and a step costs less than the spills and stores that running sums turn into.
#[repr(C)]
pub struct Walk {
    /// Left, right, and the lower short edge, which at row `middle` replaces edge `short_side`.
    edges: [Edge; 3],
    middle: i32,
    end: i32,
    short_side: usize,
    columns: [i32; 2],
    /// The anchor's index in the tile.
    index: i32,
    pitch: i32,
    anchor: [i32; 2],
    /// Depth, then the varyings.
    planes: [Plane; 1 + MAX_VARYINGS],
    slopes: Slopes,
}

impl Walk {
    pub const ZERO: Self = Self {
        edges: [Edge { x: 0, step: 0 }; 3],
        middle: 0,
        end: 0,
        short_side: 0,
        columns: [0; 2],
        index: 0,
        pitch: 0,
        anchor: [0; 2],
        planes: [[0; 3]; 1 + MAX_VARYINGS],
        slopes: Slopes::ZERO,
    };

    /// Draws the part of a triangle in `bounds`. Its corners are sorted from the top down.
    #[inline(always)]
    pub fn draw<G: Program, F: Format>(
        &mut self,
        program: &G,
        constants: &Constants,
        corners: [Vertex; 3],
        bounds: Rect,
        tile: &mut Tile<F>,
    ) {
        let (plan, [a, b, c]) = (program.plan(), corners);
        let (left, top) = (a.x() >> SUBPIXEL, a.y() >> SUBPIXEL);
        let first = first_pixel(a.y()).max(bounds.top()) - top;
        self.end = first_pixel(c.y()).min(bounds.bottom()) - top;
        if first >= self.end {
            return;
        }
        self.middle = (first_pixel(b.y()) - top).max(first);
        (self.columns, self.anchor) = ([bounds.left() - left, bounds.right() - left], [left, top]);
        (self.index, self.pitch) = (tile.index(left, top), tile.area.width.into());
        barrier();

        let basis = Basis::new(each!(k in 3 => [corners[k].x(), corners[k].y()]));
        let ([[x1, y1], [x2, y2]], start) = (basis.sides, basis.offset);
        let short_side = usize::from(basis.inverse > 0);
        self.short_side = short_side;
        self.edges[1 - short_side] = Edge::new(start, x2, y2);
        self.edges[short_side] = Edge::new(start, x1, y1);
        self.edges[2] = Edge::new([start[0] + x1, start[1] + y1], x2 - x1, y2 - y1);
        barrier();
        self.planes[0] = basis.whole_plane(each!(k in 3 => corners[k].depth()), DEPTH_BITS);
        for varying in 0..plan.varyings.min(MAX_VARYINGS) {
            barrier();
            self.planes[1 + varying] = match varying < plan.values {
                true => basis.value_plane(each!(k in 3 => corners[k].value(varying))),
                false => basis.whole_plane(each!(k in 3 => corners[k].channel(plan, varying)), 24),
            };
        }
        self.rows(program, constants, first, tile);
    }

    /// Kept out of line so that the set-up does not compete for its registers.
    #[inline(never)]
    fn rows<G: Program, F: Format>(&mut self, program: &G, constants: &Constants, mut row: i32, tile: &mut Tile<F>) {
        let (walk, plan) = (black_box(self), program.plan());
        let Some(painter) = Painter::new::<F>(program, constants) else { return };
        if painter.needs_slopes() {
            for varying in 0..plan.values.min(MAX_VARYINGS) {
                [_, walk.slopes.changes[1][varying], walk.slopes.changes[0][varying]] = walk.planes[1 + varying];
            }
            painter.finish_slopes(&mut walk.slopes);
        }
        let (direct, mut run) = (painter.is_direct(tile.samples), Run::ZERO);
        loop {
            if row == walk.middle {
                walk.edges[walk.short_side & 1] = walk.edges[2];
            }
            let (left, right) =
                (walk.edges[0].column(row).max(walk.columns[0]), walk.edges[1].column(row).min(walk.columns[1]));
            if left < right {
                let at = |[start, dy, dx]: Plane| {
                    (start.wrapping_add(dy.wrapping_mul(row)).wrapping_add(dx.wrapping_mul(left)), dx)
                };
                let (mut depth, depth_step) = at(walk.planes[0]);
                run.at = [walk.anchor[0] + left, walk.anchor[1] + row];
                for varying in 0..plan.varyings.min(MAX_VARYINGS) {
                    barrier();
                    (run.varyings[varying], run.steps[varying]) = at(walk.planes[1 + varying]);
                }
                if direct {
                    let index = walk.index + row * walk.pitch;
                    let span = (index + left) as usize..(index + right) as usize;
                    let (Some(colors), Some(depths)) = (tile.color.get_mut(span.clone()), tile.depth.get_mut(span))
                    else {
                        return;
                    };
                    for (color, stored) in colors.iter_mut().zip(depths) {
                        if painter.test(depth, stored) {
                            painter.pixel(&run, &walk.slopes, color);
                        }
                        depth = depth.wrapping_add(depth_step);
                        run.advance(plan, 1);
                        barrier();
                    }
                } else {
                    let samples = [(i32::MIN..i32::MAX, 0), (0..0, 0), (0..0, 0), (0..0, 0)];
                    let coverage = Coverage {
                        depth: depth.wrapping_sub(depth_step.wrapping_mul(run.at[0])),
                        depth_step,
                        samples,
                        back: false,
                    };
                    painter.cover(&mut run, &walk.slopes, right - left, &coverage, tile);
                }
            }
            barrier();
            row += 1;
            if row >= walk.end {
                return;
            }
        }
    }
}

#[test]
fn the_table_inverse_is_exact() {
    for area in (1..1 << 19).flat_map(|area| [area, -area]) {
        assert_eq!(inverse_by_table(area), ((1 << 30) - 1) / area, "{area}");
    }
}

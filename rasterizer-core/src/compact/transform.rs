//! An instance's matrix in integers, for packed positions and cluster bounds.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::arena::Rows;
use super::integer::{Reciprocal, mul_q18};
use super::slot::{VertexMut, inverse_w};
use super::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::primitive::Mapping;
use crate::{Cluster, Rect};

const X: usize = 0;
const Y: usize = 1;
/// `w - z`, which a perspective camera keeps small, and so can hold with more precision than z.
const NEARNESS: usize = 2;
const W: usize = 3;

/// A smaller w is left to floats.
const LEAST_W: i32 = 1 << 18;
/// The shifts of rows that have the same gain as w.
const SHIFTS: [u32; 2] = [14, 13];
/// Half the guard band, in sub-pixels.
const GUARD: i32 = 1024 << SUBPIXEL;

/// From steps of a mesh's grid to guard space. Each row has its own power of two, so that its results just stay
/// under 2^30 over the whole grid.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    rows: [[i32; 4]; 4],
    /// For x and y, and for nearness: what a product with a reciprocal's mantissa is shifted by, before its zeros are
    /// taken off.
    shifts: [u32; 2],
    /// Twice the centre of guard space, plus one for rounding.
    center: [i32; 2],
    far: u32,
    depth_range: u32,
    /// The length of each row.
    norms: [u32; 4],
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent.clamp(-126, 127) + 127) << 23) as u32)
}

impl Transform {
    /// `eye` is homogeneous. `None` if the matrix is not finite.
    #[inline(never)]
    pub fn new(to_guard: &Mat4, eye: Vec4, mapping: &Mapping) -> Option<Self> {
        // Rounding the coefficients leaves no error at the point nearest to the eye, where it would show most.
        let anchor =
            if eye.w == 0.0 { [32768; 3] } else { (eye.truncate() * (1.0 / eye.w)).to_array().map(|at| at as u16) };
        let mut rows = to_guard.transpose().to_cols_array_2d();
        rows[NEARNESS] = (Vec4::from(rows[W]) - Vec4::from(rows[NEARNESS])).into();
        let mut gains = [0; 4];
        for (gain, row) in gains.iter_mut().zip(&rows) {
            let linear = Vec3::from_slice(row);
            let reach =
                ((row[3] + linear.element_sum() * 32768.0).abs() + linear.abs().element_sum() * 32768.0) * 1.001;
            if !reach.is_finite() {
                return None;
            }
            *gain = 29 + 127 - (reach.to_bits() >> 23) as i32;
            barrier();
        }
        let flat = gains[X].min(gains[Y]);
        gains = [flat, flat, gains[NEARNESS], gains.into_iter().fold(100, i32::min)];

        let mut transform = Self::zeroed();
        for (at, row) in rows.iter().enumerate() {
            let extra = (gains[at] - gains[W]).min(12);
            let row = Vec4::from(*row) * power_of_two(gains[W] + extra);
            let (mut at_anchor, mut constant, mut square) = (row.w, 0i32, 0u32);
            for axis in 0..3 {
                let coefficient = (row[axis] + 0.5f32.copysign(row[axis])) as i32;
                transform.rows[at][axis] = coefficient;
                at_anchor += row[axis] * f32::from(anchor[axis]);
                constant = constant.wrapping_sub(coefficient.wrapping_mul(anchor[axis].into()));
                square = square.saturating_add(coefficient.unsigned_abs().saturating_pow(2));
                barrier();
            }
            transform.rows[at][3] = constant.wrapping_add(at_anchor as i32);
            transform.norms[at] = super::light::square_root(square) + 1;
            if at != W {
                transform.shifts[at / 2] = SHIFTS[at / 2] + extra as u32;
            }
        }
        let [near, far] = mapping.depth.map(|depth| (depth * 65535.0 + 0.5) as u32);
        let center = mapping.center.map(|center| 2 * center + 1);
        Some(Self { center, far, depth_range: far.wrapping_sub(near), ..transform })
    }

    #[inline(always)]
    fn row(&self, row: usize, [x, y, z]: [i32; 3]) -> i32 {
        let [a, b, c, d] = self.rows[row];
        d.wrapping_add(a.wrapping_mul(x)).wrapping_add(b.wrapping_mul(y)).wrapping_add(c.wrapping_mul(z))
    }

    /// For x and y in half sub-pixels from the centre; for nearness with 16 fraction bits.
    #[inline(always)]
    fn divide(&self, row: usize, value: i32, by: Reciprocal) -> i32 {
        mul_q18(value, by.mantissa).wrapping_shr(self.shifts[row / 2].wrapping_sub(by.zeros))
    }

    /// Projects a vertex, unless it is outside the guard band or the depth range, or too near for integers.
    #[inline(always)]
    pub fn project(&self, position: &[u16; 3], to: &mut VertexMut) -> bool {
        let position = each!(3, |i| i32::from(position[i]));
        let w = self.row(W, position);
        if w < LEAST_W {
            return false;
        }
        let by = Reciprocal::new(w as u32);
        let nearness = self.divide(NEARNESS, self.row(NEARNESS, position), by) as u32;
        if nearness > 1 << 16 {
            return false;
        }
        let depth = self.far.wrapping_sub((nearness.wrapping_mul(self.depth_range) + 0x8000) >> 16);
        to.set_depth(depth as u16, inverse_w(by));
        // A row at a time, so that the matrix is read in place and nothing spills.
        barrier();
        let x = self.divide(X, self.row(X, position), by);
        barrier();
        let y = self.divide(Y, self.row(Y, position), by);
        to.set_place(x.wrapping_add(self.center[0]) >> 1, y.wrapping_add(self.center[1]) >> 1);
        (x.wrapping_add(2 * GUARD) | y.wrapping_add(2 * GUARD)) as u32 >> (12 + SUBPIXEL) == 0
    }

    /// The position in guard space, for clipping. Its scale gives 1/w the exponent that `project` gives it.
    #[inline(never)]
    pub fn floats(&self, position: &[u16; 3]) -> [f32; 4] {
        let mut out = [0.0; 4];
        for (row, out) in out.iter_mut().enumerate() {
            let extra = if row == W { 0 } else { self.shifts[row / 2].wrapping_sub(SHIFTS[row / 2]) };
            *out = self.row(row, position.map(i32::from)) as f32 * power_of_two(-2 - extra as i32);
            barrier();
        }
        [out[X], out[Y], out[W] - out[NEARNESS], out[W]]
    }

    /// The rows of `within` that a cluster's sphere can touch.
    #[inline(always)]
    pub fn rows(&self, cluster: &Cluster, within: Rect) -> Rows {
        let center = cluster.center.map(i32::from);
        let range = |row: usize| {
            let (at, reach) = (self.row(row, center), self.norms[row].wrapping_mul(cluster.radius.into()));
            [at.saturating_sub_unsigned(reach).max(-1 << 30), at.saturating_add_unsigned(reach).min(1 << 30)]
        };
        let [near, far] = range(W);
        if far < LEAST_W {
            return if far < 0 { Rows::NONE } else { Rows::of(within) };
        }
        let (near, far) = ((near >= LEAST_W).then(|| Reciprocal::new(near as u32)), Reciprocal::new(far as u32));
        let [[left, right], [top, bottom]] = each!(2, |axis| {
            let ends = range(axis);
            each!(2, |end| match (ends[end] < 0) == (end == 0) {
                true => near.map_or(if end == 0 { -GUARD } else { GUARD }, |near| self.pixel(axis, ends[end], near)),
                false => self.pixel(axis, ends[end], far),
            })
        });
        let (top, bottom) = ((top - 1).max(within.top()), (bottom + 1).min(within.bottom()));
        if top < bottom && left - 1 < within.right() && right + 1 > within.left() {
            Rows::new(top, bottom)
        } else {
            Rows::NONE
        }
    }

    #[inline(always)]
    fn pixel(&self, axis: usize, value: i32, by: Reciprocal) -> i32 {
        first_pixel((self.divide(axis, value, by) + self.center[axis]) >> 1)
    }
}

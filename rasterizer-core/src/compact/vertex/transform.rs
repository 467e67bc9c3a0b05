//! An instance's matrix in integers, for packed positions and cluster bounds.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use crate::compact::cache::Rows;
use crate::compact::halves::{Halves, Native, Row};
use crate::compact::integer::Reciprocal;
use crate::compact::projected::{DEPTH_BITS, UNPROJECTED, VertexMut, inverse_w};
use crate::compact::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::primitive::{Mapping, Number};
use crate::{Cluster, Rect};

const X: usize = 0;
const Y: usize = 1;
/// `w - z`, which a perspective camera keeps small, and so can hold with more precision than z.
const NEARNESS: usize = 2;
const W: usize = 3;

/// A smaller w is left to floats.
const LEAST_W: i32 = 1 << 18;
/// The shifts of rows that have the same gain as w.
const SHIFTS: [u32; 2] = [1, 0];
/// Half the guard band, in sub-pixels.
const GUARD: i32 = 1024 << SUBPIXEL;

/// From steps of a mesh's grid to guard space. Each row has its own power of two, so that its results just stay
/// under 2^30 over the whole grid.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    rows: [Row; 4],
    /// For x and y, and for nearness: what a quotient is shifted by.
    shifts: [u32; 2],
    /// Twice the centre of guard space, plus one for rounding.
    center: [i32; 2],
    near: u32,
    depth_range: u32,
    /// The length of each row.
    norms: [u32; 4],
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent.clamp(-126, 127) + 127) << 23) as u32)
}

impl Transform {
    /// `eye` is homogeneous. Returns whether the matrix is finite.
    #[inline(never)]
    pub fn set(&mut self, to_guard: &Mat4, eye: &Vec4, mapping: &Mapping) -> bool {
        // Rounding the coefficients leaves no error at the point nearest to the eye, where it would show most.
        let (mut anchor, scale) = ([32768; 3], 1.0 / eye.w);
        if eye.w != 0.0 {
            for (to, along) in anchor.iter_mut().zip(eye.as_ref()) {
                *to = ((along * scale) as i32).clamp(0, 65535);
                barrier();
            }
        }
        let (mut rows, mut gains) = (to_guard.transpose().to_cols_array_2d(), [0; 4]);
        let ws = rows[W];
        for (nearness, w) in rows[NEARNESS].iter_mut().zip(&ws) {
            *nearness = w - *nearness;
            barrier();
        }
        for (gain, &[x, y, z, constant]) in gains.iter_mut().zip(&rows) {
            let reach = ((constant + (x + y + z) * 32768.0).abs() + (x.abs() + y.abs() + z.abs()) * 32768.0) * 1.001;
            if !reach.is_finite() {
                return false;
            }
            *gain = 29 + 127 - (reach.to_bits() >> 23) as i32;
            barrier();
        }
        let flat = gains[X].min(gains[Y]);
        gains = [flat, flat, gains[NEARNESS], gains[W].min(gains[NEARNESS]).min(flat).min(100)];

        for (at, row) in rows.iter().enumerate() {
            let extra = (gains[at] - gains[W]).min(12);
            let scale = power_of_two(gains[W] + extra);
            let (mut weights, mut at_anchor, mut constant, mut square) = ([0; 3], row[3] * scale, 0i32, 0u32);
            for axis in 0..3 {
                let exact = row[axis] * scale;
                weights[axis] = i32::from_f32(exact) as i16;
                at_anchor += exact * anchor[axis] as f32;
                constant = constant.wrapping_sub(i32::from(weights[axis]) * anchor[axis]);
                square += i32::from(weights[axis]).pow(2) as u32;
                barrier();
            }
            self.rows[at] = Native::row(weights, constant.wrapping_add(at_anchor as i32));
            self.norms[at] = super::light::square_root(square) + 1;
            if at != W {
                self.shifts[at / 2] = SHIFTS[at / 2] + extra as u32;
            }
        }
        let [near, far] = each!(2, |end| (i32::from_depth(mapping.depth[end], [0.0, 1.0]) >> DEPTH_BITS) as u32);
        (self.center, self.near, self.depth_range) =
            (mapping.center.map(|center| 2 * center + 1), near, far.wrapping_sub(near));
        true
    }

    #[inline(always)]
    fn row(&self, row: usize, point: [i32; 3]) -> i32 {
        Native::apply(&self.rows[row], point)
    }

    /// Projects vertices, and returns whether it could do all. It leaves those that are outside the guard band or the
    /// depth range, or too near for integers.
    #[inline(always)]
    pub fn project(&self, positions: &[[u16; 3]], words: &mut [i32], stride: usize, inverse_ws: &mut [u16]) -> bool {
        let (shifts, mut all, mut this) = (
            self.shifts.map(|shift| shift & 15),
            true,
            [self.rows[W], self.rows[NEARNESS], self.rows[X], self.rows[Y]],
        );
        // On the stack, it is read in place and takes no register.
        core::hint::black_box(&mut this);
        let center = self.center;
        for ((position, room), to_inverse_w) in positions.iter().zip(words.chunks_exact_mut(stride)).zip(inverse_ws) {
            let (point, mut to) = (Native::point(position), VertexMut(room));
            let [w, nearness, x, y] = each!(4, |row| {
                let mut sum = Native::apply(&this[row], point);
                in_order!(sum);
                sum
            });
            let projected = w >= LEAST_W && {
                let by = Reciprocal::new(w as u32);
                *to_inverse_w = inverse_w(by);
                let mut nearness = by.times(nearness, shifts[1]);
                in_order!(nearness);
                to.set_depth(!nearness as u16);
                let [x, y] = each!(2, |axis| by.times([x, y][axis], shifts[0]));
                to.set_place(x.wrapping_add(center[0]) >> 1, y.wrapping_add(center[1]) >> 1);
                (nearness | x.wrapping_add(2 * GUARD) | y.wrapping_add(2 * GUARD)) >> 16 == 0
            };
            if !projected {
                core::hint::cold_path();
                to.set_place(UNPROJECTED, 0);
                all = false;
            }
        }
        if self.depth_range != 0xffff {
            self.narrow_depths(words, stride, positions.len());
        }
        all
    }

    #[inline(never)]
    fn narrow_depths(&self, mut words: &mut [i32], stride: usize, count: usize) {
        for _ in 0..count {
            let Some(room @ [_, _, ..]) = words.split_off_mut(..stride) else { return };
            let mut vertex = VertexMut(room);
            let scaled = u32::from(vertex.depth()).wrapping_mul(self.depth_range);
            vertex.set_depth(self.near.wrapping_add(scaled.wrapping_add((scaled >> 16) + 0x8000) >> 16) as u16);
        }
    }

    /// The position in guard space, for clipping. Its scale gives 1/w the exponent that `project` gives it.
    #[inline(never)]
    pub fn floats(&self, position: &[u16; 3]) -> [f32; 4] {
        let mut out = [0.0; 4];
        for (row, out) in out.iter_mut().enumerate() {
            let extra = if row == W { 0 } else { self.shifts[row / 2].wrapping_sub(SHIFTS[row / 2]) };
            *out = self.row(row, Native::point(position)) as f32 * power_of_two(-2 - extra as i32);
            barrier();
        }
        [out[X], out[Y], out[W] - out[NEARNESS], out[W]]
    }

    /// The rows of `within` that a cluster's sphere can touch.
    #[inline(always)]
    pub fn rows(&self, cluster: &Cluster, within: &Rect) -> Rows {
        let center = Native::point(&cluster.center);
        let range = |row: usize| {
            let (at, reach) = (self.row(row, center), self.norms[row].wrapping_mul(cluster.radius.into()));
            [at.saturating_sub_unsigned(reach).max(-1 << 30), at.saturating_add_unsigned(reach).min(1 << 30)]
        };
        let [near, far] = range(W);
        if far < LEAST_W {
            return if far < 0 { Rows::NONE } else { Rows::of(*within) };
        }
        let (by_near, by_far) = (Reciprocal::new(near as u32), Reciprocal::new(far as u32));
        let mut ranges = within.ranges();
        for (axis, [first, end]) in ranges.iter_mut().enumerate() {
            let [low, high] = range(axis);
            // An end that points away from the middle is widest where it is nearest, and has no limit at the eye.
            if low >= 0 || near >= LEAST_W {
                *first = (*first).max(self.pixel(axis, low, if low < 0 { &by_near } else { &by_far }) - 1);
            }
            if high < 0 || near >= LEAST_W {
                *end = (*end).min(self.pixel(axis, high, if high < 0 { &by_far } else { &by_near }) + 1);
            }
            if first >= end {
                return Rows::NONE;
            }
        }
        Rows::new(ranges[1][0], ranges[1][1])
    }

    #[inline(always)]
    fn pixel(&self, axis: usize, value: i32, by: &Reciprocal) -> i32 {
        first_pixel((by.times(value, self.shifts[0] & 15) + self.center[axis]) >> 1)
    }
}

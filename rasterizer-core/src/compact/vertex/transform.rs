//! An instance's matrix in integers, from the positions of its [`Space`](super::space::Space) to guard space.
//!
//! Each row has its own power of two, such that its results just stay under `2^30` over the whole space. A matrix
//! starts wide, with weights of 32 bits. For packed positions it is then narrowed to weights of 16, which a chip
//! multiplies in one instruction.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use super::group::WidePosition;
use super::space::Affine;
use crate::compact::halves::{Halves, Native, Row};
use crate::compact::projected::DEPTH_BITS;
use crate::math::barrier;
use crate::math::scaled::{Real, Vector, dot_high};
use crate::math::unit::{Root, dot};
use crate::primitive::{Mapping, Number};

pub const X: usize = 0;
pub const Y: usize = 1;
/// `w - z`, which a perspective camera keeps small, and so can hold with more precision than z.
pub const NEARNESS: usize = 2;
pub const W: usize = 3;

/// A smaller w is left to floats.
pub const LEAST_W: i32 = 1 << 18;
/// The most bits that a row keeps beyond those of w.
const MAX_EXTRA_BITS: i32 = 12;

/// A linear function of a position in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    pub normal: Vector,
    pub constant: Real,
}

impl Plane {
    #[inline(always)]
    pub fn from_floats(floats: Vec4) -> Self {
        Self { normal: Vector::from_floats(&floats.truncate()), constant: Real::from_float(floats.w) }
    }

    /// The same function, for the positions that `to_world` takes.
    #[inline(never)]
    pub fn after(&self, to_world: &Affine) -> Linear {
        let [x, y, z] = each!(3, |i| self.normal.dot(&to_world.columns[i]));
        let terms = [x, y, z, self.normal.dot(&to_world.translation).add(self.constant)];
        Linear { magnitude: magnitude_of(&terms), terms }
    }
}

/// A linear function of the positions in a space.
pub struct Linear {
    /// Three weights and a constant.
    pub terms: [Real; 4],
    /// [`magnitude_of`] them.
    pub magnitude: i32,
}

/// The least `e` for which a function's results lie within `2^e` over the whole space, with 0.1% to spare.
#[inline(always)]
pub fn magnitude_of(terms: &[Real; 4]) -> i32 {
    let (mut exponent, mut reach) = (i32::MIN, 4);
    for_each!(4, |i| exponent = exponent.max(terms[i].exponent + 2));
    for_each!(4, |i| reach += terms[i].at(exponent).abs());
    Real { mantissa: reach + (reach >> 10), exponent }.magnitude()
}

/// A view's matrix and viewport, which all of its draws share.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Projection {
    rows: [Plane; 4],
    /// Twice the centre of guard space in sub-pixels, plus one for rounding.
    pub center: [i32; 2],
    /// The stored depth of the near plane, and how much more that of the far plane is.
    pub near: u32,
    pub depth_range: u32,
}

impl Projection {
    #[inline(never)]
    pub fn set(&mut self, to_clip: &Mat4, mapping: &Mapping) {
        // Each row is a sum of that row of the view's matrix and its row for w.
        let [x, y] = mapping.factors();
        let columns: &[[f32; 4]; 4] = bytemuck::must_cast_ref(to_clip);
        for (at, (row, factors)) in self.rows.iter_mut().zip(&[x, y, [-1.0, 1.0], [0.0, 1.0]]).enumerate() {
            let mut sums = Vec4::ZERO;
            for (sum, column) in sums.as_mut().iter_mut().zip(columns) {
                *sum = column[at & 3] * factors[0] + column[W] * factors[1];
                barrier();
            }
            *row = Plane::from_floats(sums);
            barrier();
        }
        let [near, far] = each!(2, |end| (i32::from_depth(mapping.depth[end], [0.0, 1.0]) >> DEPTH_BITS) as u32);
        self.center = each!(2, |axis| 2 * mapping.center[axis] + 1);
        self.near = near;
        self.depth_range = far.wrapping_sub(near);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// A wide row is three weights for [`dot_high`] and a constant. A narrow one is laid out by [`Halves::row`].
    pub rows: [Row; 4],
    /// How much each row can change in a 65,536th of the space's side.
    pub norms: [u16; 4],
    /// How many more fraction bits than w the rows of x and y have, and the row of nearness.
    pub extra_bits: [u8; 2],
    /// The fraction bits of w.
    pub w_bits: i8,
    unused: u8,
}

impl Transform {
    /// Sets a wide matrix, and returns whether floats could hold its results.
    #[inline(never)]
    pub fn set(&mut self, projection: &Projection, to_world: &Affine) -> bool {
        let rows = each!(4, |row| projection.rows[row].after(to_world));
        let [x, y, nearness, w] = each!(4, |row| 30 - rows[row].magnitude);
        let w_bits = x.min(y).min(nearness).min(w).min(100);
        if w_bits < 30 - 128 {
            return false;
        }
        self.w_bits = w_bits as i8;
        let extra_bits = each!(2, |i| ([x.min(y), nearness][i] - w_bits).min(MAX_EXTRA_BITS) as u8);
        self.extra_bits = extra_bits;
        for (at, (to, from)) in self.rows.iter_mut().zip(&rows).enumerate() {
            let bits = w_bits + if at == W { 0 } else { i32::from(extra_bits[(at / 2) & 1]) };
            // The high word of a product with a position's 31 fraction bits is half of the weight.
            for_each!(4, |i| to[i] = from.terms[i].to_fitting(bits + i32::from(i < 3)));
            barrier();
        }
        true
    }

    #[inline(always)]
    pub fn extra_bits_of(&self, row: usize) -> u32 {
        if row == W { 0 } else { u32::from(self.extra_bits[(row / 2) & 1] & 15) }
    }

    /// Works out the norms of a wide matrix, which the spheres of clusters need.
    #[inline(never)]
    pub fn measure(&mut self) {
        for (norm, row) in self.norms.iter_mut().zip(&self.rows) {
            let sizes = each!(3, |i| (row[i] >> 16).abs() + 1);
            let length = Root::of_once(dot(&sizes, &sizes) as u32);
            *norm = ((length.mantissa() + 16) >> length.scale) as u16 + 1;
            barrier();
        }
    }

    #[inline(always)]
    pub fn is_measured(&self) -> bool {
        self.norms[0] != 0
    }

    /// Rounds the weights to 16 bits. That leaves no error at `anchor`, which is in steps from the grid's centre.
    #[inline(never)]
    pub fn narrow(&mut self, anchor: &[i32; 3]) {
        for row in &mut self.rows {
            let (mut weights, mut constant) = ([0; 3], row[3]);
            for_each!(3, |i| {
                let rounded = row[i].wrapping_add(0x8000) >> 16;
                let lost = i32::from(row[i] as i16);
                // Packed positions count from the grid's corner.
                constant = constant.wrapping_add((lost * anchor[i]) >> 16).wrapping_sub(rounded << 15);
                weights[i] = rounded as i16;
            });
            *row = Native::row(weights, constant);
        }
    }

    /// A wide matrix times a position.
    #[inline(never)]
    pub fn apply_wide(&self, position: &WidePosition) -> [i32; 4] {
        each!(4, |row| {
            let [weights @ .., constant] = &self.rows[row];
            dot_high(weights, position).wrapping_add(*constant)
        })
    }

    /// A narrow matrix times a position in steps of the grid.
    #[inline(never)]
    pub fn apply_steps(&self, steps: &[u16; 3]) -> [i32; 4] {
        let (point, mut results) = (Native::point(steps), [0; 4]);
        for_each!(4, |row| results[row] = Native::apply(&self.rows[row], point));
        results
    }

    /// A narrow matrix times a position that has lower bits too. That is as exact as `apply_steps`.
    #[inline(never)]
    pub fn apply_moved(&self, position: &WidePosition) -> [i32; 4] {
        let steps = Native::point(&each!(3, |i| (position[i] >> 16) as u16 ^ 0x8000));
        let fractions = Native::point(&each!(3, |i| position[i] as u16));
        let fractions = each!(4, |row| {
            let mut sum = Native::weigh(&self.rows[row], fractions) >> 16;
            in_order!(sum);
            sum
        });
        each!(4, |row| {
            let mut sum = Native::apply(&self.rows[row], steps).wrapping_add(fractions[row]);
            in_order!(sum);
            sum
        })
    }
}

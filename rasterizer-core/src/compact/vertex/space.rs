//! Where a mesh's integer positions lie, in the mesh and in the world.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Vec3};

use crate::Grid;
use crate::math::scaled::{Real, Vector};

/// A box in a mesh's own space. Integer positions run from -1 to 1 across it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Space {
    pub center: Vector,
    /// Half of each side.
    pub half: [Real; 3],
}

impl Space {
    /// The cube of a grid's 65,536 steps.
    #[inline(never)]
    pub fn of_grid(grid: &Grid) -> Self {
        let step = Real::from_float(grid.step);
        let half = Real { exponent: step.exponent + 15, ..step };
        let diagonal = Vector { parts: [half.mantissa; 3], exponent: half.exponent };
        Self { center: Vector::from_floats(&grid.origin).add(&diagonal), half: [half; 3] }
    }
}

/// An affine transform, as the columns of its matrix and its translation.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Affine {
    pub columns: [Vector; 3],
    pub translation: Vector,
}

impl Affine {
    #[inline(never)]
    pub fn set(&mut self, floats: &Affine3) {
        let columns: &[Vec3; 4] = bytemuck::must_cast_ref(floats);
        let vectors: &mut [Vector; 4] = bytemuck::must_cast_mut(self);
        for_each!(4, |i| vectors[i] = Vector::from_floats(&columns[i]));
    }

    /// The same transform followed by `second`.
    #[inline(never)]
    pub fn then(&mut self, second: &Self) {
        for_each!(3, |i| self.columns[i] = self.columns[i].turned_by(&second.columns));
        self.translation = second.apply(&self.translation);
    }

    #[inline(always)]
    pub fn apply(&self, point: &Vector) -> Vector {
        point.turned_by(&self.columns).add(&self.translation)
    }

    /// Makes it take positions in `space`.
    #[inline(always)]
    pub fn take(&mut self, space: &Space) {
        self.translation = self.apply(&space.center);
        for_each!(3, |i| self.columns[i] = self.columns[i].scaled(space.half[i]));
    }
}

#[inline(always)]
pub fn is_identity(affine: &Affine3) -> bool {
    let bits = bytemuck::must_cast_ref::<_, [[u32; 4]; 3]>(affine);
    let mut differences = 0;
    for_each!(3, |i| differences |= bits[i][0] ^ 1f32.to_bits() | bits[i][1] | bits[i][2] | bits[i][3]);
    differences == 0
}

//! Where a mesh's integer positions lie, in the mesh and in the world.

use bytemuck::{Pod, Zeroable};
use glam::Affine3;

use crate::math::scaled::{Real, Vector};
use crate::{Draw, Grid};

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
    pub fn from_floats(floats: &Affine3) -> Self {
        let Affine3 { matrix3, translation } = floats;
        let columns = [&matrix3.x_axis, &matrix3.y_axis, &matrix3.z_axis];
        Self { columns: each!(3, |i| Vector::from_floats(columns[i])), translation: Vector::from_floats(translation) }
    }

    /// From the mesh's space to the world, for one instance of a draw.
    #[inline(never)]
    pub fn of_instance(draw: &Draw, instance: u32) -> Self {
        let own = draw.instances.get(instance as usize);
        let mut affine = Self::from_floats(own.unwrap_or(&draw.world));
        if own.is_some() && !is_identity(&draw.world) {
            let world = Self::from_floats(&draw.world);
            for column in &mut affine.columns {
                *column = column.turned_by(&world.columns);
            }
            affine.translation = world.apply(&affine.translation);
        }
        affine
    }

    #[inline(always)]
    pub fn apply(&self, point: &Vector) -> Vector {
        point.turned_by(&self.columns).add(&self.translation)
    }

    /// The same transform, made to take positions in `space`.
    #[inline(never)]
    pub fn taking(&self, space: &Space) -> Self {
        Self { columns: each!(3, |i| self.columns[i].scaled(space.half[i])), translation: self.apply(&space.center) }
    }
}

fn is_identity(affine: &Affine3) -> bool {
    let bits = bytemuck::must_cast_ref::<_, [u32; 12]>(affine);
    bits.iter().enumerate().all(|(at, &bits)| bits == if at % 4 == 0 { 1f32.to_bits() } else { 0 })
}

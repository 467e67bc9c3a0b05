//! Matrices, worked out in integers.
//!
//! Transforms come in as floats, and draws take floats, but converting a matrix either way costs as much as multiplying
//! it. So a node that draws nothing, such as a joint, keeps its place in the world as an integer [`Matrix`].

use glam::Affine3;

use super::Transform;
use super::fixed::{Fixed, Scaled, dot};
use super::rotation::Rotation;
use crate::math::barrier;

/// The X, Y and Z columns, and then the translation.
pub(super) type Columns = [[f32; 3]; 4];
const TRANSLATION: usize = 3;

pub(super) fn columns(matrix: &Affine3) -> &Columns {
    bytemuck::must_cast_ref(matrix)
}

/// An affine matrix whose columns each have their own power of two, and so their own 28 bits of precision.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    columns: [[Fixed; 3]; 4],
    exponents: [i16; 4],
}

impl Matrix {
    #[inline(always)]
    fn column(&self, at: usize) -> Scaled<3> {
        Scaled { parts: self.columns[at], exponent: self.exponents[at].into() }
    }

    #[inline(always)]
    fn set_column(&mut self, at: usize, column: Scaled<3>) {
        self.columns[at] = column.parts;
        self.exponents[at] = column.exponent as i16;
    }

    #[inline(never)]
    pub fn from_floats(floats: &Affine3) -> Self {
        let scaled = each!(4, |i| Scaled::vector(&columns(floats)[i]));
        Self { columns: each!(4, |i| scaled[i].parts), exponents: each!(4, |i| scaled[i].exponent as i16) }
    }

    #[inline(never)]
    pub fn from_transform(transform: &Transform) -> Self {
        let translation = Scaled::vector(transform.translation.as_ref());
        let [x, y, z] = Rotation::from_unit(&transform.rotation).axes();
        let mut matrix =
            Self { columns: [x, y, z, translation.parts], exponents: [0, 0, 0, translation.exponent as i16] };
        for (at, &scale) in transform.scale.as_ref().iter().enumerate() {
            if scale.to_bits() != 1f32.to_bits() {
                let Scaled { parts: [factor], exponent } = Scaled::new(&[scale]);
                matrix.columns[at].iter_mut().for_each(|part| *part = *part * factor);
                matrix.exponents[at] = exponent as i16;
            }
        }
        matrix
    }

    #[inline(never)]
    pub fn to_floats(&self) -> Affine3 {
        let floats: Columns = each!(4, |i| self.column(i).to_floats());
        bytemuck::must_cast(floats)
    }

    /// Makes it `after * self`.
    #[inline(never)]
    pub fn put_before(&mut self, after: &Self) {
        for at in 0..=TRANSLATION {
            let mut column = after.turn(&self.columns[at]);
            column.exponent += i32::from(self.exponents[at]);
            column.normalize();
            if at == TRANSLATION {
                column.add(&after.column(TRANSLATION));
                column.normalize();
            }
            self.set_column(at, column);
        }
    }

    /// The sum of its axes, each times a part of `vector`.
    #[inline(never)]
    fn turn(&self, vector: &[Fixed; 3]) -> Scaled<3> {
        // An axis that counts for nothing must not cost the others their bits, however long it is.
        let [x, y, z] =
            each!(3, |i| if vector[i] == Fixed::ZERO { Scaled::<3>::OF_ZERO } else { self.exponents[i].into() });
        let mut sum = Scaled { parts: [Fixed::ZERO; 3], exponent: x.max(y).max(z) };
        for ((axis, &exponent), &part) in self.columns.iter().zip(&self.exponents).zip(vector) {
            if part != Fixed::ZERO {
                let weight = part.shifted_down(sum.exponent - i32::from(exponent));
                // One product at a time fits the registers of a Cortex-M0.
                sum.parts[0] = sum.parts[0] + axis[0] * weight;
                barrier();
                sum.parts[1] = sum.parts[1] + axis[1] * weight;
                barrier();
                sum.parts[2] = sum.parts[2] + axis[2] * weight;
            }
        }
        sum
    }
}

/// Where a node lies in the world, in the form that it is next needed in.
#[derive(Clone, Copy)]
pub(super) enum World {
    Identity,
    Floats(Affine3),
    Integers(Matrix),
}

impl World {
    #[inline(never)]
    pub fn to_floats(&self) -> Affine3 {
        match self {
            Self::Identity => Affine3::IDENTITY,
            Self::Floats(floats) => *floats,
            Self::Integers(matrix) => matrix.to_floats(),
        }
    }

    /// Makes `matrix` this times it.
    #[inline(never)]
    fn apply_to(&self, matrix: &mut Matrix) {
        match self {
            Self::Identity => {}
            Self::Floats(floats) => matrix.put_before(&Matrix::from_floats(floats)),
            Self::Integers(own) => matrix.put_before(own),
        }
    }

    /// Sets `joint` to a joint's matrix, if this is the place of its node.
    #[inline(never)]
    pub fn times(&self, inverse_bind: &Affine3, joint: &mut Affine3) {
        let mut matrix = Matrix::from_floats(inverse_bind);
        self.apply_to(&mut matrix);
        *joint = matrix.to_floats();
    }

    /// Sets it to the place of a node with `transform` under `parent`.
    #[inline(never)]
    pub fn place(&mut self, parent: &Self, transform: &Transform, is_drawn: bool) {
        *self = if transform.is_same_as(&Transform::IDENTITY) {
            *parent
        } else if matches!(parent, Self::Identity) {
            Self::Floats(matrix_of(transform))
        } else {
            let mut matrix = Matrix::from_transform(transform);
            parent.apply_to(&mut matrix);
            Self::Integers(matrix)
        };
        if let (true, Self::Integers(matrix)) = (is_drawn, &*self) {
            *self = Self::Floats(matrix.to_floats());
        }
    }
}

/// Whether floats have the very same bits, which needs no FPU to tell.
#[inline(never)]
pub(super) fn same_bits(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits())
}

/// A transform as a matrix, with exactly its translation.
pub(super) fn matrix_of(transform: &Transform) -> Affine3 {
    Affine3 { translation: transform.translation, ..Matrix::from_transform(transform).to_floats() }
}

/// Whether a matrix turns left hands into right ones: the sign of its determinant.
#[inline(never)]
pub(super) fn mirrors(floats: &Affine3) -> bool {
    let [x, y, z, _] = Matrix::from_floats(floats).columns;
    let cross = each!(3, |i| {
        let [next, last] = [(i + 1) % 3, (i + 2) % 3];
        dot(&[x[next], -x[last]], &[y[last], y[next]]).halved()
    });
    dot(&cross, &z) < Fixed::ZERO
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    /// A transform that differs for each `seed`, with a scale and a translation of about `size`.
    fn transform(seed: u8, size: f32) -> Transform {
        let seed = f32::from(seed);
        Transform {
            translation: Vec3::new(seed - 4.0, 0.3, 1.0 - seed) * size,
            rotation: Quat::from_euler(glam::EulerRot::XYZ, seed, seed * 0.7, 0.4),
            scale: Vec3::new(1.0, -0.6, 1.0 + seed * 0.1) * size,
        }
    }

    fn in_floats(transform: &Transform) -> Affine3 {
        Affine3::from_scale_rotation_translation(transform.scale, transform.rotation, transform.translation)
    }

    fn placed_under(parent: &Affine3, transform: &Transform) -> Affine3 {
        let mut world = World::Identity;
        world.place(&World::Floats(*parent), transform, false);
        world.to_floats()
    }

    #[track_caller]
    fn assert_near(actual: Vec3, expected: Vec3, size: f32) {
        assert!(actual.abs_diff_eq(expected, 2e-6 * size), "{actual} is not {expected}");
    }

    #[test]
    fn products_match_floats_at_any_size() {
        for (outer, inner) in [(1.0, 1.0), (1e-12, 1e12), (1e15, 1e-3), (1e-9, 1e-9)] {
            for seed in 0..8 {
                let parent = in_floats(&transform(seed, outer));
                let child = transform(seed + 1, inner);
                let expected = parent * in_floats(&child);
                assert!(mirrors(&parent) && !mirrors(&expected));
                let mut joint = Affine3::IDENTITY;
                World::Floats(parent).times(&matrix_of(&child), &mut joint);
                for actual in [placed_under(&parent, &child), joint] {
                    for axis in 0..3 {
                        assert_near(actual.matrix3.col(axis), expected.matrix3.col(axis), outer * inner);
                    }
                    assert_near(actual.translation, expected.translation, 8.0 * outer * inner.max(1.0));
                }
            }
        }
    }

    #[test]
    fn child_can_undo_a_scale_that_differs_greatly_by_axis() {
        let scaled = |scale| Transform { scale, ..Transform::IDENTITY };
        let parent = Transform { scale: Vec3::new(1e9, 1.0, 1e-9), ..transform(1, 1.0) };
        let placed = placed_under(&matrix_of(&parent), &scaled(parent.scale.recip()));
        assert!(placed.abs_diff_eq(in_floats(&Transform { scale: Vec3::ONE, ..parent }), 1e-6), "{placed}");
    }

    #[test]
    fn whole_numbers_stay_exact() {
        let parent = matrix_of(&Transform { scale: Vec3::new(2.0, 3.0, 1.0), ..Transform::from_translation(Vec3::X) });
        let placed = placed_under(&parent, &Transform::from_translation(Vec3::new(-5.0, 7.0, 100_001.0)));
        assert_eq!(placed, Affine3 { translation: Vec3::new(-9.0, 21.0, 100_001.0), ..parent });
    }
}

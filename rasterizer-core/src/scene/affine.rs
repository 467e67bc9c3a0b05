//! Matrices and boxes, worked out in integers.
//!
//! They come in and go out as floats, which is how nodes and draws hold them. In between, each row of the left matrix
//! and each column of the right is a [`Scaled`] vector, so an element of the product is right to about 7 digits of
//! that row's length times that column's.

use glam::{Affine3, Vec3};

use super::Transform;
use super::fixed::{Fixed, Scaled, dot};
use super::rotation::Rotation;

/// The X, Y and Z columns, and then the translation.
type Columns = [[f32; 3]; 4];

fn columns(matrix: &Affine3) -> &Columns {
    bytemuck::must_cast_ref(matrix)
}

/// One row, without its translation.
#[inline(always)]
fn row(matrix: &Affine3, row: usize) -> Scaled<3> {
    let [x, y, z, _] = columns(matrix);
    Scaled::new(&[x[row], y[row], z[row]])
}

/// Whether floats have the very same bits, which needs no FPU to tell.
#[inline(never)]
pub(super) fn same_bits(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits())
}

pub(super) fn is_identity(matrix: &Affine3) -> bool {
    same_bits(columns(matrix).as_flattened(), columns(&Affine3::IDENTITY).as_flattened())
}

/// The X, Y and Z columns of a transform's matrix.
#[inline(never)]
fn scaled_axes(transform: &Transform) -> [Scaled<3>; 3] {
    let mut axes = Rotation::from_unit(&transform.rotation).axes().map(|parts| Scaled { parts, exponent: 0 });
    for (axis, &scale) in axes.iter_mut().zip(transform.scale.as_ref()) {
        if scale.to_bits() != 1f32.to_bits() {
            let Scaled { parts: [factor], exponent } = Scaled::new(&[scale]);
            axis.parts.iter_mut().for_each(|part| *part = *part * factor);
            axis.exponent = exponent;
        }
    }
    axes
}

/// A transform as a matrix.
#[inline(never)]
pub(super) fn matrix_of(transform: &Transform) -> Affine3 {
    let mut matrix: Columns = [transform.translation.to_array(); 4];
    for (column, axis) in matrix.iter_mut().zip(&scaled_axes(transform)) {
        column.iter_mut().zip(axis.parts).for_each(|(to, part)| *to = part.to_f32(axis.exponent));
    }
    bytemuck::must_cast(matrix)
}

/// `after` times the matrix with these axes and this translation.
#[inline(never)]
fn product_with(after: &Affine3, axes: &[Scaled<3>; 3], translation: &Vec3) -> Affine3 {
    let translation = Scaled::new(translation.as_ref());
    let mut product: Columns = *columns(after);
    for at in 0..3 {
        let row = row(after, at);
        for (column, axis) in product.iter_mut().zip(axes) {
            column[at] = row.dot(axis);
        }
        // This one sum is of floats, so that a child with no offset lies exactly where its parent does.
        product[3][at] += row.dot(&translation);
    }
    bytemuck::must_cast(product)
}

/// `after * first`.
#[inline(never)]
pub(super) fn product(after: &Affine3, first: &Affine3) -> Affine3 {
    let axes = each!(3, |i| Scaled::new(&columns(first)[i]));
    product_with(after, &axes, &first.translation)
}

/// The place in the world of a node with this transform, under a parent with that place.
pub(super) fn placed_under(parent: &Affine3, transform: &Transform) -> Affine3 {
    if is_identity(parent) {
        matrix_of(transform)
    } else if transform.is_same_as(&Transform::IDENTITY) {
        *parent
    } else {
        product_with(parent, &scaled_axes(transform), &transform.translation)
    }
}

/// A number that sorts as a float does. Every NaN comes last, because their signs vary by CPU.
#[inline(always)]
fn rank(float: f32) -> i32 {
    let size = float.abs().to_bits() as i32;
    match size {
        _ if size > f32::INFINITY.to_bits() as i32 => i32::MAX,
        _ if float.is_sign_negative() => -size,
        _ => size,
    }
}

/// The box around two boxes.
#[inline(never)]
pub(super) fn union(mut bounds: [Vec3; 2], other: [Vec3; 2]) -> [Vec3; 2] {
    let corners: &mut [f32; 6] = bytemuck::must_cast_mut(&mut bounds);
    for (at, (own, &other)) in corners.iter_mut().zip(bytemuck::must_cast_ref::<_, [f32; 6]>(&other)).enumerate() {
        let is_lowest = at < 3;
        if (rank(other) < rank(*own)) == is_lowest {
            *own = other;
        }
    }
    bounds
}

/// The box around a transformed box.
#[inline(never)]
pub(super) fn transformed(transform: &Affine3, bounds: [Vec3; 2]) -> [Vec3; 2] {
    if is_identity(transform) {
        return bounds;
    }
    let corners = Scaled::<6>::new(bytemuck::must_cast_ref(&bounds));
    let center: [Fixed; 3] = each!(3, |i| (corners.parts[3 + i] + corners.parts[i]).halved());
    let half: [Fixed; 3] = each!(3, |i| (corners.parts[3 + i] - corners.parts[i]).halved());
    let [mut min, mut max] = [transform.translation.to_array(); 2];
    for at in 0..3 {
        let row = row(transform, at);
        let middle = dot(&row.parts, &center);
        let reach = dot(&row.parts.map(Fixed::abs), &half);
        min[at] += (middle - reach).to_f32(row.exponent + corners.exponent);
        max[at] += (middle + reach).to_f32(row.exponent + corners.exponent);
    }
    [min.into(), max.into()]
}

#[cfg(test)]
mod tests {
    use glam::Quat;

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
                for actual in [placed_under(&parent, &child), product(&parent, &matrix_of(&child))] {
                    for axis in 0..3 {
                        assert_near(actual.matrix3.col(axis), expected.matrix3.col(axis), outer * inner);
                    }
                    assert_near(actual.translation, expected.translation, 8.0 * outer * inner.max(1.0));
                }
            }
        }
    }

    #[test]
    fn whole_numbers_stay_exact() {
        let parent = matrix_of(&Transform { scale: Vec3::new(2.0, 3.0, 1.0), ..Transform::from_translation(Vec3::X) });
        let placed = placed_under(&parent, &Transform::from_translation(Vec3::new(-5.0, 7.0, 100_001.0)));
        assert_eq!(placed, Affine3 { translation: Vec3::new(-9.0, 21.0, 100_001.0), ..parent });
    }

    #[test]
    fn transformed_box_is_tight_around_the_corners() {
        let bounds = [Vec3::new(-1.0, 2.0, 0.5), Vec3::new(3.0, 2.5, 4.0)];
        for seed in 0..8 {
            let matrix = in_floats(&transform(seed, 1e5));
            let corner = |at: usize| Vec3::from(each!(3, |axis| bounds[at >> axis & 1][axis]));
            let corners = (0..8).map(|at| matrix.transform_point3(corner(at)));
            let [min, max] = transformed(&matrix, bounds);
            assert_near(min, corners.clone().fold(Vec3::INFINITY, Vec3::min), 1e6);
            assert_near(max, corners.fold(Vec3::NEG_INFINITY, Vec3::max), 1e6);
        }
    }
}

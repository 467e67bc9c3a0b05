//! Culling before a vertex is read: the rows that a box or a sphere can touch, and where the eye is for cones.

use bytemuck::{Pod, Zeroable};

use super::space::Space;
use super::transform::{LEAST_W, NEARNESS, Projection, Transform, W, X, Y};
use crate::Rect;
use crate::compact::first_pixel;
use crate::compact::integer::Reciprocal;
use crate::math::barrier;
use crate::math::scaled::{Real, Vector, cofactors, largest_exponent};
use crate::math::unit::dot;
use crate::record::Faces;

/// A box in a [`Space`], with 15 fraction bits.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Cuboid {
    middle: [i32; 3],
    half: [i32; 3],
}

impl Cuboid {
    pub const WHOLE: Self = Self { middle: [0; 3], half: [1 << 15; 3] };

    /// The part of `space` that a box in the mesh's own space covers.
    #[inline(never)]
    pub fn around(space: &Space, corners: &[Vector; 2]) -> Self {
        let mut cuboid = Self::WHOLE;
        let from_center = space.center.negated();
        let corners = each!(2, |end| corners[end].add(&from_center));
        for axis in 0..3 {
            let scale = inverse(space.half[axis]);
            let [a, b] =
                each!(2, |end| corners[end].part(axis).times(scale).to_fixed(15).clamp(-1 << 15, (1 << 15) - 1));
            cuboid.middle[axis] = (a + b) >> 1;
            // The margin covers the rounding of the inverse and of packed positions.
            cuboid.half[axis] = ((a - b).abs() >> 1) + 6;
            barrier();
        }
        cuboid
    }
}

/// The least and the greatest result of each row of a [`Transform`], over some part of its space.
pub struct Extent([[i32; 2]; 4]);

/// No vertex gives a result beyond `2^30`, so a longer reach adds nothing.
#[cfg_attr(baseline_thumb, inline(never))]
#[cfg_attr(not(baseline_thumb), inline(always))]
fn range(center: i32, reach: u32) -> [i32; 2] {
    let below = reach.min(center.wrapping_add(1 << 30) as u32);
    let above = reach.min((1i32 << 30).wrapping_sub(center) as u32);
    [center.wrapping_sub_unsigned(below), center.wrapping_add_unsigned(above)]
}

#[cfg_attr(baseline_thumb, inline(never))]
#[cfg_attr(not(baseline_thumb), inline(always))]
fn range_over(row: &[i32; 4], cuboid: &Cuboid) -> [i32; 2] {
    let weights = each!(3, |i| row[i] >> 16);
    // The weights' lower halves add under 2^16 each.
    let reach = dot(&each!(3, |i| weights[i].abs()), &cuboid.half) as u32 + (3 << 16);
    range(row[3].wrapping_add(dot(&weights, &cuboid.middle)), reach)
}

impl Extent {
    /// Of a sphere, from its transformed centre. Its radius is in 65,536ths of the space's side, and at most `2^16`.
    #[inline(always)]
    pub fn of_sphere(transform: &Transform, center: &[i32; 4], radius: u32) -> Self {
        Self(each!(4, |row| range(center[row], u32::from(transform.norms[row]).wrapping_mul(radius))))
    }

    /// The matrix is wide.
    #[inline(always)]
    pub fn of_box(transform: &Transform, cuboid: &Cuboid) -> Self {
        Self(each!(4, |row| range_over(&transform.rows[row], cuboid)))
    }

    /// Whether it lies wholly before the near plane or beyond the far one.
    #[inline(always)]
    pub fn is_out_of_depth(&self, transform: &Transform) -> bool {
        let [least, most] = self.0[NEARNESS];
        most < 0 || least >> transform.extra_bits_of(NEARNESS) > self.0[W][1]
    }

    /// The first row of `within` that it can touch and the one after the last, if it can touch a pixel. `margin` is
    /// in pixels.
    #[inline(never)]
    pub fn rows(&self, transform: &Transform, projection: &Projection, within: &Rect, margin: i32) -> Option<[i32; 2]> {
        let [near, far] = self.0[W];
        let mut ranges = within.ranges();
        if far < LEAST_W {
            return (far >= 0).then_some(ranges[1]);
        }
        let by = each!(2, |end| reciprocal([near, far][end]));
        let shift = (transform.extra_bits_of(X) + 1) & 15;
        for (([first, end], &[low, high]), &center) in ranges.iter_mut().zip(&self.0).zip(&projection.center) {
            // An end that points away from the middle is widest where it is nearest, and has no limit at the eye.
            if low >= 0 || near >= LEAST_W {
                *first = (*first).max(pixel(low, &by[usize::from(low >= 0)], shift, center) - margin);
            }
            if high < 0 || near >= LEAST_W {
                *end = (*end).min(pixel(high, &by[usize::from(high < 0)], shift, center) + margin);
            }
            if first >= end {
                return None;
            }
            barrier();
        }
        Some(ranges[1])
    }
}

#[cfg_attr(baseline_thumb, inline(never))]
#[cfg_attr(not(baseline_thumb), inline(always))]
fn reciprocal(value: i32) -> Reciprocal {
    Reciprocal::new(value as u32)
}

/// The first pixel at or after a projected coordinate.
#[cfg_attr(baseline_thumb, inline(never))]
#[cfg_attr(not(baseline_thumb), inline(always))]
fn pixel(value: i32, by: &Reciprocal, shift: u32, center: i32) -> i32 {
    first_pixel((by.times(value, shift) + center) >> 1)
}

/// `1 / value` to 14 bits. Zero gives something very large.
#[inline(never)]
pub fn inverse(value: Real) -> Real {
    let by = reciprocal(value.mantissa.unsigned_abs().clamp(1, i32::MAX as u32) as i32);
    let mantissa = (by.mantissa.min(0xffff) << 14) as i32;
    Real {
        mantissa: if value.mantissa < 0 { -mantissa } else { mantissa },
        exponent: by.zeros as i32 - 61 - value.exponent,
    }
}

/// The centre of projection, in a mesh's space.
pub struct Viewpoint {
    /// In steps from the centre of the grid. A parallel projection's lies very far away.
    pub steps: [i32; 3],
    /// Whether a triangle that shows it its counter-clockwise side is clockwise on the screen.
    mirrored: bool,
    /// Whether it is only a direction, which a mirror reverses.
    is_far: bool,
    /// Whether the matrix is far enough from flat for it to be known well.
    is_exact: bool,
}

impl Viewpoint {
    /// The point that a wide matrix sends to x = y = w = 0.
    #[inline(never)]
    pub fn of(transform: &Transform) -> Self {
        let rows = [X, Y, W].map(|row| &transform.rows[row]);
        let constants = Vector::new(rows[0][3], rows[1][3], rows[2][3], 0);
        Self::solve(&rows.map(|row| Vector::new(row[0], row[1], row[2], -16)), &constants)
    }

    /// The point `p` for which `rows * p + constants` is zero.
    #[inline(always)]
    pub fn solve(rows: &[Vector; 3], constants: &Vector) -> Self {
        let (cofactors, determinant) = cofactors(rows);
        let along = constants.negated().turned_by(&cofactors);
        let point = along.scaled(inverse(determinant));
        let is_far = determinant.mantissa == 0 || point.exponent > 0;
        // Each row's parts have 30 bits, so this compares the volume that they span with the most that they could.
        let volume = determinant.magnitude() - rows.iter().map(|row| row.exponent + 30).sum::<i32>();
        let area = largest_exponent(&cofactors) - rows[0].exponent - rows[1].exponent - 30;
        Self {
            steps: if is_far { along.parts } else { point.at(0) },
            mirrored: !is_far && determinant.mantissa < 0,
            is_far,
            is_exact: if rows[2].parts == [0; 3] { area > -14 } else { volume > -14 },
        }
    }

    /// In steps of the grid: a place from which clusters that face away hold only triangles that are culled.
    #[inline(always)]
    pub fn for_cones(&self, faces: Faces) -> Option<[i32; 3]> {
        let reversed = faces.clockwise;
        let usable = self.is_exact && !(faces.clockwise && faces.counter_clockwise);
        let sign = if self.is_far && reversed { -1 } else { 1 };
        (usable && (self.is_far || self.mirrored == reversed)).then(|| each!(3, |i| self.steps[i] * sign + 0x8000))
    }

    /// The point of the grid that is nearest to it, in steps from the centre. For a parallel projection, the centre.
    #[inline(always)]
    pub fn anchor(&self) -> [i32; 3] {
        each!(3, |i| if self.is_far { 0 } else { self.steps[i].clamp(-0x8000, 0x7fff) })
    }
}

/// Whether w changes by less than half of its own size across a wide matrix's space, so that no part is much nearer
/// than the rest.
#[inline(always)]
pub fn is_distant(transform: &Transform) -> bool {
    let [a, b, c, constant] = transform.rows[W];
    (a >> 1).unsigned_abs() + (b >> 1).unsigned_abs() + (c >> 1).unsigned_abs() < constant.unsigned_abs() / 2
}

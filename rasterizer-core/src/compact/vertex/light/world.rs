//! A vertex's normal and position in the world, with the 14 bits that light needs.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::FULL;
use crate::View;
use crate::compact::vertex::bounds::inverse;
use crate::compact::vertex::shared::Flag;
use crate::compact::vertex::space::Affine;
use crate::math::barrier;
use crate::math::fixed::from_float;
use crate::math::scaled::{Real, Vector, cofactors, largest_exponent};
use crate::math::unit::{Direction, Root, dot, make_unit, shorten};
use crate::record::Plan;

/// A part of a unit vector, with 14 fraction bits.
#[inline(never)]
pub fn direction_part(part: f32) -> i32 {
    (from_float(part, 15).clamp(-0xffff, 0xffff) + 1) >> 1
}

#[inline(always)]
pub fn direction(unit: &Vec3) -> Direction {
    each!(3, |i| direction_part(unit[i]))
}

/// The sum of three columns times their weights.
#[inline(always)]
fn combine(columns: &[[i32; 3]; 3], weights: &[i32; 3]) -> [i32; 3] {
    each!(3, |row| {
        let mut sum = dot(&each!(3, |i| columns[i][row]), weights);
        in_order!(sum);
        sum
    })
}

/// How an instance turns normals.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Orientation {
    /// The inverse transpose of its matrix, scaled so that the longest column has length 1.
    columns: [Direction; 3],
    /// What that scale took away, with 12 fraction bits. It is 1 if normals are normalized.
    pub gain: i32,
    pub normalize: Flag,
    /// Whether normals are normalized, and their length in the world depends on their direction.
    pub is_stretched: Flag,
}

impl Orientation {
    #[inline(never)]
    pub fn set(&mut self, to_world: &[Vector; 3], reversed: bool, normalize: bool) {
        let (cofactors, determinant) = cofactors(to_world);
        let exponent = largest_exponent(&cofactors) + 15;
        for_each!(3, |i| self.columns[i] = cofactors[i].at(exponent));
        let (mut longest, mut shortest, mut skew) = (0, u32::MAX, 0);
        for_each!(3, |i| {
            let (column, next) = (&self.columns[i], &self.columns[if i == 2 { 0 } else { i + 1 }]);
            let square = dot(column, column) as u32;
            longest = longest.max(square);
            shortest = shortest.min(square);
            skew |= dot(&each!(3, |i| column[i] >> 1), next).unsigned_abs();
        });
        let length = Root::of_once(longest);
        let sign = if (determinant.mantissa < 0) != reversed { -1 } else { 1 };
        for part in self.columns.as_flattened_mut() {
            *part = length.divide(*part) * sign;
            barrier();
        }
        self.normalize = Flag::new(normalize);
        self.is_stretched = Flag::new(normalize && (longest - shortest).saturating_add(skew) > longest >> 9);
        self.gain = FULL;
        if !normalize {
            let length =
                Real { mantissa: (length.mantissa() << 14) as i32, exponent: exponent - length.scale as i32 - 14 };
            self.gain = length.times(inverse(determinant)).to_fixed(12).unsigned_abs().min(1 << 24) as i32;
        }
    }

    /// The direction whose product with a normal of the mesh is that of `direction` with the turned normal.
    #[inline(never)]
    pub fn in_mesh(&self, direction: &Direction) -> Direction {
        let mut turned = [0; 3];
        for_each!(3, |i| turned[i] = dot(&self.columns[i], direction) >> 14);
        turned
    }

    /// A normal in the world, without the gain.
    #[inline(never)]
    pub fn world_normal(&self, normal: &Direction) -> Direction {
        let mut turned = combine(&self.columns, normal);
        if self.is_stretched.is_set() {
            shorten(&mut turned);
        } else {
            turned = each!(3, |i| ((turned[i] >> 13) + 1) >> 1);
        }
        if self.normalize.is_set() {
            make_unit(&mut turned);
        }
        turned
    }

    /// Applies the gain to a normal in the world.
    #[inline(always)]
    pub fn with_gain(&self, normal: Direction) -> Direction {
        if self.normalize.is_set() { normal } else { normal.map(|part| super::colors::times(part, self.gain)) }
    }
}

/// Finds an instance's vertices in the world, from the centre of its space.
#[derive(Clone, Copy)]
pub struct Locator {
    /// They have 14 bits, so offsets are within `3 * 2^29`.
    columns: [[i32; 3]; 3],
    /// The unit of an offset is `2^exponent`.
    exponent: i32,
    center: Vector,
}

impl Locator {
    #[inline(never)]
    pub fn new(to_world: &Affine) -> Self {
        let exponent = largest_exponent(&to_world.columns) + 16;
        let columns = each!(3, |i| {
            let column = to_world.columns[i].at(exponent - 1);
            each!(3, |row| (column[row] + 1) >> 1)
        });
        Self { columns, exponent: exponent - 15, center: to_world.translation }
    }

    /// The offset of a [coarse](crate::compact::vertex::group::Positions::coarse) position.
    #[inline(never)]
    pub fn offset(&self, position: &[i32; 3]) -> [i32; 3] {
        combine(&self.columns, position)
    }

    /// A bound on the offset that one step of a coarse position makes, whichever axis it is along.
    #[inline(always)]
    pub fn longest_step(&self) -> Real {
        let squares = each!(3, |i| dot(&self.columns[i], &self.columns[i]) as u32);
        let longest = Root::of_once(squares[0].max(squares[1]).max(squares[2]));
        Real { mantissa: (longest.mantissa() << 14) as i32, exponent: self.exponent - longest.scale as i32 - 14 }
    }

    #[inline(never)]
    pub fn target(&self, point: &Vec3) -> Target {
        let way = Vector::from_floats(point).add(&self.center.negated());
        let exponent = way.exponent.max(self.exponent + 1);
        Target { offset: way.at(exponent), shift: (exponent - self.exponent).min(31) as u32, exponent }
    }
}

/// A point in the world that vertices look towards: the eye, or a light.
#[derive(Clone, Copy)]
pub struct Target {
    offset: [i32; 3],
    shift: u32,
    pub exponent: i32,
}

impl Target {
    /// The unit vector towards it from a vertex's [offset](Locator::offset), and its distance.
    #[inline(never)]
    pub fn look(&self, vertex: &[i32; 3]) -> (Direction, Real) {
        let mut way = each!(3, |i| self.offset[i].wrapping_sub(vertex[i] >> self.shift));
        let shift = shorten(&mut way) as i32;
        let length = make_unit(&mut way);
        let exponent = self.exponent + shift - length.scale as i32 - 14;
        (way, Real { mantissa: (length.mantissa() << 14) as i32, exponent })
    }
}

/// What highlights and reflections are seen from.
pub enum Viewer {
    Near(Target),
    Far(Direction),
}

impl Viewer {
    #[inline(always)]
    pub fn new(locator: &Locator, view: &View, plan: &Plan) -> Self {
        match plan.state.lighting.local_viewer {
            true => Self::Near(locator.target(&view.eye)),
            false => Self::Far(direction(&view.backward)),
        }
    }

    /// The unit vector towards it from a vertex's offset.
    #[inline(always)]
    pub fn direction(&self, vertex: &[i32; 3]) -> Direction {
        match self {
            Self::Near(eye) => eye.look(vertex).0,
            Self::Far(direction) => *direction,
        }
    }
}

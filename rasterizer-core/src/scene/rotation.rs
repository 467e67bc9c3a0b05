//! Rotations as quaternions of integers, for playing clips.

use glam::Quat;

use super::fixed::{Fixed, Scaled, dot};

/// A quaternion's x, y, z and w. Its length is near 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rotation(pub [Fixed; 4]);

/// Between quaternions whose cosine is above this, 0.997, a straight line stays within 2e-5 radians of the arc.
const NEARLY_STRAIGHT: Fixed = Fixed(Fixed::ONE.0 / 1000 * 997);
/// Halving a quarter turn, which is the longest arc, this often makes it nearly straight.
const MOST_HALVINGS: usize = 5;
/// Newton's method needs no more steps than this from a quaternion of half the right length.
const MOST_STEPS: usize = 6;
/// A step of Newton's method that is smaller than this leaves an error of about 1e-7.
const LAST_STEP: Fixed = Fixed(Fixed::ONE.0 >> 12);

impl Rotation {
    const IDENTITY: Self = Self([Fixed::ZERO, Fixed::ZERO, Fixed::ZERO, Fixed::ONE]);

    /// From a quaternion of length 1.
    #[inline(never)]
    pub fn from_unit(quaternion: &Quat) -> Self {
        Self(each!(4, |i| Fixed::from_f32(quaternion.as_ref()[i])))
    }

    /// From a quaternion of any length.
    #[inline(never)]
    pub fn from_any(quaternion: &[f32; 4]) -> Self {
        let mut rotation = Self(Scaled::new(quaternion).parts);
        match rotation.dot(&rotation) {
            Fixed::ZERO => return Self::IDENTITY,
            square if square > Fixed::ONE.doubled() => rotation.0 = rotation.0.map(Fixed::halved),
            _ => {}
        }
        rotation.normalize();
        rotation
    }

    pub fn to_quat(self) -> Quat {
        Quat::from_array(each!(4, |i| self.0[i].to_f32(0)))
    }

    fn dot(&self, other: &Self) -> Fixed {
        dot(&self.0, &other.0)
    }

    /// Brings a length from 0.5 to 1.42 to 1. Each of Newton's steps multiplies it by `1 + (1 - length^2) / 2`.
    #[inline(never)]
    fn normalize(&mut self) {
        for _ in 0..MOST_STEPS {
            let step = (Fixed::ONE - self.dot(self)).halved();
            for part in &mut self.0 {
                *part = *part + *part * step;
            }
            if step.abs() < LAST_STEP {
                return;
            }
        }
    }

    /// Moves `share` of the way to `other` along a straight line, and then back to length 1.
    #[inline(never)]
    fn lerp(&mut self, other: &Self, share: Fixed) {
        for (part, &other) in self.0.iter_mut().zip(&other.0) {
            *part = part.lerp(other, share);
        }
        self.normalize();
    }

    /// The rotation `share` of the way to `end`, at an even speed and the shorter way round.
    ///
    /// The middle of a straight line lies exactly under the middle of the arc. So this halves the arc, keeping the half
    /// that holds `share`, until it is nearly straight. That needs no sine, and keys are seldom far enough apart to need
    /// it at all.
    #[inline(never)]
    pub fn slerp(mut self, mut end: Self, mut share: Fixed) -> Self {
        let mut cosine = self.dot(&end);
        if cosine < Fixed::ZERO {
            end.0 = end.0.map(|part| -part);
            cosine = -cosine;
        }
        for _ in 0..MOST_HALVINGS {
            if cosine > NEARLY_STRAIGHT {
                break;
            }
            let mut middle = self;
            middle.lerp(&end, Fixed::HALF);
            cosine = middle.dot(&end);
            share = share.doubled();
            if share < Fixed::ONE {
                end = middle;
            } else {
                self = middle;
                share = share - Fixed::ONE;
            }
        }
        self.lerp(&end, share);
        self
    }

    /// Where it sends the X, Y and Z axes.
    pub fn axes(&self) -> [[Fixed; 3]; 3] {
        #[inline(never)]
        fn twice(a: Fixed, b: Fixed) -> Fixed {
            a * b.doubled()
        }
        let [x, y, z, w] = self.0;
        let [xx, yy, zz] = [twice(x, x), twice(y, y), twice(z, z)];
        let [xy, xz, yz] = [twice(x, y), twice(x, z), twice(y, z)];
        let [wx, wy, wz] = [twice(w, x), twice(w, y), twice(w, z)];
        [
            [Fixed::ONE - yy - zz, xy + wz, xz - wy],
            [xy - wz, Fixed::ONE - xx - zz, yz + wx],
            [xz + wy, yz - wx, Fixed::ONE - xx - yy],
        ]
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn slerp_turns_evenly_and_the_shorter_way_through_any_angle() {
        let axis = Vec3::new(2.0, -3.0, 6.0) / 7.0;
        let start = Quat::from_rotation_x(0.8);
        for degrees in 0..180 {
            let angle = (degrees as f32).to_radians();
            let sign = if degrees % 2 == 0 { 1.0 } else { -1.0 };
            let end = start * Quat::from_axis_angle(axis, angle) * sign;
            for share in [0.0, 0.13, 0.5, 0.79, 1.0] {
                let turned = Rotation::from_unit(&start).slerp(Rotation::from_unit(&end), Fixed::from_f32(share));
                let expected = start * Quat::from_axis_angle(axis, angle * share);
                assert!(turned.to_quat().abs_diff_eq(expected, 1e-5), "{share} of {degrees} degrees");
            }
        }
    }

    #[test]
    fn quaternion_of_any_length_is_normalized() {
        for length in [1e-20, 0.26, 0.5, 0.99, 1.0, 1.99, 3e20] {
            for unit in [[0.0, 0.0, 0.0, 1.0], [0.5, -0.5, 0.5, 0.5], [0.6, 0.0, -0.8, 0.0]] {
                let normalized = Rotation::from_any(&unit.map(|part| part * length)).to_quat();
                assert!(normalized.abs_diff_eq(Quat::from_array(unit), 5e-7), "{normalized} from {length}");
            }
        }
        assert_eq!(Rotation::from_any(&[0.0; 4]).to_quat(), Quat::IDENTITY);
    }
}

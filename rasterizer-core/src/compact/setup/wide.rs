//! The planes of a triangle or line of any size, with 64-bit products. The formula is that of [`super::narrow`].

use super::narrow::sides;
use crate::compact::SUBPIXEL;
use crate::compact::batch::Plane;
use crate::compact::halves::{Place, x_of, y_of};
use crate::compact::integer::{Reciprocal, mul_shr, wide};
use crate::math::barrier;

/// What a primitive's planes share.
pub struct WideBasis {
    /// The corner that the planes pass through exactly, and then the other two.
    order: [usize; 3],
    anchor: [i32; 2],
    sides: [[i32; 2]; 2],
    /// `2^(61 - zeros) / area`, never too large, which keeps a plane between its corners' numbers.
    inverse: i32,
    zeros: u32,
}

impl WideBasis {
    #[inline(never)]
    pub fn new(corners: &[Place; 3], anchor: usize) -> Self {
        let order: [usize; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][anchor.min(2)];
        let corners = each!(3, |k| corners[order[k].min(2)]);
        let sides = sides(corners);
        let area = sides[0][0].wrapping_mul(sides[1][1]).wrapping_sub(sides[1][0].wrapping_mul(sides[0][1]));

        // One step of Newton's method takes the reciprocal from 15 bits to 28.
        let Reciprocal { mantissa, zeros } = Reciprocal::new(area.unsigned_abs().max(1));
        let half_area = (area.unsigned_abs() << zeros >> 1) as i32;
        let rough = (mantissa << 14) as i32;
        let error = (((1 << 60) - wide(half_area, rough)) >> 29) as i32;
        let inverse = (rough + mul_shr(rough, error, 31)) * area.signum();
        Self { order, anchor: [x_of(corners[0]), y_of(corners[0])], sides, inverse, zeros }
    }

    /// Sets `to` to the plane through the corners' numbers, and returns the four bits above each of its steps.
    #[inline(never)]
    pub fn plane(&self, corners: &[i32; 3], to: &mut Plane) -> u8 {
        let [first, second, third] = each!(3, |k| corners[self.order[k].min(2)]);
        let [[x1, y1], [x2, y2]] = self.sides;
        let d1 = second.wrapping_sub(first);
        let d2 = third.wrapping_sub(first);
        let mut back = 0i64;
        let mut overflow = 0;
        for (axis, (side1, side2)) in [(y2, -y1), (-x2, x1)].into_iter().enumerate() {
            let numerator = wide(d1, side1) + wide(d2, side2);
            let product =
                wide((numerator >> 16) as i32, self.inverse) + (wide(numerator as i32 & 0xffff, self.inverse) >> 16);
            let step = ((product >> (44 - SUBPIXEL - self.zeros)) + 1) >> 1;
            *if axis == 0 { &mut to.across } else { &mut to.down } = step as i32;
            overflow = overflow << 4 | (step >> 32) as u8 & 15;
            back = back.wrapping_add(step.wrapping_mul(self.anchor[axis].into()));
            barrier();
        }
        to.origin = first.wrapping_sub((back >> SUBPIXEL) as i32);
        overflow
    }
}

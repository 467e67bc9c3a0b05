//! A large triangle's planes.

use super::SUBPIXEL;
use super::basis;
use super::cull::{from_the_top, indices, reversed};
use super::halves::{Halves, Native, place, x_of, y_of};
use super::integer::{Reciprocal, SMALL_SIDE, mul_shr, sorted, wide};
use super::projected::DEPTH_BITS;
use crate::math::barrier;
use crate::primitive::{Corner, Shape};
use crate::record::{MAX_VARYINGS, Plan};

/// A value at pixel (0, 0) modulo 2^32, its steps across and down, and what is added after the divide.
pub type Plane = [i32; 4];

#[inline(always)]
pub fn evaluate([origin, dx, dy, _]: &Plane, x: i32, y: i32) -> i32 {
    origin.wrapping_add(dy.wrapping_mul(y)).wrapping_add(dx.wrapping_mul(x))
}

/// A triangle or line ready for any tile: its corners and shape, depth, 1/w, and each varying over w.
#[derive(Clone, Copy)]
pub struct Setup<'a>(pub &'a [Plane]);

impl<'a> Setup<'a> {
    inlined! {
        pub fn rows(plan: &Plan) -> usize { 3 + plan.varyings.min(MAX_VARYINGS) }
        /// A triangle's go clockwise from the top.
        pub fn corner(self, k: usize) -> [i32; 2] { [x_of(self.0[0][k]), y_of(self.0[0][k])] }
        /// `Back` and `Line` are each a bit, and a `BackLine` has both.
        pub fn is(self, shape: Shape) -> bool { self.0[0][3] & shape as i32 != 0 }
        /// In place of an addend it has the next four bits of each step, for samples between pixel centres.
        pub fn depth(self) -> &'a Plane { &self.0[1] }
        /// In place of an addend it has how far varyings were shifted up, to use all 32 bits.
        pub fn inverse_w(self) -> &'a Plane { &self.0[2] }
        pub fn varying(self, varying: usize) -> &'a Plane { &self.0[3 + varying] }
    }

    /// `to` has `rows(plan)` rows.
    #[inline(always)]
    pub fn write<const N: usize>(plan: &Plan, shape: Shape, corners: &[Corner<i32, N>; 3], to: &mut [Plane]) {
        let corners = each!(3, |k| &corners[k]);
        let parts = Parts {
            places: each!(3, |k| place(corners[k].place[0], corners[k].place[1])),
            depths: each!(3, |k| corners[k].depth),
            inverse_ws: each!(3, |k| corners[k].inverse_w),
        };
        // Each varying's plane starts as its three values.
        for (varying, to) in to.iter_mut().skip(3).enumerate().take(N) {
            [to[0], to[1], to[2]] = each!(3, |k| corners[k].varyings[varying]);
        }
        parts.write(shape, plan.screen_linear, to);
    }
}

/// What every set-up is made from, whatever its varyings.
struct Parts {
    places: [i32; 3],
    depths: [i32; 3],
    inverse_ws: [i32; 3],
}

impl Parts {
    #[inline(never)]
    fn write(&self, shape: Shape, mut screen_linear: u32, to: &mut [Plane]) {
        let [head, depth, inverse_w, varyings @ ..] = to else { return };
        let (mut order, corners) = (1 << 5 | 2 << 10, |order| indices(order).map(|k| k.min(2)));
        if !shape.is_line() {
            order = if Native::area(self.places) < 0 { reversed(order) } else { order };
            order = from_the_top(order, corners(order).map(|k| self.places[k]));
        }
        let order = corners(order);
        let places = order.map(|k| self.places[k]);
        *head = [places[0], places[1], places[2], shape as i32];

        // The nearest corner gives the addends, since an error shows most there. The farthest anchors the planes,
        // since an error there is divided by the least.
        let logs = each!(3, |k| i32::from((self.inverse_ws[k] - self.inverse_ws[0]) as i16));
        let [farthest, _, nearest] = sorted(each!(3, |k| logs[k] << 2 | k as i32)).map(|key| (key & 3).min(2) as usize);
        let basis = Basis::new(&self.places, farthest);

        let [[left, right], [top, bottom]] = Native::ranges(places);
        let side = (right - left).max(bottom - top);
        if !shape.is_line() && side < SMALL_SIDE {
            // As on the small path, so that passes with different state agree on depth.
            let basis = basis::Basis::new([x_of(places[0]), top], basis::Basis::sides(places));
            let depths = order.map(|k| self.depths[k] >> DEPTH_BITS);
            let ([start, dy, dx], [across, down]) = (basis.depth_plane(depths), basis.depth_steps(depths));
            *depth =
                [start.wrapping_sub(dy.wrapping_mul(top)), dx, dy << SUBPIXEL, across >> 28 << 4 | down >> 28 & 15];
        } else {
            [depth[0], depth[1], depth[2]] = self.depths.map(|depth| depth + (1 << (DEPTH_BITS - 1)));
            basis.make_plane(depth);
        }
        if varyings.is_empty() {
            return;
        }

        // The greatest 1/w is from 2^28 to 2^29, and no varying differs from its addend by as much as 2^28.
        let (mut q, mut widest) = ([0; 3], 1);
        for k in 0..3 {
            let mantissa = self.inverse_ws[k] & 2047;
            q[k] = ((mantissa | 2048) << 17 >> ((logs[nearest] - logs[k] + mantissa) >> 11).min(28)).max(1);
            for values in &*varyings {
                widest |= values[k].saturating_sub(values[nearest]).unsigned_abs();
                barrier();
            }
        }
        // A line's pixel, or one with only some samples covered, is shaded beyond the edge, where a narrow triangle's
        // varyings have gone many times as far.
        let narrowness = ((side as u32) << SUBPIXEL | 1).ilog2() + basis.zeros;
        let gain = 27u32.saturating_sub(widest.ilog2()).min(20).saturating_sub(narrowness.clamp(30, 34) - 29);
        *inverse_w = [q[0], q[1], q[2], 0];
        basis.make_plane(inverse_w);
        inverse_w[3] = gain as i32;
        for plane in varyings {
            let addend = plane[nearest];
            for (value, &q) in plane.iter_mut().zip(&q) {
                let weight = if screen_linear & 1 != 0 { 1 << 29 } else { q };
                *value = mul_shr(value.saturating_sub(addend) << gain, weight, 29);
            }
            basis.make_plane(plane);
            (plane[3], screen_linear) = (addend, screen_linear >> 1);
        }
    }
}

/// What a large triangle's planes share.
struct Basis {
    order: [usize; 3],
    anchor: [i32; 2],
    sides: [[i32; 2]; 2],
    /// `2^(61 - zeros) / area`, never too large, which keeps a plane between its corners' values.
    inverse: i32,
    zeros: u32,
}

impl Basis {
    #[inline(always)]
    fn new(places: &[i32; 3], first: usize) -> Self {
        let order: [usize; 3] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][first.min(2)];
        let places = each!(3, |k| places[order[k].min(2)]);
        let (anchor, sides) = ([x_of(places[0]), y_of(places[0])], basis::Basis::sides(places));
        let area = sides[0][0].wrapping_mul(sides[1][1]).wrapping_sub(sides[1][0].wrapping_mul(sides[0][1]));
        // One Newton step takes the reciprocal from 15 bits to 28.
        let Reciprocal { mantissa, zeros } = Reciprocal::new(area.unsigned_abs().max(1));
        let (half, rough) = ((area.unsigned_abs() << zeros >> 1) as i32, (mantissa << 14) as i32);
        let error = (((1 << 60) - wide(half, rough)) >> 29) as i32;
        let inverse = rough + mul_shr(rough, error, 31);
        Self { order, anchor, sides, inverse: inverse * area.signum(), zeros }
    }

    /// From the values at the three corners.
    #[inline(never)]
    fn make_plane(&self, plane: &mut Plane) {
        let [v0, v1, v2] = each!(3, |k| plane[self.order[k] & 3]);
        let (d1, d2, [[x1, y1], [x2, y2]]) = (v1.wrapping_sub(v0), v2.wrapping_sub(v0), self.sides);
        let mut back = 0i64;
        plane[3] = 0;
        for (axis, (w1, w2)) in [(y2, -y1), (-x2, x1)].into_iter().enumerate() {
            let sum = wide(d1, w1) + wide(d2, w2);
            let product = wide((sum >> 16) as i32, self.inverse) + (wide(sum as i32 & 0xffff, self.inverse) >> 16);
            let step = ((product >> (44 - SUBPIXEL - self.zeros)) + 1) >> 1;
            (plane[1 + axis], plane[3]) = (step as i32, plane[3] << 4 | (step >> 32) as i32 & 15);
            back = back.wrapping_add(step.wrapping_mul(self.anchor[axis].into()));
            barrier();
        }
        plane[0] = v0.wrapping_sub((back >> SUBPIXEL) as i32);
    }
}

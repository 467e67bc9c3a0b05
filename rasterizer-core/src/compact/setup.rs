//! A large triangle's planes.

use super::SUBPIXEL;
use super::integer::{Reciprocal, SMALL_SIDE, mul_shr, sorted, wide};
use super::knots::LONGEST_RUN;
use super::slot::DEPTH_BITS;
use super::small;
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
        /// A triangle's are sorted from the top down.
        pub fn corner(self, k: usize) -> [i32; 2] { [(self.0[0][k] as i16).into(), self.0[0][k] >> 16] }
        /// `Back` and `Line` are each a bit, and a `BackLine` has both.
        pub fn is(self, shape: Shape) -> bool { self.0[0][3] & shape as i32 != 0 }
        /// In place of an addend it has the next four bits of each step, for samples between pixel centres.
        pub fn depth(self) -> &'a Plane { &self.0[1] }
        /// In place of an addend it has how far varyings were shifted up, to use all 32 bits; and
        /// the sign bit, if every pixel needs a divide of its own.
        pub fn inverse_w(self) -> &'a Plane { &self.0[2] }
        pub fn varying(self, varying: usize) -> &'a Plane { &self.0[3 + varying] }
    }

    /// `to` has `rows(plan)` rows.
    #[inline(never)]
    pub fn write<const N: usize>(plan: &Plan, shape: Shape, corners: &[Corner<i32, N>; 3], to: &mut [Plane]) {
        let [head, depth, inverse_w, varyings @ ..] = to else { return };
        let order = match shape {
            Shape::Line | Shape::BackLine => [0, 1, 2],
            _ => sorted(each!(3, |k| corners[k].place[1] << 2 | k as i32)).map(|key| (key & 3).min(2) as usize),
        };
        let places = order.map(|k| corners[k].place);
        *head = [0, 1, 2, 3].map(|k| places.get(k).map_or(shape as i32, |[x, y]| x & 0xffff | y << 16));

        // The nearest corner gives the addends, since an error shows most there. The farthest anchors the planes,
        // since an error there is divided by the least.
        let logs = each!(3, |k| i32::from((corners[k].inverse_w - corners[0].inverse_w) as i16));
        let [farthest, _, nearest] = sorted(each!(3, |k| logs[k] << 2 | k as i32)).map(|key| (key & 3).min(2) as usize);
        let basis = Basis::new(corners, farthest);

        let (top, bottom, [left, _, right]) = (places[0][1], places[2][1], sorted(places.map(|[x, _]| x)));
        *depth = if !shape.is_line() && (right - left).max(bottom - top) < SMALL_SIDE {
            // As on the small path, so that passes with different state agree on depth.
            let (basis, depths) = (small::Basis::new(places), order.map(|k| corners[k].depth >> DEPTH_BITS));
            let ([start, dy, dx], [across, down]) =
                (basis.whole_plane(depths, DEPTH_BITS), basis.steps(depths, 31 - DEPTH_BITS));
            [start, dx, dy, across >> 28 << 4 | down >> 28 & 15]
        } else {
            Basis::new(corners, 0).plane(each!(3, |k| corners[k].depth + (1 << (DEPTH_BITS - 1))))
        };
        if varyings.is_empty() {
            return;
        }

        // The greatest 1/w is from 2^28 to 2^29, and no varying differs from its addend by as much as 2^28.
        let q = each!(3, |k| {
            let halvings = ((logs[nearest] - logs[k] + (corners[k].inverse_w & 2047)) >> 11).min(28);
            ((corners[k].inverse_w & 2047 | 2048) << 17 >> halvings).max(1)
        });
        let change =
            |k: usize, varying: usize| corners[k].varyings[varying].saturating_sub(corners[nearest].varyings[varying]);
        let widest = (0..varyings.len())
            .fold(1, |all, varying| (0..3).fold(all, |all, k| all | change(k, varying).unsigned_abs()));
        // Knots lie up to a run beyond the edges, where a narrow triangle's varyings have gone many times as far. One
        // that would leave no room for that is divided at each pixel.
        let beyond = (((bottom - top) as u32 * LONGEST_RUN as u32) << SUBPIXEL | 1).ilog2() + basis.zeros;
        let room = 27u32.saturating_sub(widest.ilog2()).min(20);
        let gain = room.checked_sub(beyond.saturating_sub(30) + 1).filter(|_| beyond < 35 && !shape.is_line());
        // Even then, a pixel with only some samples covered is shaded beyond the edge.
        let (flag, gain) = gain.map_or((i32::MIN, room.saturating_sub(4)), |gain| (0, gain));
        *inverse_w = basis.plane(q);
        inverse_w[3] = gain as i32 | flag;
        for (varying, to) in varyings.iter_mut().enumerate() {
            let linear = plan.is_screen_linear(varying);
            let over_w = each!(3, |k| mul_shr(change(k, varying) << gain, if linear { 1 << 29 } else { q[k] }, 29));
            *to = basis.plane(over_w);
            to[3] = corners[nearest].varyings[varying];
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
    #[inline(never)]
    fn new<const N: usize>(corners: &[Corner<i32, N>; 3], first: usize) -> Self {
        let order = [[0, 1, 2], [1, 2, 0], [2, 0, 1]][first.min(2)];
        let [a, b, c] = order.map(|k| corners[k].place);
        let sides = [[b[0] - a[0], b[1] - a[1]], [c[0] - a[0], c[1] - a[1]]];
        let area = sides[0][0].wrapping_mul(sides[1][1]).wrapping_sub(sides[1][0].wrapping_mul(sides[0][1]));
        // One Newton step takes the reciprocal from 15 bits to 28.
        let Reciprocal { mantissa, zeros } = Reciprocal::new(area.unsigned_abs().max(1));
        let (half, rough) = ((area.unsigned_abs() << zeros >> 1) as i32, (mantissa << 14) as i32);
        let error = (((1 << 60) - wide(half, rough)) >> 29) as i32;
        let inverse = rough + mul_shr(rough, error, 31);
        Self { order, anchor: a, sides, inverse: inverse * area.signum(), zeros }
    }

    #[inline(never)]
    fn plane(&self, values: [i32; 3]) -> Plane {
        let [v0, v1, v2] = self.order.map(|k| values[k]);
        let (d1, d2, [[x1, y1], [x2, y2]]) = (v1.wrapping_sub(v0), v2.wrapping_sub(v0), self.sides);
        let (mut plane, mut back) = ([v0, 0, 0, 0], 0i64);
        for (axis, (w1, w2)) in [(y2, -y1), (-x2, x1)].into_iter().enumerate() {
            let sum = wide(d1, w1) + wide(d2, w2);
            let product = wide((sum >> 16) as i32, self.inverse) + (wide(sum as i32 & 0xffff, self.inverse) >> 16);
            let step = ((product >> (44 - SUBPIXEL - self.zeros)) + 1) >> 1;
            (plane[1 + axis], plane[3]) = (step as i32, plane[3] << 4 | (step >> 32) as i32 & 15);
            back = back.wrapping_add(step.wrapping_mul(self.anchor[axis].into()));
            barrier();
        }
        plane[0] = v0.wrapping_sub((back >> SUBPIXEL) as i32);
        plane
    }
}

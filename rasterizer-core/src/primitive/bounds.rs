//! Culling by a bounding box or sphere.

use glam::{Mat4, Vec3, Vec4};

use super::Mapping;
use crate::Rect;

/// A box in guard space.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub center: Vec4,
    pub reach: Vec4,
}

impl Extent {
    #[inline(never)]
    pub fn of_box(to_guard: &Mat4, [min, max]: [Vec3; 2]) -> Self {
        let (mut center, mut reach) = (to_guard.w_axis, Vec4::ZERO);
        for axis in 0..3 {
            center += to_guard.col(axis) * ((min[axis] + max[axis]) * 0.5);
            reach += (to_guard.col(axis) * ((max[axis] - min[axis]) * 0.5)).abs();
            crate::math::barrier();
        }
        Self { center, reach }
    }

    /// The pixels of `within` that anything inside it can touch, with a margin for rounding, samples and lines.
    #[inline]
    pub fn pixels(&self, mapping: &Mapping, within: Rect) -> Rect {
        let (low, high) = (self.center - self.reach, self.center + self.reach);
        if high.w <= 0.0 || mapping.depth_clip && (high.z < 0.0 || low.z > high.w) {
            return Rect::default();
        }
        // An extent that reaches behind the eye is unbounded, but only on the sides where it has anything.
        let scale = mapping.reach / (1 << mapping.subpixel_bits) as f32;
        let (near, far) = (if low.w > 0.0 { scale / low.w } else { f32::INFINITY }, scale / high.w);
        let [[left, right], [top, bottom]] = each!(2, |axis| {
            let middle = mapping.center[axis] >> mapping.subpixel_bits;
            let first = (low[axis] * if low[axis] < 0.0 { near } else { far }).max(-65536.0) as i32;
            let last = (high[axis] * if high[axis] > 0.0 { near } else { far }).min(65536.0) as i32;
            [first.saturating_add(middle - 2), last.saturating_add(middle + 4)].map(|edge| edge.clamp(0, 65535) as u16)
        });
        Rect::new(left, top, right.saturating_sub(left), bottom.saturating_sub(top)).intersection(within)
    }
}

//! From clip space to the target, by way of guard space.
//!
//! Guard space is clip space with the viewport folded in: y points down, and `|x| <= w` and `|y| <= w` are the guard
//! band, a square around the target's centre in which edge functions cannot overflow. Snapped coordinates put pixel
//! centres on whole numbers.

use glam::{Mat4, Vec4};

use crate::lanes::{Floats, Lanes, Scalar};
use crate::record::Placement;
use crate::state::{PixelCenter, Rasterizer};
use crate::{Profile, Target};

/// The bits of an outcode that each stand for a plane.
pub(crate) const OUTSIDE_PLANES: i32 = 0x7f;
/// A vertex that cannot be projected for any other reason.
pub(crate) const UNUSABLE: i32 = 0x80;

#[derive(Clone, Copy)]
pub(crate) struct Mapping {
    scale: [f32; 2],
    offset: [f32; 2],
    /// Half the guard band's side, in sub-pixels.
    pub reach: f32,
    /// Where the origin of guard space snaps to.
    pub center: [i32; 2],
    pub subpixel_bits: u32,
    /// The depths of z = 0 and z = w.
    pub depth: [f32; 2],
    /// What depth is clamped to.
    pub depth_limits: [f32; 2],
    pub depth_clip: bool,
    pub user_plane: Option<Vec4>,
}

impl Mapping {
    /// The guard band reaches the profile's longest side from the centre.
    #[inline(never)]
    pub fn new<P: Profile>(command: &Placement, rasterizer: &Rasterizer, target: &Target) -> Self {
        let viewport = command.view.viewport.unwrap_or(target.area().into());
        let (middle, depth) = ([target.width / 2, target.height / 2], viewport.depth);
        let to_guard = 1.0 / f32::from(P::MAX_SIZE);
        let shift = if rasterizer.pixel_center == PixelCenter::Whole { 0.5 } else { 0.0 };
        let (mut scale, mut offset) = ([to_guard; 2], [0.0; 2]);
        for axis in 0..2 {
            let mut origin = 0.0;
            if !command.pretransformed {
                let half = viewport.size[axis] * 0.5;
                origin = viewport.corner[axis] + half;
                scale[axis] = if axis == 0 { half } else { -half } * to_guard;
            }
            offset[axis] = (origin - f32::from(middle[axis]) + shift) * to_guard;
            crate::math::barrier();
        }
        let user_plane = (rasterizer.clip_plane && !command.pretransformed).then(|| {
            let mut plane = command.view.clip_plane;
            for axis in 0..2 {
                plane[axis] /= scale[axis];
                plane.w -= plane[axis] * offset[axis];
                crate::math::barrier();
            }
            plane
        });
        Self {
            scale,
            offset,
            reach: (i32::from(P::MAX_SIZE) << P::SUBPIXEL_BITS) as f32,
            center: middle.map(|middle| (2 * i32::from(middle) - 1) << (P::SUBPIXEL_BITS - 1)),
            subpixel_bits: P::SUBPIXEL_BITS,
            depth: if command.pretransformed { [0.0, 1.0] } else { depth },
            depth_limits: depth,
            depth_clip: rasterizer.depth_clip,
            user_plane,
        }
    }

    #[inline(always)]
    pub fn to_guard<F: Floats>(self, [x, y, z, w]: [F; 4]) -> [F; 4] {
        let [x, y] = each!(2, |i| [x, y][i] * F::splat(self.scale[i]) + w * F::splat(self.offset[i]));
        [x, y, z, w]
    }

    /// For x and for y in guard space: the weights of that coordinate in clip space, and of w.
    #[inline(always)]
    pub fn factors(&self) -> [[f32; 2]; 2] {
        each!(2, |axis| [self.scale[axis], self.offset[axis]])
    }

    /// `to_clip`, made to give guard space.
    #[inline(never)]
    pub fn after(&self, to_clip: &Mat4) -> Mat4 {
        let mut columns = to_clip.to_cols_array_2d();
        for column in &mut columns {
            *column = self.to_guard(*column);
            crate::math::barrier();
        }
        Mat4::from_cols_array_2d(&columns)
    }

    /// How far inside each plane a position in guard space is. A plane that is off gives 0.
    #[inline(always)]
    pub fn distance<F: Floats>(&self, plane: usize, [x, y, z, w]: [F; 4]) -> F {
        match (plane, self.user_plane) {
            (0, _) if self.depth_clip => z,
            (1, _) if self.depth_clip => w - z,
            (2, _) => w + x,
            (3, _) => w - x,
            (4, _) => w + y,
            (5, _) => w - y,
            (6, Some(p)) => x * F::splat(p.x) + y * F::splat(p.y) + z * F::splat(p.z) + w * F::splat(p.w),
            _ => F::splat(0.0),
        }
    }

    /// The one copy of `distance` for a single position.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn distance_to(&self, plane: usize, position: &[f32; 4]) -> f32 {
        self.distance(plane, *position)
    }

    /// The one copy of `project` for a single position.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn project_one(&self, position: &[f32; 4]) -> ([i32; 2], f32, f32) {
        let ([x, y], depth, inverse_w) = self.project::<Scalar>(*position);
        ([x.0, y.0], depth, inverse_w)
    }

    /// Whether a position in guard space can be projected as it is.
    #[inline(always)]
    pub fn is_inside<L: Lanes>(&self, position: [L::F; 4]) -> L::Mask {
        let ([x, y, z, w], zero) = (position, L::float(0.0));
        let mut inside =
            x.abs().le(w) & y.abs().le(w) & L::float(f32::MIN_POSITIVE).le(w) & w.le(L::float(f32::MAX / 4.0));
        inside = inside & if self.depth_clip { zero.le(z) & z.le(w) } else { z.abs().le(L::float(f32::MAX)) };
        if self.user_plane.is_some() { inside & zero.le(self.distance(6, position)) } else { inside }
    }

    /// For a position that is not inside: never 0, and with bit `n` set if it is beyond plane `n`.
    #[inline(never)]
    pub fn outcode(&self, position: [f32; 4]) -> i32 {
        (0..7).fold(UNUSABLE, |code, plane| {
            crate::math::barrier();
            code | i32::from(self.distance_to(plane, &position) < 0.0) << plane
        })
    }

    /// Snapped x and y, depth and 1/w. Any input gives x and y within the guard band.
    #[inline(always)]
    pub fn project<L: Lanes>(&self, position: [L::F; 4]) -> ([L; 2], L::F, L::F) {
        let inverse_w = L::float(1.0) / position[3];
        let snapped = each!(2, |i| {
            L::round_small((position[i] * inverse_w).within(-1.0, 1.0) * L::float(self.reach))
                + L::splat(self.center[i])
        });
        let depth = position[2] * inverse_w * L::float(self.depth[1] - self.depth[0]) + L::float(self.depth[0]);
        (snapped, depth, inverse_w)
    }
}

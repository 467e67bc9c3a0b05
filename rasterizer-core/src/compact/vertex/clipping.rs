//! Preparing the vertices that projection left: their outcodes, and positions in floats for the clipper.
//!
//! Most such vertices belong to triangles that lie wholly outside. So outcodes come from integers, and a group pays for
//! floats only if culling has left it something to clip.

use super::group::Group;
use super::records::{Head, Records};
use super::transform::{NEARNESS, Transform, W, X};
use super::{Shader, VertexJob};
use crate::compact::halves::{place, x_of};
use crate::compact::projected::{DEPTH_BITS, UNPROJECTED};
use crate::lanes::{Floats, Scalar};
use crate::math::barrier;
use crate::math::fixed::to_float;
use crate::primitive::{Mapping, Number};

impl VertexJob<'_> {
    /// Gives each unprojected vertex an outcode, or projects it in floats if it is inside after all. Returns whether
    /// none has an outcode, and a bit for each vertex whose position the slot now has.
    #[inline(never)]
    pub(super) fn classify(&mut self, shader: &Shader, group: &Group) -> (bool, u32) {
        let Self { command, plan, mapping, .. } = *self;
        let (route, transform) = (&command.route, &self.context.transform);
        // Whether projection has run. If not, the vertex shader has given every position.
        let was_projected = route.integer_positions || route.on_screen;
        let mut in_floats = if was_projected { 0 } else { u32::MAX };
        if let Some(streams) = shader.passes.streams
            && (route.on_screen || route.integer_positions && command.draw.mesh.packed.is_none())
        {
            in_floats = (streams.float_positions)(self, group.which);
        }

        let mut all = true;
        let Some(mut records) = Records::new(self.slot.vertices, group.which.len(), plan, command.integer_vertices)
        else {
            return (all, in_floats);
        };
        let outputs = self.slot.positions.iter_mut().zip(&mut *self.slot.inverse_ws);
        for (at, (head, (position, inverse_w))) in records.heads().zip(outputs).enumerate() {
            let kept = was_projected && x_of(head.place) != UNPROJECTED;
            if kept && mapping.user_plane.is_none() {
                continue;
            }
            if in_floats >> at & 1 == 0 {
                let results = transform.apply(&group.positions, at);
                let code = outcode(transform, &results, mapping.depth_clip);
                if code != 0 && mapping.user_plane.is_none() {
                    head.place = place(UNPROJECTED, code);
                    all = false;
                    continue;
                }
                *position = to_floats(transform, &results);
                in_floats |= 1 << at;
            }
            if !(kept && Floats::le(0.0, mapping.distance_to(6, position))) {
                all &= project_float(mapping, position, head, inverse_w);
            }
        }
        (all, in_floats)
    }

    /// Gives the slot the positions of the vertices that have no bit in `in_floats`.
    #[inline(never)]
    pub(super) fn widen(&mut self, group: &Group, in_floats: u32) {
        let transform = &self.context.transform;
        for (at, position) in self.slot.positions.iter_mut().enumerate().take(group.which.len()) {
            if in_floats >> at & 1 == 0 {
                *position = to_floats(transform, &transform.apply(&group.positions, at));
            }
        }
    }
}

/// A bit for each of [`Mapping::distance`]'s first six planes that a transformed position lies beyond.
#[inline(always)]
fn outcode(transform: &Transform, &[x, y, nearness, w]: &[i32; 4], depth_clip: bool) -> i32 {
    let mut code = 0;
    if depth_clip {
        code = i32::from(nearness >> transform.extra_bits_of(NEARNESS) > w) | i32::from(nearness < 0) << 1;
    }
    for (axis, value) in [x, y].into_iter().enumerate() {
        let value = value >> transform.extra_bits_of(X);
        code |= (i32::from(value < w.wrapping_neg()) | i32::from(value > w) << 1) << (2 + 2 * axis);
    }
    code
}

/// The power of two between a [`Transform`]'s results and floats. It gives 1/w the exponent that projection gives it.
pub const FLOAT_EXPONENT: i32 = -2;

/// A transformed position in guard space.
#[inline(never)]
fn to_floats(transform: &Transform, results: &[i32; 4]) -> [f32; 4] {
    let mut floats = [0.0; 4];
    for (row, (float, &result)) in floats.iter_mut().zip(results).enumerate() {
        *float = to_float(result, FLOAT_EXPONENT - transform.extra_bits_of(row) as i32);
        barrier();
    }
    floats[NEARNESS] = floats[W] - floats[NEARNESS];
    floats
}

/// Projects a position in guard space and returns true, or else gives it an outcode.
#[inline(always)]
fn project_float(mapping: &Mapping, position: &[f32; 4], head: &mut Head, to_inverse_w: &mut u16) -> bool {
    if !mapping.is_inside::<Scalar>(*position) {
        head.place = place(UNPROJECTED, mapping.outcode(*position));
        return false;
    }
    let ([x, y], depth, inverse_w) = mapping.project_one(position);
    head.place = place(x, y);
    head.depth = (i32::from_depth(depth, mapping.depth_limits) >> DEPTH_BITS) as u16;
    *to_inverse_w = i32::from_inverse_w(inverse_w) as u16;
    true
}

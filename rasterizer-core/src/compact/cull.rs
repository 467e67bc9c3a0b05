//! Culling a slot's primitives, and choosing the path that each takes.

use super::arena::Rows;
use super::integer::{SMALL_SIDE, sorted};
use super::slot::{Slot, Vertex, Visible, stride};
use super::small::is_small;
use super::{SUBPIXEL, first_pixel};
use crate::primitive::OUTSIDE_PLANES;
use crate::record::{Faces, Plan, Program};
use crate::state::Fill;
use crate::{Cluster, ClusterTriangle, Rect};

pub struct Culling {
    /// The pixels that are still to be drawn.
    pub bounds: Rect,
    pub faces: Faces,
    pub corners: usize,
    pub multisample: bool,
    pub all_projected: bool,
}

impl Culling {
    /// Lists the visible primitives in the slot, and returns how many they are and their rows.
    #[inline(never)]
    pub fn run<G: Program>(&self, program: &G, primitives: &[ClusterTriangle], slot: &mut Slot) -> (usize, Rows) {
        let plan = program.plan();
        let Some(vertices) = slot.vertices.get(..Cluster::MAX_VERTICES * stride(plan)) else { return (0, Rows::NONE) };
        let one_stencil_test = plan.state.stencil.is_none_or(|stencil| stencil.front == stencil.back);
        let plain = plan.plain_triangles && one_stencil_test && self.corners == 3 && !self.multisample;
        // A triangle is kept if its area has neither sign of these.
        let culled = [-i32::from(!self.faces.clockwise), -i32::from(!self.faces.counter_clockwise)];
        let mut free = slot.visible.iter_mut();
        let room = free.len();
        for &primitive in primitives {
            let indices = primitive.corners();
            let [Some(a), Some(b), Some(c)] = each!(k in 3 => Vertex::at(vertices, plan, indices[k])) else { continue };
            let visible = if plain && (self.all_projected || a.outcode() | b.outcode() | c.outcode() == 0) {
                let area = (b.x() - a.x()) * (c.y() - a.y()) - (c.x() - a.x()) * (b.y() - a.y());
                if area == 0 || (area.wrapping_neg() & culled[0]) | (area & culled[1]) < 0 {
                    continue;
                }
                self.triangle(plan, primitive, [a, b, c], area)
            } else {
                self.other(plan, primitive, [a, b, c])
            };
            if let Some(visible) = visible
                && let Some(to) = free.next()
            {
                *to = visible;
            }
        }
        let count = room - free.len();
        let rows = slot.visible.iter().take(count).fold(Rows::NONE, |all, visible| {
            crate::math::barrier();
            Rows { first: all.first.min(visible.rows.first), last: all.last.max(visible.rows.last) }
        });
        (count, rows)
    }

    #[inline(always)]
    fn triangle(&self, plan: &Plan, triangle: ClusterTriangle, vertices: [Vertex; 3], area: i32) -> Option<Visible> {
        let ([a, b, c], indices) = (vertices, triangle.corners());
        // Sorted as one word, with ties in the order of the corners, as the large path has them.
        let [upper, middle, lower] = sorted(each!(k in 3 => vertices[k].y() << 7 | (k << 5 | indices[k]) as i32));
        let (top, bottom) =
            (first_pixel(upper >> 7).max(self.bounds.top()), first_pixel(lower >> 7).min(self.bounds.bottom()));
        if top >= bottom {
            return None;
        }
        let (left, right) = (a.x().min(b.x()).min(c.x()), a.x().max(b.x()).max(c.x()));
        if first_pixel(left).max(self.bounds.left()) >= first_pixel(right).min(self.bounds.right()) {
            return None;
        }
        let side = (right - left).max((lower >> 7) - (upper >> 7));
        let corners = if is_small(side, area) && is_affine(plan, vertices, side) {
            (upper & 31 | (middle & 31) << 5 | (lower & 31) << 10) as u16
        } else {
            core::hint::cold_path();
            bytemuck::must_cast::<_, u16>(triangle) | Visible::LARGE
        };
        Some(Visible { corners, rows: Rows::new(top, bottom) })
    }

    /// A primitive for the large path, which will find out more about it.
    #[inline(never)]
    fn other(&self, plan: &Plan, primitive: ClusterTriangle, vertices: [Vertex; 3]) -> Option<Visible> {
        let ([a, b, c], mut area) = (vertices, self.bounds);
        if a.outcode() & b.outcode() & c.outcode() & OUTSIDE_PLANES != 0 {
            return None;
        }
        if a.outcode() | b.outcode() | c.outcode() == 0 {
            let signed = (b.x() - a.x()) * (c.y() - a.y()) - (c.x() - a.x()) * (b.y() - a.y());
            let drawn = match signed {
                0 => self.corners < 3 || plan.state.rasterizer.fill != Fill::Solid,
                1.. => self.faces.clockwise,
                _ => self.faces.counter_clockwise,
            };
            // A pixel more each way covers samples, points and the ends of lines.
            let [[left, right], [top, bottom]] =
                [vertices.map(Vertex::x), vertices.map(Vertex::y)].map(|coordinates| {
                    let [low, _, high] = sorted(coordinates);
                    [(low >> SUBPIXEL) - 1, (high >> SUBPIXEL) + 3].map(|edge| edge.max(0) as u16)
                });
            area = Rect::new(left, top, if drawn { right - left } else { 0 }, bottom - top).intersection(area);
        }
        (area.area() > 0).then(|| Visible {
            corners: bytemuck::must_cast::<_, u16>(primitive) | Visible::LARGE,
            rows: Rows::of(area),
        })
    }
}

/// Whether planes on the screen give a small triangle's varyings to within 1/8 pixel, and without overflow.
#[inline(always)]
fn is_affine(plan: &Plan, [a, b, c]: [Vertex; 3], side: i32) -> bool {
    if plan.varyings == 0 {
        return true;
    }
    // They are out by at most side * dq / 4q, and dq / q is at most 1/2048 of a difference of these.
    let [to_b, to_c] = each!(k in 2 => i32::from(([b, c][k].inverse_w() - a.inverse_w()) as i16));
    let mut fits = (to_b.max(to_c).max(0) - to_b.min(to_c).min(0)) * side <= 1024 << SUBPIXEL;
    const { assert!(SMALL_SIDE <= 1 << 10) };
    for varying in 0..plan.values {
        let [to_b, to_c] =
            each!(k in 2 => [b, c][k].value(varying).wrapping_sub(a.value(varying)).wrapping_add(1 << 20));
        fits &= (to_b | to_c) as u32 >> 21 == 0;
    }
    fits
}

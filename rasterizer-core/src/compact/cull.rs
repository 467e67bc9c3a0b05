//! Culling a slot's primitives, and choosing the path that each takes.

use super::arena::Rows;
use super::integer::{SMALL_SIDE, sorted};
use super::slot::{AllVertices, Slot, Vertex, Visible};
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
    #[inline(always)]
    pub fn run<G: Program>(&self, program: &G, primitives: &[ClusterTriangle], slot: &mut Slot) -> (usize, Rows) {
        let plan = program.plan();
        let one_stencil_test = plan.state.stencil.is_none_or(|stencil| stencil.front == stencil.back);
        let plain = plan.plain_triangles && one_stencil_test && self.corners == 3 && !self.multisample;
        let count = if plain && self.all_projected {
            let facing = self.facing(program, primitives, slot.vertices, slot.visible);
            self.triangles(program, slot.vertices, slot.visible.get_mut(..facing).unwrap_or_default())
        } else {
            self.others(program, primitives, plain, slot)
        };
        let rows = slot.visible.iter().take(count).fold(Rows::NONE, |all, visible| {
            crate::math::barrier();
            Rows { first: all.first.min(visible.rows.first), last: all.last.max(visible.rows.last) }
        });
        (count, rows)
    }

    /// Lists the triangles that face the right way. As a pass of its own it needs few registers.
    #[inline(never)]
    fn facing<G: Program>(
        &self,
        program: &G,
        triangles: &[ClusterTriangle],
        vertices: &[i32],
        to: &mut [Visible],
    ) -> usize {
        let (Some(vertices), Some(to)) =
            (AllVertices::new(vertices, program.plan()), to.first_chunk_mut::<{ Cluster::MAX_TRIANGLES }>())
        else {
            return 0;
        };
        let (flip, least) = match (self.faces.clockwise, self.faces.counter_clockwise) {
            (true, true) => (0, i32::MIN),
            (true, false) => (0, 1),
            (false, _) => (-1, 0),
        };
        let mut count = 0;
        for &triangle in triangles {
            let [a, b, c] = vertices.of(triangle.corners());
            if ((b.x() - a.x()) * (c.y() - a.y()) - (c.x() - a.x()) * (b.y() - a.y())) ^ flip >= least {
                let Some(to) = to.get_mut(count) else { break };
                (to.corners, count) = (bytemuck::must_cast(triangle), count + 1);
            }
        }
        count
    }

    /// Finds the rows and the path of each triangle in `list`, keeps those that may show, and returns how many.
    #[inline(never)]
    fn triangles<G: Program>(&self, program: &G, vertices: &[i32], list: &mut [Visible]) -> usize {
        let Some(vertices) = AllVertices::new(vertices, program.plan()) else { return 0 };
        let bounds = [
            self.bounds.top(),
            self.bounds.bottom(),
            (self.bounds.left() << SUBPIXEL) + 1,
            (self.bounds.right() - 1) << SUBPIXEL,
        ];
        // Read in place, which costs less than the spills that holding them would.
        let (bounds, list) = (core::hint::black_box(&bounds), core::cell::Cell::from_mut(list).as_slice_of_cells());
        let mut free = list.iter();
        for entry in list {
            let indices = entry.get().corners();
            let corners = vertices.of(indices);
            // Sorted as one word, with ties in the order of the corners, as the large path has them.
            let [upper, middle, lower] = sorted(each!(3, |k| corners[k].y() << 7 | (k << 5 | indices[k]) as i32));
            let (top, bottom) = (first_pixel(upper >> 7).max(bounds[0]), first_pixel(lower >> 7).min(bounds[1]));
            if top >= bottom {
                continue;
            }
            let (sorted, height) =
                ((upper & 31 | (middle & 31) << 5 | (lower & 31) << 10) as u16, (lower >> 7) - (upper >> 7));
            let mut visible = Visible { corners: sorted, rows: Rows::new(top, bottom) };
            crate::math::barrier();
            let [a, b, c] = corners;
            let (left, right) = (a.x().min(b.x()).min(c.x()), a.x().max(b.x()).max(c.x()));
            if right < bounds[2] || left > bounds[3] {
                continue;
            }
            let side = height.max(right - left);
            if side >= SMALL_SIDE || !is_affine(program.plan(), corners, side) {
                core::hint::cold_path();
                visible.corners = entry.get().corners | Visible::LARGE;
            }
            if let Some(to) = free.next() {
                to.set(visible);
            }
        }
        list.len() - free.len()
    }

    /// For a group in which some primitives are more than plain triangles.
    #[inline(never)]
    fn others<G: Program>(&self, program: &G, primitives: &[ClusterTriangle], plain: bool, slot: &mut Slot) -> usize {
        let (Some(vertices), mut count) = (AllVertices::new(slot.vertices, program.plan()), 0) else { return 0 };
        for primitive in primitives {
            let (corners, free) = (vertices.of(primitive.corners()), slot.visible.get_mut(count..).unwrap_or_default());
            if let (Some(visible), Some(to)) = (self.other(program.plan(), *primitive, corners), free.get_mut(..1)) {
                to[0] = visible;
                let is_plain = plain && corners.iter().all(|corner| corner.outcode() == 0);
                count += if is_plain { self.triangles(program, slot.vertices, to) } else { 1 };
            }
        }
        count
    }

    /// A primitive for the large path, which will find out more about it.
    #[inline(always)]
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
    let spread = (b.inverse_w() - a.inverse_w()).abs()
        + (c.inverse_w() - a.inverse_w()).abs()
        + (c.inverse_w() - b.inverse_w()).abs();
    let mut fits = spread * side <= 2048 << SUBPIXEL;
    const { assert!(SMALL_SIDE <= 1 << 10) };
    for varying in 0..plan.values {
        let [to_b, to_c] = each!(2, |k| [b, c][k].value(varying).wrapping_sub(a.value(varying)).wrapping_add(1 << 20));
        fits &= (to_b | to_c) as u32 >> 21 == 0;
    }
    fits
}

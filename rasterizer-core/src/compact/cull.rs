//! Culling a slot's primitives, and choosing the path that each takes.

use super::cache::Rows;
use super::halves::{Halves, Native, Place};
use super::integer::SMALL_SIDE;
use super::projected::{InverseWs, Vertices, outcode};
use super::slot::Visible;
use super::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::primitive::OUTSIDE_PLANES;
use crate::record::{Faces, Plan};
use crate::state::Fill;
use crate::{ClusterTriangle, Mesh};

pub struct Culling<'a> {
    /// The pixels that are still to be drawn: left and right, top and bottom.
    pub bounds: [[i32; 2]; 2],
    pub faces: Faces,
    pub corners: usize,
    pub multisample: bool,
    pub all_projected: bool,
    pub vertices: &'a [i32],
    pub inverse_ws: &'a InverseWs,
    pub mesh: &'a Mesh<'a>,
    pub coordinates_in_mesh: bool,
    pub first_vertex: u32,
    pub found: Found,
}

/// What is known of the visible primitives as a whole.
#[derive(Clone, Copy)]
pub struct Found {
    /// The first, and the one after the last.
    pub rows: [i32; 2],
    pub large: bool,
    /// Whether a triangle reaches beyond the columns of the bounds.
    pub crosses: bool,
}

impl Found {
    pub const fn nothing() -> Self {
        Self { rows: [i32::MAX, 0], large: false, crosses: false }
    }

    /// Takes in the part of some rows that is within `bounds`, and returns it.
    #[inline(always)]
    fn add(&mut self, [first, end]: [i32; 2], bounds: &[i32; 2]) -> Option<[i32; 2]> {
        let (first, end) = (first.max(bounds[0]), end.min(bounds[1]));
        (first < end).then(|| {
            self.rows = [self.rows[0].min(first), self.rows[1].max(end)];
            [first, end]
        })
    }
}

/// The same corners the other way round.
#[inline(always)]
pub fn reversed(triangle: u32) -> u32 {
    let differences = (triangle >> 5 ^ triangle >> 10) & 31;
    triangle ^ (differences << 5 | differences << 10)
}

/// The same corners in the same turn, from the topmost. Bits above the 15th are left over.
#[inline(always)]
pub fn from_the_top(triangle: u32, [a, b, c]: [Place; 3]) -> u32 {
    let turn = if c < a.min(b) {
        10
    } else if b < a {
        5
    } else {
        0
    };
    (triangle | triangle << 15) >> turn
}

#[inline(always)]
pub fn indices(triangle: u32) -> [usize; 3] {
    bytemuck::must_cast::<_, ClusterTriangle>(triangle as u16).corners()
}

#[inline(always)]
fn places(vertices: &Vertices, triangle: u32) -> [Place; 3] {
    each!(3, |k| vertices.place(indices(triangle)[k]))
}

impl Culling<'_> {
    /// Lists the visible primitives, and returns how many they are.
    #[inline(always)]
    pub fn run(&mut self, plan: &Plan, primitives: &[ClusterTriangle], list: &mut [Visible]) -> usize {
        let one_stencil_test = plan.state.stencil.is_none_or(|stencil| stencil.front == stencil.back);
        let plain = plan.plain_triangles && one_stencil_test && self.corners == 3 && !self.multisample;
        if plain && self.all_projected {
            self.triangles(plan, primitives, list)
        } else {
            self.others(plan, primitives, plain, list)
        }
    }

    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn triangles(&mut self, plan: &Plan, triangles: &[ClusterTriangle], list: &mut [Visible]) -> usize {
        let Some(vertices) = Vertices::new(plan, self.coordinates_in_mesh, self.vertices, self.mesh, self.first_vertex)
        else {
            return 0;
        };
        // On the stack these are read in place, which costs less than the spills that holding them would.
        let [left, right] = self.bounds[0];
        let mut shared = (self.found, [(left - 1) << SUBPIXEL, right << SUBPIXEL], self.bounds[1]);
        core::hint::black_box(&mut shared);
        let (found, columns, rows) = &mut shared;
        let (flip, least) = match (self.faces.clockwise, self.faces.counter_clockwise) {
            (true, true) => (0, i32::MIN),
            (true, false) => (0, 1),
            (false, _) => (-1, 0),
        };
        let (room, mut free, mut triangles) = (list.len(), list, bytemuck::must_cast_slice::<_, u16>(triangles).iter());
        'all: loop {
            // Half face away, so this loop is kept apart.
            let (given, area) = loop {
                let Some(given) = triangles.next() else { break 'all };
                let area = Native::area(places(&vertices, (*given).into()));
                if area ^ flip >= least {
                    break (given, area);
                }
            };
            let mut triangle = u32::from(*given) & 0x7fff;
            if area < 0 {
                triangle = reversed(triangle);
            } else if area == 0 {
                continue;
            }
            settle!(triangle);
            let places = places(&vertices, triangle);
            let Some(to) = free.first_mut() else { break };
            to.corners = from_the_top(triangle, places) as u16 & !Visible::LARGE;
            barrier();
            let [[left, right], [top, bottom]] = Native::ranges(places);
            if left <= columns[0] || right > columns[1] {
                core::hint::cold_path();
                if first_pixel(right) << SUBPIXEL <= columns[0] + (1 << SUBPIXEL)
                    || first_pixel(left) << SUBPIXEL >= columns[1]
                {
                    continue;
                }
                found.crosses = true;
            }
            let (mut side, mut first, mut end) =
                ((right - left).max(bottom - top), first_pixel(top), first_pixel(bottom));
            in_order!(side, first, end);
            if first >= end {
                continue;
            }
            // Rows within those found so far are within the bounds.
            if first < found.rows[0] || end > found.rows[1] {
                core::hint::cold_path();
                let Some(within) = found.add([first, end], rows) else { continue };
                [first, end] = within;
            }
            to.rows = Rows::new(first, end);
            in_order!(triangle);
            if side >= SMALL_SIDE || !self.is_affine(plan, &vertices, indices(triangle), side) {
                core::hint::cold_path();
                (to.corners, found.large) = (given | Visible::LARGE, true);
            }
            free = &mut free[1..];
        }
        self.found = *found;
        room - free.len()
    }

    /// Whether planes on the screen give a small triangle's varyings to within 1/8 pixel, and without overflow.
    #[inline(always)]
    fn is_affine(&self, plan: &Plan, vertices: &Vertices, indices: [usize; 3], side: i32) -> bool {
        if plan.varyings == 0 {
            return true;
        }
        // They are out by at most side * dq / 4q, and dq / q is at most 1/2048 of a difference of these.
        let [a, b, c] = each!(3, |k| i32::from(self.inverse_ws[indices[k]]));
        // No difference exceeds the bits that differ, which mostly settles it.
        let mut fits = (a ^ b | a ^ c) * side <= 1024 << SUBPIXEL;
        if !fits {
            core::hint::cold_path();
            fits = (a.max(b).max(c) - a.min(b).min(c)) * side <= 1024 << SUBPIXEL;
        }
        if vertices.may_span_a_texture() {
            for varying in 0..plan.values {
                let [a, b, c] = each!(3, |k| vertices.value(indices[k], varying));
                // Between each pair, since any corner may be the top one.
                let [ab, bc, ca] = each!(3, |k| [b, c, a][k].wrapping_sub([a, b, c][k]).wrapping_add(1 << 20));
                fits &= (ab | bc | ca) as u32 >> 21 == 0;
            }
        }
        fits
    }

    /// For a group in which some primitives are more than plain triangles.
    #[inline(never)]
    fn others(&mut self, plan: &Plan, primitives: &[ClusterTriangle], plain: bool, list: &mut [Visible]) -> usize {
        let Some(vertices) = Vertices::new(plan, self.coordinates_in_mesh, self.vertices, self.mesh, self.first_vertex)
        else {
            return 0;
        };
        let (mut count, outlines) = (0, self.corners < 3 || plan.state.rasterizer.fill != Fill::Solid);
        for primitive in primitives {
            let (indices, Some(to)) = (primitive.corners(), list.get_mut(count..=count)) else { break };
            let places = each!(3, |k| vertices.place(indices[k]));
            let [a, b, c] = each!(3, |k| outcode(places[k]));
            let projected = a | b | c == 0;
            if plain && projected {
                count += self.triangles(plan, core::slice::from_ref(primitive), to);
            } else if a & b & c & OUTSIDE_PLANES == 0 {
                let ranges = if projected { self.ranges(places, outlines) } else { [[0, i32::MAX]; 2] };
                if ranges[0][0].max(self.bounds[0][0]) < ranges[0][1].min(self.bounds[0][1])
                    && let Some([first, end]) = self.found.add(ranges[1], &self.bounds[1])
                {
                    let corners = bytemuck::must_cast::<_, u16>(*primitive) | Visible::LARGE;
                    (to[0], self.found.large) = (Visible { corners, rows: Rows::new(first, end) }, true);
                    count += 1;
                }
            }
        }
        count
    }

    /// The columns and rows of a projected primitive of the large path, which will find out more about it.
    fn ranges(&self, places: [Place; 3], outlines: bool) -> [[i32; 2]; 2] {
        let drawn = match Native::area(places) {
            0 => outlines,
            1.. => self.faces.clockwise,
            _ => self.faces.counter_clockwise,
        };
        // A pixel more each way covers samples, points and the ends of lines.
        let ranges = Native::ranges(places).map(|[low, high]| [(low >> SUBPIXEL) - 1, (high >> SUBPIXEL) + 3]);
        if drawn { ranges } else { [[0; 2]; 2] }
    }
}

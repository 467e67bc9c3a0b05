//! Culling a slot's primitives, and choosing the path that each takes.

use super::batch::VALUE_BITS;
use super::cache::Rows;
use super::halves::{Halves, Native, Place};
use super::integer::{SMALL_SIDE, sorted};
use super::projected::{InverseWs, Vertices, channel_is_affine, outcode, perspective_is_hidden};
use super::slot::Visible;
use super::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::primitive::OUTSIDE_PLANES;
use crate::record::{Faces, Plan};
use crate::state::Fill;
use crate::{Cluster, ClusterTriangle, Mesh};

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
}

impl Found {
    pub const fn nothing() -> Self {
        Self { rows: [i32::MAX, 0], large: false }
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

/// The place of each of a slot's vertices. They are gathered first, so that no index needs a multiply or a check.
type Places = [Place; Cluster::MAX_VERTICES];

#[inline(always)]
fn corner_places(places: &Places, triangle: u32) -> [Place; 3] {
    each!(3, |k| places[indices(triangle)[k]])
}

impl Culling<'_> {
    /// Lists the visible primitives, and returns how many they are.
    #[inline]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub fn run(&mut self, plan: &Plan, primitives: &[ClusterTriangle], list: &mut [Visible]) -> usize {
        let Some(vertices) = Vertices::new(plan, self.coordinates_in_mesh, self.vertices, self.mesh, self.first_vertex)
        else {
            return 0;
        };
        let places = gather_places(&vertices);
        let one_stencil_test = plan.state.stencil.as_ref().is_none_or(|stencil| stencil.front == stencil.back);
        let plain = plan.plain_triangles && one_stencil_test && self.corners == 3 && !self.multisample;
        if plain && self.all_projected {
            self.triangles::<()>(&vertices, &places, primitives, list)
        } else {
            self.others(plan, (&vertices, &places), primitives, plain, list)
        }
    }

    /// It is generic only so that it is built with the user's crate, for speed.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn triangles<Speed>(
        &mut self,
        vertices: &Vertices,
        places: &Places,
        triangles: &[ClusterTriangle],
        list: &mut [Visible],
    ) -> usize {
        let count = self.keep_drawn_faces::<Speed>(places, triangles, list);
        let list = list.get_mut(..count).unwrap_or_default();
        let [left, right] = self.bounds[0];
        // On the stack these are read in place, which costs less than the spills that holding them would.
        let mut shared = (self.found, [(left - 1) << SUBPIXEL, right << SUBPIXEL], self.bounds[1]);
        let (found, columns, rows) = core::hint::black_box(&mut shared);
        let mut kept = 0;
        for at in 0..list.len() {
            let triangle = u32::from(list[at].corners);
            let corners = corner_places(places, triangle);
            let [[left, right], [top, bottom]] = Native::ranges(corners);
            let (mut first, mut end) = (first_pixel(top), first_pixel(bottom));
            if first >= end || first_pixel(left) >= first_pixel(right) {
                continue;
            }
            if right <= columns[0] || left >= columns[1] {
                continue;
            }
            let mut entry = from_the_top(triangle, corners) & 0x7fff;
            let mut side = (right - left).max(bottom - top);
            in_order!(entry, side, first, end);
            // Rows within those found so far are within the bounds.
            if first < found.rows[0] || end > found.rows[1] {
                core::hint::cold_path();
                let Some(within) = found.add([first, end], rows) else { continue };
                [first, end] = within;
            }
            if side >= SMALL_SIDE || !self.is_affine(vertices, entry, side) {
                core::hint::cold_path();
                entry |= u32::from(Visible::LARGE);
                found.large = true;
            }
            if let Some(to) = list.get_mut(kept) {
                *to = Visible { corners: entry as u16, rows: Rows::new(first, end) };
            }
            kept += 1;
        }
        self.found = *found;
        kept
    }

    /// Lists the triangles that have an area and face a way that is drawn, and returns how many they are. Each has its
    /// corners clockwise, and no rows yet.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn keep_drawn_faces<Speed>(&self, places: &Places, triangles: &[ClusterTriangle], list: &mut [Visible]) -> usize {
        let (flip, least) = match (self.faces.clockwise, self.faces.counter_clockwise) {
            (true, true) => (0, i32::MIN),
            (true, false) => (0, 1),
            (false, _) => (-1, 0),
        };
        let room = list.len();
        let mut free = list.iter_mut();
        for &given in bytemuck::must_cast_slice::<_, u16>(triangles) {
            let area = Native::area(corner_places(places, given.into()));
            if area ^ flip >= least && area != 0 {
                let Some(to) = free.next() else { break };
                let corners = if area < 0 { reversed(given.into()) as u16 } else { given };
                to.corners = corners;
            }
            barrier();
        }
        room - free.len()
    }

    /// Whether planes on the screen give a small triangle's varyings closely enough, and without overflow.
    #[inline(always)]
    fn is_affine(&self, vertices: &Vertices, triangle: u32, side: i32) -> bool {
        let indices = indices(triangle);
        let [a, b, c] = each!(3, |k| i32::from(self.inverse_ws[indices[k]]));
        // No difference exceeds the bits that differ, which mostly settles it.
        if perspective_is_hidden(a ^ b | a ^ c, side) && !vertices.may_differ_widely() {
            return true;
        }
        is_affine_exactly(vertices, triangle, a.max(b).max(c) - a.min(b).min(c), side)
    }

    /// For a group in which some primitives are more than plain triangles.
    #[inline(never)]
    fn others(
        &mut self,
        plan: &Plan,
        (vertices, places): (&Vertices, &Places),
        primitives: &[ClusterTriangle],
        plain: bool,
        list: &mut [Visible],
    ) -> usize {
        let mut count = 0;
        let outlines = self.corners < 3 || plan.state.rasterizer.fill != Fill::Solid;
        for primitive in primitives {
            let Some(to) = list.get_mut(count..=count) else { break };
            let corners = each!(3, |k| places[primitive.corners()[k]]);
            let [a, b, c] = each!(3, |k| outcode(corners[k]));
            let projected = a | b | c == 0;
            if plain && projected {
                count += self.triangles::<()>(vertices, places, core::slice::from_ref(primitive), to);
            } else if a & b & c & OUTSIDE_PLANES == 0 {
                let ranges = if projected { self.ranges(corners, outlines) } else { [[0, i32::MAX]; 2] };
                if ranges[0][0].max(self.bounds[0][0]) < ranges[0][1].min(self.bounds[0][1])
                    && let Some([first, end]) = self.found.add(ranges[1], &self.bounds[1])
                {
                    let corners = bytemuck::must_cast::<_, u16>(*primitive) | Visible::LARGE;
                    to[0] = Visible { corners, rows: Rows::new(first, end) };
                    self.found.large = true;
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

#[inline(always)]
fn gather_places(vertices: &Vertices) -> Places {
    let mut words = vertices.words;
    core::array::from_fn(|_| {
        let place = words.first().copied().unwrap_or(0);
        words = words.get(vertices.stride..).unwrap_or_default();
        barrier();
        place
    })
}

/// `Culling::is_affine`, given the difference between the corners' 1/w.
#[inline(never)]
fn is_affine_exactly(vertices: &Vertices, triangle: u32, inverse_w_range: i32, side: i32) -> bool {
    let indices = indices(triangle);
    let is_hidden = perspective_is_hidden(inverse_w_range, side);
    if vertices.values != 0 && !is_hidden {
        return false;
    }
    let checked = if is_hidden { vertices.values } else { vertices.varyings };
    (0..checked).all(|varying| {
        let [low, _, high] = sorted(each!(3, |k| vertices.varying(indices[k], varying)));
        match is_hidden {
            true => (high.wrapping_sub(low) as u32) < 4 << VALUE_BITS,
            false => channel_is_affine(inverse_w_range, (high - low) >> super::batch::CHANNEL_BITS, 1),
        }
    })
}

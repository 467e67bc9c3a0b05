//! The vertex stage: from a group of a mesh to a slot.

mod context;
pub mod light;
mod transform;

pub use context::Context;

use bytemuck::Pod;

use crate::compact::cache::Rows;
use crate::compact::cull::{Culling, Found};
use crate::compact::halves::x_of;
use crate::compact::projected::{Coordinates, DEPTH_BITS, UNPROJECTED, VertexMut, stride};
use crate::compact::slot::{Lengths, Slot};
use crate::input::{Assembler, Groups};
use crate::lanes::{Floats, Scalar};
use crate::math::cast;
use crate::primitive::{Mapping, Number};
use crate::record::{Placement, Plan, Program};
use crate::shader::{Instance, Rgba, ShadedVertex, Sources, shade_vertex};
use crate::{Cluster, ClusterTriangle, PackedVertices, Statistics, Target};

/// A group to shade and cull, and what came of it.
pub struct VertexJob<'a> {
    pub(in crate::compact) command: &'a Placement<'a>,
    pub(in crate::compact) mapping: &'a Mapping,
    pub(in crate::compact) target: &'a Target,
    pub(in crate::compact) context: &'a Context,
    pub(in crate::compact) instance: u32,
    pub(in crate::compact) groups: Groups<'a>,
    pub(in crate::compact) group: usize,
    /// Rows above this one are finished.
    pub(in crate::compact) top: i32,
    /// The largest that the pipeline can need.
    pub(in crate::compact) slot: Slot<'a>,
    pub(in crate::compact) statistics: &'a mut Statistics,
    pub(in crate::compact) lengths: Lengths,
    pub(in crate::compact) rows: Rows,
}

/// The vertices of a group: a run of the mesh's, or a list.
#[derive(Clone, Copy)]
enum Which<'a> {
    Run(u32, usize),
    List(&'a [i32]),
}

impl Which<'_> {
    inlined! {
        fn len(self) -> usize {
            match self {
                Self::Run(_, count) => count,
                Self::List(list) => list.len(),
            }
        }
        fn first(self) -> u32 { if let Self::Run(first, _) = self { first } else { 0 } }
        fn get(self, at: usize) -> u32 {
            match self {
                Self::Run(first, _) => first.wrapping_add(at as u32),
                Self::List(list) => list[at] as u32,
            }
        }
    }

    /// Each vertex's element of `array`, gathered into `spare` unless they are a run. One past the end is zeros.
    #[inline(always)]
    fn elements<'s, G: Program, T: Pod>(
        self,
        array: &'s [u8],
        spare: &'s mut heapless::Vec<T, { Cluster::MAX_VERTICES }>,
    ) -> &'s [T] {
        // Cut before it is cast, which would otherwise divide. The bounds keep the products within 32 bits.
        if let Self::Run(first @ ..0x1000_0000, count @ ..=Cluster::MAX_VERTICES) = self
            && let Some(rest) = array.get(first as usize * size_of::<T>()..)
            && let Some(run) = rest.get(..count * size_of::<T>())
        {
            return cast(run);
        }
        // A baked cluster lies within the mesh, so it can only be its normals that are absent.
        if G::INTEGER_VERTICES {
            return cast(&[0u8; 3 * Cluster::MAX_VERTICES]);
        }
        for at in 0..self.len() {
            let _ = spare.push(cast(array).get(self.get(at) as usize).copied().unwrap_or(T::zeroed()));
            crate::math::barrier();
        }
        spare
    }
}

struct FloatVertex<'a> {
    plan: &'a Plan,
    position: [f32; 4],
    to: VertexMut<'a>,
}

impl ShadedVertex<Scalar> for FloatVertex<'_> {
    #[inline(always)]
    fn set_position(&mut self, position: [f32; 4]) {
        self.position = position
    }

    #[inline(always)]
    fn set_value(&mut self, varying: usize, value: f32) {
        self.to.set_value(self.plan, varying, i32::from_f32(value * <i32 as Number>::ONE))
    }

    #[inline(always)]
    fn set_channel(&mut self, varying: usize, channel: f32) {
        self.to.set_channel(self.plan, varying, Rgba::<Scalar>::level(channel).0 as u8)
    }
}

impl VertexJob<'_> {
    #[inline(always)]
    pub(in crate::compact) fn run<G: Program>(&mut self, program: &G) {
        if let Some((cluster, triangles)) = self.groups.cluster(self.group) {
            let (first, count) = self.groups.vertices(cluster);
            let inside = first as usize <= self.command.draw.mesh.vertex_count().wrapping_sub(count)
                && count <= self.command.draw.mesh.vertex_count();
            if inside || !G::INTEGER_VERTICES {
                self.fill(program, Which::Run(first, count), triangles);
            }
        } else if !G::INTEGER_VERTICES {
            self.fill_assembled(program);
        }
    }

    #[inline(never)]
    fn fill_assembled<G: Program>(&mut self, program: &G) {
        let mut assembler = Assembler::<{ Cluster::MAX_VERTICES }>::EMPTY;
        let mut primitives = heapless::Vec::<_, { Cluster::MAX_VERTICES }>::new();
        self.groups.assemble(self.group, &mut assembler, |places| {
            _ = primitives.push(ClusterTriangle::new(places.map(|place| place as u8)))
        });
        self.fill(program, Which::List(&assembler.vertices[..assembler.len]), &primitives);
    }

    #[inline(always)]
    fn fill<G: Program>(&mut self, program: &G, which: Which, primitives: &[ClusterTriangle]) {
        if G::INTEGER_VERTICES {
            return self.fill_inline(program, which, primitives);
        }
        crate::lanes::enter!(Scalar, self.fill_inline(program, which, primitives));
    }

    #[inline(always)]
    fn fill_inline<G: Program>(&mut self, program: &G, which: Which, primitives: &[ClusterTriangle]) {
        let (plan, mesh) = (program.plan(), self.command.draw.mesh);
        // Packed positions are projected alike whatever the shading, so that several passes give the same depth.
        let packed = mesh.packed.as_ref().filter(|_| G::INTEGER_VERTICES || self.context.has_transform != 0);
        match packed {
            Some(packed) if G::INTEGER_VERTICES || self.context.has_lights != 0 => {
                self.packed_varyings(program, packed, which)
            }
            _ if !G::INTEGER_VERTICES => self.shade_floats(program, which),
            _ => return,
        }
        let (mut all_projected, count) = (false, which.len());
        if let Some(packed) = packed {
            all_projected = self.project_packed(program, packed, which) && !plan.state.rasterizer.clip_plane;
            if !all_projected {
                self.widen_packed(packed, which);
            }
        }
        if !all_projected {
            all_projected = self.project_floats(stride(plan, G::INTEGER_VERTICES), count, packed.is_some());
        }

        let Some(inverse_ws) = self.slot.inverse_ws.first_chunk() else { return };
        let ([columns, [top, bottom]], first_vertex) = (self.command.bounds.ranges(), which.first());
        let mut culling = Culling {
            bounds: [columns, [top.max(self.top), bottom]],
            faces: self.command.faces,
            corners: if G::INTEGER_VERTICES { 3 } else { mesh.topology.corners() },
            multisample: G::MULTISAMPLE && self.target.samples != crate::Samples::One,
            all_projected,
            vertices: self.slot.vertices,
            inverse_ws,
            mesh,
            coordinates_in_mesh: self.command.integer_vertices,
            first_vertex,
            found: Found::nothing(),
        };
        let visible = culling.run(plan, primitives, self.slot.visible);
        let (Found { rows: [first, end], large, crosses }, vertices) = (culling.found, count as u8);
        self.lengths = Lengths {
            visible: visible as u8,
            vertices,
            inverse_ws: if large { vertices.div_ceil(2) } else { 0 },
            positions: if large && !all_projected { vertices } else { 0 },
            first_vertex: first_vertex << 1 >> 1 | u32::from(crosses) << 31,
        };
        self.rows = if first < end { Rows::new(first, end) } else { Rows::NONE };
        self.statistics.count(count, primitives.len(), 0);
    }

    /// Each attribute has a pass of its own, which keeps its constants in registers.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn packed_varyings<G: Program>(&mut self, program: &G, packed: &PackedVertices, which: Which) {
        let (plan, lights, rooms) = (program.plan(), &self.context.lights, &mut *self.slot.vertices);
        let stride = stride(plan, G::INTEGER_VERTICES);
        if plan.values == 2 && !G::INTEGER_VERTICES {
            let coordinates = Coordinates::new(self.command.draw.mesh, 0);
            for (at, room) in rooms.chunks_exact_mut(stride).enumerate().take(which.len()) {
                let _ = each!(2, |axis| VertexMut(room).set_value(
                    plan,
                    axis,
                    coordinates.value(which.get(at) as usize, axis)
                ));
                crate::math::barrier();
            }
        }
        if plan.varyings == plan.values {
            return;
        }
        let (mut spare, colors) = (heapless::Vec::new(), cast::<_, [u8; 4]>(packed.colors));
        let vertices =
            which.elements::<G, [i8; 3]>(packed.normals, &mut spare).iter().zip(rooms.chunks_exact_mut(stride));
        if let (Some(single), 1) = (lights.single(), plan.diffuse as u8) {
            for (normal, room) in vertices {
                VertexMut(room).set_channel(plan, plan.values, single.level(normal));
                crate::math::barrier();
            }
            return;
        }
        for (at, (normal, room)) in vertices.enumerate() {
            let color = (!colors.is_empty()).then(|| colors.get(which.get(at) as usize).copied().unwrap_or_default());
            lights.shade(plan, *normal, color, &mut VertexMut(room));
        }
    }

    /// Returns whether every vertex was projected.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn project_packed<G: Program>(&mut self, program: &G, packed: &PackedVertices, which: Which) -> bool {
        let (mut spare, stride) = (heapless::Vec::new(), stride(program.plan(), G::INTEGER_VERTICES));
        let positions = which.elements::<G, [u16; 3]>(packed.positions, &mut spare);
        self.context.transform.project(positions, self.slot.vertices, stride, self.slot.inverse_ws)
    }

    #[inline(never)]
    fn widen_packed(&mut self, packed: &PackedVertices, which: Which) {
        let positions: &[[u16; 3]] = cast(packed.positions);
        for (at, to) in self.slot.positions.iter_mut().enumerate().take(which.len()) {
            *to = self.context.transform.floats(positions.get(which.get(at) as usize).unwrap_or(&[0; 3]));
        }
    }

    #[inline(never)]
    fn shade_floats<G: Program>(&mut self, program: &G, which: Which) {
        let plan = program.plan();
        let (sources, instance) =
            (Sources::new(&self.command.draw), Instance::new(self.command, self.instance, plan.needs_normals));
        let rooms = self.slot.vertices.chunks_exact_mut(stride(plan, false)).zip(&mut *self.slot.positions);
        for (at, (room, position)) in rooms.enumerate().take(which.len()) {
            let mut vertex = FloatVertex { plan, position: [0.0; 4], to: VertexMut(room) };
            shade_vertex(program, &sources, &instance, Scalar(which.get(at) as i32), &mut vertex);
            *position = self.mapping.to_guard(vertex.position);
        }
    }

    /// Projects the slot's positions, or gives them outcodes, and returns whether none has one. With `keep`, those
    /// that integers projected stay so, unless the user's plane cuts them.
    #[inline(never)]
    fn project_floats(&mut self, stride: usize, count: usize, keep: bool) -> bool {
        let (mapping, mut all, mut rooms) = (self.mapping, true, &mut *self.slot.vertices);
        for (position, to_inverse_w) in self.slot.positions.iter().zip(&mut *self.slot.inverse_ws).take(count) {
            let Some(room @ [_, _, ..]) = rooms.split_off_mut(..stride) else { break };
            let kept = keep && x_of(room[0]) != UNPROJECTED;
            if kept && (mapping.user_plane.is_none() || Floats::le(0.0, mapping.distance_to(6, position))) {
                continue;
            }
            let mut to = VertexMut(room);
            if mapping.is_inside::<Scalar>(*position) {
                let ([x, y], depth, inverse_w) = mapping.project_one(position);
                to.set_place(x, y);
                to.set_depth((i32::from_depth(depth, mapping.depth_limits) >> DEPTH_BITS) as u16);
                *to_inverse_w = i32::from_inverse_w(inverse_w) as u16;
            } else {
                to.set_place(UNPROJECTED, mapping.outcode(*position));
                all = false;
            }
        }
        all
    }
}

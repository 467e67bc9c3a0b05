//! The vertex stage: from a group of a mesh to a slot.

use bytemuck::{Pod, Zeroable};

use super::Compact;
use super::arena::Rows;
use super::cull::Culling;
use super::light::{self, Lights};
use super::slot::{Lengths, Slot, UNPROJECTED, VertexMut, stride};
use super::transform::Transform;
use crate::input::{Assembler, Eye, Groups};
use crate::lanes::{Floats, Scalar};
use crate::math::cast;
use crate::primitive::{Extent, Mapping, Number};
use crate::record::{DrawCommand, Plan, Program};
use crate::shader::{Instance, Rgba, ShadedVertex, Sources, shade_vertex};
use crate::{Cluster, ClusterTriangle, Format, PackedVertices, Rect, Statistics, Target};

/// What all groups of one instance share. It is worked out in floats, so it is kept while there is room.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Context {
    transform: Transform,
    eye: Eye,
    lights: Lights,
    has_transform: u8,
    has_eye: u8,
    has_lights: u8,
    unused: u8,
}

impl Context {
    pub const WORDS: usize = size_of::<Self>() / 4;

    /// Fills itself in for an instance, and returns the pixels that the instance can touch.
    #[inline(never)]
    pub fn prepare<F: Format>(&mut self, command: &DrawCommand<Compact<F>>, index: u32, mapping: &Mapping) -> Rect {
        (self.has_transform, self.has_eye, self.has_lights) = (0, 0, 0);
        let (plan, mesh, faces) = (command.kernel.parts().0, command.draw.mesh, command.faces);
        if !command.rigid {
            return command.bounds;
        }
        let instance = Instance::new(command, index, plan.needs_normals && mesh.packed.is_some());
        let to_guard = mapping.after(&instance.to_clip);
        let pixels = mesh
            .bounds
            .map_or(command.bounds, |bounds| Extent::of_box(&to_guard, bounds).pixels(mapping, command.bounds));
        if pixels.area() == 0 || mesh.packed.is_none() && mesh.clusters().is_none() {
            return pixels;
        }
        let from_grid = mesh.grid.before(&to_guard);
        let eye = Eye::homogeneous(&from_grid);
        let Some(transform) = Transform::new(&from_grid, eye, mapping) else { return Rect::default() };
        (self.transform, self.has_transform) = (transform, 1);
        if let Some(eye) = Eye::new(eye, faces) {
            (self.eye, self.has_eye) = (eye, 1);
        }
        let packed_alone = mesh.packed.is_some() && mesh.more_streams.is_empty();
        if let (true, Some(material)) =
            (plan.simple_vertices && packed_alone && light::suits(command.view), command.kernel.material())
        {
            (self.lights, self.has_lights) = (Lights::new(plan, material, &instance), 1);
        }
        pixels
    }

    /// The rows of `within` that a cluster can touch.
    #[inline(never)]
    pub fn rows(&self, cluster: &Cluster, within: Rect) -> Rows {
        if self.has_eye != 0 && cluster.faces_away(&self.eye) {
            Rows::NONE
        } else if self.has_transform != 0 {
            self.transform.rows(cluster, within)
        } else {
            Rows::of(within)
        }
    }
}

/// A group to shade and cull, and what came of it.
pub struct VertexJob<'a, F: Format> {
    pub(super) command: &'a DrawCommand<'a, Compact<F>>,
    pub(super) mapping: &'a Mapping,
    pub(super) target: &'a Target,
    pub(super) context: &'a Context,
    pub(super) instance: u32,
    pub(super) groups: Groups<'a>,
    pub(super) group: usize,
    /// Rows above this one are finished.
    pub(super) top: i32,
    /// The largest that the pipeline can need.
    pub(super) slot: Slot<'a>,
    pub(super) statistics: &'a mut Statistics,
    pub(super) result: (Lengths, Rows),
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
        fn get(self, at: usize) -> u32 {
            match self {
                Self::Run(first, _) => first.wrapping_add(at as u32),
                Self::List(list) => list[at] as u32,
            }
        }
    }

    /// Each vertex's element of `array`, gathered into `spare` unless they are a run. One past the end is zeros.
    #[inline(always)]
    fn elements<'s, T: Pod>(
        self,
        array: &'s [T],
        spare: &'s mut heapless::Vec<T, { Cluster::MAX_VERTICES }>,
    ) -> &'s [T] {
        if let Self::Run(first, count) = self
            && let Some(run) = array.get(first as usize..).and_then(|rest| rest.get(..count))
        {
            return run;
        }
        for at in 0..self.len() {
            let _ = spare.push(array.get(self.get(at) as usize).copied().unwrap_or(T::zeroed()));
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
        self.to.set_value(varying, i32::from_f32(value * <i32 as Number>::ONE))
    }

    #[inline(always)]
    fn set_channel(&mut self, varying: usize, channel: f32) {
        self.to.set_channel(self.plan, varying, Rgba::<Scalar>::level(channel).0 as u8)
    }
}

impl<F: Format> VertexJob<'_, F> {
    #[inline(always)]
    pub(super) fn run<G: Program>(&mut self, program: &G) {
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
        let mut all_projected = false;
        if let Some(packed) = packed {
            all_projected = self.project_packed(program, packed, which) && !plan.state.rasterizer.clip_plane;
            if !all_projected {
                self.widen_packed(packed, which);
            }
        }
        if !all_projected {
            all_projected = self.project_floats(stride(plan), which.len(), packed.is_some());
        }

        let bounds = self.command.bounds.intersection(Rect::new(0, self.top as u16, u16::MAX, u16::MAX));
        let corners = if G::INTEGER_VERTICES { 3 } else { mesh.topology.corners() };
        let multisample = G::MULTISAMPLE && self.target.samples != crate::Samples::One;
        let culling = Culling { bounds, faces: self.command.faces, corners, multisample, all_projected };
        let (visible, rows) = culling.run(program, primitives, &mut self.slot);
        let positions = if all_projected { 0 } else { which.len() as u8 };
        self.result =
            (Lengths { visible: visible as u8, positions, vertex_words: (which.len() * stride(plan)) as u16 }, rows);
        self.statistics.count(which.len(), primitives.len(), visible);
    }

    /// Each attribute has a pass of its own, which keeps its constants in registers.
    #[inline(never)]
    fn packed_varyings<G: Program>(&mut self, program: &G, packed: &PackedVertices, which: Which) {
        let (plan, lights, rooms) = (program.plan(), &self.context.lights, &mut *self.slot.vertices);
        if plan.values == 2 {
            let (origin, shift) =
                (packed.coordinate_origin.map(|origin| origin.to_bits()), packed.coordinate_shift & 15);
            let mut spare = heapless::Vec::new();
            for (stored, room) in which
                .elements::<[u16; 2]>(cast(packed.coordinates), &mut spare)
                .iter()
                .zip(rooms.chunks_exact_mut(stride(plan)))
            {
                let _ = each!(2, |axis| VertexMut(room)
                    .set_value(axis, origin[axis].wrapping_add(i32::from(stored[axis]) << shift)));
                crate::math::barrier();
            }
        }
        if plan.varyings == plan.values {
            return;
        }
        let (mut spare, colors) = (heapless::Vec::new(), cast::<_, [u8; 4]>(packed.colors));
        let vertices = which
            .elements::<[i8; 3]>(cast(packed.normals), &mut spare)
            .iter()
            .zip(rooms.chunks_exact_mut(stride(plan)));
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
    fn project_packed<G: Program>(&mut self, program: &G, packed: &PackedVertices, which: Which) -> bool {
        let (transform, mut spare, mut all) =
            (core::hint::black_box(&self.context.transform), heapless::Vec::new(), true);
        let positions = which.elements::<[u16; 3]>(cast(packed.positions), &mut spare);
        for (position, room) in positions.iter().zip(self.slot.vertices.chunks_exact_mut(stride(program.plan()))) {
            if !transform.project(position, &mut VertexMut(room)) {
                core::hint::cold_path();
                VertexMut(room).set_place(UNPROJECTED, 0);
                all = false;
            }
        }
        all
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
        let rooms = self.slot.vertices.chunks_exact_mut(stride(plan)).zip(&mut *self.slot.positions);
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
        let (mapping, mut all) = (self.mapping, true);
        for (room, &position) in self.slot.vertices.chunks_exact_mut(stride).zip(&*self.slot.positions).take(count) {
            let kept = keep && i32::from(room[0] as i16) != UNPROJECTED;
            if kept && (mapping.user_plane.is_none() || Floats::le(0.0, mapping.distance(6, position))) {
                continue;
            }
            let mut to = VertexMut(room);
            if mapping.is_inside::<Scalar>(position) {
                let ([x, y], depth, inverse_w) = mapping.project::<Scalar>(position);
                to.set_place(x.0, y.0);
                to.set_depth(
                    (i32::from_depth(depth, mapping.depth_limits) >> super::slot::DEPTH_BITS) as u16,
                    i32::from_inverse_w(inverse_w) as u16,
                );
            } else {
                to.set_place(UNPROJECTED, mapping.outcode(position));
                all = false;
            }
        }
        all
    }
}

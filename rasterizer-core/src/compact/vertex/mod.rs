//! The vertex stage: from a group of up to 32 vertices to a slot that holds them projected and shaded, with the
//! triangles that survive culling.
//!
//! It works in integers, so a chip without an FPU is nearly as fast as one with, and both get the same bits. It is a
//! series of short passes over the group, and a draw pays only for those that its plan needs:
//!
//! ```text
//! read or copy (morph, skin) -> project -> light -> highlights -> local lights -> fog -> coordinates -> cull
//! ```
//!
//! Nothing in it is generic over the pipeline, which only decides what is [linked](passes). Floats remain for a user's
//! vertex shader, for the few states that [`route`] names, and for vertices that need clipping.

mod bounds;
mod clipping;
mod context;
mod coordinates;
mod copies;
mod deform;
mod floats;
mod fog;
mod group;
mod light;
mod morph;
mod passes;
mod project;
mod records;
mod route;
mod shared;
mod skin;
mod space;
mod streams;
mod transform;

pub use context::Context;
pub(crate) use copies::WideSource;
pub(crate) use deform::{DEFORMED, FINE};
pub(crate) use fog::FOG;
pub(crate) use light::{LOCAL_LIGHT, LocalLight};
pub(crate) use morph::{MORPHING, Morphing};
pub(crate) use passes::{Linked, ShadingPass};
pub(crate) use route::Route;
pub use shared::{Latest, Shared};

use group::{Group, Which};
use passes::{Passes, Shading};
use records::{Layout, Records};

use crate::compact::cache::Rows;
use crate::compact::cull::{Culling, Found};
use crate::compact::projected::Vertices;
use crate::compact::slot::{Lengths, Slot};
use crate::input::Groups;
use crate::primitive::Mapping;
use crate::record::{Placement, Plan, Program};
use crate::shader::Material;
use crate::{ClusterTriangle, Samples, Statistics, Target};

/// A group to shade and cull, and what came of it.
pub struct VertexJob<'a> {
    pub(in crate::compact) command: &'a Placement<'a>,
    pub(in crate::compact) plan: &'a Plan,
    pub(in crate::compact) mapping: &'a Mapping,
    pub(in crate::compact) target: &'a Target,
    pub(in crate::compact) context: &'a Context,
    pub(in crate::compact) shared: Shared<'a>,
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

type FloatShader<'a> = &'a dyn Fn(&mut VertexJob, Which);

/// What the stage needs of a pipeline, whatever its type.
struct Shader<'a> {
    passes: &'static Passes,
    material: &'a Material<'a>,
    /// Runs the vertex shader in floats, if any draw of the pipeline can need that.
    floats: Option<FloatShader<'a>>,
}

impl VertexJob<'_> {
    #[inline(always)]
    pub(in crate::compact) fn run<G: Program>(&mut self, program: &G) {
        use crate::shader::VertexShader;
        let material = program.vertex_shader().material().unwrap_or(&Material::DEFAULT);
        let passes = &const { Passes::of::<G>() };
        if const { route::may_need_floats::<G>() } {
            self.start(&Shader { passes, material, floats: Some(&|job, which| floats::shade(program, job, which)) });
        } else {
            self.start(&Shader { passes, material, floats: None });
        }
    }

    /// Reads a packed cluster in place, or has any other group copied.
    #[inline(never)]
    fn start(&mut self, shader: &Shader) {
        let (route, mesh) = (&self.command.route, self.command.draw.mesh);
        if route.reads_in_place
            && let (Some(packed), Some((cluster, triangles))) = (&mesh.packed, self.groups.cluster(self.group))
        {
            let (first, count) = self.groups.vertices(cluster);
            if let Some(group) = Group::in_place(packed, cluster, first, count) {
                return self.fill(shader, &group, route.integer_shading, triangles);
            }
        }
        if let Some(copy) = shader.passes.copy.or(route.wide.map(|wide| wide.copy)) {
            copy(self, shader);
        }
    }

    /// The whole stage, for a group that has been read.
    #[inline(never)]
    fn fill(&mut self, shader: &Shader, group: &Group, in_integers: bool, primitives: &[ClusterTriangle]) {
        let Self { command, plan, instance, .. } = *self;
        let mut records =
            Records::new(self.slot.vertices, group.which.len(), Layout::new(plan, command.integer_vertices));
        let mut all_projected = false;
        // Positions are projected alike whatever the shading, so that several passes over a mesh give the same depths.
        if command.route.integer_positions {
            let projection = self.shared.projection(command, plan, self.mapping);
            all_projected =
                project::group(command, &self.context.transform, projection, group, &mut records, self.slot.inverse_ws);
        }
        if in_integers {
            let (shared, records) = (self.shared.reborrow(), records.reborrow());
            Shading {
                command,
                plan,
                material: shader.material,
                instance,
                passes: shader.passes,
                shared,
                group,
                records,
            }
            .run();
        } else if let Some(shade_floats) = shader.floats {
            shade_floats(self, group.which);
        }
        let mut in_floats = 0;
        if !all_projected || plan.state.rasterizer.clip_plane {
            (all_projected, in_floats) = self.classify(shader, group);
        }
        let needs_clipping = self.cull(group.which, all_projected, primitives);
        if needs_clipping {
            self.widen(group, in_floats);
        }
    }

    /// Lists the visible primitives, and returns whether any of them may need clipping.
    #[inline(always)]
    fn cull(&mut self, which: Which, all_projected: bool, primitives: &[ClusterTriangle]) -> bool {
        let Some(inverse_ws) = self.slot.inverse_ws.first_chunk() else { return false };
        let [columns, [top, bottom]] = self.command.bounds.ranges();
        let (mesh, first_vertex) = (self.command.draw.mesh, which.first());
        let Some(vertices) =
            Vertices::new(self.plan, self.command.integer_vertices, self.slot.vertices, mesh, first_vertex)
        else {
            return false;
        };
        let culling = Culling {
            bounds: [columns, [top.max(self.top), bottom]],
            faces: self.command.faces,
            corners: mesh.topology.corners(),
            multisample: self.target.samples != Samples::One,
            all_projected,
            vertices,
            vertex_count: which.len(),
            inverse_ws,
        };
        let Found { count: visible, rows, large } = culling.run(self.plan, primitives, self.slot.visible);
        let vertices = which.len() as u8;
        let needs_clipping = large && !all_projected;
        self.lengths = Lengths {
            visible: visible as u8,
            vertices,
            inverse_ws: if large { vertices.div_ceil(2) } else { 0 },
            positions: if needs_clipping { vertices } else { 0 },
            first_vertex,
        };
        self.rows = rows;
        self.statistics.count(which.len(), primitives.len(), 0);
        needs_clipping
    }
}

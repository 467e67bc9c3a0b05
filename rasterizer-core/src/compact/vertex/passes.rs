//! The passes that shade a group in integers, and which of them a firmware holds.
//!
//! A pass is linked only if something can ask for it. A static pipeline names those that its own state needs. The
//! builder that makes a point light, gives a view fog, or gives a mesh a skin stores the function for that.

use super::clipping::{self, Classify};
use super::group::Group;
use super::records::Records;
use super::route::{has_plain_coordinates, may_need_floats};
use super::shared::Shared;
use super::streams::{STREAMS, Streams};
use super::{Shader, VertexJob, coordinates, copies, fog, light};
use crate::record::{Placement, Plan, Program};
use crate::shader::{Channels, Material, VertexShader};
use crate::state::LightingMode;

/// Code that a builder has brought into the firmware, if it has. It follows from the other fields of what holds it, so
/// comparisons and hashes pass over it.
#[derive(Clone, Copy)]
pub(crate) struct Linked<T>(pub Option<T>);

impl<T> PartialEq for Linked<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> core::fmt::Debug for Linked<T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("..")
    }
}

pub(crate) type ShadingPass = fn(&mut Shading);

/// The code that a pipeline can need, whatever its view and its mesh are.
pub struct Passes {
    unlit_colors: Option<ShadingPass>,
    directional_lights: Option<ShadingPass>,
    highlights: Option<ShadingPass>,
    fog: Option<ShadingPass>,
    pub(super) coordinates: Option<ShadingPass>,
    /// Finishes in floats the vertices that integers cannot decide about.
    pub(super) classify: Option<Classify>,
    /// For meshes that are not packed clusters.
    pub(super) copy: Option<fn(&mut VertexJob, &Shader)>,
    pub(super) streams: Option<&'static Streams>,
}

impl Passes {
    pub const fn of<G: Program>() -> Self {
        let any_mesh = Self {
            unlit_colors: Some(light::unlit_colors),
            directional_lights: Some(light::directional),
            highlights: Some(light::highlights),
            fog: Some(fog::FOG),
            coordinates: Some(coordinates::any),
            classify: Some(clipping::classify_in_floats),
            copy: if G::BAKED { None } else { Some(copies::copy_and_fill) },
            streams: if G::BAKED { None } else { Some(&STREAMS) },
        };
        let Some(plan) = G::PLAN else { return any_mesh };
        const fn only(needed: bool, pass: Option<ShadingPass>) -> Option<ShadingPass> {
            if needed { pass } else { None }
        }
        let fixed_function = G::Vertex::OUTPUTS.is_none();
        let colored = fixed_function && !matches!(plan.diffuse, Channels::None);
        let textured = fixed_function && plan.values > plan.pixel_fog as usize;
        Self {
            unlit_colors: only(colored && !(G::BAKED && is_lit(plan)), any_mesh.unlit_colors),
            directional_lights: only(colored && is_lit(plan), any_mesh.directional_lights),
            highlights: only(fixed_function && plan.specular, any_mesh.highlights),
            fog: only(fixed_function && (plan.vertex_fog || plan.pixel_fog), any_mesh.fog),
            coordinates: only(textured && !(G::BAKED && has_plain_coordinates(plan)), any_mesh.coordinates),
            classify: if !plan.state.rasterizer.clip_plane && !may_need_floats::<G>() {
                None
            } else {
                any_mesh.classify
            },
            ..any_mesh
        }
    }
}

const fn is_lit(plan: &Plan) -> bool {
    matches!(plan.state.lighting.mode, LightingMode::Monochrome | LightingMode::Color)
}

/// What the passes read, and the vertices that they write.
pub(crate) struct Shading<'a> {
    pub(super) command: &'a Placement<'a>,
    pub(super) plan: &'a Plan,
    pub(super) material: &'a Material<'a>,
    pub(super) instance: u32,
    pub(super) passes: &'static Passes,
    pub(super) shared: Shared<'a>,
    pub(super) group: &'a Group<'a>,
    pub(super) records: Records<'a>,
}

impl Shading<'_> {
    /// Writes every channel and value that the plan has.
    #[inline(always)]
    pub(super) fn run(&mut self) {
        let Self { command, plan, passes, .. } = *self;
        if plan.diffuse != Channels::None {
            self.run_pass(if self.is_lit() { passes.directional_lights } else { passes.unlit_colors });
        }
        if plan.specular {
            self.run_pass(passes.highlights);
        }
        if self.is_lit() {
            for light in command.view.lights {
                if let Some(add) = light.local.0 {
                    add(self, light);
                }
            }
        }
        if plan.vertex_fog || plan.pixel_fog {
            self.run_pass(passes.fog.or(command.view.fog_pass.0));
        }
        if !command.integer_vertices {
            self.run_pass(passes.coordinates);
        }
    }

    #[inline(always)]
    fn run_pass(&mut self, pass: Option<ShadingPass>) {
        if let Some(pass) = pass {
            pass(self);
        }
    }

    #[inline(always)]
    pub(super) fn is_lit(&self) -> bool {
        is_lit(self.plan) && !self.command.pretransformed
    }
}

//! Which way a draw's vertices take through the stage. It is settled when the draw is recorded, from the plan and the
//! mesh alone, so static and run-time pipelines agree.

use super::copies::WideSource;
use super::streams::FLOAT_POSITIONS;
use crate::record::{Plan, Program};
use crate::shader::VertexShader;
use crate::state::{ColorSource, Coordinates, FogMode, LightingMode, TEXTURE_UNITS};
use crate::{Draw, Mesh, Semantic, View};

#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// Where positions come from, unless they are packed ones that stay as they are.
    pub(super) wide: Option<&'static WideSource>,
    /// Whether an integer matrix projects the positions. If not, the vertex shader gives them in floats.
    pub(super) integer_positions: bool,
    /// Whether the positions are in pixels, and need only be rounded.
    pub(super) on_screen: bool,
    /// Whether the integer passes do the vertex shader's work.
    pub(super) integer_shading: bool,
    /// Whether the mesh is packed clusters that need no copying.
    pub(super) reads_in_place: bool,
}

impl Route {
    #[inline(always)]
    pub fn new<const BAKED: bool, const FIXED_FUNCTION: bool, const KEEPS_POSITIONS: bool>(
        plan: &Plan,
        draw: &Draw,
        pretransformed: bool,
    ) -> Self {
        let mesh = draw.mesh;
        let has_streams = !BAKED && has_streams(mesh);
        let deformed = mesh.packed.as_ref().and_then(|packed| packed.wide_source(draw));
        let streams_move = has_streams && (deformed.is_some() || streams_move(draw));
        let integer_positions = KEEPS_POSITIONS && !pretransformed && !streams_move;
        let on_screen = FIXED_FUNCTION && pretransformed;
        let wide = if BAKED || mesh.packed.is_some() { deformed } else { Some(&FLOAT_POSITIONS) };
        let integer_shading = FIXED_FUNCTION
            && (integer_positions || on_screen && !needs_a_surface(plan))
            && !generates_positions(plan)
            && !(has_streams && needs_second_color(plan, mesh, pretransformed));
        Self {
            wide: wide.filter(|_| integer_positions),
            integer_positions,
            on_screen,
            integer_shading,
            reads_in_place: !has_streams && wide.is_none(),
        }
    }

    /// Whether u and v can stay in the packed mesh, and need no room in a slot. So too if there are no values at all.
    #[inline(always)]
    pub fn leaves_coordinates_in_mesh<const BAKED: bool>(&self, plan: &Plan, view: &View, mesh: &Mesh) -> bool {
        let adds_pixel_fog = plan.gains_pixel_fog(view);
        let packed_clusters = BAKED || !has_streams(mesh) && mesh.clusters().is_some();
        self.integer_shading && packed_clusters && has_plain_coordinates(plan) && !plan.pixel_fog && !adds_pixel_fog
    }
}

#[inline(always)]
pub fn has_streams(mesh: &Mesh) -> bool {
    mesh.packed.is_none() || !mesh.more_streams.is_empty()
}

/// Whether a pipeline's vertex shader has to be linked as floats.
pub const fn may_need_floats<G: Program>() -> bool {
    match G::PLAN {
        Some(plan) => !G::BAKED || G::Vertex::OUTPUTS.is_some() || generates_positions(plan),
        None => true,
    }
}

/// Whether a plan's only texture coordinates, if it has any, are u and v of set 0 as they are.
pub const fn has_plain_coordinates(plan: &Plan) -> bool {
    match (plan.values - plan.pixel_fog as usize, &plan.state.stages[0]) {
        (0, _) => true,
        (2, Some(stage)) => {
            plan.lookups[0].is_some() && matches!(stage.coordinates, Coordinates::Set(0)) && !stage.transform
        }
        _ => false,
    }
}

/// Positions as texture coordinates need more bits than the integer passes keep.
const fn generates_positions(plan: &Plan) -> bool {
    let mut unit = 0;
    while unit < TEXTURE_UNITS {
        if let (Some(_), Some(stage)) = (&plan.lookups[unit], &plan.state.stages[unit])
            && matches!(stage.coordinates, Coordinates::CameraPosition | Coordinates::WorldPosition)
        {
            return true;
        }
        unit += 1;
    }
    false
}

/// Whether fog or generated coordinates ask for a place in the world, which a vertex in pixels does not have.
fn needs_a_surface(plan: &Plan) -> bool {
    let generates = |stage: &crate::state::Stage| !matches!(stage.coordinates, Coordinates::Set(_));
    plan.state.fog != FogMode::Off || plan.state.stages.iter().flatten().any(generates)
}

/// Whether the mesh's streams skin it, or place its instances.
#[inline(never)]
fn streams_move(draw: &Draw) -> bool {
    !draw.joints.is_empty() || draw.mesh.streams_have(Semantic::InstanceRow(0))
}

/// Whether the result depends on a second colour that the mesh has.
#[inline(never)]
fn needs_second_color(plan: &Plan, mesh: &Mesh, pretransformed: bool) -> bool {
    let lighting = &plan.state.lighting;
    let sources =
        [lighting.diffuse_source, lighting.ambient_source, lighting.emissive_source].contains(&ColorSource::Specular);
    let lit_by_it = lighting.mode == LightingMode::Color && !pretransformed && sources;
    (plan.specular || lit_by_it) && mesh.streams_have(Semantic::Specular)
}

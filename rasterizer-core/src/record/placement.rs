//! A draw, checked, with where it lands.

use super::{Draw, Plan, Program, Target, View};
use crate::compact::vertex::Route;
use crate::shader::VertexShader;
use crate::state::{Cull, State, Winding};
use crate::{Error, Rect, Semantic};

#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub view: &'a View<'a>,
    pub draw: Draw<'a>,
    /// The pixels that it may touch: target, viewport and scissor.
    pub bounds: Rect,
    pub pretransformed: bool,
    /// Whether positions reach clip space by the instance's matrix alone, so that bounds can cull.
    pub rigid: bool,
    /// Whether Compact leaves u and v in the packed mesh, and does not copy them to a slot.
    pub integer_vertices: bool,
    /// The way that its vertices take through Compact's vertex stage.
    pub route: Route,
    pub faces: Faces,
}

/// Checks a draw against its view and target, and places it. At first it draws both faces.
pub(crate) type Place = for<'a> fn(&Plan, &Target, &'a View<'a>, &Draw<'a>) -> Result<Placement<'a>, Error>;

impl Placement<'_> {
    /// The function that places the draws of `G`. Pipelines that make the same promises share one.
    pub const fn function_for<G: Program>() -> Place {
        match (G::BAKED, G::Vertex::OUTPUTS.is_none(), G::Vertex::KEEPS_POSITIONS) {
            (true, true, _) => place::<true, true, true>,
            (true, false, true) => place::<true, false, true>,
            (true, false, false) => place::<true, false, false>,
            (false, true, _) => place::<false, true, true>,
            (false, false, true) => place::<false, false, true>,
            (false, false, false) => place::<false, false, false>,
        }
    }
}

fn place<'a, const BAKED: bool, const FIXED_FUNCTION: bool, const KEEPS_POSITIONS: bool>(
    plan: &Plan,
    target: &Target,
    view: &'a View<'a>,
    draw: &Draw<'a>,
) -> Result<Placement<'a>, Error> {
    if !BAKED {
        draw.mesh.check_streams()?;
    } else if !crate::compact::suits_baked(draw) {
        return Err(Error::State("a BAKED pipeline draws only packed clusters"));
    }
    let has = |semantic| !BAKED && draw.mesh.streams_have(semantic);
    let pretransformed = has(Semantic::ScreenPosition);
    let is_deformed = !draw.joints.is_empty() || !draw.morph_weights.is_empty();
    let rigid = KEEPS_POSITIONS && !pretransformed && !is_deformed && !has(Semantic::InstanceRow(0));
    let bounds = checked_bounds(target, view, draw)?;
    let route = Route::new::<BAKED, FIXED_FUNCTION, KEEPS_POSITIONS>(plan, draw, pretransformed);
    let integer_vertices = route.leaves_coordinates_in_mesh::<BAKED>(plan, view, draw.mesh);
    Ok(Placement { view, draw: *draw, bounds, pretransformed, rigid, integer_vertices, route, faces: Faces::BOTH })
}

#[inline(never)]
fn checked_bounds(target: &Target, view: &View, draw: &Draw) -> Result<Rect, Error> {
    draw.mesh.check_alignment()?;
    if view.lights.len() > View::MAX_LIGHTS {
        return Err(Error::State("a view has at most 8 lights"));
    }
    let Some(viewport) = view.viewport_pixels else {
        return Err(Error::State("a viewport's edges must lie within 32767 pixels, and its depths rise within 0 to 1"));
    };
    Ok(view.scissor.iter().fold(viewport.intersection(target.area()), |bounds, &scissor| bounds.intersection(scissor)))
}

/// Which triangles a command draws, by their winding on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Faces {
    pub clockwise: bool,
    pub counter_clockwise: bool,
    pub clockwise_is_back: bool,
    /// Whether these are the back faces of a draw with two-sided lighting.
    pub reverse_normals: bool,
}

impl Faces {
    const BOTH: Self =
        Self { clockwise: true, counter_clockwise: true, clockwise_is_back: false, reverse_normals: false };

    pub fn new(state: &State, cull: Cull, flipped: bool) -> Self {
        let clockwise_is_back = (state.rasterizer.front == Winding::Clockwise) == flipped;
        let draws = |back: bool| cull != if back { Cull::Back } else { Cull::Front };
        Self {
            clockwise: draws(clockwise_is_back),
            counter_clockwise: draws(!clockwise_is_back),
            clockwise_is_back,
            reverse_normals: state.lighting.two_sided && cull == Cull::Front,
        }
    }
}

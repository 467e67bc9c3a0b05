//! A draw, checked, with where it lands.

use super::{Draw, Program, Target, View};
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
    /// [`Program::INTEGER_VERTICES`].
    pub integer_vertices: bool,
    pub faces: Faces,
}

impl<'a> Placement<'a> {
    /// At first it draws both faces.
    #[inline(always)]
    pub fn new<G: Program>(program: &G, target: &Target, view: &'a View<'a>, draw: Draw<'a>) -> Result<Self, Error> {
        let has = |semantic| !G::INTEGER_VERTICES && draw.mesh.streams_have(semantic);
        let pretransformed = has(Semantic::ScreenPosition);
        let rigid = G::Vertex::KEEPS_POSITIONS
            && !pretransformed
            && draw.joints.is_empty()
            && draw.morph_weights.is_empty()
            && !has(Semantic::InstanceRow(0));
        let faces = Faces::new(&program.plan().state, Cull::None, draw.flipped);
        if !G::INTEGER_VERTICES {
            draw.mesh.check_streams()?;
        }
        let bounds = checked_bounds(target, view, &draw)?;
        Ok(Self { view, draw, bounds, pretransformed, rigid, integer_vertices: G::INTEGER_VERTICES, faces })
    }
}

#[inline(never)]
fn checked_bounds(target: &Target, view: &View, draw: &Draw) -> Result<Rect, Error> {
    draw.mesh.check_alignment()?;
    if view.lights.len() > View::MAX_LIGHTS {
        return Err(Error::State("a view has at most 8 lights"));
    }
    let bounds = view.scissor.map_or(target.area(), |scissor| scissor.intersection(target.area()));
    match &view.viewport {
        None => Ok(bounds),
        Some(viewport) if viewport.is_valid() => Ok(bounds.intersection(viewport.pixels())),
        Some(_) => {
            Err(Error::State("a viewport's edges must lie within 32767 pixels, and its depths rise within 0 to 1"))
        }
    }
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

//! The one kind of pipeline that draws the controls and the debug views.

use tilebeam_core::glam::{Vec2, Vec4};
use tilebeam_core::shader::{Channels, Lanes, Lookup, Outputs, Stages, VertexInput, VertexOutput, VertexShader};
use tilebeam_core::state::State;
use tilebeam_core::{Dynamic, Pipeline, Rgba8, Semantic, vertex};

vertex! {
    /// A vertex that is already in clip space.
    pub struct Corner {
        pub position: Vec4 => Position as Float(4),
        pub uv: Vec2 => TexCoord(0) as Float(2),
        pub color: Rgba8 => Diffuse as Unorm8(4),
    }
}

/// The fixed-function shader would take w to be 1.
pub struct PassThrough;

impl VertexShader for PassThrough {
    const OUTPUTS: Option<Outputs> =
        Some(Outputs::DEFAULT.with_values(2).with_diffuse(Channels::Rgba).with_lookup(0, Lookup::uv(0)));

    #[inline(always)]
    fn shade<L: Lanes>(&self, input: &VertexInput<L>, output: &mut VertexOutput<L>) {
        output.position = input.read(Semantic::Position);
        output.diffuse = input.read(Semantic::Diffuse);
        [output.values[0], output.values[1], _, _] = input.read(Semantic::TexCoord(0));
    }
}

pub fn pipeline<'a>(state: State) -> Pipeline<'a, Dynamic, PassThrough, Stages> {
    Pipeline::with_shaders(state, PassThrough, Stages::DEFAULT)
}

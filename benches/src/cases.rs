//! The plain scene, and each change to it that is measured.

use tilebeam_core::state::{
    Address, Blend, Compare, Depth, DepthBias, Fill, FogMode, Lighting, Rasterizer, Sampler, Shading, Stage, State,
    Stencil, StencilFace, StencilOp,
};
use tilebeam_core::{Samples, StaticState, Target, TexelFormat};

const SAMPLER: Sampler = Sampler::TRILINEAR.with_address(Address::Wrap);
const PLAIN: State =
    State::DEFAULT.with_lighting(Lighting::MONOCHROME.with_tinted(false).with_normalize(true)).textured(SAMPLER);

pub(crate) struct Fixed;

impl StaticState for Fixed {
    const STATE: State = PLAIN;
}

/// What stands on the floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// 25 rings, with so many segments around each and half as many around its tube.
    Rings(u16),
    /// The usual rings, bent by two joints.
    Skinned,
    /// So many boxes, each a draw of its own.
    Draws(u32),
    /// So many boxes, each drawn with another pipeline than the one before.
    Pipelines(u32),
    /// So many triangles that cross the picture, about a pixel wide at 1920x1080.
    Slivers(u16),
    /// So many lines that cross it.
    Lines(u16),
}

#[derive(Clone, Copy)]
pub(crate) enum Shaders {
    Dynamic,
    Static,
    OverLanes,
    PerPixel,
}

/// One way to draw the scene.
#[derive(Clone, Copy)]
pub struct Case {
    /// What stands on the floor.
    pub load: Load,
    pub(crate) state: State,
    pub(crate) shaders: Shaders,
    /// Without one, the format that suits the profile.
    pub(crate) texels: Option<TexelFormat>,
    pub(crate) padded: bool,
    samples: Samples,
}

impl Case {
    /// Lit and trilinear, with dynamic state.
    pub const PLAIN: Self = Self {
        load: Load::Rings(32),
        state: PLAIN,
        shaders: Shaders::Dynamic,
        texels: None,
        padded: true,
        samples: Samples::One,
    };

    /// `target` with the samples and stencil that it needs.
    pub fn target(&self, target: Target) -> Target {
        target.with_samples(self.samples).with_stencil(self.state.stencil.is_some())
    }

    /// The plain case with another load.
    pub fn of(load: Load) -> Self {
        Self { load, ..Self::PLAIN }
    }
}

/// Every case with its name, the plain one first.
pub fn cases() -> Vec<(&'static str, Case)> {
    let state = |state| Case { state, ..Case::PLAIN };
    let sampler = |sampler| state(PLAIN.with_sampler(0, sampler));
    let rasterizer = |rasterizer| state(PLAIN.with_rasterizer(rasterizer));
    let blend = |blend| state(PLAIN.with_blend(Some(blend)).with_depth(Depth::READ_ONLY));
    let stencil = Stencil::both(StencilFace::DEFAULT.with_compare(Compare::LessEqual).with_pass(StencilOp::Increment));
    let shiny = PLAIN.with_lighting(Lighting::COLOR.with_specular(true)).with_fog(FogMode::Linear);
    vec![
        ("lit, trilinear", Case::PLAIN),
        ("static state", Case { shaders: Shaders::Static, ..Case::PLAIN }),
        ("point sampling", sampler(Sampler::POINT.with_address(Address::Wrap))),
        ("bilinear", sampler(Sampler::BILINEAR.with_address(Address::Wrap))),
        ("mirrored coordinates", sampler(SAMPLER.with_address(Address::Mirror))),
        ("anisotropy 16", sampler(SAMPLER.with_anisotropy(16))),
        ("no padding", Case { padded: false, ..Case::PLAIN }),
        ("ARGB4444 texels", Case { texels: Some(TexelFormat::Argb4444), ..Case::PLAIN }),
        ("MSAA 2x", Case { samples: Samples::Two, ..Case::PLAIN }),
        ("MSAA 4x", Case { samples: Samples::Four, ..Case::PLAIN }),
        ("stencil", state(PLAIN.with_stencil(Some(stencil)))),
        ("cut-outs", state(PLAIN.with_alpha_test(Compare::Greater).with_alpha_reference(127))),
        ("blending", blend(Blend::OVER)),
        ("additive blending", blend(Blend::ADD)),
        ("two stages", state(PLAIN.with_sampler(1, SAMPLER).with_stage(1, Stage::MODULATE))),
        ("four stages", state(PLAIN.with_samplers([SAMPLER; 4]).with_stages([Some(Stage::MODULATE); 4]))),
        ("colour, specular, fog", state(shiny)),
        ("flat shading", rasterizer(Rasterizer::DEFAULT.with_shading(Shading::Flat))),
        ("depth bias", rasterizer(Rasterizer::DEFAULT.with_depth_bias(Some(DepthBias::DEFAULT.with_slope(1.0))))),
        ("wireframe", rasterizer(Rasterizer::DEFAULT.with_fill(Fill::Wireframe))),
        ("pixel shader over lanes", Case { shaders: Shaders::OverLanes, ..Case::PLAIN }),
        ("pixel shader in plain f32", Case { shaders: Shaders::PerPixel, ..Case::PLAIN }),
        ("skinning", Case::of(Load::Skinned)),
        ("4 times the triangles", Case::of(Load::Rings(64))),
        ("1,000 long thin triangles", Case::of(Load::Slivers(1000))),
        ("1,000 long lines", Case::of(Load::Lines(1000))),
        ("10,000 small draws", Case::of(Load::Draws(10_000))),
        ("10,000 changes of pipeline", Case::of(Load::Pipelines(10_000))),
    ]
}

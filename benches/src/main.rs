//! Times one generated scene with each feature in turn, on one thread, and prints each time over the plain one's.

mod scene;
mod shaders;

use std::time::Instant;

use scene::{Case, Load, Scene};
use shaders::{OverLanes, PerPixel};
use tilebeam_core::shader::{Material, Plain};
use tilebeam_core::state::{
    Address, Blend, Compare, Depth, DepthBias, Fill, FogMode, Lighting, Rasterizer, Sampler, Shading, Stage, State,
    Stencil, StencilFace, StencilOp,
};
use tilebeam_core::{
    CompactRenderer, Error, Format, FullRenderer, Pipeline, Render, Rgb565, Rgba8, Samples, Simd, Target, Texture,
};

const TURNS: usize = 7;
const SAMPLER: Sampler = Sampler::TRILINEAR.with_address(Address::Wrap);
const PLAIN: State =
    State::DEFAULT.with_lighting(Lighting::MONOCHROME.with_tinted(false).with_normalize(true)).textured(SAMPLER);

fn cases() -> Vec<(&'static str, Case)> {
    let state = |state| Case { state, ..Case::new(PLAIN) };
    let load = |load| Case { load, ..Case::new(PLAIN) };
    let stencil = Stencil::both(StencilFace::DEFAULT.with_compare(Compare::LessEqual).with_pass(StencilOp::Increment));
    vec![
        ("lit, trilinear", Case::new(PLAIN)),
        ("point sampling", state(PLAIN.with_sampler(0, Sampler::POINT.with_address(Address::Wrap)))),
        ("mirrored coordinates", state(PLAIN.with_sampler(0, SAMPLER.with_address(Address::Mirror)))),
        ("anisotropy 16", state(PLAIN.with_sampler(0, SAMPLER.with_anisotropy(16)))),
        ("MSAA 2x", Case { samples: Samples::Two, ..Case::new(PLAIN) }),
        ("MSAA 4x", Case { samples: Samples::Four, ..Case::new(PLAIN) }),
        ("stencil", state(PLAIN.with_stencil(Some(stencil)))),
        ("alpha test", state(PLAIN.with_alpha_test(Compare::Greater))),
        ("blending", state(PLAIN.with_blend(Some(Blend::OVER)).with_depth(Depth::READ_ONLY))),
        ("two stages", state(PLAIN.with_sampler(1, SAMPLER).with_stage(1, Stage::MODULATE))),
        ("four stages", state(PLAIN.with_samplers([SAMPLER; 4]).with_stages([Some(Stage::MODULATE); 4]))),
        (
            "colour, specular, fog",
            state(PLAIN.with_lighting(Lighting::COLOR.with_specular(true)).with_fog(FogMode::Linear)),
        ),
        ("flat shading", state(PLAIN.with_rasterizer(Rasterizer::DEFAULT.with_shading(Shading::Flat)))),
        (
            "depth bias",
            state(PLAIN.with_rasterizer(Rasterizer::DEFAULT.with_depth_bias(Some(DepthBias::DEFAULT.with_slope(1.0))))),
        ),
        ("wireframe", state(PLAIN.with_rasterizer(Rasterizer::DEFAULT.with_fill(Fill::Wireframe)))),
        ("pixel shader over lanes", load(Load::ShaderOverLanes)),
        ("pixel shader in plain f32", load(Load::PlainShader)),
        ("1,000 small draws", load(Load::Draws(1000))),
        ("10,000 small draws", load(Load::Draws(10_000))),
    ]
}

/// Milliseconds for one frame, recording included.
fn frame<R: Render, F: Format>(
    renderer: &mut R,
    scene: &Scene,
    texture: &Texture,
    target: Target,
    case: &Case,
    pixels: &mut [F],
) -> Result<f64, Error> {
    let (start, target) =
        (Instant::now(), target.with_samples(case.samples).with_stencil(case.state.stencil.is_some()));
    macro_rules! draw {
        ($pipeline:expr) => {
            scene.draw(
                renderer,
                target,
                case.load,
                &(0..4).fold($pipeline, |pipeline, unit| pipeline.with_texture(unit, texture)),
                pixels,
            )?
        };
    }
    match case.load {
        Load::ShaderOverLanes => draw!(Pipeline::with_shaders(case.state, Material::DEFAULT, OverLanes)),
        Load::PlainShader => draw!(Pipeline::with_shaders(case.state, Material::DEFAULT, Plain(PerPixel))),
        _ => draw!(Pipeline::new(case.state)),
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn main() -> Result<(), Error> {
    let (scene, cases) = (Scene::new()?, cases());
    let (large, small) = (Target::new(1920, 1080).with_tiles(128, 64), Target::new(320, 240));
    let most = |target: Target| target.with_samples(Samples::Four).with_stencil(true);
    let mut full_memory = vec![0; FullRenderer::memory_words(most(large), 128 << 20)];
    let mut compact_memory = vec![0; CompactRenderer::<Rgb565>::memory_words(most(small), 64 << 10)];
    let (mut full, mut compact) =
        (FullRenderer::new(&mut full_memory), CompactRenderer::<Rgb565>::new(&mut compact_memory));
    let (mut wide, mut narrow) = (vec![Rgba8::BLACK; large.area().area()], vec![Rgb565::BLACK; small.area().area()]);
    let [rgba8, rgb565] = scene.textures()?;

    let mut best = vec![[f64::INFINITY; 2]; cases.len()];
    for _ in 0..TURNS {
        for ((_, case), best) in cases.iter().zip(&mut best) {
            best[0] = best[0].min(frame(&mut full, &scene, &rgba8, large, case, &mut wide)?);
            best[1] = best[1].min(frame(&mut compact, &scene, &rgb565, small, case, &mut narrow)?);
        }
    }
    println!(
        "Best of {TURNS} turns: Full at 1920x1080 with {}, and Compact at 320x240 with dynamic state.\n",
        Simd::best().name()
    );
    println!("| {:26} | Full, ms | times | Compact, ms | times |\n|---|--:|--:|--:|--:|", "");
    for ((name, _), [full, compact]) in cases.iter().zip(&best) {
        println!(
            "| {name:26} | {full:8.1} | {:5.1} | {compact:11.1} | {:5.1} |",
            full / best[0][0],
            compact / best[0][1]
        );
    }
    Ok(())
}

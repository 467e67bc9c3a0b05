//! Making a scene that fails as simple as it can be.

use crate::support::*;

const SIMPLER: [fn(&mut Call); 34] = [
    |call| call.state.stages = [None; 4],
    |call| call.state.stages[1] = None,
    |call| call.state.stages[2] = None,
    |call| call.state.stages[3] = None,
    |call| {
        call.state.stages[0]
            .iter_mut()
            .for_each(|stage| (stage.color, stage.alpha) = (Stage::MODULATE.color, Stage::MODULATE.alpha))
    },
    |call| call.state.stages.iter_mut().flatten().for_each(|stage| stage.coordinates = Coordinates::Set(0)),
    |call| call.state.stages.iter_mut().flatten().for_each(|stage| (stage.transform, stage.projected) = (false, false)),
    |call| call.state.stages.iter_mut().flatten().for_each(|stage| stage.cylindrical = [false; 3]),
    |call| call.state.samplers = call.state.samplers.map(|sampler| sampler.with_anisotropy(1)),
    |call| call.state.samplers = call.state.samplers.map(|sampler| Sampler::BILINEAR.with_compare(sampler.compare)),
    |call| call.state.lighting = Lighting::DEFAULT.with_mode(call.state.lighting.mode),
    |call| call.state.lighting.mode = LightingMode::VertexColor,
    |call| call.state.fog = FogMode::Off,
    |call| call.state.rasterizer = NO_CULL.with_fill(call.state.rasterizer.fill),
    |call| call.state.rasterizer.fill = Fill::Solid,
    |call| call.state.rasterizer.depth_bias = None,
    |call| call.state.rasterizer.depth_clip = true,
    |call| call.state.rasterizer.clip_plane = false,
    |call| call.state.rasterizer.shading = Shading::Gouraud,
    |call| call.state = call.state.with_alpha_test(Compare::Always).with_alpha_to_coverage(false),
    |call| call.state = call.state.with_sample_mask(u8::MAX).with_color_mask(ColorMask::ALL).with_dither(false),
    |call| call.state.depth = Depth::DEFAULT,
    |call| call.state.stencil = None,
    |call| call.state.blend = None,
    |call| call.material = Material::DEFAULT,
    |call| call.camera.lamps.truncate(call.camera.lamps.len().saturating_sub(1)),
    |call| call.camera.lamps = call.camera.lamps.iter().skip(1).copied().collect(),
    |call| (call.camera.viewport, call.camera.scissor) = (None, None),
    |call| call.instances = None,
    |call| call.joints.clear(),
    |call| call.geometry.bounded = false,
    |call| call.geometry.packing = None,
    |call| call.range = range(call).map(|[start, count]| [start, count.saturating_sub(1)]),
    |call| call.range = range(call).map(|[start, count]| [start + 3.min(count), count.saturating_sub(3)]),
];

/// None for clusters, since the reference counts indices.
fn range(call: &Call) -> Option<[u32; 2]> {
    let whole = call.geometry.indices.as_ref().map_or(call.geometry.vertices.len(), Vec::len) as u32;
    call.geometry.packing.is_none().then(|| call.range.unwrap_or([0, whole]))
}

/// Drops steps and resets state for as long as the scene `fails`.
pub fn shrink(mut scene: Scene, fails: impl Fn(&Scene) -> bool) -> Scene {
    let mut attempt = |change: &dyn Fn(&mut Scene)| {
        for _ in 0..16 {
            let mut simpler = scene.clone();
            change(&mut simpler);
            if format!("{simpler:?}") == format!("{scene:?}") || !fails(&simpler) {
                break;
            }
            scene = simpler;
        }
        scene.steps.len()
    };
    for at in (0..attempt(&|scene| scene.samples = Samples::One)).rev() {
        attempt(&|scene| drop(scene.steps.drain(at..scene.steps.len().min(at + 1))));
        for simplify in SIMPLER {
            attempt(&|scene| {
                if let Some(Step::Draw(call)) = scene.steps.get_mut(at) {
                    simplify(call);
                }
            });
        }
    }
    scene
}

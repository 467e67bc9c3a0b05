//! Colour and depth lie within the range that the reference allows.

use tilebeam_tests::reference::{Frame, render};

use crate::random::{Dice, FORMATS, for_seeds, shrink};
use crate::support::*;

/// Also checks that the reference was strict: for the median drawn pixel, it allowed at most `median_range` steps.
pub(super) fn assert_agrees<E: Engine>(seeds: u64, median_range: f64, scene: impl Fn(&mut Dice) -> Scene) {
    let mut ranges = Vec::new();
    for_seeds(seeds, |dice| {
        let wrong = |scene: &Scene, frame: &Frame| faults(&draw::<E>(scene, &Setup::default()), frame);
        let (scene, expected) = (scene(dice), |scene: &Scene| render(scene, &E::precision()));
        let frame = expected(&scene);
        if !wrong(&scene, &frame).is_empty() {
            let simple = shrink(scene, |scene| !wrong(scene, &expected(scene)).is_empty());
            let wrong = wrong(&simple, &expected(&simple));
            panic!("{} values are wrong: {:#?} in\n{simple:?}", wrong.len(), &wrong[..wrong.len().min(5)]);
        }
        let clears = scene.steps.iter().filter(|step| matches!(step, Step::Clear(_))).cloned().collect();
        for (now, before) in frame.colors.iter().zip(expected(&Scene { steps: clears, ..scene }).colors) {
            if (0..4).any(|i| now[i].value != before[i].value) {
                ranges.push(now.iter().map(|channel| (channel.high - channel.low) * 255.0).fold(0.0, f64::max));
            }
        }
    });
    ranges.sort_by(f64::total_cmp);
    let median = ranges[ranges.len() / 2];
    println!(
        "{} drawn pixels; the median range is {median:.0} steps, and 9 in 10 are within {:.0}",
        ranges.len(),
        ranges[ranges.len() * 9 / 10]
    );
    assert!(median <= median_range, "the reference allows too much to show anything");
}

#[test]
fn random_state_in_full_matches_the_reference() {
    assert_agrees::<Full>(500, 10.0, |dice| dice.scene(true));
}

#[test]
fn random_state_in_compact_rgba8_matches_the_reference() {
    assert_agrees::<Compact<Rgba8>>(300, 16.0, |dice| dice.scene(false));
}

#[test]
fn random_state_in_compact_rgb565_matches_the_reference() {
    assert_agrees::<Compact<Rgb565>>(300, 41.0, |dice| dice.scene(false));
}

#[test]
fn random_state_in_compact_gray8_matches_the_reference() {
    assert_agrees::<Compact<Gray8>>(100, 16.0, |dice| dice.scene(false));
}

/// Random state on triangles that nothing culls or hides, since in a wholly random scene many draws show little.
fn exposed_triangles(dice: &mut Dice, float_texels: bool) -> Scene {
    let mut call = dice.call([32, 24], float_texels);
    call.state.rasterizer = call.state.rasterizer.with_cull(Cull::None).with_fill(Fill::Solid);
    call.state = call.state.with_stencil(None).with_depth(Depth::DEFAULT).with_sample_mask(u8::MAX);
    (call.geometry.topology, call.geometry.indices) = (Topology::TriangleStrip, None);
    Scene::new(32, 24).with_samples(dice.samples()).clear(dice.color()).draw(call)
}

#[test]
fn random_shading_in_full_matches_the_reference() {
    assert_agrees::<Full>(300, 10.0, |dice| exposed_triangles(dice, true));
}

#[test]
fn random_shading_in_compact_matches_the_reference() {
    assert_agrees::<Compact<Rgba8>>(300, 24.0, |dice| exposed_triangles(dice, false));
}

/// One texture of any of `formats` on a flat quad, with nothing else to blur its colours.
fn textured_quad(dice: &mut Dice, formats: &[TexelFormat]) -> Scene {
    let format = dice.pick(formats);
    let (image, sampler) = (dice.any_image(format), dice.sampler());
    let scale = dice.pick(&[0.02, 0.1, 0.3]);
    let (origin, across, down) = (dice.vec3(-1.0..1.5), dice.direction() * scale, dice.direction() * scale);
    let quad = mapped(24, 24, |x, y| origin + across * x + down * y);
    Scene::new(24, 24).draw(Call::new(PAINT, quad).textured(sampler, image))
}

#[test]
fn every_texel_format_and_sampler_in_full_matches_the_reference() {
    assert_agrees::<Full>(300, 7.0, |dice| textured_quad(dice, &FORMATS));
}

#[test]
fn every_texel_format_and_sampler_in_compact_matches_the_reference() {
    assert_agrees::<Compact<Rgba8>>(200, 11.0, |dice| textured_quad(dice, &FORMATS[..12]));
}

#[test]
fn packed_clusters_in_compact_rgb565_match_the_reference() {
    assert_agrees::<Compact<Rgb565>>(120, 36.0, Dice::baked_scene);
}

#[test]
fn packed_clusters_in_compact_rgba8_match_the_reference() {
    assert_agrees::<Compact<Rgba8>>(60, 14.0, Dice::baked_scene);
}

#[test]
fn packed_clusters_in_full_match_the_reference() {
    assert_agrees::<Full>(60, 7.0, Dice::baked_scene);
}

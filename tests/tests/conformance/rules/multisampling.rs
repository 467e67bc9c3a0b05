//! Two and four samples in a pixel.

use crate::support::*;

fn pixel(samples: Samples) -> Scene {
    Scene::new(1, 1).with_samples(samples)
}

fn left_half(color: Rgba8, depth: f32) -> Geometry {
    rectangle(0.0, 0.0, 0.5, 1.0).map(|at| at.color(color).z(depth))
}

#[test]
fn samples_lie_in_the_standard_patterns_and_order() {
    let two = [[4, 4], [-4, -4]];
    let four = [[-2, -6], [6, -2], [-6, 2], [2, 6]];
    for (samples, offsets) in [(Samples::Two, &two[..]), (Samples::Four, &four)] {
        for (number, offset) in offsets.iter().enumerate() {
            // A square of a sixteenth of a pixel, whose top left corner is the sample.
            let [x, y] = offset.map(|sixteenths| 0.5 + sixteenths as f32 / 16.0);
            let speck = rectangle(x, y, x + 0.0625, y + 0.0625);
            for (mask, share) in [(1u8 << number, 1.0), (!(1 << number), 0.0)] {
                let scene = pixel(samples).draw(Call::new(PAINT.with_sample_mask(mask), speck.clone()));
                Pictures::of(&scene).assert_grays(&[share * 255.0 / offsets.len() as f64], 1.0);
            }
        }
    }
}

#[test]
fn depth_is_interpolated_and_tested_for_each_sample() {
    // The two surfaces cross at x = 0.75, beyond which lies one of four samples.
    let slanted = rectangle(0.0, 0.0, 1.0, 1.0).map(|at| at.color(GREEN).z(0.8 - 0.4 * at.position.x));
    let pictures = Pictures::of(
        &pixel(Samples::Four).draw(Call::new(TESTED, sheet(RED, 0.5))).draw(Call::new(TESTED, slanted.clone())),
    );
    pictures.assert_near(0, 0, [191.25, 63.75, 0.0], 1.0);
    Pictures::of(&pixel(Samples::Four).draw(Call::new(TESTED, slanted))).assert_depth(0, 0, 0.8 - 0.4 * 0.375, 2.0);
}

#[test]
fn a_steep_sliver_has_the_right_depth_at_a_sample() {
    // The first sample, at x = 6/16, is in its middle.
    for (half_width, height) in [(1.0, 2.0), (0.0625, 2.0), (0.0625, 200.0)] {
        let sliver = rectangle(0.375 - half_width, -1.0, 0.375 + half_width, height);
        let call = Call::new(TESTED, sliver.map(|at| at.z(if at.position.x < 0.375 { 0.0 } else { 0.9 })));
        Pictures::of(&pixel(Samples::Four).draw(call)).assert_depth(0, 0, 0.45, 8.0);
    }
}

#[test]
fn a_color_that_overshoots_at_an_uncovered_centre_is_clamped() {
    // It covers only the sample at x = 0.125. At the centre it would be twice white.
    let ramp = rectangle(0.0, -1.0, 0.25, 2.0).map(|at| at.color(if at.position.x == 0.0 { BLACK } else { WHITE }));
    Pictures::of(&pixel(Samples::Four).draw(Call::new(PAINT, ramp))).assert_grays(&[255.0 / 4.0], 1.0);
}

#[test]
fn stencil_is_held_for_each_sample() {
    let face = StencilFace::DEFAULT;
    let mark =
        PAINT.with_stencil(Some(Stencil::both(face.with_pass(StencilOp::Increment)))).with_color_mask(ColorMask::NONE);
    let unmarked = PAINT.with_stencil(Some(Stencil::both(face.with_compare(Compare::Equal))));
    for samples in [Samples::Two, Samples::Four] {
        let scene =
            pixel(samples).draw(Call::new(mark, left_half(RED, 0.5))).draw(Call::new(unmarked, sheet(WHITE, 0.5)));
        Pictures::of(&scene).assert_grays(&[127.5], 1.0);
    }
}

#[test]
fn blending_is_done_for_each_sample() {
    // The white half saturates, so blending the resolved pixel would give 227.
    let add = Call::new(PAINT.with_blend(Some(Blend::ADD)), sheet(gray(100), 0.5));
    Pictures::of(&pixel(Samples::Four).draw(Call::new(PAINT, left_half(WHITE, 0.5))).draw(add))
        .assert_grays(&[177.5], 1.0);
}

#[test]
fn shading_runs_once_at_the_centre_even_if_that_is_uncovered() {
    // It covers only the sample at x = 0.125, where it is 40. At the centre it would be 160.
    let ramp = rectangle(0.0, -1.0, 0.25, 2.0).map(|at| at.color(gray((at.position.x * 320.0) as u8)));
    Pictures::of(&pixel(Samples::Four).draw(Call::new(PAINT, ramp))).assert_grays(&[160.0 / 4.0], 1.0);
}

#[test]
fn the_sample_mask_applies_to_one_sample_too_and_only_its_low_bits_count() {
    for (samples, mask, level) in [
        (Samples::One, 0xfe, 0.0),
        (Samples::One, 1, 255.0),
        (Samples::Two, 0xfd, 127.5),
        (Samples::Four, 0xf7, 191.25),
    ] {
        Pictures::of(&pixel(samples).draw(Call::new(PAINT.with_sample_mask(mask), sheet(WHITE, 0.5))))
            .assert_grays(&[level], 1.0);
    }
}

#[test]
fn alpha_to_coverage_rises_from_no_samples_to_all() {
    for samples in [Samples::One, Samples::Two, Samples::Four] {
        let pictures = |alpha| {
            let call = Call::new(PAINT.with_alpha_to_coverage(true), sheet(Rgba8 { a: alpha, ..WHITE }, 0.5));
            Pictures::of(&Scene::new(4, 4).with_samples(samples).draw(call)).0
        };
        let mean = |picture: &Picture| picture.colors.iter().map(|color| f64::from(color.r)).sum::<f64>() / 16.0;
        let means: Vec<Vec<_>> = (0..=15).map(|step| pictures(step * 17).iter().map(mean).collect()).collect();
        for engine in 0..means[0].len() {
            let rising: Vec<_> = means.iter().map(|each| each[engine]).collect();
            assert!(rising.is_sorted() && rising[0] == 0.0 && rising[15] == 255.0, "{rising:?}");
            let most_off = 255.0 / samples as usize as f64;
            assert!((0..16).all(|step| (rising[step] - step as f64 * 17.0).abs() <= most_off), "{rising:?}");
        }
    }
}

#[test]
fn alpha_to_coverage_leaves_alpha_unchanged() {
    let call = Call::new(PAINT.with_alpha_to_coverage(true), sheet(Rgba8 { a: 128, ..WHITE }, 0.5));
    let scene = pixel(Samples::Four).clear(Rgba8::new(0, 0, 0, 128)).draw(call);
    for picture in Pictures::of(&scene).rgba8().0 {
        assert!(picture.color(0, 0).r > 0 && picture.color(0, 0).a == 128, "{picture:?}");
    }
}

#[test]
fn resolve_is_the_mean_of_the_samples() {
    let colors = [
        Rgba8::new(255, 0, 10, 0),
        Rgba8::new(255, 40, 20, 100),
        Rgba8::new(0, 80, 30, 200),
        Rgba8::new(2, 120, 40, 100),
    ];
    let paint = |scene: Scene, number: usize| {
        scene.draw(Call::new(PAINT.with_sample_mask(1 << number), sheet(colors[number], 0.5)))
    };
    Pictures::of(&(0..4).fold(pixel(Samples::Four), paint)).assert_near(0, 0, [128.0, 60.0, 25.0, 100.0], 0.5);
    Pictures::of(&(0..2).fold(pixel(Samples::Two), paint)).assert_near(0, 0, [255.0, 20.0, 15.0, 50.0], 0.5);
}

//! The fixed-function texture stages, and where their coordinates come from.

use Operation::*;
use tilebeam_core::shader::Stages;

use crate::support::*;

const TEXTURE: Rgba8 = Rgba8::new(200, 60, 120, 51);
const DIFFUSE: Rgba8 = Rgba8::new(170, 100, 30, 204);
const SPECULAR: Rgba8 = Rgba8::new(20, 140, 250, 0);
const FACTOR: Rgba8 = Rgba8::new(90, 10, 220, 102);
const CONSTANTS: [Rgba8; 4] = [Rgba8::new(5, 15, 25, 35), Rgba8::new(40, 80, 160, 153), RED, GREEN];

fn floats(color: Rgba8) -> [f64; 4] {
    color.to_vec4().to_array().map(f64::from)
}

fn cascade(stages: &[Stage]) -> Call {
    let state = stages.iter().enumerate().fold(PAINT, |state, (unit, &stage)| state.with_stage(unit, stage));
    Call {
        textures: [(); 4].map(|()| Some(Image::flat(TexelFormat::Rgba8, 1, 1, &[TEXTURE]))),
        constants: Stages::DEFAULT.with_factor(FACTOR).with_constants(CONSTANTS),
        ..Call::new(state, sheet(DIFFUSE, 0.5).map(|at| at.specular(SPECULAR)))
    }
}

fn select(argument: Argument) -> Stage {
    Stage::both(Combine::select(argument))
}

#[track_caller]
fn assert_channels(call: Call, tolerance: f64, expected: impl Fn(usize) -> f64) {
    drawn(1, 1, call).assert_near(0, 0, [0, 1, 2, 3].map(|i| expected(i).clamp(0.0, 1.0) * 255.0), tolerance);
}

/// With the texture as A, the diffuse colour as B and the factor as C. The current colour is stage 1's constant.
#[track_caller]
fn assert_operation(operation: Operation, tolerance: f64, expected: impl Fn(f64, f64, f64) -> f64) {
    let combine = Combine::new(operation, Argument::TEXTURE, Argument::DIFFUSE).with_c(Argument::FACTOR);
    let call = cascade(&[Stage::DEFAULT, select(Argument::CONSTANT), Stage::both(combine)]);
    assert_channels(call, tolerance, |i| expected(floats(TEXTURE)[i], floats(DIFFUSE)[i], floats(FACTOR)[i]));
}

#[test]
fn select_takes_one_argument() {
    assert_operation(SelectA, 0.01, |a, _, _| a);
    assert_operation(SelectB, 0.01, |_, b, _| b);
}

#[test]
fn modulate_multiplies_once_twice_or_four_times_and_clamps() {
    assert_operation(Modulate, 0.6, |a, b, _| a * b);
    assert_operation(Modulate2x, 1.1, |a, b, _| 2.0 * a * b);
    assert_operation(Modulate4x, 2.1, |a, b, _| 4.0 * a * b);
}

#[test]
fn add_and_subtract_are_plain_signed_or_smooth() {
    assert_operation(Add, 0.01, |a, b, _| a + b);
    assert_operation(AddSigned, 0.6, |a, b, _| a + b - 0.5);
    assert_operation(AddSigned2x, 1.1, |a, b, _| 2.0 * (a + b - 0.5));
    assert_operation(Subtract, 0.01, |a, b, _| a - b);
    assert_operation(AddSmooth, 0.6, |a, b, _| a + b - a * b);
}

#[test]
fn blend_mixes_by_one_of_four_alphas() {
    for (operation, alpha) in
        [(BlendDiffuseAlpha, 0.8), (BlendTextureAlpha, 0.2), (BlendFactorAlpha, 0.4), (BlendCurrentAlpha, 0.6)]
    {
        assert_operation(operation, 1.0, |a, b, _| a * alpha + b * (1.0 - alpha));
    }
    assert_operation(BlendTextureAlphaPremultiplied, 0.6, |a, b, _| a + b * 0.8);
}

#[test]
fn multiply_add_and_lerp_take_a_third_argument() {
    assert_operation(MultiplyAdd, 0.6, |a, b, c| c + a * b);
    assert_operation(Lerp, 1.0, |a, b, c| c * a + (1.0 - c) * b);
}

#[test]
fn color_only_operations_use_the_alpha_of_a() {
    let formulas: [fn(f64, f64) -> f64; 4] =
        [|a, b| a + 0.2 * b, |a, b| a * b + 0.2, |a, b| a + 0.8 * b, |a, b| (1.0 - a) * b + 0.2];
    let operations =
        [ModulateAlphaAddColor, ModulateColorAddAlpha, ModulateInverseAlphaAddColor, ModulateInverseColorAddAlpha];
    for (operation, formula) in operations.into_iter().zip(formulas) {
        let stage = select(Argument::FACTOR).with_color(Combine::new(operation, Argument::TEXTURE, Argument::DIFFUSE));
        assert_channels(cascade(&[stage]), 0.6, |i| {
            if i < 3 { formula(floats(TEXTURE)[i], floats(DIFFUSE)[i]) } else { 0.4 }
        });
    }
}

#[test]
fn dot3_puts_the_signed_dot_product_in_every_channel() {
    let stage = select(Argument::FACTOR).with_color(Combine::new(Dot3, Argument::TEXTURE, Argument::DIFFUSE));
    let dot: f64 = (0..3).map(|i| (2.0 * floats(TEXTURE)[i] - 1.0) * (2.0 * floats(DIFFUSE)[i] - 1.0)).sum();
    assert_channels(cascade(&[stage]), 1.0, |_| dot);
}

#[test]
fn each_argument_reads_its_register_and_current_starts_as_diffuse() {
    for (argument, color) in [
        (Argument::TEXTURE, TEXTURE),
        (Argument::DIFFUSE, DIFFUSE),
        (Argument::SPECULAR, SPECULAR),
        (Argument::CURRENT, DIFFUSE),
        (Argument::FACTOR, FACTOR),
        (Argument::CONSTANT, CONSTANTS[0]),
        (Argument::TEMP, Rgba8::new(0, 0, 0, 0)),
    ] {
        drawn(1, 1, cascade(&[select(argument)])).assert_color(0, 0, color);
    }
}

#[test]
fn modifiers_complement_an_argument_and_replicate_its_alpha() {
    assert_channels(cascade(&[select(Argument::TEXTURE.complement())]), 0.01, |i| 1.0 - floats(TEXTURE)[i]);
    assert_channels(cascade(&[select(Argument::TEXTURE.alpha())]), 0.01, |_| 0.2);
    assert_channels(cascade(&[select(Argument::TEXTURE.alpha().complement())]), 0.01, |_| 0.8);
}

#[test]
fn a_result_put_in_temp_leaves_current_alone() {
    let sum = Stage::both(Combine::new(Add, Argument::TEMP, Argument::CURRENT));
    let call = cascade(&[select(Argument::CONSTANT).with_to_temp(true), sum]);
    assert_channels(call, 0.01, |i| floats(CONSTANTS[0])[i] + floats(DIFFUSE)[i]);
}

#[test]
fn an_absent_diffuse_color_is_opaque_white() {
    let call = Call { geometry: rectangle(0.0, 0.0, 1.0, 1.0), ..cascade(&[select(Argument::DIFFUSE)]) };
    drawn(1, 1, call).assert_color(0, 0, WHITE);
}

#[test]
fn color_and_alpha_have_separate_operations() {
    let stage = select(Argument::TEXTURE).with_alpha(Combine::select(Argument::FACTOR));
    drawn(1, 1, cascade(&[stage])).assert_color(0, 0, Rgba8 { a: FACTOR.a, ..TEXTURE });
}

#[test]
fn a_disabled_stage_ends_the_cascade() {
    let call = cascade(&[select(Argument::FACTOR); 3])
        .with(|call| call.state.stages[..2].copy_from_slice(&[Some(select(Argument::TEXTURE)), None]));
    drawn(1, 1, call).assert_color(0, 0, TEXTURE);
}

#[test]
fn each_of_four_stages_reads_its_own_texture_and_coordinate_set() {
    let add = Stage::both(Combine::new(Add, Argument::TEXTURE, Argument::CURRENT));
    let mut call = cascade(&[0, 1, 2, 3].map(|unit| add.with_coordinates(Coordinates::Set(3 - unit))));
    call.state.samplers = [Sampler::POINT; 4];
    call.textures = [1, 2, 4, 8].map(|scale| Some(gray_row(&[1, 2, 4, 8].map(|level| level * scale))));
    let coordinates = [0.125, 0.375, 0.625, 0.875].map(|u| Some(Vec3::X * u));
    call.geometry = sheet(BLACK, 0.5).map(|at| Vertex { coordinates, ..at });
    drawn(1, 1, call).assert_color(0, 0, gray(4 * 8));
}

/// Checks a stage's coordinates, by a volume whose colour is its coordinates.
#[track_caller]
fn assert_coordinates(stage: Stage, transform: Mat4, expected: Vec3) {
    let texels: Vec<_> = (0..8).map(|n| Rgba8::rgb(n % 2 * 255, n / 2 % 2 * 255, n / 4 * 255)).collect();
    // The texture's colour goes from 0 to 1 between the coordinates 0.25 and 0.75; this brings -1 to 1 there.
    let into_range = Mat4::from_translation(Vec3::splat(0.5)) * Mat4::from_scale(Vec3::splat(0.25));
    let point = Vertex::at(0.3, 0.0, 0.0).normal(Vec3::new(0.8, 0.6, 0.0)).uvw(Vec3::new(0.1, -0.4, 0.7));
    let mut call = Call::new(PAINT, Geometry::new(Topology::PointList, [point]));
    call = call.textured(Sampler::BILINEAR, Image::new(TexelFormat::Rgba8, Layout::Volume, [2; 3], 1, &texels));
    call.state.stages[0] = Some(stage.with_dimensions(3).with_transform(true));
    call.texture_transforms[0] = into_range * transform;
    // The camera is at x = 0.8 and looks along -x, so its own x is the world's z.
    call.camera.view = glam::camera::lh::view::look_at_affine3(Vec3::X * 0.8, Vec3::ZERO, Vec3::Y);
    drawn(1, 1, call).assert_near(0, 0, expected.to_array().map(|part| f64::from(part + 1.0) * 127.5), 2.0);
}

#[test]
fn coordinates_can_be_generated_from_the_position_the_normal_or_the_reflection() {
    for (source, expected) in [
        (Coordinates::Set(0), [0.1, -0.4, 0.7]),
        (Coordinates::WorldPosition, [0.3, 0.0, 0.0]),
        (Coordinates::CameraPosition, [0.0, 0.0, 0.5]),
        (Coordinates::CameraNormal, [0.0, 0.6, -0.8]),
        (Coordinates::WorldReflection, [0.28, 0.96, 0.0]),
        (Coordinates::CameraReflection, [0.0, 0.96, -0.28]),
        (Coordinates::SphereMap, [0.5, 0.2, 0.0]),
    ] {
        assert_coordinates(Stage::DEFAULT.with_coordinates(source), Mat4::IDENTITY, expected.into());
    }
}

#[test]
fn a_texture_transform_moves_the_coordinates_and_may_divide_them() {
    assert_coordinates(Stage::DEFAULT, Mat4::from_translation(Vec3::new(0.2, 0.1, -1.0)), Vec3::new(0.3, -0.3, -0.3));
    let halve = Mat4::from_diagonal(Vec4::new(1.0, 1.0, 1.0, 2.0));
    assert_coordinates(Stage::DEFAULT.with_projected(true), halve, Vec3::new(0.05, -0.2, 0.35));
}

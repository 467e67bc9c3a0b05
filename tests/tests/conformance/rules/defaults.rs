//! Direct3D 11's defaults, and the preset for Direct3D 9's.

use tilebeam_core::Fog;
use tilebeam_core::fixed::types::I8F8;
use tilebeam_core::shader::Stages;

use crate::support::*;

const BOTH: [State; 2] = [State::DEFAULT, State::DIRECT3D9];

#[test]
fn rasterizer_defaults_are_solid_gouraud_and_cull_counter_clockwise() {
    for Rasterizer { fill, shading, cull, front, depth_clip, clip_plane, depth_bias, .. } in
        BOTH.map(|state| state.rasterizer)
    {
        assert_eq!((fill, shading, cull, front), (Fill::Solid, Shading::Gouraud, Cull::Back, Winding::Clockwise));
        assert_eq!((depth_clip, clip_plane, depth_bias), (true, false, None));
    }
    let conventions = BOTH.map(|state| (state.rasterizer.pixel_center, state.rasterizer.last_pixel, state.dither));
    assert_eq!(conventions, [(PixelCenter::Half, false, false), (PixelCenter::Whole, true, false)]);
}

#[test]
fn depth_defaults_to_less_and_in_direct3d9_to_less_or_equal() {
    for (state, winner) in BOTH.into_iter().zip(["R", "G"]) {
        let layers =
            [(RED, 0.5), (GREEN, 0.5), (BLUE, 0.6)].map(|(color, depth)| Call::new(state, sheet(color, depth)));
        Pictures::of(&layers.into_iter().fold(Scene::new(1, 1), Scene::draw)).assert_picture(&[winner]);
    }
}

#[test]
fn stencil_defaults_to_off_always_and_keep() {
    assert_eq!(BOTH.map(|state| state.stencil), [None; 2]);
    let Stencil { front, back, read_mask, write_mask, .. } = Stencil::DEFAULT;
    assert_eq!((read_mask, write_mask, back), (0xff, 0xff, front));
    assert_eq!((front.compare, [front.fail, front.depth_fail, front.pass]), (Compare::Always, [StencilOp::Keep; 3]));
}

#[test]
fn blending_defaults_to_off_with_every_channel_and_sample_written() {
    for state in BOTH {
        assert_eq!(
            (state.blend, state.color_mask, state.sample_mask),
            (None, ColorMask::new(true, true, true, true), 0xff)
        );
        assert_eq!((state.alpha_to_coverage, state.alpha_test, state.alpha_reference), (false, Compare::Always, 0));
    }
    assert_eq!(Blend::DEFAULT, Blend::both(Equation::new(BlendFactor::One, BlendOp::Add, BlendFactor::Zero)));
}

#[test]
fn samplers_default_to_clamped_trilinear_and_in_direct3d9_to_wrapped_point() {
    let expected = [
        (Address::Clamp, Filter::Linear, MipFilter::Linear, WHITE),
        (Address::Wrap, Filter::Point, MipFilter::None, Rgba8::new(0, 0, 0, 0)),
    ];
    for (state, (address, filter, mip, border)) in BOTH.into_iter().zip(expected) {
        for sampler in state.samplers {
            assert_eq!((sampler.addresses, sampler.min, sampler.mag, sampler.mip), ([address; 3], filter, filter, mip));
            assert_eq!((sampler.border, sampler.anisotropy, sampler.compare), (border, 1, None));
            assert_eq!([sampler.lod_bias, sampler.min_lod, sampler.max_lod], [I8F8::ZERO, I8F8::MIN, I8F8::MAX]);
        }
    }
}

#[test]
fn direct3d9_lights_by_default_so_that_without_a_light_all_is_black() {
    let lighting = State::DIRECT3D9.lighting;
    assert_eq!((lighting.specular, lighting.local_viewer, lighting.normalize), (false, true, false));
    assert_eq!([lighting.diffuse_source, lighting.specular_source], [ColorSource::Diffuse, ColorSource::Specular]);
    assert_eq!([lighting.ambient_source, lighting.emissive_source], [ColorSource::Material; 2]);
    for (state, seen) in BOTH.into_iter().zip(["G", "."]) {
        let call = Call::new(state, square(0.5).map(|at| at.color(GREEN).normal(Vec3::NEG_Z)));
        Pictures::of(&Scene::new(1, 1).clear(RED).draw(call)).assert_picture(&[seen]);
    }
}

#[test]
fn fog_defaults_to_off_from_0_to_1() {
    assert_eq!(BOTH.map(|state| state.fog), [FogMode::Off; 2]);
    let Fog { start, end, density, color, .. } = Fog::DEFAULT;
    assert_eq!((start, end, density, color), (0.0, 1.0, 1.0, Rgba8::new(0, 0, 0, 0)));
}

#[test]
fn direct3d9_stage_0_modulates_color_and_takes_the_alpha_of_the_texture() {
    assert_eq!((&State::DIRECT3D9.stages[1..], Stages::DEFAULT.factor), (&[None; 3][..], WHITE));
    let call = Call::new(State::DIRECT3D9, sheet(Rgba8::new(255, 51, 0, 200), 0.5));
    let texture = Image::flat(TexelFormat::Rgba8, 1, 1, &[Rgba8::new(100, 250, 250, 40)]);
    drawn(1, 1, call.with(|call| call.textures[0] = Some(texture))).assert_near(0, 0, [100.0, 50.0, 0.0, 40.0], 0.5);
}

#[test]
fn direct3d9_stage_0_takes_the_diffuse_alpha_when_no_texture_is_bound() {
    let color = Rgba8::new(255, 51, 0, 200);
    drawn(1, 1, Call::new(State::DIRECT3D9, sheet(color, 0.5))).assert_color(0, 0, color);
}

//! Between whole numbers, floats and sRGB.

use crate::support::*;

/// Each texel of a row, on a pixel of its own.
fn row(image: Image, sampler: Sampler) -> Scene {
    let width = image.size[0];
    let quad = mapped(width, 1, |x, _| Vec3::new(x / f32::from(width), 0.5, 0.0));
    Scene::new(width, 1).draw(Call::new(PAINT, quad).textured(sampler, image))
}

fn decode(c: f64) -> f64 {
    if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) }
}

#[test]
fn n_bits_read_as_a_share_of_2_to_the_n_minus_1() {
    let texels: Vec<u16> = (0..64).map(|n| (n / 2) << 11 | n << 5 | (31 - n / 2)).collect();
    let pictures = Pictures::of(&row(Image::flat(TexelFormat::Rgb565, 64, 1, &texels), Sampler::POINT));
    for n in 0..64 {
        let shares = [(n / 2) as f64 / 31.0, n as f64 / 63.0, (31 - n / 2) as f64 / 31.0];
        pictures.assert_near(n, 0, shares.map(|share| share * 255.0), 0.75);
    }
}

#[test]
fn a_float_is_clamped_and_rounded_to_the_nearest_step_and_nan_is_0() {
    let cases =
        [(f32::NAN, 0), (-3.0, 0), (f32::INFINITY, 255), (1.5, 255), (100.3 / 255.0, 100), (100.7 / 255.0, 101)];
    for (channel, level) in cases {
        let geometry = sheet(WHITE, 0.5).map(|at| Vertex { diffuse: Some(Vec4::splat(channel)), ..at });
        drawn(1, 1, Call::new(PAINT, geometry)).assert_color(0, 0, Rgba8::new(level, level, level, level));
        assert_eq!(Rgba8::from_vec4(Vec4::splat(channel)), Rgba8::new(level, level, level, level));
    }
}

#[test]
fn eight_bits_narrow_to_the_nearest_of_five_and_six() {
    let levels: Vec<u8> = (0..=255).collect();
    let picture = draw::<Compact<Rgb565>>(&row(gray_row(&levels), Sampler::POINT), &Setup::default());
    for level in levels {
        let nearest = |most: f64| (f64::from(level) / 255.0 * most + 0.5) as u16;
        let expected = Rgb565::from_bits(nearest(31.0) << 11 | nearest(63.0) << 5 | nearest(31.0));
        assert_eq!(Rgb565::from_rgba8(gray(level)), expected);
        assert_eq!(picture.color(level.into(), 0), expected.to_rgba8(), "level {level}");
    }
}

#[test]
fn srgb_is_decoded_by_its_two_part_curve_and_alpha_is_not() {
    let texels: Vec<_> = (0..=255).map(|level| Rgba8::new(level, level, level, level)).collect();
    let pictures = Pictures::in_full(&row(Image::flat(TexelFormat::Srgba8, 256, 1, &texels), Sampler::POINT));
    for level in 0..256 {
        let linear = decode(level as f64 / 255.0) * 255.0;
        pictures.assert_near(level, 0, [linear, linear, linear, level as f64], 0.6);
    }
}

#[test]
fn srgb_is_decoded_before_it_is_filtered() {
    let image = Image { format: TexelFormat::Srgba8, ..gray_row(&[0, 255]) };
    let call = Call::new(PAINT, mapped(1, 1, |_, _| Vec3::splat(0.5))).textured(Sampler::BILINEAR, image);
    Pictures::in_full(&Scene::new(1, 1).draw(call)).assert_grays(&[127.5], 0.6);
}

#[test]
fn srgb_is_encoded_by_its_two_part_curve() {
    let encode = |c: f64| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    for level in 0..=255 {
        let mut texels = [BLACK, gray(level), BLACK];
        tilebeam_core::TextureShape::new(TexelFormat::Srgba8, 2, 1).with_mips().generate_mips(&mut texels).unwrap();
        let expected = encode(decode(f64::from(level) / 255.0) / 2.0) * 255.0;
        assert!((f64::from(texels[2].r) - expected).abs() <= 0.6, "half of {level} is {:?}, not {expected}", texels[2]);
    }
}

//! A static pipeline gives the bits of a dynamic one. Each type here compiles kernels of its own.

use tilebeam_core::{StaticState, TextureShape};

use crate::random::{Dice, for_seeds};
use crate::support::*;

/// Format, layout, size and levels.
type Kind = (TexelFormat, Layout, [u16; 3], u8);

fn assert_equal<T: StaticState, E: Engine>(textures: &[Kind]) {
    for_seeds(25, |dice| {
        let size = [dice.0.u16(40..90), dice.0.u16(30..70)];
        let samples = if T::MULTISAMPLE { dice.samples() } else { Samples::One };
        let mut scene = Scene::new(size[0], size[1]).with_samples(samples).clear(dice.color());
        for _ in 0..2 {
            let loose = !T::BAKED && dice.one_in(2);
            let mut call =
                if loose { Call { state: T::STATE, ..dice.call(size, false) } } else { dice.model(T::STATE, None) };
            let image =
                |dice: &mut Dice, &(format, layout, size, levels): &Kind| dice.image(format, layout, size, levels);
            call.textures = [0, 1, 2, 3].map(|unit| textures.get(unit).map(|kind| image(dice, kind)));
            scene = scene.draw(call);
        }
        let setup = Setup::default();
        draw_with::<E, _, _, _>(&scene, &setup, fixed::<T>)
            .assert_same_bits(&draw::<E>(&scene, &setup), "static, then dynamic");
    });
}

/// A test of a static state with these constants, in these profiles, with these textures.
macro_rules! equal {
    ($name:ident in $($engine:ty),+; $textures:expr; $($constants:tt)*) => {
        #[test]
        fn $name() {
            struct Fixed;
            impl StaticState for Fixed {
                $($constants)*
            }
            $(assert_equal::<Fixed, $engine>(&$textures);)+
        }
    };
}

const WRAP: Sampler = Sampler::BILINEAR.with_address(Address::Wrap);
const MONOCHROME: State = State::DEFAULT.with_lighting(Lighting::MONOCHROME);

const fn only(shape: TextureShape) -> [Option<TextureShape>; 4] {
    [Some(shape), None, None, None]
}

equal! { static_vertex_colors_equal_dynamic in Compact<Rgb565>; [];
    const STATE: State = State::DEFAULT;
}

equal! { baked_monochrome_equals_dynamic in Compact<Rgb565>; [];
    const STATE: State = MONOCHROME;
    const BAKED: bool = true;
}

equal! { baked_color_lighting_equals_dynamic in Compact<Rgb565>; [];
    const STATE: State = TESTED.with_lighting(Lighting::COLOR.with_two_sided(true).with_normalize(true));
    const BAKED: bool = true;
}

equal! { a_baked_padded_rgb565_texture_equals_dynamic in Compact<Rgb565>, Full;
    [(TexelFormat::Rgb565, Layout::Padded, [16, 8, 1], 1)];
    const STATE: State = MONOCHROME.with_lighting(Lighting::MONOCHROME.with_tinted(false)).textured(WRAP);
    const TEXTURE_SHAPES: [Option<TextureShape>; 4] =
        only(TextureShape::new(TexelFormat::Rgb565, 16, 8).padded());
    const BAKED: bool = true;
}

equal! { a_baked_mipped_texture_of_odd_size_equals_dynamic in Compact<Rgb565>;
    [(TexelFormat::Rgb565, Layout::Padded, [21, 13, 1], 5)];
    const STATE: State = MONOCHROME.textured(WRAP.with_mip(MipFilter::Linear));
    const TEXTURE_SHAPES: [Option<TextureShape>; 4] =
        only(TextureShape::new(TexelFormat::Rgb565, 21, 13).padded().with_mips());
    const BAKED: bool = true;
}

equal! { a_baked_translucent_texture_equals_dynamic in Compact<Rgb565>;
    [(TexelFormat::Rgba8, Layout::Flat, [8, 8, 1], 4)];
    const STATE: State = TESTED.with_lighting(Lighting::UNLIT).with_depth(Depth::READ_ONLY)
        .with_blend(Some(Blend::OVER)).textured(Sampler::BILINEAR.with_mip(MipFilter::Point));
    const TEXTURE_SHAPES: [Option<TextureShape>; 4] =
        only(TextureShape::new(TexelFormat::Rgba8, 8, 8).with_mips());
    const BAKED: bool = true;
}

equal! { a_baked_state_that_needs_float_vertices_equals_dynamic in Compact<Gray8>; [];
    const STATE: State = State::DEFAULT.with_lighting(Lighting::COLOR.with_specular(true)).with_fog(FogMode::Exponential);
    const BAKED: bool = true;
}

equal! { static_direct3d9_state_with_an_unknown_texture_shape_equals_dynamic in Compact<Rgba8>;
    [(TexelFormat::Palette4, Layout::Flat, [7, 5, 1], 1)];
    const STATE: State = State::DIRECT3D9;
}

equal! { static_multisampled_stencil_and_cutout_equal_dynamic in Compact<Rgb565>, Full;
    [(TexelFormat::Argb4444, Layout::Flat, [4, 4, 1], 1)];
    const STATE: State = TESTED.textured(WRAP).with_alpha_test(Compare::Greater).with_alpha_reference(30)
        .with_alpha_to_coverage(true).with_dither(true)
        .with_stencil(Some(Stencil::both(
            StencilFace::DEFAULT.with_compare(Compare::GreaterEqual).with_pass(StencilOp::Increment),
        )));
    const MULTISAMPLE: bool = true;
}

equal! { static_flat_biased_wireframe_equals_dynamic in Compact<Rgb565>; [];
    const STATE: State = State::DEFAULT.with_rasterizer(
        NO_CULL.with_fill(Fill::Wireframe).with_shading(Shading::Flat)
            .with_depth_bias(Some(DepthBias::DEFAULT.with_slope(1.0))),
    );
}

equal! { static_stages_with_a_cube_and_pixel_fog_equal_dynamic in Compact<Rgb565>;
    [(TexelFormat::Bc1, Layout::Flat, [8, 8, 1], 4), (TexelFormat::Rgba8, Layout::Cube, [4, 4, 1], 3)];
    const STATE: State = MONOCHROME.textured(Sampler::TRILINEAR.with_anisotropy(4))
        .with_fog(FogMode::Linear).with_fog_site(FogSite::Pixel)
        .with_stage(1, Stage::both(Combine::new(Operation::AddSigned, Argument::TEXTURE, Argument::CURRENT))
            .with_coordinates(Coordinates::WorldReflection).with_dimensions(3));
}

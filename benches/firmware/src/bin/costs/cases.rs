//! The features whose cost is measured. Each case changes one thing in a plain one.

use tilebeam_core::glam::{Vec3, vec3, vec4};
use tilebeam_core::shader::{Light, Material};
use tilebeam_core::state::{
    Address, Argument, Blend, ColorSource, Combine, Compare, Coordinates, Cull, Depth, FogMode, FogSite, Lighting,
    MipFilter, Operation, Rasterizer, Sampler, Stage, State, Stencil, StencilFace, StencilOp, Winding,
};
use tilebeam_core::{Fog, Rgba8, Samples, TexelFormat, TextureShape};

/// Which form of the mesh is drawn. The first four are the meshes of the baked model, in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Baked,
    Colored,
    Skinned,
    Morphed,
    /// Floats and indices, as a user's own mesh has.
    Floats,
}

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub form: Form,
    pub state: State,
    pub material: Material<'static>,
    /// Of the texture that every unit has.
    pub shape: TextureShape,
    pub light: Light,
    pub fog: Option<Fog>,
    pub dither: bool,
    pub samples: Samples,
    pub own_pixel_shader: bool,
}

const TOWARDS_SUN: Vec3 = vec3(0.426, 0.681, 0.596);
const LAMP: Vec3 = vec3(1.2, 1.7, 1.5);
const LIGHTING: Lighting = Lighting::ADAPTIVE.with_normalize(true);
const RASTERIZER: Rasterizer = Rasterizer::DEFAULT.with_front(Winding::CounterClockwise);
/// What the baker gives a white material.
const STATE: State =
    State::DEFAULT.with_lighting(LIGHTING.with_tinted(false)).with_rasterizer(RASTERIZER).with_fog(FogMode::FromView);
const BILINEAR: Sampler = Sampler::BILINEAR.with_address(Address::Wrap);

const fn shape(format: TexelFormat) -> TextureShape {
    TextureShape::new(format, 128, 128).padded()
}

const WHITE: Case = Case {
    name: "**White, one sun**",
    form: Form::Baked,
    state: STATE,
    material: Material::DEFAULT,
    shape: shape(TexelFormat::Rgb565),
    light: Light::sun(TOWARDS_SUN, Vec3::splat(0.75)),
    fog: None,
    dither: false,
    samples: Samples::One,
    own_pixel_shader: false,
};
const TEXTURED: Case = Case { name: "**Bilinear RGB565 texture**", state: STATE.textured(BILINEAR), ..WHITE };

const RED: Material = Material::colored(vec4(0.9, 0.3, 0.2, 1.0));
const SHINY: Material = Material::DEFAULT.with_specular(Vec3::splat(0.2)).with_power(30.0);
const HIGHLIGHTS: Lighting = STATE.lighting.with_specular(true).with_specular_source(ColorSource::Material);
const WARM_SUN: Light = Light::sun(TOWARDS_SUN, vec3(0.75, 0.6, 0.4));
const FOG: Option<Fog> = Some(Fog::linear(Rgba8::rgb(150, 170, 200), 2.0, 9.0));
const COUNTING: Stencil = Stencil::both(StencilFace::DEFAULT.with_pass(StencilOp::Increment));
const GLOW: Stage = Stage::DEFAULT
    .with_color(Combine::new(Operation::MultiplyAdd, Argument::TEXTURE, Argument::FACTOR))
    .with_alpha(Combine::select(Argument::CURRENT));

const fn lit(name: &'static str, base: Case, lighting: Lighting, material: Material<'static>) -> Case {
    Case { name, state: base.state.with_lighting(lighting), material, ..base }
}

const fn sampled(name: &'static str, sampler: Sampler) -> Case {
    Case { name, state: STATE.textured(sampler), ..WHITE }
}

const fn mipmapped(name: &'static str, sampler: Sampler) -> Case {
    Case { shape: TextureShape::new(TexelFormat::Rgb565, 512, 512).with_mips().padded(), ..sampled(name, sampler) }
}

const fn with_alpha(name: &'static str, state: State) -> Case {
    Case { name, state, shape: shape(TexelFormat::Rgba8), ..WHITE }
}

const fn with_second_texture(name: &'static str, stage: Stage) -> Case {
    Case { name, state: TEXTURED.state.with_sampler(1, BILINEAR).with_stage(1, stage), ..WHITE }
}

pub static CASES: &[Case] = &[
    WHITE,
    lit("Base colour", WHITE, LIGHTING, RED),
    lit(
        "Emission",
        WHITE,
        Lighting::COLOR.with_normalize(true).with_diffuse_source(ColorSource::Material),
        RED.with_emissive(vec3(0.0, 0.1, 0.3)),
    ),
    lit(
        "Vertex colours",
        Case { form: Form::Colored, ..WHITE },
        Lighting::COLOR.with_normalize(true).with_ambient_source(ColorSource::Diffuse),
        Material::DEFAULT,
    ),
    Case { name: "Coloured light", light: WARM_SUN, ..WHITE },
    Case { name: "Point light", light: Light::point(LAMP, Vec3::splat(4.0)).with_attenuation(0.0, 0.0, 1.0), ..WHITE },
    Case {
        name: "Spot light",
        light: Light::spot_from_cosines(LAMP, vec3(-0.426, -0.681, -0.596), [0.9, 0.6], Vec3::splat(0.75)),
        ..WHITE
    },
    lit("Highlights", WHITE, HIGHLIGHTS, SHINY),
    Case {
        name: "Both sides drawn and lit",
        state: STATE
            .with_lighting(STATE.lighting.with_two_sided(true))
            .with_rasterizer(RASTERIZER.with_cull(Cull::None)),
        ..WHITE
    },
    Case { name: "Fog at vertices", fog: FOG, ..WHITE },
    Case { name: "Fog at pixels", fog: FOG, state: STATE.with_fog_site(FogSite::Pixel), ..WHITE },
    Case { name: "Dithering", dither: true, ..WHITE },
    Case { name: "Skinning", form: Form::Skinned, ..WHITE },
    Case { name: "One morph target", form: Form::Morphed, ..WHITE },
    Case { name: "A mesh of floats", form: Form::Floats, ..WHITE },
    Case { name: "Stencil", state: STATE.with_stencil(Some(COUNTING)), ..WHITE },
    Case { name: "MSAA 4x", samples: Samples::Four, ..WHITE },
    TEXTURED,
    lit("Unlit", TEXTURED, Lighting::UNLIT.with_tinted(false), Material::DEFAULT),
    lit("Base colour", TEXTURED, LIGHTING, RED),
    Case { name: "Coloured light", light: WARM_SUN, ..TEXTURED },
    lit("Highlights", TEXTURED, HIGHLIGHTS, SHINY),
    Case { name: "Fog at vertices", fog: FOG, ..TEXTURED },
    Case { name: "Dithering", dither: true, ..TEXTURED },
    sampled("Nearest", Sampler::POINT.with_address(Address::Wrap)),
    mipmapped("Nearest mip level", BILINEAR.with_mip(MipFilter::Point)),
    mipmapped("Trilinear", BILINEAR.with_mip(MipFilter::Linear)),
    mipmapped("Anisotropy 4", BILINEAR.with_mip(MipFilter::Linear).with_anisotropy(4)),
    sampled("Clamp", BILINEAR.with_address(Address::Clamp)),
    sampled("Mirror", BILINEAR.with_address(Address::Mirror)),
    Case { name: "100 by 75 texels", shape: TextureShape::new(TexelFormat::Rgb565, 100, 75).padded(), ..TEXTURED },
    Case { name: "No padding", shape: TextureShape::new(TexelFormat::Rgb565, 128, 128), ..TEXTURED },
    Case { name: "8-bit palette", shape: shape(TexelFormat::Palette8), ..TEXTURED },
    Case { name: "4-bit palette", shape: TextureShape::new(TexelFormat::Palette4, 128, 128), ..TEXTURED },
    Case { name: "ARGB4444", shape: shape(TexelFormat::Argb4444), ..TEXTURED },
    with_alpha("RGBA8", TEXTURED.state),
    with_alpha("RGBA8, cut out", TEXTURED.state.with_alpha_test(Compare::GreaterEqual).with_alpha_reference(128)),
    with_alpha("RGBA8, blended over", TEXTURED.state.with_blend(Some(Blend::OVER)).with_depth(Depth::READ_ONLY)),
    Case { name: "Added", state: TEXTURED.state.with_blend(Some(Blend::ADD)).with_depth(Depth::READ_ONLY), ..WHITE },
    with_second_texture("Emissive map", GLOW),
    with_second_texture("Light map", Stage::MODULATE),
    Case {
        name: "Sphere map",
        state: TEXTURED.state.with_stage(0, Stage::MODULATE.with_coordinates(Coordinates::SphereMap)),
        ..WHITE
    },
    Case { name: "Your own pixel shader", own_pixel_shader: true, ..TEXTURED },
];

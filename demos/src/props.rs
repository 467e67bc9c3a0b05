//! The camera, meshes and backdrop that several demos share.

use core::f32::consts::{FRAC_PI_2, TAU};

use tilebeam_core::app::Screen;
use tilebeam_core::glam::camera::lh::{proj::directx::perspective, view::look_at_affine3};
use tilebeam_core::glam::{Affine3, Mat4, Quat, Vec2, Vec3, vec2, vec3};
use tilebeam_core::shader::{Light, Material};
use tilebeam_core::shapes::Shape;
use tilebeam_core::state::{Address, Depth, Lighting, Sampler, State};
use tilebeam_core::{CommandList, Draw, Error, Mesh, Pipeline, Rect, Rgba8, Target, View, shape_mesh, vertex};

vertex! {
    /// A flat vertex with a colour.
    pub struct Colored {
        pub position: Vec2 => Position as Float(2),
        pub color: Rgba8 => Diffuse as Unorm8(4),
    }
}

/// Lighting with highlights, for meshes that may be scaled.
pub const SHINY: Lighting = Lighting::COLOR.with_specular(true).with_normalize(true);
/// A sampler for textures that tile.
pub const TILING: Sampler = Sampler::TRILINEAR.with_address(Address::Wrap);

/// A warm light from over the left shoulder, and a faint blue one from behind.
static STUDIO: [Light; 2] = [
    Light::sun(vec3(-0.48, 0.64, -0.6), vec3(0.82, 0.76, 0.68)),
    Light::sun(vec3(0.8, 0.36, 0.48), vec3(0.2, 0.27, 0.4)),
];

/// A camera at `eye` that looks at `center`, under studio lights.
pub fn camera(eye: Vec3, center: Vec3, aspect: f32) -> View<'static> {
    View::new(look_at_affine3(eye, center, Vec3::Y), lens(aspect)).with_lights(&STUDIO).with_ambient(Vec3::splat(0.28))
}

/// A perspective that shows at least what a 4:3 screen does. A near plane this far out suits 16-bit depth.
pub fn lens(aspect: f32) -> Mat4 {
    perspective(2.0 * libm::atanf((0.5 / aspect).max(0.375)), aspect, 1.0, 40.0)
}

/// The scale that keeps a circle in clip space round, and inside the viewport.
pub fn fit(aspect: f32) -> Vec3 {
    vec3(aspect.recip().min(1.0), aspect.min(1.0), 1.0)
}

/// Cell `index` of the target, cut into a grid and counted along its rows.
pub fn cell(target: Target, [columns, rows]: [u16; 2], index: usize) -> Rect {
    let cut = |side: u16, parts: u16, part: usize| {
        let [start, end] = [part, part + 1].map(|part| (usize::from(side) * part / usize::from(parts)) as u16);
        (start, end - start)
    };
    let (x, width) = cut(target.width(), columns, index % usize::from(columns));
    let (y, height) = cut(target.height(), rows, index / usize::from(columns));
    Rect::new(x, y, width, height)
}

/// Width over height.
pub fn aspect(area: Rect) -> f32 {
    f32::from(area.width.max(1)) / f32::from(area.height.max(1))
}

/// A bright colour, so many turns around the colour wheel from red.
pub fn hue(turns: f32) -> Vec3 {
    (vec3(0.0, 2.0 / 3.0, 1.0 / 3.0) + turns).map(|turns| 0.58 + 0.42 * libm::cosf(turns * TAU))
}

/// A material with white highlights.
pub fn plastic(color: Vec3) -> Material<'static> {
    Material::colored(color.extend(1.0)).with_specular(Vec3::splat(0.6)).with_power(24.0)
}

/// Scales, then turns, then moves.
pub fn place(scale: f32, rotation: Quat, position: Vec3) -> Affine3 {
    Affine3::from_scale_rotation_translation(Vec3::splat(scale), rotation, position)
}

/// Records a dark gradient over the whole target.
pub fn backdrop<S: Screen>(screen: &S, list: &mut CommandList<S::Profile>) -> Result<(), Error> {
    const TOP: Rgba8 = Rgba8::rgb(14, 18, 34);
    const BOTTOM: Rgba8 = Rgba8::rgb(52, 64, 98);
    const FLAT: State = State::DEFAULT.with_depth(Depth::OFF);
    static PIPELINES: [Pipeline; 2] = [Pipeline::new(FLAT), Pipeline::new(FLAT.with_dither(true))];
    static GRADIENT: Mesh = Mesh::new(&[
        Colored { position: vec2(-1.0, 1.0), color: TOP },
        Colored { position: vec2(1.0, 1.0), color: TOP },
        Colored { position: vec2(-1.0, -1.0), color: BOTTOM },
        Colored { position: vec2(1.0, -1.0), color: BOTTOM },
    ])
    .with_indices::<u16>(&[0, 1, 2, 1, 3, 2]);
    list.draw(&View::IDENTITY, &PIPELINES[usize::from(screen.state().dither)], &GRADIENT)
}

/// A cube with sides of 2.
pub static CUBE: Mesh = shape_mesh!(Shape::cuboid(Vec3::splat(2.0)));
/// A ball with a radius of 1.
pub static BALL: Mesh = shape_mesh!(Shape::sphere(1.0).with_segments(32, 20));
/// A level ring with a radius of 1.
pub static RING: Mesh = shape_mesh!(Shape::torus(1.0, 0.38).with_segments(40, 20));
/// A level disc with a radius of 1, whose top is at a height of 0.02.
pub static DISC: Mesh = shape_mesh!(Shape::cylinder(1.0, 0.04).with_segments(48, 1));
/// A level square with sides of 2.
pub static SQUARE: Mesh = shape_mesh!(Shape::plane(2.0, 2.0));
/// Stands [`SQUARE`] or [`DISC`] up, to face the camera.
pub const UPRIGHT: Affine3 = Affine3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y, Vec3::ZERO);

/// The spout, handle and body of a teapot that stands on the origin, 1.6 tall.
pub fn teapot(world: Affine3) -> [Draw<'static>; 3] {
    #[rustfmt::skip]
    const BODY_OUTLINE: [Vec2; 21] = [
        vec2(0.0, 1.6), vec2(0.1, 1.58), vec2(0.15, 1.51), vec2(0.11, 1.44), vec2(0.07, 1.38), vec2(0.22, 1.33),
        vec2(0.42, 1.28), vec2(0.56, 1.2), vec2(0.56, 1.2), vec2(0.63, 1.21), vec2(0.68, 1.16), vec2(0.81, 1.02),
        vec2(0.92, 0.85), vec2(0.99, 0.68), vec2(1.0, 0.52), vec2(0.96, 0.36), vec2(0.87, 0.21), vec2(0.74, 0.09),
        vec2(0.62, 0.0), vec2(0.62, 0.0), vec2(0.0, 0.0),
    ];
    const SPOUT_OUTLINE: [Vec2; 6] =
        [vec2(0.0, 0.8), vec2(0.08, 0.95), vec2(0.11, 0.94), vec2(0.11, 0.7), vec2(0.16, 0.35), vec2(0.27, 0.0)];
    static BODY: Mesh = shape_mesh!(Shape::revolution(&BODY_OUTLINE).with_segments(32, 1));
    static SPOUT: Mesh = shape_mesh!(Shape::revolution(&SPOUT_OUTLINE).with_segments(12, 1));
    static HANDLE: Mesh = shape_mesh!(Shape::torus(0.36, 0.075).with_segments(14, 8).with_sweep(0.66));
    let spout = place(1.0, Quat::from_rotation_z(-0.85), vec3(0.8, 0.55, 0.0));
    let handle = place(1.0, Quat::from_rotation_z(-0.66) * Quat::from_rotation_x(-FRAC_PI_2), vec3(-1.06, 0.69, 0.0));
    [Draw::new(&SPOUT).at(world * spout), Draw::new(&HANDLE).at(world * handle), Draw::new(&BODY).at(world)]
}

//! A floor that runs to the horizon, with rings standing on it.

use tilebeam_core::glam::camera::lh::{proj::directx, view::look_at_affine3};
use tilebeam_core::glam::{Affine3, Quat, Vec3};
use tilebeam_core::shader::{Light, Material, PixelShader};
use tilebeam_core::shapes::{Shape, ShapeVertex, mesh};
use tilebeam_core::state::State;
use tilebeam_core::{
    Command, CommandList, Draw, Dynamic, Error, Fog, Format, Pipeline, Render, Rgb565, Rgba8, Samples, Target,
    TexelFormat, Texture, TextureShape, View,
};

const SIDE: u16 = 256;

/// What is drawn, and with which kind of pixel shader.
#[derive(Clone, Copy)]
pub enum Load {
    Rings,
    ShaderOverLanes,
    PlainShader,
    /// So many small boxes in place of the rings, each a draw of its own.
    Draws(u16),
}

pub struct Case {
    pub state: State,
    pub samples: Samples,
    pub load: Load,
}

impl Case {
    pub fn new(state: State) -> Self {
        Self { state, samples: Samples::One, load: Load::Rings }
    }
}

struct Geometry(Vec<ShapeVertex>, Vec<u16>);

impl Geometry {
    fn new(shape: Shape, repeats: f32) -> Result<Self, Error> {
        let (mut vertices, mut indices) = (vec![ShapeVertex::ZERO; shape.vertex_count()], vec![0; shape.index_count()]);
        shape.write(&mut vertices, &mut indices)?;
        vertices.iter_mut().for_each(|vertex| vertex.uv *= repeats);
        Ok(Self(vertices, indices))
    }
}

pub struct Scene {
    floor: Geometry,
    ring: Geometry,
    cube: Geometry,
    rgba8: Vec<Rgba8>,
    rgb565: Vec<u16>,
}

fn shape(format: TexelFormat) -> TextureShape {
    TextureShape::new(format, SIDE, SIDE).with_mips().padded()
}

fn texels<T: tilebeam_core::bytemuck::Pod>(format: TexelFormat, encode: impl Fn(Rgba8) -> T) -> Result<Vec<T>, Error> {
    let row = usize::from(SIDE) + 1;
    let color =
        |x: usize, y: usize| Rgba8::new(128 | (x ^ y) as u8, 255 - (x & 32) as u8 * 3, 255 - (y & 32) as u8 * 3, 200);
    let mut texels: Vec<T> =
        (0..shape(format).bytes() / size_of::<T>()).map(|at| encode(color(at % row, at / row))).collect();
    shape(format).generate_mips(&mut texels)?;
    Ok(texels)
}

/// Where the `index`th of `count` things stands, on a square of 24 units.
fn place(index: u16, count: u16) -> Affine3 {
    let across = f32::from(count).sqrt().ceil();
    let (row, spacing) = ((f32::from(index) / across).floor(), 24.0 / across);
    let at = Vec3::new((f32::from(index) - row * across + 0.5) * spacing - 12.0, spacing * 0.45, row * spacing);
    Affine3::from_scale_rotation_translation(
        Vec3::splat(spacing * 0.3),
        Quat::from_rotation_y(index.into()) * Quat::from_rotation_x(1.3),
        at,
    )
}

impl Scene {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            floor: Geometry::new(Shape::plane(200.0, 200.0), 40.0)?,
            ring: Geometry::new(Shape::torus(1.0, 0.4).with_segments(32, 16), 2.0)?,
            cube: Geometry::new(Shape::cuboid(Vec3::ONE), 1.0)?,
            rgba8: texels(TexelFormat::Rgba8, |color| color)?,
            rgb565: texels(TexelFormat::Rgb565, |color| Rgb565::from_rgba8(color).to_bits())?,
        })
    }

    pub fn textures(&self) -> Result<[Texture<'_>; 2], Error> {
        Ok([
            Texture::new(shape(TexelFormat::Rgba8), &self.rgba8)?,
            Texture::new(shape(TexelFormat::Rgb565), &self.rgb565)?,
        ])
    }

    pub fn draw<R: Render, F: Format>(
        &self,
        renderer: &mut R,
        target: Target,
        load: Load,
        pipeline: &Pipeline<Dynamic, Material, impl PixelShader>,
        pixels: &mut [F],
    ) -> Result<(), Error> {
        let lights = [Light::directional(Vec3::new(1.0, -2.0, 1.0), Vec3::splat(0.75))];
        let camera = look_at_affine3(Vec3::new(1.0, 6.0, -7.0), Vec3::new(0.0, 0.0, 6.0), Vec3::Y);
        let view = View::new(camera, directx::perspective(0.8, target.aspect(), 1.0, 200.0));
        let view = view.with_lights(&lights).with_ambient(Vec3::splat(0.25)).with_fog(Fog::DEFAULT.with_end(100.0));
        let (geometry, count) = if let Load::Draws(count) = load { (&self.cube, count) } else { (&self.ring, 25) };
        let (floor, thing) = (mesh(&self.floor.0, &self.floor.1), mesh(&geometry.0, &geometry.1));
        let thing = thing.with_bounds(Vec3::splat(-1.4), Vec3::splat(1.4));

        let mut commands = vec![Command::EMPTY; usize::from(count) + 2];
        let mut list = CommandList::new(target, &mut commands)?;
        list.clear(Rgba8::BLACK)?;
        for index in 0..count {
            list.draw(&view, pipeline, Draw::new(&thing).at(place(index, count)))?;
        }
        list.draw(&view, pipeline, &floor)?;
        renderer.render(&list, pixels).map(drop)
    }
}

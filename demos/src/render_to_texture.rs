//! A list drawn into pixels of one's own is a texture for the next list.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Quat, Vec3, vec3};
use tilebeam_core::state::{Lighting, Sampler};
use tilebeam_core::{Clear, Command, CommandList, Draw, Error, Format, Pipeline, Rect, Render, Rgb565, Rgba8};
use tilebeam_core::{Target, Texture, TextureShape};

use crate::props::{CUBE, SHINY, backdrop, camera, plastic, teapot};

const SIDE: u16 = 128;
const SHAPE: TextureShape = TextureShape::new(Rgb565::TEXELS, SIDE, SIDE).with_mips();

/// The first pass: a teapot in a frame.
fn draw_picture<S: Screen>(screen: &mut S, seconds: f32, pixels: &mut [Rgb565]) -> Result<(), Error> {
    let view = camera(vec3(0.0, 2.0, -3.6), vec3(0.0, 0.75, 0.0), 1.0);
    let red = Pipeline::new(screen.state().with_lighting(SHINY)).with_material(plastic(vec3(1.0, 0.25, 0.2)));

    let mut commands = [Command::EMPTY; 5];
    let mut list = CommandList::new(Target::new(SIDE, SIDE), &mut commands)?;
    list.clear(Rgba8::rgb(24, 150, 165))?;
    list.clear(Clear::color(Rgba8::rgb(255, 243, 214)).within(Rect::new(6, 6, SIDE - 12, SIDE - 12)))?;
    for part in teapot(Affine3::from_rotation_y((seconds - 0.8) * 1.5)) {
        list.draw(&view, &red, part)?;
    }
    screen.renderer().render(&list, pixels).map(drop)
}

/// A cube whose faces show a live picture.
#[derive(Clone, Debug, Default)]
pub struct RenderToTexture {
    seconds: f32,
}

impl App for RenderToTexture {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        // The picture is level 0, and the smaller levels follow it.
        let mut texels = [Rgb565::BLACK; SHAPE.bytes() / size_of::<Rgb565>()];
        draw_picture(screen, self.seconds, &mut texels)?;
        SHAPE.generate_mips(&mut texels)?;
        let picture = Texture::new(SHAPE, &texels)?;

        let target = screen.target();
        let view = camera(vec3(0.0, 2.4, -4.6), vec3(0.0, -0.1, 0.0), target.aspect()).with_ambient(Vec3::splat(0.5));
        let state = screen.state().with_lighting(Lighting::MONOCHROME).textured(Sampler::TRILINEAR);
        let pipeline = Pipeline::new(state).with_texture(0, &picture);
        let tumble = Quat::from_rotation_z(0.15 * libm::sinf(self.seconds)) * Quat::from_rotation_y(0.3 + self.seconds * 0.35);

        let mut commands = [Command::EMPTY; 2];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        list.draw(&view, &pipeline, Draw::new(&CUBE).at(Affine3::from_quat(tumble)))?;
        screen.present(&list)
    }
}

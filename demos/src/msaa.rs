//! Multisampling tests coverage and depth at several places in a pixel, and shades it once. The samples exist only in
//! the tile, so the picture takes no more memory.

use core::array::from_fn;
use core::f32::consts::TAU;

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Quat, Vec3, vec2, vec3};
use tilebeam_core::state::{Lighting, Sampler};
use tilebeam_core::{Command, CommandList, Draw, Error, Mesh, Pipeline, Render, Rgb565, Rgba8, Samples, Target, Texture, View};

use crate::captions::{Captions, TEXT};
use crate::props::{CUBE, Colored, SQUARE, UPRIGHT, aspect, backdrop, camera, cell, fit, place, plastic};

const CHOICES: [(&str, Samples); 3] = [("1 sample", Samples::One), ("2 samples", Samples::Two), ("4 samples", Samples::Four)];
const SMALL: Target = Target::new(32, 64);

static RAY: Mesh = Mesh::new(&[
    Colored { position: vec2(0.0, 0.0), color: Rgba8::WHITE },
    Colored { position: vec2(-0.16, 2.4), color: Rgba8::rgb(90, 200, 255) },
    Colored { position: vec2(0.16, 2.4), color: Rgba8::rgb(90, 200, 255) },
]);

/// Thin rays, and a cube that cuts through them.
fn draw_small<S: Screen>(screen: &mut S, samples: Samples, seconds: f32, pixels: &mut [Rgb565]) -> Result<(), Error> {
    let view = camera(Vec3::NEG_Z * 5.0, Vec3::ZERO, SMALL.aspect());
    let rays: [_; 11] = from_fn(|index| Affine3::from_rotation_z(index as f32 * TAU / 11.0 + seconds * 0.1));
    let tumble = Quat::from_rotation_x(-0.5) * Quat::from_rotation_y(0.4 + seconds * 0.2);
    let unlit = Pipeline::new(screen.state());
    let lit = Pipeline::new(screen.state().with_lighting(Lighting::COLOR.with_normalize(true)))
        .with_material(plastic(vec3(1.4, 0.8, 0.25)));

    let mut commands = [Command::EMPTY; 3];
    let mut list = CommandList::new(SMALL.with_samples(samples), &mut commands)?;
    list.clear(Rgba8::rgb(8, 12, 24))?;
    list.draw(&view, &unlit, Draw::new(&RAY).with_instances(&rays).at(Affine3::from_scale(Vec3::splat(2.4))))?;
    list.draw(&view, &lit, Draw::new(&CUBE).at(place(1.05, tumble, Vec3::ZERO)))?;
    screen.renderer().render(&list, pixels).map(drop)
}

/// A small picture with 1, 2 and 4 samples, under a magnifying glass.
#[derive(Clone, Debug, Default)]
pub struct Msaa {
    seconds: f32,
}

impl App for Msaa {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let mut pictures = [[Rgb565::BLACK; SMALL.area().area()]; 3];
        for (pixels, (_, samples)) in pictures.iter_mut().zip(CHOICES) {
            draw_small(screen, samples, self.seconds, pixels)?;
        }
        let [one, two, four] = pictures.each_ref().map(|pixels| Texture::from_pixels(pixels, SMALL.width(), SMALL.height()));
        let textures = [one?, two?, four?];

        let target = screen.target();
        let cells: [_; 3] = from_fn(|index| cell(target, [3, 1], index));
        let views = cells.map(|area| View::IDENTITY.with_viewport(area.into()));
        let magnify = screen.state().with_lighting(Lighting::UNLIT.with_tinted(false)).textured(Sampler::POINT);
        let pipelines = textures.each_ref().map(|texture| Pipeline::new(magnify).with_texture(0, texture));
        let captions = Captions::new(target, CHOICES.map(|(name, _)| name).into_iter().zip(cells));
        let text = captions.mesh();

        let mut commands = [Command::EMPTY; 5];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        for ((view, pipeline), area) in views.iter().zip(&pipelines).zip(cells) {
            let size = Affine3::from_scale(fit(aspect(area) / SMALL.aspect()) * 0.9);
            list.draw(view, pipeline, Draw::new(&SQUARE).at(size * UPRIGHT))?;
        }
        list.draw(&View::IDENTITY, &TEXT, &text)?;
        screen.present(&list)
    }
}

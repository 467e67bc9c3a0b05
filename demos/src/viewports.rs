//! A view is a camera with a viewport, and a frame may have any number of them.

use core::array::from_fn;

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::camera::lh::{proj::directx::orthographic, view::look_to_affine3};
use tilebeam_core::glam::{Affine3, Vec3, Vec4, vec3};
use tilebeam_core::shader::Material;
use tilebeam_core::state::{Fill, Lighting, Rasterizer, Shading};
use tilebeam_core::{Clear, Command, CommandList, Pipeline, Rgba8, View};

use crate::captions::{Captions, TEXT};
use crate::props::{SHINY, aspect, camera, cell, fit, plastic, teapot};

const CENTER: Vec3 = vec3(0.0, 0.7, 0.0);
const PAPERS: [Rgba8; 4] = [Rgba8::rgb(16, 44, 90), Rgba8::rgb(24, 60, 115), Rgba8::rgb(24, 60, 115), Rgba8::rgb(16, 20, 41)];

/// A teapot as a modelling program shows it.
#[derive(Clone, Debug, Default)]
pub struct Viewports {
    seconds: f32,
}

impl App for Viewports {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let cells: [_; 4] = from_fn(|index| cell(target, [2, 2], index));
        let drawing = |index: usize, forward: Vec3, up: Vec3| {
            let half = 1.45 / fit(aspect(cells[index]));
            let projection = orthographic(-half.x, half.x, -half.y, half.y, 0.0, 8.0);
            View::new(look_to_affine3(CENTER - forward * 4.0, forward, up), projection)
        };
        let perspective = camera(vec3(0.0, 2.4, -3.8), CENTER, aspect(cells[3]));
        let views = [
            drawing(0, Vec3::NEG_Y, Vec3::Z),
            drawing(1, Vec3::Z, Vec3::Y),
            drawing(2, Vec3::NEG_X, Vec3::Y).with_lights(perspective.lights()).with_ambient(Vec3::splat(0.45)),
            perspective,
        ];
        let views: [_; 4] = from_fn(|index| views[index].with_viewport(cells[index].into()));

        let lines = screen.state().with_lighting(Lighting::UNLIT).with_rasterizer(Rasterizer::DEFAULT.with_fill(Fill::Wireframe));
        let wires = Pipeline::new(lines).with_material(Material::colored(Vec4::new(0.62, 0.84, 1.0, 1.0)));
        let facets = screen.state().with_lighting(Lighting::COLOR).with_rasterizer(Rasterizer::DEFAULT.with_shading(Shading::Flat));
        let flat = Pipeline::new(facets).with_material(plastic(vec3(0.7, 0.88, 1.0)));
        let smooth = Pipeline::new(screen.state().with_lighting(SHINY)).with_material(plastic(vec3(1.0, 0.5, 0.2)));
        let captions = Captions::new(target, ["top", "front", "side, flat", "perspective"].into_iter().zip(cells));
        let text = captions.mesh();

        let mut commands = [Command::EMPTY; 17];
        let mut list = CommandList::new(target, &mut commands)?;
        let parts = teapot(Affine3::from_rotation_y(self.seconds * 0.5));
        for (index, pipeline) in [&wires, &wires, &flat, &smooth].into_iter().enumerate() {
            list.clear(Clear::color(PAPERS[index]).within(cells[index]))?;
            parts.iter().try_for_each(|&part| list.draw(&views[index], pipeline, part))?;
        }
        list.draw(&View::IDENTITY, &TEXT, &text)?;
        screen.present(&list)
    }
}

//! A camera, a light, a material and a texture: the fixed-function pipeline at its most usual.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Mat4, Vec3, vec3};
use tilebeam_core::shader::{Light, Material};
use tilebeam_core::shapes::Shape;
use tilebeam_core::state::{Cull, Rasterizer, Stage};
use tilebeam_core::{Command, CommandList, Draw, Mesh, Pipeline, shape_mesh};

use crate::props::{SHINY, TILING, UPRIGHT, backdrop, camera};
use crate::textures::MOSAIC;

/// Light is worked out at the vertices, so a highlight needs many of them.
static PLANE: Mesh = shape_mesh!(Shape::plane(3.0, 3.0).with_segments(16, 16));
static LAMP: [Light; 1] = [Light::point(vec3(-2.2, 1.4, -2.0), vec3(1.0, 0.95, 0.85)).with_attenuation(0.7, 0.15, 0.0)];

/// A glazed panel that turns under a lamp.
#[derive(Clone, Debug, Default)]
pub struct SpinningPlane {
    seconds: f32,
}

impl App for SpinningPlane {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let view = camera(vec3(0.0, 0.9, -5.2), vec3(0.0, -0.1, 0.0), target.aspect()).with_lights(&LAMP);

        // Neither side is culled, and each is lit by its own normal.
        let state = screen
            .state()
            .with_rasterizer(Rasterizer::DEFAULT.with_cull(Cull::None))
            .with_lighting(SHINY.with_two_sided(true))
            .with_sampler(0, TILING)
            .with_stage(0, Stage::MODULATE.with_transform(true));
        let two_by_two = [Mat4::from_scale(Vec3::splat(2.0))];
        let glaze = Material::DEFAULT.with_specular(Vec3::splat(0.4)).with_power(50.0).with_texture_transforms(&two_by_two);
        let pipeline = Pipeline::new(state).with_material(glaze).with_texture(0, &MOSAIC);

        let mut commands = [Command::EMPTY; 3];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        list.draw(&view, &pipeline, Draw::new(&PLANE).at(Affine3::from_rotation_y(self.seconds * 0.55) * UPRIGHT))?;
        screen.present(&list)
    }
}

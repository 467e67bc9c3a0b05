//! A gauge that the mouse's wheel turns, as a knob would. `Gauge` needs no `std`, and runs on a panel as it is.

use tilebeam_core::app::{App, Input, Screen, Time};
use tilebeam_core::glam::camera::lh::{proj::directx::perspective, view::look_at_affine3};
use tilebeam_core::glam::{Affine3, Vec3, Vec4, vec2, vec3};
use tilebeam_core::shader::{Light, Material};
use tilebeam_core::{Command, CommandList, Draw, Mesh, Pipeline, Rgb565, Rgba8, View};
use tilebeam_core::{shape_mesh, shapes::Shape, state::Lighting};
use tilebeam_desktop::{Device, OwnedCompactRenderer, Window, WindowError};

static DIAL: Mesh = shape_mesh!(Shape::torus(1.2, 0.12).with_segments(36, 10).with_sweep(0.75));
static NEEDLE: Mesh = shape_mesh!(Shape::revolution(&[vec2(0.0, 1.0), vec2(0.14, 0.0), vec2(0.0, -0.2)]));
static SUN: [Light; 1] = [Light::sun(vec3(-0.48, 0.6, -0.64), Vec3::splat(0.8))];

#[derive(Default)]
struct Gauge {
    wanted: f32,
    shown: f32,
}

impl App for Gauge {
    fn input(&mut self, input: Input) {
        if let Input::Encoder(clicks) = input {
            self.wanted = (self.wanted + clicks as f32 * 0.2).clamp(-2.3, 2.3);
        }
    }

    fn update(&mut self, time: Time) {
        self.shown += (self.wanted - self.shown) * (time.step.as_secs_f32() * 8.0).min(1.0);
    }

    fn is_still(&self) -> bool {
        (self.wanted - self.shown).abs() < 0.001
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let lens = perspective(0.7, screen.target().aspect(), 1.0, 10.0);
        let camera = look_at_affine3(vec3(0.8, 0.6, -4.2), Vec3::ZERO, Vec3::Y);
        let view = View::new(camera, lens).with_lights(&SUN).with_ambient(Vec3::splat(0.3));
        let white = Pipeline::new(screen.state().with_lighting(Lighting::MONOCHROME));
        let red = white.with_material(Material::colored(Vec4::new(1.0, 0.3, 0.2, 1.0)));
        let upright = Affine3::from_rotation_z(225f32.to_radians()) * Affine3::from_rotation_x(-90f32.to_radians());

        let mut commands = [Command::EMPTY; 3];
        let mut list = CommandList::new(screen.target(), &mut commands)?;
        list.clear(Rgba8::rgb(16, 20, 41))?;
        list.draw(&view, &white, Draw::new(&DIAL).at(upright))?;
        list.draw(&view, &red, Draw::new(&NEEDLE).at(Affine3::from_rotation_z(-self.shown)))?;
        screen.present(&list)
    }
}

fn main() -> Result<(), WindowError> {
    let device = Device::compact::<Rgb565>(OwnedCompactRenderer::default());
    Window::new(320, 240).with_dither(true).run(device, Gauge::default())
}

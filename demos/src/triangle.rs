//! The least that draws something: vertices, a pipeline and a list.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Vec2, vec2};
use tilebeam_core::{Command, CommandList, Draw, Mesh, Pipeline, Rgba8, View, vertex};

use crate::props::fit;

vertex! {
    struct Corner {
        position: Vec2 => Position as Float(2),
        color: Rgba8 => Diffuse as Unorm8(4),
    }
}

/// Clockwise, so that the camera sees its front.
static TRIANGLE: Mesh = Mesh::new(&[
    Corner { position: vec2(0.0, 0.92), color: Rgba8::rgb(255, 40, 60) },
    Corner { position: vec2(0.8, -0.46), color: Rgba8::rgb(40, 255, 90) },
    Corner { position: vec2(-0.8, -0.46), color: Rgba8::rgb(40, 100, 255) },
]);

/// Three coloured vertices, turning.
#[derive(Clone, Debug, Default)]
pub struct Triangle {
    seconds: f32,
}

impl App for Triangle {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        // The default state spreads the vertices' colours over the triangle.
        let pipeline = Pipeline::new(screen.state());
        let world = Affine3::from_scale(fit(target.aspect())) * Affine3::from_rotation_z(self.seconds * -0.3);

        let mut commands = [Command::EMPTY; 2];
        let mut list = CommandList::new(target, &mut commands)?;
        list.clear(Rgba8::rgb(16, 20, 41))?;
        // With no camera, the screen runs from -1 to 1 both ways.
        list.draw(&View::IDENTITY, &pipeline, Draw::new(&TRIANGLE).at(world))?;
        screen.present(&list)
    }
}

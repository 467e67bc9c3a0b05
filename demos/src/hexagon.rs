//! Indices let six triangles share seven vertices. A shader's fields are what Direct3D keeps in a constant buffer.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Vec2, Vec4, vec2};
use tilebeam_core::shader::{Channels, Outputs, Plain, PlainVertex, PlainVertexShader, Stages};
use tilebeam_core::{Command, CommandList, Draw, Mesh, Pipeline, Rgba8, Semantic, View};

use crate::props::{Colored, backdrop, fit, hue};

const fn corner(x: f32, y: f32, gray: u8) -> Colored {
    Colored { position: vec2(x, y), color: Rgba8::rgb(gray, gray, gray) }
}

static HEXAGON: Mesh = Mesh::new(&[
    corner(0.0, 0.0, 255),
    corner(0.0, 1.0, 240),
    corner(0.866, 0.5, 190),
    corner(0.866, -0.5, 130),
    corner(0.0, -1.0, 110),
    corner(-0.866, -0.5, 160),
    corner(-0.866, 0.5, 230),
])
.with_indices::<u16>(&[0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 6, 0, 6, 1]);

/// Hexagons from the middle one to the edge.
const RINGS: i32 = 3;
const ACROSS: i32 = 2 * RINGS + 1;

struct Honeycomb {
    scale: Vec2,
    phase: f32,
}

impl PlainVertexShader for Honeycomb {
    const OUTPUTS: Outputs = Outputs::DEFAULT.with_diffuse(Channels::Rgb);

    fn shade(&self, vertex: &mut PlainVertex) -> Vec4 {
        // The instances fill a rhombus. Those in its two sharp corners shrink to nothing.
        let index = vertex.instance().index as i32;
        let (column, row) = (index % ACROSS - RINGS, index / ACROSS - RINGS);
        let center = vec2(1.732 * (column as f32 + 0.5 * row as f32), 1.5 * row as f32);
        let ripple = 0.82 + 0.13 * libm::cosf(center.length() * 0.9 - self.phase);
        let size = if (column + row).abs() <= RINGS { ripple } else { 0.0 };

        let color = hue((center.x + center.y) * 0.055 + self.phase * 0.03);
        vertex.diffuse = vertex.read(Semantic::Diffuse) * color.extend(1.0);
        let corner = vertex.read(Semantic::Position).truncate().truncate();
        ((center + corner * size) * self.scale).extend(0.5).extend(1.0)
    }
}

/// A honeycomb that ripples.
#[derive(Clone, Debug, Default)]
pub struct Hexagon {
    seconds: f32,
}

impl App for Hexagon {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let constants = Honeycomb { scale: fit(target.aspect()).truncate() * 0.16, phase: self.seconds * 2.0 };
        let pipeline = Pipeline::with_shaders(screen.state(), Plain(constants), Stages::DEFAULT);

        let mut commands = [Command::EMPTY; 2];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        list.draw(&View::IDENTITY, &pipeline, Draw::new(&HEXAGON).with_instance_count((ACROSS * ACROSS) as u32))?;
        screen.present(&list)
    }
}

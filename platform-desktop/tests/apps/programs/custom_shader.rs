//! A vertex shader and a pixel shader in plain `f32`, which cut a ring out of a square.

use std::time::Duration;

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use tilebeam_core::shader::{Outputs, Plain, PlainPixel, PlainPixelShader, PlainVertex, PlainVertexShader};
use tilebeam_core::{Command, CommandList, Format, Mesh, Pipeline, Rgb565, Rgba8, Semantic, Simd, Target, View};
use tilebeam_desktop::{OwnedCompactRenderer, Snapshot, ThreadedRenderer};

tilebeam_core::vertex! {
    struct Corner {
        position: Vec3 => Position as Float(3),
    }
}

const CORNERS: [Corner; 4] = [
    Corner { position: vec3(-1.0, 1.0, 0.5) },
    Corner { position: vec3(1.0, 1.0, 0.5) },
    Corner { position: vec3(1.0, -1.0, 0.5) },
    Corner { position: vec3(-1.0, -1.0, 0.5) },
];
static SQUARE: Mesh = Mesh::new(&CORNERS).with_indices::<u16>(&[0, 1, 2, 0, 2, 3]);

/// Scales the mesh, and tells each pixel where on it that lies.
struct Grow(f32);

impl PlainVertexShader for Grow {
    const OUTPUTS: Outputs = Outputs::DEFAULT.with_values(2);

    fn shade(&self, vertex: &mut PlainVertex) -> Vec4 {
        let position = vertex.read(Semantic::Position);
        vertex.set_values(0, vec2(position.x, position.y));
        vertex.instance().to_clip * (position * Vec4::new(self.0, self.0, 1.0, 1.0))
    }
}

struct Ring {
    hole: f32,
    color: Vec4,
}

impl PlainPixelShader for Ring {
    const DISCARDS: bool = true;

    fn shade(&self, pixel: &PlainPixel) -> Option<Vec4> {
        (self.hole..1.0).contains(&pixel.vec2(0).length()).then_some(self.color)
    }
}

struct Ripple(f32);

impl App for Ripple {
    fn update(&mut self, time: Time) {
        self.0 = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let ring = Ring { hole: 0.5, color: Vec4::new(1.0, 1.0, 0.0, 1.0) };
        let pipeline = Pipeline::with_shaders(screen.state(), Plain(Grow(self.0)), Plain(ring));

        let mut commands = [Command::EMPTY; 2];
        let mut list = CommandList::new(screen.target(), &mut commands)?;
        list.clear(Rgba8::rgb(0, 0, 255))?;
        list.draw(&View::IDENTITY, &pipeline, &SQUARE)?;
        screen.present(&list)
    }
}

#[test]
fn each_pixel_is_in_the_ring_or_not_by_its_distance() -> Result<(), Box<dyn std::error::Error>> {
    let snapshot = Snapshot::new(Target::new(128, 128)).at(Duration::from_millis(750));
    let compact = snapshot.draw::<Rgb565>(&mut OwnedCompactRenderer::<Rgb565>::default(), Ripple(0.0))?;
    let full = snapshot.draw::<Rgb565>(&mut ThreadedRenderer::new(Simd::best(), 1)?, Ripple(0.0))?;

    // Three quarters of 64 pixels, and half of that. Those on an edge may fall either way.
    for (x, y) in (0..128).flat_map(|y| (0..128).map(move |x| (x, y))) {
        let expected = match vec2(x.into(), y.into()).distance(Vec2::splat(63.5)) {
            23.8..24.2 | 47.8..48.2 => continue,
            24.0..48.0 => Rgba8::rgb(255, 255, 0),
            _ => Rgba8::rgb(0, 0, 255),
        };
        for picture in [&compact, &full] {
            assert_eq!(picture.pixel(x, y).map(Format::to_rgba8), Some(expected), "at {x}, {y}");
        }
    }
    Ok(())
}

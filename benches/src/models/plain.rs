//! Scenes that are white or have one plain texture. `tools/mesa_ref.py` draws these too.

use anyhow::Result;
use tilebeam_core::glam::{Mat4, Vec2, Vec3};
use tilebeam_core::shapes::{Shape, ShapeVertex};

use super::part::{Alpha, Filter, Material, Part, Scene, image, noise, tiles};

/// From here the ring fills about half of the picture's width.
pub const RING_EYE: Vec3 = Vec3::new(1.0, 2.8, 2.6);

pub fn scenes() -> Result<Vec<(&'static str, Scene)>> {
    let small = |filter| Material::textured(tiles(128, filter));
    let cube = Part::new(Shape::cuboid(Vec3::splat(2.0)), small(Filter::Nearest))?;
    let cell = Part::new(Shape::cuboid(Vec3::new(8.0, 4.0, 8.0)), small(Filter::Bilinear))?.inside_out();
    let close_up = Vec3::new(0.9, 0.9, 1.7);
    Ok(vec![
        ("cube", Scene::new([cube], Vec3::new(2.6, 2.0, 3.2), Vec3::ZERO)),
        ("cell", Scene::new([cell], Vec3::new(1.0, 0.3, 2.5), Vec3::new(-1.0, 0.0, -4.0))),
        ("ring-gouraud", Scene::new([ring(Material::WHITE)?], RING_EYE, Vec3::ZERO)),
        ("ring-textured", Scene::new([ring(small(Filter::Bilinear))?], RING_EYE, Vec3::ZERO)),
        ("ring-zoom", Scene::new([ring(small(Filter::Bilinear))?], close_up, Vec3::new(0.5, 0.0, 0.5))),
        ("bust", Scene::new([bust()?], Vec3::new(0.9, 0.3, 2.4), Vec3::ZERO)),
        ("arcade", Scene::new(arcade()?, Vec3::new(0.7, -0.8, 28.0), Vec3::new(-1.5, -0.3, 0.0))),
        ("shoal", Scene::new([shoal()?], Vec3::new(3.0, 19.0, 36.0), Vec3::new(0.0, 0.0, 4.0))),
        ("mist", Scene::new([mist()], Vec3::new(0.3, 0.2, 5.0), Vec3::ZERO)),
    ])
}

/// 5,856 triangles.
pub fn ring(material: Material) -> Result<Part> {
    Part::new(Shape::torus(1.0, 0.45).with_segments(122, 24), material)
}

/// A white head of about 1,000 triangles, with ears, eyes and a nose.
fn bust() -> Result<Part> {
    let mut head = Part::empty(Material::WHITE);
    head.add(Shape::sphere(1.0).with_segments(22, 14), Mat4::from_scale(Vec3::new(0.98, 1.08, 1.0)))?;
    let mut feature = |place: Vec3, size: Vec3| {
        head.add(Shape::sphere(1.0).with_segments(8, 5), Mat4::from_translation(place) * Mat4::from_scale(size))
    };
    feature(Vec3::new(0.0, -0.15, 0.95), Vec3::new(0.17, 0.28, 0.3))?;
    for side in [-1.0, 1.0] {
        feature(Vec3::new(1.1 * side, 0.1, 0.0), Vec3::new(0.42, 0.45, 0.14))?;
        feature(Vec3::new(0.36 * side, 0.3, 0.8), Vec3::splat(0.2))?;
    }
    Ok(head)
}

/// A box whose texture repeats every `span` units.
fn masonry(size: Vec3, span: f32) -> Result<Part> {
    let mut part = Part::new(Shape::cuboid(size), Material::textured(tiles(512, Filter::Trilinear)))?;
    for ShapeVertex { position, normal, uv } in &mut part.vertices {
        let (across, down) = normal.any_orthonormal_pair();
        *uv = Vec2::new(position.dot(across), position.dot(down)) / span;
    }
    Ok(part)
}

/// Six rows of pillars in a long room.
fn arcade() -> Result<[Part; 2]> {
    let place = |index: u16| Vec3::new(f32::from(index % 6) * 4.0 - 10.0, 0.0, f32::from(index / 6) * 4.0 - 27.0);
    let places = (0..84).map(|index| Mat4::from_translation(place(index))).collect();
    let pillars = masonry(Vec3::new(1.0, 6.0, 1.0), 2.0)?.at(places);
    Ok([masonry(Vec3::new(26.0, 6.0, 60.0), 4.0)?.inside_out(), pillars])
}

fn shoal() -> Result<Part> {
    let place = |index: u32| {
        let at = Vec3::new((index % 14) as f32 - 6.5, 0.0, (index / 14) as f32 - 6.5) * 3.0;
        Mat4::from_translation(at) * Mat4::from_rotation_y(6.0 * noise(index)) * Mat4::from_rotation_x(0.9)
    };
    Ok(ring(Material::textured(tiles(512, Filter::Trilinear)))?.at((0..196).map(place).collect()))
}

/// Unlit and blended, with a soft disc.
pub fn vapour() -> Material {
    let puff = image([128; 2], Filter::Bilinear, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / 127.0;
        [0.4 + 0.6 * at.x, 0.7, 0.4 + 0.6 * at.y, 0.6 * (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0)]
    });
    Material { alpha: Alpha::Blended, unlit: true, ..Material::textured(puff) }
}

/// 2,000 soft puffs, from back to front.
fn mist() -> Part {
    let mut part = Part::empty(vapour());
    for quad in 0..2000u16 {
        let [x, y, angle] = [0, 1, 2].map(|key| noise(3 * u32::from(quad) + key) - 0.5);
        let center = Vec2::new(12.0 * x, 7.0 * y);
        let turn = Vec2::from_angle(6.3 * angle);
        part.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
        part.vertices.extend([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
            let position = (center + turn.rotate(uv - 0.5) * 0.9).extend(f32::from(quad) / 500.0 - 4.0);
            ShapeVertex { position, normal: Vec3::Z, uv }
        }));
    }
    part
}

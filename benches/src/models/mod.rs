//! The project's own benchmark scenes, as files that the firmware, the command and llvmpipe all draw.

mod glb;

use anyhow::Result;
use glb::{Filter, Image, Look, Part};
use tilebeam_core::glam::{Mat4, Vec2, Vec3};
use tilebeam_core::shapes::{Shape, ShapeVertex};

/// Each scene's name and file.
pub fn all() -> Result<Vec<(&'static str, Vec<u8>)>> {
    let small = |filter| Some(tiles(128, filter));
    let cube = part(Shape::cuboid(Vec3::splat(2.0)), small(Filter::Nearest))?;
    let cell = inside_out(part(Shape::cuboid(Vec3::new(8.0, 4.0, 8.0)), small(Filter::Bilinear))?);
    let (far, near) = (Vec3::new(1.0, 2.8, 2.6), Vec3::new(0.9, 0.9, 1.7));
    Ok(vec![
        ("cube", glb::write(&[cube], Vec3::new(2.6, 2.0, 3.2), Vec3::ZERO)?),
        ("cell", glb::write(&[cell], Vec3::new(1.0, 0.3, 2.5), Vec3::new(-1.0, 0.0, -4.0))?),
        ("ring-gouraud", glb::write(&[ring(None)?], far, Vec3::ZERO)?),
        ("ring-textured", glb::write(&[ring(small(Filter::Bilinear))?], far, Vec3::ZERO)?),
        ("ring-zoom", glb::write(&[ring(small(Filter::Bilinear))?], near, Vec3::new(0.5, 0.0, 0.5))?),
        ("arcade", glb::write(&arcade()?, Vec3::new(0.7, -0.8, 28.0), Vec3::new(-1.5, -0.3, 0.0))?),
        ("shoal", glb::write(&[shoal()?], Vec3::new(3.0, 19.0, 36.0), Vec3::new(0.0, 0.0, 4.0))?),
        ("mist", glb::write(&[mist()], Vec3::new(0.3, 0.2, 5.0), Vec3::ZERO)?),
    ])
}

/// Not a benchmark: rings and boxes that cut through each other, with every pipeline that has routines in assembly.
pub fn medley() -> Result<Vec<u8>> {
    let looks = [
        (Look::Lit, None),
        (Look::Lit, Some(([64, 8], Filter::Bilinear))),
        (Look::Unlit, Some(([2, 128], Filter::Bilinear))),
        (Look::Lit, Some(([16, 64], Filter::Nearest))),
        (Look::Unlit, Some(([32, 16], Filter::Nearest))),
    ];
    let mut parts = Vec::new();
    for (key, (look, texture)) in (0..).zip(looks) {
        let texel =
            |x, y| [0, 1, 2, 3].map(|channel| if channel < 3 { noise(x + 256 * y + channel * 99) } else { 1.0 });
        for shape in [Shape::torus(1.0, 0.3).with_segments(24, 8), Shape::cuboid(Vec3::new(3.0, 0.3, 0.9))] {
            let mut part = part(shape, texture.map(|(size, filter)| image(size, filter, texel)))?;
            part.vertices.iter_mut().for_each(|vertex| vertex.uv = vertex.uv * 3.0 - 1.0);
            let turn = Mat4::from_rotation_z(6.0 * noise(key)) * Mat4::from_rotation_x(6.0 * noise(parts.len() as u32));
            parts.push(Part { look, places: vec![turn], ..part });
        }
    }
    glb::write(&parts, Vec3::splat(2.0), Vec3::ZERO)
}

/// From 0 to 1, and always the same for one key.
fn noise(key: u32) -> f32 {
    let mixed = (0..3).fold(key + 1, |bits, _| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d));
    (mixed >> 8) as f32 / (1 << 24) as f32
}

fn image([width, height]: [u32; 2], filter: Filter, texel: impl Fn(u32, u32) -> [f32; 4]) -> Image {
    let texels = (0..width * height).map(|at| texel(at % width, at / width).map(|channel| (channel * 255.0) as u8));
    Image { size: [width, height], texels: texels.collect(), filter }
}

/// Four by four speckled tiles.
fn tiles(side: u32, filter: Filter) -> Image {
    image([side; 2], filter, |x, y| {
        let (tile, speckle) = (x * 4 / side + y * 4 / side * 4, 0.85 + 0.15 * noise(x / 4 + y / 4 * side));
        let [r, g, b] = [0, 16, 32].map(|channel| (0.35 + 0.65 * noise(tile + channel)) * speckle);
        [r, g, b, 1.0]
    })
}

fn part(shape: Shape, image: Option<Image>) -> Result<Part> {
    let (mut vertices, mut indices) = (vec![ShapeVertex::ZERO; shape.vertex_count()], vec![0; shape.index_count()]);
    shape.right_handed().write(&mut vertices, &mut indices)?;
    Ok(Part { vertices, indices, image, look: Look::Lit, places: vec![Mat4::IDENTITY] })
}

fn inside_out(mut part: Part) -> Part {
    part.indices.reverse();
    part.vertices.iter_mut().for_each(|vertex| vertex.normal = -vertex.normal);
    part
}

/// 5,856 triangles.
fn ring(image: Option<Image>) -> Result<Part> {
    part(Shape::torus(1.0, 0.45).with_segments(122, 24), image)
}

/// A box whose texture repeats every `span` units.
fn masonry(size: Vec3, span: f32) -> Result<Part> {
    let mut part = part(Shape::cuboid(size), Some(tiles(512, Filter::Trilinear)))?;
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
    let pillars = Part { places, ..masonry(Vec3::new(1.0, 6.0, 1.0), 2.0)? };
    Ok([inside_out(masonry(Vec3::new(26.0, 6.0, 60.0), 4.0)?), pillars])
}

fn shoal() -> Result<Part> {
    let place = |index: u32| {
        let at = Vec3::new((index % 14) as f32 - 6.5, 0.0, (index / 14) as f32 - 6.5) * 3.0;
        Mat4::from_translation(at) * Mat4::from_rotation_y(6.0 * noise(index)) * Mat4::from_rotation_x(0.9)
    };
    Ok(Part { places: (0..196).map(place).collect(), ..ring(Some(tiles(512, Filter::Trilinear)))? })
}

/// 2,000 soft puffs, from back to front.
fn mist() -> Part {
    let puff = image([128; 2], Filter::Bilinear, |x, y| {
        let at = Vec2::new(x as f32, y as f32) / 127.0;
        [0.4 + 0.6 * at.x, 0.7, 0.4 + 0.6 * at.y, 0.6 * (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0)]
    });
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for quad in 0..2000u16 {
        let [x, y, angle] = [0, 1, 2].map(|key| noise(3 * u32::from(quad) + key) - 0.5);
        let (center, turn) = (Vec2::new(12.0 * x, 7.0 * y), Vec2::from_angle(6.3 * angle));
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
        vertices.extend([Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|uv| {
            let position = (center + turn.rotate(uv - 0.5) * 0.9).extend(f32::from(quad) / 500.0 - 4.0);
            ShapeVertex { position, normal: Vec3::Z, uv }
        }));
    }
    Part { vertices, indices, image: Some(puff), look: Look::Vapour, places: vec![Mat4::IDENTITY] }
}

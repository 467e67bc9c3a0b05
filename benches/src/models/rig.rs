//! The meshes on which the firmware measures what each feature costs.

use anyhow::Result;
use tilebeam_core::glam::Vec3;
use tilebeam_core::shapes::Shape;

use super::part::{Filter, Material, Part, Scene, tiles};
use super::plain::{RING_EYE, ring};
use super::walker::{bind_the_rest, swinging};

/// A ring and then a room, each in four forms: plain, with vertex colours, skinned, and with a morph target.
pub fn scene() -> Result<Scene> {
    let joint = |parent, height| swinging(parent, Vec3::Y * height, 0.0, 0.0, 0.0);
    let skeleton = vec![joint(None, -0.4), joint(Some(0), 0.0), joint(Some(1), 0.4)];
    let mut parts = Vec::new();
    for is_room in [false, true] {
        for form in 0..4 {
            // The texture keeps the baker from dropping the coordinates, and the colour from merging the parts.
            let shade = 1.0 - 0.1 * parts.len() as f32;
            let material = Material { image: Some(tiles(8, Filter::Bilinear)), ..Material::colored(1.0, 1.0, shade) };
            let room = Shape::cuboid(Vec3::new(8.0, 4.0, 8.0));
            let mut part = if is_room { Part::new(room, material)?.inside_out() } else { ring(material)? };
            match form {
                1 => part.colors = part.vertices.iter().map(|vertex| 0.6 + 0.4 * vertex.position.normalize()).collect(),
                2 => bind_the_rest(&mut part, &skeleton, [0, 1, 2]),
                3 => part.morph_target = part.vertices.iter().map(|vertex| 0.02 * vertex.position).collect(),
                _ => {}
            }
            parts.push(part);
        }
    }
    Ok(Scene { skeleton, ..Scene::new(parts, RING_EYE, Vec3::ZERO) })
}

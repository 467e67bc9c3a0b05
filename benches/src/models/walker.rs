//! A skinned, textured character of about 7,000 triangles and 15 joints, with a clip in which it walks.

use std::f32::consts::TAU;

use anyhow::Result;
use tilebeam_core::glam::{Mat4, Quat, Vec3, vec3};
use tilebeam_core::shapes::Shape;

use super::part::{Filter, Influences, Joint, Material, Part, Scene, tiles};

const KEYS: u16 = 24;
/// How far along a limb a joint's pull reaches. Neighbours overlap, so a vertex has up to three joints.
const REACH: f32 = 0.42;

/// A joint that swings about X by `swing` radians either side of `lean`. `phase` is in turns.
pub fn swinging(parent: Option<usize>, place: Vec3, lean: f32, swing: f32, phase: f32) -> Joint {
    let at_key = |key| Quat::from_rotation_x(lean + swing * (TAU * (f32::from(key) / f32::from(KEYS) + phase)).sin());
    Joint { parent, place, rotations: (0..=KEYS).map(at_key).collect() }
}

/// Binds the vertices that have no joints yet to those of `chain`, by how near each joint is in height.
pub fn bind_the_rest(part: &mut Part, skeleton: &[Joint], chain: [usize; 3]) {
    let heights = chain.map(|joint| skeleton[joint].place.y);
    let lowest = heights.into_iter().fold(f32::MAX, f32::min);
    let highest = heights.into_iter().fold(f32::MIN, f32::max);
    for vertex in &part.vertices[part.influences.len()..] {
        let height = vertex.position.y.clamp(lowest, highest);
        let pulls = Vec3::from(heights.map(|joint| (REACH - (joint - height).abs()).max(0.0)));
        let [first, second, third] = chain.map(|joint| joint as u16);
        let weights = (pulls / pulls.element_sum()).extend(0.0).to_array();
        part.influences.push(Influences { joints: [first, second, third, 0], weights });
    }
}

fn add_ellipsoid(part: &mut Part, center: Vec3, radii: Vec3, [across, down]: [u16; 2]) -> Result<()> {
    part.add(Shape::sphere(1.0).with_segments(across, down), Mat4::from_translation(center) * Mat4::from_scale(radii))
}

pub fn scene() -> Result<Scene> {
    let mut body = Part::empty(Material { roughness: 0.7, ..Material::textured(tiles(512, Filter::Trilinear)) });
    let mut skeleton = vec![
        swinging(None, vec3(0.0, 0.95, 0.0), 0.0, 0.03, 0.0),
        swinging(Some(0), vec3(0.0, 1.3, 0.0), 0.05, 0.06, 0.25),
        swinging(Some(1), vec3(0.0, 1.6, 0.0), 0.0, 0.1, 0.5),
    ];
    add_ellipsoid(&mut body, vec3(0.0, 1.22, 0.0), vec3(0.25, 0.38, 0.16), [32, 24])?;
    add_ellipsoid(&mut body, vec3(0.0, 1.72, 0.0), vec3(0.15, 0.18, 0.16), [32, 24])?;
    bind_the_rest(&mut body, &skeleton, [0, 1, 2]);

    for (side, phase) in [(-1.0, 0.0), (1.0, 0.5)] {
        let arm = (1, vec3(0.27 * side, 1.5, 0.0), 0.72, 0.07, -0.4, phase + 0.5);
        let leg = (0, vec3(0.12 * side, 1.0, 0.0), 1.0, 0.105, 0.45, phase);
        for (parent, top, length, radius, bend, phase) in [arm, leg] {
            let first = skeleton.len();
            let along = |share: f32| top - Vec3::Y * length * share;
            skeleton.push(swinging(Some(parent), top, 0.0, 0.55, phase));
            skeleton.push(swinging(Some(first), along(0.5), bend, 0.35, phase + 0.2));
            skeleton.push(swinging(Some(first + 1), along(0.9), 0.0, 0.2, phase + 0.4));
            add_ellipsoid(&mut body, along(0.5), vec3(radius, 0.54 * length, radius), [18, 30])?;
            bind_the_rest(&mut body, &skeleton, [first, first + 1, first + 2]);
        }
    }
    Ok(Scene { skeleton, ..Scene::new([body], vec3(1.3, 1.3, 1.9), vec3(0.0, 0.95, 0.0)) })
}

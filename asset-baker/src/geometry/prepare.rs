//! Leaving a primitive with just the vertices and attributes that drawing it needs.

use glam::{Vec3, Vec4};
use meshopt::VertexStream;
use tilebeam_core::{Rgba8, Topology};

use crate::model::{Alpha, Material, Primitive, Target};

/// Drops the attributes that `material` does not read, folds its colour into the vertices', and fills in morph targets.
pub fn strip(primitive: &mut Primitive, material: &Material) {
    let has_direction = |normal: &Vec3| normal.try_normalize().is_some();
    if material.unlit || !primitive.normals.iter().any(has_direction) {
        primitive.normals.clear();
    }
    if material.color_map.is_none() && material.emissive_map.is_none() {
        primitive.coordinates.clear();
    }
    if material.alpha == Alpha::Opaque {
        primitive.colors.iter_mut().for_each(|color| color.a = u8::MAX);
    }
    if primitive.colors.iter().all(|&color| color == Rgba8::WHITE) {
        primitive.colors.clear();
    }
    let factor = if material.alpha == Alpha::Opaque { material.color.with_w(1.0) } else { material.color };
    if factor != Vec4::ONE {
        primitive.colors.iter_mut().for_each(|color| *color = Rgba8::from_vec4(color.to_vec4() * factor));
    }
    for target in &mut primitive.targets {
        target.positions.resize(primitive.positions.len(), Vec3::ZERO);
        target.normals.resize(primitive.normals.len(), Vec3::ZERO);
    }
    mend_normals(primitive);
}

/// Makes each normal a unit vector. One without a direction takes that of the triangles around it.
fn mend_normals(primitive: &mut Primitive) {
    let mut around = Vec::new();
    if primitive.normals.iter().any(|normal| normal.try_normalize().is_none()) {
        around.resize(primitive.normals.len(), Vec3::ZERO);
        for triangle in primitive.triangles() {
            let normal = face_normal(&triangle.map(|corner| primitive.positions[corner as usize]));
            triangle.iter().for_each(|&corner| around[corner as usize] += normal);
        }
    }
    for (at, normal) in primitive.normals.iter_mut().enumerate() {
        *normal = normal.try_normalize().unwrap_or_else(|| around[at].normalize_or(Vec3::Z));
    }
}

fn face_normal(corners: &[Vec3; 3]) -> Vec3 {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a).normalize_or(glam::DVec3::Z).as_vec3()
}

/// Gives each triangle its own normal, in each morph target too.
pub fn shade_flat(primitive: &Primitive) -> Primitive {
    let flat = |positions: &[Vec3]| -> Vec<Vec3> {
        positions.as_chunks().0.iter().flat_map(|corners| [face_normal(corners); 3]).collect()
    };
    let mut split = primitive.select(&primitive.indices, (0..primitive.indices.len() as u32).collect());
    split.normals = flat(&split.positions);
    for Target { positions, normals } in &mut split.targets {
        let moved: Vec<Vec3> = split.positions.iter().zip(positions).map(|(at, change)| *at + *change).collect();
        *normals = flat(&moved).iter().zip(&split.normals).map(|(moved, rest)| moved - rest).collect();
    }
    split
}

pub fn needs_flat_normals(primitive: &Primitive, material: &Material) -> bool {
    !material.unlit && primitive.normals.is_empty() && primitive.topology == Topology::TriangleList
}

/// Moves the vertices to where the morph targets' rest weights put them.
pub fn apply_rest_weights(primitive: &mut Primitive, weights: &[f32]) {
    primitive.positions = primitive.morphed(weights);
    for (target, &weight) in primitive.targets.iter().zip(weights) {
        primitive.normals.iter_mut().zip(&target.normals).for_each(|(normal, change)| *normal += change * weight);
    }
    if weights.iter().any(|&weight| weight != 0.0) {
        // A packed normal has a length of 1. Its changes shrink with it, so any blend keeps its direction.
        for (at, normal) in primitive.normals.iter_mut().enumerate() {
            let shrink = 1.0 / normal.length().max(0.5);
            *normal *= shrink;
            primitive.targets.iter_mut().for_each(|target| target.normals[at] *= shrink);
        }
    }
}

/// Shares the vertices that are equal in every attribute.
pub fn weld(primitive: &Primitive) -> Primitive {
    fn stream<T>(values: &[T]) -> Option<VertexStream<'_>> {
        (!values.is_empty()).then(|| VertexStream::new(values.as_ptr()))
    }
    let Primitive { positions, normals, coordinates, colors, joints, weights, indices, .. } = primitive;
    if !primitive.targets.is_empty() || indices.is_empty() {
        return primitive.compacted();
    }
    let streams =
        [stream(positions), stream(normals), stream(coordinates), stream(colors), stream(joints), stream(weights)];
    let streams: Vec<_> = streams.into_iter().flatten().collect();
    let (count, renamed) = meshopt::generate_vertex_remap_multi(positions.len(), &streams, None);
    let mut order = vec![0; count];
    (0..).zip(&renamed).for_each(|(old, &new)| order[new as usize] = old);
    primitive.select(&order, indices.iter().map(|&index| renamed[index as usize]).collect())
}

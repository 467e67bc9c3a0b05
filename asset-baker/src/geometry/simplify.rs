//! Taking triangles away.

use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::model::Primitive;

/// How much a change of each attribute counts against one of position, across the mesh's size.
const NORMAL_WEIGHT: f32 = 0.25;
const COORDINATE_WEIGHT: f32 = 2.0;
const COLOR_WEIGHT: f32 = 0.5;

/// The primitive with at most `triangles` triangles.
pub fn simplify(primitive: &Primitive, triangles: usize) -> Primitive {
    let positions = VertexDataAdapter::new(bytemuck::cast_slice(&primitive.positions), 12, 0).expect("whole positions");
    let mut weights = Vec::new();
    for (present, weight) in [
        (!primitive.normals.is_empty(), &[NORMAL_WEIGHT; 3][..]),
        (!primitive.coordinates.is_empty(), &[COORDINATE_WEIGHT; 2]),
        (!primitive.colors.is_empty(), &[COLOR_WEIGHT; 4]),
    ] {
        weights.extend(weight.iter().filter(|_| present));
    }
    let mut attributes = Vec::new();
    for at in 0..primitive.positions.len() {
        attributes.extend(primitive.normals.get(at).into_iter().flat_map(|normal| normal.to_array()));
        attributes.extend(primitive.coordinates.get(at).into_iter().flat_map(|uv| uv.to_array()));
        attributes.extend(primitive.colors.get(at).into_iter().flat_map(|color| color.to_vec4().to_array()));
    }
    let (target, unlocked) = (3 * triangles, vec![false; primitive.positions.len()]);

    // Each way keeps less of the look than the one before, and is tried only if that cannot reach the target.
    let mut indices = primitive.indices.clone();
    for options in [SimplifyOptions::None, SimplifyOptions::Permissive] {
        if indices.len() > target {
            let stride = size_of_val(weights.as_slice());
            indices = meshopt::simplify_with_attributes_and_locks(
                &primitive.indices,
                &positions,
                &attributes,
                &weights,
                stride,
                &unlocked,
                target,
                if options == SimplifyOptions::None { 0.05 } else { f32::MAX },
                options,
                None,
            );
        }
    }
    if indices.len() > target {
        indices = meshopt::simplify_sloppy(&indices, &positions, target, f32::MAX, None);
    }
    indices.truncate(target);
    Primitive { indices, ..primitive.clone() }.compacted()
}

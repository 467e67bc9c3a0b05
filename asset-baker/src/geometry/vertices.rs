//! Encoding vertices: quantized into one array for each attribute, or interleaved.

use bytemuck::{bytes_of, cast_slice};
use glam::{DVec2, DVec3, Vec3, Vec4};
use tilebeam_core::asset::format::attribute;

use super::coordinates::CoordinateGrid;
use super::{Part, skin};
use crate::model::Primitive;

/// A fine position's lower bits count this many to a step.
pub const FINE_STEPS: f64 = 256.0;

pub fn quantize_normal(normal: Vec3) -> [i8; 3] {
    (normal * 127.0).round().to_array().map(|component| component as i8)
}

/// Weights that sum to exactly 1, or a vertex far from the origin would drift.
fn quantize_weights(weights: Vec4) -> [u16; 4] {
    let [_, b, c, d] = (weights * 65535.0).round().to_array().map(|weight| weight as u16);
    [u16::MAX.saturating_sub(b).saturating_sub(c).saturating_sub(d), b, c, d]
}

pub fn attributes(primitive: &Primitive) -> u8 {
    let bits = [
        (attribute::NORMALS, primitive.normals.is_empty()),
        (attribute::COORDINATES, primitive.coordinates.is_empty()),
        (attribute::COLORS, primitive.colors.is_empty()),
        (attribute::JOINTS, primitive.joints.is_empty()),
        (attribute::CLOSED, !primitive.is_closed),
    ];
    bits.iter().filter(|(_, absent)| !absent).map(|(bit, _)| bit).sum()
}

/// `order` names the vertices to store, and `points` holds every position in rounded steps of the grid.
pub fn pack(part: &mut Part, primitive: &Primitive, order: &[u32], points: &[DVec3]) {
    part.record.attributes |= attribute::PACKED;
    for &vertex in order {
        let at = vertex as usize;
        part.vertices.extend(bytes_of(&points[at].to_array().map(|steps| steps as u16)));
        if let Some(&normal) = primitive.normals.get(at) {
            part.normals.extend(bytes_of(&quantize_normal(normal)));
        }
        part.colors.extend(primitive.colors.get(at).map_or(&[][..], bytes_of));
        part.influences.extend(skin::influences(primitive, vertex));
    }
}

/// What [`pack`] left of each position below a whole step.
pub fn fine_bits(order: &[u32], points: &[DVec3]) -> Vec<[u8; 3]> {
    let lower_bits = |point: DVec3| ((point - point.floor()) * FINE_STEPS).to_array().map(|bits| bits as u8);
    order.iter().map(|&vertex| lower_bits(points[vertex as usize])).collect()
}

pub fn pack_coordinates(part: &mut Part, coordinates: impl Iterator<Item = DVec2>, grid: CoordinateGrid) {
    part.record.coordinate_origin = grid.origin.to_array().map(|origin| origin as i32);
    part.record.coordinate_shift = grid.shift;
    coordinates.for_each(|uv| part.coordinates.extend(bytes_of(&grid.quantize(uv))));
}

/// `order` names the vertices to store, and `coordinates` has theirs, if they have any.
pub fn interleave(part: &mut Part, primitive: &Primitive, order: &[u32], mut coordinates: impl Iterator<Item = DVec2>) {
    fn bytes<T: bytemuck::Pod>(values: &[T], at: usize) -> &[u8] {
        cast_slice(values.get(at..=at).unwrap_or_default())
    }
    let Primitive { positions, normals, colors, joints, weights, .. } = primitive;
    let order = order.iter().map(|&at| at as usize);
    for at in order.clone() {
        let uv = coordinates.next().map(|uv| uv.as_vec2());
        let weights = weights.get(at).copied().map(quantize_weights);
        for field in [
            bytes(positions, at),
            bytes(normals, at),
            cast_slice(uv.as_slice()),
            bytes(colors, at),
            bytes(joints, at),
            cast_slice(weights.as_slice()),
        ] {
            part.vertices.extend_from_slice(field);
        }
    }
    for target in &primitive.targets {
        for at in order.clone() {
            part.float_targets.extend_from_slice(bytes(&target.positions, at));
            part.float_targets.extend_from_slice(bytes(&target.normals, at));
        }
    }
}

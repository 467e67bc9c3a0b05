//! Encoding vertices: quantized into one array for each attribute, or interleaved.

use bytemuck::{bytes_of, cast_slice};
use glam::{DVec2, DVec3, Vec3, Vec4};
use tilebeam_core::asset::format::attribute;

use super::Part;
use crate::model::Primitive;

/// Texture coordinates as `origin + n * 2^(shift - 20)`, with `n` in 16 bits.
#[derive(Clone, Copy)]
pub struct CoordinateGrid {
    origin: DVec2,
    shift: u8,
}

impl CoordinateGrid {
    const ONE: f64 = (1 << 20) as f64;

    /// The finest that holds a primitive's coordinates, unless its steps would be over a quarter of a texel.
    pub fn around(primitive: &Primitive, texels: u32) -> Option<Self> {
        let all = primitive.coordinates.iter().map(|uv| uv.as_dvec2() * Self::ONE);
        let (min, max) =
            (all.clone().reduce(DVec2::min).unwrap_or_default(), all.reduce(DVec2::max).unwrap_or_default());
        let fine_enough = |shift: &u8| f64::from(1 << shift) * f64::from(texels) * 4.0 <= Self::ONE;
        let in_range = min.abs().max(max.abs()).max_element() < 1024.0 * Self::ONE;
        (0..16).take_while(fine_enough).filter(|_| in_range).find_map(|shift| {
            let step = f64::from(1 << shift);
            let origin = (min / step).floor() * step;
            (((max - origin) / step).round().max_element() <= 65535.0).then_some(Self { origin, shift })
        })
    }

    fn quantize(&self, uv: glam::Vec2) -> [u16; 2] {
        ((uv.as_dvec2() * Self::ONE - self.origin) / f64::from(1 << self.shift)).round().to_array().map(|n| n as u16)
    }
}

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
    ];
    bits.iter().filter(|(_, absent)| !absent).map(|(bit, _)| bit).sum()
}

/// `order` names the vertices to store, and `points` holds every position in whole steps of the grid.
pub fn pack(part: &mut Part, primitive: &Primitive, order: &[u32], points: &[DVec3], grid: CoordinateGrid) {
    part.record.attributes |= attribute::PACKED;
    part.record.coordinate_origin = grid.origin.to_array().map(|origin| origin as i32);
    part.record.coordinate_shift = grid.shift;
    for at in order.iter().map(|&at| at as usize) {
        part.vertices.extend(bytes_of(&points[at].to_array().map(|steps| steps as u16)));
        if let Some(&normal) = primitive.normals.get(at) {
            part.normals.extend(bytes_of(&quantize_normal(normal)));
        }
        if let Some(&uv) = primitive.coordinates.get(at) {
            part.coordinates.extend(bytes_of(&grid.quantize(uv)));
        }
        part.colors.extend(primitive.colors.get(at).map_or(&[][..], bytes_of));
    }
}

pub fn interleave(part: &mut Part, primitive: &Primitive, order: &[u32]) {
    fn bytes<T: bytemuck::Pod>(values: &[T], at: usize) -> &[u8] {
        cast_slice(values.get(at..=at).unwrap_or_default())
    }
    let order = order.iter().map(|&at| at as usize);
    for at in order.clone() {
        let Primitive { positions, normals, coordinates, colors, joints, weights, .. } = primitive;
        for field in
            [bytes(positions, at), bytes(normals, at), bytes(coordinates, at), bytes(colors, at), bytes(joints, at)]
        {
            part.vertices.extend_from_slice(field);
        }
        if let Some(&weights) = weights.get(at) {
            part.vertices.extend(bytes_of(&quantize_weights(weights)));
        }
    }
    for target in &primitive.targets {
        for at in order.clone() {
            part.targets.extend_from_slice(bytes(&target.positions, at));
            part.targets.extend_from_slice(bytes(&target.normals, at));
        }
    }
}

//! Vertices with one material.

use glam::{Vec2, Vec3, Vec4};
use tilebeam_core::{Rgba8, Topology};

/// Each attribute is empty, or has one value for each position. Equal vertices need not be shared: the baker welds them.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub material: usize,
    /// A list of triangles, lines or points.
    pub topology: Topology,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// Of any length. Without them, triangles are shaded flat, and lines and points are unlit.
    pub normals: Vec<Vec3>,
    /// With any texture transform applied. Without them, the material's maps are not drawn.
    pub coordinates: Vec<Vec2>,
    pub colors: Vec<Rgba8>,
    pub joints: Vec<[u16; 4]>,
    /// They sum to 1.
    pub weights: Vec<Vec4>,
    /// Empty, or one for each of the mesh's weights.
    pub targets: Vec<Target>,
    /// Whether it is double-sided, and part of a surface that hides its back faces. Loaders leave this false.
    pub is_closed: bool,
}

/// What a morph target adds to each vertex. Either may be empty.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
}

impl Default for Primitive {
    /// No triangles, of material 0.
    fn default() -> Self {
        Self {
            material: 0,
            topology: Topology::TriangleList,
            indices: Vec::new(),
            positions: Vec::new(),
            normals: Vec::new(),
            coordinates: Vec::new(),
            colors: Vec::new(),
            joints: Vec::new(),
            weights: Vec::new(),
            targets: Vec::new(),
            is_closed: false,
        }
    }
}

impl Primitive {
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::TriangleList { self.indices.as_chunks().0 } else { &[] }
    }

    /// The vertices named by `order`, joined by new `indices`.
    pub fn select(&self, order: &[u32], indices: Vec<u32>) -> Self {
        fn gather<T: Copy>(values: &[T], order: &[u32]) -> Vec<T> {
            if values.is_empty() { Vec::new() } else { order.iter().map(|&at| values[at as usize]).collect() }
        }
        let target =
            |all: &Target| Target { positions: gather(&all.positions, order), normals: gather(&all.normals, order) };
        Self {
            material: self.material,
            topology: self.topology,
            indices,
            positions: gather(&self.positions, order),
            normals: gather(&self.normals, order),
            coordinates: gather(&self.coordinates, order),
            colors: gather(&self.colors, order),
            joints: gather(&self.joints, order),
            weights: gather(&self.weights, order),
            targets: self.targets.iter().map(target).collect(),
            is_closed: self.is_closed,
        }
    }

    /// Drops the vertices that no index names, and orders the rest by their first use.
    pub fn compacted(&self) -> Self {
        let (mut order, mut renamed) = (Vec::new(), vec![u32::MAX; self.positions.len()]);
        let rename = |&index: &u32| {
            if renamed[index as usize] == u32::MAX {
                renamed[index as usize] = order.len() as u32;
                order.push(index);
            }
            renamed[index as usize]
        };
        let indices = self.indices.iter().map(rename).collect();
        self.select(&order, indices)
    }

    /// Its positions with morph targets added.
    pub fn morphed(&self, weights: &[f32]) -> Vec<Vec3> {
        let mut positions = self.positions.clone();
        for (target, &weight) in self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            positions.iter_mut().zip(&target.positions).for_each(|(position, change)| *position += change * weight);
        }
        positions
    }
}

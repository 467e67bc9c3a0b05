//! Where a model's parts lie at rest.

use glam::{DAffine3, DVec3, Vec3};

use super::{Model, Node, Skin};

/// A box, which is at first empty.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    min: DVec3,
    max: DVec3,
}

impl Extent {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let mut extent = Self::EMPTY;
        points.into_iter().for_each(|point| extent.add(point));
        extent
    }

    pub fn add(&mut self, point: DVec3) {
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
    }

    /// An empty box is a point at the origin.
    pub fn corners(&self) -> [DVec3; 2] {
        if self.min.cmple(self.max).all() { [self.min, self.max] } else { [DVec3::ZERO; 2] }
    }

    /// The length of its longest side.
    pub fn size(&self) -> f64 {
        let [min, max] = self.corners();
        (max - min).max_element()
    }

    /// Its centre if it lies so far off, for its size, that `f32` would lose detail there.
    pub fn far_center(&self) -> Option<Vec3> {
        let [min, max] = self.corners();
        let center = (min + max) * 0.5;
        (center.abs().max_element() > 16.0 * self.size()).then(|| center.as_vec3())
    }
}

impl Skin {
    pub fn pose(&self, worlds: &[DAffine3]) -> Vec<DAffine3> {
        self.joints.iter().zip(&self.inverse_binds).map(|(&node, bind)| worlds[node] * bind.as_daffine3()).collect()
    }
}

impl Model {
    /// Each node's transform in the world.
    pub fn worlds(&self) -> Vec<DAffine3> {
        let mut worlds: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            worlds.push(node.parent.map_or(node.transform(), |parent| worlds[parent] * node.transform()));
        }
        worlds
    }

    /// The box that is tight around its vertices.
    pub fn extent(&self, worlds: &[DAffine3]) -> Extent {
        let mut extent = Extent::EMPTY;
        for (&Node { mesh, skin, .. }, world) in self.nodes.iter().zip(worlds) {
            let Some(mesh) = mesh.map(|mesh| &self.meshes[mesh]) else { continue };
            let joints = skin.map(|skin| self.skins[skin].pose(worlds));
            for primitive in &mesh.primitives {
                for (at, position) in primitive.morphed(&mesh.weights).into_iter().map(Vec3::as_dvec3).enumerate() {
                    extent.add(match joints.as_ref().filter(|_| !primitive.joints.is_empty()) {
                        None => world.transform_point3(position),
                        Some(joints) => {
                            let weights = primitive.weights[at].as_dvec4();
                            let moved =
                                primitive.joints[at].map(|joint| joints[usize::from(joint)].transform_point3(position));
                            (0..4).map(|i| moved[i] * weights[i]).sum::<DVec3>() / weights.element_sum()
                        }
                    });
                }
            }
        }
        extent
    }

    /// With every instance counted.
    pub fn triangle_count(&self) -> u64 {
        self.drawn(|primitive| primitive.triangles().len())
    }

    /// A measure of primitives, summed over every instance.
    pub fn drawn(&self, measure: impl Fn(&super::Primitive) -> usize) -> u64 {
        let each: Vec<u64> =
            self.meshes.iter().map(|mesh| mesh.primitives.iter().map(|part| measure(part) as u64).sum()).collect();
        self.nodes.iter().filter_map(|node| node.mesh).map(|mesh| each[mesh]).sum()
    }
}

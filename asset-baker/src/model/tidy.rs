//! What is checked and mended after any loader.

use glam::Vec3;

use super::{Extent, Model, Node};

/// Each counts every instance.
const MAX_INDICES: u64 = 300_000_000;
const MAX_DRAWS: u64 = 1_000_000;

impl Model {
    pub fn tidy(&mut self) -> Result<(), String> {
        if self.drawn(|primitive| primitive.indices.len()) > MAX_INDICES {
            return Err(format!("it draws more than the limit of {} triangles", MAX_INDICES / 3));
        }
        if self.drawn(|_| 1) > MAX_DRAWS {
            return Err(format!("it draws more than the limit of {MAX_DRAWS} parts"));
        }
        for mesh in &mut self.meshes {
            mesh.primitives.retain(|primitive| !primitive.indices.is_empty());
            for primitive in &mut mesh.primitives {
                *primitive = primitive.compacted();
                if !primitive.positions.iter().all(|position| position.is_finite()) {
                    return Err("a vertex's position is infinite or not a number".into());
                }
                primitive.coordinates.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = glam::Vec2::ZERO);
            }
        }
        self.center_far_meshes();
        Ok(())
    }

    /// Moves the offset of a mesh that lies far from its own origin into a node, where it is summed in `f64`.
    fn center_far_meshes(&mut self) {
        let offset = |mesh: &mut super::Mesh| {
            let rigid = mesh.weights.is_empty() && mesh.primitives.iter().all(|primitive| primitive.joints.is_empty());
            let positions = mesh.primitives.iter().flat_map(|primitive| &primitive.positions);
            let center =
                Extent::around(positions.map(|position| position.as_dvec3())).far_center().filter(|_| rigid)?;
            mesh.primitives.iter_mut().flat_map(|primitive| &mut primitive.positions).for_each(|at| *at -= center);
            Some(center)
        };
        let offsets: Vec<Option<Vec3>> = self.meshes.iter_mut().map(offset).collect();
        for parent in 0..self.nodes.len() {
            if let Some(offset) = self.nodes[parent].mesh.and_then(|mesh| offsets[mesh]) {
                let mesh = self.nodes[parent].mesh.take();
                self.nodes.push(Node { parent: Some(parent), translation: offset.as_dvec3(), mesh, ..Node::default() });
            }
        }
    }
}

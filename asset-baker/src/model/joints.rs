//! Taking out of each skin the joints that move no vertex.
//!
//! Rigs are full of them: roots, the tips of fingers, and the handles that an animator steers by. Each would cost a
//! matrix in RAM and a product in every frame. Their nodes stay, and clips still move those.

use std::collections::{BTreeMap, BTreeSet};

use super::Model;

impl Model {
    pub(super) fn drop_unused_joints(&mut self) {
        // A loader lets skins share a mesh only if they have equally many joints, so all such are numbered alike.
        let skinned = self.nodes.iter().filter_map(|node| Some((node.mesh?, self.skins[node.skin?].joints.len())));
        let joint_counts: BTreeMap<usize, usize> = skinned.collect();
        let mut used: BTreeMap<usize, BTreeSet<u16>> = BTreeMap::new();
        for (&mesh, &count) in &joint_counts {
            for primitive in &self.meshes[mesh].primitives {
                let pairs = primitive.joints.iter().zip(&primitive.weights);
                let pairs = pairs.flat_map(|(joints, weights)| joints.iter().zip(weights.to_array()));
                pairs
                    .filter(|&(_, weight)| weight > 0.0)
                    .for_each(|(&joint, _)| _ = used.entry(count).or_default().insert(joint));
            }
        }
        let kept: BTreeMap<usize, Vec<u16>> =
            used.into_iter().map(|(count, set)| (count, Vec::from_iter(set))).collect();

        for (&mesh, count) in &joint_counts {
            let Some(kept) = kept.get(count) else { continue };
            for joint in
                self.meshes[mesh].primitives.iter_mut().flat_map(|primitive| primitive.joints.as_flattened_mut())
            {
                // A joint that is not kept has no weight here.
                *joint = kept.binary_search(joint).unwrap_or(0) as u16;
            }
        }
        for skin in &mut self.skins {
            if let Some(kept) = kept.get(&skin.joints.len()) {
                skin.inverse_binds = kept.iter().map(|&joint| skin.inverse_binds[usize::from(joint)]).collect();
                skin.joints = kept.iter().map(|&joint| skin.joints[usize::from(joint)]).collect();
            }
        }
    }
}

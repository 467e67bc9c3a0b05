//! How much storage a scene takes.

use glam::Affine3;

use crate::asset::format::{Mesh, NONE, Node, Part, Skin, Span};
use crate::asset::order::Key;
use crate::asset::{Asset, table};

pub(super) const JOINT_WORDS: usize = size_of::<Affine3>() / 4;
pub(super) const KEY_WORDS: usize = size_of::<Key>() / 4;

/// The skin of the last node that had one. A character is often several nodes with one skin, and they share its joints.
pub(super) struct Palette([Span; 2]);

impl Palette {
    pub const NONE: Self = Self([Span { offset: 0, len: 0 }; 2]);

    /// How many more joints a scene must pose for a model's next node.
    #[inline(never)]
    pub const fn joints_added_by(&mut self, asset: &Asset, node: &Node) -> usize {
        let Skin { joints, inverse_binds, .. } = Skin::read(table!(asset, skins), node.skin as usize);
        let [last_joints, last_binds] = self.0;
        let is_same = joints.offset == last_joints.offset
            && joints.len == last_joints.len
            && inverse_binds.offset == last_binds.offset;
        if node.mesh == NONE || joints.len == 0 || is_same {
            return 0;
        }
        self.0 = [joints, inverse_binds];
        joints.len as usize / 4
    }
}

/// The words that a node's morphed vertices of floats take.
#[inline(never)]
pub(super) fn morphed_words(asset: &Asset, node: &Node) -> usize {
    let parts = asset.part_numbers(node).map_while(|part| asset.part_at(part)).filter(|part| part.has_float_targets());
    parts.fold(0, |words, part| words.saturating_add(part.vertices.len as usize / 4))
}

/// The lengths of the storage that a scene takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needs {
    /// For [`Scene::new`](super::Scene::new).
    pub nodes: usize,
    /// For [`Scene::with_weights`](super::Scene::with_weights).
    pub weights: usize,
    /// For the [`CommandList`](crate::CommandList), at most.
    pub commands: usize,
    /// For [`Scratch::new`](super::Scratch::new): joints, morph weights, morphed vertices of floats, and the order of the draws.
    pub words: usize,
    /// For [`Scratch::with_meshes`](super::Scratch::with_meshes).
    pub meshes: usize,
}

impl Needs {
    const NOTHING: Self = Self { nodes: 0, weights: 0, commands: 0, words: 0, meshes: 0 };

    /// For `count` nodes of your own, each of which takes at most one command.
    pub const fn of_nodes(count: usize) -> Self {
        Self { nodes: count, commands: count, words: count.saturating_mul(KEY_WORDS), ..Self::NOTHING }
    }

    /// For a model, each time that it is added.
    #[inline(never)]
    pub const fn of_model(asset: &Asset) -> Self {
        let mut needs = Self { nodes: 1 + asset.node_count(), ..Self::NOTHING };
        let mut palette = Palette::NONE;
        let mut index = 0;
        while index < asset.node_count() {
            let node = Node::read(table!(asset, nodes), index);
            let mesh = Mesh::read(table!(asset, meshes), node.mesh as usize);
            let weights = mesh.weights.len as usize / 4;
            let words = palette.joints_added_by(asset, &node).saturating_mul(JOINT_WORDS).saturating_add(weights);
            needs = needs.and(Self { weights, words, ..Self::NOTHING });
            let mut at = mesh.first_part;
            while at - mesh.first_part < mesh.part_count && (at as usize) < asset.mesh_count() {
                let part = Part::read(table!(asset, parts), at as usize);
                let meshes = part.has_float_targets() as usize;
                let words = KEY_WORDS + meshes * (part.vertices.len as usize / 4);
                needs = needs.and(Self { commands: asset.commands_of_part(at), words, meshes, ..Self::NOTHING });
                at += 1;
            }
            index += 1;
        }
        needs
    }

    /// For both.
    #[must_use]
    #[inline(never)]
    pub const fn and(self, other: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(other.nodes),
            weights: self.weights.saturating_add(other.weights),
            commands: self.commands.saturating_add(other.commands),
            words: self.words.saturating_add(other.words),
            meshes: self.meshes.saturating_add(other.meshes),
        }
    }
}

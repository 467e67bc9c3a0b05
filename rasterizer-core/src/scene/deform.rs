//! One frame's joints and morphed vertices, and the draws that use them.

use glam::{Affine3, Vec3};

use super::affine::product;
pub(super) use super::affine::transformed;
use super::needs::{JOINT_WORDS, KEY_WORDS};
use super::node::{Content, Layer, Surface};
use super::{NodeId, Scene};
use crate::asset::format::{Part, attribute, look};
use crate::asset::order::Key;
use crate::asset::{Asset, Pipelines};
use crate::math::cast_mut;
use crate::state::Winding;
use crate::{Draw, Error, Mesh, Profile, Stream};

/// Memory for one frame of a [`Scene`], which the command list goes on borrowing. [`Needs`](super::Needs) says how
/// much.
#[derive(Debug)]
pub struct Scratch<'f> {
    words: &'f mut [u32],
    meshes: &'f mut [Mesh<'f>],
}

impl<'f> Scratch<'f> {
    /// What to fill the storage for [meshes](Self::with_meshes) with.
    pub const MESH: Mesh<'static> = Mesh::from_stream(Stream::EMPTY);

    /// Scratch for a scene without morph targets. With too few words to sort every draw at once, sorting is only
    /// slower.
    pub fn new(words: &'f mut [u32]) -> Self {
        Self { words, meshes: &mut [] }
    }

    /// Adds room for the meshes that morph targets are blended into.
    #[must_use]
    pub fn with_meshes(self, meshes: &'f mut [Mesh<'f>]) -> Self {
        Self { meshes, ..self }
    }

    /// `mesh`, with each morph target added by how far its weight is from the one at rest.
    fn morph(&mut self, asset: &Asset, part: &Part, mesh: &Mesh<'f>, weights: [&[f32]; 2]) -> Option<&'f Mesh<'f>> {
        let (rest, stride, floats) = (asset.values::<u32>(part.vertices), part.stride() / 4, part.morphed_floats());
        let (vertices, slot) = (self.words.split_off_mut(..rest.len())?, self.meshes.split_off_first_mut()?);
        vertices.iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
        let targets = asset.values::<f32>(part.targets).chunks((rest.len() / stride.max(1) * floats).max(1));
        for (changes, weight) in targets.zip(weights[0].iter().zip(weights[1]).map(|(now, rest)| now - rest)) {
            let count = if weight == 0.0 { 0 } else { usize::MAX };
            for (vertex, changes) in vertices.chunks_mut(stride.max(1)).zip(changes.chunks(floats)).take(count) {
                for (word, change) in vertex.iter_mut().zip(changes) {
                    *word = (f32::from_bits(*word) + change * weight).to_bits();
                }
            }
        }
        let positions = vertices.chunks(stride.max(1)).filter_map(<[u32]>::first_chunk::<3>);
        let bounds = positions.map(|&bits| [bytemuck::must_cast(bits); 2]).reduce(union);
        let first_stream = Stream { bytes: bytemuck::must_cast_slice(vertices), ..mesh.first_stream };
        *slot = Mesh { first_stream, bounds, ..*mesh };
        Some(slot)
    }
}

pub(super) fn union(a: [Vec3; 2], b: [Vec3; 2]) -> [Vec3; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// One thing that a node draws, before it is morphed.
pub(super) struct Item<'f, P: Profile> {
    pub draw: Draw<'f>,
    pub pipelines: &'f dyn Pipelines<P>,
    pub material: usize,
    pub surface: Surface,
    pub morphed: bool,
}

impl<P: Profile> Item<'_, P> {
    /// A box in the world that holds its vertices. A skinned vertex is a mean of the places that its joints give it,
    /// so it lies in the box around those.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let (Draw { joints, world, .. }, own) = (&self.draw, self.draw.mesh.bounds?);
        let transforms = if joints.is_empty() { core::slice::from_ref(world) } else { joints };
        transforms.iter().map(|transform| transformed(transform, own)).reduce(union)
    }
}

/// A scene whose transforms have cascaded, with its joints.
pub(super) struct Posed<'p, 'f, 'a, P: Profile> {
    pub scene: &'p Scene<'p, 'a, P>,
    joints: &'f [Affine3],
}

impl<'a, P: Profile> Scene<'_, 'a, P> {
    /// Also gives the scratch for morphing, and what is left over to sort in.
    pub(super) fn pose<'f>(
        &mut self,
        scratch: Scratch<'f>,
    ) -> Result<(Posed<'_, 'f, 'a, P>, Scratch<'f>, &'f mut [Key]), Error> {
        self.cascade();
        let Scratch { mut words, meshes } = scratch;
        let too_small = Error::MemoryTooSmall { words: self.needs.words };
        let joints: &mut [Affine3] =
            cast_mut(words.split_off_mut(..self.joints.saturating_mul(JOINT_WORDS)).ok_or(too_small)?);
        let morphed = words.split_off_mut(..self.morphed).ok_or(too_small)?;
        let (keys, _) = words.as_chunks_mut::<KEY_WORDS>();
        if keys.is_empty() && self.needs.commands > 0 {
            return Err(too_small);
        }
        let shown = self.ids().filter(|&id| self.node(id).is_some_and(|node| node.shown));
        for part in shown.filter_map(|id| self.part(id.0)) {
            let (nodes, inverse_binds) = part.model.asset.joints(part.record);
            let own = joints.get_mut(part.joints()).unwrap_or_default();
            for ((joint, &node), inverse_bind) in own.iter_mut().zip(nodes).zip(inverse_binds) {
                *joint = product(&self.world_in_model(part.root, node), inverse_bind);
            }
        }
        Ok((Posed { scene: self, joints }, Scratch { words: morphed, meshes }, keys))
    }
}

impl<'f, 'a: 'f, P: Profile> Posed<'_, 'f, 'a, P> {
    /// The node and the part of everything that is shown.
    pub fn shown(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(self.scene.nodes()).filter(|(_, node)| node.shown).flat_map(|(index, node)| {
            let parts = match (node.content, self.scene.part(index)) {
                (Content::Mesh(..), _) => 0..1,
                (_, Some(part)) => part.model.asset.part_numbers(part.record),
                _ => 0..0,
            };
            parts.map(move |part| [index, part])
        })
    }

    #[inline(never)]
    pub fn item(&self, [index, part]: [u32; 2]) -> Result<Item<'f, P>, Error> {
        const LOST: Error = Error::State("a model's node was replaced, or its asset is damaged");
        let node = self.scene.node(NodeId(index)).ok_or(LOST)?;
        let place = |mesh, joints: &'f [Affine3]| {
            let mirrored = joints.first().map_or(node.mirrored, |joint| joint.matrix3.determinant() < 0.0);
            let draw = Draw::new(mesh).with_flipped_winding(mirrored);
            if joints.is_empty() { draw.at(node.world) } else { draw.with_joints(joints) }
        };
        if let Content::Mesh(mesh, pipelines, surface) = node.content {
            return Ok(Item { draw: place(mesh, &[]), pipelines, material: 0, surface, morphed: false });
        }
        let owner = self.scene.part(index).ok_or(LOST)?;
        let (part, mesh) = owner.model.part(part)?;
        let material = owner.model.asset.materials().get(part.material as usize).ok_or(LOST)?;
        let joints = self.joints.get(owner.joints()).filter(|_| part.has(attribute::JOINTS));
        Ok(Item {
            draw: place(mesh, joints.unwrap_or_default()),
            pipelines: &owner.model.pipelines,
            material: part.material as usize,
            surface: Surface {
                layer: if material.is(look::BLENDED) { Layer::Translucent } else { Layer::Opaque },
                culled: (!material.is(look::DOUBLE_SIDED)).then_some(Winding::Clockwise),
                commands: 1,
            },
            morphed: part.targets.len > 0,
        })
    }

    /// The item with its morph targets blended.
    pub fn finished(&self, [index, part]: [u32; 2], scratch: &mut Scratch<'f>) -> Result<Item<'f, P>, Error> {
        let mut item = self.item([index, part])?;
        if let Some(owner) = self.scene.part(index).filter(|_| item.morphed) {
            let (asset, (part, mesh)) = (&owner.model.asset, owner.model.part(part)?);
            let weights = [self.scene.weights.get(owner.weights()).unwrap_or_default(), asset.weights(owner.record)];
            let morphed = scratch.morph(asset, part, mesh, weights);
            item.draw.mesh =
                morphed.ok_or(Error::State("morph targets need `Scratch::with_meshes`, as `Needs` counts"))?;
        }
        Ok(item)
    }
}

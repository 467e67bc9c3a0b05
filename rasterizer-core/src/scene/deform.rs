//! One frame's joints and morph weights, and the draws that use them.

use glam::{Affine3, Vec3};

use super::affine::mirrors;
pub(super) use super::bounds::transformed;
use super::bounds::{skinned, union};
use super::needs::{JOINT_WORDS, KEY_WORDS};
use super::node::{Content, Layer, Surface};
use super::{NodeId, Scene};
use crate::asset::format::{JointBox, Part, attribute, look, standing};
use crate::asset::order::Key;
use crate::asset::{Asset, Pipelines};
use crate::math::{cast, cast_mut};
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

    /// Scratch for any scene whose [`Needs::meshes`](super::Needs::meshes) is 0. With too few words to sort every draw at once, sorting is only
    /// slower.
    pub fn new(words: &'f mut [u32]) -> Self {
        Self { words, meshes: &mut [] }
    }

    /// Adds room for the meshes that morph targets of floats are blended into. A default bake packs them, and needs none.
    #[must_use]
    pub fn with_meshes(self, meshes: &'f mut [Mesh<'f>]) -> Self {
        Self { meshes, ..self }
    }

    /// `mesh`, with each morph target of floats added by its weight.
    fn morph(&mut self, asset: &Asset, part: &Part, mesh: &Mesh<'f>, weights: &[f32]) -> Option<&'f Mesh<'f>> {
        let (rest, stride, floats) = (asset.values::<u32>(part.vertices), part.stride() / 4, part.morphed_floats());
        let (vertices, slot) = (self.words.split_off_mut(..rest.len())?, self.meshes.split_off_first_mut()?);
        vertices.iter_mut().zip(rest).for_each(|(to, from)| *to = *from);
        let targets = asset.values::<f32>(part.extension).chunks((rest.len() / stride.max(1) * floats).max(1));
        for (changes, &weight) in targets.zip(weights) {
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

/// One thing that a node draws, before it is morphed.
pub(super) struct Item<'f, P: Profile> {
    pub draw: Draw<'f>,
    pub pipelines: &'f dyn Pipelines<P>,
    pub material: usize,
    pub surface: Surface,
    /// Whether it has morph targets of floats, so that its bounds are known only once it is finished.
    pub morphed: bool,
    joint_boxes: &'f [JointBox],
}

impl<P: Profile> Item<'_, P> {
    /// A box in the world that holds its vertices, if one is known.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        bounds_of(&self.draw, self.joint_boxes)
    }
}

#[inline(never)]
fn bounds_of(draw: &Draw, joint_boxes: &[JointBox]) -> Option<[Vec3; 2]> {
    let own = draw.mesh.bounds.as_ref()?;
    let margin = morph_margin(draw);
    if !draw.joints.is_empty() {
        skinned(draw.joints, joint_boxes, own, margin.unwrap_or(0.0))
    } else if let Some(margin) = margin {
        skinned(core::slice::from_ref(&draw.world), &[], own, margin)
    } else {
        Some(transformed(&draw.world, *own))
    }
}

/// The farthest that a draw's packed morph targets move a vertex, if it has any.
fn morph_margin(draw: &Draw) -> Option<f32> {
    let packed = draw.mesh.packed.as_ref().filter(|_| !draw.morph_weights.is_empty())?;
    let reaches = cast::<u8, u16>(packed.targets.reaches).iter().map(|&reach| u32::from(reach) << packed.targets.shift);
    let steps: f32 = reaches.zip(draw.morph_weights).map(|(reach, weight)| reach as f32 * weight.abs()).sum();
    Some(steps * packed.grid.step)
}

/// A scene whose transforms have cascaded, with its joints.
pub(super) struct Posed<'p, 'f, 'a, P: Profile> {
    pub scene: &'p Scene<'p, 'a, P>,
    joints: &'f [Affine3],
    /// How far each morph weight is from the one at rest, which the stored vertices already have.
    weights: &'f [f32],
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
        let weights: &mut [f32] = cast_mut(words.split_off_mut(..self.needs.weights).ok_or(too_small)?);
        let morphed = words.split_off_mut(..self.morphed).ok_or(too_small)?;
        let (keys, _) = words.as_chunks_mut::<KEY_WORDS>();
        if keys.is_empty() && self.needs.commands > 0 {
            return Err(too_small);
        }
        self.deform(joints, weights);
        Ok((Posed { scene: self, joints, weights }, Scratch { words: morphed, meshes }, keys))
    }

    /// Works out the joints and the morph weights of the nodes that are shown.
    #[inline(never)]
    fn deform(&self, joints: &mut [Affine3], weights: &mut [f32]) {
        if joints.is_empty() && weights.is_empty() {
            return;
        }
        let mut posed_joints = 0;
        let shown = (0..).zip(self.nodes()).filter(|(_, node)| node.shown);
        for part in shown.filter_map(|(index, _)| self.part(index)) {
            let asset = &part.model.asset;
            // Nodes that share their joints follow one another.
            let own = part.joints();
            if !own.is_empty() && own.end > posed_joints {
                posed_joints = own.end;
                let (nodes, inverse_binds) = asset.joints(part.record);
                let own = joints.get_mut(own).unwrap_or_default();
                for ((joint, &node), inverse_bind) in own.iter_mut().zip(nodes).zip(inverse_binds) {
                    *joint = self.place_in_model(part.root, node).times(inverse_bind);
                }
            }
            let now = self.weights.get(part.weights()).unwrap_or_default();
            let changes = now.iter().zip(asset.weights(part.record)).map(|(now, rest)| now - rest);
            let own = weights.get_mut(part.weights()).unwrap_or_default();
            own.iter_mut().zip(changes).for_each(|(to, change)| *to = if change.is_finite() { change } else { 0.0 });
        }
    }
}

impl<'f, 'a: 'f, P: Profile> Posed<'_, 'f, 'a, P> {
    /// The node and the part of everything that is shown, without the merged copies of any.
    pub fn shown(&self) -> impl Iterator<Item = [u32; 2]> {
        (0..).zip(self.scene.nodes()).filter(|(_, node)| node.shown).flat_map(|(index, node)| {
            let parts = match (node.content, self.scene.part(index)) {
                (Content::Mesh(..), _) => 0..1,
                (_, Some(part)) if !part.record.is(standing::STAND_IN) => part.model.asset.part_numbers(part.record),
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
            let mirrored = joints.first().map_or(node.mirrored, mirrors);
            let draw = Draw::new(mesh).with_flipped_winding(mirrored);
            if joints.is_empty() { draw.at(node.world.to_floats()) } else { draw.with_joints(joints) }
        };
        if let Content::Mesh(mesh, pipelines, surface) = node.content {
            let draw = place(mesh, &[]);
            return Ok(Item { draw, pipelines, material: 0, surface, morphed: false, joint_boxes: &[] });
        }
        let owner = self.scene.part(index).ok_or(LOST)?;
        let (part, mesh) = owner.model.part(part)?;
        let material = owner.model.asset.materials().get(part.material as usize).ok_or(LOST)?;
        let joints = self.joints.get(owner.joints()).filter(|_| part.has(attribute::JOINTS));
        let extension = owner.model.asset.extension(part);
        let weights = self.weights.get(owner.weights()).filter(|_| extension.target_reaches.len > 0);
        Ok(Item {
            draw: place(mesh, joints.unwrap_or_default()).with_morph_weights(weights.unwrap_or_default()),
            pipelines: &owner.model.pipelines,
            material: part.material as usize,
            surface: Surface {
                layer: if material.is(look::BLENDED) { Layer::Translucent } else { Layer::Opaque },
                culled: (!material.is(look::DOUBLE_SIDED)).then_some(Winding::Clockwise),
                commands: 1,
            },
            morphed: part.has_float_targets(),
            joint_boxes: owner.model.asset.values(extension.joint_boxes),
        })
    }

    /// The item with its morph targets of floats blended.
    pub fn finished(&self, [index, part]: [u32; 2], scratch: &mut Scratch<'f>) -> Result<Item<'f, P>, Error> {
        let mut item = self.item([index, part])?;
        if let Some(owner) = self.scene.part(index).filter(|_| item.morphed) {
            let (asset, (part, mesh)) = (&owner.model.asset, owner.model.part(part)?);
            let weights = self.weights.get(owner.weights()).unwrap_or_default();
            let morphed = scratch.morph(asset, part, mesh, weights);
            item.draw.mesh =
                morphed.ok_or(Error::State("morph targets need `Scratch::with_meshes`, as `Needs` counts"))?;
        }
        Ok(item)
    }
}

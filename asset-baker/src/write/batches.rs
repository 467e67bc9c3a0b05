//! The draws of the rest pose.

use std::collections::HashMap;

use glam::Affine3;
use tilebeam_core::asset::format::{self, Batch, NONE, attribute, look};

use super::{Stage, Writer};
use crate::model::Model;

/// Gives the opaque batches and the translucent ones. All opaque instances of a part share a batch, so that RAM does not
/// grow with them. Each translucent one has its own, to be sorted by.
pub fn write(
    writer: &mut Writer,
    model: &Model,
    stage: &Stage,
    meshes: &[format::Mesh],
    parts: &[format::Part],
    materials: &[format::Material],
) -> [Vec<Batch>; 2] {
    let mut lists: [Vec<(Batch, Vec<Affine3>)>; 2] = Default::default();
    let mut shared = HashMap::new();
    for (node, world) in model.nodes.iter().zip(&stage.worlds) {
        let Some(mesh) = node.mesh.map(|mesh| &meshes[mesh]) else { continue };
        for index in mesh.first_part..mesh.first_part + mesh.part_count {
            let part = &parts[index as usize];
            // Joints alone place a skinned part.
            let skin = node.skin.filter(|_| part.attributes & attribute::JOINTS != 0);
            let first_joint = skin.map(|skin| &model.skins[skin]).map(|skin| (skin.joints[0], skin.inverse_binds[0]));
            let facing = first_joint.map_or(*world, |(joint, bind)| stage.worlds[joint] * bind.as_daffine3());
            let batch = Batch {
                part: index,
                skin: skin.map_or(NONE, |skin| skin as u32),
                mirrored: (facing.matrix3.determinant() < 0.0).into(),
                transforms: format::Span::default(),
            };
            let translucent = materials[part.material as usize].flags & look::BLENDED != 0;
            let list = &mut lists[usize::from(translucent)];
            let at = if translucent {
                list.len()
            } else {
                *shared.entry((index, skin, batch.mirrored)).or_insert(list.len())
            };
            if at == list.len() {
                list.push((batch, Vec::new()));
            }
            list[at].1.push(if skin.is_some() { Affine3::IDENTITY } else { world.as_affine3() });
        }
    }
    lists.map(|list| {
        list.iter().map(|(batch, transforms)| Batch { transforms: writer.shared(transforms), ..*batch }).collect()
    })
}

//! A few poses from a model's clips, in which to try a skinned mesh.

use glam::{DAffine3, DVec3, Quat, Vec3};
use tilebeam_core::asset::format;

use crate::model::{Channel, Clip, Model, Node, Primitive};

/// How many poses are taken from all clips together.
const POSES: usize = 12;

/// The world transforms of the nodes at rest, and then in each of some poses that are spread over the clips.
/// Fails if a clip mirrors a node, which a few poses might miss.
pub fn samples(model: &Model) -> Option<Vec<Vec<DAffine3>>> {
    let sample = |number: usize| {
        // The whole part picks a clip, and the fraction a time in it.
        let along = (number as f32 + 0.5) / POSES as f32 * model.clips.len() as f32;
        let clip = model.clips.get(along as usize)?;
        Some(Model { nodes: posed_nodes(model, clip, along.fract()), ..Model::default() }.worlds())
    };
    (!any_clip_mirrors(model)).then(|| [model.worlds()].into_iter().chain((0..POSES).filter_map(sample)).collect())
}

/// The nodes at the last keys before a share of a clip's length.
fn posed_nodes(model: &Model, clip: &Clip, share: f32) -> Vec<Node> {
    let length = clip.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    let mut nodes = model.nodes.clone();
    for channel in &clip.channels {
        let node = &mut nodes[channel.node];
        match (channel.property, value_before(channel, share * length)) {
            (format::Channel::TRANSLATION, &[x, y, z]) => node.translation = Vec3::new(x, y, z).as_dvec3(),
            (format::Channel::SCALE, &[x, y, z]) => node.scale = Vec3::new(x, y, z).as_dvec3(),
            (format::Channel::ROTATION, &[x, y, z, w]) => {
                node.rotation = Quat::from_xyzw(x, y, z, w).as_dquat().normalize();
            }
            _ => {}
        }
    }
    nodes
}

fn value_before(channel: &Channel, time: f32) -> &[f32] {
    let key = channel.times.partition_point(|&start| start <= time).saturating_sub(1);
    // A cubic key's value lies between its two tangents.
    let (per_key, place) = if channel.interpolation == format::Channel::CUBIC { (3, 1) } else { (1, 0) };
    let width = channel.values.len() / (per_key * channel.times.len()).max(1);
    channel.values.chunks(width.max(1)).nth(key * per_key + place).unwrap_or_default()
}

/// Whether any clip gives a node a negative scale, which turns what it moves inside out.
fn any_clip_mirrors(model: &Model) -> bool {
    let mirrors = |channel: &Channel| {
        channel.property == format::Channel::SCALE
            && channel.times.iter().any(|&time| value_before(channel, time).iter().any(|&scale| scale < 0.0))
    };
    model.clips.iter().flat_map(|clip| &clip.channels).any(mirrors)
}

/// Where `joints` put a skinned primitive's `positions`.
pub fn skinned(primitive: &Primitive, positions: &[Vec3], joints: &[DAffine3]) -> Vec<DVec3> {
    let place = |(at, position): (usize, &Vec3)| {
        let influences = primitive.joints[at].into_iter().zip(primitive.weights[at].as_dvec4().to_array());
        let moved =
            |(joint, weight): (u16, f64)| joints[usize::from(joint)].transform_point3(position.as_dvec3()) * weight;
        influences.filter(|&(_, weight)| weight != 0.0).map(moved).sum()
    };
    positions.iter().enumerate().map(place).collect()
}

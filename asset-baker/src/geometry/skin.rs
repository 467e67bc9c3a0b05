//! Packing a skin: each vertex's joints and weights in 8 bytes, and the bounds that a posed part is culled by.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec4};
use tilebeam_core::Grid;
use tilebeam_core::asset::format::JointBox;

use super::cluster::Patch;
use crate::model::{Extent, Primitive};

/// A packed weight is a number of these.
const WHOLE_WEIGHT: f32 = 256.0;
/// The most joints that a cluster can be culled by.
pub const MAX_CLUSTER_JOINTS: usize = 7;

/// The joints that move a vertex. It has none if the primitive has no skin.
pub fn joints_of(primitive: &Primitive, vertex: u32) -> impl Iterator<Item = u16> + use<> {
    let influences =
        primitive.joints.get(vertex as usize).copied().zip(primitive.weights.get(vertex as usize).copied());
    let pairs = influences.into_iter().flat_map(|(joints, weights)| joints.into_iter().zip(weights.to_array()));
    pairs.filter(|&(_, weight)| weight > 0.0).map(|(joint, _)| joint)
}

/// Whether a byte can name each joint that a primitive uses.
pub fn can_pack(primitive: &Primitive) -> bool {
    (0..primitive.joints.len() as u32).flat_map(|vertex| joints_of(primitive, vertex)).all(|joint| joint <= 255)
}

/// Rounds the weights to what packing keeps of them. Each joint is then named once, the heaviest first, and a weight
/// too small to store names joint 0. Vertices that will be stored alike are then equal, and weld.
pub fn round_weights(primitive: &mut Primitive) {
    for (joints, weights) in primitive.joints.iter_mut().zip(&mut primitive.weights) {
        let mut shares = (*weights * (WHOLE_WEIGHT / weights.element_sum())).to_array();
        for later in 1..4 {
            if let Some(first) = joints[..later].iter().position(|&joint| joint == joints[later]) {
                shares[first] += std::mem::take(&mut shares[later]);
            }
        }
        // Rounding down leaves a few units over, which go to those that lost most.
        let mut units = shares.map(libm::floorf);
        let mut by_loss = [0, 1, 2, 3];
        by_loss.sort_by(|&a, &b| (shares[b] - units[b]).total_cmp(&(shares[a] - units[a])));
        let left_over = WHOLE_WEIGHT - units.iter().sum::<f32>();
        by_loss.iter().take(left_over as usize).for_each(|&at| units[at] += 1.0);

        let mut pairs = [0, 1, 2, 3].map(|at| (if units[at] > 0.0 { joints[at] } else { 0 }, units[at]));
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        *joints = pairs.map(|(joint, _)| joint);
        *weights = Vec4::from(pairs.map(|(_, units)| units / WHOLE_WEIGHT));
    }
}

/// A vertex's joints and then its rounded weights, of which the first is stored less one so that 256 fits a byte.
pub fn influences(primitive: &Primitive, vertex: u32) -> Option<[[u8; 4]; 2]> {
    let joints = primitive.joints.get(vertex as usize)?.map(|joint| joint as u8);
    let weights = primitive.weights[vertex as usize] * WHOLE_WEIGHT - Vec4::X;
    Some([joints, weights.to_array().map(|weight| weight as u8)])
}

/// A count and then the joints that move a cluster; or zeros, if they are too many.
pub fn cluster_joints(primitive: &Primitive, patch: &Patch) -> [u8; 1 + MAX_CLUSTER_JOINTS] {
    let joints: BTreeSet<u16> = patch.vertices.iter().flat_map(|&vertex| joints_of(primitive, vertex)).collect();
    let mut list = [0; 1 + MAX_CLUSTER_JOINTS];
    if joints.len() <= MAX_CLUSTER_JOINTS {
        list[0] = joints.len() as u8;
        list[1..].iter_mut().zip(joints).for_each(|(to, joint)| *to = joint as u8);
    }
    list
}

/// For each joint that a primitive uses, the box around the vertices that it moves. `points` are in steps of `grid`.
pub fn joint_boxes(primitive: &Primitive, points: &[DVec3], grid: Grid) -> Vec<JointBox> {
    let mut extents: BTreeMap<u16, Extent> = BTreeMap::new();
    for (vertex, &point) in (0..).zip(points) {
        joints_of(primitive, vertex).for_each(|joint| extents.entry(joint).or_insert(Extent::EMPTY).add(point));
    }
    let record = |(joint, extent): (u16, Extent)| JointBox { joint: joint.into(), bounds: super::bounds(extent, grid) };
    extents.into_iter().map(record).collect()
}

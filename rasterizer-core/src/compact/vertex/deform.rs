//! Packed positions that 16 bits no longer hold: fine ones, and those that morph targets or a skin move.

use super::VertexJob;
use super::bounds::Extent;
use super::context::ClusterExtent;
use super::copies::{self, Copies, WideSource, unit_normal};
use super::group::{MAX_VERTICES, Which};
use super::project;
use super::shared::Shared;
use super::skin::{self, Skin};
use super::space::Space;
use super::transform::Transform;
use crate::input::Eye;
use crate::math::cast;
use crate::math::fixed::from_float;
use crate::math::scaled::leading_zeros;
use crate::{Cluster, Draw, PackedVertices};

pub static DEFORMED: WideSource = WideSource {
    space,
    extent,
    read,
    copy: copies::copy_and_fill,
    apply: Transform::apply_once,
    classify: super::clipping::classify_in_floats,
    project: project::wide,
};

/// The fraction bits of a position in steps from the grid's centre, before it is skinned.
pub const STEP_BITS: u32 = 8;

/// Each morph target's number and its weight, which has 12 fraction bits, unless that is 0.
#[inline(always)]
fn weights(draw: &Draw, packed: &PackedVertices) -> impl Iterator<Item = (usize, i32)> {
    let weights = draw.morph_weights.iter().take(packed.targets.reaches.len() / 2);
    let fixed = weights.map(|weight| (from_float(*weight, 13).clamp(-0xffff, 0xffff) + 1) >> 1);
    fixed.enumerate().filter(|&(_, weight)| weight != 0)
}

/// How many steps the draw's morph targets can move a vertex.
#[inline(never)]
fn morph_reach(draw: &Draw, packed: &PackedVertices) -> u32 {
    let reaches: &[u16] = cast(packed.targets.reaches);
    weights(draw, packed).fold(0u32, |sum, (target, weight)| {
        let reach = u32::from(reaches.get(target).copied().unwrap_or(0));
        (sum + ((reach * weight.unsigned_abs()) >> (12 - packed.targets.shift)) + 1).min(1 << 22)
    })
}

/// How many times the grid has to be doubled to hold what morph targets make of it. It is at most 8.
#[inline(always)]
fn doublings(reach: u32) -> u32 {
    17 - leading_zeros(0x7fff + reach)
}

fn space(draw: &Draw, shared: &mut Shared) -> Space {
    let mut space = Space::of_grid(&draw.mesh.grid);
    let Some(packed) = &draw.mesh.packed else { return space };
    let doublings = doublings(morph_reach(draw, packed));
    if packed.is_skinned_by(draw) {
        return skin::prepare(draw, &space, doublings, shared);
    }
    for half in &mut space.half {
        half.exponent += doublings as i32;
    }
    space
}

fn extent(draw: &Draw, shared: &Shared, transform: &Transform, cluster: &Cluster, eye: Option<&Eye>) -> ClusterExtent {
    let Some(packed) = &draw.mesh.packed else { return ClusterExtent::Unknown };
    let reach = morph_reach(draw, packed);
    let radius = u32::from(cluster.radius) + reach;
    // Morph targets turn triangles, so the cone no longer holds.
    let eye = eye.filter(|_| reach == 0);
    let (center, radius) = if packed.is_skinned_by(draw) {
        let joints = draw.mesh.cluster_number(cluster).and_then(|at| packed.cluster_joints.as_chunks::<8>().0.get(at));
        let Some(joints) = joints.and_then(|[count, joints @ ..]| joints.get(..usize::from(*count))) else {
            return ClusterExtent::Unknown;
        };
        match Skin::new(draw, shared).sphere(cluster, radius, joints, eye) {
            Ok(sphere) => sphere,
            Err(known) => return known,
        }
    } else if eye.is_some_and(|eye| cluster.faces_away(eye)) {
        return ClusterExtent::FacesAway;
    } else {
        let doublings = doublings(reach);
        (each!(3, |i| (i32::from(cluster.center[i]) - 0x8000) << 16 >> doublings), (radius >> doublings) + 1)
    };
    if radius > 1 << 16 {
        return ClusterExtent::Unknown;
    }
    ClusterExtent::Within(Extent::of_sphere(transform, &transform.apply_once(&center), radius))
}

fn read(job: &VertexJob, which: Which, copies: &mut Copies) {
    let draw = &job.command.draw;
    let Some(packed) = &draw.mesh.packed else { return };
    let count = which.len().min(MAX_VERTICES);
    let has_normals = job.plan.needs_normals && job.command.route.integer_shading;
    let normalize = job.plan.state.lighting.normalize;

    which.for_each(packed.positions, &mut copies.positions, |steps: &[u16; 3], to| {
        *to = each!(3, |i| (i32::from(steps[i]) - 0x8000) << STEP_BITS);
    });
    which.for_each(packed.fine_positions, &mut copies.positions, |fractions: &[u8; 3], to| {
        *to = each!(3, |i| to[i] + i32::from(fractions[i]));
    });
    let reach = morph_reach(draw, packed);
    if reach != 0 {
        morph(draw, packed, which, has_normals, copies);
    }
    if reach != 0 && has_normals && normalize {
        for normal in &mut copies.normals[..count] {
            *normal = unit_normal(each!(3, |i| normal[i].into()));
        }
    }
    if packed.is_skinned_by(draw) {
        return Skin::new(draw, &job.shared).apply(packed, which, has_normals.then_some(normalize), copies);
    }
    let shift = 16 - STEP_BITS - doublings(reach);
    for position in &mut copies.positions[..count] {
        // The least x marks a vertex that is beyond the space.
        *position = each!(3, |i| (position[i] << shift).max(-i32::MAX));
    }
}

#[inline(never)]
fn morph(draw: &Draw, packed: &PackedVertices, which: Which, has_normals: bool, copies: &mut Copies) {
    let (targets, count) = (&packed.targets, packed.len());
    for (target, weight) in weights(draw, packed) {
        let own = |changes: &'_ [u8], size: usize| -> core::ops::Range<usize> {
            let start = (target * count * size).min(changes.len());
            start..(start + count * size).min(changes.len())
        };
        which.for_each(
            &targets.positions[own(targets.positions, 6)],
            &mut copies.positions,
            |change: &[i16; 3], to| {
                *to = each!(3, |i| to[i]
                    .wrapping_add((i32::from(change[i]) * weight) >> (12 - STEP_BITS) << targets.shift));
            },
        );
        if has_normals {
            // A stored change of 127 adds 2.
            let weight = (weight * 258) >> 4;
            which.for_each(&targets.normals[own(targets.normals, 3)], &mut copies.normals, |change: &[i8; 3], to| {
                *to = each!(3, |i| {
                    (i32::from(to[i]) + ((i32::from(change[i]) * weight) >> 8)).clamp(-0x7fff, 0x7fff) as i16
                });
            });
        }
    }
}

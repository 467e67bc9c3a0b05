//! Packed positions that 16 bits no longer hold: fine ones, and those that morph targets or a skin move.

use super::VertexJob;
use super::bounds::Extent;
use super::context::ClusterExtent;
use super::copies::{self, Copies, WideSource};
use super::group::{MAX_VERTICES, Which};
use super::project;
use super::shared::Shared;
use super::skin::{self, Skin};
use super::space::Space;
use super::transform::Transform;
use crate::input::Eye;
use crate::math::scaled::leading_zeros;
use crate::{Cluster, Draw, PackedVertices};

/// For positions that only move.
pub static DEFORMED: WideSource = WideSource {
    space,
    extent,
    read,
    copy: copies::copy_and_fill,
    is_narrow: true,
    apply: Transform::apply_moved,
    project: project::moved,
};

/// For positions with lower bits, which the error of a narrow matrix would swamp.
pub static FINE: WideSource =
    WideSource { is_narrow: false, apply: Transform::apply_wide, project: project::fine, ..DEFORMED };

/// The fraction bits of a position in steps from the grid's centre, before it is skinned.
pub const STEP_BITS: u32 = 8;

/// How many steps the draw's morph targets can move a vertex.
#[inline(always)]
fn morph_reach(draw: &Draw, packed: &PackedVertices) -> u32 {
    packed.targets.code.0.map_or(0, |code| (code.reach)(draw, packed))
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
        let center = each!(3, |i| (((i32::from(cluster.center[i]) - 0x8000) >> doublings) + 0x8000) as u16);
        (center, (radius >> doublings) + 3)
    };
    if radius > 1 << 16 {
        return ClusterExtent::Unknown;
    }
    let Some(source) = packed.deformer.0 else { return ClusterExtent::Unknown };
    let center = (source.apply)(transform, &each!(3, |i| (i32::from(center[i]) - 0x8000) << 16));
    ClusterExtent::Within(Extent::of_sphere(transform, &center, radius))
}

fn read(job: &VertexJob, which: Which, copies: &mut Copies) {
    let draw = &job.command.draw;
    let Some(packed) = &draw.mesh.packed else { return };
    let count = which.len().min(MAX_VERTICES);
    let has_normals = job.plan.needs_normals && job.command.route.integer_shading;
    let normalize = has_normals.then_some(job.plan.state.lighting.normalize);

    which.for_each(packed.positions, &mut copies.positions, |steps: &[u16; 3], to| {
        *to = each!(3, |i| (i32::from(steps[i]) - 0x8000) << STEP_BITS);
    });
    which.for_each(packed.fine_positions, &mut copies.positions, |fractions: &[u8; 3], to| {
        *to = each!(3, |i| to[i] + i32::from(fractions[i]));
    });
    let reach = morph_reach(draw, packed);
    if let Some(code) = packed.targets.code.0.filter(|_| reach != 0) {
        (code.blend)(draw, packed, which, normalize, copies);
    }
    if packed.is_skinned_by(draw) {
        return Skin::new(draw, &job.shared).apply(packed, which, normalize, copies);
    }
    let shift = 16 - STEP_BITS - doublings(reach);
    for position in &mut copies.positions[..count] {
        *position = each!(3, |i| position[i] << shift);
    }
}

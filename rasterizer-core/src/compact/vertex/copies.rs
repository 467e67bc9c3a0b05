//! Groups that cannot be read in place: those of floats, of index lists, and those that move.
//!
//! Their attributes are copied as integers once for each vertex, and then take the same passes as a packed cluster.

use core::ops::Range;

use bytemuck::Zeroable;

use super::context::ClusterExtent;
use super::group::{Group, MAX_VERTICES, Normals, Positions, Which, WidePosition, element};
use super::records::Records;
use super::shared::Shared;
use super::space::Space;
use super::transform::{Projection, Transform};
use super::{Shader, VertexJob};
use crate::input::{Assembler, Eye, Groups};
use crate::math::barrier;
use crate::math::unit::make_unit;
use crate::{Cluster, ClusterTriangle, Draw, PackedVertices};

/// The code for one kind of positions that 16 bits do not hold.
pub(crate) struct WideSource {
    /// The space that they lie in.
    pub(super) space: fn(&Draw, &mut Shared) -> Space,
    pub(super) extent: fn(&Draw, &Shared, &Transform, &Cluster, Option<&Eye>) -> ClusterExtent,
    /// Sets the positions, and moves the normals that are already there.
    pub(super) read: fn(&VertexJob, Which, &mut Copies),
    pub(super) copy: fn(&mut VertexJob, &Shader),
    /// Whether weights of 16 bits are enough for them.
    pub(super) is_narrow: bool,
    /// The matrix times a position.
    pub(super) apply: fn(&Transform, &WidePosition) -> [i32; 4],
    pub(super) project: fn(&Transform, &Projection, &[WidePosition], &mut Records, &mut [u16]) -> bool,
}

#[derive(Zeroable)]
pub struct Copies {
    pub positions: [WidePosition; MAX_VERTICES],
    /// With 14 fraction bits.
    pub normals: [[i16; 3]; MAX_VERTICES],
    pub colors: [[u8; 4]; MAX_VERTICES],
    pub has_colors: bool,
}

/// Runs the stage for a cluster or a run of indices.
#[inline(never)]
pub(super) fn copy_and_fill(job: &mut VertexJob, shader: &Shader) {
    if let Some((cluster, triangles)) = job.groups.cluster(job.group) {
        let (first, count) = job.groups.vertices(cluster);
        copy_vertices(job, shader, Which::Run { first, count }, triangles);
    } else if let Some(streams) = shader.passes.streams {
        (streams.assemble)(job, shader);
    }
}

/// Finds the distinct vertices of a run of indices.
#[inline(never)]
pub(super) fn assemble_and_fill(job: &mut VertexJob, shader: &Shader) {
    let mut assembler = Assembler::<MAX_VERTICES>::EMPTY;
    let mut primitives = heapless::Vec::<_, MAX_VERTICES>::new();
    if let Some(positions) = job.groups.plain_triangles(job.group) {
        assemble_list(&job.groups, positions, &mut assembler, &mut primitives);
    } else {
        job.groups.assemble(job.group, &mut assembler, |places| {
            _ = primitives.push(ClusterTriangle::new(each!(3, |k| places[k] as u8)))
        });
    }
    copy_vertices(job, shader, Which::List(&assembler.vertices[..assembler.len]), &primitives);
}

/// A run of a triangle list has no more indices than a group has room for vertices, so a repeat that goes unnoticed only
/// costs time. A small table therefore takes the place of a search.
#[inline(never)]
fn assemble_list(
    groups: &Groups,
    positions: Range<u32>,
    assembler: &mut Assembler<MAX_VERTICES>,
    triangles: &mut heapless::Vec<ClusterTriangle, MAX_VERTICES>,
) {
    // The place of the latest vertex whose number ends in each six bits.
    let mut latest = [0u8; 64];
    let (mut corners, mut corner) = ([0; 3], 0);
    for position in positions {
        let vertex = groups.vertex(position) as i32;
        let place = &mut latest[vertex as usize & 63];
        if assembler.len == 0 || assembler.vertices[usize::from(*place) % MAX_VERTICES] != vertex {
            *place = assembler.len as u8;
            assembler.vertices[assembler.len % MAX_VERTICES] = vertex;
            assembler.len += 1;
        }
        corners = [corners[1], corners[2], *place];
        corner += 1;
        if corner == 3 {
            _ = triangles.push(ClusterTriangle::new(corners));
            corner = 0;
        }
    }
}

#[inline(never)]
fn copy_vertices(job: &mut VertexJob, shader: &Shader, which: Which, primitives: &[ClusterTriangle]) {
    let (command, count) = (job.command, which.len().min(MAX_VERTICES));
    let (route, mesh) = (&command.route, command.draw.mesh);
    let mut copies = Copies::zeroed();
    let mut in_integers = route.integer_shading;
    if in_integers {
        if let Some(packed) = &mesh.packed {
            copy_packed(packed, which, job.plan.needs_normals, &mut copies);
        }
        if let Some(streams) = shader.passes.streams.filter(|_| super::route::has_streams(mesh)) {
            in_integers = (streams.read)(job, which, &mut copies);
        }
    }
    let mut steps = heapless::Vec::<[u16; 3], MAX_VERTICES>::new();
    let positions = if let Some(source) = route.wide {
        job.shared.place(command, job.instance);
        (source.read)(job, which, &mut copies);
        Positions::Wide(&copies.positions[..count])
    } else {
        if let Some(packed) = &mesh.packed {
            for at in 0..count {
                _ = steps.push(element(packed.positions, which.get(at)));
                barrier();
            }
        }
        Positions::Packed(&steps)
    };
    let colors = &copies.colors[..if copies.has_colors { count } else { 0 }];
    let group = Group { which, cluster: None, positions, normals: Normals::Wide(&copies.normals[..count]), colors };
    job.fill(shader, &group, in_integers, primitives);
}

#[inline(always)]
fn copy_packed(packed: &PackedVertices, which: Which, needs_normals: bool, copies: &mut Copies) {
    if needs_normals {
        which.for_each(packed.normals, &mut copies.normals, |normal: &[i8; 3], to| {
            *to = each!(3, |i| (i32::from(normal[i]) * Normals::PACKED_SCALE) as i16);
        });
    }
    copies.has_colors = !packed.colors.is_empty();
    if copies.has_colors {
        which.for_each(packed.colors, &mut copies.colors, |color, to| *to = *color);
    }
}

/// A vector whose parts are within `2^15`, as a normal of length 1.
#[inline(always)]
pub fn unit_normal(mut vector: [i32; 3]) -> [i16; 3] {
    make_unit(&mut vector);
    each!(3, |i| vector[i] as i16)
}

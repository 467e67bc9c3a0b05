//! From indices to primitives.

use glam::{Vec3, Vec4};
use tilebeam_core::Topology;

use crate::scene::{CUT, Call, Vertex};

/// Each primitive's one, two or three vertices, the provoking one first.
pub(super) fn primitives(call: &Call) -> Vec<Vec<Vertex>> {
    let geometry = &call.geometry;
    let whole = geometry.indices.as_ref().map_or(geometry.vertices.len(), Vec::len);
    let [start, count] = call.range.unwrap_or([0, whole as u32]);
    let index = |k: u32| match &geometry.indices {
        Some(indices) => Some(indices.get(k as usize).copied().unwrap_or(0)).filter(|&index| index != CUT),
        None => Some(k),
    };
    let order: Vec<_> = (0..count).map(|k| index(start.wrapping_add(k))).collect();
    let mut primitives = Vec::new();
    for run in order.split(Option::is_none) {
        let run: Vec<_> =
            run.iter().flatten().map(|index| fetch(call, index.wrapping_add_signed(call.base_vertex))).collect();
        let whole = (0..).map_while(|i| corners(geometry.topology, i).iter().map(|&k| run.get(k).copied()).collect());
        primitives.extend(whole);
    }
    primitives
}

fn corners(topology: Topology, i: usize) -> Vec<usize> {
    match topology {
        Topology::PointList => vec![i],
        Topology::LineList => vec![2 * i, 2 * i + 1],
        Topology::LineStrip => vec![i, i + 1],
        Topology::TriangleList => vec![3 * i, 3 * i + 1, 3 * i + 2],
        Topology::TriangleStrip if i.is_multiple_of(2) => vec![i, i + 1, i + 2],
        Topology::TriangleStrip => vec![i, i + 2, i + 1],
        Topology::TriangleFan => vec![i + 1, i + 2, 0],
        other => panic!("the reference has no topology {other:?}"),
    }
}

/// Past the end, each part that the vertices have is zeros.
fn fetch(call: &Call, index: u32) -> Vertex {
    let vertices = &call.geometry.vertices;
    vertices.get(index as usize).copied().unwrap_or_else(|| {
        let like = vertices[0];
        Vertex {
            position: if like.pretransformed { Vec4::ZERO } else { Vec4::W },
            pretransformed: like.pretransformed,
            normal: like.normal.and(Some(Vec3::ZERO)),
            diffuse: like.diffuse.and(Some(Vec4::ZERO)),
            specular: like.specular.and(Some(Vec4::ZERO)),
            coordinates: like.coordinates.map(|set| set.and(Some(Vec3::ZERO))),
            skin: like.skin.and(Some([Vec4::ZERO; 2])),
        }
    })
}

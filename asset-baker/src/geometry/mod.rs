//! Turning meshes into the arrays of a `.tbm` file.

mod cluster;
mod cone;
mod prepare;
mod simplify;
mod vertices;

use bytemuck::cast_slice;
use glam::{DVec3, Vec3};
use tilebeam_core::asset::format;
use tilebeam_core::{Cluster, ClusterTriangle, Grid, Topology};

use crate::Baker;
use crate::model::{Alpha, Extent, Mesh, Model, Primitive};
use cluster::Patch;
use vertices::CoordinateGrid;

/// A part's record, whose material is still the model's and whose spans are empty, with what they will hold.
#[derive(Default)]
pub struct Part {
    pub record: format::Part,
    pub vertices: Vec<u8>,
    pub normals: Vec<u8>,
    pub coordinates: Vec<u8>,
    pub colors: Vec<u8>,
    pub clusters: Vec<Cluster>,
    pub indices: Vec<u8>,
    pub targets: Vec<u8>,
}

/// The parts of each mesh. `progress` is told the share of the work that is done.
pub fn bake(model: &Model, baker: &Baker, progress: &mut dyn FnMut(f32)) -> Vec<Vec<Part>> {
    let total = model.triangle_count();
    let budget = baker.triangles.filter(|&budget| budget < total);
    let keep = |triangles: usize| budget.map_or(triangles, |budget| (triangles as u64 * budget / total) as usize);
    let primitives = model.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let (work, mut done) = (primitives.map(|primitive| keep(primitive.triangles().len())).sum::<usize>(), 0);
    let mut advance = |triangles| {
        done += triangles;
        progress(done as f32 / work as f32);
    };
    let bake_mesh = |mesh: &Mesh| {
        let prepared = mesh.primitives.iter().map(|primitive| prepare(model, baker, mesh, primitive, &keep));
        let primitives: Vec<Primitive> = prepared.filter(|primitive| !primitive.indices.is_empty()).collect();
        // One grid for the whole mesh, so that its parts share their border vertices exactly.
        let positions = primitives.iter().flat_map(|primitive| &primitive.positions);
        let [min, max] = Extent::around(positions.map(|position| position.as_dvec3())).corners();
        let grid = Grid::around(min.as_vec3(), max.as_vec3());
        primitives.iter().map(|primitive| encode(model, baker, primitive, grid, &mut advance)).collect()
    };
    model.meshes.iter().map(bake_mesh).collect()
}

fn is_rigid(primitive: &Primitive) -> bool {
    primitive.joints.is_empty() && primitive.targets.is_empty()
}

fn prepare(model: &Model, baker: &Baker, mesh: &Mesh, source: &Primitive, keep: &dyn Fn(usize) -> usize) -> Primitive {
    let (material, mut primitive) = (&model.materials[source.material], source.clone());
    prepare::strip(&mut primitive, material);
    let triangles = primitive.triangles().len();
    if keep(triangles) < triangles {
        primitive = simplify::simplify(&prepare::weld(&primitive), keep(triangles));
    }
    if prepare::needs_flat_normals(&primitive, material) {
        primitive = prepare::shade_flat(&primitive);
    }
    prepare::apply_rest_weights(&mut primitive, &mesh.weights);
    if !baker.lossless && is_rigid(&primitive) {
        // Normals that will be stored alike should weld.
        let snapped = |normal: Vec3| Vec3::from(vertices::quantize_normal(normal).map(f32::from)) / 127.0;
        primitive.normals.iter_mut().for_each(|normal| *normal = snapped(*normal));
    }
    prepare::weld(&primitive)
}

fn encode(model: &Model, baker: &Baker, primitive: &Primitive, grid: Grid, progress: &mut dyn FnMut(usize)) -> Part {
    let material = &model.materials[primitive.material];
    let images =
        [material.color_map, material.emissive_map].into_iter().flatten().map(|map| &model.images[map.image].image);
    let texels =
        images.map(|image| image.width.max(image.height)).max().unwrap_or(1).min(baker.largest_texture().into());
    let packing = CoordinateGrid::around(primitive, texels).filter(|_| !baker.lossless && is_rigid(primitive));

    let (origin, step) = (grid.origin.as_dvec3(), f64::from(grid.step));
    let in_steps = |position: &Vec3| {
        let steps = (position.as_dvec3() - origin) / step;
        if packing.is_some() { steps.round().min(DVec3::splat(65535.0)) } else { steps }
    };
    let points: Vec<DVec3> = primitive.positions.iter().map(in_steps).collect();
    let [min, max] = Extent::around(points.iter().copied()).corners();
    let mut part = Part::default();
    part.record = format::Part {
        material: primitive.material as u32,
        topology: format::encode(&format::TOPOLOGIES, primitive.topology).expect("loaders make lists"),
        attributes: vertices::attributes(primitive),
        bounds: [min - 1.0, max + 1.0].map(|steps| (origin + steps * step).as_vec3()),
        grid_origin: grid.origin,
        grid_step: grid.step,
        ..part.record
    };

    // Morphing would break a cluster's bounds.
    let order = if primitive.topology != Topology::TriangleList || !primitive.targets.is_empty() {
        store_indices(&mut part, primitive);
        (0..points.len() as u32).collect()
    } else {
        let patches = if material.alpha == Alpha::Blend {
            cluster::in_order(primitive.triangles())
        } else {
            cluster::grown(
                primitive.triangles(),
                &points.iter().map(|point| point.as_vec3()).collect::<Vec<_>>(),
                progress,
            )
        };
        store_clusters(&mut part, &patches, primitive.triangles(), &points)
    };
    part.record.vertex_count = order.len() as u32;
    match packing {
        Some(coordinates) => vertices::pack(&mut part, primitive, &order, &points, coordinates),
        None => vertices::interleave(&mut part, primitive, &order),
    }
    part
}

fn store_indices(part: &mut Part, primitive: &Primitive) {
    // The highest 16-bit index is the cut.
    if primitive.positions.len() <= usize::from(u16::MAX) {
        part.record.index_size = 2;
        part.indices = primitive.indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect();
    } else {
        part.record.index_size = 4;
        part.indices = cast_slice(&primitive.indices).to_vec();
    }
}

/// Gives the vertices in the order that the clusters need them.
fn store_clusters(part: &mut Part, patches: &[Patch], triangles: &[[u32; 3]], points: &[DVec3]) -> Vec<u32> {
    let (mut order, mut stored, mut slots) = (Vec::new(), Vec::new(), vec![0; points.len()]);
    for patch in patches {
        let own = patch.triangles.iter().map(|&triangle| triangles[triangle as usize].map(|corner| corner as usize));
        part.clusters.push(Cluster {
            vertex_count: patch.vertices.len() as u8,
            triangle_count: patch.triangles.len() as u8,
            first_vertex: order.len() as u32,
            first_triangle: stored.len() as u32,
            ..cone::bounds(&own.clone().map(|corners| corners.map(|corner| points[corner])).collect::<Vec<_>>())
        });
        (0..).zip(&patch.vertices).for_each(|(slot, &vertex)| slots[vertex as usize] = slot);
        stored.extend(own.map(|corners| ClusterTriangle::new(corners.map(|corner| slots[corner]))));
        order.extend(&patch.vertices);
    }
    part.indices = cast_slice(&stored).to_vec();
    order
}

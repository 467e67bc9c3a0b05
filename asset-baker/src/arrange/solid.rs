//! Finding the double-sided meshes whose back faces cannot be seen from outside.
//!
//! Count along a ray from far away: up by one where it enters a front face, and down by one where it enters a back
//! face. If every edge is walked as often one way as the other, the mesh is closed, and the count depends only on where
//! the ray has got to. It is the *winding number* of that point: 0 outside, 1 inside, and 2 where two pieces overlap.
//! A back face can be the first that a ray meets only if the number behind it is -1. So the back faces of a closed
//! mesh are hidden if the number is nowhere negative. A negative region lies in front of the triangles that bound it,
//! so it is enough to look in front of each triangle, and in front of each line where two of them cross.

use std::collections::{BTreeSet, HashMap};

use glam::{DAffine3, DQuat, DVec3};

use super::boxes::{Bounds, BoxTree, Effort};
use super::poses;
use super::ties::clip_to_prism;
use crate::model::{Alpha, Model, Primitive};

/// No more triangles than this are tried in one model. Any others stay double-sided.
const MOST_TRIED: usize = 300_000;
/// Vertices this near, as a share of the mesh's size, are one. Exporters round the two sides of a seam differently.
const WELD: f64 = 1.0 / (1 << 20) as f64;
/// How far in front of a triangle the winding number is taken, as a share of the mesh's size: a step of its grid.
const STEP: f64 = 1.0 / (1 << 16) as f64;
/// The same for a skinned mesh in a pose. Every bent joint folds a sliver inside out, which is too thin to see.
const POSED_STEP: f64 = 1.0 / 200.0;

/// For each mesh, the double-sided materials whose back faces cannot be seen from outside it.
pub fn closed_materials(model: &Model) -> Vec<BTreeSet<usize>> {
    let mut judge = Judge { model, poses: None, triangles_left: MOST_TRIED };
    (0..model.meshes.len()).map(|mesh| judge.closed_materials(mesh)).collect()
}

struct Judge<'a> {
    model: &'a Model,
    /// They are worked out when the first skinned mesh needs them.
    poses: Option<Vec<Vec<DAffine3>>>,
    triangles_left: usize,
}

impl Judge<'_> {
    fn closed_materials(&mut self, mesh: usize) -> BTreeSet<usize> {
        let Model { meshes, materials, .. } = self.model;
        let is_opaque = |primitive: &&Primitive| materials[primitive.material].alpha == Alpha::Opaque;
        let opaque: Vec<_> = meshes[mesh].primitives.iter().filter(is_opaque).collect();
        let used = opaque.iter().map(|primitive| primitive.material);
        let mut double_sided: BTreeSet<_> = used.filter(|&material| materials[material].double_sided).collect();
        // Any weights may be given to morph targets, so nothing is known of the shapes that they make.
        if double_sided.is_empty() || !meshes[mesh].weights.is_empty() {
            return BTreeSet::new();
        }
        // A body of several materials is closed only as a whole. If the whole is not, one material may be.
        if !self.is_solid(mesh, &opaque) {
            double_sided.retain(|&material| {
                let own: Vec<_> = opaque.iter().copied().filter(|primitive| primitive.material == material).collect();
                own.len() < opaque.len() && self.is_solid(mesh, &own)
            });
        }
        double_sided
    }

    fn is_solid(&mut self, mesh: usize, primitives: &[&Primitive]) -> bool {
        let count = primitives.iter().map(|primitive| primitive.triangles().len()).sum();
        let Some(left) = self.triangles_left.checked_sub(count) else { return false };
        let positions = primitives.iter().flat_map(|primitive| &primitive.positions);
        let points: Vec<_> = positions.map(|position| position.as_dvec3()).collect();
        let triangles = welded(primitives, &points);
        if !is_closed(&triangles) {
            return false;
        }
        self.triangles_left = left;
        let shell = Shell::new(&points, &triangles);
        let is_rigid = primitives.iter().all(|primitive| primitive.joints.is_empty());
        shell.faces_outward(STEP)
            && shell.crosses_outward() == Some(true)
            && (is_rigid || self.stays_solid(mesh, primitives, &triangles))
    }

    /// Whether a skinned mesh is still solid in the poses of its clips.
    fn stays_solid(&mut self, mesh: usize, primitives: &[&Primitive], triangles: &[[usize; 3]]) -> bool {
        let model = self.model;
        if primitives.iter().any(|primitive| primitive.joints.is_empty()) || poses::any_clip_mirrors(model) {
            return false;
        }
        let skins: BTreeSet<_> =
            model.nodes.iter().filter(|node| node.mesh == Some(mesh)).filter_map(|node| node.skin).collect();
        let Some(left) = self.triangles_left.checked_sub(triangles.len() * skins.len()) else { return false };
        self.triangles_left = left;
        let is_solid = |joints: Vec<DAffine3>| {
            let posed =
                primitives.iter().flat_map(|primitive| poses::skinned(primitive, &primitive.positions, &joints));
            // The first joint tells the renderer whether the mesh is mirrored, and then its fronts are the other side.
            let mirror = joints.first().map_or(1.0, |joint| joint.matrix3.determinant().signum());
            let points: Vec<_> = posed.map(|point| point * mirror).collect();
            Shell::new(&points, triangles).faces_outward(POSED_STEP)
        };
        let poses = self.poses.get_or_insert_with(|| poses::samples(model));
        skins.iter().all(|&skin| poses.iter().all(|worlds| is_solid(model.skins[skin].pose(worlds))))
    }
}

/// The triangles of several primitives, as numbers of `points`, which are their positions in a row. Vertices that are
/// split only for their normals or texture coordinates become one.
fn welded(primitives: &[&Primitive], points: &[DVec3]) -> Vec<[usize; 3]> {
    let bounds = Bounds::around(points);
    let cell = bounds.size() * WELD;
    let mut first_at = HashMap::new();
    let mut triangles = Vec::new();
    let mut start = 0;
    for primitive in primitives {
        let weld = |at: usize| {
            // The odd offset keeps round numbers, such as a plane of symmetry, away from the borders of the cells.
            let place = ((points[start + at] - bounds.min) / cell + 0.382).to_array().map(|cells| cells as i32);
            // Two vertices stay together only if the same joints move them alike.
            let joints = primitive.joints.get(at).zip(primitive.weights.get(at)).map(|(joints, weights)| {
                let mut influences = [0, 1, 2, 3].map(|i| (joints[i], (weights[i] * 1024.0).round() as u16));
                influences.iter_mut().filter(|(_, weight)| *weight == 0).for_each(|(joint, _)| *joint = 0);
                influences.sort_unstable();
                influences
            });
            *first_at.entry((place, joints)).or_insert(start + at)
        };
        let numbers: Vec<_> = (0..primitive.positions.len()).map(weld).collect();
        triangles.extend(primitive.triangles().iter().map(|triangle| triangle.map(|corner| numbers[corner as usize])));
        start += numbers.len();
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}

/// Whether every edge is walked as often one way as the other.
fn is_closed(triangles: &[[usize; 3]]) -> bool {
    let mut forward: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let mut backward: Vec<_> = forward.iter().map(|&[from, to]| [to, from]).collect();
    forward.sort_unstable();
    backward.sort_unstable();
    !triangles.is_empty() && forward == backward
}

/// A closed mesh, ready for rays along +X.
struct Shell {
    triangles: Vec<[DVec3; 3]>,
    normals: Vec<DVec3>,
    tree: BoxTree,
    size: f64,
}

impl Shell {
    fn new(points: &[DVec3], triangles: &[[usize; 3]]) -> Self {
        // A slight, odd turn keeps the rays off the edges of a mesh that is built along the axes.
        let turn = DQuat::from_xyzw(0.003_141, 0.005_772, 0.002_718, 1.0).normalize();
        let points: Vec<_> = points.iter().map(|&point| turn * point).collect();
        let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|corner| points[corner])).collect();
        let boxes: Vec<_> = triangles.iter().map(|corners| Bounds::around(corners)).collect();
        Self {
            normals: triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero()).collect(),
            triangles,
            tree: BoxTree::new(&boxes),
            size: Bounds::around(&points).size(),
        }
    }

    /// Fails if that takes too much effort.
    fn winding_number(&self, point: DVec3, effort: &mut Effort) -> Option<i32> {
        let mut number = 0;
        for triangle in self.tree.touching(Bounds { min: point, max: point.with_x(f64::INFINITY) }) {
            effort.spend()?;
            let [a, b, c] = self.triangles[triangle].map(|corner| corner - point);
            // Seen along the ray, these are the areas between the point and each edge.
            let areas = [b.y * c.z - b.z * c.y, c.y * a.z - c.z * a.y, a.y * b.z - a.z * b.y];
            let distance = areas[0] * a.x + areas[1] * b.x + areas[2] * c.x;
            if areas.iter().all(|&area| area > 0.0) && distance > 0.0 {
                number += 1;
            } else if areas.iter().all(|&area| area < 0.0) && distance < 0.0 {
                number -= 1;
            }
        }
        Some(number)
    }

    /// Whether the winding number is 0 or more at `step` of the mesh's size in front of each triangle.
    fn faces_outward(&self, step: f64) -> bool {
        let mut effort = Effort::for_triangles(self.triangles.len());
        self.triangles.iter().zip(&self.normals).all(|(&[a, b, c], &normal)| {
            let in_front = (a + b + c) / 3.0 + normal * (step * self.size);
            normal == DVec3::ZERO || self.winding_number(in_front, &mut effort).is_some_and(|number| number >= 0)
        })
    }

    /// Whether it is 0 or more in front of each line where two triangles cross. Fails if that takes too much effort.
    fn crosses_outward(&self) -> Option<bool> {
        let mut effort = Effort::for_triangles(self.triangles.len());
        let step = STEP * self.size;
        for (first, corners) in self.triangles.iter().enumerate() {
            for second in self.tree.touching(Bounds::around(corners)).filter(|&second| second > first) {
                effort.spend()?;
                let Some(crossing) = self.crossing(first, second, step) else { continue };
                let in_front = crossing + (self.normals[first] + self.normals[second]).normalize_or_zero() * step;
                if self.winding_number(in_front, &mut effort)? < 0 {
                    return Some(false);
                }
            }
        }
        Some(true)
    }

    /// The middle of the line where one triangle passes through another, by more than `margin`.
    fn crossing(&self, first: usize, second: usize, margin: f64) -> Option<DVec3> {
        let [pierced, piercing] = [&self.triangles[first], &self.triangles[second]];
        let heights = piercing.map(|corner| (corner - pierced[0]).dot(self.normals[first]));
        if !heights.iter().any(|&height| height > margin) || !heights.iter().any(|&height| height < -margin) {
            return None;
        }
        let in_plane = |(from, to): (usize, usize)| {
            let crosses = (heights[from] > 0.0) != (heights[to] > 0.0);
            crosses.then(|| piercing[from].lerp(piercing[to], heights[from] / (heights[from] - heights[to])))
        };
        let line: Vec<_> = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(in_plane).collect();
        let inside = clip_to_prism(&line, pierced, self.normals[first], margin);
        (!inside.is_empty()).then(|| inside.iter().sum::<DVec3>() / inside.len() as f64)
    }
}

//! Telling whether a closed surface hides all its back faces from an eye outside it.
//!
//! Count along a ray from far away: up by one where it enters a front face, and down by one where it enters a back
//! face. If every edge is walked as often one way as the other, the mesh is closed, and the count depends only on where
//! the ray has got to. It is the *winding number* of that point: 0 outside, 1 inside, and 2 where two pieces overlap.
//! A back face can be the first that a ray meets only if the number behind it is -1. So the back faces of a closed
//! mesh are hidden if the number is nowhere negative. A negative region lies in front of the triangles that bound it,
//! so it is enough to look in front of each triangle, and in front of each line where two of them cross.

use glam::{DQuat, DVec3};

use super::boxes::{Bounds, BoxTree, Effort};
use super::ties::clip_to_prism;

/// A closed mesh, ready for rays along +X.
pub struct Shell {
    triangles: Vec<[DVec3; 3]>,
    normals: Vec<DVec3>,
    tree: BoxTree,
}

impl Shell {
    pub fn new(points: &[DVec3], triangles: &[[usize; 3]]) -> Self {
        // A slight, odd turn keeps the rays off the edges of a mesh that is built along the axes.
        let turn = DQuat::from_xyzw(0.003_141, 0.005_772, 0.002_718, 1.0).normalize();
        let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|corner| turn * points[corner])).collect();
        let boxes: Vec<_> = triangles.iter().map(|corners| Bounds::around(corners)).collect();
        Self {
            normals: triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero()).collect(),
            triangles,
            tree: BoxTree::new(&boxes),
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

    /// Whether the winding number is 0 or more at `step` in front of each triangle.
    pub fn faces_outward(&self, step: f64) -> bool {
        let mut effort = Effort::for_triangles(self.triangles.len());
        self.triangles.iter().zip(&self.normals).all(|(&[a, b, c], &normal)| {
            let in_front = (a + b + c) / 3.0 + normal * step;
            normal == DVec3::ZERO || self.winding_number(in_front, &mut effort).is_some_and(|number| number >= 0)
        })
    }

    /// Whether it is 0 or more at `step` in front of each line where two triangles cross. Fails if that takes too much
    /// effort.
    pub fn crosses_outward(&self, step: f64) -> Option<bool> {
        let mut effort = Effort::for_triangles(self.triangles.len());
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

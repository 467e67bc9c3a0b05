//! Finding the surfaces that overlap in a plane.
//!
//! Where two surfaces have the same depth, the one that is drawn first wins. So such a pair, a *tie*, must be drawn in
//! the file's order, and any other pair gives the same picture in either order.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use tilebeam_core::{Rgba8, Topology};

use super::boxes::{Bounds, BoxTree, Effort};
use super::surface::Surface;

/// Surfaces this near, as a share of the model's size, may have the same 16-bit depth when seen from afar.
const LEAST_GAP: f64 = 1.0 / 500.0;
/// Planes are parallel if the cosine between their normals is this or more, which is within 2.5 degrees.
const PARALLEL: f64 = 0.999;
/// An overlap that is thinner than this share of a triangle's size is only a shared edge, and rounding.
const LEAST_OVERLAP: f64 = 1.0 / 500.0;
/// A surface with more triangles is taken to overlap itself, which saves a long search and costs it little.
const MOST_SEARCHED_WITHIN: usize = 20_000;

/// A triangle, a line or a point.
struct Piece {
    surface: usize,
    /// `None` for a line or a point, which lies in every plane.
    face: Option<Face>,
}

struct Face {
    corners: [DVec3; 3],
    normal: DVec3,
    /// About the length of a side.
    size: f64,
    /// Its material and vertex colour, if it is flat and of one colour. Two such that are equal look alike.
    plain: Option<(usize, Option<Rgba8>)>,
}

/// The pairs of surfaces that tie, each with its lower number first. Fails if the search would take too long.
pub fn find(surfaces: &[Surface]) -> Option<BTreeSet<[usize; 2]>> {
    let is_large = |surface: &Surface| surface.primitive.triangles().len() > MOST_SEARCHED_WITHIN;
    let mut ties: BTreeSet<_> = (0..surfaces.len()).filter(|&at| is_large(&surfaces[at])).map(|at| [at; 2]).collect();
    if matches!(surfaces, [only] if is_large(only)) {
        return Some(ties);
    }
    let gap = LEAST_GAP * surfaces.iter().fold(Bounds::EMPTY, |all, surface| all.union(&surface.bounds)).size();
    let (pieces, boxes) = pieces_of(surfaces);
    let tree = BoxTree::new(&boxes);
    let mut effort = Effort::for_triangles(pieces.len());
    for (at, piece) in pieces.iter().enumerate() {
        // In a large scene the gap spans whole small objects. Their own faces that far apart never tie on a screen
        // where they can be made out.
        let gap = piece.face.as_ref().map_or(gap, |face| gap.min(face.size));
        for other in tree.touching(boxes[at].grown(gap)) {
            effort.spend()?;
            let other_piece = &pieces[other];
            let pair = [piece.surface.min(other_piece.surface), piece.surface.max(other_piece.surface)];
            let is_tie = match (&piece.face, &other_piece.face) {
                // Each pair of faces is tried once, from the side of the smaller.
                (Some(face), Some(larger)) if (face.size, at) < (larger.size, other) => {
                    let shows_backs = surfaces[pair[0]].shows_backs || surfaces[pair[1]].shows_backs;
                    face.may_tie_with(larger, shows_backs) && !ties.contains(&pair) && face.overlaps(larger, gap)
                }
                (Some(_), _) => false,
                (None, _) => true,
            };
            if is_tie {
                ties.insert(pair);
            }
        }
    }
    Some(ties)
}

/// Every piece that can cover a pixel, and the box around each.
fn pieces_of(surfaces: &[Surface]) -> (Vec<Piece>, Vec<Bounds>) {
    let mut pieces = Vec::new();
    let mut boxes = Vec::new();
    for (number, surface) in surfaces.iter().enumerate() {
        let primitive = surface.primitive;
        for face in primitive.triangles().iter().filter_map(|&triangle| Face::new(surface, triangle)) {
            boxes.push(Bounds::around(&face.corners));
            pieces.push(Piece { surface: number, face: Some(face) });
        }
        if primitive.topology != Topology::TriangleList {
            let corners = if primitive.topology == Topology::LineList { 2 } else { 1 };
            for indices in primitive.indices.chunks_exact(corners) {
                let ends = [indices[0], indices[corners - 1]].map(|index| surface.points[index as usize]);
                boxes.push(Bounds::around(&ends));
                pieces.push(Piece { surface: number, face: None });
            }
        }
    }
    (pieces, boxes)
}

impl Face {
    /// Fails for a triangle without area.
    fn new(surface: &Surface, triangle: [u32; 3]) -> Option<Self> {
        let corners @ [a, b, c] = surface.corners(triangle);
        let across = (b - a).cross(c - a);
        Some(Self {
            corners,
            normal: across.try_normalize()?,
            size: across.length().sqrt(),
            plain: Self::plain_look(surface, triangle),
        })
    }

    fn plain_look(surface: &Surface, triangle: [u32; 3]) -> Option<(usize, Option<Rgba8>)> {
        let Surface { primitive, material, .. } = surface;
        if material.color_map.is_some() || material.emissive_map.is_some() {
            return None;
        }
        let corners = triangle.map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| primitive.positions[corner]);
        let own_normal = (b - a).cross(c - a).normalize_or_zero();
        let is_flat = |normal: &Vec3| f64::from(normal.normalize_or_zero().dot(own_normal)) >= PARALLEL;
        let color = primitive.colors.get(corners[0]);
        let is_plain = |&corner: &usize| {
            primitive.normals.get(corner).is_none_or(is_flat) && primitive.colors.get(corner) == color
        };
        corners.iter().all(is_plain).then_some((primitive.material, color.copied()))
    }

    /// Whether the two are parallel, can be seen from the same side, and look different.
    fn may_tie_with(&self, other: &Self, shows_backs: bool) -> bool {
        let cosine = self.normal.dot(other.normal);
        let is_parallel = cosine >= PARALLEL || (shows_backs && -cosine >= PARALLEL);
        is_parallel && (self.plain.is_none() || self.plain != other.plain)
    }

    /// Whether some of the other lies over or under this one, within `gap`.
    fn overlaps(&self, other: &Self, gap: f64) -> bool {
        let overlap = clip_to_prism(&other.corners, &self.corners, self.normal, self.size * LEAST_OVERLAP);
        let heights = || overlap.iter().map(|point| (*point - self.corners[0]).dot(self.normal));
        heights().any(|height| height <= gap) && heights().any(|height| height >= -gap)
    }
}

/// What is left of a polygon above and below a triangle with this normal, at least `margin` inside its edges.
pub fn clip_to_prism(polygon: &[DVec3], triangle: &[DVec3; 3], normal: DVec3, margin: f64) -> Vec<DVec3> {
    let mut polygon = polygon.to_vec();
    for edge in 0..3 {
        let start = triangle[edge];
        let inward = normal.cross(triangle[(edge + 1) % 3] - start).normalize_or_zero();
        let depth = |point: DVec3| (point - start).dot(inward) - margin;
        let mut kept = Vec::new();
        for (at, &from) in polygon.iter().enumerate() {
            let to = polygon[(at + 1) % polygon.len()];
            let [from_depth, to_depth] = [depth(from), depth(to)];
            if from_depth > 0.0 {
                kept.push(from);
            }
            if (from_depth > 0.0) != (to_depth > 0.0) {
                kept.push(from.lerp(to, from_depth / (from_depth - to_depth)));
            }
        }
        polygon = kept;
    }
    polygon
}

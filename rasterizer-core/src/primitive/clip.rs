//! Clipping in guard space. It works on positions alone; varyings follow from each new vertex's weights.

use glam::{Vec3, Vec4};

use super::Mapping;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub position: Vec4,
    /// Of the primitive's own corners.
    pub weights: Vec3,
    /// Which corner it is, if the vertex stage projected it. Such a point is never cut, and keeps its projection, so
    /// that it meets the unclipped neighbours exactly.
    pub projected: Option<u8>,
    /// Whether the edge to the next point is part of an edge of the primitive.
    pub starts_edge: bool,
}

/// Each of the seven planes adds at most one point.
pub(super) type Polygon = heapless::Vec<Point, 10>;

/// Clips a triangle, or a line or point given as a polygon of two or one. `planes` has a bit for each to clip to.
#[inline(never)]
pub(super) fn clip(mapping: &Mapping, planes: i32, polygon: &mut Polygon) {
    let usable = |point: &Point| {
        point.position.abs().element_sum() < f32::MAX / 4.0 && !mapping.distance_to(6, point.position.as_ref()).is_nan()
    };
    if !polygon.iter().all(usable) {
        return polygon.clear();
    }
    let closed = polygon.len() == 3;
    for plane in crate::lanes::set_bits(planes as u32) {
        let distance = |point: &Point| {
            let distance = mapping.distance_to(plane, point.position.as_ref());
            if point.projected.is_some() && distance < 0.0 { 0.0 } else { distance }
        };
        let before = core::mem::take(polygon);
        let Some(mut here) = before.first().map(distance) else { return };
        for (at, point) in before.iter().enumerate() {
            if here >= 0.0 {
                let _ = polygon.push(*point);
            }
            let Some(next) = before.get(at + 1).or(before.first().filter(|_| closed)) else { break };
            let there = distance(next);
            if (here >= 0.0) != (there >= 0.0) {
                // Always from the inner end, so that neighbours cut a shared edge alike.
                let (inner, outer, inside, outside) =
                    if here >= 0.0 { (point, next, here, there) } else { (next, point, there, here) };
                let _ = polygon.push(Point {
                    starts_edge: point.starts_edge && there >= 0.0,
                    ..cut(inner, outer, inside, outside)
                });
            }
            here = there;
        }
    }
    if !polygon.iter().all(|point| point.position.w >= f32::MIN_POSITIVE && point.position.is_finite()) {
        polygon.clear();
    }
}

/// Steps from whichever end is nearer to the plane: from the far one, a huge coordinate would swamp the result.
fn cut(inner: &Point, outer: &Point, inside: f32, outside: f32) -> Point {
    let (from, to, near, far) =
        if inside <= -outside { (inner, outer, inside, outside) } else { (outer, inner, outside, inside) };
    let t = near / (near - far);
    let mut point = Point { projected: None, starts_edge: false, ..*from };
    let parts = point.position.as_mut().iter_mut().chain(point.weights.as_mut());
    for (part, to) in parts.zip(to.position.as_ref().iter().chain(to.weights.as_ref())) {
        *part += (to - *part) * t;
    }
    point
}

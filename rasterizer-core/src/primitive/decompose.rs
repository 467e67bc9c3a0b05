//! Everything that makes a primitive more than a plain triangle, for both profiles: flat and cylindrical varyings,
//! clipping, depth bias, fill modes, lines and points.

use glam::{Vec3, Vec4};

use super::clip::{Point, Polygon, clip};
use super::{Mapping, OUTSIDE_PLANES};
use crate::lanes::set_bits;
use crate::record::{Faces, Plan};
use crate::state::{DepthBias, Fill};

/// What a profile keeps depth, 1/w and varyings in.
pub(crate) trait Number: Copy {
    const ZERO: Self;
    /// A varying of 1, as `to_f32` gives it.
    const ONE: f32;
    /// A depth of 1, as `to_f32` gives it.
    const FAR: f32;

    fn to_f32(self) -> f32;
    fn from_f32(value: f32) -> Self;
    fn from_depth(depth: f32, limits: [f32; 2]) -> Self;
    fn from_inverse_w(inverse_w: f32) -> Self;
    /// The least change of depth that is resolved near `depth`.
    fn depth_step(depth: f32) -> f32;
}

/// A vertex on the screen, with room for `N` varyings.
#[derive(Clone, Copy)]
pub(crate) struct Corner<T, const N: usize> {
    pub place: [i32; 2],
    pub depth: T,
    pub inverse_w: T,
    pub varyings: [T; N],
}

impl<T: Number, const N: usize> Corner<T, N> {
    pub const ZERO: Self = Self { place: [0; 2], depth: T::ZERO, inverse_w: T::ZERO, varyings: [T::ZERO; N] };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Front,
    Back,
    /// From the first corner to the second. The third is the first, moved across the line, so that planes through
    /// the three change only along it.
    Line,
    /// The same, for an edge of a back face.
    BackLine,
}

impl Shape {
    #[inline(always)]
    pub fn is_line(self) -> bool {
        matches!(self, Self::Line | Self::BackLine)
    }
}

/// A primitive on its way to set-up.
pub(crate) struct Primitive<'a, T, const N: usize> {
    pub mapping: &'a Mapping,
    pub faces: Faces,
    /// The provoking one is first. Where an outcode is not 0, only the varyings are set.
    pub corners: [Corner<T, N>; 3],
    pub outcodes: [i32; 3],
    /// In guard space. They are read only if an outcode is not 0.
    pub positions: [Vec4; 3],
}

fn area(a: [i32; 2], b: [i32; 2], c: [i32; 2]) -> i64 {
    i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1])
}

impl<T: Number, const N: usize> Primitive<'_, T, N> {
    /// `decompose` for a triangle that needs clipping and nothing else, in far less code.
    #[inline(always)]
    pub fn clip_triangle(&mut self, plan: &Plan, emit: &mut dyn FnMut(Shape, &[Corner<T, N>; 3])) {
        let mut polygon = Polygon::new();
        self.clip_to(&mut polygon, 3);
        let mut out = [Corner::ZERO; 3];
        for (at, point) in polygon.iter().enumerate() {
            self.fan(at, &mut out, emit, |to| self.unbiased_corner(plan, point, to));
        }
    }

    /// Fills an empty polygon with what clipping leaves of the first `count` corners.
    #[inline(always)]
    fn clip_to(&self, polygon: &mut Polygon, count: usize) {
        for at in 0..count.min(3) {
            let projected = (self.outcodes[at] == 0).then_some(at as u8);
            let _ = polygon.push(Point {
                position: self.positions[at],
                weights: Vec3::AXES[at],
                projected,
                starts_edge: true,
            });
        }
        let outside = self.outcodes.iter().fold(0, |all, code| all | code);
        if outside != 0 {
            clip(self.mapping, outside & OUTSIDE_PLANES, polygon);
        }
    }

    /// Takes a polygon's next corner, which `set` gives, and emits the triangle of its fan that ends there.
    #[inline(always)]
    fn fan(
        &self,
        at: usize,
        out: &mut [Corner<T, N>; 3],
        emit: &mut dyn FnMut(Shape, &[Corner<T, N>; 3]),
        set: impl FnOnce(&mut Corner<T, N>),
    ) {
        out[1] = out[2];
        set(&mut out[if at == 0 { 0 } else { 2 }]);
        let area = area(out[0].place, out[1].place, out[2].place);
        if let (true, Some(shape)) = (at >= 2 && area != 0, self.shape(area > 0)) {
            emit(shape, out);
        }
    }

    /// Gives the triangles and lines that are left to draw. Triangles have an area, and keep their winding.
    ///
    /// `count` corners matter. It and `plan` are not fields, since the compiler would then forget that they are constant.
    #[inline(always)]
    pub fn decompose(&mut self, plan: &Plan, count: usize, emit: &mut dyn FnMut(Shape, &[Corner<T, N>; 3])) {
        self.settle_varyings(plan);
        let fill = plan.state.rasterizer.fill;
        let mut polygon = Polygon::new();
        self.clip_to(&mut polygon, count);
        let mut out = [Corner::ZERO; 3];
        if count < 3 {
            if polygon.len() == count {
                self.point_or_line(plan, &polygon, Shape::Front, 0.0, &mut out, emit);
            }
            return;
        }

        let (mut bias, mut whole) = (0.0, None);
        if fill != Fill::Solid || plan.state.rasterizer.depth_bias.is_some() {
            let (clockwise, slope, deepest) = self.survey(plan, &polygon, &mut out);
            whole = self.shape(clockwise);
            bias = plan.state.rasterizer.depth_bias.map_or(0.0, |bias| offset::<T>(&bias, slope, deepest));
        }
        for (at, point) in polygon.iter().enumerate() {
            match (fill, whole) {
                (Fill::Solid, _) => self.fan(at, &mut out, emit, |to| self.corner(plan, point, bias, to)),
                (Fill::Wireframe, Some(shape)) if point.starts_edge => {
                    let next = polygon.get(at + 1).unwrap_or(&polygon[0]);
                    self.point_or_line(plan, &[*point, *next], shape, bias, &mut out, emit);
                }
                (Fill::Points, Some(shape)) if point.weights.max_element() == 1.0 => {
                    self.point_or_line(plan, core::slice::from_ref(point), shape, bias, &mut out, emit);
                }
                _ => {}
            }
        }
    }

    /// Makes flat varyings the provoking vertex's, and takes cylindrical ones the shorter way round from it.
    #[inline(always)]
    fn settle_varyings(&mut self, plan: &Plan) {
        let [first, rest @ ..] = &mut self.corners;
        for varying in set_bits(plan.flat | plan.cylindrical) {
            let start = first.varyings[varying];
            for corner in &mut *rest {
                let value = &mut corner.varyings[varying];
                let change = value.to_f32() - start.to_f32();
                if plan.flat >> varying & 1 != 0 {
                    *value = start;
                } else if change.abs() > 0.5 * T::ONE {
                    *value = T::from_f32(value.to_f32() - T::ONE.copysign(change));
                }
            }
        }
    }

    #[inline(always)]
    fn shape(&self, clockwise: bool) -> Option<Shape> {
        let drawn = if clockwise { self.faces.clockwise } else { self.faces.counter_clockwise };
        drawn.then_some(if clockwise == self.faces.clockwise_is_back { Shape::Back } else { Shape::Front })
    }

    #[inline(always)]
    fn unbiased_corner(&self, plan: &Plan, point: &Point, to: &mut Corner<T, N>) {
        match point.projected.and_then(|at| self.corners.get(usize::from(at))) {
            Some(corner) => *to = *corner,
            None => self.blend(point, plan.varyings, plan.screen_linear, to),
        }
    }

    #[inline(always)]
    fn corner(&self, plan: &Plan, point: &Point, bias: f32, to: &mut Corner<T, N>) {
        self.unbiased_corner(plan, point, to);
        if plan.state.rasterizer.depth_bias.is_some() {
            to.depth = T::from_depth(to.depth.to_f32() / T::FAR + bias, self.mapping.depth_limits);
        }
    }

    #[inline(never)]
    fn blend(&self, point: &Point, varyings: usize, screen_linear: u32, to: &mut Corner<T, N>) {
        let (place, depth, inverse_w) = self.mapping.project_one(point.position.as_ref());
        (to.place, to.depth, to.inverse_w) =
            (place, T::from_depth(depth, self.mapping.depth_limits), T::from_inverse_w(inverse_w));
        for (varying, to) in to.varyings.iter_mut().enumerate().take(varyings) {
            let mut weights = point.weights;
            if screen_linear >> varying & 1 != 0 {
                weights *= Vec3::from(self.positions.map(|position| position.w)) * inverse_w;
            }
            // From the first corner, so that a constant stays exact.
            let [a, b, c] = each!(3, |k| self.corners[k].varyings[varying].to_f32());
            *to = T::from_f32(a + (b - a) * weights.y + (c - a) * weights.z);
            crate::math::barrier();
        }
    }

    /// Whether a polygon is clockwise (without area, it counts as facing back), its steeper depth slope for a pixel,
    /// and its greatest depth.
    #[inline(always)]
    fn survey(&self, plan: &Plan, polygon: &[Point], out: &mut [Corner<T, N>; 3]) -> (bool, f32, f32) {
        let (mut total, mut largest, mut slope, mut deepest) = (0, 0, 0.0, 0.0f32);
        for (at, point) in polygon.iter().enumerate() {
            out[1] = out[2];
            let newest = &mut out[if at == 0 { 0 } else { 2 }];
            self.corner(plan, point, 0.0, newest);
            deepest = deepest.max(newest.depth.to_f32() / T::FAR);
            let [a, b, c] = &*out;
            let area = if at >= 2 { area(a.place, b.place, c.place) } else { 0 };
            total += area;
            if area.abs() > largest {
                largest = area.abs();
                let (d1, d2) = (b.depth.to_f32() - a.depth.to_f32(), c.depth.to_f32() - a.depth.to_f32());
                let [x, y] =
                    each!(2, |i| (d1 * (c.place[i] - a.place[i]) as f32 - d2 * (b.place[i] - a.place[i]) as f32).abs());
                slope = x.max(y) / T::FAR * (1 << self.mapping.subpixel_bits) as f32 / largest as f32;
            }
        }
        (if total == 0 { self.faces.clockwise_is_back } else { total > 0 }, slope, deepest)
    }

    #[inline(always)]
    fn point_or_line(
        &self,
        plan: &Plan,
        ends: &[Point],
        face: Shape,
        bias: f32,
        out: &mut [Corner<T, N>; 3],
        emit: &mut dyn FnMut(Shape, &[Corner<T, N>; 3]),
    ) {
        for (point, to) in ends.iter().zip(&mut *out) {
            self.corner(plan, point, bias, to);
        }
        let pixel = 1 << self.mapping.subpixel_bits;
        out[2] = out[0];
        let [x, y] = out[0].place;
        if ends.len() == 1 {
            // A square of one pixel, as two triangles.
            out[1] = out[0];
            let (left, top) = (x - pixel / 2, y - pixel / 2);
            (out[0].place, out[2].place) = ([left, top], [left + pixel, top + pixel]);
            for place in [[left + pixel, top], [left, top + pixel]] {
                out[1].place = place;
                emit(face, out);
            }
            return;
        }
        if out[1].place == [x, y] {
            if !plan.state.rasterizer.last_pixel {
                return;
            }
            out[1].place[0] += 1;
        }
        let steep = (out[1].place[1] - y).abs() > (out[1].place[0] - x).abs();
        out[2].place[usize::from(!steep)] += pixel;
        emit(if face == Shape::Back { Shape::BackLine } else { Shape::Line }, out);
    }
}

fn offset<T: Number>(bias: &DepthBias, slope: f32, deepest: f32) -> f32 {
    let sloped = if bias.slope == 0.0 { 0.0 } else { bias.slope * slope };
    let sum = bias.constant as f32 * T::depth_step(deepest) + bias.offset + sloped;
    if bias.clamp > 0.0 {
        sum.min(bias.clamp)
    } else if bias.clamp < 0.0 {
        sum.max(bias.clamp)
    } else {
        sum
    }
}

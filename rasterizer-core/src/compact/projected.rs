//! A projected vertex: its place; its depth and a byte for each channel; a word for each value.
//!
//! A baked pipeline reads its values from the mesh instead, so that a lit, textured vertex takes 8 bytes of cache.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::halves::{Place, x_of, y_of};
use super::integer::Reciprocal;
use crate::math::cast;
use crate::primitive::{Corner, Number};
use crate::record::Plan;
use crate::{Cluster, Mesh};

/// The x of a vertex that is not projected. Its y is then its outcode.
pub const UNPROJECTED: i32 = i16::MIN as i32;
/// Fraction bits of depth in a plane. The two spare bits above leave room to overshoot.
pub const DEPTH_BITS: u32 = 14;

/// 1/w as a float of 16 bits, with 11 of mantissa. Only ratios within a triangle matter, so the exponent may wrap, and
/// a difference of two is about 2048 times the log2 of their ratio.
pub type InverseWs = [u16; Cluster::MAX_VERTICES];

#[inline(always)]
pub fn inverse_w(reciprocal: Reciprocal) -> u16 {
    ((reciprocal.zeros << 11) + (reciprocal.mantissa >> 4)) as u16
}

#[inline(always)]
const fn first_value(plan: &Plan) -> usize {
    1 + (2 + plan.varyings - plan.values).div_ceil(4)
}

/// Words in a vertex.
#[inline(always)]
pub const fn stride(plan: &Plan, integer_vertices: bool) -> usize {
    first_value(plan) + if integer_vertices { 0 } else { plan.values }
}

#[inline(always)]
pub fn outcode(place: Place) -> i32 {
    if x_of(place) == UNPROJECTED { y_of(place) } else { 0 }
}

/// Packed texture coordinates, from a group's first vertex on. Any past the end are zeros.
#[derive(Clone, Copy, Default)]
pub struct Coordinates<'a> {
    pub stored: &'a [[u16; 2]],
    pub origin: [i32; 2],
    pub shift: u32,
}

impl<'a> Coordinates<'a> {
    #[inline(always)]
    pub fn new(mesh: &Mesh<'a>, first_vertex: u32) -> Self {
        let Some(packed) = &mesh.packed else { return Self::default() };
        Self {
            stored: cast(packed.coordinates).get(first_vertex as usize..).unwrap_or_default(),
            origin: each!(2, |axis| packed.coordinate_origin[axis].to_bits()),
            shift: u32::from(packed.coordinate_shift & 15),
        }
    }

    /// With 20 fraction bits.
    #[inline(always)]
    pub fn value(&self, index: usize, axis: usize) -> i32 {
        let stored = self.stored.get(index).unwrap_or(&[0; 2]);
        self.origin[axis & 1].wrapping_add(i32::from(stored[axis & 1]) << self.shift)
    }
}

/// The vertices of a slot, and whatever follows them. There is one for every index, so no index needs a check.
#[derive(Clone, Copy)]
pub struct Vertices<'a> {
    pub words: &'a [i32],
    plan: &'a Plan,
    /// Whether the values are in `coordinates` and not in the words.
    baked: bool,
    pub coordinates: Coordinates<'a>,
}

impl<'a> Vertices<'a> {
    #[inline(always)]
    pub fn new(plan: &'a Plan, baked: bool, words: &'a [i32], mesh: &Mesh<'a>, first_vertex: u32) -> Option<Self> {
        let words = words.get(..Cluster::MAX_VERTICES * stride(plan, baked))?;
        let coordinates = if baked { Coordinates::new(mesh, first_vertex) } else { Coordinates::default() };
        Some(Self { words, plan, baked, coordinates })
    }

    inlined! {
        fn at(&self, index: usize) -> &'a [i32] {
            let stride = stride(self.plan, self.baked);
            &self.words[index * stride..][..stride]
        }
        pub fn place(&self, index: usize) -> Place { self.at(index)[0] }
        pub fn depth(&self, index: usize) -> i32 { must_cast_slice::<_, u16>(self.at(index))[2].into() }
        /// With 20 fraction bits.
        pub fn value(&self, index: usize, varying: usize) -> i32 {
            match self.baked {
                true => self.coordinates.value(index, varying),
                false => self.at(index)[first_value(self.plan) + varying],
            }
        }
        /// Whether two values can differ by 1 or more.
        pub fn may_span_a_texture(&self) -> bool { !self.baked || self.coordinates.shift > 4 }
        pub fn channel(&self, index: usize, varying: usize) -> i32 {
            must_cast_slice::<_, u8>(self.at(index))[6 + varying - self.plan.values].into()
        }
    }

    /// All but 1/w. Channels get 12 fraction bits, which gives them the range of a value from 0 to 1.
    #[inline(always)]
    pub fn to_corner<const N: usize>(self, index: usize, to: &mut Corner<i32, N>) {
        (to.place, to.depth) = ([x_of(self.place(index)), y_of(self.place(index))], self.depth(index) << DEPTH_BITS);
        for varying in 0..self.plan.varyings.min(N) {
            to.varyings[varying] = if varying < self.plan.values {
                self.value(index, varying)
            } else {
                self.channel(index, varying) << 12
            };
        }
    }
}

/// One vertex of a slot that is being filled.
pub struct VertexMut<'a>(pub &'a mut [i32]);

impl VertexMut<'_> {
    inlined! {
        pub fn set_value(&mut self, plan: &Plan, varying: usize, value: i32) { self.0[first_value(plan) + varying] = value }
        pub fn set_channel(&mut self, plan: &Plan, varying: usize, level: u8) {
            must_cast_slice_mut::<_, u8>(self.0)[6 + varying - plan.values] = level;
        }
    }
}

impl Number for i32 {
    const ZERO: Self = 0;
    const ONE: f32 = (1 << 20) as f32;
    const FAR: f32 = (65535 << DEPTH_BITS) as f32;

    inlined! {
        fn to_f32(self) -> f32 { self as f32 }
        fn from_inverse_w(inverse_w: f32) -> Self { (inverse_w.to_bits() >> 12 & 0xffff) as i32 }
        fn depth_step(_: f32) -> f32 { 1.0 / 65535.0 }
    }

    #[inline]
    fn from_f32(value: f32) -> Self {
        (value + 0.5f32.copysign(value)) as i32
    }

    #[cfg_attr(baseline_thumb, inline(never))]
    fn from_depth(depth: f32, [near, far]: [f32; 2]) -> Self {
        let depth = if depth > near { if depth < far { depth } else { far } } else { near };
        ((depth * 65535.0 + 0.5) as i32) << DEPTH_BITS
    }
}

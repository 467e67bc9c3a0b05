//! A group of primitives after its vertex stage and culling: all that drawing it in any tile needs.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::arena::Rows;
use super::integer::Reciprocal;
use crate::math::cast_mut;
use crate::primitive::{Corner, Number};
use crate::record::Plan;
use crate::{Cluster, ClusterTriangle};

/// A primitive that survived culling.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visible {
    /// Sorted from the top down, unless `LARGE` is set. With `POOLED`, the offset of its set-ups.
    pub corners: u16,
    pub rows: Rows,
}

impl Visible {
    /// In `corners`.
    pub const LARGE: u16 = 0x8000;
    /// In `rows.last`.
    pub const POOLED: u8 = 0x80;

    #[inline(always)]
    pub fn corners(self) -> [usize; 3] {
        bytemuck::must_cast::<u16, ClusterTriangle>(self.corners).corners()
    }
}

/// The x of a vertex that is not projected. Its y is then its outcode.
pub const UNPROJECTED: i32 = i16::MIN as i32;
/// Fraction bits of depth in a plane. The two spare bits above leave room to overshoot.
pub const DEPTH_BITS: u32 = 14;

/// Words in a vertex: x and y; depth and 1/w; a word for each value; a byte for each channel.
#[inline(always)]
pub const fn stride(plan: &Plan) -> usize {
    2 + plan.values + (plan.varyings - plan.values).div_ceil(4)
}

/// 1/w as a float of 16 bits, with 11 of mantissa. Only ratios within a triangle matter, so the exponent may wrap, and
/// a difference of two is about 2048 times the log2 of their ratio.
#[inline(always)]
pub fn inverse_w(reciprocal: Reciprocal) -> u16 {
    ((reciprocal.zeros << 11) + ((reciprocal.mantissa + 8) >> 4)) as u16
}

/// One vertex in a slot.
#[derive(Clone, Copy)]
pub struct Vertex<'a>(&'a [i32]);

impl<'a> Vertex<'a> {
    inlined! {
        pub fn at(vertices: &'a [i32], plan: &Plan, index: usize) -> Option<Self> {
            vertices.get(index * stride(plan)..(index + 1) * stride(plan)).map(Self)
        }
        pub fn x(self) -> i32 { must_cast_slice::<_, i16>(self.0)[0].into() }
        pub fn y(self) -> i32 { must_cast_slice::<_, i16>(self.0)[1].into() }
        pub fn depth(self) -> i32 { must_cast_slice::<_, u16>(self.0)[2].into() }
        pub fn inverse_w(self) -> i32 { must_cast_slice::<_, u16>(self.0)[3].into() }
        /// With 20 fraction bits.
        pub fn value(self, varying: usize) -> i32 { self.0[2 + varying] }
        pub fn channel(self, plan: &Plan, varying: usize) -> i32 {
            must_cast_slice::<_, u8>(self.0)[4 * (2 + plan.values) + varying - plan.values].into()
        }
        pub fn outcode(self) -> i32 { if self.x() == UNPROJECTED { self.y() } else { 0 } }

        /// Channels get 12 fraction bits, which gives them the range of a value from 0 to 1.
        pub fn to_corner(self, plan: &Plan, to: &mut Corner<i32>) {
            (to.place, to.depth, to.inverse_w) = ([self.x(), self.y()], self.depth() << DEPTH_BITS, self.inverse_w());
            for (varying, to) in to.varyings.iter_mut().enumerate().take(plan.varyings) {
                *to = if varying < plan.values { self.value(varying) } else { self.channel(plan, varying) << 12 };
            }
        }
    }
}

/// One vertex of a slot that is being filled.
pub struct VertexMut<'a>(pub &'a mut [i32]);

impl VertexMut<'_> {
    inlined! {
        pub fn set_place(&mut self, x: i32, y: i32) {
            let halves: &mut [i16] = must_cast_slice_mut(self.0);
            (halves[0], halves[1]) = (x as i16, y as i16);
        }
        pub fn set_depth(&mut self, depth: u16, inverse_w: u16) {
            let halves: &mut [u16] = must_cast_slice_mut(self.0);
            (halves[2], halves[3]) = (depth, inverse_w);
        }
        pub fn set_value(&mut self, varying: usize, value: i32) { self.0[2 + varying] = value }
        pub fn set_channel(&mut self, plan: &Plan, varying: usize, level: u8) {
            must_cast_slice_mut::<_, u8>(self.0)[4 * (2 + plan.values) + varying - plan.values] = level;
        }
    }
}

impl Number for i32 {
    const ZERO: Self = 0;
    const ONE: f32 = (1 << 20) as f32;
    const FAR: f32 = (65535 << DEPTH_BITS) as f32;

    inlined! {
        fn to_f32(self) -> f32 { self as f32 }
        fn from_f32(value: f32) -> Self { (value + 0.5f32.copysign(value)) as i32 }
        fn from_depth(depth: f32, [near, far]: [f32; 2]) -> Self {
            ((if depth > near { depth.min(far) } else { near } * 65535.0 + 0.5) as i32) << DEPTH_BITS
        }
        fn from_inverse_w(inverse_w: f32) -> Self { (inverse_w.to_bits().wrapping_add(1 << 11) >> 12 & 0xffff) as i32 }
        fn depth_step(_: f32) -> f32 { 1.0 / 65535.0 }
    }
}

/// The three arrays of a slot.
pub struct Slot<'a> {
    pub visible: &'a mut [Visible],
    pub vertices: &'a mut [i32],
    /// In guard space, for each vertex. Empty unless a primitive needs clipping.
    pub positions: &'a mut [[f32; 4]],
}

/// How long the arrays of a slot are.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Lengths {
    pub visible: u8,
    pub positions: u8,
    pub vertex_words: u16,
}

impl Lengths {
    pub const fn largest(stride: usize) -> Self {
        let vertices = Cluster::MAX_VERTICES;
        Self {
            visible: Cluster::MAX_TRIANGLES as u8,
            positions: vertices as u8,
            vertex_words: (vertices * stride) as u16,
        }
    }

    pub const fn words(self) -> usize {
        self.visible as usize + self.vertex_words as usize + 4 * self.positions as usize
    }
}

impl<'a> Slot<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut [i32], lengths: Lengths) -> Option<Self> {
        let (vertices, rest) = words.split_at_mut_checked(lengths.vertex_words.into())?;
        let (positions, rest) = rest.split_at_mut_checked(4 * usize::from(lengths.positions))?;
        Some(Self {
            visible: cast_mut(rest.get_mut(..lengths.visible.into())?),
            vertices,
            positions: cast_mut(positions),
        })
    }

    #[inline(always)]
    pub fn shortened(&mut self, lengths: Lengths) -> Option<Slot<'_>> {
        Some(Slot {
            visible: self.visible.get_mut(..lengths.visible.into())?,
            vertices: self.vertices.get_mut(..lengths.vertex_words.into())?,
            positions: self.positions.get_mut(..lengths.positions.into())?,
        })
    }

    /// Copies itself to a block of `1 + lengths.words()`, without the primitives that end before `from`.
    #[inline(never)]
    pub fn store(&self, mut lengths: Lengths, from: u8, block: &mut [i32]) -> Option<()> {
        let (header, words) = block.split_first_mut()?;
        let to = Slot::new(words, lengths)?;
        to.vertices.copy_from_slice(self.vertices.get(..to.vertices.len())?);
        to.positions.copy_from_slice(self.positions.get(..to.positions.len())?);
        lengths.visible = 0;
        for (to, visible) in to.visible.iter_mut().zip(self.visible.iter().filter(|visible| visible.rows.last >= from))
        {
            (*to, lengths.visible) = (*visible, lengths.visible + 1);
        }
        *header = bytemuck::must_cast(lengths);
        Some(())
    }

    #[inline(always)]
    pub fn stored(block: &'a mut [i32]) -> Option<Self> {
        let (header, words) = block.split_first_mut()?;
        Self::new(words, bytemuck::must_cast(*header))
    }
}

//! A group of primitives after its vertex stage and culling: all that drawing it in any tile needs.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::arena::Rows;
use super::integer::Reciprocal;
use crate::math::{barrier, cast_mut};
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
    ((reciprocal.zeros << 11) + (reciprocal.mantissa >> 4)) as u16
}

/// One vertex in a slot.
#[derive(Clone, Copy)]
pub struct Vertex<'a>(pub &'a [i32]);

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
    }

    /// Channels get 12 fraction bits, which gives them the range of a value from 0 to 1.
    #[inline(always)]
    pub fn to_corner<const N: usize>(self, plan: &Plan, to: &mut Corner<i32, N>) {
        (to.place, to.depth, to.inverse_w) = ([self.x(), self.y()], self.depth() << DEPTH_BITS, self.inverse_w());
        for varying in 0..plan.varyings.min(N) {
            to.varyings[varying] =
                if varying < plan.values { self.value(varying) } else { self.channel(plan, varying) << 12 };
        }
    }
}

/// The vertices of a slot, and whatever follows them. There is one for every index, so no index needs a check.
#[derive(Clone, Copy)]
pub struct AllVertices<'a>(&'a [i32], &'a Plan);

impl<'a> AllVertices<'a> {
    #[inline(always)]
    pub fn new(words: &'a [i32], plan: &'a Plan) -> Option<Self> {
        Some(Self(words.get(..Cluster::MAX_VERTICES * stride(plan))?, plan))
    }

    #[inline(always)]
    pub fn of(self, indices: [usize; 3]) -> [Vertex<'a>; 3] {
        each!(3, |k| Vertex(&self.0[indices[k] * stride(self.1)..][..stride(self.1)]))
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
        fn from_inverse_w(inverse_w: f32) -> Self { (inverse_w.to_bits() >> 12 & 0xffff) as i32 }
        fn depth_step(_: f32) -> f32 { 1.0 / 65535.0 }
    }
}

/// The three arrays of a slot.
pub struct Slot<'a> {
    pub visible: &'a mut [Visible],
    /// It runs on past the last, to the size of the largest slot.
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
        let (visible, rest) = words.split_at_mut_checked(lengths.visible.into())?;
        let (positions, vertices) = rest.split_at_mut_checked(4 * usize::from(lengths.positions))?;
        Some(Self { visible: cast_mut(visible), vertices, positions: cast_mut(positions) })
    }

    #[inline(always)]
    pub fn shortened(&mut self, lengths: Lengths) -> Option<Slot<'_>> {
        let (visible, positions) =
            (self.visible.get_mut(..lengths.visible.into())?, self.positions.get_mut(..lengths.positions.into())?);
        Some(Slot { visible, vertices: self.vertices, positions })
    }

    /// Which vertices its primitives that reach `from` use, and how many those primitives are.
    #[inline(never)]
    pub fn remainder(&self, from: u8) -> (u32, u8) {
        let (mut used, mut visible) = (0u32, 0);
        for primitive in self.visible.iter().filter(|visible| visible.rows.last >= from) {
            let [a, b, c] = primitive.corners();
            (used, visible) = (used | 1 << a | 1 << b | 1 << c, visible + 1);
            barrier();
        }
        (used, visible)
    }

    /// Copies its remainder, which is about half of it, to a block of `1 + lengths.words()`.
    #[inline(never)]
    pub fn store(&self, lengths: Lengths, used: u32, from: u8, stride: usize, block: &mut [i32]) -> Option<()> {
        let (header, words) = block.split_first_mut()?;
        let (to, mut places) = (Slot::new(words, lengths)?, [0u8; Cluster::MAX_VERTICES]);
        *header = bytemuck::must_cast(lengths);
        // Vertices are copied in runs, which mostly are long.
        let (mut left, mut count) = (used, 0);
        while left != 0 {
            let first = left.trailing_zeros() as usize;
            let len = (left >> first).trailing_ones() as usize;
            left &= left.wrapping_add(1 << first);
            copy_words(
                self.vertices.get(first * stride..(first + len) * stride)?,
                to.vertices.get_mut(count * stride..)?,
            );
            if lengths.positions != 0 {
                copy_words(
                    must_cast_slice(self.positions.get(first..first + len)?),
                    must_cast_slice_mut(to.positions.get_mut(count..)?),
                );
            }
            for place in places.get_mut(first..first + len)? {
                (*place, count) = (count as u8, count + 1);
                barrier();
            }
        }
        let mut free = to.visible.iter_mut();
        // Pooling only ever raises `last`, so this keeps the same primitives as `remainder` counted.
        for primitive in self.visible.iter().filter(|visible| visible.rows.last >= from) {
            let ([a, b, c], to) = (primitive.corners().map(|index| u16::from(places[index])), free.next()?);
            *to = *primitive;
            if primitive.rows.last & Visible::POOLED == 0 {
                to.corners = primitive.corners & Visible::LARGE | a | b << 5 | c << 10;
            }
        }
        Some(())
    }

    #[inline(always)]
    pub fn stored(block: &'a mut [i32]) -> Option<Self> {
        let (header, words) = block.split_first_mut()?;
        Self::new(words, bytemuck::must_cast(*header))
    }
}

#[inline(always)]
fn copy_words(from: &[i32], to: &mut [i32]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to = *from;
        barrier();
    }
}

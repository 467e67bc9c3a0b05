//! The vertices of a group as the passes read them: a cluster's packed arrays in place, or copies in integers.

use bytemuck::Pod;

use crate::math::unit::Direction;
use crate::math::{barrier, cast};
use crate::{Cluster, PackedVertices};

pub const MAX_VERTICES: usize = Cluster::MAX_VERTICES;

/// A position in a [`Space`](super::space::Space), with 31 fraction bits.
pub type WidePosition = [i32; 3];

/// Which of a mesh's vertices a group has.
#[derive(Clone, Copy)]
pub enum Which<'a> {
    Run { first: u32, count: usize },
    List(&'a [i32]),
}

impl Which<'_> {
    inlined! {
        pub fn len(self) -> usize {
            match self {
                Self::Run { count, .. } => count,
                Self::List(list) => list.len(),
            }
        }
        pub fn first(self) -> u32 { if let Self::Run { first, .. } = self { first } else { 0 } }
        pub fn get(self, at: usize) -> u32 {
            match self {
                Self::Run { first, .. } => first.wrapping_add(at as u32),
                Self::List(list) => list.get(at).map_or(0, |&vertex| vertex as u32),
            }
        }
    }

    /// Pairs each vertex's element of a packed array with its place in `to`. It skips those that the array lacks.
    #[inline(always)]
    pub fn for_each<T: Pod, U>(self, array: &[u8], to: &mut [U], mut visit: impl FnMut(&T, &mut U)) {
        let mut done = 0;
        // A run is one stretch of the array, and a list is a stretch for each vertex.
        while done < self.len() {
            let count = if let Self::Run { count, .. } = self { count } else { 1 };
            for (from, to) in run(array, self.get(done), count).iter().zip(to.get_mut(done..).unwrap_or_default()) {
                visit(from, to);
                barrier();
            }
            done += count;
        }
    }
}

#[derive(Clone, Copy)]
pub enum Positions<'a> {
    /// In steps of the mesh's grid.
    Packed(&'a [[u16; 3]]),
    Wide(&'a [WidePosition]),
}

impl Positions<'_> {
    /// A position in its space, with the 15 fraction bits that are enough for light and fog.
    #[inline(always)]
    pub fn coarse(&self, at: usize) -> [i32; 3] {
        match self {
            Self::Packed(all) => all.get(at).map_or([0; 3], |steps| each!(3, |i| i32::from(steps[i]) - 0x8000)),
            Self::Wide(all) => all.get(at).map_or([0; 3], |wide| each!(3, |i| wide[i] >> 16)),
        }
    }
}

/// In the mesh's space. Any past the end are zero.
#[derive(Clone, Copy)]
pub enum Normals<'a> {
    /// With 127 for 1.
    Packed(&'a [[i8; 3]]),
    /// With 14 fraction bits. They are of length 1 if the state normalizes.
    Wide(&'a [[i16; 3]]),
}

impl Normals<'_> {
    /// What turns a packed normal into a direction.
    pub const PACKED_SCALE: i32 = 129;

    #[inline(always)]
    pub fn get(&self, at: usize) -> Direction {
        match self {
            Self::Packed(all) => all.get(at).map_or([0; 3], |it| each!(3, |i| i32::from(it[i]) * Self::PACKED_SCALE)),
            Self::Wide(all) => all.get(at).map_or([0; 3], |it| each!(3, |i| it[i].into())),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub which: Which<'a>,
    /// Its cluster, if that one's sphere holds the positions as they are here.
    pub cluster: Option<&'a Cluster>,
    pub positions: Positions<'a>,
    pub normals: Normals<'a>,
    /// Empty if the mesh has none.
    pub colors: &'a [[u8; 4]],
}

impl<'a> Group<'a> {
    /// A run of packed vertices, if the mesh has all of them.
    #[inline(always)]
    pub fn in_place(packed: &PackedVertices<'a>, cluster: &'a Cluster, first: u32, count: usize) -> Option<Self> {
        let positions = run(packed.positions, first, count);
        (positions.len() == count).then(|| Self {
            which: Which::Run { first, count },
            cluster: Some(cluster),
            positions: Positions::Packed(positions),
            normals: Normals::Packed(run(packed.normals, first, count)),
            colors: run(packed.colors, first, count),
        })
    }
}

/// `count` elements of a packed array from `first` on, or none if it ends before them.
#[inline(always)]
pub fn run<T: Pod>(array: &[u8], first: u32, count: usize) -> &[T] {
    // The bytes are cut before they are cast, which would otherwise divide. The limits keep products within 32 bits.
    let start = first.min(0x1000_0000) as usize * size_of::<T>();
    cast(array.get(start..).and_then(|rest| rest.get(..count.min(MAX_VERTICES) * size_of::<T>())).unwrap_or_default())
}

/// One element of a packed array, or zeros if it ends before that.
#[inline(always)]
pub fn element<T: Pod>(array: &[u8], index: u32) -> T {
    run(array, index, 1).first().copied().unwrap_or(T::zeroed())
}

//! Writing one field of each vertex of a slot, whose stride is only known at run time.

use core::marker::PhantomData;

use bytemuck::Pod;

use crate::compact::halves::Place;
use crate::compact::projected::stride;
use crate::record::Plan;

/// The first two words of a vertex.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Head {
    pub place: Place,
    pub depth: u16,
    channels: [u8; 2],
}

impl Head {
    /// Two stores take less time than joining the halves.
    #[inline(always)]
    pub fn set_place(&mut self, x: i32, y: i32) {
        let halves: &mut [i16; 2] = bytemuck::must_cast_mut(&mut self.place);
        let low = usize::from(cfg!(target_endian = "big"));
        halves[low] = x as i16;
        halves[1 - low] = y as i16;
    }
}

/// The vertices of the slot that is being filled, as [`projected`](crate::compact::projected) lays them out.
pub struct Records<'a> {
    /// Exactly `count * stride` words.
    words: &'a mut [i32],
    count: usize,
    stride: usize,
    /// In words.
    first_value: usize,
}

impl<'a> Records<'a> {
    #[inline(always)]
    pub fn new(words: &'a mut [i32], count: usize, plan: &Plan, coordinates_in_mesh: bool) -> Option<Self> {
        let (stride, first_value) = (stride(plan, coordinates_in_mesh), stride(plan, true));
        Some(Self { words: words.get_mut(..count.checked_mul(stride)?)?, count, stride, first_value })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn heads(&mut self) -> Fields<'_, Head> {
        self.fields(0)
    }

    /// `N` channels of each vertex, from its channel `first` on.
    #[inline(always)]
    pub fn channels<const N: usize>(&mut self, first: usize) -> Fields<'_, [u8; N]> {
        self.fields(6 + first)
    }

    /// All the channels of one vertex, and any padding after them.
    #[inline(always)]
    pub fn channels_of(&mut self, at: usize) -> &mut [u8] {
        let words = self.words.get_mut(at * self.stride..).and_then(|words| words.get_mut(..self.first_value));
        bytemuck::must_cast_slice_mut(words.unwrap_or_default()).get_mut(6..).unwrap_or_default()
    }

    /// One value of each vertex, with 20 fraction bits.
    #[inline(always)]
    pub fn values(&mut self, value: usize) -> Fields<'_, i32> {
        self.fields(4 * (self.first_value + value))
    }

    /// The field at `offset` bytes in each vertex. There are none if a vertex has no room for it.
    #[inline(always)]
    fn fields<T: Pod>(&mut self, offset: usize) -> Fields<'_, T> {
        let fits = offset + size_of::<T>() <= 4 * self.stride && offset.is_multiple_of(align_of::<T>());
        const { assert!(align_of::<T>() <= align_of::<i32>()) };
        let next = self.words.as_mut_ptr().cast::<u8>().wrapping_add(offset);
        let end = next.wrapping_add(if fits { size_of_val(self.words) } else { 0 });
        Fields { next, end, step: 4 * self.stride, borrowed: PhantomData }
    }
}

/// One field of each vertex in turn. It is checked once, where `chunks_exact_mut` would divide and then check each
/// vertex, which costs a Cortex-M0 a fifth of the time that lighting the vertex takes.
pub struct Fields<'a, T> {
    next: *mut u8,
    end: *mut u8,
    step: usize,
    borrowed: PhantomData<&'a mut T>,
}

impl<'a, T: Pod> Iterator for Fields<'a, T> {
    type Item = &'a mut T;

    #[inline(always)]
    #[allow(unsafe_code, reason = "see the type's description")]
    fn next(&mut self) -> Option<&'a mut T> {
        if self.next == self.end {
            return None;
        }
        let field = self.next.cast::<T>();
        self.next = self.next.wrapping_add(self.step);
        // SAFETY: `end` is a whole number of steps on, one for each vertex of the borrowed words. The field is aligned
        // and lies within its own vertex, so no two overlap, and any bytes are a valid `T`.
        Some(unsafe { &mut *field })
    }
}

//! One word that says where a draw, an instance or a group has got to.

use bytemuck::{Pod, Zeroable};

use super::Rows;
use crate::math::barrier;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
pub(super) struct Progress {
    /// The rows that it may still touch.
    pub rows: Rows,
    /// The header of the block that is kept for it, or 0.
    pub block: u16,
}

impl Progress {
    /// It has not been looked at, so it meets every tile.
    pub const UNKNOWN: Self = Self { rows: Rows { first: 0, last: u8::MAX }, block: 0 };
    /// No later tile needs it.
    pub const FINISHED: Self = Self { rows: Rows::NONE, block: 0 };

    #[inline(always)]
    pub fn is_unknown(self) -> bool {
        self.rows.first == Self::UNKNOWN.rows.first
    }

    #[inline(always)]
    pub fn from_word(word: i32) -> Self {
        bytemuck::must_cast(word)
    }

    #[inline(always)]
    pub fn to_word(self) -> i32 {
        bytemuck::must_cast(self)
    }

    /// The index of the first of `list` that meets `rows`, or its length. Most do not, and one comparison tells that
    /// of all those that are finished or have not begun.
    #[inline(always)]
    pub fn first_meeting(list: &[i32], rows: Rows) -> usize {
        let mut rest = bytemuck::must_cast_slice::<_, Self>(list).iter();
        while let Some(next) = rest.next() {
            if next.rows.first <= rows.last {
                barrier();
                if next.rows.last >= rows.first {
                    return list.len() - rest.len() - 1;
                }
            }
        }
        list.len()
    }
}

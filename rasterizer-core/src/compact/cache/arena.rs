//! Blocks of words that free themselves once the tiles have passed their last row.

use bytemuck::{Pod, Zeroable};

/// Rows of the target, from `first` to `last` in steps of 8, counted from 1.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rows {
    pub first: u8,
    pub last: u8,
}

impl Rows {
    pub const NONE: Self = Self { first: u8::MAX, last: 0 };

    /// From `top` up to `bottom`, which must be greater, within a target.
    #[inline(always)]
    pub fn new(top: i32, bottom: i32) -> Self {
        Self { first: Self::step(top), last: Self::step(bottom - 1) }
    }

    #[inline(always)]
    pub fn step(row: i32) -> u8 {
        ((row + 8) >> 3) as u8
    }

    pub fn of(area: crate::Rect) -> Self {
        if area.area() == 0 { Self::NONE } else { Self::new(area.top(), area.bottom()) }
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }
}

/// Each block is preceded by a word with its length and, above that, the first step of rows that does not need it.
pub struct Arena<'a> {
    pub words: &'a mut [i32],
    pub len: usize,
    /// Blocks that end before this step of rows are free.
    now: u8,
    /// A length that has found no room since `now` last moved.
    hopeless: usize,
    /// The end of the highest block so far.
    pub high_water: usize,
}

impl<'a> Arena<'a> {
    /// Blocks lie in the first `len` words, or as many as 16-bit offsets reach. Any words after those are left alone.
    /// It is ready once it has been advanced afresh.
    pub fn new(words: &'a mut [i32], len: usize) -> Self {
        let len = len.min(words.len()).min(0xffff);
        Self { words, len, now: 0, hopeless: usize::MAX, high_water: 0 }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Arena<'_> {
        Arena { words: self.words, ..*self }
    }

    /// Frees the blocks that end before `now`, or all of them.
    pub fn advance(&mut self, now: u8, afresh: bool) {
        if let (true, Some(header), 1..) = (afresh, self.words.first_mut(), self.len) {
            *header = self.len as i32 - 1;
        }
        if afresh || now != self.now {
            (self.now, self.hopeless) = (now, usize::MAX);
        }
    }

    pub fn free(&mut self, block: u16) {
        if let Some(header) = self.words.get_mut(usize::from(block).wrapping_sub(1)) {
            (*header, self.hopeless) = (*header & 0xffff, usize::MAX);
        }
    }

    /// Whether something has found no room since any was freed.
    pub fn is_full(&self) -> bool {
        self.hopeless != usize::MAX
    }

    /// A block of `len` words that stay as they are until the tiles pass `last`, and its offset, which is never 0.
    #[inline(never)]
    pub fn allocate(&mut self, len: usize, last: u8) -> Option<(u16, &mut [i32])> {
        let (words, expired) = (self.words.get_mut(..self.len)?, (i32::from(self.now) + 1) << 16);
        let (mut start, mut at) = (0, if len < self.hopeless { 0 } else { usize::MAX });
        while let Some(&header) = words.get(at) {
            at += 1 + (header & 0xffff) as usize;
            if header >= expired {
                start = at;
            } else if at - start > len {
                let (header, free) = words.get_mut(start..at)?.split_first_mut()?;
                let (block, rest) = free.split_at_mut_checked(len)?;
                if let [next, after @ ..] = rest {
                    *next = after.len() as i32;
                }
                *header = len as i32 | (i32::from(last) + 1) << 16;
                self.high_water = self.high_water.max(start + 1 + len);
                return Some((start as u16 + 1, block));
            }
        }
        self.hopeless = self.hopeless.min(len);
        None
    }
}

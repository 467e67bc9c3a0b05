//! Blocks of words that free themselves once the tiles have passed their last row.

use bytemuck::{Pod, Zeroable};

/// Rows of the target, from `first` to `last` in steps of 8.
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
        (row >> 3) as u8
    }

    #[inline(always)]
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
    pub fn new(words: &'a mut [i32], len: usize) -> Self {
        let len = len.min(words.len()).min(0xffff);
        let mut arena = Self { words, len, now: 0, hopeless: usize::MAX, high_water: 0 };
        arena.reset();
        arena
    }

    pub fn reborrow(&mut self) -> Arena<'_> {
        Arena { words: self.words, ..*self }
    }

    pub fn reset(&mut self) {
        if let (Some(header), 1..) = (self.words.first_mut(), self.len) {
            *header = self.len as i32 - 1;
        }
        self.hopeless = usize::MAX;
    }

    pub fn advance(&mut self, now: u8) {
        if now != self.now {
            (self.now, self.hopeless) = (now, usize::MAX);
        }
    }

    /// The offset, never 0, of `len` words that stay as they are until the tiles pass `last`.
    #[inline(never)]
    pub fn allocate(&mut self, len: usize, last: u8) -> Option<usize> {
        let (mut start, mut at) = (0, 0);
        while len < self.hopeless
            && at < self.len
            && let Some(&header) = self.words.get(at)
        {
            at += 1 + (header & 0xffff) as usize;
            if header >> 16 > i32::from(self.now) {
                start = at;
            } else if at - start > len {
                let end = start + 1 + len;
                if end < at {
                    self.words[end] = (at - end - 1) as i32;
                }
                self.words[start] = len as i32 | (i32::from(last) + 1) << 16;
                self.high_water = self.high_water.max(end);
                return Some(start + 1);
            }
        }
        self.hopeless = self.hopeless.min(len);
        None
    }
}

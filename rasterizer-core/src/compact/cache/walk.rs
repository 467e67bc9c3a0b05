//! Walking a draw's instances, and each instance's groups, past those that do not touch the tile.
//!
//! Each function takes the [`Progress`] of what it draws, and returns the new one.

use core::ops::Range;

use super::heap::block_below;
use super::{Cache, Pass, Progress, Rows};
use crate::compact::fill::fill;
use crate::compact::vertex::{Context, Shared};
use crate::input::Groups;

/// Where the walk through one draw in one tile has got to.
pub(super) struct Walk<'w, 'p> {
    pub pass: &'w mut Pass<'p>,
    /// Whether the progress in hand has a place in a list. If not, nothing could find a block that was kept for it.
    pub is_remembered: bool,
    /// The instance in hand, and where its context starts in the cache's words.
    pub instance: u32,
    pub context_at: usize,
    pub groups: Groups<'p>,
}

/// Draws the instance or the group that comes at a position in its order.
type Visit<'a> = fn(&mut Cache<'a>, &mut Walk, usize, Progress) -> Progress;

impl<'a> Cache<'a> {
    /// Draws every instance of a draw.
    #[inline(always)]
    pub(super) fn draw_instances(&mut self, walk: &mut Walk, mut progress: Progress) -> Progress {
        let count = walk.pass.command.draw.instance_count as usize;
        if count == 1 {
            return self.draw_instance(walk, 0, progress);
        }
        if walk.is_remembered && progress.block == 0 {
            progress.block = self.keep_list(0, count, u8::MAX);
        }
        let rows = self.visit_list(walk, self.block(progress.block), count, Self::draw_instance);
        // Only the first tile looks at every instance.
        if progress.is_unknown() {
            progress.rows = rows;
        }
        progress
    }

    /// Visits those of `count` things that may touch the tile, and returns the rows that they go on to. The first ones
    /// have their progress in `list`, and the rest are unknown in every tile.
    #[inline(never)]
    fn visit_list(&mut self, walk: &mut Walk, list: Range<usize>, count: usize, visit: Visit<'a>) -> Rows {
        let mut all_rows = Rows::NONE;
        let mut position = 0;
        loop {
            let rest = self.words.get(list.start + position..list.end).unwrap_or_default();
            let skipped = Progress::first_meeting(rest, walk.pass.rows);
            position += skipped;
            if position >= count {
                return all_rows;
            }
            let before = rest.get(skipped).copied();
            walk.is_remembered = before.is_some();
            let after = visit(self, walk, position, before.map_or(Progress::UNKNOWN, Progress::from_word));
            if let Some(word) = self.words.get_mut(list.start + position).filter(|_| before.is_some()) {
                *word = after.to_word();
            }
            all_rows = all_rows.union(after.rows);
            position += 1;
        }
    }

    #[inline(never)]
    fn draw_instance(&mut self, walk: &mut Walk, position: usize, mut progress: Progress) -> Progress {
        let group_count = walk.groups.len();
        walk.instance = walk.pass.command.draw.instance_at(position as u32);
        walk.context_at = self.pool_len;
        if progress.block == 0 {
            let rows = self.prepare_context(walk);
            if progress.is_unknown() {
                progress.rows = rows;
            }
            let is_in_tile = progress.rows.meets(walk.pass.rows);
            // A context that is not needed yet is kept only while the pool is nearly empty.
            let is_wanted = group_count > 1 && (is_in_tile || self.is_roomy());
            if is_wanted && walk.is_remembered && rows.last >= self.again_from {
                progress.block = self.keep_list(Context::WORDS, group_count, rows.last);
            }
            if !is_in_tile {
                return progress;
            }
        }
        // The slot of an only group is all that later tiles need, so the instance's progress is the group's.
        if group_count == 1 {
            return self.draw_group(walk, 0, progress);
        }

        let mut list = self.block(progress.block);
        if progress.block != 0 {
            walk.context_at = list.start;
            list.start += Context::WORDS;
        }
        self.visit_list(walk, list, group_count, Self::draw_group);
        self.release(progress)
    }

    /// Works out the context of the instance in hand, just after the pool, and returns the rows that it can touch.
    #[inline(always)]
    fn prepare_context(&mut self, walk: &Walk) -> Rows {
        let spare = self.words.get_mut(self.pool_len..).and_then(<[i32]>::first_chunk_mut::<{ Context::WORDS }>);
        let Some(words) = spare else { return Rows::NONE };
        fill(words, 0);
        let context: &mut Context = bytemuck::must_cast_mut(words);
        context.prepare(walk.pass, walk.instance, &mut Shared::new(self.latest, self.joints))
    }

    /// Frees what is kept for something, if no later tile needs it.
    #[inline(never)]
    pub(super) fn release(&mut self, progress: Progress) -> Progress {
        if progress.rows.last >= self.again_from {
            return progress;
        }
        if progress.block != 0 {
            self.blocks.free(self.words, progress.block.into());
        }
        Progress::FINISHED
    }

    /// The words of the block that a progress names. There are none if it names none.
    #[inline(never)]
    pub(super) fn block(&self, header: u16) -> Range<usize> {
        if header == 0 { 0..0 } else { block_below(self.words, header.into()) }
    }

    /// Keeps `context_words` of the context that was just worked out, and after them a list of `count` unknown things,
    /// or of as many as leave some of the pool for slots. Returns the block's header, or 0 if there is no room.
    #[inline(never)]
    fn keep_list(&mut self, context_words: usize, count: usize, last: u8) -> u16 {
        // A list may take any part of the pool, so it may fit where a slot of its length did not.
        self.blocks.hopeless = usize::MAX;
        let len = context_words + count.min(self.pool_len / 2);
        let Some(header) = self.blocks.allocate(self.words, self.pool_len - self.setups.used, len, last) else {
            self.count_miss();
            return 0;
        };
        if let Some((pool, context)) = self.words.split_at_mut_checked(self.pool_len)
            && let Some(mut block) = pool.get_mut(header.wrapping_sub(len)..header)
        {
            crate::compact::slot::copy_words(context, context_words, &mut block);
            fill(block, Progress::UNKNOWN.to_word());
        }
        header as u16
    }
}

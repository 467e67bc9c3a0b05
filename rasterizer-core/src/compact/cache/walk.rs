//! Walking a draw's instances, and each instance's groups, past those that do not touch the tile.
//!
//! Each function takes the [`Progress`] of what it draws and returns the new one. Where `remembered` is false, the
//! caller has nowhere to put that, so nothing is kept.

use core::ops::Range;

use super::heap::block_below;
use super::{Cache, Pass, Progress, Rows};
use crate::compact::fill::fill;
use crate::compact::vertex::{Context, Shared};
use crate::input::Groups;

/// An instance whose groups are being drawn.
pub(super) struct Instance<'a> {
    pub number: u32,
    pub groups: Groups<'a>,
    /// Where its context starts in the pool, if it is kept there.
    pub kept_at: usize,
    /// Its context, if that was worked out for this tile.
    pub fresh: Option<&'a Context>,
}

impl Cache<'_> {
    /// Draws every instance of a draw.
    #[inline(always)]
    pub(super) fn draw_instances(&mut self, pass: &mut Pass, mut progress: Progress, remembered: bool) -> Progress {
        let draw = &pass.command.draw;
        let groups = Groups::new(draw);
        let count = draw.instance_count as usize;
        if count == 1 {
            return self.draw_instance(pass, &groups, 0, progress, remembered);
        }
        if remembered && progress.block == 0 && count > 0 {
            progress.block = self.keep_list(count.min(self.pool_len / 2), u8::MAX);
        }
        let list = self.block(progress.block);
        let mut at = list.start;
        let mut all_rows = Rows::NONE;
        while let Some(found) = self.next_meeting(&mut at, list.end, pass.rows) {
            let after = self.draw_instance(pass, &groups, at - list.start, found, true);
            self.put(&mut at, after);
            all_rows = all_rows.union(after.rows);
        }
        for position in list.len()..count {
            self.draw_instance(pass, &groups, position, Progress::UNKNOWN, false);
        }
        // Only a list that is new has had every instance looked at.
        if list.len() == count && progress.is_unknown() {
            progress.rows = all_rows;
        }
        progress
    }

    /// Draws the instance that comes at `position` in its draw's order.
    #[inline(never)]
    fn draw_instance(
        &mut self,
        pass: &mut Pass,
        groups: &Groups,
        position: usize,
        mut progress: Progress,
        remembered: bool,
    ) -> Progress {
        // The slot of an only group is all that later tiles need, so the instance's progress can be the group's.
        let is_its_group = groups.len() == 1;
        if is_its_group && progress.block != 0 {
            return self.draw_kept(pass, progress);
        }
        let number = pass.command.draw.instance_at(position as u32);
        let mut instance = Instance { number, groups: *groups, kept_at: 0, fresh: None };
        let mut words;
        if progress.block == 0 {
            words = [0; Context::WORDS];
            let context: &mut Context = bytemuck::must_cast_mut(&mut words);
            let rows = context.prepare(pass, number, &mut Shared::new(&mut self.latest, self.joints));
            instance.fresh = Some(bytemuck::must_cast_ref(&words));
            if is_its_group {
                return self.draw_group(pass, &mut instance, 0, progress, rows, remembered);
            }
            progress.rows = rows;
            // A context that is not needed yet is kept only while the pool is nearly empty.
            let is_wanted = rows.meets(pass.rows) || self.used() < self.pool_len / 4;
            if remembered && is_wanted && rows.last >= self.again_from {
                progress.block = self.keep_context(&words, groups.len(), rows.last);
            }
            if !rows.meets(pass.rows) {
                return progress;
            }
        }

        let block = self.block(progress.block);
        instance.kept_at = block.start;
        let list = (block.start + Context::WORDS).min(block.end)..block.end;
        self.draw_groups(pass, &mut instance, list, progress.rows);
        if progress.rows.last >= self.again_from {
            return progress;
        }
        if progress.block != 0 {
            self.blocks.free(self.words, progress.block.into());
        }
        Progress::FINISHED
    }

    /// Draws an instance's groups, which lie within `rows`. The first ones have their progress in `list`.
    #[inline(always)]
    fn draw_groups(&mut self, pass: &mut Pass, instance: &mut Instance, list: Range<usize>, rows: Rows) {
        let mut at = list.start;
        while let Some(found) = self.next_meeting(&mut at, list.end, pass.rows) {
            let after = match found.block {
                0 => self.draw_group(pass, instance, at - list.start, found, rows, true),
                _ => self.draw_kept(pass, found),
            };
            self.put(&mut at, after);
        }
        for group in list.len()..instance.groups.len() {
            self.draw_group(pass, instance, group, Progress::UNKNOWN, rows, false);
        }
    }

    /// Moves `at` on to the next progress before `end` that meets `rows`, and returns that.
    #[inline(always)]
    fn next_meeting(&self, at: &mut usize, end: usize, rows: Rows) -> Option<Progress> {
        let rest = self.words.get(*at..end)?;
        let skipped = Progress::first_meeting(rest, rows);
        *at += skipped;
        rest.get(skipped).map(|&word| Progress::from_word(word))
    }

    /// Writes a progress back to its list, and moves `at` past it.
    #[inline(always)]
    fn put(&mut self, at: &mut usize, progress: Progress) {
        if let Some(word) = self.words.get_mut(*at) {
            *word = progress.to_word();
        }
        *at += 1;
    }

    /// The words of the block that a progress names. There are none if it names none.
    #[inline(always)]
    fn block(&self, header: u16) -> Range<usize> {
        if header == 0 { 0..0 } else { block_below(self.words, header.into()) }
    }

    /// Makes a block of `len` words that each say [`Progress::UNKNOWN`], and returns its header, or 0 if there is no
    /// room. It may take any part of the pool.
    #[inline(never)]
    fn keep_list(&mut self, len: usize, last: u8) -> u16 {
        // A slot of this length may have failed only because of its lower limit.
        self.blocks.hopeless = usize::MAX;
        let limit = self.pool_len - self.setups.used;
        let Some(header) = self.blocks.allocate(self.words, limit, len.max(1), last) else {
            self.count_miss();
            return 0;
        };
        let block = self.block(header as u16);
        fill(self.words.get_mut(block).unwrap_or_default(), Progress::UNKNOWN.to_word());
        header as u16
    }

    /// Keeps a context with the list of its groups, or of as many as leave some of the pool for slots.
    fn keep_context(&mut self, context: &[i32; Context::WORDS], groups: usize, last: u8) -> u16 {
        let header = self.keep_list(Context::WORDS + groups.min(self.pool_len / 2), last);
        let block = self.block(header);
        if let Some(to) = self.words.get_mut(block).and_then(|block| block.first_chunk_mut()) {
            *to = *context;
        }
        header
    }
}

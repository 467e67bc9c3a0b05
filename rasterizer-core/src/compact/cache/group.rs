//! Taking one group through a tile: culling it whole, shading it into a slot, keeping that, and drawing it.

use super::heap::block_below;
use super::walk::Instance;
use super::{Arena, Cache, Pass, Progress, Rows};
use crate::compact::projected::stride;
use crate::compact::slot::{Lengths, Slot};
use crate::compact::vertex::{Context, Shared, VertexJob};

/// A group that starts more than this many steps of rows below the tile holds no slot until its turn comes.
/// Shading it twice costs less than what the slot would keep out meanwhile.
const MOST_STEPS_AHEAD: u8 = 4;

impl Instance<'_> {
    #[inline(always)]
    fn context<'c>(&'c self, pool: &'c [i32]) -> Option<&'c Context> {
        self.fresh
            .or_else(|| pool.get(self.kept_at..)?.first_chunk::<{ Context::WORDS }>().map(bytemuck::must_cast_ref))
    }
}

impl Cache<'_> {
    /// Draws a group from the slot that is kept for it, and frees the slot if no later tile needs it.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub(super) fn draw_kept(&mut self, pass: &mut Pass, progress: Progress) -> Progress {
        let header = usize::from(progress.block);
        let limit = self.limit_beside(self.blocks.used);
        let start = block_below(self.words, header).start;
        if let Some((below, block)) = self.words.split_at_mut_checked(start)
            && let Some(slot) = Slot::stored(block)
        {
            let mut setups = Arena { words: below, heap: &mut self.setups, limit };
            pass.stages.shade_pixels(slot, &mut setups, self.again_from);
        }
        if progress.rows.last >= self.again_from {
            return progress;
        }
        self.blocks.free(self.words, header);
        Progress::FINISHED
    }

    /// Draws the group at `position` in its draw's order, which has no slot. Its instance lies within `instance_rows`.
    #[inline(never)]
    pub(super) fn draw_group(
        &mut self,
        pass: &mut Pass,
        instance: &mut Instance,
        position: usize,
        progress: Progress,
        instance_rows: Rows,
        remembered: bool,
    ) -> Progress {
        let group = pass.command.draw.cluster_order().get(position).map_or(position, |&group| group.into());
        if progress.is_unknown() {
            let mut rows = instance_rows;
            if rows != Rows::NONE
                && let Some((cluster, _)) = instance.groups.cluster(group)
                && let Some(context) = instance.context(self.words)
            {
                let shared = &mut Shared::new(&mut self.latest, self.joints);
                rows = rows.intersection(context.rows(pass, instance.number, cluster, shared));
            }
            if !rows.meets(pass.rows) {
                return Progress { rows, block: 0 };
            }
        }
        let Some((lengths, rows)) = self.shade(pass, instance, group) else { return Progress::FINISHED };
        let mut progress = Progress { rows, block: 0 };
        if rows.first > pass.rows.last.saturating_add(MOST_STEPS_AHEAD) {
            return progress;
        }
        self.statistics.count(0, 0, lengths.visible.into());

        let is_needed_again = rows.last >= self.again_from;
        if is_needed_again {
            match remembered.then(|| self.keep_slot(pass, &lengths, rows.last)).flatten() {
                Some(header) => progress.block = header,
                None => self.count_miss(),
            }
        }
        if rows.meets(pass.rows) {
            if progress.block != 0 {
                return self.draw_kept(pass, progress);
            }
            self.draw_filled(pass, &lengths);
        }
        if is_needed_again { progress } else { Progress::FINISHED }
    }

    /// Runs the vertex stage into the slot that is being filled. Returns how much of that it used, and the rows that
    /// the visible primitives touch.
    #[inline(always)]
    fn shade(&mut self, pass: &mut Pass, instance: &mut Instance, group: usize) -> Option<(Lengths, Rows)> {
        let (pool, filling) = self.words.split_at_mut_checked(self.pool_len)?;
        let mut job = VertexJob {
            command: pass.command,
            plan: pass.plan,
            shared: Shared::new(&mut self.latest, self.joints),
            mapping: pass.mapping,
            target: &self.target,
            context: instance.context(pool)?,
            instance: instance.number,
            groups: instance.groups,
            group,
            top: self.top,
            slot: Slot::new(filling, &Lengths::LARGEST)?,
            statistics: &mut self.statistics,
            lengths: Lengths::default(),
            rows: Rows::NONE,
        };
        pass.stages.shade_vertices(&mut job);
        let shaded = (job.lengths, job.rows);
        let restart = job.groups.restart();
        instance.groups.continue_from(restart);
        Some(shaded)
    }

    /// Copies the slot that was just filled into the pool, if there is room, and returns its header.
    #[inline(always)]
    fn keep_slot(&mut self, pass: &Pass, lengths: &Lengths, last: u8) -> Option<u16> {
        let stride = stride(pass.plan, pass.command.integer_vertices);
        let len = Lengths::WORDS + lengths.words(stride);
        let limit = self.limit_beside(self.setups.used);
        let header = self.blocks.allocate(self.words, limit, len, last)?;
        let (pool, filling) = self.words.split_at_mut_checked(self.pool_len)?;
        Slot::new(filling, &Lengths::LARGEST)?.store(lengths, stride, pool.get_mut(header.wrapping_sub(len)..header)?);
        Some(header as u16)
    }

    /// Draws the slot that was just filled, and is not kept.
    #[inline(always)]
    fn draw_filled(&mut self, pass: &mut Pass, lengths: &Lengths) {
        if let Some((pool, filling)) = self.words.split_at_mut_checked(self.pool_len)
            && let Some(slot) = Slot::filled(filling, lengths)
        {
            // Set-ups are only found again through a slot that is kept, so it asks for none to be.
            pass.stages.shade_pixels(slot, &mut Arena { words: pool, heap: &mut self.setups, limit: 0 }, u8::MAX);
        }
    }
}

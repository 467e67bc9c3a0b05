//! Taking one group through a tile: culling it whole, shading it into a slot, drawing that, and keeping it.

use core::cell::Cell;

use super::walk::Walk;
use super::{Arena, Cache, Progress, Rows};
use crate::compact::projected::stride;
use crate::compact::slot::{Lengths, Slot, Visible};
use crate::compact::vertex::{Context, Shared, VertexJob};

/// A group that starts more than this many steps of rows below the tile holds no slot until its turn comes,
/// unless the pool is nearly empty. Shading it twice costs less than what the slot would keep out meanwhile.
const MOST_STEPS_AHEAD: u8 = 4;

#[inline(always)]
fn context_at(words: &[i32], at: usize) -> Option<&Context> {
    words.get(at..)?.first_chunk::<{ Context::WORDS }>().map(bytemuck::must_cast_ref)
}

/// Drops a slot's primitives that end before the step of rows `again_from`. If all others have their set-ups kept, it
/// drops the vertices too.
#[inline(always)]
fn drop_finished(visible: &mut [Visible], lengths: &mut Lengths, again_from: u8) -> Option<()> {
    let visible = Cell::from_mut(visible.get_mut(..lengths.visible.into())?).as_slice_of_cells();
    let mut free = visible.iter();
    // This stays `POOLED`, which is 0, only if every primitive that is left has it.
    let mut first_rows = Visible::POOLED;
    for primitive in visible.iter().map(Cell::get).filter(|primitive| primitive.rows.last >= again_from) {
        first_rows |= primitive.rows.first;
        free.next()?.set(primitive);
    }
    lengths.visible -= free.len() as u8;
    if first_rows == Visible::POOLED {
        *lengths = Lengths { visible: lengths.visible, ..Lengths::default() };
    }
    Some(())
}

impl Cache<'_> {
    /// Draws the group that comes at `position` in its draw's order.
    #[inline(never)]
    pub(super) fn draw_group(&mut self, walk: &mut Walk, position: usize, mut progress: Progress) -> Progress {
        if progress.block != 0 {
            self.draw_slot(walk, self.block(progress.block).start, u8::MAX, self.again_from);
            return self.release(progress);
        }
        let group = walk.pass.command.draw.cluster_order().get(position).map_or(position, |&group| group.into());
        if progress.is_unknown() {
            progress.rows = self.cull(walk, group).unwrap_or(progress.rows);
        }
        if !progress.rows.meets(walk.pass.rows) {
            return progress;
        }
        let Some((lengths, rows)) = self.shade(walk, group) else { return Progress::FINISHED };
        progress.rows = rows;
        let is_far_below = rows.first > walk.pass.rows.last.saturating_add(MOST_STEPS_AHEAD);
        if rows == Rows::NONE || is_far_below && !self.is_roomy() {
            return progress;
        }
        self.statistics.count(0, 0, lengths.visible.into());
        if rows.meets(walk.pass.rows) {
            // Set-ups are only found again through a slot that is kept.
            let again_from = if walk.is_remembered && !self.blocks.is_full() { self.again_from } else { u8::MAX };
            self.draw_slot(walk, self.pool_len + Context::WORDS, lengths.visible, again_from);
        }
        if rows.last < self.again_from {
            return Progress::FINISHED;
        }
        match walk.is_remembered.then(|| self.keep_slot(walk, lengths, rows.last)).flatten() {
            Some(header) => progress.block = header,
            None => self.count_miss(),
        }
        progress
    }

    /// The rows that a group can touch, if it is a cluster.
    #[inline(always)]
    fn cull(&mut self, walk: &Walk, group: usize) -> Option<Rows> {
        let (cluster, _) = walk.groups.cluster(group)?;
        let shared = &mut Shared::new(self.latest, self.joints);
        Some(context_at(self.words, walk.context_at)?.rows(walk.pass, walk.instance, cluster, shared))
    }

    /// Runs the vertex stage into the slot that is being filled. Returns how much of that it used, and the rows that
    /// the visible primitives touch.
    #[inline(never)]
    fn shade(&mut self, walk: &mut Walk, group: usize) -> Option<(Lengths, Rows)> {
        let pass = &*walk.pass;
        let (before, filling) = self.words.split_at_mut_checked(self.pool_len + Context::WORDS)?;
        let (head, filling) = filling.split_first_chunk_mut::<{ Lengths::WORDS }>()?;
        let mut job = VertexJob {
            command: pass.command,
            plan: pass.plan,
            shared: Shared::new(self.latest, self.joints),
            mapping: pass.mapping,
            target: &self.target,
            context: context_at(before, walk.context_at)?,
            instance: walk.instance,
            groups: walk.groups,
            group,
            top: self.top,
            slot: Slot::new(filling, &Lengths::LARGEST)?,
            statistics: &mut self.statistics,
            lengths: Lengths::default(),
            rows: Rows::NONE,
        };
        pass.stages.shade_vertices(&mut job);
        walk.groups.continue_from(job.groups.restart());
        let VertexJob { lengths, rows, .. } = job;
        // With this head, the slot can be read as a stored one is.
        *head = bytemuck::must_cast(Lengths { first_vertex: lengths.first_vertex, ..Lengths::LARGEST });
        Some((lengths, rows))
    }

    /// Copies what later tiles need of the slot that was just filled into the pool, and returns its header.
    #[inline(never)]
    fn keep_slot(&mut self, walk: &Walk, mut lengths: Lengths, last: u8) -> Option<u16> {
        let limit = self.limit_beside(self.setups.used);
        let (before, filling) = self.words.split_at_mut_checked(self.pool_len + Context::WORDS + Lengths::WORDS)?;
        let slot = Slot::new(filling, &Lengths::LARGEST)?;
        // Only a slot with large primitives has these. Sifting a slot of small ones was measured to free too little.
        if lengths.inverse_ws != 0 {
            drop_finished(slot.visible, &mut lengths, self.again_from);
        }

        let stride = stride(walk.pass.plan, walk.pass.command.integer_vertices);
        let len = Lengths::WORDS + lengths.words(stride);
        let header = self.blocks.allocate(before, limit, len, last)?;
        slot.store(&lengths, stride, before.get_mut(header.wrapping_sub(len)..)?);
        Some(header as u16)
    }

    /// Draws at most `visible` primitives of the slot whose head is at `start`.
    #[inline(never)]
    fn draw_slot(&mut self, walk: &mut Walk, start: usize, visible: u8, again_from: u8) -> Option<()> {
        let limit = self.limit_beside(self.blocks.used);
        let (below, block) = self.words.split_at_mut_checked(start)?;
        let mut slot = Slot::stored(block)?;
        let len = slot.visible.len().min(visible.into());
        slot.visible = slot.visible.get_mut(..len)?;
        walk.pass.stages.shade_pixels(slot, &mut Arena { words: below, heap: &mut self.setups, limit }, again_from);
        Some(())
    }
}

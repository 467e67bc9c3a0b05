//! Taking one group through a tile: culling it whole, shading it into a slot, keeping that, and drawing it.

use super::walk::Walk;
use super::{Arena, Cache, Progress, Rows};
use crate::compact::projected::stride;
use crate::compact::slot::{Lengths, Slot};
use crate::compact::vertex::{Context, Shared, VertexJob};

/// A group that starts more than this many steps of rows below the tile holds no slot until its turn comes.
/// Shading it twice costs less than what the slot would keep out meanwhile.
const MOST_STEPS_AHEAD: u8 = 4;

#[inline(always)]
fn context_at(words: &[i32], at: usize) -> Option<&Context> {
    words.get(at..)?.first_chunk::<{ Context::WORDS }>().map(bytemuck::must_cast_ref)
}

impl Cache<'_> {
    /// Draws the group that comes at `position` in its draw's order.
    #[inline(never)]
    pub(super) fn draw_group(&mut self, walk: &mut Walk, position: usize, mut progress: Progress) -> Progress {
        // How many primitives the slot that was just filled has. A stored slot holds no more than are visible.
        let mut visible = u8::MAX;
        if progress.block == 0 {
            let group = walk.pass.command.draw.cluster_order().get(position).map_or(position, |&group| group.into());
            if progress.is_unknown() {
                progress.rows = self.cull(walk, group).unwrap_or(progress.rows);
            }
            if progress.rows.meets(walk.pass.rows) {
                visible = self.shade(walk, group, &mut progress).unwrap_or(0);
            }
            if !progress.rows.meets(walk.pass.rows) {
                return progress;
            }
        }
        self.draw_slot(walk, progress.block, visible);
        self.release(progress)
    }

    /// The rows that a group can touch, if it is a cluster.
    #[inline(always)]
    fn cull(&mut self, walk: &Walk, group: usize) -> Option<Rows> {
        let (cluster, _) = walk.groups.cluster(group)?;
        let shared = &mut Shared::new(&mut self.latest, self.joints);
        Some(context_at(self.words, walk.context_at)?.rows(walk.pass, walk.instance, cluster, shared))
    }

    /// Runs the vertex stage into the slot that is being filled, and keeps a copy if that is worth it and there is room.
    /// Returns how many primitives are visible.
    #[inline(never)]
    fn shade(&mut self, walk: &mut Walk, group: usize, progress: &mut Progress) -> Option<u8> {
        let pass = &*walk.pass;
        let limit = self.limit_beside(self.setups.used);
        let (before, filling) = self.words.split_at_mut_checked(self.pool_len + Context::WORDS)?;
        let (head, filling) = filling.split_first_chunk_mut::<{ Lengths::WORDS }>()?;
        let mut job = VertexJob {
            command: pass.command,
            plan: pass.plan,
            shared: Shared::new(&mut self.latest, self.joints),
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
        progress.rows = rows;
        if rows.first > pass.rows.last.saturating_add(MOST_STEPS_AHEAD) {
            return None;
        }
        self.statistics.count(0, 0, lengths.visible.into());

        if rows.last >= self.again_from {
            let stride = stride(pass.plan, pass.command.integer_vertices);
            let len = Lengths::WORDS + lengths.words(stride);
            match walk.is_remembered.then(|| self.blocks.allocate(before, limit, len, rows.last)).flatten() {
                Some(header) => {
                    let block = before.get_mut(header.wrapping_sub(len)..)?;
                    Slot::new(filling, &Lengths::LARGEST)?.store(&lengths, stride, block);
                    progress.block = header as u16;
                }
                None => self.count_miss(),
            }
        }
        Some(lengths.visible)
    }

    /// Draws the first `visible` primitives of the slot under `header`, or with 0 those of the slot that was just filled.
    #[inline(always)]
    fn draw_slot(&mut self, walk: &mut Walk, header: u16, visible: u8) -> Option<()> {
        let limit = self.limit_beside(self.blocks.used);
        // Set-ups are only found again through a slot that is kept, so any other asks for none to be.
        let (start, again_from) = match header {
            0 => (self.pool_len + Context::WORDS, u8::MAX),
            _ => (self.block(header).start, self.again_from),
        };
        let (below, block) = self.words.split_at_mut_checked(start)?;
        let mut slot = Slot::stored(block)?;
        let len = slot.visible.len().min(visible.into());
        slot.visible = slot.visible.get_mut(..len)?;
        walk.pass.stages.shade_pixels(slot, &mut Arena { words: below, heap: &mut self.setups, limit }, again_from);
        Some(())
    }
}

//! Drawing one tile's bins.
//!
//! A run of opaque draws writes only depth and ids, and each visible pixel is shaded once when the run ends. Draws that
//! blend, discard or use stencil go forward, in order.

use bytemuck::{Pod, Zeroable};

use super::Full;
use super::batch::{Batch, Entry, PIXELS};
use super::bins::BinReader;
use super::cover::BlockList;
use super::shade::Shader;
use super::stamps::{GROUP, Stamps};
use super::tile::{Tile, fill, within_block};
use crate::lanes::{Lanes, enter, prefetch};
use crate::merge::is_sample_on;
use crate::record::{Action, Command, Plan};
use crate::state::{ColorMask, Compare};
use crate::{Rect, Samples, Simd, Target};

/// The most draws with different pipelines whose shading can wait at once.
const WAITING: usize = 64;

pub fn is_deferred(plan: &Plan, target: &Target) -> bool {
    plan.replaces && target.samples == Samples::One && is_sample_on(&plan.state, 0)
}

/// What a thread needs to draw a tile, besides the tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    pub batch: Batch,
    pub blocks: BlockList,
    stamps: Stamps,
}

/// The draw that entries now belong to.
pub struct Current<'a> {
    command: usize,
    pub shader: Shader<'a>,
    pub deferred: bool,
    /// The pixels that it may touch, if those are not the whole tile.
    pub scissor: Option<Rect>,
    /// The bits of the least and the greatest depth.
    pub limits: [i32; 2],
    /// Whether it is in `Walk::waiting`.
    listed: bool,
}

pub struct Walk<'a> {
    simd: Simd,
    target: &'a Target,
    commands: &'a [Command<'a, Full>],
    pub records: &'a [i32],
    pub scratch: &'a mut Scratch,
    pub tile: Tile<'a>,
    /// The first id of each draw whose pixels wait to be shaded, and its command.
    waiting: heapless::Vec<(i32, usize), WAITING>,
    stamps: usize,
    pub vectors: usize,
}

impl<'a> Walk<'a> {
    /// Ids count from the start of `records`.
    pub fn new(
        simd: Simd,
        target: &'a Target,
        commands: &'a [Command<'a, Full>],
        records: &'a [i32],
        scratch: &'a mut Scratch,
        tile: Tile<'a>,
    ) -> Self {
        Self { simd, target, commands, records, scratch, tile, waiting: heapless::Vec::new(), stamps: 0, vectors: 0 }
    }

    /// Draws one bin. Some of its pixels may wait for `finish`.
    #[inline(always)]
    pub fn draw<L: Lanes>(&mut self, bins: BinReader, bin: usize) {
        let (limit, mut current) = (bins.header().limit, None);
        'bin: for page in bins.pages(bin) {
            // A bin's triangles lie far apart in memory.
            for &[id, outline] in page {
                prefetch(self.records, id as usize);
                if outline < 0 {
                    prefetch(bins.0, outline.unsigned_abs() as usize);
                }
            }
            for &entry in page {
                let [id, coverage] = entry;
                if coverage == 0 {
                    enter!(L, self.switch::<L>(&mut current, id as usize));
                    continue;
                }
                let (Some(current), true) = (&mut current, id < limit) else { break 'bin };
                if current.deferred && !current.listed {
                    enter!(L, self.list::<L>(current, id));
                }
                if coverage > 0 {
                    [
                        self.scratch.stamps.waiting[0][self.stamps % GROUP],
                        self.scratch.stamps.waiting[1][self.stamps % GROUP],
                    ] = entry;
                    self.stamps += 1;
                    if self.stamps == GROUP {
                        self.draw_stamps::<L>(current);
                    }
                } else if let Some(outline) = bins.outline(entry) {
                    self.draw_outline::<L>(current, id, outline);
                }
            }
        }
        if let Some(current) = &current {
            self.end::<L>(current);
        }
    }

    #[inline(always)]
    fn end<L: Lanes>(&mut self, current: &Current) {
        if self.stamps > 0 {
            self.draw_stamps::<L>(current);
        }
        self.flush::<L>(&current.shader);
    }

    #[inline(always)]
    fn switch<L: Lanes>(&mut self, current: &mut Option<Current<'a>>, index: usize) {
        if let Some(current) = current.take() {
            self.end::<L>(&current);
        }
        match self.commands.get(index).map(|command| &command.0) {
            Some(Action::Clear(clear)) => {
                if clear.color.is_some() {
                    self.finish::<L>();
                }
                self.tile.clear::<L>(clear);
            }
            Some(Action::Draw(command)) => {
                let shader = Shader::new(command);
                let deferred = is_deferred(shader.plan, self.target);
                if !deferred && shader.plan.state.color_mask != ColorMask::NONE {
                    self.finish::<L>();
                }
                let scissor =
                    Some(command.bounds).filter(|bounds| bounds.intersection(self.tile.area) != self.tile.area);
                let limits = command
                    .view
                    .viewport
                    .map_or([0.0, 1.0], |viewport| viewport.depth)
                    .map(|depth| depth.abs().to_bits() as i32);
                *current = Some(Current { command: index, shader, deferred, scissor, limits, listed: false });
            }
            None => {}
        }
    }

    #[inline(always)]
    fn list<L: Lanes>(&mut self, current: &mut Current, id: i32) {
        if self.waiting.is_full() {
            self.finish::<L>();
        }
        if self.waiting.is_empty() {
            fill::<L>(self.tile.ids, 0);
        }
        if self.waiting.last().is_none_or(|&(_, command)| command != current.command) {
            let _ = self.waiting.push((id, current.command));
        }
        current.listed = true;
    }

    #[inline(always)]
    pub fn flush<L: Lanes>(&mut self, shader: &Shader) {
        if self.vectors > 0 {
            let len = core::mem::take(&mut self.vectors);
            enter!(L, shader.flush::<L>(self.simd, self.records, &mut self.scratch.batch, len, &mut self.tile));
        }
    }

    #[inline(always)]
    fn draw_stamps<L: Lanes>(&mut self, current: &Current) {
        let (len, later_wins) =
            (core::mem::take(&mut self.stamps), current.shader.plan.state.depth.compare == Compare::LessEqual);
        enter!(L, self.scratch.stamps.draw::<L>(len, self.records, current.limits, later_wins, &mut self.tile));
    }

    /// Shades the pixels that wait: each vector once for each draw seen in it, however many triangles that is.
    #[inline(always)]
    pub fn finish<L: Lanes>(&mut self) {
        let waiting = core::mem::take(&mut self.waiting);
        for (index, &(first, command)) in waiting.iter().enumerate() {
            if let Some(Action::Draw(command)) = self.commands.get(command).map(|command| &command.0) {
                let end = waiting.get(index + 1).map_or(i32::MAX, |next| next.0);
                enter!(L, self.shade_visible::<L>(&Shader::new(command), first, end));
            }
        }
    }

    #[inline(always)]
    fn shade_visible<L: Lanes>(&mut self, shader: &Shader, first: i32, end: i32) {
        let (area, across) = (self.tile.area, self.tile.across);
        // As many blocks at a time as are sure to fit the batch.
        for row in 0..self.tile.ids.len() / 16 / across {
            let mut column = 0;
            while column < across {
                let (count, batch) = ((PIXELS - self.vectors * L::N) / 16, &mut self.scratch.batch);
                let (start, mut vectors) = ((row * across + column) * 16, self.vectors);
                let words = &self.tile.ids[start..][..16 * count.min(across - column)];
                for (at, words) in words.chunks_exact(L::N).enumerate().map(|(vector, words)| (vector * L::N, words)) {
                    let ids = L::load(words);
                    let mine = L::splat(first - 1).lt(ids) & ids.lt(L::splat(end));
                    let lanes = L::bits(mine);
                    if lanes == 0 {
                        continue;
                    }
                    let (one, [dx, dy]) = (words[lanes.trailing_zeros() as usize % L::N], within_block(at));
                    batch.ids.set(vectors, L::select(mine, ids, L::splat(one)));
                    let id = if L::bits(ids.eq(L::splat(one))) == lanes { one } else { 0 };
                    let place =
                        (area.top() + 4 * row as i32 + dy) << 16 | (area.left() + 4 * (column + at / 16) as i32 + dx);
                    batch.entries[vectors % PIXELS] = Entry { at: (start + at) as u32, place, id, lanes };
                    vectors += 1;
                }
                (column, self.vectors) = (column + count, vectors);
                if vectors * L::N > PIXELS * 3 / 4 {
                    self.flush::<L>(shader);
                }
            }
        }
        self.flush::<L>(shader);
    }
}

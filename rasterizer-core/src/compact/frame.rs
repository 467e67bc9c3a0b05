//! Drawing a list tile by tile, keeping from one to the next whatever there is room for.
//!
//! Three things are kept, each until the tiles have passed its last row: an instance's context with the progress of its
//! groups, a group's slot, and a large primitive's set-ups. What finds no room is worked out again for each tile, in
//! the same order and to the same bits.

use bytemuck::{Pod, Zeroable};

use super::Compact;
use super::arena::{Arena, Rows};
use super::paint::Constants;
use super::raster::{PixelJob, SPARE_WORDS};
use super::slot::{Lengths, Slot, stride};
use super::tile::{Tile, fill};
use super::vertices::{Context, VertexJob};
use crate::input::Groups;
use crate::math::cast_mut;
use crate::primitive::Mapping;
use crate::record::{Action, Command, DrawCommand, MAX_VARYINGS};
use crate::{CommandList, Error, Format, Rect, Samples, Statistics, Target};

/// Where an instance or a group has got to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Progress {
    rows: Rows,
    /// Where it is kept, or 0.
    block: u16,
}

impl Progress {
    /// It meets every tile, until it is looked at.
    const UNKNOWN: Self = Self { rows: Rows { first: 0, last: u8::MAX }, block: 0 };
}

/// Words for a tile's depth, its stencil, and the colours of its samples.
pub(super) const fn tile_words<F>(target: &Target) -> [usize; 3] {
    let samples = target.tile_pixels() * target.samples as usize;
    let colors = if matches!(target.samples, Samples::One) { 0 } else { samples * size_of::<F>() };
    [samples.div_ceil(2), if target.stencil { samples.div_ceil(4) } else { 0 }, colors.div_ceil(4)]
}

/// Words for the slot that is being filled, with the most varyings. What a list's pipelines do not need is cache.
pub(super) const SCRATCH_WORDS: usize = Lengths::largest(2 + MAX_VARYINGS - 6).words() + SPARE_WORDS;

/// A frame in progress, from [`CompactRenderer::begin`](super::CompactRenderer::begin).
pub struct CompactFrame<'a, F: Format> {
    commands: &'a [Command<'a, Compact<F>>],
    starts_with_clear: bool,
    depth: &'a mut [u16],
    stencil: &'a mut [u8],
    sample_colors: &'a mut [F],
    spare: &'a mut [i32; SPARE_WORDS],
    /// Of the frame's first instances, in order.
    instances: &'a mut [Progress],
    contexts: Arena<'a>,
    groups: GroupCache<'a>,
}

struct GroupCache<'a> {
    target: Target,
    /// After its blocks comes the slot that is being filled, so every slot is followed by room for the largest.
    slots: Arena<'a>,
    setups: Arena<'a>,
    /// The highest row that a tile can start on without the caches starting afresh.
    next_top: i32,
    statistics: Statistics,
}

/// One draw in one tile.
struct Pass<'a, F: Format> {
    command: &'a DrawCommand<'a, Compact<F>>,
    mapping: Mapping,
    constants: Constants,
    tile: Tile<'a, F>,
    /// Whether the tile's depth has yet to be set to 1.
    fresh: &'a mut bool,
    spare: &'a mut [i32; SPARE_WORDS],
}

impl<'a, F: Format> CompactFrame<'a, F> {
    #[inline(never)]
    pub(super) fn new(list: &'a CommandList<Compact<F>>, mut memory: &'a mut [i32]) -> Option<Self> {
        let (target, commands) = (list.target(), list.commands());
        let (mut widest, mut instances, mut context_words, mut slot_words) = (2, 0usize, 0usize, 0usize);
        for command in commands {
            if let Action::Draw(command) = &command.0 {
                let (stride, count) = (stride(command.kernel.parts().0), command.draw.instance_count as usize);
                // Capped at more than any cache holds.
                let (groups, count) = (Groups::new(&command.draw).len().min(0x7fff), count.min(0x7fff));
                (widest, instances) = (widest.max(stride), instances.saturating_add(count));
                context_words = context_words.saturating_add(count * (2 + Context::WORDS + groups));
                slot_words =
                    slot_words.saturating_add((count * groups).min(0x7fff) * (2 + Lengths::largest(stride).words()));
            }
        }
        let [depth, stencil, sample_colors] = tile_words::<F>(&target).map(|words| memory.split_off_mut(..words));
        let spare = memory.split_off_mut(..SPARE_WORDS)?.first_chunk_mut()?;
        let scratch = Lengths::largest(widest).words();
        let cache = memory.len().checked_sub(scratch)?;
        let instances: &mut [Progress] = cast_mut(memory.split_off_mut(..instances.min(cache / 8))?);
        instances.fill(Progress::UNKNOWN);
        let contexts = Arena::new(memory.split_off_mut(..context_words.min(cache / 4))?, usize::MAX);
        let cache = memory.len() - scratch;
        let slot_words = slot_words.min(cache - cache / 10);
        let slots = Arena::new(memory.split_off_mut(..slot_words + scratch)?, slot_words);
        let setups = Arena::new(memory, 0x7fff);
        Some(Self {
            commands,
            starts_with_clear: list.starts_with_clear(),
            depth: cast_mut(depth?),
            stencil: cast_mut(stencil?),
            sample_colors: cast_mut(sample_colors?),
            spare,
            instances,
            contexts,
            groups: GroupCache { target, slots, setups, next_top: 0, statistics: Statistics::default() },
        })
    }

    /// What it draws to.
    pub fn target(&self) -> Target {
        self.groups.target
    }

    /// Whether the list begins by clearing all colour, so that it does not matter what a tile's pixels start as.
    pub fn starts_with_clear(&self) -> bool {
        self.starts_with_clear
    }

    /// The work so far.
    pub fn statistics(&self) -> Statistics {
        let GroupCache { slots, setups, statistics, .. } = &self.groups;
        let words = self.instances.len() + self.contexts.high_water + slots.high_water + setups.high_water;
        Statistics { cache_bytes: 4 * words as u32, ..*statistics }
    }

    /// Draws `area` over `pixels`, which hold it row after row.
    ///
    /// Any area up to the target's tile size will do, in any order. Going down the target is fastest, since a tile
    /// above the last one starts the caches afresh.
    ///
    /// # Errors
    /// If the area is not such a one, or the pixels are too few.
    #[inline(never)]
    pub fn draw_tile(&mut self, area: Rect, pixels: &mut [F]) -> Result<(), Error> {
        self.draw(area, pixels, false).map(|_| ())
    }

    /// Also returns the depths of the first sample. They are only sure to be set with `whole_depth`.
    pub(super) fn draw(&mut self, area: Rect, pixels: &mut [F], whole_depth: bool) -> Result<&[u16], Error> {
        let target = self.groups.target;
        target.check_tile(area, pixels.len())?;
        self.move_to(area);
        let (len, pixels) = (area.area() * target.samples as usize, pixels.get_mut(..area.area()).unwrap_or_default());
        let multisample = target.samples != Samples::One;
        let (color, resolved) = if multisample {
            (self.sample_colors.get_mut(..len).unwrap_or_default(), Some(pixels))
        } else {
            (pixels, None)
        };
        let (depth, stencil) =
            (self.depth.get_mut(..len).unwrap_or_default(), self.stencil.get_mut(..len).unwrap_or_default());
        let mut tile = Tile { area, samples: target.samples, color, depth, stencil };
        if let (Some(pixels), false) = (&resolved, self.starts_with_clear) {
            tile.spread(pixels);
        }
        fill(tile.stencil, 0);

        let (mut fresh, mut instances) = (true, self.instances.iter_mut());
        for command in self.commands {
            match &command.0 {
                Action::Clear(clear) => {
                    let mut clear = *clear;
                    if fresh && clear.depth.is_some_and(|depth| depth.to_bits() == 1f32.to_bits()) {
                        clear.depth = None;
                    } else if clear.depth.is_some() && core::mem::take(&mut fresh) {
                        fill(tile.depth, u16::MAX);
                    }
                    tile.clear(&clear);
                }
                Action::Draw(command) => {
                    let (mut pass, rows) = (None, Rows::of(command.bounds.intersection(area)));
                    for index in 0..command.draw.instance_count {
                        let (tracked, mut untracked) = (instances.len() > 0, Progress::UNKNOWN);
                        let progress = instances.next().unwrap_or(&mut untracked);
                        if rows == Rows::NONE || !progress.rows.meets(rows) {
                            continue;
                        }
                        let (mapping, constants) = *pass.get_or_insert_with(|| begin_draw(command, &target));
                        let mut pass = Pass {
                            command,
                            mapping,
                            constants,
                            tile: tile.reborrow(),
                            fresh: &mut fresh,
                            spare: self.spare,
                        };
                        self.groups.draw_instance(&mut pass, index, progress, tracked.then_some(&mut self.contexts));
                    }
                }
            }
        }
        if fresh && whole_depth {
            fill(tile.depth, u16::MAX);
        }
        if let Some(pixels) = resolved {
            tile.resolve(pixels);
        }
        Ok(self.depth.get(..area.area()).unwrap_or_default())
    }

    fn move_to(&mut self, area: Rect) {
        let (afresh, groups) = (area.top() < self.groups.next_top, &mut self.groups);
        if afresh {
            self.instances.fill(Progress::UNKNOWN);
        }
        for arena in [&mut self.contexts, &mut groups.slots, &mut groups.setups] {
            if afresh {
                arena.reset();
            }
            arena.advance(Rows::step(area.top()));
        }
        groups.next_top = if area.right() < i32::from(groups.target.width) { area.top() } else { area.bottom() };
        groups.statistics.tiles = groups.statistics.tiles.wrapping_add(1);
    }
}

#[inline(never)]
fn begin_draw<F: Format>(command: &DrawCommand<Compact<F>>, target: &Target) -> (Mapping, Constants) {
    let plan = command.kernel.parts().0;
    (
        Mapping::new::<Compact<F>>(command, &plan.state.rasterizer, target),
        Constants { tint: command.tint(), fog_color: command.view.fog.color },
    )
}

impl GroupCache<'_> {
    /// The first step of rows that a later tile can need.
    fn again_from(&self) -> u8 {
        Rows::step(self.next_top)
    }

    #[inline(never)]
    fn draw_instance<F: Format>(
        &mut self,
        pass: &mut Pass<F>,
        index: u32,
        progress: &mut Progress,
        mut contexts: Option<&mut Arena>,
    ) {
        let (command, area) = (pass.command, pass.tile.area);
        let (rows, mut groups) = (Rows::of(command.bounds.intersection(area)), Groups::new(&command.draw));
        // As many groups as leave room for another instance's context.
        let tracked =
            contexts.as_ref().map_or(0, |arena| arena.len.saturating_sub(Context::WORDS + 1)).min(groups.len());
        let mut spare = Context::zeroed();
        if progress.block == 0 {
            progress.rows = Rows::of(spare.prepare(command, index, &pass.mapping));
            if !progress.rows.meets(rows) {
                return;
            }
            if progress.rows.last >= self.again_from() {
                match contexts
                    .as_mut()
                    .and_then(|arena| Some((arena.allocate(Context::WORDS + tracked, progress.rows.last)?, arena)))
                {
                    Some((at, arena)) => {
                        let (context, list) =
                            arena.words[at..][..Context::WORDS + tracked].split_at_mut(Context::WORDS);
                        context.copy_from_slice(bytemuck::must_cast_slice(core::slice::from_ref(&spare)));
                        fill(list, bytemuck::must_cast(Progress::UNKNOWN));
                        progress.block = at as u16;
                    }
                    None => self.statistics.cache_misses = self.statistics.cache_misses.wrapping_add(1),
                }
            }
        }
        let block =
            contexts.filter(|_| progress.block != 0).and_then(|arena| arena.words.get_mut(progress.block.into()..));
        let (context, list) = match block.and_then(|block| block.get_mut(..Context::WORDS + tracked)) {
            Some(block) => {
                let (context, list) = block.split_at_mut(Context::WORDS);
                (cast_mut::<_, Context>(context).first().unwrap_or(&spare), cast_mut::<_, Progress>(list))
            }
            None => (&spare, &mut [][..]),
        };

        let known = list.len();
        for (group, progress) in list.iter_mut().enumerate() {
            if progress.rows.meets(rows) {
                self.draw_group(pass, (index, context), (&mut groups, group), progress, true);
            }
        }
        for group in known..groups.len() {
            self.draw_group(pass, (index, context), (&mut groups, group), &mut { Progress::UNKNOWN }, false);
        }
    }

    #[inline(never)]
    fn draw_group<F: Format>(
        &mut self,
        pass: &mut Pass<F>,
        (instance, context): (u32, &Context),
        (groups, group): (&mut Groups, usize),
        progress: &mut Progress,
        tracked: bool,
    ) -> Option<()> {
        let (command, again_from) = (pass.command, self.again_from());
        let bounds = command.bounds.intersection(pass.tile.area);
        let rows = Rows::of(bounds);
        if progress.block != 0 {
            let slot = Slot::stored(self.slots.words.get_mut(progress.block.into()..)?)?;
            pass.draw(slot, bounds, &mut self.setups, again_from);
            return None;
        }
        if progress.rows == Progress::UNKNOWN.rows
            && let Some((cluster, _)) = groups.cluster(group)
        {
            progress.rows = context.rows(cluster, command.bounds);
            if !progress.rows.meets(rows) {
                return None;
            }
        }

        let stride = stride(command.kernel.parts().0);
        let largest = Lengths::largest(stride);
        let mut job = VertexJob {
            command,
            mapping: &pass.mapping,
            target: &self.target,
            context,
            instance,
            groups: *groups,
            group,
            top: pass.tile.area.top(),
            slot: Slot::new(self.slots.words.get_mut(self.slots.len..)?, largest)?,
            statistics: &mut self.statistics,
            result: (Lengths::default(), Rows::NONE),
        };
        command.kernel.shade_vertices(&mut job);
        let lengths;
        (lengths, progress.rows) = job.result;
        groups.continue_from(job.groups.restart());

        let mut block = None;
        // A group that starts far below is shaded again when its turn comes, and holds no slot until then.
        if progress.rows.last >= again_from && progress.rows.first <= rows.last.saturating_add(4) {
            if tracked {
                let mut scratch = Slot::new(self.slots.words.get_mut(self.slots.len..)?, largest)?;
                let (used, visible) = scratch.shortened(lengths)?.remainder(again_from);
                let count = used.count_ones() as u8;
                let left = Lengths {
                    visible,
                    positions: lengths.positions.min(count),
                    vertex_words: u16::from(count) * stride as u16,
                };
                block = self.slots.allocate(1 + left.words(), progress.rows.last).map(|block| (block, left, used));
            }
            self.statistics.cache_misses = self.statistics.cache_misses.wrapping_add(block.is_none().into());
        }
        let (blocks, scratch) = self.slots.words.split_at_mut_checked(self.slots.len)?;
        let mut scratch = Slot::new(scratch, largest)?;
        if progress.rows.meets(rows) {
            let again_from = if block.is_some() { again_from } else { u8::MAX };
            pass.draw(scratch.shortened(lengths)?, bounds, &mut self.setups, again_from);
        }
        let (block, left, used) = block?;
        scratch.shortened(lengths)?.store(left, used, again_from, stride, blocks.get_mut(block..)?)?;
        progress.block = block as u16;
        None
    }
}

impl<F: Format> Pass<'_, F> {
    #[inline(never)]
    fn draw(&mut self, slot: Slot, bounds: Rect, setups: &mut Arena, again_from: u8) {
        if core::mem::take(self.fresh) {
            fill(self.tile.depth, u16::MAX);
        }
        let Self { command, mapping, constants, tile, spare, .. } = self;
        let tile = tile.reborrow();
        let mut job =
            PixelJob { command, mapping, constants, slot, tile, bounds, spare, setups: setups.reborrow(), again_from };
        command.kernel.shade_pixels(&mut job);
        setups.high_water = job.setups.high_water;
    }
}

//! Taking a draw's instances and groups through one tile, and keeping for later tiles whatever there is room for.
//!
//! Three things are kept, each until the tiles have passed its last row: an instance's context with the progress of its
//! groups, a group's slot, and a large primitive's set-ups. What finds no room is worked out again for each tile, in
//! the same order and to the same bits.
//!
//! Nothing here is generic, so firmware has one copy of it, built as this crate's profile says.

mod arena;

pub use arena::{Arena, Rows};

use bytemuck::{Pod, Zeroable};

use crate::compact::projected::stride;
use crate::compact::slot::{Lengths, Slot};
use crate::compact::vertex::Context;
use crate::compact::vertex::VertexJob;
use crate::input::Groups;
use crate::math::cast_mut;
use crate::primitive::Mapping;
use crate::record::{Placement, Plan};
use crate::shader::Material;
use crate::{Rect, Statistics, Target};

/// Where an instance or a group has got to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4))]
struct Progress {
    rows: Rows,
    /// Where it is kept, or 0.
    block: u16,
}

impl Progress {
    /// It meets every tile, until it is looked at.
    const UNKNOWN: Self = Self { rows: Rows { first: 0, last: u8::MAX }, block: 0 };
}

/// The two stages of a draw's pipeline, with the tile that they draw to.
pub trait Stages {
    fn shade_vertices(&self, job: &mut VertexJob);
    /// A primitive that reaches the step of rows `again_from` will be drawn again from this slot.
    fn shade_pixels(&mut self, slot: Slot, setups: &mut Arena, again_from: u8);
}

/// One draw in one tile.
pub struct Pass<'a> {
    pub command: &'a Placement<'a>,
    pub plan: &'a Plan,
    pub material: Option<&'a Material<'a>>,
    pub mapping: &'a Mapping,
    pub rows: Rows,
    pub stages: &'a mut dyn Stages,
}

/// The words that a list could use, each capped at more than any cache holds.
#[derive(Default)]
pub struct Demand {
    stride: usize,
    instances: usize,
    contexts: usize,
    slots: usize,
}

impl Demand {
    #[inline(never)]
    pub fn add(&mut self, command: &Placement, plan: &Plan) {
        let (stride, count) =
            (stride(plan, command.integer_vertices), command.draw.instance_count.min(0x7fff) as usize);
        let groups = Groups::new(&command.draw).len().min(0x7fff);
        self.stride = self.stride.max(stride);
        self.instances = (self.instances + count).min(1 << 24);
        self.contexts = (self.contexts + count * (2 + Context::WORDS + groups)).min(1 << 24);
        let slot = 1 + Lengths::WORDS + Lengths::LARGEST.words(stride);
        self.slots = (self.slots + (count * groups).min(0x7fff) * slot).min(1 << 24);
    }
}

pub struct Cache<'a> {
    /// Of the frame's first instances, in order.
    instances: &'a mut [Progress],
    /// The first instance of the next draw.
    next_instance: usize,
    contexts: Arena<'a>,
    pub groups: GroupCache<'a>,
}

pub struct GroupCache<'a> {
    pub target: Target,
    /// After its blocks comes the slot that is being filled, so every slot is followed by room for the largest.
    slots: Arena<'a>,
    setups: Arena<'a>,
    /// The top of the tile, and the highest row that the next can start on without the caches starting afresh.
    top: i32,
    next_top: i32,
    statistics: Statistics,
}

impl<'a> Cache<'a> {
    #[inline(never)]
    pub fn new(target: &Target, demand: &Demand, mut memory: &'a mut [i32]) -> Option<Self> {
        let scratch = Lengths::LARGEST.words(demand.stride);
        let cache = memory.len().checked_sub(scratch)?;
        let instances = cast_mut(memory.split_off_mut(..demand.instances.min(cache / 8))?);
        let contexts = Arena::new(memory.split_off_mut(..demand.contexts.min(cache / 4))?, usize::MAX);
        let cache = memory.len() - scratch;
        let slot_words = demand.slots.min(cache - cache / 8);
        let slots = Arena::new(memory.split_off_mut(..slot_words + scratch)?, slot_words);
        let (setups, statistics) = (Arena::new(memory, 0x7fff), Statistics::default());
        let groups = GroupCache { target: *target, slots, setups, top: 0, next_top: i32::MAX, statistics };
        Some(Self { instances, next_instance: 0, contexts, groups })
    }

    pub fn statistics(&self) -> Statistics {
        let GroupCache { slots, setups, statistics, .. } = &self.groups;
        let words = self.instances.len() + self.contexts.high_water + slots.high_water + setups.high_water;
        Statistics { cache_bytes: 4 * words as u32, ..*statistics }
    }

    /// Starts a tile.
    #[inline(never)]
    pub fn move_to(&mut self, area: &Rect) {
        let (afresh, groups) = (area.top() < self.groups.next_top, &mut self.groups);
        if afresh {
            crate::compact::fill::fill(self.instances, Progress::UNKNOWN);
        }
        for arena in [&mut self.contexts, &mut groups.slots, &mut groups.setups] {
            arena.advance(Rows::step(area.top()), afresh);
        }
        (self.next_instance, groups.top) = (0, area.top());
        groups.next_top = if area.right() < i32::from(groups.target.width) { area.top() } else { area.bottom() };
        groups.statistics.tiles = groups.statistics.tiles.wrapping_add(1);
    }

    /// Moves past the next draw's instances, and returns the first's number if any of them may touch `rows`.
    #[inline(never)]
    pub fn next_draw(&mut self, count: u32, rows: Rows) -> Option<usize> {
        let first = self.next_instance;
        self.next_instance = first.saturating_add(count as usize);
        let known = self.instances.get(first..self.next_instance);
        let meets = known.is_none_or(|known| known.iter().any(|progress| progress.rows.meets(rows)));
        (meets && rows != Rows::NONE).then_some(first)
    }

    #[inline(never)]
    pub fn draw(&mut self, pass: &mut Pass, first_instance: usize) {
        for index in 0..pass.command.draw.instance_count {
            match self.instances.get_mut(first_instance.saturating_add(index as usize)) {
                Some(progress) if !progress.rows.meets(pass.rows) => {}
                Some(progress) => self.groups.draw_instance(pass, index, progress, Some(&mut self.contexts)),
                None => self.groups.draw_instance(pass, index, &mut { Progress::UNKNOWN }, None),
            }
        }
    }
}

/// An instance whose groups are being drawn.
struct Instance<'a> {
    index: u32,
    context: &'a Context,
    groups: Groups<'a>,
    /// How many of its groups have their progress kept.
    tracked: usize,
}

impl GroupCache<'_> {
    /// The first step of rows that a later tile can need.
    fn again_from(&self) -> u8 {
        Rows::step(self.next_top)
    }

    fn count_miss(&mut self) {
        self.statistics.cache_misses = self.statistics.cache_misses.wrapping_add(1);
    }

    #[inline(never)]
    fn draw_instance(
        &mut self,
        pass: &mut Pass,
        index: u32,
        progress: &mut Progress,
        mut contexts: Option<&mut Arena>,
    ) {
        let groups = Groups::new(&pass.command.draw);
        // As many groups as leave room for another instance's context.
        let tracked =
            contexts.as_ref().map_or(0, |arena| arena.len.saturating_sub(Context::WORDS + 1)).min(groups.len());
        let mut spare = [0; Context::WORDS];
        if progress.block == 0 {
            progress.rows = Rows::of(bytemuck::must_cast_mut::<_, Context>(&mut spare).prepare(pass, index));
            if !progress.rows.meets(pass.rows) {
                return;
            }
            if progress.rows.last >= self.again_from() {
                match contexts.as_mut().and_then(|arena| arena.allocate(Context::WORDS + tracked, progress.rows.last)) {
                    Some((at, block)) => {
                        crate::compact::fill::fill(block, bytemuck::must_cast(Progress::UNKNOWN));
                        if let Some(context) = block.first_chunk_mut() {
                            (*context, progress.block) = (spare, at);
                        }
                    }
                    None => self.count_miss(),
                }
            }
        }
        let block =
            contexts.filter(|_| progress.block != 0).and_then(|arena| arena.words.get_mut(progress.block.into()..));
        let (context, list) = block.and_then(|block| block.split_first_chunk_mut()).unwrap_or((&mut spare, &mut []));
        let list: &mut [Progress] = cast_mut(list.get_mut(..tracked).unwrap_or_default());

        let mut instance = Instance { index, context: bytemuck::must_cast_ref(context), groups, tracked: list.len() };
        let (rows, mut rest) = (pass.rows, list.iter_mut());
        while let Some(progress) = rest.find(|progress| progress.rows.meets(rows)) {
            let group = instance.tracked - rest.len() - 1;
            self.draw_group(pass, &mut instance, group, progress);
        }
        for group in instance.tracked..groups.len() {
            self.draw_group(pass, &mut instance, group, &mut { Progress::UNKNOWN });
        }
    }

    #[inline(never)]
    fn draw_group(
        &mut self,
        pass: &mut Pass,
        instance: &mut Instance,
        group: usize,
        progress: &mut Progress,
    ) -> Option<()> {
        let (command, again_from) = (pass.command, self.again_from());
        if progress.block != 0 {
            let slot = Slot::stored(self.slots.words.get_mut(progress.block.into()..)?)?;
            pass.stages.shade_pixels(slot, &mut self.setups, again_from);
            if progress.rows.last < again_from {
                self.slots.free(progress.block);
                progress.rows = Rows::NONE;
            }
            return None;
        }
        if progress.rows == Progress::UNKNOWN.rows
            && let Some((cluster, _)) = instance.groups.cluster(group)
        {
            progress.rows = instance.context.rows(cluster, &command.bounds);
            if !progress.rows.meets(pass.rows) {
                return None;
            }
        }

        let mut job = VertexJob {
            command,
            mapping: pass.mapping,
            target: &self.target,
            context: instance.context,
            instance: instance.index,
            groups: instance.groups,
            group,
            top: self.top,
            slot: Slot::new(self.slots.words.get_mut(self.slots.len..)?, &Lengths::LARGEST)?,
            statistics: &mut self.statistics,
            lengths: Lengths::default(),
            rows: Rows::NONE,
        };
        pass.stages.shade_vertices(&mut job);
        instance.groups.continue_from(job.groups.restart());
        let (lengths, stride) = (job.lengths, stride(pass.plan, command.integer_vertices));
        progress.rows = job.rows;

        let tracked = group < instance.tracked;
        if progress.rows.meets(pass.rows) {
            // Set-ups are only found again through a slot that is kept.
            let pool_from = if tracked && !self.slots.is_full() { again_from } else { u8::MAX };
            let slot = Slot::filled(self.slots.words.get_mut(self.slots.len..)?, &lengths)?;
            pass.stages.shade_pixels(slot, &mut self.setups, pool_from);
        }
        // A group that starts far below is shaded again when its turn comes, and holds no slot until then.
        if progress.rows.first > pass.rows.last.saturating_add(4) {
            return None;
        }
        self.statistics.count(0, 0, lengths.visible.into());
        if progress.rows.last < again_from {
            return None;
        }
        let words = Lengths::WORDS + lengths.words(stride);
        let Some((at, _)) = tracked.then(|| self.slots.allocate(words, progress.rows.last)).flatten() else {
            self.count_miss();
            return None;
        };
        let (blocks, scratch) = self.slots.words.split_at_mut_checked(self.slots.len)?;
        Slot::new(scratch, &Lengths::LARGEST)?.store(&lengths, stride, blocks.get_mut(at.into()..)?);
        progress.block = at;
        None
    }
}

//! The cache: takes a draw's instances and groups through one tile, and keeps for later tiles whatever there is room for.
//!
//! A frame is drawn in tiles from the top down, and most things cover several. So each draw, instance and group of
//! triangles has a [`Progress`]: the rows that it touches, and the block that holds what was worked out for it.
//!
//! ```text
//! draw -> a Progress for each instance -> context, and a Progress for each group -> slot -> set-ups
//!                                         (matrix and lights)                       (shaded vertices, visible triangles)
//! ```
//!
//! A draw of one instance skips the first list. An instance of one group needs no context once it has its slot.
//! A block is kept until the tiles have passed its last row. What finds no room is worked out again for each tile, in
//! the same order and to the same bits, so the cache's size changes only the speed.
//!
//! All blocks come from one pool. Set-ups grow from one end and all else from the other, so either can take what the
//! other leaves, and the pixel stage can add set-ups while it holds a slot:
//!
//! ```text
//! | a Progress for each command | joints | set-ups ->  free  <- lists, contexts, slots | latest context and slot |
//! ```
//!
//! Nothing here is generic, so firmware has one copy of it, built as this crate's profile says.

mod group;
mod heap;
mod progress;
mod rows;
mod walk;

pub use heap::Arena;
pub use rows::Rows;

use heap::Heap;
use progress::Progress;
use walk::Walk;

use crate::compact::fill::fill;
use crate::compact::projected::stride;
use crate::compact::slot::{Lengths, Slot};
use crate::compact::vertex::{Context, Latest, Shared, VertexJob};
use crate::input::Groups;
use crate::primitive::Mapping;
use crate::record::{Placement, Plan};
use crate::{Rect, Statistics, Target};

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
    pub mapping: &'a Mapping,
    pub rows: Rows,
    pub stages: &'a mut dyn Stages,
}

/// What a list needs of the cache's memory before anything can be kept.
#[derive(Default)]
pub struct Demand {
    /// The words of its largest vertex.
    stride: usize,
    /// The joints of its largest skin.
    joints: usize,
}

impl Demand {
    pub fn add(&mut self, command: &Placement, plan: &Plan) {
        self.stride = self.stride.max(stride(plan, command.integer_vertices));
        self.joints = self.joints.max(command.draw.joints.len());
    }
}

/// What one frame keeps from tile to tile.
pub struct Cache<'a> {
    /// The pool, the latest context, and the slot that is being filled. So every slot is followed by room for the largest.
    words: &'a mut [i32],
    pool_len: usize,
    blocks: Heap,
    setups: Heap,
    /// The first step of rows that a later tile can need.
    again_from: u8,
    /// How much of the pool may be in use when a slot or a set-up is added.
    limit: usize,
    /// The top of the tile, and the highest row that the next can start on without the cache starting afresh.
    top: i32,
    next_top: i32,
    tile_rows: Rows,
    /// A [`Progress`] for each of the first commands.
    commands: &'a mut [i32],
    command_count: usize,
    /// The number of the command after the one that is being drawn.
    next_command: usize,
    pub target: Target,
    statistics: Statistics,
    /// The most words of the pool that were in use at the end of an earlier tile.
    high_water: usize,
    /// The vertex stage's own memory.
    joints: &'a mut [i32],
    latest: &'a mut Latest,
}

impl<'a> Cache<'a> {
    /// A block is known by 16 bits.
    const MOST_WORDS: usize = 0xffff;

    /// The words that it cannot do without, for vertices of `stride` words: a context, and the slot that is being filled.
    pub const fn working_words(stride: usize) -> usize {
        Context::WORDS + Lengths::WORDS + Lengths::LARGEST.words(stride)
    }

    /// Fails only if `memory` is less than [`working_words`](Self::working_words).
    #[inline(never)]
    pub fn new(
        target: &Target,
        command_count: usize,
        demand: &Demand,
        latest: &'a mut Latest,
        mut memory: &'a mut [i32],
    ) -> Option<Self> {
        let room = memory.len().checked_sub(Self::working_words(demand.stride))?;
        let commands = memory.split_off_mut(..command_count.min(room / 2))?;
        let joints = memory.split_off_mut(..Shared::joint_words(demand.joints, room / 4))?;
        let pool_len = (room - commands.len() - joints.len()).min(Self::MOST_WORDS);
        Some(Self {
            words: memory,
            pool_len,
            blocks: Heap::downward(pool_len),
            setups: Heap::UPWARD,
            again_from: 0,
            limit: 0,
            top: 0,
            next_top: i32::MAX,
            tile_rows: Rows::NONE,
            commands,
            command_count,
            next_command: 0,
            target: *target,
            statistics: Statistics::default(),
            high_water: 0,
            joints,
            latest,
        })
    }

    pub fn statistics(&self) -> Statistics {
        let words = self.commands.len() + self.joints.len() + self.high_water.max(self.used());
        Statistics { cache_bytes: 4 * words as u32, ..self.statistics }
    }

    /// Starts a tile.
    #[inline(never)]
    pub fn move_to(&mut self, area: &Rect) {
        self.high_water = self.high_water.max(self.used());
        self.limit = self.pool_len;
        if area.top() < self.next_top {
            // What this tile needs may have been freed.
            fill(self.commands, Progress::UNKNOWN.to_word());
            self.blocks.used = 0;
            self.setups.used = 0;
            // The first tile makes the lists and most contexts, which save more work for each word than a slot does.
            // So the first draws must leave some room for those of the later ones.
            self.limit -= self.pool_len / 4;
        }
        let was_full = self.blocks.is_full() || self.setups.is_full();
        for heap in [&mut self.blocks, &mut self.setups] {
            heap.advance(Rows::step(area.top()));
            if was_full {
                heap.trim(self.words);
            }
        }
        self.top = area.top();
        self.next_top = if area.right() < i32::from(self.target.width) { area.top() } else { area.bottom() };
        self.again_from = Rows::step(self.next_top);
        self.tile_rows = Rows::new(area.top(), area.bottom());
        self.next_command = 0;
        self.statistics.tiles = self.statistics.tiles.wrapping_add(1);
    }

    /// The number of the next command that may touch the tile. One that was never [drawn](Self::draw), such as a
    /// clear, always may.
    #[inline(never)]
    pub fn next_command(&mut self) -> Option<usize> {
        let rest = self.commands.get(self.next_command..).unwrap_or_default();
        let index = self.next_command + Progress::first_meeting(rest, self.tile_rows);
        self.next_command = index + 1;
        (index < self.command_count).then_some(index)
    }

    /// Draws the command that [`next_command`](Self::next_command) gave last.
    #[inline(never)]
    pub fn draw(&mut self, pass: &mut Pass) {
        let index = self.next_command.wrapping_sub(1);
        let before = self.commands.get(index).map(|&word| Progress::from_word(word));
        let groups = Groups::new(&pass.command.draw);
        let mut walk = Walk { pass, is_remembered: before.is_some(), instance: 0, context_at: 0, groups };
        let after = self.draw_instances(&mut walk, before.unwrap_or(Progress::UNKNOWN));
        if let Some(word) = self.commands.get_mut(index) {
            *word = after.to_word();
        }
    }

    /// The words of the pool that the two heaps span.
    #[inline(always)]
    fn used(&self) -> usize {
        self.blocks.used + self.setups.used
    }

    /// Whether the pool is so empty that it can keep what no tile needs yet.
    #[inline(always)]
    fn is_roomy(&self) -> bool {
        self.used() < self.pool_len / 4
    }

    /// How far one heap may grow for a slot or a set-up, if the other has `other_used` words.
    #[inline(always)]
    fn limit_beside(&self, other_used: usize) -> usize {
        self.limit.saturating_sub(other_used)
    }

    fn count_miss(&mut self) {
        self.statistics.cache_misses = self.statistics.cache_misses.wrapping_add(1);
    }
}

//! Drawing a list tile by tile.

use super::Compact;
use super::cache::{Arena, Rows};
use super::cache::{Cache, Demand, Pass, Stages};
use super::fill::fill;
use super::paint::Constants;
use super::raster::PixelJob;
use super::slot::{Lengths, Slot};
use super::tile::Tile;
use super::vertex::VertexJob;
use crate::math::cast_mut;
use crate::primitive::Mapping;
use crate::record::{Action, Command, DrawCommand, MAX_VARYINGS};
use crate::{CommandList, Error, Format, Rect, Samples, Statistics, Target};

/// Words for a tile's depth, its stencil, and the colours of its samples.
pub(super) const fn tile_words<F>(target: &Target) -> [usize; 3] {
    let samples = target.tile_pixels() * target.samples as usize;
    let colors = if matches!(target.samples, Samples::One) { 0 } else { samples * size_of::<F>() };
    [samples.div_ceil(2), if target.stencil { samples.div_ceil(4) } else { 0 }, colors.div_ceil(4)]
}

/// Words for the slot that is being filled, with the most varyings. What a list's pipelines do not need is cache.
pub(super) const SCRATCH_WORDS: usize = Lengths::LARGEST.words(4 + MAX_VARYINGS - 8);

/// A frame in progress, from [`CompactRenderer::begin`](super::CompactRenderer::begin).
pub struct CompactFrame<'a, F: Format> {
    commands: &'a [Command<'a, Compact<F>>],
    starts_with_clear: bool,
    depth: &'a mut [u16],
    stencil: &'a mut [u8],
    sample_colors: &'a mut [F],
    cache: Cache<'a>,
    /// What the latest command to be drawn needs of floats, which a list of one draw then pays for once.
    latest: Option<(usize, Mapping, Constants)>,
}

/// One draw in one tile.
struct Drawing<'a, F: Format> {
    command: &'a DrawCommand<'a, Compact<F>>,
    mapping: &'a Mapping,
    constants: &'a Constants,
    tile: Tile<'a, F>,
    bounds: [[i32; 2]; 2],
    rows: Rows,
    /// Whether the tile's depth has yet to be set to 1.
    fresh: &'a mut bool,
}

impl<F: Format> Stages for Drawing<'_, F> {
    fn shade_vertices(&self, job: &mut VertexJob) {
        self.command.kernel.shade_vertices(job);
    }

    fn shade_pixels(&mut self, slot: Slot, setups: &mut Arena, again_from: u8) {
        if core::mem::take(self.fresh) {
            fill(self.tile.depth, u16::MAX);
        }
        let Self { command, mapping, constants, bounds, rows, .. } = *self;
        let tile = self.tile.reborrow();
        let mut job =
            PixelJob { command, mapping, constants, slot, tile, bounds, rows, setups: setups.reborrow(), again_from };
        command.kernel.shade_pixels(&mut job);
    }
}

impl<'a, F: Format> CompactFrame<'a, F> {
    #[inline(always)]
    pub(super) fn new(list: &'a CommandList<Compact<F>>, mut memory: &'a mut [i32]) -> Option<Self> {
        let (target, commands, mut demand) = (list.target(), list.commands(), Demand::default());
        for command in commands {
            if let Action::Draw(command) = &command.0 {
                demand.add(command, command.kernel.parts().0);
            }
        }
        let [depth, stencil, sample_colors] = tile_words::<F>(&target);
        Some(Self {
            commands,
            starts_with_clear: list.starts_with_clear(),
            depth: cast_mut(memory.split_off_mut(..depth)?),
            stencil: cast_mut(memory.split_off_mut(..stencil)?),
            sample_colors: cast_mut(memory.split_off_mut(..sample_colors)?),
            cache: Cache::new(&target, commands.len(), &demand, memory)?,
            latest: None,
        })
    }

    /// What it draws to.
    pub fn target(&self) -> Target {
        self.cache.target
    }

    /// Whether the list begins by clearing all colour, so that it does not matter what a tile's pixels start as.
    pub fn starts_with_clear(&self) -> bool {
        self.starts_with_clear
    }

    /// The work so far.
    pub fn statistics(&self) -> Statistics {
        self.cache.statistics()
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
        let target = self.target();
        target.check_tile(area, pixels.len())?;
        self.cache.move_to(&area);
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

        let mut fresh = true;
        while let Some(index) = self.cache.next_command()
            && let Some(command) = self.commands.get(index)
        {
            match &command.0 {
                Action::Clear(clear) => {
                    let depth = clear.depth.filter(|depth| !fresh || depth.to_bits() != 1f32.to_bits());
                    if depth.is_some() && core::mem::take(&mut fresh) {
                        fill(tile.depth, u16::MAX);
                    }
                    tile.clear(clear, depth);
                }
                Action::Draw(command) => {
                    let bounds = command.bounds.intersection(area);
                    let rows = Rows::of(bounds);
                    if rows == Rows::NONE {
                        continue;
                    }
                    let (plan, material) = (command.kernel.parts().0, command.kernel.material());
                    let (_, mapping, constants) = match &mut self.latest {
                        Some(latest) if latest.0 == index => latest,
                        latest => latest.insert((
                            index,
                            Mapping::new::<Compact<F>>(command, &plan.state.rasterizer, &target),
                            Constants::new(command, plan, material),
                        )),
                    };
                    let (tile, bounds) = (tile.reborrow(), bounds.ranges());
                    let stages = &mut Drawing { command, mapping, constants, tile, bounds, rows, fresh: &mut fresh };
                    self.cache.draw(&mut Pass { command, plan, mapping, rows, stages });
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
}

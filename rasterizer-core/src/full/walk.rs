//! Drawing one tile's bins.
//!
//! A run of opaque draws writes only depth and ids, and each visible pixel is shaded once when the run ends. Draws that
//! blend, discard or use stencil go forward, in order.

use bytemuck::{Pod, Zeroable};

use super::batch::{Batch, Entry, PIXELS, Tests};
use super::bins::{BACK, BinReader, Outline};
use super::cover::{BlockList, Edges, REGION, block_range};
use super::interpolate::{evaluate, unpack};
use super::shade::Shader;
use super::stamps::{GROUP, Stamps};
use super::tile::{Tile, fill, inside, within_block};
use super::{Full, SUBPIXEL, lane_offsets};
use crate::lanes::{Lanes, Scalar, enter, prefetch};
use crate::merge::{compare, is_sample_on};
use crate::primitive::Line;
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
    batch: Batch,
    blocks: BlockList,
    stamps: Stamps,
}

/// The draw that entries now belong to.
struct Current<'a> {
    command: usize,
    shader: Shader<'a>,
    deferred: bool,
    /// The pixels that it may touch, if those are not the whole tile.
    scissor: Option<Rect>,
    /// The bits of the least and the greatest depth.
    limits: [i32; 2],
    /// Whether it is in `Walk::waiting`.
    listed: bool,
}

pub struct Walk<'a> {
    simd: Simd,
    target: &'a Target,
    commands: &'a [Command<'a, Full>],
    records: &'a [i32],
    scratch: &'a mut Scratch,
    tile: Tile<'a>,
    /// The first id of each draw whose pixels wait to be shaded, and its command.
    waiting: heapless::Vec<(i32, usize), WAITING>,
    stamps: usize,
    vectors: usize,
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
    fn flush<L: Lanes>(&mut self, shader: &Shader) {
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

    #[inline(always)]
    fn draw_outline<L: Lanes>(&mut self, current: &Current, id: i32, outline: &Outline) {
        let (state, usual) =
            (&current.shader.plan.state, current.scissor.is_none() && self.tile.samples == Samples::One);
        let usual = usual && state.depth.compare == Compare::Less && is_sample_on(state, 0);
        if outline.first < 0 {
            enter!(L, self.draw_line::<L>(current, id, outline));
        } else if usual && current.deferred && state.depth.write {
            enter!(L, self.draw_triangle::<L, { Pass::IDS }>(current, id, outline));
        } else if usual
            && !current.deferred
            && !state.depth.write
            && state.stencil.is_none()
            && !current.shader.plan.discards
        {
            enter!(L, self.draw_triangle::<L, { Pass::TRANSLUCENT }>(current, id, outline));
        } else {
            enter!(L, self.draw_triangle::<L, { Pass::ANY }>(current, id, outline));
        }
    }

    #[inline(always)]
    fn draw_triangle<L: Lanes, const PASS: u8>(&mut self, current: &Current, id: i32, outline: &Outline) {
        let (area, across, lanes) = (self.tile.area, self.tile.across, lane_offsets::<L>());
        let samples = if PASS == Pass::ANY { self.tile.samples } else { Samples::One };
        let (edges, [first, last], plane) = (
            Edges::new(outline, area, samples),
            block_range(outline, area),
            DepthPlane::<L>::new(self.records, id, area),
        );
        let within = each!(k in 3 => L::splat(edges.across[k]) * lanes[0] + L::splat(edges.down[k]) * lanes[1]);
        for top in (first[1]..last[1] + 1).step_by(REGION as usize) {
            for left in (first[0]..last[0] + 1).step_by(REGION as usize) {
                let end = [last[0].min(left + REGION - 1), last[1].min(top + REGION - 1)];
                let len = edges.blocks::<L>([left, top], end, &mut self.scratch.blocks).min((REGION * REGION) as usize);
                let mut done = 0;
                while done < len && PASS != Pass::ANY {
                    done = self.usual_blocks::<L, PASS>(id, (&plane, current.limits), (&edges, &within), done..len);
                    if self.vectors + 16 / L::N > PIXELS / L::N {
                        self.flush::<L>(&current.shader);
                    }
                }
                for block in done..len {
                    let [e0, e1, e2, place] = each!(i in 4 => self.scratch.blocks[i][block]);
                    let [column, row] = unpack(Scalar(place));
                    for offset in (0..16).step_by(L::N) {
                        let (at, [dx, dy]) =
                            ((row.0 as usize * across + column.0 as usize) * 16 + offset, within_block(offset));
                        let values = each!(k in 3 => L::splat([e0, e1, e2][k] + edges.across[k] * dx + edges.down[k] * dy) + within[k]);
                        let mut covered = [L::all(false); 4];
                        for (covered, added) in covered.iter_mut().zip(&edges.samples).take(samples as usize) {
                            let [a, b, c] = each!(k in 3 => values[k] + L::splat(added[k]));
                            *covered = L::splat(-1).lt(a | b | c);
                        }
                        if L::any(covered[0] | covered[1] | covered[2] | covered[3]) {
                            let pixel = [4 * column.0 + dx, 4 * row.0 + dy];
                            self.draw_vector::<L>(
                                current,
                                id,
                                &plane,
                                (at, pixel),
                                (covered, samples.offsets()),
                                outline.first & BACK != 0,
                            );
                        }
                    }
                }
            }
        }
    }

    /// Draws listed blocks until the batch is full, and returns the next. It makes no call, so nothing spills.
    #[inline(always)]
    fn usual_blocks<L: Lanes, const PASS: u8>(
        &mut self,
        id: i32,
        (plane, [least, most]): (&DepthPlane<L>, [i32; 2]),
        (edges, within): (&Edges, &[L; 3]),
        blocks: core::ops::Range<usize>,
    ) -> usize {
        let (Scratch { batch, blocks: list, .. }, Tile { area, across, depth: depths, ids, .. }) =
            (&mut *self.scratch, &mut self.tile);
        let (corner, across, mut vectors) = (area.top() << 16 | area.left(), *across, self.vectors);
        let (depths, ids) = (depths.as_chunks_mut::<16>().0, ids.as_chunks_mut::<16>().0);
        let depths = &mut depths[..ids.len()];
        for block in blocks.clone() {
            let [e0, e1, e2, place] = each!(i in 4 => list[i][block % (REGION * REGION) as usize]);
            let [column, row] = unpack(Scalar(place));
            let index = row.0 as usize * across + column.0 as usize;
            if PASS == Pass::TRANSLUCENT && vectors + 16 / L::N > PIXELS / L::N {
                self.vectors = vectors;
                return block;
            }
            let (Some(depths), Some(ids)) = (depths.get_mut(index), ids.get_mut(index)) else { continue };
            for offset in (0..16).step_by(L::N) {
                let [dx, dy] = within_block(offset);
                let [a, b, c] = each!(k in 3 => L::splat([e0, e1, e2][k]) + (L::splat(edges.across[k] * dx + edges.down[k] * dy) + within[k]));
                let depth = L::bits_of(plane.at([4 * column.0 + dx, 4 * row.0 + dy], [0; 2])).within(least, most);
                let stored = L::load(&depths[offset..]);
                let passed = L::splat(-1).lt(a | b | c) & compare(Compare::Less, depth, stored);
                if PASS == Pass::IDS {
                    L::select(passed, depth, stored).store(&mut depths[offset..]);
                    L::select(passed, L::splat(id), L::load(&ids[offset..])).store(&mut ids[offset..]);
                } else {
                    let (place, lanes) = (corner + 4 * place + (dy << 16 | dx), L::bits(passed));
                    batch.entries[vectors % PIXELS] = Entry { at: (16 * index + offset) as u32, place, id, lanes };
                    vectors += usize::from(lanes != 0);
                }
            }
        }
        self.vectors = vectors;
        blocks.end
    }

    /// A line covers every sample of its pixels, with the centre's depth.
    #[inline(always)]
    fn draw_line<L: Lanes>(&mut self, current: &Current, id: i32, outline: &Outline) {
        let (area, last_pixel) = (self.tile.area, current.shader.plan.state.rasterizer.last_pixel);
        let line = Line { ends: [outline.corners[0], outline.corners[1]], subpixel_bits: SUBPIXEL, last_pixel };
        let plane = DepthPlane::<L>::new(self.records, id, area);
        let back = outline.first & BACK != 0;
        let draw = |walk: &mut Self, (at, lanes): (usize, u32)| {
            let (block, [dx, dy]) = (at / 16, within_block(at));
            let pixel = [(block % walk.tile.across * 4) as i32 + dx, (block / walk.tile.across * 4) as i32 + dy];
            let offsets = &[[0; 2]; 4][..walk.tile.samples as usize];
            enter!(L, walk.draw_vector::<L>(current, id, &plane, (at, pixel), ([L::mask(lanes); 4], offsets), back));
        };
        let mut gathered = (0, 0);
        line.walk(area, &mut |x, y| {
            let (x, y) = ((x - area.left()) as usize, (y - area.top()) as usize);
            let at = (y / 4 * self.tile.across + x / 4) * 16 + y % 4 * 4 + x % 4;
            if gathered.0 != at / L::N * L::N && gathered.1 != 0 {
                draw(self, core::mem::take(&mut gathered));
            }
            gathered = (at / L::N * L::N, gathered.1 | 1 << (at % L::N));
        });
        if gathered.1 != 0 {
            draw(self, gathered);
        }
    }

    /// One vector of covered samples, for any state. It is given as its offset and its first pixel, in the tile.
    #[inline(always)]
    fn draw_vector<L: Lanes>(
        &mut self,
        current: &Current,
        id: i32,
        plane: &DepthPlane<L>,
        (at, pixel): (usize, [i32; 2]),
        (covered, offsets): ([L::Mask; 4], &[[i32; 2]]),
        back: bool,
    ) {
        let (plan, area, lanes) = (current.shader.plan, self.tile.area, lane_offsets::<L>());
        let allowed = match current.scissor {
            Some(bounds) => {
                inside(bounds, each!(i in 2 => L::splat([area.left(), area.top()][i] + pixel[i]) + lanes[i]))
            }
            None => L::all(true),
        };
        let mut masks = [0; 4];
        for (sample, ((mask, covered), offset)) in masks.iter_mut().zip(covered).zip(offsets).enumerate() {
            let depth = L::bits_of(plane.at(pixel, *offset)).within(current.limits[0], current.limits[1]);
            let (at, mut passed) =
                (sample * self.tile.ids.len() + at, covered & allowed & L::all(is_sample_on(&plan.state, sample)));
            if !plan.discards {
                passed = current.shader.test::<L>(passed, depth, back, at, &mut self.tile);
            } else {
                self.scratch.batch.depths[sample].set(self.vectors, depth);
                // What waits in the batch can only bring the stored depth nearer.
                if plan.state.stencil.is_none()
                    && matches!(plan.state.depth.compare, Compare::Less | Compare::LessEqual)
                {
                    passed = passed & compare(Compare::LessEqual, depth, L::load(&self.tile.depth[at..]));
                }
            }
            *mask = L::bits(passed) as u16;
        }
        if current.deferred {
            L::select(L::mask(masks[0].into()), L::splat(id), L::load(&self.tile.ids[at..]))
                .store(&mut self.tile.ids[at..]);
        } else if plan.discards || plan.state.color_mask != ColorMask::NONE {
            let (batch, lanes) = (&mut self.scratch.batch, u32::from(masks[0] | masks[1] | masks[2] | masks[3]));
            let place = (area.top() + pixel[1]) << 16 | (area.left() + pixel[0]);
            batch.entries[self.vectors % PIXELS] = Entry { at: at as u32, place, id, lanes };
            batch.tests[self.vectors % PIXELS] = Tests { samples: masks, back: back.into(), kept: 0 };
            self.vectors += usize::from(lanes != 0);
            if self.vectors == PIXELS / L::N {
                self.flush::<L>(&current.shader);
            }
        }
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

/// The states that have a triangle loop of their own.
struct Pass;

impl Pass {
    /// Opaque, with the default depth test.
    const IDS: u8 = 0;
    /// Forward, with that test but no depth write.
    const TRANSLUCENT: u8 = 1;
    const ANY: u8 = 2;
}

struct DepthPlane<L: Lanes> {
    plane: [L; 4],
    /// The lanes of the tile's first vector, from the plane's origin.
    start: [L::F; 2],
}

impl<L: Lanes> DepthPlane<L> {
    #[inline(always)]
    fn new(records: &[i32], id: i32, area: Rect) -> Self {
        let words = records.get(id as usize..).and_then(<[i32]>::first_chunk::<4>).unwrap_or(&[0; 4]);
        let (origin, lanes) = (unpack(Scalar(words[3])), lane_offsets::<L>());
        let start = each!(i in 2 => (L::splat([area.left(), area.top()][i] - origin[i].0) + lanes[i]).to_float());
        Self { plane: each!(i in 4 => L::splat(words[i])), start }
    }

    /// For the vector whose first pixel is `pixel` in the tile, at a sample's offset in sixteenths. The sums are exact.
    #[inline(always)]
    fn at(&self, pixel: [i32; 2], offset: [i32; 2]) -> L::F {
        let moved = each!(i in 2 => if offset == [0; 2] { pixel[i] as f32 } else { (16 * pixel[i] + offset[i]) as f32 * (1.0 / 16.0) });
        evaluate(self.plane, each!(i in 2 => self.start[i] + L::float(moved[i])))
    }
}

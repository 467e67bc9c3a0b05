//! Drawing the triangles and lines that are too large for a stamp.

use super::batch::{Entry, PIXELS, Tests};
use super::bins::{BACK, Outline};
use super::cover::{Edges, REGION, block_range};
use super::interpolate::{evaluate, unpack};
use super::tile::{Tile, inside, within_block};
use super::walk::{Current, Scratch, Walk};
use super::{SUBPIXEL, lane_offsets};
use crate::lanes::{Lanes, Scalar, enter};
use crate::merge::{compare, is_sample_on};
use crate::primitive::Line;
use crate::state::{ColorMask, Compare};
use crate::{Rect, Samples};

impl Walk<'_> {
    #[inline(always)]
    pub fn draw_outline<L: Lanes>(&mut self, current: &Current, id: i32, outline: &Outline) {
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
        let within = each!(3, |k| L::splat(edges.across[k]) * lanes[0] + L::splat(edges.down[k]) * lanes[1]);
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
                    let [e0, e1, e2, place] = each!(4, |i| self.scratch.blocks[i][block]);
                    let [column, row] = unpack(Scalar(place));
                    for offset in (0..16).step_by(L::N) {
                        let (at, [dx, dy]) =
                            ((row.0 as usize * across + column.0 as usize) * 16 + offset, within_block(offset));
                        let values =
                            each!(3, |k| L::splat([e0, e1, e2][k] + edges.across[k] * dx + edges.down[k] * dy)
                                + within[k]);
                        let mut covered = [L::all(false); 4];
                        for (covered, added) in covered.iter_mut().zip(&edges.samples).take(samples as usize) {
                            let [a, b, c] = each!(3, |k| values[k] + L::splat(added[k]));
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
            let [e0, e1, e2, place] = each!(4, |i| list[i][block % (REGION * REGION) as usize]);
            let [column, row] = unpack(Scalar(place));
            let index = row.0 as usize * across + column.0 as usize;
            if PASS == Pass::TRANSLUCENT && vectors + 16 / L::N > PIXELS / L::N {
                self.vectors = vectors;
                return block;
            }
            let (Some(depths), Some(ids)) = (depths.get_mut(index), ids.get_mut(index)) else { continue };
            for offset in (0..16).step_by(L::N) {
                let [dx, dy] = within_block(offset);
                let [a, b, c] = each!(3, |k| L::splat([e0, e1, e2][k])
                    + (L::splat(edges.across[k] * dx + edges.down[k] * dy) + within[k]));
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
            Some(bounds) => inside(bounds, each!(2, |i| L::splat([area.left(), area.top()][i] + pixel[i]) + lanes[i])),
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
        let start = each!(2, |i| (L::splat([area.left(), area.top()][i] - origin[i].0) + lanes[i]).to_float());
        Self { plane: each!(4, |i| L::splat(words[i])), start }
    }

    /// For the vector whose first pixel is `pixel` in the tile, at a sample's offset in sixteenths. The sums are exact.
    #[inline(always)]
    fn at(&self, pixel: [i32; 2], offset: [i32; 2]) -> L::F {
        let moved = each!(2, |i| if offset == [0; 2] {
            pixel[i] as f32
        } else {
            (16 * pixel[i] + offset[i]) as f32 * (1.0 / 16.0)
        });
        evaluate(self.plane, each!(2, |i| self.start[i] + L::float(moved[i])))
    }
}

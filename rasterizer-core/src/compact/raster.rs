//! The pixel stage: from a slot to a tile.

use glam::Vec4;

use super::arena::{Arena, Rows};
use super::large::Large;
use super::paint::Constants;
use super::setup::{Plane, Setup};
use super::slot::{AllVertices, Slot, Vertex, Visible};
use super::small::{self, Columns, Walk};
use super::tile::Tile;
use super::{Compact, SUBPIXEL};
use crate::math::{cast, cast_mut};
use crate::primitive::{Corner, Mapping, Primitive, Shape};
use crate::record::{DrawCommand, MAX_VARYINGS, Program};
use crate::{Format, Rect};

/// Words for small triangles that are set up and not yet drawn.
pub const SPARE_WORDS: usize = 120;
const _: () = assert!(Walk::words::<MAX_VARYINGS>() <= SPARE_WORDS);

/// A slot to draw in a tile.
pub struct PixelJob<'a, F: Format> {
    pub(super) command: &'a DrawCommand<'a, Compact<F>>,
    pub(super) mapping: &'a Mapping,
    pub(super) constants: &'a Constants,
    pub(super) slot: Slot<'a>,
    pub(super) tile: Tile<'a, F>,
    /// The part of the tile that may be drawn.
    pub(super) bounds: Rect,
    pub(super) spare: &'a mut [i32; SPARE_WORDS],
    /// Where set-ups of large primitives are kept, each block a chain of one primitive's.
    pub(super) setups: Arena<'a>,
    /// A primitive that reaches this step of rows will be drawn again from this slot.
    pub(super) again_from: u8,
}

const fn fits<G: Program>(varyings: usize) -> bool {
    matches!(G::PLAN, Some(plan) if plan.varyings <= varyings)
}

/// Sets up the small triangles in `bounds`, until `walks` is full or a large primitive is next. Returns the words
/// that they take, and how many primitives are left.
#[inline(never)]
fn set_up_small<G: Program, const N: usize>(
    program: &G,
    bounds: Rect,
    vertices: &[i32],
    visible: &[Visible],
    walks: &mut [i32],
) -> (usize, usize) {
    let (plan, limits) = (program.plan(), (Rows::of(bounds), [bounds.top(), bounds.bottom()]));
    let Some(vertices) = AllVertices::new(vertices, plan) else { return (0, 0) };
    let (limits, mut list) = (core::hint::black_box(&limits), visible.iter());
    let (room, mut free) = (walks.len(), core::hint::black_box(walks));
    while let Some((walk, planes)) = Walk::split::<N>(free)
        && let Some(next) = list.next()
    {
        if !next.rows.meets(limits.0) {
            continue;
        }
        if next.corners & Visible::LARGE != 0 {
            return (room - free.len(), list.len() + 1);
        }
        if walk.set_up(planes, plan, vertices.of(next.corners()), &limits.1) {
            free = &mut free[Walk::words::<N>()..];
        }
    }
    (room - free.len(), list.len())
}

impl<F: Format> PixelJob<'_, F> {
    #[inline(always)]
    pub(super) fn run<G: Program>(&mut self, program: &G) {
        // Short arrays stay in registers, and keep the stack small.
        if const { fits::<G>(3) } {
            self.draw::<G, 3>(program);
        } else if const { fits::<G>(8) } {
            self.draw::<G, 8>(program);
        } else {
            self.draw::<G, MAX_VARYINGS>(program);
        }
    }

    /// `N` is room for the plan's varyings.
    #[inline(always)]
    fn draw<G: Program, const N: usize>(&mut self, program: &G) {
        let mut visible = core::mem::take(&mut self.slot.visible);
        let (bounds, pitch) = (self.bounds, self.tile.area.width.into());
        let columns = Columns { limits: [bounds.left(), bounds.right()], origin: self.tile.index(0, 0), pitch };
        while !visible.is_empty() {
            let walks = &mut *self.spare;
            let (count, left) = set_up_small::<G, N>(program, bounds, self.slot.vertices, visible, walks);
            let full = count + Walk::words::<N>() > SPARE_WORDS;
            if let Some(walks @ [_, ..]) = walks.get_mut(..count) {
                small::draw::<G, F, N>(program, self.constants, walks, &columns, &mut self.tile);
            }
            visible = visible.split_at_mut(visible.len().saturating_sub(left)).1;
            if !full && let Some(large) = visible.split_off_first_mut() {
                self.large::<G, N>(program, large);
            }
        }
    }

    #[inline(never)]
    fn large<G: Program, const N: usize>(&mut self, program: &G, visible: &mut Visible) {
        let rows = Setup::rows(program.plan());
        if visible.rows.last & Visible::POOLED == 0 {
            return self.set_up::<G, N>(program, visible);
        }
        if visible.rows.last & !Visible::POOLED < Rows::step(self.bounds.top()) {
            return;
        }
        // Each block starts with the offset of the next, or 0.
        let mut at = usize::from(visible.corners & !Visible::LARGE);
        while at != 0
            && let Some([next, planes @ ..]) = self.setups.words.get(at..at + 1 + 4 * rows)
        {
            let (setup, bounds) = (Setup(cast(planes)), self.bounds);
            Large::<G, N> { program, constants: self.constants, setup, bounds }.draw(&mut self.tile);
            at = *next as usize;
        }
    }

    /// Draws a large primitive, and keeps its set-ups if a later tile needs them and all of them fit.
    #[inline(never)]
    fn set_up<G: Program, const N: usize>(&mut self, program: &G, visible: &mut Visible) {
        let (plan, indices) = (program.plan(), visible.corners());
        let count = if G::ONLY_TRIANGLES { 3 } else { self.command.draw.mesh.topology.corners() };
        let (mapping, faces) = (self.mapping, self.command.faces);
        let mut primitive = Primitive {
            plan,
            mapping,
            faces,
            count,
            corners: [Corner::ZERO; 3],
            outcodes: [0; 3],
            positions: [Vec4::ZERO; 3],
        };
        for (k, index) in indices.into_iter().enumerate() {
            let Some(vertex) = Vertex::at(self.slot.vertices, plan, index) else { return };
            vertex.to_corner(plan, &mut primitive.corners[k]);
            primitive.outcodes[k] = vertex.outcode();
            primitive.positions[k] = self.slot.positions.get(index).map_or(Vec4::ZERO, |&position| position.into());
            crate::math::barrier();
        }

        let Self { tile, setups, constants, bounds, again_from, command, .. } = self;
        let (last, rows) = (visible.rows.last, Setup::rows(plan));
        let (mut keeping, mut first, mut latest, mut reach) = (last >= *again_from, 0, 0, 0);
        // Twice as many rows as varyings are enough, with at least three of those.
        let mut spare: [[Plane; N]; 2] = [[[0; 4]; N]; 2];
        primitive.decompose(&mut |shape: Shape, corners: &[Corner<i32, N>; 3]| {
            let [[left, right], [top, bottom]] = each!(2, |axis| {
                let [low, _, high] = super::integer::sorted(each!(3, |k| corners[k].place[axis]));
                [(low >> SUBPIXEL) - 1, (high >> SUBPIXEL) + 2]
            });
            if right < command.bounds.left()
                || left >= command.bounds.right()
                || bottom < bounds.top()
                || top >= command.bounds.bottom()
            {
                return;
            }
            let mut block = None;
            if keeping && Rows::step(bottom.min(1023)) >= *again_from {
                block = setups.allocate(1 + 4 * rows, last);
                keeping = block.is_some();
                reach = reach.max(Rows::step(bottom.min(1023)));
            }
            let Some(mut planes) = spare.as_flattened_mut().get_mut(..rows) else { return };
            if let Some(at) = block {
                *if latest == 0 { &mut first } else { &mut setups.words[latest] } = at as i32;
                (setups.words[at], latest) = (0, at);
                planes = cast_mut(&mut setups.words[at + 1..][..4 * rows]);
            } else if top >= bounds.bottom() {
                return;
            }
            Setup::write(plan, shape, corners, planes);
            Large::<G, N> { program, constants, setup: Setup(planes), bounds: *bounds }.draw(tile);
        });
        if keeping {
            *visible = Visible {
                corners: first as u16 | Visible::LARGE,
                rows: Rows { last: last.min(reach) | Visible::POOLED, ..visible.rows },
            };
        }
    }
}

//! The pixel stage: from a slot to a tile.

use glam::Vec4;

use super::arena::{Arena, Rows};
use super::large::Large;
use super::paint::Constants;
use super::perspective::{Plane, Setup};
use super::slot::{Slot, Vertex, Visible};
use super::small::Walk;
use super::tile::Tile;
use super::{Compact, SUBPIXEL};
use crate::math::{cast, cast_mut};
use crate::primitive::{Corner, Mapping, Primitive, Shape};
use crate::record::{DrawCommand, MAX_VARYINGS, Program};
use crate::{Format, Rect};

/// A slot to draw in a tile.
pub struct PixelJob<'a, F: Format> {
    pub(super) command: &'a DrawCommand<'a, Compact<F>>,
    pub(super) mapping: &'a Mapping,
    pub(super) constants: &'a Constants,
    pub(super) slot: Slot<'a>,
    pub(super) tile: Tile<'a, F>,
    /// The part of the tile that may be drawn.
    pub(super) bounds: Rect,
    pub(super) target_width: i32,
    pub(super) walk: &'a mut Walk,
    /// Where set-ups of large primitives are kept, each block a chain of one primitive's.
    pub(super) setups: Arena<'a>,
    /// A primitive that reaches this step of rows will be drawn again from this slot.
    pub(super) again_from: u8,
}

impl<F: Format> PixelJob<'_, F> {
    #[inline(always)]
    pub(super) fn run<G: Program>(&mut self, program: &G) {
        let (plan, rows) = (program.plan(), Rows::of(self.bounds));
        for visible in core::mem::take(&mut self.slot.visible) {
            if !visible.rows.meets(rows) {
                continue;
            }
            if visible.corners & Visible::LARGE != 0 {
                core::hint::cold_path();
                self.large(program, visible);
                continue;
            }
            let indices = visible.corners();
            if let [Some(a), Some(b), Some(c)] = each!(k in 3 => Vertex::at(self.slot.vertices, plan, indices[k])) {
                self.walk.draw(program, self.constants, [a, b, c], self.bounds, &mut self.tile);
            }
        }
    }

    #[inline(never)]
    fn large<G: Program>(&mut self, program: &G, visible: &mut Visible) {
        let rows = Setup::rows(program.plan());
        if visible.rows.last & Visible::POOLED == 0 {
            return self.set_up(program, visible);
        }
        if visible.rows.last & !Visible::POOLED < Rows::step(self.bounds.top()) {
            return;
        }
        // Each block starts with the offset of the next, or 0.
        let mut at = usize::from(visible.corners & !Visible::LARGE);
        while at != 0
            && let Some([next, planes @ ..]) = self.setups.words.get(at..at + 1 + 4 * rows)
        {
            let (setup, bounds, target_width) = (Setup(cast(planes)), self.bounds, self.target_width);
            Large { program, constants: self.constants, setup, bounds, target_width }.draw(&mut self.tile);
            at = *next as usize;
        }
    }

    /// Draws a large primitive, and keeps its set-ups if a later tile needs them and all of them fit.
    #[inline(never)]
    fn set_up<G: Program>(&mut self, program: &G, visible: &mut Visible) {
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

        let Self { tile, setups, constants, bounds, target_width, again_from, command, .. } = self;
        let (last, rows) = (visible.rows.last, Setup::rows(plan));
        let (mut keeping, mut first, mut latest, mut reach) = (last >= *again_from, 0, 0, 0);
        let mut spare: [Plane; 3 + MAX_VARYINGS] = [[0; 4]; 3 + MAX_VARYINGS];
        primitive.decompose(&mut |shape: Shape, corners: &[Corner<i32>; 3]| {
            let [[left, right], [top, bottom]] = each!(axis in 2 => {
                let [low, _, high] = super::integer::sorted(each!(k in 3 => corners[k].place[axis]));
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
            let mut planes = &mut spare[..rows];
            if let Some(at) = block {
                *if latest == 0 { &mut first } else { &mut setups.words[latest] } = at as i32;
                (setups.words[at], latest) = (0, at);
                planes = cast_mut(&mut setups.words[at + 1..][..4 * rows]);
            } else if top >= bounds.bottom() {
                return;
            }
            Setup::write(plan, shape, corners, planes);
            Large { program, constants, setup: Setup(planes), bounds: *bounds, target_width: *target_width }.draw(tile);
        });
        if keeping {
            *visible = Visible {
                corners: first as u16 | Visible::LARGE,
                rows: Rows { last: last.min(reach) | Visible::POOLED, ..visible.rows },
            };
        }
    }
}

//! The pixel stage: from a slot to a tile.

use glam::Vec4;

use super::cache::{Arena, Rows};
use super::halves::{Halves, Native, place};
use super::large::Large;
use super::paint::Constants;
use super::projected::{Vertices, outcode};
use super::setup::{Plane, Setup};
use super::slot::{Slot, Visible};
use super::tile::Tile;
use super::{SUBPIXEL, small};
use crate::Format;
use crate::math::{cast, cast_mut};
use crate::primitive::{Corner, Mapping, Primitive, Shape};
use crate::record::{MAX_VARYINGS, Placement, Program};

/// A slot to draw in a tile.
pub struct PixelJob<'a, F: Format> {
    pub(super) command: &'a Placement<'a>,
    pub(super) mapping: &'a Mapping,
    pub(super) constants: &'a Constants,
    pub(super) slot: Slot<'a>,
    pub(super) tile: Tile<'a, F>,
    /// The part of the tile that may be drawn: left and right, top and bottom.
    pub(super) bounds: [[i32; 2]; 2],
    pub(super) rows: Rows,
    /// Where set-ups of large primitives are kept, each block a chain of one primitive's.
    pub(super) setups: Arena<'a>,
    /// A primitive that reaches this step of rows will be drawn again from this slot.
    pub(super) again_from: u8,
}

const fn fits<G: Program>(varyings: usize) -> bool {
    matches!(G::PLAN, Some(plan) if plan.varyings <= varyings)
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
        while let Some(next) = visible.first() {
            if next.corners & Visible::LARGE == 0 {
                let left = small::draw::<G, F, N>(program, self, visible);
                visible = visible.split_at_mut(visible.len().saturating_sub(left)).1;
            }
            let Some(large) = visible.split_off_first_mut() else { return };
            if !large.rows.meets(self.rows) {
                continue;
            }
            if large.rows.first == Visible::POOLED {
                self.draw_pooled::<G, N>(program, large.corners & !Visible::LARGE);
            } else {
                self.set_up::<G, N>(program, large);
            }
        }
    }

    /// Each block starts with the offset of the next, or 0.
    #[inline(always)]
    fn draw_pooled<G: Program, const N: usize>(&mut self, program: &G, first: u16) {
        let mut at = usize::from(first);
        while at != 0
            && let Some([next, planes @ ..]) = self.setups.words.get(at..at + 1 + 4 * Setup::rows(program.plan()))
        {
            let (setup, bounds) = (Setup(cast(planes)), &self.bounds);
            Large::<G, N> { program, constants: self.constants, setup, bounds }.draw(&mut self.tile);
            at = *next as u16 as usize;
        }
    }

    /// Draws a large primitive, and keeps its set-ups if a later tile needs them and all of them fit.
    #[inline(never)]
    fn set_up<G: Program, const N: usize>(&mut self, program: &G, visible: &mut Visible) {
        let (plan, mesh, slot) = (program.plan(), self.command.draw.mesh, &self.slot);
        let Some(vertices) = Vertices::new(plan, self.command.integer_vertices, slot.vertices, mesh, slot.first_vertex)
        else {
            return;
        };
        let mut primitive = Primitive {
            mapping: self.mapping,
            faces: self.command.faces,
            corners: [Corner::ZERO; 3],
            outcodes: [0; 3],
            positions: [Vec4::ZERO; 3],
        };
        let mut k = 0;
        while k < 3 {
            let index = usize::from(visible.corners >> (5 * k) & 31);
            vertices.to_corner(index, &mut primitive.corners[k]);
            primitive.corners[k].inverse_w = slot.inverse_ws.get(index).map_or(0, |&bits| bits.into());
            primitive.outcodes[k] = outcode(vertices.place(index));
            if let Some(position) = slot.positions.get(index) {
                primitive.positions[k] = (*position).into();
            }
            k = crate::math::opaque(k as i32 + 1) as usize;
        }

        let Self { tile, setups, constants, bounds, again_from, command, .. } = self;
        let (rows, last) = (Setup::rows(plan), visible.rows.last);
        let mut chain =
            Chain { again_from: *again_from, last, keeping: last >= *again_from, first: 0, latest: 0, reach: 0 };
        // Twice as many rows as varyings are enough, with at least three of those.
        let mut spare: [[Plane; N]; 2] = [[[0; 4]; N]; 2];
        let count = if G::ONLY_TRIANGLES { 3 } else { mesh.topology.corners() };
        primitive.decompose(plan, count, &mut |shape: Shape, corners: &[Corner<i32, N>; 3]| {
            let places = each!(3, |k| place(corners[k].place[0], corners[k].place[1]));
            let Some(spare) = spare.as_flattened_mut().get_mut(..rows) else { return };
            if let Some(planes) = chain.room(&places, command, bounds, setups, spare) {
                Setup::write(plan, shape, corners, planes);
                Large::<G, N> { program, constants, setup: Setup(planes), bounds }.draw(tile);
            }
        });
        if chain.keeping {
            let rows = Rows { first: Visible::POOLED, last: last.min(chain.reach) };
            *visible = Visible { corners: chain.first | Visible::LARGE, rows };
        }
    }
}

/// The set-ups of one primitive, as they are pooled.
struct Chain {
    again_from: u8,
    /// The primitive's last step of rows, and that of the set-ups so far.
    last: u8,
    reach: u8,
    /// Whether each that a later tile needs has found room.
    keeping: bool,
    first: u16,
    latest: u16,
}

impl Chain {
    /// Where to write a set-up, unless nothing needs it.
    #[inline(never)]
    fn room<'a>(
        &mut self,
        places: &[i32; 3],
        command: &Placement,
        [_, rows]: &[[i32; 2]; 2],
        setups: &'a mut Arena,
        spare: &'a mut [Plane],
    ) -> Option<&'a mut [Plane]> {
        let [[left, right], [top, bottom]] =
            Native::ranges(*places).map(|[low, high]| [(low >> SUBPIXEL) - 1, (high >> SUBPIXEL) + 2]);
        if right < command.bounds.left()
            || left >= command.bounds.right()
            || bottom < rows[0]
            || top >= command.bounds.bottom()
        {
            return None;
        }
        let last = Rows::step(bottom.min(1023));
        if self.keeping && last >= self.again_from {
            if let Some((at, _)) = setups.allocate(1 + 4 * spare.len(), self.last) {
                match self.latest {
                    0 => self.first = at,
                    latest => *setups.words.get_mut(usize::from(latest))? = at.into(),
                }
                let (next, planes) = setups.words.get_mut(at.into()..)?.split_first_mut()?;
                (*next, self.latest, self.reach) = (0, at, self.reach.max(last));
                return Some(cast_mut(planes.get_mut(..4 * spare.len())?));
            }
            self.keeping = false;
        }
        (top < rows[1]).then_some(spare)
    }
}

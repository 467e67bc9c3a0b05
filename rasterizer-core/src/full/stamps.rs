//! Triangles within 4x4 pixels, whose coverage is 16 bits found during set-up. They are drawn one in each lane.

use bytemuck::{Pod, Zeroable};

use super::cover::fill_bias;
use super::interpolate::{evaluate, unpack};
use super::tile::Tile;
use super::triangles::Places;
use super::{Columns, SUBPIXEL, live, vectors};
use crate::Target;
use crate::lanes::{Lanes, MAX_LANES};
use crate::record::Plan;
use crate::state::Compare;

/// Few enough that their fragments stay in the first-level cache.
pub const GROUP: usize = 64;

/// Whether a draw's pixels can be found out of order, and ties settled by id.
pub fn suit(plan: &Plan, target: &Target) -> bool {
    let depth = plan.state.depth;
    super::walk::is_deferred(plan, target) && depth.write && matches!(depth.compare, Compare::Less | Compare::LessEqual)
}

/// Bit `4 * y + x` tells whether the pixel at `origin + (x, y)` is covered.
#[inline(always)]
pub fn coverage<L: Lanes>(places: &Places<L>, origin: [L; 2]) -> L {
    let Places { x, y, .. } = places;
    let (a, b) = (each!(3, |k| y[k] - y[(k + 1) % 3]), each!(3, |k| x[(k + 1) % 3] - x[k]));
    let mut row = each!(3, |k| {
        (a[k] * ((origin[0] << SUBPIXEL) - x[k]) + b[k] * ((origin[1] << SUBPIXEL) - y[k]) + fill_bias(a[k], b[k]))
            >> SUBPIXEL
    });
    let mut outside = L::splat(0);
    for y in 0..4 {
        let mut edges = row;
        for x in 0..4 {
            outside = outside | (((edges[0] | edges[1] | edges[2]) >> 31) & L::splat(1 << (4 * y + x)));
            edges = each!(3, |k| edges[k] + a[k]);
        }
        row = each!(3, |k| row[k] + b[k]);
    }
    L::splat(0xffff) - outside
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stamps {
    /// Ids, and coverages.
    pub waiting: [[i32; GROUP]; 2],
    /// Pixel, depth and id.
    fragments: [[i32; 16 * GROUP + MAX_LANES]; 3],
}

impl Stamps {
    /// Expands the waiting stamps into fragments, and then tests those one by one.
    #[inline(always)]
    pub fn draw<L: Lanes>(&mut self, len: usize, records: &[i32], limits: [i32; 2], later_wins: bool, tile: &mut Tile) {
        let (zero, area, across) = (L::splat(0), tile.area, L::splat(tile.across as i32));
        let mut fragments = Columns::new(&mut self.fragments);
        for at in vectors::<L, GROUP>(len) {
            let id = L::load(&self.waiting[0][at..]);
            let mut coverage = L::select(live::<L>(at, len), L::load(&self.waiting[1][at..]), zero);
            let plane = L::load_quads(bytemuck::must_cast_slice(records), id << 2);
            let [left, top] = unpack(plane[3]);
            let (left, top) = (left - L::splat(area.left()), top - L::splat(area.top()));
            while L::any(zero.lt(coverage)) {
                let lowest = coverage & (zero - coverage);
                let bit = (L::bits_of(lowest.to_float()) >> 23) - L::splat(127);
                let (dx, dy) = (bit & L::splat(3), bit >> 2);
                let depth = L::bits_of(evaluate(plane, [dx.to_float(), dy.to_float()])).within(limits[0], limits[1]);
                let (x, y) = (left + dx, top + dy);
                let in_tile = L::splat(-1)
                    .lt(x | y | (L::splat(i32::from(area.width) - 1) - x) | (L::splat(i32::from(area.height) - 1) - y));
                let pixel = ((y >> 2) * across + (x >> 2)) << 4 | (y & L::splat(3)) << 2 | (x & L::splat(3));
                fragments.push(in_tile & zero.lt(coverage), [pixel, depth, id]);
                coverage = coverage - lowest;
            }
        }

        // A tie goes to the id that drawing in order would leave. No id is 0, which marks a pixel already shaded.
        let flip = if later_wins { -1 } else { 0 };
        let key = |depth: i32, id: i32| i64::from(depth) << 32 | i64::from((id ^ flip) as u32);
        let [pixels, depths, ids] = &*fragments.words;
        let stored_depths = &mut tile.depth[..tile.ids.len()];
        for ((&at, &depth), &id) in pixels.iter().zip(depths).zip(ids).take(fragments.len) {
            if let (Some(stored_depth), Some(stored_id)) =
                (stored_depths.get_mut(at as usize), tile.ids.get_mut(at as usize))
            {
                let nearest = key(*stored_depth, *stored_id).min(key(depth, id));
                (*stored_depth, *stored_id) = ((nearest >> 32) as i32, nearest as i32 ^ flip);
            }
        }
    }
}

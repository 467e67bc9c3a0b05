//! Edge functions: which 4x4 blocks of a tile a triangle touches, and which of their samples it covers.

use super::bins::Outline;
use super::interpolate::unpack;
use super::{Columns, SUBPIXEL, lane_offsets};
use crate::lanes::{Lanes, MAX_LANES, Scalar};
use crate::{Rect, Samples};

/// Blocks along the side of a region. Within one, an edge function changes by under 2^29.
pub const REGION: i32 = 16;
pub type BlockList = [[i32; (REGION * REGION) as usize + MAX_LANES]; 4];

/// The top-left rule for the edge function `a * x + b * y` of a clockwise triangle: 0 if the edge owns the samples
/// on it, else -1.
#[inline(always)]
pub fn fill_bias<L: Lanes>(a: L, b: L) -> L {
    (a + a - ((L::splat(0) - b) >> 31) - L::splat(1)) >> 31
}

/// The first and last block of a tile that an outline's box touches.
#[inline(always)]
pub fn block_range(outline: &Outline, area: Rect) -> [[i32; 2]; 2] {
    let ([left, top], [right, bottom]) = (unpack(Scalar(outline.first & 0x3fff_ffff)), unpack(Scalar(outline.last)));
    let first = [(left.0 - area.left()).max(0), (top.0 - area.top()).max(0)];
    let last = [right.0.min(area.right() - 1) - area.left(), bottom.0.min(area.bottom() - 1) - area.top()];
    each!(2, |end| each!(2, |i| [first, last][end][i] >> 2))
}

/// A triangle's three edge functions, in steps of a pixel.
pub struct Edges {
    pub across: [i32; 3],
    pub down: [i32; 3],
    /// At the tile's first pixel, still with their sub-pixel bits.
    start: [i64; 3],
    /// What each sample adds.
    pub samples: [[i32; 3]; 4],
    /// The most that any sample of a block adds to its first pixel's.
    reach: [i32; 3],
}

impl Edges {
    #[inline(always)]
    pub fn new(outline: &Outline, area: Rect, samples: Samples) -> Self {
        let corners = &outline.corners;
        let across = each!(3, |k| corners[k][1].wrapping_sub(corners[(k + 1) % 3][1]));
        let down = each!(3, |k| corners[(k + 1) % 3][0].wrapping_sub(corners[k][0]));
        let start = each!(3, |k| {
            let (dx, dy) = ((area.left() << SUBPIXEL) - corners[k][0], (area.top() << SUBPIXEL) - corners[k][1]);
            let bias = fill_bias(Scalar(across[k]), Scalar(down[k])).0;
            i64::from(across[k]) * i64::from(dx) + i64::from(down[k]) * i64::from(dy) + i64::from(bias)
        });
        let mut edges = Self {
            across,
            down,
            start,
            samples: [[0; 3]; 4],
            reach: each!(3, |k| 3 * (across[k].max(0) + down[k].max(0))),
        };
        if samples != Samples::One {
            for (to, [x, y]) in edges.samples.iter_mut().zip(samples.offsets()) {
                *to = each!(3, |k| ((start[k] & 255) as i32 + ((across[k] * x + down[k] * y) << (SUBPIXEL - 4)))
                    >> SUBPIXEL);
            }
            edges.reach =
                each!(3, |k| edges.reach[k] + edges.samples.iter().fold(0, |most, sample| sample[k].max(most)));
        }
        edges
    }

    /// Lists the blocks from `first` to `last`, at most a region, that the triangle may touch: the three edge values
    /// at each one's first pixel, and its place as `y << 16 | x`. One block is tested in each lane.
    #[inline(always)]
    pub fn blocks<L: Lanes>(&self, first: [i32; 2], last: [i32; 2], list: &mut BlockList) -> usize {
        let (mut list, [lane_x, lane_y]) = (Columns::new(list), lane_offsets::<L>());
        let (width, height) = (L::N.min(4) as i32, L::N.div_ceil(4) as i32);
        let mut row = each!(3, |k| {
            // Pixels are whole steps apart, so the low bits never change a sign. Nor does the clamp.
            let moved =
                4 * (i64::from(self.across[k]) * i64::from(first[0]) + i64::from(self.down[k]) * i64::from(first[1]));
            let value = ((self.start[k] >> SUBPIXEL) + moved).clamp(-1 << 30, 1 << 30) as i32;
            L::splat(value) + L::splat(4 * self.across[k]) * lane_x + L::splat(4 * self.down[k]) * lane_y
        });
        let mut y = first[1];
        while y <= last[1] {
            let (mut edges, mut x, rows) = (row, first[0], L::splat(y) + lane_y);
            while x <= last[0] {
                let columns = L::splat(x) + lane_x;
                let best = each!(3, |k| edges[k] + L::splat(self.reach[k]));
                let signs = best[0] | best[1] | best[2] | (L::splat(last[0]) - columns) | (L::splat(last[1]) - rows);
                list.push(L::splat(-1).lt(signs), [edges[0], edges[1], edges[2], rows << 16 | columns]);
                (edges, x) = (each!(3, |k| edges[k] + L::splat(4 * width * self.across[k])), x + width);
            }
            (row, y) = (each!(3, |k| row[k] + L::splat(4 * height * self.down[k])), y + height);
        }
        list.len
    }
}

//! The usual depth tests, which cut a row of covered pixels into the spans that are seen.

use core::ops::Range;

use super::Rasterizer;
use crate::compact::batch::{Facing, Plane, Span};
use crate::compact::projected::DEPTH_BITS;
use crate::math::{barrier, opaque};

/// The covered pixels of one row, all within the tile.
pub struct Row<'a> {
    pub row: i32,
    pub columns: Range<i32>,
    pub depth: &'a Plane,
    pub facing: Facing,
}

pub trait RowTest {
    /// Whether it can draw to a target with several samples.
    const MULTISAMPLE: bool = false;

    /// Tests a row, and hands each span that passes to `emit`. `LONG` says that rows are often long.
    fn test<const LONG: bool>(rasterizer: &mut Rasterizer, row: Row, emit: impl FnMut(&mut Rasterizer, Span));
}

/// Every pixel passes, and no depth is stored.
pub struct Untested;

impl RowTest for Untested {
    #[inline(always)]
    fn test<const LONG: bool>(rasterizer: &mut Rasterizer, row: Row, mut emit: impl FnMut(&mut Rasterizer, Span)) {
        let Range { start: mut column, end } = row.columns;
        while column < end {
            let len = (end - column).min(Span::MAX_LEN);
            emit(rasterizer, Span::new(column, row.row, len));
            column += len;
        }
    }
}

/// A pixel passes if it is nearer than what is stored, or with `OR_EQUAL` as near. With `WRITE` it stores its depth.
pub struct Nearer<const WRITE: bool, const OR_EQUAL: bool>;

impl<const WRITE: bool, const OR_EQUAL: bool> RowTest for Nearer<WRITE, OR_EQUAL> {
    #[inline(always)]
    fn test<const LONG: bool>(rasterizer: &mut Rasterizer, row: Row, mut emit: impl FnMut(&mut Rasterizer, Span)) {
        let Range { start: mut column, end } = row.columns;
        while column < end {
            let tile = &mut rasterizer.batch.tile;
            let len = (end - column).min(Span::MAX_LEN) as usize;
            let index = tile.indexing.of(column, row.row);
            let Some(stored @ [_, ..]) = tile.depth.get_mut(index..).and_then(|rest| rest.get_mut(..len)) else {
                return;
            };
            let depth = row.depth.at(column, row.row);
            if Self::passes(depth, stored[0]) {
                let seen = match LONG {
                    true => Self::count_seen_in_long_row(stored, depth, row.depth.across),
                    false => Self::count_seen(stored, depth, row.depth.across),
                } as i32;
                emit(rasterizer, Span::new(column, row.row, seen));
                column += seen;
            } else {
                column += Self::count_hidden(stored, depth, row.depth.across) as i32;
            }
        }
    }
}

impl<const WRITE: bool, const OR_EQUAL: bool> Nearer<WRITE, OR_EQUAL> {
    #[inline(always)]
    fn passes(depth: i32, stored: u16) -> bool {
        if OR_EQUAL { depth >> DEPTH_BITS <= i32::from(stored) } else { depth >> DEPTH_BITS < i32::from(stored) }
    }

    /// How many pixels fail before one passes.
    #[inline(always)]
    fn count_hidden(stored: &[u16], mut depth: i32, step: i32) -> usize {
        let passes = |&stored: &u16| {
            let passed = Self::passes(depth, stored);
            depth = opaque(depth.wrapping_add(step));
            barrier();
            passed
        };
        stored.iter().position(passes).unwrap_or(stored.len())
    }

    /// Tests one pixel and moves `depth` on to the next. It returns whether the pixel failed.
    #[inline(always)]
    fn fails(depth: &mut i32, step: i32, stored: &mut u16) -> bool {
        if !Self::passes(*depth, *stored) {
            core::hint::cold_path();
            return true;
        }
        if WRITE {
            *stored = (*depth >> DEPTH_BITS) as u16;
        }
        *depth = opaque(depth.wrapping_add(step));
        barrier();
        false
    }

    /// How many pixels pass before one fails.
    #[inline(always)]
    fn count_seen(stored: &mut [u16], mut depth: i32, step: i32) -> usize {
        let len = stored.len();
        stored.iter_mut().position(|stored| Self::fails(&mut depth, step, stored)).unwrap_or(len)
    }

    /// `count_seen`, unrolled. It is a function of its own, so that its loops have every register.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    fn count_seen_in_long_row(stored: &mut [u16], mut depth: i32, step: i32) -> usize {
        let len = stored.len();
        let mut rest = stored;
        if len >= 12 && Self::passes(depth.wrapping_add(step.wrapping_mul(len as i32 - 1)), u16::MAX) {
            let done = Self::count_over_nothing(rest, &mut depth, step);
            rest = rest.get_mut(done..).unwrap_or_default();
        }
        while let Some(four) = rest.split_off_mut(..4) {
            if let Some(seen) = four.iter_mut().position(|stored| Self::fails(&mut depth, step, stored)) {
                return len - rest.len() - 4 + seen;
            }
        }
        len - rest.len() + Self::count_seen(rest, depth, step)
    }

    /// Passes pixels where nothing has been drawn, testing eight at once, and returns how many. The first pixel is
    /// known to pass, and the last is known to be nearer than the far plane.
    #[inline(always)]
    fn count_over_nothing(stored: &mut [u16], depth: &mut i32, step: i32) -> usize {
        let mut pass = |stored: &mut u16| {
            if WRITE {
                *stored = (*depth >> DEPTH_BITS) as u16;
            }
            *depth = opaque(depth.wrapping_add(step));
        };
        let (unaligned, eights, _) = bytemuck::pod_align_to_mut::<_, [u32; 4]>(stored);
        let mut done = match unaligned {
            [] => 0,
            [first] => {
                pass(first);
                1
            }
            _ => return 0,
        };
        for eight in eights {
            if eight[0] & eight[1] & eight[2] & eight[3] != u32::MAX {
                break;
            }
            bytemuck::must_cast_mut::<_, [u16; 8]>(eight).iter_mut().for_each(&mut pass);
            done += 8;
        }
        done
    }
}

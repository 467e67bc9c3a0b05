//! Point, bilinear and trilinear filtering as `Unit::sample` does it, but a step at a time for many vectors.

use bytemuck::{Pod, Zeroable};

use super::batch::{Colors, Column, PIXELS};
use crate::TexelFormat;
use crate::color::{Color, Rgba};
use crate::lanes::{Lanes, Pitch, enter};
use crate::state::{Address, Filter, MipFilter};
use crate::texture::{FloatCoordinate, Footprint, Unit};

/// How many pixels ahead texels are asked for.
const AHEAD: usize = 64;

/// Where the samples lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Taps {
    /// Index, pitch and two weights: for every vector, and then for each that reads a second level.
    levels: [[Column; 4]; 2],
    /// For each of the latter, that level's weight, and which vector it is.
    weights: Column,
    owners: [u16; PIXELS],
    /// The vectors with a sample that is not a square.
    broken: [u16; PIXELS],
}

/// What a loop takes for granted, so that its tests of state fold away.
struct Known;

impl Known {
    const NOTHING: u8 = 0;
    /// Padded and bilinear, with one address mode.
    const WRAP: u8 = 1;
    const CLAMP: u8 = 2;
    /// `WRAP`, with sides that are powers of two.
    const TILED: u8 = 3;
}

/// How a loop reads texels.
struct Read;

impl Read {
    /// Squares of RGBA8 from the first level.
    const TOP_WORDS: u8 = 0;
    const WORDS: u8 = 1;
    /// Squares or points of any format.
    const ANY: u8 = 2;
}

/// The first `len` vectors of some coordinates, for a unit that `reads_squares`.
pub struct Squares<'a> {
    pub unit: &'a Unit<'a>,
    pub coordinates: [&'a Column; 2],
    /// It may hold anything if the unit does not need it.
    pub lod: &'a Column,
    pub taps: &'a mut Taps,
    pub len: usize,
}

impl Squares<'_> {
    #[inline(always)]
    pub fn filter<L: Lanes>(mut self, to: &mut Colors) {
        let (unit, len) = (self.unit, self.len);
        let usual = L::N > 1 && unit.has_square_footprints() && unit.sampler.addresses[0] == unit.sampler.addresses[1];
        let [coarser, broken] = match (usual, unit.sampler.addresses[0], unit.is_mipmapped()) {
            (true, _, false) if unit.tiles_by_mask() => locate::<L, { Known::TILED }, false>(&mut self),
            (true, _, true) if unit.tiles_by_mask() => locate::<L, { Known::TILED }, true>(&mut self),
            (true, Address::Wrap, false) => locate::<L, { Known::WRAP }, false>(&mut self),
            (true, Address::Wrap, true) => locate::<L, { Known::WRAP }, true>(&mut self),
            (true, _, false) => locate::<L, { Known::CLAMP }, false>(&mut self),
            (true, _, true) => locate::<L, { Known::CLAMP }, true>(&mut self),
            (false, ..) => locate::<L, { Known::NOTHING }, true>(&mut self),
        };
        if unit.shape.format != TexelFormat::Rgba8 || unit.reads_points() {
            read::<L, { Read::ANY }, false>(unit, self.taps, len, to);
            read::<L, { Read::ANY }, true>(unit, self.taps, coarser, to);
        } else if unit.is_mipmapped() {
            read::<L, { Read::WORDS }, false>(unit, self.taps, len, to);
            read::<L, { Read::WORDS }, true>(unit, self.taps, coarser, to);
        } else {
            read::<L, { Read::TOP_WORDS }, false>(unit, self.taps, len, to);
        }
        if broken > 0 {
            mend::<L>(&self, broken, to);
        }
    }
}

/// Returns how many vectors read a second level, and how many are broken.
#[inline(always)]
fn locate<L: Lanes, const KNOWN: u8, const MIPS: bool>(squares: &mut Squares) -> [usize; 2] {
    enter!(L, {
        let (coordinates, lods, len, taps) = (squares.coordinates, squares.lod, squares.len, &mut *squares.taps);
        // Copies can stay in registers.
        let (mut sampler, mut unit) = (*squares.unit.sampler, *squares.unit);
        if KNOWN != Known::NOTHING {
            let address = if KNOWN == Known::CLAMP { Address::Clamp } else { Address::Wrap };
            (sampler.addresses, sampler.min, sampler.mag) = ([address; 3], Filter::Linear, Filter::Linear);
            sampler.mip = if sampler.mip == MipFilter::Point { MipFilter::Point } else { MipFilter::Linear };
            (unit.shape.padded, unit.shape.levels) = (true, if MIPS { unit.shape.levels.max(2) } else { 1 });
        }
        // Whatever the format, a row is as many elements as texels.
        unit.shape.format = TexelFormat::Rgba8;
        let (unit, mut coarser, mut broken) = (unit.with_sampler(&sampler), 0, 0);
        for vector in 0..len.min(PIXELS / L::N) {
            let (uv, lod) =
                (each!(2, |i| FloatCoordinate(coordinates[i].get::<L>(vector).as_float())), lods.get::<L>(vector));
            macro_rules! square {
                ($level:expr) => {
                    match KNOWN {
                        Known::TILED => (unit.level($level).tiled_square(uv), L::all(false)),
                        _ => unit.square(&unit.level($level), uv, lod),
                    }
                };
            }
            // A magnified vector needs no table of levels.
            if MIPS && KNOWN == Known::TILED && !L::any(L::splat(0).lt(lod)) {
                put(&mut taps.levels[0], vector, unit.top_level().tiled_square(uv), true);
                continue;
            }
            let (level, weight) = unit.levels(lod);
            let (square, mut seams) = square!(level);
            put(&mut taps.levels[0], vector, square, MIPS);
            // A weight of 0 changes nothing, so leaving out the second level is exact.
            if MIPS && L::any(L::splat(0).lt(weight)) {
                let (square, more) = square!(Unit::coarser(level, weight));
                put(&mut taps.levels[1], coarser, square, true);
                taps.weights.set(coarser, weight);
                taps.owners[coarser % PIXELS] = vector as u16;
                (coarser, seams) = (coarser + 1, seams | more);
            }
            if KNOWN == Known::NOTHING {
                taps.broken[broken % PIXELS] = vector as u16;
                broken += usize::from(L::any(seams));
            }
        }
        [coarser, broken]
    })
}

#[inline(always)]
fn put<L: Lanes>(to: &mut [Column; 4], at: usize, square: Footprint<L>, with_pitch: bool) {
    let words = [square.at, square.pitch, square.across, square.down];
    let _ = each!(4, |i| if i != 1 || with_pitch {
        to[i].set(at, words[i])
    });
}

/// Filters one level. The `COARSER` is mixed into what the finer left.
#[inline(always)]
fn read<L: Lanes, const READ: u8, const COARSER: bool>(unit: &Unit, taps: &Taps, len: usize, to: &mut Colors) {
    if len == 0 {
        return;
    }
    enter!(L, {
        let (unit, taps, to, points) = (*unit, &*taps, &mut *to, unit.reads_points());
        let ([at, pitch, across, down], top) = (&taps.levels[usize::from(COARSER)], unit.top_pitch());
        for job in 0..len.min(PIXELS / L::N) {
            let (indices, pitches, across, down) =
                (at.words::<L>(job), pitch.get::<L>(job), across.get(job), down.get(job));
            let color = match READ {
                Read::TOP_WORDS => Rgba::bilinear(unit.words_at(indices, Pitch::Same(top)), across, down),
                Read::WORDS => {
                    // A mipmapped texture is mostly outside the caches. A diagonal meets most of a block's rows.
                    let later = at.words::<L>(job + AHEAD / L::N);
                    for lane in (0..L::N).step_by(5) {
                        unit.prefetch(later[lane]);
                    }
                    // Most vectors read one level, and then half as many indices are needed.
                    let first = pitch.words::<L>(job)[0];
                    let texels = match L::any(!pitches.eq(L::splat(first))) {
                        false => unit.words_at(indices, Pitch::Same(first)),
                        true => unit.words_at(indices, Pitch::Each(pitches)),
                    };
                    Rgba::bilinear(texels, across, down)
                }
                _ => {
                    let mut texels = [Rgba::gray(L::splat(0)); 4];
                    for (tap, texel) in (0..if points { 1 } else { 4 }).zip(&mut texels) {
                        *texel =
                            unit.texel_at(at.get::<L>(job) + L::splat(tap & 1) + (pitches & L::splat(-(tap >> 1))));
                    }
                    if points { texels[0] } else { Rgba::bilinear(texels, across, down) }
                }
            };
            if COARSER {
                let vector = usize::from(taps.owners[job]);
                to.set(vector, to.get(vector).part_way(color, taps.weights.get(job)));
            } else {
                to.set(job, color);
            }
        }
    });
}

/// Samples the broken vectors again, tap by tap.
#[inline(always)]
fn mend<L: Lanes>(squares: &Squares, broken: usize, to: &mut Colors) {
    enter!(L, {
        let sampler = squares.unit.sampler.with_anisotropy(1);
        let unit = squares.unit.with_sampler(&sampler);
        for &vector in squares.taps.broken.iter().take(broken) {
            let vector = usize::from(vector);
            let [u, v] = each!(2, |i| squares.coordinates[i].get::<L>(vector).as_float());
            let mut detail = unit.detail_at(L::splat(0));
            detail.lod = squares.lod.get(vector);
            to.set(vector, unit.sample_bytes([u, v, L::float(0.0)], &detail));
        }
    });
}

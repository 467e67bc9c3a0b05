//! Samples whose four taps lie side by side in memory, for a caller that locates many before it filters any.

use super::address::{Coordinate, Taps, locate};
use super::texel::{Place, Texel};
use super::unit::Level;
use super::{FloatCoordinate, Footprint, TexelFormat, Unit};
use crate::color::Rgba;
use crate::lanes::{Lanes, Pitch};
use crate::state::{Address, Filter};

/// A position with every address mode folded into the texture. Mirrored taps change places, which changes no bit.
#[inline(always)]
fn folded<L: Lanes>(mode: Address, u: impl Coordinate<L>, texels: L, offset: L) -> L {
    let position = locate(mode, u, texels, offset);
    let position = (position & L::splat(!255)) | Taps::weight(position, offset);
    let last = (texels << 8) - L::splat(256);
    let position = match mode {
        Address::Wrap | Address::Clamp | Address::Border => return position,
        Address::Mirror => position.min(last + (texels << 8) - position),
        Address::MirrorOnce => position.max(L::splat(-256) - position),
    };
    position.max(L::splat(0)).min(last)
}

impl<L: Lanes> Level<L> {
    #[inline(always)]
    fn square_at(&self, x: L, y: L) -> Footprint<L> {
        let at = self.start + (y >> 8) * self.pitch + (x >> 8);
        Footprint { at, pitch: self.pitch, across: x.fraction(), down: y.fraction() }
    }

    #[inline(always)]
    pub(crate) fn tiled_square(&self, [u, v]: [FloatCoordinate<L>; 2]) -> Footprint<L> {
        self.square_at(u.wrapped_by_mask(self.size[0]), v.wrapped_by_mask(self.size[1]))
    }
}

impl Unit<'_> {
    /// Whether [`square`](Self::square) can stand for its samples.
    pub(crate) fn reads_squares(&self) -> bool {
        let format = self.shape.format;
        let indexed = !format.is_blocks() && format != TexelFormat::Palette4 && !self.wants_floats();
        indexed && self.is_flat_picture() && !self.sampler.addresses[..2].contains(&Address::Border)
    }

    /// Whether a sample reads one texel of each level.
    #[inline(always)]
    pub(crate) fn reads_points(&self) -> bool {
        self.sampler.min == Filter::Point && self.sampler.mag == Filter::Point
    }

    /// The taps in one level, and the lanes where they are not a square after all: at the far edges, without padding.
    #[inline(always)]
    pub(crate) fn square<L: Lanes>(
        &self,
        level: &Level<L>,
        coordinates: [impl Coordinate<L>; 2],
        lod: L,
    ) -> (Footprint<L>, L::Mask) {
        let offset = self.offset(lod);
        let [x, y] = each!(2, |i| folded(self.sampler.addresses[i], coordinates[i], level.size[i], offset));
        let mut broken = L::all(false);
        if !self.shape.padded && !self.reads_points() {
            broken = ((x >> 8) + L::splat(1)).eq(level.size[0]) | ((y >> 8) + L::splat(1)).eq(level.size[1]);
        }
        (level.square_at(x, y), broken)
    }

    /// Whether [`Level::tiled_square`] can stand for `square`.
    pub(crate) fn tiles_by_mask(&self) -> bool {
        let tiles =
            |axis: usize| self.sampler.addresses[axis] == Address::Wrap && self.shape.size[axis].is_power_of_two();
        self.has_square_footprints() && tiles(0) && tiles(1)
    }

    /// Asks for the cache line of an RGBA8 texel.
    #[inline(always)]
    pub(crate) fn prefetch(&self, at: i32) {
        crate::lanes::prefetch(self.words, at as u32 as usize);
    }

    /// The texel at each index.
    #[inline(always)]
    pub(crate) fn texel_at<L: Lanes>(&self, at: L) -> Rgba<L> {
        Rgba::read(self, Place { at, x: at, y: at })
    }

    /// The four texels of an RGBA8 square.
    #[inline(always)]
    pub(crate) fn words_at<L: Lanes>(&self, at: &[i32], pitch: Pitch<L>) -> [Rgba<L>; 4] {
        let words = L::load_squares(self.words, at, pitch);
        each!(4, |i| Rgba::unpack(words[i]))
    }
}

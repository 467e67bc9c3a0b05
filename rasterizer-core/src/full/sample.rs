//! A batch's texture lookups.

use super::batch::{Batch, PIXELS};
use super::shade::BatchInputs;
use crate::TexelFormat;
use crate::color::{Color, Rgba};
use crate::lanes::{Lanes, enter};
use crate::shader::Lookup;
use crate::texture::{FloatCoordinate, Footprint, Unit};

/// One unit's lookup, for a batch.
pub struct Sampling<'a> {
    pub index: usize,
    pub lookup: Lookup,
    pub unit: Unit<'a>,
    /// Whether its level of detail is in `Batch::lod`.
    pub has_lod: bool,
}

impl Sampling<'_> {
    #[inline(always)]
    pub fn run<L: Lanes>(&self, batch: &mut Batch, len: usize) {
        let unit = &self.unit;
        let ordinary = unit.is_ordinary() && !self.lookup.projected && !unit.wants_floats();
        if ordinary && unit.shape.format == TexelFormat::Rgba8 && unit.has_square_footprints() {
            enter!(L, self.padded::<L>(batch, len));
        } else {
            enter!(L, self.general::<L>(batch, len, ordinary));
        }
    }

    #[inline(always)]
    fn coordinates<L: Lanes>(&self, batch: &Batch, vector: usize) -> [FloatCoordinate<L>; 2] {
        each!(2, |i| FloatCoordinate(batch.varyings[usize::from(self.lookup.first) + i].get::<L>(vector).as_float()))
    }

    /// For an ordinary unit.
    #[inline(always)]
    fn lod<L: Lanes>(&self, batch: &Batch, vector: usize) -> L {
        if self.has_lod {
            batch.lod.get(vector)
        } else if self.unit.needs_detail() {
            let (_, changes) = self.lookup.coordinates::<L>(&BatchInputs::varyings(batch, vector), true);
            self.unit.ordinary_detail::<L>(each!(2, |axis| [changes[axis][0], changes[axis][1]])).lod
        } else {
            L::splat(0)
        }
    }

    #[inline(always)]
    fn locate<L: Lanes>(&self, unit: &Unit, level: L, batch: &mut Batch, vector: usize) {
        let Footprint { at, pitch, across, down } =
            unit.footprint(&unit.level(level), self.coordinates::<L>(batch, vector));
        let _ = each!(4, |i| batch.footprints[i].set(vector, [at, pitch, across, down][i]));
    }

    #[inline(always)]
    fn filter<L: Lanes>(unit: &Unit, batch: &Batch, vector: usize) -> Rgba<L> {
        let [at, pitch, across, down] = &batch.footprints;
        let texel = unit.filter_square(
            at.words::<L>(vector),
            pitch.words::<L>(vector),
            across.get::<L>(vector),
            down.get(vector),
        );
        texel.unwrap_or(Rgba::gray(L::splat(0)))
    }

    /// Bilinear or trilinear from padded RGBA8, as `Unit::sample` does it, but a step at a time.
    #[inline(always)]
    fn padded<L: Lanes>(&self, batch: &mut Batch, len: usize) {
        let sampler = *self.unit.sampler;
        let (unit, index, len) =
            (self.unit.padded_rgba8().with_sampler(&sampler), self.index % 4, len.min(PIXELS / L::N));
        // A weight of 0 changes nothing, so leaving out the second level is exact.
        let (mut between_levels, mut count) = ([0u16; PIXELS], 0);
        if unit.is_mipmapped() {
            for vector in 0..len {
                let lod = self.lod::<L>(batch, vector);
                let (level, weight) = unit.levels(lod);
                batch.lod.set(vector, lod);
                self.locate(&unit, level, batch, vector);
                between_levels[count % PIXELS] = vector as u16;
                count += usize::from(L::bits(L::splat(0).lt(weight)) & batch.entries[vector].lanes != 0);
            }
        } else {
            for vector in 0..len {
                self.locate(&unit, L::splat(0), batch, vector);
            }
        }
        for vector in 0..len {
            let texel = Self::filter::<L>(&unit, batch, vector);
            batch.texels[index].set(vector, texel);
        }
        for &vector in &between_levels[..count] {
            let (level, weight) = unit.levels(batch.lod.get::<L>(vector.into()));
            self.locate(&unit, Unit::coarser(level, weight), batch, vector.into());
        }
        for &vector in &between_levels[..count] {
            let (vector, coarser) = (usize::from(vector), Self::filter::<L>(&unit, batch, vector.into()));
            let texel = batch.texels[index].get::<L>(vector).lerp(coarser, unit.levels(batch.lod.get::<L>(vector)).1);
            batch.texels[index].set(vector, texel);
        }
    }

    #[inline(always)]
    fn general<L: Lanes>(&self, batch: &mut Batch, len: usize, ordinary: bool) {
        let unit = &self.unit;
        for vector in 0..len {
            let wanted = unit.needs_detail() && !self.has_lod;
            let (coordinates, changes) =
                self.lookup.coordinates::<L>(&BatchInputs::varyings(batch, vector), wanted && !ordinary);
            let mut detail =
                if wanted && !ordinary { unit.detail::<L>(coordinates, changes) } else { unit.detail_at(L::splat(0)) };
            if ordinary || self.has_lod {
                detail.lod = self.lod(batch, vector);
            }
            let texel = if unit.wants_floats() {
                Rgba::from_floats(unit.sample_floats(coordinates, &detail))
            } else {
                unit.sample_bytes(coordinates, &detail)
            };
            batch.texels[self.index % 4].set(vector, texel);
        }
    }
}

//! Evaluating a batch's planes.

use super::batch::Batch;
use super::bins::record_words;
use super::lane_offsets;
use crate::lanes::{Floats, Lanes, Scalar};
use crate::record::{MAX_VARYINGS, Plan};
use crate::shader::MAX_VALUES;
use crate::state::Sampler;
use crate::texture::Unit;

/// From `y << 16 | x`.
#[inline(always)]
pub fn unpack<L: Lanes>(packed: L) -> [L; 2] {
    [packed & L::splat(0xffff), packed >> 16]
}

/// Evaluated afresh from whole-pixel offsets to the origin. Stepping would make the rounding depend on the tile.
#[inline(always)]
pub fn evaluate<L: Lanes>([value, across, down, _]: [L; 4], [x, y]: [L::F; 2]) -> L::F {
    value.as_float() + across.as_float() * x + down.as_float() * y
}

/// What a batch needs interpolated. The usual ones are constants, so that their loops fold.
#[derive(Clone, Copy, PartialEq)]
pub struct Needs {
    values: usize,
    varyings: usize,
    screen_linear: u32,
    /// The level of detail of unit 0, from values 0 and 1.
    lod: bool,
    derivatives: bool,
}

impl Needs {
    const fn plain(channels: usize, lod: bool) -> Self {
        Self { values: 2, varyings: 2 + channels, screen_linear: 0, lod, derivatives: false }
    }

    pub fn new(plan: &Plan, units: &[Option<Unit>; 4]) -> Self {
        let (mut lod, mut derivatives) = (false, plan.derivatives);
        for (index, (lookup, unit)) in plan.lookups.iter().zip(units).enumerate() {
            if let (Some(lookup), Some(unit)) = (lookup, unit)
                && unit.needs_detail()
            {
                let usual = index == 0 && lookup.first == 0 && !lookup.projected && unit.is_ordinary();
                *if usual { &mut lod } else { &mut derivatives } = true;
            }
        }
        Self { values: plan.values, varyings: plan.varyings, screen_linear: plan.screen_linear, lod, derivatives }
    }

    pub fn has_lod(&self) -> bool {
        self.lod
    }
}

/// The record of each lane.
trait Records<L: Lanes> {
    fn quad(&self, quad: usize) -> [L; 4];
}

struct One<'a>(&'a [[i32; 4]]);

impl<L: Lanes> Records<L> for One<'_> {
    #[inline(always)]
    fn quad(&self, quad: usize) -> [L; 4] {
        let words = self.0.get(quad).unwrap_or(&[0; 4]);
        each!(4, |i| L::splat(words[i]))
    }
}

struct Several<'a, L>(&'a [i32], L);

impl<L: Lanes> Records<L> for Several<'_, L> {
    #[inline(always)]
    fn quad(&self, quad: usize) -> [L; 4] {
        L::load_quads(bytemuck::must_cast_slice(self.0.get(4 * quad..).unwrap_or_default()), self.1)
    }
}

#[inline(always)]
pub fn interpolate<L: Lanes>(needs: Needs, unit: Option<&Unit>, records: &[i32], batch: &mut Batch, len: usize) {
    macro_rules! specialised {
        ($($usual:expr),*) => {
            $(if needs == $usual {
                return crate::lanes::enter!(L, all::<L>($usual, unit, records, batch, len));
            })*
        };
    }
    if L::N > 1 {
        specialised!(Needs::plain(0, false), Needs::plain(0, true), Needs::plain(1, false), Needs::plain(1, true));
    }
    if needs.varyings > 0 {
        crate::lanes::enter!(L, all::<L>(needs, unit, records, batch, len));
    }
}

#[inline(always)]
fn all<L: Lanes>(needs: Needs, unit: Option<&Unit>, records: &[i32], batch: &mut Batch, len: usize) {
    // A copy of the sampler can stay in registers.
    let (sampler, lanes) = (unit.map_or(Sampler::DEFAULT, |unit| *unit.sampler), lane_offsets::<L>());
    let unit = unit.map(|unit| unit.with_sampler(&sampler));
    for vector in 0..len.min(batch.entries.len()) {
        let entry = batch.entries[vector];
        if entry.id == 0 && L::N > 1 {
            let (record, pixels) = (Several(records, batch.ids.get::<L>(vector) << 2), entry.pixels::<L>());
            let origin = unpack(record.quad(0)[3]);
            one::<L>(needs, unit.as_ref(), &record, each!(2, |i| (pixels[i] - origin[i]).to_float()), batch, vector);
        } else if let Some(record) =
            records.get(entry.id as u32 as usize..).and_then(|rest| rest.get(..record_words(needs.varyings)))
        {
            let (place, origin) = (unpack(Scalar(entry.place)), unpack(Scalar(record[3])));
            let at = each!(2, |i| (L::splat((place[i] - origin[i]).0) + lanes[i]).to_float());
            one::<L>(needs, unit.as_ref(), &One(record.as_chunks().0), at, batch, vector);
        }
    }
}

#[inline(always)]
fn one<L: Lanes>(
    needs: Needs,
    unit: Option<&Unit>,
    record: &impl Records<L>,
    at: [L::F; 2],
    batch: &mut Batch,
    vector: usize,
) {
    let zero = L::splat(0);
    let (mut inverse_w, mut w, mut changes) = ([zero; 4], L::float(1.0), [[L::float(0.0); 2]; 2]);
    for group in 0..(needs.varyings + 1).div_ceil(4) {
        let [a, b, c] =
            each!(3, |i| if 4 * group + i <= needs.varyings { record.quad(1 + 3 * group + i) } else { [zero; 4] });
        if group == 0 {
            (inverse_w, w) = (a, L::float(1.0) / evaluate(a, at));
        }
        let _ = each!(4, |i| if let Some(varying) =
            (4 * group + i).checked_sub(1).filter(|&varying| varying < needs.varyings.min(MAX_VARYINGS))
        {
            let (plane, linear) = ([a, b, c, [a[3], b[3], c[3], zero]][i], needs.screen_linear >> varying & 1 != 0);
            let value = if linear { evaluate(plane, at) } else { evaluate(plane, at) * w };
            let is_value = varying < needs.values.min(MAX_VALUES + 1);
            batch.varyings[varying]
                .set(vector, if is_value { L::bits_of(value) } else { L::round_small(value.within(0.0, 255.0)) });
            // Exact derivatives need no 2x2 quads, so neighbouring lanes may hold other triangles.
            if is_value && (needs.derivatives || needs.lod && varying < 2) {
                let change = each!(2, |axis| {
                    let step = plane[1 + axis].as_float();
                    if linear { step } else { (step - value * inverse_w[1 + axis].as_float()) * w }
                });
                if needs.derivatives {
                    let _ = each!(2, |axis| batch.derivatives[varying][axis].set(vector, L::bits_of(change[axis])));
                }
                if group == 0 && (1..3).contains(&i) {
                    [changes[0][(i + 1) % 2], changes[1][(i + 1) % 2]] = change;
                }
            }
        });
    }
    if let (true, Some(unit)) = (needs.lod, unit) {
        batch.lod.set(vector, unit.ordinary_detail::<L>(changes).lod);
    }
}

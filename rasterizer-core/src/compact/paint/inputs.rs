//! What a pixel shader reads.

use fixed::types::I12F20;

use super::paths::is_unusual;
use super::{Painter, Run, Slopes};
use crate::Rgba8;
use crate::color::Rgba;
use crate::lanes::{Scalar, enter};
use crate::record::Program;
use crate::shader::{Inputs, Lookup};
use crate::texture::{FixedCoordinate, Unit};

pub struct PixelInputs<'a, G, const N: usize> {
    pub painter: &'a Painter<'a, G, N>,
    pub run: &'a Run<N>,
    pub slopes: &'a Slopes<N>,
}

impl<G: Program, const N: usize> PixelInputs<'_, G, N> {
    /// A cube, a volume, a comparison, an anisotropic or a projected lookup, in floats.
    #[inline(always)]
    fn unusual_texel(&self, unit: &Unit, lookup: Lookup) -> Rgba<Scalar> {
        let (coordinates, changes) = lookup.coordinates::<Scalar>(self, unit.needs_detail());
        let detail = if unit.needs_detail() { unit.detail(coordinates, changes) } else { unit.detail_at(Scalar(0)) };
        unit.sample_bytes(coordinates, &detail)
    }
}

impl<G: Program, const N: usize> Inputs<Scalar> for PixelInputs<'_, G, N> {
    inlined! {
        fn position(&self) -> [Scalar; 2] { self.run.at.map(Scalar) }
        fn value(&self, varying: usize) -> f32 { self.run.varyings[varying] as f32 * (1.0 / (1 << 20) as f32) }
        fn fixed_value(&self, varying: usize) -> Scalar { Scalar(self.run.varyings[varying] >> 8) }
        fn derivatives(&self, varying: usize) -> [f32; 2] {
            each!(2, |axis| self.slopes.changes[axis][varying] as f32 * (1.0 / (1 << 20) as f32))
        }
        fn channel(&self, varying: usize) -> Scalar { Scalar(self.run.channel(varying).into()) }
        fn tint(&self) -> Rgba8 { self.painter.constants.tint }
        fn fog_color(&self) -> Rgba8 { self.painter.constants.fog_color }
    }

    #[inline(always)]
    fn texel(&self, index: usize) -> Option<Rgba<Scalar>> {
        let (lookup, unit) = (self.painter.plan().lookups[index]?, self.painter.unit(index)?);
        if const { Painter::<G, N>::UNUSUAL_LOOKUPS } && is_unusual(lookup, unit.sampler) {
            return Some(enter!(Scalar, self.unusual_texel(&unit, lookup)));
        }
        let first = usize::from(lookup.first);
        let coordinates = each!(3, |i| FixedCoordinate(I12F20::from_bits(if i < 2 {
            self.run.varyings[first + i].wrapping_add(self.painter.bias(i))
        } else {
            0
        })));
        let lod = Scalar(self.slopes.lods[index]);
        Some(if G::STATIC { unit.flat().sample(coordinates, lod) } else { sample_flat(&unit, coordinates, lod) })
    }
}

#[inline(never)]
fn sample_flat(unit: &Unit, coordinates: [FixedCoordinate; 3], lod: Scalar) -> Rgba<Scalar> {
    unit.flat().sample(coordinates, lod)
}

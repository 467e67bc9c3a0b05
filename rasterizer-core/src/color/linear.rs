//! A float a channel, for shaders and for texels that 8 bits would spoil.

use super::{Color, Rgba};
use crate::lanes::{Floats, Lanes};

#[derive(Clone, Copy)]
pub(crate) struct Linear<L: Lanes>(pub [L::F; 4]);

impl<L: Lanes> Color<L> for Linear<L> {
    #[inline(always)]
    fn from_rgba(color: Rgba<L>) -> Self {
        Self(color.to_floats())
    }

    #[inline(always)]
    fn choose(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self(each!(4, |i| L::F::select(mask, yes.0[i], no.0[i])))
    }

    #[inline(always)]
    fn lerp(self, to: Self, weight: L) -> Self {
        let amount = weight.to_float() * L::float(1.0 / 256.0);
        let mixed = Self(each!(4, |i| self.0[i] + (to.0[i] - self.0[i]) * amount));
        // A tap without weight is not read by every path, so it must not count even if it is infinite.
        Self::choose(weight.eq(L::splat(0)), self, mixed)
    }
}

//! Which of the shorter paths a pipeline's pixels can take.

use super::Painter;
use crate::compact::repeating;
use crate::record::{Plan, Program};
use crate::shader::Lookup;
use crate::state::{Address, Sampler, TEXTURE_UNITS};
use crate::{TexelFormat, TextureShape};

/// Whether pixels for an RGB565 tile are worked on as RGB565. It changes their bits, so it follows from nothing but
/// the plan and the shape of any texture that that reads.
pub const fn is_narrow(plan: &Plan, texture: Option<TextureShape>) -> bool {
    let Sampler { addresses: [u, v, _], anisotropy, .. } = plan.state.samplers[0];
    let texels = match texture {
        Some(shape) => {
            let bordered = matches!(u, Address::Border) || matches!(v, Address::Border);
            matches!(shape.format, TexelFormat::Rgb565 | TexelFormat::Rgb565BigEndian) && anisotropy == 1 && !bordered
        }
        None => true,
    };
    texels && plan.plain_pixels && plan.replaces && !plan.state.dither && !plan.tinted && plan.diffuse as u8 <= 1
}

/// Recording refuses a cube or a volume with two coordinates.
#[inline(always)]
pub const fn is_unusual(lookup: Lookup, sampler: &Sampler) -> bool {
    lookup.count == 3 || lookup.projected || sampler.anisotropy > 1
}

impl<G: Program, const N: usize> Painter<'_, G, N> {
    /// `is_narrow`, if that is known when compiling. Only one of the two paths is then built.
    pub(super) const NARROW: Option<bool> = match G::PLAN {
        Some(plan) if plan.lookups[0].is_none() => Some(is_narrow(plan, None)),
        Some(plan) if G::FIRST_SHAPE.is_some() || !is_narrow(plan, None) => Some(is_narrow(plan, G::FIRST_SHAPE)),
        _ => None,
    };

    /// Whether a pixel is known to be direct, and its code so short that each loop has a copy. Others share one.
    pub const SHORT: bool = match G::PLAN {
        Some(plan) => {
            let Sampler { min, mag, .. } = plan.state.samplers[0];
            let one_level = matches!(G::FIRST_SHAPE, Some(shape) if shape.levels == 1) && min as u8 == mag as u8;
            let texel = plan.lookups[0].is_none() || one_level && matches!(Self::NARROW, Some(true));
            let direct = !plan.discards && plan.state.stencil.is_none() && plan.state.sample_mask & 1 != 0;
            texel && direct && plan.plain_pixels && !G::MULTISAMPLE
        }
        None => false,
    };

    /// Whether any lookup can be more than a plain one of two coordinates.
    pub(super) const UNUSUAL_LOOKUPS: bool = match G::PLAN {
        Some(plan) => {
            let (mut unusual, mut unit) = (false, 0);
            while unit < TEXTURE_UNITS {
                unusual |= matches!(plan.lookups[unit], Some(lookup) if is_unusual(lookup, &plan.state.samplers[unit]));
                unit += 1;
            }
            unusual
        }
        None => true,
    };

    pub const REPEATING: bool = match (G::PLAN, G::FIRST_SHAPE) {
        (Some(plan), Some(shape)) => {
            Self::SHORT && plan.lookups[0].is_some() && repeating::suits(shape, &plan.state.samplers[0])
        }
        _ => false,
    };

    /// Whether it is baked, and an RGB565 pixel is a grey level, a repeating texel or their product, kept if nearer.
    #[cfg(any(baseline_thumb, dsp))]
    pub const COMMONEST: bool = match G::PLAN {
        Some(plan) => {
            let gray = Self::SHORT && matches!(Self::NARROW, Some(true)) && plan.values == 0 && plan.diffuse as u8 == 1;
            let crate::state::Depth { compare, write, .. } = plan.state.depth;
            G::INTEGER_VERTICES && (gray || Self::REPEATING) && write && matches!(compare, crate::state::Compare::Less)
        }
        None => false,
    };

    /// Whether a large triangle's RGB565 pixel is a repeating texel, filtered or not and lit or not, kept if nearer.
    #[cfg(any(baseline_thumb, dsp))]
    pub const COMMONEST_LARGE: bool = match (G::PLAN, G::FIRST_SHAPE) {
        (Some(plan), Some(shape)) => {
            let point = repeating::repeats(shape, &plan.state.samplers[0], crate::state::Filter::Point);
            let format = if plan.varyings == 2 { TexelFormat::Rgb565BigEndian } else { TexelFormat::Rgb565 };
            let plain = shape.format as u8 == format as u8 && !shape.padded && plan.values == 2;
            let unfiltered = Self::SHORT && plan.lookups[0].is_some() && point && plain;
            let crate::state::Depth { compare, write, .. } = plan.state.depth;
            let nearer = write && matches!(compare, crate::state::Compare::Less);
            (Self::REPEATING || unfiltered) && nearer && plan.screen_linear == 0 && G::ONLY_TRIANGLES
        }
        _ => false,
    };
}

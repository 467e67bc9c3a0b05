//! Telling a caller what a worker is doing, since the core has no clock.

/// A part of a frame's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Culling instances and clusters, and assembling primitives.
    Cull,
    /// The vertex shader.
    Vertices,
    /// Projecting, clipping, setting up and binning.
    SetUp,
    /// Clears, coverage, depth and stencil.
    Cover,
    /// Interpolating, sampling, shading and blending.
    Shade,
    /// Resolving samples, and storing the tile.
    Deliver,
}

impl Phase {
    /// `cull`, `vertices`, `set_up`, `cover`, `shade` or `deliver`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Cull => "cull",
            Self::Vertices => "vertices",
            Self::SetUp => "set_up",
            Self::Cover => "cover",
            Self::Shade => "shade",
            Self::Deliver => "deliver",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Observer<'a>(pub Option<&'a (dyn Fn(Phase) + Sync)>);

impl Observer<'_> {
    #[inline(always)]
    pub fn begin(self, phase: Phase) {
        if let Some(observer) = self.0 {
            observer(phase);
        }
    }
}

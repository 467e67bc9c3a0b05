//! Everything that can end a frame.

use core::fmt;

/// Why a frame did not reach the panel. The next one is sent whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<E> {
    /// The renderer refused it.
    Render(tilebeam_core::Error),
    /// The driver or its bus failed.
    Bus(E),
    /// The target does not fit on the panel.
    OutsidePanel,
    /// The TE pin could not be read, or never rose.
    NoTearSignal,
    /// [`DirtyTiles`](crate::DirtyTiles) has too few cells for the target.
    TooFewCells {
        /// The least that would do.
        cells: usize,
    },
}

impl<E> From<tilebeam_core::Error> for Error<E> {
    fn from(error: tilebeam_core::Error) -> Self {
        Self::Render(error)
    }
}

impl<E: fmt::Debug> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Render(error) => error.fmt(f),
            Self::Bus(error) => write!(f, "the panel's bus failed: {error:?}"),
            Self::OutsidePanel => f.write_str("the target does not fit on the panel: check its size and rotation"),
            Self::NoTearSignal => f.write_str("no TE signal: check its wire, and turn it on with set_tearing_effect"),
            Self::TooFewCells { cells } => write!(f, "dirty tiles need at least {cells} cells for this target"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for Error<E> {}

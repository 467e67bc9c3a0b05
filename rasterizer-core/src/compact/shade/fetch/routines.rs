//! The kernels that are [in assembly](assembly).
#![allow(unsafe_code, reason = "see `assembly`")]

use super::level::Level;
use super::rgb565::LIGHT_SHIFT;
use super::{Kernel, Output};
use crate::compact::batch::Patches;
use crate::compact::shade::assembly::{self, Routine};
use crate::compact::shade::output::Source;

/// `TO` is a [`Destination`](super::Destination). The other two must be true of the texture.
#[inline(always)]
pub fn point_rgb565<const TO: u8, const PADDED: bool, const BIG_ENDIAN: bool>() -> Kernel {
    |level, patches, output| run(level, patches, output, assembly::point_rgb565::<TO, PADDED, BIG_ENDIAN>)
}

/// The texture must be little-endian, and either `PADDED` or a cube.
#[inline(always)]
pub fn linear_rgb565<const TO: u8, const PADDED: bool>() -> Kernel {
    |level, patches, output| run(level, patches, output, assembly::linear_rgb565::<TO, PADDED>)
}

/// The texture must be padded.
#[inline(always)]
pub fn linear_rgba8() -> Kernel {
    |level, patches, output| run(level, patches, output, assembly::linear_rgba8)
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
fn run(level: &Level, patches: Patches, output: &mut Output, routine: Routine<2, 1>) {
    let [u, v] = &level.axes;
    let coordinates = [u, v].map(|axis| Source::new(axis.plane, axis.factor).raised(axis.offset));
    let light = Source::new(level.light_plane, 1).raised(1 << (LIGHT_SHIFT - 1));
    let constants = [level.texels.as_ptr().expose_provenance(), u.texels as usize, v.texels as usize];
    // SAFETY: a kernel is given patches of a batch, with the planes that the level names, and its routine was chosen
    // for the texture's shape. A texture has all the texels of its shape, and recording has checked their alignment.
    // A coordinate times a side is a texel of the level. Its neighbours are in the padding, or else in the level, as
    // `cube::read` sees to.
    let used =
        unsafe { assembly::run(routine, patches, output.colors, output.tile, (coordinates, [light]), constants) };
    let _ = output.colors.split_off_mut(..used);
}

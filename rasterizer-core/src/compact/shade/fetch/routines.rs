//! The kernels that are [in assembly](assembly).
#![allow(unsafe_code, reason = "see `assembly`")]

use super::Output;
use super::level::{Axis, Level};
use super::rgb565::LIGHT_SHIFT;
use crate::compact::batch::Patches;
use crate::compact::shade::assembly::{self, Routine};
use crate::compact::shade::output::Source;

/// `TO` is a [`Destination`](super::Destination). The other two must be true of the texture.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn point_rgb565<const TO: u8, const PADDED: bool, const BIG_ENDIAN: bool>(
    level: &Level,
    patches: Patches,
    output: &mut Output,
) {
    run(level, &patches, output, assembly::point_rgb565::<TO, PADDED, BIG_ENDIAN>);
}

/// The texture must be little-endian, and `PADDED` if it is so. If not, only a cube's face can do without `WRAPS`.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn linear_rgb565<const TO: u8, const PADDED: bool, const WRAPS: bool>(
    level: &Level,
    patches: Patches,
    output: &mut Output,
) {
    run(level, &patches, output, assembly::linear_rgb565::<TO, PADDED, WRAPS>);
}

/// The texture must be padded, and RGBA8 with texels of 4 bytes or ARGB4444 with 2.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn linear_rgba<const TEXEL_BYTES: usize>(level: &Level, patches: Patches, output: &mut Output) {
    run(level, &patches, output, assembly::linear_rgba::<TEXEL_BYTES>);
}

/// The texture must be padded, and have indices of 8 bits.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn linear_palette(level: &Level, patches: Patches, output: &mut Output) {
    let palette = level.texture.palette;
    let palette = [palette.as_ptr().expose_provenance(), palette.len()];
    run_with(level, &patches, output, assembly::linear_rgba::<1>, palette);
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
fn run(level: &Level, patches: &Patches, output: &mut Output, routine: Routine) {
    run_with(level, patches, output, routine, Source::new(level.light_plane, 1).raised(1 << (LIGHT_SHIFT - 1)));
}

/// The sources of the coordinates, and whatever else the routine reads after them.
#[repr(C)]
struct Sources<T>([Source; 2], T);

#[inline(always)]
fn run_with<T>(level: &Level, patches: &Patches, output: &mut Output, routine: Routine, more: T) {
    let [u, v] = &level.axes;
    let coordinate = |axis: &Axis| Source::new(axis.plane, axis.factor).raised(axis.offset);
    let sources = Sources([coordinate(u), coordinate(v)], more);
    let constants = [level.texels.as_ptr().expose_provenance(), u.texels as usize, v.texels as usize];
    // SAFETY: a kernel is given patches of a batch, with the planes that the level names, and its routine was chosen
    // for the texture's shape. A texture has all the texels of its shape, and recording has checked their alignment.
    // A coordinate times a side is a texel of the level. Its neighbours are in the padding, or else in the level, as
    // `cube::read` or wrapping sees to.
    let used =
        unsafe { assembly::run(routine, patches, output.colors, output.tile, (&raw const sources).cast(), &constants) };
    let _ = output.colors.split_off_mut(..used);
}

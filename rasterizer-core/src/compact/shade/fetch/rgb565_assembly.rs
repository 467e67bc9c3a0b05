//! The bilinear RGB565 kernel on a Cortex-M. Compiled code takes half as long again, since it keeps nothing in a
//! Cortex-M0's high registers, and does not know that the DSP instructions weigh two texels at once.
//!
//! Each CPU's routine gives the bits of `rgb565::linear_kernel`, which `cargo xtask firmware` checks.
#![allow(unsafe_code, reason = "it saves a third of every filtered pixel")]
#![allow(named_asm_labels, reason = "the assembler numbers the labels of each copy")]

use core::mem::offset_of;

use super::level::{Axis, Level};
use super::rgb565::{CHANNELS, HALF, LIGHT_SHIFT};
use super::{Destination, Output};
use crate::Rgb565;
use crate::compact::batch::{Patches, Plane};

/// What a routine reads. Distances are in bytes.
#[repr(C)]
struct Arguments {
    patches: *const i32,
    end: *const i32,
    /// From a patch's start to its spans, and to its plane of light.
    to_spans: usize,
    to_light: usize,
    axes: *const [Axis; 2],
    texels: *const u16,
    /// The next word of the batch, or else where the target's top left pixel would be.
    output: *mut u8,
    /// From one row of the tile to the next.
    pitch: usize,
}

// The routines spell these out.
const _: () = assert!(size_of::<Arguments>() == 32 && size_of::<Axis>() == 16 && offset_of!(Axis, texels) == 12);

/// `TO` is a [`Destination`]. Without `PADDED`, no pixel may read the level's last column or row as its first tap.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn linear<const TO: u8, const PADDED: bool>(level: &Level, patches: Patches, output: &mut Output) {
    let Some(texels) = level.rows::<u16>().filter(|_| level.texture.shape.padded == PADDED) else { return };
    let indexing = output.tile.indexing;
    let start = match TO == Destination::Batch as u8 {
        true => output.colors.as_mut_ptr().cast(),
        false => output.tile.colors::<Rgb565>().as_mut_ptr().wrapping_offset(indexing.origin as isize).cast(),
    };
    let words = patches.words.as_ptr_range();
    let arguments = Arguments {
        patches: words.start,
        end: words.end,
        to_spans: 4 + patches.plane_count * size_of::<Plane>(),
        to_light: 4 + level.light_plane * size_of::<Plane>(),
        axes: &level.axes,
        texels: texels.as_ptr(),
        output: start,
        pitch: 2 * indexing.pitch as usize,
    };
    // SAFETY: there is at least one patch, and each is whole and has the planes that the level names. Their spans lie
    // in the tile, and the batch has a word for each of their pixels. A coordinate times a side is a texel of the
    // level, whose neighbours are in its padding, or else in the level as `cube::read` sees to.
    let end = unsafe { routine::<TO, PADDED>(&arguments) };
    if TO == Destination::Batch as u8 {
        let _ = output.colors.split_off_mut(..(end.addr() - start.addr()) / 4);
    }
}

/// Returns the word of the batch after the last that it wrote.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
unsafe extern "C" fn routine<const TO: u8, const PADDED: bool>(arguments: &Arguments) -> *mut u8 {
    core::arch::naked_asm!(
        env!("ALLOW_DSP"),
        "/* {channels} {half} */",
        include_str!(concat!("rgb565_", env!("ASSEMBLY"), ".s")),
        to_batch = const (TO == Destination::Batch as u8) as u32,
        dimmed = const (TO == Destination::DimmedTile as u8) as u32,
        padded = const PADDED as u32,
        channels = const CHANNELS,
        half = const HALF,
        light_shift = const LIGHT_SHIFT,
    )
}

//! Draws the baked scene at 320x240 in bands: once to count its cycles, and once into a CRC.
#![no_std]
#![no_main]

use core::hint::black_box;

use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, CompactRenderer, Error, Rgb565, Rgba8, Target};
use tilebeam_firmware::{Bands, measure};

tilebeam_core::include_model!(mod scene);

const TARGET: Target = Target::new(320, 240).with_bands(16);
/// What 36 KiB of RAM leave after the band and the stack.
const CACHE_BYTES: usize = 7 * 1024 + 768;
const WORDS: usize = CompactRenderer::<Rgb565>::memory_words(TARGET, CACHE_BYTES);
const LIGHTS: usize = if scene::ASSET.light_count() > 0 { scene::ASSET.light_count() } else { 1 };

/// A whole frame, from the camera's matrix to the last band.
#[inline(never)]
fn draw(memory: &mut [u32], mut sink: &mut Bands) -> Result<(), Error> {
    // Hidden from the compiler, so that it cannot fold the camera or the lights into the code.
    let studio = Studio::<LIGHTS>::new(black_box(scene::ASSET), TARGET.aspect());
    let view = studio.view();
    let mut commands = [Command::EMPTY; 1 + scene::ASSET.command_count()];
    let mut list = CommandList::new(TARGET, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    scene::MODEL.record(&mut list, &view)?;
    CompactRenderer::<Rgb565>::new(memory).render_tiles(&list, &mut sink).map(drop)
}

#[tilebeam_firmware::entry]
fn main() -> ! {
    let mut memory = [0; WORDS];
    measure(&mut |sink| draw(&mut memory, sink), scene::ASSET.bytes().len())
}

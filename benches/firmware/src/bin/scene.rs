//! Draws the baked scene at 320x240 in bands: once to count its cycles, and once into a CRC.
#![no_std]
#![no_main]

use core::hint::black_box;

use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, Compact, CompactRenderer, Error, Rgb565, Rgba8};
use tilebeam_firmware::{Bands, TARGET, measure, renderer_words};

tilebeam_core::include_model!(mod scene);

const LIGHTS: usize = if scene::ASSET.light_count() > 0 { scene::ASSET.light_count() } else { 1 };
const COMMANDS: usize = 1 + scene::ASSET.command_count();
const WORDS: usize = renderer_words(size_of::<Studio<LIGHTS>>() + size_of::<[Command<Compact>; COMMANDS]>());

/// A whole frame, from the camera's matrix to the last band.
#[inline(never)]
fn draw(memory: &mut [u32], mut sink: &mut Bands) -> Result<(), Error> {
    // Hidden from the compiler, so that it cannot fold the camera or the lights into the code.
    let studio = Studio::<LIGHTS>::new(black_box(scene::ASSET), TARGET.aspect());
    let view = studio.view();
    let mut commands = [Command::EMPTY; COMMANDS];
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

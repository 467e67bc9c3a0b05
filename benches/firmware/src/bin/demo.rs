//! Draws every demo in bands, and logs the CRC that
//! `tilebeam demo NAME --format rgb565 --size 320x240 --time 1 --json` prints.
#![no_std]
#![no_main]

use core::time::Duration;

use tilebeam_core::app::{Runner, TileScreen};
use tilebeam_core::{CompactRenderer, Rect, Rgb565, Target};
use tilebeam_demos::Demo;
use tilebeam_firmware::{crc32, exit, or_exit};

const TARGET: Target = Target::new(320, 240).with_bands(16);
const WORDS: usize = CompactRenderer::<Rgb565>::memory_words(TARGET.with_stencil(true), 32 * 1024);

#[tilebeam_firmware::entry]
fn main() -> ! {
    let mut memory = [0; WORDS];

    let mut renderer = CompactRenderer::<Rgb565>::new(&mut memory);
    for demo in Demo::all() {
        let (name, mut crc) = (demo.name(), 0);
        let mut sink = |_: Rect, pixels: &[Rgb565]| crc = crc32(crc, pixels);
        let mut screen = TileScreen::new(&mut renderer, TARGET, &mut sink);
        or_exit(or_exit(Runner::new(demo)).frame(&mut screen, Duration::from_secs(1)));
        defmt::println!("demo={=str} crc32={=u32:08x}", name, crc);
    }
    exit(true)
}

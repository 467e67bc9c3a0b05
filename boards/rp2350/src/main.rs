//! The gauge on a Raspberry Pi Pico 2 and a round 240x240 GC9A01. One band is drawn while DMA sends another.
//!
//! | Panel  | SCL  | SDA  | CS   | DC   | RST  | VCC, BLK |
//! |--------|------|------|------|------|------|----------|
//! | Pico 2 | GP18 | GP19 | GP17 | GP20 | GP21 | 3V3      |
#![no_std]
#![no_main]

use core::time::Duration;

use defmt::{Debug2Format, unwrap};
use embassy_futures::block_on;
use embassy_rp::gpio::{Level, Output};
use embassy_rp::peripherals::DMA_CH0;
use embassy_rp::{bind_interrupts, dma, spi};
use embassy_time::{Delay, Instant};
use embedded_hal_bus::spi::ExclusiveDevice;
use lcd_async::options::{ColorInversion, ColorOrder};
use lcd_async::{Builder, interface::SpiInterface, models::GC9A01};
use static_cell::ConstStaticCell;
use tilebeam_core::{CompactRenderer, Rgb565, Target, app::Runner};
use tilebeam_demos::Gauge;
use tilebeam_mcu::{DirtyCell, DirtyTiles, LcdAsyncLink, Panel};
use {defmt_rtt as _, panic_probe as _};

const TARGET: Target = Target::new(240, 240).with_bands(16);
const WORDS: usize = CompactRenderer::<Rgb565>::frame_words(TARGET, 24 * 1024);
const PIXELS: usize = 2 * TARGET.tile_pixels();
const CELLS: usize = DirtyTiles::cells(TARGET, 16);

static MEMORY: ConstStaticCell<[u32; WORDS]> = ConstStaticCell::new([0; WORDS]);
static BANDS: ConstStaticCell<[Rgb565; PIXELS]> = ConstStaticCell::new([Rgb565::BLACK; PIXELS]);
static DIRTY: ConstStaticCell<[DirtyCell; CELLS]> = ConstStaticCell::new([DirtyCell::EMPTY; CELLS]);

bind_interrupts!(struct Irqs {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>;
});

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = embassy_rp::init(Default::default());

    // A quarter of the 150 MHz system clock.
    let mut config = spi::Config::default();
    config.frequency = 37_500_000;
    let bus = spi::Spi::new_txonly(chip.SPI0, chip.PIN_18, chip.PIN_19, chip.DMA_CH0, Irqs, config);
    let Ok(device) = ExclusiveDevice::new(bus, Output::new(chip.PIN_17, Level::High), Delay);
    let display = Builder::new(GC9A01, SpiInterface::new(device, Output::new(chip.PIN_20, Level::Low)))
        .reset_pin(Output::new(chip.PIN_21, Level::High))
        .color_order(ColorOrder::Bgr)
        .invert_colors(ColorInversion::Inverted);
    let display = block_on(display.init(&mut Delay)).expect("the display's settings are wrong");

    let mut panel = Panel::new(LcdAsyncLink::new(display), TARGET, MEMORY.take(), BANDS.take())
        .with_dirty_tiles(DirtyTiles::new(DIRTY.take(), 16).with_flash(0x1000_0000..0x1040_0000))
        .with_round_glass(true);

    let mut runner = unwrap!(Runner::new(Gauge::default()));
    let (mut frames, mut logged) = (0u32, 0);
    loop {
        let now = Duration::from_micros(Instant::now().as_micros());
        if let Err(error) = runner.frame(&mut panel.screen(), now) {
            defmt::error!("{}", Debug2Format(&error));
        }
        frames += 1;
        if now.as_secs() > logged {
            defmt::info!("{} frames a second; the last: {}", frames, panel.statistics());
            (frames, logged) = (0, now.as_secs());
        }
    }
}

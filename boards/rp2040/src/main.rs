//! A model on a Raspberry Pi Pico and a 240x240 ST7789. Both cores draw, while DMA sends.
//!
//! | Panel | SCL  | SDA  | CS   | DC   | RES  | VCC, BLK |
//! |-------|------|------|------|------|------|----------|
//! | Pico  | GP18 | GP19 | GP17 | GP20 | GP21 | 3V3      |
#![no_std]
#![no_main]

mod turntable;

use core::time::Duration;

use cortex_m::asm::{sev, wfe};
use defmt::{Debug2Format, unwrap};
use embassy_futures::block_on;
use embassy_rp::gpio::{Level, Output};
use embassy_rp::multicore::{Stack, spawn_core1};
use embassy_rp::peripherals::DMA_CH0;
use embassy_rp::{bind_interrupts, dma, spi};
use embassy_time::{Delay, Instant};
use embedded_hal_bus::spi::ExclusiveDevice;
use lcd_async::{Builder, interface::SpiInterface, models::ST7789, options::ColorInversion};
use static_cell::ConstStaticCell;
use tilebeam_core::{CompactRenderer, Rgb565, Target, app::Runner};
use tilebeam_mcu::{DirtyCell, DirtyTiles, LcdAsyncLink, Mailbox, Panel};
use {defmt_rtt as _, panic_probe as _};

/// Each core draws 16 rows of a band.
const TARGET: Target = Target::new(240, 240).with_bands(32);
const WORDS: usize = CompactRenderer::<Rgb565>::frame_words(TARGET, 24 * 1024);
const PIXELS: usize = 2 * TARGET.tile_pixels();
const CELLS: usize = DirtyTiles::cells(TARGET, 16);

static MEMORY: ConstStaticCell<[[u32; WORDS]; 2]> = ConstStaticCell::new([[0; WORDS]; 2]);
static BANDS: ConstStaticCell<[Rgb565; PIXELS]> = ConstStaticCell::new([Rgb565::BLACK; PIXELS]);
static DIRTY: ConstStaticCell<[DirtyCell; CELLS]> = ConstStaticCell::new([DirtyCell::EMPTY; CELLS]);
static MAILBOX: ConstStaticCell<Mailbox> = ConstStaticCell::new(Mailbox::new(wfe, sev));
static SECOND_STACK: ConstStaticCell<Stack<16384>> = ConstStaticCell::new(Stack::new());

bind_interrupts!(struct Irqs {
    DMA_IRQ_0 => dma::InterruptHandler<DMA_CH0>;
});

#[cortex_m_rt::entry]
fn main() -> ! {
    let chip = embassy_rp::init(Default::default());
    let (second_core, worker) = MAILBOX.take().split();
    spawn_core1(chip.CORE1, SECOND_STACK.take(), move || {
        worker.serve();
        defmt::panic!("the panel was dropped")
    });

    // Half of the 125 MHz system clock. Mode 3 also suits the modules that have no CS pin.
    let mut config = spi::Config::default();
    config.frequency = 62_500_000;
    (config.polarity, config.phase) = (spi::Polarity::IdleHigh, spi::Phase::CaptureOnSecondTransition);
    let bus = spi::Spi::new_txonly(chip.SPI0, chip.PIN_18, chip.PIN_19, chip.DMA_CH0, Irqs, config);
    let Ok(device) = ExclusiveDevice::new(bus, Output::new(chip.PIN_17, Level::High), Delay);
    let display = Builder::new(ST7789, SpiInterface::new(device, Output::new(chip.PIN_20, Level::Low)))
        .reset_pin(Output::new(chip.PIN_21, Level::High))
        .display_size(TARGET.width(), TARGET.height())
        .invert_colors(ColorInversion::Inverted);
    let display = block_on(display.init(&mut Delay)).expect("the display's settings are wrong");

    let [memory, second_memory] = MEMORY.take();
    let mut panel = Panel::new(LcdAsyncLink::new(display), TARGET, memory, BANDS.take())
        .with_dirty_tiles(DirtyTiles::new(DIRTY.take(), 16).with_flash(0x1000_0000..0x1020_0000))
        .with_second_core(second_core, second_memory);

    let mut runner = unwrap!(Runner::new(turntable::Turntable::default()));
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

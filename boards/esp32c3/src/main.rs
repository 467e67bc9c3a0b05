//! The gauge on an ESP32-C3 and a 240x240 ST7789. One band is drawn while DMA sends another.
//!
//! | Panel | SCL   | SDA   | CS     | DC    | RES   | VCC, BLK |
//! |-------|-------|-------|--------|-------|-------|----------|
//! | Board | GPIO6 | GPIO7 | GPIO10 | GPIO4 | GPIO5 | 3V3      |
#![no_std]
#![no_main]

use core::time::Duration;

use defmt::{Debug2Format, Display2Format, unwrap};
use embassy_futures::block_on;
use embedded_hal_bus::spi::ExclusiveDevice;
use esp_hal::clock::CpuClock;
use esp_hal::gpio::{Level, Output, OutputConfig};
use esp_hal::spi::{Mode, master};
use esp_hal::time::{Instant, Rate};
use esp_println as _;
use lcd_async::{Builder, interface::SpiInterface, models::ST7789, options::ColorInversion};
use static_cell::ConstStaticCell;
use tilebeam_core::{CompactRenderer, Rgb565, Target, app::Runner};
use tilebeam_demos::Gauge;
use tilebeam_mcu::{DirtyCell, DirtyTiles, LcdAsyncLink, Panel};

const TARGET: Target = Target::new(240, 240).with_bands(16);
const WORDS: usize = CompactRenderer::<Rgb565>::frame_words(TARGET, 24 * 1024);
const PIXELS: usize = 2 * TARGET.tile_pixels();
const CELLS: usize = DirtyTiles::cells(TARGET, 16);

static MEMORY: ConstStaticCell<[u32; WORDS]> = ConstStaticCell::new([0; WORDS]);
static BANDS: ConstStaticCell<[Rgb565; PIXELS]> = ConstStaticCell::new([Rgb565::BLACK; PIXELS]);
static DIRTY: ConstStaticCell<[DirtyCell; CELLS]> = ConstStaticCell::new([DirtyCell::EMPTY; CELLS]);

esp_bootloader_esp_idf::esp_app_desc!();

/// esp-hal's async delay needs an executor. The display waits only while it starts, so spinning will do.
struct Delay;

impl embedded_hal_async::delay::DelayNs for Delay {
    async fn delay_ns(&mut self, ns: u32) {
        esp_hal::delay::Delay::new().delay_micros(ns.div_ceil(1000));
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    defmt::error!("{}", Display2Format(info));
    loop {
        core::hint::spin_loop();
    }
}

#[esp_hal::main]
fn main() -> ! {
    let chip = esp_hal::init(esp_hal::Config::default().with_cpu_clock(CpuClock::max()));

    // Mode 3 also suits the modules that have no CS pin. DMA reads a band where it lies, up to 32,736 bytes at once.
    let config = master::Config::default().with_frequency(Rate::from_mhz(40)).with_mode(Mode::_3);
    let bus = master::Spi::new(chip.SPI2, config).expect("the bus's settings are wrong");
    let bus = bus.with_sck(chip.GPIO6).with_mosi(chip.GPIO7).with_dma(chip.DMA_CH0);
    // The driver's constant commands lie in flash, which DMA cannot read, so they are copied through these.
    let (receive, send) = (esp_hal::dma_rx_buffer!(64), esp_hal::dma_tx_buffer!(64));
    let bus = bus.with_buffers(receive.expect("no DMA buffer"), send.expect("no DMA buffer")).into_async();
    let plain = OutputConfig::default();
    let Ok(device) = ExclusiveDevice::new(bus, Output::new(chip.GPIO10, Level::High, plain), Delay);
    let display = Builder::new(ST7789, SpiInterface::new(device, Output::new(chip.GPIO4, Level::Low, plain)))
        .reset_pin(Output::new(chip.GPIO5, Level::High, plain))
        .display_size(TARGET.width(), TARGET.height())
        .invert_colors(ColorInversion::Inverted);
    let display = block_on(display.init(&mut Delay)).expect("the display's settings are wrong");

    let mut panel = Panel::new(LcdAsyncLink::new(display), TARGET, MEMORY.take(), BANDS.take())
        .with_dirty_tiles(DirtyTiles::new(DIRTY.take(), 16).with_flash(0x3c00_0000..0x3c80_0000));

    let mut runner = unwrap!(Runner::new(Gauge::default()));
    let (mut frames, mut logged) = (0u32, 0);
    loop {
        let now = Duration::from_micros(Instant::now().duration_since_epoch().as_micros());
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

//! The gauge on an STM32F411CE "Black Pill" and a 320x240 ILI9341. One band is drawn while DMA sends another.
//!
//! | Panel | SCK | SDI | CS  | DC  | RESET | VCC, LED |
//! |-------|-----|-----|-----|-----|-------|----------|
//! | Board | PA5 | PA7 | PA3 | PB0 | PB1   | 3V3      |
#![no_std]
#![no_main]

use core::time::Duration;

use defmt::{Debug2Format, unwrap};
use embassy_futures::block_on;
use embassy_stm32::gpio::{Level, Output, Speed};
use embassy_stm32::peripherals::DMA2_CH3;
use embassy_stm32::rcc::{APBPrescaler, Pll, PllMul, PllPDiv, PllPreDiv, PllSource, Sysclk};
use embassy_stm32::{bind_interrupts, dma, spi, time::mhz};
use embassy_time::{Delay, Instant};
use embedded_hal_bus::spi::ExclusiveDevice;
use lcd_async::options::{ColorOrder, Orientation, Rotation};
use lcd_async::{Builder, interface::SpiInterface, models::ILI9341Rgb565};
use static_cell::ConstStaticCell;
use tilebeam_core::{CompactRenderer, Rgb565, Target, app::Runner};
use tilebeam_demos::Gauge;
use tilebeam_mcu::{DirtyCell, DirtyTiles, LcdAsyncLink, Panel};
use {defmt_rtt as _, panic_probe as _};

const TARGET: Target = Target::new(320, 240).with_bands(16);
const WORDS: usize = CompactRenderer::<Rgb565>::frame_words(TARGET, 24 * 1024);
const PIXELS: usize = 2 * TARGET.tile_pixels();
const CELLS: usize = DirtyTiles::cells(TARGET, 16);

static MEMORY: ConstStaticCell<[u32; WORDS]> = ConstStaticCell::new([0; WORDS]);
static BANDS: ConstStaticCell<[Rgb565; PIXELS]> = ConstStaticCell::new([Rgb565::BLACK; PIXELS]);
static DIRTY: ConstStaticCell<[DirtyCell; CELLS]> = ConstStaticCell::new([DirtyCell::EMPTY; CELLS]);

bind_interrupts!(struct Irqs {
    DMA2_STREAM3 => dma::InterruptHandler<DMA2_CH3>;
});

#[cortex_m_rt::entry]
fn main() -> ! {
    // 96 MHz from the 16 MHz internal oscillator, so that any board's crystal will do. APB1 may not pass 50 MHz.
    let mut config = embassy_stm32::Config::default();
    let (prediv, mul, divp) = (PllPreDiv::DIV8, PllMul::MUL96, Some(PllPDiv::DIV2));
    config.rcc.pll_src = PllSource::HSI;
    config.rcc.pll = Some(Pll { prediv, mul, divp, divq: None, divr: None });
    config.rcc.sys = Sysclk::PLL1_P;
    config.rcc.apb1_pre = APBPrescaler::DIV2;
    let chip = embassy_stm32::init(config);

    // A quarter of APB2. The ILI9341 is rated for 10 MHz; halve this twice if the picture has noise in it.
    let mut config = spi::Config::default();
    config.frequency = mhz(24);
    let bus = spi::Spi::new_txonly(chip.SPI1, chip.PA5, chip.PA7, chip.DMA2_CH3, Irqs, config);
    let Ok(device) = ExclusiveDevice::new(bus, Output::new(chip.PA3, Level::High, Speed::High), Delay);
    let display =
        Builder::new(ILI9341Rgb565, SpiInterface::new(device, Output::new(chip.PB0, Level::Low, Speed::High)))
            .reset_pin(Output::new(chip.PB1, Level::High, Speed::Low))
            .color_order(ColorOrder::Bgr)
            // The usual modules have their columns wired in reverse.
            .orientation(Orientation::new().rotate(Rotation::Deg90).flip_vertical());
    let display = block_on(display.init(&mut Delay)).expect("the display's settings are wrong");

    let mut panel = Panel::new(LcdAsyncLink::new(display), TARGET, MEMORY.take(), BANDS.take())
        .with_dirty_tiles(DirtyTiles::new(DIRTY.take(), 16).with_flash(0x0800_0000..0x0808_0000));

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

//! Controllers and buses that the simulated panel lacks: the sink must send what mipidsi's own `set_pixels` sends.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565 as Theirs;
use embedded_graphics::pixelcolor::raw::RawU16;
use mipidsi::_mock::MockDelay;
use mipidsi::Builder;
use mipidsi::interface::{Interface, InterfaceKind, InterfacePixelFormat};
use mipidsi::models::{ILI9225Rgb565, ILI9341Rgb565, Model};
use mipidsi::options::{Orientation, Rotation};
use tilebeam_core::{Rect, Rgb565, Sink};
use tilebeam_mcu::MipidsiSink;

/// Each command, with the words after it.
struct Parallel<W>(Vec<(u8, Vec<W>)>);

impl<W: Copy + From<u8>> Interface for Parallel<W> {
    type Word = W;
    type Error = Infallible;
    const KIND: InterfaceKind =
        if size_of::<W>() == 1 { InterfaceKind::Parallel8Bit } else { InterfaceKind::Parallel16Bit };

    fn send_command(&mut self, command: u8, parameters: &[u8]) -> Result<(), Infallible> {
        // A command that is given again at once counts once.
        self.0.pop_if(|(last, words)| *last == command && words.is_empty());
        self.0.push((command, parameters.iter().map(|&byte| byte.into()).collect()));
        Ok(())
    }

    fn send_pixels<const N: usize>(&mut self, pixels: impl IntoIterator<Item = [W; N]>) -> Result<(), Infallible> {
        self.0.last_mut().unwrap().1.extend(pixels.into_iter().flatten());
        Ok(())
    }

    fn send_repeated_pixel<const N: usize>(&mut self, pixel: [W; N], count: u32) -> Result<(), Infallible> {
        self.send_pixels((0..count).map(|_| pixel))
    }
}

/// The last command that the sink sends.
fn sent<W, M>(model: fn() -> M) -> (u8, Vec<W>)
where
    W: Copy + From<u8> + PartialEq + std::fmt::Debug,
    M: Model<ColorFormat = Theirs>,
    Theirs: InterfacePixelFormat<W>,
{
    const PIXELS: [u16; 2] = [0xf800, 0x1234];
    let [mut driver, ours] = [(); 2].map(|()| {
        let builder = Builder::new(model(), Parallel::<W>(Vec::new()));
        builder.orientation(Orientation::new().rotate(Rotation::Deg90)).init(&mut MockDelay).unwrap()
    });
    driver.set_pixels(200, 7, 200, 8, PIXELS.map(|bits| RawU16::new(bits).into())).unwrap();
    let mut sink = MipidsiSink::new(ours);
    sink.tile(Rect::new(200, 7, 1, 2), &PIXELS.map(Rgb565::from_bits)).unwrap();
    let mut commands = sink.release().release().0.0;
    assert_eq!(commands, driver.release().0.0);
    commands.pop().unwrap()
}

#[test]
fn parallel_buses_and_the_ili9225_get_the_drivers_own_words() {
    assert_eq!(sent::<u8, _>(|| ILI9341Rgb565), (0x2c, vec![0xf8, 0, 0x12, 0x34]));
    assert_eq!(sent::<u16, _>(|| ILI9341Rgb565), (0x2c, vec![0xf800, 0x1234]));
    assert_eq!(sent::<u8, _>(|| ILI9225Rgb565), (0x22, vec![0xf8, 0, 0x12, 0x34]));
}

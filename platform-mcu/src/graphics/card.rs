//! A picture in which each way of setting a panel up wrongly looks different.

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_6X10;
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, PrimitiveStyle, Rectangle, Triangle};
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

/// Fills the screen with a card that shows a wrong byte order, colour order, inversion, rotation or offset.
///
/// When all is right: a black ground; a white line along all four edges, and a grey ring just inside them, for round
/// glass; an arrow that points up; red, green and blue bars, each with its name; and a smooth ramp from black to white.
/// Present it as a [`Layer`](crate::Layer), so that it takes the path that the scene will.
#[derive(Clone, Copy, Debug, Default)]
pub struct TestCard;

impl Drawable for TestCard {
    type Color = Rgb565;
    type Output = ();

    fn draw<D: DrawTarget<Color = Rgb565>>(&self, display: &mut D) -> Result<(), D::Error> {
        let screen = display.bounding_box();
        display.fill_solid(&screen, Rgb565::BLACK)?;
        // Not an `Ellipse`, whose arithmetic overflows at 320x240.
        let ring = Circle::with_center(screen.center(), screen.size.width.min(screen.size.height));
        ring.into_styled(PrimitiveStyle::with_stroke(Rgb565::new(16, 32, 16), 3)).draw(display)?;
        screen.into_styled(PrimitiveStyle::with_stroke(Rgb565::WHITE, 1)).draw(display)?;

        // The rest is laid out in sixteenths of the screen.
        let at = |x: i32, y: i32| {
            screen.top_left + Point::new(x * screen.size.width as i32 / 16, y * screen.size.height as i32 / 16)
        };
        let between = |from: Point, to: Point| Rectangle::with_corners(from, to - Point::new(1, 1));
        let label = |display: &mut D, text: &str, place: Point, color: Rgb565| {
            let centered = TextStyleBuilder::new().alignment(Alignment::Center).baseline(Baseline::Middle).build();
            Text::with_text_style(text, place, MonoTextStyle::new(&FONT_6X10, color), centered).draw(display)
        };

        let arrow = Triangle::new(at(8, 1), at(7, 3), at(9, 3));
        arrow.into_styled(PrimitiveStyle::with_fill(Rgb565::WHITE)).draw(display)?;
        label(display, "THIS WAY UP", at(8, 4), Rgb565::WHITE)?;
        for (name, color, left) in [("RED", Rgb565::RED, 2), ("GREEN", Rgb565::GREEN, 6), ("BLUE", Rgb565::BLUE, 10)] {
            display.fill_solid(&between(at(left, 5), at(left + 4, 8)), color)?;
            label(display, name, at(left + 2, 9), Rgb565::WHITE)?;
        }
        let ramp = between(at(2, 10), at(14, 12));
        for step in 0..32 {
            let [left, right] = [step, step + 1].map(|step| step * ramp.size.width / 32);
            let part = Rectangle::new(ramp.top_left + Size::new(left, 0), Size::new(right - left, ramp.size.height));
            display.fill_solid(&part, Rgb565::new(step as u8, (step * 63 / 31) as u8, step as u8))?;
        }
        label(display, "ON BLACK", at(8, 13), Rgb565::WHITE).map(drop)
    }
}

//! Widgets that an app asks for, without depending on what draws them.

use core::fmt::Arguments;
use core::ops::RangeInclusive;

/// What [`App::controls`](super::App::controls) lists its widgets to, from top to bottom.
///
/// The app keeps the values. Each call shows one and applies what the user did to it, and returns whether that was
/// anything.
///
/// ```
/// use tilebeam_core::app::Controls;
///
/// struct Fan {
///     on: bool,
///     speed: f32,
/// }
///
/// impl Fan {
///     fn controls(&mut self, controls: &mut dyn Controls) {
///         controls.check_box("On", &mut self.on);
///         controls.slider("Speed", &mut self.speed, 0.0..=10.0);
///         if controls.button("Stop") {
///             self.speed = 0.0;
///         }
///     }
/// }
/// ```
pub trait Controls {
    /// A button.
    fn button(&mut self, label: &str) -> bool;

    /// A check box.
    fn check_box(&mut self, label: &str, value: &mut bool) -> bool;

    /// A slider.
    fn slider(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool;

    /// A choice of one of `options`, by its place among them.
    fn choice(&mut self, label: &str, chosen: &mut usize, options: &[&str]) -> bool;

    /// A figure to read: `controls.value("Angle", format_args!("{angle:.1}"))`.
    fn value(&mut self, label: &str, value: Arguments);

    /// Text that stands out.
    fn warning(&mut self, text: Arguments);
}

//! What goes into a frame, and what came of it.

use tilebeam_core::{CommandList, Compact, Format, Rect, Rgb565, Statistics};

use crate::{Cost, Layer};

/// A list with its 2D layers. A `&CommandList` converts to one without any.
pub struct Frame<'a, 'c, F: Format = Rgb565> {
    pub(super) list: &'a CommandList<'a, 'c, Compact<F>>,
    pub(super) layers: &'a [Layer<'a, F>],
}

impl<'a, 'c, F: Format> Frame<'a, 'c, F> {
    /// Layers on the same side of the scene are painted in order. It finds here where each one lies.
    pub fn new(list: &'a CommandList<'a, 'c, Compact<F>>, layers: &'a mut [Layer<'_, F>]) -> Self {
        layers.iter_mut().for_each(|layer| layer.measure(list.target().area()));
        Self { list, layers }
    }
}

impl<'a, 'c, F: Format> From<&'a CommandList<'_, 'c, Compact<F>>> for Frame<'a, 'c, F> {
    fn from(list: &'a CommandList<'_, 'c, Compact<F>>) -> Self {
        Self { list, layers: &[] }
    }
}

/// The work that a frame took, and what it put on the bus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct PanelStatistics {
    /// Triangles, tiles drawn and the cache. With two cores, `cache_bytes` is the greater of theirs.
    pub render: Statistics,
    /// Pixels drawn.
    pub pixels_drawn: u32,
    /// Tiles sent, each as one window.
    pub tiles_sent: u32,
    /// Pixels sent.
    pub pixels_sent: u32,
    /// Bytes sent, by the link's [`Cost`].
    pub bytes: u32,
}

impl PanelStatistics {
    pub(super) fn count_window(&mut self, window: Rect, cost: Cost) {
        self.tiles_sent += 1;
        self.pixels_sent += window.area() as u32;
        self.bytes = self.bytes.saturating_add(cost.pixel_bytes(window.area()) as u32 + u32::from(cost.window_bytes));
    }
}

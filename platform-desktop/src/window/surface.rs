//! The system's window, and getting pixels into it.

use std::num::NonZero;
use std::rc::Rc;
use std::time::Duration;

use tilebeam_core::{Error, Format, Profile, Rgba8, Target};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::{Pace, WindowError};
use crate::Picture;

/// Frames in a row that may be lost with their buffers before the window gives up.
const MOST_LOSSES: u32 = 3;

type Buffers = softbuffer::Surface<Rc<Window>, Rc<Window>>;

pub(super) struct Surface<F> {
    /// `None` at first, and after they were lost.
    buffers: Option<Buffers>,
    losses: u32,
    window: Rc<Window>,
    title: String,
    size: PhysicalSize<u32>,
    millihertz: u32,
    zoom: u32,
    /// For frames that cannot be drawn straight into the window's buffer.
    picture: Picture<F>,
}

impl<F: Format> Surface<F> {
    pub fn open(event_loop: &ActiveEventLoop, target: Target, title: &str) -> Result<Self, WindowError> {
        let size = LogicalSize::new(target.width(), target.height());
        let window = event_loop.create_window(Window::default_attributes().with_title(title).with_inner_size(size));
        let mut surface = Self {
            buffers: None,
            losses: 0,
            window: Rc::new(window.map_err(WindowError::system)?),
            title: title.to_owned(),
            size: PhysicalSize::default(),
            millihertz: 0,
            zoom: 1,
            picture: Picture::new(0, 0),
        };
        surface.measure();
        Ok(surface)
    }

    /// Asks for the window's size and state and its monitor's rate, which is too slow to do for each frame.
    pub fn measure(&mut self) {
        let rate = self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        self.millihertz = rate.filter(|&rate| rate > 0).unwrap_or(60_000);
        let minimized = self.window.is_minimized() == Some(true);
        self.size = if minimized { PhysicalSize::default() } else { self.window.inner_size() };
        self.request_frame();
    }

    pub fn has_area(&self) -> bool {
        self.size.width > 0 && self.size.height > 0
    }

    pub fn zoom(&self) -> u32 {
        self.zoom
    }

    pub fn period(&self, pace: Pace) -> Duration {
        match pace {
            Pace::Monitor => Duration::from_secs(1000) / self.millihertz,
            Pace::Rate(rate) => Duration::from_secs(1) / rate.get(),
            Pace::Unlimited => Duration::ZERO,
        }
    }

    pub fn request_frame(&self) {
        self.window.request_redraw();
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    pub fn set_title(&mut self, title: &str, paused: bool) {
        let title = format!("{title}{}", if paused { " (paused)" } else { "" });
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    /// Has `draw` fill a target like `model` that covers the window, and presents it. With `keep`, returns the picture.
    pub fn show<P: Profile>(
        &mut self,
        model: Target,
        keep: bool,
        draw: impl FnOnce(Target, &mut [F]) -> Result<(), Error>,
    ) -> Result<Option<&Picture<F>>, WindowError> {
        self.zoom = self.size.width.max(self.size.height).div_ceil(P::MAX_SIZE.into()).max(1);
        let [width, height] = [self.size.width, self.size.height].map(|side| side.div_ceil(self.zoom) as u16);
        let [across, down] = model.tile_size();
        let across = if across == model.width() { width } else { across };
        let target = Target::new(width, height).with_tiles(across, down).with_samples(model.samples());

        match self.present(target, keep, draw) {
            Ok(()) => self.losses = 0,
            Err(WindowError::System(_)) if self.losses < MOST_LOSSES => {
                (self.buffers, self.losses) = (None, self.losses + 1);
                self.request_frame();
                return Ok(None);
            }
            Err(error) => return Err(error),
        }
        Ok(keep.then_some(&self.picture))
    }

    fn present(
        &mut self,
        target: Target,
        keep: bool,
        draw: impl FnOnce(Target, &mut [F]) -> Result<(), Error>,
    ) -> Result<(), WindowError> {
        let (Some(width), Some(height)) = (NonZero::new(self.size.width), NonZero::new(self.size.height)) else {
            return Ok(());
        };
        let buffers = match &mut self.buffers {
            Some(buffers) => buffers,
            empty => {
                let context = softbuffer::Context::new(self.window.clone()).map_err(WindowError::system)?;
                empty.insert(Buffers::new(&context, self.window.clone()).map_err(WindowError::system)?)
            }
        };
        buffers.resize(width, height).map_err(WindowError::system)?;
        let mut buffer = buffers.buffer_mut().map_err(WindowError::system)?;
        if F::TEXELS == Rgba8::TEXELS && self.zoom == 1 && !keep {
            draw(target, bytemuck::cast_slice_mut(&mut buffer))?;
            buffer.iter_mut().for_each(|word| *word = to_window(bytemuck::cast(*word)));
        } else {
            if (self.picture.width(), self.picture.height()) != (target.width(), target.height()) {
                self.picture = Picture::new(target.width(), target.height());
            }
            draw(target, self.picture.pixels_mut())?;
            enlarge(&self.picture, self.zoom as usize, &mut buffer, width.get() as usize);
        }
        self.window.pre_present_notify();
        buffer.present().map_err(WindowError::system)
    }
}

/// softbuffer's pixels are 0x00RRGGBB.
fn to_window(color: Rgba8) -> u32 {
    u32::from_be_bytes([0, color.r, color.g, color.b])
}

fn enlarge<F: Format>(picture: &Picture<F>, zoom: usize, buffer: &mut [u32], width: usize) {
    for (rows, pixels) in buffer.chunks_mut(width * zoom).zip(picture.pixels().chunks(picture.width().into())) {
        let (first, others) = rows.split_at_mut(width);
        for (to, pixel) in first.chunks_mut(zoom).zip(pixels) {
            to.fill(to_window(pixel.to_rgba8()));
        }
        others.chunks_mut(width).for_each(|row| row.copy_from_slice(first));
    }
}

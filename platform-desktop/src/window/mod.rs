//! Running an [`App`] in a window.

mod clock;
mod events;
mod surface;

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use tilebeam_core::app::{App, PixelScreen, Runner};
use tilebeam_core::{Format, Render, Target};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::Picture;
use clock::Clock;
use events::{Action, Translator};
use surface::Surface;

/// How often a window draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// At its monitor's rate, or 60 times a second if that is unknown.
    #[default]
    Monitor,
    /// So many times a second.
    Rate(NonZero<u32>),
    /// As fast as it can.
    Unlimited,
}

/// Why a window did not open, or closed early.
#[derive(Debug)]
#[non_exhaustive]
pub enum WindowError {
    /// No display could be reached.
    NoDisplay,
    /// The window system failed, for the reason given.
    System(String),
    /// The app could not draw.
    Draw(tilebeam_core::Error),
}

impl WindowError {
    fn system(error: impl fmt::Display) -> Self {
        Self::System(error.to_string())
    }
}

impl fmt::Display for WindowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDisplay => f.write_str("there is no display to open a window on"),
            Self::System(reason) => write!(f, "the window failed: {reason}"),
            Self::Draw(error) => write!(f, "cannot draw: {error}"),
        }
    }
}

impl std::error::Error for WindowError {}

impl From<tilebeam_core::Error> for WindowError {
    fn from(error: tilebeam_core::Error) -> Self {
        Self::Draw(error)
    }
}

/// A window that runs an [`App`]. It keeps the [`KEYS`](Self::KEYS) for itself, and passes the others on.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    target: Target,
    dither: bool,
    pace: Pace,
    start: Duration,
}

impl Window {
    /// What the window's own keys do, to show to a user.
    pub const KEYS: &str = "F9 pauses, F10 steps, F11 fills the screen, F12 saves a screenshot, Esc closes";

    /// A window that opens at the target's size, times the monitor's scale. A resize keeps its tiles and samples.
    pub fn new(target: Target) -> Self {
        Self { target, dither: false, pace: Pace::Monitor, start: Duration::ZERO }
    }

    /// Asks the app to dither.
    #[must_use]
    pub fn with_dither(self, dither: bool) -> Self {
        Self { dither, ..self }
    }

    /// Sets how often it draws.
    #[must_use]
    pub fn with_pace(self, pace: Pace) -> Self {
        Self { pace, ..self }
    }

    /// Sets the app's time at the first frame.
    #[must_use]
    pub fn with_start(self, start: Duration) -> Self {
        Self { start, ..self }
    }

    /// Shows the app's frames, in the pixel format `F`, until the window is closed. Call it once, on the main thread.
    ///
    /// A window larger than the profile can draw shows its pixels enlarged by a whole number.
    ///
    /// # Errors
    /// If there is no display, the window system fails, or the app does.
    pub fn run<F: Format>(self, renderer: impl Render, app: impl App) -> Result<(), WindowError> {
        let event_loop = EventLoop::new().map_err(|error| match error {
            winit::error::EventLoopError::RecreationAttempt => WindowError::system(error),
            _ => WindowError::NoDisplay,
        })?;
        let mut running = Running::<_, _, F> {
            settings: self,
            renderer,
            runner: Runner::new(app)?,
            surface: None,
            translator: Translator::default(),
            clock: Clock::new(self.start),
            next_frame: Instant::now(),
            covered: false,
            wants_screenshot: false,
            failure: None,
        };
        event_loop.run_app(&mut running).map_err(WindowError::system)?;
        running.failure.map_or(Ok(()), Err)
    }
}

struct Running<R, A, F> {
    settings: Window,
    renderer: R,
    runner: Runner<A>,
    surface: Option<Surface<F>>,
    translator: Translator,
    clock: Clock,
    next_frame: Instant,
    covered: bool,
    wants_screenshot: bool,
    failure: Option<WindowError>,
}

impl<R: Render, A: App, F: Format> Running<R, A, F> {
    fn is_visible(&self) -> bool {
        !self.covered && self.surface.as_ref().is_some_and(Surface::has_area)
    }

    fn draw(&mut self) -> Result<(), WindowError> {
        let visible = self.is_visible();
        let Some(surface) = self.surface.as_mut().filter(|_| visible) else { return Ok(()) };
        let (now, Window { target, dither, pace, .. }) = (Instant::now(), self.settings);
        let (elapsed, keep) = (self.clock.tick(now), std::mem::take(&mut self.wants_screenshot));
        // Counting from the last deadline keeps the rate exact, but frames that were missed are not made up.
        self.next_frame = (self.next_frame.min(now) + surface.period(pace)).max(now);
        let kept = surface.show::<R::Profile>(target, keep, |target, pixels| {
            let screen = PixelScreen::new(&mut self.renderer, target, pixels);
            self.runner.frame(&mut screen.with_dither(dither), elapsed)
        })?;
        if let Some(picture) = kept {
            save_screenshot(picture);
        }
        surface.set_title(self.runner.app().title(), self.clock.is_paused());
        Ok(())
    }

    fn act(&mut self, action: Action, event_loop: &ActiveEventLoop) {
        let Some(surface) = &self.surface else { return };
        match action {
            Action::Input(input) => self.runner.input(input),
            Action::Pause => self.clock.toggle_pause(),
            Action::Step => self.clock.step(),
            Action::FullScreen => surface.toggle_full_screen(),
            Action::Screenshot => self.wants_screenshot = true,
            Action::Close => event_loop.exit(),
        }
        if !self.is_moving() {
            surface.request_frame();
        }
    }

    fn is_moving(&self) -> bool {
        self.is_visible() && !self.clock.is_paused() && !self.runner.app().is_still()
    }

    fn stop_on_error(&mut self, result: Result<(), WindowError>, event_loop: &ActiveEventLoop) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }
}

impl<R: Render, A: App, F: Format> ApplicationHandler for Running<R, A, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = Surface::open(event_loop, self.settings.target, self.runner.app().title());
            let result = opened.map(|surface| self.surface = Some(surface));
            self.stop_on_error(result, event_loop);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(surface) = &mut self.surface else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let result = self.draw();
                self.stop_on_error(result, event_loop);
            }
            WindowEvent::Occluded(covered) => {
                self.covered = covered;
                surface.measure();
            }
            // X11 has no event for minimising, but the window loses the focus.
            WindowEvent::Focused(_)
            | WindowEvent::Resized(_)
            | WindowEvent::Moved(_)
            | WindowEvent::ScaleFactorChanged { .. } => surface.measure(),
            WindowEvent::Destroyed => {
                self.surface = None;
                event_loop.exit();
            }
            event => {
                if let Some(action) = self.translator.translate(&event, surface.zoom()) {
                    self.act(action, event_loop);
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.runner.set_suspended(!self.is_visible());
        let mut flow = ControlFlow::Wait;
        match self.surface.as_ref().filter(|_| self.is_moving()) {
            None => self.clock.rest(),
            Some(surface) if Instant::now() >= self.next_frame => surface.request_frame(),
            Some(_) => flow = ControlFlow::WaitUntil(self.next_frame),
        }
        event_loop.set_control_flow(flow);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }
}

/// A failure is only reported: it is no reason to close the window.
fn save_screenshot<F: Format>(picture: &Picture<F>) {
    let mut names = (1..=u32::MAX).map(|number| PathBuf::from(format!("tilebeam-{number}.png")));
    let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
    match picture.save_png(&path) {
        Ok(()) => eprintln!("saved {}", path.display()),
        Err(error) => eprintln!("error: {error}"),
    }
}

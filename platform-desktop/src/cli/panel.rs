//! `--panel`: an app through mipidsi and the simulated panel.

use std::num::NonZero;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;
use tilebeam_core::app::{App, Input, Runner, Screen, Time};
use tilebeam_core::glam::{Vec2, Vec4, vec2};
use tilebeam_core::state::{Lighting, Sampler, State};
use tilebeam_core::{
    Command, CommandList, CompactRenderer, Mesh, Pipeline, Rgb565, Rgba8, Target, Texture, Topology, View, vertex,
};
use tilebeam_desktop::panel::{Driver, Preset, SimulatedPanel};
use tilebeam_desktop::{OwnedCompactRenderer, Window, WindowError};
use tilebeam_mcu::{DirtyCell, DirtyTiles, Error, Panel};

use super::BadArgument;
use super::drawing::{Drawing, FormatName, ProfileName};
use super::output::{Output, describe, print};

const STEPS_A_SECOND: u32 = 30;
const CELL_LENGTH: u16 = 16;
/// Also the room for an app's stencil, samples and earlier passes.
const CACHE_BYTES: usize = 1 << 20;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Panel")]
pub struct PanelFlags {
    /// Draw through mipidsi to a simulated panel, which sets the size: ili9341, st7789, st7735, gc9a01 or ili9488
    #[arg(long, value_name = "NAME", value_parser = parse_preset, conflicts_with = "size")]
    pub panel: Option<Preset>,
    /// Open no window: draw this many frames, 30 to a second, and report what crossed the bus
    #[arg(long, value_name = "N", requires = "panel", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: Option<u32>,
    /// Send every pixel of every frame, and not only the tiles that changed
    #[arg(long, requires = "panel")]
    full_refresh: bool,
    /// The bus's clock rate [default: the panel's usual one]
    #[arg(long, value_name = "MHZ", requires = "panel", value_parser = parse_rate, allow_negative_numbers = true)]
    spi_mhz: Option<NonZero<u32>>,
}

/// One run of an app on a panel.
pub struct PanelRun<'a> {
    pub flags: &'a PanelFlags,
    pub drawing: &'a Drawing,
    pub output: &'a Output,
    pub start: Duration,
}

impl PanelRun<'_> {
    /// Whether it opens a window.
    pub fn is_live(&self) -> bool {
        self.flags.frames.is_none() && self.output.path.is_none() && !self.output.json
    }

    /// `window` makes the window for a target, if one is wanted.
    pub fn run(&self, preset: Preset, app: impl App, window: impl FnOnce(Target) -> Window) -> Result<()> {
        if self.drawing.format != FormatName::Rgb565 || self.drawing.profile() != ProfileName::Compact {
            return Err(BadArgument("--panel draws only --format rgb565 in --profile compact".into()).into());
        }
        let (simulated, asked) = (SimulatedPanel::new(preset), self.drawing.target()?);
        let [across, down] = asked.tile_size();
        let target = simulated.target().with_tiles(across, down).with_samples(asked.samples());
        simulated.set_bus_rate(self.bus_rate(preset));

        let mut memory = vec![0; CompactRenderer::<Rgb565>::frame_words(target, CACHE_BYTES)];
        let (mut band, mut buffer) = (vec![Rgb565::BLACK; target.tile_pixels()], [0; 768]);
        let mut cells = vec![DirtyCell::EMPTY; DirtyTiles::cells(target, CELL_LENGTH)];
        let mut panel = Panel::new(simulated.mipidsi(&mut buffer)?, target, &mut memory, &mut band)
            .with_round_glass(preset.is_round());
        if !self.flags.full_refresh {
            panel = panel.with_dirty_tiles(DirtyTiles::new(&mut cells, CELL_LENGTH));
        }
        if !self.is_live() {
            return self.report(&simulated, panel, app);
        }
        let (time, title, bus_free) = (Time::default(), preset.name().to_owned(), Instant::now());
        let (runner, dither) = (Runner::new(app)?, self.drawing.dither);
        let live = Live { simulated: &simulated, panel, runner, dither, time, zoom: 1, bus_free, title };
        let window = window(Target::new(2 * target.width(), 2 * target.height()));
        window.run::<Rgb565>(OwnedCompactRenderer::<Rgb565>::default(), live).map_err(|error| match error {
            WindowError::NoDisplay => anyhow!("{error}: add --frames N or -o OUT.png to run without a window"),
            error => error.into(),
        })
    }

    fn bus_rate(&self, preset: Preset) -> NonZero<u32> {
        self.flags.spi_mhz.unwrap_or(preset.bus_rate())
    }

    fn report(&self, simulated: &SimulatedPanel, mut panel: Panel<Driver>, app: impl App) -> Result<()> {
        let (frames, mut runner) = (self.flags.frames.unwrap_or(1), Runner::new(app)?);
        let mut pixels_drawn = 0;
        for frame in 0..frames {
            let elapsed = self.start.saturating_add(Duration::from_secs(frame.into()) / STEPS_A_SECOND);
            runner.frame(&mut panel.screen().with_dither(self.drawing.dither), elapsed)?;
            pixels_drawn += u64::from(panel.statistics().pixels_drawn);
        }
        let (glass, traffic, preset) = (simulated.glass::<Rgb565>(), simulated.take_traffic(), simulated.preset());
        if let Some(path) = &self.output.path {
            glass.save_png(path)?;
        }
        let (bytes, bus_ms) = (traffic.bytes, traffic.time.as_micros() as f64 / 1e3);
        let megahertz = f64::from(self.bus_rate(preset).get()) / 1e6;
        if !self.output.json {
            let crc32 = glass.crc32();
            return print(format_args!(
                "bus_bytes={bytes} bus_ms={bus_ms} (modelled, at {megahertz} MHz) crc32={crc32:08x}"
            ));
        }
        let mut object = describe(&glass, self.drawing);
        for (name, value) in [
            ("panel", json!(preset.name())),
            ("frames", json!(frames)),
            ("bus_bytes", json!(bytes)),
            ("bus_ms", json!(bus_ms)),
            ("spi_mhz", json!(megahertz)),
            ("windows", json!(traffic.windows)),
            ("pixels_drawn", json!(pixels_drawn)),
        ] {
            object[name] = value;
        }
        print(object)
    }
}

vertex! {
    struct Corner {
        position: Vec4 => ScreenPosition as Float(4),
        uv: Vec2 => TexCoord(0) as Float(2),
    }
}

/// Runs an app on the panel, no faster than the bus allows, and shows the glass at the window's top left.
struct Live<'a, A> {
    simulated: &'a SimulatedPanel,
    panel: Panel<'a, Driver<'a>>,
    runner: Runner<A>,
    dither: bool,
    time: Time,
    zoom: u16,
    bus_free: Instant,
    title: String,
}

impl<A: App> App for Live<'_, A> {
    fn resize(&mut self, width: u16, height: u16) {
        let [across, down] = self.simulated.preset().size();
        self.zoom = (width / across).min(height / down).max(1);
    }

    fn update(&mut self, time: Time) {
        self.time = time;
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        std::thread::sleep(self.bus_free.saturating_duration_since(Instant::now()));
        let began = Instant::now();
        self.runner
            .frame(&mut self.panel.screen().with_dither(self.dither), self.time.elapsed)
            .map_err(|error| if let Error::Render(error) = error { error } else { tilebeam_core::Error::TileArea })?;
        let (traffic, glass) = (self.simulated.take_traffic(), self.simulated.glass::<Rgb565>());
        self.bus_free = began + traffic.time;
        let (app, panel) = (self.runner.app().title(), self.simulated.preset().name());
        self.title = match traffic.bytes {
            0 => format!("{app} on {panel}: nothing to send"),
            bytes => {
                let rate = traffic.time.as_secs_f64().recip();
                format!("{app} on {panel}: {bytes} bytes a frame, so the bus allows {rate:.0} a second")
            }
        };

        let texture = Texture::from_pixels(glass.pixels(), glass.width(), glass.height())?;
        let state = State::DEFAULT.with_lighting(Lighting::UNLIT.with_tinted(false)).textured(Sampler::POINT);
        let pipeline = Pipeline::new(state).with_texture(0, &texture);
        let size = vec2(glass.width().into(), glass.height().into()) * f32::from(self.zoom);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|uv| Corner { position: (uv * size).extend(0.0).extend(1.0), uv });
        let (quad, mut commands) = (Mesh::new(&corners).with_topology(Topology::TriangleStrip), [Command::EMPTY; 2]);
        let mut list = CommandList::new(screen.target(), &mut commands)?;
        list.clear(Rgba8::rgb(48, 48, 48))?;
        list.draw(&View::IDENTITY, &pipeline, &quad)?;
        screen.present(&list)
    }

    fn input(&mut self, input: Input) {
        let zoom = f32::from(self.zoom);
        self.runner.input(match input {
            Input::PointerDown(at) => Input::PointerDown(at / zoom),
            Input::PointerMove(at) => Input::PointerMove(at / zoom),
            Input::PointerUp(at) => Input::PointerUp(at / zoom),
            other => other,
        });
    }

    fn suspend(&mut self) {
        self.runner.set_suspended(true);
    }

    fn is_still(&self) -> bool {
        self.runner.app().is_still()
    }

    fn title(&self) -> &str {
        &self.title
    }
}

fn parse_preset(name: &str) -> Result<Preset, String> {
    let names: Vec<_> = Preset::ALL.iter().map(Preset::name).collect();
    Preset::named(name).ok_or_else(|| format!("there is no such panel; choose from {}", names.join(", ")))
}

fn parse_rate(text: &str) -> Result<NonZero<u32>, &'static str> {
    let megahertz = text.parse::<f64>().ok().filter(|megahertz| (0.1..=1000.0).contains(megahertz));
    let hertz = megahertz.and_then(|megahertz| NonZero::new((megahertz * 1e6).round() as u32));
    hertz.ok_or("expected 0.1 to 1000 megahertz, such as 62.5")
}

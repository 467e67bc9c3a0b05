//! `tilebeam demo`.

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::ArgPredicate;
use tilebeam_core::app::{App, Input, Key, Screen, Time};
use tilebeam_core::{Format, Render, Target};
use tilebeam_demos::Demo;
use tilebeam_desktop::{Pace, Snapshot, Window, WindowError};

use super::BadArgument;
use super::drawing::{Drawing, Job};
use super::output::{Output, print};
use super::panel::{PanelFlags, PanelRun};

#[derive(Args)]
#[command(mut_arg("format", |format| format.default_value_if("panel", ArgPredicate::IsPresent, "rgb565")))]
pub struct Arguments {
    /// The demo to run. With -o or --json it draws one frame, and opens no window
    #[arg(value_name = "NAME", value_parser = parse_demo)]
    demo: Option<Demo>,
    /// The moment to draw, or to start the window at
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_time, allow_negative_numbers = true)]
    time: Duration,
    /// Frames a second in the window, or 0 for as many as possible [default: the monitor's rate]
    #[arg(long, value_name = "N")]
    fps: Option<u32>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    panel: PanelFlags,
}

impl Arguments {
    fn wants_one_frame(&self) -> bool {
        self.output.path.is_some() || self.output.json
    }

    fn window(&self, target: Target) -> Window {
        let pace = self.fps.map_or(Pace::Monitor, |fps| NonZero::new(fps).map_or(Pace::Unlimited, Pace::Rate));
        Window::new(target).with_start(self.time).with_dither(self.drawing.dither).with_pace(pace)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    match &arguments.demo {
        Some(demo) if let Some(preset) = arguments.panel.panel => {
            let Arguments { time: start, output, drawing, panel: flags, .. } = arguments;
            let (run, window) = (PanelRun { flags, drawing, output, start: *start }, |target| arguments.window(target));
            if run.is_live() {
                run.run(preset, Gallery(demo.clone()), window)
            } else {
                run.run(preset, demo.clone(), window)
            }
        }
        Some(demo) => arguments.drawing.run(Show { demo: demo.clone(), arguments }),
        None if arguments.wants_one_frame() || arguments.panel.panel.is_some() => {
            Err(BadArgument(format!("name the demo to draw: {}", names())).into())
        }
        None => Demo::all().try_for_each(|demo| print(format_args!("{:<19}{}", demo.name(), demo.summary()))),
    }
}

struct Show<'a> {
    demo: Demo,
    arguments: &'a Arguments,
}

impl Job for Show<'_> {
    type Output = ();

    fn run<R: Render, F: Format>(self, mut renderer: R, target: Target) -> Result<()> {
        let Arguments { time, output, drawing, .. } = self.arguments;
        if self.arguments.wants_one_frame() {
            let snapshot = Snapshot::new(target).at(*time).with_dither(drawing.dither);
            return output.deliver(&snapshot.draw::<F>(&mut renderer, self.demo)?, drawing);
        }
        self.arguments.window(target).run::<F>(renderer, Gallery(self.demo)).map_err(|error| match error {
            WindowError::NoDisplay => anyhow!("{error}: add -o OUT.png to write a picture instead"),
            error => error.into(),
        })
    }
}

/// A demo that the arrow keys swap for its neighbours.
struct Gallery(Demo);

impl App for Gallery {
    fn create(&mut self) -> Result<(), tilebeam_core::Error> {
        eprintln!("Left and Right choose a demo, {}", Window::KEYS);
        Ok(())
    }

    fn update(&mut self, time: Time) {
        self.0.update(time);
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        self.0.draw(screen)
    }

    fn input(&mut self, input: Input) {
        let ahead = match input {
            Input::KeyDown(Key::Right) => 1,
            Input::KeyDown(Key::Left) => Demo::all().count() - 1,
            _ => return self.0.input(input),
        };
        let name = self.0.name();
        if let Some(next) = Demo::all().cycle().skip_while(|demo| demo.name() != name).nth(ahead) {
            self.0 = next;
        }
    }

    fn title(&self) -> &str {
        self.0.title()
    }
}

fn names() -> String {
    Demo::all().map(|demo| demo.name()).collect::<Vec<_>>().join(", ")
}

fn parse_demo(name: &str) -> Result<Demo, String> {
    Demo::named(name).ok_or_else(|| format!("there is no such demo; choose from {}", names()))
}

fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected 0 or more seconds, such as 1.5")
}

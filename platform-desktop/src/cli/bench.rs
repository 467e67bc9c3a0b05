//! `tilebeam bench`.

use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use tilebeam_core::asset::Model;
use tilebeam_core::{Format, Render, Statistics, Target};
use tilebeam_desktop::Picture;

use super::drawing::{Drawing, Job};
use super::frame::{self, Moment};
use super::input::Input;
use super::output::{Output, describe, print};

/// They grow the renderer's memory and fault its pages in.
const UNTIMED_FRAMES: usize = 2;

#[derive(Args, Clone, Debug)]
#[command(after_help = "Examples:
  tilebeam bench hall.glb --size 1920x1080 --threads 1
  tilebeam bench fox.glb --format rgb565 --size 320x240 --frames 100 --json")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    #[command(flatten)]
    moment: Moment,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, output, drawing, .. } = arguments;
    let baked = input.bake_for(drawing, output.path.as_deref())?;
    baked.with_model(|state| state.with_dither(drawing.dither), |model| drawing.run(Timed { arguments, model }))
}

struct Timed<'a> {
    arguments: &'a Arguments,
    model: &'a Model<'a>,
}

impl Job for Timed<'_> {
    type Output = ();

    fn run<R: Render, F: Format>(self, mut renderer: R, target: Target) -> Result<()> {
        let Arguments { input, frames, moment, output, drawing } = self.arguments;
        let shot = moment.shot(self.model.asset())?;
        let mut picture = Picture::<F>::new(target.width(), target.height());
        let (mut times, mut work) = (Vec::new(), Statistics::default());
        for _ in 0..UNTIMED_FRAMES + *frames as usize {
            let start = Instant::now();
            let drawn = frame::draw(&mut renderer, target, self.model, shot, picture.pixels_mut());
            times.push(start.elapsed().as_nanos() as f64 / 1e6);
            work = drawn.with_context(|| format!("cannot draw {:?}", input.file))?;
        }
        let times = &mut times[UNTIMED_FRAMES..];
        times.sort_by(f64::total_cmp);
        let (median, min) = (times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]), times[0]);

        if let Some(path) = &output.path {
            picture.save_png(path)?;
        }
        let triangles = self.model.asset().triangle_count();
        if !output.json {
            let (crc, drawn) = (picture.crc32(), work.drawn);
            return print(format_args!(
                "median {median:.3} ms, least {min:.3} ms, {drawn} of {triangles} triangles drawn, crc32 {crc:08x}"
            ));
        }
        let mut object = describe(&picture, drawing);
        object["median_ms"] = median.into();
        object["min_ms"] = min.into();
        object["frames"] = (*frames).into();
        object["triangles"] = triangles.into();
        object["vertices_shaded"] = work.vertices.into();
        object["primitives_tested"] = work.tested.into();
        object["primitives_drawn"] = work.drawn.into();
        print(object)
    }
}

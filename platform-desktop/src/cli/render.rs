//! `tilebeam render`.

use anyhow::{Context, Result};
use clap::Args;
use tilebeam_core::asset::Model;
use tilebeam_core::{Format, Render, Target};
use tilebeam_desktop::Picture;

use super::drawing::{Drawing, Job};
use super::input::Input;
use super::output::Output;
use super::{BadArgument, frame};

#[derive(Args, Clone, Debug)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, output, drawing } = arguments;
    if output.path.is_none() && !output.json {
        return Err(BadArgument("say where the picture goes, with -o OUT.png".into()).into());
    }
    let baked = input.bake_for(drawing, output.path.as_deref())?;
    baked.with_model(|state| state.with_dither(drawing.dither), |model| drawing.run(Still { arguments, model }))
}

struct Still<'a> {
    arguments: &'a Arguments,
    model: &'a Model<'a>,
}

impl Job for Still<'_> {
    type Output = ();

    fn run<R: Render, F: Format>(self, mut renderer: R, target: Target) -> Result<()> {
        let mut picture = Picture::<F>::new(target.width(), target.height());
        frame::draw(&mut renderer, target, self.model, picture.pixels_mut())
            .with_context(|| format!("cannot draw {:?}", self.arguments.input.file))?;
        self.arguments.output.deliver(&picture, &self.arguments.drawing)
    }
}

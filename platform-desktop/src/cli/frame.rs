//! One frame of a model, from its camera to its last pixel.

use tilebeam_core::asset::Model;
use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, Error, Format, Render, Rgba8, Statistics, Target};

pub fn draw<R: Render, F: Format>(
    renderer: &mut R,
    target: Target,
    model: &Model,
    pixels: &mut [F],
) -> Result<Statistics, Error> {
    let studio: Studio = Studio::new(model.asset(), target.aspect());
    let view = studio.view();
    let mut commands = vec![Command::EMPTY; 1 + model.asset().command_count()];
    let mut list = CommandList::new(target, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    model.record(&mut list, &view)?;
    renderer.render(&list, pixels)
}

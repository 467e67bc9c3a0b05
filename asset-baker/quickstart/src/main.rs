use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, CompactRenderer, Error, Gray8, Rect, Rgba8, Target};

tilebeam_core::include_model!(mod arm);

const TARGET: Target = Target::new(32, 32).with_bands(8);

fn main() -> Result<(), Error> {
    let studio: Studio<1> = Studio::new(arm::ASSET, TARGET.aspect());
    let view = studio.view();

    let mut commands = [Command::EMPTY; 1 + arm::ASSET.command_count()];
    let mut list = CommandList::new(TARGET, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    arm::MODEL.record(&mut list, &view)?;

    // Firmware would send each band to its panel. This prints it.
    let mut print = |band: Rect, pixels: &[Gray8]| {
        for row in pixels.chunks(band.width.into()) {
            let shade = |pixel: &Gray8| ["  ", "..", "++", "##"][usize::from(pixel.0 / 36).min(3)];
            println!("{}", row.iter().map(shade).collect::<String>());
        }
    };
    let mut memory = [0; CompactRenderer::<Gray8>::memory_words(TARGET, 2048)];
    CompactRenderer::<Gray8>::new(&mut memory).render_tiles(&list, &mut print)?;
    Ok(())
}

//! A model file, baked and drawn through mipidsi, with a caption over it.

use std::error::Error;

use embedded_graphics::mock_display::MockDisplay;
use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_10X20};
use embedded_graphics::{pixelcolor, prelude::*, text::Text};
use mipidsi::{Builder, interface::SpiInterface, models::ST7789, options::ColorInversion};
use tilebeam_bake::{Baker, Source};
use tilebeam_core::asset::{Asset, Model};
use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, CompactRenderer, Render, Rgb565, Rgba8, Target};
use tilebeam_desktop::panel::{Preset, SimulatedPanel};
use tilebeam_desktop::{OwnedCompactRenderer, Picture};
use tilebeam_mcu::{DirtyCell, DirtyTiles, Frame, Layer, MipidsiSink, Panel};

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../boards/rp2040/knot.glb");
const TARGET: Target = Target::new(240, 240).with_bands(16);

#[test]
fn the_glass_shows_the_caption_over_the_model_and_a_new_caption_is_all_that_is_sent() -> Result<(), Box<dyn Error>> {
    let baked = Baker::new().bake(&Source::open(MODEL)?)?;
    let asset = Asset::open(baked.bytes())?;
    let meshes: Vec<_> = asset.meshes().collect();
    let textures: Vec<_> = asset.textures().collect();
    let pipelines: Vec<_> = asset.pipelines(&textures).collect();
    let model = Model::new(asset, &meshes, pipelines.as_slice());

    let (simulated, mut buffer) = (SimulatedPanel::new(Preset::ST7789), [0; 512]);
    let display = Builder::new(ST7789, SpiInterface::new(simulated.spi(), simulated.data_command_pin(), &mut buffer))
        .display_size(240, 240)
        .invert_colors(ColorInversion::Inverted)
        .init(&mut simulated.clock())
        .map_err(|error| format!("{error:?}"))?;
    let mut memory = [0; CompactRenderer::<Rgb565>::frame_words(TARGET, 8192)];
    let mut band = [Rgb565::BLACK; TARGET.tile_pixels()];
    let mut cells = [DirtyCell::EMPTY; DirtyTiles::cells(TARGET, 16)];
    let mut panel = Panel::new(MipidsiSink::new(display), TARGET, &mut memory, &mut band)
        .with_dirty_tiles(DirtyTiles::new(&mut cells, 16));

    let studio = Studio::<1>::new(asset, TARGET.aspect());
    let view = studio.view();
    let mut commands = vec![Command::EMPTY; 1 + asset.command_count()];
    let mut list = CommandList::new(TARGET, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    model.record(&mut list, &view)?;

    let mut plain = Picture::<Rgb565>::new(240, 240);
    OwnedCompactRenderer::<Rgb565>::default().render(&list, plain.pixels_mut())?;
    assert!(plain.pixels().iter().filter(|&&pixel| pixel != Rgb565::BLACK).count() > 5000);

    let (place, style) = (Point::new(96, 96), MonoTextStyle::new(&FONT_10X20, pixelcolor::Rgb565::MAGENTA));
    // The digit that changes is 10 by 20 pixels, and so lies in at most 4 cells.
    for (words, most_sent) in [("41 rpm", 240 * 240), ("42 rpm", 4 * 16 * 16)] {
        let caption = Text::new(words, Point::new(0, 20), style);
        let placed = caption.translate(place);
        let statistics = panel.present_blocking(Frame::new(&list, &mut [Layer::over(&placed)]))?;
        assert!((1..=most_sent).contains(&statistics.pixels_sent), "{statistics:?}");

        let (mut letters, mut expected) = (MockDisplay::new(), plain.clone());
        caption.draw(&mut letters)?;
        for at in letters.affected_area().points().filter(|&at| letters.get_pixel(at).is_some()) {
            let Point { x, y } = at + place;
            expected.pixels_mut()[(y * 240 + x) as usize] = Rgb565::from_bits(0xf81f);
        }
        assert_eq!(simulated.glass::<Rgb565>(), expected);
    }
    Ok(())
}

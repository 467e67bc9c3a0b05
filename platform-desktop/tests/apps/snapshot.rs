//! Comparing an app's frame with a saved picture.

use std::fs;
use std::path::Path;

use tilebeam_core::app::{App, Screen};
use tilebeam_core::{Clear, Command, CommandList, Rect, Rgb565, Rgba8, Target};
use tilebeam_desktop::{Picture, Snapshot, SnapshotError};

use crate::compact;

/// A white bar of this length, on black.
struct Bar(u16);

impl App for Bar {
    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let mut commands = [Command::EMPTY];
        let mut list = CommandList::new(screen.target(), &mut commands)?;
        list.clear(Clear::color(Rgba8::WHITE).within(Rect::new(0, 0, self.0, 1)))?;
        screen.present(&list)
    }
}

fn check(path: &Path, width: u16, bar: u16) -> Result<(), SnapshotError> {
    Snapshot::new(Target::new(width, 1)).check::<Rgb565>(&mut compact(), Bar(bar), path)
}

#[test]
fn a_frame_passes_only_once_it_is_accepted_and_while_it_stays_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bar.png");
    let Err(SnapshotError::Missing { new, .. }) = check(&path, 4, 1) else { panic!("nothing is saved yet") };
    fs::rename(new, &path).unwrap();
    check(&path, 4, 1).unwrap();

    let Err(SnapshotError::Different { pixels: 2, difference, .. }) = check(&path, 4, 3) else {
        panic!("the bar grew by 2")
    };
    let magenta = Rgba8::rgb(255, 0, 255);
    assert_eq!(
        Picture::load_png(difference).unwrap().pixels(),
        [Rgba8::rgb(85, 85, 85), magenta, magenta, Rgba8::BLACK]
    );
    assert!(matches!(check(&path, 7, 1), Err(SnapshotError::Different { pixels: 3, .. })));
    check(&path, 4, 1).unwrap();
}

#[test]
fn a_snapshot_that_an_optimiser_made_grey_or_indexed_still_matches() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bar.png");
    for color in [png::ColorType::Grayscale, png::ColorType::Indexed] {
        let mut encoder = png::Encoder::new(fs::File::create(&path).unwrap(), 4, 1);
        encoder.set_color(color);
        encoder.set_depth(png::BitDepth::One);
        if color == png::ColorType::Indexed {
            encoder.set_palette(&[0, 0, 0, 255, 255, 255]);
        }
        encoder.write_header().unwrap().write_image_data(&[0b1100_0000]).unwrap();
        check(&path, 4, 2).unwrap();
    }
}

#[test]
fn a_damaged_snapshot_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("torn.png");
    fs::write(&path, b"\x89PNG").unwrap();
    assert!(matches!(check(&path, 4, 1), Err(SnapshotError::File(error)) if error.to_string().contains("torn.png")));
}

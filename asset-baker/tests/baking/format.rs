//! The `.tbm` file.

use tilebeam_bake::{Baked, Baker, Source};
use tilebeam_core::asset::{Aligned, Asset, AssetError};
use tilebeam_core::scene::{Needs, Player, Studio};

use crate::document::*;
use crate::scene::{TARGET, with_scene};

/// The arm as the first release baked it. Never change it: it stands for the files that users already have.
static VERSION_1: &Aligned<[u8]> = &Aligned(*include_bytes!("version-1.tbm"));

#[test]
fn version_1_is_still_read() {
    let baked = Baked::from_bytes(&VERSION_1.0).unwrap();
    let asset = baked.asset();
    assert_eq!((asset.triangle_count(), asset.node_count(), asset.material_name(0)), (28, 3, "orange"));
    assert_near(asset.bounds()[1], [0.4, 2.0, 0.4]);
    with_scene(&baked, |stage| {
        let mut player = Player::new(asset.clip("Bend").unwrap());
        player.seek(1.0);
        stage.scene.animate(stage.root, &player).unwrap();
        // The tip's outer corner, 1 up and 0.1 across from the elbow, turned by 1.2 radians.
        assert!((stage.bounds()[0].x + 1.2f32.sin() + 0.1 * 1.2f32.cos()).abs() < 1e-3);
    });
}

#[test]
fn same_input_gives_the_same_bytes() {
    let bake = || Baker::new().bake(&Source::open(arm()).unwrap()).unwrap();
    assert_eq!(bake().bytes(), bake().bytes());
}

#[test]
fn wrong_files_are_refused_by_name() {
    let (file, mut newer) = (&VERSION_1.0, VERSION_1.0.to_vec());
    newer[4] = 9;
    assert_says(&Baked::from_bytes(&newer).unwrap_err(), &["version 9"]);
    assert_eq!(Asset::open(b"glTF").unwrap_err(), AssetError::NotAnAsset);
    assert_eq!(Asset::open(&file[..500]).unwrap_err(), AssetError::Truncated { expected: file.len(), found: 500 });
    let shifted = Aligned(std::array::from_fn::<u8, 65, _>(|at| file[at.saturating_sub(1)]));
    assert_eq!(Asset::open(&shifted.0[1..]).unwrap_err(), AssetError::Misaligned);
}

#[test]
fn any_damaged_word_is_refused_or_harmless() {
    let (mut refused, mut accepted) = (0, 0);
    for at in (0..VERSION_1.0.len()).step_by(4) {
        for word in [0, 1, 0x7fff_fff0, u32::MAX] {
            let mut file = VERSION_1.0.to_vec();
            file[at..at + 4].copy_from_slice(&word.to_le_bytes());
            let Ok(baked) = Baked::from_bytes(&file) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            baked.contents();
            assert!(Needs::of_model(&baked.asset()).words < 1000, "word {at}");
            with_scene(&baked, |stage| {
                for clip in baked.asset().clips() {
                    let mut player = Player::new(clip);
                    player.advance(0.7);
                    stage.scene.animate(stage.root, &player).unwrap();
                }
                let studio: Studio = Studio::posed(&mut stage.scene, stage.root, TARGET.aspect()).unwrap();
                stage.drawn(&studio.view());
                stage.pick(&studio.view(), [50, 50]);
            });
        }
    }
    assert!(refused > 200 && accepted > 200, "{refused} refused and {accepted} accepted");
}

#[test]
fn manual_shows_the_quickstart_crate() {
    let manual = include_str!("../../../docs/assets.md");
    assert!(manual.contains(include_str!("../../quickstart/build.rs")));
    assert!(manual.contains(include_str!("../../quickstart/src/main.rs")));
}

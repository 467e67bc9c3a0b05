//! The default budget for textures.

use tilebeam_bake::{Baked, Baker};

use crate::folder::*;

const BUDGET: usize = 1536 * 1024;

/// A model with a triangle and a material for each image.
fn baked(baker: &Baker, images: &[&[u8]]) -> Baked {
    let mut obj = "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n".to_owned();
    let mut mtl = String::new();
    let names: Vec<_> = (0..images.len()).map(|index| format!("{index}.png")).collect();
    for name in &names {
        obj += &format!("usemtl {name}\nf 1/1 2/2 3/3\n");
        mtl += &format!("newmtl {name}\nmap_Kd {name}\n");
    }
    let mut files = vec![("a.obj", obj.as_bytes()), ("m.mtl", mtl.as_bytes())];
    files.extend(names.iter().map(String::as_str).zip(images.iter().copied()));
    bake(baker, &files)
}

fn square(side: u32, red: u8) -> Vec<u8> {
    png(side, side, |_, _| [red, 0, 0, 255])
}

fn sides(baked: &Baked) -> Vec<u16> {
    baked.contents().textures.iter().map(|texture| texture.shape.size(0)[0]).collect()
}

#[test]
fn largest_textures_are_halved_until_all_fit_and_a_note_says_so() {
    // With mips, RGB565 takes 8/3 bytes a texel: 2,731 KiB at 1024, 683 at 512, 171 at 256 and 11 at 64.
    let baked = baked(&Baker::new(), &[&square(1024, 1), &square(64, 2), &square(512, 3), &square(512, 4)]);
    assert_eq!(sides(&baked), [512, 64, 256, 256]);
    assert!(baked.contents().textures.iter().map(|texture| texture.bytes).sum::<usize>() <= BUDGET);
    assert_eq!(baked.asset().triangle_count(), 4);
    let [note] = baked.notes() else { panic!("{:?}", baked.notes()) };
    assert!(note.contains("halved (1024x1024 to 512x512, 512x512 to 256x256, 512x512 to 256x256)"), "{note}");
}

#[test]
fn textures_within_the_budget_are_left_alone() {
    let baked = baked(&Baker::new(), &[&square(512, 1), &square(512, 2)]);
    assert_eq!(sides(&baked), [512, 512]);
    assert!(baked.notes().is_empty());
}

#[test]
fn a_given_size_or_lossless_turns_the_budget_off() {
    let image = square(1024, 1);
    for baker in [Baker::new().with_max_texture_size(2048), Baker::new().with_fit(4 << 20), EXACT] {
        let baked = baked(&baker, &[&image]);
        assert_eq!(sides(&baked), [1024], "{baker:?}");
        assert!(baked.notes().is_empty());
    }
}

#[test]
fn equal_images_are_stored_once() {
    let [first, second] = [square(512, 1), square(512, 2)];
    assert_eq!(sides(&baked(&Baker::new(), &[&first, &second, &first, &second])), [512, 512]);
}

//! What every demo draws.

use std::collections::HashSet;

use tilebeam_core::{Rgba8, Simd};
use tilebeam_demos::Demo;

use crate::{crc, picture};

fn names() -> impl Iterator<Item = &'static str> {
    Demo::all().map(|demo| demo.name())
}

fn difference(a: Rgba8, b: Rgba8) -> u8 {
    a.r.abs_diff(b.r).max(a.g.abs_diff(b.g)).max(a.b.abs_diff(b.b))
}

/// Every way of drawing in `ways` gives each demo one CRC.
fn check_same_bits(flags: &str, ways: &[String]) {
    for name in names() {
        let words = format!("{name} --size 163x121 --time 2.5 {flags}");
        let expected = crc(&words);
        for way in ways {
            assert_eq!(crc(&format!("{words} {way}")), expected, "{words} {way}");
        }
    }
}

fn tiles() -> impl Iterator<Item = String> {
    ["163x121", "163x1", "7x13", "64x32"].into_iter().map(|tile| format!("--tile {tile}"))
}

#[test]
fn full_gives_the_same_bits_on_every_back_end_tile_and_thread_count() {
    let back_ends = Simd::available().map(|simd| format!("--simd {}", simd.name()));
    let ways: Vec<_> = back_ends.chain(tiles()).chain([1, 3].map(|threads| format!("--threads {threads}"))).collect();
    check_same_bits("", &ways);
    check_same_bits("--profile full --format rgb565 --dither --msaa 4", &ways);
}

#[test]
fn compact_gives_the_same_bits_for_every_tile() {
    let ways: Vec<_> = tiles().collect();
    check_same_bits("--format rgb565", &ways);
    check_same_bits("--profile compact --msaa 2", &ways);
}

#[test]
fn the_two_profiles_draw_nearly_the_same_picture() {
    for name in names() {
        let [full, compact] = ["rgba8", "rgb565"].map(|format| picture(&format!("{name} --time 1 --format {format}")));
        let pairs = full.pixels().iter().zip(compact.pixels());
        let off = pairs.filter(|&(&a, &b)| difference(a, b) > 24).count();
        // Without mips, Compact's eighth of a pixel is several texels of a distant floor.
        let percent = if name == "filtering" { 3 } else { 1 };
        assert!(off * 100 <= full.pixels().len() * percent, "{name}: {off} pixels are off");
    }
}

#[test]
fn each_demo_moves_and_heeds_dithering() {
    let mut seen = HashSet::new();
    for name in names() {
        for flags in ["--time 1", "--time 2", "--time 1 --dither"] {
            assert!(seen.insert(crc(&format!("{name} --size 160x120 --format rgb565 {flags}"))), "{name} {flags}");
        }
    }
}

#[test]
fn each_demo_draws_at_any_size_and_time() {
    for name in names() {
        for (width, height, time) in [(1, 1, 0.0), (2, 1024, 1e6), (1024, 3, 1e18)] {
            for format in ["rgba8", "rgb565"] {
                let drawn = picture(&format!("{name} --size {width}x{height} --time {time} --format {format}"));
                assert_eq!((drawn.width(), drawn.height()), (width, height));
            }
        }
    }
}

#[test]
fn compact_has_no_stray_pixel_where_full_is_smooth() {
    // Many small triangles whose highlights are almost 0, where an interpolated channel could wrap.
    let [full, compact] = ["rgba8", "rgb565"].map(|format| picture(&format!("lights --time 1 --format {format}")));
    for (x, y) in (1..full.height() - 1).flat_map(|y| (1..full.width() - 1).map(move |x| (x, y))) {
        let expected = full.pixel(x, y).unwrap();
        let mut around = (0..9).filter_map(|at| full.pixel(x + at % 3 - 1, y + at / 3 - 1));
        if around.all(|neighbor| difference(neighbor, expected) <= 8) {
            assert!(difference(compact.pixel(x, y).unwrap(), expected) <= 24, "at {x}, {y}");
        }
    }
}

//! PNG, JPEG, BMP, TGA and HDR.

use image::ImageFormat;

use crate::folder::*;

#[test]
fn format_is_told_from_the_bytes_whatever_the_extension() {
    let picture = picture(3, 2, |x, y| [x as u8 * 100, y as u8 * 200, 7, 255 - x as u8]);
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga] {
        let baked = bake(&EXACT, &[("a.JPG", &saved(&picture, format))]);
        assert_eq!(&level_bytes(&baked, 0), picture.as_raw(), "{format:?}");
    }
    let jpeg = saved(&crate::folder::picture(8, 8, |_, _| [200, 100, 50, 255]), ImageFormat::Jpeg);
    let texel = level(&bake(&EXACT, &[("a.png", &jpeg)]), 0)[0];
    assert!(texel.iter().zip([200, 100, 50, 255]).all(|(read, saved)| read.abs_diff(saved) <= 2), "{texel:?}");
}

#[test]
fn jpeg_that_is_cut_short_is_refused_even_with_a_whole_thumbnail() {
    let plain = saved(&picture(64, 64, |x, y| [(x * y) as u8, (x * 37) as u8, y as u8, 255]), ImageFormat::Jpeg);
    let whole = [&plain[..2], b"\xff\xe9\x00\x06\xff\xd8\xff\xd9", &plain[2..]].concat();
    assert_eq!(shape(&bake(&EXACT, &[("a.jpg", &[&whole[..], b"trailer"].concat())])).size(0), [64, 64, 1]);
    assert_refused(&[("a.jpg", &whole[..whole.len() - 200])], "a.jpg: cannot read it as JPEG: it is cut short");
}

#[test]
fn hdr_light_is_encoded_as_srgb_and_limited() {
    // 2, 0.5 and 0, as mantissas of 2^(130 - 136).
    let hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x20\x00\x82";
    assert_eq!(level(&bake(&EXACT, &[("a.hdr", hdr)]), 0), [[255, 188, 0, 255]]);
}

#[test]
fn damaged_or_unsupported_image_is_refused_by_name() {
    let tga = |side: u16| [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0][..], &side.to_le_bytes().repeat(2), &[24, 0]].concat();
    let whole = png(16, 16, |x, y| [x as u8, y as u8, (x * y) as u8, 255]);
    for (file, expected) in [
        (whole[..whole.len() / 2].to_vec(), "a.png: cannot read it as PNG"),
        (tga(16000), "its header says 16000x16000, which its 18 bytes cannot hold"),
        (tga(20000), "each side must be from 1 to the limit of 16384"),
        (b"GIF89a......".to_vec(), "GIF images are not supported"),
        (b"words".to_vec(), "it is not a PNG, JPEG"),
        (Vec::new(), "a.png: it is empty"),
    ] {
        assert_refused(&[("a.png", &file)], expected);
    }
}

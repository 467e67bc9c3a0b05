//! Turning an image into texels.

use tilebeam_core::{Format, Rgb565, Rgba8, TexelFormat, TextureShape};

use crate::image::Image;
use crate::model::Alpha;
use crate::{Baker, Mips};

/// How materials use an image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    /// If opaque, every texel must have an alpha of 1. A mask's cutoff applies to the texels' own alpha.
    pub alpha: Alpha,
    /// Whether a sampler reads more than the first level.
    pub mipmapped: bool,
    /// Whether a sampler filters between texels, which padding makes faster.
    pub filtered: bool,
}

#[derive(Clone, Debug)]
pub struct Texels {
    pub shape: TextureShape,
    pub bytes: Vec<u8>,
    pub palette: Vec<Rgba8>,
}

pub fn bake(image: &Image, usage: Usage, baker: &Baker) -> Result<Texels, String> {
    let opaque = usage.alpha == Alpha::Opaque || image.pixels.iter().all(|pixel| pixel.a == u8::MAX);
    let format =
        baker.texel_format.unwrap_or(if opaque && !baker.lossless { TexelFormat::Rgb565 } else { TexelFormat::Rgba8 });

    let (Ok(width), Ok(height)) = (image.width.try_into(), image.height.try_into()) else {
        return Err(format!("a side is above the limit of {} texels", TextureShape::MAX_SIZE));
    };
    let chain = TextureShape::new(TexelFormat::Rgba8, width, height).with_mips();
    let mut levels: Vec<Rgba8> =
        image.pixels.iter().map(|&pixel| if opaque { Rgba8 { a: u8::MAX, ..pixel } } else { pixel }).collect();
    let fits = |level: &u8| chain.size(*level).iter().all(|&side| side <= baker.largest_texture());
    let first = (0..chain.levels()).find(fits).unwrap_or(chain.levels() - 1);
    let mipmapped = usage.mipmapped && baker.mips != Mips::Off;
    if mipmapped || first > 0 {
        levels.resize(chain.bytes() / size_of::<Rgba8>(), Rgba8::BLACK);
        chain.generate_mips(&mut levels).map_err(|error| error.to_string())?;
    }

    let [width, height, _] = chain.size(first);
    let shape = TextureShape::new(format, width, height);
    let shape = if mipmapped { shape.with_mips() } else { shape };
    let shape = if usage.filtered { shape.padded() } else { shape };
    let mut bytes = vec![0; shape.bytes()];
    for level in 0..shape.levels() {
        let [width, height, _] = shape.size(level).map(usize::from);
        let rows = levels[chain.level_offset(first + level) / size_of::<Rgba8>()..].chunks(width).take(height);
        for (row, to) in rows.zip(bytes[shape.level_offset(level)..].chunks_mut(shape.row_bytes(level))) {
            encode_row(format, row, to)?;
        }
    }
    shape.fill_padding(&mut bytes).map_err(|error| error.to_string())?;
    Ok(Texels { shape, bytes, palette: Vec::new() })
}

fn encode_row(format: TexelFormat, row: &[Rgba8], to: &mut [u8]) -> Result<(), String> {
    match format {
        TexelFormat::Rgba8 => to[..size_of_val(row)].copy_from_slice(bytemuck::cast_slice(row)),
        TexelFormat::Rgb565 => {
            for (to, &pixel) in to.as_chunks_mut().0.iter_mut().zip(row) {
                *to = Rgb565::from_rgba8(pixel).to_bits().to_le_bytes();
            }
        }
        _ => return Err(format!("the baker cannot write {format:?} texels")),
    }
    Ok(())
}

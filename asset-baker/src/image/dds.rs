//! DDS, with its mips, cube faces and compressed blocks.

use ddsfile::{AlphaMode, Caps2, Dds, DxgiFormat, FourCC, MiscFlag, PixelFormatFlags};
use texpresso::Format as Blocks;
use tilebeam_core::{Rgba8, TexelFormat};

use super::{Image, check_size};

#[derive(Clone, Copy)]
enum Encoding {
    Blocks(Blocks),
    /// Bytes in a pixel, and the bits of red, green, blue and alpha.
    Masks(usize, [u32; 4]),
}

pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let dds = Dds::read(bytes).map_err(|error| format!("cannot read its DDS header: {error}"))?;
    let (width, height, cube, encoding) = (dds.get_width(), dds.get_height(), is_cube(&dds)?, encoding(&dds, bytes)?);
    check_size(width, height)?;
    let (levels, most) = (dds.get_num_mipmap_levels().max(1), width.max(height).ilog2() + 1);
    if levels > most {
        return Err(format!("its header counts {levels} mip levels, but {width}x{height} has at most {most}"));
    }
    let sizes: Vec<_> = (0..levels).map(|level| [width, height].map(|side| (side >> level).max(1) as usize)).collect();
    let faces = if cube { 6 } else { 1 };
    let needed = faces * sizes.iter().map(|&size| encoding.bytes(size) as u64).sum::<u64>();
    if needed > dds.data.len() as u64 {
        return Err(format!(
            "it is cut short: its header needs {needed} bytes of texels, and it has {}",
            dds.data.len()
        ));
    }

    // The file has all the levels of one face together.
    let (mut pixels, mut stored) = (vec![Vec::new(); sizes.len()], vec![Vec::new(); sizes.len()]);
    let mut rest = dds.data.as_slice();
    for (level, &size) in (0..faces).flat_map(|_| sizes.iter().enumerate()) {
        let own;
        (own, rest) = rest.split_at(encoding.bytes(size));
        encoding.decode(own, size, &mut pixels[level]);
        stored[level].extend_from_slice(own);
    }
    let mode = dds.header10.as_ref().map(|header| header.alpha_mode);
    let premultiplied = mode == Some(AlphaMode::PreMultiplied)
        || matches!(dds.header.spf.fourcc, Some(FourCC(FourCC::DXT2 | FourCC::DXT4)));
    if premultiplied {
        pixels.iter_mut().flatten().for_each(divide_by_alpha);
    }
    let blocks = match encoding {
        Encoding::Blocks(Blocks::Bc1) if !premultiplied => Some((TexelFormat::Bc1, stored)),
        Encoding::Blocks(Blocks::Bc3) if !premultiplied => Some((TexelFormat::Bc3, stored)),
        _ => None,
    };
    Ok(Image { width, height, cube, pixels: pixels.remove(0), mips: pixels, blocks })
}

fn divide_by_alpha(pixel: &mut Rgba8) {
    let alpha = u32::from(pixel.a.max(1));
    for channel in [&mut pixel.r, &mut pixel.g, &mut pixel.b] {
        *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
    }
}

fn is_cube(dds: &Dds) -> Result<bool, String> {
    let (caps, extended) = (dds.header.caps2, dds.header10.as_ref());
    let flagged = extended.is_some_and(|header| header.misc_flag.contains(MiscFlag::TEXTURECUBE));
    let cube = flagged || caps.contains(Caps2::CUBEMAP);
    let problem = if dds.get_depth() > 1 {
        "DDS volume textures are not supported"
    } else if extended.is_some_and(|header| header.array_size > 1) {
        "DDS texture arrays are not supported"
    } else if cube && !flagged && !caps.contains(Caps2::CUBEMAP_ALLFACES) {
        "a cube map needs all six faces"
    } else if cube && dds.get_width() != dds.get_height() {
        "a cube map's faces must be square"
    } else {
        return Ok(cube);
    };
    Err(problem.into())
}

fn encoding(dds: &Dds, file: &[u8]) -> Result<Encoding, String> {
    use DxgiFormat::*;
    let unsupported = |name: String| format!("the DDS format {name} is not supported: save it as BC1, BC3 or RGBA8");
    let Some(FourCC(code)) = dds.header.spf.fourcc else { return masks(dds.header.spf.flags, file) };
    Ok(match (&code.to_le_bytes(), dds.get_dxgi_format()) {
        (b"DXT1", _) | (_, Some(BC1_Typeless | BC1_UNorm | BC1_UNorm_sRGB)) => Encoding::Blocks(Blocks::Bc1),
        (b"DXT2" | b"DXT3", _) | (_, Some(BC2_Typeless | BC2_UNorm | BC2_UNorm_sRGB)) => Encoding::Blocks(Blocks::Bc2),
        (b"DXT4" | b"DXT5", _) | (_, Some(BC3_Typeless | BC3_UNorm | BC3_UNorm_sRGB)) => Encoding::Blocks(Blocks::Bc3),
        (b"ATI1" | b"BC4U", _) | (_, Some(BC4_Typeless | BC4_UNorm)) => Encoding::Blocks(Blocks::Bc4),
        (b"ATI2" | b"BC5U", _) | (_, Some(BC5_Typeless | BC5_UNorm)) => Encoding::Blocks(Blocks::Bc5),
        (_, Some(R8G8B8A8_Typeless | R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB)) => {
            Encoding::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000])
        }
        (_, Some(B8G8R8A8_Typeless | B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB)) => {
            Encoding::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000])
        }
        (_, Some(B8G8R8X8_Typeless | B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB)) => {
            Encoding::Masks(4, [0xff_0000, 0xff00, 0xff, 0])
        }
        (_, Some(R10G10B10A2_UNorm)) => Encoding::Masks(4, [0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30]),
        (_, Some(B5G6R5_UNorm)) => Encoding::Masks(2, [0xf800, 0x7e0, 0x1f, 0]),
        (_, Some(B5G5R5A1_UNorm)) => Encoding::Masks(2, [0x7c00, 0x3e0, 0x1f, 0x8000]),
        (_, Some(B4G4R4A4_UNorm)) => Encoding::Masks(2, [0xf00, 0xf0, 0xf, 0xf000]),
        (_, Some(R8_UNorm)) => Encoding::Masks(1, [0xff, 0xff, 0xff, 0]),
        (_, Some(A8_UNorm)) => Encoding::Masks(1, [0, 0, 0, 0xff]),
        (_, Some(other)) => return Err(unsupported(format!("{other:?}"))),
        (letters, None) => {
            let named = dds.get_d3d_format().map(|format| format!("{format:?}"));
            return Err(unsupported(named.unwrap_or_else(|| format!("\"{}\"", letters.escape_ascii()))));
        }
    })
}

/// The older header gives the bits of each channel. They are read here because ddsfile drops those of grey and
/// alpha-only formats.
fn masks(flags: PixelFormatFlags, file: &[u8]) -> Result<Encoding, String> {
    const BIT_COUNT_WORD: usize = 22;
    let [bits, r, g, b, a] = std::array::from_fn(|at| u32::from_le_bytes(file.as_chunks().0[BIT_COUNT_WORD + at]));
    let a = if flags.intersects(PixelFormatFlags::ALPHA_PIXELS | PixelFormatFlags::ALPHA) { a } else { 0 };
    let masks = match flags {
        _ if !matches!(bits, 8 | 16 | 24 | 32) => return Err(format!("DDS pixels of {bits} bits are not supported")),
        _ if flags.contains(PixelFormatFlags::RGB) => [r, g, b, a],
        _ if flags.contains(PixelFormatFlags::LUMINANCE) => {
            // Some programs leave the masks of a grey image as they would be for colour.
            let gray = if r & u32::MAX >> (32 - bits) == 0 || bits == 8 && r > 0xff { 0xff } else { r };
            [gray, gray, gray, if bits == 16 && a > 0xffff { 0xff00 } else { a }]
        }
        _ if flags.contains(PixelFormatFlags::ALPHA) => [0, 0, 0, a],
        _ => return Err("DDS files of YUV, signed or palette pixels are not supported".into()),
    };
    Ok(Encoding::Masks(bits as usize / 8, masks))
}

impl Encoding {
    fn bytes(self, [width, height]: [usize; 2]) -> usize {
        match self {
            Self::Blocks(blocks) => blocks.compressed_size(width, height),
            Self::Masks(bytes, _) => width * height * bytes,
        }
    }

    fn decode(self, from: &[u8], [width, height]: [usize; 2], to: &mut Vec<Rgba8>) {
        match self {
            Self::Blocks(blocks) => {
                let start = to.len();
                to.resize(start + width * height, Rgba8::BLACK);
                blocks.decompress(from, width, height, bytemuck::cast_slice_mut(&mut to[start..]));
            }
            Self::Masks(bytes, [r, g, b, a]) => to.extend(from.chunks_exact(bytes).map(|pixel| {
                let bits = pixel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
                let field = |mask: u32| (u64::from(bits & mask) * 255 + u64::from(mask / 2)).checked_div(mask.into());
                let [r, g, b] = [r, g, b].map(|mask| field(mask).unwrap_or(0) as u8);
                Rgba8::new(r, g, b, field(a).unwrap_or(255) as u8)
            })),
        }
    }
}

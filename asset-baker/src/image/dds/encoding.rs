//! The pixel formats of DDS.

use ddsfile::{Dds, DxgiFormat, FourCC, PixelFormatFlags};
use glam::{Vec3, Vec4};
use texpresso::Format as Blocks;
use tilebeam_core::Rgba8;

use super::word;
use crate::image::from_linear;

#[derive(Clone, Copy)]
pub enum Encoding {
    /// BC1 to BC5.
    Blocks(Blocks),
    Bc6h {
        signed: bool,
    },
    Bc7,
    /// Bytes in a pixel, and the bits of red, green, blue and alpha.
    Masks(usize, [u32; 4]),
    /// Four channels of linear light.
    Halves,
    Floats,
}

/// The older header gives the bits of each channel.
fn masks(flags: PixelFormatFlags, file: &[u8]) -> Result<Encoding, String> {
    const BIT_COUNT_WORD: usize = 22;
    let [bits, r, g, b, a] = std::array::from_fn(|at| word(file, BIT_COUNT_WORD + at));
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
    pub fn of(dds: &Dds, file: &[u8]) -> Result<Self, String> {
        use DxgiFormat::*;
        let unsupported =
            |name: String| format!("the DDS format {name} is not supported: save it as BC1, BC3, BC7 or RGBA8");
        let Some(FourCC(code)) = dds.header.spf.fourcc else { return masks(dds.header.spf.flags, file) };
        Ok(match (&code.to_le_bytes(), dds.get_dxgi_format()) {
            (b"DXT1", _) | (_, Some(BC1_Typeless | BC1_UNorm | BC1_UNorm_sRGB)) => Self::Blocks(Blocks::Bc1),
            (b"DXT2" | b"DXT3", _) | (_, Some(BC2_Typeless | BC2_UNorm | BC2_UNorm_sRGB)) => Self::Blocks(Blocks::Bc2),
            (b"DXT4" | b"DXT5", _) | (_, Some(BC3_Typeless | BC3_UNorm | BC3_UNorm_sRGB)) => Self::Blocks(Blocks::Bc3),
            (b"ATI1" | b"BC4U", _) | (_, Some(BC4_Typeless | BC4_UNorm)) => Self::Blocks(Blocks::Bc4),
            (b"ATI2" | b"BC5U", _) | (_, Some(BC5_Typeless | BC5_UNorm)) => Self::Blocks(Blocks::Bc5),
            (_, Some(BC6H_Typeless | BC6H_UF16)) => Self::Bc6h { signed: false },
            (_, Some(BC6H_SF16)) => Self::Bc6h { signed: true },
            (_, Some(BC7_Typeless | BC7_UNorm | BC7_UNorm_sRGB)) => Self::Bc7,
            ([113, 0, 0, 0], _) | (_, Some(R16G16B16A16_Float)) => Self::Halves,
            ([116, 0, 0, 0], _) | (_, Some(R32G32B32A32_Float)) => Self::Floats,
            (_, Some(R8G8B8A8_Typeless | R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB)) => {
                Self::Masks(4, [0xff, 0xff00, 0xff_0000, 0xff00_0000])
            }
            (_, Some(B8G8R8A8_Typeless | B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB)) => {
                Self::Masks(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000])
            }
            (_, Some(B8G8R8X8_Typeless | B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB)) => {
                Self::Masks(4, [0xff_0000, 0xff00, 0xff, 0])
            }
            (_, Some(R10G10B10A2_UNorm)) => Self::Masks(4, [0x3ff, 0x3ff << 10, 0x3ff << 20, 3 << 30]),
            (_, Some(B5G6R5_UNorm)) => Self::Masks(2, [0xf800, 0x7e0, 0x1f, 0]),
            (_, Some(B5G5R5A1_UNorm)) => Self::Masks(2, [0x7c00, 0x3e0, 0x1f, 0x8000]),
            (_, Some(B4G4R4A4_UNorm)) => Self::Masks(2, [0xf00, 0xf0, 0xf, 0xf000]),
            (_, Some(R8_UNorm)) => Self::Masks(1, [0xff, 0xff, 0xff, 0]),
            (_, Some(A8_UNorm)) => Self::Masks(1, [0, 0, 0, 0xff]),
            (_, Some(other)) => return Err(unsupported(format!("{other:?}"))),
            (letters, None) => {
                let named = dds.get_d3d_format().map(|format| format!("{format:?}"));
                return Err(unsupported(named.unwrap_or_else(|| format!("\"{}\"", letters.escape_ascii()))));
            }
        })
    }

    pub fn bytes(self, [width, height]: [usize; 2]) -> usize {
        match self {
            Self::Blocks(blocks) => blocks.compressed_size(width, height),
            Self::Bc6h { .. } | Self::Bc7 => width.div_ceil(4) * height.div_ceil(4) * 16,
            Self::Masks(bytes, _) => width * height * bytes,
            Self::Halves => width * height * 8,
            Self::Floats => width * height * 16,
        }
    }

    pub fn decode(self, from: &[u8], [width, height]: [usize; 2], to: &mut Vec<Rgba8>) {
        match self {
            Self::Blocks(blocks) => {
                let start = to.len();
                to.resize(start + width * height, Rgba8::BLACK);
                blocks.decompress(from, width, height, bytemuck::cast_slice_mut(&mut to[start..]));
            }
            Self::Bc6h { signed } => unblock(from, [width, height], to, |block| {
                let mut light = [[0.0; 3]; 16];
                bcdec_rs::bc6h_float(block, light.as_flattened_mut(), 12, signed);
                light.map(|light| from_linear(Vec3::from(light).extend(1.0)))
            }),
            Self::Bc7 => unblock(from, [width, height], to, |block| {
                let mut texels = [Rgba8::BLACK; 16];
                bcdec_rs::bc7(block, bytemuck::cast_slice_mut(&mut texels), 16);
                texels
            }),
            Self::Halves => to.extend(from.as_chunks().0.iter().map(|&pixel: &[u8; 8]| {
                from_linear(Vec4::from(bytemuck::cast::<_, [[u8; 2]; 4]>(pixel).map(u16::from_le_bytes).map(from_half)))
            })),
            Self::Floats => to.extend(from.as_chunks().0.iter().map(|&pixel: &[u8; 16]| {
                from_linear(Vec4::from(bytemuck::cast::<_, [[u8; 4]; 4]>(pixel).map(f32::from_le_bytes)))
            })),
            Self::Masks(bytes, [r, g, b, a]) => to.extend(from.chunks_exact(bytes).map(|pixel| {
                let bits = pixel.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
                let field = |mask: u32| (u64::from(bits & mask) * 255 + u64::from(mask / 2)).checked_div(mask.into());
                let [r, g, b] = [r, g, b].map(|mask| field(mask).unwrap_or(0) as u8);
                Rgba8::new(r, g, b, field(a).unwrap_or(255) as u8)
            })),
        }
    }
}

/// Lays out blocks of 16 bytes as rows.
fn unblock(from: &[u8], [width, height]: [usize; 2], to: &mut Vec<Rgba8>, decode: impl Fn(&[u8]) -> [Rgba8; 16]) {
    for (top, row) in (0..height).step_by(4).zip(from.chunks(width.div_ceil(4) * 16)) {
        let blocks: Vec<_> = row.chunks(16).map(&decode).collect();
        for y in 0..(height - top).min(4) {
            to.extend(blocks.iter().flat_map(|block| &block[4 * y..][..4]).take(width));
        }
    }
}

/// Only 0 to 1 matters here, so anything negative is 0, and infinity merely large.
fn from_half(bits: u16) -> f32 {
    const EXPONENT_BIASES: f32 = (1u128 << (127 - 15)) as f32;
    if bits >> 15 == 0 { f32::from_bits(u32::from(bits) << 13) * EXPONENT_BIASES } else { 0.0 }
}

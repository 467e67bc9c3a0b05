//! Decoding image files.

mod dds;
mod raster;

use glam::Vec4;
use tilebeam_core::{Format, Gray8, Rgba8, TexelFormat};

use crate::model::to_srgb;

#[derive(Clone, Debug, Default)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Whether it has six faces, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub cube: bool,
    /// Face after face, and in each the rows, top first.
    pub pixels: Vec<Rgba8>,
    /// The smaller levels that the file holds, laid out alike.
    pub mips: Vec<Vec<Rgba8>>,
    /// The file's own compressed blocks for each level, if the renderer can sample them.
    pub blocks: Option<(TexelFormat, Vec<Vec<u8>>)>,
}

/// An image for a material. Its format is told from the bytes.
pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let image = decode_any(bytes)?;
    if image.cube { Err("it is a cube map, which a material cannot use: bake it by itself".into()) } else { Ok(image) }
}

/// The same, but it may be a cube.
pub fn decode_any(bytes: &[u8]) -> Result<Image, String> {
    if bytes.starts_with(b"DDS ") { dds::decode(bytes) } else { raster::decode(bytes) }
}

/// The width, height and faces that its header gives.
pub fn size(bytes: &[u8]) -> Result<[u64; 3], String> {
    if bytes.starts_with(b"DDS ") { dds::size(bytes) } else { raster::size(bytes) }
}

/// Light is encoded as sRGB, and clipped at 1.
fn from_linear(light: Vec4) -> Rgba8 {
    Rgba8::from_vec4(light.truncate().map(to_srgb).extend(light.w))
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    let most = tilebeam_core::TextureShape::MAX_SIZE.into();
    if (1..=most).contains(&width) && (1..=most).contains(&height) {
        return Ok(());
    }
    Err(format!("it is {width}x{height}, and each side must be from 1 to the limit of {most}"))
}

pub fn luma(color: Rgba8) -> u8 {
    Gray8::from_rgba8(color).to_rgba8().r
}

impl Image {
    pub fn white() -> Self {
        Self { width: 1, height: 1, pixels: vec![Rgba8::WHITE], ..Self::default() }
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.a == u8::MAX)
    }

    /// With the alpha of `mask`, or its brightness if it has none. The smaller of the two is stretched.
    pub fn with_opacity(&self, mask: &Self) -> Self {
        let (width, height, by_luma) = (self.width.max(mask.width), self.height.max(mask.height), mask.is_opaque());
        let pixel = |at: u32| {
            let [color, mask] = [self, mask].map(|image| {
                let (x, y) = (at % width * image.width / width, at / width * image.height / height);
                image.pixels[(y * image.width + x) as usize]
            });
            Rgba8 { a: if by_luma { luma(mask) } else { mask.a }, ..color }
        };
        Self { width, height, pixels: (0..width * height).map(pixel).collect(), ..Self::default() }
    }
}

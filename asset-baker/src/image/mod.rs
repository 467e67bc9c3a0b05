//! Decoding image files.

use tilebeam_core::Rgba8;

/// Rows of pixels, top first.
#[derive(Clone, Debug)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgba8>,
}

/// The format is told from the bytes.
pub fn decode(bytes: &[u8]) -> Result<Image, String> {
    let decoded = image::load_from_memory(bytes).map_err(|error| error.to_string())?.into_rgba8();
    let pixels = decoded.pixels().map(|&image::Rgba([r, g, b, a])| Rgba8::new(r, g, b, a)).collect();
    Ok(Image { width: decoded.width(), height: decoded.height(), pixels })
}

//! A finished frame in memory.

use std::fs;
use std::io;
use std::path::Path;

use tilebeam_core::{Format, Full, Profile, Rgba8};

/// Rows of pixels, top first.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture<F> {
    width: u16,
    height: u16,
    pixels: Vec<F>,
}

impl<F: Format> Picture<F> {
    /// A black picture.
    pub fn new(width: u16, height: u16) -> Self {
        Self { width, height, pixels: vec![F::from_rgba8(Rgba8::BLACK); usize::from(width) * usize::from(height)] }
    }

    /// Its width in pixels.
    pub fn width(&self) -> u16 {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Its pixels, row after row.
    pub fn pixels(&self) -> &[F] {
        &self.pixels
    }

    /// The pixel in column `x` of row `y`, if it has one.
    pub fn pixel(&self, x: u16, y: u16) -> Option<F> {
        let at = usize::from(y) * usize::from(self.width) + usize::from(x);
        self.pixels.get(at).copied().filter(|_| x < self.width)
    }

    /// Its pixels, to draw into.
    pub fn pixels_mut(&mut self) -> &mut [F] {
        &mut self.pixels
    }

    /// zlib's CRC-32 of its bytes: red, green, blue and alpha, or RGB565 with the high byte first.
    pub fn crc32(&self) -> u32 {
        crc32fast::hash(bytemuck::cast_slice(&self.pixels))
    }

    /// Writes it as a PNG, whole or not at all. Like a screen, the file shows colour and no alpha.
    ///
    /// # Errors
    /// If the picture is empty or the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let rgb: Vec<u8> = self.pixels.iter().map(|pixel| pixel.to_rgba8()).flat_map(|c| [c.r, c.g, c.b]).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width.into(), self.height.into());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&rgb)?;
        writer.finish()?;
        crate::write_atomically(path, &file)
    }
}

impl Picture<Rgba8> {
    /// Reads a PNG of any colour type, up to 8192 pixels a side.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or is larger. The message names it.
    pub fn load_png(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let picture = fs::read(path).and_then(|file| Self::decode(&file));
        picture.map_err(|error| io::Error::new(error.kind(), format!("cannot read {path:?}: {error}")))
    }

    fn decode(file: &[u8]) -> io::Result<Self> {
        let mut decoder = png::Decoder::new(io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        if width.max(height) > u32::from(Full::MAX_SIZE) {
            return Err(io::Error::other(format!("{width}x{height} is larger than any frame")));
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let channels = reader.next_frame(&mut bytes)?.color_type.samples();
        let pixels = bytes.chunks_exact(channels).map(|pixel| match *pixel {
            [r, g, b, a] => Rgba8::new(r, g, b, a),
            _ => Rgba8::new(pixel[0], pixel[0], pixel[0], pixel[channels - 1]),
        });
        Ok(Self { width: width as u16, height: height as u16, pixels: pixels.collect() })
    }
}

impl<F> std::fmt::Debug for Picture<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Picture").field("width", &self.width).field("height", &self.height).finish_non_exhaustive()
    }
}

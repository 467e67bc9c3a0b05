//! Textures as stored.

use tilebeam_core::state::Sampler;
use tilebeam_core::{Rgba8, TexelFormat, TextureShape};

/// The kind of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// 2D.
    Flat,
    /// 2D, with the first column and row again after the last.
    Padded,
    /// Six square faces.
    Cube,
    /// 3D.
    Volume,
}

/// A texture with its bytes.
#[derive(Clone, Debug)]
pub struct Image {
    /// How texels are stored.
    pub format: TexelFormat,
    /// Its kind.
    pub layout: Layout,
    /// Width, height and depth of level 0.
    pub size: [u16; 3],
    /// How many levels it has.
    pub levels: u8,
    /// The bytes, in words so that they are aligned.
    pub words: Vec<u32>,
    /// The colours of a palette format.
    pub palette: Vec<Rgba8>,
}

impl Image {
    /// A texture over a copy of `texels`.
    pub fn new<T: bytemuck::Pod>(
        format: TexelFormat,
        layout: Layout,
        size: [u16; 3],
        levels: u8,
        texels: &[T],
    ) -> Self {
        Self { format, layout, size, levels, words: bytemuck::pod_collect_to_vec(texels), palette: Vec::new() }
    }

    /// A 2D texture with one level.
    pub fn flat<T: bytemuck::Pod>(format: TexelFormat, width: u16, height: u16, texels: &[T]) -> Self {
        Self::new(format, Layout::Flat, [width, height, 1], 1, texels)
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// How many coordinates it takes to read it through `sampler`.
    pub fn dimensions(&self, sampler: &Sampler) -> u8 {
        if matches!(self.layout, Layout::Cube | Layout::Volume) || sampler.compare.is_some() { 3 } else { 2 }
    }

    /// Its shape as the product describes it. The reference works out the layout for itself.
    pub fn shape(&self) -> TextureShape {
        let [width, height, depth] = self.size;
        let shape = match self.layout {
            Layout::Flat => TextureShape::new(self.format, width, height),
            Layout::Padded => TextureShape::new(self.format, width, height).padded(),
            Layout::Cube => TextureShape::cube(self.format, width),
            Layout::Volume => TextureShape::volume(self.format, width, height, depth),
        };
        shape.with_levels(self.levels)
    }
}

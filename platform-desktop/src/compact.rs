//! The Compact profile, with its memory on the heap.

use std::marker::PhantomData;

use tilebeam_core::{CommandList, Compact, CompactRenderer, Error, Format, Render, Rgb565, Statistics, Target};

/// A [`CompactRenderer`] that owns its memory, and grows it to suit each list. It draws the bits that a chip would.
#[derive(Debug)]
pub struct OwnedCompactRenderer<F = Rgb565> {
    memory: Vec<u32>,
    cache_bytes: usize,
    tile_format: PhantomData<F>,
}

impl<F: Format> OwnedCompactRenderer<F> {
    /// A renderer with a cache of `cache_bytes`, which changes its speed and never a pixel.
    pub fn new(cache_bytes: usize) -> Self {
        Self { memory: Vec::new(), cache_bytes, tile_format: PhantomData }
    }

    fn memory_for(&mut self, target: Target) -> &mut [u32] {
        self.memory.resize(CompactRenderer::<F>::memory_words(target, self.cache_bytes), 0);
        &mut self.memory
    }
}

impl<F: Format> Default for OwnedCompactRenderer<F> {
    /// A renderer with a cache of 256 KiB.
    fn default() -> Self {
        Self::new(256 << 10)
    }
}

impl<F: Format> Render for OwnedCompactRenderer<F> {
    type Profile = Compact<F>;

    fn render<T: Format>(&mut self, list: &CommandList<Compact<F>>, pixels: &mut [T]) -> Result<Statistics, Error> {
        CompactRenderer::<F>::new(self.memory_for(list.target())).render(list, pixels)
    }

    fn render_depth(&mut self, list: &CommandList<Compact<F>>, depths: &mut [u16]) -> Result<Statistics, Error> {
        CompactRenderer::<F>::new(self.memory_for(list.target())).render_depth(list, depths)
    }
}

//! The quantized vertices that the Compact profile transforms with integers alone.

use fixed::types::I12F20;

use super::Grid;
use crate::Rgba8;

/// Quantized vertices, one array for each attribute. The baker writes these.
///
/// An attribute whose array is shorter than `positions` counts as absent.
#[derive(Clone, Copy, Debug)]
pub struct PackedVertices<'a> {
    pub(crate) grid: Grid,
    pub(crate) positions: &'a [u8],
    pub(crate) normals: &'a [u8],
    pub(crate) coordinates: &'a [u8],
    pub(crate) coordinate_origin: [I12F20; 2],
    pub(crate) coordinate_shift: u8,
    pub(crate) colors: &'a [u8],
}

impl<'a> PackedVertices<'a> {
    /// Vertices from their positions: three `u16` each, in steps of `grid`, given as those or as bytes aligned to 2.
    pub const fn new<T: bytemuck::NoUninit>(grid: Grid, positions: &'a [T]) -> Self {
        Self {
            grid,
            positions: bytemuck::must_cast_slice(positions),
            normals: &[],
            coordinates: &[],
            coordinate_origin: [I12F20::ZERO; 2],
            coordinate_shift: 0,
            colors: &[],
        }
    }

    /// Adds normals: three `i8` each, with 127 for 1.
    #[must_use]
    pub const fn with_normals<T: bytemuck::NoUninit>(self, normals: &'a [T]) -> Self {
        Self { normals: self.one_each(bytemuck::must_cast_slice(normals), 3), ..self }
    }

    /// Adds texture coordinate set 0: two `u16` each, aligned to 2. A stored `n` means `origin + n * 2^(shift - 20)`,
    /// and `shift` is at most 15.
    #[must_use]
    pub const fn with_coordinates<T: bytemuck::NoUninit>(
        self,
        stored: &'a [T],
        origin: [I12F20; 2],
        shift: u8,
    ) -> Self {
        let coordinates = self.one_each(bytemuck::must_cast_slice(stored), 4);
        Self { coordinates, coordinate_origin: origin, coordinate_shift: shift & 15, ..self }
    }

    /// Adds diffuse colours: one [`Rgba8`] each, which need not be aligned.
    #[must_use]
    pub const fn with_colors<T: bytemuck::NoUninit>(self, colors: &'a [T]) -> Self {
        Self { colors: self.one_each(bytemuck::must_cast_slice(colors), size_of::<Rgba8>()), ..self }
    }

    pub(crate) const fn len(&self) -> usize {
        self.positions.len() / 6
    }

    const fn one_each(&self, bytes: &'a [u8], size: usize) -> &'a [u8] {
        match bytes.split_at_checked(self.len() * size) {
            Some((needed, _)) => needed,
            None => &[],
        }
    }

    pub(crate) fn is_aligned(&self) -> bool {
        [self.positions, self.coordinates].iter().all(|bytes| bytes.is_empty() || bytes.as_ptr().addr() & 1 == 0)
    }
}

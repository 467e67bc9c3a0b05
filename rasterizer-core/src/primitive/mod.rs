//! Between the vertex shader and set-up: the viewport, culling by bounds, clipping, lines and points.

mod bounds;
mod clip;
mod decompose;
mod line;
mod mapping;

pub(crate) use bounds::Extent;
pub(crate) use decompose::{Corner, Number, Primitive, Shape};
pub(crate) use line::Line;
pub(crate) use mapping::{Mapping, OUTSIDE_PLANES, UNUSABLE};

/// The first pixel whose centre is at or after a coordinate with `bits` fraction bits.
///
/// This is the top-left rule for spans: applied to both ends, it gives a sample on an edge to the left or upper one.
#[inline(always)]
pub(crate) const fn first_pixel(coordinate: i32, bits: u32) -> i32 {
    (coordinate + ((1 << bits) - 1)) >> bits
}

//! One pixel shader, written both ways: the lit texture, with stripes worked out from its coordinates.

use tilebeam_core::glam::Vec4;
use tilebeam_core::shader::{Floats, Lanes, Pixel, PixelShader, PlainPixel, PlainPixelShader, Rgba};

pub struct OverLanes;

impl PixelShader for OverLanes {
    #[inline(always)]
    fn shade<L: Lanes>(&self, pixel: &mut impl Pixel<L>) -> Rgba<L> {
        let along = (pixel.value(0) + pixel.value(1)) * L::float(4.0);
        let stripe = L::float(0.5) + (along - along.floor() - L::float(0.5)).abs();
        pixel.texel(0).unwrap_or(pixel.specular()) * pixel.diffuse() * Rgba::from_floats([stripe; 4])
    }
}

pub struct PerPixel;

impl PlainPixelShader for PerPixel {
    #[inline(always)]
    fn shade(&self, pixel: &PlainPixel) -> Option<Vec4> {
        let along = pixel.vec2(0).element_sum() * 4.0;
        Some(pixel.texel(0) * pixel.diffuse() * (0.5 + (along - along.floor() - 0.5).abs()))
    }
}

//! A reference rasterizer, for the tests in `tests/conformance` to compare tilebeam with.
//!
//! A [`scene::Scene`] describes a frame as plain data. [`reference::render`] draws it slowly, in `f64`, into a whole
//! framebuffer. It reads tilebeam's state types as data and runs none of its pipeline.

pub mod reference;
pub mod scene;

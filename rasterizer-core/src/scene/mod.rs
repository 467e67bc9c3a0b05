//! Scenes: nodes, cameras and animation, all in the caller's memory.
//!
//! Space is glTF's: right-handed, with +Y up and a model's front towards +Z. A camera looks along its -Z.

mod camera;
mod studio;
mod turn;

pub use camera::{Camera, Lens};
pub use studio::Studio;

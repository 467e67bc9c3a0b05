//! One generated scene, and the ways of drawing it that leave the beaten path.

mod cases;
mod scene;
mod shaders;
mod textures;

pub use cases::{Case, Load, cases};
pub use scene::Scene;

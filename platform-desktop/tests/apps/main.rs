//! Apps run in this process, without a window.

mod debug;
mod history;
mod lifecycle;
mod programs;
mod skybox;
mod snapshot;
mod soak;

use tilebeam_desktop::OwnedCompactRenderer;

fn compact() -> OwnedCompactRenderer {
    OwnedCompactRenderer::default()
}

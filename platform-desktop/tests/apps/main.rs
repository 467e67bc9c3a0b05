//! Apps run in this process, without a window.

mod debug;
mod history;
mod lifecycle;
mod skybox;
mod snapshot;

use tilebeam_desktop::OwnedCompactRenderer;

fn compact() -> OwnedCompactRenderer {
    OwnedCompactRenderer::default()
}

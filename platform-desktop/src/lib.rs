//! tilebeam on the desktop: renderers that own their memory, pictures, and a window to run an app in.

mod compact;
mod file;
#[cfg(feature = "panel")]
pub mod panel;
mod picture;
mod snapshot;
mod threads;
#[cfg(feature = "window")]
mod window;

pub use compact::OwnedCompactRenderer;
pub use file::write_atomically;
pub use picture::Picture;
pub use snapshot::{Snapshot, SnapshotError};
pub use threads::ThreadedRenderer;
#[cfg(feature = "window")]
pub use window::{Pace, Window, WindowError};

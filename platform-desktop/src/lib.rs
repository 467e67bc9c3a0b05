//! tilebeam on the desktop: threads, a window and the tilebeam command.

mod threads;

pub use threads::ThreadedRenderer;

//! Ending on Ctrl-C without leaving half a file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// Held while a file is written. It says whether one has been.
static WRITTEN: Mutex<bool> = Mutex::new(false);

/// Without an output, there is nothing to say of it.
static EXPECTED: AtomicBool = AtomicBool::new(false);

pub fn expect_output() {
    EXPECTED.store(true, Ordering::Relaxed);
}

/// Runs `write`, which an interruption waits for.
pub fn defer<E>(write: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
    watch();
    let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    write().inspect(|()| *written = true)
}

/// From now on, an interruption says what became of the output, and a limit on the size of files fails a write where it
/// would kill the process.
#[cfg(unix)]
pub fn watch() {
    use std::time::Duration;

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    /// A write to a pipe may never end, so it is waited for only this many times.
    const WAITS: usize = 300;
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else { return };
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
            let written = (0..WAITS)
                .find_map(|_| WRITTEN.try_lock().inspect_err(|_| std::thread::sleep(Duration::from_millis(10))).ok());
            let message = match written.as_deref() {
                Some(false) => "error: interrupted, so nothing was written",
                Some(true) => "error: interrupted, after the output was written",
                None => "error: interrupted while the output was being written",
            };
            if EXPECTED.load(Ordering::Relaxed) {
                super::tell(message);
            }
            // A shell stops its script only if the command died of the signal.
            _ = signal_hook::low_level::emulate_default_handler(signal);
        });
    });
}

#[cfg(not(unix))]
pub fn watch() {}

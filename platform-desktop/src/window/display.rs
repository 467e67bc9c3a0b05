//! Reaching the window system, or saying why it cannot be.

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use super::WindowError;

pub(super) fn connect() -> Result<EventLoop<()>, WindowError> {
    #[cfg(target_os = "linux")]
    check_keyboard_library()?;
    EventLoop::new().map_err(|error| match error {
        EventLoopError::Os(error) => {
            // It starts with a place in winit's source.
            let message = error.to_string();
            let reason = message.split_once(": ").map_or(&*message, |(_, reason)| reason);
            WindowError::NoDisplay(reason.trim_end_matches('.').into())
        }
        error => WindowError::system(error),
    })
}

/// Under X11, winit reports the lack of any other library, and panics without this one.
#[cfg(target_os = "linux")]
fn check_keyboard_library() -> Result<(), WindowError> {
    let is_set = |name| std::env::var(name).is_ok_and(|value| !value.is_empty());
    let is_x11 = is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET");
    if is_x11 && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err(WindowError::NoDisplay("libxkbcommon-x11 is not installed".into()));
    }
    Ok(())
}

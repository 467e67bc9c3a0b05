//! Small apps that run unchanged in a window and in firmware.

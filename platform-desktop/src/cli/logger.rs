//! The window's and the debug layer's messages, on standard error.

use log::{Level, LevelFilter, Log, Metadata, Record};

use super::output::tell;

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("tilebeam")
    }

    fn log(&self, record: &Record) {
        let kind = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            _ => "",
        };
        if self.enabled(record.metadata()) {
            tell(format_args!("{kind}{}", record.args()));
        }
    }

    fn flush(&self) {}
}

pub fn start() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

//! What the commands print and save.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use tilebeam_core::Format;
use tilebeam_desktop::Picture;

use super::drawing::Drawing;

/// Where one frame goes.
#[derive(Args, Clone, Debug)]
pub struct Output {
    /// Write the picture to this PNG file
    #[arg(short = 'o', long = "output", value_name = "OUT.png")]
    pub path: Option<PathBuf>,
    /// Print one JSON object that describes the frame, with its CRC-32
    #[arg(long)]
    pub json: bool,
}

impl Output {
    pub fn deliver<F: Format>(&self, picture: &Picture<F>, drawing: &Drawing) -> Result<()> {
        if let Some(path) = &self.path {
            picture.save_png(path)?;
        }
        if self.json { print(describe(picture, drawing)) } else { Ok(()) }
    }
}

/// The JSON object of a frame, to which a command may add its own fields.
pub fn describe<F: Format>(picture: &Picture<F>, drawing: &Drawing) -> Value {
    json!({
        "crc32": format!("{:08x}", picture.crc32()),
        "width": picture.width(),
        "height": picture.height(),
        "format": name_of(&drawing.format),
        "profile": name_of(&drawing.profile()),
        "simd": drawing.simd().name(),
        "threads": drawing.threads(),
    })
}

fn name_of(choice: &impl ValueEnum) -> Option<String> {
    choice.to_possible_value().map(|value| value.get_name().to_owned())
}

/// Prints a line. Unlike `println!`, it does not panic when the reader has gone, as `head` does.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

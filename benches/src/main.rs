//! The parts of `cargo xtask bench` that need the library itself.

mod costs;
mod models;

use std::path::Path;

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: tilebeam-benches costs [RESULTS.json] | models FOLDER | medley FILE";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match (arguments.first().and_then(|name| name.to_str()), arguments.get(1..).unwrap_or_default()) {
        (Some("costs"), []) => costs::measure().map(drop),
        (Some("costs"), [file]) => write(file.as_ref(), costs::measure()?.to_string().as_bytes()),
        (Some("models"), [folder]) => models::all()?
            .into_iter()
            .try_for_each(|(name, bytes)| write(&Path::new(folder).join(format!("{name}.glb")), &bytes)),
        (Some("medley"), [file]) => write(file.as_ref(), &models::medley()?),
        _ => bail!(USAGE),
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {path:?}"))
}

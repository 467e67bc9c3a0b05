//! The model that a command reads.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tilebeam_bake::{Baked, Baker, Reach, Source, printable};

use super::BadArgument;
use super::drawing::{Drawing, ProfileName};

#[derive(Args, Clone, Debug)]
pub struct Input {
    /// A model: .glb, .gltf, .obj, .stl or .tbm
    pub file: PathBuf,
    /// Let a glTF file read buffers from outside its own folder
    #[arg(long)]
    allow_outside: bool,
}

impl Input {
    /// Reads it, prints its warnings, and refuses an output that would replace a file that was read.
    pub fn open(&self, output: Option<&Path>) -> Result<Source> {
        let source =
            Source::open_within(&self.file, if self.allow_outside { Reach::Anywhere } else { Reach::OwnFolder })?;
        if let Some(path) = output
            && let Ok(real) = path.canonicalize()
            && source.files().iter().any(|file| file.canonicalize().is_ok_and(|file| file == real))
        {
            return Err(
                BadArgument(format!("the output {path:?} is one of the input files: choose another name")).into()
            );
        }
        source.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(source)
    }

    /// Bakes it without whatever is missing, with a warning for each.
    pub fn bake_plain(&self, source: &Source, baker: Baker) -> Result<Baked> {
        source.missing().iter().for_each(|warning| eprintln!("warning: {warning}"));
        self.bake(source, &baker.with_missing_allowed(true))
    }

    /// Bakes it, with a progress bar on a terminal once that has taken a while.
    pub fn bake(&self, source: &Source, baker: &Baker) -> Result<Baked> {
        const STEPS: u64 = 1000;
        let (start, mut bar) = (Instant::now(), None);
        let style = ProgressStyle::with_template("baking {wide_bar} {percent:>3}%")?;
        let baked = baker.bake_with_progress(source, &mut |share| {
            if start.elapsed() > Duration::from_millis(300) {
                let new = || ProgressBar::new(STEPS).with_style(style.clone()).with_finish(ProgressFinish::AndClear);
                bar.get_or_insert_with(new).set_position((share * STEPS as f32) as u64);
            }
        })?;
        drop(bar);
        let file = self.file.display();
        baked.notes().iter().for_each(|note| eprintln!("warning: {}", printable(&format!("{file}: {note}"))));
        Ok(baked)
    }

    /// Compact draws what a build script would bake by default, and Full the file's own numbers.
    pub fn bake_for(&self, drawing: &Drawing, output: Option<&Path>) -> Result<Baked> {
        drawing.target()?;
        self.bake_plain(&self.open(output)?, Baker::new().with_lossless(drawing.profile() == ProfileName::Full))
    }
}

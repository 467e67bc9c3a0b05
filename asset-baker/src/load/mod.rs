//! Opening model files.

mod dispatch;
mod files;
mod gltf;
mod mtl;
mod obj;
mod sides;
mod stl;
mod text;

use std::path::{Path, PathBuf};

use files::Files;
use tilebeam_core::asset::format::MAGIC;

use crate::Baked;
use crate::error::{Error, Result};
use crate::model::Model;

/// Where a model's raw buffers may lie. A buffer can be any file, so a stranger's model could use one to carry a
/// private file into firmware.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// In the model's folder, or below it.
    #[default]
    OwnFolder,
    /// In any folder.
    Anywhere,
}

#[derive(Debug)]
pub(crate) enum Content {
    Model(Box<Model>),
    Baked(Baked),
}

/// A model file that has been read, with the files that it names.
#[derive(Debug)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) content: Content,
    files: Files,
}

impl Source {
    /// Reads a model file of any supported kind, or a `.tbm` file.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or needs something that is not supported. A texture or material library that
    /// is [missing](Self::missing) is no error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_within(path, Reach::OwnFolder)
    }

    /// Reads a model file whose buffers may lie within `reach`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_within(path: impl AsRef<Path>, reach: Reach) -> Result<Self> {
        let (path, mut files) = (path.as_ref(), Files::new(reach));
        let bytes = files.read(path)?;
        let named_as_baked = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tbm"));
        let content = if named_as_baked || bytes.starts_with(&MAGIC) {
            Content::Baked(Baked::from_bytes(&bytes).map_err(|error| Error::new(path, error))?)
        } else {
            let mut model = dispatch::load(path, &bytes, &mut files)?;
            drop(bytes);
            model.tidy().map_err(|cause| Error::new(path, cause))?;
            Content::Model(Box::new(model))
        };
        Ok(Self { path: path.to_owned(), content, files })
    }

    /// Every file that was read, the model's own first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files.read
    }

    /// What the file holds that will not be drawn as it says.
    pub fn warnings(&self) -> &[Error] {
        &self.files.warnings
    }

    /// The textures and material libraries that were not found. The model is drawn without them.
    pub fn missing(&self) -> &[Error] {
        &self.files.missing
    }
}

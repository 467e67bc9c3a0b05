//! The choices of a bake, and running one.

use std::borrow::Cow;

use tilebeam_core::{TexelFormat, TextureShape};

use crate::arrange::{Arrangement, arrange};
use crate::error::{Error, Result};
use crate::fit::{Fit, Step};
use crate::load::Content;
use crate::model::Model;
use crate::texture::Textures;
use crate::write::{Stage, write};
use crate::{Access, Baked, Source, geometry, limits, printable, reach};

/// The longest side that the Compact profile samples.
const COMPACT_TEXTURE_SIDE: u16 = 4096;
/// What textures may take by default. It leaves a quarter of a Pico's 2 MiB of flash for the mesh and the code.
const DEFAULT_TEXTURE_BUDGET: usize = 1536 * 1024;
const ALLOW_MISSING: &str =
    "to bake without it, pass --allow-missing (in a build script, use Baker::with_missing_allowed)";

/// How a texture's smaller levels are made. Only a texture whose sampler reads them gets any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mips {
    /// There are none. That saves a quarter of a texture's flash and is faster to draw, but distant detail shimmers.
    Off,
    /// Each texel is the mean of the stored values under it.
    #[default]
    Box,
    /// Each texel is their mean in linear light, which keeps fine bright detail from darkening.
    Linear,
}

/// Bakes models. By default it makes what a microcontroller draws fastest: quantized vertices in clusters, and RGB565
/// textures, or RGBA8 where alpha counts. So that the model fits a chip's flash, the largest textures are halved until
/// all take at most 1.5 MiB together, and [`Baked::notes`] says so. The mesh is kept whole.
///
/// ```no_run
/// use tilebeam_bake::{Baker, Mips, Source};
///
/// let baked = Baker::new().with_fit(256 * 1024).with_mips(Mips::Off).bake(&Source::open("truck.glb")?)?;
/// std::fs::write("truck.tbm", baked.bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baker {
    pub(crate) lossless: bool,
    pub(crate) texel_format: Option<TexelFormat>,
    pub(crate) max_texture_size: Option<u16>,
    pub(crate) mips: Mips,
    pub(crate) triangles: Option<u64>,
    pub(crate) fit: Option<usize>,
    pub(crate) highlights: bool,
    pub(crate) allow_missing: bool,
    pub(crate) access: Access,
    /// Set by a fit that has no room for what only makes drawing faster.
    pub(crate) is_lean: bool,
}

impl Default for Baker {
    fn default() -> Self {
        Self::new()
    }
}

impl Baker {
    /// A baker with every choice at its default.
    pub const fn new() -> Self {
        Self {
            lossless: false,
            texel_format: None,
            max_texture_size: None,
            mips: Mips::Box,
            triangles: None,
            fit: None,
            highlights: true,
            allow_missing: false,
            access: Access::OwnFolder,
            is_lean: false,
        }
    }

    /// Keeps `f32` vertices, and RGBA8 textures at their own size, for the Full profile.
    #[must_use]
    pub const fn with_lossless(self, lossless: bool) -> Self {
        Self { lossless, ..self }
    }

    /// Stores every texture in one format.
    #[must_use]
    pub const fn with_texel_format(self, format: TexelFormat) -> Self {
        Self { texel_format: Some(format), ..self }
    }

    /// Shrinks each texture until neither side is longer than `side`, in place of the default budget of 1.5 MiB.
    #[must_use]
    pub const fn with_max_texture_size(self, side: u16) -> Self {
        Self { max_texture_size: Some(side), ..self }
    }

    /// Sets how mips are made.
    #[must_use]
    pub const fn with_mips(self, mips: Mips) -> Self {
        Self { mips, ..self }
    }

    /// Simplifies the model until it draws at most `triangles`, with every instance counted.
    #[must_use]
    pub const fn with_triangles(self, triangles: u64) -> Self {
        Self { triangles: Some(triangles), ..self }
    }

    /// Makes the file at most `bytes` long, by choosing whichever of the texel format, the texture size and the
    /// triangles have not been set. [`Baked::choices`] says what it chose.
    #[must_use]
    pub const fn with_fit(self, bytes: usize) -> Self {
        Self { fit: Some(bytes), ..self }
    }

    /// Keeps or drops the highlights of shiny materials, which cost cycles for each vertex and pixel.
    #[must_use]
    pub const fn with_highlights(self, highlights: bool) -> Self {
        Self { highlights, ..self }
    }

    /// Bakes a model without the textures or materials that are [missing](Source::missing), where it would fail.
    #[must_use]
    pub const fn with_missing_allowed(self, allow_missing: bool) -> Self {
        Self { allow_missing, ..self }
    }

    /// Sets where [`build`](Self::build) lets a model's buffers lie. [`Source::open_with`] takes its own.
    #[must_use]
    pub const fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    pub(crate) fn largest_texture(&self) -> u16 {
        let most = if self.lossless { TextureShape::MAX_SIZE } else { COMPACT_TEXTURE_SIDE };
        self.max_texture_size.map_or(most, |side| side.clamp(1, most))
    }

    /// The bytes that all textures may take together, unless the user has chosen a size or asked for no loss.
    pub(crate) fn texture_budget(&self) -> Option<usize> {
        let size_is_chosen = self.lossless || self.max_texture_size.is_some() || self.fit.is_some();
        (!size_is_chosen).then_some(DEFAULT_TEXTURE_BUDGET)
    }

    /// Whether to store merged copies of parts and orders of clusters. Only Compact gains by them.
    pub(crate) fn spends_flash_on_speed(&self) -> bool {
        !self.lossless && !self.is_lean
    }

    /// Bakes a model. A `.tbm` file comes through as it is.
    ///
    /// # Errors
    /// If a file is missing and that is not allowed, or if the choices cannot be met.
    pub fn bake(&self, source: &Source) -> Result<Baked> {
        self.bake_with_progress(source, |_| {})
    }

    /// Bakes a model, and tells `progress` now and then the share of the work that is done.
    ///
    /// # Errors
    /// As for [`bake`](Self::bake).
    pub fn bake_with_progress(&self, source: &Source, mut progress: impl FnMut(f32)) -> Result<Baked> {
        self.bake_source(source, &mut progress)
    }

    fn bake_source(&self, source: &Source, progress: &mut dyn FnMut(f32)) -> Result<Baked> {
        if let Some(missing) = source.missing().first().filter(|_| !self.allow_missing) {
            return Err(missing.clone().with_advice(ALLOW_MISSING));
        }
        match &source.content {
            Content::Model(model) => self.bake_model(model, progress),
            Content::Baked(baked) => self.pass_through(baked),
        }
        .map_err(|cause| Error::new(&source.path, cause))
    }

    fn pass_through(&self, baked: &Baked) -> Result<Baked, String> {
        let Self { lossless, allow_missing, access, .. } = *self;
        if *self != (Self { lossless, allow_missing, access, ..Self::new() }) {
            return Err("it is already baked: to bake it otherwise, start from the file that it was made from".into());
        }
        Ok(baked.clone())
    }

    /// The side to shrink textures to, if at their own size they would take too much memory.
    fn affordable_side(&self, model: &Model) -> Result<Option<u16>, String> {
        let sizes = model.texture_sizes();
        limits::TEXELS.check(sizes.iter().map(|size| size.iter().product::<u64>()).sum::<u64>())?;
        let bytes_at = |side: u16| -> u64 {
            let shrunk = |&[width, height, faces]: &[u64; 3]| {
                let halvings = width.max(height).div_ceil(side.into()).next_power_of_two();
                width.div_ceil(halvings) * height.div_ceil(halvings) * faces
            };
            // RGBA8, with a third more for mips.
            sizes.iter().map(shrunk).sum::<u64>() * 16 / 3
        };
        let mut sides = std::iter::successors(Some(self.largest_texture()), |side| (*side > 1).then_some(side / 2));
        let side = sides.find(|&side| bytes_at(side) <= limits::BAKED_TEXTURE_BYTES.most);
        // Any other bake has a size that was given, or a budget that is far smaller.
        let is_unbounded = self.lossless && self.max_texture_size.is_none() && self.fit.is_none();
        Ok(side.filter(|&side| is_unbounded && side < self.largest_texture()))
    }

    fn bake_model(&self, model: &Model, progress: &mut dyn FnMut(f32)) -> Result<Baked, String> {
        let Some(side) = self.affordable_side(model)? else { return self.bake_to_fit(model, Vec::new(), progress) };
        let note = format!("its textures are shrunk to {side} a side, for {}", limits::BAKED_TEXTURE_BYTES);
        self.clone().with_max_texture_size(side).bake_to_fit(model, vec![note], progress)
    }

    fn bake_to_fit(&self, model: &Model, notes: Vec<String>, progress: &mut dyn FnMut(f32)) -> Result<Baked, String> {
        let mut shapes = Shapes::bake(model, self, &mut |share| progress(share * 0.5))?;
        let mut textures = Textures::bake(model, self, &mut |share| progress(0.5 + share * 0.5))?;
        let mut fit = Fit::new(self);
        loop {
            let Shapes { model: arranged, stage, arrangement, geometry } = &shapes;
            let bytes = write(arranged, &fit.chosen, stage, arrangement, geometry, &textures)?;
            let baked =
                Baked::from_bytes(&bytes).map_err(|error| format!("the baked file fails its check: {error}"))?;
            match fit.next(&baked)? {
                Some(Step::Lean) if arranged.nodes.len() == model.nodes.len() => {}
                Some(Step::Lean) => shapes = Shapes::bake(model, &fit.chosen, progress)?,
                Some(Step::Textures) => textures = Textures::bake(model, &fit.chosen, progress)?,
                Some(Step::Triangles) => shapes.geometry = geometry::bake(arranged, &fit.chosen, progress),
                None => {
                    let reach = reach::measure(baked.asset()).map_err(|error| error.to_string())?;
                    let choices = fit.choices(&baked);
                    let notes = [notes, shapes.stage.notes, textures.notes(model)].concat();
                    return Ok(baked.finished(reach, notes.iter().map(|note| printable(note)).collect(), choices));
                }
            }
        }
    }
}

/// All of a bake that does not depend on its textures.
struct Shapes<'a> {
    /// With its parts merged, and with a node more for each stand-in.
    model: Cow<'a, Model>,
    stage: Stage,
    arrangement: Arrangement,
    geometry: Vec<Vec<geometry::Part>>,
}

impl<'a> Shapes<'a> {
    fn bake(source: &'a Model, baker: &Baker, progress: &mut dyn FnMut(f32)) -> Result<Self, String> {
        let mut stage = Stage::new(source)?;
        let (model, arrangement) = arrange(source, &stage.worlds, baker);
        if model.nodes.len() > source.nodes.len() {
            stage = Stage::new(&model)?;
        }
        let geometry = geometry::bake(&model, baker, progress);
        Ok(Self { model, stage, arrangement, geometry })
    }
}

//! Fetching: from a patch's texture coordinates to filtered texels.
//!
//! The work is split so that the pixel loops stay short. For each patch this module picks the mip level and the filter.
//! [`address`] turns clamping and mirroring into wrapping, and [`cube`] turns a direction into a face. Then a kernel
//! reads one [`Level`] of one format, and knows only how to wrap.

mod address;
mod cube;
mod level;
pub(super) mod rgb565;
mod rgba;
#[cfg(assembly)]
mod routines;

use level::Level;

use super::Shading;
use super::output::RED_BLUE;
use super::recipe::is_cube;
use crate::compact::batch::{Patch, Patches, Work};
use crate::compact::tile::Tile;
use crate::math::barrier;
use crate::record::{Bindings, Plan, Program};
use crate::state::{Address, Filter, MipFilter, Sampler};
use crate::texture::{Kind, fixed_lod};
use crate::{Format, TexelFormat, Texture, TextureShape};

/// Two levels are blended only over this part of the way from one to the next, in 256ths. That is within 3/8 of a
/// level of true trilinear filtering, and three pixels in four read one level.
const BLEND_ZONE: core::ops::Range<i32> = 96..160;

/// Where a kernel puts its texels.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// The batch, as RGBA8.
    Batch,
    /// An RGB565 tile.
    Tile,
    /// An RGB565 tile, after grey light has dimmed them.
    DimmedTile,
}

/// What a kernel writes to.
pub struct Output<'a, 't> {
    /// A kernel that writes to the batch takes its words off the front of these.
    colors: &'a mut [u32],
    tile: &'a mut Tile<'t>,
}

/// Reads a level at every pixel of some patches.
type Kernel = fn(&Level, Patches, &mut Output);

/// Does what a kernel would do for one patch, if it knew the sampler's address modes.
type Addressing = fn(&Reading, Kernel, &Patch, &mut Output);

/// One patch's reading of one level.
struct Reading<'a> {
    sampler: &'a Sampler,
    level: &'a Level<'a>,
    destination: Destination,
}

/// Kernels for where the texture is minified, and for where it is magnified.
#[derive(Clone, Copy)]
struct Kernels {
    min: Kernel,
    mag: Kernel,
    destination: Destination,
}

/// A texture with its sampler, and the code that reads it.
pub struct Sampling<'a> {
    sampler: &'a Sampler,
    /// The first level, as it is read when magnified.
    top: Level<'a>,
    to_batch: Kernels,
    /// For the fused stage, if the draw has one.
    to_tile: Kernels,
    /// The same as `by_patch`, if any patch may differ from another in its level, its filter or its addressing.
    by_patch: Option<fn(&Shading, &Sampling, &Kernels, Patches, &mut Output)>,
    addressing: Option<Addressing>,
    /// The last level that may be read.
    last_level: u8,
}

/// The texture's shape, as a constant if the pipeline promises one.
#[inline(always)]
fn shape_of<G: Program>(unit: usize, texture: &Texture) -> TextureShape {
    G::TEXTURE_SHAPES[unit].unwrap_or(texture.shape)
}

/// A kernel for each of a sampler's filters. A static sampler with one filter links one.
#[inline(always)]
fn kernels(sampler: &Sampler, destination: Destination, point: Kernel, linear: Kernel) -> Kernels {
    let [min, mag] = each!(2, |i| if [sampler.min, sampler.mag][i] == Filter::Linear { linear } else { point });
    Kernels { min, mag, destination }
}

impl<'a> Sampling<'a> {
    /// Sets `to`, unless the unit has no texture. `plan` is the pipeline's as the view has changed it.
    #[inline(always)]
    pub fn choose<G: Program, F: Format>(
        program: &G,
        plan: &'a Plan,
        bindings: &Bindings<'a>,
        unit: usize,
        to: &mut Option<Self>,
    ) {
        let fixed = program.plan();
        let (Some(lookup), Some(texture)) = (fixed.lookups[unit], bindings.textures[unit]) else { return };
        let sampler = &fixed.state.samplers[unit];
        let shape = shape_of::<G>(unit, texture);
        let [point, mut linear] = rgba::kernels(shape);
        // Weights of 5 bits show on any other target.
        if F::IS_565 && rgb565::suits(shape) {
            linear = rgb565::linear::<{ Destination::Batch as u8 }>(shape);
        }
        let to_batch = kernels(sampler, Destination::Batch, point, linear);
        let addressing: Option<Addressing> = match sampler.addresses {
            _ if is_cube(Some(lookup)) => Some(cube::read),
            [Address::Wrap, Address::Wrap, _] => None,
            _ => Some(address::read),
        };
        let last_level = if sampler.mip == MipFilter::None { 0 } else { shape.levels - 1 };
        let is_uniform = last_level == 0 && sampler.min == sampler.mag && addressing.is_none();
        let sampling = to.insert(Self {
            sampler: &plan.state.samplers[unit],
            top: Level::new(texture, lookup.first.into(), plan.values),
            to_batch,
            to_tile: to_batch,
            by_patch: if is_uniform { None } else { Some(by_patch) },
            addressing,
            last_level,
        });
        sampling.top.move_to(0, sampler.mag, F::IS_565 && rgb565::suits(shape));
    }

    /// Picks the kernels that write the base texture to the tile, and returns whether its format has any.
    #[inline(always)]
    pub fn choose_fused<G: Program>(&mut self, program: &G, destination: Destination) -> bool {
        const TILE: u8 = Destination::Tile as u8;
        const DIMMED: u8 = Destination::DimmedTile as u8;
        let fixed = program.plan();
        let shape = shape_of::<G>(0, self.top.texture);
        let is_dimmed = destination == Destination::DimmedTile;
        if !rgb565::suits(shape) || is_dimmed && is_cube(fixed.lookups[0]) {
            return false;
        }
        let (point, linear) = match is_dimmed {
            true => (rgb565::point::<DIMMED>(shape), rgb565::linear::<DIMMED>(shape)),
            false => (rgb565::point::<TILE>(shape), rgb565::linear::<TILE>(shape)),
        };
        self.to_tile = kernels(&fixed.state.samplers[0], destination, point, linear);
        true
    }

    /// Whether it is a cube that is read at one level with one filter, which is what [`cube`] can do.
    pub fn has_flat_faces(&self) -> bool {
        let shape = self.top.texture.shape;
        shape.kind == Kind::Cube && self.last_level == 0 && self.sampler.min == self.sampler.mag
    }

    pub fn blends_levels(&self) -> bool {
        self.last_level != 0 && self.sampler.mip == MipFilter::Linear
    }

    /// A patch's filter and level, and the weight of the next level from 0 to 255.
    #[inline(always)]
    fn detail(&self, patch: &Patch) -> (bool, u8, u32) {
        let Sampler { min, mag, mip, lod_bias, min_lod, max_lod, .. } = *self.sampler;
        let Some([u, v]) = patch.planes_from(self.top.axes[0].plane).filter(|_| self.last_level != 0 || min != mag)
        else {
            return (false, 0, 0);
        };
        let [width, height] = self.top.axes.map(|axis| axis.texels);
        let lod = fixed_lod(&[[u.across, v.across], [u.down, v.down]], width, height);
        let lod = lod + i32::from(lod_bias.to_bits()).clamp(-4096, 4095);
        let lod = lod.min(max_lod.to_bits().into()).max(min_lod.to_bits().into());
        let is_minified = lod > 0;
        let lod = lod.max(0).min(i32::from(self.last_level) << 8);
        if mip == MipFilter::Linear && BLEND_ZONE.contains(&(lod & 255)) {
            let weight = ((lod & 255) - BLEND_ZONE.start) * (256 / BLEND_ZONE.len() as i32);
            return (is_minified, (lod >> 8) as u8, weight as u32);
        }
        (is_minified, ((lod + 128) >> 8) as u8, 0)
    }
}

/// The stage that puts the base texture's texels in the batch.
#[inline]
pub fn base(shading: &Shading, work: &mut Work) {
    if let Some(sampling) = &shading.base {
        read(shading, sampling, work);
    }
}

/// The fused stage that puts them in the tile.
#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn base_to_tile(shading: &Shading, work: &mut Work) {
    if let Some(sampling) = &shading.base {
        read_with(shading, sampling, &sampling.to_tile, work);
    }
}

/// Puts a texture's texels at the start of `work.colors`.
#[inline(always)]
pub fn read(shading: &Shading, sampling: &Sampling, work: &mut Work) {
    read_with(shading, sampling, &sampling.to_batch, work);
}

#[inline(always)]
fn read_with(shading: &Shading, sampling: &Sampling, kernels: &Kernels, work: &mut Work) {
    let mut output = Output { colors: work.colors, tile: work.tile };
    match sampling.by_patch {
        Some(by_patch) => by_patch(shading, sampling, kernels, work.patches, &mut output),
        None => (kernels.mag)(&sampling.top, work.patches, &mut output),
    }
}

#[inline]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn by_patch(shading: &Shading, sampling: &Sampling, kernels: &Kernels, patches: Patches, output: &mut Output) {
    let sampler = sampling.sampler;
    let mut level = sampling.top;
    for patch in patches {
        let (is_minified, number, weight) = sampling.detail(&patch);
        let (kernel, filter) = if is_minified { (kernels.min, sampler.min) } else { (kernels.mag, sampler.mag) };
        let mut read_level = |number: u8, output: &mut Output| {
            if (number, filter) != (level.number, level.filter) {
                level.move_to(number, filter, level.has_coarse_weights);
            }
            let reading = Reading { sampler, level: &level, destination: kernels.destination };
            match sampling.addressing {
                Some(addressing) => addressing(&reading, kernel, &patch, output),
                None => kernel(&level, patch.alone(), output),
            }
        };
        if weight == 0 {
            read_level(number, output);
        } else if kernels.destination != Destination::Batch {
            shading.run_stages(&mut Work { patches: patch.alone(), colors: output.colors, tile: output.tile });
        } else {
            // The coarser level's texels go after the finer one's, where the next patch's will go later.
            let mut both = Output { colors: output.colors, tile: output.tile };
            read_level(number, &mut both);
            read_level(number + 1, &mut both);
            let Some(finer) = output.colors.split_off_mut(..patch.pixel_count()) else { return };
            blend_levels(finer, output.colors, weight);
        }
    }
}

#[inline(always)]
fn blend_levels(finer: &mut [u32], coarser: &[u32], weight: u32) {
    for (finer, &coarser) in finer.iter_mut().zip(coarser) {
        let mix = |from: u32, to: u32| (from & RED_BLUE) * (256 - weight) + (to & RED_BLUE) * weight + 0x0080_0080;
        *finer = mix(*finer, coarser) >> 8 & RED_BLUE | mix(*finer >> 8, coarser >> 8) & !RED_BLUE;
        barrier();
    }
}

/// Whether a format's texels are 16 bits of RGB565, in either order of bytes.
const fn is_565(format: TexelFormat) -> bool {
    matches!(format, TexelFormat::Rgb565 | TexelFormat::Rgb565BigEndian)
}

//! Pixels along a row. Each varying comes from wrapping integer steps, so where a span starts cannot matter.

use fixed::types::I12F20;

use super::slot::DEPTH_BITS;
use super::tile::Tile;
use crate::color::{Narrow, Rgba};
use crate::lanes::{Lanes, Scalar, enter};
use crate::math::barrier;
use crate::merge::{StencilSample, compare, is_sample_on, keeps_sample, output, test_sample};
use crate::record::{MAX_VARYINGS, Plan, Program};
use crate::shader::{Channels, Inputs, Lookup, Shaded, shade_pixel};
use crate::state::{Address, Depth, TEXTURE_UNITS};
use crate::texture::{FixedCoordinate, Unit};
use crate::{Format, Rgba8, Samples, TexelFormat};

/// Values have 20 fraction bits, and channels 24.
pub type Varyings = [i32; MAX_VARYINGS];

/// What pixels share along a small triangle, or along a run of a large one.
pub struct Slopes {
    /// For a pixel across, and for one down. Only set where a lookup or the shader needs them.
    pub changes: [Varyings; 2],
    pub lods: [i32; TEXTURE_UNITS],
}

impl Slopes {
    pub const ZERO: Self = Self { changes: [[0; MAX_VARYINGS]; 2], lods: [0; TEXTURE_UNITS] };
}

/// What a draw's pixels share.
#[derive(Clone, Copy)]
pub struct Constants {
    pub tint: Rgba8,
    pub fog_color: Rgba8,
}

/// A stretch of a row over which varyings step evenly.
#[derive(Clone, Copy)]
pub struct Run {
    pub at: [i32; 2],
    pub varyings: Varyings,
    pub steps: Varyings,
}

impl Run {
    pub const ZERO: Self = Self { at: [0; 2], varyings: [0; MAX_VARYINGS], steps: [0; MAX_VARYINGS] };

    #[inline(always)]
    pub fn advance(&mut self, plan: &Plan, pixels: i32) {
        self.at[0] += pixels;
        for (varying, step) in self.varyings.iter_mut().zip(&self.steps).take(plan.varyings) {
            *varying = varying.wrapping_add(step.wrapping_mul(pixels));
        }
    }
}

/// A run of depths, and for each sample the columns that are covered and its offset in depth.
pub struct Coverage {
    pub depth: i32,
    pub depth_step: i32,
    pub samples: [(core::ops::Range<i32>, i32); 4],
    pub back: bool,
}

/// The depth test, where nothing else decides a pixel's fate.
#[inline(always)]
pub fn test_depth(test: Depth, depth: i32, stored: &mut u16) -> bool {
    let passed = compare(test.compare, Scalar(depth), Scalar((*stored).into()));
    if passed && test.write {
        *stored = depth as u16;
    }
    passed
}

/// A pipeline, with its textures looked over once so that the pixel loops need no checks.
pub struct Painter<'a, G> {
    program: &'a G,
    constants: &'a Constants,
    /// Whether pixels are worked on as RGB565. It follows from state and formats alone, since it changes their bits.
    narrow: bool,
    /// Unit 0, if it has a lookup and a texture.
    first: Option<Unit<'a>>,
}

struct PixelInputs<'a, G> {
    painter: &'a Painter<'a, G>,
    run: &'a Run,
    slopes: &'a Slopes,
}

impl<'a, G: Program> Painter<'a, G> {
    /// `None` is never returned for a draw that was recorded; it only tells the compiler that a promised texture is there.
    #[inline(always)]
    pub fn new<F: Format>(program: &'a G, constants: &'a Constants) -> Option<Self> {
        let plan = program.plan();
        let first = match plan.lookups[0] {
            Some(_) if G::PROMISES_FIRST_TEXTURE => Some(program.unit(0)?),
            Some(_) => program.unit(0),
            None => None,
        };
        let suits = match &first {
            Some(unit) => {
                let bordered =
                    unit.sampler.addresses[0] == Address::Border || unit.sampler.addresses[1] == Address::Border;
                unit.shape.format == TexelFormat::Rgb565 && unit.is_ordinary() && !bordered && !plan.tinted
            }
            None => !plan.tinted,
        };
        let narrow =
            F::IS_565 && plan.plain_pixels && plan.replaces && !plan.state.dither && plan.diffuse as u8 <= 1 && suits;
        Some(Self { program, constants, narrow, first })
    }

    inlined! {
        pub fn plan(&self) -> &'a Plan { self.program.plan() }

        fn unit(&self, unit: usize) -> Option<Unit<'a>> { if unit == 0 { self.first } else { self.program.unit(unit) } }

        /// Whether `Slopes` must be filled in.
        pub fn needs_slopes(&self) -> bool {
            let needs = each!(unit in 4 => self.plan().lookups[unit].is_some() && self.unit(unit).is_some_and(|unit| unit.needs_detail()));
            self.plan().derivatives || needs[0] || needs[1] || needs[2] || needs[3]
        }

        /// Sets the levels of detail from the changes.
        pub fn finish_slopes(&self, slopes: &mut Slopes) {
            for unit in 0..TEXTURE_UNITS {
                if let (Some(lookup), Some(texture)) = (self.plan().lookups[unit], self.unit(unit))
                    && texture.needs_detail()
                {
                    let first = usize::from(lookup.first);
                    slopes.lods[unit] = texture.fixed_detail(each!(axis in 2 => each!(i in 2 => slopes.changes[axis][first + i]))).lod.0;
                }
            }
        }

        /// Whether depth can be tested, and stored, before a pixel is shaded, and nothing else decides its fate.
        pub fn is_direct(&self, samples: Samples) -> bool {
            let plan = self.plan();
            !plan.discards && plan.state.stencil.is_none() && is_sample_on(&plan.state, 0) && (!G::MULTISAMPLE || samples == Samples::One)
        }

        /// The depth test of a direct pipeline.
        pub fn test(&self, depth: i32, stored: &mut u16) -> bool { test_depth(self.plan().state.depth, depth >> DEPTH_BITS, stored) }

        fn shade(&self, run: &Run, slopes: &Slopes) -> Shaded<Scalar> {
            let inputs = PixelInputs { painter: self, run, slopes };
            match G::STATIC {
                true => shade_pixel(self.program, &inputs, self.plan().plain_pixels),
                false => self.shade_out_of_line(&inputs),
            }
        }
    }

    #[inline(never)]
    fn shade_out_of_line(&self, inputs: &PixelInputs<G>) -> Shaded<Scalar> {
        shade_pixel(self.program, inputs, self.plan().plain_pixels)
    }

    #[inline(always)]
    fn merge<F: Format>(&self, shaded: &Shaded<Scalar>, at: [i32; 2], pixel: &mut F) {
        let (stored, constant) = (Rgba::splat(pixel.to_rgba8()), self.program.bindings().blend_constant);
        let color = output(&self.plan().state, constant, shaded, stored, F::IS_565.then_some(at.map(Scalar)));
        *pixel = F::from_color(color);
    }

    /// Colours one pixel that has passed every test.
    #[inline(always)]
    pub fn pixel<F: Format>(&self, run: &Run, slopes: &Slopes, pixel: &mut F) {
        if G::STATIC {
            self.pixel_inline(run, slopes, pixel);
        } else {
            self.pixel_out_of_line(run, slopes, pixel);
        }
    }

    #[inline(never)]
    fn pixel_out_of_line<F: Format>(&self, run: &Run, slopes: &Slopes, pixel: &mut F) {
        self.pixel_inline(run, slopes, pixel);
    }

    #[inline(always)]
    fn pixel_inline<F: Format>(&self, run: &Run, slopes: &Slopes, pixel: &mut F) {
        if !(F::IS_565 && self.narrow) {
            return self.merge(&self.shade(run, slopes), run.at, pixel);
        }
        let plan = self.plan();
        let level = (plan.diffuse == Channels::Gray).then(|| (run.varyings[plan.values] >> 24) as u8);
        let color = match &self.first {
            None => Narrow::gray(level.unwrap_or(255)),
            Some(unit) => {
                let coordinates =
                    each!(i in 3 => FixedCoordinate(I12F20::from_bits(if i < 2 { run.varyings[i] } else { 0 })));
                let texel: Narrow = unit.sample(coordinates, Scalar(slopes.lods[0]));
                level.map_or(texel, |level| texel.dimmed(level)).pixel()
            }
        };
        *pixel = F::from_565(color);
    }

    /// Colours pixels that have passed every test.
    #[inline(always)]
    pub fn paint<F: Format>(&self, run: &mut Run, slopes: &Slopes, pixels: &mut [F]) {
        for pixel in pixels {
            self.pixel(run, slopes, pixel);
            run.advance(self.plan(), 1);
            barrier();
        }
    }

    /// Tests, shades and merges `len` pixels, for any state.
    #[inline(always)]
    pub fn cover<F: Format>(&self, run: &mut Run, slopes: &Slopes, len: i32, coverage: &Coverage, tile: &mut Tile<F>) {
        let (plan, reference) = (self.plan(), self.program.bindings().stencil_reference);
        let samples = if G::MULTISAMPLE { tile.samples } else { Samples::One };
        for _ in 0..len {
            let [x, y] = run.at;
            let (mut shaded, first) = (None, tile.index(x, y) as usize);
            let depth = coverage.depth.wrapping_add(coverage.depth_step.wrapping_mul(x));
            for (sample, (columns, offset)) in coverage.samples.iter().enumerate().take(samples as usize) {
                let at = first + sample * tile.area.area();
                let (Some(color), Some(stored)) = (tile.color.get_mut(at), tile.depth.get_mut(at)) else { continue };
                if !columns.contains(&x) || !is_sample_on(&plan.state, sample) {
                    continue;
                }
                let depth = Scalar(depth.wrapping_add(*offset) >> DEPTH_BITS).within(0, 65535);
                let mut stencil = tile.stencil.get_mut(at).filter(|_| plan.state.stencil.is_some());
                let (mut new_depth, mut new_stencil) =
                    (Scalar((*stored).into()), Scalar(stencil.as_deref().map_or(0, |&value| value.into())));
                let sample_stencil = stencil.is_some().then_some(StencilSample {
                    stored: &mut new_stencil,
                    reference,
                    back: coverage.back,
                });
                let passed = test_sample(&plan.state, true, depth, &mut new_depth, sample_stencil);
                // A pixel that fails can still change the stencil, but only if the shader keeps it.
                if passed && plan.state.color_mask.0 != 0 || plan.discards && (passed || stencil.is_some()) {
                    let shaded = match &shaded {
                        Some(shaded) => shaded,
                        None => shaded.insert(self.shade(run, slopes)),
                    };
                    if !keeps_sample(&plan.state, shaded, sample, samples) {
                        continue;
                    }
                    if passed {
                        self.merge(shaded, run.at, color);
                    }
                }
                *stored = new_depth.0 as u16;
                if let Some(stencil) = &mut stencil {
                    **stencil = new_stencil.0 as u8;
                }
            }
            run.advance(plan, 1);
            barrier();
        }
    }
}

impl<G: Program> PixelInputs<'_, G> {
    /// A cube, a volume, a comparison, an anisotropic or a projected lookup, in floats.
    #[inline(always)]
    fn unusual_texel(&self, unit: &Unit, lookup: Lookup) -> Rgba<Scalar> {
        let (coordinates, changes) = lookup.coordinates::<Scalar>(self, unit.needs_detail());
        let detail = if unit.needs_detail() { unit.detail(coordinates, changes) } else { unit.detail_at(Scalar(0)) };
        unit.sample_bytes(coordinates, &detail)
    }
}

impl<G: Program> Inputs<Scalar> for PixelInputs<'_, G> {
    inlined! {
        fn position(&self) -> [Scalar; 2] { self.run.at.map(Scalar) }
        fn value(&self, varying: usize) -> f32 { self.run.varyings[varying] as f32 * (1.0 / (1 << 20) as f32) }
        fn fixed_value(&self, varying: usize) -> Scalar { Scalar(self.run.varyings[varying] >> 8) }
        fn derivatives(&self, varying: usize) -> [f32; 2] {
            each!(axis in 2 => self.slopes.changes[axis][varying] as f32 * (1.0 / (1 << 20) as f32))
        }
        fn channel(&self, varying: usize) -> Scalar { Scalar((self.run.varyings[varying] as u32 >> 24) as i32) }
        fn tint(&self) -> Rgba8 { self.painter.constants.tint }
        fn fog_color(&self) -> Rgba8 { self.painter.constants.fog_color }
    }

    #[inline(always)]
    fn texel(&self, index: usize) -> Option<Rgba<Scalar>> {
        let (lookup, unit) = (self.painter.plan().lookups[index]?, self.painter.unit(index)?);
        // Recording refuses a cube or a volume with two coordinates, so a static pipeline can drop one branch.
        if lookup.count == 3 || lookup.projected || unit.sampler.anisotropy > 1 {
            return Some(enter!(Scalar, self.unusual_texel(&unit, lookup)));
        }
        let first = usize::from(lookup.first);
        let coordinates =
            each!(i in 3 => FixedCoordinate(I12F20::from_bits(if i < 2 { self.run.varyings[first + i] } else { 0 })));
        let lod = Scalar(self.slopes.lods[index]);
        Some(if G::STATIC { unit.flat().sample(coordinates, lod) } else { sample_flat(&unit, coordinates, lod) })
    }
}

#[inline(never)]
fn sample_flat(unit: &Unit, coordinates: [FixedCoordinate; 3], lod: Scalar) -> Rgba<Scalar> {
    unit.flat().sample(coordinates, lod)
}

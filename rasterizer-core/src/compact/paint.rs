//! Pixels along a row. Each varying comes from wrapping integer steps, so where a span starts cannot matter.

use fixed::types::I12F20;

use super::repeating::{self, Repeating};
use super::tile::Tile;
use super::vertex::DEPTH_BITS;
use crate::color::{Narrow, Rgba};
use crate::lanes::{Lanes, Scalar, enter};
use crate::math::{barrier, opaque};
use crate::merge::{StencilSample, compare, is_sample_on, keeps_sample, output, test_sample};
use crate::record::{Placement, Plan, Program};
use crate::shader::{Channels, Inputs, Lookup, Material, Shaded, shade_pixel};
use crate::state::{Address, Depth, Sampler, TEXTURE_UNITS};
use crate::texture::{FixedCoordinate, Unit};
use crate::{Format, Rgb565, Rgba8, Samples, TexelFormat, TextureShape};

/// Fraction bits of a channel, which never overshoots.
pub const CHANNEL_BITS: u32 = 24;

/// What pixels share along a small triangle, or along a run of a large one.
pub struct Slopes<const N: usize> {
    /// For a pixel across, and for one down. Only set where a lookup or the shader needs them.
    pub changes: [[i32; N]; 2],
    pub lods: [i32; TEXTURE_UNITS],
}

impl<const N: usize> Slopes<N> {
    pub const ZERO: Self = Self { changes: [[0; N]; 2], lods: [0; TEXTURE_UNITS] };
}

/// What a draw's pixels share.
#[derive(Clone, Copy)]
pub struct Constants {
    pub tint: Rgba8,
    pub fog_color: Rgba8,
}

impl Constants {
    #[inline(never)]
    pub fn new(command: &Placement, plan: &Plan, material: Option<&Material>) -> Self {
        Self { tint: Material::tint_of(material, plan), fog_color: command.view.fog.color }
    }
}

/// A stretch of a row over which varyings step evenly. Values have 20 fraction bits, and channels `CHANNEL_BITS`.
#[derive(Clone, Copy)]
pub struct Run<const N: usize> {
    pub at: [i32; 2],
    pub varyings: [i32; N],
    pub steps: [i32; N],
}

impl<const N: usize> Run<N> {
    pub const ZERO: Self = Self { at: [0; 2], varyings: [0; N], steps: [0; N] };

    #[inline(always)]
    fn channel(&self, varying: usize) -> u8 {
        (self.varyings[varying] >> CHANNEL_BITS) as u8
    }

    /// Moves its varyings on, as if that many pixels had been painted.
    #[inline(always)]
    pub fn skip_varyings(&mut self, plan: &Plan, pixels: i32) {
        for varying in 0..plan.varyings.min(N) {
            self.varyings[varying] = self.varyings[varying].wrapping_add(self.steps[varying].wrapping_mul(pixels));
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, plan: &Plan) {
        self.at[0] += 1;
        for varying in 0..plan.varyings.min(N) {
            self.varyings[varying] = opaque(self.varyings[varying].wrapping_add(self.steps[varying]));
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

impl Coverage {
    /// Of a row with one sample and a depth at column `x`.
    #[inline(always)]
    pub fn whole(x: i32, depth: i32, depth_step: i32) -> Self {
        let samples = [(i32::MIN..i32::MAX, 0), (0..0, 0), (0..0, 0), (0..0, 0)];
        Self { depth: depth.wrapping_sub(depth_step.wrapping_mul(x)), depth_step, samples, back: false }
    }
}

/// The depth test, where nothing else decides a pixel's fate.
#[inline(always)]
pub fn test_depth(test: Depth, depth: i32, stored: &mut u16) -> bool {
    let passed = compare(test.compare, Scalar(depth), Scalar((*stored).into()));
    if !passed {
        core::hint::cold_path();
    } else if test.write {
        *stored = depth as u16;
    }
    passed
}

/// A pipeline, with its textures looked over once so that the pixel loops need no checks.
pub struct Painter<'a, G, const N: usize> {
    pub program: &'a G,
    constants: &'a Constants,
    narrow: bool,
    /// Unit 0, if it has a lookup and a texture.
    first: Option<Unit<'a>>,
}

struct PixelInputs<'a, G, const N: usize> {
    painter: &'a Painter<'a, G, N>,
    run: &'a Run<N>,
    slopes: &'a Slopes<N>,
}

/// Whether pixels for an RGB565 tile are worked on as RGB565. It changes their bits, so it follows from nothing but
/// the plan and the shape of any texture that that reads.
const fn is_narrow(plan: &Plan, texture: Option<TextureShape>) -> bool {
    let Sampler { addresses: [u, v, _], anisotropy, .. } = plan.state.samplers[0];
    let texels = match texture {
        Some(shape) => {
            let bordered = matches!(u, Address::Border) || matches!(v, Address::Border);
            matches!(shape.format, TexelFormat::Rgb565 | TexelFormat::Rgb565BigEndian) && anisotropy == 1 && !bordered
        }
        None => true,
    };
    texels && plan.plain_pixels && plan.replaces && !plan.state.dither && !plan.tinted && plan.diffuse as u8 <= 1
}

/// Recording refuses a cube or a volume with two coordinates.
#[inline(always)]
const fn is_unusual(lookup: Lookup, sampler: &Sampler) -> bool {
    lookup.count == 3 || lookup.projected || sampler.anisotropy > 1
}

impl<'a, G: Program, const N: usize> Painter<'a, G, N> {
    /// `is_narrow`, if that is known when compiling. Only one of the two paths is then built.
    const NARROW: Option<bool> = match G::PLAN {
        Some(plan) if plan.lookups[0].is_none() => Some(is_narrow(plan, None)),
        Some(plan) if G::FIRST_SHAPE.is_some() || !is_narrow(plan, None) => Some(is_narrow(plan, G::FIRST_SHAPE)),
        _ => None,
    };

    /// Whether a pixel is known to be direct, and its code so short that each loop has a copy. Others share one.
    pub const SHORT: bool = match G::PLAN {
        Some(plan) => {
            let Sampler { min, mag, .. } = plan.state.samplers[0];
            let one_level = matches!(G::FIRST_SHAPE, Some(shape) if shape.levels == 1) && min as u8 == mag as u8;
            let texel = plan.lookups[0].is_none() || one_level && matches!(Self::NARROW, Some(true));
            let direct = !plan.discards && plan.state.stencil.is_none() && plan.state.sample_mask & 1 != 0;
            texel && direct && plan.plain_pixels && !G::MULTISAMPLE
        }
        None => false,
    };

    /// Whether any lookup can be more than a plain one of two coordinates.
    const UNUSUAL_LOOKUPS: bool = match G::PLAN {
        Some(plan) => {
            let (mut unusual, mut unit) = (false, 0);
            while unit < TEXTURE_UNITS {
                unusual |= matches!(plan.lookups[unit], Some(lookup) if is_unusual(lookup, &plan.state.samplers[unit]));
                unit += 1;
            }
            unusual
        }
        None => true,
    };

    pub const REPEATING: bool = match (G::PLAN, G::FIRST_SHAPE) {
        (Some(plan), Some(shape)) => {
            Self::SHORT && plan.lookups[0].is_some() && repeating::suits(shape, &plan.state.samplers[0])
        }
        _ => false,
    };

    /// Whether it is baked, and an RGB565 pixel is a grey level, a repeating texel or their product, kept if nearer.
    #[cfg(any(baseline_thumb, dsp))]
    pub const COMMONEST: bool = match G::PLAN {
        Some(plan) => {
            let gray = Self::SHORT && matches!(Self::NARROW, Some(true)) && plan.values == 0 && plan.diffuse as u8 == 1;
            let Depth { compare, write, .. } = plan.state.depth;
            G::INTEGER_VERTICES && (gray || Self::REPEATING) && write && matches!(compare, crate::state::Compare::Less)
        }
        None => false,
    };

    /// Whether a large triangle's RGB565 pixel is a repeating texel, lit or not, or a copy of one, kept if nearer.
    #[cfg(any(baseline_thumb, dsp))]
    pub const COMMONEST_LARGE: bool = match (G::PLAN, G::FIRST_SHAPE) {
        (Some(plan), Some(shape)) => {
            let point = repeating::repeats(shape, &plan.state.samplers[0], crate::state::Filter::Point);
            let plain = matches!(shape.format, TexelFormat::Rgb565BigEndian) && !shape.padded && plan.varyings == 2;
            let copied = Self::SHORT && plan.lookups[0].is_some() && point && plain;
            let Depth { compare, write, .. } = plan.state.depth;
            let nearer = write && matches!(compare, crate::state::Compare::Less);
            (Self::REPEATING || copied) && nearer && plan.screen_linear == 0 && G::ONLY_TRIANGLES
        }
        _ => false,
    };

    /// The texels of such a pipeline that copies them.
    #[cfg(any(baseline_thumb, dsp))]
    #[inline(always)]
    pub fn copied(&self) -> Option<&'a [u16]> {
        self.first?.halves.get(..1 << (Repeating::<G>::BITS[0] + Repeating::<G>::BITS[1]))
    }

    #[inline(always)]
    pub fn repeating(&self) -> Option<Repeating<'a, G>> {
        self.first.as_ref().filter(|_| Self::REPEATING).and_then(Repeating::new)
    }

    /// What a run's value is lowered by, so that no pixel need do that.
    #[inline(always)]
    pub fn bias(&self, varying: usize) -> i32 {
        let [u, v] = const {
            match G::FIRST_SHAPE {
                Some(shape) if Self::REPEATING => [repeating::bias(shape.size[0]), repeating::bias(shape.size[1])],
                _ => [0; 2],
            }
        };
        match varying {
            0 => u,
            1 => v,
            _ => 0,
        }
    }

    /// `None` is never returned for a draw that was recorded; it only tells the compiler that a promised texture is
    /// there.
    #[inline(always)]
    pub fn new(program: &'a G, constants: &'a Constants) -> Option<Self> {
        let plan = program.plan();
        let first = match plan.lookups[0] {
            Some(_) if G::FIRST_SHAPE.is_some() => Some(program.unit(0)?),
            Some(_) => program.unit(0),
            None => None,
        };
        Some(Self { program, constants, narrow: is_narrow(plan, first.as_ref().map(|unit| unit.shape)), first })
    }

    #[inline(always)]
    pub fn plan(&self) -> &'a Plan {
        self.program.plan()
    }

    #[inline(always)]
    fn unit(&self, unit: usize) -> Option<Unit<'a>> {
        if unit == 0 { self.first } else { self.program.unit(unit) }
    }

    /// Whether `Slopes` must be filled in.
    #[inline(always)]
    pub fn needs_slopes(&self) -> bool {
        let needs = each!(4, |unit| self.plan().lookups[unit].is_some()
            && self.unit(unit).is_some_and(|unit| unit.needs_detail()));
        self.plan().derivatives || needs[0] || needs[1] || needs[2] || needs[3]
    }

    /// Sets the levels of detail from the changes.
    #[inline(always)]
    pub fn finish_slopes(&self, slopes: &mut Slopes<N>) {
        for unit in 0..TEXTURE_UNITS {
            if let (Some(lookup), Some(texture)) = (self.plan().lookups[unit], self.unit(unit))
                && texture.needs_detail()
            {
                let first = usize::from(lookup.first);
                slopes.lods[unit] =
                    texture.fixed_detail(&each!(2, |axis| each!(2, |i| slopes.changes[axis][first + i]))).lod.0;
            }
        }
    }

    /// Whether depth can be tested, and stored, before a pixel is shaded, and nothing else decides its fate.
    #[inline(always)]
    pub fn is_direct(&self, samples: Samples) -> bool {
        let plan = self.plan();
        !plan.discards
            && plan.state.stencil.is_none()
            && is_sample_on(&plan.state, 0)
            && (!G::MULTISAMPLE || samples == Samples::One)
    }

    /// The depth test of a direct pipeline.
    #[inline(always)]
    pub fn test(&self, depth: i32, stored: &mut u16) -> bool {
        test_depth(self.plan().state.depth, depth >> DEPTH_BITS, stored)
    }

    #[inline(always)]
    fn shade(&self, run: &Run<N>, slopes: &Slopes<N>) -> Shaded<Scalar> {
        let inputs = PixelInputs { painter: self, run, slopes };
        if const { G::STATIC } {
            shade_pixel(self.program, &inputs, self.plan().plain_pixels)
        } else {
            self.shade_out_of_line(&inputs)
        }
    }

    #[inline(never)]
    fn shade_out_of_line(&self, inputs: &PixelInputs<G, N>) -> Shaded<Scalar> {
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
    pub fn pixel<F: Format>(&self, run: &Run<N>, slopes: &Slopes<N>, pixel: &mut F) {
        if const { !F::IS_565 || matches!(Self::NARROW, Some(false)) } {
            self.merge(&self.shade(run, slopes), run.at, pixel);
        } else if const { Self::NARROW.is_some() } || self.narrow {
            *pixel = F::from_565(self.narrow_color(run, slopes));
        } else {
            self.merge(&self.shade(run, slopes), run.at, pixel);
        }
    }

    #[inline(always)]
    fn narrow_color(&self, run: &Run<N>, slopes: &Slopes<N>) -> Rgb565 {
        let plan = self.plan();
        let level = (plan.diffuse == Channels::Gray).then(|| run.channel(plan.values));
        match &self.first {
            None => Narrow::gray(level.unwrap_or(255)),
            Some(_) if const { Self::REPEATING } => self
                .repeating()
                .map_or(Rgb565::BLACK, |texture| texture.pixel([run.varyings[0], run.varyings[1]], level)),
            Some(unit) => {
                let coordinates =
                    each!(3, |i| FixedCoordinate(I12F20::from_bits(if i < 2 { run.varyings[i] } else { 0 })));
                let (unit, lod) = (unit.flat(), Scalar(slopes.lods[0]));
                if const { G::STATIC } && level.is_none() && unit.is_unfiltered() {
                    return unit.sample(coordinates, lod);
                }
                let texel: Narrow = unit.sample(coordinates, lod);
                level.map_or(texel, |level| texel.dimmed(level)).pixel()
            }
        }
    }

    /// Colours pixels of one run that have passed every test.
    #[inline(always)]
    pub fn paint<F: Format>(&self, run: &mut Run<N>, slopes: &Slopes<N>, mut pixels: &mut [F]) {
        if const { Self::SHORT && F::IS_565 && matches!(Self::NARROW, Some(true)) } {
            let pairs;
            (pairs, pixels) = pixels.as_chunks_mut::<2>();
            for pair in pairs {
                let _ = each!(2, |i| {
                    self.pixel(run, slopes, &mut pair[i]);
                    run.advance(self.plan());
                    barrier();
                });
            }
        }
        for pixel in pixels {
            self.pixel(run, slopes, pixel);
            run.advance(self.plan());
            barrier();
        }
    }

    /// The one copy of `paint`, for pixels that are not short.
    #[inline(always)]
    pub fn paint_shared<F: Format>(&self, run: &Run<N>, slopes: &Slopes<N>, pixels: &mut [F]) {
        #[inline(never)]
        #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
        fn paint<G: Program, F: Format, const N: usize>(
            program: &G,
            constants: &Constants,
            run: &Run<N>,
            slopes: &Slopes<N>,
            pixels: &mut [F],
        ) {
            if let Some(painter) = Painter::<G, N>::new(program, constants) {
                painter.paint(&mut { *run }, slopes, pixels);
            }
        }
        paint(self.program, self.constants, run, slopes, pixels);
    }

    /// Tests a short run of a direct pipeline, from its depth and that one's step, and paints what passes.
    #[inline(always)]
    pub fn test_and_paint<F: Format>(
        &self,
        run: &mut Run<N>,
        slopes: &Slopes<N>,
        [mut depth, step]: [i32; 2],
        depths: &mut [u16],
        mut pixels: &mut [F],
    ) {
        let mut depths = depths.iter_mut();
        loop {
            let hidden = depths.position(|stored| {
                let passed = self.test(depth, stored);
                depth = depth.wrapping_add(step);
                barrier();
                !passed
            });
            if let Some(seen @ [_, ..]) = pixels.get_mut(..hidden.unwrap_or(pixels.len())) {
                self.paint_shared(run, slopes, seen);
            }
            let Some(done) = hidden.map(|hidden| hidden + 1) else { return };
            pixels = pixels.get_mut(done..).unwrap_or_default();
            run.at[0] += done as i32;
            run.skip_varyings(self.plan(), done as i32);
        }
    }

    /// Tests, shades and merges `len` pixels, for any state.
    #[inline(always)]
    pub fn cover<F: Format>(
        &self,
        run: &Run<N>,
        slopes: &Slopes<N>,
        len: usize,
        coverage: &Coverage,
        tile: &mut Tile<F>,
    ) {
        #[inline(never)]
        fn cover<G: Program, F: Format, const N: usize>(
            (program, constants): (&G, &Constants),
            run: &Run<N>,
            slopes: &Slopes<N>,
            len: usize,
            coverage: &Coverage,
            tile: &mut Tile<F>,
        ) {
            if let Some(painter) = Painter::<G, N>::new(program, constants) {
                painter.cover_inline(&mut { *run }, slopes, len, coverage, tile);
            }
        }
        cover((self.program, self.constants), run, slopes, len, coverage, tile);
    }

    #[inline(always)]
    fn cover_inline<F: Format>(
        &self,
        run: &mut Run<N>,
        slopes: &Slopes<N>,
        len: usize,
        coverage: &Coverage,
        tile: &mut Tile<F>,
    ) {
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
            run.advance(plan);
            barrier();
        }
    }
}

impl<G: Program, const N: usize> PixelInputs<'_, G, N> {
    /// A cube, a volume, a comparison, an anisotropic or a projected lookup, in floats.
    #[inline(always)]
    fn unusual_texel(&self, unit: &Unit, lookup: Lookup) -> Rgba<Scalar> {
        let (coordinates, changes) = lookup.coordinates::<Scalar>(self, unit.needs_detail());
        let detail = if unit.needs_detail() { unit.detail(coordinates, changes) } else { unit.detail_at(Scalar(0)) };
        unit.sample_bytes(coordinates, &detail)
    }
}

impl<G: Program, const N: usize> Inputs<Scalar> for PixelInputs<'_, G, N> {
    inlined! {
        fn position(&self) -> [Scalar; 2] { self.run.at.map(Scalar) }
        fn value(&self, varying: usize) -> f32 { self.run.varyings[varying] as f32 * (1.0 / (1 << 20) as f32) }
        fn fixed_value(&self, varying: usize) -> Scalar { Scalar(self.run.varyings[varying] >> 8) }
        fn derivatives(&self, varying: usize) -> [f32; 2] {
            each!(2, |axis| self.slopes.changes[axis][varying] as f32 * (1.0 / (1 << 20) as f32))
        }
        fn channel(&self, varying: usize) -> Scalar { Scalar(self.run.channel(varying).into()) }
        fn tint(&self) -> Rgba8 { self.painter.constants.tint }
        fn fog_color(&self) -> Rgba8 { self.painter.constants.fog_color }
    }

    #[inline(always)]
    fn texel(&self, index: usize) -> Option<Rgba<Scalar>> {
        let (lookup, unit) = (self.painter.plan().lookups[index]?, self.painter.unit(index)?);
        if const { Painter::<G, N>::UNUSUAL_LOOKUPS } && is_unusual(lookup, unit.sampler) {
            return Some(enter!(Scalar, self.unusual_texel(&unit, lookup)));
        }
        let first = usize::from(lookup.first);
        let coordinates = each!(3, |i| FixedCoordinate(I12F20::from_bits(if i < 2 {
            self.run.varyings[first + i].wrapping_add(self.painter.bias(i))
        } else {
            0
        })));
        let lod = Scalar(self.slopes.lods[index]);
        Some(if G::STATIC { unit.flat().sample(coordinates, lod) } else { sample_flat(&unit, coordinates, lod) })
    }
}

#[inline(never)]
fn sample_flat(unit: &Unit, coordinates: [FixedCoordinate; 3], lod: Scalar) -> Rgba<Scalar> {
    unit.flat().sample(coordinates, lod)
}

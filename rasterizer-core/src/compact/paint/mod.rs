//! Pixels along a row. Each varying comes from wrapping integer steps, so where a span starts cannot matter.

mod cover;
mod inputs;
mod paths;

pub use cover::Coverage;
use fixed::types::I12F20;
use inputs::PixelInputs;
use paths::is_narrow;

use super::projected::DEPTH_BITS;
use super::repeating::{self, Repeating};
use crate::color::{Narrow, Rgba};
use crate::lanes::Scalar;
use crate::math::{barrier, opaque};
use crate::merge::{compare, is_sample_on, output};
use crate::record::{Placement, Plan, Program};
use crate::shader::{Channels, Material, Shaded, shade_pixel};
use crate::state::{Depth, TEXTURE_UNITS};
use crate::texture::{FixedCoordinate, Unit};
use crate::{Format, Rgb565, Rgba8, Samples};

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

impl<'a, G: Program, const N: usize> Painter<'a, G, N> {
    /// The texels of a `COMMONEST_LARGE` pipeline that does not filter them.
    #[cfg(any(baseline_thumb, dsp))]
    #[inline(always)]
    pub fn unfiltered(&self) -> Option<&'a [u16]> {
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
}

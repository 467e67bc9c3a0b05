//! Pixels whose fate takes more than a depth test: stencil, discarding and several samples.

use super::{Constants, Painter, Run, Slopes};
use crate::compact::projected::DEPTH_BITS;
use crate::compact::tile::Tile;
use crate::lanes::{Lanes, Scalar};
use crate::math::barrier;
use crate::merge::{StencilSample, is_sample_on, keeps_sample, test_sample};
use crate::record::Program;
use crate::{Format, Samples};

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

impl<G: Program, const N: usize> Painter<'_, G, N> {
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

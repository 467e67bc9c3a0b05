//! Varyings along a large triangle's row, to within 1/8 pixel of true perspective, with few divides.
//!
//! A row is cut into runs of 32, 16, 8 or 4 pixels, or single ones, each a multiple of its length from the span's start
//! on the target: the longest that is close enough there. A run is exact at its ends and its middle, and follows the
//! parabola through those in straight pieces of 4 pixels. So a pixel depends on nothing but the triangle and its x and
//! y.

use super::integer::{Reciprocal, mul_q18, mul_shr, wide};
use super::paint::{CHANNEL_BITS, Run, Slopes};
use super::setup::{Setup, evaluate};
use crate::math::{barrier, opaque};
use crate::record::{Plan, Program};

/// Pixels in a straight piece.
pub const PIECE: i32 = 4;
pub const LONGEST_RUN: i32 = 32;

/// For runs of 32, 16, 8 and 4 pixels: how many of its steps 1/w must be above 0. With e the inverse of that, a
/// parabola over n pixels is out by `0.048 n^3 e^2`, and a piece by `4 e`.
const CLEARANCES: [u32; 4] = [130, 56, 48, 32];

/// One row of a set-up.
#[repr(C)]
pub struct Knots<const N: usize> {
    /// 1/w at the anchor, and its step.
    inverse_w: [i32; 2],
    gain: u32,
    /// The same for each varying over w, and its addend.
    varyings: [[i32; 3]; N],
    /// The size of 1/w's step; or more, to force single pixels.
    steepness: u32,
    /// The span's first column on the target. Other columns here are counted from it.
    anchor: i32,
    /// The middle and the end of the latest run, and the varyings at its end, as `divide` gives them.
    middle: i32,
    end: i32,
    latest: [i32; N],
    /// What is added to each step after a piece.
    bends: [i32; N],
    pub run: Run<N>,
}

impl<const N: usize> Knots<N> {
    #[inline(always)]
    pub fn new(plan: &Plan, setup: Setup) -> Self {
        let [_, step, _, gain] = *setup.inverse_w();
        let steepness = if gain < 0 { 1 << 24 } else { step.unsigned_abs().min(1 << 24) };
        let mut varyings = [[0; 3]; N];
        for (varying, to) in varyings.iter_mut().enumerate().take(plan.varyings) {
            *to = [0, setup.varying(varying)[1], setup.varying(varying)[3]];
        }
        Self {
            inverse_w: [0, step],
            gain: gain as u32 & 31,
            varyings,
            steepness,
            anchor: 0,
            middle: 0,
            end: -1,
            latest: [0; N],
            bends: [0; N],
            run: Run::ZERO,
        }
    }

    #[inline(always)]
    pub fn move_to(&mut self, plan: &Plan, setup: Setup, start: i32, y: i32) {
        (self.run.at[1], self.anchor, self.end) = (y, start.max(0), -1);
        if plan.varyings > 0 {
            self.inverse_w[0] = evaluate(setup.inverse_w(), self.anchor, y);
        }
        for (varying, to) in self.varyings.iter_mut().enumerate().take(plan.varyings) {
            to[0] = evaluate(setup.varying(varying), self.anchor, y);
        }
    }

    #[inline(always)]
    fn inverse_w_at(&self, x: i32) -> i32 {
        self.inverse_w[0].wrapping_add(self.inverse_w[1].wrapping_mul(x))
    }

    #[inline(always)]
    fn reciprocal(&self, x: i32) -> Reciprocal {
        Reciprocal::new(self.inverse_w_at(x) as u32 | 1)
    }

    /// The perspective divide. The result still has its gain, and lacks its addend.
    #[inline(always)]
    fn divide(&self, plan: &Plan, varying: usize, x: i32, by: Reciprocal) -> i32 {
        let [start, step, _] = self.varyings[varying];
        let change = start.wrapping_add(step.wrapping_mul(x));
        if plan.is_screen_linear(varying) { change } else { mul_q18(change << by.zeros, by.mantissa) }
    }

    /// Sets `run` and `bends` for column `x`, and returns the column after that run. Out of line, it leaves the pixel
    /// loop its registers.
    #[inline(never)]
    pub fn start<G: Program>(&mut self, program: &G, x: i32) -> i32 {
        let (this, plan) = (core::hint::black_box(self), program.plan());
        let (offset, mut bits) = (x - this.anchor, LONGEST_RUN.ilog2());
        for clearance in CLEARANCES {
            let far_end = ((offset >> bits) + i32::from(this.inverse_w[1] < 0)) << bits;
            if this.inverse_w_at(far_end).max(0) as u32 > this.steepness * clearance {
                break;
            }
            bits = if bits == PIECE.ilog2() { 0 } else { bits - 1 };
        }
        let (first, len) = (offset >> bits << bits, 1 << bits);
        if this.end != first {
            let by = this.reciprocal(first);
            for varying in 0..plan.varyings.min(N) {
                this.latest[varying] = this.divide(plan, varying, first, by);
            }
        }
        (this.middle, this.end, this.run.at[0]) = (first + len / 2, first + len, x);
        barrier();
        // A single pixel's steps are never used, so only its end matters, for the next.
        let (to_middle, to_end) = (this.reciprocal(this.middle), this.reciprocal(this.end));
        for varying in 0..plan.varyings.min(N) {
            barrier();
            let (middle, end) =
                (this.divide(plan, varying, this.middle, to_middle), this.divide(plan, varying, this.end, to_end));
            let start = core::mem::replace(&mut this.latest[varying], end);
            // A run of one piece never bends, and then its bend drops out of its step.
            let sag = end.wrapping_add(start).wrapping_sub(middle << 1);
            let bend = sag.wrapping_shr((2 * bits + this.gain).wrapping_sub(5)).wrapping_add(1) >> 1;
            let rise = (end.wrapping_sub(start) << 1).wrapping_shr(bits + this.gain);
            let step = rise.wrapping_sub(bend.wrapping_mul(len / PIECE - 1)).wrapping_add(1) >> 1;
            let start = start.wrapping_shr(this.gain).wrapping_add(this.varyings[varying][2]);
            // Until here a channel has 12 fraction bits.
            let (gain, half) =
                if varying < plan.values { (0, 0) } else { (CHANNEL_BITS - 12, 1 << (CHANNEL_BITS - 1)) };
            this.run.varyings[varying] = (start << gain).wrapping_add(half);
            (this.run.steps[varying], this.bends[varying]) = (step << gain, bend << gain);
        }
        if offset != first {
            this.skip(plan.varyings, offset - first);
        }
        x - offset + first + len
    }

    /// Moves the run on, as if that many pixels had been painted.
    #[inline(never)]
    fn skip(&mut self, varyings: usize, pixels: i32) {
        let pieces = pixels / PIECE;
        // How many bends those pixels have seen between them.
        let bent = pieces * (pixels - 2 * pieces - 2);
        for ((value, step), bend) in
            self.run.varyings.iter_mut().zip(&mut self.run.steps).zip(self.bends).take(varyings)
        {
            *value = value.wrapping_add(step.wrapping_mul(pixels)).wrapping_add(bend.wrapping_mul(bent));
            *step = step.wrapping_add(bend.wrapping_mul(pieces));
        }
    }

    /// Pixels from the start of `run` to the end of its piece.
    #[inline(always)]
    pub fn left_of_piece(&self) -> i32 {
        PIECE - ((self.run.at[0] - self.anchor) & (PIECE - 1))
    }

    /// How the values change in the middle of the latest run.
    #[inline(always)]
    pub fn differentiate(&self, plan: &Plan, setup: Setup, slopes: &mut Slopes<N>) {
        let x = self.middle;
        let (inverse_w, by) = (setup.inverse_w(), self.reciprocal(x));
        for varying in 0..plan.values.min(N) {
            let plane = setup.varying(varying);
            let change = self.divide(plan, varying, x, by);
            for axis in 0..2 {
                slopes.changes[axis][varying] = if plan.is_screen_linear(varying) {
                    plane[1 + axis].wrapping_shr(self.gain)
                } else {
                    let over_w = plane[1 + axis].wrapping_sub(mul_shr(change, inverse_w[1 + axis], 29));
                    (wide(over_w, by.mantissa as i32) << 13 >> (31 + self.gain - by.zeros)).clamp(-1 << 30, 1 << 30)
                        as i32
                };
            }
        }
    }

    /// Takes a run from the end of one piece into the next.
    #[inline(always)]
    pub fn bend(&self, plan: &Plan, run: &mut Run<N>) {
        for varying in 0..plan.varyings.min(N) {
            run.steps[varying] = opaque(run.steps[varying].wrapping_add(self.bends[varying]));
        }
    }
}

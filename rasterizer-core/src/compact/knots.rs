//! Varyings along a large triangle's span: exact at knots, and linear between.
//!
//! The knots follow from the span's ends on the whole target, so no tile or scissor moves them, and they lie within
//! it, so nothing is extrapolated.

use super::integer::{Reciprocal, mul_q18, mul_shr, table, wide};
use super::paint::{Painter, Run, Slopes};
use super::setup::{Setup, evaluate};
use crate::math::barrier;
use crate::record::{Plan, Program};

/// The most pixels between knots.
const LONGEST_RUN: u32 = 64;

/// The varyings at a knot, and their steps up to the next.
pub type Stretch<const N: usize> = [[i32; N]; 2];

/// One span.
#[repr(C)]
pub struct Knots<const N: usize> {
    /// 1/w at column 0, and its step.
    inverse_w: [i32; 2],
    gain: u32,
    /// The same for each varying over w, and its addend.
    varyings: [[i32; 3]; N],
    first: i32,
    last: i32,
    y: i32,
    /// Pixels from one knot to the next.
    spacing: u32,
}

impl<const N: usize> Knots<N> {
    /// For a set-up's spans.
    #[inline(always)]
    pub fn new(plan: &Plan, setup: Setup) -> Self {
        let [_, step, _, gain] = *setup.inverse_w();
        let mut knots = Self {
            inverse_w: [0, step],
            gain: gain as u32 & 31,
            varyings: [[0; 3]; N],
            first: 0,
            last: 0,
            y: 0,
            spacing: 8,
        };
        for varying in 0..plan.varyings.min(N) {
            knots.varyings[varying] = [0, setup.varying(varying)[1], setup.varying(varying)[3]];
        }
        knots
    }

    /// Moves to the span from `first` to `last` in row `y`.
    ///
    /// Over n pixels a straight line lags by up to `n^2 dq / 4q` pixels, where q is 1/w. That is kept to 1/8, and the
    /// knots are read 1/16 ahead, which leaves half as much on either side.
    #[inline(always)]
    pub fn move_to(&mut self, plan: &Plan, setup: Setup, [first, last]: [i32; 2], y: i32) {
        (self.first, self.last, self.y) = (first, last, y);
        if plan.varyings == 0 {
            return;
        }
        let (start, step) = (evaluate(setup.inverse_w(), 0, y), self.inverse_w[1]);
        let least = start.wrapping_add(step.wrapping_mul(if step < 0 { last } else { first })).max(0) as u32 >> 9;
        let steepness = (step.unsigned_abs().min(1 << 27) + 255) >> 8;
        // From the row before's, which is seldom more than a step away.
        let mut spacing = self.spacing;
        while spacing < LONGEST_RUN && steepness * (spacing + 1) * (spacing + 1) <= least {
            spacing += 1;
            barrier();
        }
        while spacing > 1 && steepness * spacing * spacing > least {
            spacing -= 1;
            barrier();
        }
        let lags = (4..LONGEST_RUN).contains(&spacing) && last - first >= spacing as i32;
        let ahead = if !lags {
            0
        } else if step < 0 {
            -1
        } else {
            1
        };
        (self.spacing, self.inverse_w[0]) = (spacing, start.wrapping_add((step >> 4).wrapping_mul(ahead)));
        for varying in 0..plan.varyings.min(N) {
            let (plane, ahead) = (setup.varying(varying), if plan.is_screen_linear(varying) { 0 } else { ahead });
            self.varyings[varying][0] = evaluate(plane, 0, y).wrapping_add((plane[1] >> 4).wrapping_mul(ahead));
        }
    }

    #[inline(always)]
    fn reciprocal(&self, x: i32) -> Reciprocal {
        Reciprocal::new(self.inverse_w[0].wrapping_add(self.inverse_w[1].wrapping_mul(x)) as u32 | 1)
    }

    /// The perspective divide. Channels keep 12 fraction bits here.
    #[inline(always)]
    fn divide(&self, plan: &Plan, by: Reciprocal, x: i32, varying: usize) -> i32 {
        let [start, step, addend] = self.varyings[varying];
        let mut change = start.wrapping_add(step.wrapping_mul(x));
        if !plan.is_screen_linear(varying) {
            change = mul_q18(change << by.zeros, by.mantissa);
        }
        let value = addend.wrapping_add(change.wrapping_shr(self.gain));
        if varying < plan.values { value } else { value.clamp(0, 255 << 12) }
    }

    /// How the values change at a knot.
    #[inline(always)]
    fn differentiate(&self, plan: &Plan, setup: Setup, x: i32, values: &[i32; N], slopes: &mut Slopes<N>) {
        let (inverse_w, by) = (setup.inverse_w(), self.reciprocal(x));
        for (varying, value) in values.iter().enumerate().take(plan.values) {
            let plane = setup.varying(varying);
            let change = value.wrapping_sub(plane[3]).wrapping_shl(self.gain);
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

    /// Works out the runs from `knot` until one reaches `end` or `runs` is full, and returns how many. As a loop of its
    /// own it leaves the pixel loop its registers.
    #[inline(never)]
    fn fill<G: Program>(&self, program: &G, mut knot: i32, end: i32, runs: &mut [Stretch<N>]) -> usize {
        static INVERSES: [u32; 128] = table!(128, |n| if n == 0 { 0 } else { (1 << 16) / n as u32 });
        let (this, plan, mut values) = (core::hint::black_box(self), program.plan(), [0; N]);
        let by = this.reciprocal(knot);
        for (varying, value) in values.iter_mut().enumerate().take(plan.varyings) {
            *value = this.divide(plan, by, knot, varying);
        }
        let (room, mut free) = (runs.len(), runs.iter_mut());
        for run in &mut free {
            let after = knot + this.spacing as i32;
            let (next, from) = (after.min(this.last), knot);
            let (by, inverse) = (this.reciprocal(next), INVERSES[(next - from) as usize & 127]);
            knot = after;
            for (varying, value) in values.iter_mut().enumerate().take(plan.varyings) {
                barrier();
                let start = core::mem::replace(value, this.divide(plan, by, next, varying));
                let step = mul_q18(value.wrapping_sub(start) << 2, inverse);
                (run[0][varying], run[1][varying]) = if varying < plan.values {
                    (start, step)
                } else {
                    ((start << 12).wrapping_add(1 << 23), step << 12)
                };
            }
            if knot >= end {
                break;
            }
        }
        room - free.len()
    }

    /// Gives each run of the span from column `x` up to `end`, with its length.
    #[inline(always)]
    pub fn runs<G: Program>(
        &self,
        painter: &Painter<G, N>,
        setup: Setup,
        x: i32,
        end: i32,
        runs: &mut [Stretch<N>],
        mut work: impl FnMut(&mut Run<N>, &Slopes<N>, usize),
    ) {
        let (plan, mut slopes) = (painter.plan(), Slopes::ZERO);
        if plan.varyings == 0 {
            return work(&mut Run { at: [x, self.y], ..Run::ZERO }, &slopes, (end - x) as usize);
        }
        let offset = (x - self.first) as u32;
        let mut skip = if offset < self.spacing { offset } else { offset % self.spacing.max(1) } as i32;
        let mut knot = x - skip;
        while knot < end {
            let count = self.fill(painter.program(), knot, end, runs);
            for &[varyings, steps] in runs.iter().take(count.max(1)) {
                let mut run = Run { at: [knot, self.y], varyings, steps };
                if painter.needs_slopes() {
                    self.differentiate(plan, setup, knot, &run.varyings, &mut slopes);
                    painter.finish_slopes(&mut slopes);
                }
                let mut len = (self.spacing as i32).min(end - knot);
                knot += self.spacing as i32;
                if skip != 0 {
                    core::hint::cold_path();
                    run.advance(plan, skip);
                    (len, skip) = (len - skip, 0);
                }
                work(&mut run, &slopes, len as usize);
            }
        }
    }
}

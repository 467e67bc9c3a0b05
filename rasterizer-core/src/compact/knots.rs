//! Varyings along a large triangle's row, to within 1/8 pixel of true perspective, with few divides.
//!
//! A span is cut into straight runs between knots, where varyings are exact. The first knot is the span's first pixel
//! on the target, and the last is its last. Each run is the longest that is close enough where it starts. So a pixel
//! depends on nothing but the triangle and its x and y.
//!
//! A straight run always errs towards the far end. So a row with a whole run is moved 1/16 pixel towards the near end,
//! which more than halves the mean error.

use core::ops::Range;

use super::integer::{Reciprocal, divide_by_length, mul_q16, mul_q18, mul_shr, table};
use super::paint::{CHANNEL_BITS, Painter, Run, Slopes};
use super::setup::{Setup, evaluate};
use crate::math::barrier;
use crate::record::{Plan, Program};

/// By the pixels from a knot to where 1/w is 0, in steps of 16. A run of n that starts d from there is out by at most
/// `n^2 / (4 d - 2 n)`. Even lengths suit the pixel loop.
pub static LENGTHS: [u8; 128] = table!(128, |i| {
    let mut n = 30;
    while n > 0 && 2 * n * n + n / 2 > 16 * i {
        n -= 2;
    }
    if n == 0 { 1 } else { n as u8 }
});

/// Beyond this clearance the longest run is out by less than a row would be moved.
pub const NEARLY_FLAT: i32 = 4096;

pub static INVERSES: [u32; 32] = table!(32, |n| (1 << 16) / if n == 0 { 1 } else { n as u32 });

#[inline(always)]
fn length(clearance: i32) -> i32 {
    LENGTHS[(clearance >> 4).clamp(0, 127) as usize].into()
}

/// One row of a set-up.
#[repr(C)]
pub struct Knots<const N: usize> {
    /// Pixels from column 0 to where 1/w is 0, and its step.
    clearance: [i32; 2],
    last: i32,
    /// 1/w in column 0 modulo 2^32, and its step.
    inverse_w: [i32; 2],
    gain: u32,
    /// The same for each varying over w, and its addend.
    varyings: [[i32; 3]; N],
    /// The knots that the latest run lies between, and the varyings at the second.
    from: i32,
    to: i32,
    latest: [i32; N],
    first: i32,
    /// Of the size of 1/w's step.
    steepness: Reciprocal,
}

impl<const N: usize> Knots<N> {
    #[inline(always)]
    pub fn new<G: Program>(painter: &Painter<G, N>, setup: Setup) -> Self {
        let [_, step, _, gain] = *setup.inverse_w();
        let mut varyings = [[0; 3]; N];
        for (varying, to) in varyings.iter_mut().enumerate().take(painter.plan().varyings) {
            *to = [0, setup.varying(varying)[1], setup.varying(varying)[3].wrapping_sub(painter.bias(varying))];
        }
        Self {
            clearance: [0, step >> 31 | 1],
            last: 0,
            inverse_w: [0, step],
            gain: gain as u32,
            varyings,
            from: 0,
            to: 0,
            latest: [0; N],
            first: 0,
            steepness: Reciprocal::new(step.unsigned_abs() | 1),
        }
    }

    /// `span` holds the columns whose centres are inside the triangle, or some of them.
    #[inline(always)]
    pub fn move_to(&mut self, plan: &Plan, setup: Setup, span: Range<i32>, y: i32) {
        if plan.varyings == 0 {
            return;
        }
        let first = span.start.max(0);
        (self.first, self.last, self.from, self.to) = (first, span.end - 1, first, -1);
        self.inverse_w[0] = evaluate(setup.inverse_w(), 0, y);
        let clearance = mul_q16(self.inverse_w_at(first), self.steepness.mantissa) >> (31 - self.steepness.zeros);
        self.clearance[0] = clearance.wrapping_sub(self.clearance[1] * first);
        for (varying, to) in self.varyings.iter_mut().enumerate().take(plan.varyings) {
            to[0] = evaluate(setup.varying(varying), 0, y);
        }
        if clearance < NEARLY_FLAT && self.last - first >= length(clearance) {
            let nudge = |start: i32, step: i32| start.wrapping_add((step >> 4) * self.clearance[1]);
            self.inverse_w[0] = nudge(self.inverse_w[0], self.inverse_w[1]);
            for (varying, to) in self.varyings.iter_mut().enumerate().take(plan.varyings) {
                if !plan.is_screen_linear(varying) {
                    to[0] = nudge(to[0], to[1]);
                }
            }
        }
    }

    #[inline(always)]
    fn inverse_w_at(&self, x: i32) -> i32 {
        self.inverse_w[0].wrapping_add(self.inverse_w[1].wrapping_mul(x))
    }

    #[inline(always)]
    fn knot_after(&self, knot: i32) -> i32 {
        (knot + length(self.clearance[0].wrapping_add(self.clearance[1] * knot))).min(self.last)
    }

    #[inline(always)]
    fn reciprocal(&self, x: i32) -> Reciprocal {
        Reciprocal::new(self.inverse_w_at(x) as u32)
    }

    /// The perspective divide. The result still has its gain, and lacks its addend.
    #[inline(always)]
    fn divide(&self, plan: &Plan, varying: usize, x: i32, by: Reciprocal) -> i32 {
        let [start, step, _] = self.varyings[varying];
        let change = start.wrapping_add(step.wrapping_mul(x));
        if plan.is_screen_linear(varying) { change } else { mul_q18(change << by.zeros, by.mantissa) }
    }

    /// A channel has 12 fraction bits here.
    #[inline(always)]
    fn exact(&self, plan: &Plan, varying: usize, x: i32, by: Reciprocal) -> i32 {
        let value = self.divide(plan, varying, x, by).wrapping_shr(self.gain).wrapping_add(self.varyings[varying][2]);
        if varying < plan.values { value } else { value.clamp(0, 255 << 12) }
    }

    /// Gets ready for `next` to start on the run that holds column `x`, which is not left of the latest.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub fn seek<G: Program>(&mut self, program: &G, x: i32) {
        let (plan, mut knot) = (program.plan(), self.from);
        if x < self.first || x > self.last {
            knot = x;
        } else {
            while knot < x
                && let next = self.knot_after(knot)
                && next <= x
                && next < self.last
            {
                knot = next;
            }
        }
        let by = self.reciprocal(knot);
        for varying in 0..plan.varyings.min(N) {
            self.latest[varying] = self.exact(plan, varying, knot, by);
        }
        self.to = knot;
    }

    #[inline(always)]
    fn set(plan: &Plan, run: &mut Run<N>, varying: usize, start: i32, step: i32) {
        run.steps[varying] = step;
        run.varyings[varying] = if varying < plan.values {
            start
        } else {
            (start << (CHANNEL_BITS - 12)).wrapping_add(1 << (CHANNEL_BITS - 1))
        };
    }

    /// Sets `run` for column `x` in the next run, and returns the column after that run.
    #[inline(always)]
    pub fn next(&mut self, plan: &Plan, x: i32, run: &mut Run<N>) -> i32 {
        let (from, to) = (self.to, self.knot_after(self.to));
        (self.from, self.to, run.at[0]) = (from, to, x);
        let by = self.reciprocal(to);
        for varying in 0..plan.varyings.min(N) {
            barrier();
            let (start, end) = (self.latest[varying], self.exact(plan, varying, to, by));
            self.latest[varying] = end;
            let step = match varying < plan.values {
                true => divide_by_length(end.wrapping_sub(start), to - from),
                false => {
                    ((end - start) >> 6).wrapping_mul(INVERSES[(to - from) as usize & 31] as i32) << (CHANNEL_BITS - 22)
                }
            };
            Self::set(plan, run, varying, start, step);
        }
        if x != from {
            core::hint::cold_path();
            run.skip_varyings(plan, x - from);
        }
        to + i32::from(to == self.last)
    }

    /// `seek` and `next` for any column, with the run's slopes. A pixel outside the span is a run of its own.
    #[inline(never)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
    pub fn start<G: Program>(
        &mut self,
        painter: &Painter<G, N>,
        setup: Setup,
        x: i32,
        run: &mut Run<N>,
        slopes: &mut Slopes<N>,
    ) -> i32 {
        let plan = painter.plan();
        run.at[0] = x;
        if plan.varyings == 0 {
            return i32::MAX;
        }
        if x != self.to || x >= self.last {
            self.seek(painter.program, x);
        }
        let (mut end, mut middle) = (x + 1, x);
        if x < self.first || x > self.last {
            for varying in 0..plan.varyings.min(N) {
                Self::set(plan, run, varying, self.latest[varying], 0);
            }
        } else {
            end = self.next(plan, x, run);
            middle = (self.from + self.to) >> 1;
        }
        if painter.needs_slopes() {
            self.differentiate(plan, setup, middle, slopes);
            painter.finish_slopes(slopes);
        }
        end
    }

    /// How the values change at column `x`.
    #[inline(always)]
    fn differentiate(&self, plan: &Plan, setup: Setup, x: i32, slopes: &mut Slopes<N>) {
        let (inverse_w, by) = (setup.inverse_w(), self.reciprocal(x));
        for varying in 0..plan.values.min(N) {
            let (plane, change) = (setup.varying(varying), self.divide(plan, varying, x, by));
            for axis in 0..2 {
                slopes.changes[axis][varying] = match plan.is_screen_linear(varying) {
                    true => plane[1 + axis].wrapping_shr(self.gain),
                    false => slope([plane[1 + axis], inverse_w[1 + axis]], change, by, self.gain),
                };
            }
        }
    }
}

/// The step of a quotient, from those of its numerator and its denominator.
#[cfg_attr(baseline_thumb, inline(never))]
fn slope([numerator, denominator]: [i32; 2], quotient: i32, by: Reciprocal, gain: u32) -> i32 {
    let over_w = mul_q18(numerator.wrapping_sub(mul_shr(quotient, denominator, 29)), by.mantissa);
    let Some(up) = by.zeros.checked_sub(gain) else { return over_w.wrapping_shr(gain - by.zeros) };
    let limit = (1 << 30) >> up;
    over_w.clamp(-limit, limit) << up
}

//! Numbers that carry their tolerance, so that it grows exactly as the arithmetic magnifies it.

use std::ops::{Add, BitAnd, Mul, Sub};

use tilebeam_core::Rgba8;
use tilebeam_core::state::Compare;

/// The ideal result, and the range of results that the stated precision allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded {
    /// The ideal.
    pub value: f64,
    /// The least allowed.
    pub low: f64,
    /// The most allowed.
    pub high: f64,
}

/// Red, green, blue and alpha.
pub(super) type Color = [Bounded; 4];

pub(super) fn color(color: Rgba8) -> Color {
    [color.r, color.g, color.b, color.a].map(|channel| (f64::from(channel) / 255.0).into())
}

/// A colour from a function of the channel's number.
pub(super) fn channels(channel: impl FnMut(usize) -> Bounded) -> Color {
    std::array::from_fn(channel)
}

impl From<f64> for Bounded {
    fn from(value: f64) -> Self {
        Self { value, low: value, high: value }
    }
}

impl Bounded {
    pub(super) const ZERO: Self = Self { value: 0.0, low: 0.0, high: 0.0 };
    pub(super) const ONE: Self = Self { value: 1.0, low: 1.0, high: 1.0 };

    pub(super) fn widened(self, error: f64) -> Self {
        Self { low: self.low - error, high: self.high + error, ..self }
    }

    /// The same ideal, with `other` allowed as well.
    pub(super) fn or(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    /// Through a function that only rises or only falls.
    pub(super) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::from(function(self.value)).or(function(self.low)).or(function(self.high))
    }

    /// Through a function that, with either argument fixed, only rises or only falls with the other.
    pub(super) fn with(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let ideal = Self::from(function(self.value, other.value));
        let at_low = ideal.or(function(self.low, other.low)).or(function(self.low, other.high));
        at_low.or(function(self.high, other.low)).or(function(self.high, other.high))
    }

    pub(super) fn saturated(self) -> Self {
        self.map(|value| if value > 0.0 { value.min(1.0) } else { 0.0 })
    }

    /// `self` at 0, and `to` at 1. Each operand counts once, which keeps the range tight.
    pub(super) fn lerp(self, to: Self, share: Self) -> Self {
        let at = |share: f64| self * (1.0 - share) + to * share;
        at(share.value).or(at(share.low)).or(at(share.high))
    }

    /// The ideal, the two ends, and each multiple of `step` between them; `None` if those are more than `most`.
    pub(super) fn stops(self, step: f64, most: usize) -> Option<impl Iterator<Item = f64> + Clone> {
        let (first, last) = ((self.low / step).ceil(), (self.high / step).floor());
        let between = (first as i64..=last as i64).map(move |n| n as f64 * step);
        (last - first < most as f64).then(|| [self.low, self.high].into_iter().chain(between))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Into<Bounded>> $name<T> for Bounded {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with(other.into(), $name::$method)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

/// The ideal answer to a test, and whether every allowed result gives it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub holds: bool,
    pub sure: bool,
}

impl Verdict {
    pub fn surely(holds: bool) -> Self {
        Self { holds, sure: true }
    }

    pub fn is_possible(self) -> bool {
        self.holds || !self.sure
    }

    pub fn choose(self, yes: Bounded, no: Bounded) -> Bounded {
        let (chosen, other) = if self.holds { (yes, no) } else { (no, yes) };
        if self.sure { chosen } else { chosen.or(other) }
    }

    /// `left OP right`
    pub fn compare(op: Compare, left: Bounded, right: Bounded) -> Self {
        let test = |difference: f64| match op {
            Compare::Never => false,
            Compare::Less => difference < 0.0,
            Compare::Equal => difference == 0.0,
            Compare::LessEqual => difference <= 0.0,
            Compare::Greater => difference > 0.0,
            Compare::NotEqual => difference != 0.0,
            Compare::GreaterEqual => difference >= 0.0,
            Compare::Always => true,
        };
        let Bounded { value, low, high } = left - right;
        let holds = test(value);
        Self { holds, sure: [low, high, 0f64.max(low).min(high)].into_iter().all(|other| test(other) == holds) }
    }
}

impl BitAnd for Verdict {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let possible = self.is_possible() && other.is_possible();
        Self { holds: self.holds && other.holds, sure: !possible || (self.sure && other.sure) }
    }
}

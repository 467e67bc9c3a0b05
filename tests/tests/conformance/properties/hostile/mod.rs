//! No bit pattern makes the core panic, or write outside its buffers. The test profile checks for overflow.

mod memory;
mod meshes;
mod scenes;
mod sizes;
mod spoil;

use tilebeam_core::Simd;

use crate::random::Dice;

impl Dice {
    pub fn simd(&mut self) -> Simd {
        self.pick(&Simd::available().collect::<Vec<_>>())
    }

    /// A number up to `usual`, or now and then one of the `rare`.
    fn mostly(&mut self, usual: u16, rare: &[u16]) -> u16 {
        if self.one_in(8) { self.pick(rare) } else { self.0.u16(..=usual) }
    }
}

/// How many cases were refused, and how many accepted.
#[derive(Debug, Default)]
struct Outcomes([u32; 2]);

impl Outcomes {
    fn count(&mut self, accepted: bool) {
        self.0[usize::from(accepted)] += 1;
    }

    #[track_caller]
    fn assert_both(&self) {
        let all: u32 = self.0.iter().sum();
        assert!(all < 100 || self.0.iter().all(|&count| count > all / 20), "too one-sided: {self:?}");
    }
}

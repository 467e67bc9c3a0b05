//! `--bench`: where the time of the window's frames goes.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;
use tilebeam_desktop::FrameTimes;

use crate::cli::output::print;

/// They lay out the glyphs, and grow the renderer's memory.
const UNTIMED_FRAMES: u32 = 5;

pub struct Timing {
    wanted: usize,
    untimed: u32,
    last: Instant,
    /// The rasterizer's, the system's and the rest, from the end of one frame to the end of the next.
    frames: Vec<[Duration; 3]>,
}

impl Timing {
    pub fn new(frames: u32) -> Self {
        Self { wanted: frames as usize, untimed: UNTIMED_FRAMES, last: Instant::now(), frames: Vec::new() }
    }

    pub fn add(&mut self, FrameTimes { rasterizer, present, .. }: FrameTimes) -> ControlFlow<()> {
        let now = Instant::now();
        let whole = now - std::mem::replace(&mut self.last, now);
        match self.untimed.checked_sub(1) {
            Some(left) => self.untimed = left,
            None => self.frames.push([rasterizer, present, whole.saturating_sub(rasterizer + present)]),
        }
        if self.frames.len() < self.wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    pub fn report(self) -> Result<()> {
        ensure!(!self.frames.is_empty(), "the window closed before a frame was timed");
        let mut object = json!({ "frames": self.frames.len() });
        for (part, name) in ["rasterizer_ms", "present_ms", "other_ms"].into_iter().enumerate() {
            let mut times: Vec<_> = self.frames.iter().map(|frame| frame[part]).collect();
            times.sort();
            let mean = times.iter().sum::<Duration>() / times.len() as u32;
            let [mean, median, most] =
                [mean, times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_micros() as f64 / 1e3);
            object[name] = json!({ "mean": mean, "median": median, "max": most });
        }
        print(object)
    }
}

//! Playing clips: time, looping and cross-fading.

use super::{Clip, Transform};
use crate::asset::Asset;

#[derive(Clone, Copy, Debug)]
struct Track<'a> {
    clip: Clip<'a>,
    time: f32,
}

impl Track<'_> {
    fn seek(&mut self, time: f32, looping: bool) {
        let duration = self.clip.duration();
        let time = if looping && !(0.0..=duration).contains(&time) {
            let within = libm::fmodf(time, duration);
            if within < 0.0 { within + duration } else { within }
        } else {
            time
        };
        self.time = if time > 0.0 { time.min(duration) } else { 0.0 };
    }
}

#[derive(Clone, Copy, Debug)]
struct Fade<'a> {
    from: Track<'a>,
    /// How much of the new clip shows, and how fast that grows.
    share: f32,
    rate: f32,
}

/// A place in a clip, and perhaps in another that is fading out. [`Scene::animate`](super::Scene::animate) poses a
/// model by it.
#[derive(Clone, Copy, Debug)]
pub struct Player<'a> {
    track: Track<'a>,
    fade: Option<Fade<'a>>,
    looping: bool,
}

impl<'a> Player<'a> {
    /// A player at the start of a clip, which it loops.
    pub const fn new(clip: Clip<'a>) -> Self {
        Self { track: Track { clip, time: 0.0 }, fade: None, looping: true }
    }

    /// Sets whether it starts again at the end, or holds the last pose.
    #[must_use]
    pub const fn with_looping(self, looping: bool) -> Self {
        Self { looping, ..self }
    }

    /// The clip that it plays, or is fading to.
    pub const fn clip(&self) -> Clip<'a> {
        self.track.clip
    }

    /// Seconds into that clip.
    pub const fn time(&self) -> f32 {
        self.track.time
    }

    /// Whether it has stopped at the end.
    pub fn is_finished(&self) -> bool {
        !self.looping && self.track.time >= self.track.clip.duration()
    }

    /// Jumps to a time in seconds.
    pub fn seek(&mut self, time: f32) {
        self.track.seek(time, self.looping);
    }

    /// Moves on by `seconds`, or back if they are negative.
    pub fn advance(&mut self, seconds: f32) {
        self.seek(self.track.time + seconds);
        if let Some(fade) = &mut self.fade {
            fade.from.seek(fade.from.time + seconds, self.looping);
            fade.share += seconds.abs() * fade.rate;
        }
        self.fade = self.fade.filter(|fade| fade.share < 1.0);
    }

    /// Starts `clip`, and fades to it over `seconds` while the present one plays on. During an earlier fade, it
    /// fades from whichever clip shows more.
    pub fn cross_fade(&mut self, clip: Clip<'a>, seconds: f32) {
        let from = self.fade.filter(|fade| fade.share < 0.5).map_or(self.track, |fade| fade.from);
        self.fade = (seconds > 0.0).then_some(Fade { from, share: 0.0, rate: 1.0 / seconds });
        self.track = Track { clip, time: 0.0 };
    }

    pub(super) fn plays_from(&self, asset: &Asset) -> bool {
        let mut tracks = self.fade.iter().map(|fade| &fade.from).chain([&self.track]);
        tracks.all(|track| core::ptr::eq(track.clip.asset.bytes(), asset.bytes()))
    }

    pub(super) fn transform(&self, node: u32, rest: Transform) -> Transform {
        let pose = |track: &Track| track.clip.transform(node, track.time, rest);
        let own = pose(&self.track);
        self.fade.map_or(own, |fade| pose(&fade.from).mix(&own, fade.share))
    }

    pub(super) fn weight(&self, node: u32, target: usize, rest: f32) -> f32 {
        let pose = |track: &Track| track.clip.weight(node, track.time, target, rest);
        let own = pose(&self.track);
        self.fade.map_or(own, |fade| pose(&fade.from) * (1.0 - fade.share) + own * fade.share)
    }
}

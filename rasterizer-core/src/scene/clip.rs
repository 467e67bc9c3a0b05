//! Clips, and reading their keys.

use glam::{Quat, Vec3, Vec4};

use super::Transform;
use super::turn::slerp;
use crate::asset::Asset;
use crate::asset::format::{self, Channel};

/// One of an asset's animations. A [`Player`](super::Player) plays it.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    pub(super) asset: Asset<'a>,
    record: &'a format::Clip,
}

impl<'a> Asset<'a> {
    /// Its animations, in order.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = Clip<'a>> + use<'a> {
        let asset = *self;
        self.clip_records().iter().map(move |record| Clip { asset, record })
    }

    /// Its first animation with a name.
    pub fn clip(&self, name: &str) -> Option<Clip<'a>> {
        self.clips().find(|clip| self.slice(clip.record.name) == name.as_bytes())
    }
}

impl<'a> Clip<'a> {
    /// Its name, which may be empty.
    pub fn name(&self) -> &'a str {
        self.asset.text(self.record.name)
    }

    /// The time of its last key, in seconds.
    pub const fn duration(&self) -> f32 {
        self.record.duration
    }

    fn keys(&self, node: u32, time: f32) -> impl Iterator<Item = (u16, Keys<'a>)> {
        let channels = self.asset.values::<Channel>(self.record.channels);
        let own = channels.iter().skip(channels.partition_point(|channel| channel.node < node));
        own.take_while(move |channel| channel.node == node)
            .map(move |channel| (channel.property, Keys::at(&self.asset, channel, time)))
    }

    /// `transform`, with the parts that it moves.
    #[inline(never)]
    pub(super) fn transform(&self, node: u32, time: f32, mut transform: Transform) -> Transform {
        for (property, keys) in self.keys(node, time) {
            match property {
                Channel::TRANSLATION => transform.translation = Vec3::from(each!(3, |i| keys.number(i))),
                Channel::SCALE => transform.scale = Vec3::from(each!(3, |i| keys.number(i))),
                Channel::ROTATION => transform.rotation = keys.rotation(),
                _ => {}
            }
        }
        transform
    }

    #[inline(never)]
    pub(super) fn weight(&self, node: u32, time: f32, target: usize, rest: f32) -> f32 {
        self.keys(node, time)
            .find(|(property, _)| *property == Channel::WEIGHTS)
            .map_or(rest, |(_, keys)| keys.number(target))
    }
}

/// The keys on either side of a time. Before the first and after the last, that one holds.
struct Keys<'a> {
    /// A cubic key is its tangent in, its value and its tangent out.
    before: &'a [f32],
    after: &'a [f32],
    cubic: bool,
    /// How far the time is from one to the other, and how far apart they are.
    share: f32,
    interval: f32,
}

impl<'a> Keys<'a> {
    fn at(asset: &Asset<'a>, channel: &Channel, time: f32) -> Self {
        let (times, values) = (asset.values::<f32>(channel.times), asset.values::<f32>(channel.values));
        let passed = times.partition_point(|&key| key <= time);
        let (first, width) = (passed.saturating_sub(1), values.len() / times.len().max(1));
        let (last, share, interval) = match times.get(first..=passed) {
            Some(&[start, end]) if channel.interpolation != Channel::STEP => {
                (passed, (time - start) / (end - start), end - start)
            }
            _ => (first, 0.0, 0.0),
        };
        let [before, after] = [first, last].map(|key| values.get(key * width..(key + 1) * width).unwrap_or_default());
        Self { before, after, cubic: channel.interpolation == Channel::CUBIC, share, interval }
    }

    #[inline(never)]
    fn number(&self, component: usize) -> f32 {
        let read = |key: &[f32], third: usize| key.get(third * (key.len() / 3) + component).copied().unwrap_or(0.0);
        let (t, rest) = (self.share, 1.0 - self.share);
        if !self.cubic {
            return read(self.before, 0) * rest + read(self.after, 0) * t;
        }
        let eased = t * t * (3.0 - 2.0 * t);
        let bend = (read(self.before, 2) * rest - read(self.after, 0) * t) * (t * rest * self.interval);
        read(self.before, 1) * (1.0 - eased) + read(self.after, 1) * eased + bend
    }

    fn rotation(&self) -> Quat {
        if self.cubic {
            return Quat::from_vec4(Vec4::from(each!(4, |i| self.number(i))).normalize_or(Vec4::W));
        }
        let [from, to] =
            [self.before, self.after].map(|key| key.first_chunk().copied().map_or(Quat::IDENTITY, Quat::from_array));
        slerp(from, to, self.share)
    }
}

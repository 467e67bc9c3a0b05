//! BC1 and BC3, one texel at a time.

use super::texel::Place;
use crate::color::{Color, Rgba};
use crate::lanes::Lanes;

/// `first` is the block's first word.
#[inline(always)]
pub(super) fn read<L: Lanes>(words: &[i32], place: Place<L>, first: L, has_alpha: bool) -> Rgba<L> {
    let texel = (place.y & L::splat(3)) << 2 | (place.x & L::splat(3));
    let second = L::gather(words, place.at + L::splat(1));
    let [ends, choices] =
        if has_alpha { each!(2, |i| L::gather(words, place.at + L::splat(2 + i as i32))) } else { [first, second] };
    let color = color(ends, choices.shr_each(texel << 1) & L::splat(3), has_alpha);
    if has_alpha { color.with_alpha_of(Rgba::gray(alpha(first, second, texel))) } else { color }
}

#[inline(always)]
fn color<L: Lanes>(ends: L, choice: L, always_four: bool) -> Rgba<L> {
    let (a, b) = (ends & L::splat(0xffff), (ends >> 16) & L::splat(0xffff));
    let four = L::all(always_four) | b.lt(a);
    let weight = L::select(four, choice, choice + L::splat(4))
        .look_up(&[0, 256, 85, 171, 0, 256, 128, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let color = Rgba::from_565(a).lerp(Rgba::from_565(b), weight);
    Rgba::select(!four & choice.eq(L::splat(3)), Rgba::gray(L::splat(0)), color)
}

#[inline(always)]
fn alpha<L: Lanes>(first: L, second: L, texel: L) -> L {
    // The 48 bits of choices, as two runs of eight.
    let early = ((first >> 16) & L::splat(0xffff)) | second << 16;
    let run = L::select(texel.lt(L::splat(8)), early, second >> 8);
    let choice = run.shr_each((texel & L::splat(7)) * L::splat(3)) & L::splat(7);
    let (a, b) = (first & L::splat(255), (first >> 8) & L::splat(255));
    let eight = b.lt(a);
    // Sevenths and fifths, in 1/4096.
    const WEIGHTS: [i32; 16] = [0, 4096, 585, 1170, 1755, 2341, 2926, 3511, 0, 4096, 819, 1638, 2458, 3277, 0, 0];
    let weight = L::select(eight, choice, choice + L::splat(8)).look_up(&WEIGHTS);
    let mixed = a + (((b - a) * weight + L::splat(2048)) >> 12);
    L::select(eight | choice.lt(L::splat(6)), mixed, (choice & L::splat(1)) * L::splat(255))
}

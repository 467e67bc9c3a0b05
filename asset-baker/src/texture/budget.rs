//! Halving the largest textures until all of them fit a budget of flash.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Layout;

/// How many of the halved textures a note lists.
const MOST_LISTED: usize = 4;

/// Halves the texture that takes the most bytes, again and again, until all take at most `budget` together. Of two
/// that take the same, the later one goes first. Returns a note for the user if any was halved.
pub(super) fn halve_to_fit(layouts: &mut [Layout], budget: usize) -> Option<String> {
    let before: u64 = layouts.iter().map(|layout| layout.bytes() as u64).sum();
    let mut total = before;
    let mut largest: BinaryHeap<(usize, usize)> = layouts.iter().map(Layout::bytes).zip(0..).collect();
    while total > budget as u64
        && let Some((bytes, index)) = largest.pop()
    {
        let layout = &mut layouts[index];
        if layout.longest_side() > 1 {
            layout.halvings += 1;
            total -= (bytes - layout.bytes()) as u64;
            largest.push((layout.bytes(), index));
        }
    }
    (total < before).then(|| describe(layouts, before, total))
}

fn describe(layouts: &[Layout], before: u64, after: u64) -> String {
    let mut halved: Vec<_> = layouts.iter().filter(|layout| layout.halvings > 0).collect();
    halved.sort_by_key(|layout| Reverse(layout.image.pixels.len()));
    let change = |layout: &&Layout| {
        let [width, height, _] = layout.shape().size(0);
        format!("{}x{} to {width}x{height}", layout.image.width, layout.image.height)
    };
    let mut changes: Vec<_> = halved.iter().take(MOST_LISTED).map(change).collect();
    if halved.len() > MOST_LISTED {
        changes.push(format!("and {} more", halved.len() - MOST_LISTED));
    }
    format!(
        "to fit a chip's flash, its largest textures are halved ({}), so that all take {} KiB and not {}; \
         to choose otherwise, bake with --max-texture-size, --fit or --lossless \
         (in a build script, Baker::with_max_texture_size, with_fit or with_lossless)",
        changes.join(", "),
        after.div_ceil(1024),
        before.div_ceil(1024),
    )
}

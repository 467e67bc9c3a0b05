//! Blending packed morph targets into a group's copies, before it is skinned.

use super::copies::{Copies, unit_normal};
use super::deform::STEP_BITS;
use super::group::Which;
use crate::math::cast;
use crate::math::fixed::from_float;
use crate::{Draw, PackedVertices};

/// The code for morph targets.
pub(crate) struct Morphing {
    /// How many steps a draw's targets can move a vertex. It is 0 only if none has a weight.
    pub(super) reach: fn(&Draw, &PackedVertices) -> u32,
    /// Moves the positions, and the normals too if the option says whether to give those length 1.
    pub(super) blend: fn(&Draw, &PackedVertices, Which, Option<bool>, &mut Copies),
}

pub static MORPHING: Morphing = Morphing { reach, blend };

/// The number of each target that has a weight, and that weight with 12 fraction bits. It is within 8.
#[inline(always)]
fn weights(draw: &Draw, packed: &PackedVertices) -> impl Iterator<Item = (usize, i32)> {
    let weights = draw.morph_weights.iter().take(packed.targets.reaches.len() / 2);
    let fixed = weights.map(|weight| (from_float(*weight, 13).clamp(-0xffff, 0xffff) + 1) >> 1);
    fixed.enumerate().filter(|&(_, weight)| weight != 0)
}

fn reach(draw: &Draw, packed: &PackedVertices) -> u32 {
    let reaches: &[u16] = cast(packed.targets.reaches);
    weights(draw, packed).fold(0, |sum, (target, weight)| {
        let reach = u32::from(reaches.get(target).copied().unwrap_or(0));
        (sum + ((reach * weight.unsigned_abs()) >> (12 - packed.targets.shift)) + 1).min(1 << 22)
    })
}

/// One target's part of an array that has `len` bytes for each.
#[inline(always)]
fn part(array: &[u8], target: usize, len: usize) -> &[u8] {
    array.get(target * len..).and_then(|rest| rest.get(..len)).unwrap_or_default()
}

fn blend(draw: &Draw, packed: &PackedVertices, which: Which, normalize: Option<bool>, copies: &mut Copies) {
    let (targets, count) = (&packed.targets, packed.len());
    for (target, weight) in weights(draw, packed) {
        which.for_each(part(targets.positions, target, 6 * count), &mut copies.positions, |change: &[i16; 3], to| {
            let moves = each!(3, |i| (i32::from(change[i]) * weight) >> (12 - STEP_BITS) << targets.shift);
            *to = each!(3, |i| to[i].wrapping_add(moves[i]));
        });
        if normalize.is_some() {
            // A stored change of 127 adds 2.
            let weight = (weight * 258) >> 4;
            which.for_each(part(targets.normals, target, 3 * count), &mut copies.normals, |change: &[i8; 3], to| {
                let sums = each!(3, |i| i32::from(to[i]) + ((i32::from(change[i]) * weight) >> 8));
                *to = each!(3, |i| sums[i].clamp(-0x7fff, 0x7fff) as i16);
            });
        }
    }
    if normalize == Some(true) {
        for normal in copies.normals.iter_mut().take(which.len()) {
            *normal = unit_normal(each!(3, |i| normal[i].into()));
        }
    }
}

//! A vertex's diffuse colour: its own, or what ambient light, emission and directional lights make of it.

use super::colors::{Sun, fixed};
use super::{FULL, Orientation, level};
use crate::compact::vertex::group::Normals;
use crate::compact::vertex::passes::Shading;
use crate::compact::vertex::records::Fields;
use crate::math::barrier;
use crate::math::fixed::from_float;
use crate::math::unit::{Direction, dot};
use crate::shader::Channels;

/// The mesh's colours times the material's.
#[inline(never)]
pub fn unlit_colors(shading: &mut Shading) {
    let (diffuse, colors) = (shading.material.diffuse, shading.group.colors);
    // Monochrome lighting of vertices that are in pixels leaves them at full brightness.
    if shading.plan.diffuse == Channels::Gray {
        return shading.records.channels(0).for_each(|level| *level = [255]);
    }
    let [red, green, blue] = fixed(&diffuse.truncate(), 12);
    let factors = [red, green, blue, from_float(diffuse.w, 12)].map(|factor| factor.clamp(0, 256 * FULL));
    for (channel, factor) in factors.into_iter().enumerate().take(shading.plan.diffuse as usize) {
        for (at, [to]) in shading.records.channels(channel).enumerate() {
            let own = colors.get(at).map_or(255, |color| color[channel]);
            *to = level(i32::from(own) * factor + FULL / 2);
        }
    }
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn directional(shading: &mut Shading) {
    shading.orient();
    let (group, channels) = (shading.group, shading.plan.diffuse);
    let (colors, orientation) = (&shading.shared.latest.colors, &shading.shared.latest.orientation);
    let suns = colors.suns.get(..colors.count).unwrap_or_default();
    if let ([sun], Normals::Packed(normals @ [_, ..]), Channels::Gray) = (suns, group.normals, channels)
        && !orientation.is_stretched
        && (0..4 * FULL).contains(&sun.color[0])
    {
        return one_gray_sun(sun, colors.constant[0], normals, shading.records.channels(0));
    }

    if channels == Channels::Gray {
        for (at, [to]) in shading.records.channels(0).enumerate() {
            let [light] = sunlight(suns, &facing_normal(orientation, &group.normals, at));
            *to = level(light.wrapping_mul(255).wrapping_add(colors.constant[0]));
        }
        return;
    }
    for (at, to) in shading.records.channels(0).enumerate() {
        let light: [i32; 3] = sunlight(suns, &facing_normal(orientation, &group.normals, at));
        let scaled = match group.colors.get(at) {
            Some(own) => each!(3, |i| {
                let own = i32::from(own[i]);
                let diffuse = if colors.diffuse_is_own { own } else { 255 };
                light[i].wrapping_mul(diffuse).wrapping_add(own * colors.scaled[i])
            }),
            None => each!(3, |i| light[i].wrapping_mul(255)),
        };
        *to = each!(3, |i| level(scaled[i].wrapping_add(colors.constant[i])));
    }
    if channels == Channels::Rgba {
        let constant = level(from_float(shading.material.diffuse.w, 12).clamp(0, FULL) * 255 + FULL / 2);
        let own = if colors.diffuse_is_own { group.colors } else { &[] };
        for (at, [alpha]) in shading.records.channels(3).enumerate() {
            *alpha = own.get(at).map_or(constant, |color| color[3]);
        }
    }
}

/// A vertex's normal, in the space that the suns' directions are in.
#[inline(always)]
pub fn facing_normal(orientation: &Orientation, normals: &Normals, at: usize) -> Direction {
    let normal = normals.get(at);
    if orientation.is_stretched { orientation.world_normal(&{ normal }) } else { normal }
}

/// The first `N` channels of the light that falls on a normal.
#[inline(always)]
fn sunlight<const N: usize>(suns: &[Sun], normal: &Direction) -> [i32; N] {
    let mut sums = [0i32; N];
    for sun in suns {
        let facing = dot(&sun.direction, normal) >> 16;
        if facing > 0 {
            let _ = each!(3, |i| if let Some(sum) = sums.get_mut(i) {
                *sum = sum.wrapping_add(facing.wrapping_mul(sun.color[i]) >> 12);
            });
        }
    }
    sums
}

/// The commonest lighting, with the light's brightness folded into its direction.
#[inline(always)]
fn one_gray_sun(sun: &Sun, constant: i32, normals: &[[i8; 3]], levels: Fields<[u8; 1]>) {
    // A stored normal then gives a colour times 255. The factor is 255 / 127, with 12 fraction bits.
    let direction = each!(3, |i| ((sun.direction[i].wrapping_mul(sun.color[0]) >> 12).wrapping_mul(8224)) >> 14);
    for (normal, [to]) in normals.iter().zip(levels) {
        *to = level(constant.wrapping_add(dot(&direction, &each!(3, |i| normal[i].into())).max(0)));
        barrier();
    }
}

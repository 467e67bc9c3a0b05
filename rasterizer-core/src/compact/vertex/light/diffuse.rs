//! A vertex's diffuse colour: its own, or what ambient light, emission and directional lights make of it.

use super::colors::{Colors, Sun, fixed};
use super::{FULL, Orientation, level};
use crate::compact::vertex::group::{MAX_VERTICES, Normals};
use crate::compact::vertex::passes::Shading;
use crate::compact::vertex::records::Fields;
use crate::math::barrier;
use crate::math::fixed::from_float;
use crate::math::unit::{Direction, dot};
use crate::shader::Channels;

/// A number for each vertex of a group, with 12 fraction bits.
pub type Amounts = heapless::Vec<i32, MAX_VERTICES>;

/// The mesh's colours times the material's.
#[inline(never)]
pub fn unlit_colors(shading: &mut Shading) {
    let (diffuse, colors) = (shading.material.diffuse, shading.group.colors);
    // Monochrome lighting of vertices that are in pixels leaves them at full brightness.
    if shading.plan.diffuse == Channels::Gray {
        return shading.records.channels(0).for_each(|level| *level = [255]);
    }
    let [red, green, blue] = fixed(&diffuse.truncate(), 12);
    let factors = [red, green, blue, from_float(diffuse.w, 12)];
    for (channel, factor) in factors.iter().enumerate().take(shading.plan.diffuse as usize) {
        let (levels, factor) = (shading.records.channels(channel), *factor.clamp(&0, &(256 * FULL)));
        if colors.is_empty() {
            levels.for_each(|to| *to = [level(255 * factor + FULL / 2)]);
        } else {
            levels.each_with(colors, |to, own| *to = [level(i32::from(own[channel & 3]) * factor + FULL / 2)]);
        }
    }
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn directional(shading: &mut Shading) {
    shading.orient();
    let latest = &*shading.shared.latest;
    let Colors { count, suns: [sun, ..], constant, .. } = &latest.colors;
    if let (1, Normals::Packed(normals @ [_, ..]), Channels::Gray) =
        (count, shading.group.normals, shading.plan.diffuse)
        && !latest.orientation.is_stretched.is_set()
        && (0..4 * FULL).contains(&sun.color[0])
    {
        one_gray_sun(sun, constant[0], normals, shading.records.channels(0));
    } else {
        any_suns(shading);
    }
}

/// The commonest lighting, with the light's brightness folded into its direction.
#[inline(always)]
fn one_gray_sun(sun: &Sun, constant: i32, normals: &[[i8; 3]], levels: Fields<[u8; 1]>) {
    // A stored normal then gives a colour times 255. The factor is 255 / 127, with 12 fraction bits.
    let direction = each!(3, |i| ((sun.direction[i].wrapping_mul(sun.color[0]) >> 12).wrapping_mul(8224)) >> 14);
    levels.each_with(normals, |to, normal| {
        *to = [level(constant.wrapping_add(dot(&direction, &each!(3, |i| normal[i].into())).max(0)))];
    });
}

/// Each loop does one channel, so that its numbers stay in a Cortex-M0's registers.
#[inline(never)]
fn any_suns(shading: &mut Shading) {
    let (group, channels, count) = (shading.group, shading.plan.diffuse, shading.records.len());
    let (colors, orientation) = (&shading.shared.latest.colors, &shading.shared.latest.orientation);
    let suns = colors.suns.get(..colors.count as usize).unwrap_or_default();
    let mut room = heapless::Vec::new();
    let normals = facing_normals(orientation, &group.normals, count, &mut room);
    let mut light = Amounts::new();
    if let [sun] = suns {
        facings(&sun.direction, &normals, count, &mut light);
    }
    for channel in 0..(channels as usize).min(3) {
        // The diffuse light is `light * factor`.
        let factor = match suns {
            [sun] => sun.color[channel],
            _ => sum_of_suns(suns, channel, &normals, count, &mut light),
        };
        let (levels, constant) = (shading.records.channels(channel), colors.constant[channel]);
        let scaled = colors.scaled[channel];
        if colors.diffuse_is_own.is_set() {
            by_own_color(levels, &light, factor, group.colors, channel, [scaled, constant]);
        } else {
            by_material(levels, &light, factor, constant);
        }
        if scaled != 0 && !colors.diffuse_is_own.is_set() {
            shading.records.channels(channel).each_with(group.colors, |[to], own| {
                super::brighten(to, i32::from(own[channel]) * scaled);
            });
        }
    }
    if channels == Channels::Rgba {
        let alphas = shading.records.channels(3);
        if colors.diffuse_is_own.is_set() {
            alphas.each_with(group.colors, |to, own| *to = [own[3]]);
        } else {
            let alpha = level(from_float(shading.material.diffuse.w, 12).clamp(0, FULL) * 255 + FULL / 2);
            alphas.each_with(&light, |to, _| *to = [alpha]);
        }
    }
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn by_material(levels: Fields<[u8; 1]>, light: &[i32], factor: i32, constant: i32) {
    // This and the shift multiply by 255 / 4096.
    let factor = factor - (factor >> 8);
    levels.each_with(light, |to, light| *to = [level(constant.wrapping_add(light.wrapping_mul(factor) >> 4))]);
}

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
fn by_own_color(
    levels: Fields<[u8; 1]>,
    light: &[i32],
    factor: i32,
    colors: &[[u8; 4]],
    channel: usize,
    [scaled, constant]: [i32; 2],
) {
    let mut own = colors.iter();
    levels.each_with(light, |to, light| {
        let own = i32::from(own.next().map_or(0, |color| color[channel & 3]));
        *to = [level(own.wrapping_mul((light.wrapping_mul(factor) >> 12) + scaled).wrapping_add(constant))];
    });
}

/// Sets `sums` to one channel of the light from any number of suns, and returns the factor that goes with that.
#[inline(never)]
fn sum_of_suns(suns: &[Sun], channel: usize, normals: &Normals, count: usize, sums: &mut Amounts) -> i32 {
    facings(&[0; 3], normals, count, sums);
    let mut own = Amounts::new();
    for sun in suns {
        facings(&sun.direction, normals, count, &mut own);
        let color = sun.color.get(channel).unwrap_or(&0);
        for (sum, facing) in sums.iter_mut().zip(&own) {
            *sum = (*sum + (facing.wrapping_mul(*color) >> 12)).min(64 * FULL);
            barrier();
        }
    }
    FULL
}

/// A group's normals, in the space that the suns' directions are in.
#[inline(always)]
pub fn facing_normals<'a>(
    orientation: &Orientation,
    normals: &Normals<'a>,
    count: usize,
    room: &'a mut heapless::Vec<[i16; 3], MAX_VERTICES>,
) -> Normals<'a> {
    if !orientation.is_stretched.is_set() {
        return *normals;
    }
    for at in 0..count {
        let normal = orientation.world_normal(&normals.get(at));
        _ = room.push(each!(3, |i| normal[i] as i16));
        barrier();
    }
    Normals::Wide(room)
}

/// Sets `to` to how much each of `count` normals faces a direction. That is 0 for one that faces away.
#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"), allow(unsafe_code))]
pub fn facings(direction: &Direction, normals: &Normals, count: usize, to: &mut Amounts) {
    // Filling in place is much faster than pushing.
    if to.len() != count {
        _ = to.resize(count, 0);
    }
    match normals {
        Normals::Packed(normals) => {
            let direction = each!(3, |i| direction[i].wrapping_mul(Normals::PACKED_SCALE));
            for (to, normal) in to.iter_mut().zip(*normals) {
                *to = (dot(&direction, &each!(3, |i| normal[i].into())) >> 16).max(0);
                barrier();
            }
        }
        Normals::Wide(normals) => {
            let direction = *direction;
            for (to, normal) in to.iter_mut().zip(*normals) {
                *to = (dot(&direction, &each!(3, |i| normal[i].into())) >> 16).max(0);
                barrier();
            }
        }
    }
}

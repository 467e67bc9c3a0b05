//! Highlights of directional lights.
//!
//! A highlight needs three unit vectors and a power, but it covers a small part of a surface. So one half-way vector is
//! found for the whole group, and a vertex whose normal is too far from it, even allowing for its own place, is black.

use super::colors::{fixed, times};
use super::diffuse::{Amounts, facing_normals, facings};
use super::world::{Locator, Orientation, Viewer, direction};
use super::{FULL, brighten};
use crate::compact::vertex::bounds::inverse;
use crate::compact::vertex::group::{Group, Positions};
use crate::compact::vertex::passes::Shading;
use crate::math::barrier;
use crate::math::fixed::from_float;
use crate::math::scaled::{Real, leading_zeros};
use crate::math::unit::{Direction, UNIT, dot, make_unit, power};

/// The strength of a highlight with 12 fraction bits, for a [world normal](Orientation::world_normal) that faces the
/// light. The exponent has 16.
#[inline(never)]
pub fn shine(
    orientation: &Orientation,
    normal: &Direction,
    to_light: &Direction,
    to_eye: &Direction,
    exponent: i32,
) -> i32 {
    let mut halfway = each!(3, |i| to_light[i].wrapping_add(to_eye[i]));
    make_unit(&mut halfway);
    let cosine = if orientation.normalize.is_set() {
        // From the distance between the two, errors in their lengths cancel, which a high exponent would magnify.
        let apart = each!(3, |i| normal[i].wrapping_sub(halfway[i]));
        (UNIT * UNIT).wrapping_sub((dot(&apart, &apart) as u32 >> 1) as i32)
    } else {
        let cosine = Real { mantissa: dot(normal, &halfway), exponent: -28 };
        cosine.times(Real { mantissa: orientation.gain << 6, exponent: -18 }).to_fixed(28)
    };
    power(cosine, exponent)
}

/// Tells most vertices that are black from the rest.
struct Filter {
    /// The half-way vector at the middle of the group, in the space of the suns' directions.
    halfway: Direction,
    /// How much a normal must face that to shine, with 12 fraction bits.
    least: i32,
}

/// A sphere that holds a group's [coarse](Positions::coarse) positions.
struct Sphere {
    center: [i32; 3],
    radius: i32,
}

impl Sphere {
    #[inline(always)]
    fn around(group: &Group) -> Self {
        if let Some(cluster) = group.cluster {
            return Self { center: each!(3, |i| i32::from(cluster.center[i]) - 0x8000), radius: cluster.radius.into() };
        }
        let Positions::Wide(positions) = group.positions else { return Self { center: [0; 3], radius: 0xffff } };
        let (mut center, mut half) = ([0; 3], [0; 3]);
        for axis in 0..3 {
            let (mut low, mut high) = (i32::MAX, i32::MIN);
            for position in positions {
                low = low.min(position[axis]);
                high = high.max(position[axis]);
                barrier();
            }
            center[axis] = (low >> 17) + (high >> 17);
            half[axis] = (high >> 17) - (low >> 17);
            barrier();
        }
        let length = make_unit(&mut half);
        Self { center, radius: (length.mantissa() >> length.scale) as i32 + 4 }
    }
}

#[inline(never)]
pub fn highlights(shading: &mut Shading) {
    let Shading { command, plan, group, material, .. } = *shading;
    let (first_channel, count) = (plan.diffuse as usize, shading.records.len());
    shading.records.channels(first_channel).for_each(|levels| *levels = [0; 3]);
    if !shading.is_lit() {
        return;
    }
    let reflects = shading.reflects_specular();
    let latest = &*shading.shared.latest;
    let orientation = &latest.orientation;
    let locator = Locator::new(&latest.placed.to_world);
    let viewer = Viewer::new(&locator, command.view, plan);
    let exponent = from_float(material.power, 16);
    let mut room = heapless::Vec::new();
    let normals = facing_normals(orientation, &group.normals, count, &mut room);
    let mut nearness = Amounts::new();

    for (light, sun) in command.view.lights.iter().filter(|light| light.directional).zip(&latest.colors.suns) {
        let color = reflects.light(fixed(&light.specular, 12));
        let brightest = (color[0].abs() | color[1].abs() | color[2].abs()) as u32;
        if brightest == 0 {
            continue;
        }
        let to_light = direction(&light.place);
        let filter = match width(brightest, exponent).filter(|_| orientation.normalize.is_set()) {
            Some(width) => Filter::new(orientation, &locator, &viewer, &Sphere::around(group), &to_light, width),
            None => Filter { halfway: sun.direction, least: 0 },
        };
        facings(&filter.halfway, &normals, count, &mut nearness);
        let mut rest = nearness.iter();
        while rest.any(|&nearness| nearness >= filter.least) {
            let at = nearness.len() - rest.len() - 1;
            let mut normal = normals.get(at);
            if dot(&normal, &sun.direction) <= 0 {
                continue;
            }
            if !orientation.is_stretched.is_set() {
                normal = orientation.world_normal(&normal);
            }
            let to_eye = viewer.direction(&locator.offset(&group.positions.coarse(at)));
            let strength = shine(orientation, &normal, &to_light, &to_eye, exponent);
            let own = group.colors.get(at).filter(|_| reflects.is_own()).unwrap_or(&[255; 4]);
            let levels =
                shading.records.channels_of(at).get_mut(first_channel..).and_then(<[u8]>::first_chunk_mut::<3>);
            let Some(levels) = levels else { continue };
            for_each!(3, |i| {
                let lit = if strength <= FULL { (color[i] * strength) >> 12 } else { times(color[i], strength) };
                brighten(&mut levels[i], lit * i32::from(own[i]));
            });
        }
    }
}

/// How far below 1 a cosine can be and still give a level, with 12 fraction bits. There is none if any can.
#[inline(always)]
fn width(brightest: u32, exponent: i32) -> Option<i32> {
    // cos^n is at most e^(-n (1 - cos)), so it gives under one level once n (1 - cos) passes ln(256 * brightest).
    let logarithm = (28 - leading_zeros(brightest) as i32).max(0) * 45_426;
    let per_exponent = inverse(Real { mantissa: exponent, exponent: 0 });
    let width = Real { mantissa: logarithm << 8, exponent: -8 }.times(per_exponent).to_fixed(12);
    (exponent > 0 && width < FULL).then_some(width)
}

impl Filter {
    #[inline(always)]
    fn new(
        orientation: &Orientation,
        locator: &Locator,
        viewer: &Viewer,
        sphere: &Sphere,
        to_light: &Direction,
        width: i32,
    ) -> Self {
        let (to_eye, distance) = match viewer {
            Viewer::Near(eye) => {
                let (to_eye, distance) = eye.look(&locator.offset(&sphere.center));
                (to_eye, Some(distance))
            }
            Viewer::Far(to_eye) => (*to_eye, None),
        };
        let mut halfway = each!(3, |i| to_light[i].wrapping_add(to_eye[i]));
        let length = make_unit(&mut halfway);
        // A move of s turns the way to the eye by about s / distance, and the half-way vector by that over the length
        // that it had.
        let turn = distance.map_or(0, |distance| {
            let length = Real { mantissa: (length.mantissa() << 14) as i32, exponent: -28 - length.scale as i32 };
            let radius =
                locator.longest_step().times(Real { mantissa: sphere.radius.min(0xffff) << 14, exponent: -14 });
            radius.times(inverse(distance.times(length))).to_fixed(12)
        });
        // A small turn lowers a cosine by at most its own size times the sine, which is well under 1 where the highlight
        // is narrow. A stored normal may also be 0.7% short.
        let slack = if width < FULL / 4 && turn < FULL / 8 { turn } else { 2 * turn.min(FULL) };
        let halfway = if orientation.is_stretched.is_set() { halfway } else { orientation.in_mesh(&halfway) };
        Self { halfway, least: FULL - width - slack - FULL / 128 }
    }
}

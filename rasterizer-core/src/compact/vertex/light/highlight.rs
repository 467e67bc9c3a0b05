//! Highlights of directional lights.
//!
//! A highlight needs three unit vectors and a power, but it covers a small part of a surface. So one half-way vector is
//! found for the whole group, and a vertex whose normal is too far from it, even allowing for its own place, is black.

use super::colors::{fixed, times};
use super::diffuse::facing_normal;
use super::world::{Locator, Orientation, Viewer, direction};
use super::{FULL, brighten};
use crate::compact::vertex::bounds::inverse;
use crate::compact::vertex::passes::Shading;
use crate::math::fixed::from_float;
use crate::math::scaled::{Real, leading_zeros};
use crate::math::unit::{Direction, Root, UNIT, dot, make_unit, power};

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
    let cosine = if orientation.normalize {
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
    /// The half-way vector at the group's first vertex, in the mesh's space.
    halfway: Direction,
    /// The least product of that with a normal that can shine. It has 28 fraction bits.
    least: i32,
    /// How much lower that is for each step of a coarse position away from the first vertex. It has 20.
    slack: i32,
}

impl Filter {
    const OPEN: Self = Self { halfway: [0; 3], least: i32::MIN, slack: 0 };

    #[inline(always)]
    fn passes(&self, normal: &Direction, position: &[i32; 3], first: &[i32; 3]) -> bool {
        let steps = (position[0] - first[0]).abs() + (position[1] - first[1]).abs() + (position[2] - first[2]).abs();
        (dot(normal, &self.halfway) >> 8) + steps * self.slack >= self.least >> 8
    }
}

#[inline(never)]
pub fn highlights(shading: &mut Shading) {
    let Shading { command, plan, group, material, .. } = *shading;
    let first_channel = plan.diffuse as usize;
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
    let first = group.positions.coarse(0);

    for (light, sun) in command.view.lights.iter().filter(|light| light.directional).zip(&latest.colors.suns) {
        let color = reflects.light(fixed(&light.specular, 12));
        let brightest = (color[0].abs() | color[1].abs() | color[2].abs()) as u32;
        if brightest == 0 {
            continue;
        }
        let to_light = direction(&light.place);
        let filter = if orientation.normalize {
            filter(orientation, &locator, &viewer, &first, &to_light, brightest, exponent)
        } else {
            Filter::OPEN
        };
        for (at, levels) in shading.records.channels::<3>(first_channel).enumerate() {
            let mut normal = facing_normal(orientation, &group.normals, at);
            if dot(&normal, &sun.direction) <= 0 {
                continue;
            }
            let position = group.positions.coarse(at);
            if !filter.passes(&normal, &position, &first) {
                continue;
            }
            if !orientation.is_stretched {
                normal = orientation.world_normal(&normal);
            }
            let to_eye = viewer.direction(&locator.offset(&position));
            let strength = shine(orientation, &normal, &to_light, &to_eye, exponent);
            let own = group.colors.get(at).filter(|_| reflects.is_own()).unwrap_or(&[255; 4]);
            for ((level, color), own) in levels.iter_mut().zip(color).zip(own) {
                let lit = if strength <= FULL { (color * strength) >> 12 } else { times(color, strength) };
                brighten(level, lit * i32::from(*own));
            }
        }
    }
}

#[inline(always)]
fn filter(
    orientation: &Orientation,
    locator: &Locator,
    viewer: &Viewer,
    first: &[i32; 3],
    to_light: &Direction,
    brightest: u32,
    exponent: i32,
) -> Filter {
    // cos^n is at most e^(-n (1 - cos)), so it gives under one level once n (1 - cos) passes ln(256 * brightest).
    let logarithm = (28 - leading_zeros(brightest) as i32).max(0) * 45_426;
    let width =
        Real { mantissa: logarithm << 8, exponent: -8 }.times(inverse(Real { mantissa: exponent, exponent: 0 }));
    let width = width.to_fixed(28);
    if exponent <= 0 || width >= UNIT * UNIT {
        return Filter::OPEN;
    }
    let (to_eye, distance) = match viewer {
        Viewer::Near(eye) => {
            let (to_eye, distance) = eye.look(&locator.offset(first));
            (to_eye, Some(distance))
        }
        Viewer::Far(to_eye) => (*to_eye, None),
    };
    let mut halfway = each!(3, |i| to_light[i].wrapping_add(to_eye[i]));
    let length: Root = make_unit(&mut halfway);
    // A move of s turns the way to the eye by about s / distance, and the half-way vector by that over the length that
    // it had. Twice as much covers moves that are not small.
    let slack = distance.map_or(0, |distance| {
        let length = Real { mantissa: (length.mantissa() << 14) as i32, exponent: -28 - length.scale as i32 };
        locator.longest_step().times(inverse(distance.times(length))).to_fixed(21).saturating_add(1)
    });
    if slack >= 1 << 12 {
        return Filter::OPEN;
    }
    Filter {
        halfway: if orientation.is_stretched { halfway } else { orientation.to_mesh(&halfway) },
        // A stored normal may be 0.7% short.
        least: UNIT * UNIT - width - (UNIT * UNIT >> 7),
        slack,
    }
}

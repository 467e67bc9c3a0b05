//! Fog at each vertex: the share of its colour that is left, or for fog at each pixel its thickness.

use super::light::{Locator, Target};
use super::passes::{Shading, ShadingPass};
use super::transform::{Linear, Plane, magnitude_of};
use crate::lanes::Scalar;
use crate::math::scaled::{Real, Vector};
use crate::math::unit::dot;
use crate::shader::{fog_line, fog_share};
use crate::state::FogSite;

pub const FOG: ShadingPass = |shading| {
    fog(shading);
    // Fog at each pixel takes a value, so u and v move into the slot, which a baked pipeline has no other need for.
    if shading.plan.pixel_fog && shading.plan.values > 1 && shading.passes.coordinates.is_none() {
        super::coordinates::packed(shading);
    }
};

/// How a vertex's distance follows from its position.
enum Distance {
    /// A weighted sum of its coarse position, shifted down, and a constant.
    Planar { weights: [i32; 3], shift: u32, constant: i32, is_signed: bool },
    /// The length of the way to the eye.
    Range(Locator, Target),
}

#[inline(never)]
fn fog(shading: &mut Shading) {
    let Shading { command, plan, group, .. } = *shading;
    let view = command.view;
    let to_world = &shading.shared.place(command, shading.instance).to_world;
    let line = fog_line(plan.state.fog, &view.fog);
    let [start, slope] = [line.start, line.slope].map(Real::from_float);

    // Distances and the start of the fog are within 2^29 in units of `2^exponent`.
    let (distance, exponent) = if plan.state.fog_site == FogSite::VertexRange {
        let locator = Locator::new(to_world);
        let eye = locator.target(&view.eye);
        (Distance::Range(locator, eye), (eye.exponent + 3).max(start.exponent + 1))
    } else {
        let plane = if plan.pixel_fog {
            Plane::from_floats(view.to_clip.row(if view.orthographic { 2 } else { 3 }))
        } else {
            let normal = Vector::from_floats(&view.backward);
            Plane { normal, constant: normal.negated().dot(&Vector::from_floats(&view.eye)) }
        };
        let Linear { terms: row, magnitude } = plane.after(to_world);
        let exponent = (magnitude - 29).max(start.exponent + 1);
        // The weights keep all the bits that fit, however far away the mesh is.
        let own = (magnitude_of(&[row[0], row[1], row[2], Real::ZERO]) - 30).min(exponent);
        let weights = each!(3, |i| (row[i].to_fixed(-own - 14) + 1) >> 1);
        let (shift, constant) = ((exponent - own).min(31) as u32, row[3].to_fixed(-exponent));
        (Distance::Planar { weights, shift, constant, is_signed: plan.pixel_fog }, exponent)
    };
    let (start, least) = (start.at(exponent), crate::math::fixed::from_float(line.least, 20));

    // With 20 fraction bits.
    let thickness = |at: usize| {
        let position = group.positions.coarse(at);
        let distance = match &distance {
            Distance::Planar { weights, shift, constant, is_signed } => {
                let depth = constant.wrapping_add(dot(weights, &position) >> shift);
                if *is_signed { depth } else { depth.wrapping_abs() }
            }
            Distance::Range(locator, eye) => eye.look(&locator.offset(&position)).1.to_fixed(-exponent),
        };
        Real { mantissa: distance.wrapping_sub(start), exponent }.times(slope).to_fixed(20).saturating_add(least)
    };
    if plan.pixel_fog {
        for (at, value) in shading.records.values(plan.values - 1).enumerate() {
            *value = thickness(at);
        }
    } else {
        for (at, [share]) in shading.records.channels(plan.varyings - plan.values - 1).enumerate() {
            *share = fog_share(plan.state.fog, Scalar(((thickness(at) >> 7) + 1) >> 1)).0 as u8;
        }
    }
}

//! A material's colours under a view's directional and ambient light, multiplied once for each draw.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::FULL;
use super::world::direction;
use crate::View;
use crate::compact::vertex::passes::Shading;
use crate::compact::vertex::shared::Flag;
use crate::math::barrier;
use crate::math::fixed::from_float;
use crate::math::scaled::product;
use crate::math::unit::Direction;
use crate::state::{ColorSource, LightingMode};

/// The brightest that a light makes a material: 32.
const BRIGHTEST: i32 = 1 << 17;

/// A directional light.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Sun {
    /// In the mesh's space, or in the world if normals are stretched.
    pub direction: Direction,
    pub color: [i32; 3],
}

/// A vertex's colour is `constant + own * scaled + diffuse light`, where `own` is the colour that the mesh gives it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Colors {
    /// Times 255, with half a level added for rounding.
    pub constant: [i32; 3],
    pub scaled: [i32; 3],
    pub count: u32,
    /// Whether the diffuse light is multiplied by the vertex's own colour. If not, the suns include the material's.
    pub diffuse_is_own: Flag,
    pub suns: [Sun; View::MAX_LIGHTS],
}

/// `value * factor`, where the factor has 12 fraction bits. It is within `BRIGHTEST`.
#[inline(never)]
pub fn times(value: i32, factor: i32) -> i32 {
    match product(value, factor) {
        ..-1 => -BRIGHTEST,
        1.. => BRIGHTEST,
        high => (high << 20 | (value.wrapping_mul(factor) as u32 >> 12) as i32).clamp(-BRIGHTEST, BRIGHTEST),
    }
}

#[inline(never)]
pub fn fixed(color: &Vec3, fraction_bits: i32) -> [i32; 3] {
    each!(3, |i| from_float(color[i], fraction_bits).clamp(-1 << 26, 1 << 26))
}

/// How a surface reflects one kind of light.
#[derive(Clone, Copy)]
pub enum Reflects<'a> {
    /// By the material's colour.
    Material(&'a Vec3),
    /// By the vertex's own, which is multiplied in later.
    Own,
    /// By the mean of the light's channels.
    Brightness,
}

impl Reflects<'_> {
    /// What it makes of light whose channels have 12 fraction bits.
    #[inline(never)]
    pub fn light(self, mut light: [i32; 3]) -> [i32; 3] {
        let mut factors = [FULL; 3];
        match self {
            Self::Material(color) => factors = fixed(color, 12),
            Self::Own => {}
            Self::Brightness => light = [product(light[0] + light[1] + light[2] + 1, 0x5555_5555); 3],
        }
        for (light, factor) in light.iter_mut().zip(factors) {
            *light = times(*light, factor);
            barrier();
        }
        light
    }

    #[inline(always)]
    pub fn is_own(self) -> bool {
        matches!(self, Self::Own)
    }
}

impl<'a> Shading<'a> {
    #[inline(never)]
    pub(super) fn reflects(&self, source: ColorSource, material: &'a Vec3) -> Reflects<'a> {
        match (self.plan.state.lighting.mode, source) {
            (LightingMode::Monochrome, _) => Reflects::Brightness,
            (_, ColorSource::Diffuse) if !self.group.colors.is_empty() => Reflects::Own,
            _ => Reflects::Material(material),
        }
    }

    #[inline(always)]
    pub(super) fn reflects_diffuse(&self) -> Reflects<'a> {
        let color: &[f32; 4] = self.material.diffuse.as_ref();
        let [rgb @ .., _] = color;
        self.reflects(self.plan.state.lighting.diffuse_source, bytemuck::must_cast_ref(rgb))
    }

    /// Monochrome lighting still has highlights of the material's colour.
    #[inline(always)]
    pub(super) fn reflects_specular(&self) -> Reflects<'a> {
        match self.reflects(self.plan.state.lighting.specular_source, &self.material.specular) {
            Reflects::Own => Reflects::Own,
            _ => Reflects::Material(&self.material.specular),
        }
    }

    /// Makes the shared orientation and colours those of this instance.
    #[inline(always)]
    pub(in crate::compact::vertex) fn orient(&mut self) {
        self.shared.place(self.command, self.instance);
        if !self.shared.latest.is_oriented.is_set() {
            self.orient_afresh();
        }
    }

    #[inline(never)]
    fn orient_afresh(&mut self) {
        let (command, normalize) = (self.command, self.plan.state.lighting.normalize);
        let latest = &mut *self.shared.latest;
        latest.is_oriented = Flag::new(true);
        latest.orientation.set(&latest.placed.mesh_to_world, command.faces.reverse_normals, normalize);
        // Unless normals are normalized, the colours include the instance's gain.
        if latest.colors_for != latest.command || !normalize {
            latest.colors_for = latest.command;
            self.multiply_colors();
        }
        let latest = &mut *self.shared.latest;
        let lights = command.view.lights.iter().filter(|light| light.directional);
        for (sun, light) in latest.colors.suns.iter_mut().zip(lights) {
            sun.direction = direction(&light.place);
            if !latest.orientation.is_stretched.is_set() {
                sun.direction = latest.orientation.in_mesh(&sun.direction);
            }
        }
    }

    #[inline(always)]
    fn multiply_colors(&mut self) {
        let (view, material, lighting) = (self.command.view, self.material, &self.plan.state.lighting);
        let diffuse = self.reflects_diffuse();
        let ambient = self.reflects(lighting.ambient_source, &material.ambient);
        let emissive = self.reflects(lighting.emissive_source, &material.emissive);
        let latest = &mut *self.shared.latest;
        let colors = &mut latest.colors;
        colors.count = 0;
        colors.diffuse_is_own = Flag::new(diffuse.is_own());

        let mut ambient_light = fixed(&view.ambient, 12);
        for (sun, light) in colors.suns.iter_mut().zip(view.lights.iter().filter(|light| light.directional)) {
            sun.color = diffuse.light(fixed(&light.diffuse, 12));
            for ((color, sum), more) in sun.color.iter_mut().zip(&mut ambient_light).zip(fixed(&light.ambient, 12)) {
                *color = times(*color, latest.orientation.gain);
                *sum += more;
                barrier();
            }
            colors.count += 1;
        }

        colors.constant = [FULL / 2; 3];
        colors.scaled = [0; 3];
        // What a surface gives off counts as the reflection of a white light, which monochrome lighting does not have.
        let glow = if lighting.mode == LightingMode::Monochrome { 0 } else { FULL };
        for (reflects, light) in [(ambient, ambient_light), (emissive, [glow; 3])] {
            let (sums, scale) = if reflects.is_own() { (&mut colors.scaled, 1) } else { (&mut colors.constant, 255) };
            for (sum, part) in sums.iter_mut().zip(reflects.light(light)) {
                *sum += part * scale;
                barrier();
            }
            barrier();
        }
    }
}

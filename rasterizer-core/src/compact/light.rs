//! Ambient and directional light in integers, for packed vertices.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::slot::VertexMut;
use crate::View;
use crate::math::barrier;
use crate::record::Plan;
use crate::shader::{Instance, Material, brightness};
use crate::state::{ColorSource, LightingMode};

const MAX_LIGHTS: usize = 3;

pub fn suits(view: &View) -> bool {
    view.lights.len() <= MAX_LIGHTS && view.lights.iter().all(|light| light.directional)
}

/// Rounded down. It runs a few times for an instance, so it is written to be small.
#[inline(never)]
pub fn square_root(n: u32) -> u32 {
    (0..16).rev().fold(0, |root, bit| {
        barrier();
        let tried = root | 1 << bit;
        if tried * tried <= n { tried } else { root }
    })
}

/// Colours are in 1/4096 of full brightness.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lights {
    /// Each light's direction in the mesh's space, such that a stored normal gives 20 fraction bits, and its colour.
    lights: [[[i32; 3]; 2]; MAX_LIGHTS],
    count: u32,
    ambient: [i32; 3],
    emissive: [i32; 3],
    /// The material's colours, or for `VertexColor` its diffuse one alone.
    diffuse_material: [i32; 4],
    ambient_material: [i32; 3],
    /// Whether normals must be measured one by one, and the matrix for that, with 14 fraction bits.
    stretched: u32,
    stretch: [[i16; 4]; 3],
}

/// One white light, scaled to give levels with 12 fraction bits.
pub struct Single {
    direction: [i32; 3],
    ambient: i32,
}

impl Single {
    #[inline(always)]
    pub fn level(&self, normal: &[i8; 3]) -> u8 {
        let [x, y, z] = each!(3, |i| self.direction[i].wrapping_mul(normal[i].into()));
        (self.ambient.wrapping_add(x.wrapping_add(y).wrapping_add(z).max(0)) >> 12).clamp(0, 255) as u8
    }
}

#[inline(never)]
fn fixed(vector: Vec3, one: f32) -> [i32; 3] {
    (vector * one).to_array().map(|part| (part as i32).clamp(-1 << 17, 1 << 17))
}

impl Lights {
    #[inline(never)]
    pub fn new(plan: &Plan, material: &Material, instance: &Instance) -> Self {
        let (view, lighting, mut this) = (instance.view, &plan.state.lighting, Self::zeroed());
        let [r, g, b] = fixed(material.diffuse.truncate(), 4096.0);
        this.diffuse_material = [r, g, b, ((material.diffuse.w * 4096.0) as i32).clamp(0, 1 << 17)];
        if !matches!(lighting.mode, LightingMode::Monochrome | LightingMode::Color) {
            return this;
        }
        let color = |color| {
            fixed(
                if lighting.mode == LightingMode::Monochrome { Vec3::splat(brightness(color)) } else { color },
                4096.0,
            )
        };
        let mut normals = instance.normal_to_world;
        if lighting.normalize {
            let axes = [normals.x_axis, normals.y_axis, normals.z_axis];
            let (mut longest, mut shortest, mut skew) = (0.0f32, f32::INFINITY, 0.0f32);
            for (at, axis) in axes.iter().enumerate() {
                let square = axis.length_squared();
                (longest, shortest) = (longest.max(square), shortest.min(square));
                skew = skew.max(axis.dot(axes[if at == 2 { 0 } else { at + 1 }]).abs());
                barrier();
            }
            normals *= 1.0 / libm::sqrtf(longest);
            this.stretched = (longest - shortest + skew > longest * 0.002).into();
            for at in 0..if this.stretched == 0 { 0 } else { 3 } {
                let [x, y, z] = fixed(normals.row(at), 16384.0);
                this.stretch[at] = [x as i16, y as i16, z as i16, 0];
            }
        }
        let mut ambient = view.ambient;
        for (to, light) in this.lights.iter_mut().zip(view.lights) {
            *to = [fixed(normals.transpose() * light.place, (1 << 20) as f32 / 127.0), color(light.diffuse)];
            (ambient, this.count) = (ambient + light.ambient, this.count + 1);
        }
        Self {
            ambient: color(ambient),
            emissive: fixed(material.emissive, 4096.0),
            ambient_material: fixed(material.ambient, 4096.0),
            ..this
        }
    }

    /// For monochrome lighting, if there is one light and normals need no measuring.
    #[inline(always)]
    pub fn single(&self) -> Option<Single> {
        let [direction, [color, ..]] = self.lights[0];
        let usual = self.count == 1 && self.stretched == 0 && (0..=1 << 14).contains(&color);
        let direction = each!(3, |i| (direction[i].wrapping_mul(color) >> 12).wrapping_mul(255) >> 8);
        usual.then_some(Single { direction, ambient: self.ambient[0] * 255 + 2048 })
    }

    /// The length of a stretched normal, with 12 fraction bits.
    #[inline(never)]
    fn length(&self, normal: [i32; 3]) -> i32 {
        let parts = self.stretch.map(|row| (0..3).map(|i| i32::from(row[i]) * normal[i]).sum::<i32>() / (127 * 4));
        square_root(parts.iter().fold(0u32, |sum, part| sum.saturating_add(part.unsigned_abs().pow(2)))).max(1) as i32
    }

    /// The diffuse light that reaches a vertex.
    #[inline(always)]
    fn diffuse(&self, normal: [i8; 3]) -> [i32; 3] {
        let (normal, mut sum) = (each!(3, |i| i32::from(normal[i])), [0i32; 3]);
        let length = if self.stretched == 0 { None } else { Some(self.length(normal)) };
        for [direction, color] in self.lights.iter().take(self.count as usize) {
            let facing = ((direction[0] * normal[0] + direction[1] * normal[1] + direction[2] * normal[2]) >> 8).max(0);
            let facing = length.map_or(facing, |length| (facing << 12) / length);
            sum = each!(3, |i| sum[i].wrapping_add(facing.wrapping_mul(color[i]) >> 12));
        }
        sum
    }

    /// Sets a vertex's diffuse channels. `color` is the mesh's own, if it has any.
    #[inline(always)]
    pub fn shade(&self, plan: &Plan, normal: [i8; 3], color: Option<[u8; 4]>, to: &mut VertexMut) {
        let lighting = &plan.state.lighting;
        let own = color.map(|color| each!(4, |i| (i32::from(color[i]) * 4112 + 128) >> 8));
        let times = |a: i32, b: i32| a.wrapping_mul(b) >> 12;
        let levels = match lighting.mode {
            LightingMode::Unlit => return,
            LightingMode::VertexColor => {
                each!(4, |i| times(own.map_or(4096, |own| own[i]), self.diffuse_material[i]))
            }
            LightingMode::Monochrome => [self.ambient[0].wrapping_add(self.diffuse(normal)[0]); 4],
            LightingMode::Color => {
                let from = |source| own.filter(|_| source == ColorSource::Diffuse);
                let (light, diffuse) =
                    (self.diffuse(normal), from(lighting.diffuse_source).unwrap_or(self.diffuse_material));
                let [r, g, b] = each!(3, |i| {
                    let ambient = from(lighting.ambient_source).map_or(self.ambient_material[i], |own| own[i]);
                    self.emissive[i] + times(ambient, self.ambient[i]) + times(diffuse[i], light[i])
                });
                [r, g, b, diffuse[3]]
            }
        };
        for (at, level) in levels.into_iter().enumerate().take(plan.diffuse as usize) {
            to.set_channel(
                plan,
                plan.values + at,
                ((level.wrapping_mul(255).wrapping_add(2048)) >> 12).clamp(0, 255) as u8,
            );
        }
    }
}

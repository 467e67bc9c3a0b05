//! Ambient and directional light in integers, for packed vertices.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::View;
use crate::compact::projected::VertexMut;
use crate::math::{barrier, small};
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
    /// Whether normals must be measured one by one, and the columns of the matrix for that, with 14 fraction bits.
    stretched: u32,
    stretch: [[i32; 3]; 3],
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

/// Sets each of `to` to a part of `from`, times `one`.
#[inline(never)]
fn fix(to: &mut [i32], from: &[f32], one: f32) {
    for (to, part) in to.iter_mut().zip(from) {
        *to = ((part * one) as i32).clamp(-1 << 17, 1 << 17);
        barrier();
    }
}

impl Lights {
    /// Fills in zeros.
    #[inline(never)]
    pub fn set(&mut self, plan: &Plan, material: &Material, instance: &Instance) {
        let (view, lighting) = (instance.view, &plan.state.lighting);
        fix(&mut self.diffuse_material, material.diffuse.as_ref(), 4096.0);
        self.diffuse_material[3] = self.diffuse_material[3].max(0);
        if !matches!(lighting.mode, LightingMode::Monochrome | LightingMode::Color) {
            return;
        }
        let fix_color = |to: &mut [i32; 3], color: &Vec3| {
            let color =
                if lighting.mode == LightingMode::Monochrome { Vec3::splat(brightness(*color)) } else { *color };
            fix(to, color.as_ref(), 4096.0)
        };
        let (axes, mut scale) = (bytemuck::must_cast_ref::<_, [Vec3; 3]>(&instance.normal_to_world), 1.0);
        if lighting.normalize {
            // Floats that are not negative compare as their bits do.
            let (mut longest, mut shortest, mut skew) = (0, u32::MAX, 0);
            for (at, axis) in axes.iter().enumerate() {
                let square = small::dot(axis, axis).to_bits();
                (longest, shortest) = (longest.max(square), shortest.min(square));
                skew = skew.max(small::dot(axis, &axes[if at == 2 { 0 } else { at + 1 }]).abs().to_bits());
                barrier();
            }
            let [longest, shortest, skew] = [longest, shortest, skew].map(f32::from_bits);
            scale = small::inverse_root(longest);
            self.stretched = (longest - shortest + skew > longest * 0.002).into();
            for (to, axis) in self.stretch.iter_mut().zip(axes).filter(|_| self.stretched != 0) {
                fix(to, axis.as_ref(), scale * 16384.0);
            }
        }
        let mut ambient = view.ambient;
        for ([direction, color], light) in self.lights.iter_mut().zip(view.lights) {
            fix(direction, &each!(3, |i| small::dot(&axes[i], &light.place)), scale * ((1 << 20) as f32 / 127.0));
            fix_color(color, &light.diffuse);
            (ambient, self.count) = (ambient + light.ambient, self.count + 1);
        }
        fix_color(&mut self.ambient, &ambient);
        fix(&mut self.emissive, material.emissive.as_ref(), 4096.0);
        fix(&mut self.ambient_material, material.ambient.as_ref(), 4096.0);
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
        let square = (0..3).fold(0u32, |sum, row| {
            let part = (0..3).map(|i| self.stretch[i][row] * normal[i]).sum::<i32>();
            barrier();
            sum.saturating_add((part.unsigned_abs() >> 9).min(0xffff).pow(2))
        });
        // A stored normal is 127 long, and not 128.
        ((square_root(square) * 129) >> 7).max(1) as i32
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

//! What all groups of one instance share. It is worked out in floats, so it is kept while there is room.

use bytemuck::{Pod, Zeroable};

use super::light::{self, Lights};
use super::transform::Transform;
use crate::compact::cache::Pass;
use crate::compact::cache::Rows;
use crate::input::Eye;
use crate::primitive::Extent;
use crate::shader::Instance;
use crate::{Cluster, Rect};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Context {
    pub transform: Transform,
    eye: Eye,
    pub lights: Lights,
    pub has_transform: u8,
    has_eye: u8,
    pub has_lights: u8,
    unused: u8,
}

impl Context {
    pub const WORDS: usize = size_of::<Self>() / 4;

    /// Fills in zeros for an instance, and returns the pixels that the instance can touch.
    #[inline(never)]
    pub fn prepare(&mut self, pass: &Pass, index: u32) -> Rect {
        let Pass { command, plan, mapping, .. } = *pass;
        let mesh = command.draw.mesh;
        if !command.rigid {
            return command.bounds;
        }
        let instance = Instance::new(command, index, plan.needs_normals && mesh.packed.is_some());
        let to_guard = mapping.after(&instance.to_clip);
        let pixels = match &mesh.bounds {
            Some(bounds) => Extent::of_box(&to_guard, *bounds).pixels(mapping, command.bounds),
            None => command.bounds,
        };
        if pixels.area() == 0 || mesh.packed.is_none() && mesh.clusters().is_none() {
            return pixels;
        }
        let from_grid = mesh.grid.before(&to_guard);
        let eye = Eye::homogeneous(&from_grid);
        if !self.transform.set(&from_grid, &eye, mapping) {
            return Rect::default();
        }
        self.has_transform = 1;
        if let Some(eye) = Eye::new(eye, command.faces) {
            (self.eye, self.has_eye) = (eye, 1);
        }
        let packed_alone = mesh.packed.is_some() && mesh.more_streams.is_empty();
        if let (true, Some(material)) =
            (plan.simple_vertices && packed_alone && light::suits(command.view), pass.material)
        {
            self.lights.set(plan, material, &instance);
            self.has_lights = 1;
        }
        pixels
    }

    /// The rows of `within` that a cluster can touch.
    #[inline(never)]
    pub fn rows(&self, cluster: &Cluster, within: &Rect) -> Rows {
        if self.has_eye != 0 && cluster.faces_away(&self.eye) {
            Rows::NONE
        } else if self.has_transform != 0 {
            self.transform.rows(cluster, within)
        } else {
            Rows::of(*within)
        }
    }
}

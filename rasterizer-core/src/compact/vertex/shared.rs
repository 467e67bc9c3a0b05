//! What the groups of a view, a draw or an instance have in common, in integers.
//!
//! A frame keeps this for the latest of each only, and works it out again when another comes. So an instance that waits
//! for a later tile holds no more than its small [`Context`](super::Context), and lights are only prepared for an
//! instance that has a vertex to shade.

use bytemuck::{Pod, Zeroable};

use super::bounds::Cuboid;
use super::light::{Colors, Orientation};
use super::skin::{Joint, SkinSpace};
use super::space::{Affine, Space, is_identity};
use super::transform::Projection;
use crate::math::cast_mut;
use crate::math::scaled::Vector;
use crate::primitive::Mapping;
use crate::record::{Placement, Plan};

/// An address that is only compared. It takes the same words on every CPU, so that sizes of memory do too.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Address([u32; 2]);

impl Address {
    #[inline(always)]
    pub fn of<T>(pointer: *const T) -> Self {
        Self(bytemuck::must_cast(pointer.addr() as u64))
    }
}

impl PartialEq for Address {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] && self.0[1] == other.0[1]
    }
}

/// A `bool` that can lie in the renderer's words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Flag(u32);

impl Flag {
    inlined! {
        pub fn new(is_set: bool) -> Self { Self(is_set.into()) }
        pub fn is_set(self) -> bool { self.0 != 0 }
    }
}

/// An instance in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    pub space: Space,
    /// The part of `space` that the mesh fills.
    pub filled: Cuboid,
    /// The matrix from the mesh's own space to the world.
    pub mesh_to_world: [Vector; 3],
    /// From positions in `space`.
    pub to_world: Affine,
}

/// Each part follows the key that says what it is for. A frame borrows its views and commands, so their addresses tell
/// them apart.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Latest {
    pub(super) command: Address,
    instance: u32,
    /// The command that `colors` is for, or 0.
    pub(super) colors_for: Address,
    /// Whether `orientation` and the directions of the lights are those of `instance`.
    pub(super) is_oriented: Flag,
    view: Address,
    /// Besides the view, a projection depends only on where the centres of pixels are.
    pixel_center: u32,
    pub(super) orientation: Orientation,
    pub(super) colors: Colors,
    projection: Projection,
    pub(super) placed: Placed,
    pub(super) skin: SkinSpace,
}

/// The vertex stage's memory for one frame.
pub struct Shared<'a> {
    pub(super) latest: &'a mut Latest,
    /// The first joints of the latest skin. Any others are converted each time that a vertex needs them.
    pub(super) joints: &'a mut [Joint],
}

impl<'a> Shared<'a> {
    /// `latest` starts as zeros, and `words` may be empty.
    #[inline(always)]
    pub fn new(latest: &'a mut Latest, words: &'a mut [i32]) -> Self {
        // Most frames have no skin, and a Cortex-M0 would divide to cast nothing.
        Self { latest, joints: if words.is_empty() { &mut [] } else { cast_mut(words) } }
    }

    /// The words that hold `joints` joints, or as many as fit in `room` words.
    #[inline(always)]
    pub fn joint_words(joints: usize, room: usize) -> usize {
        const WORDS: usize = size_of::<Joint>() / 4;
        // A shift is near enough, and spares a Cortex-M0 a division.
        joints.min(256).min(room / WORDS.next_power_of_two()) * WORDS
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Shared<'_> {
        Shared { latest: self.latest, joints: self.joints }
    }

    #[inline(always)]
    pub(super) fn projection(&mut self, command: &Placement, plan: &Plan, mapping: &Mapping) -> &Projection {
        let (view, pixel_center) = (Address::of(command.view), plan.state.rasterizer.pixel_center as u32);
        if self.latest.view != view || self.latest.pixel_center != pixel_center {
            self.latest.view = view;
            self.latest.pixel_center = pixel_center;
            self.latest.projection.set(&command.view.to_clip, mapping);
        }
        &self.latest.projection
    }

    /// The projection that was last asked for.
    #[inline(always)]
    pub(super) fn latest_projection(&self) -> &Projection {
        &self.latest.projection
    }

    #[inline(always)]
    pub(super) fn place(&mut self, command: &Placement, instance: u32) -> &Placed {
        if self.latest.command != Address::of(command) || self.latest.instance != instance {
            self.place_afresh(command, instance);
        }
        &self.latest.placed
    }

    #[inline(never)]
    fn place_afresh(&mut self, command: &Placement, instance: u32) {
        let (draw, key) = (&command.draw, Address::of(command));
        if self.latest.command != key {
            let space = match command.route.wide {
                Some(source) => (source.space)(draw, self),
                None => Space::of_grid(&draw.mesh.grid),
            };
            let placed = &mut self.latest.placed;
            placed.space = space;
            placed.filled = match draw.mesh.bounds.as_ref().filter(|_| command.rigid) {
                Some(corners) => Cuboid::around(&space, &each!(2, |end| Vector::from_floats(&corners[end]))),
                None => Cuboid::WHOLE,
            };
        }
        self.latest.command = key;
        self.latest.instance = instance;
        self.latest.is_oriented = Flag::new(false);
        let Placed { space, mesh_to_world, to_world, .. } = &mut self.latest.placed;
        let own = draw.instances.get(instance as usize);
        if own.is_some() && !is_identity(&draw.world) {
            to_world.set(&draw.world);
            let world = *to_world;
            to_world.set(own.unwrap_or(&draw.world));
            to_world.then(&world);
        } else {
            to_world.set(own.unwrap_or(&draw.world));
        }
        *mesh_to_world = to_world.columns;
        to_world.take(space);
    }
}

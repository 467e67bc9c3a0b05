//! The camera and lights that a model is shown with.

use glam::{Affine3, Vec3};

use super::bounds::transformed;
use super::{Camera, NodeId, Scene};
use crate::asset::{Asset, format};
use crate::math::small;
use crate::shader::Light;
use crate::{Error, Profile, View};

const AMBIENT: f32 = 0.25;
const KEY_LIGHT: f32 = 0.75;
/// In camera space: from just above the viewer's left shoulder.
const TOWARDS_KEY_LIGHT: Vec3 = Vec3::new(-2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);

/// The camera and lights that `tilebeam render` shows a model with, so that firmware can draw the same picture.
///
/// It takes the file's first camera, or else a [fitted](Camera::fitted) one. It takes the file's first `LIGHTS`
/// lights, or else one that is fixed to the camera. Ambient light is 0.25.
#[derive(Clone, Debug)]
pub struct Studio<const LIGHTS: usize = 8> {
    camera: Camera,
    aspect: f32,
    lights: [Light; LIGHTS],
    /// How many of the lights are the file's.
    own_lights: usize,
}

impl<const LIGHTS: usize> Studio<LIGHTS> {
    /// For an asset's rest pose, on a target `aspect` times as wide as high.
    pub fn new(asset: Asset, aspect: f32) -> Self {
        Self::with_lights(camera_of(asset, aspect), aspect, asset.lights().iter().map(|record| light(&asset, record)))
    }

    /// For the model that was added to `scene` as `root`, with its camera and lights where their nodes are now. A
    /// fitted camera takes in all of its clips, and so stays still.
    ///
    /// # Errors
    /// If `root` holds no model.
    pub fn posed<P: Profile>(scene: &mut Scene<P>, root: NodeId, aspect: f32) -> Result<Self, Error> {
        let found = scene.world(root).zip(scene.model(root.0));
        let (placement, model) = found.ok_or(Error::State("a studio needs the node that a model was added as"))?;
        let world_of = |node| scene.world_in_model(root.0, node);
        let camera = posed_camera(&model.asset, &placement, &world_of, aspect);
        let moved = |record| posed_light(&model.asset, record, &world_of);
        Ok(Self::with_lights(camera, aspect, model.asset.lights().iter().map(moved)))
    }

    fn with_lights(camera: Camera, aspect: f32, own: impl Iterator<Item = Light>) -> Self {
        let mut studio =
            Self { camera, aspect, lights: [Light::sun(Vec3::Z, Vec3::splat(KEY_LIGHT)); LIGHTS], own_lights: 0 };
        for (slot, light) in studio.lights.iter_mut().zip(own) {
            *slot = light;
            studio.own_lights += 1;
        }
        studio.set_camera(camera);
        studio
    }

    /// Its camera.
    pub const fn camera(&self) -> Camera {
        self.camera
    }

    /// Looks through another camera. A light that is fixed to the camera moves with it.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
        if let (0, Some(key)) = (self.own_lights, self.lights.first_mut()) {
            key.place = towards_key_light(&camera);
        }
    }

    /// The view to record with.
    pub fn view(&self) -> View<'_> {
        let lights = self.lights.get(..self.own_lights.max(1)).unwrap_or_default();
        self.camera.view(self.aspect).with_lights(lights).with_ambient(Vec3::splat(AMBIENT))
    }
}

#[inline(never)]
fn towards_key_light(camera: &Camera) -> Vec3 {
    small::turn(&super::camera::axes_of(&camera.rotation), &TOWARDS_KEY_LIGHT)
}

#[inline(never)]
fn camera_of(asset: Asset, aspect: f32) -> Camera {
    match asset.cameras().first() {
        Some(record) => Camera::from_record(record).with_depth_fitted_to(asset.bounds()),
        None => Camera::fitted(asset.bounds(), aspect),
    }
}

/// `placement` is the model's place in the world, and `world_of` gives that of each of its nodes.
#[inline(never)]
fn posed_camera(asset: &Asset, placement: &Affine3, world_of: &dyn Fn(u32) -> Affine3, aspect: f32) -> Camera {
    let reach = transformed(placement, asset.reach());
    let Some(record) = asset.camera_at(0) else { return Camera::fitted(reach, aspect) };
    let world = world_of(record.node);
    let lens = Camera::from_record(record).lens;
    Camera::from_axes(world.translation, world.z_axis, world.y_axis, lens).with_depth_fitted_to(reach)
}

#[inline(never)]
fn posed_light(asset: &Asset, record: &format::Light, world_of: &dyn Fn(u32) -> Affine3) -> Light {
    let world = world_of(record.node);
    let direction = -small::unit_or(world.z_axis, Vec3::Z);
    light(asset, &format::Light { position: world.translation, direction, ..*record })
}

#[inline(always)]
fn light(asset: &Asset, record: &format::Light) -> Light {
    match asset.local_light.filter(|_| record.kind != format::Light::DIRECTIONAL) {
        Some(local_light) => local_light(record),
        None => Light::sun(-record.direction, record.color),
    }
}

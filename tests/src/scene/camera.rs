//! The camera and the lights.

use glam::{Affine3, Mat4, Vec3, Vec4};
use tilebeam_core::{Fog, Rect};

/// A view. By default, positions are already in clip space.
#[derive(Clone, Debug, Default)]
pub struct Camera {
    /// From the world to camera space.
    pub view: Affine3,
    /// From camera space to clip space.
    pub projection: Mat4,
    /// The viewport, if not the whole target.
    pub viewport: Option<Window>,
    /// The scissor rectangle.
    pub scissor: Option<Rect>,
    /// The user clip plane, in world space.
    pub clip_plane: Option<Vec4>,
    /// The lights, in world space.
    pub lamps: Vec<Lamp>,
    /// The global ambient light.
    pub ambient: Vec3,
    /// The fog's colour and distances.
    pub fog: Fog,
}

/// A viewport.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Its top left, in pixels.
    pub corner: [f32; 2],
    /// Its width and height.
    pub size: [f32; 2],
    /// The depths of the near and far planes.
    pub depths: [f32; 2],
}

impl Window {
    /// A viewport with depths from 0 to 1.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { corner: [x, y], size: [width, height], depths: [0.0, 1.0] }
    }
}

/// A Direct3D 9 light.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    /// Where it is; `None` for a directional light.
    pub position: Option<Vec3>,
    /// The way that a directional or spot light shines.
    pub direction: Vec3,
    /// The cones of a spot light.
    pub spot: Option<Spot>,
    /// Its diffuse colour.
    pub diffuse: Vec3,
    /// Its specular colour.
    pub specular: Vec3,
    /// Its ambient colour.
    pub ambient: Vec3,
    /// How far it reaches.
    pub range: f32,
    /// The constant, linear and quadratic terms that divide it.
    pub attenuation: [f32; 3],
}

/// The cones of a spot light.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// The whole inner angle.
    pub theta: f32,
    /// The whole outer angle.
    pub phi: f32,
    /// The power between them.
    pub falloff: f32,
}

impl Lamp {
    /// A light that shines along `direction` everywhere.
    pub fn directional(direction: Vec3, color: Vec3) -> Self {
        Self { position: None, direction, ..Self::point(Vec3::ZERO, color) }
    }

    /// A light that shines every way from `position`, undimmed.
    pub fn point(position: Vec3, color: Vec3) -> Self {
        Self {
            position: Some(position),
            direction: Vec3::Z,
            spot: None,
            diffuse: color,
            specular: color,
            ambient: Vec3::ZERO,
            range: f32::INFINITY,
            attenuation: [1.0, 0.0, 0.0],
        }
    }
}

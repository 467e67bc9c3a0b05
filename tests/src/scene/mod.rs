//! A frame as plain, owned data, which both rasterizers can read.

mod camera;
mod deformation;
mod geometry;
mod image;
mod packing;

pub use camera::{Camera, Lamp, Spot, Window};
pub use deformation::Deformation;
pub use geometry::{CUT, Geometry, Vertex};
pub use image::{Image, Layout};
pub use packing::Packing;

use glam::{Affine3, Mat4};
use tilebeam_core::shader::{Material, Stages};
use tilebeam_core::state::{Sampler, State};
use tilebeam_core::{Rect, Rgba8, Samples};

/// A target, which starts opaque black, and what is done to it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Width and height.
    pub size: [u16; 2],
    /// Samples in a pixel.
    pub samples: Samples,
    /// Whether the target has stencil.
    pub stencil: bool,
    /// Clears and draws, in order.
    pub steps: Vec<Step>,
}

/// One command.
#[derive(Clone, Debug)]
pub enum Step {
    /// A clear.
    Clear(Wipe),
    /// A draw.
    Draw(Box<Call>),
}

/// The values that a clear writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wipe {
    /// The colour, if that is cleared.
    pub color: Option<Rgba8>,
    /// The depth, if that is cleared.
    pub depth: Option<f32>,
    /// The stencil value, if that is cleared.
    pub stencil: Option<u8>,
    /// The pixels, if not all.
    pub area: Option<Rect>,
}

/// A draw through the fixed-function pipeline.
#[derive(Clone, Debug)]
pub struct Call {
    /// The state of every stage.
    pub state: State,
    /// What is drawn.
    pub geometry: Geometry,
    /// From where it is seen.
    pub camera: Camera,
    /// The material, without its texture transforms.
    pub material: Material<'static>,
    /// One matrix for each stage.
    pub texture_transforms: [Mat4; 4],
    /// The texture stages' constants.
    pub constants: Stages,
    /// One texture for each unit.
    pub textures: [Option<Image>; 4],
    /// The blend constant.
    pub blend_constant: Rgba8,
    /// The stencil reference.
    pub stencil_reference: u8,
    /// From the mesh's space to the world.
    pub world: Affine3,
    /// One transform for each instance, applied before `world`.
    pub instances: Option<Vec<Affine3>>,
    /// The joints that skin it.
    pub joints: Vec<Affine3>,
    /// The first index and the number of indices, if not all.
    pub range: Option<[u32; 2]>,
    /// Added to each index.
    pub base_vertex: i32,
    /// Whether front and back are swapped.
    pub flipped: bool,
}

impl Scene {
    /// An empty frame with one sample in a pixel, and stencil.
    pub fn new(width: u16, height: u16) -> Self {
        Self { size: [width, height], samples: Samples::One, stencil: true, steps: Vec::new() }
    }

    /// Sets the samples in a pixel.
    pub fn with_samples(self, samples: Samples) -> Self {
        Self { samples, ..self }
    }

    /// Adds a clear.
    pub fn wipe(mut self, wipe: Wipe) -> Self {
        self.steps.push(Step::Clear(wipe));
        self
    }

    /// Adds a clear of every pixel's colour.
    pub fn clear(self, color: Rgba8) -> Self {
        self.wipe(Wipe { color: Some(color), ..Wipe::default() })
    }

    /// Adds a draw.
    pub fn draw(mut self, call: Call) -> Self {
        self.steps.push(Step::Draw(Box::new(call)));
        self
    }

    /// Its draws.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.steps.iter().filter_map(|step| if let Step::Draw(call) = step { Some(&**call) } else { None })
    }
}

impl Call {
    /// The whole of `geometry` in a white material, with no camera.
    pub fn new(state: State, geometry: impl Into<Geometry>) -> Self {
        Self {
            state,
            geometry: geometry.into(),
            camera: Camera::default(),
            material: Material::DEFAULT,
            texture_transforms: [Mat4::IDENTITY; 4],
            constants: Stages::DEFAULT,
            textures: [const { None }; 4],
            blend_constant: Rgba8::WHITE,
            stencil_reference: 0,
            world: Affine3::IDENTITY,
            instances: None,
            joints: Vec::new(),
            range: None,
            base_vertex: 0,
            flipped: false,
        }
    }

    /// The same call after `change`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Multiplies it by `image`, in unit 0.
    pub fn textured(mut self, sampler: Sampler, image: Image) -> Self {
        self.state = self.state.textured(sampler);
        self.state.stages[0] = self.state.stages[0].map(|stage| stage.with_dimensions(image.dimensions(&sampler)));
        self.textures[0] = Some(image);
        self
    }
}

//! Building small models of quads and boxes, and drawing them in Compact.

use glam::camera::rh::proj::directx;
use glam::{Affine3, Vec3};
use serde_json::{Value, json};
use tilebeam_bake::Baked;
use tilebeam_core::scene::{Needs, Node, Scene, Scratch};
use tilebeam_core::state::State;
use tilebeam_core::{Command, CommandList, Compact, CompactRenderer, Rect, Rgba8, Statistics, Target, View};

use crate::document::Document;

pub const SIDE: usize = 64;
pub const RED: Rgba8 = Rgba8::new(255, 0, 0, 255);
pub const GREEN: Rgba8 = Rgba8::new(0, 255, 0, 255);
pub const BLUE: Rgba8 = Rgba8::new(0, 0, 255, 255);

pub type Triangles = Vec<[f32; 3]>;

/// A rectangle that faces the side from which `across` turns counter-clockwise into `up`.
pub fn quad(center: Vec3, across: Vec3, up: Vec3) -> Triangles {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    corners.map(|[x, y]| (center + across * x + up * y).to_array()).to_vec()
}

/// A square of side 2 that faces +Z.
pub fn square(center: [f32; 3]) -> Triangles {
    quad(center.into(), Vec3::X, Vec3::Y)
}

/// A cube that reaches `half` from its centre. With a negative one it is inside out.
pub fn cube(center: [f32; 3], half: f32) -> Triangles {
    let face = |number: usize| {
        let sign = if number < 3 { half } else { -half };
        let [out, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(number + step) % 3]);
        quad(Vec3::from(center) + out * sign, across * sign, up * half)
    };
    (0..6).flat_map(face).collect()
}

impl Document {
    pub fn unlit(&mut self, color: Rgba8) -> usize {
        let factor = color.to_vec4().to_array();
        let material =
            json!({"pbrMetallicRoughness": {"baseColorFactor": factor}, "extensions": {"KHR_materials_unlit": {}}});
        self.add("materials", material)
    }

    /// A mesh with a primitive for each material and list of triangles.
    pub fn mesh_of(&mut self, primitives: &[(usize, Triangles)]) -> usize {
        let primitive = |(material, corners): &(usize, Triangles)| json!({"attributes": {"POSITION": self.floats(corners)}, "material": material});
        let primitives: Vec<Value> = primitives.iter().map(primitive).collect();
        self.add("meshes", json!({"primitives": primitives}))
    }

    pub fn place(&mut self, mesh: usize, translation: [f32; 3]) -> usize {
        self.add("nodes", json!({"mesh": mesh, "translation": translation}))
    }
}

/// A view of the origin, with a field of 90 degrees and its near plane 1 away.
pub fn view_from(eye: [f32; 3]) -> View<'static> {
    let eye = Vec3::from(eye);
    let back = eye.normalize_or(Vec3::Z);
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let to_camera = Affine3::from_cols(right, back.cross(right), back, eye).inverse();
    View::new(to_camera, directx::perspective(std::f32::consts::FRAC_PI_2, 1.0, 1.0, 100.0)).with_ambient(Vec3::ONE)
}

/// How a model is recorded.
#[derive(Clone, Copy)]
pub enum Way<'a> {
    RestPose(Affine3),
    /// In a scene, once that has been changed.
    Scene(&'a dyn Fn(&mut Scene<Compact<Rgba8>>)),
}

pub const BOTH_WAYS: [Way; 2] = [Way::RestPose(Affine3::IDENTITY), Way::Scene(&|_| {})];

pub struct Frame {
    pub pixels: Vec<Rgba8>,
    pub draws: usize,
    pub statistics: Statistics,
}

impl Frame {
    pub fn middle(&self) -> Rgba8 {
        self.pixels[SIDE * SIDE / 2 + SIDE / 2]
    }

    pub fn count(&self, color: Rgba8) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == color).count()
    }

    pub fn differences(&self, other: &Self) -> usize {
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| a != b).count()
    }
}

/// What to draw a model with.
#[derive(Clone, Copy)]
pub struct Rig {
    pub target: Target,
    pub cache_bytes: usize,
    pub adjust: fn(State) -> State,
}

pub const RIG: Rig =
    Rig { target: Target::new(SIDE as u16, SIDE as u16).with_bands(8), cache_bytes: 1 << 16, adjust: |state| state };

impl Rig {
    pub fn draw(&self, baked: &Baked, view: &View, way: Way) -> Frame {
        baked.with_model(self.adjust, |model| {
            let needs = Needs::of_model(&model.asset());
            let mut nodes = vec![Node::EMPTY; needs.nodes];
            let mut weights = vec![0.0; needs.weights];
            let mut words = vec![0; needs.words];
            let mut meshes = vec![Scratch::MESH; needs.meshes];
            let mut commands = vec![Command::EMPTY; 1 + needs.commands];
            let mut list = CommandList::new(self.target, &mut commands).unwrap();
            list.clear(Rgba8::BLACK).unwrap();
            match way {
                Way::RestPose(world) => model.record_at(&mut list, view, world).unwrap(),
                Way::Scene(change) => {
                    let mut scene = Scene::new(&mut nodes).with_weights(&mut weights);
                    scene.add_model(None, model).unwrap();
                    change(&mut scene);
                    scene.record(&mut list, view, Scratch::new(&mut words).with_meshes(&mut meshes)).unwrap();
                }
            }
            let mut pixels = vec![Rgba8::BLACK; SIDE * SIDE];
            let mut keep = |tile: Rect, drawn: &[Rgba8]| {
                for (y, row) in (usize::from(tile.y)..).zip(drawn.chunks(tile.width.into())) {
                    pixels[y * SIDE + usize::from(tile.x)..][..row.len()].copy_from_slice(row);
                }
            };
            let mut memory = vec![0; CompactRenderer::<Rgba8>::memory_words(self.target, self.cache_bytes)];
            let statistics = CompactRenderer::<Rgba8>::new(&mut memory).render_tiles(&list, &mut keep).unwrap();
            Frame { pixels, draws: list.len() - 1, statistics }
        })
    }
}

//! Things to draw.

use tilebeam_core::glam::camera::lh::{proj::directx::perspective, view::look_at_affine3};
use tilebeam_core::glam::{Affine3, Quat, Vec3, vec3, vec4};
use tilebeam_core::shader::{Light, Material};
use tilebeam_core::shapes::Shape;
use tilebeam_core::state::{Blend, Lighting, State};
use tilebeam_core::{Command, CommandList, Compact, Draw, Mesh, Pipeline, Rgba8, Target, View, shape_mesh};

pub static CUBE: Mesh = shape_mesh!(Shape::cuboid(Vec3::ONE));
pub static RING: Mesh = shape_mesh!(Shape::torus(0.6, 0.25).with_segments(12, 6));
static SUN: [Light; 1] = [Light::sun(vec3(-0.48, 0.64, -0.6), vec3(0.9, 0.7, 0.5))];

pub const LIT: State = State::DEFAULT.with_lighting(Lighting::COLOR.with_normalize(true));
pub static PAINTS: [Pipeline; 3] = [
    Pipeline::new(LIT).with_material(Material::colored(vec4(1.0, 0.5, 0.2, 1.0))),
    Pipeline::new(LIT).with_material(Material::colored(vec4(0.2, 0.6, 1.0, 1.0))),
    Pipeline::new(LIT.with_blend(Some(Blend::OVER))).with_material(Material::colored(vec4(0.3, 1.0, 0.4, 0.5))),
];
pub const SKY: Rgba8 = Rgba8::rgb(40, 20, 200);

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub ring: bool,
    pub paint: usize,
    pub position: Vec3,
    pub angle: f32,
    pub size: f32,
}

pub const STILL_LIFE: [Object; 3] = [
    Object { ring: true, paint: 0, position: vec3(-0.8, 0.7, 0.0), angle: 1.0, size: 2.0 },
    Object { ring: false, paint: 1, position: vec3(1.6, -1.6, 0.5), angle: 0.5, size: 2.2 },
    Object { ring: false, paint: 2, position: vec3(0.0, 0.0, -1.0), angle: 2.0, size: 1.0 },
];

pub fn camera(target: Target) -> View<'static> {
    let lens = perspective(0.9, target.aspect(), 1.0, 20.0);
    View::new(look_at_affine3(Vec3::NEG_Z * 5.0, Vec3::ZERO, Vec3::Y), lens)
        .with_lights(&SUN)
        .with_ambient(Vec3::splat(0.2))
}

/// Records the objects, and hands the list to `then`.
pub fn record<T>(
    target: Target,
    clear: Option<Rgba8>,
    objects: &[Object],
    then: impl FnOnce(&CommandList<Compact>) -> T,
) -> T {
    let view = camera(target);
    let mut commands = vec![Command::EMPTY; objects.len() + 1];
    let mut list = CommandList::new(target, &mut commands).unwrap();
    if let Some(color) = clear {
        list.clear(color).unwrap();
    }
    for object in objects {
        let turn = Quat::from_axis_angle(vec3(0.8, 0.6, 0.0), object.angle);
        let place = Affine3::from_scale_rotation_translation(Vec3::splat(object.size), turn, object.position);
        list.draw(&view, &PAINTS[object.paint], Draw::new(if object.ring { &RING } else { &CUBE }).at(place)).unwrap();
    }
    then(&list)
}

pub fn still_life<T>(target: Target, then: impl FnOnce(&CommandList<Compact>) -> T) -> T {
    record(target, Some(SKY), &STILL_LIFE, then)
}

/// Records white rectangles on black, and hands the list to `then`.
pub fn patches<T>(target: Target, areas: &[tilebeam_core::Rect], then: impl FnOnce(&CommandList<Compact>) -> T) -> T {
    let mut commands = vec![Command::EMPTY; areas.len() + 1];
    let mut list = CommandList::new(target, &mut commands).unwrap();
    list.clear(Rgba8::BLACK).unwrap();
    for &area in areas {
        list.clear(tilebeam_core::Clear::color(Rgba8::WHITE).within(area)).unwrap();
    }
    then(&list)
}

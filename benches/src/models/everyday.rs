//! Scenes with materials as people export them.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use anyhow::Result;
use tilebeam_core::glam::{Mat4, Vec2, Vec3, vec2, vec3};
use tilebeam_core::shapes::Shape;

use super::part::{Address, Alpha, Filter, Image, Material, Part, Scene, image, noise, tiles};
use super::plain::{RING_EYE, ring, vapour};
use super::walker;

pub fn scenes() -> Result<Vec<(&'static str, Scene)>> {
    // What Blender exports when nothing is changed.
    let blender = Material { roughness: 0.5, double_sided: true, ..Material::textured(tiles(1024, Filter::Trilinear)) };
    Ok(vec![
        ("ring-red", Scene::new([ring(Material::colored(0.8, 0.1, 0.08))?], RING_EYE, Vec3::ZERO)),
        ("ring-blender", Scene::new([ring(blender)?], RING_EYE, Vec3::ZERO)),
        ("hamlet", hamlet()?),
        ("copse", copse()?),
        ("embers", embers()),
        ("walker", walker::scene()?),
    ])
}

/// `count` places on the ground within `reach` of the origin, each turned and scaled a little differently.
fn scattered(key: u32, count: u32, reach: f32) -> Vec<Mat4> {
    let place = |index| {
        let [x, z, turn, size] = [0, 1, 2, 3].map(|which| noise(1000 * key + 4 * index + which));
        Mat4::from_translation(vec3(2.0 * x - 1.0, 0.0, 2.0 * z - 1.0) * reach)
            * Mat4::from_rotation_y(TAU * turn)
            * Mat4::from_scale(Vec3::splat(0.8 + 0.5 * size))
    };
    (0..count).map(place).collect()
}

fn raised(height: f32) -> Mat4 {
    Mat4::from_translation(Vec3::Y * height)
}

fn cone(part: &mut Part, radius: f32, height: f32, sides: u16, transform: Mat4) -> Result<()> {
    let outline = [vec2(0.0, height), vec2(radius, 0.0), vec2(radius, 0.0), Vec2::ZERO];
    part.add(Shape::revolution(&outline).with_segments(sides, 1), transform)
}

/// Low-poly art without textures: vertex colours, shiny materials, a warm sun, and 73 instances.
fn hamlet() -> Result<Scene> {
    let shiny = |material| Material { roughness: 0.5, ..material };

    let mut ground = Part::new(Shape::plane(36.0, 36.0).with_segments(16, 16), Material::WHITE)?;
    for (key, vertex) in (0..).zip(&mut ground.vertices) {
        vertex.position.y = -0.4 * noise(key);
        ground.colors.push(vec3(0.1, 0.35, 0.06).lerp(vec3(0.35, 0.45, 0.1), noise(key + 500)));
    }

    let mut house = Part::empty(shiny(Material::WHITE));
    house.add(Shape::cuboid(vec3(2.0, 2.0, 2.0)), raised(0.6))?;
    house.paint_the_rest(vec3(0.8, 0.72, 0.55));
    cone(&mut house, 1.7, 1.2, 4, raised(1.6) * Mat4::from_rotation_y(FRAC_PI_4))?;
    house.paint_the_rest(vec3(0.5, 0.08, 0.05));

    let mut tree = Part::empty(shiny(Material::WHITE));
    tree.add(Shape::cylinder(0.15, 1.4).with_segments(6, 1), raised(0.3))?;
    tree.paint_the_rest(vec3(0.15, 0.07, 0.03));
    cone(&mut tree, 0.9, 1.5, 8, raised(0.8))?;
    cone(&mut tree, 0.65, 1.3, 8, raised(1.6))?;
    tree.paint_the_rest(vec3(0.03, 0.25, 0.06));

    let boulder = Part::new(Shape::sphere(0.6).with_segments(8, 5), shiny(Material::colored(0.3, 0.3, 0.33)))?;
    let parts =
        [ground, house.at(scattered(1, 12, 11.0)), tree.at(scattered(2, 44, 15.0)), boulder.at(scattered(3, 16, 12.0))];
    Ok(Scene { sun_color: vec3(1.0, 0.8, 0.55), ..Scene::new(parts, vec3(11.0, 9.0, 17.0), vec3(0.0, -1.0, 0.0)) })
}

/// Trees of two crossed cut-outs each, on a tiled floor. Both textures have mips.
fn copse() -> Result<Scene> {
    let leaves = image([256; 2], Filter::Trilinear, |x, y| {
        let at = vec2(x as f32, y as f32) / 255.0;
        let clump = noise(x / 12 + y / 12 * 32);
        if at.distance(vec2(0.5, 0.4)) < 0.25 + 0.15 * clump && clump > 0.15 {
            [0.1 + 0.2 * clump, 0.35 + 0.4 * clump, 0.1, 1.0]
        } else {
            [0.3, 0.2, 0.1, f32::from(at.y > 0.5 && (at.x - 0.5).abs() < 0.04)]
        }
    });
    let leaves = Image { address: Address::Clamp, ..leaves };
    let mut tree = Part::empty(Material { alpha: Alpha::CutOut, double_sided: true, ..Material::textured(leaves) });
    for angle in [0.0, FRAC_PI_2] {
        tree.add_square(raised(2.0) * Mat4::from_rotation_y(angle) * Mat4::from_scale(Vec3::splat(4.0)));
    }
    let floor = Part::new(Shape::plane(60.0, 60.0), Material::textured(tiles(256, Filter::Trilinear)))?.repeated(12.0);
    Ok(Scene::new([floor, tree.at(scattered(4, 40, 13.0))], vec3(2.0, 3.0, 19.0), vec3(0.0, 1.0, 0.0)))
}

/// 120 blended quads, from back to front.
fn embers() -> Scene {
    let mut part = Part::empty(vapour());
    for quad in 0..120 {
        let [x, y, angle] = [0, 1, 2].map(|key| noise(3 * quad + key) - 0.5);
        let place = vec3(7.0 * x, 5.0 * y, quad as f32 / 40.0 - 3.0);
        let size = Mat4::from_scale(Vec3::splat(0.8));
        part.add_square(Mat4::from_translation(place) * Mat4::from_rotation_z(TAU * angle) * size);
    }
    Scene::new([part], vec3(0.3, 0.2, 5.0), Vec3::ZERO)
}

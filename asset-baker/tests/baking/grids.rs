//! The grids of packed positions and texture coordinates.

use glam::{Vec2, Vec3, vec3};
use serde_json::json;
use tilebeam_bake::Baked;
use tilebeam_core::asset::format::{Extension, Part, attribute};
use tilebeam_core::scene::{Camera, Lens};

use crate::document::*;
use crate::picture::{assert_drawn_like, in_compact};

fn parts(baked: &Baked) -> &[Part] {
    table(baked, header(baked).parts)
}

fn is_packed(part: &Part) -> bool {
    part.attributes & attribute::PACKED != 0
}

fn is_fine(baked: &Baked, part: &Part) -> bool {
    table::<Extension>(baked, part.extension).iter().any(|more| more.fine_positions.len > 0)
}

/// The triangles of `cells` by `cells` squares, with each corner where `place` puts its shares of the two sides.
fn sheet(cells: u32, place: impl Fn(f32, f32) -> Vec3) -> Vec<[f32; 3]> {
    let corners = [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]];
    let all = (0..cells * cells).flat_map(|at| corners.map(|[u, v]| [at % cells + u, at / cells + v]));
    all.map(|[u, v]| place(u as f32 / cells as f32, v as f32 / cells as f32).to_array()).collect()
}

/// Level ground, a kilometre wide.
fn ground() -> Vec<[f32; 3]> {
    sheet(1, |u, v| vec3(u - 0.5, 0.0, v - 0.5) * 1000.0)
}

/// A ball of 10 cm that lies on the ground.
fn ball(x: f32) -> Vec<[f32; 3]> {
    sheet(24, |u, v| {
        let [around, down] = [u * std::f32::consts::TAU, (1.0 - v) * std::f32::consts::PI];
        vec3(x, 0.051, 0.0) + vec3(down.sin() * around.cos(), down.cos(), down.sin() * around.sin()) * 0.05
    })
}

fn camera_at_ball(x: f32) -> Camera {
    Camera::looking_at(vec3(x + 0.05, 0.15, 0.2), vec3(x, 0.05, 0.0), Lens::perspective(0.7, 0.05, 100.0))
}

#[test]
fn meshes_that_touch_share_a_grid_and_show_no_crack() {
    const BORDERS: [f32; 5] = [-100.25, -30.25, 0.0, 12.125, 90.5];
    for moved_by_nodes in [false, true] {
        let mut document = Document::new();
        for at in 0..16 {
            let along = |chunk: usize, share: f32| BORDERS[chunk] + (BORDERS[chunk + 1] - BORDERS[chunk]) * share;
            let offset = if moved_by_nodes { vec3(BORDERS[at % 4], 0.0, BORDERS[at / 4]) } else { Vec3::ZERO };
            let positions = document.floats(&sheet(8, |u, v| {
                let [x, z] = [along(at % 4, u), along(at / 4, v)];
                vec3(x, (x * 0.1).sin() + (z * 0.13).cos(), z) - offset
            }));
            // Materials of their own keep the chunks from being merged.
            let color = [0.1, 0.2 + at as f32 / 20.0, 0.1, 1.0];
            let material = document.add("materials", json!({"pbrMetallicRoughness": {"baseColorFactor": color}}));
            document
                .add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "material": material}]}));
            document.add("nodes", json!({"mesh": at, "translation": offset.to_array()}));
        }
        let baked = document.bake();
        assert!(
            parts(&baked).iter().all(|part| part.grid_step == parts(&baked)[0].grid_step && !is_fine(&baked, part))
        );
        for view in 0..20 {
            let around = Vec2::from_angle(view as f32);
            let camera = Camera::looking_at(
                vec3(around.x * 4.0, 8.0 + view as f32, around.y * 4.0),
                Vec3::ZERO,
                Lens::perspective(1.0, 0.5, 500.0),
            );
            let picture = in_compact(&baked, camera, None);
            assert_eq!(picture.covered(), picture.0.len(), "view {view}");
        }
    }
}

#[test]
fn meshes_that_do_not_touch_keep_their_own_grids() {
    let mut document = Document::with_mesh(&TRIANGLE);
    let far = document.floats(&TRIANGLE.map(|[x, y, _]| [x * 10.0, y * 10.0, 5.0]));
    let material = document.add("materials", json!({"doubleSided": true}));
    document.add("meshes", json!({"primitives": [{"attributes": {"POSITION": far}, "material": material}]}));
    document.add("nodes", json!({"mesh": 1}));
    let steps: Vec<f32> = parts(&document.bake()).iter().map(|part| part.grid_step).collect();
    assert_eq!(steps, [2.0 / 65535.0, 20.0 / 65535.0]);
}

#[test]
fn small_object_in_a_large_mesh_gets_a_grid_of_its_own() {
    let document = Document::with_mesh(&[ground(), ball(0.0)].concat());
    let baked = document.bake();
    let [coarse, fine] = parts(&baked) else { panic!("there should be two parts") };
    assert!(coarse.grid_step > 0.01 && fine.grid_step < 2e-6 && is_packed(fine) && !is_fine(&baked, fine));
    assert_drawn_like(&baked, &document.lossless(), camera_at_ball(0.0), None);
}

#[test]
fn scattered_detail_gets_more_bits_and_the_ground_does_not() {
    let document = Document::with_mesh(&[ground(), ball(0.0), ball(400.0)].concat());
    let baked = document.bake();
    assert_eq!(parts(&baked).iter().map(|part| is_fine(&baked, part)).collect::<Vec<_>>(), [false, true]);
    let expected = crate::picture::in_full(&document.lossless(), camera_at_ball(0.0), None);
    // With 16 bits the ball is a lump, and half of its 3,000 pixels are off.
    let off = in_compact(&baked, camera_at_ball(0.0), None).pixels_off(&expected);
    assert!(off < 150, "{off} pixels are off");
}

#[test]
fn ordinary_model_is_one_part_of_16_bits() {
    let baked = sphere(100).bake();
    assert!(matches!(parts(&baked), [part] if is_packed(part) && part.attributes & attribute::EXTENDED == 0));
}

/// A floor of separate tiles with a texture of 64 texels, whose coordinates `place` gives from a corner's.
fn floor(cells: u32, wrap: u32, place: impl Fn(Vec2) -> Vec2) -> Document {
    let positions = sheet(cells, |u, v| vec3(u - 0.5, 0.0, v - 0.5) * cells as f32);
    let mut document = Document::with_mesh(&positions);
    let coordinates: Vec<_> = positions.iter().map(|&[x, _, z]| place(Vec2::new(x, z)).to_array()).collect();
    document.texture("a.png", 64, &coordinates);
    document.json["textures"][0]["sampler"] = document.add("samplers", json!({"wrapS": wrap, "wrapT": wrap})).into();
    document
}

const WRAP: u32 = 10497;
const MIRROR: u32 = 33648;
const CLAMP: u32 = 33071;

fn camera_at_floor() -> Camera {
    Camera::looking_at(vec3(0.1, 1.5, 0.8), Vec3::ZERO, Lens::perspective(0.8, 0.1, 10.0))
}

#[test]
fn whole_repeats_are_taken_off_coordinates() {
    for (wrap, same_as) in [(WRAP, 0.0), (MIRROR, 1.0)] {
        let baked = floor(2, wrap, |uv| uv + 3001.0).bake();
        assert!(parts(&baked).iter().all(is_packed));
        assert_drawn_like(&baked, &floor(2, wrap, |uv| uv + same_as).lossless(), camera_at_floor(), None);
    }
    let clamped = floor(2, CLAMP, |uv| uv + 20.0);
    assert_drawn_like(&clamped.bake(), &floor(2, CLAMP, |_| Vec2::ONE).lossless(), camera_at_floor(), None);
}

#[test]
fn each_cluster_of_a_floor_with_thousands_of_repeats_has_its_own_taken_off() {
    // The tiles in view have one repeat each, and the others 18.
    let document = floor(128, WRAP, |uv| uv + (uv - uv.clamp(Vec2::splat(-2.0), Vec2::splat(2.0))) * 17.0 + 0.3);
    let baked = document.bake();
    assert!(parts(&baked).iter().all(is_packed));
    assert_drawn_like(&baked, &document.lossless(), camera_at_floor(), None);
}

//! Culling the back faces of closed, double-sided meshes.

use std::sync::LazyLock;

use glam::{Affine3, Mat4, Vec3, Vec4};
use serde_json::json;
use tilebeam_bake::{Baked, Baker, Source};
use tilebeam_core::asset::format::{Part, attribute};
use tilebeam_core::shader::Light;
use tilebeam_core::state::Blend;
use tilebeam_core::{Rgba8, View};

use crate::document::*;
use crate::pictures::*;

static LIGHTS: LazyLock<[Light; 1]> =
    LazyLock::new(|| [Light::directional(Vec3::new(-0.48, -0.6, -0.64), Vec3::splat(0.7))]);

/// A lit, double-sided mesh with a material for each list of triangles.
fn double_sided(primitives: &[Triangles]) -> Document {
    let mut document = Document::new();
    let mut primitive =
        |corners: &Triangles| (document.add("materials", json!({"doubleSided": true})), corners.clone());
    let primitives: Vec<_> = primitives.iter().map(&mut primitive).collect();
    let mesh = document.mesh_of(&primitives);
    document.place(mesh, [0.0; 3]);
    document
}

fn is_closed(baked: &Baked) -> bool {
    table::<Part>(baked, header(baked).parts).iter().all(|part| part.attributes & attribute::CLOSED != 0)
}

/// The same file without the flag that allows culling.
fn unflagged(baked: &Baked) -> Baked {
    let mut words: Vec<u32> = bytemuck::cast_slice(baked.bytes()).to_vec();
    let span = header(baked).parts;
    let parts: &mut [Part] = bytemuck::cast_slice_mut(&mut words[span.offset as usize / 4..][..span.len as usize / 4]);
    parts.iter_mut().for_each(|part| part.attributes &= !attribute::CLOSED);
    Baked::from_bytes(bytemuck::cast_slice(&words)).unwrap()
}

/// Checks that culling changes no pixel, in the rest pose and in a scene, and that it leaves `draws` commands.
#[track_caller]
fn assert_same_picture(rig: Rig, baked: &Baked, view: View, draws: usize) {
    let view = view.with_lights(&*LIGHTS).with_ambient(Vec3::splat(0.25));
    for way in BOTH_WAYS {
        let frame = rig.draw(baked, &view, way);
        assert!(frame.count(Rgba8::BLACK) < SIDE * SIDE - 50, "nothing is in view");
        assert_eq!((frame.differences(&rig.draw(&unflagged(baked), &view, way)), frame.draws), (0, draws));
    }
}

#[test]
fn a_closed_mesh_seen_from_outside_takes_one_command() {
    let baked = double_sided(&[cube([0.0; 3], 1.0)]).bake();
    assert_same_picture(RIG, &baked, view_from([2.0, 1.5, 3.0]), 1);
    // The near plane cuts this long wall, but beside the window.
    let mut wall = double_sided(&[cube([0.0; 3], 1.0)]);
    wall.json["nodes"][0] = json!({"mesh": 0, "translation": [3, 0, 0], "scale": [1, 1, 20]});
    assert_same_picture(RIG, &wall.bake(), view_from([0.0, 0.0, 5.0]), 1);
}

#[test]
fn back_faces_show_where_the_eye_or_the_near_plane_is_inside() {
    let baked = double_sided(&[cube([0.0; 3], 3.0)]).bake();
    for eye in [[0.0, 0.0, 0.5], [0.0, 0.0, 3.5], [2.9, 0.0, 3.7]] {
        assert_same_picture(RIG, &baked, view_from(eye), 2);
    }
}

#[test]
fn one_instance_around_the_eye_keeps_its_back_faces() {
    let mut document = double_sided(&[cube([0.0; 3], 3.0)]);
    for z in [-10.0, -20.0, 10.0] {
        document.place(0, [0.0, 0.0, z]);
    }
    let baked = document.bake();
    let frame = |z| RIG.draw(&baked, &view_from([0.0, 0.0, z]), BOTH_WAYS[0]);
    assert_eq!([frame(10.0).draws, frame(5.0).draws, frame(20.0).draws], [2, 1, 1]);
    assert_eq!(frame(10.0).count(Rgba8::BLACK), 0);
}

#[test]
fn a_body_of_two_materials_is_closed_as_a_whole() {
    let mut body = cube([0.0; 3], 3.0);
    let back = body.split_off(30);
    let baked = double_sided(&[body, back]).bake();
    assert_same_picture(RIG, &baked, view_from([4.0, 5.0, -8.0]), 2);
    // The back wall's own box is far from the eye, which is inside the body.
    assert_same_picture(RIG, &baked, view_from([0.0, 0.0, 2.0]), 4);
}

#[test]
fn mirrors_keep_the_outside() {
    let mut document = double_sided(&[cube([0.0; 3], 1.0)]);
    let baked = document.bake();
    let view = view_from([2.0, 1.5, 3.0]);
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    let lit = view.with_lights(&*LIGHTS).with_ambient(Vec3::splat(0.25));
    let [plain, mirrored] =
        [Vec3::ONE, flip].map(|scale| RIG.draw(&baked, &lit, Way::RestPose(Affine3::from_scale(scale))));
    assert!(mirrored.draws == 1 && mirrored.differences(&plain) < 8);

    document.json["nodes"][0]["scale"] = json!(flip.to_array());
    assert_same_picture(RIG, &document.bake(), view, 1);
    // A mirroring projection makes fronts of the far faces.
    let projection = view.world_to_clip() * Mat4::from(view.world_to_camera().inverse());
    assert_same_picture(RIG, &baked, View::new(view.world_to_camera(), Mat4::from_scale(flip) * projection), 2);
}

#[test]
fn a_state_that_opens_the_surface_keeps_its_back_faces() {
    let baked = double_sided(&[cube([0.0; 3], 1.0)]).bake();
    let view = view_from([2.0, 1.5, 3.0]);
    let clipped = Rig { adjust: |state| state.with_rasterizer(state.rasterizer.with_clip_plane(true)), ..RIG };
    assert_same_picture(clipped, &baked, view.with_clip_plane(Vec4::new(0.0, 0.0, -1.0, 0.5)), 2);
    assert_same_picture(Rig { adjust: |state| state.with_blend(Some(Blend::OVER)), ..RIG }, &baked, view, 2);
}

#[test]
fn only_a_surface_that_hides_all_its_back_faces_is_closed() {
    let closed = |corners: Triangles| is_closed(&double_sided(&[corners]).bake());
    let unit = cube([0.0; 3], 1.0);
    assert!(closed([unit.clone(), cube([0.7, 0.6, 0.5], 1.0)].concat()), "two that overlap");
    assert!(!closed(unit[3..].to_vec()), "a hole");
    assert!(!closed(cube([0.0; 3], -1.0)), "inside out");
    assert!(!closed([unit.clone(), cube([3.0, 0.0, 0.0], -0.1)].concat()), "a small piece inside out");
    // One corner is pushed just through the opposite wall, where the middle of no triangle follows it.
    let pushed = |corner: &[f32; 3]| if *corner == [1.0; 3] { [0.1, 0.2, -1.05] } else { *corner };
    assert!(!closed(unit.iter().map(pushed).collect()), "pierced");

    let mut seamed = sphere(16);
    seamed.primitive()["material"] = seamed.add("materials", json!({"doubleSided": true})).into();
    assert!(is_closed(&seamed.bake()), "split at a seam, and rounded differently there");
    for mode in ["MASK", "BLEND"] {
        seamed.json["materials"][0]["alphaMode"] = mode.into();
        assert!(!is_closed(&seamed.bake()), "{mode}");
    }
}

#[test]
fn closed_pieces_are_split_from_open_ones() {
    let mut corners: Triangles = (0..9u8).flat_map(|at| cube([f32::from(at) - 4.0, 0.0, 0.0], 0.4)).collect();
    corners.extend(square([0.0, 2.0, 0.0]));
    let baked = double_sided(&[corners]).bake();
    let parts = table::<Part>(&baked, header(&baked).parts);
    assert_eq!(parts.iter().map(|part| part.attributes & attribute::CLOSED != 0).collect::<Vec<_>>(), [true, false]);
    assert_eq!(baked.asset().triangle_count(), 9 * 12 + 2);
    assert_same_picture(RIG, &baked, view_from([0.0, 0.0, -5.0]), 3);
}

#[test]
fn morph_targets_keep_both_sides() {
    let mut document = double_sided(&[cube([0.0; 3], 1.0)]);
    document.primitive()["targets"] = json!([{"POSITION": document.floats(&cube([0.0; 3], -2.0))}]);
    assert!(!is_closed(&document.bake()));
}

#[test]
fn a_skinned_mesh_is_closed_unless_a_clip_turns_it_inside_out() {
    // The second joint moves the top of a cube, whose bottom is at -1.
    let bake = |lowest: f32| {
        let corners = cube([0.0; 3], 1.0);
        let mut document = double_sided(std::slice::from_ref(&corners));
        let joints: Vec<[u8; 4]> = corners.iter().map(|corner| [(corner[1] > 0.0).into(), 0, 0, 0]).collect();
        document.primitive()["attributes"]["JOINTS_0"] = document.accessor(&joints, 5121, "VEC4").into();
        document.primitive()["attributes"]["WEIGHTS_0"] = document.floats(&[[1f32, 0.0, 0.0, 0.0]; 36]).into();
        let joints = [0, 1].map(|_| document.add("nodes", json!({})));
        document.json["nodes"][0]["skin"] = document.add("skins", json!({"joints": joints})).into();
        let times = document.floats(&[0f32, 0.5, 1.0]);
        let places = document.floats(&[[0.0; 3], [0.0, lowest - 1.0, 0.0], [0.0; 3]]);
        let channel = json!({"sampler": 0, "target": {"node": joints[1], "path": "translation"}});
        document.add("animations", json!({"samplers": [{"input": times, "output": places}], "channels": [channel]}));
        Baker::new().bake(&Source::open(document.save()).unwrap()).unwrap()
    };
    assert_same_picture(RIG, &bake(0.0), view_from([2.0, 1.5, 3.0]), 1);
    assert_same_picture(RIG, &bake(0.0), view_from([0.0, 0.0, 1.5]), 2);
    assert!(!is_closed(&bake(-2.0)));
}

//! The clip volume, the viewport and the scissor.

use crate::support::*;

/// The square, with z running from `left` to `right`.
fn ramp(left: f32, right: f32) -> Geometry {
    square(0.0).map(|at| at.z(if at.position.x < 0.0 { left } else { right }))
}

fn through(viewport: Window, state: State, geometry: Geometry) -> Call {
    Call::new(state, geometry).with(|call| call.camera.viewport = Some(viewport))
}

#[test]
fn z_is_clipped_to_between_0_and_w() {
    assert_covers(Call::new(PAINT, ramp(-0.5, 1.5)), &["..####.."]);
    let line = Geometry::new(Topology::LineList, [Vertex::at(-1.0, 0.25, -0.5), Vertex::at(1.0, 0.25, 1.5)]);
    assert_covers(Call::new(PAINT, line), &["..####.."]);
    let points = [(-0.75, -0.01), (-0.25, 0.0), (0.25, 1.0), (0.75, 1.01)].map(|(x, z)| Vertex::at(x, 0.0, z));
    assert_covers(Call::new(PAINT, Geometry::new(Topology::PointList, points)), &[".##."]);
}

#[test]
fn nothing_behind_the_eye_is_drawn() {
    // A floor from behind the eye to z = 4, which is a quarter of the way down from the horizon.
    let floor = square(0.0).map(|at| Vertex::at(at.position.x * 50.0, -1.0, at.position.y * 4.0));
    for depth_clip in [true, false] {
        let state = PAINT.with_rasterizer(NO_CULL.with_depth_clip(depth_clip));
        let call = |geometry| Call { camera: perspective(0.5, 10.0), ..Call::new(state, geometry) };
        assert_covers(call(floor.clone()), &["..", "..", "..", "..", "..", "##", "##", "##"]);
        assert_covers(call(square(-2.0)), &["..", ".."]);
    }
}

#[test]
fn without_depth_clip_z_is_clamped() {
    let state =
        TESTED.with_rasterizer(NO_CULL.with_depth_clip(false)).with_depth(Depth::DEFAULT.with_compare(Compare::Always));
    assert_covers(Call::new(state, ramp(-0.5, 1.5)), &["########"]);
    let viewport = Window { depths: [0.25, 0.75], ..Window::new(0.0, 0.0, 1.0, 1.0) };
    drawn(1, 1, through(viewport, state, square(-3.0))).assert_depth(0, 0, 0.25, 1.0);
    drawn(1, 1, through(viewport, state, square(3.0))).assert_depth(0, 0, 0.75, 1.0);
}

#[test]
fn a_user_plane_keeps_distances_of_0_and_more() {
    let call = |on: bool, geometry: Geometry| {
        let state = PAINT.with_rasterizer(NO_CULL.with_clip_plane(on));
        Call::new(state, geometry).with(|call| call.camera.clip_plane = Some(Vec4::new(1.0, 0.0, 0.0, -0.5)))
    };
    assert_covers(call(true, square(0.5)), &["......##"]);
    assert_covers(call(false, square(0.5)), &["########"]);
    let points = Geometry::new(Topology::PointList, [Vertex::at(-0.5, 0.0, 0.5), Vertex::at(0.5, 0.0, 0.5)]);
    assert_covers(call(true, points), &[".#"]);
}

#[test]
fn the_user_plane_is_in_world_space() {
    let mut call = Call::new(PAINT.with_rasterizer(NO_CULL.with_clip_plane(true)), square(0.0));
    call.world = Affine3::from_translation(Vec3::X * 10.0) * Affine3::from_scale(Vec3::splat(2.0));
    call.camera = Camera { view: Affine3::from_translation(Vec3::new(-10.0, 0.0, 2.0)), ..perspective(1.0, 9.0) };
    call.camera.clip_plane = Some(Vec4::new(-1.0, 0.0, 0.0, 9.0));
    assert_covers(call, &["##......"]);
}

#[test]
fn the_viewport_maps_x_to_the_right_and_y_downward() {
    let top_right = square(0.5).map(|at| Vertex::at(at.position.x.max(0.0), at.position.y.max(0.0), 0.5));
    assert_covers(
        through(Window::new(1.0, 1.0, 4.0, 2.0), PAINT, top_right),
        &["......", "...##.", "......", "......"],
    );
}

#[test]
fn the_viewport_maps_z_into_its_depth_range() {
    let viewport = Window { depths: [0.25, 0.5], ..Window::new(0.0, 0.0, 4.0, 1.0) };
    let pictures = drawn(4, 1, through(viewport, TESTED, ramp(0.0, 1.0)));
    for x in 0..4 {
        pictures.assert_depth(x, 0, 0.25 + 0.25 * (x as f64 + 0.5) / 4.0, 1.5);
    }
}

#[test]
fn the_viewport_is_a_scissor_with_its_edges_floored() {
    let huge = square(0.5).map(|at| Vertex::at(at.position.x * 9.0, at.position.y * 9.0, 0.5));
    assert_covers(through(Window::new(1.75, 0.75, 2.0, 1.5), PAINT, huge.clone()), &[".##..", ".##..", "....."]);
    assert_covers(through(Window::new(-2.5, -1.0, 4.0, 2.0), PAINT, huge.clone()), &["#..", "..."]);
    assert_covers(through(Window::new(1.0, 1.0, 0.0, 0.0), PAINT, huge), &["...", "..."]);
    assert_covers(through(Window::new(1.0, 0.0, 1.0, 1.0), PAINT, rectangle(0.0, 0.0, 3.0, 2.0)), &[".#.", "..."]);
}

#[test]
fn a_viewport_may_reach_32767_pixels() {
    let right_half = square(0.5).map(|at| Vertex::at(at.position.x.max(0.0), at.position.y, 0.5));
    assert_covers(through(Window::new(-32763.0, -32768.0, 65530.0, 65535.0), PAINT, right_half), &["..##", "..##"]);
}

#[test]
fn a_frame_may_have_several_viewports() {
    let half = |x: f32, color| through(Window::new(x, 0.0, 2.0, 1.0), TESTED, square(0.5).map(|at| at.color(color)));
    Pictures::of(&Scene::new(5, 1).draw(half(0.0, RED)).draw(half(3.0, GREEN))).assert_picture(&["RR.GG"]);
}

#[test]
fn the_scissor_and_the_viewport_both_apply() {
    let call = through(Window::new(0.0, 0.0, 3.0, 3.0), PAINT, square(0.5));
    assert_covers(call.with(|call| call.camera.scissor = Some(Rect::new(1, 1, 9, 1))), &["....", ".##.", "...."]);
}

#[test]
fn nan_in_a_position_drops_the_primitive() {
    for part in 0..4 {
        let mut geometry = triangles(&[[0.0, 0.0], [9.0, 0.0], [0.0, 9.0], [1.0, 0.0], [3.0, 0.0], [1.0, 2.0]]);
        geometry.vertices[1].position[part] = f32::NAN;
        assert_covers(Call::new(PAINT, geometry), &[".#"]);
    }
    for topology in [Topology::PointList, Topology::LineList, Topology::TriangleList] {
        for depth_clip in [true, false] {
            let corners = [Vertex::at(0.0, 0.0, f32::NAN), Vertex::at(9.0, 0.0, 0.5), Vertex::at(0.0, 9.0, 0.5)];
            let state = PAINT.with_rasterizer(NO_CULL.with_depth_clip(depth_clip));
            assert_covers(Call::new(state, Geometry::new(topology, corners)), &["...", "...", "..."]);
        }
    }
}

#[test]
fn nan_in_a_clip_distance_drops_the_primitive() {
    let call = Call::new(PAINT.with_rasterizer(NO_CULL.with_clip_plane(true)), square(0.5));
    assert_covers(call.with(|call| call.camera.clip_plane = Some(Vec4::new(f32::NAN, 0.0, 0.0, 1.0))), &[".."]);
}

#[test]
fn positions_up_to_3_4e34_are_drawn() {
    for size in [1e4, 1e9, 1e20, 3.4e34] {
        let corners = [Vertex::at(0.0, 0.0, 0.5), Vertex::at(0.0, size, 0.5), Vertex::at(size, 0.0, 0.5)];
        assert_covers(Call::new(PAINT, corners), &["..##", "..##", "....", "...."]);
    }
}

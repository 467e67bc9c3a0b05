//! Which pixels a triangle, a line or a point covers.

use crate::support::*;

fn line(start: [f32; 2], end: [f32; 2]) -> Call {
    Call::new(PAINT, screen(Topology::LineList, &[start, end]))
}

fn speck(x: f32, y: f32) -> Geometry {
    triangles(&[[x - 0.25, y - 0.25], [x + 0.5, y - 0.25], [x - 0.25, y + 0.5]])
}

#[test]
fn pixels_are_sampled_at_half_integers() {
    assert_covers(Call::new(PAINT, speck(1.5, 0.5)), &[".#.", "..."]);
    assert_covers(Call::new(PAINT, speck(1.0, 1.0)), &["...", "..."]);
}

#[test]
fn direct3d9_pixels_are_sampled_at_integers() {
    let state = PAINT.with_rasterizer(NO_CULL.with_pixel_center(PixelCenter::Whole));
    assert_covers(Call::new(state, speck(1.5, 0.5)), &["...", "..."]);
    assert_covers(Call::new(state, speck(1.0, 1.0)), &["...", ".#."]);
    // From 0.25 to 1.25 on both axes.
    let moved = square(0.5).map(|at| Vertex::at(at.position.x / 4.0 - 0.625, at.position.y / 4.0 + 0.625, 0.5));
    assert_covers(Call::new(state, moved), &["....", ".#..", "....", "...."]);
}

#[test]
fn corners_snap_to_the_nearest_subpixel_and_ties_to_even() {
    for (steps, row) in [(0.4, "##"), (0.5, "##"), (0.6, ".#")] {
        let pictures = Pictures::of_each(|precision| {
            let left = 0.5 + steps / (1 << precision.subpixel_bits) as f32;
            Scene::new(2, 1).draw(Call::new(PAINT, rectangle(left, 0.0, 2.0, 1.0)))
        });
        pictures.assert_picture(&[row]);
    }
}

#[test]
fn full_has_eight_subpixel_bits_and_compact_four() {
    assert_eq!([Full::precision().subpixel_bits, Compact::<Rgb565>::precision().subpixel_bits], [8, 4]);
}

#[test]
fn attributes_are_set_up_from_the_snapped_corners() {
    // The left edge snaps onto the pixel's centre, so the pixel has its colour and not one from beyond it.
    let pictures = Pictures::of_each(|precision| {
        let step = 1.0 / (1 << precision.subpixel_bits) as f32;
        let sliver = rectangle(0.5 - 0.4 * step, -1.0, 0.5 + 4.0 * step, 2.0);
        Scene::new(1, 1)
            .draw(Call::new(PAINT, sliver.map(|at| at.color(if at.position.x < 0.5 { BLACK } else { WHITE }))))
    });
    pictures.assert_grays(&[0.0], 1.0);
}

#[test]
fn top_and_left_edges_own_their_samples() {
    assert_covers(Call::new(PAINT, rectangle(0.5, 0.5, 2.5, 2.5)), &["##..", "##..", "...."]);
    let upper = [[0.5, 0.5], [4.5, 0.5], [4.5, 4.5]];
    assert_covers(Call::new(PAINT, triangles(&upper)), &["####.", ".###.", "..##.", "...#.", "....."]);
    let lower = [[0.5, 0.5], [4.5, 4.5], [0.5, 4.5]];
    assert_covers(Call::new(PAINT, triangles(&lower)), &[".....", "#....", "##...", "###..", "....."]);
}

#[test]
fn a_sample_on_a_corner_needs_both_edges() {
    let [top, right, bottom, left] = [[2.5, 0.5], [4.5, 2.5], [2.5, 4.5], [0.5, 2.5]];
    let diamond = triangles(&[top, right, bottom, top, bottom, left]);
    assert_covers(Call::new(PAINT, diamond), &[".....", ".##..", "####.", ".##..", "....."]);
}

#[test]
fn coverage_is_the_same_for_either_winding_and_any_first_corner() {
    let corners = [[0.5, 0.5], [4.5, 0.5], [0.5, 2.5]];
    for order in [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]] {
        assert_covers(Call::new(PAINT, triangles(&corners).indexed(order)), &["####.", "##...", "....."]);
    }
}

#[test]
fn culling_drops_the_chosen_face_and_either_winding_can_be_the_front() {
    let clockwise_then_not = triangles(&[[0.0, 0.0], [1.5, 0.0], [0.0, 1.5], [1.0, 0.0], [1.0, 1.5], [2.5, 0.0]]);
    for (cull, front, flipped, row) in [
        (Cull::None, Winding::Clockwise, false, "##"),
        (Cull::Back, Winding::Clockwise, false, "#."),
        (Cull::Front, Winding::Clockwise, false, ".#"),
        (Cull::Back, Winding::CounterClockwise, false, ".#"),
        (Cull::Front, Winding::CounterClockwise, false, "#."),
        (Cull::Back, Winding::Clockwise, true, ".#"),
    ] {
        let state = PAINT.with_rasterizer(NO_CULL.with_cull(cull).with_front(front));
        assert_covers(Call::new(state, clockwise_then_not.clone()).with(|call| call.flipped = flipped), &[row]);
    }
}

#[test]
fn zero_area_after_snapping_is_back_facing() {
    // Clockwise until it is snapped. Only its corners can show whether it was culled.
    let flat = triangles(&[[0.5, 0.5], [2.5, 0.5], [1.5, 0.501]]);
    for front in [Winding::Clockwise, Winding::CounterClockwise] {
        for (cull, row) in [(Cull::Back, "..."), (Cull::Front, "###")] {
            let rasterizer = NO_CULL.with_cull(cull).with_front(front).with_fill(Fill::Points);
            assert_covers(Call::new(PAINT.with_rasterizer(rasterizer), flat.clone()), &[row]);
        }
    }
}

#[test]
fn lines_and_points_are_never_culled_and_face_the_front() {
    let back_fails = Stencil::DEFAULT.with_back(StencilFace::DEFAULT.with_compare(Compare::Never));
    for cull in [Cull::Front, Cull::Back] {
        for front in [Winding::Clockwise, Winding::CounterClockwise] {
            let state = PAINT.with_rasterizer(NO_CULL.with_cull(cull).with_front(front)).with_stencil(Some(back_fails));
            assert_covers(Call::new(state, screen(Topology::LineList, &[[0.5, 0.5], [2.5, 0.5]])), &["##."]);
            assert_covers(Call::new(state, screen(Topology::PointList, &[[1.5, 0.5]])), &[".#."]);
        }
    }
}

#[test]
fn a_line_draws_each_pixel_whose_diamond_it_leaves() {
    assert_covers(line([0.5, 0.5], [4.5, 0.5]), &["####."]);
    assert_covers(line([4.5, 0.5], [0.5, 0.5]), &[".####"]);
    assert_covers(line([0.5, 0.5], [6.5, 2.5]), &["##.....", "..###..", ".....#."]);
    assert_covers(line([1.5, 3.5], [0.5, 0.5]), &["..", "#.", ".#", ".#"]);
}

#[test]
fn a_line_that_ends_inside_a_diamond_leaves_that_pixel_undrawn() {
    assert_covers(line([0.25, 0.5], [0.75, 0.5]), &[".."]);
    assert_covers(line([0.25, 0.75], [1.6875, 0.75]), &["#."]);
    assert_covers(line([0.25, 0.75], [1.8125, 0.75]), &["##"]);
}

#[test]
fn the_diamond_owns_its_lower_edges_and_bottom_corner() {
    assert_covers(line([0.0, 1.0], [3.0, 1.0]), &["###.", "...."]);
    assert_covers(line([0.0, 0.5], [3.0, 3.5]), &["#...", ".#..", "..#.", "...."]);
    assert_covers(line([3.0, 0.5], [0.0, 3.5]), &["..#.", ".#..", "#...", "...."]);
}

#[test]
fn the_diamond_owns_its_right_corner_only_for_y_major_lines() {
    assert_covers(line([1.0, 0.0], [1.0, 3.0]), &["#.", "#.", "#.", ".."]);
    assert_covers(line([0.5, 0.5], [2.0, 0.5]), &["##."]);
    assert_covers(line([0.5, -1.5], [1.0, 0.5]), &[".."]);
}

#[test]
fn a_line_strip_equals_its_segments() {
    let strip = screen(Topology::LineStrip, &[[0.5, 0.5], [3.5, 0.5], [3.5, 2.5], [0.5, 2.5], [0.5, 0.5]]);
    assert_covers(Call::new(PAINT, strip), &["####", "#..#", "####"]);
}

#[test]
fn a_multisampled_line_covers_every_sample_of_its_pixels() {
    for samples in [Samples::Two, Samples::Four] {
        let scene = Scene::new(7, 3).with_samples(samples).draw(line([0.5, 0.5], [6.5, 2.5]));
        Pictures::of(&scene).assert_picture(&["##.....", "..###..", ".....#."]);
    }
}

#[test]
fn last_pixel_draws_the_pixel_in_which_a_line_ends() {
    let call = line([0.5, 0.5], [3.5, 0.5]).with(|call| call.state.rasterizer.last_pixel = true);
    assert_covers(call, &["####."]);
}

#[test]
fn a_point_is_a_unit_square_filled_by_the_triangle_rule() {
    let points = screen(Topology::PointList, &[[1.0, 1.0], [2.0625, 1.0625], [3.9375, 0.0625]]);
    assert_covers(Call::new(PAINT, points), &["#..#", "..#."]);
    // A quarter of a pixel to the left, it loses the sample at 6/16 to its neighbour.
    let moved = Call::new(PAINT, screen(Topology::PointList, &[[1.25, 0.5]]));
    Pictures::of(&Scene::new(2, 1).with_samples(Samples::Four).draw(moved)).assert_grays(&[63.75, 191.25], 1.0);
}

#[test]
fn a_point_has_constant_attributes() {
    let point = screen(Topology::PointList, &[[0.875, 0.125]]).map(|at| at.color(Rgba8::new(10, 130, 250, 77)).z(0.25));
    let pictures = drawn(1, 1, Call::new(TESTED, point));
    pictures.assert_color(0, 0, Rgba8::new(10, 130, 250, 77));
    pictures.assert_depth(0, 0, 0.25, 1.0);
}

#[test]
fn wireframe_draws_the_edges_and_point_fill_the_corners() {
    let triangle = triangles(&[[0.5, 0.5], [3.5, 0.5], [0.5, 3.5]]);
    let filled = |fill| Call::new(PAINT.with_rasterizer(NO_CULL.with_fill(fill)), triangle.clone());
    assert_covers(filled(Fill::Wireframe), &["####", "#.#.", "##..", "#..."]);
    assert_covers(filled(Fill::Points), &["#..#", "....", "....", "#..."]);
}

#[test]
fn wireframe_draws_no_edge_made_by_the_clipper() {
    // Pixels (0.5, 0.5), (6.5, 0.5) and (0.5, 6.5). The near plane cuts it at y = 3.875.
    let corners =
        [Vertex::at(-0.875, 0.875, 0.3375), Vertex::at(0.625, 0.875, 0.3375), Vertex::at(-0.875, -0.625, -0.2625)];
    let call = Call::new(PAINT.with_rasterizer(NO_CULL.with_fill(Fill::Wireframe)), corners);
    let empty = "........";
    assert_covers(call, &["#######.", "#....#..", "#...#...", "#..#....", empty, empty, empty, empty]);
}

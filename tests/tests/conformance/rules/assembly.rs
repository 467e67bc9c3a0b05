//! How indices and vertices make primitives.

use crate::support::*;

const FLAT: State = PAINT.with_rasterizer(Rasterizer::DEFAULT.with_shading(Shading::Flat));

/// Gives the vertices the colours red, green, blue, white, red and so on.
fn painted(geometry: Geometry) -> Geometry {
    let mut colors = [RED, GREEN, BLUE, WHITE].into_iter().cycle();
    geometry.map(|vertex| vertex.color(colors.next().unwrap()))
}

/// Point `n` covers pixel `n` of the top row.
fn points(count: u16) -> Geometry {
    screen(Topology::PointList, &(0..count).map(|x| [f32::from(x) + 0.5, 0.5]).collect::<Vec<_>>())
}

/// Bottom and top in turn, two pixels apart. On the top row, triangle `n` of the strip covers pixel `n`.
fn zigzag(topology: Topology, count: u16) -> Geometry {
    screen(topology, &(0..count).map(|n| [f32::from(n) - 0.5, f32::from(1 - n % 2)]).collect::<Vec<_>>())
}

#[test]
fn a_list_takes_three_vertices_for_each_triangle_and_the_first_provokes() {
    let list = triangles(&[[0.0, 0.0], [1.5, 0.0], [0.0, 1.5], [1.0, 0.0], [2.5, 0.0], [1.0, 1.5]]);
    drawn(2, 1, Call::new(FLAT, painted(list))).assert_picture(&["R#"]);
}

#[test]
fn a_strip_keeps_its_winding_and_vertex_i_provokes() {
    drawn(5, 1, Call::new(FLAT, painted(zigzag(Topology::TriangleStrip, 6)))).assert_picture(&["RGB#."]);
}

#[test]
fn a_fan_turns_about_vertex_0_and_vertex_i_plus_1_provokes() {
    let fan = screen(Topology::TriangleFan, &[[1.5, 9.0], [0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 0.0]]);
    drawn(4, 1, Call::new(FLAT, painted(fan))).assert_picture(&["GB#."]);
}

#[test]
fn the_start_of_a_line_provokes() {
    let places = [[0.5, 0.5], [2.5, 0.5], [4.5, 0.5], [6.5, 0.5]];
    drawn(7, 1, Call::new(FLAT, painted(screen(Topology::LineStrip, &places)))).assert_picture(&["RRGGBB."]);
    drawn(7, 1, Call::new(FLAT, painted(screen(Topology::LineList, &places)))).assert_picture(&["RR..BB."]);
}

#[test]
fn flat_values_survive_the_clipping_of_the_provoking_vertex() {
    let corners = [Vertex::at(0.0, 9.0, -0.5), Vertex::at(9.0, -3.0, 0.9), Vertex::at(-9.0, -3.0, 0.9)];
    drawn(2, 2, Call::new(FLAT, painted(corners.into()))).assert_picture(&["RR", "RR"]);
}

#[test]
fn a_vertex_is_its_index_from_start_plus_the_signed_base() {
    for short_indices in [false, true] {
        let geometry = Geometry { short_indices, ..points(6).indexed([1, 2, 4, 3]) };
        let call = |base_vertex| Call { range: Some([1, 2]), base_vertex, ..Call::new(PAINT, geometry.clone()) };
        assert_covers(call(0), &["..#.#."]);
        assert_covers(call(1), &["...#.#"]);
        assert_covers(call(-2), &["#.#..."]);
    }
}

#[test]
fn a_draw_without_indices_takes_a_run_of_vertices() {
    assert_covers(Call { range: Some([2, 3]), ..Call::new(PAINT, points(6)) }, &["..###."]);
}

#[test]
fn index_arithmetic_wraps_at_32_bits() {
    assert_covers(Call { base_vertex: 4, ..Call::new(PAINT, points(4).indexed([u32::MAX - 2])) }, &[".#.."]);
    assert_covers(Call { base_vertex: i32::MIN, ..Call::new(PAINT, points(4).indexed([(1 << 31) + 2])) }, &["..#."]);
}

#[test]
fn the_cut_index_restarts_every_topology() {
    for short_indices in [false, true] {
        let cut = |geometry: Geometry, indices: &[u32]| {
            Call::new(FLAT, Geometry { short_indices, ..geometry.indexed(indices) })
        };
        assert_covers(cut(zigzag(Topology::TriangleStrip, 8), &[0, 1, 2, CUT, 4, 5, 6, 7]), &["#...##"]);
        assert_covers(cut(zigzag(Topology::TriangleList, 8), &[0, 1, CUT, 2, 3, 4]), &["..#..."]);
        assert_covers(cut(zigzag(Topology::TriangleFan, 8), &[0, 1, 2, CUT, 4, 5, 6]), &["#...#."]);
        let lines = |topology| Geometry { topology, ..points(6) };
        assert_covers(cut(lines(Topology::LineStrip), &[0, 1, CUT, CUT, 3, 4, 5]), &["#..##."]);
        assert_covers(cut(lines(Topology::LineList), &[0, CUT, 2, 4]), &["..##.."]);
        assert_covers(cut(points(6), &[1, CUT, 3]), &[".#.#.."]);
    }
}

#[test]
fn the_cut_index_is_tested_before_the_base_is_added() {
    for short_indices in [false, true] {
        let call = Call::new(PAINT, Geometry { short_indices, ..points(4).indexed([CUT, 1]) });
        assert_covers(Call { base_vertex: 2, ..call }, &["...#"]);
    }
    // In 32-bit indices, 0xFFFF is a vertex like any other.
    assert_covers(Call { base_vertex: -0xfffe, ..Call::new(PAINT, points(4).indexed([0xffff])) }, &[".#.."]);
}

#[test]
fn each_draw_and_each_instance_restarts_the_topology() {
    let segment =
        |from: f32| Geometry::new(Topology::LineStrip, [Vertex::at(from, 0.0, 0.5), Vertex::at(from + 0.5, 0.0, 0.5)]);
    let two = Scene::new(8, 1).draw(Call::new(PAINT, segment(-0.875))).draw(Call::new(PAINT, segment(0.125)));
    Pictures::of(&two).assert_picture(&["##..##.."]);
    let instances = Some(vec![Affine3::IDENTITY, Affine3::from_translation(Vec3::X)]);
    assert_covers(Call { instances, ..Call::new(PAINT, segment(-0.875)) }, &["##..##.."]);
}

#[test]
fn incomplete_primitives_are_dropped() {
    assert_covers(Call::new(PAINT, zigzag(Topology::TriangleList, 5)), &["#..."]);
    assert_covers(Call::new(PAINT, zigzag(Topology::TriangleStrip, 2)), &["...."]);
    assert_covers(Call::new(PAINT, zigzag(Topology::TriangleFan, 2)), &["...."]);
    assert_covers(Call::new(PAINT, Geometry { topology: Topology::LineList, ..points(3) }), &["#..."]);
    assert_covers(Call::new(PAINT, Geometry { topology: Topology::LineStrip, ..points(1) }), &["...."]);
}

#[test]
fn a_vertex_out_of_bounds_reads_as_zeros_and_the_draw_goes_on() {
    let corner = Geometry::new(Topology::PointList, [Vertex::at(-0.7, 0.0, 0.5).color(RED)]).indexed([7, 0]);
    let pictures = Pictures::of(&Scene::new(3, 1).clear(BLUE).draw(Call::new(PAINT, corner)));
    pictures.assert_picture(&["R.B"]);
    pictures.assert_color(1, 0, Rgba8::new(0, 0, 0, 0));
}

#[test]
fn an_index_past_the_buffer_reads_as_0() {
    assert_covers(Call { range: Some([0, 3]), ..Call::new(PAINT, points(3).indexed([2])) }, &["2.#"]);
}

//! Interpolating the shorter way round between 0 and 1.

use crate::support::*;

const LEVELS: [u8; 8] = [0, 33, 66, 99, 132, 165, 198, 231];

/// Checks the texels, of eight, that four pixels read as one coordinate goes from `from` to `to`.
#[track_caller]
fn assert_reads(axis: usize, flags: [bool; 3], address: Address, [from, to]: [f32; 2], texels: [usize; 4]) {
    let mut size = [1; 3];
    size[axis] = 8;
    let image = Image { layout: if axis == 2 { Layout::Volume } else { Layout::Flat }, size, ..gray_row(&LEVELS) };
    // The first vertex of each triangle is on the left.
    let quad = mapped(4, 1, |x, _| Vec3::AXES[axis] * if x == 0.0 { from } else { to });
    let quad = Geometry { topology: Topology::TriangleList, ..quad.indexed([0, 1, 2, 2, 1, 3]) };
    let mut call = Call::new(PAINT, quad).textured(Sampler::POINT.with_address(address), image);
    call.state.stages[0] = call.state.stages[0].map(|stage| stage.with_cylindrical(flags));
    drawn(4, 1, call).assert_grays(&texels.map(|texel| LEVELS[texel].into()), 0.0);
}

#[test]
fn a_flagged_coordinate_takes_the_shorter_way_round() {
    for axis in 0..3 {
        let flags = [0, 1, 2].map(|other| other == axis);
        assert_reads(axis, flags, Address::Wrap, [0.8, 0.2], [6, 7, 0, 1]);
        assert_reads(axis, flags, Address::Wrap, [0.2, 0.8], [1, 0, 7, 6]);
    }
}

#[test]
fn each_coordinate_has_a_flag_of_its_own() {
    for axis in 0..3 {
        assert_reads(axis, [0, 1, 2].map(|other| other != axis), Address::Wrap, [0.8, 0.2], [5, 4, 3, 2]);
    }
}

#[test]
fn coordinates_under_a_half_apart_are_left_alone() {
    assert_reads(0, [true; 3], Address::Wrap, [0.3, 0.7], [2, 3, 4, 5]);
}

#[test]
fn wrapping_moves_towards_the_first_vertex_before_any_address_mode() {
    assert_reads(0, [true; 3], Address::Clamp, [0.8, 0.2], [6, 7, 7, 7]);
    assert_reads(0, [true; 3], Address::Clamp, [0.2, 0.8], [1, 0, 0, 0]);
}

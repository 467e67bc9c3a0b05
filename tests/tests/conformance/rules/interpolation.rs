//! Interpolation, and pre-transformed vertices. The modes that only a shader can choose are tested with shaders.

use crate::support::*;

/// 32 pixels from black at w = 1 to white at w = 4.
fn receding() -> Geometry {
    rectangle(0.0, 0.0, 32.0, 8.0)
        .map(|at| if at.position.x == 0.0 { at.color(BLACK).z(0.0) } else { at.color(WHITE).z(1.0).rhw(0.25) })
}

/// The share of the way from w = 1 to w = 4, at each of 32 pixels.
fn perspective_shares() -> Vec<f64> {
    (0..32).map(|x| (f64::from(x) + 0.5) / 32.0).map(|b| (b / 4.0) / ((1.0 - b) + b / 4.0) * 255.0).collect()
}

#[test]
fn attributes_are_weighted_by_one_over_w() {
    // At the far end, an eighth of a pixel is 4 steps.
    drawn(32, 1, Call::new(PAINT, receding())).assert_grays(&perspective_shares(), 5.0);
}

#[test]
fn texture_coordinates_are_weighted_by_one_over_w() {
    let ramp = receding().map(|at| at.color(WHITE).uv(0.25 + at.position.x / 64.0, 0.5));
    drawn(32, 1, Call::new(PAINT, ramp).textured(Sampler::BILINEAR, gray_row(&[0, 255])))
        .assert_grays(&perspective_shares(), 5.0);
}

#[test]
fn a_line_is_weighted_by_one_over_w() {
    let ends = [Vertex::screen(0.0, 0.5).color(BLACK), Vertex::screen(32.0, 0.5).color(WHITE).rhw(0.25)];
    drawn(32, 1, Call::new(PAINT, Geometry::new(Topology::LineList, ends))).assert_grays(&perspective_shares(), 5.0);
}

#[test]
fn depth_is_linear_on_the_screen() {
    for picture in drawn(32, 1, Call::new(TESTED, receding())).0 {
        let steps = picture.precision.depth_place * 65535.0 / 32.0;
        let pictures = Pictures(vec![picture]);
        (0..32).for_each(|x| pictures.assert_depth(x, 0, (x as f64 + 0.5) / 32.0, steps));
    }
}

#[test]
fn clipping_leaves_attributes_where_they_were() {
    // A wall at x = 1 from z = -1 (black) to z = 4 (white). At clip x, it is at z = 1 / x.
    let wall = square(0.0).map(|at| {
        let far = at.position.x < 0.0;
        Vertex::at(1.0, at.position.y * 9.0, if far { 4.0 } else { -1.0 }).color(if far { WHITE } else { BLACK })
    });
    let pictures = drawn(64, 1, Call { camera: perspective(0.5, 10.0), ..Call::new(PAINT, wall) });
    for x in 40..64 {
        let z = 1.0 / ((x as f64 + 0.5) / 32.0 - 1.0);
        pictures.assert_near(x, 0, [(z + 1.0) / 5.0 * 255.0; 3], 4.0);
    }
}

#[test]
fn pretransformed_vertices_are_neither_transformed_nor_lit() {
    let geometry = rectangle(1.0, 0.0, 2.0, 1.0).map(|at| at.color(GREEN).normal(Vec3::Z).z(0.25));
    let mut call = Call::new(TESTED.with_lighting(Lighting::COLOR), geometry);
    (call.world, call.camera) = (Affine3::from_translation(Vec3::splat(7.0)), perspective(1.0, 9.0));
    let pictures = drawn(3, 1, call);
    pictures.assert_picture(&[".G."]);
    pictures.assert_depth(1, 0, 0.25, 0.5);
}

#[test]
fn under_direct3d9_centres_texels_meet_pixels_half_a_pixel_up_and_left() {
    let quad = rectangle(-0.5, -0.5, 3.5, 0.5).map(|at| at.uv((at.position.x + 0.5) / 4.0, 0.5));
    let call = Call::new(PAINT.with_rasterizer(NO_CULL.with_pixel_center(PixelCenter::Whole)), quad);
    drawn(4, 1, call.textured(Sampler::BILINEAR, gray_row(&[0, 255, 0, 255])))
        .assert_grays(&[0.0, 255.0, 0.0, 255.0], 1.0);
}

#[test]
fn an_rhw_of_0_counts_as_1() {
    let ramp = receding().map(|at| if at.position.x == 0.0 { at.rhw(0.0) } else { at });
    drawn(32, 1, Call::new(PAINT, ramp)).assert_grays(&perspective_shares(), 5.0);
}

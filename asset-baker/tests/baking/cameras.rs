//! Cameras, and steering them.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use tilebeam_core::scene::{Camera, FirstPerson, Flight, Lens, Orbit};

use crate::document::assert_near;

const BOX: [Vec3; 2] = [Vec3::new(1.0, -2.0, 0.0), Vec3::new(9.0, 1.0, 2.0)];
const LENS: Lens = Lens::orthographic(2.0, 0.0, 1.0);

/// How far out its corners reach, where 1 is the edge of the view. All must lie between the near and far planes.
fn reach(camera: Camera, aspect: f32) -> f32 {
    let corners = (0..8).map(|at: usize| Vec3::from(std::array::from_fn(|axis| BOX[at >> axis & 1][axis])));
    let seen = corners.map(|corner| camera.view(aspect).world_to_clip().project_point3(corner));
    seen.inspect(|seen| assert!(0.0 < seen.z && seen.z < 1.0))
        .map(|seen| seen.x.abs().max(seen.y.abs()))
        .fold(0.0, f32::max)
}

#[test]
fn fitted_camera_fills_the_view_from_the_front_right_and_above() {
    for aspect in [0.4, 1.0, 3.0] {
        let camera = Camera::fitted(BOX, aspect);
        assert!((0.85..1.0).contains(&reach(camera, aspect)));
        let from = camera.position - (BOX[0] + BOX[1]) * 0.5;
        assert!(from.min_element() > 0.0 && from.max_element() == from.z);
    }
}

#[test]
fn orbit_keeps_the_model_in_view_from_every_side() {
    let mut orbit = Orbit::around(BOX, 0.5);
    for _ in 0..40 {
        orbit.turn(0.4, 0.07);
        assert!(reach(orbit.camera(), 0.5) < 1.0);
    }
    assert_near(orbit.camera().rotation * Vec3::NEG_Z, [0.0, 1.0, 0.0]);
}

#[test]
fn first_person_walks_on_the_level() {
    let mut walker = FirstPerson::new(Vec3::ZERO, LENS);
    walker.turn(FRAC_PI_2, 1.0);
    walker.walk(2.0, 1.0, 0.0);
    assert_near(walker.camera().position, [-2.0, 0.0, -1.0]);
}

#[test]
fn flight_turns_about_its_own_axes() {
    let mut flight = Flight::new(Camera::new(Vec3::ZERO, Quat::IDENTITY, LENS));
    flight.turn(0.0, PI, 0.0);
    flight.turn(FRAC_PI_2, 0.0, 0.0);
    flight.fly(1.0, 0.0, 2.0);
    assert_near(flight.camera().position, [-1.0, -2.0, 0.0]);
}

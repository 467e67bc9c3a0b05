//! An app that circles the baked model. Its first frame is the picture that `tilebeam render` draws.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::Quat;
use tilebeam_core::scene::Studio;
use tilebeam_core::{Command, CommandList, Rgba8};

tilebeam_core::include_model!(mod model);

const LIGHTS: usize = if model::ASSET.light_count() > 0 { model::ASSET.light_count() } else { 1 };
const TURN_MILLIS: u32 = 8000;

#[derive(Default)]
pub struct Turntable {
    angle: f32,
}

impl App for Turntable {
    fn update(&mut self, time: Time) {
        let millis = time.elapsed.as_millis() as u32 % TURN_MILLIS;
        self.angle = millis as f32 * (core::f32::consts::TAU / TURN_MILLIS as f32);
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let mut studio = Studio::<LIGHTS>::new(model::ASSET, screen.target().aspect());
        let (mut camera, turn, [min, max]) =
            (studio.camera(), Quat::from_rotation_y(self.angle), model::ASSET.bounds());
        let arm = camera.position - min.midpoint(max);
        camera.position += turn * arm - arm;
        camera.rotation = turn * camera.rotation;
        studio.set_camera(camera);
        let view = studio.view();

        let mut commands = [Command::EMPTY; 1 + model::ASSET.command_count()];
        let mut list = CommandList::new(screen.target(), &mut commands)?;
        list.clear(Rgba8::BLACK)?;
        model::MODEL.record(&mut list, &view)?;
        screen.present(&list)
    }
}

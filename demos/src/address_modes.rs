//! A sampler's address mode says what lies outside the texture coordinates 0 to 1. Each axis has its own.

use core::array::from_fn;

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Mat4, Vec3};
use tilebeam_core::shader::Material;
use tilebeam_core::state::Address::{self, Border, Clamp, Mirror, MirrorOnce, Wrap};
use tilebeam_core::state::{Lighting, Sampler, Stage};
use tilebeam_core::{Command, CommandList, Draw, Pipeline, Rgba8, View};

use crate::captions::{Captions, TEXT};
use crate::props::{SQUARE, UPRIGHT, aspect, backdrop, cell, fit};
use crate::textures::BOAT;

/// The modes for u and for v.
const MODES: [(&str, Address, Address); 6] = [
    ("wrap", Wrap, Wrap),
    ("mirror", Mirror, Mirror),
    ("clamp", Clamp, Clamp),
    ("border", Border, Border),
    ("mirror once", MirrorOnce, MirrorOnce),
    ("wrap, clamp", Wrap, Clamp),
];

/// One picture under each address mode.
#[derive(Clone, Debug, Default)]
pub struct AddressModes {
    seconds: f32,
}

impl App for AddressModes {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let cells: [_; 6] = from_fn(|index| cell(target, [3, 2], index));
        let views = cells.map(|area| View::IDENTITY.with_viewport(area.into()));

        // The square's coordinates are stretched to run from about -1 to 2.
        let span = 3.0 + 0.6 * libm::sinf((self.seconds - 1.0) * 0.8);
        let stretch = [Mat4::from_translation(Vec3::splat(0.5 - span / 2.0)) * Mat4::from_scale(Vec3::splat(span))];
        let state = screen.state().with_lighting(Lighting::UNLIT.with_tinted(false)).with_stage(0, Stage::MODULATE.with_transform(true));
        let pipelines = MODES.map(|(_, u, v)| {
            let sampler = Sampler::TRILINEAR.with_addresses([u, v, Clamp]).with_border(Rgba8::rgb(226, 96, 80));
            let material = Material::DEFAULT.with_texture_transforms(&stretch);
            Pipeline::new(state.with_sampler(0, sampler)).with_material(material).with_texture(0, &BOAT)
        });
        let captions = Captions::new(target, MODES.map(|(name, ..)| name).into_iter().zip(cells));
        let text = captions.mesh();

        let mut commands = [Command::EMPTY; 8];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        for ((view, pipeline), area) in views.iter().zip(&pipelines).zip(cells) {
            let world = Affine3::from_translation(Vec3::Y * 0.08) * Affine3::from_scale(fit(aspect(area)) * 0.88);
            list.draw(view, pipeline, Draw::new(&SQUARE).at(world * UPRIGHT))?;
        }
        list.draw(&View::IDENTITY, &TEXT, &text)?;
        screen.present(&list)
    }
}

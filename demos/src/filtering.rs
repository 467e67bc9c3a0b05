//! Far away, many texels fall in one pixel. Without mips they sparkle, trilinear filtering blurs them, and anisotropic
//! filtering keeps them sharp by taking several samples along the slant.

use core::array::from_fn;

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::camera::lh::{proj::directx::perspective, view::look_at_affine3};
use tilebeam_core::glam::{Mat4, Quat, Vec3, vec3};
use tilebeam_core::shader::Material;
use tilebeam_core::shapes::Shape;
use tilebeam_core::state::{Address, Lighting, Sampler, Stage};
use tilebeam_core::{Command, CommandList, Mesh, Pipeline, Rect, View, shape_mesh};

use crate::captions::{Captions, TEXT};
use crate::props::{aspect, backdrop, cell};
use crate::textures::MOSAIC;

const SAMPLERS: [(&str, Sampler); 4] = [
    ("point", Sampler::POINT),
    ("bilinear", Sampler::BILINEAR),
    ("trilinear", Sampler::TRILINEAR),
    ("anisotropic", Sampler::TRILINEAR.with_anisotropy(16)),
];

static FLOOR: Mesh = shape_mesh!(Shape::plane(40.0, 40.0).with_segments(4, 4));

/// The same long floor through four samplers.
#[derive(Clone, Debug, Default)]
pub struct Filtering {
    seconds: f32,
}

impl App for Filtering {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let cells: [_; 4] = from_fn(|index| cell(target, [2, 2], index));
        let camera = look_at_affine3(vec3(0.0, 1.0, -20.0), vec3(0.0, 0.0, -16.0), Vec3::Y);
        let views = cells.map(|area| {
            let inset = Rect::new(area.x + 1, area.y + 1, area.width.saturating_sub(2), area.height.saturating_sub(2));
            View::new(camera, perspective(0.6, aspect(area), 0.5, 50.0)).with_viewport(inset.into())
        });

        // The texture repeats once in each unit of the floor, and slides towards the camera.
        let slide = Vec3::NEG_Y * (self.seconds * 0.3 % 1.0);
        let tiling = [Mat4::from_scale_rotation_translation(vec3(40.0, 40.0, 1.0), Quat::IDENTITY, slide)];
        let state = screen.state().with_lighting(Lighting::UNLIT.with_tinted(false)).with_stage(0, Stage::MODULATE.with_transform(true));
        let pipelines = SAMPLERS.map(|(_, sampler)| {
            Pipeline::new(state.with_sampler(0, sampler.with_address(Address::Wrap)))
                .with_material(Material::DEFAULT.with_texture_transforms(&tiling))
                .with_texture(0, &MOSAIC)
        });
        let skies = cells.map(|area| Rect { height: area.height / 8, ..area });
        let captions = Captions::new(target, SAMPLERS.map(|(name, _)| name).into_iter().zip(skies));
        let text = captions.mesh();

        let mut commands = [Command::EMPTY; 6];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        for (view, pipeline) in views.iter().zip(&pipelines) {
            list.draw(view, pipeline, &FLOOR)?;
        }
        list.draw(&View::IDENTITY, &TEXT, &text)?;
        screen.present(&list)
    }
}

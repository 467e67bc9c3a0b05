//! A discarded pixel leaves no colour and no depth, so a surface with holes needs no sorting.
//!
//! This shader works on several pixels at once, one in each SIMD lane. `custom_shader` shows the plainer way.

use tilebeam_core::app::{App, Screen, Time};
use tilebeam_core::glam::{Affine3, Quat, Vec3, vec3};
use tilebeam_core::shader::{Lanes, Material, Pixel, PixelShader, Rgba};
use tilebeam_core::state::{Argument, Combine, Coordinates, Cull, Lighting, Rasterizer, Sampler, Stage};
use tilebeam_core::{Command, CommandList, Draw, Pipeline, Rgba8};

use crate::props::{BALL, CUBE, TILING, backdrop, camera, place};
use crate::textures::{CHROME, CLOUDS, CRATE};

/// Shows texture 0, except where texture 1 is darker than `level`.
struct Burn {
    level: i32,
}

impl PixelShader for Burn {
    const DISCARDS: bool = true;

    #[inline(always)]
    fn shade<L: Lanes>(&self, pixel: &mut impl Pixel<L>) -> Rgba<L> {
        let white = Rgba::splat(Rgba8::WHITE);
        let wood = pixel.texel(0).unwrap_or(white) * pixel.diffuse();
        let left = pixel.texel(1).unwrap_or(white).channels()[0] - L::splat(self.level);
        pixel.discard(left.lt(L::splat(0)));

        // From the hole outwards: flame, ember, char, and then wood.
        let fire = Rgba::splat(Rgba8::rgb(255, 240, 130)).mix(Rgba::splat(Rgba8::rgb(255, 80, 10)), left << 5);
        let charred = Rgba::splat(Rgba8::rgb(24, 10, 8)).mix(wood, (left - L::splat(14)) << 3);
        fire.mix(charred, (left - L::splat(7)) << 5)
    }
}

/// A crate that burns away, and comes back.
#[derive(Clone, Debug, Default)]
pub struct Cutout {
    seconds: f32,
}

impl App for Cutout {
    fn update(&mut self, time: Time) {
        self.seconds = time.seconds();
    }

    fn draw<S: Screen>(&mut self, screen: &mut S) -> Result<(), S::Error> {
        let target = screen.target();
        let view = camera(vec3(0.0, 2.1, -4.3), vec3(0.0, -0.15, 0.0), target.aspect()).with_ambient(Vec3::splat(0.55));

        // With a pixel shader of one's own, the stages only say where each texture is read.
        let state = screen
            .state()
            .with_rasterizer(Rasterizer::DEFAULT.with_cull(Cull::None))
            .with_lighting(Lighting::MONOCHROME.with_two_sided(true))
            .textured(Sampler::TRILINEAR)
            .with_sampler(1, TILING)
            .with_stage(1, Stage::DEFAULT);
        let burn = Burn { level: (95.0 + 80.0 * libm::sinf((self.seconds - 1.0) * 0.6)) as i32 };
        let burning = Pipeline::with_shaders(state, Material::DEFAULT, burn).with_texture(0, &CRATE).with_texture(1, &CLOUDS);
        let reflection = Stage::both(Combine::select(Argument::TEXTURE)).with_coordinates(Coordinates::SphereMap);
        let shiny = screen.state().with_lighting(Lighting::UNLIT.with_normalize(true)).with_stage(0, reflection);
        let chrome = Pipeline::new(shiny).with_texture(0, &CHROME);

        let mut commands = [Command::EMPTY; 4];
        let mut list = CommandList::new(target, &mut commands)?;
        backdrop(screen, &mut list)?;
        list.draw(&view, &chrome, Draw::new(&BALL).at(place(0.75, Quat::IDENTITY, Vec3::ZERO)))?;
        list.draw(&view, &burning, Draw::new(&CUBE).at(Affine3::from_rotation_y(0.3 + self.seconds * 0.3)))?;
        screen.present(&list)
    }
}

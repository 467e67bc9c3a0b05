//! A triangle in front of a camera, in both profiles.

use tilebeam_core::glam::camera::lh::{proj::directx::perspective, view::look_at_affine3};
use tilebeam_core::glam::{Vec3, vec3};
use tilebeam_core::state::State;
use tilebeam_core::{
    Command, CommandList, CompactRenderer, Error, Mesh, Pipeline, Render, Rgb565, Rgba8, Simd, Target, View,
};
use tilebeam_desktop::{Picture, ThreadedRenderer};

tilebeam_core::vertex! {
    struct Corner {
        position: Vec3 => Position as Float(3),
        color: Rgba8 => Diffuse as Unorm8(4),
    }
}

const TARGET: Target = Target::new(240, 240);
const CORNERS: [Corner; 3] = [
    Corner { position: vec3(0.0, 1.0, 0.0), color: Rgba8::rgb(255, 0, 0) },
    Corner { position: vec3(1.0, -1.0, 0.0), color: Rgba8::rgb(0, 255, 0) },
    Corner { position: vec3(-1.0, -1.0, 0.0), color: Rgba8::rgb(0, 0, 255) },
];

fn draw(renderer: &mut impl Render) -> Result<Picture<Rgba8>, Error> {
    let camera = look_at_affine3(vec3(0.0, 0.0, -2.0), Vec3::ZERO, Vec3::Y);
    let view = View::new(camera, perspective(90f32.to_radians(), TARGET.aspect(), 1.0, 10.0));
    let (mesh, pipeline) = (Mesh::new(&CORNERS), Pipeline::new(State::DEFAULT));

    let mut commands = [Command::EMPTY; 2];
    let mut list = CommandList::new(TARGET, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    list.draw(&view, &pipeline, &mesh)?;

    let mut picture = Picture::new(TARGET.width(), TARGET.height());
    renderer.render(&list, picture.pixels_mut())?;
    Ok(picture)
}

#[test]
fn it_has_its_area_and_its_colours_mix_evenly_at_its_centre() -> Result<(), Box<dyn std::error::Error>> {
    let mut memory = [0; CompactRenderer::<Rgb565>::memory_words(TARGET, 1024)];
    let compact = draw(&mut CompactRenderer::<Rgb565>::new(&mut memory))?;
    let full = draw(&mut ThreadedRenderer::new(Simd::best(), 2)?)?;

    for picture in [compact, full] {
        // The camera sees 4 units across, so the triangle is 120 pixels wide and high.
        assert_eq!(picture.pixels().iter().filter(|&&pixel| pixel != Rgba8::BLACK).count(), 120 * 120 / 2);
        let centre = picture.pixel(120, 140).ok_or("no such pixel")?;
        assert!([centre.r, centre.g, centre.b].iter().all(|channel| channel.abs_diff(85) <= 8), "{centre:?}");
    }
    Ok(())
}

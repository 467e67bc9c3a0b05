//! A frame that is all sky, made as `docs/scene.md` says. The firmware includes this file, so it is `no_std`.

use tilebeam_core::glam::Vec3;
use tilebeam_core::scene::{Camera, Lens, Needs, Node, SKYBOX_MESH, SKYBOX_STATE, Scene, Scratch};
use tilebeam_core::{
    Command, CommandList, CompactRenderer, Error, Pipeline, Rect, Rgb565, Rgba8, Target, TexelFormat, Texture,
    TextureShape,
};

const SIDE: usize = 128;
/// The shape of the sky's texture.
pub const SHAPE: TextureShape = TextureShape::cube(TexelFormat::Rgb565, SIDE as u16);
/// Where the camera looks: near a corner of the cube, so that three faces show.
pub const TOWARDS: Vec3 = Vec3::new(0.7, 0.45, -1.0);

/// Red rises across each face and green down it. Blue tells the faces apart, and makes squares on them.
#[allow(long_running_const_eval, reason = "there are many texels")]
static TEXELS: [u16; 6 * SIDE * SIDE] = {
    let mut texels = [0; 6 * SIDE * SIDE];
    let mut at = 0;
    while at < texels.len() {
        let column = at % SIDE;
        let row = at / SIDE % SIDE;
        let blue = 3 * (at / SIDE / SIDE) + (column ^ row) / 16 % 2 * 16;
        texels[at] = ((column * 32 / SIDE) << 11 | (row * 64 / SIDE) << 5 | blue) as u16;
        at += 1;
    }
    texels
};

/// A whole frame, from making the pipeline to the last band.
///
/// # Errors
/// If the renderer has too little memory for the target.
pub fn draw(
    target: Target,
    towards: Vec3,
    renderer: &mut CompactRenderer<Rgb565>,
    sink: &mut impl FnMut(Rect, &[Rgb565]),
) -> Result<(), Error> {
    const NEEDS: Needs = Needs::of_nodes(1);
    let texture = Texture::new(SHAPE, &TEXELS)?;
    let pipeline = Pipeline::new(SKYBOX_STATE).with_texture(0, &texture);
    let mut nodes = [Node::EMPTY; NEEDS.nodes];
    let mut scene = Scene::new(&mut nodes);
    scene.add(None, Node::skybox(&SKYBOX_MESH, &pipeline))?;

    let view = Camera::looking_at(Vec3::ZERO, towards, Lens::perspective(1.0, 0.1, 100.0)).view(target.aspect());
    let mut words = [0; NEEDS.words];
    let mut commands = [Command::EMPTY; 1 + NEEDS.commands];
    let mut list = CommandList::new(target, &mut commands)?;
    list.clear(Rgba8::BLACK)?;
    scene.record(&mut list, &view, Scratch::new(&mut words))?;
    renderer.render_tiles(&list, sink).map(drop)
}

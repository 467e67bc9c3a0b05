//! Like `scene`, but poses the model first: at `TIME` seconds into the clip that `CLIP` names, or into its first.
#![no_std]
#![no_main]

use core::hint::black_box;

use tilebeam_core::scene::{Needs, Node, Player, Scene, Scratch, Studio};
use tilebeam_core::{Command, CommandList, CompactRenderer, Error, Rgb565, Rgba8, Target};
use tilebeam_firmware::{Bands, measure, or_exit};

tilebeam_core::include_model!(mod scene);

const TARGET: Target = Target::new(320, 240).with_bands(16);
const WORDS: usize = CompactRenderer::<Rgb565>::memory_words(TARGET, 24 * 1024);
const NEEDS: Needs = Needs::of_model(&scene::ASSET);
const LIGHTS: usize = if scene::ASSET.light_count() > 0 { scene::ASSET.light_count() } else { 1 };
const TIME: f32 = match u32::from_str_radix(env!("TIME_BITS"), 10) {
    Ok(bits) => f32::from_bits(bits),
    Err(_) => panic!("the build script writes a number"),
};

#[tilebeam_firmware::entry]
fn main() -> ! {
    let mut memory = [0; WORDS];

    let (mut nodes, mut weights) = ([Node::EMPTY; NEEDS.nodes], [0.0; NEEDS.weights]);
    let mut scene = Scene::new(&mut nodes).with_weights(&mut weights);
    let root = or_exit(scene.add_model(None, &scene::MODEL));
    let clip = option_env!("CLIP").map_or(scene::ASSET.clips().next(), |name| scene::ASSET.clip(name));
    let mut player = Player::new(or_exit(clip.ok_or(Error::State("the model has no such clip"))));

    let mut draw = |mut sink: &mut Bands| {
        player.seek(black_box(TIME));
        scene.animate(root, &player)?;
        let studio = Studio::<LIGHTS>::posed(&mut scene, root, TARGET.aspect())?;
        let view = studio.view();
        let (mut words, mut meshes) = ([0; NEEDS.words], [Scratch::MESH; NEEDS.meshes]);
        let mut commands = [Command::EMPTY; 1 + NEEDS.commands];
        let mut list = CommandList::new(TARGET, &mut commands)?;
        list.clear(Rgba8::BLACK)?;
        scene.record(&mut list, &view, Scratch::new(&mut words).with_meshes(&mut meshes))?;
        CompactRenderer::<Rgb565>::new(&mut memory).render_tiles(&list, &mut sink).map(drop)
    };
    measure(&mut draw, scene::ASSET.bytes().len())
}

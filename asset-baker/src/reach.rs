//! How far a model's clips carry it.

use glam::Vec3;
use tilebeam_core::asset::{Asset, Model, Pipelines};
use tilebeam_core::scene::{Needs, Node, Player, Scene, Scratch};
use tilebeam_core::{CommandList, Compact, Draw, Error, Mesh, View};

/// Vertices and nodes posed in all, and the most poses of one clip.
const WORK: usize = 10_000_000;
const MAX_POSES: usize = 32;

/// Real pipelines would compile their kernels into every build script.
struct Undrawn;

impl Pipelines<Compact> for Undrawn {
    fn draw<'a>(
        &'a self,
        _: &mut CommandList<'_, 'a, Compact>,
        _: &'a View<'a>,
        _: usize,
        _: Draw<'a>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// The box around the rest pose and evenly spaced poses of each clip.
pub fn measure(asset: Asset) -> Result<[Vec3; 2], Error> {
    let [mut min, mut max] = asset.bounds();
    if asset.clips().len() == 0 {
        return Ok([min, max]);
    }
    let meshes: Vec<_> = asset.meshes().collect();
    let (model, needs) = (Model::new(asset, &meshes, Undrawn), Needs::of_model(&asset));
    let (mut nodes, mut weights, mut words) =
        (vec![Node::EMPTY; needs.nodes], vec![0.0; needs.weights], vec![0; needs.words]);
    let mut scene = Scene::new(&mut nodes).with_weights(&mut weights);
    let root = scene.add_model(None, &model)?;

    let per_pose = meshes.iter().map(Mesh::vertex_count).sum::<usize>() + needs.nodes + needs.words;
    let poses = (WORK / per_pose / asset.clips().len()).clamp(2, MAX_POSES);
    for clip in asset.clips().take((WORK / per_pose).max(1)) {
        for pose in 0..poses {
            let mut player = Player::new(clip).with_looping(false);
            player.seek(clip.duration() * pose as f32 / (poses - 1) as f32);
            scene.animate(root, &player)?;
            let bounds = scene.bounds(Scratch::new(&mut words).with_meshes(&mut vec![Scratch::MESH; needs.meshes]))?;
            if let Some([low, high]) = bounds.filter(|bounds| bounds.iter().all(|corner| corner.is_finite())) {
                (min, max) = (min.min(low), max.max(high));
            }
        }
    }
    Ok([min, max])
}

//! An asset that is ready to draw.

use glam::Affine3;

use super::format::{Batch, Material, Part, look};
use super::{Asset, order, table};
use crate::math::small;
use crate::shader::{PixelShader, VertexShader};
use crate::{CommandList, Draw, Error, Mesh, Pipeline, Profile, StateSource, View};

/// A pipeline for each material of a model. They may be of different types, as static pipelines are.
///
/// A slice of pipelines is one. So is a single pipeline, which then draws every material.
pub trait Pipelines<P: Profile>: Sync {
    /// Records `draw` with the pipeline of `material`.
    ///
    /// # Errors
    /// As for [`CommandList::draw`], or if there is no such material.
    fn draw<'a>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        material: usize,
        draw: Draw<'a>,
    ) -> Result<(), Error>;
}

impl<P: Profile, S: StateSource, V: VertexShader, X: PixelShader> Pipelines<P> for Pipeline<'_, S, V, X> {
    fn draw<'a>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        _: usize,
        draw: Draw<'a>,
    ) -> Result<(), Error> {
        list.draw(view, self, draw)
    }
}

impl<P: Profile, T: Pipelines<P>> Pipelines<P> for &[T] {
    fn draw<'a>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        material: usize,
        draw: Draw<'a>,
    ) -> Result<(), Error> {
        self.get(material).ok_or(Error::State("a material has no pipeline"))?.draw(list, view, 0, draw)
    }
}

/// An [`Asset`] with its meshes and pipelines.
///
/// It records its rest pose by itself, in no RAM but the commands. To move its parts, add it to a
/// [`Scene`](crate::scene::Scene).
#[derive(Clone, Copy, Debug)]
pub struct Model<'a, M: ?Sized = &'a [Pipeline<'a>]> {
    pub(crate) asset: Asset<'a>,
    pub(crate) meshes: &'a [Mesh<'a>],
    pub(crate) pipelines: M,
}

impl<'a, M> Model<'a, M> {
    /// A model from an asset, all its [meshes](Asset::meshes) in order, and [pipelines](Asset::pipelines) for its
    /// materials.
    pub const fn new(asset: Asset<'a>, meshes: &'a [Mesh<'a>], pipelines: M) -> Self {
        Self { asset, meshes, pipelines }
    }
}

impl<'a, M: ?Sized> Model<'a, M> {
    /// The file that it is drawn from.
    pub const fn asset(&self) -> Asset<'a> {
        self.asset
    }

    /// Records its rest pose: the opaque parts, with all instances of each in one draw, and then the translucent ones
    /// from back to front. That takes [`Asset::command_count`] commands.
    ///
    /// # Errors
    /// As for [`CommandList::draw`]. The commands recorded so far stay in the list.
    pub fn record<P: Profile>(&'a self, list: &mut CommandList<'_, 'a, P>, view: &'a View<'a>) -> Result<(), Error>
    where
        M: Pipelines<P>,
    {
        self.record_at(list, view, Affine3::IDENTITY)
    }

    /// Records its rest pose, placed in the world.
    ///
    /// # Errors
    /// As for [`record`](Self::record).
    pub fn record_at<P: Profile>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        world: Affine3,
    ) -> Result<(), Error>
    where
        M: Pipelines<P>,
    {
        let asset = self.asset;
        let mirrored = small::dot(&world.z_axis, &small::cross(&world.x_axis, &world.y_axis)) < 0.0;
        let placed = Draw::new(const { &Mesh::from_stream(crate::Stream::EMPTY) }).at(world);
        let placed = placed.with_flipped_winding(mirrored);
        asset.opaque().iter().try_for_each(|batch| self.record_batch(list, view, batch, &placed))?;
        match asset.translucent().len() {
            0 => Ok(()),
            // Sorting takes a pass for each roomful, and a desktop has stack to spare.
            1024.. if usize::BITS == 64 => self.record_translucent::<P, 8192>(list, view, &placed),
            _ => self.record_translucent::<P, 32>(list, view, &placed),
        }
    }

    #[inline(never)]
    fn record_translucent<P: Profile, const ROOM: usize>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        placed: &Draw<'a>,
    ) -> Result<(), Error>
    where
        M: Pipelines<P>,
    {
        let (asset, batches) = (self.asset, self.asset.translucent());
        let keys = |add: &mut order::Add| {
            for (index, batch) in (0..).zip(batches) {
                if let Some(part) = asset.parts().get(batch.part as usize)
                    && let Some(transform) = asset.values::<Affine3>(batch.transforms).first()
                {
                    let center = transform.transform_point3((part.bounds[0] + part.bounds[1]) * 0.5);
                    add([!order::depth_rank(view, &placed.world, [center; 2]), index, 0]);
                }
            }
        };
        order::ascending(&mut [[0; 3]; ROOM], &keys, &mut |[_, index, _]| {
            batches.get(index as usize).map_or(Ok(()), |batch| self.record_batch(list, view, batch, placed))
        })
    }

    #[inline(never)]
    fn record_batch<P: Profile>(
        &'a self,
        list: &mut CommandList<'_, 'a, P>,
        view: &'a View<'a>,
        batch: &Batch,
        placed: &Draw<'a>,
    ) -> Result<(), Error>
    where
        M: Pipelines<P>,
    {
        let asset = self.asset;
        let (part, mesh) = self.part(batch.part)?;
        let joints = asset.skins().get(batch.skin as usize).map_or(&[][..], |skin| asset.values(skin.rest_pose));
        let draw = Draw::new(mesh)
            .at(placed.world)
            .with_instances(asset.values(batch.transforms))
            .with_joints(joints)
            .with_flipped_winding(placed.flipped != (batch.mirrored != 0));
        self.pipelines.draw(list, view, part.material as usize, draw)
    }

    pub(crate) fn part(&self, index: u32) -> Result<(&'a Part, &'a Mesh<'a>), Error> {
        let found = self.asset.parts().get(index as usize).zip(self.meshes.get(index as usize));
        found.ok_or(Error::Mesh("a model needs all the meshes of its asset"))
    }
}

impl Asset<'_> {
    /// The commands that [`Model::record`] takes.
    pub const fn command_count(&self) -> usize {
        self.commands_for(table!(self, opaque)) + self.commands_for(table!(self, translucent))
    }

    const fn commands_for(&self, batches: &[u8]) -> usize {
        let (mut commands, mut at) = (0, 0);
        while at < batches.len() / size_of::<Batch>() {
            commands += self.commands_of_part(Batch::read(batches, at).part);
            at += 1;
        }
        commands
    }

    /// Lighting both sides of a surface takes a command for each.
    pub(crate) const fn commands_of_part(&self, part: u32) -> usize {
        let part = Part::read(table!(self, parts), part as usize);
        let material = Material::read(table!(self, materials), part.material as usize);
        1 + (material.is(look::LIT) && material.is(look::DOUBLE_SIDED)) as usize
    }
}

//! Culling, ordering and recording a scene's draws.

use glam::{Affine3, Vec3};

use super::node::Layer;
use super::{Scene, Scratch, skybox};
use crate::asset::order;
use crate::{CommandList, Error, Profile, View};

/// Whether a box in the world lies wholly beyond a side of the view. Those four planes also hold out all behind the
/// eye.
fn is_outside(view: &View, [min, max]: [Vec3; 2]) -> bool {
    let (center, half, w) = ((min + max) * 0.5, (max - min) * 0.5, view.to_clip.row(3));
    let [x, y] = [view.to_clip.row(0), view.to_clip.row(1)];
    [w + x, w - x, w + y, w - y].iter().any(|plane| {
        crate::math::barrier();
        plane.dot(center.extend(1.0)) + plane.truncate().abs().dot(half) < 0.0
    })
}

impl<'a, P: Profile> Scene<'_, 'a, P> {
    /// Records every visible node that may be in view: the opaque ones from front to back, then any skybox, then the
    /// translucent ones from back to front.
    ///
    /// # Errors
    /// If the scratch is too small, or as for [`CommandList::draw`]. The commands recorded so far stay in the list.
    pub fn record<'f>(
        &mut self,
        list: &mut CommandList<'_, 'f, P>,
        view: &'f View<'f>,
        scratch: Scratch<'f>,
    ) -> Result<(), Error>
    where
        'a: 'f,
    {
        let (posed, mut scratch, room) = self.pose(scratch)?;
        let keys = |add: &mut order::Add| {
            for [node, part] in posed.shown() {
                // What is wrong with it is reported when it is visited.
                let Ok(item) = posed.item([node, part]) else { return add([0, node, part]) };
                let (bounds, layer) = (item.bounds(), item.surface.layer);
                if layer != Layer::Sky && !item.morphed && bounds.is_some_and(|bounds| is_outside(view, bounds)) {
                    continue;
                }
                let depth =
                    order::depth_rank(view, &Affine3::IDENTITY, bounds.unwrap_or([item.draw.world.translation; 2]));
                let rank = if layer == Layer::Translucent { !depth } else { depth };
                add([(layer as u32) << 30 | rank >> 2, node, part]);
            }
        };
        order::ascending(room, &keys, &mut |[_, node, part]| {
            let mut item = posed.finished([node, part], &mut scratch)?;
            if item.surface.layer == Layer::Sky {
                item.draw.world = skybox::around_eye(view, &item.draw.world);
            }
            item.pipelines.draw(list, view, item.material, item.draw)
        })
    }
}

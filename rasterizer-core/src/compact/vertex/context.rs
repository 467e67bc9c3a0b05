//! What culling and projecting one instance's groups needs. The cache keeps it while there is room.

use bytemuck::{Pod, Zeroable};

use super::bounds::{Extent, Viewpoint, is_distant};
use super::shared::Shared;
use super::transform::Transform;
use crate::compact::cache::{Pass, Rows};
use crate::input::{Eye, Indices};
use crate::{Cluster, Rect};

/// Pixels around an instance's box that rounding, samples, lines and points can reach.
const BOX_MARGIN: i32 = 3;
/// The same for a cluster, which holds only triangles.
const CLUSTER_MARGIN: i32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Context {
    pub(super) transform: Transform,
    /// Zeros, unless cones can cull.
    eye: Eye,
}

impl Context {
    pub const WORDS: usize = size_of::<Self>() / 4;

    /// Fills in zeros for an instance, and returns the rows that the instance can touch.
    #[inline(never)]
    pub fn prepare(&mut self, pass: &Pass, instance: u32, shared: &mut Shared) -> Rows {
        let Pass { command, plan, mapping, .. } = *pass;
        let (route, mesh) = (&command.route, command.draw.mesh);
        if !route.integer_positions {
            return Rows::of(command.bounds);
        }
        shared.place(command, instance);
        shared.projection(command, plan, mapping);
        let (placed, projection, transform) = (&shared.latest.placed, shared.latest_projection(), &mut self.transform);
        if !transform.set(projection, &placed.to_world) {
            return Rows::NONE;
        }

        // The space of a packed mesh holds all of it, even when it moves. That of floats may be a guess.
        let mut rows = Rows::of(command.bounds);
        if mesh.packed.is_some() || mesh.bounds.is_some() && command.rigid {
            let extent = Extent::of_box(transform, &placed.filled);
            match extent.rows(transform, projection, &command.bounds, BOX_MARGIN) {
                Some([first, end]) if !(mapping.depth_clip && extent.is_out_of_depth(transform)) => {
                    rows = Rows::new(first, end);
                }
                _ => return Rows::NONE,
            }
        }

        let is_narrow = route.wide.is_none_or(|source| source.is_narrow);
        let culls_clusters = matches!(mesh.indices, Indices::Clusters { .. }) && command.draw.count > 1;
        // Rounding the matrix leaves no error at its anchor, which had best be where an error would show most.
        let needs_anchor = is_narrow && !is_distant(transform);
        let mut anchor = [0; 3];
        if culls_clusters || needs_anchor {
            let viewpoint = Viewpoint::of(transform);
            if needs_anchor {
                anchor = viewpoint.anchor();
            }
            if let Some(steps) = viewpoint.for_cones(command.faces) {
                self.eye = Eye::from_steps(steps);
            }
        }
        if culls_clusters {
            transform.measure();
        }
        if is_narrow {
            transform.narrow(&anchor);
        }
        rows
    }

    /// The rows that one of the instance's clusters can touch.
    #[inline(never)]
    pub fn rows(&self, pass: &Pass, instance: u32, cluster: &Cluster, shared: &mut Shared) -> Rows {
        let Pass { command, plan, mapping, .. } = *pass;
        let transform = &self.transform;
        if !transform.is_measured() {
            return Rows::of(command.bounds);
        }
        let eye = Some(&self.eye).filter(|eye| eye.is_set());
        let extent = match command.route.wide {
            None if eye.is_some_and(|eye| cluster.faces_away(eye)) => return Rows::NONE,
            None => Extent::of_sphere(transform, &transform.apply_steps(&cluster.center), cluster.radius.into()),
            Some(source) => {
                shared.place(command, instance);
                match (source.extent)(&command.draw, shared, transform, cluster, eye) {
                    ClusterExtent::Within(extent) => extent,
                    ClusterExtent::FacesAway => return Rows::NONE,
                    ClusterExtent::Unknown => return Rows::of(command.bounds),
                }
            }
        };
        let within: &Rect = &command.bounds;
        let rows = extent.rows(transform, shared.projection(command, plan, mapping), within, CLUSTER_MARGIN);
        rows.map_or(Rows::NONE, |[first, end]| Rows::new(first, end))
    }
}

/// What is known of a cluster before its vertices are read.
pub enum ClusterExtent {
    Within(Extent),
    FacesAway,
    Unknown,
}

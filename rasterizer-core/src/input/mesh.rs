//! Vertices with the primitives that join them.

use glam::Vec3;

use super::{Cluster, ClusterTriangle, Grid, PackedVertices, Semantic, Stream, Vertex};
use crate::Error;

/// How a run of vertices makes primitives. Incomplete ones are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are Direct3D's")]
pub enum Topology {
    PointList,
    LineList,
    LineStrip,
    TriangleList,
    TriangleStrip,
    TriangleFan,
}

impl Topology {
    pub(crate) const fn corners(self) -> usize {
        match self {
            Self::PointList => 1,
            Self::LineList | Self::LineStrip => 2,
            _ => 3,
        }
    }
}

/// `u16` or `u32`. The index with every bit set is the cut: it restarts the topology.
pub trait Index: bytemuck::Pod + crate::sealed::Sealed {}

impl crate::sealed::Sealed for u16 {}
impl crate::sealed::Sealed for u32 {}
impl Index for u16 {}
impl Index for u32 {}

#[derive(Clone, Copy)]
pub(crate) enum Indices<'a> {
    None,
    List { bytes: &'a [u8], wide: bool, has_cuts: bool },
    Clusters { clusters: &'a [u8], triangles: &'a [u8] },
}

/// Borrowed vertices, with the primitives that join them. It copies nothing, and is cheap to make for one frame.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    pub(crate) packed: Option<PackedVertices<'a>>,
    pub(crate) first_stream: Stream<'a>,
    pub(crate) more_streams: &'a [Stream<'a>],
    pub(crate) indices: Indices<'a>,
    pub(crate) topology: Topology,
    /// The grid of the clusters, if any.
    pub(crate) grid: Grid,
    /// The corners of a box that holds every vertex.
    pub(crate) bounds: Option<[Vec3; 2]>,
}

impl<'a> Mesh<'a> {
    /// A triangle list of typed vertices, without indices.
    pub const fn new<V: Vertex>(vertices: &'a [V]) -> Self {
        Self::from_stream(Stream::new(vertices))
    }

    /// A triangle list from one stream, without indices.
    pub const fn from_stream(stream: Stream<'a>) -> Self {
        Self {
            packed: None,
            first_stream: stream,
            more_streams: &[],
            indices: Indices::None,
            topology: Topology::TriangleList,
            grid: Grid { origin: Vec3::ZERO, step: 1.0 },
            bounds: None,
        }
    }

    /// A triangle list of quantized vertices, without indices.
    pub const fn packed(vertices: PackedVertices<'a>) -> Self {
        Self { packed: Some(vertices), grid: vertices.grid, ..Self::from_stream(Stream::EMPTY) }
    }

    /// Adds streams with further elements. Where two have the same semantic, the earlier is read.
    #[must_use]
    pub const fn with_streams(self, more_streams: &'a [Stream<'a>]) -> Self {
        Self { more_streams, ..self }
    }

    /// Sets how vertices make primitives. Clusters always hold triangles.
    #[must_use]
    pub const fn with_topology(self, topology: Topology) -> Self {
        if matches!(self.indices, Indices::Clusters { .. }) { self } else { Self { topology, ..self } }
    }

    /// Takes vertices in the order of `indices`, which it reads once to look for cuts.
    #[must_use]
    pub const fn with_indices<I: Index>(self, indices: &'a [I]) -> Self {
        let (bytes, size): (&[u8], _) = (bytemuck::must_cast_slice(indices), size_of::<I>());
        let (mut at, mut has_cuts) = (0, false);
        while at < bytes.len() {
            has_cuts |= bytes[at] & bytes[at + 1] & bytes[at + size - 2] & bytes[at + size - 1] == u8::MAX;
            at += size;
        }
        Self { indices: Indices::List { bytes, wide: size == 4, has_cuts }, ..self }
    }

    /// Takes triangles from [`Cluster`]s and [`ClusterTriangle`]s, given as those or as aligned bytes. Their bounds
    /// are in steps of `grid`, or of the vertices' own grid if those are packed.
    #[must_use]
    pub const fn with_clusters<C, T>(self, grid: Grid, clusters: &'a [C], triangles: &'a [T]) -> Self
    where
        C: bytemuck::NoUninit,
        T: bytemuck::NoUninit,
    {
        let (clusters, triangles) = (bytemuck::must_cast_slice(clusters), bytemuck::must_cast_slice(triangles));
        let grid = if self.packed.is_some() { self.grid } else { grid };
        Self { indices: Indices::Clusters { clusters, triangles }, topology: Topology::TriangleList, grid, ..self }
    }

    /// Promises that every vertex lies in a box, so that an instance outside the view costs almost nothing.
    #[must_use]
    pub const fn with_bounds(self, min: Vec3, max: Vec3) -> Self {
        Self { bounds: Some([min, max]), ..self }
    }

    /// How many vertices it has.
    pub const fn vertex_count(&self) -> usize {
        match &self.packed {
            Some(packed) => packed.len(),
            None => self.first_stream.len(),
        }
    }

    /// How many indices it has; or vertices, if it has no indices; or clusters, if it has those.
    pub(crate) const fn len(&self) -> usize {
        match self.indices {
            Indices::None => self.vertex_count(),
            Indices::List { bytes, wide, .. } => bytes.len() / if wide { 4 } else { 2 },
            Indices::Clusters { clusters, .. } => clusters.len() / size_of::<Cluster>(),
        }
    }

    #[inline(always)]
    pub(crate) fn clusters(&self) -> Option<(&'a [Cluster], &'a [ClusterTriangle])> {
        let Indices::Clusters { clusters, triangles } = self.indices else { return None };
        Some((crate::math::cast(clusters), crate::math::cast(triangles)))
    }

    /// Which of its clusters this one is.
    #[inline(always)]
    pub(crate) fn cluster_number(&self, cluster: &Cluster) -> Option<usize> {
        let Indices::Clusters { clusters, .. } = self.indices else { return None };
        let words = core::ptr::from_ref(cluster).addr().checked_sub(clusters.as_ptr().addr())? / 8;
        // A cluster has three such words. Their number is a multiple of 3, so this divides it without a division.
        const { assert!(size_of::<Cluster>() == 24) };
        Some((words as u32).wrapping_mul(0xaaaa_aaab) as usize)
    }

    pub(crate) fn streams(&self) -> impl Iterator<Item = &Stream<'a>> {
        core::iter::once(&self.first_stream).chain(self.more_streams)
    }

    /// Whether a stream has an element that means `semantic`.
    pub(crate) fn streams_have(&self, semantic: Semantic) -> bool {
        self.streams().any(|stream| stream.elements.iter().any(|element| element.semantic == semantic))
    }

    pub(crate) fn check_streams(&self) -> Result<(), Error> {
        if !self.streams().all(Stream::is_valid) {
            return Err(Error::Mesh("an element must have 1 to 4 components, and a stream be under 2 GiB"));
        }
        Ok(())
    }

    pub(crate) fn check_alignment(&self) -> Result<(), Error> {
        let clusters_aligned = match self.indices {
            Indices::Clusters { clusters, .. } => self
                .clusters()
                .is_some_and(|(whole, triangles)| clusters.is_empty() || (!whole.is_empty() && !triangles.is_empty())),
            _ => true,
        };
        if !clusters_aligned || self.packed.as_ref().is_some_and(|packed| !packed.is_aligned()) {
            return Err(Error::Mesh("its clusters, triangles or packed vertices are not aligned, or not whole"));
        }
        Ok(())
    }
}

impl core::fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.vertex_count())
            .field("topology", &self.topology)
            .finish_non_exhaustive()
    }
}

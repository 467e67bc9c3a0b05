//! Vertices and indices.

use glam::{Vec3, Vec4};
use tilebeam_core::{Rgba8, Topology};

use super::Packing;

/// The index that restarts a topology.
pub const CUT: u32 = u32::MAX;

/// A vertex. All in one geometry have the same parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    /// x, y, z and 1; or if pre-transformed, pixels, depth and 1/w.
    pub position: Vec4,
    /// Whether it is pre-transformed.
    pub pretransformed: bool,
    /// Its normal.
    pub normal: Option<Vec3>,
    /// Its first colour.
    pub diffuse: Option<Vec4>,
    /// Its second colour.
    pub specular: Option<Vec4>,
    /// Its sets of texture coordinates.
    pub coordinates: [Option<Vec3>; 4],
    /// The numbers of its four joints, and their weights.
    pub skin: Option<[Vec4; 2]>,
}

impl Vertex {
    /// A vertex in the mesh's own space.
    pub fn at(x: f32, y: f32, z: f32) -> Self {
        Self { position: Vec4::new(x, y, z, 1.0), ..Self::default() }
    }

    /// A pre-transformed vertex at depth 0.5, with w = 1.
    pub fn screen(x: f32, y: f32) -> Self {
        Self { pretransformed: true, ..Self::at(x, y, 0.5) }
    }

    /// Sets z.
    pub fn z(self, z: f32) -> Self {
        Self { position: self.position.with_z(z), ..self }
    }

    /// Sets a pre-transformed vertex's 1/w.
    pub fn rhw(self, rhw: f32) -> Self {
        Self { position: self.position.with_w(rhw), ..self }
    }

    /// Sets the normal.
    pub fn normal(self, normal: Vec3) -> Self {
        Self { normal: Some(normal), ..self }
    }

    /// Sets the first colour.
    pub fn color(self, color: Rgba8) -> Self {
        Self { diffuse: Some(color.to_vec4()), ..self }
    }

    /// Sets the second colour.
    pub fn specular(self, color: Rgba8) -> Self {
        Self { specular: Some(color.to_vec4()), ..self }
    }

    /// Sets two coordinates of set 0.
    pub fn uv(self, u: f32, v: f32) -> Self {
        self.uvw(Vec3::new(u, v, 0.0))
    }

    /// Sets three coordinates of set 0.
    pub fn uvw(mut self, coordinates: Vec3) -> Self {
        self.coordinates[0] = Some(coordinates);
        self
    }
}

/// Vertices with the primitives that join them.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// The vertices.
    pub vertices: Vec<Vertex>,
    /// Their order, if not the one that they have.
    pub indices: Option<Vec<u32>>,
    /// Whether the product gets the indices in 16 bits.
    pub short_indices: bool,
    /// How they make primitives.
    pub topology: Topology,
    /// Whether the product is told the box that holds the vertices.
    pub bounded: bool,
    /// The same triangles in the form that the product gets, if that is quantized and clustered.
    pub packing: Option<Packing>,
}

impl Geometry {
    /// Geometry without indices.
    pub fn new(topology: Topology, vertices: impl Into<Vec<Vertex>>) -> Self {
        Self { vertices: vertices.into(), indices: None, short_indices: false, topology, bounded: false, packing: None }
    }

    /// Sets the indices.
    pub fn indexed(self, indices: impl Into<Vec<u32>>) -> Self {
        Self { indices: Some(indices.into()), ..self }
    }

    /// Changes each vertex.
    pub fn map(self, change: impl FnMut(Vertex) -> Vertex) -> Self {
        Self { vertices: self.vertices.into_iter().map(change).collect(), ..self }
    }

    /// The corners of the box that holds the vertices.
    pub fn bounds(&self) -> [Vec3; 2] {
        let positions = self.vertices.iter().map(|vertex| vertex.position.truncate());
        positions.fold([Vec3::MAX, Vec3::MIN], |[min, max], position| [min.min(position), max.max(position)])
    }
}

impl<const N: usize> From<[Vertex; N]> for Geometry {
    fn from(vertices: [Vertex; N]) -> Self {
        Self::new(Topology::TriangleList, vertices)
    }
}

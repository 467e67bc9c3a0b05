//! How vertices lie in memory.

/// What an element of a vertex means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Semantic {
    /// A position in the mesh's own space.
    Position,
    /// x and y in the target's pixels, depth, and 1/w. Such a vertex is neither transformed nor lit.
    ScreenPosition,
    /// A normal in the mesh's own space.
    Normal,
    /// The first colour.
    Diffuse,
    /// The second colour.
    Specular,
    /// One of four sets of texture coordinates.
    TexCoord(u8),
    /// Four indices into the draw's [joints](crate::Draw::with_joints).
    Joints,
    /// The weights of those joints.
    Weights,
    /// In a per-instance stream: one of the three rows of a transform, applied before the draw's own.
    InstanceRow(u8),
    /// Anything else, for a vertex shader to read.
    Custom(u8),
}

/// How an element is stored, little-endian, with its number of components from 1 to 4.
/// Those that it lacks read as `(0, 0, 0, 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElementFormat {
    /// `f32`.
    Float(u8),
    /// IEEE half precision.
    Half(u8),
    /// `u8`, read as 0 to 1.
    Unorm8(u8),
    /// `i8`, read as -1 to 1.
    Snorm8(u8),
    /// `u16`, read as 0 to 1.
    Unorm16(u8),
    /// `i16`, read as -1 to 1.
    Snorm16(u8),
    /// `u8`, read as a whole number.
    Uint8(u8),
    /// `u16`, read as a whole number.
    Uint16(u8),
}

impl ElementFormat {
    /// The number of components, and the bytes in each.
    #[inline(always)]
    pub(crate) const fn shape(self) -> (usize, usize) {
        match self {
            Self::Float(count) => (count as usize, 4),
            Self::Half(count) | Self::Unorm16(count) | Self::Snorm16(count) | Self::Uint16(count) => {
                (count as usize, 2)
            }
            Self::Unorm8(count) | Self::Snorm8(count) | Self::Uint8(count) => (count as usize, 1),
        }
    }
}

/// One field of a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub(crate) semantic: Semantic,
    pub(crate) format: ElementFormat,
    pub(crate) offset: usize,
}

impl Element {
    /// A field that starts `offset` bytes into its vertex.
    pub const fn new(semantic: Semantic, format: ElementFormat, offset: usize) -> Self {
        Self { semantic, format, offset }
    }
}

/// A plain struct that describes its own fields. [`vertex!`](crate::vertex) declares one.
pub trait Vertex: bytemuck::NoUninit {
    /// Its fields.
    const ELEMENTS: &'static [Element];
}

/// Declares a [`Vertex`] struct. After each field come its [`Semantic`] and its [`ElementFormat`].
///
/// ```
/// use tilebeam_core::{Rgba8, glam::Vec3};
///
/// tilebeam_core::vertex! {
///     struct Colored {
///         position: Vec3 => Position as Float(3),
///         color: Rgba8 => Diffuse as Unorm8(4),
///     }
/// }
/// ```
#[macro_export]
macro_rules! vertex {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$doc:meta])* $field_vis:vis $field:ident: $type:ty => $semantic:ident $(($set:expr))? as $format:ident($count:expr)),* $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, $crate::bytemuck::Pod, $crate::bytemuck::Zeroable)]
        #[bytemuck(crate = "::tilebeam_core::bytemuck")]
        #[repr(C)]
        $vis struct $name {
            $($(#[$doc])* $field_vis $field: $type,)*
        }

        impl $crate::Vertex for $name {
            const ELEMENTS: &'static [$crate::Element] = &[$($crate::Element::new(
                $crate::Semantic::$semantic $(($set))?,
                $crate::ElementFormat::$format($count),
                ::core::mem::offset_of!($name, $field),
            )),*];
        }
    };
}

/// Borrowed vertices with their layout.
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) stride: usize,
    pub(crate) elements: &'a [Element],
    /// 0 for a stream that is read by vertex.
    pub(crate) instances_per_step: u32,
}

impl<'a> Stream<'a> {
    pub(crate) const EMPTY: Self = Self::from_bytes(&[], 0, &[]);

    /// A stream of typed vertices.
    pub const fn new<V: Vertex>(vertices: &'a [V]) -> Self {
        Self::from_bytes(bytemuck::must_cast_slice(vertices), size_of::<V>(), V::ELEMENTS)
    }

    /// A stream described at run time, whose vertices start `stride` bytes apart. It needs no alignment.
    pub const fn from_bytes(bytes: &'a [u8], stride: usize, elements: &'a [Element]) -> Self {
        Self { bytes, stride, elements, instances_per_step: 0 }
    }

    /// Makes it a stream that is read by instance, moving on after every `instances` of them.
    #[must_use]
    pub const fn per_instance(self, instances: u32) -> Self {
        Self { instances_per_step: if instances == 0 { u32::MAX } else { instances }, ..self }
    }

    pub(crate) const fn len(&self) -> usize {
        if self.stride == 0 { 0 } else { self.bytes.len().div_ceil(self.stride) }
    }

    pub(crate) const fn is_valid(&self) -> bool {
        let mut at = 0;
        while at < self.elements.len() {
            let (count, _) = self.elements[at].format.shape();
            if count == 0 || count > 4 {
                return false;
            }
            at += 1;
        }
        self.bytes.len() <= i32::MAX as usize && self.stride <= i32::MAX as usize
    }
}

impl core::fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Stream").field("len", &self.len()).field("elements", &self.elements).finish_non_exhaustive()
    }
}

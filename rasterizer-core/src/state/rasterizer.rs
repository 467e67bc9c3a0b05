//! Culling, clipping and filling.

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cull {
    /// None.
    None,
    /// Those that face the viewer.
    Front,
    /// Those that face away.
    Back,
}

/// The way that a triangle's corners turn on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winding {
    /// Direct3D's front.
    Clockwise,
    /// glTF's front.
    CounterClockwise,
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fill {
    /// Its inside.
    Solid,
    /// What clipping leaves of its edges, as lines.
    Wireframe,
    /// Its corners, as points.
    Points,
}

/// How vertex colours spread over a primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shading {
    /// The provoking vertex's colours everywhere: the first, or for a fan the first after the hub.
    Flat,
    /// Interpolated.
    Gouraud,
}

/// Where in a pixel it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelCenter {
    /// At `(x + 0.5, y + 0.5)`, as in Direct3D 10 and later.
    Half,
    /// At `(x, y)`, as in Direct3D 9.
    Whole,
}

settings! {
    /// An offset to the depth of a whole triangle. Lines and points get none.
    pub struct DepthBias {
        /// In the smallest steps that the depth buffer resolves.
        constant, with_constant: i32 = 0;
        /// In depth units, as in Direct3D 9.
        offset, with_offset: f32 = 0.0;
        /// Times the triangle's steeper depth slope, per pixel.
        slope, with_slope: f32 = 0.0;
        /// Caps the sum: from above if positive, from below if negative.
        clamp, with_clamp: f32 = 0.0;
    }
}

settings! {
    /// Culling, clipping and filling.
    pub struct Rasterizer {
        /// Which triangles are dropped.
        cull, with_cull: Cull = Cull::Back;
        /// The winding of a front face.
        front, with_front: Winding = Winding::Clockwise;
        /// What is drawn of a triangle.
        fill, with_fill: Fill = Fill::Solid;
        /// How vertex colours spread.
        shading, with_shading: Shading = Shading::Gouraud;
        /// Whether the near and far planes clip. If not, depth is clamped.
        depth_clip, with_depth_clip: bool = true;
        /// Whether the view's [`clip_plane`](crate::View::with_clip_plane) clips.
        clip_plane, with_clip_plane: bool = false;
        /// An offset to depth.
        depth_bias, with_depth_bias: Option<DepthBias> = None;
        /// Where a pixel is sampled.
        pixel_center, with_pixel_center: PixelCenter = PixelCenter::Half;
        /// Whether a line also draws the pixel in which it ends.
        last_pixel, with_last_pixel: bool = false;
    }
}

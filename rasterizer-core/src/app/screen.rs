//! Where an app's frames go.

use crate::state::State;
use crate::{CommandList, Compact, CompactRenderer, Error, Format, Profile, Render, Rgba8, Sink, Target};

/// A window, a panel or a picture, with the renderer that draws to it.
pub trait Screen {
    /// The profile that lists are recorded for.
    type Profile: Profile;
    /// What can go wrong, besides the renderer's own errors.
    type Error: From<Error>;

    /// The target to record for. An app may add stencil or samples, if the renderer has the memory.
    fn target(&self) -> Target;

    /// The state to build pipelines from: the default, with dithering if the screen wants it. For a baked model or a
    /// static pipeline, pass its `dither` to [`View::with_dither`](crate::View::with_dither).
    fn state(&self) -> State;

    /// The renderer, for earlier passes that draw to textures.
    fn renderer(&mut self) -> &mut impl Render<Profile = Self::Profile>;

    /// Draws a frame, over black unless the screen has a background of its own. Call it once in each draw.
    ///
    /// # Errors
    /// If the renderer's memory is too small, or the pixels cannot be delivered.
    fn present(&mut self, list: &CommandList<Self::Profile>) -> Result<(), Self::Error>;
}

/// A screen with no framebuffer: the Compact profile, tile by tile, into a [`Sink`] such as a panel.
#[derive(Debug)]
pub struct TileScreen<'a, 'm, F: Format, K> {
    renderer: &'a mut CompactRenderer<'m, F>,
    target: Target,
    sink: &'a mut K,
    dither: bool,
}

impl<'a, 'm, F: Format, K: Sink<F>> TileScreen<'a, 'm, F, K> {
    /// A screen that does not dither.
    pub fn new(renderer: &'a mut CompactRenderer<'m, F>, target: Target, sink: &'a mut K) -> Self {
        Self { renderer, target, sink, dither: false }
    }

    /// Asks the app to dither.
    #[must_use]
    pub fn with_dither(self, dither: bool) -> Self {
        Self { dither, ..self }
    }
}

impl<F: Format, K: Sink<F>> Screen for TileScreen<'_, '_, F, K> {
    type Profile = Compact<F>;
    type Error = K::Error;

    inlined! {
        fn target(&self) -> Target { self.target }
        fn state(&self) -> State { State::DEFAULT.with_dither(self.dither) }
        fn renderer(&mut self) -> &mut impl Render<Profile = Compact<F>> { self.renderer }
    }

    fn present(&mut self, list: &CommandList<Compact<F>>) -> Result<(), K::Error> {
        self.renderer.render_tiles(list, self.sink).map(drop)
    }
}

/// A screen that is a whole picture in memory, row after row, with any renderer.
#[derive(Debug)]
pub struct PixelScreen<'a, R, F> {
    renderer: &'a mut R,
    target: Target,
    pixels: &'a mut [F],
    dither: bool,
}

impl<'a, R: Render, F: Format> PixelScreen<'a, R, F> {
    /// A screen that does not dither.
    pub fn new(renderer: &'a mut R, target: Target, pixels: &'a mut [F]) -> Self {
        Self { renderer, target, pixels, dither: false }
    }

    /// Asks the app to dither.
    #[must_use]
    pub fn with_dither(self, dither: bool) -> Self {
        Self { dither, ..self }
    }
}

impl<R: Render, F: Format> Screen for PixelScreen<'_, R, F> {
    type Profile = R::Profile;
    type Error = Error;

    inlined! {
        fn target(&self) -> Target { self.target }
        fn state(&self) -> State { State::DEFAULT.with_dither(self.dither) }
        fn renderer(&mut self) -> &mut impl Render<Profile = R::Profile> { self.renderer }
    }

    fn present(&mut self, list: &CommandList<R::Profile>) -> Result<(), Error> {
        // A panel does not keep the last frame for the next to draw over, so neither does this.
        if !list.starts_with_clear() {
            self.pixels.fill(F::from_rgba8(Rgba8::BLACK));
        }
        self.renderer.render(list, self.pixels).map(drop)
    }
}

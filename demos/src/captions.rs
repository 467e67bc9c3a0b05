//! Text over a picture, from pre-transformed vertices.

use tilebeam_core::glam::{Vec2, Vec4, vec2};
use tilebeam_core::state::{Compare, Depth, Lighting, Sampler, State};
use tilebeam_core::{Mesh, Pipeline, Rect, Target, vertex};

use crate::textures::FONT;

vertex! {
    struct Corner {
        position: Vec4 => ScreenPosition as Float(4),
        uv: Vec2 => TexCoord(0) as Float(2),
    }
}

const MAX_LETTERS: usize = 64;
/// The font holds ASCII from the space on, in 16 by 6 cells of 9 texels. Letters overlap by their shadow.
const CELLS: Vec2 = vec2(16.0, 6.0);
const CELL: f32 = 9.0;
const ADVANCE: u16 = 8;

/// Draws [`Captions::mesh`].
pub static TEXT: Pipeline = Pipeline::new(
    State::DEFAULT
        .with_lighting(Lighting::UNLIT.with_tinted(false))
        .textured(Sampler::POINT)
        .with_alpha_test(Compare::Greater)
        .with_depth(Depth::OFF),
)
.with_texture(0, &FONT);

/// Lines of ASCII, each centred at the foot of an area.
pub struct Captions {
    corners: heapless::Vec<Corner, { 6 * MAX_LETTERS }>,
}

impl Captions {
    /// A caption that is too wide for its area is left out, and so are letters past the 64th.
    pub fn new<'a>(target: Target, captions: impl IntoIterator<Item = (&'a str, Rect)>) -> Self {
        let zoom = (target.width() / 320).min(target.height() / 240).max(1);
        let mut corners = heapless::Vec::new();
        for (text, area) in captions {
            let Some(margins) = area.width.checked_sub(text.len() as u16 * ADVANCE * zoom) else { continue };
            let mut pen = vec2((area.x + margins / 2).into(), f32::from(area.y + area.height) - f32::from(13 * zoom));
            for letter in text.bytes().map(|letter| letter.saturating_sub(b' ')) {
                let quad = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| Corner {
                    position: (pen + corner * CELL * f32::from(zoom)).extend(0.0).extend(1.0),
                    uv: (vec2((letter % 16).into(), (letter / 16).into()) + corner) / CELLS,
                });
                let _ = corners.extend_from_slice(&quad);
                pen.x += f32::from(ADVANCE * zoom);
            }
        }
        Self { corners }
    }

    pub fn mesh(&self) -> Mesh<'_> {
        Mesh::new(&self.corners)
    }
}

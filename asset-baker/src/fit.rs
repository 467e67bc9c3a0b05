//! Choosing texture sizes, texel formats and triangles to meet a budget of flash.

use tilebeam_core::TexelFormat;

use crate::{Baked, Baker};

const SMALLEST_SIDE: u16 = 8;
const FEWEST_TRIANGLES: u64 = 12;

/// What to bake again.
pub enum Step {
    /// Whatever has copies that only make drawing faster.
    Lean,
    Textures,
    Triangles,
}

/// Textures and geometry each get half of the room, and whatever the other does not need.
pub struct Fit<'a> {
    asked: &'a Baker,
    pub chosen: Baker,
}

impl<'a> Fit<'a> {
    pub fn new(asked: &'a Baker) -> Self {
        Self { asked, chosen: asked.clone() }
    }

    /// Given the bake of the present choices, makes the next ones; or gives `None` if it fits.
    pub fn next(&mut self, baked: &Baked) -> Result<Option<Step>, String> {
        let (len, drawn) = (baked.bytes().len(), baked.asset().triangle_count());
        let Some(budget) = self.asked.fit.filter(|&budget| len > budget || self.has_emptied(drawn)) else {
            return Ok(None);
        };
        // What changes no picture goes first.
        if !std::mem::replace(&mut self.chosen.is_lean, true) {
            return Ok(Some(Step::Lean));
        }
        let contents = baked.contents();
        let textures: usize = contents.textures.iter().map(|texture| texture.bytes).sum();
        let geometry = contents.vertex_bytes + contents.index_bytes + contents.morph_bytes;
        let fixed = len - textures - geometry;
        if fixed > budget {
            return Err(format!(
                "it cannot fit in {budget} bytes: its nodes, materials and animation alone take {fixed}"
            ));
        }
        let room = budget - fixed;
        let share = room.saturating_sub(geometry).max(room / 2);
        let side = contents.textures.iter().flat_map(|texture| texture.shape.size(0)).max().unwrap_or(0);
        let step = if self.has_emptied(drawn) {
            None
        } else if textures > share && self.shrink_textures(side, textures > 2 * share) {
            Some(Step::Textures)
        } else if self.drop_triangles(drawn, room.saturating_sub(textures), geometry) {
            Some(Step::Triangles)
        } else {
            self.shrink_textures(side, false).then_some(Step::Textures)
        };
        step.map(Some)
            .ok_or_else(|| format!("it cannot fit in {budget} bytes: with all that may be given up, it takes {len}"))
    }

    fn has_emptied(&self, drawn: u64) -> bool {
        drawn == 0 && self.chosen.triangles != self.asked.triangles
    }

    /// Each step halves the bytes: to a palette, then to half the side without one. With `far_off`, it skips the palette.
    fn shrink_textures(&mut self, side: u16, far_off: bool) -> bool {
        let may_halve = self.asked.max_texture_size.is_none() && side > SMALLEST_SIDE;
        if self.chosen.texel_format.is_none() && side > 2 * SMALLEST_SIDE && !(far_off && may_halve) {
            self.chosen.texel_format = Some(TexelFormat::Palette8);
        } else if may_halve {
            (self.chosen.max_texture_size, self.chosen.texel_format) = (Some(side / 2), self.asked.texel_format);
        } else {
            return false;
        }
        true
    }

    fn drop_triangles(&mut self, drawn: u64, room: usize, geometry: usize) -> bool {
        let now = self.chosen.triangles.unwrap_or(drawn);
        // A little under, since a coarser mesh has more vertices for each triangle.
        let next = ((now as f64 * room as f64 / geometry as f64 * 0.97) as u64).max(now / 16).max(FEWEST_TRIANGLES);
        let possible = self.asked.triangles.is_none() && next < now;
        if possible {
            self.chosen.triangles = Some(next);
        }
        possible
    }

    /// What it changed, if anything.
    pub fn choices(&self, baked: &Baked) -> Option<String> {
        let (asked, chosen) = (self.asked, &self.chosen);
        let changes = [
            chosen.texel_format.filter(|_| asked.texel_format.is_none()).map(|format| format!("{format:?} texels")),
            chosen
                .max_texture_size
                .filter(|_| asked.max_texture_size.is_none())
                .map(|side| format!("textures of at most {side} a side")),
            (chosen.triangles != asked.triangles).then(|| format!("{} triangles", baked.asset().triangle_count())),
        ];
        let changes: Vec<_> = changes.into_iter().flatten().collect();
        Some(format!("to fit in {} bytes, chose {}", asked.fit?, changes.join(", "))).filter(|_| !changes.is_empty())
    }
}

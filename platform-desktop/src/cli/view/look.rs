//! The viewer's changes to a model's materials.

use tilebeam_core::app::Controls;
use tilebeam_core::state::{ColorSource, Fill, Filter, LightingMode, MipFilter, Sampler, State};

const FILTERS: [&str; 5] = ["As in the file", "Point", "Bilinear", "Trilinear", "Anisotropic 8x"];

pub struct Look {
    filter: usize,
    wireframe: bool,
    lighting: bool,
}

impl Look {
    pub const OWN: Self = Self { filter: 0, wireframe: false, lighting: true };

    pub fn controls(&mut self, controls: &mut dyn Controls) {
        controls.choice("Filter", &mut self.filter, &FILTERS);
        controls.check_box("Wireframe", &mut self.wireframe);
        controls.check_box("Lighting", &mut self.lighting);
    }

    pub fn adjust(&self, mut state: State) -> State {
        state.samplers = state.samplers.map(|sampler| self.filtered(sampler));
        if self.wireframe {
            state.rasterizer.fill = Fill::Wireframe;
        }
        if !self.lighting {
            let lighting = state.lighting;
            let mode = match (lighting.mode, lighting.diffuse_source) {
                (LightingMode::VertexColor, _) | (LightingMode::Color, ColorSource::Diffuse) => {
                    LightingMode::VertexColor
                }
                _ => LightingMode::Unlit,
            };
            state.lighting = lighting.with_mode(mode).with_specular(false);
        }
        state
    }

    fn filtered(&self, sampler: Sampler) -> Sampler {
        let (filter, mip, anisotropy) = match self.filter {
            0 => return sampler,
            1 => (Filter::Point, MipFilter::None, 1),
            2 => (Filter::Linear, MipFilter::None, 1),
            3 => (Filter::Linear, MipFilter::Linear, 1),
            _ => (Filter::Linear, MipFilter::Linear, 8),
        };
        sampler.with_min(filter).with_mag(filter).with_mip(mip).with_anisotropy(anisotropy)
    }
}

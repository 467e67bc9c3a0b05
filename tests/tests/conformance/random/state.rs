//! Random state. Each part is mostly left alone, so that most draws show something.

use tilebeam_tests::reference::{ARGUMENTS, OPERATIONS};

use super::Dice;
use crate::support::*;

impl Dice {
    fn lighting(&mut self) -> Lighting {
        use {ColorSource::*, LightingMode::*};
        let mut lighting = Lighting::DEFAULT.with_mode(self.pick(&[Unlit, VertexColor, Monochrome, Color, Color]));
        for flag in [
            &mut lighting.tinted,
            &mut lighting.specular,
            &mut lighting.local_viewer,
            &mut lighting.normalize,
            &mut lighting.two_sided,
        ] {
            *flag ^= self.one_in(3);
        }
        let Lighting { diffuse_source, specular_source, ambient_source, emissive_source, .. } = &mut lighting;
        for source in [diffuse_source, specular_source, ambient_source, emissive_source] {
            *source = self.pick(&[*source, *source, *source, Material, Diffuse, Specular]);
        }
        lighting
    }

    fn rasterizer(&mut self) -> Rasterizer {
        let bias = self.sometimes(6, |dice| {
            let scaled = DepthBias::DEFAULT.with_constant(dice.0.i32(-3000..3000)).with_slope(dice.float(-2.0..2.0));
            scaled.with_offset(dice.float(-0.05..0.05)).with_clamp(dice.pick(&[0.0, 0.0, 0.02, -0.02]))
        });
        Rasterizer::DEFAULT
            .with_cull(self.pick(&[Cull::None, Cull::None, Cull::Front, Cull::Back]))
            .with_front(self.pick(&[Winding::Clockwise, Winding::CounterClockwise]))
            .with_fill(self.sometimes(6, |dice| dice.pick(&[Fill::Wireframe, Fill::Points])).unwrap_or(Fill::Solid))
            .with_shading(if self.one_in(5) { Shading::Flat } else { Shading::Gouraud })
            .with_pixel_center(if self.one_in(5) { PixelCenter::Whole } else { PixelCenter::Half })
            .with_depth_clip(!self.one_in(6))
            .with_clip_plane(self.one_in(6))
            .with_last_pixel(self.one_in(3))
            .with_depth_bias(bias)
    }

    fn combine(&mut self, operations: &[Operation]) -> Combine {
        let [a, b, c] = [Argument::TEXTURE, Argument::CURRENT, Argument::DIFFUSE].map(|usual| {
            let plain = if self.one_in(2) { usual } else { self.pick(&ARGUMENTS) };
            self.pick(&[plain, plain, plain, plain.complement(), plain.alpha(), plain.alpha().complement()])
        });
        Combine::new(self.pick(operations), a, b).with_c(c)
    }

    fn stage(&mut self, pretransformed: bool) -> Stage {
        use Coordinates::*;
        if self.one_in(3) {
            return Stage::MODULATE;
        }
        let generated =
            self.pick(&[CameraPosition, CameraNormal, CameraReflection, WorldPosition, WorldReflection, SphereMap]);
        Stage::DEFAULT
            .with_color(self.combine(&OPERATIONS))
            .with_alpha(self.combine(&OPERATIONS[..18]))
            .with_to_temp(self.one_in(6))
            .with_coordinates(if !pretransformed && self.one_in(3) { generated } else { Set(self.0.u8(..4)) })
            .with_transform(self.one_in(3))
            .with_projected(self.one_in(5))
            .with_cylindrical([(); 3].map(|()| self.one_in(10)))
    }

    fn stencil(&mut self) -> Stencil {
        use StencilOp::*;
        let [front, back] = [(); 2].map(|()| {
            let ops = [Keep, Zero, Replace, IncrementSaturate, DecrementSaturate, Invert, Increment, Decrement];
            let face = StencilFace::DEFAULT.with_compare(self.pick(&COMPARES)).with_pass(self.pick(&ops));
            face.with_fail(self.pick(&ops)).with_depth_fail(self.pick(&ops))
        });
        let [read, write] = [(); 2].map(|()| self.pick(&[0xff, 0xff, 0x01, 0x82]));
        Stencil::DEFAULT.with_front(front).with_back(back).with_read_mask(read).with_write_mask(write)
    }

    fn blend(&mut self) -> Blend {
        use {BlendFactor::*, BlendOp::*};
        // Those for alpha come first.
        let factors = [
            Zero,
            One,
            SourceAlpha,
            OneMinusSourceAlpha,
            DestinationAlpha,
            OneMinusDestinationAlpha,
            Constant,
            OneMinusConstant,
            SecondAlpha,
            OneMinusSecondAlpha,
            SourceAlphaSaturate,
            SourceColor,
            OneMinusSourceColor,
            DestinationColor,
            OneMinusDestinationColor,
            SecondColor,
            OneMinusSecondColor,
        ];
        let [color, alpha] = [&factors[..], &factors[..11]].map(|factors| {
            Equation::new(
                self.pick(factors),
                self.pick(&[Add, Add, Subtract, ReverseSubtract, Min, Max]),
                self.pick(factors),
            )
        });
        let any = Blend::DEFAULT.with_color(color).with_alpha(alpha);
        self.pick(&[any, any, any, Blend::OVER, Blend::ADD])
    }

    /// Without samplers, which [`bind`](Self::bind) chooses with the textures.
    pub(super) fn state(&mut self, pretransformed: bool) -> State {
        let mut state = State::DEFAULT.with_lighting(self.lighting()).with_rasterizer(self.rasterizer());
        for unit in 0..self.pick(&[0, 0, 1, 1, 1, 2, 3, 4]) {
            state = state.with_stage(unit, self.stage(pretransformed));
        }
        if self.one_in(4) {
            state.fog = self.pick(&[FogMode::Linear, FogMode::Exponential, FogMode::ExponentialSquared]);
            state.fog_site = self.pick(&[FogSite::Vertex, FogSite::VertexRange, FogSite::Pixel]);
        }
        if self.one_in(8) {
            (state.alpha_test, state.alpha_reference) = (self.pick(&COMPARES), self.0.u8(..));
        }
        if self.one_in(3) {
            state.depth = Depth::DEFAULT.with_compare(self.pick(&COMPARES)).with_write(self.one_in(2));
        }
        if self.one_in(8) {
            state.color_mask = ColorMask::new(self.one_in(2), self.one_in(2), self.one_in(2), self.one_in(2));
        }
        state
            .with_alpha_to_coverage(self.one_in(16))
            .with_sample_mask(self.sometimes(8, |dice| dice.0.u8(..)).unwrap_or(u8::MAX))
            .with_stencil(self.sometimes(4, Self::stencil))
            .with_blend(self.sometimes(3, Self::blend))
            .with_dither(self.one_in(6))
    }
}

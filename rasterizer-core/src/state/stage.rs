//! The fixed-function texture stages.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Register {
    Texture,
    Diffuse,
    Specular,
    Current,
    Factor,
    Constant,
    Temp,
}

/// An input of a texture stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub(crate) register: Register,
    pub(crate) complement: bool,
    pub(crate) replicate_alpha: bool,
}

impl Argument {
    /// The stage's own texture.
    pub const TEXTURE: Self = Self::new(Register::Texture);
    /// The interpolated diffuse colour.
    pub const DIFFUSE: Self = Self::new(Register::Diffuse);
    /// The interpolated specular colour.
    pub const SPECULAR: Self = Self::new(Register::Specular);
    /// The result so far; the diffuse colour at stage 0.
    pub const CURRENT: Self = Self::new(Register::Current);
    /// [`Stages::factor`](crate::shader::Stages::factor).
    pub const FACTOR: Self = Self::new(Register::Factor);
    /// The stage's entry in [`Stages::constants`](crate::shader::Stages::constants).
    pub const CONSTANT: Self = Self::new(Register::Constant);
    /// What an earlier stage put [aside](Stage::to_temp); transparent black at first.
    pub const TEMP: Self = Self::new(Register::Temp);

    const fn new(register: Register) -> Self {
        Self { register, complement: false, replicate_alpha: false }
    }

    /// One minus the argument.
    #[must_use]
    pub const fn complement(self) -> Self {
        Self { complement: !self.complement, ..self }
    }

    /// Its alpha in every channel.
    #[must_use]
    pub const fn alpha(self) -> Self {
        Self { replicate_alpha: true, ..self }
    }

    pub(crate) const fn is(self, register: Register) -> bool {
        self.register as u8 == register as u8 && !self.complement && !self.replicate_alpha
    }
}

/// What a stage computes from its arguments A, B and C. Each result is clamped to 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// `A`
    SelectA,
    /// `B`
    SelectB,
    /// `AB`
    Modulate,
    /// `2AB`
    Modulate2x,
    /// `4AB`
    Modulate4x,
    /// `A + B`
    Add,
    /// `A + B - 0.5`
    AddSigned,
    /// `2(A + B - 0.5)`
    AddSigned2x,
    /// `A - B`
    Subtract,
    /// `A + B - AB`
    AddSmooth,
    /// `Aa + B(1 - a)`, with the diffuse alpha
    BlendDiffuseAlpha,
    /// The same with the texture's alpha
    BlendTextureAlpha,
    /// The same with the factor's alpha
    BlendFactorAlpha,
    /// The same with the current alpha
    BlendCurrentAlpha,
    /// `A + B(1 - a)`, with the texture's alpha
    BlendTextureAlphaPremultiplied,
    /// `A + A.a B`; colour only
    ModulateAlphaAddColor,
    /// `AB + A.a`; colour only
    ModulateColorAddAlpha,
    /// `A + (1 - A.a)B`; colour only
    ModulateInverseAlphaAddColor,
    /// `(1 - A)B + A.a`; colour only
    ModulateInverseColorAddAlpha,
    /// `C + AB`
    MultiplyAdd,
    /// `CA + (1 - C)B`
    Lerp,
    /// The sum over red, green and blue of `(2A - 1)(2B - 1)`. As the colour operation it also sets alpha.
    Dot3,
}

impl Operation {
    pub(crate) const fn is_color_only(self) -> bool {
        use Operation::*;
        matches!(
            self,
            ModulateAlphaAddColor | ModulateColorAddAlpha | ModulateInverseAlphaAddColor | ModulateInverseColorAddAlpha
        )
    }
}

/// An operation with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combine {
    pub(crate) operation: Operation,
    pub(crate) arguments: [Argument; 3],
}

impl Combine {
    /// `operation` on A and B. C is the current colour.
    pub const fn new(operation: Operation, a: Argument, b: Argument) -> Self {
        Self { operation, arguments: [a, b, Argument::CURRENT] }
    }

    /// The argument unchanged.
    pub const fn select(argument: Argument) -> Self {
        Self::new(Operation::SelectA, argument, Argument::CURRENT)
    }

    /// Sets C, which only [`Operation::MultiplyAdd`] and [`Operation::Lerp`] read.
    #[must_use]
    pub const fn with_c(mut self, c: Argument) -> Self {
        self.arguments[2] = c;
        self
    }

    /// Whether it may read `register`.
    pub(crate) const fn reads(&self, register: Register) -> bool {
        use Operation::*;
        let [a, b, c] = self.arguments;
        let wanted = register as u8;
        a.register as u8 == wanted
            || b.register as u8 == wanted
            || c.register as u8 == wanted
            || matches!(
                (self.operation, register),
                (BlendTextureAlpha | BlendTextureAlphaPremultiplied, Register::Texture)
            )
    }

    /// Whether, at stage 0, it is the texture times the diffuse colour.
    pub(crate) const fn is_modulate(&self) -> bool {
        let [a, b, _] = self.arguments;
        matches!(self.operation, Operation::Modulate)
            && a.is(Register::Texture)
            && (b.is(Register::Current) || b.is(Register::Diffuse))
    }
}

/// Where a stage's texture coordinates come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coordinates {
    /// One of the mesh's four sets.
    Set(u8),
    /// The position in camera space.
    CameraPosition,
    /// The normal in camera space.
    CameraNormal,
    /// The direction from the eye, reflected in the surface, in camera space.
    CameraReflection,
    /// The position in world space.
    WorldPosition,
    /// The reflection in world space, for a cube texture of the surroundings.
    WorldReflection,
    /// `(0.5 + x / 2, 0.5 - y / 2)` of the camera-space normal: a picture of a shiny ball, upright.
    SphereMap,
}

settings! {
    /// One step of the texture cascade. The default is Direct3D 9's stage 0.
    pub struct Stage {
        /// For red, green and blue.
        color, with_color: Combine = Combine::new(Operation::Modulate, Argument::TEXTURE, Argument::CURRENT);
        /// For alpha.
        alpha, with_alpha: Combine = Combine::select(Argument::TEXTURE);
        /// Puts the result in [`Argument::TEMP`] and leaves the current colour as it is.
        to_temp, with_to_temp: bool = false;
        /// Where the coordinates come from.
        coordinates, with_coordinates: Coordinates = Coordinates::Set(0);
        /// How many coordinates the sampler gets: 2, or 3 for a cube, a volume or a comparison.
        dimensions, with_dimensions: u8 = 2;
        /// Multiplies `(u, v, w, 1)` by the stage's [texture transform](crate::shader::Material::texture_transforms).
        transform, with_transform: bool = false;
        /// Divides the coordinates by the transform's fourth result, at each pixel.
        projected, with_projected: bool = false;
        /// For u, v and w: interpolates the shorter way round between 0 and 1.
        cylindrical, with_cylindrical: [bool; 3] = [false; 3];
    }
}

impl Stage {
    /// The texture times the current colour, in alpha too.
    pub const MODULATE: Self = Self::both(Self::DEFAULT.color);

    /// The same operation for colour and alpha.
    pub const fn both(combine: Combine) -> Self {
        Self::DEFAULT.with_color(combine).with_alpha(combine)
    }

    pub(crate) const fn reads(&self, register: Register) -> bool {
        self.color.reads(register) || self.alpha.reads(register)
    }
}

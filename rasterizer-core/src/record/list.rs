//! The command list.

use super::{
    CheckedPipeline, Clear, Draw, Faces, Kernel, Pipeline, Placement, Plan, Profile, Samples, StateSource, Target, View,
};
use crate::shader::{Material, PixelShader, VertexShader};
use crate::state::Cull;
use crate::{Error, Rgba8};

pub(crate) struct DrawCommand<'a, P: Profile> {
    pub kernel: &'a dyn Kernel<P>,
    pub placement: Placement<'a>,
}

impl<'a, P: Profile> core::ops::Deref for DrawCommand<'a, P> {
    type Target = Placement<'a>;

    #[inline(always)]
    fn deref(&self) -> &Placement<'a> {
        &self.placement
    }
}

impl<P: Profile> DrawCommand<'_, P> {
    /// The plan that it is drawn with. That is its pipeline's, or else the one that its view makes of it, which is
    /// kept in `changed`.
    #[inline(always)]
    pub fn plan<'p>(&'p self, changed: &'p mut Option<Plan>) -> &'p Plan {
        self.kernel.parts().0.in_view(self.view, changed)
    }

    /// The part of the diffuse colour that is not interpolated, when it is drawn with `plan`.
    pub fn tint(&self, plan: &Plan) -> Rgba8 {
        Material::tint_of(self.kernel.material(), plan)
    }
}

pub(crate) enum Action<'a, P: Profile> {
    Clear(Clear),
    Draw(DrawCommand<'a, P>),
}

/// Room for one command of a [`CommandList`].
pub struct Command<'a, P: Profile>(pub(crate) Action<'a, P>);

impl<P: Profile> Command<'_, P> {
    /// What to fill a list's storage with.
    pub const EMPTY: Self = Self(Action::Clear(Clear::NOTHING));
}

macro_rules! copy_for_any_profile {
    ($($name:ident)*) => {$(
        impl<P: Profile> Copy for $name<'_, P> {}

        impl<P: Profile> Clone for $name<'_, P> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}
copy_for_any_profile!(DrawCommand Action Command);

/// A frame's clears and draws, in the caller's memory. They take effect in the order recorded.
///
/// It borrows meshes, pipelines, textures and views, so it holds one [`Command`] for each call, however many
/// triangles or instances that draws.
pub struct CommandList<'s, 'a, P: Profile> {
    storage: &'s mut [Command<'a, P>],
    len: usize,
    target: Target,
}

impl<'s, 'a, P: Profile> CommandList<'s, 'a, P> {
    /// An empty list for `target`.
    ///
    /// # Errors
    /// If the target is empty or too large for the profile.
    pub fn new(target: Target, storage: &'s mut [Command<'a, P>]) -> Result<Self, Error> {
        target.check::<P>()?;
        Ok(Self { storage, len: 0, target })
    }

    /// What it draws to.
    pub fn target(&self) -> Target {
        self.target
    }

    /// How many commands it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no command.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Records a [`Clear`], or a clear to a colour.
    ///
    /// # Errors
    /// If the list is full.
    pub fn clear(&mut self, clear: impl Into<Clear>) -> Result<(), Error> {
        *self.storage.get_mut(self.len).ok_or(Error::ListFull)? = Command(Action::Clear(clear.into()));
        self.len += 1;
        Ok(())
    }

    /// Records a [`Draw`], or a draw of a whole [`Mesh`](crate::Mesh).
    ///
    /// # Errors
    /// If the list is full, or if the view, the pipeline, the mesh and the target do not suit one another.
    #[inline]
    pub fn draw<S: StateSource, V: VertexShader, X: PixelShader>(
        &mut self,
        view: &'a View<'a>,
        pipeline: &'a Pipeline<'a, S, V, X>,
        draw: impl Into<Draw<'a>>,
    ) -> Result<(), Error> {
        self.draw_checked(view, pipeline.checked()?, &draw.into())
    }

    /// The part of [`draw`](Self::draw) that is the same for every type of pipeline.
    #[doc(hidden)]
    #[inline(never)]
    pub fn draw_checked(
        &mut self,
        view: &'a View<'a>,
        pipeline: CheckedPipeline<'a, P>,
        draw: &Draw<'a>,
    ) -> Result<(), Error> {
        if !pipeline.multisample && self.target.samples != Samples::One {
            return Err(Error::State("a static pipeline needs MULTISAMPLE to draw to a target with several samples"));
        }
        let plan = pipeline.kernel.parts().0;
        // The placement stays where it was returned, since a chip takes much code to move it.
        let mut placed = (pipeline.place)(plan, &self.target, view, draw);
        let placement = placed.as_mut().map_err(|error| *error)?;

        let culls = culls(plan, draw);
        if self.storage.len() - self.len < culls.len() {
            return Err(Error::ListFull);
        }
        for &cull in culls {
            placement.faces = Faces::new(&plan.state, cull, draw.flipped);
            self.push_draw(pipeline.kernel, placement);
        }
        Ok(())
    }

    #[inline(never)]
    fn push_draw(&mut self, kernel: &'a dyn Kernel<P>, placement: &Placement<'a>) {
        if let Some(command) = self.storage.get_mut(self.len) {
            *command = Command(Action::Draw(DrawCommand { kernel, placement: *placement }));
            self.len += 1;
        }
    }

    /// Adds the commands of a list that was recorded apart, perhaps on another thread.
    ///
    /// # Errors
    /// If the two have different targets, or the commands do not all fit. Then none is added.
    pub fn append(&mut self, other: &CommandList<'_, 'a, P>) -> Result<(), Error> {
        if other.target != self.target {
            return Err(Error::DifferentTargets);
        }
        let room = self.storage.get_mut(self.len..self.len + other.len).ok_or(Error::ListFull)?;
        room.copy_from_slice(other.commands());
        self.len += other.len;
        Ok(())
    }

    pub(crate) fn commands(&self) -> &[Command<'a, P>] {
        self.storage.get(..self.len).unwrap_or_default()
    }

    /// Whether its first command hides whatever colours a tile starts with.
    pub(crate) fn starts_with_clear(&self) -> bool {
        matches!(self.commands(), [Command(Action::Clear(Clear { color: Some(_), area: None, .. })), ..])
    }
}

/// The faces that each of a draw's commands culls. Lighting both sides of a surface takes a command for each.
#[inline(never)]
fn culls<'p>(plan: &'p Plan, draw: &Draw) -> &'p [Cull] {
    let has_faces = draw.mesh.topology.corners() == 3;
    if has_faces { draw.sides.culls(plan) } else { &[Cull::None] }
}

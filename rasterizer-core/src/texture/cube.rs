//! Cube textures: from a direction to a face, and from one face over its edge to the next.

use crate::lanes::{Floats, Lanes};

/// Which face each lane's direction meets.
#[derive(Clone, Copy)]
pub(super) struct Face<L: Lanes> {
    on_z: L::Mask,
    on_y: L::Mask,
    negative: L::Mask,
}

impl<L: Lanes> Face<L> {
    /// The largest component picks it; ties prefer z, then y.
    #[inline(always)]
    pub fn of(direction: [L::F; 3]) -> Self {
        let [x, y, z] = each!(3, |i| direction[i].abs());
        let on_z = x.le(z) & y.le(z);
        let face = Self { on_z, on_y: !on_z & x.le(y), negative: L::all(false) };
        Self { negative: face.pick(direction).lt(L::float(0.0)), ..face }
    }

    /// From 0 to 5.
    #[inline(always)]
    pub fn index(&self) -> L {
        let axis = L::select(self.on_z, L::splat(4), L::select(self.on_y, L::splat(2), L::splat(0)));
        axis + L::select(self.negative, L::splat(1), L::splat(0))
    }

    #[inline(always)]
    fn pick(&self, [x, y, z]: [L::F; 3]) -> L::F {
        L::F::select(self.on_z, z, L::F::select(self.on_y, y, x))
    }

    #[inline(always)]
    fn signed(&self, value: L::F) -> L::F {
        L::F::select(self.negative, -value, value)
    }

    /// A vector in the face's own axes: right, down and outwards.
    #[inline(always)]
    pub fn axes(&self, [x, y, z]: [L::F; 3]) -> [L::F; 3] {
        [
            self.pick([-self.signed(z), x, self.signed(x)]),
            self.pick([-y, self.signed(z), -y]),
            self.signed(self.pick([x, y, z])),
        ]
    }

    /// The inverse of `axes`.
    #[inline(always)]
    fn direction(&self, [s, t, out]: [L::F; 3]) -> [L::F; 3] {
        let out = self.signed(out);
        [
            self.pick([out, s, self.signed(s)]),
            self.pick([-t, out, -t]),
            self.pick([-self.signed(s), self.signed(t), out]),
        ]
    }

    /// The x, y and face of a tap that may lie one texel beyond an edge, and whether it lies beyond two.
    #[inline(always)]
    pub fn texel(&self, tap: [L; 2], side: L) -> ([L; 3], L::Mask) {
        // In half texels from the cube's centre, a tap beyond an edge is farther out along it than the face is.
        let [s, t] = each!(2, |i| (tap[i] + tap[i] + L::splat(1) - side).to_float());
        let out = side.to_float();
        let direction = self.direction([s, t, out]);
        let face = Self::of(direction);
        let axes = face.axes(direction);
        let [x, y] = each!(2, |i| ((L::truncate(axes[i]) + side) >> 1).max(L::splat(0)).min(side - L::splat(1)));
        ([x, y, face.index()], out.lt(s.abs()) & out.lt(t.abs()))
    }
}

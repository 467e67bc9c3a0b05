//! Skinning in integers: from steps of the bind pose's grid to a space that holds every pose of these joints.
//!
//! That space follows from the grid and the joints alone, so the parts of one character meet without cracks.

use bytemuck::{Pod, Zeroable};
use glam::Affine3;

use super::bounds::inverse;
use super::context::ClusterExtent;
use super::copies::{Copies, unit_normal};
use super::deform::STEP_BITS;
use super::group::{Which, WidePosition, element, run};
use super::shared::Shared;
use super::space::Space;
use crate::input::Eye;
use crate::math::barrier;
use crate::math::fixed::{exponent_of, from_float};
use crate::math::scaled::{Real, Vector};
use crate::math::unit::{Root, dot};
use crate::{Cluster, Draw, PackedVertices};

/// Three rows. Each has three weights with 15 fraction bits in units of `2^SkinSpace::scale`, and then where the
/// grid's centre lands in the posed space, with 23.
type Rows = [[i32; 4]; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Joint {
    rows: Rows,
    /// The most that it lengthens anything, in the units of its weights.
    stretch: u16,
    /// Whether it keeps angles and winding, and so a cluster's cone.
    keeps_cones: u16,
}

/// How the latest skin's joints become integers.
#[derive(Clone, Copy, Zeroable)]
pub struct SkinSpace {
    /// The address and the number of the joints, the bits of the grid, and `doublings`.
    key: ([usize; 2], [u32; 4], u32),
    /// The centre of the grid.
    center: Vector,
    /// No entry of a joint's matrix reaches two thirds of `2^scale`, so a row times a position fits 32 bits.
    scale: i32,
    /// The posed space is `2^(scale + growth)` times the size of the grid.
    growth: u32,
    /// The exponent in which translations are added up, and what takes their sum to the posed space.
    exponent: i32,
    to_posed: Real,
}

/// Converts a draw's joints, unless they are the latest, and returns the posed space. Morph targets keep positions
/// within the grid's cube doubled `doublings` times.
#[inline(never)]
pub fn prepare(draw: &Draw, grid: &Space, doublings: u32, shared: &mut Shared) -> Space {
    let joints = draw.joints.get(..256).unwrap_or(draw.joints);
    let grid_bits = draw.mesh.grid.origin.extend(draw.mesh.grid.step).to_array().map(f32::to_bits);
    let key = ([joints.as_ptr().addr(), joints.len()], grid_bits, doublings);
    let skin = &mut shared.latest.skin;
    if skin.key != key {
        skin.key = key;
        skin.fit(joints, grid, doublings);
        for (to, joint) in shared.joints.iter_mut().zip(joints) {
            skin.convert(joint, &joints[0], to);
        }
    }
    let half = Real { exponent: grid.half[0].exponent + skin.scale + skin.growth as i32, ..grid.half[0] };
    Space { center: Vector::from_floats(&joints.first().unwrap_or(&Affine3::IDENTITY).translation), half: [half; 3] }
}

fn entries(joint: &Affine3) -> &[[f32; 3]; 4] {
    bytemuck::must_cast_ref(joint)
}

impl SkinSpace {
    /// The posed space is centred on the first joint's translation. The grid's centre lands within its inner half, and
    /// the rest of the grid within another half from there.
    #[inline(never)]
    fn fit(&mut self, joints: &[Affine3], grid: &Space, doublings: u32) {
        let largest = |columns: core::ops::Range<usize>| {
            let parts = joints.iter().flat_map(|joint| entries(joint)[columns.clone()].as_flattened());
            let bits = parts.fold(0, |most, part| most.max(part.to_bits() << 1)) >> 1;
            // This carries into the exponent from a mantissa of 4/3.
            exponent_of(f32::from_bits((bits + 0x55_5556).min(f32::INFINITY.to_bits())))
        };
        self.center = grid.center;
        self.scale = largest(0..3);
        let turned_exponent = self.center.exponent + self.scale;
        self.exponent = (turned_exponent + 4).max(largest(3..4) - 28);

        let mut spread = 0;
        for joint in joints {
            for (own, first) in entries(joint)[3].iter().zip(&entries(&joints[0])[3]) {
                spread = spread.max(self.fixed(*own).wrapping_sub(self.fixed(*first)).unsigned_abs());
            }
        }
        let turned = self.center.parts.iter().map(|part| part.abs() >> 2).sum();
        let turned = Real { mantissa: turned, exponent: turned_exponent + 2 }.at(self.exponent);
        let farthest = Real { mantissa: spread.min(1 << 29) as i32 + turned + 1, exponent: self.exponent };
        let per_half = inverse(grid.half[0]);
        let needed = farthest.magnitude() + per_half.magnitude() + 1 - self.scale;
        self.growth = needed.clamp(2 + doublings as i32, 1 << 20) as u32;
        self.to_posed = Real { exponent: per_half.exponent - self.scale - self.growth as i32, ..per_half };
    }

    #[inline(always)]
    fn fixed(&self, translation: f32) -> i32 {
        from_float(translation, -self.exponent)
    }

    #[inline(never)]
    fn convert(&self, joint: &Affine3, first: &Affine3, to: &mut Joint) {
        let (columns, origin) = (entries(joint), &entries(first)[3]);
        for (axis, row) in to.rows.iter_mut().enumerate() {
            let parts = each!(3, |i| from_float(columns[i][axis], 30 - self.scale));
            let turned = Vector { parts, exponent: self.scale - 30 }.dot(&self.center).at(self.exponent);
            let moved = turned.wrapping_add(self.fixed(columns[3][axis])).wrapping_sub(self.fixed(origin[axis]));
            let [a, b, c] = each!(3, |i| ((parts[i] >> 14) + 1) >> 1);
            *row = [a, b, c, Real { mantissa: moved, exponent: self.exponent }.times(self.to_posed).to_fixed(23)];
            barrier();
        }
        // No vector grows by more than the root of the largest sum of a row's products with all three rows.
        let rows = each!(3, |i| weights_of(&to.rows[i]));
        let (mut longest, mut shortest, mut skew) = (0, u32::MAX, 0u32);
        for (row, next) in rows.iter().zip([1, 2, 0]) {
            let square = dot(row, row) as u32;
            longest = longest.max(square);
            shortest = shortest.min(square);
            skew = skew.saturating_add(dot(row, rows[next]).unsigned_abs());
            barrier();
        }
        let stretch = Root::of(longest.saturating_add(skew));
        to.stretch = ((stretch.mantissa() >> stretch.scale) + 8).min(0xffff) as u16;
        let [x, y, z] = rows;
        let across = each!(3, |i| {
            x[(i + 1) % 3].wrapping_mul(y[(i + 2) % 3]).wrapping_sub(x[(i + 2) % 3].wrapping_mul(y[(i + 1) % 3])) >> 15
        });
        to.keeps_cones = ((longest - shortest).saturating_add(skew) < longest >> 9 && dot(&across, z) > 0).into();
    }
}

#[inline(always)]
fn weights_of([weights @ .., _]: &[i32; 4]) -> &[i32; 3] {
    weights
}

/// A draw's joints, after [`prepare`].
pub struct Skin<'a> {
    space: &'a SkinSpace,
    floats: &'a [Affine3],
    converted: &'a [Joint],
}

impl<'a> Skin<'a> {
    #[inline(always)]
    pub fn new(draw: &Draw<'a>, shared: &'a Shared) -> Self {
        let converted = shared.joints.get(..draw.joints.len()).unwrap_or(shared.joints);
        Self { space: &shared.latest.skin, floats: draw.joints, converted }
    }

    #[inline(always)]
    fn joint<'s>(&'s self, number: u8, spare: &'s mut Joint) -> &'s Joint {
        match self.converted.get(usize::from(number)) {
            Some(joint) => joint,
            None => self.convert(number, spare),
        }
    }

    /// A joint past the end counts as the last.
    #[cold]
    #[inline(never)]
    fn convert<'s>(&self, number: u8, spare: &'s mut Joint) -> &'s Joint {
        if let (Some(joint), Some(first)) =
            (self.floats.get(usize::from(number)).or(self.floats.last()), self.floats.first())
        {
            self.space.convert(joint, first, spare);
        }
        spare
    }

    /// Where a position lands that is in steps from the grid's centre, shifted down by the grid's doublings.
    #[inline(always)]
    fn moved(&self, rows: &Rows, steps: &[i32; 3]) -> WidePosition {
        let shift = (self.space.growth - 1 - self.space.key.2).min(31);
        each!(3, |i| {
            let mut part = (dot(weights_of(&rows[i]), steps) >> shift).wrapping_add(rows[i][3] << 8);
            in_order!(part);
            part
        })
    }

    /// The centre and the radius of a sphere that holds a cluster in any blend of `joints`. A blend lies between the
    /// places that the joints give on their own.
    #[inline(never)]
    pub fn sphere(
        &self,
        cluster: &Cluster,
        radius: u32,
        joints: &[u8],
        eye: Option<&Eye>,
    ) -> Result<(WidePosition, u32), ClusterExtent> {
        if joints.is_empty() {
            return Err(ClusterExtent::Unknown);
        }
        let mut spare = Joint::zeroed();
        let moved = |joint: &Joint, steps: [i32; 3]| {
            let moved = self.moved(&joint.rows, &each!(3, |i| (steps[i] - 0x8000) >> self.space.key.2));
            each!(3, |i| moved[i] >> 16)
        };
        let (mut low, mut high, mut stretch) = ([i32::MAX; 3], [i32::MIN; 3], 0);
        for &number in joints {
            let joint = self.joint(number, &mut spare);
            if let Some(eye) = eye.filter(|_| joints.len() == 1 && joint.keeps_cones != 0) {
                let apex = cluster.apex();
                // An apex that far outside the grid would overflow.
                if apex.iter().all(|part| (-0x2000..0x1_2000).contains(part)) {
                    let posed = eye.towards(&moved(joint, apex).map(|part| part + 0x8000));
                    // The transpose turns the direction back into the bind pose, and this keeps its length.
                    let back = inverse(Real { mantissa: joint.stretch.into(), exponent: 0 }).to_fixed(28).min(1 << 16);
                    let along = |i: usize| dot(&each!(3, |row| joint.rows[row][i]), &posed) >> 13;
                    if cluster.faces_along(&each!(3, |i| (along(i).wrapping_mul(back) + (1 << 14)) >> 15)) {
                        return Err(ClusterExtent::FacesAway);
                    }
                }
            }
            let center = moved(joint, cluster.center.map(i32::from));
            low = each!(3, |i| low[i].min(center[i]));
            high = each!(3, |i| high[i].max(center[i]));
            stretch = stretch.max(u32::from(joint.stretch));
        }
        let half = each!(3, |i| (high[i] - low[i] + 1) >> 1);
        let apart = Root::of(dot(&half, &half) as u32);
        let own = (((radius >> 7) + 1).saturating_mul(stretch) >> 8) >> self.space.growth.min(31);
        // The rest covers the rounding of positions.
        Ok((each!(3, |i| (low[i] + high[i]) << 15), own + (apart.mantissa() >> apart.scale) + 8))
    }

    /// Skins the copies' positions, and their normals too if `normalize` says whether to give those length 1.
    #[inline(never)]
    pub fn apply(&self, packed: &PackedVertices, which: Which, normalize: Option<bool>, copies: &mut Copies) {
        let in_order: &[[u32; 2]] =
            if let Which::Run { first, count } = which { run(packed.influences, first, count) } else { &[] };
        let to_steps = STEP_BITS + self.space.key.2;
        let half_step = 1 << (to_steps - 1);
        let mut rows = Rows::zeroed();
        // The baker sorts a cluster's vertices, so most share their joints, and many their position, with the last.
        let mut latest_influences = None;
        let mut latest = ([0; 3], [0; 3]);
        let vertices = copies.positions.iter_mut().zip(&mut copies.normals).take(which.len());
        for (at, (position, normal)) in vertices.enumerate() {
            let influences = in_order.get(at).copied().unwrap_or_else(|| element(packed.influences, which.get(at)));
            let same_joints =
                latest_influences.is_some_and(|[a, b]: [u32; 2]| a == influences[0] && b == influences[1]);
            if !same_joints {
                latest_influences = Some(influences);
                self.blend(bytemuck::must_cast_ref(&influences), &mut rows);
            }
            if !same_joints || (0..3).any(|i| position[i] != latest.0[i]) {
                latest = (*position, self.moved(&rows, &each!(3, |i| position[i].wrapping_add(half_step) >> to_steps)));
            }
            *position = latest.1;
            if let Some(normalize) = normalize {
                let bind_pose = each!(3, |i| i32::from(normal[i]));
                let turned = each!(3, |i| {
                    let mut part = dot(weights_of(&rows[i]), &bind_pose);
                    in_order!(part);
                    part
                });
                *normal = if normalize { unit_normal(each!(3, |i| turned[i] >> 15)) } else { self.to_scale(&turned) };
            }
        }
    }

    /// A turned normal with the length that its joints give it.
    #[inline(never)]
    fn to_scale(&self, turned: &[i32; 3]) -> [i16; 3] {
        turned.map(|mantissa| {
            Real { mantissa, exponent: self.space.scale - 29 }.to_fixed(14).clamp(-0x7fff, 0x7fff) as i16
        })
    }

    /// Sets `rows` to the weighted sum of a vertex's joints.
    #[inline(never)]
    fn blend(&self, [joints, weights]: &[[u8; 4]; 2], rows: &mut Rows) {
        let mut spare = Joint::zeroed();
        let first = &self.joint(joints[0], &mut spare).rows;
        if weights[1] == 0 {
            *rows = *first;
            return;
        }
        let (sums, weight) = (rows.as_flattened_mut(), i32::from(weights[0]) + 1);
        for (sums, row) in sums.as_chunks_mut::<4>().0.iter_mut().zip(first) {
            *sums = each!(4, |i| row[i].wrapping_mul(weight).wrapping_add(128));
        }
        for at in 1..4 {
            let (joint, weight) = (self.joint(joints[at], &mut spare), i32::from(weights[at]));
            let is_last = weights.get(at + 1).is_none_or(|&next| next == 0);
            let shift = if is_last { 8 } else { 0 };
            for (sums, row) in sums.as_chunks_mut::<4>().0.iter_mut().zip(&joint.rows) {
                *sums = each!(4, |i| sums[i].wrapping_add(row[i].wrapping_mul(weight)) >> shift);
            }
            if is_last {
                break;
            }
        }
    }
}

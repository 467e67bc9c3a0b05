//! Skinning in integers: from steps of the bind pose's grid to a space that holds every pose of these joints.
//!
//! That space follows from the grid and the joints alone, so the parts of one character meet without cracks.

use bytemuck::{Pod, Zeroable};
use glam::Affine3;

use super::bounds::inverse;
use super::context::ClusterExtent;
use super::copies::Copies;
use super::deform::STEP_BITS;
use super::group::{MAX_VERTICES, Which, WidePosition, run};
use super::shared::Address;
use super::shared::Shared;
use super::space::Space;
use crate::input::Eye;
use crate::math::barrier;
use crate::math::fixed::{exponent_of, from_float};
use crate::math::scaled::{Real, Vector};
use crate::math::unit::{Root, dot};
use crate::{Cluster, Draw, Grid, PackedVertices};

/// Three rows. Each has three weights with 15 fraction bits in units of `2^SkinSpace::scale`, and then where the
/// grid's centre lands in the posed space, with 23.
type Rows = [[i32; 4]; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Joint {
    rows: Rows,
    /// The most that it lengthens anything, in the units of its weights.
    stretch: u16,
    /// The inverse of that with 12 fraction bits, if it keeps angles and winding and so a cluster's cone. Otherwise 0.
    normal_scale: u16,
}

/// All that a [`SkinSpace`] follows from.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Key {
    joints: Address,
    joint_count: u32,
    /// The bits of the grid's origin and step.
    grid: [u32; 4],
    /// Morph targets keep positions within the grid's cube doubled this many times.
    doublings: u32,
}

/// How the latest skin's joints become integers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SkinSpace {
    key: Key,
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

/// Converts a draw's joints, unless they are the latest, and returns the posed space.
#[inline(never)]
pub fn prepare(draw: &Draw, grid: &Space, doublings: u32, shared: &mut Shared) -> Space {
    let joints = draw.joints.get(..256).unwrap_or(draw.joints);
    let Grid { origin, step } = draw.mesh.grid;
    let grid_bits = (origin.x.to_bits(), origin.y.to_bits(), origin.z.to_bits(), step.to_bits());
    let key = Key {
        joints: Address::of(joints.as_ptr()),
        joint_count: joints.len() as u32,
        grid: grid_bits.into(),
        doublings,
    };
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
        let stretch = Root::of_once(longest.saturating_add(skew));
        to.stretch = ((stretch.mantissa() >> stretch.scale) + 8).min(0xffff) as u16;
        let [x, y, z] = rows;
        let across = each!(3, |i| {
            x[(i + 1) % 3].wrapping_mul(y[(i + 2) % 3]).wrapping_sub(x[(i + 2) % 3].wrapping_mul(y[(i + 1) % 3])) >> 15
        });
        let is_similar = (longest - shortest).saturating_add(skew) < longest >> 9 && dot(&across, z) > 0;
        // The root's inverse is 2^31 / root, and the weights have 15 fraction bits.
        let normal_scale = stretch.inverse << stretch.scale >> 4;
        to.normal_scale = if is_similar { normal_scale.try_into().unwrap_or(0) } else { 0 };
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
        let shift = (self.space.growth - 1 - self.space.key.doublings).min(31);
        each!(3, |i| {
            let mut part = (dot(weights_of(&rows[i]), steps) >> shift).wrapping_add(rows[i][3] << 8);
            in_order!(part);
            part
        })
    }

    /// Where a joint takes a point, from steps of the grid to steps of the posed space.
    #[inline(never)]
    fn moved_steps(&self, joint: &Joint, steps: &[i32; 3]) -> [i32; 3] {
        let moved = self.moved(&joint.rows, &each!(3, |i| (steps[i] - 0x8000) >> self.space.key.doublings));
        each!(3, |i| (moved[i] >> 16) + 0x8000)
    }

    /// The centre and the radius, in steps of the posed space, of a sphere that holds a cluster in any blend of `joints`. A blend lies between the
    /// places that the joints give on their own.
    #[inline(never)]
    pub fn sphere(
        &self,
        cluster: &Cluster,
        radius: u32,
        joints: &[u8],
        eye: Option<&Eye>,
    ) -> Result<([u16; 3], u32), ClusterExtent> {
        if joints.is_empty() {
            return Err(ClusterExtent::Unknown);
        }
        let mut spare = Joint::zeroed();
        let (mut low, mut high, mut stretch) = ([i32::MAX; 3], [i32::MIN; 3], 0);
        for &number in joints {
            let joint = self.joint(number, &mut spare);
            if let Some(eye) = eye.filter(|_| joints.len() == 1 && joint.normal_scale != 0) {
                let apex = cluster.apex();
                // An apex that far outside the grid would overflow.
                if apex.iter().all(|part| (-0x2000..0x1_2000).contains(part)) {
                    let posed = eye.towards(&self.moved_steps(joint, &apex));
                    // The transpose turns the direction back into the bind pose, and this keeps its length.
                    let along = |i: usize| dot(&each!(3, |row| joint.rows[row][i]), &posed) >> 13;
                    if cluster.faces_along(&each!(3, |i| (along(i).wrapping_mul(joint.normal_scale.into()) + (1 << 13)) >> 14)) {
                        return Err(ClusterExtent::FacesAway);
                    }
                }
            }
            let center = self.moved_steps(joint, &each!(3, |i| cluster.center[i].into()));
            low = each!(3, |i| low[i].min(center[i]));
            high = each!(3, |i| high[i].max(center[i]));
            stretch = stretch.max(u32::from(joint.stretch));
        }
        let half = each!(3, |i| (high[i] - low[i] + 1) >> 1);
        let apart = Root::of_once(dot(&half, &half) as u32);
        let own = (((radius >> 7) + 1).saturating_mul(stretch) >> 8) >> self.space.growth.min(31);
        // The rest covers the rounding of positions.
        Ok((each!(3, |i| ((low[i] + high[i]) >> 1) as u16), own + (apart.mantissa() >> apart.scale) + 8))
    }

    /// Skins the copies' positions, and their normals too if `normalize` says whether to give those length 1.
    #[inline(never)]
    pub fn apply(&self, packed: &PackedVertices, which: Which, normalize: Option<bool>, copies: &mut Copies) {
        let count = which.len().min(MAX_VERTICES);
        let (mut blend, mut spare) = (Rows::zeroed(), Joint::zeroed());
        let mut start = 0;
        while start < count {
            // The baker sorts a cluster's vertices, so that those with the same joints and weights follow one another.
            let stretch: &[[u32; 2]] = match which {
                Which::Run { .. } => run(packed.influences, which.get(start), count - start),
                Which::List(_) => run(packed.influences, which.get(start), 1),
            };
            let influences = stretch.first().unwrap_or(&[0; 2]);
            let alike = stretch.iter().take_while(|other| other[0] == influences[0] && other[1] == influences[1]);
            let end = (start + alike.count().max(1)).min(count);

            let [joints, weights] = bytemuck::must_cast_ref::<_, [[u8; 4]; 2]>(influences);
            let (rows, rigid_scale) = if weights[1] == 0 {
                let joint = self.joint(joints[0], &mut spare);
                (&joint.rows, joint.normal_scale)
            } else {
                self.blend(joints, weights, &mut spare, &mut blend);
                (&blend, 0)
            };
            self.move_positions(rows, &mut copies.positions[start..end]);
            let normals = &mut copies.normals[start..end];
            match normalize {
                Some(true) => turn_to_unit(rows, rigid_scale.into(), normals),
                Some(false) => self.turn_to_scale(rows, normals),
                None => {}
            }
            start = end;
        }
    }

    #[inline(never)]
    fn move_positions(&self, rows: &Rows, mut positions: &mut [WidePosition]) {
        let to_steps = STEP_BITS + self.space.key.doublings;
        let half_step = 1 << (to_steps - 1);
        while let Some(position) = positions.split_off_first_mut() {
            let bind_pose = *position;
            let posed = self.moved(rows, &each!(3, |i| bind_pose[i].wrapping_add(half_step) >> to_steps));
            *position = posed;
            // Flat shading and seams repeat a position.
            while let Some(next) = positions.first_mut()
                && next[0] == bind_pose[0]
                && next[1] == bind_pose[1]
                && next[2] == bind_pose[2]
            {
                *next = posed;
                positions.split_off_first_mut();
            }
        }
    }

    /// Turns normals, and leaves them the length that their joints give them.
    #[inline(never)]
    fn turn_to_scale(&self, rows: &Rows, normals: &mut [[i16; 3]]) {
        for normal in normals {
            let turned = turned(rows, normal);
            for (to, mantissa) in normal.iter_mut().zip(turned) {
                *to = Real { mantissa, exponent: self.space.scale - 14 }.to_fixed(14).clamp(-0x7fff, 0x7fff) as i16;
                barrier();
            }
        }
    }

    /// Sets `sums` to the weighted sum of two joints or more.
    #[inline(never)]
    fn blend(&self, joints: &[u8; 4], weights: &[u8; 4], spare: &mut Joint, sums: &mut Rows) {
        let weight = i32::from(weights[0]) + 1;
        for (sums, row) in sums.iter_mut().zip(&self.joint(joints[0], spare).rows) {
            *sums = each!(4, |i| row[i].wrapping_mul(weight).wrapping_add(128));
            barrier();
        }
        for at in 1..4 {
            let (joint, weight) = (self.joint(joints[at], spare), i32::from(weights[at]));
            let is_last = weights.get(at + 1).is_none_or(|&next| next == 0);
            let shift = if is_last { 8 } else { 0 };
            for (sums, row) in sums.iter_mut().zip(&joint.rows) {
                let _ = each!(4, |i| sums[i] = sums[i].wrapping_add(row[i].wrapping_mul(weight)) >> shift);
                barrier();
            }
            if is_last {
                break;
            }
        }
    }
}

/// A normal times the weights of `rows`, with 14 fraction bits in their units.
#[inline(always)]
fn turned(rows: &Rows, normal: &[i16; 3]) -> [i32; 3] {
    let normal = each!(3, |i| i32::from(normal[i]));
    each!(3, |i| {
        let mut part = dot(weights_of(&rows[i]), &normal) >> 15;
        in_order!(part);
        part
    })
}

/// Turns normals and gives them length 1. If `scale` is not 0, it is what does that for any direction.
#[inline(never)]
fn turn_to_unit(rows: &Rows, scale: i32, normals: &mut [[i16; 3]]) {
    for normal in normals {
        let turned = turned(rows, normal);
        let (factor, shift) = if scale != 0 {
            (scale, 12)
        } else {
            let length = Root::of(dot(&turned, &turned) as u32);
            (length.inverse as i32, 17 - length.scale)
        };
        *normal = each!(3, |i| (turned[i].wrapping_mul(factor) >> shift) as i16);
        barrier();
    }
}

//! Set-up: from a primitive's corners on the screen to planes that any tile can draw it from.
//!
//! A varying is *affine* if one plane on the screen gives it closely enough. Otherwise it needs perspective: its plane
//! holds `(varying - addend) / w`, and the rasterizer divides that by the plane of `1 / w` once for each cell.
//!
//! A small triangle is set up by the rasterizer itself, afresh in each tile. Both ways give it the same depths, so that
//! passes with different state agree.

pub mod cell_size;
pub mod narrow;
mod wide;

use bytemuck::{Pod, Zeroable};
use narrow::{NARROW_SIDE, NarrowBasis};
use wide::WideBasis;

use super::batch::{CHANNEL_BITS, Facing, Plane, VALUE_BITS};
use super::cull::{from_the_top, indices, reversed};
use super::halves::{Halves, Native, Place};
use super::integer::{SMALL_SIDE, mul_q16, mul_shr, sorted};
use super::projected::{DEPTH_BITS, channel_is_affine, perspective_is_hidden};
use super::{SUBPIXEL, first_pixel};
use crate::math::barrier;
use crate::math::scaled::leading_zeros;
use crate::primitive::Shape;

/// The greatest 1/w of a primitive is from half of this to this.
pub const INVERSE_W_BITS: u32 = 29;

/// All of a set-up but its varyings.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    /// A triangle's go clockwise from the top. A line goes from the first to the second.
    pub corners: [Place; 3],
    pub facing: Facing,
    /// 1 for a line.
    pub line: u8,
    /// The rows in a cell, or [`NO_CELLS`](Self::NO_CELLS). It is 0 for a line or a triangle that is less than a pixel
    /// thick, whose steps may have wrapped and mean nothing outside it: each of its pixels is a cell.
    pub cell_height: u8,
    /// Its first column, and the one after its last.
    pub columns: [i16; 2],
    pub depth: Plane,
    /// With perspective: 1/w, in steps of half a pixel, and the least that it is at any corner.
    pub inverse_w: Plane,
    pub least_inverse_w: i32,
    /// The columns in each cell of a narrow triangle, and otherwise 0.
    pub cell_width: i32,
}

impl Head {
    /// The height of cells when every varying is affine.
    const NO_CELLS: u8 = u8::MAX;

    #[inline(always)]
    pub fn has_perspective(&self) -> bool {
        self.cell_height != Self::NO_CELLS
    }

    /// The bits of a row's number that are all set in the last row of a cell. Without perspective, no row has them.
    #[inline(always)]
    pub fn last_cell_row(&self) -> i32 {
        if self.has_perspective() { i32::from(self.cell_height.saturating_sub(1)) } else { 0xffff }
    }
}

/// How a varying is interpolated.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Interpolated(u16);

impl Interpolated {
    pub const AFFINE: Self = Self(0);
    /// With perspective.
    pub const VALUE: Self = Self(1);
    pub const CHANNEL: Self = Self(2);
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Varying {
    /// With perspective, its steps are for half a pixel.
    pub plane: Plane,
    /// With perspective: what is added after the divide, and before that, the shifts that undo the plane's scale.
    pub addend: i32,
    pub shift_up: u8,
    pub shift_down: u8,
    pub kind: Interpolated,
}

impl Varying {
    /// Until [`Setup::finish`], the plane's words hold the varying at each corner.
    #[inline(always)]
    pub fn at_corners(&mut self) -> &mut [i32; 3] {
        bytemuck::must_cast_mut(&mut self.plane)
    }
}

/// A triangle or line, in words that the cache can keep.
pub struct Setup<'a> {
    pub head: &'a mut Head,
    pub varyings: &'a mut [Varying],
}

/// A primitive's corners, in any order.
pub struct Corners {
    pub shape: Shape,
    pub places: [Place; 3],
    /// With `DEPTH_BITS` fraction bits.
    pub depths: [i32; 3],
    /// As [`InverseWs`](super::projected::InverseWs) holds them.
    pub inverse_ws: [i32; 3],
}

/// How a draw's varyings are interpolated.
#[derive(Clone, Copy)]
pub struct Interpolation {
    /// How many varyings are values. The rest are channels.
    pub values: usize,
    /// Bit `n` is set if varying `n` is to have no perspective.
    pub screen_linear: u32,
    /// How far an affine channel may be from the true one, in halves of a step of 8 bits.
    pub channel_error: i32,
}

/// An affine value's steps are rounded, and over more sub-pixels than this, the sum of that would show.
const LONGEST_AFFINE_SIDE: i32 = 64 << SUBPIXEL;

impl<'a> Setup<'a> {
    pub const fn words(varyings: usize) -> usize {
        (size_of::<Head>() + varyings * size_of::<Varying>()) / 4
    }

    /// Over the first `Setup::words(varyings)` of `words`.
    #[inline(always)]
    pub fn new(words: &'a mut [i32], varyings: usize) -> Option<Self> {
        let (head, rest) = words.split_first_chunk_mut::<{ size_of::<Head>() / 4 }>()?;
        let rest = rest.get_mut(..(varyings & 31) * (size_of::<Varying>() / 4))?;
        let varyings = rest.as_chunks_mut::<{ size_of::<Varying>() / 4 }>().0;
        Some(Self { head: bytemuck::must_cast_mut(head), varyings: bytemuck::must_cast_slice_mut(varyings) })
    }

    /// Fills it in, once each varying has been given [at its corners](Varying::at_corners).
    #[inline(never)]
    pub fn finish(&mut self, corners: &Corners, interpolation: &Interpolation) {
        let mut planes = Planes::new(corners);
        let head = &mut *self.head;
        head.corners = planes.places;
        head.line = corners.shape.is_line().into();
        head.facing.back = matches!(corners.shape, Shape::Back | Shape::BackLine).into();
        head.facing.depth_overflow = planes.whole(&planes.in_order(&corners.depths), &mut head.depth);
        head.columns = planes.columns;
        head.cell_height = Head::NO_CELLS;
        head.cell_width = 0;

        let mut perspective = None;
        for (index, varying) in self.varyings.iter_mut().enumerate() {
            let values = planes.in_order(varying.at_corners());
            let [low, _, high] = sorted(values);
            let range = high.saturating_sub(low);
            let hidden = perspective_is_hidden(planes.inverse_w_range, planes.side);
            let is_affine = range == 0
                || interpolation.screen_linear >> index & 1 != 0
                || match index < interpolation.values {
                    true => hidden && planes.side < LONGEST_AFFINE_SIDE,
                    false => {
                        hidden
                            || channel_is_affine(
                                planes.inverse_w_range,
                                range >> CHANNEL_BITS,
                                interpolation.channel_error,
                            )
                    }
                };
            varying.kind = Interpolated::AFFINE;
            if !is_affine {
                let perspective = perspective.get_or_insert_with(|| planes.inverse_w(head));
                planes.over_w(&values, range, perspective, varying);
                varying.kind = Interpolated::VALUE;
                if index >= interpolation.values {
                    varying.kind = Interpolated::CHANNEL;
                    varying.addend += 1 << (CHANNEL_BITS - 1);
                }
            } else if index >= interpolation.values {
                planes.whole(&values, &mut varying.plane);
            } else {
                planes.value(&values, (range < 1 << VALUE_BITS).then_some(0), &mut varying.plane);
            }
            barrier();
        }
    }
}

/// What the varyings that need perspective share.
struct Perspective {
    /// At each corner.
    inverse_ws: [i32; 3],
    /// The bits that a plane keeps free above its corners' numbers.
    headroom: i32,
}

/// Makes one primitive's planes, in 32 bits where that is exact enough.
struct Planes {
    /// Which of the given corners each of these is.
    order: [usize; 3],
    places: [Place; 3],
    columns: [i16; 2],
    /// In sub-pixels: twice the area, and the bounding box's two sides and its longer one.
    area: i32,
    size: [i32; 2],
    side: i32,
    /// Each corner's 1/w as a float of 16 bits. The differences are about 2048 times the log2 of their ratios.
    inverse_ws: [i32; 3],
    inverse_w_range: i32,
    nearest: usize,
    farthest: usize,
    narrow: Option<NarrowBasis>,
    /// Made when it is first needed.
    wide: Option<WideBasis>,
}

impl Planes {
    #[inline(always)]
    fn new(corners: &Corners) -> Self {
        let area = Native::area(corners.places);
        let mut order = 1 << 5 | 2 << 10;
        let corners_of = |order| each!(3, |k| indices(order)[k].min(2));
        if !corners.shape.is_line() {
            order = if area < 0 { reversed(order) } else { order };
            order = from_the_top(order, each!(3, |k| corners.places[corners_of(order)[k]]));
        }
        let order = corners_of(order);
        let places = each!(3, |k| corners.places[order[k]]);
        let [[left, right], [top, bottom]] = Native::ranges(places);
        let side = (right - left).max(bottom - top);

        // The exponent may wrap, so each is taken as the first and a difference.
        let first = corners.inverse_ws[0];
        let inverse_ws = each!(3, |k| first + i32::from((corners.inverse_ws[order[k]] - first) as i16));
        let [farthest, _, nearest] = sorted(each!(3, |k| inverse_ws[k] << 2 | k as i32));
        let is_narrow = side < NARROW_SIDE && !corners.shape.is_line();
        Self {
            order,
            places,
            columns: [first_pixel(left) as i16, first_pixel(right) as i16],
            area: area.wrapping_abs(),
            size: [right - left, bottom - top],
            side,
            inverse_ws,
            inverse_w_range: (nearest >> 2) - (farthest >> 2),
            nearest: (nearest & 3).min(2) as usize,
            farthest: (farthest & 3).min(2) as usize,
            narrow: is_narrow.then(|| NarrowBasis::new(places, side < SMALL_SIDE)),
            wide: None,
        }
    }

    #[inline(always)]
    fn in_order(&self, given: &[i32; 3]) -> [i32; 3] {
        each!(3, |k| given[self.order[k].min(2)])
    }

    /// The farthest corner anchors the planes, since an error there is divided by the least 1/w.
    #[inline(always)]
    fn wide(&mut self) -> &WideBasis {
        self.wide.get_or_insert_with(|| WideBasis::new(&self.places, self.farthest))
    }

    /// The plane of a depth or a channel. It returns the four bits above each of its steps.
    #[inline(never)]
    fn whole(&mut self, corners: &[i32; 3], to: &mut Plane) -> u8 {
        let half = 1 << (DEPTH_BITS - 1);
        if corners[0] == corners[1] && corners[0] == corners[2] {
            *to = Plane::constant(corners[0] + half);
            return 0;
        }
        match &self.narrow {
            // Clipping leaves a channel with a fraction.
            Some(narrow) if (corners[0] | corners[1] | corners[2]) & (2 * half - 1) == 0 => {
                let corners = each!(3, |k| corners[k] >> DEPTH_BITS);
                let steps = narrow.whole_steps(corners);
                *to = narrow.plane_with_steps(corners[0], steps);
                (steps[0] >> 28 << 4 | steps[1] >> 28 & 15) as u8
            }
            _ => self.wide().plane(&each!(3, |k| corners[k] + half), to),
        }
    }

    /// The plane of any numbers. With `spare_bits`, they differ by less than 2^20 once they have lost so many.
    #[inline(never)]
    fn value(&mut self, corners: &[i32; 3], spare_bits: Option<u32>, to: &mut Plane) {
        match (&self.narrow, spare_bits) {
            (Some(narrow), Some(bits)) if self.area >= self.side << SUBPIXEL => {
                *to = narrow.value_plane(each!(3, |k| corners[k] >> bits), bits);
            }
            _ => _ = self.wide().plane(corners, to),
        }
    }

    /// `value`, with steps for half a pixel. Those are the whole steps of numbers half as large.
    #[inline(always)]
    fn in_half_pixels(&mut self, corners: [i32; 3], spare_bits: u32, to: &mut Plane) {
        self.value(&each!(3, |k| corners[k] >> 1), Some(spare_bits - 1), to);
        to.origin <<= 1;
    }

    /// Sets the plane of 1/w, and the size of the cells.
    #[inline(always)]
    fn inverse_w(&mut self, head: &mut Head) -> Perspective {
        let greatest = self.inverse_ws[self.nearest];
        let mut corners = each!(3, |k| {
            let halvings = (greatest >> 11) - (self.inverse_ws[k] >> 11);
            let whole = (self.inverse_ws[k] & 2047 | 2048) << (INVERSE_W_BITS - 12);
            (whole >> halvings.min(28)).max(1)
        });
        // Where it does not change, the greatest power of two keeps the most bits and makes the divide exact.
        if self.inverse_w_range == 0 {
            corners = [1 << INVERSE_W_BITS; 3];
        }
        // A narrow basis takes 16 bits of it, which are all of its bits unless the corners' depths differ 16 times.
        // And over a longer side, the error in its area would show in a texture.
        if self.inverse_w_range > 3 << 11 || self.side >= LONGEST_AFFINE_SIDE {
            self.narrow = None;
        }
        head.least_inverse_w = corners[self.farthest];
        self.in_half_pixels(corners, INVERSE_W_BITS - 20, &mut head.inverse_w);

        cell_size::choose(head, head.line != 0 || self.area < self.side << SUBPIXEL);

        // A cell's centre can lie 24 columns and 4 rows from the primitive, where a thin one's varyings have gone many
        // times as far as they do within it. The planes keep bits free for twice that.
        let reach = (8 * self.size[0] + 56 * self.size[1]) << SUBPIXEL;
        let mut headroom = 6;
        while headroom > 1 && self.area >= reach >> (headroom - 1) {
            headroom -= 1;
            barrier();
        }
        Perspective { inverse_ws: corners, headroom }
    }

    /// Sets a varying that needs perspective. The nearest corner gives the addend, since an error shows most there.
    #[inline(always)]
    fn over_w(&mut self, values: &[i32; 3], range: i32, perspective: &Perspective, to: &mut Varying) {
        let Perspective { ref inverse_ws, headroom } = *perspective;
        to.addend = values[self.nearest];
        let gain = leading_zeros(range as u32 | 256) as i32 - 4 - headroom;
        to.shift_up = (-gain).max(0) as u8;
        to.shift_down = gain.max(0) as u8;
        let mut corners = [0; 3];
        for ((corner, value), &inverse_w) in corners.iter_mut().zip(values).zip(inverse_ws) {
            let change = value.saturating_sub(to.addend) << (to.shift_down & 31) >> (to.shift_up & 31);
            *corner = match self.narrow {
                Some(_) => mul_q16(change, inverse_w as u32 >> (INVERSE_W_BITS - 16)),
                None => mul_shr(change, inverse_w, INVERSE_W_BITS),
            };
            barrier();
        }
        self.in_half_pixels(corners, 8 - headroom as u32, &mut to.plane);
    }
}

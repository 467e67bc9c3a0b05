//! Small triangles of the commonest pipelines on a Cortex-M, for which compiled code spends a third of its time on
//! spills. Each CPU's routine follows `Walk` and `Basis` step by step and gives their bits, which CI checks in QEMU.
#![allow(unsafe_code, reason = "it saves a seventh to a quarter of a frame of small triangles")]

/// `naked_asm!` for a routine that takes `Given`, with the names that both CPUs' code uses.
///
/// `.Lname` is the place on the stack of a field of `Given`, or of one of the words that the routine works in. The
/// routine first pushes its argument registers, then those that it saves, and then makes `.Lwork` bytes of room.
macro_rules! routine {
    (saves $saved:literal bytes; $($code:expr),*; $($more:tt)*) => {
        core::arch::naked_asm!(
            r".set .Lwork, 0
            .irp name, span_end, level, level_step, depth, down, index, turn, end, top_x, x0, y0, x1, x2, y1, y2
                .set .L\name, .Lwork; .set .Lwork, .Lwork + 4
            .endr
            .irp name, inverse, mantissa, zeros, left_edge, left_step, right_edge, right_step
                .set .L\name, .Lwork; .set .Lwork, .Lwork + 4
            .endr
            .set .Ldepth_plane, .Lwork; .set .Lu_plane, .Lwork + 12; .set .Lv_plane, .Lwork + 24
            .set .Llevel_plane, .Lwork + 12 + 24 * {textured}; .set .Lwork, .Lwork + 48",
            concat!(".set .Lat, .Lwork + ", $saved),
            r".irp name, latest, list_end, first_step, last_step, vertices, coordinates, u_origin, v_origin, shift, left, right, top, bottom, origin, pitch, roomy, len, depths, to_color, table
                .set .L\name, .Lat; .set .Lat, .Lat + 4
            .endr",
            $($code),*,
            ".ltorg",
            textured = const matches!(G::PLAN, Some(plan) if plan.values != 0) as u32,
            lit = const crate::compact::repeating::Repeating::<G>::LIT as u32,
            across = const crate::compact::repeating::Repeating::<G>::BITS[0],
            down = const crate::compact::repeating::Repeating::<G>::BITS[1],
            level_bits = const crate::compact::paint::CHANNEL_BITS,
            depth_bits = const crate::compact::projected::DEPTH_BITS,
            slope_bits = const crate::compact::integer::SLOPE_BITS,
            bias = const crate::compact::small::Edge::BIAS,
            chords = sym crate::compact::integer::CHORDS,
            inverses = sym crate::compact::integer::HEIGHT_INVERSES,
            $($more)*
        )
    };
}

#[cfg_attr(dsp, path = "dsp.rs")]
#[cfg_attr(baseline_thumb, path = "thumb.rs")]
mod cpu;

use super::Walk;
use crate::color::GRAYS;
use crate::compact::SUBPIXEL;
use crate::compact::cache::Rows;
use crate::compact::paint::Painter;
use crate::compact::projected::Vertices;
use crate::compact::slot::Visible;
use crate::compact::tile::Tile;
use crate::record::Program;
use crate::{Cluster, Format};

// The routines spell these out.
const _: () = assert!(SUBPIXEL == 4 && Cluster::MAX_VERTICES == 32 && size_of::<Visible>() == 4);

type Coordinates = [[u16; 2]; Cluster::MAX_VERTICES];

/// In the order that `routine!` names its fields. It is passed by value, so that they need no register to find.
#[repr(C)]
struct Given {
    /// The entry before the next, and the end of the list.
    list: [*const Visible; 2],
    steps: [u32; 2],
    /// Two words for every index.
    vertices: *const i32,
    coordinates: *const Coordinates,
    origins: [i32; 2],
    shift: u32,
    /// The bottom is in sub-pixels.
    bounds: [[i32; 2]; 2],
    origin: i32,
    pitch: i32,
    roomy: usize,
    len: usize,
    depths: *mut u16,
    /// Bytes from a depth to its colour.
    to_color: usize,
    /// The texels, or else the pixel of each grey level.
    table: *const u16,
}

/// `small::draw`. The tile's arrays are of one length.
#[inline(always)]
pub fn draw<G: Program, F: Format, const N: usize>(
    walk: &Walk<N>,
    painter: &Painter<G, N>,
    vertices: &Vertices,
    tile: Tile<F>,
    rows: Rows,
    list: &[Visible],
) -> usize {
    let table = match painter.repeating() {
        Some(texture) => texture.texels.as_ptr(),
        None if painter.plan().values == 0 => GRAYS.as_ptr().cast(),
        None => return 0,
    };
    let (spare, stored) = (&mut None, vertices.coordinates.stored);
    let coordinates = match stored.first_chunk() {
        Some(all) => all,
        None if painter.plan().values == 0 => core::ptr::null(),
        None => spare.insert(padded(stored)) as &Coordinates as *const Coordinates,
    };
    let (list, [columns, [top, bottom]], depths) = (list.as_ptr_range(), walk.bounds, tile.depth.as_mut_ptr());
    let given = Given {
        list: [list.start.wrapping_sub(1), list.end],
        steps: [rows.first.into(), rows.last.into()],
        vertices: vertices.words.as_ptr(),
        coordinates,
        origins: each!(2, |axis| vertices.coordinates.origin[axis].wrapping_sub(painter.bias(axis))),
        shift: vertices.coordinates.shift,
        bounds: [columns, [top, bottom << SUBPIXEL]],
        origin: walk.origin,
        pitch: walk.pitch,
        roomy: walk.roomy,
        len: tile.depth.len(),
        depths,
        to_color: tile.color.as_mut_ptr().expose_provenance().wrapping_sub(depths.addr()),
        table,
    };
    // SAFETY: every index is cut to the length of what it reads, and spans are checked as in `Walk::draw`.
    let stopped = unsafe { cpu::draw::<G>(given) };
    (list.end.addr() - stopped.addr()) / size_of::<Visible>()
}

/// For a mesh's last cluster.
#[inline(never)]
fn padded(stored: &[[u16; 2]]) -> Coordinates {
    core::array::from_fn(|index| {
        crate::math::barrier();
        stored.get(index).copied().unwrap_or_default()
    })
}

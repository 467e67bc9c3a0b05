//! Large triangles of the commonest textured pipelines on a Cortex-M, where compiled code takes twice as long to get
//! from one run to the next. Each CPU's routine follows `Large::direct` and `Knots` and gives their bits, which CI checks
//! in QEMU.
#![allow(unsafe_code, reason = "it saves a fifth to a third of a frame of large triangles")]

/// `naked_asm!` for a routine that takes `Given`, with the names that both CPUs' code uses.
///
/// `.Lname` is the place on the stack of a field of `Given`, or of one of the words that the routine works in. The
/// routine first pushes its argument registers, then nine that it saves, and then makes `.Lwork` bytes of room.
macro_rules! routine {
    ($($code:expr),*; $($more:tt)*) => {
        core::arch::naked_asm!(
            r".set .Lat, 0
            .irp name, run_end, level, level_step, clearance, last, stop, x, to, first, resume, end, z, w_row
                .set .L\name, .Lat; .set .Lat, .Lat + 4
            .endr
            .set .Lwork, .Lat; .set .Ledges, .Lwork + 36; .set .Lat, .Ledges + 40
            .irp name, left, right, y, depths, depth, depth_across, depth_down, mantissa, shift, direction, w, w_across, w_down, gain, bottom, pitch, to_color, texels
                .set .L\name, .Lat; .set .Lat, .Lat + 4
            .endr
            .set .Lu, .Lat; .set .Lv, .Lat + 24; .set .Lgray, .Lat + 48
            .set .Lacross, 4; .set .Laddend, 8; .set .Llatest, 12; .set .Lorigin, 16; .set .Ldown, 20",
            $($code),*,
            ".ltorg",
            filtered = const crate::compact::paint::Painter::<G, N>::REPEATING as u32,
            lit = const crate::compact::repeating::Repeating::<G>::LIT as u32,
            across = const crate::compact::repeating::Repeating::<G>::BITS[0],
            down = const crate::compact::repeating::Repeating::<G>::BITS[1],
            level_bits = const crate::compact::paint::CHANNEL_BITS,
            depth_bits = const crate::compact::projected::DEPTH_BITS,
            nearly_flat = const crate::compact::knots::NEARLY_FLAT,
            chords = sym crate::compact::integer::CHORDS,
            lengths = sym crate::compact::knots::LENGTHS,
            level_inverses = sym crate::compact::knots::INVERSES,
            $($more)*
        )
    };
}

#[cfg_attr(dsp, path = "dsp.rs")]
#[cfg_attr(baseline_thumb, path = "thumb.rs")]
mod cpu;

use core::ops::Range;

use crate::Format;
use crate::compact::integer::Reciprocal;
use crate::compact::paint::Painter;
use crate::compact::repeating::Repeating;
use crate::compact::setup::Setup;
use crate::compact::spans::{Edge, Spans};
use crate::compact::tile::Tile;
use crate::record::Program;

/// In the order that `routine!` names its fields. It is passed by value, so that they need no register to find.
#[repr(C)]
struct Given<const N: usize> {
    edges: [Edge; 2],
    columns: [i32; 2],
    y: i32,
    /// Column 0 of row `y`.
    depths: *mut u16,
    /// Each of the planes is its origin and its steps across and down.
    depth: [i32; 3],
    /// The mantissa and the shift that divide by the size of 1/w's step, and that step's sign.
    steepness: [i32; 3],
    inverse_w: [i32; 3],
    gain: i32,
    bottom: i32,
    /// Bytes from a row to the next, and from a depth to its colour.
    pitch: i32,
    to_color: usize,
    texels: *const u16,
    /// Room for the row's value, the step across, the addend, room for the latest knot, the origin and the step down.
    varyings: [[i32; 6]; N],
}

/// `Large::direct`.
#[inline(always)]
pub fn draw<G: Program, F: Format, const N: usize>(
    painter: &Painter<G, N>,
    setup: Setup,
    columns: [i32; 2],
    rows: Range<i32>,
    tile: &mut Tile<F>,
) -> Option<()> {
    let texels = if Painter::<G, N>::REPEATING { painter.repeating()?.texels } else { painter.unfiltered()? };
    let (mut y, mut spans) = (rows.start, Spans::new(setup, [0; 2]));
    let (first, end) = (tile.index(columns[0], y), tile.index(columns[1], rows.end - 1));
    if rows.is_empty() || first < 0 || end as usize > tile.depth.len().min(tile.color.len()) {
        return None;
    }
    let ([w, w_across, w_down, gain], depths) = (*setup.inverse_w(), tile.depth.as_mut_ptr());
    let steepness = Reciprocal::new(w_across.unsigned_abs() | 1);
    while y < rows.end {
        let (edges, turn) = spans.edges_from(y);
        let bottom = turn.min(rows.end);
        let given = Given::<N> {
            edges,
            columns,
            y,
            depths: depths.wrapping_offset(tile.index(0, y) as isize),
            depth: each!(3, |i| setup.depth()[i]),
            steepness: [steepness.mantissa as i32, 31 - steepness.zeros as i32, w_across >> 31 | 1],
            inverse_w: [w, w_across, w_down],
            gain: gain & 31,
            bottom,
            pitch: 2 * (tile.index(0, 1) - tile.index(0, 0)),
            to_color: tile.color.as_mut_ptr().expose_provenance().wrapping_sub(depths.addr()),
            texels: texels.as_ptr(),
            varyings: core::array::from_fn(|varying| {
                let [origin, across, down, addend] = *setup.varying(varying.min(1 + Repeating::<G>::LIT as usize));
                [0, across, addend.wrapping_sub(painter.bias(varying)), 0, origin, down]
            }),
        };
        // SAFETY: spans are cut to the columns, which in these rows lie within both arrays. Every other index is cut to
        // the length of what it reads.
        unsafe { cpu::draw::<G, N>(given) };
        y = bottom;
    }
    Some(())
}

//! The rows of a large triangle on a Cortex-M, with a depth test of `Less` or `LessEqual`. Each CPU's routine finds
//! the pixels that [`large::draw`](super::large::draw) does, which `cargo xtask firmware` checks.
#![allow(unsafe_code, reason = "compiled code is slower for each row")]
#![allow(named_asm_labels, reason = "the assembler numbers the labels of each copy")]

use core::mem::offset_of;

use super::Rasterizer;
use super::cells::GATHERED_SPANS;
use super::edges::Edges;
use super::large::rows_of;
use crate::compact::batch::Span;
use crate::compact::setup::Setup;

/// Where a routine has got to. Rows are held as a span holds them, 10 bits up.
#[repr(C)]
struct Walk {
    /// The first column of this row that is still to be tested, and the one after the last of any row.
    from: i32,
    right: i32,
    /// The most pixels in a span.
    longest: i32,
    /// The depth in the row's column 0, and its step across.
    depth: i32,
    depth_across: i32,
    /// Where the stored depth of the row's column 0 would be.
    stored: *mut u16,
    row: i32,
    /// Where the next span goes, and the end of the room for them.
    spans: *mut Span,
    spans_end: *mut Span,
    /// What takes one row to the next.
    left: i32,
    depth_down: i32,
    row_bytes: usize,
    /// The row to stop at.
    end: i32,
    edges: Edges,
}

// The routines spell this out.
const _: () = assert!(offset_of!(Walk, edges) == 52);

#[inline(never)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub fn draw<const WRITE: bool, const OR_EQUAL: bool>(rasterizer: &mut Rasterizer, setup: &Setup) {
    let head = &*setup.head;
    let rows = rows_of(head, rasterizer, 0);
    let [left, right] = rasterizer.bounds[0];
    let indexing = rasterizer.batch.tile.indexing;
    // Cells cut a span anyway, and one that needs no buffer fits a batch however long it is.
    let is_cut = head.has_perspective() || rasterizer.batch.buffers() == 0;
    let mut walk = Walk {
        from: left,
        right,
        longest: if is_cut { 240 } else { Span::MAX_LEN },
        depth: head.depth.at(0, rows.start),
        depth_across: head.depth.across,
        stored: core::ptr::null_mut(),
        row: rows.start << 10,
        spans: core::ptr::null_mut(),
        spans_end: core::ptr::null_mut(),
        left,
        depth_down: head.depth.down,
        row_bytes: 2 * indexing.pitch as usize,
        end: 0,
        edges: Edges::new(&head.corners, [0; 2]),
    };
    let mut row = rows.start;
    while row < rows.end {
        let cell_end = (row | head.last_cell_row()) + 1;
        let end = walk.edges.reach(row).min(rows.end).min(cell_end);
        let first = rasterizer.gathered.as_mut_ptr();
        walk.end = end << 10;
        walk.stored = rasterizer.batch.tile.depth.as_mut_ptr().wrapping_add(indexing.of(0, row));
        walk.spans = first.wrapping_add(rasterizer.gathered.len());
        walk.spans_end = first.wrapping_add(GATHERED_SPANS);
        // SAFETY: there is a row to walk and room for a span. The rows are the tile's, and the routine cuts the columns
        // to its bounds. It stops when the room is used up, and has written every span before `spans`.
        unsafe {
            routine::<WRITE, OR_EQUAL>(&mut walk);
            rasterizer.gathered.set_len((walk.spans.addr() - first.addr()) / size_of::<Span>());
        }
        row = walk.row >> 10;
        if row == cell_end || row == rows.end || rasterizer.gathered.is_full() {
            rasterizer.add_gathered(setup);
        }
    }
}

/// Walks rows until it reaches the end, or has no room for another span.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
unsafe extern "C" fn routine<const WRITE: bool, const OR_EQUAL: bool>(walk: &mut Walk) {
    core::arch::naked_asm!(
        env!("ALLOW_DSP"),
        include_str!("large_walk.s"),
        include_str!(concat!("large_", env!("ASSEMBLY"), ".s")),
        write = const WRITE as u32,
        or_equal = const OR_EQUAL as u32,
    )
}

//! The cells of a block on a Cortex-M. Each CPU's routine gives the patches that
//! [`add_block`](super::cell::add_block) does, which `cargo xtask firmware` checks.
#![allow(unsafe_code, reason = "it saves a twelfth of a frame of large textured triangles")]
#![allow(named_asm_labels, reason = "the assembler numbers the labels of each copy")]

use super::cells::{Block, Strip};
use crate::compact::batch::{Batch, Header, Plane, Span};
use crate::compact::integer::{CHORDS, ZEROS};
use crate::compact::setup::Varying;

/// What a routine reads. It moves the first four fields on.
#[repr(C)]
struct Job<'a> {
    /// The next cell's first column, and its first span that is not yet in the batch.
    column: i32,
    next_span: *const Span,
    /// Where the next patch goes, and the words that are left for patches and their colours.
    cursor: *mut i32,
    room: usize,
    spans: *const Span,
    spans_end: *const Span,
    buffers: usize,
    head_words: usize,
    width: i32,
    stop: i32,
    limits: [i32; 2],
    /// Twice the row of the cells' centres.
    doubled_row: i32,
    header: Header,
    inverse_w: &'a Plane,
    varyings: *const Varying,
    varyings_end: *const Varying,
    depth: &'a Plane,
    /// Whether every cell must be clamped.
    reaches_outside: u32,
}

/// Why a routine stopped.
const FINISHED: u32 = 0;
const FULL: u32 = 1;
/// The next cell's channels may overshoot. Its planes have been written after the cursor, but not taken in.
const MAY_OVERSHOOT: u32 = 2;

#[inline(always)]
pub fn add_block(strip: &Strip, batch: &mut Batch, block: &Block) {
    let head = &*strip.setup.head;
    let spans = strip.spans.as_ptr_range();
    let varyings = strip.setup.varyings.as_ptr_range();
    let mut job = Job {
        column: block.columns[0],
        next_span: spans.start,
        cursor: core::ptr::null_mut(),
        room: 0,
        spans: spans.start,
        spans_end: spans.end,
        buffers: batch.buffers(),
        head_words: batch.head_words(),
        width: block.cell_width,
        stop: block.columns[1],
        limits: block.limits,
        doubled_row: block.doubled_row,
        header: Header { spans: 0, facing: head.facing },
        inverse_w: &head.inverse_w,
        varyings: varyings.start,
        varyings_end: varyings.end,
        depth: &head.depth,
        reaches_outside: strip.reaches_outside.into(),
    };
    loop {
        (job.cursor, job.room) = batch.free_words();
        let start = job.cursor;
        // SAFETY: there is a span and a cell left. A patch's head has a plane for each varying and at most one more,
        // and the routine writes no word that the room does not allow.
        let reason = unsafe { routine(&mut job) };
        batch.claim((job.cursor.addr() - start.addr()) / 4, job.room);
        if reason == FULL {
            batch.flush();
        } else if reason == MAY_OVERSHOOT {
            let done = (job.next_span.addr() - spans.start.addr()) / size_of::<Span>();
            batch.open_patch(head.facing);
            strip.finish_clamped(batch, done, block.cell_at(job.column));
            job.column += job.width;
            job.next_span = spans.start;
        }
        if reason == FINISHED || job.column >= job.stop {
            return;
        }
    }
}

#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
unsafe extern "C" fn routine(job: &mut Job) -> u32 {
    core::arch::naked_asm!(
        env!("ALLOW_DSP"),
        "/* {zeros} */",
        include_str!("cells_job.s"),
        include_str!(concat!("cells_", env!("ASSEMBLY"), ".s")),
        finished = const FINISHED,
        full = const FULL,
        may_overshoot = const MAY_OVERSHOOT,
        chords = sym CHORDS,
        zeros = sym ZEROS,
    )
}

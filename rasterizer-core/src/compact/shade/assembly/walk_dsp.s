// The walk over patches and spans that the routines share, with the DSP instructions. See mod.rs.
//
// A routine's own file comes before this one. It sets these:
//   .Lplanes        how many of its sources it reads
//   .Llocals        how many words it needs at .Llocal
//   .Luses_tile     1 if it needs each span's pixels
//   .Luses_colors   1 if it needs each span's colours in the batch
// And it defines three macros. The walk changes only r0 to r5, so they can keep values in the other registers.
//   prepare         r1 to r3 hold the routine's constants. It must keep r0.
//   each_patch      The patch's planes are at the top of the stack, 12 bytes each. It must keep r1.
//   each_span       r1, r2 and r3 are the span's column, row and length. r0 points to its pixels and r4 to its
//                   colours. Without the tile, r0 points to its colours.

.set .Lnext_span, 12 * .Lplanes
.set .Lspans_end, .Lnext_span + 4
.set .Llocal, .Lspans_end + 4
.set .Lframe, .Llocal + 4 * .Llocals
// The caller has put `Walk` on the stack.
.set .Lpatches_end, .Lframe + 36
.set .Lto_spans, .Lpatches_end + 4
.set .Lcolors, .Lpatches_end + 8
.set .Ltile_origin, .Lpatches_end + 12
.set .Ltile_pitch, .Lpatches_end + 16
.set .Lsources, .Lpatches_end + 20

// Gives a plane's number at the span's first pixel, and its step. It changes r5.
.macro start_plane plane, value, step
    ldr     \value, [sp, #12 * (\plane)]
    ldr     \step, [sp, #12 * (\plane) + 4]
    ldr     r5, [sp, #12 * (\plane) + 8]
    mla     \value, \step, r1, \value
    mla     \value, r5, r2, \value
.endm

// Starts the first two planes, as u in r4 and v in r9. Their steps are in r5 and r10. It changes r8 and r11.
.macro start_coordinates
    ldm     sp, {{r4, r5, r8-r11}}
    mla     r4, r5, r1, r4
    mla     r4, r8, r2, r4
    mla     r9, r10, r1, r9
    mla     r9, r11, r2, r9
.endm

// This is a macro so that each copy of the walk has labels of its own.
.macro walk
    push    {{r4-r11, lr}}
    sub     sp, #.Lframe
    prepare
    mov     r1, r0

.Lpatch\@:                              // r1: the patch
    .set .Lplane, 0
    .rept .Lplanes
    ldr     r5, [sp, #.Lsources]
    ldr     r0, [r5, #.Lplane]
    ldr     r4, [r5, #.Lplane + 4]
    ldr     r5, [r5, #.Lplane + 8]
    add     r0, r1
    ldm     r0, {{r0, r2, r3}}
    mla     r0, r0, r4, r5
    muls    r2, r4
    muls    r3, r4
    str     r0, [sp, #.Lplane]
    str     r2, [sp, #.Lplane + 4]
    str     r3, [sp, #.Lplane + 8]
    .set .Lplane, .Lplane + 12
    .endr
    each_patch
    ldrh    r2, [r1]
    ldr     r3, [sp, #.Lto_spans]
    add     r1, r3
    add     r2, r1, r2, lsl #2
    str     r2, [sp, #.Lspans_end]

.Lspan\@:                               // r1: the span
    ldr     r3, [r1], #4
    .if .Luses_tile
    ldr     r0, [sp, #.Ltile_origin]
    ldr     r5, [sp, #.Ltile_pitch]
    .if .Luses_colors
    ldr     r4, [sp, #.Lcolors]
    .endif
    .else
    ldr     r0, [sp, #.Lcolors]
    .endif
    str     r1, [sp, #.Lnext_span]
    ubfx    r1, r3, #0, #10
    ubfx    r2, r3, #10, #10
    lsrs    r3, #24
    .if .Luses_tile
    mla     r0, r5, r2, r0
    add     r0, r0, r1, lsl #1
    .if .Luses_colors
    add     r5, r4, r3, lsl #2
    .endif
    .else
    add     r5, r0, r3, lsl #2
    .endif
    .if .Luses_colors
    str     r5, [sp, #.Lcolors]         // During the span, this is where its colours end. So is r5, at first.
    .endif
    each_span

    ldr     r1, [sp, #.Lnext_span]
    ldr     r2, [sp, #.Lspans_end]
    cmp     r1, r2
    bne     .Lspan\@
    ldr     r2, [sp, #.Lpatches_end]
    cmp     r1, r2
    bne     .Lpatch\@

    ldr     r0, [sp, #.Lcolors]
    add     sp, #.Lframe
    pop     {{r4-r11, pc}}
    .ltorg
.endm

walk
.irp name, walk, start_plane, start_coordinates, prepare, each_patch, each_span
.purgem \name
.endr

// The walk over patches and spans that the routines share, with only the baseline Thumb instructions. See mod.rs.
//
// A routine's own file comes before this one. It sets these:
//   .Lplanes        how many of its sources it reads
//   .Llocals        how many words it needs at .Llocal
//   .Luses_tile     1 if it needs each span's pixels
//   .Luses_colors   1 if it needs each span's colours in the batch
//   .Lis_long       1 if the walk passes the 256 bytes that a conditional branch reaches
// And it defines three macros. The walk changes only r0 to r7, so they can keep values in the high registers.
//   prepare         r1 to r3 hold the routine's constants. It must keep r0.
//   each_patch      The patch's planes are at the top of the stack, 12 bytes each, and r2 is the last one's step
//                   across. It must keep r1.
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

// Gives a plane's number at the span's first pixel, in r5. It changes r6 and r7.
.macro start_plane plane
    add     r7, sp, #12 * (\plane)
    ldm     r7, {{r5-r7}}
    muls    r6, r1
    muls    r7, r2
    adds    r5, r6
    adds    r5, r7
.endm

.macro branch_unless_equal target
    .if .Lis_long
    beq     .Lequal\@
    b       \target
.Lequal\@:
    .else
    bne     \target
    .endif
.endm

// This is a macro so that each copy of the walk has labels of its own.
.macro walk
    push    {{r4-r7, lr}}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {{r4-r7}}
    sub     sp, #.Lframe
    prepare
    movs    r1, r0

.Lpatch\@:                              // r1: the patch
    .if .Lplanes
    ldr     r7, [sp, #.Lsources]
    mov     r6, sp
    .endif
    .rept .Lplanes
    ldm     r7!, {{r0, r4, r5}}
    adds    r0, r1
    ldm     r0, {{r0, r2, r3}}
    muls    r0, r4
    muls    r2, r4
    muls    r3, r4
    adds    r0, r5
    stm     r6!, {{r0, r2, r3}}
    .endr
    each_patch
    ldrh    r2, [r1]
    ldr     r3, [sp, #.Lto_spans]
    adds    r1, r3
    lsls    r2, #2
    adds    r2, r1
    str     r2, [sp, #.Lspans_end]

.Lspan\@:                               // r1: the span
    ldm     r1!, {{r3}}
    str     r1, [sp, #.Lnext_span]
    lsls    r1, r3, #22
    lsrs    r1, #22
    lsls    r2, r3, #12
    lsrs    r2, #22
    lsrs    r3, #24
    .if .Luses_tile
    ldr     r0, [sp, #.Ltile_origin]
    ldr     r5, [sp, #.Ltile_pitch]
    muls    r5, r2
    adds    r0, r5
    adds    r0, r1
    adds    r0, r1
    .if .Luses_colors
    ldr     r4, [sp, #.Lcolors]
    lsls    r5, r3, #2
    adds    r5, r4
    .endif
    .else
    ldr     r0, [sp, #.Lcolors]
    lsls    r5, r3, #2
    adds    r5, r0
    .endif
    .if .Luses_colors
    str     r5, [sp, #.Lcolors]         // During the span, this is where its colours end. So is r5, at first.
    .endif
    each_span

    ldr     r1, [sp, #.Lnext_span]
    ldr     r2, [sp, #.Lspans_end]
    cmp     r1, r2
    branch_unless_equal .Lspan\@
    ldr     r2, [sp, #.Lpatches_end]
    cmp     r1, r2
    branch_unless_equal .Lpatch\@

    ldr     r0, [sp, #.Lcolors]
    add     sp, #.Lframe
    pop     {{r4-r7}}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {{r4-r7, pc}}
    .ltorg
.endm

walk
.irp name, walk, start_plane, branch_unless_equal, prepare, each_patch, each_span
.purgem \name
.endr

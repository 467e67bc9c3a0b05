// `gouraud::store_ramp` with the DSP instructions. Most of its spans are of 1 to 3 pixels, so it has a walk of its own,
// which keeps everything in registers.

// One pixel, of the level in r2.
.macro store_next
    ubfx    r3, r2, #.Lindex_shift, #7
    ldrh    r3, [r1, r3, lsl #1]
    add     r2, r6
    strh    r3, [r8], #2
.endm

.macro routine
    push    {{r4-r11, lr}}               // r1: the ramp
    add     r2, sp, #36
    ldm     r2, {{r3, r9-r12}}           // r9: from a patch to its spans. r11, r12: the tile's origin and pitch
    mov     lr, r3                      // lr: the end of the patches
    b       .Lpatch\@

.Lpatch_done\@:
    cmp     r0, lr
    beq     .Ldone\@
.Lpatch\@:                              // r0: the patch, and then the next span
    ldm     r0, {{r4-r7}}                // r5, r6, r7: the plane
    add     r0, r9
    uxth    r4, r4
    add     r4, r0, r4, lsl #2          // r4: the end of its spans
.Lnext_span\@:
    cmp     r0, r4
    beq     .Lpatch_done\@
    ldr     r10, [r0], #4               // r10: the span, whose length is its top byte
    ubfx    r3, r10, #10, #10
    mla     r2, r7, r3, r5
    mla     r8, r12, r3, r11
    ubfx    r3, r10, #0, #10
    mla     r2, r6, r3, r2              // r2: the level
    add     r8, r8, r3, lsl #1          // r8: the pixel
.Lshort\@:
    .irp next_length, 2, 3, 4, 5
    store_next
    cmp     r10, #\next_length << 24
    blo     .Lnext_span\@
    .endr
    sub     r10, #4 << 24
    cmp     r10, #5 << 24
    blo     .Lshort\@
    cbz     r6, .Lflat\@
    sub     r10, #5 << 24
.Llong\@:                               // It leaves 1 to 4 pixels.
    .rept 4
    store_next
    .endr
    subs    r10, #4 << 24
    bhs     .Llong\@
    add     r10, #5 << 24
    b       .Lshort\@

    // Whole words are stored from the one that holds the next pixel. The last two may overlap those before them.
.Lflat\@:
    lsr     r10, #24
    add     r2, r8, r10, lsl #1
    strh    r3, [r2, #-2]
    bic     r8, #3
    bic     r2, #3
    pkhbt   r3, r3, r3, lsl #16
    str     r3, [r2, #-4]
    str     r3, [r2, #-8]!
.Lfill\@:
    str     r3, [r8], #4
    str     r3, [r8], #4
    cmp     r8, r2
    blo     .Lfill\@
    b       .Lnext_span\@

.Ldone\@:
    pop     {{r4-r11, pc}}
.endm

routine
.purgem routine
.purgem store_next

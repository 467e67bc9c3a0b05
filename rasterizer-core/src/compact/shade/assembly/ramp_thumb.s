// `gouraud::store_ramp` with only the baseline Thumb instructions. Most of its spans are of 1 to 3 pixels, so it has a
// walk of its own, which keeps everything in registers.

// One pixel, of the level in r6. Its plane has been shifted up, so that the ramp's index is its top 7 bits.
.macro store_next offset
    lsrs    r4, r6, #25
    lsls    r4, #1
    ldrh    r4, [r1, r4]
    adds    r6, r3
    strh    r4, [r2, #\offset]
.endm

.macro routine
    push    {{r4-r7, lr}}                // r1: the ramp
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {{r4-r7}}
    add     r2, sp, #36
    ldm     r2, {{r2-r6}}
    mov     lr, r2                      // lr: the end of the patches
    subs    r3, #16
    mov     r11, r3                     // r11: from the end of a patch's first plane to its spans
    mov     r9, r5                      // r9, r10: the tile's origin and pitch
    mov     r10, r6
    b       .Lpatch\@

.Lpatch_done\@:
    cmp     r0, lr
    beq     .Ldone\@
.Lpatch\@:                              // r0: the patch, and then the next span
    ldm     r0!, {{r4-r7}}
    lsls    r5, #25 - .Lindex_shift
    mov     r8, r5                      // r8, r3, r7: the plane
    lsls    r3, r6, #25 - .Lindex_shift
    lsls    r7, #25 - .Lindex_shift
    add     r0, r11
    uxth    r4, r4
    lsls    r4, #2
    adds    r4, r0
    mov     r12, r4                     // r12: the end of its spans
.Lnext_span\@:
    cmp     r0, r12
    beq     .Lpatch_done\@
    ldm     r0!, {{r5}}
    lsls    r4, r5, #22
    lsrs    r4, #22                     // the column
    lsls    r6, r5, #12
    lsrs    r6, #22                     // the row
    lsrs    r5, #24                     // r5: the length
    mov     r2, r10
    muls    r2, r6
    adds    r2, r4
    adds    r2, r4
    add     r2, r9                      // r2: the pixel
    muls    r4, r3
    muls    r6, r7
    adds    r6, r4
    add     r6, r8                      // r6: the level
.Lfour\@:
    .irp index, 0, 1, 2
    store_next 2 * \index
    cmp     r5, #\index + 1
    beq     .Lnext_span\@
    .endr
    store_next 6
    subs    r5, #4
    beq     .Lnext_span\@
    adds    r2, #8
    cmp     r3, #0
    bne     .Lfour\@
    cmp     r5, #4
    blo     .Lfour\@

    // It is flat. Whole words are stored from the one that holds the next pixel, and the last two may overlap others.
    lsls    r5, #1
    adds    r5, r2
    subs    r6, r5, #2
    strh    r4, [r6]
    lsrs    r2, #2
    lsls    r2, #2
    lsrs    r5, #2
    lsls    r5, #2
    subs    r5, #8
    lsls    r6, r4, #16
    orrs    r4, r6
    movs    r6, r4
    str     r4, [r5]
    str     r4, [r5, #4]
.Lfill\@:
    stm     r2!, {{r4, r6}}
    cmp     r2, r5
    blo     .Lfill\@
    b       .Lnext_span\@

.Ldone\@:
    pop     {{r4-r7}}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {{r4-r7, pc}}
.endm

routine
.purgem routine
.purgem store_next

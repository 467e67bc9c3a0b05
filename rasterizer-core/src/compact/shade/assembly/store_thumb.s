// `store::store` with only the baseline Thumb instructions. A cut-out's plane is its depth.

.set .Lplanes, .Lcuts_out
.set .Llocals, 1
.set .Luses_tile, 1
.set .Luses_colors, 1
.set .Lis_long, 0
.set .Lthresholds, 12 * .Lplanes + 8

.macro prepare
    .if .Ldithers
    str     r1, [sp, #.Lthresholds]
    .endif
    .if .Lcuts_out
    mov     r8, r2                      // r8: the least colour that passes
    movs    r2, #1
    ands    r2, r3
    mov     r12, r2                     // r12: 1 if an equal depth passes
    subs    r3, r2
    mov     r9, r3                      // r9: the way from a pixel to its depth, or 0
    .endif
.endm

.macro each_patch
    .if .Lcuts_out
    mov     r11, r2                     // r11: the depth's step
    .endif
.endm

.macro each_span
    mov     lr, r5                      // lr: the end of the span's colours
    .if .Lcuts_out
    start_plane 0
    mov     r10, r5                     // r10: the depth
    .endif
    .if .Ldithers
    ldr     r6, [sp, #.Lthresholds]
    lsls    r2, #30
    lsrs    r2, #28
    ldr     r6, [r6, r2]
    lsls    r1, #2
    rors    r6, r1                      // r6: the thresholds, with the next one lowest
    .else
    ldr     r6, =1014 << 16 | 1014      // r6, r5: what rounds red and blue, and green
    ldr     r5, =505
    .endif
    ldr     r7, =0x00ff00ff

.Lpixel\@:
    ldm     r4!, {{r1}}
    .if .Lcuts_out
    cmp     r1, r8
    blo     .Lnext\@
    mov     r3, r9
    cmp     r3, #0
    beq     .Lseen\@
    ldrh    r3, [r0, r3]
    add     r3, r12
    mov     r2, r10
    asrs    r2, #.Ldepth_bits
    cmp     r2, r3
    bge     .Lnext\@
    mov     r3, r9
    strh    r2, [r0, r3]
.Lseen\@:
    .endif
    lsrs    r2, r1, #8
    uxtb    r2, r2
    movs    r3, #253
    muls    r2, r3                      // r2: green, with 10 fraction bits
    ands    r1, r7
    movs    r3, #249
    muls    r1, r3                      // r1: red and blue, with 11 each
    .if .Ldithers
    lsls    r5, r6, #28
    lsrs    r5, #22
    adds    r5, #32
    lsls    r3, r5, #17
    adds    r1, r3
    adds    r1, r5
    adds    r1, r5
    .else
    adds    r1, r6
    .endif
    adds    r2, r5
    lsrs    r2, #10
    lsls    r2, #5
    lsrs    r3, r1, #27
    orrs    r2, r3
    lsrs    r1, #11
    lsls    r1, #11
    orrs    r1, r2
    rev16   r1, r1
    strh    r1, [r0]
.Lnext\@:
    adds    r0, #2
    .if .Lcuts_out
    add     r10, r11
    .endif
    .if .Ldithers
    movs    r3, #4
    rors    r6, r3
    .endif
    cmp     r4, lr
    bne     .Lpixel\@
.endm

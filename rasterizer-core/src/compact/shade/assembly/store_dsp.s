// `store::store` with the DSP instructions. A cut-out's plane is its depth.

.set .Lplanes, .Lcuts_out
.set .Llocals, 2
.set .Luses_tile, 1
.set .Luses_colors, 1
.set .Lthresholds, 12 * .Lplanes + 8
.set .Lor_equal, .Lthresholds + 4

.macro prepare
    .if .Ldithers
    str     r1, [sp, #.Lthresholds]
    .else
    ldr     r6, =1014 << 16 | 1014      // r6, r7: what rounds red and blue, and green
    movw    r7, #505
    .endif
    .if .Lcuts_out
    mov     r8, r2                      // r8: the least colour that passes
    bic     r9, r3, #1                  // r9: the way from a pixel to its depth, or 0
    and     r3, #1
    str     r3, [sp, #.Lor_equal]
    .endif
    mov     r12, #249
.endm

.macro each_patch
.endm

.macro each_span
    mov     lr, r5                      // lr: the end of the span's colours
    .if .Lcuts_out
    start_plane 0, r10, r11             // r10, r11: the depth and its step
    ldr     r5, [sp, #.Lor_equal]
    .endif
    .if .Ldithers
    ldr     r6, [sp, #.Lthresholds]
    and     r2, #3
    ldr     r6, [r6, r2, lsl #2]
    lsls    r1, #2
    subs    r1, #6
    rors    r6, r1                      // r6: the thresholds, with the next one in bits 6 to 9
    .endif

.Lpixel\@:
    ldr     r1, [r4], #4
    .if .Lcuts_out
    cmp     r1, r8
    blo     .Lnext\@
    cmp     r9, #0
    beq     .Lseen\@
    ldrh    r3, [r0, r9]
    asr     r2, r10, #.Ldepth_bits
    add     r3, r5
    cmp     r2, r3
    bge     .Lnext\@
    strh    r2, [r0, r9]
.Lseen\@:
    .endif
    uxtb    r2, r1, ror #8
    uxtb16  r1, r1
    .if .Ldithers
    and     r7, r6, #15 << 6
    adds    r7, #32
    add     r3, r7, r7, lsl #16
    mul     r1, r1, r12
    add     r1, r1, r3, lsl #1
    .else
    mla     r1, r1, r12, r6             // r1: red and blue times 249, with 11 fraction bits each
    .endif
    add     r3, r7, r2, lsl #2
    mla     r2, r2, r12, r3             // r2: green times 253, with 10
    lsrs    r3, r1, #27
    lsrs    r2, #10
    orr     r3, r3, r2, lsl #5
    bfi     r1, r3, #0, #11
    rev16   r1, r1
    strh    r1, [r0]
.Lnext\@:
    adds    r0, #2
    .if .Lcuts_out
    add     r10, r11
    .endif
    .if .Ldithers
    ror     r6, r6, #4
    .endif
    cmp     r4, lr
    bne     .Lpixel\@
.endm

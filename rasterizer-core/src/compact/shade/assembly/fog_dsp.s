// `fog::fade_evenly` with the DSP instructions. Its plane is the share of the colour that is left.

.set .Lplanes, 1
.set .Llocals, 0
.set .Luses_tile, .Lto_tile
.set .Luses_colors, 1

.macro prepare
    uxtb16  r8, r1                      // r8, r9: the fog's red and blue, and its green
    uxtb    r9, r1, ror #8
    mov     r10, r2                     // r10: the share's fraction bits
    .if .Lto_tile
    ldr     r11, =1014 << 16 | 1014     // r11, r12: what rounds red and blue to RGB565, and what scales them
    mov     r12, #249
    .endif
.endm

.macro each_patch
.endm

.macro each_span
    .if !.Lto_tile
    mov     r4, r0
    .endif
    mov     lr, r5                      // lr: the end of the span's colours
    start_plane 0, r6, r7               // r6, r7: the share and its step
.Lpixel\@:
    ldr     r1, [r4], #4
    asr     r3, r6, r10
    add     r6, r7
    usat    r5, #8, r3
    cmp     r5, r3
    it      lt
    addlt   r5, #1                      // from 0 to 256
    // Each channel is fog + share * (colour - fog) / 256.
    uxtb    r2, r1, ror #8
    sub     r2, r9
    muls    r2, r5
    adds    r2, #128
    add     r2, r9, r2, asr #8
    uxtb16  r3, r1
    sub     r3, r8
    muls    r5, r3
    add     r5, r5, r8, lsl #8
    add     r5, #0x00800080
    uxtb16  r5, r5, ror #8
    .if .Lto_tile
    mla     r1, r5, r12, r11
    movs    r3, #253
    muls    r2, r3
    addw    r2, r2, #505
    lsrs    r3, r1, #27
    lsrs    r2, #10
    orr     r3, r3, r2, lsl #5
    bfi     r1, r3, #0, #11
    rev16   r1, r1
    strh    r1, [r0], #2
    .else
    orr     r5, r5, r2, lsl #8
    bfi     r1, r5, #0, #24
    str     r1, [r4, #-4]
    .endif
    cmp     r4, lr
    bne     .Lpixel\@
.endm

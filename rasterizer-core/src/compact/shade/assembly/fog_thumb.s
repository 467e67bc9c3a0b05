// `fog::fade_evenly` with only the baseline Thumb instructions. Its plane is the share of the colour that is left.

.set .Lplanes, 1
.set .Llocals, 0
.set .Luses_tile, .Lto_tile
.set .Luses_colors, 1
.set .Lis_long, 0

.macro prepare
    mov     r10, r2                     // r10: the share's fraction bits
    ldr     r7, =0x00ff00ff
    ands    r7, r1
    mov     r8, r7                      // r8, r9: the fog's red and blue, and its green
    lsrs    r1, #8
    uxtb    r1, r1
    mov     r9, r1
    ldr     r1, =0x00800080
    mov     r12, r1                     // r12: the halves of red and blue
.endm

.macro each_patch
    mov     r11, r2                     // r11: the share's step
.endm

.macro each_span
    .if !.Lto_tile
    movs    r4, r0
    .endif
    mov     lr, r5                      // lr: the end of the span's colours
    start_plane 0                       // r5: the share
    ldr     r7, =0x00ff00ff
.Lpixel\@:
    mov     r1, r10
    movs    r3, r5
    add     r5, r11
    asrs    r3, r1
    bpl     .Lnot_hidden\@
    movs    r3, #0
.Lnot_hidden\@:
    ldr     r1, [r4]
    lsrs    r2, r1, #8
    uxtb    r2, r2                      // r2: green
    ands    r1, r7                      // r1: red and blue
    cmp     r3, #255
    bhi     .Lstore\@
    // Each channel is fog + share * (colour - fog) / 256.
    mov     r6, r9
    subs    r2, r6
    muls    r2, r3
    adds    r2, #128
    asrs    r2, #8
    adds    r2, r6
    mov     r6, r8
    subs    r1, r6
    muls    r1, r3
    add     r1, r12
    lsrs    r1, #8
    adds    r1, r6
    ands    r1, r7
.Lstore\@:
    .if .Lto_tile
    movs    r3, #253
    muls    r2, r3
    movs    r3, #249
    muls    r1, r3
    ldr     r3, =1014 << 16 | 1014
    adds    r1, r3
    adds    r2, #255
    adds    r2, #505 - 255
    lsrs    r2, #10
    lsls    r2, #5
    lsrs    r3, r1, #27
    orrs    r2, r3
    lsrs    r1, #11
    lsls    r1, #11
    orrs    r1, r2
    rev16   r1, r1
    strh    r1, [r0]
    adds    r0, #2
    .else
    strb    r1, [r4]
    strb    r2, [r4, #1]
    lsrs    r1, #16
    strb    r1, [r4, #2]
    .endif
    adds    r4, #4
    cmp     r4, lr
    bne     .Lpixel\@
.endm

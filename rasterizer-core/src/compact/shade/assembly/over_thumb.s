// `blend::blend` for "over", with only the baseline Thumb instructions.

.set .Lplanes, 0
.set .Llocals, 0
.set .Luses_tile, 1
.set .Luses_colors, 1
.set .Lis_long, 0

.macro prepare
    ldr     r1, =.Lalpha_scales
    mov     r8, r1
    ldr     r1, =.Lalpha_halves
    mov     r9, r1
    ldr     r1, =0x04000400
    mov     r10, r1                     // r10, r11: the halves of red and blue, and of green
    ldr     r1, =0x1000
    mov     r11, r1
    ldr     r1, =0x7e0
    mov     r12, r1                     // r12: a pixel's green
.endm

.macro each_patch
.endm

.macro each_span
    mov     lr, r5
    ldr     r7, =0x00ff00ff
.Lpixel\@:
    ldm     r4!, {{r1}}                  // r1: the colour
    lsrs    r3, r1, #24
    beq     .Lnext\@                    // Much of a sprite is clear.
    movs    r2, #255
    subs    r2, r3
    lsrs    r5, r2, #7
    adds    r2, r5                      // r2: the weight of the tile's pixel
    mov     r5, r8
    muls    r3, r5
    add     r3, r9
    lsrs    r5, r1, #8
    uxtb    r5, r5
    lsrs    r6, r3, #21
    muls    r5, r6                      // r5: green, with 13 fraction bits
    ands    r1, r7
    lsrs    r3, #8
    uxtb    r3, r3
    muls    r1, r3                      // r1: red and blue, with 11 fraction bits each
    ldrh    r3, [r0]
    rev16   r3, r3
    mov     r6, r12
    ands    r6, r3
    subs    r3, r6
    muls    r6, r2
    adds    r5, r6
    lsls    r6, r3, #19
    lsrs    r3, #8
    orrs    r3, r6
    ands    r3, r7
    muls    r3, r2
    adds    r1, r3
    add     r1, r10
    add     r5, r11
    lsrs    r5, #13
    lsls    r5, #5
    lsrs    r6, r1, #27
    orrs    r5, r6
    lsrs    r1, #11
    lsls    r1, #11
    orrs    r1, r5
    rev16   r1, r1
    strh    r1, [r0]
.Lnext\@:
    adds    r0, #2
    cmp     r4, lr
    bne     .Lpixel\@
.endm

// `blend::blend` for "over", with the DSP instructions.

.set .Lplanes, 0
.set .Llocals, 0
.set .Luses_tile, 1
.set .Luses_colors, 1

.macro prepare
    ldr     r8, =.Lalpha_scales
    ldr     r9, =.Lalpha_halves
    mov     r10, #0x04000400            // r10, r11: the halves of red and blue, and of green
    mov     r11, #0x1000
.endm

.macro each_patch
.endm

.macro each_span
    b       .Lpixel\@

    // Much of a sprite is clear.
.Lclear\@:
    adds    r0, #2
    cmp     r4, r5
    beq     .Lspan_done\@
.Lpixel\@:
    ldr     r1, [r4], #4                // r1: the colour
    ldrh    r3, [r0]                    // r3: the tile's pixel, with its bytes swapped
    lsrs    r2, r1, #24
    beq     .Lclear\@
    mla     r6, r2, r8, r9
    add     r2, r2, r2, lsr #7
    rsb     r2, #256                    // r2: the pixel's weight
    uxtb    r7, r1, ror #8
    lsr     r12, r6, #21
    mla     r7, r7, r12, r11            // r7: green, with 13 fraction bits
    uxtb16  r1, r1
    uxtb    r6, r6, ror #8
    mla     r1, r1, r6, r10             // r1: red and blue, with 11 fraction bits each
    orr     r6, r3, r3, lsl #11
    and     r6, #0x00f800f8
    mla     r1, r6, r2, r1
    rev16   r3, r3
    and     r3, #0x7e0
    mla     r7, r3, r2, r7
    lsrs    r6, r1, #27
    lsrs    r7, #13
    orr     r6, r6, r7, lsl #5
    bfi     r1, r6, #0, #11
    rev16   r1, r1
    strh    r1, [r0], #2
    cmp     r4, r5
    bne     .Lpixel\@
.Lspan_done\@:
.endm

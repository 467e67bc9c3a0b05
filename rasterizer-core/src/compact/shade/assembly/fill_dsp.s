// `gouraud::fill_colors` with the DSP instructions. Its planes are the channels.

.set .Lplanes, 3
.set .Llocals, 0
.set .Luses_tile, 0
.set .Luses_colors, 1

.macro prepare
    mov     r12, #0xff000000
.endm

.macro each_patch
.endm

.macro each_span
    mov     r4, r5                      // r4: the end of the span's colours
    start_plane 0, r6, r9               // r6 to r8: the channels. r9 to r11: their steps
    start_plane 1, r7, r10
    start_plane 2, r8, r11
.Lpixel\@:
    orr     r1, r12, r6, lsr #.Lweight_bits
    lsrs    r2, r7, #.Lweight_bits
    orr     r1, r1, r2, lsl #8
    lsr     r2, r8, #.Lweight_bits
    orr     r1, r1, r2, lsl #16
    add     r6, r9
    add     r7, r10
    add     r8, r11
    str     r1, [r0], #4
    cmp     r0, r4
    bne     .Lpixel\@
.endm

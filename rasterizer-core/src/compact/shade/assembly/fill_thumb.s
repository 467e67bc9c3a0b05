// `gouraud::fill_colors` with only the baseline Thumb instructions. Its planes are the channels.

.set .Lplanes, 3
.set .Llocals, 0
.set .Luses_tile, 0
.set .Luses_colors, 1
.set .Lis_long, 0

.macro prepare
.endm

.macro each_patch
    mov     r10, r2                     // r8 to r10: the steps of the channels
    ldr     r2, [sp, #4]
    mov     r8, r2
    ldr     r2, [sp, #16]
    mov     r9, r2
.endm

.macro each_span
    mov     lr, r5                      // lr: the end of the span's colours
    start_plane 0
    movs    r3, r5                      // r3 to r5: the channels
    start_plane 1
    movs    r4, r5
    start_plane 2
    ldr     r7, =0xff000000
.Lpixel\@:
    lsrs    r1, r5, #.Lweight_bits
    lsls    r1, #8
    lsrs    r2, r4, #.Lweight_bits
    orrs    r1, r2
    lsls    r1, #8
    lsrs    r2, r3, #.Lweight_bits
    orrs    r1, r2
    orrs    r1, r7
    add     r3, r8
    add     r4, r9
    add     r5, r10
    stm     r0!, {{r1}}
    cmp     r0, lr
    bne     .Lpixel\@
.endm

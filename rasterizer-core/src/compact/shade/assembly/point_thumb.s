// `rgb565::point_kernel` with only the baseline Thumb instructions. Its planes are u, v and the light.

.set .Lplanes, 2 + .Ldimmed
.set .Llocals, 3
.set .Luses_tile, 1 - .Lto_batch
.set .Luses_colors, .Lto_batch
.set .Lis_long, 0
// The width, the height, and what r7 holds in the pixel loop.
.set .Lconstants, 12 * .Lplanes + 8

.macro prepare
    .if .Ldimmed
    mov     r12, r1                     // r12: the texels
    ldr     r1, =.Lchannels
    .endif
    str     r2, [sp, #.Lconstants]
    str     r3, [sp, #.Lconstants + 4]
    str     r1, [sp, #.Lconstants + 8]
.endm

.macro each_patch
    ldr     r3, [sp, #4]
    mov     r10, r3                     // r10, r11: the steps of u and v
    .if .Ldimmed
    mov     r9, r2                      // r9: the light's step
    ldr     r2, [sp, #16]
    .endif
    mov     r11, r2
.endm

// Puts the next pixel's texel in r3. It changes r4.
.macro fetch
    lsrs    r3, r1, #12
    muls    r3, r5
    lsrs    r3, #20
    lsrs    r4, r2, #12
    muls    r4, r6
    lsrs    r4, #20
    .if .Lpadded
    adds    r3, r4
    .endif
    muls    r4, r5
    adds    r3, r4
    lsls    r3, #1
    .if .Ldimmed
    add     r3, r12
    ldrh    r3, [r3]
    .else
    ldrh    r3, [r7, r3]
    .endif
    add     r1, r10
    add     r2, r11
    // The tile is big-endian, and arithmetic is not.
    .if .Lbig_endian == (.Ldimmed | .Lto_batch)
    rev16   r3, r3
    .endif
.endm

.macro each_span
    .if .Lto_batch
    mov     lr, r5                      // lr: the end of the span
    .else
    lsls    r4, r3, #1
    adds    r4, r0
    mov     lr, r4
    .endif
    .if .Ldimmed
    start_plane 2
    mov     r8, r5                      // r8: the light
    .endif
    start_plane 0
    movs    r4, r5
    start_plane 1
    movs    r1, r4                      // r1, r2: u and v
    movs    r2, r5
    add     r7, sp, #.Lconstants
    ldm     r7, {{r5-r7}}

    .if .Ldimmed
.Lpixel\@:
    fetch
    lsls    r4, r3, #16
    orrs    r3, r4
    ands    r3, r7
    mov     r4, r8
    add     r8, r9
    lsrs    r4, #.Llight_shift
    muls    r3, r4
    ldr     r4, =.Lhalf
    adds    r3, r4
    lsrs    r3, #5
    ands    r3, r7
    lsrs    r4, r3, #16
    orrs    r3, r4
    rev16   r3, r3
    strh    r3, [r0]
    adds    r0, #2

    .elseif .Lto_batch
.Lpixel\@:
    fetch
    // Times 33/4, or 65/16 for green, repeats a channel's top bits.
    mov     r8, r3
    lsls    r4, r3, #27
    lsrs    r4, #11
    lsrs    r3, #11
    orrs    r3, r4
    movs    r4, #33
    muls    r3, r4
    lsrs    r3, #2
    ldr     r4, =0xff000000
    orrs    r3, r4
    str     r3, [r0]
    mov     r3, r8
    lsls    r3, #21
    lsrs    r3, #26
    movs    r4, #65
    muls    r3, r4
    lsrs    r3, #4
    strb    r3, [r0, #1]
    adds    r0, #4

    .else
    // Two at a time. A span of odd length starts in the middle.
    lsrs    r3, #1
    bcc     .Lpixel\@
    subs    r0, #2
    b       .Lsecond\@
.Lpixel\@:
    fetch
    strh    r3, [r0]
.Lsecond\@:
    fetch
    strh    r3, [r0, #2]
    adds    r0, #4
    .endif
    cmp     r0, lr
    bne     .Lpixel\@
    .purgem fetch
.endm

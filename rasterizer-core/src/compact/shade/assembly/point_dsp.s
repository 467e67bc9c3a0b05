// `rgb565::point_kernel` with the DSP instructions. Its planes are u, v and the light.

.set .Lplanes, 2 + .Ldimmed
.set .Llocals, 1
.set .Luses_tile, 1 - .Lto_batch
.set .Luses_colors, .Lto_batch
.set .Lspan_end, 12 * .Lplanes + 8

.macro prepare
    mov     r12, r1                     // r12: the texels
    mov     r6, r2                      // r6, r7: the width and the height
    mov     r7, r3
    .if .Ldimmed
    ldr     lr, =.Lchannels
    .endif
.endm

.macro each_patch
.endm

// Gives the index of the next pixel's texel. It changes r1 and r2.
.macro locate index
    umull   r1, \index, r4, r6
    umull   r1, r2, r9, r7
    add     r4, r5
    add     r9, r10
    .if .Lpadded
    umaal   \index, r2, r2, r6
    .else
    mla     \index, r2, r6, \index
    .endif
.endm

// The tile is big-endian.
.macro store texel
    .if !.Lbig_endian
    rev16   \texel, \texel
    .endif
    strh    \texel, [r0], #2
.endm

.macro each_span
    start_coordinates
    .if .Ldimmed || .Lto_batch
    .if .Ldimmed
    add     r3, r0, r3, lsl #1
    str     r3, [sp, #.Lspan_end]
    ldr     r8, [sp, #24]               // r8, r11: the light and its step
    ldr     r11, [sp, #28]
    ldr     r3, [sp, #32]
    mla     r8, r11, r1, r8
    mla     r8, r3, r2, r8
    .else
    add     lr, r0, r3, lsl #2
    .endif
.Lpixel\@:
    locate  r3
    ldrh    r1, [r12, r3, lsl #1]
    .if .Ldimmed
    ldr     r2, =.Lhalf
    .endif
    .if .Lbig_endian
    rev16   r1, r1
    .endif
    .if .Ldimmed
    orr     r1, r1, r1, lsl #16
    and     r1, lr
    lsr     r3, r8, #.Llight_shift
    add     r8, r11
    mla     r1, r1, r3, r2
    and     r1, lr, r1, lsr #5
    orr     r1, r1, r1, lsr #16
    rev16   r1, r1
    strh    r1, [r0], #2
    ldr     r3, [sp, #.Lspan_end]
    cmp     r0, r3
    .else
    // Times 33/4, or 65/16 for green, repeats a channel's top bits.
    lsrs    r2, r1, #11
    bfi     r2, r1, #16, #5
    add     r2, r2, r2, lsl #5
    ubfx    r1, r1, #5, #6
    add     r1, r1, r1, lsl #6
    lsrs    r1, #4
    mov     r3, #0xff000000
    orr     r2, r3, r2, lsr #2
    bfi     r2, r1, #8, #8
    str     r2, [r0], #4
    cmp     r0, lr
    .endif
    bne     .Lpixel\@

    .else
    // Two at a time, since a load that follows another takes one cycle less.
    lsrs    r3, #1
    bcc     .Lpair\@
    locate  r8
    ldrh    r8, [r12, r8, lsl #1]
    store   r8
    cbz     r3, .Lspan_done\@
.Lpair\@:
    locate  r8
    locate  r11
    ldrh    r8, [r12, r8, lsl #1]
    ldrh    r11, [r12, r11, lsl #1]
    store   r8
    store   r11
    subs    r3, #1
    bne     .Lpair\@
.Lspan_done\@:
    .endif
    .purgem locate
    .purgem store
.endm

// `light::light` with the DSP instructions. Its planes are the diffuse channels, and then the specular ones.

.set .Lplanes, .Ldiffuse + .Lspecular
.set .Llocals, 0
.set .Luses_tile, .Lto_tile
.set .Luses_colors, 1

.macro prepare
    .if .Lspecular == 0
    mov     r12, #.Lhalf
    .endif
.endm

.macro each_patch
.endm

// Multiplies the channels in r1, r2 and r3 by the top halves of their weights, and adds to each.
.macro weigh red, green, blue, add_red, add_green, add_blue
    smlatb  r1, \red, r1, \add_red
    smlatb  r2, \green, r2, \add_green
    smlatb  r3, \blue, r3, \add_blue
.endm

.macro each_span
    .if !.Lto_tile
    mov     r4, r0
    .endif
    .if .Ldiffuse == 1
    mov     r11, r5                     // r11: the end of the span's colours
    start_plane 0, r6, r9               // r6 to r8: the weights. r9 to r11: their steps
    .else
    .if .Lspecular == 0
    mov     lr, r5                      // lr: the end of the span's colours
    .endif
    start_plane 0, r6, r9
    start_plane 1, r7, r10
    start_plane 2, r8, r11
    .endif
    .if .Lspecular == 1
    start_plane 1, r12, lr              // r12, lr: the highlight and its step
    .elseif .Lspecular == 3
    start_plane 3, r12, r3              // r12, lr, r5: the highlights
    start_plane 4, lr, r3
    ldr     r5, [sp, #60]
    ldr     r3, [sp, #64]
    mla     r5, r3, r1, r5
    ldr     r3, [sp, #68]
    mla     r5, r3, r2, r5
    .endif

.Lpixel\@:
    ldrb    r3, [r4, #2]
    ldrb    r2, [r4, #1]
    ldrb    r1, [r4], #4
    .if .Lspecular == 3
    weigh   r6, r7, r8, r12, lr, r5
    .if .Lto_tile
    sub     r1, r1, r12, asr #5
    sub     r2, r2, lr, asr #5
    sub     r3, r3, r5, asr #5
    .endif
    .elseif .Ldiffuse == 3
    weigh   r6, r7, r8, r12, r12, r12
    .elseif .Lspecular && .Lto_tile
    sub     r5, r12, r12, asr #5
    weigh   r6, r6, r6, r5, r5, r5
    .else
    weigh   r6, r6, r6, r12, r12, r12
    .endif

    .if .Lto_tile
    add     r2, r2, r2, asr #6
    sub     r2, #.Lgreen_excess
    usat    r1, #5, r1, asr #17
    usat    r2, #6, r2, asr #16
    usat    r3, #5, r3, asr #17
    orr     r3, r3, r2, lsl #5
    orr     r3, r3, r1, lsl #11
    rev16   r3, r3
    strh    r3, [r0], #2
    .else
    usat    r1, #8, r1, asr #14
    usat    r2, #8, r2, asr #14
    usat    r3, #8, r3, asr #14
    strb    r1, [r4, #-4]
    strb    r2, [r4, #-3]
    strb    r3, [r4, #-2]
    .endif

    add     r6, r9
    .if .Ldiffuse == 3
    add     r7, r10
    add     r8, r11
    .endif
    .if .Lspecular == 3
    ldr     r1, [sp, #40]
    ldr     r2, [sp, #52]
    ldr     r3, [sp, #64]
    add     r12, r1
    add     lr, r2
    add     r5, r3
    ldr     r1, [sp, #.Lcolors]
    cmp     r4, r1
    .elseif .Ldiffuse == 3
    cmp     r4, lr
    .else
    .if .Lspecular
    add     r12, lr
    .endif
    cmp     r4, r11
    .endif
    bne     .Lpixel\@
    .purgem weigh
.endm

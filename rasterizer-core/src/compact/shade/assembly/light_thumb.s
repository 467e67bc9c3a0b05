// `light::light` with only the baseline Thumb instructions. Its planes are the diffuse channels, and then the specular
// ones.

.set .Lplanes, .Ldiffuse + .Lspecular
.set .Llocals, 3
.set .Luses_tile, .Lto_tile
.set .Luses_colors, 1
.set .Lis_long, .Ldiffuse / 3
// Three highlights find no room in registers.
.set .Lhighlights, 12 * .Lplanes + 8

.macro prepare
.endm

.macro each_patch
    .if .Ldiffuse == 3
    ldr     r3, [sp, #4]
    mov     r11, r3                     // r11, r12: the steps of the red and green weights
    ldr     r3, [sp, #16]
    mov     r12, r3
    .elseif .Lspecular
    mov     r12, r2                     // r11, r12: the steps of the weight and of the highlight
    ldr     r3, [sp, #4]
    mov     r11, r3
    .else
    mov     r11, r2
    .endif
.endm

// Multiplies a channel by its own weight, adds its highlight or else a half, and steps on. It changes r5 and r6.
.macro light_channel channel, index, weight, step
    mov     r5, \weight
    add     \weight, \step
    asrs    r5, #16
    muls    \channel, r5
    .if .Lspecular
    ldr     r6, [sp, #.Lhighlights + 4 * \index]
    ldr     r5, [sp, #40 + 12 * \index]
    adds    r5, r6
    str     r5, [sp, #.Lhighlights + 4 * \index]
    .if .Lto_tile
    asrs    r5, r6, #5
    subs    r6, r5
    .endif
    .endif
    adds    \channel, r6
.endm

.macro saturate channel, most
    cmp     \channel, #\most
    bls     .Lin_range\@
    movs    \channel, #\most
.Lin_range\@:
.endm

.macro each_span
    mov     lr, r5                      // lr: the end of the span's colours
    .if !.Lto_tile
    movs    r4, r0
    .endif
    .if .Ldiffuse == 3
    start_plane 0
    mov     r8, r5                      // r8 to r10: the weights
    start_plane 1
    mov     r9, r5
    start_plane 2
    mov     r10, r5
    .if .Lspecular
    .irp index, 0, 1, 2
    start_plane 3 + \index
    str     r5, [sp, #.Lhighlights + 4 * \index]
    .endr
    .endif
    ldr     r7, [sp, #28]               // r7: the step of the blue weight
    .elseif .Lspecular
    start_plane 1
    movs    r3, r5
    start_plane 0
    movs    r7, r5                      // r7, r6: the weight and the highlight
    movs    r6, r3
    .else
    start_plane 0
    movs    r7, r5
    .endif
    .if .Lspecular
    b       .Lpixel\@
.Lsaturate\@:
    .if .Lto_tile
    saturate r1, 31
    saturate r2, 63
    saturate r3, 31
    .else
    saturate r1, 255
    saturate r2, 255
    saturate r3, 255
    .endif
    b       .Lstore\@
    .else
    ldr     r6, =.Lhalf
    .endif

.Lpixel\@:
    ldrb    r1, [r4]
    ldrb    r2, [r4, #1]
    ldrb    r3, [r4, #2]
    .if .Ldiffuse == 3
    light_channel r1, 0, r8, r11
    light_channel r2, 1, r9, r12
    light_channel r3, 2, r10, r7
    .else
    asrs    r5, r7, #16
    add     r7, r11
    muls    r1, r5
    muls    r2, r5
    muls    r3, r5
    .if .Lspecular && .Lto_tile
    asrs    r5, r6, #5
    subs    r5, r6, r5
    adds    r1, r5
    adds    r2, r5
    adds    r3, r5
    .else
    adds    r1, r6
    adds    r2, r6
    adds    r3, r6
    .endif
    .if .Lspecular
    add     r6, r12
    .endif
    .endif

    .if .Lto_tile
    lsrs    r1, #17
    lsrs    r3, #17
    lsrs    r5, r2, #6
    adds    r2, r5
    lsrs    r2, #10
    subs    r2, #.Lgreen_excess >> 10
    lsrs    r2, #6
    .if .Lspecular
    lsrs    r5, r2, #1
    orrs    r5, r1
    orrs    r5, r3
    cmp     r5, #31
    bhi     .Lsaturate\@
    .endif
.Lstore\@:
    lsls    r1, #6
    orrs    r1, r2
    lsls    r1, #5
    orrs    r1, r3
    rev16   r1, r1
    strh    r1, [r0]
    adds    r0, #2

    .else
    lsrs    r1, #14
    lsrs    r2, #14
    lsrs    r3, #14
    .if .Lspecular
    movs    r5, r2
    orrs    r5, r1
    orrs    r5, r3
    cmp     r5, #255
    bhi     .Lsaturate\@
    .endif
.Lstore\@:
    strb    r1, [r4]
    strb    r2, [r4, #1]
    strb    r3, [r4, #2]
    .endif
    adds    r4, #4
    cmp     r4, lr
    bne     .Lpixel\@
    .purgem light_channel
    .purgem saturate
.endm

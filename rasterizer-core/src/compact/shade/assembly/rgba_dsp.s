// `rgba::linear` for padded texels, with the DSP instructions. Its planes are u and v.
//
// Whole texels are weighed, and their greens and alphas alone; the difference leaves red and blue.
// Texels of 4 bytes are RGBA8, those of 2 are ARGB4444, and those of 1 are indices into a palette.

.set .Lplanes, 2
.set .Llocals, 4
.set .Luses_tile, 0
.set .Luses_colors, 1
.set .Ltexels, 32
.set .Lheight, 36
.set .Lpalette, 40
.set .Lpalette_length, 44

.macro prepare
    str     r1, [sp, #.Ltexels]
    str     r3, [sp, #.Lheight]
    mov     r12, r1                     // r12, r7: the texels and the height, between pixels
    mov     r7, r3
    mov     r6, r2                      // r6: the width
    .if .Ltexel_shift == 0
    ldr     r1, [sp, #.Lsources]
    ldrd    r2, r3, [r1, #24]
    strd    r2, r3, [sp, #.Lpalette]
    .endif
    mov     r1, #0x00ff00ff
    uadd8   r1, r1, r1                  // From here on, `sel` takes red and blue from its first operand.
.endm

.macro each_patch
.endm

.macro load texel, row, column
    .if .Ltexel_shift == 2
    ldr     \texel, [\row, #4 * \column]
    .elseif .Ltexel_shift == 1
    ldrh    \texel, [\row, #2 * \column]
    .else
    ldrb    \texel, [\row, #\column]
    .endif
.endm

// Turns some texels into RGBA8. It changes r12 and lr.
.macro widen texels:vararg
    .if .Ltexel_shift == 0
    ldr     r12, [sp, #.Lpalette]
    ldr     lr, [sp, #.Lpalette_length]
    .endif
    .irp texel, \texels
    .if .Ltexel_shift == 0
    cmp     \texel, lr
    ite     lo
    ldrlo   \texel, [r12, \texel, lsl #2]
    movhs   \texel, #0
    .elseif .Ltexel_shift == 1
    lsr     r12, \texel, #8
    orr     r12, r12, \texel, lsl #16
    and     r12, #0x000f000f            // red and blue
    orr     \texel, \texel, \texel, lsl #8
    and     \texel, #0x00f000f0         // green and alpha
    orr     \texel, r12, \texel, lsl #4
    orr     \texel, \texel, \texel, lsl #4
    .endif
    .endr
.endm

.macro each_span
    start_coordinates
    b       .Lpixel\@

    // Much of a sprite or a cut-out is clear or of one colour, and needs no filter.
.Lperhaps_even\@:
    cmp     r7, r2
    it      eq
    cmpeq   r7, r8
    bne     .Lfilter\@
    widen   r11
    b       .Lstore\@

.Lpixel\@:
    umull   r1, r2, r4, r6              // r1, r3: how far across and down
    umull   r3, r8, r9, r7
    add     r4, r5
    add     r9, r10
    umaal   r2, r8, r8, r6
    add     r2, r12, r2, lsl #.Ltexel_shift
    add     r12, r2, r6, lsl #.Ltexel_shift
    load    r7, r2, 0                   // r7, r2: the upper texels
    load    r2, r2, 1
    load    r8, r12, 1                  // r8, r11: the lower ones
    load    r11, r12, 2
    cmp     r7, r11
    beq     .Lperhaps_even\@
.Lfilter\@:
    widen   r7, r2, r8, r11
    lsrs    r1, #24
    lsrs    r3, #24
    mul     r12, r1, r3
    add     r12, #128
    lsr     r12, #8                     // the lower right texel's weight
    uxtb16  lr, r11, ror #8
    mul     lr, lr, r12                 // lr: the sum of greens and alphas
    mul     r11, r11, r12               // r11: the sum of whole texels
    sub     r1, r12                     // the upper right texel's weight
    sub     r12, r3, r12                // the lower left one's
    add     r3, r1
    rsb     r3, #256                    // the upper left one's
    mla     r11, r2, r1, r11
    uxtb16  r2, r2, ror #8
    mla     lr, r2, r1, lr
    mla     r11, r8, r12, r11
    uxtb16  r8, r8, ror #8
    mla     lr, r8, r12, lr
    mla     r11, r7, r3, r11
    uxtb16  r7, r7, ror #8
    mla     lr, r7, r3, lr
    sub     r11, r11, lr, lsl #8
    add     r11, #0x00800080
    add     lr, #0x00800080
    lsr     r11, #8
    sel     r11, r11, lr
.Lstore\@:
    str     r11, [r0], #4
    ldr     r1, [sp, #.Lcolors]
    ldr     r12, [sp, #.Ltexels]
    ldr     r7, [sp, #.Lheight]
    cmp     r0, r1
    bne     .Lpixel\@
    .purgem load
    .purgem widen
.endm

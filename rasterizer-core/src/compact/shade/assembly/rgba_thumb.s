// `rgba::linear` for padded texels, with only the baseline Thumb instructions. Its planes are u and v.
//
// Whole texels are weighed, and their greens and alphas alone; the difference leaves red and blue.
// Texels of 4 bytes are RGBA8, those of 2 are ARGB4444, and those of 1 are indices into a palette.

.set .Lplanes, 2
.set .Llocals, 6
.set .Luses_tile, 0
.set .Luses_colors, 1
.set .Lis_long, 1
// The texels, the width, the height, and the bytes in a row.
.set .Llevel, 32
.set .Lpalette, 48
.set .Lpalette_length, 52

.macro prepare
    adds    r4, r2, #1
    lsls    r4, #.Ltexel_shift
    add     r5, sp, #.Llevel
    stm     r5!, {{r1-r4}}
    .if .Ltexel_shift == 0
    ldr     r1, [sp, #.Lsources]
    ldr     r2, [r1, #24]
    ldr     r3, [r1, #28]
    stm     r5!, {{r2, r3}}
    .endif
.endm

.macro each_patch
    ldr     r3, [sp, #4]
    mov     r10, r3                     // r10, r11: the steps of u and v
    mov     r11, r2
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

// Loads a row's two texels. The left one takes the place of the row.
.macro load_two row, right
    .if .Ltexel_shift == 2
    ldm     \row, {{\row, \right}}
    .else
    load    \right, \row, 1
    load    \row, \row, 0
    .endif
.endm

// Turns a texel into RGBA8. It changes the other two registers.
.macro widen texel, first, second
    .if .Ltexel_shift == 0
    ldr     \first, [sp, #.Lpalette_length]
    lsls    \second, \texel, #2
    cmp     \texel, \first
    sbcs    \texel, \texel              // 0 past the palette's end
    beq     .Lwidened\@
    ldr     \first, [sp, #.Lpalette]
    ldr     \texel, [\first, \second]
.Lwidened\@:
    .elseif .Ltexel_shift == 1
    lsls    \first, \texel, #16
    lsrs    \second, \texel, #8
    orrs    \first, \second
    ldr     \second, =0x000f000f
    ands    \first, \second             // red and blue
    lsls    \second, \texel, #8
    orrs    \texel, \second
    ldr     \second, =0x00f000f0
    ands    \texel, \second             // green and alpha
    lsls    \texel, #4
    orrs    \texel, \first
    lsls    \first, \texel, #4
    orrs    \texel, \first
    .endif
.endm

// Adds a texel to both sums. It changes the texel and r7.
.macro weigh texel, weight
    lsrs    r7, \texel, #8
    ands    r7, r0
    muls    r7, \weight
    adds    r4, r7
    muls    \texel, \weight
    add     lr, \texel
.endm

.macro each_span
    mov     r12, r0                     // r12: the pixel's colour
    start_plane 0
    mov     r8, r5                      // r8, r9: u and v
    start_plane 1
    mov     r9, r5
    ldr     r0, =0x00ff00ff
    b       .Lpixel\@

    // Much of a sprite or a cut-out is clear or of one colour, and needs no filter.
.Lperhaps_even\@:
    load    r1, r5, 1
    cmp     r1, r4
    bne     .Lfilter\@
    cmp     r6, r4
    bne     .Lfilter\@
    widen   r4, r1, r7
    b       .Lstore\@

.Lpixel\@:
    mov     r2, r8
    add     r8, r10
    mov     r3, r9
    add     r9, r11
    lsrs    r2, #12
    lsrs    r3, #12
    add     r6, sp, #.Llevel
    ldm     r6, {{r1, r4-r6}}
    muls    r2, r4                      // r2, r3: the place in texels, with 20 fraction bits
    muls    r3, r5
    lsrs    r5, r3, #20
    muls    r5, r6
    lsrs    r4, r2, #20
    lsls    r4, #.Ltexel_shift
    adds    r5, r4
    adds    r5, r1                      // r5: the upper texels
    adds    r6, r5
    load_two r6, r7                     // r6, r7: the lower ones
    load    r4, r5, 0
    cmp     r4, r7
    beq     .Lperhaps_even\@
.Lfilter\@:
    widen   r6, r1, r4
    widen   r7, r1, r4
    lsrs    r2, #12
    uxtb    r2, r2                      // r2, r3: how far across and down
    lsrs    r3, #12
    uxtb    r3, r3
    movs    r1, r2
    muls    r1, r3
    adds    r1, #128
    lsrs    r1, #8                      // the lower right texel's weight
    lsrs    r4, r7, #8
    ands    r4, r0
    muls    r4, r1                      // r4: the sum of greens and alphas
    muls    r7, r1
    mov     lr, r7                      // lr: the sum of whole texels
    subs    r3, r1                      // the lower left texel's weight
    weigh   r6, r3
    subs    r1, r2, r1                  // the upper right one's
    adds    r2, r3
    subs    r2, #255
    movs    r3, #1
    subs    r3, r2                      // the upper left one's
    load_two r5, r6
    widen   r5, r2, r7
    widen   r6, r2, r7
    weigh   r6, r1
    weigh   r5, r3
    mov     r7, lr
    lsls    r1, r4, #8
    subs    r7, r1
    ldr     r1, =0x00800080
    adds    r7, r1
    adds    r4, r1
    lsrs    r7, #8
    ands    r7, r0
    bics    r4, r0
    orrs    r4, r7
.Lstore\@:
    mov     r7, r12
    stm     r7!, {{r4}}
    mov     r12, r7
    ldr     r1, [sp, #.Lcolors]
    cmp     r7, r1
    .if .Ltexel_shift == 2
    bne     .Lpixel\@
    .else
    branch_unless_equal .Lpixel\@
    .endif
    .irp name, load, load_two, widen, weigh
    .purgem \name
    .endr
.endm

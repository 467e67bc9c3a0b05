// The bilinear RGB565 kernel with the DSP instructions. See rgb565_assembly.rs.
//
// A row's two texels are one word, and one instruction weighs both. Whole texels are weighed, and their greens alone;
// the difference leaves red and blue, with room between them.

// The stack: first what a patch's spans read, then the light, and then a copy of `Arguments`.
.set .Lu_plane, 0
.set .Lv_plane, 12
.set .Llight_plane, 24
.set .Lnext_span, 36
.set .Lspans_end, 40
.set .Lrestore, 44
.set .Lspan_end, 48
.set .Llight, 52
.set .Lpatches_end, 56
.set .Lto_spans, 60
.set .Lto_light, 64
.set .Laxes, 68
.set .Loutput, 72
.set .Lpitch, 76
.set .Lframe, 84

// This is a macro so that each copy of the routine has labels of its own.
.macro routine
    push    {{r4-r11, lr}}
    sub     sp, #.Lframe
    ldm     r0, {{r1-r8}}
    add     r0, sp, #.Lpatches_end
    stm     r0, {{r2-r5, r7, r8}}
    mov     r12, r6                     // r12: the texels
    ldr     r6, [r5, #12]               // r6: the width
    ldr     r7, [r5, #28]               // r7: the height
    ldr     lr, =0x07e007e0             // lr: the greens of two texels
    // For signed products a texel is lowered by half its range. This makes up for it, and rounds red and blue.
    .if {to_batch}
    mov     r2, #32 << 15
    ldr     r0, [sp, #.Loutput]
    .else
    ldr     r2, =32 << 15 | 16 << 11 | 16
    .endif
    str     r2, [sp, #.Lrestore]

.Lpatch\@:                              // r1: the patch
    ldr     r5, [sp, #.Laxes]
    .irp plane, u_plane, v_plane
    ldm     r5, {{r2-r4}}               // its number, factor and offset
    add     r2, r2, r2, lsl #1
    add     r2, r1, r2, lsl #2
    ldr     r8, [r2, #4]
    ldr     r9, [r2, #8]
    ldr     r10, [r2, #12]
    mla     r8, r8, r3, r4
    mul     r9, r9, r3
    mul     r10, r10, r3
    str     r8, [sp, #.L\plane]
    str     r9, [sp, #.L\plane + 4]
    str     r10, [sp, #.L\plane + 8]
    adds    r5, #16
    .endr
    .if {dimmed}
    ldr     r2, [sp, #.Lto_light]
    add     r2, r1
    ldm     r2, {{r2-r4}}
    add     r2, #1 << ({light_shift} - 1)
    str     r2, [sp, #.Llight_plane]
    str     r3, [sp, #.Llight_plane + 4]
    str     r4, [sp, #.Llight_plane + 8]
    .endif
    ldrh    r2, [r1]
    ldr     r3, [sp, #.Lto_spans]
    add     r1, r3
    add     r2, r1, r2, lsl #2
    str     r2, [sp, #.Lspans_end]

.Lspan\@:                               // r1: the span
    ldr     r3, [r1], #4
    ldr     r8, [sp, #.Lu_plane]          // r8, r9: u and v
    ldr     r10, [sp, #.Lu_plane + 4]     // r10, r11: their steps
    ldr     r4, [sp, #.Lu_plane + 8]
    ldr     r9, [sp, #.Lv_plane]
    ldr     r11, [sp, #.Lv_plane + 4]
    ldr     r5, [sp, #.Lv_plane + 8]
    str     r1, [sp, #.Lnext_span]
    ubfx    r1, r3, #0, #10             // its column
    ubfx    r2, r3, #10, #10            // its row
    mla     r8, r4, r2, r8
    mla     r8, r10, r1, r8
    mla     r9, r5, r2, r9
    mla     r9, r11, r1, r9
    lsrs    r3, #24
    .if {dimmed}
    ldr     r0, [sp, #.Llight_plane]
    ldr     r4, [sp, #.Llight_plane + 4]
    ldr     r5, [sp, #.Llight_plane + 8]
    mla     r0, r4, r1, r0
    mla     r0, r5, r2, r0
    str     r0, [sp, #.Llight]
    .endif
    .if {to_batch}
    add     r3, r0, r3, lsl #2          // r0: where the pixel goes
    .else
    ldr     r0, [sp, #.Loutput]
    ldr     r4, [sp, #.Lpitch]
    mla     r0, r4, r2, r0
    add     r0, r0, r1, lsl #1
    add     r3, r0, r3, lsl #1
    .endif
    str     r3, [sp, #.Lspan_end]

.Lpixel\@:
    umull   r1, r2, r8, r6              // r1, r3: how far across and down
    umull   r3, r4, r9, r7
    add     r8, r10
    add     r9, r11
    mla     r2, r4, r6, r2
    .if {padded}
    add     r2, r4
    .endif
    add     r2, r12, r2, lsl #1
    // The lower row's two weights go in r3, and the upper row's in r1.
    lsrs    r1, #27
    lsrs    r3, #27
    mul     r4, r1, r3
    sub     r3, r3, r4, lsr #5
    pkhbt   r3, r3, r4, lsl #11
    rsb     r1, r1, r1, lsl #16
    subs    r1, r3
    adds    r1, #32
    ldr     r4, [r2], #2 * {padded}
    ldr     r2, [r2, r6, lsl #1]
    ldr     r5, [sp, #.Lrestore]
    eor     r4, #0x80008000
    smlad   r5, r4, r1, r5
    and     r4, lr
    smuad   r4, r4, r1
    eor     r2, #0x80008000
    smlad   r5, r2, r3, r5
    and     r2, lr
    smlad   r4, r2, r3, r4              // r4: green, with 10 fraction bits
    subs    r5, r4                      // r5: red and blue where a texel has them, with 5 more bits
    .if {to_batch}
    // Each sum times 33/128, or 65/512 for green, repeats a texel's top bits.
    ubfx    r1, r5, #11, #10
    bfi     r1, r5, #16, #10
    add     r1, r1, r1, lsl #5
    lsrs    r1, #7
    add     r4, r4, r4, lsl #6
    lsrs    r4, #14
    bfi     r1, r4, #8, #8
    orr     r1, #0xff000000
    str     r1, [r0], #4
    ldr     r3, [sp, #.Lspan_end]
    .else
    add     r4, #16 << 5
    lsrs    r4, #10
    lsrs    r5, #5
    .if {dimmed}
    ldr     r1, [sp, #.Llight]
    ldr     r2, [sp, #.Llight_plane + 4]
    ldr     r3, [sp, #.Lspan_end]
    add     r2, r1
    str     r2, [sp, #.Llight]
    lsrs    r1, #{light_shift}
    bic     r5, lr
    muls    r5, r1
    muls    r4, r1
    adds    r4, #16
    lsrs    r4, #5
    add     r5, #16 << 11
    adds    r5, #16
    lsrs    r5, #5
    .else
    ldr     r3, [sp, #.Lspan_end]
    .endif
    bfi     r5, r4, #5, #6
    rev16   r5, r5
    strh    r5, [r0], #2
    .endif
    cmp     r0, r3
    bne     .Lpixel\@

    ldr     r1, [sp, #.Lnext_span]
    ldr     r2, [sp, #.Lspans_end]
    cmp     r1, r2
    bne     .Lspan\@
    ldr     r2, [sp, #.Lpatches_end]
    cmp     r1, r2
    bne     .Lpatch\@
    add     sp, #.Lframe
    pop     {{r4-r11, pc}}
    .ltorg
.endm
routine
.purgem routine

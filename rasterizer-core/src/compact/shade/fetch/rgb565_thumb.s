// The bilinear RGB565 kernel with only the baseline Thumb instructions. See rgb565_assembly.rs.

// The stack: first what a patch's spans read, then what a span's pixels read, and then a copy of `Arguments`.
.set .Lu_plane, 0
.set .Lv_plane, 12
.set .Llight_plane, 24
.set .Lnext_span, 36
.set .Lspans_end, 40
.set .Lspan_end, 44
.set .Llight, 48
.set .Lwidth, 52
.set .Lheight, 56
.set .Lpatches_end, 60
.set .Lto_spans, 64
.set .Lto_light, 68
.set .Laxes, 72
.set .Loutput, 76
.set .Lpitch, 80
.set .Lrow_bytes, 84
.set .Lframe, 92

// This is a macro so that each copy of the routine has labels of its own.
.macro routine
    push    {{r4-r7, lr}}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {{r4-r7}}
    sub     sp, #.Lframe
    ldm     r0!, {{r2-r6}}
    add     r1, sp, #.Lpatches_end
    stm     r1!, {{r3-r6}}
    ldm     r0!, {{r3-r5}}
    stm     r1!, {{r4, r5}}
    mov     r12, r3                     // r12: the texels
    str     r4, [sp, #.Lspan_end]
    ldr     r3, [r6, #12]
    str     r3, [sp, #.Lwidth]
    adds    r3, #{padded}
    lsls    r3, #1
    str     r3, [sp, #.Lrow_bytes]
    ldr     r3, [r6, #28]
    str     r3, [sp, #.Lheight]

.Lpatch\@:                              // r2: the patch
    ldr     r7, [sp, #.Laxes]
    mov     r6, sp
    .rept 2
    ldm     r7!, {{r0, r1, r3, r4}}     // its plane's number, its factor and its offset
    movs    r4, #12
    muls    r0, r4
    adds    r0, r2
    adds    r0, #4
    ldm     r0, {{r0, r4, r5}}
    muls    r0, r1
    adds    r0, r3
    muls    r4, r1
    muls    r5, r1
    stm     r6!, {{r0, r4, r5}}
    .endr
    mov     r11, r4                     // r10, r11: the steps of u and v
    ldr     r4, [sp, #.Lu_plane + 4]
    mov     r10, r4
    .if {dimmed}
    ldr     r0, [sp, #.Lto_light]
    adds    r0, r2
    ldm     r0, {{r0, r4, r5}}
    movs    r1, #1
    lsls    r1, #{light_shift} - 1
    adds    r0, r1
    stm     r6!, {{r0, r4, r5}}
    .endif
    ldrh    r0, [r2]
    ldr     r3, [sp, #.Lto_spans]
    adds    r2, r3
    lsls    r0, #2
    adds    r0, r2
    str     r0, [sp, #.Lspans_end]
    ldr     r1, ={channels}             // r1: the mask of a spread texel

.Lspan\@:                               // r2: the span
    ldm     r2!, {{r0}}
    str     r2, [sp, #.Lnext_span]
    lsls    r2, r0, #22
    lsrs    r2, #22                     // its column
    lsls    r3, r0, #12
    lsrs    r3, #22                     // its row
    mov     r7, sp
    .irp coordinate, r8, r9             // r8, r9: u and v
    ldm     r7!, {{r4-r6}}
    muls    r5, r2
    muls    r6, r3
    adds    r4, r5
    adds    r4, r6
    mov     \coordinate, r4
    .endr
    .if {dimmed}
    ldm     r7!, {{r4-r6}}
    muls    r5, r2
    muls    r6, r3
    adds    r4, r5
    adds    r4, r6
    str     r4, [sp, #.Llight]
    .endif
    lsrs    r0, #24
    .if {to_batch}
    lsls    r0, #2
    ldr     r5, [sp, #.Lspan_end]
    .else
    ldr     r4, [sp, #.Lpitch]
    ldr     r5, [sp, #.Loutput]
    muls    r3, r4
    lsls    r2, #1
    adds    r5, r3
    adds    r5, r2
    lsls    r0, #1
    .endif
    adds    r5, r0
    str     r5, [sp, #.Lspan_end]
    negs    r0, r0
    mov     lr, r0                      // lr: the bytes from the span's end to the pixel
    ldr     r0, =0x10001                // r0: what copies a texel into both halves of a word
    ldr     r0, =0x10001                // r0: what copies a texel into both halves of a word

.Lpixel\@:
    mov     r2, r8
    add     r8, r10
    mov     r3, r9
    add     r9, r11
    lsrs    r2, #12
    lsrs    r3, #12
    ldr     r7, [sp, #.Lwidth]
    ldr     r4, [sp, #.Lheight]
    muls    r2, r7                      // r2, r3: the place in texels, with 20 fraction bits
    muls    r3, r4
    ldr     r6, [sp, #.Lrow_bytes]
    lsrs    r5, r3, #20
    muls    r5, r6
    lsrs    r4, r2, #20
    lsls    r4, #1
    adds    r5, r4
    add     r5, r12                     // r5: the first texel
    lsls    r2, #12
    lsrs    r2, #27                     // r2, r3: how far across and down
    lsls    r3, #12
    lsrs    r3, #27
    // With texels a and b above c and d, the sum is 32 a + across (b - a) + down (c - a) + both (d - c - b + a).
    ldrh    r4, [r5]
    ldrh    r7, [r5, #2]
    adds    r5, r6
    ldrh    r6, [r5]
    ldrh    r5, [r5, #2]
    .irp texel, r4, r5, r6, r7
    muls    \texel, r0
    ands    \texel, r1
    .endr
    subs    r7, r4
    subs    r5, r6
    subs    r5, r7
    subs    r6, r4
    lsls    r4, #5
    muls    r7, r2
    adds    r4, r7
    muls    r6, r3
    adds    r4, r6
    muls    r2, r3
    lsrs    r2, #5
    muls    r5, r2
    adds    r4, r5
    mov     r7, lr
    .if {to_batch}
    // Each sum times 33/128, or 65/512 for green, repeats a texel's top bits.
    lsls    r2, r4, #11
    lsrs    r2, #22
    lsls    r3, r4, #22
    lsrs    r3, #6
    orrs    r2, r3
    movs    r3, #33
    muls    r2, r3
    lsrs    r2, #7
    lsrs    r4, #21
    movs    r3, #65
    muls    r4, r3
    lsrs    r4, #9
    ldr     r3, =0xff000000
    orrs    r2, r3
    ldr     r3, [sp, #.Lspan_end]
    adds    r3, r7
    str     r2, [r3]
    strb    r4, [r3, #1]
    adds    r7, #4
    .else
    ldr     r5, ={half}
    adds    r4, r5
    lsrs    r4, #5
    ands    r4, r1
    .if {dimmed}
    ldr     r2, [sp, #.Llight]
    ldr     r3, [sp, #.Llight_plane + 4]
    adds    r3, r2
    str     r3, [sp, #.Llight]
    lsrs    r2, #{light_shift}
    muls    r4, r2
    adds    r4, r5
    lsrs    r4, #5
    ands    r4, r1
    .endif
    // The channels join in the top half, and reversing the bytes brings them down in the panel's order.
    muls    r4, r0
    rev     r4, r4
    ldr     r3, [sp, #.Lspan_end]
    strh    r4, [r3, r7]
    adds    r7, #2
    .endif
    mov     lr, r7
    bne     .Lpixel\@

    ldr     r2, [sp, #.Lnext_span]
    ldr     r3, [sp, #.Lspans_end]
    cmp     r2, r3
    bne     .Lspan\@
    ldr     r3, [sp, #.Lpatches_end]
    cmp     r2, r3
    beq     .Ldone\@
    b       .Lpatch\@
.Ldone\@:
    ldr     r0, [sp, #.Lspan_end]
    add     sp, #.Lframe
    pop     {{r4-r7}}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {{r4-r7, pc}}
    .ltorg
.endm
routine
.purgem routine

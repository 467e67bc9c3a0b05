// The rows of a large triangle with the DSP instructions. See large_assembly.rs.

.macro routine
    push    {{r4-r11, lr}}
    mov     r12, r0                     // r12: the walk
    ldr     r8, [r12, #.Lleft_edge]     // r8, r9: the edges' columns
    ldr     r9, [r12, #.Lright_edge]
    ldr     r10, [r12, #.Ldepth]        // r10: the depth in column 0
    ldr     r7, [r12, #.Ldepth_across]  // r7: its step
    ldr     r6, [r12, #.Lstored]        // r6: the stored depth of column 0
    ldr     r11, [r12, #.Lrow]          // r11: the row
    ldr     lr, [r12, #.Lspans]         // lr: where the next span goes
    ldr     r0, [r12, #.Lfrom]

.Lrow\@:                                // Its depths go from r0 to r1, and r2 is the depth at r0.
    ldr     r1, [r12, #.Lright]
    ldr     r5, [r12, #.Llongest]
    cmp     r0, r8
    it      lt
    movlt   r0, r8
    cmp     r1, r9
    it      gt
    movgt   r1, r9
    cmp     r0, r1
    bge     .Lnext_row\@
    mla     r2, r7, r0, r10
    add     r0, r6, r0, lsl #1
    add     r1, r6, r1, lsl #1
    ldrh    r3, [r0]
    cmp     r3, r2, asr #14
    if_hidden .Lhidden\@

.Lstart_span\@:                         // It starts at r4, and may go up to r5.
    mov     r4, r0
    add     r5, r0, r5, lsl #1
    cmp     r5, r1
    it      hi
    movhi   r5, r1
    sub     r1, r5, r0
    cmp     r1, #2 * 12
    bhs     .Llong_span\@
.Lseen\@:
    .rept 2
    .if {write}
    asrs    r3, r2, #14
    strh    r3, [r0], #2
    .else
    adds    r0, #2
    .endif
    cmp     r0, r5
    beq     .Lend_span\@
    add     r2, r7
    ldrh    r3, [r0]
    cmp     r3, r2, asr #14
    if_hidden .Lend_span\@
    .endr
    b       .Lseen\@
.Lend_span\@:
    subs    r3, r0, r4
    subs    r4, r6
    add     r4, r11, r4, lsr #1
    add     r4, r4, r3, lsl #23
    str     r4, [lr], #4
    subs    r0, r6
    asrs    r0, #1
    ldr     r1, [r12, #.Lspans_end]
    cmp     lr, r1
    beq     .Lstop\@
    cmp     r0, r9
    blt     .Lrow\@                     // The rest of it, if the bounds leave any.

.Lnext_row\@:
    ldr     r0, [r12, #.Lleft_edge + 4]
    ldr     r1, [r12, #.Lleft_edge + 8]
    ldr     r2, [r12, #.Lleft_edge + 12]
    ldr     r3, [r12, #.Lleft_edge + 16]
    ldr     r4, [r12, #.Ldepth_down]
    ldr     r5, [r12, #.Lrow_bytes]
    adds    r0, r2
    it      cs
    subcs   r0, r3
    adc     r8, r1
    str     r0, [r12, #.Lleft_edge + 4]
    add     r10, r4
    add     r6, r5
    ldr     r4, [r12, #.Lright_edge + 4]
    ldr     r1, [r12, #.Lright_edge + 8]
    ldr     r2, [r12, #.Lright_edge + 12]
    ldr     r3, [r12, #.Lright_edge + 16]
    ldr     r5, [r12, #.Lend]
    ldr     r0, [r12, #.Lleft]
    adds    r4, r2
    it      cs
    subcs   r4, r3
    adc     r9, r1
    str     r4, [r12, #.Lright_edge + 4]
    add     r11, #1 << 10
    cmp     r11, r5
    blt     .Lrow\@
.Lstop\@:
    str     r0, [r12, #.Lfrom]
    str     r8, [r12, #.Lleft_edge]
    str     r9, [r12, #.Lright_edge]
    str     r10, [r12, #.Ldepth]
    str     r11, [r12, #.Lrow]
    str     lr, [r12, #.Lspans]
    pop     {{r4-r11, pc}}

.Lhidden\@:                             // The pixel at r0 is. Four more are tested at a time while there are so many.
    sub     r4, r1, #2 * 4
    cmp     r0, r4
    bhs     .Lfew_hidden\@
.Lfour_hidden\@:
    .rept 4
    add     r2, r7
    ldrh    r3, [r0, #2]!
    cmp     r3, r2, asr #14
    if_seen .Lstart_span\@
    .endr
    cmp     r0, r4
    blo     .Lfour_hidden\@
.Lfew_hidden\@:
    adds    r0, #2
    cmp     r0, r1
    beq     .Lnext_row\@
    add     r2, r7
    ldrh    r3, [r0]
    cmp     r3, r2, asr #14
    if_hidden .Lfew_hidden\@
    b       .Lstart_span\@

.Llong_span\@:
    adds    r3, #1
    lsrs    r3, #16
    beq     .Lover_something\@
    // Nothing has been drawn at r0. Where that goes on, eight pixels pass at once, if the last is short of the far plane.
    .if {or_equal} == 0
    lsrs    r1, #1
    subs    r1, #1
    mla     r1, r7, r1, r2
    add     r1, #1 << 14
    lsrs    r1, #30
    bne     .Lover_something\@
    .endif
    push    {{r4-r6, r8-r11}}
    lsls    r1, r0, #30
    bpl     .Lis_aligned\@
    .if {write}
    asrs    r3, r2, #14
    strh    r3, [r0]
    .endif
    adds    r0, #2
    add     r2, r7
.Lis_aligned\@:
    subs    r5, #2 * 8
    .if {write}
    lsl     r8, r2, #2                  // r8, r9: two pixels' depths, in their top halves
    add     r9, r8, r7, lsl #2
    lsl     r10, r7, #3
    .endif
.Leight\@:
    ldm     r0, {{r1, r3, r4, r6}}
    ands    r1, r3
    ands    r1, r4
    ands    r1, r6
    adds    r1, #1
    bne     .Leights_are_done\@
    .if {write}
    .rept 4
    pkhtb   r1, r9, r8, asr #16
    str     r1, [r0], #4
    add     r8, r10
    add     r9, r10
    .endr
    .else
    adds    r0, #2 * 8
    .endif
    add     r2, r2, r7, lsl #3
    cmp     r0, r5
    bls     .Leight\@
.Leights_are_done\@:
    pop     {{r4-r6, r8-r11}}
    cmp     r0, r5
    beq     .Lend_span\@
    ldrh    r3, [r0]
    cmp     r3, r2, asr #14
    if_hidden .Lend_span\@

.Lover_something\@:                     // The pixel at r0 is seen. Four more are tested at a time.
    sub     r1, r5, #2 * 4
    cmp     r0, r1
    bhs     .Lseen\@
.Lfour_seen\@:
    .rept 4
    .if {write}
    asrs    r3, r2, #14
    strh    r3, [r0]
    .endif
    add     r2, r7
    ldrh    r3, [r0, #2]!
    cmp     r3, r2, asr #14
    if_hidden .Lend_span\@
    .endr
    cmp     r0, r1
    blo     .Lfour_seen\@
    b       .Lseen\@
.endm
routine
.irp name, routine, if_seen, if_hidden
.purgem \name
.endr

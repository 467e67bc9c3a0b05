// The rows of a large triangle with only the baseline Thumb instructions. See large_assembly.rs.

// Steps the edge at r7 and moves r7 past it. Its column is left in r0.
.macro step_edge edge, done
    ldm     r7!, {{r0-r4}}
    adds    r1, r3
    bcc     \done
    subs    r1, r4
    adds    r0, #1
\done:
    adds    r0, r2
    str     r0, [r6, #\edge]
    str     r1, [r6, #\edge + 4]
.endm

// Moves on to the next pixel, at \offset from r0, and compares the depth that is stored there with its own, in r4.
.macro compare_next offset
    adds    r2, r7
    ldrh    r3, [r0, #\offset]
    asrs    r4, r2, #14
    cmp     r3, r4
.endm

.macro routine
    push    {{r4-r7, lr}}
    mov     r4, r8
    mov     r5, r9
    push    {{r4, r5}}
    movs    r6, r0                      // r6: the walk
    ldr     r0, [r6, #.Lstored]
    mov     r8, r0                      // r8: the stored depth of column 0
    ldr     r0, [r6, #.Lrow]
    mov     r12, r0                     // r12: the row
    ldr     r0, [r6, #.Lspans]
    mov     lr, r0                      // lr: where the next span goes
    ldr     r0, [r6, #.Lfrom]
    b       .Lrow\@

.Lhidden\@:                             // The pixel at r0 is. Four more are tested at a time while there are so many.
    movs    r5, r1
    subs    r5, #2 * 4
    cmp     r0, r5
    bhs     .Lfew_hidden\@
.Lfour_hidden\@:
    compare_next 2
    if_seen .Lsecond_is_seen\@
    compare_next 4
    if_seen .Lthird_is_seen\@
    compare_next 6
    if_seen .Lfourth_is_seen\@
    adds    r0, #8
    compare_next 0
    if_seen .Lstart_span\@
    cmp     r0, r5
    blo     .Lfour_hidden\@
.Lfew_hidden\@:
    adds    r0, #2
    cmp     r0, r1
    beq     .Lnext_row\@
    compare_next 0
    if_hidden .Lfew_hidden\@
    b       .Lstart_span\@
.Lfourth_is_seen\@:
    adds    r0, #2
.Lthird_is_seen\@:
    adds    r0, #2
.Lsecond_is_seen\@:
    adds    r0, #2
    b       .Lstart_span\@

.Lrow\@:                                // Its depths go from r0 to r1, and r2 is the depth at r0.
    ldr     r2, [r6, #.Lleft_edge]
    cmp     r0, r2
    bge     .Lleft_is_cut\@
    movs    r0, r2
.Lleft_is_cut\@:
    ldr     r1, [r6, #.Lright_edge]
    ldr     r2, [r6, #.Lright]
    cmp     r1, r2
    ble     .Lright_is_cut\@
    movs    r1, r2
.Lright_is_cut\@:
    cmp     r0, r1
    bge     .Lnext_row\@
    ldr     r7, [r6, #.Ldepth_across]   // r7: depth's step
    ldr     r3, [r6, #.Ldepth]
    movs    r2, r7
    muls    r2, r0
    adds    r2, r3
    lsls    r0, #1
    add     r0, r8
    lsls    r1, #1
    add     r1, r8
    ldrh    r3, [r0]
    asrs    r4, r2, #14
    cmp     r3, r4
    if_hidden .Lhidden\@

.Lstart_span\@:                         // It starts at r9, and may go up to r1.
    mov     r9, r0
    subs    r5, r1, r0
    cmp     r5, #2 * 12
    bhs     .Llong_span\@
.Lseen\@:
    .if {write}
    strh    r4, [r0]
    .endif
    adds    r0, #2
    cmp     r0, r1
    beq     .Lend_span\@
    compare_next 0
    if_seen .Lseen\@
.Lend_span\@:
    mov     r4, r9
    subs    r3, r0, r4
    mov     r2, r8
    subs    r4, r2
    lsrs    r4, #1
    add     r4, r12
    lsls    r3, #23
    adds    r4, r3
    mov     r3, lr
    stm     r3!, {{r4}}
    mov     lr, r3
    subs    r0, r2
    asrs    r0, #1
    ldr     r1, [r6, #.Lspans_end]
    cmp     r3, r1
    beq     .Lstop\@
    ldr     r1, [r6, #.Lright_edge]
    cmp     r0, r1
    blt     .Lrow\@                     // The rest of it, if the bounds leave any.

.Lnext_row\@:
    movs    r7, r6
    adds    r7, #.Lleft_edge
    step_edge .Lleft_edge, .Lleft_is_stepped\@
    step_edge .Lright_edge, .Lright_is_stepped\@
    subs    r7, #.Lright_edge + 20 - .Lleft
    ldm     r7!, {{r0-r3}}              // the left bound, the steps down, and the end
    ldr     r4, [r6, #.Ldepth]
    adds    r4, r1
    str     r4, [r6, #.Ldepth]
    add     r8, r2
    movs    r4, #1
    lsls    r4, #10
    add     r12, r4
    cmp     r12, r3
    blt     .Lrow\@
.Lstop\@:
    str     r0, [r6, #.Lfrom]
    mov     r0, r12
    str     r0, [r6, #.Lrow]
    mov     r0, lr
    str     r0, [r6, #.Lspans]
    pop     {{r4, r5}}
    mov     r8, r4
    mov     r9, r5
    pop     {{r4-r7, pc}}

.Lfourth_is_hidden\@:
    adds    r0, #2
.Lthird_is_hidden\@:
    adds    r0, #2
.Lsecond_is_hidden\@:
    adds    r0, #2
    b       .Lend_span\@

.Llong_span\@:
    ldr     r1, [r6, #.Llongest]
    lsls    r1, #1
    cmp     r5, r1
    bls     .Lis_short_enough\@
    movs    r5, r1
.Lis_short_enough\@:
    adds    r1, r0, r5
    adds    r3, #1
    lsrs    r3, #16
    beq     .Lover_something\@
    // Nothing has been drawn at r0. Where that goes on, eight pixels pass at once, if the last is short of the far plane.
    .if {or_equal} == 0
    lsrs    r5, #1
    subs    r5, #1
    muls    r5, r7
    adds    r5, r2
    asrs    r5, #14
    adds    r5, #1
    lsrs    r5, #16
    bne     .Lover_something\@
    .endif
    lsls    r3, r0, #30
    bpl     .Lis_aligned\@
    .if {write}
    strh    r4, [r0]
    .endif
    adds    r0, #2
    adds    r2, r7
.Lis_aligned\@:
    subs    r1, #2 * 8
.Leight\@:
    ldm     r0!, {{r3-r5}}
    ands    r3, r4
    ands    r3, r5
    ldr     r4, [r0]
    subs    r0, #12
    ands    r3, r4
    adds    r3, #1
    bne     .Leights_are_done\@
    .if {write}
    .irp offset, 0, 2, 4, 6, 8, 10, 12, 14
    asrs    r4, r2, #14
    strh    r4, [r0, #\offset]
    adds    r2, r7
    .endr
    .else
    lsls    r4, r7, #3
    adds    r2, r4
    .endif
    adds    r0, #2 * 8
    cmp     r0, r1
    bls     .Leight\@
.Leights_are_done\@:
    adds    r1, #2 * 8
    cmp     r0, r1
    beq     .Lto_end_span\@
    ldrh    r3, [r0]
    asrs    r4, r2, #14
    cmp     r3, r4
    if_hidden .Lto_end_span\@

.Lover_something\@:                     // The pixel at r0 is seen. Four more are tested at a time.
    movs    r5, r1
    subs    r5, #2 * 4
    b       .Lcount_four\@
.Lfour_seen\@:
    .if {write}
    strh    r4, [r0]
    .endif
    compare_next 2
    if_hidden .Lsecond_is_hidden\@
    .if {write}
    strh    r4, [r0, #2]
    .endif
    compare_next 4
    if_hidden .Lthird_is_hidden\@
    .if {write}
    strh    r4, [r0, #4]
    .endif
    compare_next 6
    if_hidden .Lfourth_is_hidden\@
    .if {write}
    strh    r4, [r0, #6]
    .endif
    adds    r0, #8
    compare_next 0
    if_hidden .Lto_end_span\@
.Lcount_four\@:
    cmp     r0, r5
    blo     .Lfour_seen\@
    b       .Lseen\@
.Lto_end_span\@:
    b       .Lend_span\@
.endm
routine
.irp name, routine, step_edge, compare_next, if_seen, if_hidden
.purgem \name
.endr

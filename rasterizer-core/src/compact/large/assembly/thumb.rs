//! For a CPU with only the baseline Thumb instructions.

use super::Given;
use crate::color::Narrow;
use crate::compact::repeating::thumb::{filtered_texel, finish_pixel};
use crate::record::Program;

/// Draws rows in which no edge ends. There is at least one.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub(super) unsafe extern "C" fn draw<G: Program, const N: usize>(given: Given<N>) {
    routine!(
        r"// r0 times r6, less 16 bits. It uses r1.
        .macro mul_q16
            uxth r1, r0; asrs r0, #16; muls r1, r6; muls r0, r6; lsrs r1, #16; adds r0, r1
        .endm
        // The knot after that in r4, into r0, from that one's clearance in r0. It uses r1.
        .macro knot_after
            asrs r0, #4; cmp r0, #127; bls 91f; mvns r0, r0; asrs r0, #31; lsrs r0, #25
            91: ldr r1, ={lengths}; ldrb r0, [r1, r0]; adds r0, r4
        .endm
        // The reciprocal of 1/w in column r4: its zeros in r5 and its mantissa in r6. It puts a shift in r12.
        .macro reciprocal
            ldr r0, [sp, #.Lw_across]; ldr r1, [sp, #.Lw_row]; muls r0, r4; adds r0, r1; movs r5, #0; lsrs r1, r0, #24; bne 93f
            92: lsls r0, #8; adds r5, #8; lsrs r1, r0, #24; bne 93f; cmp r5, #24; bne 92b
            93: ldr r2, ={zeros}; ldrb r1, [r2, r1]; adds r5, r1; lsls r0, r1
            lsls r0, #1; lsrs r1, r0, #25; lsls r1, #2; ldr r2, ={chords}; ldr r6, [r2, r1]
            lsls r0, #7; lsrs r0, #17; lsls r1, r6, #23; lsrs r1, #23; muls r0, r1; subs r6, r0; lsrs r6, #15
            ldr r1, [sp, #.Lgain]; adds r1, #2; mov r12, r1
        .endm
        // A varying in that column into r0, and what it was at the knot before into r3.
        .macro exact of
            add r0, sp, #\of; ldm r0, {{r0-r3}}; muls r1, r4; adds r0, r1; lsls r0, r5; mul_q16; mov r1, r12; asrs r0, r1; adds r0, r2
            .if \of == .Lgray; asrs r1, r0, #31; bics r0, r1; lsrs r1, r0, #12; cmp r1, #255; blo 94f; movs r0, #255; lsls r0, #12; 94: ; .endif
            str r0, [sp, #\of + .Llatest]
        .endm
        // A change in `step` becomes a step, by the inverse in r6 and r5. `value` moves on by r4 pixels.
        .macro start value, step
            mov r0, \step; lsls r0, #1; mul_q16; asrs r0, r5; adds r0, #1; asrs r0, #1
            lsls r0, #12; mov \step, r0; muls r0, r4; add \value, r0
        .endm
        .macro row_of of
            ldr r0, [sp, #\of + .Ldown]; ldr r1, [sp, #\of + .Lorigin]; ldr r2, [sp, #\of + .Lacross]
            muls r0, r3; adds r0, r1; asrs r2, #4; muls r2, r5; adds r0, r2; str r0, [sp, #\of]
        .endm
        .macro copy_texel to
            lsrs r0, r5, #32 - {down}; lsls r0, #{across}; lsrs r1, r4, #32 - {across}; adds r0, r1; lsls r0, #1
            ldrh r0, [r6, r0]; strh r0, [r7, #\to]; add r4, r10; add r5, r11
        .endm
        .macro edge at, column
            ldm r7!, {{r0-r4}}; movs \column, r0; adds r0, r2; adds r1, r3; bcc 95f; subs r1, r4; adds r0, #1
            95: str r0, [sp, #\at]; str r1, [sp, #\at + 4]
        .endm

        push {{r0-r3}}; push {{r4-r7, lr}}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {{r4-r7}}; sub sp, #.Lwork; b 1f
        9: add sp, #.Lwork; pop {{r4-r7}}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7
        pop {{r4-r7}}; pop {{r0}}; add sp, #16; bx r0

        // Hidden pixels.
        70: ldr r6, [sp, #.Lz]; ldr r7, [sp, #.Ldepth_across]
        7: adds r1, #2; cmp r1, r2; beq 8f; adds r6, r7; ldrh r0, [r1]; asrs r5, r6, #{depth_bits}; cmp r0, r5; ble 7b; b 2f
        80: ldr r1, [sp, #.Lresume]; ldr r2, [sp, #.Lend]; ldr r4, [sp, #.Ldepths]; ldr r3, [sp, #.Ly]; cmp r1, r2; bne 70b
        8: ldr r0, [sp, #.Lpitch]; adds r4, r0; str r4, [sp, #.Ldepths]
        adds r3, #1; str r3, [sp, #.Ly]; ldr r1, [sp, #.Lbottom]; cmp r3, r1; bge 9b

        // A row. Its depths go from r1 to r2, column 0 is at r4, and the depth and its step are in r6 and r7.
        1: add r7, sp, #.Ledges; edge .Ledges, r5; edge .Ledges + 20, r6; ldm r7!, {{r1-r4}}
        cmp r1, r5; bge 10f; movs r1, r5; 10: cmp r2, r6; ble 11f; movs r2, r6; 11: cmp r1, r2; bge 8b
        asrs r0, r5, #31; bics r5, r0; str r5, [sp, #.Lfirst]; subs r6, #1; str r6, [sp, #.Llast]
        ldm r7!, {{r0, r5, r6}}; muls r6, r3; adds r6, r0; movs r7, r5; muls r5, r1; adds r6, r5
        lsls r1, #1; adds r1, r4; lsls r2, #1; adds r2, r4
        ldrh r0, [r1]; asrs r5, r6, #{depth_bits}; cmp r0, r5; ble 7b

        // Depths up to the next hidden pixel: `cover_far` if there are many, and then one by one.
        2: mov r8, r1; subs r0, r2, r1; cmp r0, #2 * 12; blo 20f
        asrs r0, #1; subs r0, #1; muls r0, r7; adds r0, r6; asrs r0, #{depth_bits}; adds r0, #1; asrs r0, #16; bgt 20f
        lsls r0, r1, #31 - 1; bpl 61f; strh r5, [r1]; adds r1, #2; adds r6, r7
        61: movs r0, r2; subs r0, #16; mov r12, r0
        60: movs r0, r1; ldm r0, {{r0, r3, r4, r5}}; ands r0, r3; ands r0, r4; ands r0, r5; adds r0, #1; bne 21f
        .irp at, 0, 2, 4, 6, 8, 10, 12, 14; asrs r5, r6, #{depth_bits}; strh r5, [r1, #\at]; adds r6, r7; .endr
        adds r1, #16; cmp r1, r12; bls 60b; b 21f
        20: strh r5, [r1]; adds r1, #2; adds r6, r7
        21: cmp r1, r2; beq 3f; ldrh r0, [r1]; asrs r5, r6, #{depth_bits}; cmp r0, r5; bgt 20b

        // `Knots::move_to`, with the first knot in r4, the next in r7, and the nudge's sign or 0 in r5.
        3: add r0, sp, #.Lresume; stm r0!, {{r1, r2, r6}}; ldr r4, [sp, #.Ldepths]; subs r1, r4; asrs r1, #1; str r1, [sp, #.Lstop]
        ldr r0, [sp, #.Lto_color]; add r0, r8; mov lr, r0; mov r0, r8; subs r0, r4; asrs r0, #1; str r0, [sp, #.Lx]
        ldr r3, [sp, #.Ly]; ldr r4, [sp, #.Lfirst]; ldr r6, [sp, #.Lmantissa]; add r0, sp, #.Lshift; ldm r0, {{r0, r1, r2, r5, r7}}
        mov r9, r0; mov r10, r1; muls r7, r3; adds r2, r7; movs r0, r4; muls r0, r5; adds r0, r2; mul_q16; mov r1, r9; asrs r0, r1
        movs r6, r0; mov r1, r10; muls r1, r4; subs r1, r0, r1; str r1, [sp, #.Lclearance]; knot_after; movs r7, r0
        asrs r0, r5, #4; movs r5, #0; ldr r1, [sp, #.Llast]; mov r9, r1; cmp r7, r1; bgt 30f
        ldr r1, ={nearly_flat}; cmp r6, r1; bge 30f; mov r5, r10; muls r0, r5; adds r2, r0
        30: str r2, [sp, #.Lw_row]; row_of .Lu; row_of .Lv
        .if {lit}; row_of .Lgray; .endif
        // `Knots::seek`.
        ldr r6, [sp, #.Lx]; cmp r7, r6; bgt 31f
        5: cmp r7, r9; bge 31f; movs r4, r7; mov r0, r10; muls r0, r4; ldr r1, [sp, #.Lclearance]; adds r0, r1; knot_after
        movs r7, r0; cmp r7, r6; ble 5b
        31: reciprocal; exact .Lu; exact .Lv
        .if {lit}; exact .Lgray; .endif
        str r4, [sp, #.Lto]; b 42f
        .ltorg
        44: b 80b

        // `Knots::next`, from the knot in r4 for the column in r6. The pixel is at lr, and the stop is in r5.
        42: add r0, sp, #.Lclearance; ldm r0!, {{r2, r3, r5, r6, r7}}; cmp r6, r5; bge 44b
        movs r4, r7; ldr r0, [sp, #.Ldirection]; muls r0, r4; adds r0, r2; knot_after
        cmp r0, r3; blt 45f; movs r0, r3; b 46f
        45: cmp r0, r5; bge 46f; movs r5, r0
        46: str r0, [sp, #.Lto]; str r5, [sp, #.Lx]; subs r5, r6; subs r6, r4; subs r7, r0, r4; lsls r7, #2; movs r4, r0
        str r6, [sp, #.Llevel]; str r5, [sp, #.Lrun_end]; reciprocal
        exact .Lu; subs r0, r3; mov r10, r0; lsls r3, #12; mov r8, r3
        exact .Lv; subs r0, r3; mov r11, r0; lsls r3, #12; mov r9, r3
        .if {lit}; exact .Lgray; .endif
        ldr r4, [sp, #.Llevel]
        .if {lit}
            subs r0, r3; asrs r0, #6; ldr r1, ={level_inverses}; ldr r1, [r1, r7]; muls r0, r1; lsls r0, #{level_bits} - 22
            str r0, [sp, #.Llevel_step]; muls r0, r4; lsls r3, #{level_bits} - 12; adds r0, r3
            movs r1, #1; lsls r1, #{level_bits} - 1; adds r0, r1; str r0, [sp, #.Llevel]
        .endif
        ldr r5, ={inverses}; ldr r5, [r5, r7]; lsrs r6, r5, #8; start r8, r10; start r9, r11
        ldr r3, [sp, #.Lrun_end]; ldr r6, [sp, #.Ltexels]
        .if {filtered} || {lit}
            lsls r3, #1; add r3, lr; str r3, [sp, #.Lrun_end]; mov r12, r6; ldr r0, =0x10001; ldr r1, ={channels}
            40:
            .if {filtered}",
            filtered_texel!(),
            r".else
                mov r2, r8; add r8, r10; mov r3, r9; add r9, r11; lsrs r2, #32 - {across}; lsrs r3, #32 - {down}
                lsls r3, #{across}; adds r2, r3; lsls r2, #1; add r2, r12; ldrh r6, [r2]; muls r6, r0; ands r6, r1; ldr r7, ={half}
            .endif",
            finish_pixel!(),
            r"mov r7, lr; strh r6, [r7]; adds r7, #2; mov lr, r7; ldr r2, [sp, #.Lrun_end]; cmp r7, r2; bne 40b
        .else
            mov r4, r8; mov r5, r9; mov r7, lr; lsrs r3, #1; bcc 41f; copy_texel 0; adds r7, #2; cmp r3, #0; beq 43f
            41: copy_texel 0; copy_texel 2; adds r7, #4; subs r3, #1; bne 41b
            43: mov lr, r7
        .endif
        b 42b
        .irp name, mul_q16, knot_after, reciprocal, exact, start, row_of, copy_texel, edge; .purgem \name; .endr";
        channels = const Narrow::CHANNELS,
        half = const Narrow::HALF,
        zeros = sym crate::compact::integer::ZEROS,
        inverses = sym crate::compact::integer::SHORT_LENGTH_INVERSES,
    )
}

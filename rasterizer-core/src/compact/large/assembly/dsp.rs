//! For a CPU with the DSP instructions.

use super::Given;
use crate::color::Narrow;
use crate::compact::repeating::Repeating;
use crate::compact::repeating::dsp::{channels, finish_pixel};
use crate::record::Program;

/// Draws rows in which no edge ends. There is at least one.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub(super) unsafe extern "C" fn draw<G: Program, const N: usize>(given: Given<N>) {
    routine!(
        env!("ALLOW_DSP"),
        r"// The reciprocal of 1/w in column r1: its zeros in r3 and its mantissa in r4. It puts the gain in lr.
        .macro reciprocal
            ldr r2, [sp, #.Lw_row]; ldr r3, [sp, #.Lw_across]; ldr r4, ={chords}; ldr lr, [sp, #.Lgain]
            mla r2, r3, r1, r2; orr r3, r2, #1; clz r3, r3; lsls r2, r3; ubfx r7, r2, #24, #7; ldr r4, [r4, r7, lsl #2]
            ubfx r2, r2, #9, #15; ubfx r7, r4, #0, #9; mls r4, r7, r2, r4; lsrs r4, #15; lsls r4, #14
        .endm
        // A varying in that column, and any that it had at the knot before.
        .macro exact of, now, before
            ldr \now, [sp, #\of]; ldr r2, [sp, #\of + .Lacross]; ldr r7, [sp, #\of + .Laddend]
            .ifnb \before; ldr \before, [sp, #\of + .Llatest]; .endif
            mla \now, r2, r1, \now; lsl \now, r3; smmul \now, \now, r4; asr \now, lr; add \now, r7
            .if \of == .Lgray; bic \now, \now, \now, asr #31; cmp \now, #255 << 12; it gt; movgt \now, #255 << 12; .endif
            str \now, [sp, #\of + .Llatest]
        .endm
        .macro row_of of
            ldr r1, [sp, #\of + .Lorigin]; ldr r6, [sp, #\of + .Lacross]; ldr r9, [sp, #\of + .Ldown]
            mla r1, r9, r3, r1; asrs r6, #4; mla r1, r6, r5, r1; str r1, [sp, #\of]
        .endm
        .macro texel_index to
            ubfx \to, r8, #20 - {across}, #{across}; ubfx r7, r9, #20 - {down}, #{down}
            add \to, \to, r7, lsl #{across}; add r8, r10; add r9, r11
        .endm

        push {{r0-r3}}; push {{r4-r11, lr}}; sub sp, #.Lwork
        // A row. Its depths go from r1 to r2, column 0 is at r4, and the depth and its step are in r6 and r7.
        1: add r10, sp, #.Ledges; ldm r10, {{r0-r9}}
        adds r1, r3; it cs; subcs r1, r4; adcs r2, r0; str r2, [r10]; str r1, [r10, #4]
        adds r6, r8; it cs; subcs r6, r9; adcs r7, r5; str r7, [r10, #20]; str r6, [r10, #24]
        adds r10, #40; ldm r10, {{r1-r4, r6-r8}}
        cmp r1, r0; it lt; movlt r1, r0; cmp r2, r5; it gt; movgt r2, r5; cmp r1, r2; bge 8f
        bic r0, r0, r0, asr #31; str r0, [sp, #.Lfirst]; subs r5, #1; str r5, [sp, #.Llast]
        mla r6, r8, r3, r6; mla r6, r7, r1, r6; add r1, r4, r1, lsl #1; add r2, r4, r2, lsl #1
        2: ldrh r0, [r1]; cmp r0, r6, asr #{depth_bits}; ble 7f

        // Depths up to the next hidden pixel.
        sub r12, r1, r4; subs r0, r2, r1; cmp r0, #2 * 12; bhs 6f
        20: asrs r0, r6, #{depth_bits}; strh r0, [r1], #2; add r6, r7; cmp r1, r2; beq 3f
        ldrh r0, [r1]; cmp r0, r6, asr #{depth_bits}; ble 3f
        asrs r0, r6, #{depth_bits}; strh r0, [r1], #2; add r6, r7
        21: cmp r1, r2; beq 3f; ldrh r0, [r1]; cmp r0, r6, asr #{depth_bits}; bgt 20b

        // `Knots::move_to`, with the first knot in r0, the next in r4, and the nudge's sign or 0 in r5.
        3: str r1, [sp, #.Lresume]; str r2, [sp, #.Lend]; str r6, [sp, #.Lz]; subs r1, r4; asrs r1, #1; str r1, [sp, #.Lstop]
        ldr r3, [sp, #.Ly]; ldr r0, [sp, #.Lfirst]; ldr r11, [sp, #.Llast]; ldr r10, ={lengths}; ldr r2, [sp, #.Lto_color]
        ldr r5, [sp, #.Lmantissa]; ldr r6, [sp, #.Lshift]; ldr lr, [sp, #.Ldirection]
        ldr r7, [sp, #.Lw]; ldr r8, [sp, #.Lw_across]; ldr r9, [sp, #.Lw_down]
        asr r1, r12, #1; str r1, [sp, #.Lx]; add r12, r4; add r12, r2
        mla r7, r9, r3, r7; mla r1, r8, r0, r7; smull r1, r2, r1, r5; lsrs r1, #16; orr r1, r1, r2, lsl #16; asrs r1, r6
        mls r2, lr, r0, r1; str r2, [sp, #.Lclearance]; usat r4, #7, r1, asr #4; ldrb r4, [r10, r4]; add r4, r0
        movs r5, #0; cmp r1, #{nearly_flat}; bge 30f; cmp r4, r11; it le; movle r5, lr
        30: asr r8, #4; mla r7, r8, r5, r7; str r7, [sp, #.Lw_row]
        row_of .Lu; row_of .Lv
        .if {lit}; row_of .Lgray; .endif
        ldr r6, [sp, #.Lx]; cmp r4, r6; ble 5f
        31: mov r1, r0; reciprocal; exact .Lu, r8; exact .Lv, r8
        .if {lit}; exact .Lgray, r8; .endif
        ldr r5, [sp, #.Lstop]

        // `Knots::next`, from the knot in r0 for the column in r6. The pixel is at r12, and the stop is in r5.
        4: ldr r1, [sp, #.Lclearance]; ldr r2, [sp, #.Ldirection]; ldr r3, [sp, #.Llast]; ldr r4, ={lengths}; ldr r9, ={inverses}
        mla r1, r2, r0, r1; usat r1, #7, r1, asr #4; ldrb r1, [r4, r1]; add r1, r0
        cmp r1, r3; ite ge; movge r1, r3; cmplt r1, r5; it lt; movlt r5, r1
        str r1, [sp, #.Lto]; str r5, [sp, #.Lx]; subs r5, r6; subs r6, r0; subs r0, r1, r0
        .if {lit}; ldr r11, ={level_inverses}; ldr r11, [r11, r0, lsl #2]; .endif
        ldr r0, [r9, r0, lsl #2]; reciprocal
        .if {lit}
            exact .Lgray, r10, r8; sub r10, r8; asr r10, #6; mul r10, r10, r11; lsl r10, #{level_bits} - 22
            lsl r8, #{level_bits} - 12; add r8, #1 << ({level_bits} - 1); mla r8, r10, r6, r8
            str r8, [sp, #.Llevel]; str r10, [sp, #.Llevel_step]; add r5, r12, r5, lsl #1; str r5, [sp, #.Lrun_end]
        .endif
        exact .Lu, r10, r8; sub r10, r8; add r10, r10; smmulr r10, r10, r0; mla r8, r10, r6, r8
        exact .Lv, r11, r9; sub r11, r9; add r11, r11; smmulr r11, r11, r0; mla r9, r11, r6, r9
        ldr r1, [sp, #.Ltexels]
        .if {filtered} || {lit}
            ldr r2, ={greens}; ldr lr, ={restore}
            .if {lit}; ldr r0, [sp, #.Llevel]; .else; mov r0, r5; .endif
            40:
            .if {filtered}",
            channels!("r8", "r9", "r1", "r2", "lr"; "r3", "r4", "r5", "r6", "r7"),
            "add r8, r10; add r9, r11; .else; texel_index r3; ldrh r3, [r1, r3, lsl #1]; ubfx r7, r3, #5, #6; .endif",
            finish_pixel!("r0", "r2", "lr"),
            r"strh r3, [r12], #2
            .if {lit}
                ldr r4, [sp, #.Llevel_step]; ldr r5, [sp, #.Lrun_end]; add r0, r4; cmp r12, r5
            .else
                subs r0, #1
            .endif
            bne 40b
        .else
            lsrs r5, #1; bcs 43f
            41: texel_index r3; texel_index r4; ldrh r3, [r1, r3, lsl #1]; ldrh r4, [r1, r4, lsl #1]
            strh r3, [r12], #2; strh r4, [r12], #2; subs r5, #1; bne 41b
        .endif
        42: ldr r0, [sp, #.Lto]; ldr r6, [sp, #.Lx]; ldr r5, [sp, #.Lstop]; cmp r6, r5; blt 4b

        ldr r1, [sp, #.Lresume]; ldr r2, [sp, #.Lend]; ldr r4, [sp, #.Ldepths]; ldr r3, [sp, #.Ly]; cmp r1, r2; bne 70f
        8: ldr r0, [sp, #.Lpitch]; ldr r1, [sp, #.Lbottom]; add r4, r0; str r4, [sp, #.Ldepths]
        adds r3, #1; str r3, [sp, #.Ly]; cmp r3, r1; blt 1b
        add sp, #.Lwork; pop {{r4-r11, lr}}; add sp, #16; bx lr

        .if {filtered} + {lit} == 0
            43: texel_index r3; ldrh r3, [r1, r3, lsl #1]; strh r3, [r12], #2; bne 41b; b 42b
        .endif
        // `Knots::seek`.
        5: cmp r4, r11; bge 31b; mov r0, r4; mla r1, lr, r0, r2; usat r1, #7, r1, asr #4; ldrb r1, [r10, r1]; add r4, r1
        cmp r4, r6; ble 5b; b 31b
        // `cover_far`, with two depths in the tops of r8 and r9.
        6: asrs r0, #1; subs r0, #1; mla r0, r7, r0, r6; movw r3, #0xffff; cmp r3, r0, asr #{depth_bits}; ble 20b
        tst r1, #2; ittt ne; asrne r0, r6, #{depth_bits}; strhne r0, [r1], #2; addne r6, r7
        lsl r8, r6, #16 - {depth_bits}; lsl r10, r7, #17 - {depth_bits}; add r9, r8, r7, lsl #16 - {depth_bits}; sub r11, r2, #16
        60: ldm r1, {{r0, r3, r5, lr}}; ands r0, r3; ands r0, r5; and r0, lr; adds r0, #1; bne 21b
        .rept 4; pkhtb r0, r9, r8, asr #16; str r0, [r1], #4; add r8, r10; add r9, r10; .endr
        add r6, r6, r7, lsl #3; cmp r1, r11; bls 60b; b 21b
        // Hidden pixels.
        70: ldr r6, [sp, #.Lz]; ldr r7, [sp, #.Ldepth_across]
        7: adds r1, #2; cmp r1, r2; beq 8b; add r6, r7; ldrh r0, [r1]; cmp r0, r6, asr #{depth_bits}; ble 7b; b 2b
        .purgem reciprocal; .purgem exact; .purgem row_of; .purgem texel_index";
        pitch = const 2 * Repeating::<G>::PITCH,
        greens = const Narrow::GREENS,
        restore = const Narrow::RESTORE,
        inverses = sym crate::compact::integer::LENGTH_INVERSES,
    )
}

//! For a CPU with the DSP instructions.

use super::Given;
use crate::color::Narrow;
use crate::compact::repeating::Repeating;
use crate::compact::repeating::dsp::{channels, finish_pixel};
use crate::compact::slot::Visible;
use crate::record::Program;

/// Draws a list up to a large primitive or the end, and returns where it stopped.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub(super) unsafe extern "C" fn draw<G: Program>(given: Given) -> *const Visible {
    routine!(
        saves 36 bytes;
        env!("ALLOW_DSP"),
        r"// `Basis::sums` of a field of the corners' words in r8 to r10, into r3 and r2. The sides are in r4 to r7.
        .macro sums at, bits
            ubfx r3, r8, #\at, #\bits; ubfx r1, r9, #\at, #\bits; ubfx r2, r10, #\at, #\bits; subs r1, r3; subs r2, r3
            mul r3, r1, r7; mls r3, r2, r6, r3; muls r2, r4; mls r2, r1, r5, r2
        .endm
        .macro whole_plane to, at, bits, fraction
            sums \at, \bits
            smull r2, r1, r2, r12; lsrs r2, #30 - \fraction; orr r2, r2, r1, lsl #2 + \fraction; str r2, [sp, #\to + 4]
            smull r3, r1, r3, r12; lsrs r3, #30 - \fraction; orr r3, r3, r1, lsl #2 + \fraction
            lsls r1, r3, #4; str r1, [sp, #\to + 8]
            ubfx r1, r8, #\at, #\bits; lsls r1, #\fraction; orr r1, #1 << (\fraction - 1); mls r1, r3, r0, r1; str r1, [sp, #\to]
        .endm
        .macro value_plane to, at, origin
            sums \at, 16
            ldr r1, [sp, #.Lshift]; lsls r3, r1; lsls r2, r1; smmul r3, r3, r11; smmul r2, r2, r11
            lsl r3, r12; asr r3, lr; lsl r2, r12; asr r2, lr; str r2, [sp, #\to + 4]; str r3, [sp, #\to + 8]
            ldr r1, [sp, #.Ly0]; muls r2, r1; mls r2, r3, r0, r2
            ldr r1, [sp, #.Lshift]; ldr r3, [sp, #\origin]; add r2, r3, r2, asr #4
            ubfx r3, r8, #\at, #16; lsls r3, r1; add r3, r2; str r3, [sp, #\to]
        .endm

        push {{r0-r3}}; push {{r4-r11, lr}}; sub sp, #.Lwork
        // The next triangle that meets the tile's rows.
        1: ldr r0, [sp, #.Llatest]; ldr r1, [sp, #.Llist_end]; ldr r2, [sp, #.Lfirst_step]; ldr r3, [sp, #.Llast_step]
        ldr r7, [sp, #.Lvertices]
        10: adds r0, #4; cmp r0, r1; beq 9f; ldr r4, [r0]
        cmp r2, r4, lsr #24; bhi 10b; ubfx r5, r4, #16, #8; cmp r5, r3; bhi 10b; lsls r5, r4, #16; bmi 9f
        str r0, [sp, #.Llatest]; and r0, r4, #31; ubfx r1, r4, #5, #5; ubfx r2, r4, #10, #5; adds r6, r7, #4
        ldr r3, [r7, r0, lsl #3]; ldr r4, [r7, r1, lsl #3]; ldr r5, [r7, r2, lsl #3]
        ldr r8, [r6, r0, lsl #3]; ldr r9, [r6, r1, lsl #3]; ldr r10, [r6, r2, lsl #3]
        .if {textured}
            ldr r6, [sp, #.Lcoordinates]; ldr r0, [r6, r0, lsl #2]; ldr r1, [r6, r1, lsl #2]; ldr r2, [r6, r2, lsl #2]
            str r0, [sp, #.Lv_plane]; str r1, [sp, #.Lv_plane + 4]; str r2, [sp, #.Lv_plane + 8]
        .endif
        ldr r2, [sp, #.Ltop]; ldr r11, [sp, #.Lbottom]; ldr r12, [sp, #.Lpitch]; ldr lr, [sp, #.Lorigin]
        ssub16 r4, r4, r3; ssub16 r5, r5, r3; asrs r6, r4, #16; asrs r7, r5, #16; sxth r4, r4; sxth r5, r5
        sxth r0, r3; asrs r3, #16

        // Its rows.
        add r1, r3, #15; cmp r2, r1, asr #4; it lt; asrlt r2, r1, #4
        mla lr, r2, r12, lr; add lr, lr, r0, asr #4; rsb r12, r3, r2, lsl #4; sub r11, r3
        movs r1, r6; movs r2, r7; cmp r6, r7; itt gt; movgt r1, r7; movgt r2, r6
        cmp r2, r11; ittt gt; movgt r2, r11; cmpgt r1, r11; movgt r1, r11; cmp r12, r2; bge 1b
        str r12, [sp, #.Ldown]; str lr, [sp, #.Lindex]; str r1, [sp, #.Lturn]; str r2, [sp, #.Lend]; str r0, [sp, #.Ltop_x]
        str r4, [sp, #.Lx1]; str r5, [sp, #.Lx2]; str r6, [sp, #.Ly1]; str r7, [sp, #.Ly2]; and r0, #15
        .if {textured}; negs r3, r3; and r3, #15; str r3, [sp, #.Ly0]; .endif

        // Its upper edges, and the reciprocal of its area.
        mul r11, r4, r7; mls r11, r5, r6, r11; clz lr, r11; lsl r11, lr
        ubfx r1, r7, #0, #9; ubfx r2, r6, #0, #9; ubfx r12, r11, #24, #7
        ldr r3, ={inverses}; ldr r1, [r3, r1, lsl #2]; ldr r2, [r3, r2, lsl #2]; ldr r3, ={chords}; ldr r12, [r3, r12, lsl #2]
        lsls r3, r5, #{slope_bits} + 1; smmul r1, r1, r3; str r1, [sp, #.Lleft_step]
        lsls r3, r4, #{slope_bits} + 1; smmul r2, r2, r3; str r2, [sp, #.Lright_step]
        add r1, r0, #16; lsls r1, #{slope_bits}; sub r1, #{bias}; str r1, [sp, #.Lleft_edge]; str r1, [sp, #.Lright_edge]
        ubfx r11, r11, #9, #15; ubfx r1, r12, #0, #9; mls r1, r1, r11, r12; lsrs r1, #15; subs r1, #2; lsl r11, r1, #14
        rsb r1, lr, #31; lsr r12, r11, r1

        whole_plane .Ldepth_plane, 0, 16, {depth_bits}
        .if {lit}; whole_plane .Llevel_plane, 16, 8, {level_bits}; .endif
        .if {textured}
            ldr r8, [sp, #.Lv_plane]; ldr r9, [sp, #.Lv_plane + 4]; ldr r10, [sp, #.Lv_plane + 8]
            sub lr, #25; bic r12, lr, lr, asr #31; sub lr, r12, lr
            value_plane .Lu_plane, 0, .Lu_origin
            value_plane .Lv_plane, 16, .Lv_origin
            ldr r11, ={greens}; ldr lr, ={restore}
        .else
            ldr r11, [sp, #.Lto_color]; ldr lr, [sp, #.Lpitch]; subs r11, #2
        .endif
        ldr r12, [sp, #.Ltable]; ldr r1, [sp, #.Ldown]; ldr r2, [sp, #.Lindex]; ldr r0, [sp, #.Lturn]; cmp r1, r0; bge 6f

        // A row, with its first column in r3, its length in r5 and its index in r7.
        2: ldr r3, [sp, #.Lleft_edge]; ldr r4, [sp, #.Lleft_step]; ldr r5, [sp, #.Lright_edge]; ldr r6, [sp, #.Lright_step]
        ldr r9, [sp, #.Lroomy]; ldr r8, [sp, #.Ldepths]
        mla r3, r4, r1, r3; mla r5, r6, r1, r5; asrs r3, #{slope_bits} + 4; rsbs r5, r3, r5, asr #{slope_bits} + 4; ble 4f
        adds r7, r2, r3; cmp r7, r9; bhs 7f
        3: add r8, r8, r7, lsl #1
        .if {textured}
            // The span ends at r0. Depth is in r9, u and v in r1 and r2, and the level in r10.
            add r0, r8, r5, lsl #1; str r1, [sp, #.Ldown]; str r2, [sp, #.Lindex]
            ldr r9, [sp, #.Ldepth_plane]; ldr r2, [sp, #.Ldepth_plane + 4]; ldr r4, [sp, #.Ldepth_plane + 8]
            .if {lit}
                ldr r10, [sp, #.Llevel_plane]; ldr r5, [sp, #.Llevel_plane + 4]; ldr r6, [sp, #.Llevel_plane + 8]
                mla r10, r5, r1, r10; mla r10, r6, r3, r10
            .endif
            mla r9, r2, r1, r9; mla r9, r4, r3, r9; asrs r7, r1, #4
            ldr r1, [sp, #.Lu_plane]; ldr r4, [sp, #.Lu_plane + 4]; ldr r5, [sp, #.Lu_plane + 8]
            ldr r2, [sp, #.Lv_plane]; ldr r6, [sp, #.Lv_plane + 4]
            mla r1, r4, r7, r1; mla r1, r5, r3, r1; mla r2, r6, r7, r2
            ldr r5, [sp, #.Lv_plane + 8]; ldrh r4, [r8]; mla r2, r5, r3, r2
            20: cmp r4, r9, asr #{depth_bits}; ble 21f; asr r3, r9, #{depth_bits}; strh r3, [r8]",
            channels!("r1", "r2", "r12", "r11", "lr"; "r3", "r4", "r5", "r6", "r7"),
            finish_pixel!("r10", "r11", "lr"),
            r"ldr r4, [sp, #.Lto_color]; strh r3, [r8, r4]
            21: adds r8, #2; cmp r8, r0; beq 22f
            ldr r3, [sp, #.Ldepth_plane + 8]; ldr r5, [sp, #.Lu_plane + 8]; ldr r6, [sp, #.Lv_plane + 8]; ldrh r4, [r8]
            .if {lit}; ldr r7, [sp, #.Llevel_plane + 8]; add r10, r7; .endif
            add r9, r3; add r1, r5; add r2, r6; b 20b
            22: ldr r1, [sp, #.Ldown]; ldr r2, [sp, #.Lindex]; ldr r0, [sp, #.Lturn]
            4: ldr r4, [sp, #.Lpitch]; add r2, r4
        .else
            ldr r9, [sp, #.Ldepth_plane]; ldr r4, [sp, #.Ldepth_plane + 4]; ldr r6, [sp, #.Ldepth_plane + 8]
            ldr r10, [sp, #.Llevel_plane]; ldr r7, [sp, #.Llevel_plane + 4]
            mla r9, r4, r1, r9; mla r9, r6, r3, r9; mla r10, r7, r1, r10; ldr r7, [sp, #.Llevel_plane + 8]; mla r10, r7, r3, r10
            20: lsr r3, r10, #{level_bits}; ldrh r4, [r8], #2; ldrh r3, [r12, r3, lsl #1]; cmp r4, r9, asr #{depth_bits}
            ble 21f; asr r4, r9, #{depth_bits}; strh r4, [r8, #-2]; strh r3, [r8, r11]
            21: add r9, r6; add r10, r7; subs r5, #1; bne 20b
            4: add r2, lr
        .endif
        adds r1, #16; cmp r1, r0; blt 2b

        // The lower edge takes over, unless the triangle has ended.
        6: ldr r0, [sp, #.Lend]; cmp r1, r0; bge 1b; str r0, [sp, #.Lturn]
        ldr r3, [sp, #.Lx1]; ldr r4, [sp, #.Lx2]; ldr r5, [sp, #.Ly1]; ldr r6, [sp, #.Ly2]
        ldr r9, ={inverses}; ldr r10, [sp, #.Lleft_edge]; add r7, sp, #.Lright_edge
        sub r8, r4, r3; subs r6, r5; bgt 60f; mov r3, r4; add r5, r6; negs r6, r6; rsb r8, r8, #0; subs r7, #8
        60: ubfx r6, r6, #0, #9; ldr r6, [r9, r6, lsl #2]; lsl r8, #{slope_bits} + 1; smmul r6, r6, r8
        add r3, r10, r3, lsl #{slope_bits}; mls r3, r6, r5, r3; str r3, [r7]; str r6, [r7, #4]; b 2b

        // A span to cut to the bounds, and to check.
        7: add r5, r3; ldr r7, [sp, #.Ltop_x]; ldr r4, [sp, #.Lleft]; ldr r6, [sp, #.Lright]; ldr r9, [sp, #.Llen]
        sub r4, r4, r7, asr #4; cmp r3, r4; it lt; movlt r3, r4
        sub r6, r6, r7, asr #4; cmp r5, r6; it gt; movgt r5, r6
        subs r5, r3; ble 4b; adds r7, r2, r3; subs r9, r7; bls 4b; cmp r5, r9; bhi 4b; b 3b

        9: add sp, #.Lwork; pop {{r4-r11, lr}}; add sp, #16; bx lr
        .purgem sums; .purgem whole_plane; .purgem value_plane";
        pitch = const 2 * Repeating::<G>::PITCH,
        greens = const Narrow::GREENS,
        restore = const Narrow::RESTORE,
    )
}

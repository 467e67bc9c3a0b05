//! For a Cortex-M0.

use super::Given;
use crate::color::Narrow;
use crate::compact::repeating::thumb::{filtered_texel, finish_pixel};
use crate::compact::slot::Visible;
use crate::record::Program;

/// Draws a list up to a large primitive or the end, and returns where it stopped.
#[unsafe(naked)]
#[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
pub(super) unsafe extern "C" fn draw<G: Program>(given: Given) -> *const Visible {
    routine!(
        saves 36 bytes;
        r"// `Basis::sums` of the corners' values in r2, r0 and r1, into r2 and r1.
        .macro sums
            subs r0, r2; subs r1, r2; add r4, sp, #.Lx1; ldm r4, {{r4-r7}}
            movs r2, r7; muls r2, r0; muls r6, r1; subs r2, r6; muls r1, r4; muls r0, r5; subs r1, r0
        .endm
        // Of a whole number in r0, from its steps in r2 and r1.
        .macro whole_plane to, fraction
            lsls r0, #1; adds r0, #1; lsls r0, #\fraction - 1; ldr r3, [sp, #.Lx0]; muls r3, r2; subs r0, r3; lsls r2, #4
            add r3, sp, #\to; stm r3!, {{r0-r2}}
        .endm
        // It is kept in the top of its words, as `filtered_pixel` needs.
        .macro value_plane to, at, origin
            mov r3, r11; ldrh r2, [r3, #\at]; mov r3, r12; ldrh r0, [r3, #\at]; mov r3, lr; ldrh r1, [r3, #\at]; movs r3, r2
            sums
            ldr r4, [sp, #.Lshift]; lsls r3, r4; mov r5, r8; mov r6, r9; mov r7, r10
            .irp sum, r1, r2
                lsls \sum, r4; uxth r0, \sum; muls r0, r5; lsrs r0, #16; asrs \sum, #16; muls \sum, r5; adds \sum, r0
                asrs \sum, #2; lsls \sum, r6; asrs \sum, r7
            .endr
            ldr r0, [sp, #.Ly0]; muls r0, r1; ldr r4, [sp, #.Lx0]; muls r4, r2; subs r0, r4; asrs r0, #4
            ldr r4, [sp, #\origin]; adds r0, r4; adds r0, r3; lsls r0, #12; lsls r1, #12; lsls r2, #12
            add r3, sp, #\to; stm r3!, {{r0-r2}}
        .endm
        // Into `dx`, with the table in r7. It uses r3.
        .macro slope dx, dy
            lsls \dy, #23; lsrs \dy, #21; ldr \dy, [r7, \dy]
            lsls r3, \dy, #22; lsrs r3, #22; muls r3, \dx; asrs r3, #10; asrs \dy, #10; muls \dx, \dy; adds \dx, r3
        .endm

        push {{r0-r3}}; push {{r4-r7, lr}}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {{r4-r7}}; sub sp, #.Lwork
        b 1f
        9: add sp, #.Lwork; pop {{r4-r7}}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7; pop {{r4-r7}}
        pop {{r1}}; add sp, #16; bx r1

        // The next triangle that meets the tile's rows.
        1: add r0, sp, #.Llatest; ldm r0, {{r0-r3, r7}}
        10: adds r0, #4; cmp r0, r1; beq 9b; ldrb r4, [r0, #3]; cmp r4, r2; blo 10b; ldrb r4, [r0, #2]; cmp r4, r3; bhi 10b
        ldrh r4, [r0]; lsls r5, r4, #16; bmi 9b; str r0, [sp, #.Llatest]
        movs r3, #31 << 3; lsls r0, r4, #3; ands r0, r3; lsrs r1, r4, #2; ands r1, r3; lsrs r2, r4, #7; ands r2, r3
        ldr r3, [r7, r0]; ldr r4, [r7, r1]; ldr r5, [r7, r2]; adds r7, #4
        ldr r6, [r7, r0]; mov r8, r6; ldr r6, [r7, r1]; mov r9, r6; ldr r6, [r7, r2]; mov r10, r6
        .if {textured}
            ldr r7, [sp, #.Lcoordinates]; lsrs r0, #1; adds r0, r7; mov r11, r0
            lsrs r1, #1; adds r1, r7; mov r12, r1; lsrs r2, #1; adds r2, r7; mov lr, r2
        .endif
        sxth r0, r3; asrs r3, #16; sxth r1, r4; subs r1, r0; asrs r4, #16; subs r4, r3
        sxth r2, r5; subs r2, r0; asrs r5, #16; subs r5, r3; add r6, sp, #.Lx1; stm r6!, {{r1, r2, r4, r5}}

        // Its rows.
        movs r6, r3; adds r6, #15; asrs r6, #4; ldr r7, [sp, #.Ltop]; cmp r6, r7; bge 11f; movs r6, r7
        11: ldr r7, [sp, #.Lpitch]; muls r7, r6; asrs r1, r0, #4; adds r7, r1; ldr r1, [sp, #.Lorigin]; adds r7, r1
        str r7, [sp, #.Lindex]; lsls r6, #4; subs r6, r3; str r6, [sp, #.Ldown]; str r0, [sp, #.Ltop_x]
        movs r1, #15; ands r0, r1; str r0, [sp, #.Lx0]
        .if {textured}; negs r7, r3; ands r7, r1; str r7, [sp, #.Ly0]; .endif
        ldr r7, [sp, #.Lbottom]; subs r7, r3; movs r1, r4; movs r3, r5; cmp r4, r5; ble 12f; movs r1, r5; movs r3, r4
        12: cmp r3, r7; ble 13f; movs r3, r7; cmp r1, r7; ble 13f; movs r1, r7
        13: cmp r6, r3; bge 1b; str r1, [sp, #.Lturn]; str r3, [sp, #.Lend]

        // Its upper edges, and the reciprocal of its area, which is under 2^18.
        ldr r6, [sp, #.Lx1]; movs r1, r6; muls r1, r5; movs r3, r2; muls r3, r4; subs r1, r3; lsls r1, #14; beq 1b
        ldr r7, ={inverses}; slope r2, r5; slope r6, r4
        lsls r0, #{slope_bits}; ldr r3, =(16 << {slope_bits}) - {bias}; adds r0, r3; movs r3, r0
        add r7, sp, #.Lleft_edge; stm r7!, {{r0, r2, r3, r6}}
        movs r4, #14; lsrs r0, r1, #24; bne 15f
        14: adds r4, #8; lsls r1, #8; lsrs r0, r1, #24; beq 14b
        15: ldr r2, ={zeros}; ldrb r0, [r2, r0]; adds r4, r0; lsls r1, r0
        lsls r0, r1, #1; lsrs r0, #25; lsls r0, #2; ldr r2, ={chords}; ldr r2, [r2, r0]
        lsls r1, #8; lsrs r1, #17; lsls r0, r2, #23; lsrs r0, #23; muls r0, r1; subs r2, r0; lsrs r2, #15; subs r2, #2
        .if {textured}; str r2, [sp, #.Lmantissa]; str r4, [sp, #.Lzeros]; .endif
        movs r0, #31; subs r0, r4; lsls r3, r2, #14; lsrs r3, r0
        .if {lit}; str r3, [sp, #.Linverse]; .endif

        mov r2, r8; uxth r2, r2; mov r0, r9; uxth r0, r0; mov r1, r10; uxth r1, r1
        sums
        lsrs r6, r3, #16; uxth r7, r3
        .irp sum, r1, r2
            uxth r3, \sum; muls r3, r7; lsrs r3, #16; asrs r0, \sum, #16; muls r0, r7; muls \sum, r6; adds \sum, r3; adds \sum, r0
        .endr
        mov r0, r8; uxth r0, r0; whole_plane .Ldepth_plane, {depth_bits}
        .if {lit}
            mov r2, r8; lsls r2, #8; lsrs r2, #24; mov r0, r9; lsls r0, #8; lsrs r0, #24; mov r1, r10; lsls r1, #8; lsrs r1, #24
            movs r3, r2; sums
            ldr r6, [sp, #.Linverse]; movs r7, #63; ands r7, r6; lsrs r6, #6
            .irp sum, r1, r2; movs r0, r7; muls r0, \sum; asrs r0, #6; muls \sum, r6; adds \sum, r0; .endr
            movs r0, r3; whole_plane .Llevel_plane, {level_bits}
        .endif
        .if {textured}
            .if {lit}; str r2, [sp, #.Llevel_step]; .endif
            ldr r0, [sp, #.Lmantissa]; mov r8, r0
            ldr r0, [sp, #.Lzeros]; subs r0, #25; asrs r2, r0, #31; movs r1, r0; bics r1, r2; mov r9, r1; subs r1, r0; mov r10, r1
            value_plane .Lu_plane, 0, .Lu_origin
            value_plane .Lv_plane, 2, .Lv_origin
            mov r11, r2; ldr r2, [sp, #.Lu_plane + 8]; mov r10, r2
        .else
            mov r11, r2; ldr r2, [sp, #.Ldepth_plane + 8]; mov r10, r2
        .endif
        ldr r2, [sp, #.Ltable]; mov r12, r2; ldr r0, [sp, #.Ldown]; ldr r1, [sp, #.Lindex]; b 5f
        .ltorg

        // A span to cut to the bounds, and to check.
        7: adds r5, r3; ldr r6, [sp, #.Ltop_x]; asrs r6, #4
        ldr r4, [sp, #.Lleft]; subs r4, r6; cmp r3, r4; bge 70f; movs r3, r4
        70: ldr r4, [sp, #.Lright]; subs r4, r6; cmp r5, r4; ble 71f; movs r5, r4
        71: subs r5, r3; ble 4f; adds r2, r1, r3; ldr r4, [sp, #.Llen]; subs r4, r2; bls 4f; cmp r5, r4; bhi 4f; b 3f

        // The lower edge takes over, unless the triangle has ended.
        6: ldr r3, [sp, #.Lend]; cmp r0, r3; blt 60f; b 1b
        60: str r3, [sp, #.Lturn]; add r2, sp, #.Lx1; ldm r2, {{r2, r4-r6}}; add r3, sp, #.Lright_edge
        subs r4, r2; subs r6, r5; bgt 61f; adds r2, r4; adds r5, r6; negs r4, r4; negs r6, r6; subs r3, #8
        61: mov lr, r3; ldr r7, ={inverses}; slope r4, r6
        lsls r2, #{slope_bits}; ldr r3, [sp, #.Lleft_edge]; adds r2, r3; muls r5, r4; subs r2, r5; mov r3, lr; stm r3!, {{r2, r4}}
        b 2f

        // A row, with its first column in r3, its length in r5 and its index in r2.
        4: adds r0, #16; ldr r3, [sp, #.Lpitch]; adds r1, r3
        5: ldr r3, [sp, #.Lturn]; cmp r0, r3; bge 6b
        2: add r7, sp, #.Lleft_edge; ldm r7!, {{r3-r6}}
        muls r4, r0; adds r3, r4; asrs r3, #{slope_bits} + 4
        muls r6, r0; adds r5, r6; asrs r5, #{slope_bits} + 4; subs r5, r3; ble 4b
        ldr r4, [sp, #.Lroomy]; adds r2, r1, r3; cmp r2, r4; bhs 7b
        3: ldr r4, [sp, #.Ldepths]; lsls r2, #1; adds r2, r4; lsls r5, #1; adds r5, r2
        .if {textured}
            str r5, [sp, #.Lspan_end]; str r0, [sp, #.Ldown]; str r1, [sp, #.Lindex]; asrs r1, r0, #4
            ldm r7!, {{r4-r6}}; muls r5, r0; muls r6, r3; adds r4, r5; adds r4, r6; str r4, [sp, #.Ldepth]
            ldm r7!, {{r4-r6}}; muls r5, r1; muls r6, r3; adds r4, r5; adds r4, r6; mov r8, r4
            ldm r7!, {{r4-r6}}; muls r5, r1; muls r6, r3; adds r4, r5; adds r4, r6; mov r9, r4
            .if {lit}
                ldm r7!, {{r4-r6}}; muls r5, r0; muls r6, r3; adds r4, r5; adds r4, r6; str r4, [sp, #.Llevel]
            .endif
            ldr r0, =0x10001; ldr r1, ={channels}; movs r7, r2
            20: ldrh r2, [r7]; ldr r3, [sp, #.Ldepth]; ldr r4, [sp, #.Ldepth_plane + 8]; adds r4, r3; str r4, [sp, #.Ldepth]
            asrs r3, #{depth_bits}; cmp r3, r2; bge 22f; strh r3, [r7]; mov lr, r7",
            filtered_texel!(),
            finish_pixel!(),
            r"mov r7, lr; ldr r2, [sp, #.Lto_color]; strh r6, [r7, r2]
            21: adds r7, #2; ldr r2, [sp, #.Lspan_end]; cmp r7, r2; bne 20b
            ldr r0, [sp, #.Ldown]; ldr r1, [sp, #.Lindex]; b 4b
            22: add r8, r10; add r9, r11; ldr r2, [sp, #.Llevel]; ldr r3, [sp, #.Llevel_step]; adds r2, r3
            str r2, [sp, #.Llevel]; b 21b
        .else
            mov r8, r5; ldm r7!, {{r4-r6}}; muls r5, r0; muls r6, r3; adds r4, r5; adds r4, r6
            ldm r7, {{r5-r7}}; muls r6, r0; muls r7, r3; adds r5, r6; adds r5, r7; ldr r7, [sp, #.Lto_color]
            20: ldrh r6, [r2]; asrs r3, r4, #{depth_bits}; cmp r3, r6; bge 21f; strh r3, [r2]
            lsrs r3, r5, #{level_bits}; lsls r3, #1; add r3, r12; ldrh r3, [r3]; strh r3, [r2, r7]
            21: add r4, r10; add r5, r11; adds r2, #2; cmp r2, r8; bne 20b
            adds r0, #16; ldr r3, [sp, #.Lpitch]; adds r1, r3; ldr r3, [sp, #.Lturn]; cmp r0, r3; blt 2b; b 6b
        .endif
        .purgem sums; .purgem whole_plane; .purgem value_plane; .purgem slope";
        zeros = sym crate::compact::integer::ZEROS,
        channels = const Narrow::CHANNELS,
        half = const Narrow::HALF,
    )
}

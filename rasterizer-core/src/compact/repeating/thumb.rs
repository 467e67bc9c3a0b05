//! On a Cortex-M0, for which the compiler keeps nothing in the high registers, and so takes half as long again.

/// Instructions that leave a spread texel in r6 and `Narrow::HALF` in r7, step its coordinates, and use r2 to r5.
///
/// They need 0x10001 in r0 and `Narrow::CHANNELS` in r1; u and v in r8 and r9, their steps in r10 and r11, and the
/// texels in r12. Coordinates are shifted to the top of their words, so that they wrap and every texel read is the
/// texture's.
macro_rules! filtered_texel {
    () => {
        "mov r2, r8; add r8, r10; mov r3, r9; add r9, r11
        // The first texel's address in r5.
        lsrs r5, r2, #32 - {across}; lsrs r4, r3, #32 - {down}
        adds r5, r4; lsls r4, #{across}; adds r5, r4; lsls r5, #1; add r5, r12
        // Its weight in r6, that on the right in r2, that below in r3, and the last in r4.
        lsls r2, #{across}; lsrs r2, #27; lsls r3, #{down}; lsrs r3, #27
        movs r4, r2; muls r4, r3; lsrs r4, #5
        movs r6, #32; subs r6, r2; subs r3, r4; subs r6, r3; subs r2, r4
        ldrh r7, [r5]; muls r7, r0; ands r7, r1; muls r6, r7
        ldrh r7, [r5, #2]; muls r7, r0; ands r7, r1; muls r7, r2; adds r6, r7
        movs r2, #2; lsls r2, #{across}; adds r5, r2
        ldrh r7, [r5, #2]; muls r7, r0; ands r7, r1; muls r7, r3; adds r6, r7
        ldrh r7, [r5, #4]; muls r7, r0; ands r7, r1; muls r7, r4; adds r6, r7
        ldr r7, ={half}; adds r6, r7; lsrs r6, #5; ands r6, r1"
    };
}

/// Instructions that make a pixel of that. Any level and its step are the stack's second and third words.
macro_rules! finish_pixel {
    () => {
        ".if {lit}
            ldr r2, [sp, #4]; ldr r3, [sp, #8]; adds r3, r2; str r3, [sp, #4]
            lsrs r2, #{level_bits} + 2; adds r2, #1; lsrs r2, #1
            muls r6, r2; adds r6, r7; lsrs r6, #5; ands r6, r1
        .endif
        muls r6, r0; rev r6, r6"
    };
}

pub(in crate::compact) use {filtered_texel, finish_pixel};

//! A run on a Cortex-M0. The compiler keeps nothing in the high registers, and so takes half as long again.
#![allow(unsafe_code, reason = "it saves 30% of a frame of large bilinear triangles")]

use super::Repeating;
use crate::Rgb565;
use crate::color::Narrow;
use crate::compact::paint::{CHANNEL_BITS, Run};
use crate::record::Program;

/// Instructions that leave a pixel in r6, step its varyings, and use r2 to r7.
///
/// They need 0x10001 in r0 and `Narrow::CHANNELS` in r1; u and v in r8 and r9, their steps in r10 and r11, and the
/// texels in r12; and any level and its step in the stack's second and third words. Coordinates are shifted to the top
/// of their words, so that they wrap and every texel read is the texture's.
macro_rules! filtered_pixel {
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
        ldr r7, ={half}; adds r6, r7; lsrs r6, #5; ands r6, r1
        .if {lit}
            ldr r2, [sp, #4]; ldr r3, [sp, #8]; adds r3, r2; str r3, [sp, #4]
            lsrs r2, #{level_bits} + 2; adds r2, #1; lsrs r2, #1
            muls r6, r2; adds r6, r7; lsrs r6, #5; ands r6, r1
        .endif
        muls r6, r0; rev r6, r6"
    };
}

pub(in crate::compact) use filtered_pixel;

impl<G: Program> Repeating<'_, G> {
    /// Paints a run whose varyings are the coordinates and any level.
    #[inline(always)]
    pub fn paint<const N: usize>(&self, run: &Run<N>, pixels: &mut [Rgb565]) -> bool {
        if N >= 3 && !pixels.is_empty() {
            let pixels = pixels.as_mut_ptr_range();
            // SAFETY: there is a pixel, the run has three varyings, and there are `LEN` texels.
            unsafe { Self::paint_run(run, pixels.start, pixels.end, self.texels.as_ptr()) };
        }
        N >= 3
    }

    #[unsafe(naked)]
    #[cfg_attr(kernels_in_ram, unsafe(link_section = ".data.tilebeam"))]
    unsafe extern "C" fn paint_run<const N: usize>(
        run: &Run<N>,
        first: *mut Rgb565,
        end: *mut Rgb565,
        texels: *const u16,
    ) {
        core::arch::naked_asm!(
            "push {{r4-r7, lr}}; mov r4, r8; mov r5, r9; mov r6, r10; mov r7, r11; push {{r4-r7}}",
            // The pixel is in lr.
            "mov lr, r1; mov r12, r3",
            "ldr r4, [r0, #{values}]; lsls r4, #12; mov r8, r4; ldr r4, [r0, #{values} + 4]; lsls r4, #12; mov r9, r4",
            "ldr r4, [r0, #{steps}]; lsls r4, #12; mov r10, r4; ldr r4, [r0, #{steps} + 4]; lsls r4, #12; mov r11, r4",
            // On the stack: the end, the level and its step.
            ".if {lit}; ldr r3, [r0, #{values} + 8]; ldr r4, [r0, #{steps} + 8]; push {{r2-r4}}",
            ".else; push {{r2}}; .endif",
            "ldr r0, =0x10001; ldr r1, ={channels}",
            "2:",
            filtered_pixel!(),
            "mov r7, lr; strh r6, [r7]; adds r7, #2; mov lr, r7; ldr r2, [sp]; cmp r7, r2; bne 2b",
            "add sp, #4 + 8 * {lit}; pop {{r4-r7}}; mov r8, r4; mov r9, r5; mov r10, r6; mov r11, r7; pop {{r4-r7, pc}}",
            ".ltorg",
            values = const core::mem::offset_of!(Run<N>, varyings),
            steps = const core::mem::offset_of!(Run<N>, steps),
            lit = const Self::LIT as u32,
            across = const Self::BITS[0],
            down = const Self::BITS[1],
            channels = const Narrow::CHANNELS,
            half = const Narrow::HALF,
            level_bits = const CHANNEL_BITS,
        )
    }
}

//! With the DSP instructions, a row's two texels are one word, and one instruction weighs both.
#![allow(unsafe_code, reason = "a SIMD back end")]

use core::arch::asm;

use super::Repeating;
use crate::Rgb565;
use crate::color::Narrow;
use crate::record::Program;

/// The instructions of `channels`, on five registers that are read and five that are written. Red and blue end in the
/// first of those, and green in the last.
#[rustfmt::skip]
macro_rules! channels {
    ($u:literal, $v:literal, $texels:literal, $greens:literal, $restore:literal;
     $upper:literal, $lower:literal, $top:literal, $bottom:literal, $green:literal) => { concat!(
        ".irp u, ", $u, "; .irp v, ", $v, "; .irp upper, ", $upper, "; .irp lower, ", $lower, "; ",
        ".irp top, ", $top, "; .irp bottom, ", $bottom, "; .irp green, ", $green, r"
        ubfx \upper, \u, #20 - {across}, #{across}
        ubfx \lower, \v, #20 - {down}, #{down}
        add \upper, \lower
        add \upper, \upper, \lower, lsl #{across}
        add \lower, ", $texels, r", \upper, lsl #1
        // The lower row's two weights, and then the upper row's.
        ubfx \top, \u, #15 - {across}, #5
        ubfx \bottom, \v, #15 - {down}, #5
        mul \upper, \top, \bottom
        lsrs \upper, #5
        subs \bottom, \upper
        add \bottom, \bottom, \upper, lsl #16
        rsb \top, \top, \top, lsl #16
        subs \top, \bottom
        adds \top, #32
        ldr \upper, [\lower]
        .if {pitch} > 4095; add \lower, #{pitch} - 2; .endif
        ldr \lower, [\lower, #{pitch} % 4096]
        // Whole texels less their greens leave red and blue, with room between.
        and \green, \upper, ", $greens, r"
        smuad \green, \green, \top
        eor \upper, #0x80008000
        smlad \upper, \upper, \top, ", $restore, r"
        and \top, \lower, ", $greens, r"
        smlad \green, \top, \bottom, \green
        eor \lower, #0x80008000
        smlad \upper, \lower, \bottom, \upper
        subs \upper, \green
        lsrs \upper, #5
        add \green, #16 << 5
        lsrs \green, #10
        .endr; .endr; .endr; .endr; .endr; .endr; .endr"
    ) };
}

/// Instructions that make a pixel in r3 from what `channels!` left in r3 and r7, dimmed to any level. They use r4.
#[rustfmt::skip]
macro_rules! finish_pixel {
    ($level:literal, $greens:literal, $restore:literal) => { concat!(
        ".if {lit}
            lsr r4, ", $level, ", #{level_bits} + 2; adds r4, #1; lsrs r4, #1
            bic r3, ", $greens, "; uxth r3, r3; mla r3, r3, r4, ", $restore, "; eor r3, #32 << 15; lsrs r3, #5
            muls r7, r4; adds r7, #16; lsrs r7, #5
        .endif
        bfi r3, r7, #5, #6; rev16 r3, r3"
    ) };
}

pub(in crate::compact) use {channels, finish_pixel};

impl<G: Program> Repeating<'_, G> {
    /// Red and blue where a texel has them, with fraction bits between and anything above; and green alone.
    #[inline(always)]
    fn channels(&self, [u, v]: [i32; 2]) -> [u32; 2] {
        let (red_blue, green);
        // SAFETY: the column and row are cut to their sides, so both words lie within the padded texels. These CPUs load
        // a word from any address.
        unsafe {
            asm!(
                env!("ALLOW_DSP"),
                channels!("{u}", "{v}", "{texels}", "{greens}", "{restore}"; "{upper}", "{lower}", "{top}", "{bottom}", "{green}"),
                upper = out(reg) red_blue, green = out(reg) green, lower = out(reg) _, top = out(reg) _, bottom = out(reg) _,
                greens = in(reg) Narrow::GREENS, restore = in(reg) Narrow::RESTORE,
                u = in(reg) u, v = in(reg) v, texels = in(reg) self.texels.as_ptr(),
                across = const Self::BITS[0], down = const Self::BITS[1], pitch = const 2 * Self::PITCH,
                options(pure, readonly, nostack),
            );
        }
        [red_blue, green]
    }

    #[inline(always)]
    pub(super) fn sample(&self, coordinates: [i32; 2]) -> Narrow {
        let [red_blue, green] = self.channels(coordinates);
        Narrow(red_blue & 0xf81f | green << 21)
    }

    #[inline(always)]
    pub(super) fn undimmed(&self, coordinates: [i32; 2]) -> Rgb565 {
        let [mut pixel, green] = self.channels(coordinates);
        // SAFETY: it touches only its operands.
        unsafe {
            asm!("bfi {0}, {1}, #5, #6", "rev16 {0}, {0}", inout(reg) pixel, in(reg) green, options(pure, nomem, nostack, preserves_flags))
        };
        Rgb565::from_bits((pixel as u16).swap_bytes())
    }
}

//! Angles in `f32` alone. libm's sine works in `f64`, which costs an M4F thousands of cycles and a soft-float library.

use core::f32::consts::FRAC_2_PI;

/// Sine and cosine, within 2e-7 for angles of a few turns.
#[inline(never)]
pub(super) fn sin_cos(angle: f32) -> (f32, f32) {
    let quarters = (angle * FRAC_2_PI + 0.5f32.copysign(angle)) as i32;
    // A quarter turn in two parts, the first short enough that its multiples are exact.
    let x = (angle - quarters as f32 * (201.0 / 128.0) - quarters as f32 * 4.838_268e-4).clamp(-1.0, 1.0);
    let square = x * x;
    let series = |divisors: [f32; 4]| divisors.iter().fold(1.0, |sum, divisor| 1.0 - sum * square * divisor);
    let sin = x * series([1.0 / 72.0, 1.0 / 42.0, 1.0 / 20.0, 1.0 / 6.0]);
    let cos = series([1.0 / 56.0, 1.0 / 30.0, 1.0 / 12.0, 1.0 / 2.0]);
    match quarters & 3 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sine_and_cosine_match_libm() {
        for step in -2000..2000 {
            let angle = step as f32 * 0.01;
            let (sin, cos) = sin_cos(angle);
            assert!((sin - libm::sinf(angle)).abs() < 2e-7 && (cos - libm::cosf(angle)).abs() < 2e-7, "at {angle}");
        }
    }
}

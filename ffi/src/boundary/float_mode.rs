//! Hosts change the floating-point mode, for audio or by linking with `-ffast-math`, and results would change with it.

use super::{Outcome, refuse};

#[inline]
pub fn check() -> Outcome {
    if is_default() {
        return Ok(());
    }
    refuse!(
        CAROM_FLOAT_MODE,
        "this thread flushes tiny floats to zero, does not round to nearest, or traps floating-point exceptions: \
         call fesetenv(FE_DFL_ENV) before Carom, and do not link with -ffast-math"
    )
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn is_default() -> bool {
    const EXCEPTIONS_SEEN: u32 = 0x3f;
    const DEFAULT: u32 = 0x1f80;
    let mut mxcsr = 0_u32;
    // SAFETY: it only stores the control register in a local.
    unsafe { std::arch::asm!("stmxcsr [{}]", in(reg) &raw mut mxcsr, options(nostack, preserves_flags)) };
    mxcsr & !EXCEPTIONS_SEEN == DEFAULT
}

#[cfg(not(target_arch = "x86_64"))]
use behaves_as_default as is_default;

/// Works anywhere, but is slow on CPUs that handle subnormal numbers in microcode.
#[cfg(any(test, not(target_arch = "x86_64")))]
fn behaves_as_default() -> bool {
    use std::hint::black_box;
    let keeps_subnormals = black_box(black_box(f32::MIN_POSITIVE) * 0.5) * 2.0 == f32::MIN_POSITIVE;
    let rounded = [0.25, 0.75].map(|part| black_box(1.0) + part * f32::EPSILON);
    keeps_subnormals && rounded == [1.0, 1.0 + f32::EPSILON]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_portable_test_accepts_the_default_mode() {
        assert!(super::behaves_as_default());
    }
}

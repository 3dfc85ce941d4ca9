//! Hosts change the floating-point mode, for audio or by linking with `-ffast-math`, and results would change with it.

use super::{Outcome, refuse};

/// While this lives, the thread is in the default mode. It holds the host's mode, if that was another.
pub struct DefaultMode(Option<register::Bits>);

impl DefaultMode {
    /// Refuses another mode, unless it `may_set` the default one.
    #[inline]
    pub fn enter(may_set: bool) -> Outcome<Self> {
        if register::is_default() { Ok(Self(None)) } else { Self::set(may_set) }
    }

    // Out of line, as is `restore`, so that the compiler keeps the call's work between the two.
    #[inline(never)]
    fn set(may_set: bool) -> Outcome<Self> {
        if let Some(hosts) = may_set.then(register::set_default).flatten() {
            return Ok(Self(Some(hosts)));
        }
        refuse!(
            CAROM_FLOAT_MODE,
            "this thread flushes tiny floats to zero, does not round to nearest, or traps floating-point exceptions: \
             call fesetenv(FE_DFL_ENV) before Carom, or for the calls on a world, make it with \
             CAROM_WORLD_SET_FLOAT_MODE"
        )
    }

    #[inline(never)]
    fn restore(hosts: register::Bits) {
        register::write(hosts);
    }
}

impl Drop for DefaultMode {
    #[inline]
    fn drop(&mut self) {
        if let Some(hosts) = self.0 {
            Self::restore(hosts);
        }
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod register {
    use std::arch::asm;

    #[cfg(target_arch = "x86_64")]
    pub type Bits = u32;
    #[cfg(target_arch = "aarch64")]
    pub type Bits = u64;

    /// MXCSR, but for the exceptions that have been seen; or FPCR, but for what only half floats heed.
    const MODE: Bits = if cfg!(target_arch = "x86_64") { !0x3f } else { 0x03c0_9f07 };
    const DEFAULT: Bits = if cfg!(target_arch = "x86_64") { 0x1f80 } else { 0 };

    #[inline]
    pub fn is_default() -> bool {
        read() & MODE == DEFAULT
    }

    /// Gives the mode that it replaced.
    pub fn set_default() -> Option<Bits> {
        let before = read();
        write(before & !MODE | DEFAULT);
        Some(before)
    }

    #[inline]
    fn read() -> Bits {
        let mut bits: Bits = 0;
        // SAFETY: it only copies the control register to a local.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags));
            #[cfg(target_arch = "aarch64")]
            asm!("mrs {}, fpcr", inout(reg) bits, options(nostack, preserves_flags));
        }
        bits
    }

    pub fn write(bits: Bits) {
        // SAFETY: the mode is either the one that Rust assumes, or the host's own as the call returns to it.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack));
            #[cfg(target_arch = "aarch64")]
            asm!("msr fpcr, {}", in(reg) bits, options(nostack));
        }
    }
}

/// On other CPUs the mode can be told, but not set.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub(super) use super::behaves_as_default as is_default;

    pub type Bits = std::convert::Infallible;

    pub fn set_default() -> Option<Bits> {
        None
    }

    pub fn write(bits: Bits) {
        match bits {}
    }
}

/// Works anywhere, but is slow on CPUs that handle subnormal numbers in microcode.
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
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

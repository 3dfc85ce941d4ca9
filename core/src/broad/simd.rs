use fearless_simd::Level;

/// A set of SIMD instructions that this CPU has. Every one gives the same results.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    /// None for plain scalar code.
    pub(crate) level: Option<Level>,
}

impl SimdLevel {
    /// Every level that the CPU has, from scalar to the best.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::try_detect().unwrap_or(Level::baseline());
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("sse2", best.as_sse2().map(Level::Sse2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("avx512", best.as_avx512().map(Level::Avx512)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("simd128", (!best.is_fallback()).then_some(best))];
        let present = levels.into_iter().filter(|(_, level)| level.is_some());
        [("scalar", None)].into_iter().chain(present).map(|(name, level)| Self { name, level })
    }

    /// Runs scalar code with the shorter shifts and conversions that come with AVX2, if this level has them. Unlike a
    /// dispatch, it compiles the code only twice.
    #[inline(always)]
    pub(crate) fn with_newer_scalars<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if let Some(avx2) = self.level.and_then(Level::as_avx2) {
            return fearless_simd::Simd::vectorize(avx2, work);
        }
        work()
    }

    /// A name such as `scalar` or `avx2`.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

/// Like [`fearless_simd::dispatch`], but compiles the work only for AVX2 and for the build's target. For long code, in
/// which the other levels gain too little to repay their size.
macro_rules! dispatch_twice {
    ($level:expr, $simd:ident => $work:expr) => {{
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let done = match $level.as_avx2() {
            Some($simd) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work),
            None => fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $work),
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let done = fearless_simd::dispatch!($level, $simd => $work);
        done
    }};
}
pub(crate) use dispatch_twice;

impl Default for SimdLevel {
    /// The best level that the CPU has.
    fn default() -> Self {
        Self::available().last().unwrap_or(Self { name: "scalar", level: None })
    }
}

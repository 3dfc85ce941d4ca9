//! The core's determinism scene, built as the other modules are. Only tests load it.

// The rest of these files serves the core's other tests.
#![allow(dead_code, unused_imports)]

#[path = "../../../../../core/tests/core/bits.rs"]
mod bits;
#[path = "../../../../../core/tests/core/determinism.rs"]
mod determinism;
#[path = "../../../../../core/tests/core/random.rs"]
mod random;

/// The digest that the native test pins.
#[unsafe(no_mangle)]
extern "C" fn digest() -> u64 {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut world = random::world(&mut rng, carom_core::Vec2::ZERO);
    let opening = determinism::play(&mut world, &mut rng, 100);
    opening ^ determinism::play(&mut world, &mut rng, 100)
}

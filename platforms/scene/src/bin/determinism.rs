//! Holds this machine to the pinned digest, at each SIMD level that it has.
#![cfg_attr(target_os = "none", no_std, no_main)]

use carom_core::SimdLevel;
use carom_scene::determinism::check_pinned_scene;
#[cfg(target_os = "none")]
use cortex_m_semihosting::hprintln as println;

fn main() {
    for simd in SimdLevel::available() {
        let digest = check_pinned_scene(simd);
        println!("{} gives the pinned digest, {}", simd.name(), digest);
    }
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn start() -> ! {
    carom_scene::board::run(main)
}

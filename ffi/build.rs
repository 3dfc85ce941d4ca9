//! Declares the setting that CMake passes for `CAROM_MAPS=OFF`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(carom_no_maps)");
}

//! Compiles the C side of the `c-` scenes.

fn main() {
    println!("cargo::rerun-if-changed=src/scenes/c_api.c");
    println!("cargo::rerun-if-changed=../ffi/include/carom.h");
    cc::Build::new().file("src/scenes/c_api.c").include("../ffi/include").std("c99").compile("c_api");
}

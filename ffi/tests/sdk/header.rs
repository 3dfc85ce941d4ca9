//! The committed header is what the source says.

use std::{env, fs};

use crate::program::path;

fn generate() -> String {
    let config = cbindgen::Config::from_file(path("ffi/cbindgen.toml")).unwrap();
    let mut declarations = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(path("ffi/src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut declarations);
    let [top, bottom] =
        ["top", "bottom"].map(|part| fs::read_to_string(path(&format!("ffi/header/{part}.h"))).unwrap());
    [top.trim(), String::from_utf8(declarations).unwrap().trim(), &bottom].join("\n\n")
}

#[test]
fn the_header_is_fresh() {
    let (header, fresh) = (path("ffi/include/carom.h"), generate());
    if env::var_os("CAROM_UPDATE").is_some() {
        fs::write(&header, &fresh).unwrap();
    }
    let is_fresh = fs::read_to_string(header).unwrap() == fresh;
    assert!(is_fresh, "carom.h is stale: run CAROM_UPDATE=1 cargo test -p carom-ffi header");
}

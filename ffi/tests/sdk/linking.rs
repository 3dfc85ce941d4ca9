//! The libraries beside other code, and under programs that were built for earlier releases.

use std::process::Command;

use crate::program::{Link, Program, library_folder, output_of, path, scratch_folder};

const FROZEN: &str = "ffi/tests/frozen/api-1";

#[test]
fn a_program_of_the_first_release_still_works() {
    let (source, old_header) = (format!("{FROZEN}/program.c"), path(FROZEN));
    Program::build(&source, Link::Shared, &["-I".as_ref(), old_header.as_ref()]).run(&[]);
    Program::build(&source, Link::Shared, &[]).run(&[]);
}

#[test]
fn the_static_library_links_beside_another_from_rust() {
    let folder = scratch_folder();
    let archive = folder.path().join("libneighbour.a");
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    output_of(
        rustc
            .args(["--edition=2024", "--crate-type=staticlib", "-o"])
            .arg(&archive)
            .arg(path("ffi/tests/c/neighbour.rs")),
    );
    let ours = library_folder().join("libcarom.a");
    for first in [&[archive.as_ref()][..], &[ours.as_ref(), archive.as_ref()]] {
        Program::build("ffi/tests/c/beside.c", Link::Static, first).run(&[]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_shared_library_exports_the_headers_functions_and_nothing_else() {
    use std::collections::BTreeSet;

    let declared = |header: &str| -> BTreeSet<String> {
        let text = std::fs::read_to_string(path(header)).unwrap();
        let declarations = text.split("\nCAROM_API").skip(1).map(|rest| rest.split_once('(').unwrap().0);
        declarations.map(|start| start.rsplit([' ', '*']).next().unwrap().into()).collect()
    };
    let library = library_folder().join("libcarom.so");
    let symbols = output_of(Command::new("nm").args(["--dynamic", "--defined-only", "--portability"]).arg(library));
    let exported: BTreeSet<_> = symbols.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect();
    assert_eq!(exported, declared("ffi/include/carom.h"));
    assert!(exported.iter().all(|name| name.starts_with("carom_")));
    assert!(exported.is_superset(&declared(&format!("{FROZEN}/carom.h"))));
}

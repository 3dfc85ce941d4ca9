//! The library with no server. Each program checks its own results.

use crate::program::{Link, Program};

#[test]
fn hello_prints_its_events() {
    let printed = Program::build("clients/c/hello.c", Link::Static, &[]).run(&[]);
    assert_eq!(printed, "hit a tile of kind 1\nentered a tile of kind 3\nmoved to (38, 25)\n");
}

macro_rules! programs {
    ($($test:ident: $source:literal,)*) => {
        $(#[test]
        fn $test() {
            Program::of_test($source).run(&[]);
        })*
    };
}

programs! {
    commands_and_steps: "bodies.c",
    bodies_meet_bodies: "crowd.c",
    queries_and_pair_tests: "queries.c",
    levels_are_built_and_loaded: "levels.c",
    chunks_come_and_go: "chunks.c",
    bad_arguments_are_refused: "refusals.c",
    the_host_keeps_control: "host.c",
    a_world_may_set_the_float_mode: "float_mode.c",
    records_have_their_layout: "layout.c",
    the_cpp_layer_works: "wrapper.cpp",
}

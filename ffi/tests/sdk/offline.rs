//! The library with no server.

use crate::program::{Link, Program};

#[test]
fn hello_prints_its_events() {
    for link in [Link::Static, Link::Shared] {
        let printed = Program::build(&["clients/c/hello.c"], link).run(&[]);
        assert_eq!(printed, "hit a tile of kind 1\nentered a tile of kind 3\nmoved to (38, 25)\n");
    }
}

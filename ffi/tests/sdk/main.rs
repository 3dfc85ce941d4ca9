//! Compiles the programs in `tests/c` against the libraries that cargo has just built, and runs them.
#![cfg(unix)]

mod guide;
mod header;
mod linking;
mod offline;
mod online;
mod program;
mod scene;

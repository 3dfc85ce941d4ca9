//! Compiles C and C++ programs against the libraries that cargo has just built, and runs them.
#![cfg(unix)]

mod header;
mod offline;
mod program;

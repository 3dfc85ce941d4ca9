//! Rooms with no socket and no runtime, whose time the tests give.

mod blocking;
mod chunks;
mod coins;
mod control;
mod fairness;
mod keeping;
mod logic;
mod ownership;
mod spawning;
mod support;

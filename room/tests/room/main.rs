//! Rooms with no socket and no runtime, whose time the tests give.

mod blocking;
mod chunks;
mod coins;
mod control;
mod crowds;
mod fairness;
mod keeping;
mod logic;
mod onlookers;
mod ownership;
mod sight;
mod spawning;
mod support;

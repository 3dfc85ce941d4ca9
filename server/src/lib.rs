//! An authoritative 2D collision server for multiplayer games, over QUIC.

#![forbid(unsafe_code)]

mod access;
mod measure;
pub mod ops;
mod settings;

pub use access::{Grant, Verifier};
pub use measure::{Measure, Observer};
pub use settings::{Limits, PlayerRules, RoomSettings, SpawnPlace};

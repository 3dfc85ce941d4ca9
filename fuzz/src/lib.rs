//! What each fuzz target does with its bytes, and what must hold. A broken promise is a panic.

pub mod client;
mod dice;
mod exercise;
#[allow(dead_code, reason = "the network tests use the rest")]
#[path = "../../clients/rust/tests/network/link.rs"]
mod link;
pub mod maps;
pub mod recording;
pub mod saved_room;
pub mod server;
pub mod session;
pub mod snapshot;
pub mod websocket;
pub mod wire;
pub mod world;

//! Carom's wire protocol: the messages, their framing, and the state machines at the two ends of a connection.
//!
//! Nothing here owns a socket or reads a clock. Games use `carom-client`, which puts the client's end on QUIC.
//!
//! The state machines are hidden from these pages. They are public only for Carom's other crates, which name this
//! crate's exact version, and may change in any release.

#![forbid(unsafe_code)]

mod balancer;
pub mod client;
mod convert;
#[doc(hidden)]
pub mod fall;
#[doc(hidden)]
pub mod frame;
#[cfg(feature = "quic")]
pub mod quic;
#[doc(hidden)]
pub mod server;
#[doc(hidden)]
pub mod spawn;
mod stage;
mod triggers;
mod version;
pub mod wire;

#[doc(hidden)]
pub use balancer::{Balancer, Changes};
pub use stage::Stage;
#[doc(hidden)]
pub use triggers::triggers_of;
#[doc(hidden)]
pub use version::{Read, Version};
pub use wire::{Code, Fault, Role};

/// The newest protocol version that this release speaks.
pub const VERSION: u32 = 2;

/// The oldest protocol version that this release speaks.
pub const OLDEST_VERSION: u32 = 1;

/// The largest datagram, which fits any QUIC path beside a small batch.
pub const MAX_DATAGRAM: usize = 1100;

/// The largest [`wire::Hello`].
pub const MAX_HELLO: usize = 8 << 10;

/// The largest message from a server: a level, with room to spare.
pub const MAX_SERVER_MESSAGE: usize = 1 << 30;

/// The most bytes in a game message.
pub const MAX_GAME_MESSAGE: usize = 1024;

/// The most bytes in the name of a room or a client.
pub const MAX_NAME: usize = 128;

/// The most moves that a client may have sent beyond the last one applied.
pub const MAX_PENDING_MOVES: usize = 512;

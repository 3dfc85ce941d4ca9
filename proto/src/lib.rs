//! Carom's wire protocol.

#![forbid(unsafe_code)]

#[cfg(feature = "quic")]
pub mod quic;

use serde::{Deserialize, Serialize};

/// What a client may do in its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Moves its own bodies and sees what is near them.
    Player,
    /// May do anything.
    Backend,
    /// Only looks.
    Spectator,
}

//! Putting clients out of a room, and ending it.

use serde::{Deserialize, Serialize};

use super::MemberId;

/// An order about who may be in a room. Each `reason` is told to the clients that it closes, and has at most
/// [`MAX_GAME_MESSAGE`](crate::MAX_GAME_MESSAGE) bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// Ends a member's place, with its bodies. It is closed with `Forbidden`, and may join again.
    Kick {
        /// Who.
        who: Who,
        /// Why.
        reason: String,
    },
    /// Kicks the players and spectators of a name, and refuses that name for a time.
    Ban {
        /// The name. Only one that a token gives cannot be changed.
        player: String,
        /// For how long, in place of any earlier ban. Zero lifts it.
        seconds: u32,
        /// Why.
        reason: String,
    },
    /// Ends the room. Every client is closed with `RoomEnded`.
    Close {
        /// Why.
        reason: String,
    },
}

/// Who is to be kicked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Who {
    /// One member, of any role.
    Member(MemberId),
    /// The players and spectators of this name.
    Player(String),
}

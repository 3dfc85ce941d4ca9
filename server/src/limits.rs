//! The server's limits, which read from a settings file as they are.

use carom_proto::quic::Congestion;
use carom_room::MemberLimits;
use serde::{Deserialize, Serialize};

/// Bounds on what clients can make the server hold and do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The most rooms, private ones included.
    pub max_rooms: usize,
    /// The most connections.
    pub max_connections: usize,
    /// The most connections from one IPv4 address or IPv6 /64. Loopback is exempt.
    pub max_connections_per_address: usize,
    /// With this many handshakes under way, a new client must first prove its address.
    pub validate_above: usize,
    /// The time from a client's first packet to its first message.
    pub hello_ms: u32,
    /// The largest message from a player or spectator.
    pub player_message_bytes: usize,
    /// The largest message from a backend.
    pub backend_message_bytes: usize,
    /// The requests of a player or spectator served in one tick, where a batch counts once for each item.
    pub requests_per_tick: u32,
    /// A client whose acknowledgements are this far behind gets no more positions.
    pub lag_thin_ms: u32,
    /// A client this far behind gets nothing more until it catches up, and then a resync.
    pub lag_resync_ms: u32,
    /// A client this far behind is closed, and may resume.
    pub lag_close_ms: u32,
    /// How connections slow down under loss.
    pub congestion: Congestion,
}

impl Default for Limits {
    fn default() -> Self {
        let member = MemberLimits::default();
        Self {
            max_rooms: 2048,
            max_connections: 8192,
            max_connections_per_address: 64,
            validate_above: 64,
            hello_ms: 5000,
            player_message_bytes: member.player_message_bytes,
            backend_message_bytes: member.backend_message_bytes,
            requests_per_tick: member.requests_per_tick,
            lag_thin_ms: member.lag_thin_ms,
            lag_resync_ms: member.lag_resync_ms,
            lag_close_ms: member.lag_close_ms,
            congestion: Congestion::default(),
        }
    }
}

impl Limits {
    /// Names the first limit that is out of range.
    pub(crate) fn validate(&self) -> Result<(), String> {
        let counts = [
            ("max_rooms", self.max_rooms),
            ("max_connections", self.max_connections),
            ("max_connections_per_address", self.max_connections_per_address),
            ("hello_ms", self.hello_ms as usize),
        ];
        match counts.into_iter().find(|&(_, count)| count == 0) {
            Some((name, _)) => Err(format!("{name} is 0, and must be at least 1")),
            None => self.of_members().validate(),
        }
    }

    /// Those that each room applies.
    pub(crate) fn of_members(&self) -> MemberLimits {
        let mut member = MemberLimits::default();
        member.player_message_bytes = self.player_message_bytes;
        member.backend_message_bytes = self.backend_message_bytes;
        member.requests_per_tick = self.requests_per_tick;
        member.lag_thin_ms = self.lag_thin_ms;
        member.lag_resync_ms = self.lag_resync_ms;
        member.lag_close_ms = self.lag_close_ms;
        member
    }
}

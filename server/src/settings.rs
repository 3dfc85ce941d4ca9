//! What an operator can set: how rooms run, what players may do, and the server's limits.
//!
//! These types read from a settings file as they are: a missing key takes its default, an unknown key is an error.

use carom_proto::quic::Congestion;
use serde::{Deserialize, Serialize};

/// How a room runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RoomSettings {
    /// Ticks a second.
    pub rate: u32,
    /// Whether the room starts paused, and so ticks only when a backend steps it.
    pub stepped: bool,
    /// The direction that is up.
    pub up: [f32; 2],
    /// The acceleration of balls, in units a second squared.
    pub gravity: [f32; 2],
    /// Substeps a tick for balls.
    pub substeps: u32,
    /// The size of a pixel in the level's units, which scales every tolerance.
    pub unit: f32,
    /// How far back a query may look. Zero keeps no history.
    pub rewind_ms: u32,
    /// The most bodies in the room.
    pub max_bodies: u32,
    /// The most contacts in one tick.
    pub max_contacts: u32,
    /// The most clients of all roles, absent players included.
    pub max_members: u32,
    /// How long the room outlives its last client.
    pub idle_seconds: f32,
    /// How long a player that lost its connection keeps its bodies.
    pub absent_seconds: f32,
    /// What players may do.
    pub players: PlayerRules,
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            rate: 60,
            stepped: false,
            up: [0.0, -1.0],
            gravity: [0.0, 0.0],
            substeps: 4,
            unit: 1.0,
            rewind_ms: 500,
            max_bodies: 1 << 20,
            max_contacts: 1 << 20,
            max_members: 1024,
            idle_seconds: 60.0,
            absent_seconds: 30.0,
            players: PlayerRules::default(),
        }
    }
}

/// What a player may do. Distances are in the level's units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PlayerRules {
    /// The distance that one body may be asked to move in a second.
    pub speed: f32,
    /// The degrees that one body may be asked to turn in a second.
    pub turn_speed: f32,
    /// How much of those two budgets can be saved up, which is also the longest single move.
    pub burst_ms: u32,
    /// How far a player sees and queries from each of its bodies, along each axis.
    pub range: f32,
    /// The most bodies that a player may spawn. With zero, only a backend gives out bodies.
    pub max_bodies: u32,
    /// How far a spawned shape may reach from its position, and an attached body from its parent.
    pub max_reach: f32,
    /// The greatest `step_up` and `snap` of a spawned body.
    pub max_step: f32,
    /// The layers that a spawned body may be on.
    pub layers: u32,
    /// The layers that the mask of a spawned mover must include, so that it cannot opt out of walls.
    pub blocked_by: u32,
    /// Where a player may ask for its first body.
    pub spawn_at: Vec<SpawnPlace>,
    /// The least time between two such spawns, so that respawning is no way to travel.
    pub respawn_ms: u32,
}

impl Default for PlayerRules {
    fn default() -> Self {
        Self {
            speed: 1200.0,
            turn_speed: 3600.0,
            burst_ms: 250,
            range: 640.0,
            max_bodies: 8,
            max_reach: 64.0,
            max_step: 16.0,
            layers: 1,
            blocked_by: u32::MAX,
            spawn_at: vec![SpawnPlace::Markers, SpawnPlace::Random],
            respawn_ms: 1000,
        }
    }
}

/// A kind of place where a player may ask for its first body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SpawnPlace {
    /// The level's markers whose name or class has "spawn" in it.
    Markers,
    /// A free spot that the server picks.
    Random,
    /// Any free spot that the player picks.
    Anywhere,
}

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
        Self {
            max_rooms: 2048,
            max_connections: 8192,
            max_connections_per_address: 64,
            validate_above: 64,
            hello_ms: 5000,
            player_message_bytes: 64 << 10,
            backend_message_bytes: 64 << 20,
            requests_per_tick: 64,
            lag_thin_ms: 1000,
            lag_resync_ms: 3000,
            lag_close_ms: 15_000,
            congestion: Congestion::default(),
        }
    }
}

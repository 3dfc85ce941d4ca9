//! What an operator can set: how rooms run and what their members may do.
//!
//! A room's settings read from a settings file as they are: a missing key takes its default, an unknown key is an error.

use std::ops::RangeInclusive;
use std::time::Duration;

use carom_core::limits::{MAX_COORDINATE, MAX_HISTORY};
use carom_proto::server::LagLimits;
use carom_proto::wire::{Allowance, FallRule, WorldSettings};
use carom_proto::{MAX_SERVER_MESSAGE, Role};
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
    /// Whether contacts have a normal and a depth. A room of very many bodies ticks faster without.
    pub normals: bool,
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
    /// How often the room is saved, if it has somewhere to be saved.
    pub save_seconds: f32,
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
            normals: true,
            max_bodies: 1 << 20,
            max_contacts: 1 << 20,
            max_members: 1024,
            idle_seconds: 60.0,
            absent_seconds: 30.0,
            save_seconds: 30.0,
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
    /// The bytes a second that a player is sent of other moving bodies, solids and balls apart. Those that do not fit
    /// exactly are rounded, and then take turns.
    pub crowd_bytes: u32,
    /// A player is sent packets once in this many ticks. More cost the server less, and the player waits longer.
    pub send_every: u32,
    /// The most bodies that a player may spawn. With zero, only a backend gives out bodies.
    pub max_bodies: u32,
    /// How far a spawned shape may reach from its position, and an attached body from its parent.
    pub max_reach: f32,
    /// The greatest `step_up`, `snap`, `corner` and `push_out` of a spawned body.
    pub max_step: f32,
    /// The layers that a spawned body may be on.
    pub layers: u32,
    /// The layers that the mask of a spawned mover must include, so that it cannot opt out of walls.
    pub blocked_by: u32,
    /// The layers that the `block_mask` of a spawned body may have.
    pub block_mask: u32,
    /// Those that it must have, so that a player cannot opt out of being blocked by crates or by other players.
    pub required_block_mask: u32,
    /// The layers that its `push_mask` may have.
    pub push_mask: u32,
    /// The layers that its `separate_mask` may have.
    pub separate_mask: u32,
    /// Its greatest `mass`.
    pub max_mass: f32,
    /// Where a player may ask for its first body.
    pub spawn_at: Vec<SpawnPlace>,
    /// The names or classes of the markers that a player may ask for besides the spawn markers, in any case.
    pub markers: Vec<String>,
    /// The least time between two such spawns, so that respawning is no way to travel.
    pub respawn_ms: u32,
    /// What keeps players from flying. It is off unless its `gravity` is set.
    pub fall: FallRule,
}

impl Default for PlayerRules {
    fn default() -> Self {
        Self {
            speed: 1200.0,
            turn_speed: 3600.0,
            burst_ms: 250,
            range: 640.0,
            crowd_bytes: 10_000,
            send_every: 1,
            max_bodies: 8,
            max_reach: 64.0,
            max_step: 16.0,
            layers: 1,
            blocked_by: u32::MAX,
            block_mask: 0,
            required_block_mask: 0,
            push_mask: 0,
            separate_mask: 0,
            max_mass: 1.0,
            spawn_at: vec![SpawnPlace::Markers, SpawnPlace::Random],
            markers: vec!["player".into()],
            respawn_ms: 1000,
            fall: FallRule::default(),
        }
    }
}

/// A kind of place where a player may ask for its first body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SpawnPlace {
    /// The level's markers whose name or class has "spawn" in it, and those in [`PlayerRules::markers`].
    Markers,
    /// A free spot that the server picks.
    Random,
    /// Any free spot that the player picks.
    Anywhere,
}

/// Bounds on what one member can make a room hold and do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MemberLimits {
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
}

impl Default for MemberLimits {
    fn default() -> Self {
        Self {
            player_message_bytes: 64 << 10,
            backend_message_bytes: 64 << 20,
            requests_per_tick: 64,
            lag_thin_ms: 1000,
            lag_resync_ms: 3000,
            lag_close_ms: 15_000,
        }
    }
}

impl RoomSettings {
    /// Checks every setting.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn validate(&self) -> Result<(), String> {
        let players = &self.players;
        within("rate", self.rate, 1.0..=1000.0)?;
        within("max_members", self.max_members, 1.0..=1e6)?;
        within("idle_seconds", self.idle_seconds, 0.0..=f64::INFINITY)?;
        within("save_seconds", self.save_seconds, 0.0..=f64::INFINITY)?;
        within("absent_seconds", self.absent_seconds, 0.0..=f64::INFINITY)?;
        within(
            "rewind_ms",
            self.rewind_ms,
            0.0..=(f64::from(MAX_HISTORY - 1) * 1000.0 / f64::from(self.rate)).floor(),
        )?;
        within("players.send_every", players.send_every, 1.0..=6.0)?;
        within("players.burst_ms", players.burst_ms, 0.0..=60_000.0)?;
        within("players.fall.grace_ms", players.fall.grace_ms, 0.0..=10_000.0)?;
        let distances = [
            ("players.speed", players.speed),
            ("players.turn_speed", players.turn_speed),
            ("players.range", players.range),
            ("players.max_reach", players.max_reach),
            ("players.max_step", players.max_step),
            ("players.max_mass", players.max_mass),
            ("players.fall.gravity", players.fall.gravity),
            ("players.fall.jump_speed", players.fall.jump_speed),
            ("players.fall.max_speed", players.fall.max_speed),
        ];
        distances.into_iter().try_for_each(|(name, value)| within(name, value, 0.0..=MAX_COORDINATE.into()))?;
        carom_core::Settings::from(self.world()).check().map_err(|error| error.to_string())
    }

    pub(crate) fn world(&self) -> WorldSettings {
        let Self { up, gravity, substeps, unit, normals, max_bodies, max_contacts, .. } = *self;
        // The history counts the tick that has just ended.
        let history = (self.rewind_ms * self.rate).div_ceil(1000) + u32::from(self.rewind_ms > 0);
        let rate = self.rate as f32;
        WorldSettings {
            up,
            gravity,
            rate,
            substeps,
            history,
            unit,
            normals,
            max_bodies,
            max_contacts,
            ..WorldSettings::default()
        }
    }

    pub(crate) fn allowance(&self, role: Role, limits: &MemberLimits) -> Allowance {
        let message_bytes = limits.message_bytes(role) as u32;
        let PlayerRules { speed, turn_speed, burst_ms, range, .. } = self.players;
        if role != Role::Player {
            let any = f32::MAX;
            return Allowance { message_bytes, speed: any, longest_move: any, longest_turn: any, range: any };
        }
        let seconds = (burst_ms as f32 / 1000.0).max(1.0 / self.rate as f32);
        Allowance { message_bytes, speed, longest_move: speed * seconds, longest_turn: turn_speed * seconds, range }
    }
}

impl MemberLimits {
    /// Checks every limit.
    ///
    /// # Errors
    /// Names the first that is out of range.
    pub fn validate(&self) -> Result<(), String> {
        let message_bytes = 2048.0..=MAX_SERVER_MESSAGE as f64;
        within("player_message_bytes", self.player_message_bytes as f64, message_bytes.clone())?;
        within("backend_message_bytes", self.backend_message_bytes as f64, message_bytes)?;
        within("requests_per_tick", self.requests_per_tick, 16.0..=65_536.0)?;
        within("lag_thin_ms", self.lag_thin_ms, 200.0..=self.lag_resync_ms.into())?;
        within("lag_resync_ms", self.lag_resync_ms, 200.0..=self.lag_close_ms.into())
    }

    /// The largest message from a member with this role.
    pub fn message_bytes(&self, role: Role) -> usize {
        if role == Role::Backend { self.backend_message_bytes } else { self.player_message_bytes }
    }

    pub(crate) fn lag(&self) -> LagLimits {
        let [thin, hold, close] =
            [self.lag_thin_ms, self.lag_resync_ms, self.lag_close_ms].map(|ms| Duration::from_millis(ms.into()));
        LagLimits::new(thin, hold, close)
    }
}

fn within(name: &str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Result<(), String> {
    let (value, least, most) = (value.into(), *range.start(), *range.end());
    match range.contains(&value) {
        true => Ok(()),
        false if most.is_infinite() => Err(format!("{name} is {value}, and must be at least {least}")),
        false => Err(format!("{name} is {value}, and must be from {least} to {most}")),
    }
}

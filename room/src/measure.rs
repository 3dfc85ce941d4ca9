//! What rooms and their server count, for whoever keeps the metrics.

use std::time::Duration;

use carom_proto::wire::LinkStats;
use serde::Serialize;

/// Receives measurements. It is called from the tick, so it must not block.
pub trait Observer: Send + Sync {
    /// Takes one measurement.
    fn observe(&self, measure: Measure);
}

/// Keeps nothing.
impl Observer for () {
    fn observe(&self, _: Measure) {}
}

/// One measurement. Counts are increments.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Measure {
    /// A room's whole tick took this long.
    Tick(Duration),
    /// One phase of a tick, of the core or of the room around it, took this long.
    Phase(&'static str, Duration),
    /// Ticks that were skipped because a room ran late.
    Overruns(u64),
    /// Players' moves that were applied.
    MovesApplied(u64),
    /// Moves that were applied after the tick that they named.
    MovesLate(u64),
    /// Moves that broke a rule and were dropped.
    MovesRefused(u64),
    /// The time from a move's arrival to its tick. Each client gives its oldest of a tick.
    MoveAge(Duration),
    /// A request was answered with the error of this code.
    RequestRefused(&'static str),
    /// A client that had fallen behind was sent a resync.
    Resync,
    /// One connection's last second.
    #[non_exhaustive]
    Link {
        /// The smoothed round trip.
        round_trip: Duration,
        /// Packets sent.
        packets_sent: u64,
        /// Packets sent and lost.
        packets_lost: u64,
        /// Bytes sent.
        bytes_sent: u64,
        /// Bytes received.
        bytes_received: u64,
    },
    /// A client joined a room.
    Joined,
    /// A connection was refused or closed, for the reason of this code.
    Closed(&'static str),
    /// A new client was asked to prove its address.
    Retry,
    /// A room ended in a panic.
    RoomPanicked,
    /// A recording was given up, because the disk failed or fell behind.
    RecordingFailed,
    /// A hook of a room's game logic gave an error that no client was waiting for.
    LogicFailed,
    /// A room's save could not be written, and the last good one stands.
    SaveFailed,
    /// A room's save could not be used, and was set aside.
    SaveSetAside,
}

impl Measure {
    /// What a connection carried between two readings of its totals.
    pub(crate) fn of_link(before: LinkStats, now: LinkStats) -> Self {
        Self::Link {
            round_trip: Duration::from_micros(now.round_trip_us.into()),
            packets_sent: now.packets_sent.saturating_sub(before.packets_sent),
            packets_lost: now.packets_lost.saturating_sub(before.packets_lost),
            bytes_sent: now.bytes_sent.saturating_sub(before.bytes_sent),
            bytes_received: now.bytes_received.saturating_sub(before.bytes_received),
        }
    }
}

/// A room, as an operator sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoomSummary {
    /// Its name. That of a private room starts with `~`.
    pub name: String,
    /// The name of its level, which is empty in a private room.
    pub level: String,
    /// Its last tick.
    pub tick: u64,
    /// Whether it ticks only when it is stepped.
    pub paused: bool,
    /// Connected players.
    pub players: usize,
    /// Connected spectators.
    pub spectators: usize,
    /// Connected backends.
    pub backends: usize,
    /// Bodies in its world.
    pub bodies: usize,
}

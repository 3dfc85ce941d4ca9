//! What the server counts, for whoever keeps the metrics.

use std::time::Duration;

/// Receives the server's measurements. It is called from the tick, so it must not block.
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
}

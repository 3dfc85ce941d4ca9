//! What a game hears from its session.

use carom_core::{BodyState, ChunkId, Contact, Handle, Hit};

use crate::Fault;
use crate::wire::{GameMessage, MemberId, MemberNews, Refusal};

/// Something that happened, in the order that the server told of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The client is in its room, at first, after reconnecting or moving, or after the room's level was replaced.
    #[non_exhaustive]
    Joined {
        /// Who it is there.
        member: MemberId,
        /// Whether it took up an earlier place. If not, it has no bodies.
        resumed: bool,
    },
    /// A tick ended.
    Tick(Tick),
    /// Another client sent a game message.
    Message(GameMessage),
    /// A client came or went. Only backends hear of it.
    Member(MemberNews),
    /// The server is shutting down, and will close the connection within this time.
    Draining(std::time::Duration),
    /// The connection was lost, and another is being tried.
    Reconnecting(Fault),
    /// The session is over. This is the last event.
    Closed(Fault),
    /// The chunks in the mirror's world have changed. Each added static is one too.
    #[non_exhaustive]
    Chunks {
        /// Those that were removed, or are now far away.
        gone: Vec<ChunkId>,
        /// Those that were added, or came near.
        appeared: Vec<ChunkId>,
    },
}

/// One tick's results, in the core's own records and with the server's handles. Read `entered` before `exited`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tick {
    /// The tick that ended.
    pub tick: u64,
    /// Whether ticks were missed before this one. Enters and exits are still balanced.
    pub resync: bool,
    /// Whether the room now ticks only when a backend steps it.
    pub paused: bool,
    /// The number of the client's last move that is done with.
    pub applied: u64,
    /// The client's moves that the server dropped.
    pub refused: Vec<Refusal>,
    /// Bodies that came into sight, or whose definition or owner changed.
    pub appeared: Vec<Handle>,
    /// Pairs whose overlap began.
    pub entered: Vec<Contact>,
    /// Pairs whose overlap went on. Their normals and depths are those of their enters.
    pub stayed: Vec<Contact>,
    /// Pairs whose overlap ended.
    pub exited: Vec<Contact>,
    /// Surfaces that blocked a move.
    pub hits: Vec<Hit>,
    /// Bodies whose state changed since the last tick given, as the server has them.
    pub moved: Vec<BodyState>,
    /// Bodies that were removed, or went out of sight.
    pub gone: Vec<Handle>,
}

/// Running totals for one session.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Moves made.
    pub moves_sent: u64,
    /// Moves that the server said it applied.
    pub moves_applied: u64,
    /// Moves that the server said it dropped.
    pub moves_refused: u64,
    /// Times that a body was not where it had been predicted to be.
    pub corrections: u64,
    /// The distance of those corrections in all. Being carried by a solid is no part of it.
    pub correction_distance: f64,
    /// The longest of them.
    pub largest_correction: f32,
    /// Resyncs after the first.
    pub resyncs: u64,
    /// Connections after the first.
    pub reconnects: u64,
    /// The smoothed round trip.
    pub round_trip: std::time::Duration,
}

impl crate::wire::Corrections {
    pub(super) fn add(&mut self, distance: f32) {
        self.count += 1;
        self.distance += f64::from(distance);
        self.largest = self.largest.max(distance);
    }

    pub(super) fn count_in(self, stats: Stats) -> Stats {
        Stats { corrections: self.count, correction_distance: self.distance, largest_correction: self.largest, ..stats }
    }
}

//! What flows every tick: moves one way, results the other.

use serde::{Deserialize, Serialize};

use super::{Area, BodyDef, BodyState, Code, Contact, Handle, Hit, MemberId, Move, Pose, Switch, TileEdit};

/// What a client wants to be sent every tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// The part of the world to see, or all. A player sees no further than its range in any case.
    pub area: Option<Area>,
    /// Whether to be told of bodies other than its own.
    pub bodies: bool,
    /// Whose contacts to be told of.
    pub events: Events,
    /// Whether to be told of those bodies' hits too.
    pub hits: bool,
}

/// Whose events a client is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Events {
    /// Nobody's.
    None,
    /// Those of its own bodies.
    Own,
    /// Those of every body in its sight.
    Seen,
}

/// A client's moves that the server may not have yet, and its acknowledgement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The number of the last [`Batch`] that the client has dealt with.
    pub ack: u64,
    /// The number of the first move here. The rest count up from it, and a member's first is 1.
    pub first: u64,
    /// The moves, oldest first.
    pub moves: Vec<PlayerMove>,
}

/// How often a client's own bodies were not where it had predicted, since it joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections {
    /// How many times.
    pub count: u64,
    /// By how far in all.
    pub distance: f64,
    /// By how far at most.
    pub largest: f32,
}

/// A move of a client's own body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerMove {
    /// The tick that it is meant for. Zero means the next.
    pub tick: u64,
    /// The number of the request that must run before it, or zero.
    pub after: u64,
    /// The body.
    pub body: Handle,
    /// The body's [`State::warps`] as the client knew it. A later teleport cancels the move.
    pub warps: u32,
    /// The move.
    pub motion: Move,
}

/// One tick's reliable results. Read its fields in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    /// Counts up from 1 on each connection.
    pub number: u64,
    /// The tick that ended.
    pub tick: u64,
    /// The number of the client's last move that is done with.
    pub applied: u64,
    /// Whether this lists all that there is, not what changed. What it leaves out has ended.
    pub resync: bool,
    /// Whether the room ticks only when it is stepped.
    pub paused: bool,
    /// The client's moves that were dropped since the last batch.
    pub refused: Vec<Refusal>,
    /// Cells that were edited.
    pub tiles: Vec<TileEdit>,
    /// Statics that were switched.
    pub statics: Vec<Switch>,
    /// Bodies that came into sight, or whose definition or owner changed.
    pub appeared: Vec<BodyInfo>,
    /// Bodies that came to rest, and are in no [`Update`] until they move again.
    pub settled: Vec<State>,
    /// Contacts that began, or came into sight.
    pub entered: Vec<Contact>,
    /// Contacts that ended, or went out of sight.
    pub exited: Vec<Contact>,
    /// Surfaces that blocked a move.
    pub hits: Vec<Hit>,
    /// Bodies that were removed, or went out of sight.
    pub gone: Vec<Handle>,
}

/// A move that was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The move's number.
    pub number: u64,
    /// Why.
    pub code: Code,
}

/// Replaceable state. A tick may have several of these, or none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Update {
    /// The number of the same tick's [`Batch`], by which to tell newer state from older.
    pub batch: u64,
    /// The tick that ended.
    pub tick: u64,
    /// The number of the client's last move that has arrived, and need not be repeated.
    pub received: u64,
    /// The number of its last move that is done with.
    pub applied: u64,
    /// Bodies that moved lately.
    pub states: Vec<State>,
}

/// Where a body is at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The body.
    pub body: Handle,
    /// Changes whenever it is teleported or changes owner.
    pub warps: u32,
    /// Its whole state.
    pub now: BodyState,
}

/// All that there is to know of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyInfo {
    /// Which it is, and where.
    pub state: State,
    /// What it is.
    pub def: BodyDef,
    /// Who may move it, or zero.
    pub owner: MemberId,
    /// What it follows.
    pub attached: Option<Attachment>,
}

/// Where a body sits on another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The body that it follows.
    pub parent: Handle,
    /// Its pose in the parent's frame.
    pub offset: Pose,
}

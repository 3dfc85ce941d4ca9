//! What a client can ask for, and the answers.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{
    Area, Attachment, BodyDef, BodyInfo, BodyOption, BodyState, Chunk, Command, Contact, Control, Drawing, Footing,
    Found, Handle, Hit, LevelSource, MemberId, Migration, Moved, Query, Role, Tiles, Vec2, Watch, WorldSettings,
};

/// Something asked of a room. The answer is [`Reply::Done`] unless another is named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// Changes the world. A player may remove, reshape or label the bodies that it spawned.
    Command(Command),
    /// Reads the world. A player may ask only of what is in its range.
    Query(Query),
    /// Backends: steps a paused room, or waits for a running room's next tick. Gives [`Reply::Report`].
    Step(Step),
    /// Starts or changes what is sent every tick. The first is answered with a resync.
    Watch(Watch),
    /// Players: makes a body of their own, within the room's rules. Gives [`Reply::Spawned`].
    Spawn(Spawn),
    /// Backends: hands a body to a member.
    Give {
        /// The body.
        body: Handle,
        /// Its new owner, or zero for none.
        to: MemberId,
    },
    /// Sends a game message.
    Send {
        /// Who gets it. Players can reach only backends.
        to: Recipient,
        /// At most [`MAX_GAME_MESSAGE`](crate::MAX_GAME_MESSAGE) bytes.
        data: Bytes,
    },
    /// Backends: stops or restarts the room's clock.
    Pause(bool),
    /// Backends: from now on, each report covers every tick since the last. A restore keeps only the contacts.
    Collect,
    /// The backend of a private room: replaces its world.
    Setup {
        /// The new world's settings.
        settings: WorldSettings,
        /// Its level.
        level: LevelSource,
    },
    /// Asks for the level in the core's own format, as a [`ServerMessage::Level`](super::ServerMessage::Level).
    Level,
    /// Asks for it in plain types, as a [`ServerMessage::Description`](super::ServerMessage::Description).
    Describe,
    /// Backends and spectators: asks how the room is running. Gives [`Reply::Stats`].
    Stats {
        /// Leaves out the profiles of this tick and earlier ones.
        since: u64,
    },
    /// Backends and spectators: asks for the contacts of the bodies here. Gives [`Reply::Contacts`].
    Contacts(Area),
    /// Does nothing, for timing a round trip.
    Ping,
    /// As `Spawn`, with more options for the body.
    SpawnWith(Spawn, Vec<BodyOption>),
    /// Backends: kicks, bans, or closes the room.
    Control(Control),
    /// Backends and spectators: asks who owns these bodies. Gives [`Reply::Owners`].
    Owners(Vec<Handle>),
    /// Backends: lets a player's body start one arc of the fall rule with more speed, as from a spring.
    Launch {
        /// The body.
        body: Handle,
        /// Its speed along `up`, in units a second.
        speed: f32,
    },
    /// Backends: frees a body from the fall rule, or puts it back under it.
    Exempt {
        /// The body.
        body: Handle,
        /// Whether it may fly.
        exempt: bool,
    },
    /// Backends: lets a player see and query around bodies that it does not own.
    SeeFrom {
        /// The player.
        member: MemberId,
        /// At most 64 bodies, which replace those given before.
        bodies: Vec<Handle>,
    },
    /// Players: fires a bullet in the past that they saw. The server flies it. Gives [`Reply::Spawned`].
    Fire(Shot),
}

/// A bullet with lag compensation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The bullet, whose response is `Stop`.
    pub def: BodyDef,
    /// The player's body that it starts from.
    pub from: Handle,
    /// Units a second, up to the players' `speed`.
    pub velocity: Vec2,
    /// The view time at which it starts, within the room's history.
    pub time: f64,
}

/// What came of a [`Request`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reply {
    /// It was done, and there is nothing to tell.
    Done,
    /// The new bodies.
    Added(Vec<Handle>),
    /// The new body.
    Spawned(Box<BodyInfo>),
    /// A step's results.
    Report(Report),
    /// The state of each body asked about.
    States(Vec<BodyState>),
    /// The definition of each body asked about.
    Definitions(Vec<BodyDef>),
    /// The bodies asked for.
    Bodies(Vec<Handle>),
    /// The kind in each cell asked about.
    Tiles(Vec<u8>),
    /// What each probe found.
    Found(Vec<Found>),
    /// What a move would do.
    Tried {
        /// Where the body would end.
        end: BodyState,
        /// What would block it.
        hits: Vec<Hit>,
    },
    /// The world's hash.
    Hash(u64),
    /// The world's state, for [`Command::Load`].
    Snapshot(Bytes),
    /// The outlines in an area.
    Drawing(Drawing),
    /// How the room is running.
    Stats(Stats),
    /// The pairs that overlapped at the end of the last tick.
    Contacts(Vec<Contact>),
    /// The footing of each body asked about.
    Footing(Vec<Footing>),
    /// The owner of each body asked about, or zero.
    Owners(Vec<MemberId>),
    /// The ids of the new statics.
    AddedStatics(Vec<u32>),
    /// The new chunk.
    AddedChunk(Chunk),
    /// What a migration dropped.
    Migrated(Migration),
    /// A grid with no cells that has the world's origin, cell size and kinds, unless it has never had tiles.
    Lattice(Option<Tiles>),
    /// The game's own data on each body asked about.
    Data(Vec<Bytes>),
}

/// Which of a step's larger arrays to send.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Whether to fill [`Report::stayed`].
    pub stayed: bool,
    /// Whether to fill [`Report::moved`].
    pub moved: bool,
}

/// A step's result arrays, as the core gave them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The tick that ended.
    pub tick: u64,
    /// Pairs whose overlap began.
    pub entered: Vec<Contact>,
    /// Pairs whose overlap went on.
    pub stayed: Vec<Contact>,
    /// Pairs whose overlap ended.
    pub exited: Vec<Contact>,
    /// Surfaces that blocked a move.
    pub hits: Vec<Hit>,
    /// Bodies that were asked to move or were moved.
    pub moved: Vec<Moved>,
    /// Whether a limit was reached, so that some results wait or were left out.
    pub saturated: bool,
}

/// A player's wish for a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    /// What it is. The position is not used.
    pub def: BodyDef,
    /// Where it starts.
    pub place: Place,
}

/// Where a spawned body starts. While a player has a body, only the last two are allowed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Place {
    /// At a spawn marker if the room allows that and has a free one, else as `Random`.
    Any,
    /// At a free spot that the server picks.
    Random,
    /// At the spawn marker with this name.
    Marker(String),
    /// At this free spot.
    At(Vec2),
    /// Where one of the player's bodies is, as a bullet does.
    From(Handle),
    /// On one of the player's bodies, which it then follows.
    Attached(Attachment),
}

/// Who a game message is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recipient {
    /// Every backend.
    Backends,
    /// One member.
    Member(MemberId),
    /// Every other member.
    Everyone,
}

/// How a room is running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    /// Ticks a second.
    pub rate: f32,
    /// Whether it ticks only when it is stepped.
    pub paused: bool,
    /// How many bodies it has.
    pub bodies: u32,
    /// How many pairs overlap.
    pub contacts: u32,
    /// The memory of its world, without the level.
    pub memory_bytes: u64,
    /// The names of a tick's phases, in order.
    pub phases: Vec<String>,
    /// The latest ticks, oldest first.
    pub ticks: Vec<TickProfile>,
    /// Its connected clients.
    pub members: Vec<MemberStats>,
}

/// Where one tick's time went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TickProfile {
    /// The tick.
    pub tick: u64,
    /// When it began, from the start of the room.
    pub start_us: u64,
    /// One for each of [`Stats::phases`].
    pub phases: Vec<PhaseProfile>,
}

/// One phase of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PhaseProfile {
    /// The time taken.
    pub nanos: u32,
    /// How many things were dealt with.
    pub work: u32,
}

/// One client's connection. The counts are totals, at most a second old.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberStats {
    /// Who.
    pub member: MemberId,
    /// Its name.
    pub name: String,
    /// Its role.
    pub role: Role,
    /// Its connection.
    pub link: LinkStats,
}

/// What a connection has carried, as the server sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LinkStats {
    /// The smoothed round trip.
    pub round_trip_us: u32,
    /// From the client.
    pub bytes_received: u64,
    /// To the client.
    pub bytes_sent: u64,
    /// To the client.
    pub packets_sent: u64,
    /// Of those sent.
    pub packets_lost: u64,
}

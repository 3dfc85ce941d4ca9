//! The outermost messages, and the handshake.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{
    Batch, ChunkNews, Code, Corrections, Description, Fault, Input, LevelPackage, Move, Reply, Request, Update,
    WorldSettings,
};

/// Names a client within its room, for as long as it may resume. Zero is nobody.
pub type MemberId = u32;

/// The SHA-256 of an encoded [`LevelPackage`].
pub type LevelHash = [u8; 32];

/// The secret with which a client takes its place again after losing its connection.
pub type ResumeKey = [u8; 16];

/// What a client sends on its stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// The first message. In version 2 a later one asks to move to another room.
    Hello(Hello),
    /// Asks for something, and gets exactly one [`ServerMessage::Reply`].
    Request {
        /// Counts up from 1 on each connection.
        number: u64,
        /// What is asked.
        request: Request,
    },
}

/// What the server sends on the stream.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerMessage {
    /// The last message: why the connection closes. It is the same bytes in every version.
    Goodbye(Fault),
    /// The answer to a [`Hello`].
    Welcome(Welcome),
    /// The answer to a request. Replies come in the order of their requests.
    Reply {
        /// The request's number.
        number: u64,
        /// What came of it.
        result: Result<Reply, Fault>,
    },
    /// One tick's reliable results.
    Batch(Batch),
    /// The level, just before the reply to [`Request::Level`].
    Level(LevelPackage),
    /// The level in plain types, just before the reply to [`Request::Describe`].
    Description(Description),
    /// Another client's [`Request::Send`].
    Message(GameMessage),
    /// To backends: a client came or went.
    Member(MemberNews),
    /// The server is shutting down.
    Draining {
        /// The time until it closes every connection.
        within_ms: u64,
    },
    /// A chunk's level under its hash, before the first news that names it. It goes to clients that have the core.
    ChunkLevel(LevelHash, LevelPackage),
    /// The same in plain types, to a client whose hello names no simulation version.
    ChunkDescription(LevelHash, Description),
    /// What has changed among the chunks near the client, before the batch or the spawned body that it goes with.
    Chunks(ChunkNews),
    /// Why a later hello was refused. The client is still in its room.
    NotMoved(Fault),
}

/// What a client sends in a datagram.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientDatagram {
    /// Moves and an acknowledgement.
    Input(Input),
    /// The client's corrections so far, which only the room's statistics use.
    Corrections(Corrections),
}

/// What the server sends in a datagram.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerDatagram {
    /// One tick's replaceable state.
    Update(Update),
}

/// Asks to enter a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// The newest protocol version that the client speaks. It is the first field in every version.
    pub version: u32,
    /// The oldest that it speaks. It is the second field in every version.
    pub oldest_version: u32,
    /// The simulation version with which the client predicts, or zero.
    pub simulation: u32,
    /// The room, made if need be. With none, a backend gets a private stepped room with no level.
    pub room: Option<String>,
    /// The role wanted.
    pub role: Role,
    /// A name for people. The player named by a token replaces it.
    pub name: String,
    /// A token, if the server wants one.
    pub token: Option<String>,
    /// The key from an earlier [`Welcome`], which stands in for the token.
    pub resume: Option<ResumeKey>,
}

/// What a client may do in its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// Moves its own bodies and sees what is near them.
    Player,
    /// May do anything.
    Backend,
    /// Only looks.
    Spectator,
}

impl std::fmt::Display for Role {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Player => "player",
            Self::Backend => "backend",
            Self::Spectator => "spectator",
        })
    }
}

/// Admits a client to a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The protocol version agreed on.
    pub version: u32,
    /// The server's simulation version. If the client's differs, its predictions may need correcting.
    pub simulation: u32,
    /// Who the client is in this room.
    pub member: MemberId,
    /// The key with which to resume.
    pub resume: ResumeKey,
    /// Whether the client took up an earlier place, and so still has its bodies.
    pub resumed: bool,
    /// The number of its last move that is done with. The next to send is one more.
    pub applied: u64,
    /// The room's last tick.
    pub tick: u64,
    /// Whether the room ticks only when it is stepped.
    pub paused: bool,
    /// Names the room's level: the SHA-256 of its encoded [`LevelPackage`].
    pub level: LevelHash,
    /// The settings of the room's world.
    pub settings: WorldSettings,
    /// What this client must keep within.
    pub allowance: Allowance,
}

/// The limits that a client needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    /// The largest message that it may send.
    pub message_bytes: u32,
    /// The distance that a player's body may be asked to move in a second.
    pub speed: f32,
    /// The longest single move.
    pub longest_move: f32,
    /// The largest single turn.
    pub longest_turn: f32,
    /// How far a player sees and queries from each of its bodies, along each axis.
    pub range: f32,
}

impl Allowance {
    /// Refuses a move that no budget could ever pay for.
    ///
    /// # Errors
    /// [`Code::OutOfRange`] if it is too long, turns too far, or is not finite.
    pub fn check(&self, motion: &Move) -> Result<(), Fault> {
        let (length, turn) = (motion.length(), motion.turn.abs());
        if length <= self.longest_move && turn <= self.longest_turn {
            return Ok(());
        }
        let (longest, widest) = (self.longest_move, self.longest_turn);
        let message = format!("a move of {length} that turns {turn}° is past the limit of {longest} and {widest}°");
        Err(Fault::new(Code::OutOfRange, message))
    }
}

/// Bytes from another client, which mean nothing to the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameMessage {
    /// The sender.
    pub from: MemberId,
    /// The room's last tick when the message reached it.
    pub tick: u64,
    /// What was sent.
    pub data: Bytes,
}

/// A change in who is in the room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberNews {
    /// Who.
    pub member: MemberId,
    /// Its name.
    pub name: String,
    /// Its role.
    pub role: Role,
    /// Whether it is here.
    pub presence: Presence,
}

/// Whether a member is in its room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Presence {
    /// It is connected.
    Here,
    /// It lost its connection, and may resume.
    Absent,
    /// It left for good, and its bodies were removed.
    Gone,
}

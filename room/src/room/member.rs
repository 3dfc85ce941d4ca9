//! A client's place in a room, and its connection while it has one.

use std::time::Instant;

use bytes::Bytes;
use carom_proto::server::Session;
use carom_proto::wire::{MemberId, Reply, ResumeKey, Section, ServerMessage, Step};
use carom_proto::{Code, Fault, Role};

use super::digest::Digest;
use super::quota;
use super::refusals::Refusals;
use crate::MemberInfo;
use crate::interest::{ChunkView, View};
use crate::mailbox::Port;

/// With this much unsent, a connection is *congested*: it gets no batches, and its requests wait.
const PLAYER_BACKLOG_BYTES: usize = 128 << 10;
const BACKEND_BACKLOG_BYTES: usize = 16 << 20;
/// What a congested connection may be sent unasked before it is closed.
const MAX_OVERFLOW_BYTES: usize = 256 << 10;

/// A place in a room, which outlasts a connection.
pub(super) struct Member {
    pub name: String,
    pub is_named_by_token: bool,
    pub role: Role,
    pub key: ResumeKey,
    pub last_spawn: Option<Instant>,
    pub refusals: Refusals,
    pub peer: Option<Peer>,
    /// When its last connection ended, and the last move of that connection that was done with.
    pub parted: (Instant, u64),
}

impl Member {
    /// One that has yet to connect.
    pub fn new(name: String, is_named_by_token: bool, role: Role, now: Instant) -> Result<Self, Fault> {
        let (key, parted) = (super::secret()?, (now, 0));
        Ok(Self {
            name,
            is_named_by_token,
            role,
            key,
            last_spawn: None,
            refusals: Refusals::default(),
            peer: None,
            parted,
        })
    }

    pub fn info(&self, id: MemberId) -> MemberInfo {
        MemberInfo { id, name: self.name.clone(), is_named_by_token: self.is_named_by_token, role: self.role }
    }
}

/// A member's connection.
pub(super) struct Peer {
    pub port: Port,
    pub session: Session,
    /// What it is sent every tick.
    pub view: Option<View>,
    pub chunks: ChunkView,
    /// A step request that awaits the next tick. Later requests wait behind it.
    pub awaited_step: Option<(u64, Step)>,
    pub digest: Option<Digest>,
    /// How many more times it may download the level, in either form.
    pub downloads: u32,
    /// What its requests may still cost in this beat. Debt is carried over.
    pub quota: i64,
    is_backend: bool,
    overflow: usize,
}

impl Peer {
    /// Once in each form.
    pub const DOWNLOADS: u32 = 2;

    pub fn new(port: Port, session: Session, chunks: ChunkView, role: Role, quota: u32) -> Self {
        Self {
            port,
            session,
            view: None,
            chunks,
            awaited_step: None,
            digest: None,
            downloads: if role == Role::Backend { u32::MAX } else { Self::DOWNLOADS },
            quota: quota.into(),
            is_backend: role == Role::Backend,
            overflow: 0,
        }
    }

    pub fn renew_quota(&mut self, quota: u32) {
        self.quota = self.quota.min(0) + i64::from(quota);
    }

    /// Takes from its quota. A backend has none.
    pub fn charge(&mut self, cost: i64) {
        self.quota -= if self.is_backend { 0 } else { cost };
    }

    pub fn is_congested(&self) -> bool {
        self.port.backlog() > if self.is_backend { BACKEND_BACKLOG_BYTES } else { PLAYER_BACKLOG_BYTES }
    }

    pub fn awaits_ticks(&self) -> bool {
        self.view.is_some() || self.digest.is_some() || self.awaited_step.is_some()
    }

    pub fn can_take_request(&self) -> bool {
        self.quota > 0 && self.awaited_step.is_none() && !self.is_congested()
    }

    pub fn reply(&mut self, number: u64, result: Result<Reply, Fault>, sections: &[Section]) {
        let mut message = Vec::with_capacity(64);
        self.session.version().append(&ServerMessage::Reply { number, result }, sections, &mut message);
        self.charge(quota::of_reply(message.len()));
        self.port.send_framed(message.into());
    }

    /// Sends a framed message that the client did not ask for, and so cannot be made to wait for.
    pub fn push(&mut self, message: Bytes) -> Result<(), Fault> {
        self.overflow = if self.is_congested() { self.overflow + message.len() } else { 0 };
        if self.overflow > MAX_OVERFLOW_BYTES {
            return Err(Fault::new(Code::Lagging, "the client is not reading its messages"));
        }
        self.port.send_framed(message);
        Ok(())
    }

    pub fn close(self, fault: &Fault) {
        self.port.close(fault.clone());
    }
}

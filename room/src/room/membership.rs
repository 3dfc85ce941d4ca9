//! Joining, resuming, leaving and expiring.

use std::time::Instant;

use carom_proto::server::Session;
use carom_proto::wire::{MemberId, MemberNews, Presence, ServerMessage, Welcome};
use carom_proto::{Code, Fault, Role, Version};
use subtle::ConstantTimeEq;

use super::member::{Member, Peer};
use super::{Room, draining, secret};
use crate::Applicant;
use crate::Measure;
use crate::interest::ChunkView;
use crate::mailbox::Port;

impl Room {
    /// Gives a client its place, or closes its port with the reason why not.
    pub fn admit(&mut self, applicant: Applicant, port: Port, now: Instant) {
        self.wake(now);
        self.last_heard = now;
        let (version, has_core) = (applicant.version, applicant.has_core);
        let chunks = ChunkView::new(version, has_core, applicant.is_resuming());
        match self.seat(applicant, now) {
            Ok((id, resumed)) => self.connect(id, version, chunks, resumed, port, now),
            Err(fault) => port.close(fault),
        }
        // A greeting from the game logic must follow the welcome.
        self.send_outbox(now);
    }

    fn connect(&mut self, id: MemberId, version: Version, chunks: ChunkView, resumed: bool, port: Port, now: Instant) {
        self.disconnect(id, &Fault::new(Code::Replaced, "the same player connected again"), now);
        let Some(member) = self.members.get(&id) else { return };
        let (role, applied) = (member.role, member.parted.1);
        tracing::info!(room = self.name, member = id, name = member.name, %role, resumed, "client joined");

        port.send(&self.welcome(id, member, version, resumed, applied));
        if let Some(deadline) = self.closes_at {
            port.send(&draining(deadline, now));
        }
        if role == Role::Backend {
            let others = self.members.iter().filter(|&(&other, _)| other != id);
            others.for_each(|(&other, member)| port.send(&news(other, member, member.presence())));
        }
        port.admit(id, self.doorbell.clone());

        let limits = &self.limits;
        let peer =
            Peer::new(port, Session::new(version, applied, limits.lag()), chunks, role, limits.requests_per_tick);
        self.members.entry(id).and_modify(|member| member.peer = Some(peer));
        self.observe(Measure::Joined);
        self.announce(id, Presence::Here, now);
    }

    /// Finds a client's earlier place, or makes a new one. Says which it was.
    fn seat(&mut self, applicant: Applicant, now: Instant) -> Result<(MemberId, bool), Fault> {
        self.closed.clone().map_or(Ok(()), Err)?;
        let Applicant { role, name, is_named_by_token, resume, .. } = applicant;
        if role != Role::Backend {
            self.bans.check(&name, now)?;
        }
        let is_theirs = |member: &Member| match &resume {
            // The time taken must say nothing of how much of a guess was right.
            Some(key) => key.ct_eq(&member.key).into(),
            None => is_named_by_token && member.is_named_by_token && role == Role::Player && member.name == name,
        };
        if let Some((&id, member)) =
            self.members.iter_mut().find(|(_, member)| member.role == role && is_theirs(member))
        {
            // Whoever held the place before a new login must not be able to take it back.
            member.key = resume.map_or_else(secret, Ok)?;
            return Ok((id, true));
        }
        if resume.is_some() {
            return Err(Fault::new(Code::Expired, "the room no longer has a place for this client"));
        }
        let limit = self.settings.max_members;
        let Some(id) = self.last_member.checked_add(1).filter(|_| self.members.len() < limit as usize) else {
            return Err(Fault::new(Code::Full, format!("the room has its limit of {limit} members")));
        };
        let member = Member::new(name, is_named_by_token, role, now)?;
        let info = member.info(id);
        self.members.insert(id, member);
        self.last_member = id;
        if let Some(Err(fault)) = self.ask_logic(|logic, room| logic.join(room, &info)) {
            self.unseat(id);
            return Err(fault);
        }
        Ok((id, false))
    }

    pub(super) fn welcome(
        &self,
        id: MemberId,
        member: &Member,
        version: Version,
        resumed: bool,
        applied: u64,
    ) -> ServerMessage {
        ServerMessage::Welcome(Welcome {
            version: version.number(),
            simulation: carom_core::SIMULATION_VERSION,
            member: id,
            resume: member.key,
            resumed,
            applied,
            tick: self.game.world().tick(),
            paused: self.is_paused,
            level: self.game.stage().hash(),
            settings: *self.game.settings(),
            allowance: self.settings.allowance(member.role, &self.limits),
        })
    }

    /// Ends a member's connection, if it has one. Its place is kept for a while unless it has left.
    pub(super) fn disconnect(&mut self, id: MemberId, fault: &Fault, now: Instant) {
        if !self.hang_up(id, fault, now) {
            return;
        }
        match fault.code {
            Code::Replaced if !self.is_private() => {}
            code if code == Code::Left || self.is_private() => self.dismiss(id, now),
            _ => self.announce(id, Presence::Absent, now),
        }
    }

    /// Closes a member's connection, and says whether it had one.
    pub(super) fn hang_up(&mut self, id: MemberId, fault: &Fault, now: Instant) -> bool {
        let Some(member) = self.members.get_mut(&id) else { return false };
        let Some(peer) = member.peer.take() else { return false };
        member.parted = (now, peer.session.applied());
        member.refusals.acknowledge(peer.session.acknowledged());
        member.refusals.unload();
        peer.close(fault);
        tracing::info!(room = self.name, member = id, code = fault.code.as_str(), "client disconnected");
        true
    }

    pub(super) fn expire_absent(&mut self, now: Instant) {
        let has_expired = |member: &Member| {
            member.peer.is_none() && now.duration_since(member.parted.0).as_secs_f32() >= self.settings.absent_seconds
        };
        let expired: Vec<_> =
            self.members.iter().filter(|(_, member)| has_expired(member)).map(|(&id, _)| id).collect();
        for id in expired {
            self.resume_without(id, now);
            self.dismiss(id, now);
        }
    }

    /// Undoes the pause of a backend that has gone without meaning to. One that leaves may mean its pause to last.
    pub(super) fn resume_without(&mut self, id: MemberId, now: Instant) {
        if self.paused_by == Some(id) && !self.settings.stepped {
            tracing::warn!(room = self.name, member = id, "the backend that paused the room is gone, so it runs again");
            self.set_paused(None, now);
        }
    }

    /// Ends a member's place for good.
    pub(super) fn dismiss(&mut self, id: MemberId, now: Instant) {
        let Some(member) = self.members.get(&id).map(|member| member.info(id)) else { return };
        self.call_logic(now, |logic, room| logic.leave(room, &member));
        self.announce(id, Presence::Gone, now);
        self.unseat(id);
        self.emptied = Some(now);
        self.send_outbox(now);
    }

    /// Removes a member with its bodies.
    fn unseat(&mut self, id: MemberId) {
        self.members.remove(&id);
        self.game.remove_bodies_of(id);
    }

    fn announce(&mut self, id: MemberId, presence: Presence, now: Instant) {
        if let Some(member) = self.members.get(&id) {
            self.tell(&news(id, member, presence), now, |other, role| role == Role::Backend && other != id);
        }
    }
}

impl Member {
    fn presence(&self) -> Presence {
        if self.peer.is_some() { Presence::Here } else { Presence::Absent }
    }
}

fn news(id: MemberId, member: &Member, presence: Presence) -> ServerMessage {
    ServerMessage::Member(MemberNews { member: id, name: member.name.clone(), role: member.role, presence })
}

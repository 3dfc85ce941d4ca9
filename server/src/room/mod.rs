//! A room: one world with one writer, and the clients in it.
//!
//! [`Room`] does no I/O and waits for nothing. Its [`task`] wakes it for each *beat* of its clock and for each notice.
//! A beat reads datagrams and renews quotas, and also ticks the world unless the room is paused.

mod authority;
pub(crate) mod contacts;
mod digest;
mod game;
mod ledger;
mod member;
mod membership;
mod overlaps;
pub(crate) mod profile;
mod quota;
mod refusals;
mod requests;
mod scene;
mod sightings;
mod spawn;
mod task;
mod tick;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use carom_proto::wire::{MemberId, ServerMessage};
use carom_proto::{Code, Fault, Role, Stage};

pub(crate) use task::run;

use crate::access::Applicant;
use crate::datagrams::Datagrams;
use crate::directory::{Directory, Listing};
use crate::mailbox::Port;
use crate::{Measure, RoomSettings};
use game::Game;
use member::Member;
use profile::Profiles;
use sightings::Sightings;

/// A private room has no ticks, moves or quotas to keep time for, so its beat can be slow.
const PRIVATE_BEAT: Duration = Duration::from_millis(100);
/// Unless its backend watches or has requests held back, the beat does no more than bring the summary up to date.
const QUIET_BEAT: Duration = Duration::from_secs(1);

/// News for a room from outside.
pub(crate) enum Notice {
    /// A client wants in.
    Arrival(Applicant, Port),
    /// This member's mailbox has requests, or its connection ended.
    Mail(MemberId),
    /// The server will close at this time.
    Drain(Instant),
    /// The room must end now.
    Close(Fault),
}

struct Room {
    name: String,
    /// Whether it belongs to the one backend that made it, and ends with that connection.
    is_private: bool,
    settings: RoomSettings,
    directory: Arc<Directory>,
    listing: Listing,
    game: Game,
    sightings: Sightings,
    is_paused: bool,
    members: BTreeMap<MemberId, Member>,
    last_member: MemberId,
    /// Members that may have requests waiting.
    with_mail: BTreeSet<MemberId>,
    /// A request that was read on a shared thread, and is to run next on another.
    deferred: Option<(MemberId, Bytes)>,
    last_occupied: Instant,
    closes_at: Option<Instant>,
    is_closed: bool,
    profiles: Profiles,
    random: fastrand::Rng,
}

impl Room {
    fn new(
        name: String,
        is_private: bool,
        directory: Arc<Directory>,
        listing: Listing,
        now: Instant,
    ) -> Result<Self, Fault> {
        let options = directory.options();
        let settings = options.settings_of(&name).clone();
        let (level, stage) = if is_private { ("", Stage::default()) } else { options.levels.of_room(&name) };
        listing.summary().level = level.into();
        let recording = directory.recorder().map(|recorder| recorder.begin(&name));
        Ok(Self {
            game: Game::new(stage, settings.world(), recording)?,
            is_paused: is_private || settings.stepped,
            name,
            is_private,
            settings,
            directory,
            listing,
            sightings: Sightings::default(),
            members: BTreeMap::new(),
            last_member: 0,
            with_mail: BTreeSet::new(),
            deferred: None,
            last_occupied: now,
            closes_at: None,
            is_closed: false,
            profiles: Profiles::new(now),
            random: fastrand::Rng::new(),
        })
    }

    fn period(&self) -> Duration {
        if !self.is_private {
            return Duration::from_secs(1) / self.settings.rate;
        }
        let is_watched =
            self.members.values().any(|member| member.peer.as_ref().is_some_and(|peer| peer.view.is_some()));
        if is_watched || !self.with_mail.is_empty() { PRIVATE_BEAT } else { QUIET_BEAT }
    }

    fn observe(&self, measure: Measure) {
        self.directory.options().observer.observe(measure);
    }

    fn handle(&mut self, notice: Notice, now: Instant) {
        match notice {
            Notice::Arrival(applicant, port) => self.admit(applicant, port, now),
            Notice::Mail(id) => drop(self.with_mail.insert(id)),
            Notice::Drain(deadline) => {
                self.closes_at = Some(deadline);
                self.tell(&draining(deadline, now), now, |_, _| true);
            }
            Notice::Close(fault) => {
                self.is_closed = true;
                self.members.values_mut().filter_map(|member| member.peer.take()).for_each(|peer| peer.close(&fault));
            }
        }
    }

    fn beat(&mut self, now: Instant) {
        self.read_datagrams(now);
        let quota = self.directory.options().limits.requests_per_tick;
        self.members.values_mut().filter_map(|member| member.peer.as_mut()).for_each(|peer| peer.renew_quota(quota));
        if self.is_paused {
            self.publish(None, now);
        } else {
            self.tick(now);
        }
        self.expire_absent(now);
        self.update_summary();
    }

    /// Whether nobody has been here for long enough that the room should end.
    fn is_idle(&mut self, now: Instant) -> bool {
        if !self.members.is_empty() {
            self.last_occupied = now;
            return false;
        }
        // A room that refused its first client has nothing worth keeping.
        let patience = if self.is_private || self.last_member == 0 { 0.0 } else { self.settings.idle_seconds };
        now.duration_since(self.last_occupied).as_secs_f32() >= patience
    }

    /// Sends a message that was not asked for to the connected members that `is_for` picks.
    fn tell(&mut self, message: &ServerMessage, now: Instant, is_for: impl Fn(MemberId, Role) -> bool) {
        let message = carom_proto::frame::framed(message);
        self.for_each_peer(now, |id, role, peer| if is_for(id, role) { peer.push(message.clone()) } else { Ok(()) });
    }

    /// Visits the connected members, and disconnects those for which `visit` fails.
    fn for_each_peer(
        &mut self,
        now: Instant,
        mut visit: impl FnMut(MemberId, Role, &mut member::Peer) -> Result<(), Fault>,
    ) {
        let mut failed = Vec::new();
        for (&id, member) in &mut self.members {
            if let Some(Err(fault)) = member.peer.as_mut().map(|peer| visit(id, member.role, peer)) {
                failed.push((id, fault));
            }
        }
        failed.into_iter().for_each(|(id, fault)| self.disconnect(id, &fault, now));
    }

    fn read_datagrams(&mut self, now: Instant) {
        let mut datagrams = Datagrams::default();
        self.for_each_peer(now, |_, _, peer| {
            peer.port.take_datagrams(&mut datagrams);
            datagrams.iter().try_for_each(|(datagram, arrived)| peer.session.handle_datagram(datagram, arrived))
        });
    }

    fn update_summary(&self) {
        let count = |role| self.members.values().filter(|member| member.role == role && member.peer.is_some()).count();
        let counts = [Role::Player, Role::Spectator, Role::Backend].map(count);
        let summary = &mut *self.listing.summary();
        [summary.players, summary.spectators, summary.backends] = counts;
        (summary.tick, summary.bodies) = (self.game.world().tick(), self.game.world().len());
        summary.paused = self.is_paused;
    }
}

fn draining(deadline: Instant, now: Instant) -> ServerMessage {
    ServerMessage::Draining { within_ms: deadline.duration_since(now).as_millis() as u64 }
}

fn forbidden(message: impl Into<String>) -> Fault {
    Fault::new(Code::Forbidden, message)
}

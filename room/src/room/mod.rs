//! A room: one world with one writer, and the clients in it.
//!
//! A *beat* of its clock reads datagrams and renews quotas, and also ticks the world unless the room is paused.

mod authority;
mod context;
mod control;
mod digest;
mod falls;
mod keeping;
mod level;
mod member;
mod membership;
mod moves;
mod quota;
mod refusals;
mod requests;
mod schedule;
mod shots;
mod spawn;
mod tick;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use carom_core::World;
use carom_proto::wire::{Command, MemberId, Reply, ServerMessage};
use carom_proto::{Code, Fault, Role};

pub use context::Context;
pub use schedule::{Leftover, Thread};

use crate::game::Game;
use crate::interest::Sightings;
use crate::mailbox::{Datagrams, Doorbell, Writers};
use crate::profile::Profiles;
use crate::recording::Recording;
use crate::{
    Bans, GameLogic, LevelFinder, Measure, MemberLimits, Observer, RoomSettings, RoomSummary, SaveStore, Setup,
    Stopwatch,
};
use control::Deed;
use falls::Falls;
use member::Member;
use shots::Shots;

/// One world under authority. It does no I/O and waits for nothing.
///
/// Its host [admits](Self::admit) clients, and calls [`update`](Self::update) by [`next_update`](Self::next_update) and
/// whenever [a client has sent a request](Self::poll_mail). The time given to each call must never go back.
pub struct Room {
    name: String,
    settings: RoomSettings,
    limits: MemberLimits,
    /// As in [`Setup::private`].
    private: Option<LevelFinder>,
    levels: Option<LevelFinder>,
    observer: Arc<dyn Observer>,
    stopwatch: Stopwatch,
    game: Game,
    falls: Option<Falls>,
    shots: Shots,
    logic: Option<Box<dyn GameLogic>>,
    outbox: VecDeque<Deed>,
    bans: Bans,
    keeping: Option<keeping::Keeping>,
    /// When an error of the game logic was last logged.
    logic_logged: Option<Instant>,
    sightings: Sightings,
    writers: Writers,
    is_paused: bool,
    /// The backend whose pause is in force.
    paused_by: Option<MemberId>,
    next_beat: Instant,
    /// How many beats may wait, because nobody is there to see them.
    nap: u32,
    /// When a client last came, went or asked for something.
    last_heard: Instant,
    members: BTreeMap<MemberId, Member>,
    last_member: MemberId,
    doorbell: Arc<Doorbell>,
    /// Members that may have requests waiting.
    with_mail: BTreeSet<MemberId>,
    /// A request that was read on a shared thread, and is to run next on another.
    deferred: Option<(MemberId, Bytes)>,
    /// When its last member went.
    emptied: Option<Instant>,
    closes_at: Option<Instant>,
    /// Why it ended.
    closed: Option<Fault>,
    profiles: Profiles,
    random: fastrand::Rng,
}

impl Room {
    /// Opens a room, whose first tick is due one period after `now`.
    ///
    /// # Errors
    /// If a setting is out of range, or the store or the game logic refuses.
    pub fn open(setup: Setup, now: Instant) -> Result<Self, Fault> {
        let Setup {
            name,
            stage,
            settings,
            limits,
            logic,
            private,
            levels,
            bans,
            recording,
            store,
            observer,
            stopwatch,
            seed,
        } = setup;
        let checked = settings.validate().and_then(|()| limits.validate());
        checked.map_err(|problem| Fault::new(Code::OutOfRange, problem))?;
        let seed = seed.map_or_else(|| secret().map(u64::from_le_bytes), Ok)?;
        let game = Game::new(stage, settings.world(), Recording::new(&name, recording), stopwatch.clone())?;
        let mut room = Self {
            falls: Falls::new(&settings.players, &game),
            shots: Shots::default(),
            game,
            is_paused: private.is_some() || settings.stepped,
            name,
            settings,
            limits,
            logic,
            outbox: VecDeque::new(),
            bans,
            keeping: None,
            logic_logged: None,
            private,
            levels,
            observer,
            stopwatch,
            sightings: Sightings::default(),
            writers: Writers::default(),
            paused_by: None,
            next_beat: now,
            nap: 0,
            last_heard: now,
            members: BTreeMap::new(),
            last_member: 0,
            doorbell: Arc::default(),
            with_mail: BTreeSet::new(),
            deferred: None,
            emptied: None,
            closes_at: None,
            closed: None,
            profiles: Profiles::new(now),
            random: fastrand::Rng::with_seed(seed),
        };
        room.next_beat += room.period();
        crate::add_lifts(&room.game.stage().clone(), room.game.settings().rate, |command| room.game.apply(&command))?;
        if let Err(fault) = room.begin(store, now) {
            room.end(&fault);
            return Err(fault);
        }
        room.send_outbox(now);
        Ok(room)
    }

    fn begin(&mut self, store: Option<Box<dyn SaveStore>>, now: Instant) -> Result<(), Fault> {
        let saved = store.map(|store| self.load(store, now)).transpose()?.flatten();
        let begun = self.ask_logic(|logic, room| match &saved {
            Some(saved) => logic.reopen(room, saved),
            None => logic.open(room),
        });
        begun.unwrap_or(Ok(()))
    }

    /// Its world.
    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Tells every client, and each that comes later, that the host will shut down at `deadline`.
    pub fn drain(&mut self, deadline: Instant, now: Instant) {
        self.closes_at = Some(deadline);
        self.tell(&draining(deadline, now), now, |_, _| true);
    }

    /// Ends the room, and closes every connection with this reason. Dropping a room ends it too.
    pub fn close(&mut self, reason: &Fault) {
        // Nothing is timed from here on, so any time will do.
        let now = self.next_beat;
        self.call_logic(now, |logic, room| logic.close(room));
        self.save();
        (self.logic, self.keeping) = (None, None);
        self.send_outbox(now);
        self.end(reason);
    }

    /// Closes the room without a word to its game logic, and without saving what may be half done.
    fn end(&mut self, reason: &Fault) {
        self.keeping = None;
        let reason = self.closed.get_or_insert_with(|| reason.clone());
        self.members.values_mut().filter_map(|member| member.peer.take()).for_each(|peer| peer.close(reason));
    }

    /// Whether it has ended, and is good only for dropping.
    pub fn is_closed(&self) -> bool {
        self.closed.is_some()
    }

    /// Whether nobody has been here for long enough that the room should end.
    pub fn is_idle(&self, now: Instant) -> bool {
        // A room that refused its first client has nothing worth keeping.
        let is_forgotten = |emptied| now.duration_since(emptied).as_secs_f32() >= self.settings.idle_seconds;
        self.members.is_empty() && (self.is_private() || self.emptied.is_none_or(is_forgotten))
    }

    /// Brings the counts in a summary up to date.
    pub fn summarise(&self, summary: &mut RoomSummary) {
        let count = |role| self.members.values().filter(|member| member.role == role && member.peer.is_some()).count();
        summary.players = count(Role::Player);
        summary.spectators = count(Role::Spectator);
        summary.backends = count(Role::Backend);
        summary.tick = self.world().tick();
        summary.bodies = self.world().len();
        summary.paused = self.is_paused;
    }

    fn is_private(&self) -> bool {
        self.private.is_some()
    }

    fn observe(&self, measure: Measure) {
        self.observer.observe(measure);
    }

    /// Runs a command of a member or of the game logic.
    fn command(&mut self, command: &Command) -> Result<Reply, Fault> {
        let timeline = self.game.timeline();
        let command = self.with_named_level(command)?;
        let reply = self.game.apply(&command)?;
        // A restore brings back the bodies of members that have left since.
        if self.game.timeline() != timeline {
            self.remove_orphans();
        }
        Ok(reply)
    }

    fn remove_orphans(&mut self) {
        let gone: Vec<_> = self.game.owners().filter(|owner| !self.members.contains_key(owner)).collect();
        gone.into_iter().for_each(|member| self.game.remove_bodies_of(member));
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
}

impl Drop for Room {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.close(&Fault::new(Code::RoomEnded, "the room ended"));
        }
    }
}

fn draining(deadline: Instant, now: Instant) -> ServerMessage {
    ServerMessage::Draining { within_ms: deadline.duration_since(now).as_millis() as u64 }
}

fn forbidden(message: impl Into<String>) -> Fault {
    Fault::new(Code::Forbidden, message)
}

/// Bytes that nobody can guess.
fn secret<const N: usize>() -> Result<[u8; N], Fault> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(|_| Fault::new(Code::Busy, "the server has no source of random numbers"))?;
    Ok(bytes)
}

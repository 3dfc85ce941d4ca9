//! Runs members' requests, between ticks and within their quotas.

use std::ops::Bound::{Excluded, Unbounded};
use std::time::{Duration, Instant};

use bytes::Bytes;
use carom_proto::wire::{
    Area, GameMessage, Handle, LevelSource, MemberId, MemberStats, Query, Recipient, Reply, Request, Section,
    ServerMessage, Stats, Step, Watch, WorldSettings,
};
use carom_proto::{Code, Fault, MAX_GAME_MESSAGE, Role, Stage, Version};

use super::digest::Digest;
use super::member::{Member, Peer};
use super::{Leftover, Room, Thread, forbidden, quota};
use crate::Measure;
use crate::interest::{View, bodies_of};
use crate::mailbox::Mail;
use crate::simulation::unknown;

/// How long one member's requests may hold the room before its clock and the other members get a turn.
const SLICE: Duration = Duration::from_millis(2);

impl Room {
    /// Runs waiting requests.
    ///
    /// On a shared thread, it stops at one that may take long, which is then [`deferred`](Self::deferred).
    pub(super) fn serve(&mut self, now: Instant, thread: Thread) -> Leftover {
        if let Some((id, message)) = self.deferred.take() {
            self.take_message(id, &message, now);
        }
        let (mut leftover, mut last) = (Leftover::Nothing, 0);
        while let Some(&id) = self.with_mail.range((Excluded(last), Unbounded)).next() {
            let started = self.stopwatch.read();
            while let Some(message) = self.next_message(id, now) {
                if thread == Thread::Shared && self.may_take_long(id, &message) {
                    self.deferred = Some((id, message));
                    return Leftover::Heavy;
                }
                self.take_message(id, &message, now);
                if self.stopwatch.since(started) > SLICE {
                    leftover = Leftover::Light;
                    break;
                }
            }
            last = id;
        }
        leftover
    }

    /// A member's next request, if it has one that can run now.
    fn next_message(&mut self, id: MemberId, now: Instant) -> Option<Bytes> {
        let peer = self.members.get(&id).and_then(|member| member.peer.as_ref());
        if peer.is_some_and(|peer| !peer.can_take_request()) {
            return None;
        }
        match peer.map_or(Mail::Nothing, |peer| peer.port.next_request()) {
            Mail::Request(message) => return Some(message),
            Mail::Ended(code) => self.disconnect(id, &Fault::new(code, "the client left"), now),
            Mail::Nothing => {}
        }
        self.with_mail.remove(&id);
        None
    }

    fn take_message(&mut self, id: MemberId, message: &[u8], now: Instant) {
        match self.peer(id).and_then(|peer| peer.session.handle_message(message)) {
            Ok((number, Ok(request))) => self.answer(id, number, request, now),
            Ok((number, Err(unknown))) => {
                // It costs what any other does, so that a client cannot flood the room with them.
                let _connected = self.peer(id).map(|peer| peer.charge(1));
                self.reply(id, number, Err(unknown), &[]);
            }
            Err(fault) => self.disconnect(id, &fault, now),
        }
    }

    fn answer(&mut self, id: MemberId, number: u64, request: Request, now: Instant) {
        let asked_about =
            if let Request::Query(Query::Definitions(bodies)) = &request { bodies.clone() } else { Vec::new() };
        let is_unheard = matches!(request, Request::Send { to: Recipient::Backends, .. }) && !self.has_listener(id);
        let result = match (self.permit(id, &request), request) {
            (Ok(()), Request::Step(step)) => return self.await_step(id, number, step, now),
            (Ok(()), request @ (Request::Query(_) | Request::Spawn(_) | Request::SpawnWith(..))) => {
                self.run_timed(id, request, now)
            }
            (Ok(()), request) => self.run(id, request, now),
            (Err(fault), _) => Err(fault),
        };
        let sections = match &result {
            Ok(Reply::Spawned(info)) => Section::of_bodies(self.game.world(), [info.state.body]),
            Ok(Reply::Definitions(_)) => Section::of_bodies(self.game.world(), asked_about),
            Ok(_) if is_unheard => vec![Section::Unheard],
            Ok(Reply::Stats(_)) => self.members.iter().filter_map(corrections_of).collect(),
            _ => Vec::new(),
        };
        self.reply(id, number, result, &sections);
        self.send_outbox(now);
    }

    fn reply(&mut self, id: MemberId, number: u64, result: Result<Reply, Fault>, sections: &[Section]) {
        if let Err(fault) = &result {
            self.observe(Measure::RequestRefused(fault.code.as_str()));
        }
        if let Ok(peer) = self.peer(id) {
            peer.reply(number, result, sections);
        }
    }

    /// Charges a request to the member's quota, and checks that its role allows it.
    fn permit(&mut self, id: MemberId, request: &Request) -> Result<(), Fault> {
        let role = self.member(id)?.role;
        if role == Role::Backend {
            return request.check_role(role);
        }
        let quota = self.limits.requests_per_tick;
        let cost = quota::of_request(request, self.game.world(), quota);
        self.peer(id)?.quota -= i64::from(cost.min(quota));
        if cost > quota {
            return Err(Fault::new(
                Code::TooLarge,
                format!("this costs more than the {quota} that a {role} has each tick"),
            ));
        }
        request.check_role(role)?;
        if let Request::Query(Query::TryMove(_, motion)) = request {
            self.settings.allowance(Role::Player, &self.limits).check(motion)?;
        }
        if role == Role::Player { self.player(id).permit(request) } else { Ok(()) }
    }

    /// Runs a request whose work depends on what it meets, and charges for the time that it took.
    fn run_timed(&mut self, id: MemberId, request: Request, now: Instant) -> Result<Reply, Fault> {
        let started = self.stopwatch.read();
        let result = self.run(id, request, now);
        let cost = quota::of_time(self.stopwatch.since(started), self.period(), self.limits.requests_per_tick);
        self.peer(id)?.charge(cost);
        result
    }

    fn run(&mut self, id: MemberId, request: Request, now: Instant) -> Result<Reply, Fault> {
        match request {
            Request::Command(command) => return self.command(&command),
            // Release 1's C client restores the snapshot itself.
            Request::Query(Query::Snapshot) if self.peer(id)?.session.version() == Version::FIRST => {
                return Ok(self.game.snapshot_in_first_format());
            }
            Request::Query(query) => return self.game.answer(&query),
            Request::Spawn(spawn) => return self.spawn(id, spawn, &[], now),
            Request::SpawnWith(spawn, options) => return self.spawn(id, spawn, &options, now),
            Request::Stats { since } => return Ok(Reply::Stats(self.stats(since))),
            Request::Owners(bodies) => return self.owners_of(&bodies),
            Request::Contacts(area) => return self.contacts_in(area),
            Request::Fire(shot) => return self.fire(id, shot, now),
            Request::Launch { body, speed } => self.launch(body.into(), speed)?,
            Request::Exempt { body, exempt } => self.exempt(body.into(), exempt)?,
            Request::SeeFrom { member, bodies } => {
                self.see_from(member, bodies.into_iter().map(Into::into).collect())?
            }
            Request::Watch(watch) => self.watch(id, watch, now)?,
            Request::Give { body, to } => self.give(body, to)?,
            Request::Send { to, data } => self.send(id, to, data, now)?,
            Request::Pause(pause) => self.pause(id, pause, now)?,
            Request::Control(control) => self.order(control)?,
            Request::Collect => self.peer(id)?.digest = Some(Digest::new(&self.game)),
            Request::Setup { settings, level } => self.set_up(id, settings, level)?,
            Request::Level
                if self.peer(id)?.session.version() == Version::FIRST && has_new_surfaces(self.world().level()) =>
            {
                let reason = "the level has conveyors or triggers that switch layers, which need protocol version 2";
                self.disconnect(id, &Fault::new(Code::Version, reason), now);
            }
            Request::Level => self.download(id, Stage::level_message)?,
            Request::Describe => self.download(id, Stage::description_message)?,
            Request::Ping => {}
            _ => return Err(unknown()),
        }
        Ok(Reply::Done)
    }

    pub(super) fn member(&mut self, id: MemberId) -> Result<&mut Member, Fault> {
        self.members.get_mut(&id).ok_or_else(|| Fault::new(Code::BadCommand, format!("the room has no member {id}")))
    }

    pub(super) fn peer(&mut self, id: MemberId) -> Result<&mut Peer, Fault> {
        let absent = || Fault::new(Code::BadCommand, format!("member {id} is not connected"));
        self.member(id)?.peer.as_mut().ok_or_else(absent)
    }

    fn await_step(&mut self, id: MemberId, number: u64, step: Step, now: Instant) {
        let settings = self.game.settings();
        let step = Step { stayed: step.stayed && settings.stays, moved: step.moved && settings.moved };
        if let Ok(peer) = self.peer(id) {
            peer.awaited_step = Some((number, step));
        }
        if self.is_paused {
            self.read_datagrams(now);
            self.tick(now);
        }
    }

    fn watch(&mut self, id: MemberId, watch: Watch, now: Instant) -> Result<(), Fault> {
        watch.area.map(Area::checked).transpose()?;
        // A paused room has no next tick in which to show the change, so it starts over with a resync.
        let is_paused = self.is_paused;
        match &mut self.peer(id)?.view {
            Some(view) if !is_paused => view.watch = watch,
            view => *view = Some(View::new(watch)),
        }
        self.publish(None, now);
        Ok(())
    }

    pub(super) fn give(&mut self, body: Handle, to: MemberId) -> Result<(), Fault> {
        if to != 0 && self.member(to)?.role == Role::Spectator {
            return Err(forbidden("a spectator cannot own a body"));
        }
        self.game.give(body.into(), to, false)
    }

    fn send(&mut self, from: MemberId, to: Recipient, data: Bytes, now: Instant) -> Result<(), Fault> {
        check_message_size(&data)?;
        if let Recipient::Member(id) = to {
            self.peer(id)?;
        }
        // Players must not be able to have a backend closed for lagging.
        let is_swamped =
            |member: &Member| member.role == Role::Backend && member.peer.as_ref().is_some_and(Peer::is_congested);
        if to == Recipient::Backends && self.members.values().any(is_swamped) {
            return Err(Fault::new(Code::Busy, "a backend is behind with its messages"));
        }
        if matches!(to, Recipient::Member(_)) {
            self.deliver(from, to, data, now);
            return Ok(());
        }
        let verdict = self.ask_logic(|logic, room| logic.message(room, from, &data)).unwrap_or(Ok(()));
        if verdict.is_ok() {
            self.deliver(from, to, data, now);
        }
        verdict
    }

    /// Whether anything would get a message that this member sends to the backends.
    fn has_listener(&self, from: MemberId) -> bool {
        let listens = |(&id, member): (_, &Member)| id != from && member.role == Role::Backend && member.peer.is_some();
        self.logic.is_some() || self.members.iter().any(listens)
    }

    pub(super) fn deliver(&mut self, from: MemberId, to: Recipient, data: Bytes, now: Instant) {
        let message = ServerMessage::Message(GameMessage { from, tick: self.game.world().tick(), data });
        self.tell(&message, now, |id, role| match to {
            Recipient::Member(only) => id == only,
            Recipient::Backends => id != from && role == Role::Backend,
            _ => id != from,
        });
    }

    fn pause(&mut self, id: MemberId, pause: bool, now: Instant) -> Result<(), Fault> {
        if self.is_private() && !pause {
            return Err(Fault::new(Code::BadCommand, "a private room is always stepped"));
        }
        if !self.is_private() {
            self.set_paused(pause.then_some(id), now);
        }
        Ok(())
    }

    /// Pauses the room for a backend, or with none sets it running.
    pub(super) fn set_paused(&mut self, by: Option<MemberId>, now: Instant) {
        self.paused_by = by;
        let pause = by.is_some();
        // A resync tells every client of the change, and exactly where the bodies stopped.
        if std::mem::replace(&mut self.is_paused, pause) != pause {
            self.members.values_mut().filter_map(|member| member.peer.as_mut()?.view.as_mut()).for_each(View::forget);
            self.publish(None, now);
        }
    }

    fn set_up(&mut self, id: MemberId, mut settings: WorldSettings, level: LevelSource) -> Result<(), Fault> {
        let Some(find_level) = &self.private else {
            return Err(Fault::new(Code::BadCommand, "only a private room can be given another world"));
        };
        let stage = match level {
            LevelSource::Named(name) => find_level(&name)?,
            level => level.try_into()?,
        };
        settings.max_bodies = settings.max_bodies.min(self.settings.max_bodies);
        settings.max_contacts = settings.max_contacts.min(self.settings.max_contacts);
        self.game.start_over(stage, settings, self.stopwatch.clone())?;

        let peer = self.peer(id)?;
        (peer.view, peer.digest) = (None, None);
        let (version, applied) = (peer.session.version(), peer.session.applied());
        let welcome = self.welcome(id, &self.members[&id], version, false, applied);
        self.peer(id)?.port.send(&welcome);
        Ok(())
    }

    fn download(&mut self, id: MemberId, message: fn(&Stage) -> Bytes) -> Result<(), Fault> {
        let stage = self.game.stage().clone();
        let peer = self.peer(id)?;
        peer.downloads = peer.downloads.checked_sub(1).ok_or_else(|| forbidden("the level has been sent already"))?;
        peer.port.send_framed(message(&stage));
        Ok(())
    }

    pub(super) fn see_from(&mut self, member: MemberId, bodies: Vec<carom_core::Handle>) -> Result<(), Fault> {
        self.member(member)?;
        self.game.set_viewpoints(member, bodies)
    }

    fn owners_of(&self, bodies: &[Handle]) -> Result<Reply, Fault> {
        let owner = |&body: &Handle| self.world().pose(body.into()).map(|_| self.game.owner(body.into()));
        Ok(Reply::Owners(bodies.iter().map(owner).collect::<Result<_, _>>()?))
    }

    fn contacts_in(&self, area: Area) -> Result<Reply, Fault> {
        let mut bodies = Vec::new();
        self.game.world().bodies_in(area.checked()?, &mut bodies);
        let is_here = |body| bodies.binary_search(&body).is_ok();
        let open = self.game.open_contacts().into_iter().filter(|contact| bodies_of(contact).any(is_here));
        Ok(Reply::Contacts(open.map(Into::into).collect()))
    }

    fn stats(&self, since: u64) -> Stats {
        let stats_of = |(&id, member): (&MemberId, &Member)| {
            Some(MemberStats {
                member: id,
                name: member.name.clone(),
                role: member.role,
                link: member.peer.as_ref()?.port.stats(),
            })
        };
        let memory = self.game.world().memory();
        Stats {
            rate: self.game.settings().rate,
            paused: self.is_paused,
            bodies: self.game.world().len() as u32,
            contacts: self.game.contact_count() as u32,
            memory_bytes: (memory.total() - memory.level) as u64,
            phases: crate::phase_names().map(Into::into).collect(),
            ticks: self.profiles.since(since, self.world().tick()),
            members: self.members.iter().filter_map(stats_of).collect(),
        }
    }
}

fn corrections_of((&id, member): (&MemberId, &Member)) -> Option<Section> {
    Some(Section::Corrections(id, member.peer.as_ref()?.session.corrections()?))
}

/// Whether release 1's core would refuse the level's bytes.
fn has_new_surfaces(level: &carom_core::Level) -> bool {
    let kinds = level.tiles().into_iter().flat_map(|tiles| tiles.kinds()).map(|kind| kind.surface);
    let mut surfaces = kinds.chain(level.statics().iter().map(|def| def.surface));
    surfaces.any(|surface| surface != carom_proto::wire::Surface::from(surface).into())
}

pub(super) fn check_message_size(data: &[u8]) -> Result<(), Fault> {
    if data.len() > MAX_GAME_MESSAGE {
        return Err(Fault::new(Code::TooLarge, format!("a game message has at most {MAX_GAME_MESSAGE} bytes")));
    }
    Ok(())
}

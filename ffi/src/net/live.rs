//! A live room: one that ticks by itself, and that a game's loop never waits for.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::OnceLock;

use carom_client::wire::{self, Presence, Reply, Request, Step};
use carom_client::{Code, Event, Fault, Pending, Place, Role, Stage, Tick};
use carom_core::{BodyDef, BodyState, Contact, Error, Handle, Hit, Move, Pose, Settings, World};
use carom_proto::Balancer;

use super::link::{Link, attachment};
use super::private::converted;
use super::seen::{Seen, drawn_state};
use super::wire::unexpected;
use crate::boundary::{Outcome, status_of};
use crate::level::carom_level;
use crate::world::carom_notice_kind::*;
use crate::world::{Command, Engine, NewBody, Notices, Results, Start, View, carom_events, locate};

/// A request that nothing waits for. Its answer may become a notice.
struct Asked {
    name: &'static str,
    answer: Pending<Reply>,
    adding: Option<Adding>,
}

/// For `carom_world_add_later`: the body's definition, and what a backend has yet to attach it to.
type Adding = (BodyDef, Option<wire::Attachment>);

pub struct Live {
    link: Link,
    stage: Stage,
    settings: Settings,
    role: Role,
    /// Whether what the role may never do fails at once. If not, it is sent, and the refusal is a notice.
    refuses_at_once: bool,
    /// Whether it is a backend that found the room paused. One that did not must not run a room which an operator pauses.
    is_stepper: bool,
    is_paused: bool,
    tick: u64,
    has_joined: bool,
    is_reconnecting: bool,
    has_new_level: bool,
    ended: Option<Fault>,
    asked: VecDeque<Asked>,
    /// A move to another room.
    relocation: Option<Pending<()>>,
    fresh: BTreeMap<Handle, BodyDef>,
    /// The server's world with its history, fetched at a step's first query of the past.
    past: OnceLock<World>,
    /// A frame may see no tick or several, which must read as one step.
    merged: Balancer,
    has_moved: BTreeSet<Handle>,
    /// Where a player had each body at the last step.
    drawn: BTreeMap<Handle, Pose>,
    contacts: [Vec<Contact>; 3],
    hits: Vec<Hit>,
    moved: Vec<BodyState>,
}

impl Live {
    pub fn new(link: Link, role: Role, refuses_at_once: bool) -> Outcome<Self> {
        let (Some(welcome), Some(stage)) = (link.welcome(), link.view(|mirror, _| mirror.stage().clone())) else {
            return unexpected();
        };
        Ok(Self {
            link,
            stage,
            settings: welcome.settings.into(),
            role,
            refuses_at_once,
            is_stepper: role == Role::Backend && welcome.paused,
            is_paused: welcome.paused,
            tick: welcome.tick,
            has_joined: false,
            is_reconnecting: false,
            has_new_level: false,
            ended: None,
            asked: VecDeque::new(),
            relocation: None,
            fresh: BTreeMap::new(),
            past: OnceLock::new(),
            merged: Balancer::default(),
            has_moved: BTreeSet::new(),
            drawn: BTreeMap::new(),
            contacts: Default::default(),
            hits: Vec::new(),
            moved: Vec::new(),
        })
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    pub fn level(&self) -> carom_level {
        carom_level::of_stage(&self.stage)
    }

    pub fn owner(&self, body: Handle) -> Outcome<wire::MemberId> {
        let seen = self.link.view(|mirror, _| Some(mirror.body(body)?.owner())).flatten();
        Ok(seen.or(self.fresh.contains_key(&body).then_some(0)).ok_or(Error::StaleHandle(body))?)
    }

    /// The states of the bodies that have changed since the last step. A player's are as drawn, and so change smoothly.
    fn take_moved(&mut self) -> Vec<BodyState> {
        let (has_moved, last_drawn) = (std::mem::take(&mut self.has_moved), std::mem::take(&mut self.drawn));
        let moved = self.link.view(|mirror, time| {
            if self.role != Role::Player {
                return has_moved.iter().filter_map(|&body| Some(mirror.body(body)?.predicted())).collect();
            }
            self.drawn = mirror.bodies().map(|body| (body.handle(), body.pose(time))).collect();
            let is_drawn_anew = |body| last_drawn.get(&body).is_some_and(|&last| last != self.drawn[&body]);
            let changed =
                mirror.bodies().filter(|body| has_moved.contains(&body.handle()) || is_drawn_anew(body.handle()));
            changed.map(|body| drawn_state(body, time)).collect()
        });
        moved.unwrap_or_default()
    }

    /// Sends a request without waiting.
    pub fn ask(&mut self, request: Request) -> Outcome {
        self.check_open()?;
        self.check_role(&request)?;
        self.send(request, None);
        Ok(())
    }

    /// Asks for another room without waiting.
    pub fn move_to(&mut self, room: &str, token: Option<&str>) -> Outcome {
        self.check_open()?;
        if self.relocation.is_some() {
            return Err(Fault::new(Code::Busy, "a move to another room is under way").into());
        }
        self.relocation = Some(self.link.move_to(room, token.map(Into::into)));
        Ok(())
    }

    fn send(&mut self, request: Request, adding: Option<Adding>) {
        self.asked.push_back(Asked { name: request.name(), answer: self.link.request(request), adding });
    }

    fn check_role(&self, request: &Request) -> Outcome {
        if self.refuses_at_once {
            request.check_role(self.role)?;
        }
        Ok(())
    }

    fn check_open(&self) -> Outcome {
        self.ended.clone().map_or(Ok(()), |fault| Err(Fault { code: Code::Disconnected, ..fault }.into()))
    }

    /// Backends: works out a body's position, which for a player the server does.
    fn locate(&self, new: &mut NewBody<'_>, level: &carom_level) -> Outcome {
        self.lend(false, &mut |view| {
            match (new.start, view.mirror) {
                (Start::AtMarker(_), _) => locate(view.world, new, level)?,
                (Start::AtAnchor(anchor), Some(seen)) => {
                    new.def.pose.at = seen.describe(anchor).ok_or(Error::StaleHandle(anchor))?.0.pose.at;
                }
                _ => {}
            }
            Ok(())
        })
    }

    /// Players: all of the bodies, or none.
    fn spawn_all(&self, bodies: &[NewBody<'_>]) -> Outcome<Vec<Handle>> {
        let mut spawned = Vec::new();
        for new in bodies {
            match self.link.spawn(&new.def, place_of(new)).wait() {
                Ok(body) => spawned.push(body),
                Err(fault) => {
                    self.link.command(Command::Remove(spawned.into_iter().map(Into::into).collect()));
                    return Err(fault.into());
                }
            }
        }
        Ok(spawned)
    }

    fn take_news(&mut self, notices: &mut Notices) {
        self.take_answers(notices);
        self.take_relocation(notices);
        while let Some(event) = self.link.poll() {
            // The answer precedes the new room's events, and may have come since the last look.
            self.take_relocation(notices);
            self.take_event(event, notices);
        }
    }

    fn take_relocation(&mut self, notices: &mut Notices) {
        let Some(answer) = self.relocation.as_mut().and_then(Pending::try_take) else { return };
        self.relocation = None;
        match answer {
            Ok(()) => self.is_reconnecting = true,
            Err(Fault { code, message }) => {
                note_refusal(notices, &Fault::new(code, format!("`move_to_room` was refused: {message}")), 0);
            }
        }
    }

    fn take_answers(&mut self, notices: &mut Notices) {
        while let Some(answer) = self.asked.front_mut().and_then(|asked| asked.answer.try_take()) {
            let Some(Asked { name, adding, .. }) = self.asked.pop_front() else { return };
            let user = adding.as_ref().map_or(0, |(def, _)| def.user);
            match (answer, adding) {
                (Ok(Reply::Spawned(info)), _) => {
                    notices.of_body(CAROM_NOTICE_ADDED, info.state.body.into(), info.def.user)
                }
                (Ok(Reply::Added(added)), Some((def, attachment))) if !added.is_empty() => {
                    if let Some(attachment) = attachment {
                        self.send(Request::Command(Command::Attach(vec![(added[0], attachment)])), None);
                    }
                    self.note_added(added[0].into(), def);
                    notices.of_body(CAROM_NOTICE_ADDED, added[0].into(), user);
                }
                (Ok(_), _) => {}
                (Err(Fault { code, message }), _) => {
                    note_refusal(notices, &Fault::new(code, format!("`{name}` was refused: {message}")), user);
                }
            }
        }
    }

    fn note_added(&mut self, body: Handle, def: BodyDef) {
        if self.link.view(|mirror, _| mirror.body(body).is_none()) == Some(true) {
            self.fresh.insert(body, def);
        }
    }

    fn take_event(&mut self, event: Event, notices: &mut Notices) {
        match event {
            Event::Tick(tick) => self.take_tick(&tick, notices),
            // The first join is no news to the caller, who waited for it.
            Event::Joined { .. } if !self.has_joined => self.has_joined = true,
            Event::Joined { member, resumed, .. } => {
                let stage = self.link.view(|mirror, _| mirror.stage().clone());
                if let Some(stage) = stage.filter(|stage| stage.hash() != self.stage.hash()) {
                    self.stage = stage;
                    self.has_new_level = true;
                    notices.push(CAROM_NOTICE_LEVEL_CHANGED, &[]);
                }
                self.settings = self.link.welcome().map_or(self.settings, |welcome| welcome.settings.into());
                if !std::mem::take(&mut self.is_reconnecting) {
                    return;
                }
                notices.push(if resumed { CAROM_NOTICE_RESUMED } else { CAROM_NOTICE_REJOINED }, &[]).member = member;
            }
            Event::Message(message) => {
                let notice = notices.push(CAROM_NOTICE_MESSAGE, &message.data);
                (notice.member, notice.tick) = (message.from, message.tick);
            }
            Event::Member(news) => {
                let kind = match news.presence {
                    Presence::Here => CAROM_NOTICE_MEMBER_PRESENT,
                    Presence::Absent => CAROM_NOTICE_MEMBER_ABSENT,
                    _ => CAROM_NOTICE_MEMBER_LEFT,
                };
                notices.push(kind, news.name.as_bytes()).member = news.member;
            }
            Event::Draining(_) => _ = notices.push(CAROM_NOTICE_DRAINING, &[]),
            Event::Reconnecting(fault) => {
                self.is_reconnecting = true;
                notices.push(CAROM_NOTICE_RECONNECTING, fault.to_string().as_bytes());
            }
            Event::Chunks { gone, appeared, .. } => {
                gone.iter().for_each(|id| notices.push(CAROM_NOTICE_CHUNK_GONE, &[]).user = id.0.into());
                appeared.iter().for_each(|id| notices.push(CAROM_NOTICE_CHUNK_APPEARED, &[]).user = id.0.into());
            }
            Event::Closed(fault) => self.ended = Some(fault),
            _ => {}
        }
    }

    fn take_tick(&mut self, tick: &Tick, notices: &mut Notices) {
        self.tick = tick.tick;
        self.is_paused = tick.paused;
        self.merged.add(&tick.entered, &tick.exited);
        self.hits.extend(&tick.hits);
        self.has_moved.extend(tick.moved.iter().map(|state| state.body));
        for &body in &tick.appeared {
            let user = self.link.view(|mirror, _| Some(mirror.body(body)?.def().user)).flatten();
            notices.of_body(CAROM_NOTICE_APPEARED, body, user.unwrap_or(0));
        }
        tick.gone.iter().for_each(|&body| notices.of_body(CAROM_NOTICE_GONE, body, 0));
        tick.appeared.iter().chain(&tick.gone).for_each(|body| _ = self.fresh.remove(body));
        // A teleport cancels the moves in flight, as it does offline, and that is no refusal.
        for refusal in tick.refused.iter().filter(|refusal| refusal.code != Code::Cancelled) {
            note_refusal(notices, &Fault::new(refusal.code, "the server dropped a move"), 0);
        }
    }
}

fn note_refusal(notices: &mut Notices, fault: &Fault, user: u64) {
    let notice = notices.push(CAROM_NOTICE_REFUSED, fault.to_string().as_bytes());
    (notice.status, notice.user) = (status_of(fault.code) as u32, user);
}

fn place_of(new: &NewBody<'_>) -> Place {
    match (new.start, attachment(new)) {
        (_, Some(attachment)) => Place::Attached(attachment),
        (Start::AtMarker(Some(name)), _) => Place::Marker(name.into()),
        (Start::AtMarker(None), _) => Place::Any,
        (Start::AtAnchor(anchor), _) => Place::From(anchor.into()),
        _ => Place::At(new.def.pose.at.into()),
    }
}

impl Engine for Live {
    fn add(&mut self, mut bodies: Vec<NewBody<'_>>, level: &carom_level) -> Outcome<Vec<Handle>> {
        if self.role != Role::Backend {
            return self.spawn_all(&bodies);
        }
        bodies.iter_mut().try_for_each(|new| self.locate(new, level))?;
        let added = self.link.add_located(&bodies)?;
        added.iter().zip(bodies).for_each(|(&body, new)| self.note_added(body, new.def));
        Ok(added)
    }

    fn add_later(&mut self, mut new: NewBody<'_>, level: &carom_level, _: &mut Notices) -> Outcome {
        self.check_open()?;
        let request = if self.role == Role::Backend {
            self.locate(&mut new, level)?;
            Request::Command(Command::add([&new.def]))
        } else {
            Request::spawn(&new.def, place_of(&new))
        };
        let attachment = attachment(&new);
        self.check_role(&request)?;
        self.send(request, Some((new.def, attachment)));
        Ok(())
    }

    fn apply(&mut self, command: Command) -> Outcome {
        match &command {
            Command::Move(moves) if self.role != Role::Backend => {
                moves.iter().try_for_each(|&(_, motion)| Move::from(motion).check())?;
                for &(body, motion) in moves {
                    self.link.move_by(body.into(), motion.into())?;
                    self.has_moved.insert(body.into());
                }
                return Ok(());
            }
            Command::Remove(bodies) => bodies.iter().for_each(|&body| _ = self.fresh.remove(&body.into())),
            _ => {}
        }
        self.ask(Request::Command(command))
    }

    fn answer(&mut self, command: Command) -> Outcome<Reply> {
        self.check_open()?;
        self.link.wait_for(Request::Command(command))
    }

    fn step(&mut self, results: &mut Results) -> Outcome {
        self.check_open()?;
        self.past.take();
        self.hits.clear();
        self.take_news(&mut results.notices);
        if self.is_stepper && self.is_paused && self.ended.is_none() {
            let stepped = self.link.request(Request::Step(Step::default()));
            // The tick's batch follows the reply to the step, and comes before the reply to this.
            self.link.wait_for(Request::Ping)?;
            stepped.wait()?;
            self.take_news(&mut results.notices);
        }
        let stayed = self.merged.stayed();
        let changes = self.merged.take();
        self.contacts = [changes.entered, stayed, changes.exited].map(converted);
        self.moved = self.take_moved();
        results.lent =
            carom_events::lend(self.tick, self.contacts.each_ref().map(Vec::as_slice), &self.hits, &self.moved);
        Ok(())
    }

    fn footing(&self, body: Handle) -> Outcome<wire::Footing> {
        let predicted = self.link.view(|mirror, _| mirror.footing(body)).flatten();
        predicted.map_or_else(|| Ok(self.link.footing(body).wait()?), Ok)
    }

    fn take_new_level(&mut self) -> Option<carom_level> {
        std::mem::take(&mut self.has_new_level).then(|| self.level())
    }

    fn settings(&self) -> Settings {
        self.settings
    }

    fn hash(&self) -> Outcome<u64> {
        self.link.hash()
    }

    fn save(&self) -> Outcome<Vec<u8>> {
        self.link.save()
    }

    fn lend(&self, into_the_past: bool, look: &mut dyn FnMut(View<'_>) -> Outcome) -> Outcome {
        if into_the_past {
            return look(View { world: self.link.kept(&self.past, self.stage.level(), self.settings)?, mirror: None });
        }
        let looked = self.link.view(|mirror, view_time| {
            let seen = Seen { mirror, fresh: &self.fresh, view_time, tick: self.tick };
            look(View { world: mirror.world(), mirror: Some(&seen) })
        });
        looked.unwrap_or_else(unexpected)
    }
}

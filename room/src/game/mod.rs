//! A room's world, with everything that must hear of each change to it: owners, the recording and the viewers.

mod ledger;
mod level;
mod owners;

use std::collections::BTreeMap;

use carom_core::{Aabb, BodyDef, Contact, Events, Handle, Move, Vec2, World};
use carom_proto::wire::{
    Attachment, BodyInfo, Command, Effect, MemberId, PlayerMove, Query, Reply, State, Step, Switch, WorldSettings,
};
use carom_proto::{Balancer, Code, Fault, Stage};

use crate::recording::Recording;
use crate::{Simulation, Stopwatch, open_contacts};
use ledger::{Budget, Ledger};
pub(crate) use ledger::{Marks, Pay};
use level::{ChunkStages, LevelChanges};
use owners::{Owners, Ownership, PastOwners};

const MAX_VIEWPOINTS: usize = 64;

/// What the rules make of a member's move.
pub(crate) enum Verdict {
    Allowed,
    Refused(Code),
    /// Its body must first earn more.
    Unaffordable,
}

pub(crate) struct Game {
    stage: Stage,
    settings: WorldSettings,
    simulation: Simulation,
    ledger: Ledger,
    owners: Owners,
    /// The owners at the last [`Command::Save`].
    saved_owners: Owners,
    past_owners: PastOwners,
    /// The bodies that members see from without owning them.
    viewpoints: BTreeMap<MemberId, Vec<Handle>>,
    recording: Recording,
    /// The last tick's events, if it reported its stays.
    last_events: Option<Events>,
    /// Kept from enters and exits, so that a tick need not report its stays. After a restore it is unknown.
    overlaps: Option<Balancer>,
    /// The attached bodies that the next step moves, each with how far.
    swings: BTreeMap<Handle, Vec2>,
    /// Changes when the world jumps to another state, which every viewer needs a resync for.
    timeline: u32,
    /// Unlike the world's tick, this never goes back.
    ticks_run: u64,
    /// How many commands have run, and ticks with bodies.
    change_count: u64,
    /// The level's changes that viewers have yet to be told of.
    changes: LevelChanges,
    chunk_stages: ChunkStages,
}

impl Game {
    pub fn new(
        stage: Stage,
        settings: WorldSettings,
        mut recording: Recording,
        stopwatch: Stopwatch,
    ) -> Result<Self, Fault> {
        let simulation = Simulation::new(stage.level().clone(), &settings)?.timed(stopwatch);
        // Every welcome needs the hash, and the first must not hold up a tick to work it out.
        stage.hash();
        recording.world(settings, &stage);
        let (ledger, owners, saved_owners, past_owners, changes) = Default::default();
        Ok(Self {
            stage,
            settings,
            simulation,
            ledger,
            owners,
            saved_owners,
            past_owners,
            viewpoints: BTreeMap::new(),
            recording,
            last_events: None,
            overlaps: Some(Balancer::default()),
            swings: BTreeMap::new(),
            timeline: 0,
            ticks_run: 0,
            change_count: 0,
            changes,
            chunk_stages: ChunkStages::default(),
        })
    }

    /// Replaces the world, and goes on with the same recording.
    pub fn start_over(&mut self, stage: Stage, settings: WorldSettings, stopwatch: Stopwatch) -> Result<(), Fault> {
        carom_core::Settings::from(settings).check()?;
        *self = Self::new(stage, settings, std::mem::take(&mut self.recording), stopwatch)?;
        Ok(())
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn settings(&self) -> &WorldSettings {
        &self.settings
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    /// The pairs that overlapped at the end of the last tick. Unless it reported stays, they are as they entered.
    pub fn open_contacts(&self) -> Vec<Contact> {
        match &self.last_events {
            Some(last) => open_contacts(last).copied().collect(),
            None => self.overlaps.iter().flat_map(Balancer::open).map(Into::into).collect(),
        }
    }

    /// After a restore, the open contacts are unknown until the next tick, which reports its stays.
    pub fn knows_contacts(&self) -> bool {
        self.overlaps.is_some()
    }

    pub fn contact_count(&self) -> usize {
        self.overlaps.as_ref().map_or(0, Balancer::held)
    }

    pub fn change_count(&self) -> u64 {
        self.change_count
    }

    pub fn timeline(&self) -> u32 {
        self.timeline
    }

    pub fn answer(&mut self, query: &Query) -> Result<Reply, Fault> {
        let reply = self.simulation.answer(query)?;
        if let Reply::Snapshot(bytes) = &reply {
            self.past_owners.remember(bytes, &self.owners);
        }
        Ok(reply)
    }

    /// Answers [`Query::Snapshot`] as release 1 would, if the world holds nothing newer.
    pub fn snapshot_in_first_format(&mut self) -> Reply {
        let snapshot = self.world().save();
        let bytes = snapshot.to_first_format().unwrap_or_else(|| snapshot.to_bytes());
        self.past_owners.remember(&bytes, &self.owners);
        Reply::Snapshot(bytes.into())
    }

    /// Runs a command. What players had attached to a removed body goes too, since set free it could pass a wall.
    pub fn apply(&mut self, command: &Command) -> Result<Reply, Fault> {
        let mut followers = Vec::new();
        if let Command::Remove(_) = command {
            let spawned = self.owners.iter().filter(|(_, ownership)| ownership.is_spawned).map(|(body, _)| body);
            followers.extend(spawned.filter(|&body| self.parent(body).is_some()));
        }
        let reply = self.simulation.apply(command)?;
        self.recording.command(command);
        self.change_count += 1;
        if let Command::Move(moves) = command {
            moves.iter().for_each(|&(body, motion)| self.note_move(body.into(), motion.by.into()));
        }
        command.effects(|effect| self.note(effect));
        followers.retain(|&body| self.world().contains(body) && self.parent(body).is_none());
        self.remove(&followers);
        Ok(reply)
    }

    /// Removes bodies that are alive, and are each named once.
    fn remove(&mut self, bodies: &[Handle]) {
        if !bodies.is_empty() {
            let removed = self.apply(&Command::Remove(bodies.iter().map(|&body| body.into()).collect()));
            debug_assert!(removed.is_ok(), "{removed:?}");
        }
    }

    pub fn remove_bodies_of(&mut self, member: MemberId) {
        self.viewpoints.remove(&member);
        let bodies = self.bodies_of(member).to_vec();
        self.remove(&bodies);
    }

    pub fn add(&mut self, def: &BodyDef) -> Result<Handle, Fault> {
        let Reply::Added(added) = self.apply(&Command::add([def]))? else { unreachable!("adding gives handles") };
        Ok(added[0].into())
    }

    fn note(&mut self, effect: Effect) {
        match effect {
            Effect::Teleported(body) => self.ledger.warp(body),
            Effect::Redefined(body) => self.ledger.edit(body),
            Effect::Edited(edit) => self.changes.note_edit(self.simulation.world(), edit),
            Effect::Switched(switch) => self.changes.note_switch(switch),
            Effect::Extended => self.chunk_stages.note_added(self.simulation.world()),
            Effect::RemovedChunk(id) => self.chunk_stages.note_removed(Some(id)),
            Effect::RemovedStatic(id) => {
                // To a client, one that was not added by itself is simply off.
                self.changes.note_switch(Switch { id, on: false });
                self.chunk_stages.note_removed(None);
            }
            Effect::Removed(body) => self.owners.remove(body),
            Effect::Saved => self.saved_owners = self.owners.clone(),
            Effect::Restored => self.rewind(self.saved_owners.clone()),
            Effect::Loaded(snapshot) => {
                self.rewind(self.past_owners.recall(snapshot).unwrap_or_else(|| self.owners.clone()));
            }
        }
    }

    fn note_move(&mut self, body: Handle, by: Vec2) {
        if self.parent(body).is_some() {
            *self.swings.entry(body).or_default() += by;
        }
    }

    /// Follows the world to another state.
    fn rewind(&mut self, owners: Owners) {
        let is_alive = |body| self.simulation.world().contains(body);
        self.owners = owners;
        self.owners.retain(is_alive);
        self.ledger.rewind(is_alive);
        self.chunk_stages.refill(self.simulation.world());
        self.viewpoints.values_mut().for_each(|bodies| bodies.retain(|&body| is_alive(body)));
        (self.last_events, self.overlaps, self.changes) = Default::default();
        self.timeline = self.timeline.wrapping_add(1);
    }

    /// Steps the world, working out only those of the larger arrays that are `wanted`.
    pub fn step(&mut self, wanted: Step) -> Events {
        // The world reuses the arrays only once they are let go.
        self.last_events = None;
        let stayed = wanted.stayed || !self.knows_contacts();
        let events = self.simulation.step_for(Step { stayed, ..wanted });
        let overlaps = self.overlaps.get_or_insert_with(|| {
            let mut overlaps = Balancer::default();
            overlaps.add(events.stayed(), &[]);
            overlaps
        });
        overlaps.add(events.entered(), events.exited());
        overlaps.take();
        // Viewers have a body's offset with its definition.
        for body in std::mem::take(&mut self.swings).into_keys().filter(|&body| self.simulation.world().contains(body))
        {
            self.ledger.edit(body);
        }
        self.ticks_run += 1;
        self.change_count += u64::from(!self.world().is_empty());
        self.recording.tick(self.simulation.world());
        self.last_events = stayed.then(|| events.clone());
        events
    }

    /// Who owns a body, or zero.
    pub fn owner(&self, body: Handle) -> MemberId {
        self.owners.get(body).owner
    }

    pub fn is_spawned(&self, body: Handle) -> bool {
        self.owners.get(body).is_spawned
    }

    /// A member's bodies, in order.
    pub fn bodies_of(&self, member: MemberId) -> &[Handle] {
        self.owners.bodies_of(member)
    }

    /// The members that own any body.
    pub fn owners(&self) -> impl Iterator<Item = MemberId> {
        self.owners.members()
    }

    pub fn give(&mut self, body: Handle, to: MemberId, is_spawned: bool) -> Result<(), Fault> {
        self.world().pose(body)?;
        self.owners.set(body, Ownership { owner: to, is_spawned });
        self.ledger.entry(body).budget = Budget::empty(self.ticks_run);
        self.ledger.edit(body);
        self.ledger.warp(body);
        Ok(())
    }

    /// Allows a member's move if the body is theirs and can pay for it, which it then does.
    pub fn judge_move(&mut self, member: MemberId, sent: &PlayerMove, pay: Option<&Pay>) -> Verdict {
        let body = sent.body.into();
        if self.owner(body) != member {
            return Verdict::Refused(if self.world().contains(body) { Code::Forbidden } else { Code::StaleHandle });
        }
        let is_cancelled = self.warps(body) != sent.warps;
        let allowed = pay.map_or(Ok(()), |pay| {
            pay.allowance.check(&sent.motion)?;
            self.check_swing(member, body, sent.motion.by.into(), pay.reach)
        });
        let entry = self.ledger.entry(body);
        if !is_cancelled
            && allowed.is_ok()
            && pay.is_some_and(|pay| !entry.budget.spend(&sent.motion, pay, self.ticks_run))
        {
            return Verdict::Unaffordable;
        }
        entry.marks.moves = entry.marks.moves.wrapping_add(1);
        if is_cancelled {
            return Verdict::Refused(Code::Cancelled);
        }
        allowed.map_or_else(|fault| Verdict::Refused(fault.code), |()| Verdict::Allowed)
    }

    /// Nothing blocks an attached body, so a player may move one only on its own body, and within reach of that.
    fn check_swing(&self, member: MemberId, body: Handle, by: Vec2, reach: f32) -> Result<(), Fault> {
        let Some((parent, offset)) = self.world().attachment(body)? else { return Ok(()) };
        let end = offset.at + self.swings.get(&body).copied().unwrap_or_default() + by;
        if self.owner(parent) == member && end.length() <= reach.max(offset.at.length()) {
            return Ok(());
        }
        Err(Fault::new(Code::Forbidden, "an attached body must stay within reach of one of its player's"))
    }

    /// A [`Command::Move`] of one body.
    pub fn move_by(&mut self, body: Handle, motion: Move) -> Result<(), Fault> {
        self.simulation.move_by(body, motion)?;
        self.note_move(body, motion.by);
        if self.recording.is_on() {
            self.recording.command(&Command::Move(vec![(body.into(), motion.into())]));
        }
        Ok(())
    }

    pub fn parent(&self, body: Handle) -> Option<Handle> {
        Some(self.world().attachment(body).ok()??.0)
    }

    /// A body's teleports, with those of the bodies that it follows.
    pub fn warps(&self, body: Handle) -> u32 {
        let line = std::iter::successors(Some(body), |&body| self.parent(body));
        line.fold(0, |warps, body| warps.wrapping_add(self.ledger.get(body).marks.warps))
    }

    /// Has viewers told of a body anew.
    pub fn retell(&mut self, body: Handle) {
        self.ledger.edit(body);
    }

    pub fn set_viewpoints(&mut self, member: MemberId, bodies: Vec<Handle>) -> Result<(), Fault> {
        if bodies.len() > MAX_VIEWPOINTS {
            return Err(Fault::new(Code::TooLarge, format!("a player may see from at most {MAX_VIEWPOINTS} bodies")));
        }
        bodies.iter().try_for_each(|&body| self.world().pose(body).map(drop))?;
        self.viewpoints.insert(member, bodies);
        Ok(())
    }

    /// What a player sees from its bodies and viewpoints. A body that follows another of its own adds nothing.
    pub fn sights(&self, member: MemberId, range: f32) -> impl Iterator<Item = Aabb> {
        let (own, viewpoints) = (self.bodies_of(member), self.viewpoints.get(&member).into_iter().flatten());
        let leads = move |&&body: &&Handle| self.parent(body).is_none_or(|parent| own.binary_search(&parent).is_err());
        let reach = Vec2::new(range, range);
        let poses = own.iter().filter(leads).chain(viewpoints).filter_map(|&body| self.world().pose(body).ok());
        poses.map(move |pose| Aabb::new(pose.at - reach, pose.at + reach))
    }

    /// What a viewer compares with what it last sent.
    pub fn sighting(&self, body: Handle) -> Option<(State, Marks)> {
        let now = self.world().body(body).ok()?.into();
        // A path ends with no command of its own, and viewers must hear of that as of any other change.
        let (marks, has_path) = (self.ledger.get(body).marks, self.world().path(body).ok()?.is_some());
        let edits = marks.edits << 1 | u32::from(has_path);
        Some((State { body: body.into(), warps: self.warps(body), now }, Marks { edits, ..marks }))
    }

    pub fn info(&self, body: Handle) -> Option<BodyInfo> {
        let attached = self.world().attachment(body).ok()?;
        Some(BodyInfo {
            state: self.sighting(body)?.0,
            def: (&self.world().definition(body).ok()?).into(),
            owner: self.owner(body),
            attached: attached.map(|(parent, offset)| Attachment { parent: parent.into(), offset: offset.into() }),
        })
    }
}

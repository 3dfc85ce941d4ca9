//! A room's world, with everything that must hear of each change to it: the ledger, the recording and the viewers.

mod ledger;
mod overlaps;

use std::collections::BTreeMap;

use carom_core::{Aabb, Contact, Events, Handle, StaticId, Vec2, World};
use carom_proto::wire::{
    Attachment, BodyInfo, Command, Effect, MemberId, PlayerMove, Query, Reply, State, Step, Switch, TileEdit,
    WorldSettings,
};
use carom_proto::{Code, Fault, Stage};

use crate::recording::Recording;
use crate::{Simulation, Stopwatch, open_contacts};
use ledger::{Budget, Ledger};
pub(crate) use ledger::{Marks, Pay};
use overlaps::Overlaps;

/// What came of a player's move.
pub(crate) enum Outcome {
    Applied,
    Refused(Code),
    /// Its body must first earn more.
    Unaffordable,
}

pub(crate) struct Game {
    stage: Stage,
    settings: WorldSettings,
    simulation: Simulation,
    ledger: Ledger,
    recording: Recording,
    /// The last tick's events, if it reported its stays.
    last_events: Option<Events>,
    overlaps: Overlaps,
    /// Changes when the world jumps to another state, which every viewer needs a resync for.
    timeline: u32,
    /// Unlike the world's tick, this never goes back.
    ticks_run: u64,
    /// The level's changes up to the last step, and those since.
    stepped_changes: LevelChanges,
    changes: LevelChanges,
}

#[derive(Default)]
struct LevelChanges {
    tiles: BTreeMap<[i32; 2], u8>,
    statics: BTreeMap<u32, bool>,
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
        let (ledger, stepped_changes, changes) = Default::default();
        Ok(Self {
            stage,
            settings,
            simulation,
            ledger,
            recording,
            last_events: None,
            overlaps: Overlaps::new(),
            timeline: 0,
            ticks_run: 0,
            stepped_changes,
            changes,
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
        self.last_events.as_ref().map_or_else(|| self.overlaps.sorted(), |last| open_contacts(last).copied().collect())
    }

    /// After a restore, the open contacts are unknown until the next tick, which reports its stays.
    pub fn knows_contacts(&self) -> bool {
        !self.overlaps.needs_stays()
    }

    pub fn contact_count(&self) -> usize {
        self.overlaps.len()
    }

    pub fn timeline(&self) -> u32 {
        self.timeline
    }

    pub fn answer(&self, query: &Query) -> Result<Reply, Fault> {
        self.simulation.answer(query)
    }

    pub fn apply(&mut self, command: &Command) -> Result<Reply, Fault> {
        let reply = self.simulation.apply(command)?;
        self.recording.command(command);
        command.effects(|effect| self.note(effect));
        Ok(reply)
    }

    fn note(&mut self, effect: Effect) {
        match effect {
            Effect::Teleported(body) => self.ledger.warp(body),
            Effect::Redefined(body) => self.ledger.edit(body),
            Effect::Edited(edit) => _ = self.changes.tiles.insert(edit.cell, edit.kind),
            Effect::Switched(switch) => _ = self.changes.statics.insert(switch.id, switch.on),
            Effect::Removed(_) | Effect::Saved => {}
            Effect::Restored | Effect::Loaded => {
                self.ledger.rewind(|body| self.simulation.world().contains(body));
                (self.last_events, self.changes) = Default::default();
                self.overlaps.forget();
                self.timeline = self.timeline.wrapping_add(1);
            }
        }
    }

    /// Steps the world, working out only those of the larger arrays that are `wanted`.
    pub fn step(&mut self, wanted: Step) -> Events {
        // The world reuses the arrays only once they are let go.
        self.last_events = None;
        let stayed = wanted.stayed || self.overlaps.needs_stays();
        let events = self.simulation.step_for(Step { stayed, ..wanted });
        self.overlaps.update(&events);
        self.ticks_run += 1;
        self.stepped_changes = std::mem::take(&mut self.changes);
        self.recording.tick(self.simulation.world());
        self.last_events = stayed.then(|| events.clone());
        events
    }

    /// Who owns a body. Nobody owns one that was removed.
    pub fn owner(&self, body: Handle) -> MemberId {
        if self.world().contains(body) { self.ledger.get(body).owner } else { 0 }
    }

    pub fn is_spawned(&self, body: Handle) -> bool {
        self.ledger.get(body).is_spawned
    }

    pub fn give(&mut self, body: Handle, to: MemberId, is_spawned: bool) -> Result<(), Fault> {
        self.world().pose(body)?;
        let entry = self.ledger.entry(body);
        (entry.owner, entry.is_spawned, entry.budget) = (to, is_spawned, Budget::empty(self.ticks_run));
        self.ledger.edit(body);
        self.ledger.warp(body);
        Ok(())
    }

    /// Hands the world a member's move, if the body is theirs and can pay for it.
    pub fn move_own(&mut self, member: MemberId, sent: &PlayerMove, pay: Option<&Pay>) -> Outcome {
        let body = sent.body.into();
        if self.owner(body) != member {
            return Outcome::Refused(if self.world().contains(body) { Code::Forbidden } else { Code::StaleHandle });
        }
        let is_cancelled = self.warps(body) != sent.warps;
        let entry = self.ledger.entry(body);
        let allowed = pay.map_or(Ok(()), |pay| pay.allowance.check(&sent.motion));
        if !is_cancelled
            && allowed.is_ok()
            && pay.is_some_and(|pay| !entry.budget.spend(&sent.motion, pay, self.ticks_run))
        {
            return Outcome::Unaffordable;
        }
        entry.marks.moves = entry.marks.moves.wrapping_add(1);
        if is_cancelled {
            return Outcome::Refused(Code::Cancelled);
        }
        if let Err(fault) = allowed.and_then(|()| self.simulation.move_by(body, sent.motion)) {
            return Outcome::Refused(fault.code);
        }
        if self.recording.is_on() {
            self.recording.command(&Command::Move(vec![(sent.body, sent.motion)]));
        }
        Outcome::Applied
    }

    pub fn parent(&self, body: Handle) -> Option<Handle> {
        Some(self.world().attachment(body).ok()??.0)
    }

    /// A body's teleports, with those of the bodies that it follows.
    fn warps(&self, body: Handle) -> u32 {
        let line = std::iter::successors(Some(body), |&body| self.parent(body));
        line.fold(0, |warps, body| warps.wrapping_add(self.ledger.get(body).marks.warps))
    }

    /// What a player sees from its bodies. One that follows another of them adds nothing.
    pub fn sights(&self, own: &[Handle], range: f32) -> impl Iterator<Item = Aabb> {
        let leads = |&&body: &&Handle| self.parent(body).is_none_or(|parent| own.binary_search(&parent).is_err());
        let reach = Vec2::new(range, range);
        let poses = own.iter().filter(leads).filter_map(|&body| self.world().pose(body).ok());
        poses.map(move |pose| Aabb::new(pose.at - reach, pose.at + reach))
    }

    /// What a viewer compares with what it last sent.
    pub fn sighting(&self, body: Handle) -> Option<(State, Marks)> {
        let now = self.world().body(body).ok()?.into();
        Some((State { body: body.into(), warps: self.warps(body), now }, self.ledger.get(body).marks))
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

    /// The level's changes in the last tick, or every way in which it now differs from how it began.
    pub fn level_changes(&self, all: bool) -> (Vec<TileEdit>, Vec<Switch>) {
        let edit = |(cell, kind)| TileEdit { cell, kind };
        if all {
            let off = self.world().statics_off().map(|StaticId(id)| Switch { id, on: false });
            return (self.world().tile_edits().map(edit).collect(), off.collect());
        }
        let LevelChanges { tiles, statics } = &self.stepped_changes;
        (
            tiles.iter().map(|(&cell, &kind)| edit((cell, kind))).collect(),
            statics.iter().map(|(&id, &on)| Switch { id, on }).collect(),
        )
    }
}

//! The client's copy of what it can see, in a world of the core's, where it predicts its own moves.

mod present;

use std::collections::BTreeSet;

use bytes::Bytes;
use carom_core::{BodyDef, ChunkId, Handle, Overlap, Report, Settings, StaticId, World};

use super::bodies::Bodies;
use super::mirror_body::{MirrorBody, Source};
use super::picture::Picture;
use super::prediction::Predictor;
use super::track::Sequel;
use super::{Corrections, Tick};
use crate::fall::Fall;
use crate::wire::{Batch, BodyInfo, Footing, MemberId, RoundedStates, Section, State, Update, WorldSettings};
use crate::{Fault, Stage, triggers_of};

/// The mirror's world is stepped this often, in batches, only so that it tidies its indexes.
const BATCHES_PER_STEP: u64 = 64;
/// A body that sets out is in this many updates in a row. If none has come, it is still at rest.
const QUIET_TICKS: u64 = 8;

/// What has changed since the prediction was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Staleness {
    #[default]
    Fresh,
    /// The level, or where its bodies are.
    States,
    /// Which bodies it has, or what they are.
    Bodies,
}

/// The level as it is now, and the bodies in sight.
#[derive(Debug)]
#[doc(alias = "replica", alias = "replication")]
pub struct Mirror {
    stage: Stage,
    world: World,
    member: MemberId,
    bodies: Bodies,
    /// The bodies that are attached to another.
    followers: BTreeSet<Handle>,
    /// The number of the batch whose tick is the newest, and the tick of the last batch to arrive.
    newest_batch: u64,
    batch_tick: u64,
    predictor: Predictor,
    staleness: Staleness,
    corrections: Corrections,
    picture: Picture,
    /// The bodies that the picture has a pose for.
    shown: Vec<Handle>,
    is_drawn: bool,
}

impl Mirror {
    /// The level as it was delivered, with its markers.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// A world to query without asking the server. The client's own bodies, and with them the solids, are where they
    /// are predicted to be, and the others where they were last heard of. Its handles are its own: see
    /// [`from_world`](Self::from_world).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The body that has this handle in [`world`](Self::world).
    pub fn from_world(&self, local: Handle) -> Option<&MirrorBody> {
        self.bodies.of_local(local)
    }

    /// The handle in [`world`](Self::world) of the body that has this one on the server.
    pub fn to_world(&self, body: Handle) -> Option<Handle> {
        self.body(body).map(|body| body.local)
    }

    /// The body that has this handle on the server, if it is in sight.
    pub fn body(&self, body: Handle) -> Option<&MirrorBody> {
        self.bodies.get(&body)
    }

    /// Every body in sight.
    pub fn bodies(&self) -> impl Iterator<Item = &MirrorBody> {
        self.bodies.values()
    }

    /// The bodies that the client owns.
    pub fn own_bodies(&self) -> impl Iterator<Item = &MirrorBody> {
        self.bodies().filter(|body| body.owner == self.member)
    }

    /// The level's triggers that a body is in, deepest first, with each kind of tile once.
    ///
    /// For the client's own bodies this is predicted, where events are a round trip late. Use it for what must steer
    /// the next move, such as ladders and water.
    pub fn triggers(&self, body: Handle) -> Vec<Overlap> {
        self.to_world(body).and_then(|local| triggers_of(&self.world, local).ok()).unwrap_or_default()
    }

    /// What one of the client's own bodies is predicted to stand on, and the wall that its last move hit.
    pub fn footing(&self, body: Handle) -> Option<Footing> {
        self.predictor.actor(body).and_then(|actor| actor.footing)
    }

    pub(super) fn new(stage: Stage, settings: &WorldSettings, member: MemberId) -> Result<Self, Fault> {
        // It finds no contacts of its own: those are the server's to tell.
        let settings = Settings::from(*settings).history(0).max_contacts(1).report(Report::MINIMAL);
        let world = World::new(stage.level().clone(), settings.max_bodies(carom_core::limits::MAX_BODIES))?;
        let (bodies, followers, predictor, staleness, corrections, picture, shown) = Default::default();
        let (newest_batch, batch_tick, is_drawn) = (0, 0, false);
        Ok(Self {
            stage,
            world,
            member,
            bodies,
            followers,
            newest_batch,
            batch_tick,
            predictor,
            staleness,
            corrections,
            picture,
            shown,
            is_drawn,
        })
    }

    /// Moves to a new world. The bodies stay until the resync that follows says which of them remain.
    pub(super) fn rebuild(&mut self, stage: Stage, settings: &WorldSettings) -> Result<(), Fault> {
        let mut old = std::mem::replace(self, Self::new(stage, settings, self.member)?);
        (self.corrections, self.picture, self.shown) = (old.corrections, old.picture, old.shown);
        (self.bodies.newest, self.batch_tick) = (old.bodies.newest, old.batch_tick);
        std::mem::take(&mut *old.bodies).into_values().try_for_each(|body| self.insert(body))
    }

    /// Takes up a new connection, whose batches are numbered anew.
    pub(super) fn restart(&mut self, member: MemberId, resumed: bool) {
        (self.member, self.newest_batch, self.staleness) = (member, 0, Staleness::Bodies);
        for body in self.bodies.values_mut() {
            body.batch = 0;
            if !resumed {
                (body.owner, body.is_steered, body.pending, body.swings, body.prediction) = Default::default();
            }
        }
    }

    /// For changes to its level.
    pub(super) fn world_mut(&mut self) -> &mut World {
        self.staleness = self.staleness.max(Staleness::States);
        &mut self.world
    }

    pub(super) fn corrections(&self) -> Corrections {
        self.corrections
    }

    pub(super) fn apply_spawn(&mut self, info: &BodyInfo, sections: &[Section]) -> Result<(), Fault> {
        let source = Source { batch: 0, tick: self.batch_tick, applied: 0, sequel: Sequel::Rest };
        self.apply_infos(std::slice::from_ref(info), sections, source)
    }

    pub(super) fn apply_update(&mut self, update: &Update, sections: &[Section]) -> Result<(), Fault> {
        self.hear_of(update.batch, update.tick);
        let source =
            Source { batch: update.batch, tick: update.tick, applied: update.applied, sequel: Sequel::NextTick };
        update.states.iter().try_for_each(|state| self.apply_state(state, source))?;
        self.apply_fall(sections, source);
        for section in sections {
            if let Section::Rounded(states) = section {
                self.apply_rounded(states, source)?;
            }
        }
        Ok(())
    }

    fn apply_rounded(&mut self, states: &RoundedStates, source: Source) -> Result<(), Fault> {
        for rounded in states.unpack()? {
            let body = self.bodies.in_slot(rounded.slot).filter(|body| !body.is_steered);
            if let Some(state) = body.and_then(|body| states.complete(rounded, body.handle().into(), body.warps)) {
                let sequel = if rounded.is_still { Sequel::Rest } else { Sequel::Later };
                self.apply_state(&state, Source { sequel, ..source })?;
            }
        }
        Ok(())
    }

    fn apply_fall(&mut self, sections: &[Section], source: Source) {
        for section in sections {
            match section {
                Section::FallRule(rule) => {
                    self.predictor.fall = Some(Fall::new(rule.clone(), self.stage.clone(), &self.world));
                }
                Section::FallArc(body, arc) => {
                    let body = self.bodies.get_mut(&Handle::from(*body)).filter(|body| body.batch == source.batch);
                    body.into_iter().for_each(|body| body.arc = Some(*arc));
                }
                _ => {}
            }
        }
    }

    pub(super) fn apply_batch(&mut self, batch: &Batch, sections: &[Section], tick: &mut Tick) -> Result<(), Fault> {
        // A solid is guessed to go on, and the only news that it has stopped may be that there is none.
        let has_guessed = self.predictor.has_moving_solids(&self.bodies);
        self.hear_of(batch.number, batch.tick);
        self.batch_tick = batch.tick;
        if has_guessed || batch.resync || !batch.tiles.is_empty() || !batch.statics.is_empty() {
            self.staleness = self.staleness.max(Staleness::States);
        }
        self.apply_level_changes(batch)?;
        tick.appeared = batch.appeared.iter().map(|info| info.state.body.into()).collect();
        tick.gone = batch.gone.iter().map(|&body| body.into()).collect();
        if batch.resync {
            let listed: BTreeSet<_> = tick.appeared.iter().collect();
            tick.gone.extend(self.bodies.keys().filter(|body| !listed.contains(body)));
        }
        tick.gone.iter().try_for_each(|&body| self.remove(body).map(drop))?;

        let source = Source { batch: batch.number, tick: batch.tick, applied: batch.applied, sequel: Sequel::Rest };
        self.apply_infos(&batch.appeared, sections, source)?;
        batch.settled.iter().try_for_each(|state| self.apply_state(state, source))?;
        self.apply_fall(sections, source);
        // A paused room's batches have every change.
        let quiet_until = batch.tick.saturating_sub(if batch.paused { 0 } else { QUIET_TICKS });
        for body in self.bodies.values_mut() {
            tick.moved.extend(std::mem::take(&mut body.has_moved).then_some(body.confirmed));
            // Of a body that has not settled, silence means only that its datagrams were lost.
            if body.track.is_at_rest() && body.confirmed_tick < quiet_until {
                body.stay_until(quiet_until);
                if !body.pending.is_empty() {
                    self.staleness = self.staleness.max(Staleness::States);
                }
            }
            // Only a batch tells of a new offset, so a datagram's word that a swing is done comes too early.
            while body.swings.pop_front_if(|(number, _)| *number <= batch.applied).is_some() {
                self.staleness = self.staleness.max(Staleness::States);
            }
        }
        if batch.number.is_multiple_of(BATCHES_PER_STEP) {
            self.world.step();
        }
        Ok(())
    }

    /// Comes before a tick's news, so that there is a prediction of that tick to compare the news with.
    fn hear_of(&mut self, batch: u64, tick: u64) {
        self.is_drawn = false;
        if batch >= self.newest_batch {
            if tick > self.predictor.tick && !self.predictor.actors.is_empty() {
                self.predict_until(tick);
            }
            (self.newest_batch, self.bodies.newest) = (batch, tick);
        }
    }

    fn apply_level_changes(&mut self, batch: &Batch) -> Result<(), Fault> {
        if batch.resync {
            let edited: Vec<_> = self.world.tile_edits().map(|(cell, _)| cell).collect();
            if let Some(tiles) = self.stage.level().tiles() {
                edited
                    .into_iter()
                    .try_for_each(|cell| self.world.set_tile_of(ChunkId::LEVEL, cell, tiles.get(cell)))?;
            }
            Vec::from_iter(self.world.statics_off())
                .into_iter()
                .try_for_each(|id| self.world.switch_static(id, true))?;
        }
        batch.tiles.iter().try_for_each(|edit| self.world.set_tile_of(ChunkId::LEVEL, edit.cell, edit.kind))?;
        Ok(batch.statics.iter().try_for_each(|switch| self.world.switch_static(StaticId(switch.id), switch.on))?)
    }

    fn apply_infos(&mut self, infos: &[BodyInfo], sections: &[Section], source: Source) -> Result<(), Fault> {
        let defs = Section::complete_bodies(infos.iter().map(|info| &info.def), sections)?;
        let mut data = vec![Bytes::new(); infos.len()];
        for section in sections {
            if let Section::Data { index, data: bytes } = section
                && let Some(data) = data.get_mut(*index as usize)
            {
                data.clone_from(bytes);
            }
        }
        infos
            .iter()
            .zip(defs)
            .zip(data)
            .try_for_each(|((info, def), data)| self.apply_info(info, def, data, source))?;
        for section in sections {
            if let Section::Path { index, start, path, elapsed } = section
                && let Some(body) =
                    infos.get(*index as usize).and_then(|info| self.bodies.get_mut(&info.state.body.into()))
            {
                let path = carom_core::Path::new((*start).into(), &path.waypoints(), path.repeats)?;
                body.path = Some((path, source.tick as f64 - *elapsed as f64));
            }
        }
        Ok(())
    }

    fn apply_info(&mut self, info: &BodyInfo, def: BodyDef, data: Bytes, source: Source) -> Result<(), Fault> {
        let mut body =
            self.remove(info.state.body.into())?.unwrap_or_else(|| MirrorBody::new(def.clone(), &info.state, source));
        (body.confirmed.user, body.def, body.data, body.owner) = (def.user, def, data, info.owner);
        body.attached = info.attached.map(|attached| (attached.parent.into(), attached.offset.into()));
        body.confirm(&info.state, source);
        if body.path.take().is_some() {
            body.track.forget_velocity(source.tick);
        }
        self.insert(body)
    }

    fn apply_state(&mut self, state: &State, source: Source) -> Result<(), Fault> {
        let blocking = self.bodies.blocking;
        let Some(body) = self.bodies.get_mut(&state.body.into()) else { return Ok(()) };
        if body.confirm(state, source) {
            // The prediction puts its own bodies right again.
            self.world.place_pose(body.local, body.confirmed.pose())?;
            if body.is_predicted(blocking) || body.attached.is_some() {
                self.staleness = self.staleness.max(Staleness::States);
            }
        }
        Ok(())
    }

    fn insert(&mut self, mut body: MirrorBody) -> Result<(), Fault> {
        body.is_steered = body.owner == self.member && body.attached.is_none();
        if !body.is_steered {
            (body.pending, body.prediction) = Default::default();
        }
        body.local = self.world.add(&body.local_def())?;
        self.world.set_data(body.local, &body.data)?;
        self.note_change(&body);
        self.followers.extend(body.attached.map(|_| body.handle()));
        self.bodies.add(body);
        Ok(())
    }

    fn remove(&mut self, handle: Handle) -> Result<Option<MirrorBody>, Fault> {
        self.followers.remove(&handle);
        let Some(body) = self.bodies.remove(&handle) else { return Ok(None) };
        self.note_change(&body);
        self.world.remove(body.local)?;
        Ok(Some(body))
    }

    fn note_change(&mut self, body: &MirrorBody) {
        self.is_drawn = false;
        if body.is_predicted(self.bodies.blocking) {
            self.staleness = Staleness::Bodies;
        } else if body.attached.is_some() {
            self.staleness = self.staleness.max(Staleness::States);
        }
    }
}

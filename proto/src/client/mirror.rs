//! The client's copy of what it can see, in a world of the core's, where it predicts its own moves.

use std::collections::{BTreeMap, BTreeSet};

use carom_core::{BodyDef, BodyState, ChunkId, Handle, Move, Pose, Report, Response, Settings, StaticId, World};

use super::Tick;
use super::mirror_body::{MirrorBody, News, Predicted, Source};
use crate::wire::{Batch, BodyInfo, MemberId, Section, State, Update, WorldSettings};
use crate::{Code, Fault, Stage};

/// The mirror's world is stepped this often, in batches, only so that it tidies its indexes.
const BATCHES_PER_STEP: u64 = 64;

/// The level as it is now, and the bodies in sight.
#[derive(Debug)]
pub struct Mirror {
    stage: Stage,
    world: World,
    member: MemberId,
    bodies: BTreeMap<Handle, MirrorBody>,
    /// The server's handle for each slot of `world`.
    by_slot: Vec<Handle>,
    /// The bodies that are attached to another.
    followers: BTreeSet<Handle>,
    corrections: u64,
}

impl Mirror {
    /// The level as it was delivered, with its markers.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// A world to query without asking the server. The client's own bodies are where they are predicted to be, and the
    /// others where they were last heard of. Its handles are its own: see [`from_world`](Self::from_world).
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The body that has this handle in [`world`](Self::world).
    pub fn from_world(&self, local: Handle) -> Option<&MirrorBody> {
        self.body(*self.by_slot.get(local.slot() as usize)?).filter(|body| body.local == local)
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

    pub(super) fn new(stage: Stage, settings: &WorldSettings, member: MemberId) -> Result<Self, Fault> {
        // It finds no contacts of its own: those are the server's to tell.
        let settings = Settings::from(*settings).history(0).max_contacts(1).report(Report::MINIMAL);
        let world = World::new(stage.level().clone(), settings.max_bodies(carom_core::limits::MAX_BODIES))?;
        let (bodies, by_slot, followers) = Default::default();
        Ok(Self { stage, world, member, bodies, by_slot, followers, corrections: 0 })
    }

    /// Moves to a new world. The bodies stay until the resync that follows says which of them remain.
    pub(super) fn rebuild(&mut self, stage: Stage, settings: &WorldSettings) -> Result<(), Fault> {
        let old = std::mem::replace(self, Self::new(stage, settings, self.member)?);
        self.corrections = old.corrections;
        old.bodies.into_values().try_for_each(|body| self.insert(body))
    }

    /// Takes up a new connection, whose batches are numbered anew.
    pub(super) fn restart(&mut self, member: MemberId, resumed: bool) {
        self.member = member;
        for body in self.bodies.values_mut() {
            body.batch = 0;
            if !resumed {
                (body.owner, body.pending) = Default::default();
            }
        }
    }

    pub(super) fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub(super) fn corrections(&self) -> u64 {
        self.corrections
    }

    /// Makes one of the client's own moves. Gives the body's count of teleports, and where it ends.
    pub(super) fn predict(&mut self, handle: Handle, number: u64, motion: Move) -> Result<(u32, BodyState), Fault> {
        let body = self.bodies.get_mut(&handle).ok_or(carom_core::Error::StaleHandle(handle))?;
        if body.owner != self.member || body.attached.is_some() {
            let problem = if body.owner == self.member { "follows another body" } else { "is not this client's" };
            return Err(Fault::new(Code::Forbidden, format!("body {handle} {problem}")));
        }
        let end = try_move(&mut self.world, body.local, handle, motion)?;
        body.pending.push_back(Predicted { number, motion, end });
        body.steered = Some(end.pose());
        let warps = body.warps;
        self.place_followers()?;
        Ok((warps, end))
    }

    pub(super) fn apply_spawn(&mut self, info: &BodyInfo, sections: &[Section]) -> Result<(), Fault> {
        let source = Source { batch: 0, tick: 0, applied: 0, is_reliable: true };
        self.apply_infos(std::slice::from_ref(info), sections, source)?;
        self.place_followers()
    }

    pub(super) fn apply_update(&mut self, update: &Update) -> Result<(), Fault> {
        let source = Source { batch: update.batch, tick: update.tick, applied: update.applied, is_reliable: false };
        update.states.iter().try_for_each(|state| self.apply_state(state, source))?;
        self.place_followers()
    }

    pub(super) fn apply_batch(&mut self, batch: &Batch, sections: &[Section], tick: &mut Tick) -> Result<(), Fault> {
        self.apply_level_changes(batch)?;
        tick.appeared = batch.appeared.iter().map(|info| info.state.body.into()).collect();
        tick.gone = batch.gone.iter().map(|&body| body.into()).collect();
        if batch.resync {
            let listed: BTreeSet<_> = tick.appeared.iter().collect();
            tick.gone.extend(self.bodies.keys().filter(|body| !listed.contains(body)));
        }
        tick.gone.iter().try_for_each(|&body| self.remove(body).map(drop))?;

        let source = Source { batch: batch.number, tick: batch.tick, applied: batch.applied, is_reliable: true };
        self.apply_infos(&batch.appeared, sections, source)?;
        batch.settled.iter().try_for_each(|state| self.apply_state(state, source))?;
        let moved =
            self.bodies.values_mut().filter_map(|body| std::mem::take(&mut body.has_moved).then_some(body.confirmed));
        tick.moved = moved.collect();
        if batch.number.is_multiple_of(BATCHES_PER_STEP) {
            self.world.step();
        }
        self.place_followers()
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
        infos.iter().zip(defs).try_for_each(|(info, def)| self.apply_info(info, def, source))
    }

    fn apply_info(&mut self, info: &BodyInfo, def: BodyDef, source: Source) -> Result<(), Fault> {
        let mut body =
            self.remove(info.state.body.into())?.unwrap_or_else(|| MirrorBody::new(def.clone(), &info.state, source));
        (body.confirmed.user, body.def, body.owner) = (def.user, def, info.owner);
        body.attached = info.attached.map(|attached| (attached.parent.into(), attached.offset.into()));
        self.corrections += u64::from(body.confirm(&info.state, source) == News::Mispredicted);
        self.insert(body)
    }

    fn apply_state(&mut self, state: &State, source: Source) -> Result<(), Fault> {
        let Some(body) = self.bodies.get_mut(&state.body.into()) else { return Ok(()) };
        let news = body.confirm(state, source);
        self.corrections += u64::from(news == News::Mispredicted);
        if news == News::Nothing { Ok(()) } else { replay(&mut self.world, body, self.member) }
    }

    fn insert(&mut self, mut body: MirrorBody) -> Result<(), Fault> {
        let mut def = body.def.clone();
        // Only the server flies balls.
        if def.response == Response::Ball {
            def.response = Response::Pass;
        }
        body.local = self.world.add(&def)?;
        replay(&mut self.world, &mut body, self.member)?;

        let slot = body.local.slot() as usize;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), Handle::NONE);
        self.by_slot[slot] = body.handle();
        self.followers.extend(body.attached.map(|_| body.handle()));
        self.bodies.insert(body.handle(), body);
        Ok(())
    }

    fn remove(&mut self, handle: Handle) -> Result<Option<MirrorBody>, Fault> {
        self.followers.remove(&handle);
        let body = self.bodies.remove(&handle);
        body.as_ref().map(|body| self.world.remove(body.local)).transpose()?;
        Ok(body)
    }

    /// Puts the bodies that hang from the client's own where those are predicted to be.
    fn place_followers(&mut self) -> Result<(), Fault> {
        for &follower in &self.followers {
            let steered = self.steered_pose(follower, carom_core::limits::MAX_ATTACH_DEPTH);
            let Some(body) = self.bodies.get_mut(&follower) else { continue };
            body.steered = steered;
            // A follower may hang past the edge of the world, where the server has it stop.
            if steered.is_none_or(|pose| self.world.place_pose(body.local, pose).is_err()) {
                self.world.place_pose(body.local, body.confirmed.pose())?;
            }
        }
        Ok(())
    }

    fn steered_pose(&self, handle: Handle, depth: usize) -> Option<Pose> {
        let body = self.bodies.get(&handle)?;
        let Some((parent, offset)) = body.attached else { return body.steered };
        let parent = self.steered_pose(parent, depth.checked_sub(1)?)?;
        Some(Pose::new(parent.apply(offset.at), parent.angle + offset.angle))
    }
}

/// Puts a body where the server had it, and makes again the moves that the server has yet to answer for.
fn replay(world: &mut World, body: &mut MirrorBody, member: MemberId) -> Result<(), Fault> {
    world.place_pose(body.local, body.confirmed.pose())?;
    for predicted in &mut body.pending {
        predicted.end = try_move(world, body.local, body.confirmed.body, predicted.motion)?;
    }
    body.steered = (body.owner == member).then(|| body.predicted().pose());
    Ok(())
}

/// Makes a move at once, with the code that the server's step will run.
fn try_move(world: &mut World, local: Handle, handle: Handle, motion: Move) -> Result<BodyState, Fault> {
    let end = world.try_move(local, motion, &mut Vec::new())?;
    world.place_pose(local, end.pose())?;
    Ok(BodyState { body: handle, ..end })
}
impl Mirror {
    /** TEMP */
    pub fn footing(&self, _: Handle) -> Option<crate::wire::Footing> {
        None
    }
}

//! Prediction in the server's time: the client's own bodies and the solids in sight go through the server's own steps.

use carom_core::{BodyState, Flags, Handle, Move, Pose, Response, Vec2, World};

use super::bodies::Bodies;
use super::mirror_body::MirrorBody;
use super::poses::difference;
use super::support::Support;
use crate::fall::{Ascent, Fall};
use crate::wire::{FallArc, Footing, Ground, Target};

/// Among moving solids, an error of this many world units is rounding, and no correction.
const ROUNDING: f32 = 0.01;
/// The most ticks that are stepped in one go. Only an outage leaves more to do, and then the earlier ones are skipped.
const MOST_TICKS: u64 = 256;

/// One of the client's own bodies.
#[derive(Debug)]
pub(super) struct Actor {
    pub handle: Handle,
    local: Handle,
    /// Where it was as the last tick began.
    start: Pose,
    start_arc: Option<FallArc>,
    pub state: BodyState,
    arc: Option<FallArc>,
    /// The fall rule's account of the tick that is being stepped.
    ascent: Option<Ascent>,
    /// How far the solids alone took it in the last tick.
    pub carried: Vec2,
    pub support: Option<Support>,
    pub footing: Option<Footing>,
    warps: u32,
}

impl Actor {
    /// Asks for the body's moves in a tick, as the fall rule leaves them.
    fn ask_moves(&mut self, world: &mut World, body: &MirrorBody, fall: Option<&Fall>, tick: u64) {
        let Some((fall, arc)) = fall.zip(self.start_arc).filter(|_| tick > body.confirmed_tick) else {
            return body.moves_in(tick).for_each(|motion| ask(world, self.local, motion));
        };
        let ascent = self.ascent.insert(fall.begin(arc, self.start.at, tick));
        body.moves_in(tick).for_each(|motion| ask(world, self.local, fall.lower(ascent, motion)));
        fall.pull(ascent).into_iter().for_each(|motion| ask(world, self.local, motion));
    }
}

/// How much a prediction was wrong by.
pub(super) struct Correction {
    pub body: Handle,
    /// From where the body is now predicted to be, to where it was. A teleport has none.
    pub error: Option<Pose>,
    /// Whether it is more than rounding.
    pub is_real: bool,
}

/// Its bodies are kept apart from the mirror's, so that a step costs nothing for all else that is in sight.
#[derive(Debug, Default)]
pub(super) struct Predictor {
    /// It has no level, and so its bodies are swapped into the mirror's world to be stepped.
    cast: World,
    pub actors: Vec<Actor>,
    /// Each solid's handle on the server, and in `cast`.
    solids: Vec<(Handle, Handle)>,
    /// The same for the other bodies that block the client's. They are taken to stand still unless they are pushed.
    blockers: Vec<(Handle, Handle)>,
    /// The last tick that has been stepped.
    pub tick: u64,
    pub fall: Option<Fall>,
}

impl Predictor {
    /// The solids in sight that the client does not move itself.
    pub fn solids(&self) -> impl Iterator<Item = Handle> {
        self.solids.iter().map(|&(handle, _)| handle)
    }

    /// Starts again from what the server has confirmed, steps up to `tick`, and says what that changed.
    pub fn replay(&mut self, world: &mut World, bodies: &Bodies, tick: u64, is_recast: bool) -> Vec<Correction> {
        let before: Vec<_> = self.actors.iter().map(|actor| (actor.state, actor.support, actor.warps)).collect();
        if is_recast {
            self.cast = World::default();
        }
        self.on_stage(world, |this, world| {
            if is_recast {
                this.recast(world, bodies);
            }
            for actor in &mut this.actors {
                let body = &bodies[&actor.handle];
                (actor.state, actor.arc) = (body.confirmed, body.arc);
                (actor.carried, actor.warps) = (Vec2::ZERO, body.warps);
            }
            this.tick = this.actors.iter().map(|actor| bodies[&actor.handle].confirmed_tick).fold(tick, u64::min);
            for &(handle, local) in &this.solids {
                place(world, local, bodies.solid_pose(&bodies[&handle], this.tick as f64));
            }
            for &(handle, local) in &this.blockers {
                place(world, local, bodies[&handle].confirmed.pose());
            }
            this.step_until(world, bodies, tick);
        });
        let rounding = if self.has_moving_solids(bodies) { ROUNDING * world.settings().unit } else { 0.0 };
        let compare = |(old, support, warps): (BodyState, Option<Support>, u32)| {
            let new = self.actor(old.body)?;
            // A rider is compared with what carries it, whose own errors are smoothed by themselves.
            let lift = support.and_then(|on| Some(on.shift(bodies.solid_pose(bodies.get(&on.solid)?, tick as f64))));
            let error = difference(Pose::new(old.at + lift.unwrap_or_default(), old.angle), new.state.pose());
            let is_real = warps == new.warps && (error.at.length() > rounding || error.angle != 0.0);
            Some(Correction { body: old.body, error: (warps == new.warps).then_some(error), is_real })
        };
        before.into_iter().filter_map(compare).collect()
    }

    /// Steps on to a later tick.
    pub fn advance(&mut self, world: &mut World, bodies: &Bodies, tick: u64) {
        self.on_stage(world, |this, world| this.step_until(world, bodies, tick));
    }

    /// Makes the last tick again, after a move has been added to it.
    pub fn repeat(&mut self, world: &mut World, bodies: &Bodies) {
        self.on_stage(world, |this, world| {
            this.step(world, bodies, Moves::Made);
            this.find_supports(world, bodies);
        });
    }

    pub fn actor(&self, handle: Handle) -> Option<&Actor> {
        self.actors.binary_search_by_key(&handle, |actor| actor.handle).ok().map(|index| &self.actors[index])
    }

    fn on_stage(&mut self, world: &mut World, act: impl FnOnce(&mut Self, &mut World)) {
        world.swap_bodies(&mut self.cast);
        act(self, world);
        world.swap_bodies(&mut self.cast);
    }

    /// Bodies are added in the order of the server's slots, by which the core breaks ties.
    fn recast(&mut self, world: &mut World, bodies: &Bodies) {
        self.actors.clear();
        self.solids.clear();
        self.blockers.clear();
        for body in bodies.values().filter(|body| body.is_predicted(bodies.blocking)) {
            // The mirror's own world has taken this definition already.
            let (handle, Ok(local)) = (body.handle(), world.add(&body.local_def())) else { continue };
            if body.is_steered {
                let (start, state, warps) = (body.confirmed.pose(), body.confirmed, body.warps);
                let (start_arc, arc, ascent, carried, support, footing) = Default::default();
                self.actors.push(Actor {
                    handle,
                    local,
                    start,
                    start_arc,
                    state,
                    arc,
                    ascent,
                    carried,
                    support,
                    footing,
                    warps,
                });
            } else if body.def.response == Response::Solid {
                self.solids.push((handle, local));
            } else {
                self.blockers.push((handle, local));
            }
        }
    }

    pub fn has_moving_solids(&self, bodies: &Bodies) -> bool {
        self.solids().filter_map(|solid| bodies.get(&solid)).any(|solid| bodies.is_moving(solid))
    }

    fn step_until(&mut self, world: &mut World, bodies: &Bodies, last: u64) {
        self.tick = self.tick.max(last.saturating_sub(if self.actors.is_empty() { 0 } else { MOST_TICKS }));
        while self.tick < last {
            self.tick += 1;
            for actor in &mut self.actors {
                (actor.start, actor.start_arc, actor.carried) = (actor.state.pose(), actor.arc, Vec2::ZERO);
            }
            if self.tick == last && self.has_moving_solids(bodies) {
                self.step(world, bodies, Moves::Withheld);
                self.actors.iter_mut().for_each(|actor| actor.carried = actor.state.at - actor.start.at);
            }
            self.step(world, bodies, Moves::Made);
        }
        self.find_supports(world, bodies);
    }

    /// Takes the actors from their `start` through the present tick.
    fn step(&mut self, world: &mut World, bodies: &Bodies, moves: Moves) {
        let tick = self.tick;
        for &(handle, local) in &self.solids {
            let solid = &bodies[&handle];
            if bodies.is_moving(solid) {
                let [from, to] = [tick - 1, tick].map(|time| bodies.solid_pose(solid, time as f64));
                let Pose { at, angle } = difference(to, from);
                place(world, local, from);
                if to != from {
                    ask(world, local, Move::new(at).turn(angle));
                }
            }
        }
        for actor in &mut self.actors {
            place(world, actor.local, actor.start);
            if moves == Moves::Made {
                actor.ask_moves(world, &bodies[&actor.handle], self.fall.as_ref(), tick);
            }
        }
        world.step();
        for actor in &mut self.actors {
            let body = &bodies[&actor.handle];
            if let (true, Ok(stepped)) = (tick > body.confirmed_tick, world.body(actor.local)) {
                actor.state = predicted_state(body, stepped);
                if let Some((fall, ascent)) = self.fall.as_ref().zip(actor.ascent.take()) {
                    actor.arc = Some(fall.end(ascent, world, actor.local));
                }
            }
        }
    }

    fn find_supports(&mut self, world: &World, bodies: &Bodies) {
        let time = self.tick as f64;
        // One that is still may be about to move.
        let solids = self.solids.iter().map(|(handle, _)| &bodies[handle]);
        for actor in &mut self.actors {
            let body = (&bodies[&actor.handle].def, actor.state.pose());
            actor.support = solids.clone().find_map(|solid| {
                let stroke = [time - 1.0, time].map(|time| bodies.solid_pose(solid, time));
                Support::find(body, solid, stroke, world.settings())
            });
        }
        for rank in 0..self.actors.len() {
            self.actors[rank].footing = self.footing(world, &self.actors[rank]);
        }
    }

    fn footing(&self, world: &World, actor: &Actor) -> Option<Footing> {
        let mut footing = Footing::of(world, actor.local).ok()?;
        if let Some(Ground { b: Target::Body { body, .. }, .. }) = &mut footing.ground {
            let actors = self.actors.iter().map(|actor| (actor.handle, actor.local));
            let mut all = self.solids.iter().chain(&self.blockers).copied().chain(actors);
            *body = all.find(|&(_, local)| local == Handle::from(*body))?.0.into();
        }
        // As with the flag, a tick in which the game made no move keeps the last move's wall.
        let wall_normal = footing.wall_normal.or(actor.footing.and_then(|last| last.wall_normal));
        Some(Footing { wall_normal: wall_normal.filter(|_| actor.state.flags.wall()), ..footing })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Moves {
    Made,
    Withheld,
}

/// A game's frames are not the server's ticks, so what a body bumped into is that of its last move, not of the tick.
fn predicted_state(body: &MirrorBody, stepped: BodyState) -> BodyState {
    const BUMPS: u32 = Flags::WALL.0 | Flags::CEILING.0;
    if body.def.response == Response::Ball && body.pending.is_empty() {
        return body.confirmed;
    }
    let bumps = body.pending.back().map_or(body.confirmed.flags.0 & !Flags::GROUNDED.0, |last| last.flags.0 & BUMPS);
    BodyState { at: stepped.at, angle: stepped.angle, flags: Flags(stepped.flags.0 & !BUMPS | bumps), ..body.confirmed }
}

/// A guess may lie past the edge of the world, and then the body stays where it is.
pub(super) fn place(world: &mut World, body: Handle, pose: Pose) {
    if world.pose(body) != Ok(pose) {
        let _ = world.place_pose(body, pose);
    }
}

fn ask(world: &mut World, body: Handle, motion: Move) {
    // The same goes for a guessed move. The client's own were checked as they were made.
    let _ = world.move_by(body, motion);
}

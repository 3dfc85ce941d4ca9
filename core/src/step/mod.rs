//! One step: solid bodies move, then the rest, then balls; then the contacts are brought up to date.

mod body_contacts;
mod contacts;
mod level_contacts;

use alloc::vec::Vec;

pub(crate) use contacts::Contacts;
use contacts::{ContactScratch, Ledger};

use crate::body::{Bodies, Marks, Queued, Response};
use crate::broad::PairFinder;
use crate::events::{BodyState, Flags, Records};
use crate::math::{Aabb, Pose, Vec2};
use crate::motion::{
    Bullets, Flight, Knot, Log, Mover, Path, Paths, TimedHit, is_grounded, is_inside_a_solid, rounded,
};
use crate::profile::{Clock, Phase, Stopwatch, bytes};
use crate::scene::Scene;
use crate::state::{Fixed, State};

/// The broad phase may always list this many pairs, however low the contact limit is.
const LEAST_PAIR_BUDGET: usize = 1 << 16;

/// Memory that steps keep from one to the next. No result depends on what it holds.
#[derive(Debug)]
pub(crate) struct Scratch {
    pub finder: PairFinder,
    paths: Paths,
    /// The knots of the body that is moving.
    trail: Vec<Knot>,
    hits: Vec<TimedHit>,
    near: Vec<u32>,
    were_crushed: Vec<u32>,
    flight: Flight,
    bullets: Bullets,
    contacts: ContactScratch,
    /// The last step left enters waiting, so bodies that have not changed must be looked at too.
    saturated: bool,
}

impl Scratch {
    pub fn new() -> Self {
        Self {
            finder: PairFinder::new(),
            paths: Paths::default(),
            trail: Vec::new(),
            hits: Vec::new(),
            near: Vec::new(),
            were_crushed: Vec::new(),
            flight: Flight::default(),
            bullets: Bullets::default(),
            contacts: ContactScratch::default(),
            saturated: false,
        }
    }

    pub fn memory(&self) -> usize {
        let lists = bytes(&self.trail) + bytes(&self.hits) + bytes(&self.near) + bytes(&self.were_crushed);
        lists
            + self.finder.memory()
            + self.paths.memory()
            + self.flight.memory()
            + self.bullets.memory()
            + self.contacts.memory()
    }
}

pub(crate) struct Step<'a> {
    pub fixed: &'a Fixed,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub records: &'a mut Records,
}

impl Step<'_> {
    pub fn run(mut self, clock: Option<&Clock>) {
        let mut watch = Stopwatch::start(clock);
        self.begin();
        let solids = self.move_solids();
        watch.lap(Phase::Solids, solids);
        watch.lap(Phase::Moves, self.move_others(solids > 0));
        watch.lap(Phase::Balls, self.fly_balls());
        watch.lap(Phase::Pairs, self.find_pairs());
        watch.lap(Phase::Contacts, self.update_contacts());
        watch.lap(Phase::Report, self.finish());
        self.records.profile = watch.profile;
    }

    fn begin(&mut self) {
        let (State { tick, bodies, moves, edited, .. }, scratch) = (&mut *self.state, &mut *self.scratch);
        *tick += 1;
        self.records.restart(*tick);
        bodies.begin_step();
        moves.sort();
        scratch.paths.clear();
        scratch.hits.clear();
        scratch.were_crushed.clear();
        scratch.were_crushed.extend(Marks::CRUSHED.slots(&bodies.marks));
        scratch.were_crushed.iter().for_each(|&slot| bodies.marks[slot as usize].set(Marks::CRUSHED, false));

        let stirred = if scratch.saturated { Aabb::EVERYWHERE } else { *edited };
        if !stirred.is_empty() {
            bodies.mark_within(&stirred, Marks::CHANGED);
        }
        *edited = Aabb::EMPTY;
    }

    fn move_solids(&mut self) -> usize {
        let mut count = 0;
        if self.state.bodies.has_solids() {
            let moves = core::mem::take(&mut self.state.moves);
            for moves in moves.by_body() {
                if self.state.bodies.has(moves[0].slot, Marks::SOLID) {
                    count += usize::from(self.move_body(moves[0].slot, moves, false));
                }
            }
            self.state.moves = moves;
            self.state.bodies.index_solids(self.scratch.finder.scratch());
        }
        count
    }

    fn move_others(&mut self, solids_moved: bool) -> usize {
        let (mut moves, mut count) = (core::mem::take(&mut self.state.moves), 0);
        let mut asked = moves.by_body().peekable();
        if solids_moved {
            // Any body may be pushed, whether or not it was asked to move.
            for slot in 0..self.state.bodies.marks.len() as u32 {
                let own = asked.next_if(|moves| moves[0].slot == slot).unwrap_or_default();
                if self.state.bodies.is_alive(slot) && !self.state.bodies.has(slot, Marks::SOLID) {
                    count += usize::from(self.move_body(slot, own, true));
                }
            }
        } else {
            count = asked.by_ref().filter(|moves| self.move_body(moves[0].slot, moves, false)).count();
        }
        drop(asked);
        moves.clear();
        self.state.moves = moves;
        count
    }

    /// Takes one body through what solids do to it and then through its own moves. Says whether there was anything to do.
    fn move_body(&mut self, slot: u32, moves: &[Queued], solids_moved: bool) -> bool {
        let Scratch { paths, trail, hits, near, bullets, .. } = &mut *self.scratch;
        let scene = self.state.scene(self.fixed);
        let body = scene.bodies.get(slot);
        let mut near_a_solid = false;
        if solids_moved && body.is_blocked() && body.response != Response::Ball {
            let margin = 2.0 * scene.tolerance(scene.bodies.at(slot).wide()).ground as f32;
            let area = scene.bodies.bounds()[slot as usize].grown(Vec2::new(margin, margin));
            scene.bodies.visit_solids(&area, |solid| near_a_solid |= scene.bodies.has(solid, Marks::SWEPT));
        }
        if !near_a_solid && moves.is_empty() {
            return false;
        }

        trail.clear();
        let log = Log { knots: trail, hits: self.fixed.settings.report.hits.then_some(hits), flags: Flags::default() };
        let mut mover = Mover::new(&scene, slot, scene.bodies.pose(slot), log);
        if !(near_a_solid && mover.yield_to_solids(paths, near)) && moves.is_empty() {
            return false;
        }
        let (pushes, is_bullet) = (mover.log.knots.len(), body.stop_at != 0 && !moves.is_empty());
        mover.run(moves.iter().map(|queued| queued.motion));
        if is_bullet {
            bullets.fire(slot, moves.len());
        }
        let (end, flags, known) = (mover.pose, mover.log.flags, mover.known);
        // A bullet may be stopped anywhere on its path, so that must be the one that was checked against the walls.
        if pushes == 0 || is_bullet {
            paths.knots.extend_from_slice(trail);
        } else {
            let (pushed, own) = trail.split_at(pushes);
            let still = [Knot::new(0.0, end)];
            paths.overlay(Path(pushed), Path(if own.is_empty() { &still } else { own }));
        }
        paths.finish(&mut self.state.bodies, slot, end);
        paths.note(slot, known);
        self.state.bodies.mark(slot, Marks(flags.0 as u16));
        true
    }

    fn fly_balls(&mut self) -> usize {
        let Scratch { finder, paths, hits, flight, .. } = &mut *self.scratch;
        let (settings, simd) = (&self.fixed.settings, finder.simd);
        let hits = settings.report.hits.then_some(hits);
        let count = flight.fly(&self.state.scene(self.fixed), settings, paths, (simd, finder.scratch()), hits);
        flight.land(&mut self.state.bodies, paths);
        count
    }

    fn find_pairs(&mut self) -> usize {
        let (State { bodies, contacts, .. }, finder) = (&*self.state, &mut self.scratch.finder);
        let budget = (self.fixed.settings.max_contacts as usize).max(LEAST_PAIR_BUDGET);
        let changed = Marks::CHANGED.slots(&bodies.marks);
        if changed.clone().next().is_some() && !finder.update(bodies.bounds(), changed, budget) {
            let wanted = |a, b| bodies.interact(a, b);
            self.records.saturated = !finder.update_crowd(bodies.marks.len(), contacts.pairs(), budget, wanted);
        }
        finder.pairs().len()
    }

    fn update_contacts(&mut self) -> usize {
        let Scratch { finder, paths, hits, bullets, contacts: scratch, .. } = &mut *self.scratch;
        let State { bodies, edits, switches, contacts, .. } = &mut *self.state;
        let settings = &self.fixed.settings;
        let round = |bodies: &Bodies, slot, knot| rounded(&self.fixed.scene(bodies, edits, switches), slot, knot);
        bullets.stop(bodies, paths, finder.pairs(), settings.unit.into(), hits, round);
        if !paths.knots.is_empty() {
            bodies.tighten_bounds();
        }
        let room = (settings.max_contacts as usize).saturating_sub(contacts.len());
        let mut ledger = Ledger { records: self.records, report: settings.report, room };
        contacts.update(&self.fixed.scene(bodies, edits, switches), paths, finder.pairs(), scratch, &mut ledger);
        contacts.len()
    }

    fn finish(&mut self) -> usize {
        let report = self.fixed.settings.report;
        self.state.bodies.index_solids(self.scratch.finder.scratch());
        for &slot in &self.scratch.were_crushed {
            let still = is_inside_a_solid(&self.state.scene(self.fixed), slot);
            self.state.bodies.mark(slot, if still { Marks::MOVED | Marks::CRUSHED } else { Marks::MOVED });
        }
        if report.hits {
            self.records.hits.extend(self.scratch.hits.iter().map(|timed| timed.hit));
        }
        if report.moved {
            let scene = self.state.scene(self.fixed);
            let state = |slot| state_now(&scene, slot, self.scratch.paths.known(scene.bodies, slot).grounded);
            self.records.moved.extend(Marks::MOVED.slots(&scene.bodies.marks).map(state));
        }
        self.state.history.record(&self.state.bodies, self.fixed.settings.history);
        self.state.bodies.end_step();
        self.scratch.saturated = self.records.saturated;
        self.records.moved.len()
    }
}

/// The state of a body where it is.
#[inline]
pub(crate) fn state_now(scene: &Scene<'_>, slot: u32, grounded: Option<bool>) -> BodyState {
    let flags = Flags(scene.bodies.marks[slot as usize].only(Marks::FLAGS).0.into());
    state_at(scene, slot, scene.bodies.pose(slot), flags, grounded)
}

/// The state of a body if it were at `pose`. Unless it is known, grounded is worked out from the place.
#[inline]
pub(crate) fn state_at(
    scene: &Scene<'_>,
    slot: u32,
    pose: Pose,
    mut flags: Flags,
    grounded: Option<bool>,
) -> BodyState {
    let bodies: &Bodies = scene.bodies;
    let (body, Pose { at, angle }) = (bodies.get(slot), pose);
    let (velocity, spin) = (body.extra().ball.velocity, body.extra().ball.spin);
    flags.set(Flags::GROUNDED, grounded.unwrap_or_else(|| is_grounded(scene, body, pose)));
    BodyState { body: bodies.handle(slot), user: body.user, at, angle, flags, velocity, spin, reserved: 0 }
}

//! One step: solid bodies move, then the rest, then balls; then the contacts are brought up to date.

mod arrivals;
mod body_contacts;
mod contacts;
mod crowding;
mod event_writer;
mod evidence;
mod level_contacts;
mod meeting;
mod moves;
mod plans;

use alloc::vec::Vec;

use contacts::ContactScratch;
pub(crate) use contacts::Contacts;
use crowding::{Crowding, Masks};
use evidence::Evidence;
use moves::{Moves, Setting, Whom};

use crate::body::{Bodies, Marks};
use crate::broad::PairFinder;
use crate::buffer::{bytes, set_len};
use crate::crew::{Crew, side_by_side};
use crate::events::{BodyState, Flags, Records};
use crate::math::{Aabb, Pose, Vec2};
use crate::motion::{Bullets, Flight, Paths, conveyance, is_grounded, is_inside_a_solid, rounded};
use crate::profile::{Clock, Phase, Stopwatch};
use crate::scene::Scene;
use crate::state::{Fixed, State};

/// The broad phase may always list this many pairs, however low the contact limit is.
const LEAST_PAIR_BUDGET: usize = 1 << 16;
/// The fewest slots that are worth a thread, to write their `moved` records.
const LEAST_REPORTS_EACH: usize = 4096;

/// Memory that steps keep from one to the next. No result depends on what it holds.
#[derive(Debug)]
pub(crate) struct Scratch {
    pub finder: PairFinder,
    paths: Paths,
    moves: Moves,
    were_crushed: Vec<u32>,
    conveyed: Vec<(u32, Vec2)>,
    crowding: Crowding,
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
            moves: Moves::default(),
            were_crushed: Vec::new(),
            conveyed: Vec::new(),
            crowding: Crowding::default(),
            flight: Flight::default(),
            bullets: Bullets::default(),
            contacts: ContactScratch::default(),
            saturated: false,
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.were_crushed)
            + bytes(&self.conveyed)
            + self.crowding.memory()
            + self.moves.memory()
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
    pub crew: Crew,
}

impl Step<'_> {
    pub fn run(mut self, clock: Option<&Clock>) {
        let mut watch = Stopwatch::start(clock);
        self.begin();
        self.convey();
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
        let (State { tick, bodies, moves, followers, edited, contacts, .. }, scratch) =
            (&mut *self.state, &mut *self.scratch);
        *tick += 1;
        self.records.restart(*tick, if self.fixed.settings.report.stays { contacts.len() } else { 0 });
        bodies.begin_step();
        followers.advance(bodies, moves);
        moves.sort();
        scratch.paths.clear();
        scratch.paths.swings.take_moves(bodies, moves);
        scratch.were_crushed.clear();
        scratch.were_crushed.extend(Marks::CRUSHED.slots(&bodies.marks));
        scratch.were_crushed.iter().for_each(|&slot| bodies.marks[slot as usize].set(Marks::CRUSHED, false));

        let stirred = if scratch.saturated { Aabb::EVERYWHERE } else { *edited };
        if !stirred.is_empty() {
            bodies.mark_within(&stirred, Marks::CHANGED);
        }
        *edited = Aabb::EMPTY;
    }

    /// Adds the pull of a conveyor to the move of each body that stands on one.
    fn convey(&mut self) {
        let (scene, rate, conveyed) =
            (self.state.scene(self.fixed), self.fixed.settings.rate, &mut self.scratch.conveyed);
        if scene.effects().conveys {
            conveyed.extend(scene.bodies.living().filter_map(|slot| Some((slot, conveyance(&scene, slot, rate)?))));
            conveyed.iter().for_each(|&(slot, _)| self.state.bodies.mark(slot, Marks::ASKED));
            self.state.moves.amend(conveyed.drain(..));
        }
    }

    fn move_solids(&mut self) -> usize {
        if !self.state.bodies.has_solids() {
            return 0;
        }
        let count = self.move_bodies(Whom::Solids) + self.scratch.paths.swing(&mut self.state.bodies, true);
        self.state.bodies.index_solids(self.scratch.finder.scratch());
        count
    }

    fn move_others(&mut self, solids_moved: bool) -> usize {
        let count = self.move_bodies(if solids_moved { Whom::Anyone } else { Whom::Asked });
        let count = count + self.scratch.paths.swing(&mut self.state.bodies, false);
        let Scratch { finder, paths, crowding, .. } = &mut *self.scratch;
        let masks = Masks::of(&self.state.bodies);
        if self.state.bodies.has_crowding() {
            crowding.run(
                (self.fixed, self.state, paths),
                masks,
                &mut self.records.hits,
                (finder.simd(), finder.scratch()),
            );
        }
        self.note_strokes(masks.blocking);
        self.state.moves.clear();
        count
    }

    /// Keeps how far each body has moved that another can stand on: a solid one, or one on these layers.
    fn note_strokes(&mut self, blocking: u32) {
        let (bodies, paths) = (&mut self.state.bodies, &self.scratch.paths);
        let mut strokes = core::mem::take(&mut bodies.last_step.strokes);
        strokes.clear();
        if blocking != 0 || bodies.has_solids() {
            let can_carry = |&slot: &u32| {
                bodies.has(slot, Marks::SOLID) || (blocking != 0 && bodies.filter(slot).layer & blocking != 0)
            };
            let slots = if blocking == 0 { Marks::SOLID } else { Marks::SWEPT }.slots(&bodies.marks);
            strokes.extend(slots.filter(|&slot| bodies.has(slot, Marks::SWEPT)).filter(can_carry).map(|slot| {
                let (start, end) = (paths.of(slot).0[0], paths.of(slot).end());
                (
                    bodies.handle(slot),
                    Pose::new((end.at - start.at).limited().narrow(), (end.angle - start.angle) as f32),
                )
            }));
        }
        bodies.last_step.strokes = strokes;
    }

    fn move_bodies(&mut self, whom: Whom) -> usize {
        if self.state.moves.is_empty() && whom != Whom::Anyone {
            return 0;
        }
        let Scratch { finder, moves, paths, bullets, .. } = &mut *self.scratch;
        let (scene, reports_hits) = (self.state.scene(self.fixed), self.fixed.settings.report.hits);
        moves.make(
            self.crew,
            &Setting { scene, queue: &self.state.moves, whom, reports_hits, simd: finder.simd() },
            paths,
            &mut self.records.hits,
        );
        moves.arrive(&mut self.state.bodies, paths, bullets)
    }

    fn fly_balls(&mut self) -> usize {
        let Scratch { finder, paths, flight, .. } = &mut *self.scratch;
        let (settings, simd) = (&self.fixed.settings, finder.simd());
        let hits = settings.report.hits.then_some(&mut self.records.hits);
        let count = flight.fly(
            &self.state.scene(self.fixed),
            (settings, self.state.gravity.unwrap_or(settings.gravity)),
            paths,
            (simd, finder.scratch()),
            hits,
        );
        flight.land(&mut self.state.bodies, paths);
        count
    }

    fn find_pairs(&mut self) -> usize {
        let (State { bodies, contacts, .. }, finder) = (&*self.state, &mut self.scratch.finder);
        let budget = (self.fixed.settings.max_contacts as usize).max(LEAST_PAIR_BUDGET);
        if !bodies.any_meet() {
            finder.reset();
        } else if Marks::CHANGED.slots(&bodies.marks).next().is_none() {
            finder.skip();
        } else {
            self.records.saturated = !finder.update(self.crew, bodies, contacts.pairs(), budget);
        }
        finder.pairs().len()
    }

    fn update_contacts(&mut self) -> usize {
        let Scratch { finder, paths, bullets, contacts: scratch, .. } = &mut *self.scratch;
        let State { bodies, edits, contacts, .. } = &mut *self.state;
        let settings = &self.fixed.settings;
        let round = |bodies: &Bodies, slot, keyframe| rounded(&self.fixed.scene(bodies, edits), slot, keyframe);
        bullets.stop(bodies, paths, finder.pairs(), settings.unit.into(), &mut self.records.hits, round);
        if !paths.is_empty() {
            bodies.tighten_bounds(self.crew);
        }
        let scene = self.fixed.scene(bodies, edits);
        let evidence = Evidence { scene, paths, near: finder.pairs(), near_is_whole: finder.is_whole(), settings };
        contacts.update(self.crew, &evidence, scratch, self.records);
        contacts.len()
    }

    fn finish(&mut self) -> usize {
        self.state.bodies.index_solids(self.scratch.finder.scratch());
        for &slot in &self.scratch.were_crushed {
            let still = is_inside_a_solid(&self.state.scene(self.fixed), slot);
            self.state.bodies.mark(slot, if still { Marks::MOVED | Marks::CRUSHED } else { Marks::MOVED });
        }
        if !self.fixed.settings.report.hits {
            // Bullets have added their targets regardless.
            self.records.hits.clear();
        }
        if self.fixed.settings.report.moved {
            self.report_moved();
        } else {
            self.records.moved.clear();
        }
        self.state.history.record(&mut self.state.bodies, self.fixed.settings.history);
        self.state.bodies.end_step();
        self.scratch.saturated = self.records.saturated;
        self.records.moved.len()
    }

    /// Counting first lets each thread write its records in their place.
    fn report_moved(&mut self) {
        let (scene, paths) = (self.state.scene(self.fixed), &self.scratch.paths);
        let marks = &scene.bodies.marks;
        set_len(&mut self.records.moved, Marks::MOVED.count(marks));
        let (mut left, runs) = (&mut self.records.moved[..], self.crew.sized_for(marks.len(), LEAST_REPORTS_EACH));
        let parts = runs.runs(marks.len()).map(move |slots| {
            let count = if slots.end == marks.len() { left.len() } else { Marks::MOVED.count(&marks[slots.clone()]) };
            (slots, left.split_off_mut(..count).unwrap_or_default())
        });
        side_by_side(parts, &|(slots, records)| {
            for (record, slot) in records.iter_mut().zip(Marks::MOVED.slots_within(marks, slots)) {
                *record = state_now(&scene, slot, paths.known(scene.bodies, slot).grounded);
            }
        });
    }
}

/// The state of a body where it is.
#[inline(always)]
pub(crate) fn state_now(scene: &Scene<'_>, slot: u32, grounded: Option<bool>) -> BodyState {
    let flags = Flags(scene.bodies.marks[slot as usize].only(Marks::FLAGS).0.into());
    state_at(scene, slot, scene.bodies.pose(slot), flags, grounded)
}

/// The state of a body if it were at `pose`. Unless it is known, grounded is worked out from the place.
#[inline(always)]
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
    let grounded = grounded.filter(|&grounded| grounded || !bodies.has(slot, Marks::CROWDS) || body.blocked_by() == 0);
    flags.set(Flags::GROUNDED, grounded.unwrap_or_else(|| is_grounded(scene, body, pose.into())));
    BodyState { body: bodies.handle(slot), user: bodies.tag(slot).user, at, angle, flags, velocity, spin, reserved: 0 }
}

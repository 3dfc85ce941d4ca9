//! Takes bodies through their moves.
//!
//! No body's move depends on another's in the same phase. So all are worked out first, which threads can share, and
//! only then written to the bodies.

use alloc::vec::Vec;
use core::ops::Range;

use crate::SimdLevel;
use crate::body::{Bodies, Marks, MoveQueue, Queued, Response};
use crate::buffer::bytes;
use crate::crew::{Crew, Output};
use crate::events::Flags;
use crate::math::{Pose, Vec2};
use crate::motion::{Bullets, Knot, Known, Log, Mover, Path, Paths, TimedHit, overlay};
use crate::scene::Scene;

/// The fewest moves that are worth a thread.
const LEAST_EACH: usize = 512;

/// How many moves ahead the tiles are fetched.
const LOOKAHEAD: usize = 4;

/// Which bodies a phase moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whom {
    Solids,
    /// The others that were asked to move.
    Asked,
    /// All the others, since any may be pushed by a solid that has moved.
    Anyone,
}

/// Where one body's moves ended.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    slot: u32,
    end: Pose,
    flags: Flags,
    known: Known,
    knots: u32,
    /// How many moves it made, if it is a bullet.
    shots: u32,
}

/// The moves of a run of bodies.
#[derive(Debug, Default)]
struct Run {
    arrivals: Vec<Arrival>,
    knots: Vec<Knot>,
    hits: Vec<TimedHit>,
    /// The knots of a body that was pushed.
    trail: Vec<Knot>,
    near: Vec<u32>,
}

impl Output for Run {
    fn join(&mut self, next: &mut Self) {
        self.arrivals.append(&mut next.arrivals);
        self.knots.append(&mut next.knots);
        self.hits.append(&mut next.hits);
    }
}

/// What every move of a phase reads.
pub(super) struct Setting<'a> {
    pub scene: Scene<'a>,
    pub queue: &'a MoveQueue,
    pub whom: Whom,
    pub reports_hits: bool,
    pub simd: SimdLevel,
}

#[derive(Debug, Default)]
pub(super) struct Moves {
    all: Run,
    spares: Vec<Run>,
}

impl Moves {
    /// Works out the moves, and adds their knots to `paths`. [`arrive`](Self::arrive) writes the outcome.
    pub fn make(&mut self, crew: Crew, setting: &Setting<'_>, paths: &mut Paths) {
        let Setting { scene, queue, whom, .. } = setting;
        let slots = scene.bodies.marks.len();
        let count = if *whom == Whom::Anyone { slots } else { queue.len() };
        let slot_at = |index: usize| match whom {
            Whom::Anyone => index as u32,
            _ => queue.slot_at(index).unwrap_or(slots as u32),
        };
        paths.lend_knots(&mut self.all.knots);
        crew.sized_for(count, LEAST_EACH).gather(count, &mut self.all, &mut self.spares, |part, run| {
            let slots = slot_at(part.start)..slot_at(part.end);
            setting.simd.with_newer_scalars(
                #[inline(always)]
                || run.make(setting, paths, slots),
            );
        });
        paths.return_knots(&mut self.all.knots);
    }

    /// Gives the bodies their paths and places, and says how many there were.
    pub fn arrive(
        &mut self,
        bodies: &mut Bodies,
        paths: &mut Paths,
        bullets: &mut Bullets,
        hits: &mut Vec<TimedHit>,
    ) -> usize {
        let (count, mut knots) = (self.all.arrivals.len(), paths.claim());
        for Arrival { slot, end, flags, known, knots: length, shots } in self.all.arrivals.drain(..) {
            bodies.mark(slot, Marks(flags.0 as u16));
            paths.finish_with(bodies, slot, end, knots.start..knots.start + length, known);
            knots.start += length;

            if shots > 0 {
                bullets.fire(slot, shots);
            }
        }
        hits.append(&mut self.all.hits);
        count
    }

    pub fn memory(&self) -> usize {
        let memory = |Run { arrivals, knots, hits, trail, near }: &Run| {
            bytes(arrivals) + bytes(knots) + bytes(hits) + bytes(trail) + bytes(near)
        };
        self.spares.iter().chain([&self.all]).map(memory).sum()
    }
}

impl Run {
    #[inline(always)]
    fn make(&mut self, setting: &Setting<'_>, solids: &Paths, slots: Range<u32>) {
        let (bodies, asked) = (setting.scene.bodies, setting.queue.by_body(slots.clone()));
        if setting.whom == Whom::Anyone {
            return self.make_among_solids(setting, solids, slots);
        }
        let mut later = setting.queue.slots_from(slots.start).skip(LOOKAHEAD);
        for moves in asked {
            if let (Some(tiles), Some(slot)) = (setting.scene.tiles, later.next()) {
                tiles.prefetch_window(bodies.bounds()[slot as usize].min.wide());
            }
            if bodies.has(moves[0].slot, Marks::SOLID) == (setting.whom == Whom::Solids) {
                self.move_body(setting, moves[0].slot, moves, None);
            }
        }
    }

    #[inline(never)]
    fn make_among_solids(&mut self, setting: &Setting<'_>, solids: &Paths, slots: Range<u32>) {
        let (bodies, mut asked) = (setting.scene.bodies, setting.queue.by_body(slots.clone()).peekable());
        for slot in slots {
            let own = asked.next_if(|moves| moves[0].slot == slot).unwrap_or_default();
            if bodies.is_alive(slot) && !bodies.has(slot, Marks::SOLID) {
                let solids = is_near_a_moving_solid(&setting.scene, slot).then_some(solids);
                if solids.is_some() || !own.is_empty() {
                    self.move_body(setting, slot, own, solids);
                }
            }
        }
    }

    /// Takes one body through what `solids` do to it, and then through its own moves.
    #[inline(always)]
    fn move_body(&mut self, setting: &Setting<'_>, slot: u32, moves: &[Queued], solids: Option<&Paths>) {
        let (scene, first_knot) = (&setting.scene, self.knots.len());
        let hits = setting.reports_hits.then_some(&mut self.hits);
        let log = Log { knots: &mut self.knots, hits, flags: Flags::default() };
        let mut mover = Mover::new(scene, slot, scene.bodies.pose(slot), log);
        if !solids.is_some_and(|solids| mover.yield_to_solids(solids, &mut self.near)) && moves.is_empty() {
            return;
        }
        let pushes = mover.log.knots.len() - first_knot;
        mover.run(moves.iter().map(|queued| queued.motion));
        let (end, flags, known) = (mover.pose, mover.log.flags, mover.known);
        let shots = if scene.bodies.get(slot).extra().stop_at == 0 { 0 } else { moves.len() as u32 };
        // A bullet may be stopped anywhere on its path, so that must be the one that was checked against the walls.
        if pushes > 0 && shots == 0 {
            self.trail.clear();
            self.trail.extend(self.knots.drain(first_knot..));
            let ((pushed, own), still) = (self.trail.split_at(pushes), [Knot::new(0.0, end)]);
            overlay(Path(pushed), Path(if own.is_empty() { &still } else { own }), &mut self.knots);
        }
        self.arrivals.push(Arrival { slot, end, flags, known, knots: (self.knots.len() - first_knot) as u32, shots });
    }
}

fn is_near_a_moving_solid(scene: &Scene<'_>, slot: u32) -> bool {
    let (bodies, mut near) = (scene.bodies, false);
    if bodies.get(slot).is_blocked() && bodies.get(slot).response != Response::Ball {
        let margin = 2.0 * scene.tolerance(bodies.at(slot).wide()).ground as f32;
        let area = bodies.bounds()[slot as usize].grown(Vec2::new(margin, margin));
        bodies.visit_solids(&area, |solid| near |= bodies.has(solid, Marks::SWEPT));
    }
    near
}

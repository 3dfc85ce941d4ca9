//! Takes bodies through their moves.
//!
//! No body's move depends on another's in the same phase. So all are worked out first, and only then written to the
//! bodies. Threads share both, each keeping to one run of slots.

use alloc::vec::Vec;
use core::mem::swap;
use core::ops::Range;

use super::arrivals::{Arrivals, Outcome};
use crate::SimdLevel;
use crate::body::{Bodies, Marks, MoveQueue, Queued};
use crate::buffer::bytes;
use crate::crew::{Crew, Output, side_by_side};
use crate::events::Hit;
use crate::motion::{Bullets, CornerPool, Hits, Keyframe, Log, Mover, Path, Paths, Span, overlay};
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

/// The moves of a run of bodies. Its alignment keeps what one thread writes off the cache lines of the next.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Run {
    slots: Range<u32>,
    arrivals: Arrivals,
    /// Which book of the paths the keyframes are, while the run has them.
    book: u16,
    keyframes: Vec<Keyframe>,
    /// Only bullets' times are kept.
    hits: Hits,
    /// The keyframes of a body that was pushed.
    trail: Vec<Keyframe>,
    near: Vec<u32>,
    pool: CornerPool,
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
    runs: Vec<Run>,
    /// How many of them this phase has.
    used: usize,
}

impl Moves {
    /// Works out the moves, and adds to `paths` and `hits`. [`arrive`](Self::arrive) writes the outcome.
    pub fn make(&mut self, crew: Crew, setting: &Setting<'_>, paths: &mut Paths, hits: &mut Vec<Hit>) {
        let Setting { scene, queue, whom, .. } = setting;
        let slots = scene.bodies.marks.len();
        let count = if *whom == Whom::Anyone { slots } else { queue.len() };
        let slot_at = |index: usize| match whom {
            Whom::Anyone => index as u32,
            _ => queue.slot_at(index).unwrap_or(slots as u32),
        };
        let parts = crew.sized_for(count, LEAST_EACH).runs(count);
        self.used = parts.len();
        self.runs.resize_with(self.runs.len().max(self.used), Run::default);
        let runs = &mut self.runs[..self.used];
        for ((run, part), rank) in runs.iter_mut().zip(parts).zip(0..) {
            // The solids' keyframes are read while the others' are written, so each phase has its own books.
            (run.slots, run.book) =
                (slot_at(part.start)..slot_at(part.end), 2 * rank + u16::from(*whom == Whom::Solids));
            paths.trade_book(run.book, &mut run.keyframes);
        }
        swap(hits, &mut runs[0].hits.list);
        side_by_side(runs.iter_mut(), &|run: &mut Run| {
            setting.simd.with_newer_scalars(
                #[inline(always)]
                || run.make(setting, paths),
            );
        });
        swap(hits, &mut runs[0].hits.list);
        for run in runs {
            paths.trade_book(run.book, &mut run.keyframes);
            hits.join(&mut run.hits.list);
        }
    }

    /// Gives the bodies their paths and places, and says how many there were.
    pub fn arrive(&mut self, bodies: &mut Bodies, paths: &mut Paths, bullets: &mut Bullets) -> usize {
        let runs = &mut self.runs[..self.used];
        let (mut spans, mut places) = (paths.spans_mut(bodies), bodies.places());
        let parts = runs.iter().map(move |run| {
            let places = places.split_off(run.slots.end);
            (run, spans.split_off_mut(..places.len()).unwrap_or_default(), places)
        });
        side_by_side(parts, &|(run, spans, places)| run.arrivals.write_plain(places, spans));
        let finish = |run: &mut Run| {
            bullets.note_hit_times(&mut run.hits.times);
            run.arrivals.finish(bodies, paths, bullets)
        };
        runs.iter_mut().map(finish).sum()
    }

    pub fn memory(&self) -> usize {
        let memory = |run: &Run| {
            run.arrivals.memory() + run.hits.memory() + bytes(&run.trail) + bytes(&run.near) + run.pool.memory()
        };
        self.runs.iter().map(memory).sum()
    }
}

impl Run {
    #[inline(always)]
    fn make(&mut self, setting: &Setting<'_>, solids: &Paths) {
        let (bodies, asked) = (setting.scene.bodies, setting.queue.by_body(self.slots.clone()));
        if setting.whom == Whom::Anyone {
            return self.make_among_solids(setting, solids);
        }
        let mut later = setting.queue.slots_from(self.slots.start).skip(LOOKAHEAD);
        let far_tiles = setting.scene.tiles.filter(|tiles| !tiles.fit_in_cache());
        for moves in asked {
            if let Some(tiles) = far_tiles
                && let Some(slot) = later.next()
            {
                tiles.prefetch_window(bodies.bounds()[slot as usize].min.wide());
            }
            let (slot, is_solid) = (moves[0].slot, bodies.has(moves[0].slot, Marks::SOLID));
            if is_solid != (setting.whom == Whom::Solids) {
                continue;
            }
            // Games ask a door or a flipper for nothing in most steps, and then it carries and pushes nothing.
            if is_solid && !bodies.has(slot, Marks::PARENT) && moves.iter().all(|queued| queued.motion.is_nothing()) {
                self.arrivals.stay(slot);
            } else {
                self.move_body(setting, slot, moves, None);
            }
        }
    }

    #[inline(never)]
    fn make_among_solids(&mut self, setting: &Setting<'_>, solids: &Paths) {
        let (bodies, mut asked) = (setting.scene.bodies, setting.queue.by_body(self.slots.clone()).peekable());
        for slot in self.slots.clone() {
            let own = asked.next_if(|moves| moves[0].slot == slot).unwrap_or_default();
            if bodies.is_alive(slot) && !bodies.has(slot, Marks::SOLID) {
                self.move_body(setting, slot, own, Some(solids));
            }
        }
    }

    /// Takes one body through what `solids` do to it, and then through its own moves.
    #[inline(always)]
    fn move_body(&mut self, setting: &Setting<'_>, slot: u32, moves: &[Queued], solids: Option<&Paths>) {
        let (scene, first_keyframe, first_time) = (&setting.scene, self.keyframes.len(), self.hits.times.len());
        let (body, hits) = (scene.bodies.get(slot), setting.reports_hits.then_some(&mut self.hits));
        let mut mover = Mover::new(scene, slot, Log::new(&mut self.keyframes, hits));
        let (motions, mut pushes) = (moves.iter().map(|queued| queued.motion), 0);
        match solids {
            Some(solids) => pushes = mover.run_among_solids(solids, motions, (&mut self.near, &mut self.pool)),
            None => mover.run(motions, &mut self.pool),
        }
        if pushes == 0 && moves.is_empty() {
            return;
        }
        let (end, flags, wall, known) = (mover.pose, mover.log.flags, mover.log.wall, mover.known);
        let shots = if body.extra().stop_at == 0 { 0 } else { moves.len() as u32 };
        if shots == 0 {
            self.hits.times.truncate(first_time);
        }
        // A bullet may be stopped anywhere on its path, so that must be the one that was checked against the walls.
        if pushes > 0 && shots == 0 {
            self.trail.clear();
            self.trail.extend(self.keyframes.drain(first_keyframe..));
            let ((pushed, own), still) = (self.trail.split_at(pushes), [Keyframe::new(0.0, end)]);
            overlay(Path(pushed), Path(if own.is_empty() { &still } else { own }), &mut self.keyframes);
        }
        let span = Span::in_book(self.book, first_keyframe..self.keyframes.len(), known);
        self.arrivals.add(
            scene.bodies,
            body,
            Outcome { end, flags, wall, span, shots },
            &mut self.keyframes[first_keyframe..],
        );
    }
}

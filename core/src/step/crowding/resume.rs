//! The rest of the moves that were cut short, and the pushing and carrying that go with them.
//!
//! A body first lets those go on that are in its way and are leaving, so that a queue moves as one.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::meetings::{moving_solid_near, note_rider, visit_neighbours};
use super::notes::{Cut, Notes, Progress};
use super::serial::{Outcome, Serial};
use crate::body::{Marks, Move, Response};
use crate::buffer::bytes;
use crate::events::{Flags, Hit};
use crate::geometry::{Corners, contact_point};
use crate::limits::MAX_PUSH_DEPTH;
use crate::math::{DVec, narrow_fraction};
use crate::motion::{Path, Schedule, surface_flags};

/// The most bodies that one move pushes by itself.
const MAX_PUSHED: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Resume {
    /// Each body waits for the one after it.
    waiting: Vec<u32>,
    /// The bodies that moving solids may displace, each with how far ahead it is along that solid's way.
    carried_by_solids: Vec<(f64, u32)>,
    /// The moves of one body.
    moves: Vec<Move>,
    hits: Vec<Hit>,
}

/// Something for a body to do.
#[derive(Clone, Copy)]
enum Errand<'a> {
    Moves(&'a [Move], Cut),
    Displacement(DVec),
}

impl Resume {
    pub fn run(&mut self, serial: &mut Serial<'_>, notes: &mut Notes, hits: &mut Vec<Hit>) {
        notes.listed.sort_unstable();
        self.hits.clear();
        self.yield_to_solids(serial, notes);
        for rank in 0..notes.listed.len() {
            self.resume(serial, notes, notes.listed[rank]);
        }
        // Pushing may add riders to the list, in the order of a search.
        notes.listed.sort_unstable();
        for rank in 0..notes.listed.len() {
            catch_up(serial, notes, notes.listed[rank], 0);
        }
        if serial.fixed.settings.report.hits {
            self.replace_hits(notes, hits);
        }
    }

    /// Lets solids carry and push those that were taken back to their start. The foremost goes first.
    fn yield_to_solids(&mut self, serial: &mut Serial<'_>, notes: &mut Notes) {
        let is_at_start = |slot: &&u32| notes.get(**slot).cut.is_some_and(|cut| cut.time == 0.0);
        self.carried_by_solids.clear();
        self.carried_by_solids.extend(notes.listed.iter().filter(is_at_start).filter_map(|&slot| {
            let way = serial.displacement(moving_solid_near(serial.bodies(), slot)?);
            Some((serial.bodies().at(slot).wide().dot(way), slot))
        }));
        self.carried_by_solids.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for &(_, slot) in &self.carried_by_solids {
            let give_way = |serial: &mut Serial<'_>, blocked_by: u32| {
                serial.attempt(slot, blocked_by, |mover, paths, room| {
                    _ = mover.run_among_solids(paths, [].into_iter(), room)
                })
            };
            let by = give_way(serial, 0).end.at.wide() - serial.bodies().at(slot).wide();
            lift_riders(serial, notes, slot, by);
            let outcome = give_way(serial, serial.bodies().get(slot).blocked_by());
            serial.commit_if_moved(slot, &outcome);
            serial.state.bodies.mark(slot, Marks(outcome.flags.0 as u16));
        }
    }

    fn resume(&mut self, serial: &mut Serial<'_>, notes: &mut Notes, first: u32) {
        let mut next = Some(first).filter(|&slot| notes.get(slot).progress == Progress::Held);
        loop {
            if let Some(slot) = next {
                notes.edit(slot).progress = Progress::Resuming;
                self.waiting.push(slot);
            }
            let Some(&slot) = self.waiting.last() else { return };
            let note = notes.get(slot);
            let carrier = note.carrier.filter(|&carrier| notes.get(carrier).progress == Progress::Held);
            let leader = note.cut.filter(|cut| goes_first(serial, notes, slot, (cut.other, cut.normal)));
            next = carrier.or(leader.map(|cut| cut.other)).or_else(|| self.finish(serial, notes, slot).err());
            if next.is_none() {
                notes.edit(slot).progress = Progress::Done;
                self.waiting.pop();
            }
        }
    }

    /// Makes the rest of a body's moves, or else names a body that must go first.
    fn finish(&mut self, serial: &mut Serial<'_>, notes: &mut Notes, slot: u32) -> Result<(), u32> {
        let Some(cut) = notes.get(slot).cut else { return Ok(()) };
        catch_up(serial, notes, slot, 0);
        self.moves.clear();
        self.moves.extend(serial.state.moves.of(slot).iter().map(|queued| queued.motion));
        let mut hit = None;
        if let ([only], true) = (&mut self.moves[..], cut.is_at_the_meeting) {
            let rest = only.by.wide() * (1.0 - cut.time);
            let hindered = hindered(serial, notes, slot, cut, rest);
            hit = hindered.map(|_| hit_at(serial, slot, cut));
            (only.by, only.turn) = (hindered.unwrap_or(rest).narrow(), if cut.time > 0.0 { 0.0 } else { only.turn });
        }
        let mut outcome = drive(serial, notes, slot, Errand::Moves(&self.moves, cut), 0)?;
        if let Some(Hit { normal, .. }) = hit {
            let body = serial.bodies().get(slot);
            let flags = surface_flags(normal.wide().dot(body.up(serial.fixed.up)), body.flatness());
            outcome.wall = if flags == Flags::WALL && !outcome.flags.wall() { normal } else { outcome.wall };
            outcome.flags.0 |= flags.0;
        }
        serial.commit(slot, &outcome);
        serial.state.bodies.mark(slot, Marks(outcome.flags.0 as u16));
        if outcome.flags.wall() {
            serial.state.bodies.last_step.note_wall(slot, outcome.wall);
        }
        let (first, later) = (self.hits.len() as u32, &serial.buffers.hits.list);
        self.hits.extend(hit.iter().chain(later.iter().filter(|later| hit.is_none_or(|hit| hit.b != later.b))));
        notes.edit(slot).hits = (first, self.hits.len() as u32);
        Ok(())
    }

    /// Drops the hits that lay beyond the cuts, and adds those of the rest of the moves.
    fn replace_hits(&mut self, notes: &Notes, hits: &mut Vec<Hit>) {
        hits.retain(|hit| {
            let note = notes.get(hit.a.slot);
            let Some(cut) = note.cut else { return true };
            let later = &mut self.hits[note.hits.0 as usize..note.hits.1 as usize];
            let happened = f64::from(hit.t) < cut.time;
            // A surface that was hit before the cut and after it is reported once.
            let repeat = later.iter_mut().find(|later| happened && later.is_on(&hit.b, hit.normal));
            repeat.map(|later| *later = *hit).is_none() && happened
        });
        hits.extend_from_slice(&self.hits);
    }

    pub fn memory(&self) -> usize {
        bytes(&self.waiting) + bytes(&self.carried_by_solids) + bytes(&self.moves) + bytes(&self.hits)
    }
}

/// Whether a body waits for another that is in its way, with this normal.
fn goes_first(serial: &Serial<'_>, notes: &Notes, slot: u32, (other, normal): (u32, DVec)) -> bool {
    let (bodies, note) = (serial.bodies(), notes.get(other));
    note.progress == Progress::Held
        && note.carrier != Some(slot)
        && ((note.goal - bodies.at(other).wide()).dot(normal) < 0.0 || bodies.pushes(slot, other))
}

/// What is left of the `rest` of a move, if the body that was met will not be there to block it: one that crosses its
/// way holds it up until it has passed, and any ends the move of a body that stops.
fn hindered(serial: &Serial<'_>, notes: &Notes, slot: u32, cut: Cut, rest: DVec) -> Option<DVec> {
    let (bodies, Cut { time, other, normal, .. }) = (serial.bodies(), cut);
    let is_in_a_stack = notes.get(slot).carrier == Some(other) || notes.get(other).carrier == Some(slot);
    if !bodies.has(other, Marks::SWEPT) || bodies.pushes(slot, other) || is_in_a_stack || rest.dot(normal) >= 0.0 {
        return None;
    }
    if bodies.get(slot).response == Response::Stop {
        return Some(DVec::ZERO);
    }
    let then = serial.paths.of(other).at(time);
    let relative = rest - (bodies.at(other).wide() - then.at);
    let sideways = relative.along(normal).unit().filter(|_| notes.get(other).cut.is_none())?;
    let ahead = bodies.get(other).shape.hull(then.frame(), &mut Corners::new()).reach(sideways);
    let share = (ahead + bodies.hull(slot, &mut Corners::new()).reach(-sideways)) / relative.dot(sideways);
    (share < 1.0).then(|| rest - normal * (relative.dot(normal).min(0.0) * share.max(0.0)))
}

/// The hit of a body that stands where it was cut.
fn hit_at(serial: &Serial<'_>, slot: u32, Cut { time, other, normal, .. }: Cut) -> Hit {
    let (bodies, mut own_room, mut other_room) = (serial.bodies(), Corners::new(), Corners::new());
    let met = bodies.get(other).shape.hull(serial.paths.of(other).at(time).frame(), &mut other_room);
    let touch = serial.scene().tolerance(met.at).touch;
    let point = contact_point(&bodies.hull(slot, &mut own_room), &met, normal, touch).narrow();
    let (a, a_user, b) = (bodies.handle(slot), bodies.tag(slot).user, bodies.target(other));
    Hit { a, a_user, b, point, normal: normal.narrow(), t: narrow_fraction(time), speed: 0.0 }
}

fn attempt(serial: &mut Serial<'_>, slot: u32, blocked_by: u32, errand: Errand<'_>) -> Outcome {
    let (schedule, start) = (serial.rest_of_step(slot), serial.start(slot).at);
    serial.attempt(slot, blocked_by, |mover, paths, (_, pool)| match errand {
        Errand::Displacement(by) => mover.displace(by, schedule, pool),
        Errand::Moves(moves, cut) => mover.resume(moves, Schedule::rest(cut.time), (paths, start), pool),
    })
}

/// Pushes what it can out of a body's way, and gives its last attempt. For its own moves, it may name one to go first.
fn drive(
    serial: &mut Serial<'_>,
    notes: &mut Notes,
    slot: u32,
    errand: Errand<'_>,
    depth: usize,
) -> Result<Outcome, u32> {
    let body = serial.bodies().get(slot);
    let (blocked_by, push_mask, up, flatness) =
        (body.blocked_by(), body.extra().among.push_mask, body.up(serial.fixed.up), body.flatness());
    let (walks, mut pushed) = (body.response == Response::Walk, ArrayVec::<u32, MAX_PUSHED>::new());
    loop {
        let outcome = attempt(serial, slot, blocked_by, errand);
        let hits = &serial.buffers.hits;
        let mut met = hits
            .list
            .iter()
            .zip(&hits.times)
            .filter_map(|(hit, &time)| Some((hit.b.as_body()?.slot, hit.normal.wide(), time)));
        if let Errand::Moves(..) = errand
            && let Some((other, ..)) =
                met.clone().find(|&(other, normal, _)| goes_first(serial, notes, slot, (other, normal)))
        {
            return Err(other);
        }
        let rides = |other: u32| notes.get(other).carrier == Some(slot);
        let gives_way = |&(other, normal, _): &(u32, DVec, f64)| {
            let stands_on_it = walks && normal.dot(up) >= flatness;
            !pushed.contains(&other) && (rides(other) || (serial.bodies().pushes(slot, other) && !stands_on_it))
        };
        let Some((other, normal, time)) = met.find(gives_way).filter(|_| depth < MAX_PUSH_DEPTH && !pushed.is_full())
        else {
            return Ok(outcome);
        };
        let (rides, met_at) = (rides(other), Path(&serial.buffers.keyframes).at(time).at);
        let goal = attempt(serial, slot, if rides { 0 } else { blocked_by & !push_mask }, errand).end.at.wide();
        pushed.push(other);
        match rides {
            true => carry(serial, notes, other, goal - met_at, depth + 1),
            false => _ = displace(serial, notes, other, normal * (goal - met_at).dot(normal).min(0.0), depth + 1),
        }
    }
}

/// Moves a body as far as it has room, pushing others in its turn. Gives how far it went.
fn displace(serial: &mut Serial<'_>, notes: &mut Notes, slot: u32, by: DVec, depth: usize) -> DVec {
    let from = serial.bodies().at(slot).wide();
    if by == DVec::ZERO {
        return by;
    }
    if !serial.bodies().has(slot, Marks::SWEPT) {
        visit_neighbours(serial, slot, |other| note_rider(serial, notes, other, slot));
    }
    if let Ok(outcome) = drive(serial, notes, slot, Errand::Displacement(by), depth)
        && serial.commit_if_moved(slot, &outcome)
    {
        notes.edit(slot);
    }
    serial.bodies().at(slot).wide() - from
}

/// Takes a rider along with its carrier, which may yet fall short.
fn carry(serial: &mut Serial<'_>, notes: &mut Notes, rider: u32, by: DVec, depth: usize) {
    let went = displace(serial, notes, rider, by, depth);
    notes.edit(rider).carried += went;
}

/// Makes room for a body that is about to rise.
fn lift_riders(serial: &mut Serial<'_>, notes: &mut Notes, carrier: u32, by: DVec) {
    let mut riders = ArrayVec::<u32, MAX_PUSHED>::new();
    visit_neighbours(serial, carrier, |other| {
        if notes.get(other).carrier == Some(carrier) && by.dot(serial.bodies().get(other).up(serial.fixed.up)) > 0.0 {
            let rank = riders.partition_point(|&rider| rider < other);
            if rank < MAX_PUSHED {
                riders.truncate(MAX_PUSHED - 1);
                riders.insert(rank, other);
            }
        }
    });
    riders.into_iter().for_each(|rider| carry(serial, notes, rider, by, 1));
}

/// Gives a rider what it has not had yet of its carrier's displacement.
fn catch_up(serial: &mut Serial<'_>, notes: &mut Notes, rider: u32, depth: usize) {
    let Some(carrier) = notes.get(rider).carrier.filter(|_| depth < MAX_PUSH_DEPTH) else { return };
    catch_up(serial, notes, carrier, depth + 1);
    let whole = serial.displacement(carrier);
    let due = whole - core::mem::replace(&mut notes.edit(rider).carried, whole);
    displace(serial, notes, rider, due, 1);
}

//! Contacts of bodies with tiles and statics.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

use super::event_writer::EventWriter;
use super::meeting::Meeting;
use crate::StaticId;
use crate::body::Marks;
use crate::events::Target;
use crate::geometry::{Corners, Hull, Sweep};
use crate::level::{Level, TileKind};
use crate::limits::{ADDED_STATIC_IDS, MAX_TILE_KINDS};
use crate::math::{Aabb, DVec, Rect};
use crate::motion::{Leg, Paths};
use crate::scene::{Obstacle, Part, Scene};
use crate::surface::Role;

const FIRST_STATIC: u32 = MAX_TILE_KINDS as u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct LevelContact {
    pub slot: u32,
    /// A tile kind, or a static's id past [`FIRST_STATIC`].
    pub with: u32,
    /// What its exit must say that the level cannot: a tile's cell, or the user data of a static that may be gone by then.
    pub detail: [i32; 2],
}

impl LevelContact {
    fn new(slot: u32, with: u32, target: &Target) -> Self {
        let is_added = with >= FIRST_STATIC + ADDED_STATIC_IDS.start;
        Self { slot, with, detail: if is_added { halves(target.user) } else { target.cell } }
    }

    pub fn static_id(&self) -> Option<u32> {
        self.with.checked_sub(FIRST_STATIC)
    }

    /// Notes its static's user data, for when the level has another static of that id, or none.
    pub fn keep_user(&mut self, user: u64) {
        if self.detail == [0; 2] {
            self.detail = halves(user);
        }
    }

    fn target(&self, level: &Level) -> Target {
        let Some(id) = self.static_id() else { return Target::of_tile(self.with as u8, self.detail) };
        let user = match self.detail {
            [0, 0] => level.statics().get(id as usize).map_or(0, |def| def.user),
            [low, high] => u64::from(low as u32) | u64::from(high as u32) << 32,
        };
        Target::of_static(StaticId(id), user)
    }
}

fn halves(user: u64) -> [i32; 2] {
    [user as i32, (user >> 32) as i32]
}

/// A body's meeting with one cell or piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    with: u32,
    part: Part,
    /// Of two at the end of the step, the higher speaks for the contact.
    weight: f64,
    meeting: Meeting,
}

/// Merges what each changed body overlaps with the `old` contacts, into the `next` ones.
pub(super) fn update(
    scene: &Scene<'_>,
    paths: &Paths,
    slots: Range<usize>,
    mut old: &[LevelContact],
    next: &mut Vec<LevelContact>,
    findings: &mut Vec<Finding>,
    events: &mut EventWriter<'_>,
) {
    let marks = &scene.bodies.marks;
    let mut changed = Marks::CHANGED.slots_within(marks, slots).peekable();
    loop {
        // A body that met nothing on its way, and has no contact to end, needs no merging.
        let next_with_contact = old.first().map_or(u32::MAX, |contact| contact.slot);
        while changed.next_if(|&slot| slot < next_with_contact && paths.known(scene.bodies, slot).clear).is_some() {}
        // Unchanged bodies keep their contacts, and are looked at only to report stays.
        let staying = old.first().map(|contact| contact.slot).filter(|_| events.report.stays);
        let Some(slot) = staying.into_iter().chain(changed.peek().copied()).min() else { break };
        changed.next_if_eq(&slot);
        let unchanged = old.iter().take_while(|contact| contact.slot < slot).count();
        next.extend_from_slice(&old[..unchanged]);
        let own;
        (own, old) =
            old[unchanged..].split_at(old[unchanged..].iter().take_while(|contact| contact.slot == slot).count());

        findings.clear();
        if scene.bodies.is_alive(slot) && !paths.known(scene.bodies, slot).clear {
            Search { scene, findings, slot }.run(paths);
        }
        if !own.is_empty() || !findings.is_empty() {
            findings.sort_unstable_by_key(|finding| finding.with);
            settle(scene, slot, own, findings, next, events);
        }
    }
    next.extend_from_slice(old);
}

/// Merges one body's findings with its old contacts.
fn settle(
    scene: &Scene<'_>,
    slot: u32,
    old: &[LevelContact],
    findings: &[Finding],
    next: &mut Vec<LevelContact>,
    events: &mut EventWriter<'_>,
) {
    let (body, mut old) = (scene.bodies.target(slot), old.iter().peekable());
    for group in findings.chunk_by(|a, b| a.with == b.with) {
        let with = group[0].with;
        while let Some(ended) = old.next_if(|contact| contact.with < with) {
            events.exit(body, ended.target(scene.level));
        }
        let was = old.next_if(|contact| contact.with == with);
        let earliest = |a: &&Finding, b: &&Finding| a.meeting.time.total_cmp(&b.meeting.time).then(a.part.cmp(&b.part));
        let Some(first) = group.iter().min_by(earliest) else { continue };
        let at_end = group.iter().filter(|finding| finding.meeting.depth.is_some());
        let heaviest = at_end.min_by(|a, b| b.weight.total_cmp(&a.weight).then(a.part.cmp(&b.part)));
        if let (Some(ended), None) = (was, heaviest) {
            events.exit(body, ended.target(scene.level));
            continue;
        }
        let named = heaviest.unwrap_or(first);
        let (target, mut meeting) = (scene.target(named.part), Meeting { time: first.meeting.time, ..named.meeting });
        if let Some(depth) = meeting.depth.filter(|_| events.reports_depth(was.is_some())) {
            let in_part = (meeting.normal, depth);
            let (normal, depth) =
                scene.depth_in_whole(&scene.bodies.hull(slot, &mut Corners::new()), named.part, in_part);
            meeting = Meeting { normal, depth: Some(depth), ..meeting };
        }
        if events.met(body, target, was.is_some(), meeting) {
            next.push(LevelContact::new(slot, with, &target));
        }
    }
    old.for_each(|ended| events.exit(body, ended.target(scene.level)));
}

/// Finds what one body overlaps, and what it passed through.
struct Search<'a> {
    scene: &'a Scene<'a>,
    findings: &'a mut Vec<Finding>,
    slot: u32,
}

impl Search<'_> {
    fn run(&mut self, paths: &Paths) {
        let (bodies, mut room) = (self.scene.bodies, Corners::new());
        let (body, swept) = (bodies.get(self.slot), bodies.has(self.slot, Marks::SWEPT));
        let (hull, mask) = (bodies.hull(self.slot, &mut room), bodies.filter(self.slot).level_mask());
        let touch = self.scene.tolerance(hull.at).touch;
        let (scene, own_bounds) = (self.scene, hull.bounds());
        scene.visit_overlaps(&hull, mask, touch, |obstacle, near| {
            // Of a kind's cells, name the one that the body is most in; of a static's pieces, the deepest.
            let weight = match obstacle.part {
                Part::Tile { .. } => shared_area(&own_bounds, &obstacle.hull.bounds()),
                _ => -near.gap,
            };
            self.add(
                obstacle.part,
                weight,
                Meeting { normal: near.normal, depth: Some(-near.gap), time: if swept { 1.0 } else { 0.0 } },
            );
        });
        if !swept || (body.is_blocked() && !scene.has_passable(mask)) {
            return;
        }
        for pair in paths.of(self.slot).0.windows(2) {
            let leg = Leg { shape: &body.shape, from: pair[0], to: pair[1] };
            if leg.by() != DVec::ZERO || leg.turn() != 0.0 {
                self.sweep(&leg, &leg.start(&mut room), mask, touch, !body.is_blocked());
            }
        }
    }

    /// A blocked body never passes through what is solid, so that is left out unless `solids_too`.
    fn sweep(&mut self, leg: &Leg<'_>, hull: &Hull<'_>, mask: u32, touch: f64, solids_too: bool) {
        let (scene, by, Leg { from, to, .. }) = (self.scene, leg.by(), *leg);
        let passed =
            |t: f64, normal: DVec| Meeting { normal, depth: None, time: from.time + (to.time - from.time) * t };
        let covered = Rect::from(hull.extent()).grown(leg.swing());
        let mut test = |obstacle: &Obstacle<'_>| {
            if (solids_too || obstacle.role != Role::Solid)
                && obstacle.hull.may_be_crossed(covered.grown(touch), from.at, by, 1.0)
                && let Some((t, normal)) = leg.first_overlap(hull, &obstacle.hull, touch)
            {
                self.add(obstacle.part, 0.0, passed(t, normal));
            }
        };
        if !hull.is_point() {
            let Rect { min, max } = covered.shifted(from.at).grown(-0.5 * touch);
            return scene.visit_level_along((min, max), by, mask, |obstacle| {
                test(obstacle);
                1.0
            });
        }
        scene.level.static_grid().visit_ray(from.at, by, touch, |index, piece| {
            if scene.sees(piece, mask) {
                test(&scene.piece(index, piece));
            }
            1.0
        });
        if scene.has_added_statics() {
            scene.visit_added_statics_along((from.at, by), mask, 1.0, &mut |piece, _, _| {
                test(piece);
                1.0
            });
        }
        let Some(tiles) = scene.tiles else { return };
        let _ = tiles.trace(from.at, by, |crossing| {
            let TileKind { layer, role, outline, .. } = tiles.kind(crossing.kind);
            let tile = scene.tile(tiles, crossing.cell, crossing.kind);
            // A line that ends on a cell's far side has not been in it. Whether it is in now is known already.
            if layer & mask != 0
                && (solids_too || *role != Role::Solid)
                && crossing.opposite.is_none()
                && crossing.t < 1.0
            {
                match (outline, tile.hull.sweep(from.at, by, touch)) {
                    (None, _) => self.add(tile.part, 0.0, passed(crossing.t, crossing.normal)),
                    (_, Sweep::Enters(entry)) => self.add(tile.part, 0.0, passed(entry.t, entry.normal)),
                    (_, Sweep::StartsInside) => self.add(tile.part, 0.0, passed(0.0, DVec::ZERO)),
                    (_, Sweep::Misses) => {}
                }
            }
            ControlFlow::Continue(())
        });
    }

    fn add(&mut self, part: Part, weight: f64, meeting: Meeting) {
        let with = match part {
            Part::Tile { kind, .. } => kind.into(),
            Part::Static { owner, .. } => FIRST_STATIC + owner,
            Part::Body { .. } => return,
        };
        // Cells of one kind come in runs. Keeping the best of each run bounds the list for a body as large as the level.
        if let Some(last) = self
            .findings
            .last_mut()
            .filter(|last| last.with == with && last.meeting.depth.is_some() == meeting.depth.is_some())
        {
            if (meeting.time, -weight, part) < (last.meeting.time, -last.weight, last.part) {
                *last = Finding { with, part, weight, meeting };
            }
            return;
        }
        self.findings.push(Finding { with, part, weight, meeting });
    }
}

fn shared_area(a: &Aabb, b: &Aabb) -> f64 {
    let size = a.max.wide().min(b.max.wide()) - a.min.wide().max(b.min.wide());
    size.x * size.y
}

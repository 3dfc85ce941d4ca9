//! Writes where moves ended to the bodies.

use alloc::vec::Vec;

use crate::body::{Bodies, Body, Marks, Places};
use crate::buffer::{bytes, push};
use crate::events::Flags;
use crate::math::{Aabb, Pose, Vec2};
use crate::motion::{Bullets, Keyframe, Paths, Span, end_path};

/// What came of one body's moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub end: Pose,
    pub flags: Flags,
    pub wall: Vec2,
    pub span: Span,
    /// How many moves it made, if it is a bullet.
    pub shots: u32,
}

/// An arrival that changes nothing beyond the body's own slot, so that any thread may write it.
#[derive(Clone, Copy, Debug)]
struct Plain {
    slot: u32,
    at: Vec2,
    bounds: Aabb,
    marks: Marks,
    span: Span,
}

/// Those of one run of slots.
#[derive(Debug, Default)]
pub(super) struct Arrivals {
    plain: Vec<Plain>,
    others: Vec<(u32, Outcome)>,
    walls: Vec<(u32, Vec2)>,
    shots: Vec<(u32, u32)>,
    stayed: Vec<u32>,
}

impl Arrivals {
    #[inline(always)]
    pub fn add(&mut self, bodies: &Bodies, body: &Body, outcome: Outcome, keyframes: &mut [Keyframe]) {
        let (slot, Outcome { end, flags, wall, span, shots }) = (body.slot, outcome);
        if flags.wall() {
            push(&mut self.walls, (slot, wall));
        }
        if shots > 0 {
            push(&mut self.shots, (slot, shots));
        }
        if end.angle == body.angle && !bodies.has(slot, Marks::PARENT | Marks::SOLID) {
            let bounds = end_path(keyframes, end.at, &body.shape, bodies.extent(slot));
            push(&mut self.plain, Plain { slot, at: end.at, bounds, marks: Marks(flags.0 as u16), span });
        } else {
            self.others.push((slot, outcome));
        }
    }

    /// Notes a body that has no path, and must be reported all the same.
    pub fn stay(&mut self, slot: u32) {
        self.stayed.push(slot);
    }

    /// `spans` are those of the same slots as `places`.
    pub fn write_plain(&self, mut places: Places<'_>, spans: &mut [Span]) {
        for &Plain { slot, at, bounds, marks, span } in &self.plain {
            spans[places.rank(slot)] = span;
            places.sweep_to(slot, at, bounds, marks);
        }
    }

    /// Does the rest, after [`write_plain`](Self::write_plain), and says how many bodies arrived.
    pub fn finish(&mut self, bodies: &mut Bodies, paths: &mut Paths, bullets: &mut Bullets) -> usize {
        let count = self.plain.len() + self.others.len();
        bodies.refile(self.plain.drain(..).map(|plain| plain.slot));
        self.walls.drain(..).for_each(|(slot, normal)| bodies.last_step.note_wall(slot, normal));
        self.stayed.drain(..).for_each(|slot| bodies.mark(slot, Marks::MOVED));
        self.shots.drain(..).for_each(|(slot, count)| bullets.fire(slot, count));
        for (slot, Outcome { end, flags, span, .. }) in self.others.drain(..) {
            bodies.mark(slot, Marks(flags.0 as u16));
            paths.finish_with(bodies, slot, end, span);
        }
        count
    }

    pub fn memory(&self) -> usize {
        bytes(&self.plain) + bytes(&self.others) + bytes(&self.walls) + bytes(&self.shots) + bytes(&self.stayed)
    }
}

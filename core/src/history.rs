//! Where the bodies were at the end of each recent tick, for queries that look back.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::Handle;
use crate::body::{Bodies, Marks, PAGE};
use crate::buffer::bytes;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec, Frame, Pose, Vec2, floor};
use crate::shape::Shape;
use crate::surface::Role;

/// What a query needs to know of a body, now or in the past.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traits {
    pub handle: Handle,
    pub user: u64,
    pub layer: u32,
    pub group: u32,
    pub role: Role,
    pub open_side: Option<Vec2>,
}

impl Traits {
    #[inline]
    pub fn of(bodies: &Bodies, slot: u32) -> Self {
        let (body, tag) = (bodies.get(slot), bodies.tag(slot));
        let (layer, group, open_side) = (tag.filter.layer, tag.filter.group, body.extra().open_side);
        Self { handle: tag.handle(slot), user: tag.user, layer, group, role: body.role(), open_side }
    }
}

/// What seldom changes from one tick to the next.
#[derive(Clone, Debug)]
struct Look {
    traits: Traits,
    shape: Shape,
    angle: f32,
    /// How far the shape reaches from its origin, at any angle.
    reach: f32,
}

#[derive(Clone, Copy, Debug)]
struct Spot {
    at: Vec2,
    /// It was teleported here, so it was never on the way.
    placed: bool,
}

/// The bodies at the end of one tick, by slot.
#[derive(Clone, Debug, Default)]
struct Past {
    /// One list for each [`PAGE`] of slots. A tick shares those in which nothing was revised with the tick before.
    looks: Vec<Arc<Vec<Look>>>,
    spots: Vec<Spot>,
}

impl Past {
    fn bodies(&self) -> impl Iterator<Item = (&Look, &Spot)> {
        self.looks.iter().flat_map(|page| page.iter()).zip(&self.spots)
    }
}

/// The ticks up to the present one. Snapshots share them.
#[derive(Debug, Default)]
pub(crate) struct History {
    ticks: VecDeque<Arc<Past>>,
    /// Pages that no tick has any more, kept so that a step need not allocate.
    spare: Vec<Arc<Vec<Look>>>,
}

impl Clone for History {
    /// Leaves out the spare pages, which would be of no use to either copy once they were shared.
    fn clone(&self) -> Self {
        Self { ticks: self.ticks.clone(), spare: Vec::new() }
    }
}

/// The bodies at one time within a [`History`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    before: Option<&'a Past>,
    after: Option<&'a Past>,
    share: f64,
}

fn reach(extent: Aabb) -> f32 {
    (extent.min.wide().longest().max(extent.max.wide().longest()) * 1.42) as f32
}

fn write_page(spare: Option<Arc<Vec<Look>>>, bodies: &Bodies, page: usize) -> Arc<Vec<Look>> {
    let mut shared = spare.unwrap_or_default();
    let slots = ((page * PAGE) as u32..((page + 1) * PAGE) as u32).filter(|&slot| bodies.is_alive(slot));
    let looks = Arc::make_mut(&mut shared);
    looks.clear();
    looks.reserve_exact(PAGE.min(bodies.marks.len().next_power_of_two()));
    looks.extend(slots.map(|slot| Look {
        traits: Traits::of(bodies, slot),
        shape: bodies.get(slot).shape.clone(),
        angle: bodies.pose(slot).angle,
        reach: reach(bodies.extent(slot)),
    }));
    shared
}

impl History {
    /// Adds the tick that has just ended, and keeps `length` ticks before it.
    pub fn record(&mut self, bodies: &mut Bodies, length: u32) {
        if length == 0 {
            return;
        }
        let oldest = if self.ticks.len() > length as usize { self.ticks.pop_front() } else { None };
        let mut tick = oldest.filter(|tick| Arc::strong_count(tick) == 1).unwrap_or_default();
        let Past { looks, spots } = Arc::make_mut(&mut tick);
        self.spare.extend(looks.drain(..).filter(|page| Arc::strong_count(page) == 1));
        for page in 0..bodies.marks.len().div_ceil(PAGE) {
            let last = self.ticks.back().and_then(|last| last.looks.get(page));
            looks.push(match last.filter(|_| !bodies.revisions.is_revised(page)) {
                Some(same) => same.clone(),
                None => write_page(self.spare.pop(), bodies, page),
            });
        }
        bodies.revisions.forget(looks.len());
        spots.clear();
        spots.reserve(bodies.len());
        spots.extend(bodies.living().map(|slot| Spot { at: bodies.at(slot), placed: bodies.has(slot, Marks::PLACED) }));
        self.ticks.push_back(tick);
    }

    /// The moment at `time`, in a world that has done `tick` steps.
    pub fn moment(&self, time: f64, tick: u64) -> Result<Moment<'_>> {
        let oldest = (tick + 1).saturating_sub(self.ticks.len() as u64);
        if !(time >= oldest as f64 && time <= tick as f64) {
            return Err(Error::OutsideHistory { time, oldest: oldest.min(tick), newest: tick });
        }
        let whole = floor(time);
        let index = (whole as u64).saturating_sub(oldest) as usize;
        let past = |index: usize| self.ticks.get(index).map(|past| &**past);
        Ok(Moment { before: past(index), after: past(index + 1), share: time - whole as f64 })
    }

    /// Forgets what a world that keeps `length` ticks would not have.
    pub fn trim(&mut self, length: u32) {
        let kept = if length == 0 { 0 } else { length as usize + 1 };
        self.ticks.drain(..self.ticks.len().saturating_sub(kept));
    }

    /// A page that ticks share counts once.
    pub fn memory(&self) -> usize {
        let share = |page: &Arc<Vec<Look>>| bytes(page) / Arc::strong_count(page);
        let of_tick =
            |past: &Arc<Past>| bytes(&past.spots) + bytes(&past.looks) + past.looks.iter().map(share).sum::<usize>();
        self.ticks.iter().map(of_tick).chain(self.spare.iter().map(share)).sum()
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.count(self.ticks.len());
        for past in &self.ticks {
            out.count(past.spots.len());
            for (Look { traits, shape, angle, .. }, spot) in past.bodies() {
                out.u64(traits.handle.to_bits());
                out.u64(traits.user);
                out.u32(traits.layer);
                out.u32(traits.group);
                out.u8(traits.role as u8);
                out.option(traits.open_side, Sink::vec2);
                out.shape(shape);
                out.pose(Pose::new(spot.at, *angle));
                out.u8(spot.placed.into());
            }
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        let body = |from: &mut Reader<'_>| {
            let (handle, user, layer, group) = (Handle::from_bits(from.u64()?), from.u64()?, from.u32()?, from.u32()?);
            let traits =
                Traits { handle, user, layer, group, role: from.role()?, open_side: from.option(Reader::vec2)? };
            let (shape, pose, placed) = (from.shape()?, from.pose()?, from.bool()?);
            shape.check_convex().and(pose.check())?;
            traits.open_side.map_or(Ok(()), |side| side.check_direction("an open side"))?;
            let reach = reach(shape.bounds(Pose::new(Vec2::ZERO, pose.angle)));
            Ok((Look { traits, shape, angle: pose.angle, reach }, Spot { at: pose.at, placed }))
        };
        // One page holds them all. None is ever shared, since every body of a restored world counts as revised.
        let past = |from: &mut Reader<'_>| {
            let (looks, spots) = from.list(body)?.into_iter().unzip();
            Ok(Arc::new(Past { looks: alloc::vec![Arc::new(looks)], spots }))
        };
        Ok(Self { ticks: from.list(past)?.into(), spare: Vec::new() })
    }
}

impl Moment<'_> {
    /// Visits the bodies that may meet `area`. Between two ticks, one that was removed or teleported is where it last was.
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(&Traits, &Shape, Frame)) {
        let mut later = self.after.into_iter().flat_map(Past::bodies).peekable();
        for (past, spot) in self.before.into_iter().flat_map(Past::bodies) {
            while later.next_if(|(next, _)| next.traits.handle.slot < past.traits.handle.slot).is_some() {}
            let next = later.peek().filter(|(next, spot)| next.traits.handle == past.traits.handle && !spot.placed);
            let from = Pose::new(spot.at, past.angle);
            let to = next.map_or(from, |(next, spot)| Pose::new(spot.at, next.angle));
            let at = from.at.wide() + (to.at.wide() - from.at.wide()) * self.share;
            let reach = DVec::splat(past.reach.into());
            if Aabb::rounded(at - reach, at + reach).meets(area) {
                let turn = f64::from(to.angle) - f64::from(from.angle);
                let short_way = turn - 360.0 * floor(turn / 360.0 + 0.5) as f64;
                visit(&past.traits, &past.shape, Frame::new(at, f64::from(from.angle) + short_way * self.share));
            }
        }
    }
}

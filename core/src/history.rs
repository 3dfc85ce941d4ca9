//! Where the bodies were at the end of each recent tick, for queries that look back.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::Handle;
use crate::body::{Bodies, Marks};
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

#[derive(Clone, Debug)]
struct Past {
    traits: Traits,
    shape: Shape,
    pose: Pose,
    /// How far the shape reaches from its origin, at any angle.
    reach: f32,
    /// It was teleported here, so it was never on the way.
    placed: bool,
}

/// One list of bodies, by slot, for each tick up to the present one. Snapshots share the lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct History(VecDeque<Arc<Vec<Past>>>);

/// The bodies at one time within a [`History`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment<'a> {
    before: &'a [Past],
    after: &'a [Past],
    share: f64,
}

fn reach(extent: Aabb) -> f32 {
    (extent.min.wide().longest().max(extent.max.wide().longest()) * 1.42) as f32
}

impl History {
    /// Adds the tick that has just ended, and keeps `length` ticks before it.
    pub fn record(&mut self, bodies: &Bodies, length: u32) {
        if length == 0 {
            return;
        }
        let oldest = if self.0.len() > length as usize { self.0.pop_front() } else { None };
        let mut list = oldest.filter(|list| Arc::strong_count(list) == 1).unwrap_or_default();
        let past = Arc::make_mut(&mut list);
        past.clear();
        past.reserve(bodies.len());
        past.extend(bodies.living().map(|slot| Past {
            traits: Traits::of(bodies, slot),
            shape: bodies.get(slot).shape.clone(),
            pose: bodies.pose(slot),
            reach: reach(bodies.extent(slot)),
            placed: bodies.has(slot, Marks::PLACED),
        }));
        self.0.push_back(list);
    }

    /// The moment at `time`, in a world that has done `tick` steps.
    pub fn moment(&self, time: f64, tick: u64) -> Result<Moment<'_>> {
        let oldest = (tick + 1).saturating_sub(self.0.len() as u64);
        if !(time >= oldest as f64 && time <= tick as f64) {
            return Err(Error::OutsideHistory { time, oldest: oldest.min(tick), newest: tick });
        }
        let whole = floor(time);
        let index = (whole as u64).saturating_sub(oldest) as usize;
        let list = |index: usize| self.0.get(index).map_or(&[][..], |list| &list[..]);
        Ok(Moment { before: list(index), after: list(index + 1), share: time - whole as f64 })
    }

    /// Forgets what a world that keeps `length` ticks would not have.
    pub fn trim(&mut self, length: u32) {
        let kept = if length == 0 { 0 } else { length as usize + 1 };
        self.0.drain(..self.0.len().saturating_sub(kept));
    }

    pub fn memory(&self) -> usize {
        self.0.iter().map(|list| bytes(list)).sum()
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.count(self.0.len());
        for list in &self.0 {
            out.list(list, |out, Past { traits, shape, pose, placed, .. }| {
                out.u64(traits.handle.to_bits());
                out.u64(traits.user);
                out.u32(traits.layer);
                out.u32(traits.group);
                out.u8(traits.role as u8);
                out.option(traits.open_side, Sink::vec2);
                out.shape(shape);
                out.pose(*pose);
                out.u8((*placed).into());
            });
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        let past = |from: &mut Reader<'_>| {
            let (handle, user, layer, group) = (Handle::from_bits(from.u64()?), from.u64()?, from.u32()?, from.u32()?);
            let traits =
                Traits { handle, user, layer, group, role: from.role()?, open_side: from.option(Reader::vec2)? };
            let (shape, pose, placed) = (from.shape()?, from.pose()?, from.bool()?);
            shape.check_convex().and(pose.check())?;
            traits.open_side.map_or(Ok(()), |side| side.check_direction("an open side"))?;
            Ok(Past { traits, reach: reach(shape.bounds(Pose::new(Vec2::ZERO, pose.angle))), shape, pose, placed })
        };
        Ok(Self(from.list(|from| from.list(past).map(Arc::new))?.into()))
    }
}

impl Moment<'_> {
    /// Visits the bodies that may meet `area`. Between two ticks, one that was removed or teleported is where it last was.
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(&Traits, &Shape, Frame)) {
        let mut later = self.after.iter().peekable();
        for past in self.before {
            while later.next_if(|next| next.traits.handle.slot < past.traits.handle.slot).is_some() {}
            let next = later.peek().filter(|next| next.traits.handle == past.traits.handle && !next.placed);
            let (from, to) = (past.pose, next.map_or(past.pose, |next| next.pose));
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

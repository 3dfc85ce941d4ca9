//! Where the bodies were at the end of each recent tick, for queries that look back.

mod bytes;
mod moment;

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub(crate) use moment::Moment;
use moment::Swept;

use crate::Handle;
use crate::body::{Bodies, Marks, PAGE};
use crate::buffer::bytes;
use crate::error::{Error, Result};
use crate::lazy::LazyIndex;
use crate::math::{Aabb, Vec2, floor};
use crate::shape::Shape;
use crate::surface::Role;

/// What a query needs to know of a body, now or in the past.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[derive(Clone, Debug, PartialEq)]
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
#[derive(Debug, Default)]
struct Past {
    /// One list for each [`PAGE`] of slots. A tick shares those in which nothing was revised with the tick before.
    looks: Vec<Arc<Vec<Look>>>,
    spots: Vec<Spot>,
    /// Finds bodies on their way here from the tick before. After a restore, that one may have other ticks after it.
    arriving: LazyIndex<Swept>,
    /// Finds them here, while this is the newest tick.
    resting: LazyIndex<Swept>,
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
        let Some(Past { looks, spots, arriving, resting }) = Arc::get_mut(&mut tick) else {
            unreachable!("nothing else has this tick")
        };
        (*arriving, *resting) = Default::default();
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
        Ok(Moment::new(past(index), past(index + 1), time - whole as f64))
    }

    /// Forgets what a world that keeps `length` ticks would not have.
    pub fn trim(&mut self, length: u32) {
        let kept = if length == 0 { 0 } else { length as usize + 1 };
        self.ticks.drain(..self.ticks.len().saturating_sub(kept));
    }

    /// Whether each of its bodies has a slot among so many. A cast at a body of the past looks that slot up.
    pub fn fits(&self, slots: usize) -> bool {
        let mut last_looks = self.ticks.iter().filter_map(|past| past.looks.iter().rev().find_map(|page| page.last()));
        last_looks.all(|look| (look.traits.handle.slot as usize) < slots)
    }

    /// A page that ticks share counts once.
    pub fn memory(&self) -> usize {
        let share = |page: &Arc<Vec<Look>>| bytes(page) / Arc::strong_count(page);
        let of_tick = |past: &Arc<Past>| {
            let indexes: usize =
                [&past.arriving, &past.resting].into_iter().filter_map(LazyIndex::get).map(Swept::memory).sum();
            indexes + bytes(&past.spots) + bytes(&past.looks) + past.looks.iter().map(share).sum::<usize>()
        };
        self.ticks.iter().map(of_tick).chain(self.spare.iter().map(share)).sum()
    }
}

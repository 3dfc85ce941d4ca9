//! What the broad phase knows of a body.

use core::cmp::Ordering;

use crate::bvh::Volume;
use crate::math::Aabb;

/// Decides what a body interacts with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Filter {
    pub layer: u32,
    pub mask: u32,
    pub group: u32,
}

impl Filter {
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.mask & other.layer != 0)
            & (other.mask & self.layer != 0)
            & ((self.group == 0) | (self.group != other.group))
    }

    /// The layers of the level that it meets. Tiles and statics have every mask bit, so any layer of its own will do.
    #[inline]
    pub fn level_mask(&self) -> u32 {
        if self.layer == 0 { 0 } else { self.mask }
    }
}

/// All that decides whether two bodies are a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Proxy {
    pub bounds: Aabb,
    pub filter: Filter,
    /// The slot at the head of its family, if it has one.
    pub family: Option<u32>,
}

impl Proxy {
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.bounds.meets(&other.bounds)
            & self.filter.meets(&other.filter)
            & (self.family.is_none() | (self.family != other.family))
    }
}

impl Volume for Proxy {
    #[inline]
    fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    #[inline]
    fn union(&self, other: &Self) -> Self {
        let (a, b) = (self.filter, other.filter);
        let group = if a.group == b.group { a.group } else { 0 };
        Self {
            bounds: self.bounds.union(&other.bounds),
            filter: Filter { layer: a.layer | b.layer, mask: a.mask | b.mask, group },
            family: self.family.filter(|_| self.family == other.family),
        }
    }

    /// Like filters go together, so that their union still meets little.
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        let key = |Self { filter, family, .. }: &Self| (filter.layer, filter.mask, filter.group, *family);
        key(self).cmp(&key(other))
    }
}

/// The bodies of a world, by slot.
pub(crate) trait Proxies {
    /// Empty for a slot that is vacant.
    fn bounds(&self) -> &[Aabb];

    /// Whether each slot has changed since the last step.
    fn changes(&self) -> impl ExactSizeIterator<Item = bool>;

    /// The slots that have changed, in order.
    fn changed(&self) -> impl Iterator<Item = u32>;

    /// Nothing for a slot that is vacant.
    fn proxy(&self, slot: u32) -> Option<Proxy>;

    /// Every body, with its slot.
    fn proxies(&self) -> impl Iterator<Item = (Proxy, u32)> {
        (0..self.bounds().len() as u32).filter_map(|slot| Some((self.proxy(slot)?, slot)))
    }
}

//! Rectangles with room for several steps of each body's own speed.

use alloc::vec::Vec;

use super::lanes::holds;
use crate::buffer::{bytes, reserve};
use crate::math::{Aabb, Vec2};

/// The average margin, as a share of the average body.
const MARGIN: f32 = 0.3;
/// The fewest steps for which fat rectangles are worth building, and the most that they plan for.
const MIN_LIFE: u32 = 3;
const MAX_LIFE: u32 = 32;

/// By slot. A body that has none, or has left its own, is *loose*.
#[derive(Debug, Default)]
pub(super) struct Fat(pub Vec<Aabb>);

impl Fat {
    /// Keeps the bounds as they are, from which the next step can learn the speeds.
    pub fn remember(&mut self, bounds: &[Aabb], slots: impl ExactSizeIterator<Item = u32>) {
        self.0.clear();
        if slots.len() == bounds.len() {
            reserve(&mut self.0, bounds.len());
            return self.0.extend_from_slice(bounds);
        }
        self.cover(bounds.len());
        slots.for_each(|slot| self.0[slot as usize] = bounds[slot as usize]);
    }

    fn cover(&mut self, slots: usize) {
        let more = slots.saturating_sub(self.0.len());
        reserve(&mut self.0, more);
        self.0.resize(slots, Aabb::EMPTY);
    }

    /// Replaces what was [remembered](Self::remember) with fat rectangles, and gives the steps that they should last.
    /// Gives nothing if the bodies are too fast for them to pay. `slots` must include those that were remembered.
    pub fn grow(&mut self, bounds: &[Aabb], slots: impl ExactSizeIterator<Item = u32> + Clone) -> Option<u32> {
        self.cover(bounds.len());
        let (life, size) = self.plan(bounds, slots.clone())?;
        for slot in slots {
            let (fat, now) = (&mut self.0[slot as usize], &bounds[slot as usize]);
            let margin = speed(fat, now) * life as f32 + Vec2::new(size, size) * 0.02;
            *fat = if margin.x + margin.y > 8.0 * size { Aabb::EMPTY } else { now.grown(margin) };
        }
        Some(life)
    }

    /// From a sample of the bodies: how many steps to plan for, and the usual size.
    fn plan(&self, bounds: &[Aabb], slots: impl ExactSizeIterator<Item = u32> + Clone) -> Option<(u32, f32)> {
        // An odd stride, since games like to add bodies in twos and fours.
        let stride = (slots.len() / 256) | 1;
        let sample = slots.step_by(stride).map(|slot| (&self.0[slot as usize], &bounds[slot as usize]));
        let sample = sample.filter(|(_, now)| !now.is_empty());
        let count = sample.clone().count().max(1) as f32;
        let size = sample.clone().map(|(_, now)| now.size().x + now.size().y).sum::<f32>() / (2.0 * count);
        let speeds = sample.map(|(before, now)| speed(before, now)).map(|speed| (speed.x + speed.y) * 0.5);
        let usual_speed = speeds.map(|speed| speed.min(size * 0.5)).sum::<f32>() / count;
        let life = ((MARGIN * size / usual_speed) as u32).min(MAX_LIFE);
        (life >= MIN_LIFE).then_some((life, size))
    }

    /// Lists those of `slots` that are loose.
    pub fn find_loose(&mut self, bounds: &[Aabb], slots: impl Iterator<Item = u32>, loose: &mut Vec<u32>) {
        self.cover(bounds.len());
        let fat = &self.0[..bounds.len()];
        loose.clear();
        loose.extend(slots.filter(|&slot| !holds(&fat[slot as usize], &bounds[slot as usize])));
    }

    pub fn memory(&self) -> usize {
        bytes(&self.0)
    }
}

/// How far a rectangle's edges went along each axis. Zero for one that has just come or gone.
#[inline]
fn speed(before: &Aabb, now: &Aabb) -> Vec2 {
    let (min, max) = (now.min - before.min, now.max - before.max);
    let larger = |a: f32, b: f32| if a.abs() > b.abs() { a.abs() } else { b.abs() };
    let speed = Vec2::new(larger(min.x, max.x), larger(min.y, max.y));
    if speed.x.is_finite() { speed } else { Vec2::ZERO }
}

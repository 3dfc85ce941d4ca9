//! Counts the bodies on each layer and with each mask bit, to tell when no two can meet.

use super::Filter;
use crate::broad::lanes::ones;

#[derive(Debug, Default)]
pub(super) struct Census {
    layers: [u32; 32],
    /// Most masks have every bit, so it is the missing ones that are counted.
    unmasked: [u32; 32],
}

impl Census {
    /// Adds a body, or with a `change` of −1 takes it away.
    pub fn count(&mut self, filter: Filter, change: i32) {
        ones(filter.layer).for_each(|bit| self.layers[bit] = self.layers[bit].wrapping_add_signed(change));
        ones(!filter.mask).for_each(|bit| self.unmasked[bit] = self.unmasked[bit].wrapping_add_signed(change));
    }

    /// Whether any of this many bodies has a mask that meets a body's layer.
    pub fn any_meet(&self, bodies: usize) -> bool {
        self.layers.iter().zip(&self.unmasked).any(|(&on, &unmasked)| on > 0 && (unmasked as usize) < bodies)
    }
}

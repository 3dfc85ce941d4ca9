//! A member's refused moves, kept until it is known to have heard of them.

use std::collections::VecDeque;

use carom_proto::MAX_PENDING_MOVES;
use carom_proto::wire::Refusal;

/// A client that hears nothing may have no more than [`MAX_PENDING_MOVES`] out, so only one that never listens gets here.
const KEPT: usize = 2 * MAX_PENDING_MOVES;

/// Oldest first, each with the batch that carried it on this connection.
#[derive(Default)]
pub(super) struct Refusals(VecDeque<(Refusal, Option<u64>)>);

impl Refusals {
    pub fn push(&mut self, refusal: Refusal) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((refusal, None));
    }

    /// Forgets those that were carried by the batches up to this one.
    pub fn acknowledge(&mut self, batch: u64) {
        while self.0.pop_front_if(|(_, carrier)| carrier.is_some_and(|carrier| carrier <= batch)).is_some() {}
    }

    /// Gives those that no batch has carried to the batch of this number.
    pub fn load(&mut self, batch: u64) -> Vec<Refusal> {
        let first = self.0.partition_point(|(_, carrier)| carrier.is_some());
        self.0.range_mut(first..).for_each(|(_, carrier)| *carrier = Some(batch));
        self.0.range(first..).map(|&(refusal, _)| refusal).collect()
    }

    /// The connection has ended, so what was not acknowledged may never have arrived.
    pub fn unload(&mut self) {
        self.0.iter_mut().for_each(|(_, carrier)| *carrier = None);
    }
}

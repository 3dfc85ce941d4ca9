//! How far behind a client is, judged by its acknowledgements, and what it is sent as a result.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::{Code, Fault};

/// A room that is stepped quickly can outrun a client in far less time than any [`LagLimits`] allow.
const MAX_UNACKNOWLEDGED: usize = 4096;

/// How old a client's oldest unacknowledged batch may be before each step down.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LagLimits {
    /// Before [`Pace::Thin`].
    pub thin: Duration,
    /// Before [`Pace::Hold`].
    pub hold: Duration,
    /// Before [`Pace::Close`].
    pub close: Duration,
}

impl LagLimits {
    /// The three ages, from the least.
    pub fn new(thin: Duration, hold: Duration, close: Duration) -> Self {
        Self { thin, hold, close }
    }
}

/// What a client should be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// Everything.
    Full,
    /// Batches, but no replaceable state.
    Thin,
    /// Nothing, until it has caught up. It then needs a resync.
    Hold,
    /// A goodbye.
    Close,
}

#[derive(Debug)]
pub(super) struct Pacer {
    limits: LagLimits,
    acknowledged: u64,
    /// When each batch after the last acknowledged one was sent.
    sent: VecDeque<Instant>,
    holding: bool,
}

impl Pacer {
    pub fn new(limits: LagLimits) -> Self {
        Self { limits, acknowledged: 0, sent: VecDeque::new(), holding: false }
    }

    pub fn acknowledged(&self) -> u64 {
        self.acknowledged
    }

    pub fn next_batch(&mut self, now: Instant) -> u64 {
        self.sent.push_back(now);
        self.acknowledged + self.sent.len() as u64
    }

    pub fn acknowledge(&mut self, batch: u64) -> Result<(), Fault> {
        let fresh = batch.saturating_sub(self.acknowledged);
        if fresh > self.sent.len() as u64 {
            return Err(Fault::new(Code::Malformed, format!("batch {batch} was acknowledged, but never sent")));
        }
        self.sent.drain(..fresh as usize);
        self.acknowledged += fresh;
        Ok(())
    }

    pub fn pace(&mut self, congested: bool, now: Instant) -> Pace {
        let lag = self.sent.front().map_or(Duration::ZERO, |&oldest| now.duration_since(oldest));
        let behind = congested || lag > self.limits.hold || self.sent.len() >= MAX_UNACKNOWLEDGED;
        self.holding = behind || (self.holding && !self.sent.is_empty());
        if lag > self.limits.close {
            Pace::Close
        } else if self.holding {
            Pace::Hold
        } else if lag > self.limits.thin {
            Pace::Thin
        } else {
            Pace::Full
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_client_steps_down_and_must_catch_up_wholly() {
        let second = Duration::from_secs(1);
        let mut pacer = Pacer::new(LagLimits { thin: second, hold: 3 * second, close: 9 * second });
        let start = Instant::now();
        pacer.next_batch(start);
        assert_eq!(pacer.pace(false, start + second), Pace::Full);
        assert_eq!(pacer.pace(false, start + 2 * second), Pace::Thin);
        assert_eq!(pacer.next_batch(start + 3 * second), 2);
        assert_eq!(pacer.pace(false, start + 4 * second), Pace::Hold);
        assert_eq!(pacer.pace(false, start + 10 * second), Pace::Close);

        pacer.acknowledge(1).unwrap();
        assert_eq!(pacer.pace(false, start + 4 * second), Pace::Hold);
        pacer.acknowledge(2).unwrap();
        assert_eq!(pacer.pace(false, start + 4 * second), Pace::Full);
        assert_eq!(pacer.acknowledge(3).unwrap_err().code, Code::Malformed);
    }
}

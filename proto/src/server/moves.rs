//! A client's moves, put in order and rid of repeats.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::MAX_PENDING_MOVES;
use crate::wire::PlayerMove;

/// A move waits no longer than this for the tick that it names, so a wrong clock cannot stall a player.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// A move that has arrived.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct QueuedMove {
    /// The move as it was sent.
    pub sent: PlayerMove,
    /// When it arrived.
    pub arrived: Instant,
}

#[derive(Debug)]
pub(super) struct MoveQueue {
    applied: u64,
    /// The moves numbered from `applied + 1`, with no gap.
    waiting: VecDeque<QueuedMove>,
}

impl MoveQueue {
    pub fn new(applied: u64) -> Self {
        Self { applied, waiting: VecDeque::new() }
    }

    pub fn applied(&self) -> u64 {
        self.applied
    }

    pub fn received(&self) -> u64 {
        self.applied + self.waiting.len() as u64
    }

    /// Keeps the moves that come next. The client repeats any others until it hears that they arrived.
    pub fn receive(&mut self, first: u64, moves: &[PlayerMove], arrived: Instant) {
        let Some(known) = (self.received() + 1).checked_sub(first) else { return };
        let fresh = moves.iter().skip(usize::try_from(known).unwrap_or(usize::MAX));
        let space = MAX_PENDING_MOVES - self.waiting.len();
        self.waiting.extend(fresh.take(space).map(|&sent| QueuedMove { sent, arrived }));
    }

    pub fn due(&self, tick: u64, last_request: u64, now: Instant) -> Option<QueuedMove> {
        let next = *self.waiting.front()?;
        let in_time = next.sent.tick <= tick || now.duration_since(next.arrived) >= LONGEST_WAIT;
        (in_time && next.sent.after <= last_request).then_some(next)
    }

    pub fn finish(&mut self) {
        self.applied += u64::from(self.waiting.pop_front().is_some());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Handle, Move};

    fn sent(tick: u64, after: u64) -> PlayerMove {
        PlayerMove { tick, after, body: Handle::default(), warps: 0, motion: Move::default() }
    }

    #[test]
    fn repeats_and_gaps_are_dropped() {
        let (mut queue, now) = (MoveQueue::new(0), Instant::now());
        let moves: Vec<_> = (1..=5).map(|number| sent(number, 0)).collect();
        queue.receive(4, &moves[3..], now);
        queue.receive(1, &moves[..2], now);
        queue.finish();
        queue.receive(1, &moves[..3], now);
        queue.receive(u64::MAX, &moves, now);
        queue.receive(3, &moves[2..], now);
        assert_eq!(queue.waiting.iter().map(|queued| queued.sent.tick).collect::<Vec<_>>(), [2, 3, 4, 5]);
        assert_eq!((queue.applied(), queue.received()), (1, 5));
    }

    #[test]
    fn a_move_waits_for_its_tick_and_its_request() {
        let (mut queue, now) = (MoveQueue::new(0), Instant::now());
        queue.receive(1, &[sent(10, 3)], now);
        assert!(queue.due(9, 3, now).is_none());
        assert!(queue.due(10, 2, now + LONGEST_WAIT).is_none());
        assert!(queue.due(10, 3, now).is_some());
        assert!(queue.due(9, 3, now + LONGEST_WAIT).is_some());
    }

    #[test]
    fn the_queue_is_bounded() {
        let mut queue = MoveQueue::new(0);
        queue.receive(1, &vec![sent(0, 0); MAX_PENDING_MOVES + 1], Instant::now());
        assert_eq!(queue.received(), MAX_PENDING_MOVES as u64);
    }
}

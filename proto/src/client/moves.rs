//! The datagrams that a client sends: its moves until they are known to have arrived, and its acknowledgement.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;

use super::Instant;
use crate::wire::{ClientDatagram, Input, PlayerMove};
use crate::{MAX_DATAGRAM, MAX_PENDING_MOVES, frame};

/// How long a new acknowledgement waits for a move to ride with.
const ACK_DELAY: Duration = Duration::from_millis(100);
/// How often an acknowledgement is repeated, in case it was lost.
const ACK_REPEAT: Duration = Duration::from_millis(400);
/// The most that the fields before the moves can take.
const INPUT_HEADER_BYTES: usize = 24;
/// Bounds a burst when much is outstanding. The rest follows as these arrive.
const DATAGRAMS_AT_ONCE: usize = 4;

#[derive(Debug, Default)]
pub(super) struct MoveSender {
    applied: u64,
    received: u64,
    /// The moves numbered from `applied + 1`. Those that arrived are kept too, since a lost connection forgets them.
    pending: VecDeque<PlayerMove>,
    has_new_move: bool,
    ack: u64,
    ack_sent: u64,
    last_sent: Option<Instant>,
}

impl MoveSender {
    /// Takes up a new connection. Unless it was `resumed`, the moves still pending were for bodies that are gone.
    pub fn restart(&mut self, applied: u64, resumed: bool) {
        if !resumed || self.applied != applied {
            self.pending.clear();
        }
        self.pending.iter_mut().for_each(|pending| pending.after = 0);
        *self = Self { applied, received: applied, pending: std::mem::take(&mut self.pending), ..Self::default() };
    }

    pub fn applied(&self) -> u64 {
        self.applied
    }

    pub fn next_number(&self) -> u64 {
        self.applied + self.pending.len() as u64 + 1
    }

    pub fn is_full(&self) -> bool {
        self.pending.len() >= MAX_PENDING_MOVES
    }

    pub fn push(&mut self, new: PlayerMove) {
        self.pending.push_back(new);
        self.has_new_move = true;
    }

    /// Takes the server's word of which moves have arrived and which are done with.
    pub fn confirm(&mut self, received: u64, applied: u64) {
        let done = applied.saturating_sub(self.applied).min(self.pending.len() as u64);
        self.pending.drain(..done as usize);
        self.applied += done;
        self.received = self.received.max(received).clamp(self.applied, self.next_number() - 1);
    }

    pub fn acknowledge(&mut self, batch: u64) {
        self.ack = batch;
    }

    /// When something is next to be sent. `repeat` is how long moves wait to be sent again.
    pub fn deadline(&self, repeat: Duration, now: Instant) -> Option<Instant> {
        let wait = if self.has_new_move {
            Duration::ZERO
        } else if self.received + 1 < self.next_number() {
            repeat.min(ACK_DELAY)
        } else if self.ack > self.ack_sent {
            ACK_DELAY
        } else if self.ack > 0 {
            ACK_REPEAT
        } else {
            return None;
        };
        Some(self.last_sent.map_or(now, |sent| sent + wait))
    }

    pub fn send(&mut self, now: Instant, mut send: impl FnMut(Bytes)) {
        let mut first = self.received + 1;
        let mut rest = self.pending.iter().skip((self.received - self.applied) as usize).peekable();
        for _ in 0..DATAGRAMS_AT_ONCE {
            let mut bytes = INPUT_HEADER_BYTES;
            let mut fits = |next: &&PlayerMove| {
                bytes += frame::size(next);
                bytes <= MAX_DATAGRAM
            };
            let moves: Vec<_> = std::iter::from_fn(|| rest.next_if(&mut fits).copied()).collect();
            let count = moves.len() as u64;
            send(frame::encode(&ClientDatagram::Input(Input { ack: self.ack, first, moves })));
            first += count;
            if rest.peek().is_none() {
                break;
            }
        }
        (self.has_new_move, self.ack_sent, self.last_sent) = (false, self.ack, Some(now));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{Handle, Move};

    #[test]
    fn what_has_not_arrived_is_repeated_in_datagrams_that_fit() {
        let mut sender = MoveSender::default();
        for number in 1..=100 {
            let body = Handle { slot: u32::MAX, generation: u32::MAX };
            sender.push(PlayerMove { tick: number, after: u64::MAX, body, warps: 0, motion: Move::default() });
        }
        sender.confirm(30, 10);
        let mut numbers = Vec::new();
        sender.send(Instant::now(), |datagram| {
            assert!(datagram.len() <= MAX_DATAGRAM);
            let Ok(ClientDatagram::Input(input)) = frame::decode(&datagram) else { panic!() };
            assert_eq!(input.first, input.moves[0].tick);
            numbers.extend(input.moves.iter().map(|sent| sent.tick));
        });
        assert_eq!(numbers, Vec::from_iter(31..=100));
    }
}

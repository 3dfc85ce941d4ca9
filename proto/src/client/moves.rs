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
/// Repeats may take this bandwidth, which is enough for every datagram of a game that makes 60 moves a second.
const REPEAT_BYTES_PER_SECOND: f32 = 16_000.0;
/// Each new move also earns this many repeats of itself, so that a game with many bodies recovers from a loss as soon.
const REPEATS_EARNED: f32 = 2.0;
/// The most bandwidth that can be saved up for repeats.
const MOST_REPEAT_BYTES: f32 = (DATAGRAMS_AT_ONCE * MAX_DATAGRAM) as f32;

#[derive(Debug, Default)]
pub(super) struct MoveSender {
    applied: u64,
    received: u64,
    /// The moves numbered from `applied + 1`. Those that arrived are kept too, since a lost connection forgets them.
    pending: VecDeque<PlayerMove>,
    /// How many of the newest have yet to be offered for sending.
    new_moves: usize,
    /// What repeats may still take. While it is overdrawn, only new moves are sent.
    repeat_bytes: f32,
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
        self.new_moves += 1;
        self.repeat_bytes += REPEATS_EARNED * frame::size(&new) as f32;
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
        let wait = if self.new_moves > 0 {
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
        let passed = self.last_sent.map_or(Duration::MAX, |sent| now.saturating_duration_since(sent));
        self.repeat_bytes = (self.repeat_bytes + passed.as_secs_f32() * REPEAT_BYTES_PER_SECOND).min(MOST_REPEAT_BYTES);
        let first_new = (self.next_number().saturating_sub(self.new_moves as u64)).max(self.received + 1);
        let mut first = if self.repeat_bytes > 0.0 { self.received + 1 } else { first_new };
        let mut rest = self.pending.iter().skip((first - 1 - self.applied) as usize).peekable();
        for _ in 0..DATAGRAMS_AT_ONCE {
            let mut bytes = INPUT_HEADER_BYTES;
            let mut fits = |next: &&PlayerMove| {
                bytes += frame::size(next);
                bytes <= MAX_DATAGRAM
            };
            let moves: Vec<_> = std::iter::from_fn(|| rest.next_if(&mut fits).copied()).collect();
            let count = moves.len() as u64;
            let repeats = moves.iter().take(first_new.saturating_sub(first) as usize);
            self.repeat_bytes -= repeats.map(frame::size).sum::<usize>() as f32;
            send(frame::encode(&ClientDatagram::Input(Input { ack: self.ack, first, moves })));
            first += count;
            if rest.peek().is_none() {
                break;
            }
        }
        (self.new_moves, self.ack_sent, self.last_sent) = (0, self.ack, Some(now));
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

    #[test]
    fn repeats_to_a_silent_server_are_bounded_and_hold_up_no_new_move() {
        let (mut sender, start) = (MoveSender::default(), Instant::now());
        let (mut bytes, mut last_repeat) = (0, 0);
        for number in 1..=3 * 144 {
            let (body, motion) = (Handle::default(), Move::default());
            sender.push(PlayerMove { tick: number, after: 0, body, warps: 0, motion });
            let mut numbers = Vec::new();
            sender.send(start + Duration::from_secs(number) / 144, |datagram| {
                bytes += datagram.len();
                let Ok(ClientDatagram::Input(input)) = frame::decode(&datagram) else { panic!() };
                numbers.extend(input.moves.iter().map(|sent| sent.tick));
            });
            if numbers[0] == 1 {
                last_repeat = number;
            } else {
                assert_eq!(numbers, [number]);
            }
            assert!(number - last_repeat < 36, "the oldest move is repeated four times a second");
        }
        assert!(bytes < 3 * 30_000, "{bytes} bytes");
    }
}

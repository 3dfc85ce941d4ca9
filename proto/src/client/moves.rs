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
/// A server that has confirmed nothing for this long is paused or out of reach, so repeating all with each move is waste.
const STALL: Duration = Duration::from_millis(250);
/// Meanwhile all is repeated only this often, and in between only so many of the moves that were sent last.
const STALLED_REPEAT: Duration = Duration::from_millis(250);
const STALLED_COPIES: u64 = 2;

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
    /// The number of the newest move that has been sent.
    newest_sent: u64,
    /// When moves were first sent after the last confirmation, and when they were last sent from the oldest.
    unconfirmed_since: Option<Instant>,
    last_repeat: Option<Instant>,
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
        let received = self.received.max(received).clamp(self.applied, self.next_number() - 1);
        if received > self.received {
            self.unconfirmed_since = None;
        }
        self.received = received;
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
        let mut first = if self.repeat_bytes > 0.0 { self.start_round(now) } else { first_new };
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
        self.newest_sent = self.newest_sent.max(first - 1);
    }

    /// Gives the number of the first move to send now.
    fn start_round(&mut self, now: Instant) -> u64 {
        let oldest = self.received + 1;
        if oldest == self.next_number() {
            return oldest;
        }
        let is_stalled = now >= *self.unconfirmed_since.get_or_insert(now) + STALL;
        if is_stalled && self.last_repeat.is_some_and(|last| now < last + STALLED_REPEAT) {
            return oldest.max((self.newest_sent + 1).saturating_sub(STALLED_COPIES));
        }
        self.last_repeat = Some(now);
        oldest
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
    fn repeats_at_144_moves_a_second_are_bounded_and_hold_up_no_new_move() {
        let (mut sender, start) = (MoveSender::default(), Instant::now());
        let (mut bytes, mut last_repeat) = (0, 0);
        for number in 1..=3 * 144_u64 {
            let confirmed = number.saturating_sub(24);
            sender.confirm(confirmed, confirmed);
            let (body, motion) = (Handle::default(), Move::default());
            sender.push(PlayerMove { tick: number, after: 0, body, warps: 0, motion });
            let mut numbers = Vec::new();
            sender.send(start + Duration::from_secs(number) / 144, |datagram| {
                bytes += datagram.len();
                let Ok(ClientDatagram::Input(input)) = frame::decode(&datagram) else { panic!() };
                numbers.extend(input.moves.iter().map(|sent| sent.tick));
            });
            assert_eq!(numbers.last(), Some(&number));
            if numbers[0] == confirmed + 1 {
                last_repeat = number;
            }
            assert!(number - last_repeat < 4, "a lost move waits too long for its repeat");
        }
        assert!(bytes < 3 * 30_000, "{bytes} bytes");
    }

    #[test]
    fn a_server_that_confirms_nothing_is_not_flooded_and_still_gets_every_move() {
        let (mut sender, start) = (MoveSender::default(), Instant::now());
        let (mut bytes, mut received) = (0, 0);
        for frame in 0..180 {
            sender.push(PlayerMove { tick: 0, after: 0, body: Handle::default(), warps: 0, motion: Move::default() });
            sender.send(start + Duration::from_secs(frame) / 60, |datagram| {
                bytes += datagram.len();
                let ClientDatagram::Input(input) = frame::decode(&datagram).unwrap() else { unreachable!() };
                let is_lost = (60..90).contains(&frame);
                if !is_lost && input.first <= received + 1 {
                    received = received.max(input.first - 1 + input.moves.len() as u64);
                }
            });
        }
        assert_eq!(received, 180);
        assert!(bytes < 3 * 12 * 1024, "{bytes} bytes in three seconds");
    }
}

//! Shares a player's budget of bytes among the other bodies that it sees moving.
//!
//! Each body gathers priority while it waits, faster if it is near or has changed course, and those with the most are
//! sent. A state depends on no earlier one, so a lost datagram costs nothing but the wait.

use carom_core::{Handle, Vec2};
use carom_proto::wire::{Rounded, RoundedStates};

use super::sightings::{Sighting, Sightings};

/// About what the exact state of a body takes, unless it is a ball.
const EXACT_BYTES: usize = 18;
/// So many leave room in a datagram for the player's own bodies.
const STATES_PER_DATAGRAM: usize = 64;
/// Within these many pixels a body gathers priority four times and twice as fast.
const NEAR: f32 = 128.0;
const MIDWAY: f32 = 320.0;
/// A change of velocity by one pixel a tick counts as this many ticks of waiting, up to the most.
const SWERVE_TICKS: f32 = 4.0;
const MOST_SWERVE_TICKS: f32 = 16.0;

struct Candidate {
    priority: f32,
    /// Its place among the bodies that the viewer knows, which are in order of slot.
    rank: u32,
    rounded: Rounded,
}

/// One viewer's choice in one tick. The next is made in the same memory.
#[derive(Default)]
pub(crate) struct Crowd {
    /// Where the viewer sees from.
    eyes: Vec<Vec2>,
    /// The layers that block its own bodies.
    blocking: u32,
    candidates: Vec<Candidate>,
}

impl Crowd {
    /// With no `eyes`, nothing is rounded.
    pub fn restart(&mut self, eyes: impl Iterator<Item = Vec2>, own: &[Handle], sightings: &Sightings) {
        self.eyes.clear();
        self.eyes.extend(eyes);
        self.blocking = own.iter().filter_map(|&body| sightings.last(body)).fold(0, |all, own| all | own.blocked_by);
        self.candidates.clear();
    }

    /// Takes a body as a candidate and raises its priority, unless its state must be exact.
    #[inline]
    pub fn offer(&mut self, rank: usize, sighting: &Sighting, priority: &mut f32, sightings: &Sightings) -> bool {
        let (Some(rounded), Some(&centre)) = (sighting.rounded, self.eyes.first()) else { return false };
        let at = Vec2::from(sighting.state.now.pose.at);
        let apart = |eye: Vec2| (at.x - eye.x).abs().max((at.y - eye.y).abs());
        let pixels = self.eyes.iter().fold(f32::MAX, |least, &eye| least.min(apart(eye))) / sightings.unit;
        // What blocks the viewer is part of its prediction.
        if apart(centre) > Rounded::reach(sightings.step()) || (sighting.layer & self.blocking != 0 && pixels < NEAR) {
            return false;
        }
        let nearness = 1 << (u8::from(pixels < MIDWAY) + u8::from(pixels < NEAR));
        *priority += nearness as f32 * (1.0 + (sighting.swerve * SWERVE_TICKS).min(MOST_SWERVE_TICKS));
        self.candidates.push(Candidate { priority: *priority, rank: rank as u32, rounded });
        true
    }

    /// Gives up the candidates' ranks if the budget has room for them all exactly.
    pub fn take_if_few(&mut self, budget: usize) -> impl Iterator<Item = usize> {
        let count = if self.candidates.len() * EXACT_BYTES <= budget { self.candidates.len() } else { 0 };
        self.candidates.drain(..count).map(|candidate| candidate.rank as usize)
    }

    /// Keeps the most urgent candidates that fit the budget and so many datagrams, and at least one.
    pub fn choose(&mut self, budget: usize, datagrams: usize) {
        let (all, bytes) = (self.candidates.len(), self.candidates.iter().map(|it| it.rounded.size()).sum::<usize>());
        let count = (budget * all / bytes.max(1)).max(1).min(datagrams * STATES_PER_DATAGRAM);
        if count < all {
            self.candidates.select_nth_unstable_by_key(count, |it| std::cmp::Reverse(it.priority.to_bits()));
            self.candidates.truncate(count);
            self.candidates.sort_unstable_by_key(|candidate| candidate.rank);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }

    /// Packs one datagram's share of the chosen, and hands their ranks to `sent`.
    pub fn pack(&mut self, step: f32, mut sent: impl FnMut(usize)) -> Option<RoundedStates> {
        let (centre, count) = (*self.eyes.first()?, self.candidates.len().min(STATES_PER_DATAGRAM));
        let states = self.candidates.drain(..count).inspect(|it| sent(it.rank as usize)).map(|it| it.rounded);
        (count > 0).then(|| RoundedStates::new(centre.into(), step, states))
    }
}

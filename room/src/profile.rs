//! Where the time of a room's latest ticks went.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use carom_core::{Events, Phase};
use carom_proto::wire::{PhaseProfile, TickProfile};

/// Ten seconds at the default rate.
const KEPT_TICKS: usize = 600;
const PHASES: usize = Phase::ALL.len() + 2;
pub(crate) const PUBLISH: &str = "publish";

/// The phases of a tick: the core's, between taking players' moves and sending the results.
pub fn phase_names() -> impl Iterator<Item = &'static str> {
    ["input"].into_iter().chain(Phase::ALL.iter().map(|phase| phase.name())).chain([PUBLISH])
}

/// A step's profile, in the order of [`phase_names`], with no time for the room's own phases.
pub fn phases_of(events: &Events) -> [PhaseProfile; PHASES] {
    let mut phases = [PhaseProfile::default(); PHASES];
    for (lap, &phase) in phases[1..].iter_mut().zip(Phase::ALL) {
        *lap = saturated(events.profile().nanos(phase).into(), events.profile().count(phase));
    }
    phases
}

/// Reads the time for profiles and for sharing out a room's work. No result depends on it.
///
/// The default stands still, so that every time reads as zero.
#[derive(Clone, Default)]
pub struct Stopwatch(Option<Arc<dyn Fn() -> Duration + Send + Sync>>);

impl Stopwatch {
    /// A stopwatch that `elapsed` reads, from any start.
    pub fn new(elapsed: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(elapsed)))
    }

    pub(crate) fn read(&self) -> Duration {
        self.0.as_ref().map_or(Duration::ZERO, |elapsed| elapsed())
    }

    pub(crate) fn since(&self, reading: Duration) -> Duration {
        self.read().saturating_sub(reading)
    }

    /// Times a phase, which gives its count of work.
    pub(crate) fn time(&self, phase: impl FnOnce() -> usize) -> PhaseProfile {
        let started = self.read();
        let work = phase();
        saturated(self.since(started).as_nanos(), work as u64)
    }
}

fn saturated(nanos: u128, work: u64) -> PhaseProfile {
    PhaseProfile { nanos: nanos.try_into().unwrap_or(u32::MAX), work: work.try_into().unwrap_or(u32::MAX) }
}

struct Entry {
    tick: u64,
    start_us: u64,
    phases: [PhaseProfile; PHASES],
}

pub(crate) struct Profiles {
    room_started: Instant,
    latest: VecDeque<Entry>,
}

impl Profiles {
    pub fn new(now: Instant) -> Self {
        Self { room_started: now, latest: VecDeque::new() }
    }

    /// Keeps a tick's profile, and gives its times by name.
    pub fn record(
        &mut self,
        events: &Events,
        [input, publish]: [PhaseProfile; 2],
        started: Instant,
    ) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        let mut phases = phases_of(events);
        (phases[0], phases[PHASES - 1]) = (input, publish);
        // A restore has abandoned the ticks that are being run again.
        self.latest.truncate(self.latest.partition_point(|entry| entry.tick < events.tick()));
        if self.latest.len() == KEPT_TICKS {
            self.latest.pop_front();
        }
        let start_us = started.duration_since(self.room_started).as_micros() as u64;
        self.latest.push_back(Entry { tick: events.tick(), start_us, phases });
        phase_names().zip(phases.map(|phase| Duration::from_nanos(phase.nanos.into())))
    }

    /// Those after `tick`. Any beyond the world's `present` were abandoned by a restore.
    pub fn since(&self, tick: u64, present: u64) -> Vec<TickProfile> {
        let later = self.latest.iter().filter(|entry| entry.tick > tick && entry.tick <= present);
        later
            .map(|entry| TickProfile { tick: entry.tick, start_us: entry.start_us, phases: entry.phases.into() })
            .collect()
    }
}

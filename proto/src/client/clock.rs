//! The client's estimate of the server's time, in ticks.

use std::time::Duration;

use super::Instant;

/// How much of each new sample is believed.
const SMOOTHING: f64 = 0.05;
/// A sample this far off means that the server's clock jumped, not that a packet was slow.
const JUMP_SECONDS: f64 = 0.5;
/// The most that a move is meant for later than a round trip after the newest tick. A server that has slowed looks like
/// a link with great jitter, and moves would otherwise wait there for ticks that are far from due.
const LONGEST_LEAD_SECONDS: f64 = 0.1;
/// Among moving solids a move must make its very tick, so it is given this many more for a lost one's repeats to arrive.
const SPARE_TICKS: f64 = 2.5;
/// Among them the present is also drawn, so it follows a better estimate by running at most this share fast or slow.
const MOST_DRIFT: f64 = 0.1;
/// It closes this share of the gap in a tick.
const DRIFT_GAIN: f64 = 0.05;
/// A present that is this far off is set right at once.
const RESET_SECONDS: f64 = 0.25;

#[derive(Debug)]
pub(super) struct Clock {
    rate: f64,
    origin: Instant,
    /// The tick that was arriving at `origin`, by the samples so far.
    offset: f64,
    /// The mean error of the samples.
    jitter: f64,
    newest: u64,
    paused: bool,
    /// How far behind the arriving tick others are shown, before jitter.
    delay: f64,
    /// A time that has been shown already. A better estimate never runs the picture backwards.
    shown: f64,
    /// The predicted present, and when it was that.
    present: Option<(f64, Instant)>,
}

impl Clock {
    pub fn new(rate: f32, tick: u64, paused: bool, delay: Duration, now: Instant) -> Self {
        let rate = f64::from(rate);
        let delay = delay.as_secs_f64() * rate;
        Self {
            rate,
            origin: now,
            offset: tick as f64,
            jitter: 0.0,
            newest: tick,
            paused,
            delay,
            shown: 0.0,
            present: None,
        }
    }

    /// Starts over from `tick`, which may be in the past after a restore.
    pub fn reset(&mut self, tick: u64, now: Instant) {
        *self = Self { origin: now, offset: tick as f64, newest: tick, shown: 0.0, present: None, ..*self };
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Notes that news of `tick` arrived at `now`. Only the first news of a tick tells the time.
    pub fn observe(&mut self, tick: u64, now: Instant) {
        if tick <= self.newest {
            return;
        }
        let error = tick as f64 - self.arriving(now);
        if self.paused || error.abs() > JUMP_SECONDS * self.rate {
            return self.reset(tick, now);
        }
        self.shown = self.view_time(now);
        self.newest = tick;
        self.offset += error * SMOOTHING;
        self.jitter += (error.abs() - self.jitter) * SMOOTHING;
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn period(&self) -> Duration {
        Duration::from_secs_f64(1.0 / self.rate)
    }

    /// The time that is predicted: the server's, when a move that is sent now can be counted on to have arrived.
    pub fn present(&mut self, round_trip: Duration, is_among_moving_solids: bool, now: Instant) -> f64 {
        if self.paused {
            return self.newest as f64;
        }
        let lead = round_trip.as_secs_f64() * self.rate + if is_among_moving_solids { SPARE_TICKS } else { 0.0 };
        let latest = self.newest as f64 + (LONGEST_LEAD_SECONDS * self.rate).max(2.0) + lead;
        let wanted = (self.arriving(now) + 2.0 * self.jitter + lead).min(latest);
        let present = self.present.and_then(|(last, then)| {
            let passed = now.saturating_duration_since(then).as_secs_f64() * self.rate;
            let gap = wanted - (last + passed).min(latest);
            let drift = (gap * (DRIFT_GAIN * passed).min(1.0)).clamp(-MOST_DRIFT * passed, MOST_DRIFT * passed);
            let next = if is_among_moving_solids { wanted - gap + drift } else { wanted }.max(last);
            ((next - wanted).abs() < RESET_SECONDS * self.rate).then_some(next)
        });
        self.present.insert((present.unwrap_or(wanted), now)).0
    }

    /// The time at which to show others: late enough that the states on both sides of it have come.
    pub fn view_time(&self, now: Instant) -> f64 {
        let newest = self.newest as f64;
        if self.paused {
            return newest;
        }
        (self.arriving(now) - self.delay - 2.0 * self.jitter).max(self.shown).min(newest)
    }

    fn arriving(&self, now: Instant) -> f64 {
        self.offset + now.duration_since(self.origin).as_secs_f64() * self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_do_not_run_far_ahead_of_a_server_that_has_slowed() {
        let start = Instant::now();
        let mut clock = Clock::new(50.0, 0, false, Duration::ZERO, start);
        for tick in 1..=200 {
            let now = start + Duration::from_millis(tick * 30);
            clock.observe(tick, now);
            assert!(clock.present(Duration::from_millis(40), false, now).ceil() as u64 <= tick + 7);
        }
    }

    #[test]
    fn jitter_widens_both_margins_and_the_view_never_runs_backwards() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let run = |jitter_ms: u64| {
            let mut clock = Clock::new(50.0, 0, false, Duration::from_millis(40), start);
            let mut shown = 0.0;
            for tick in 1..=200 {
                let now = at(tick * 20 + tick % 2 * jitter_ms);
                assert!(clock.view_time(now) >= shown);
                shown = clock.view_time(now);
                clock.observe(tick, now);
                assert!(clock.view_time(now) >= shown);
            }
            (clock.present(Duration::from_millis(90), false, at(4000)).ceil() as u64, clock.view_time(at(4001)))
        };
        let (steady_move, steady_view) = run(0);
        assert_eq!(steady_move, 205);
        assert!((steady_view - 198.05).abs() < 0.01);
        let (jittery_move, jittery_view) = run(19);
        assert!(jittery_move >= steady_move && jittery_view < steady_view - 1.0);
    }
}

//! Where a body has been, for showing it between ticks.

use std::collections::VecDeque;

use carom_core::{BodyState, Pose};

use super::poses::{difference, moved};

/// Over half a second at the default rate, which is more than any sensible delay.
const KEPT_SAMPLES: usize = 32;
/// A velocity is measured over several ticks, since a backend's moves reach the server unevenly.
const VELOCITY_TICKS: u64 = 4;
/// A body that is not heard of is taken to go on for this long, and then to stop.
const GUESSED_TICKS: u64 = 32;
/// In a crowd, a body's states come this many ticks apart at most, unless the crowd is very large.
const SPARSE_TICKS: u64 = 15;

/// What is to come after a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// The body stays there until more is heard.
    Rest,
    /// The next tick's state, unless that is lost.
    NextTick,
    /// The body is on its way, and takes turns with the rest of a crowd to be told of.
    Later,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub tick: u64,
    pub pose: Pose,
    pub is_grounded: bool,
    /// Whether the body got here by a teleport, and so was never in between.
    warped: bool,
}

impl Sample {
    pub fn new(tick: u64, state: &BodyState, warped: bool) -> Self {
        Self { tick, pose: state.pose(), is_grounded: state.flags.grounded(), warped }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// By rising tick.
    earlier: VecDeque<Sample>,
    /// It is kept apart so that taking the next need not read the others' memory.
    last: Sample,
    sequel: Sequel,
    /// The last tick in which it moved, and the first from which its velocity may be measured.
    moved_at: Option<u64>,
    steady_since: u64,
}

impl Track {
    pub fn new(first: Sample) -> Self {
        Self { earlier: VecDeque::new(), last: first, sequel: Sequel::Rest, moved_at: None, steady_since: first.tick }
    }

    pub fn push(&mut self, sample: Sample, sequel: Sequel) {
        let (tick, last) = (sample.tick, std::mem::replace(&mut self.last, sample));
        // A tick's update and its batch may both tell of one teleport.
        self.last.warped |= last.warped && last.tick == tick;
        if sample.pose != last.pose {
            self.moved_at = Some(tick);
        }
        if sample.warped || tick < self.steady_since {
            self.steady_since = tick;
        }
        if last.tick >= tick {
            while self.earlier.pop_back_if(|earlier| earlier.tick >= tick).is_some() {}
        } else {
            self.keep(last);
            // A body in a crowd may have set out at any time since its last turn.
            let unheard_ticks = if sequel == Sequel::Later { SPARSE_TICKS } else { 1 };
            if self.is_at_rest() && last.tick + unheard_ticks < tick {
                self.keep(Sample { tick: tick - 1, warped: false, ..last });
                // The states of its first ticks may have been lost, so this step says nothing of its speed.
                self.forget_velocity(tick);
            }
        }
        self.sequel = sequel;
    }

    /// Has guesses take no notice of how the body moved up to `tick`.
    pub fn forget_velocity(&mut self, tick: u64) {
        self.steady_since = self.steady_since.max(tick);
    }

    fn keep(&mut self, sample: Sample) {
        if self.earlier.len() == KEPT_SAMPLES {
            self.earlier.pop_front();
        }
        self.earlier.push_back(sample);
    }

    /// The pose at `time`. Outside the samples it is the nearest one, unless the body is waiting for its turn.
    pub fn pose_at(&self, time: f64) -> Pose {
        let (last, ahead) = (self.last, time - self.last.tick as f64);
        if let Some(before) =
            self.earlier.back().filter(|_| self.sequel == Sequel::Later && ahead > 0.0 && !last.warped)
        {
            let share = ahead.min(SPARSE_TICKS as f64) / (last.tick - before.tick) as f64;
            return moved(last.pose, difference(last.pose, before.pose), share as f32);
        }
        let ([from, to], part) = self.around(time);
        if part == 0.0 { from.pose } else { moved(from.pose, difference(to.pose, from.pose), part) }
    }

    /// The samples on both sides of `time`, and how far it is from the first to the second.
    pub fn around(&self, time: f64) -> ([Sample; 2], f32) {
        let later = self.earlier.partition_point(|sample| sample.tick as f64 <= time);
        let to = *self.earlier.get(later).unwrap_or(&self.last);
        let still = |sample| ([Sample { tick: time as u64, ..sample }; 2], 0.0);
        match later.checked_sub(1).map(|before| self.earlier[before]).filter(|_| time < to.tick as f64) {
            Some(from) if to.warped || from.pose == to.pose => still(from),
            Some(from) => ([from, to], ((time - from.tick as f64) / (to.tick - from.tick) as f64) as f32),
            None if self.is_at_rest() => still(to),
            None => ([to; 2], 0.0),
        }
    }

    /// As [`pose_at`](Self::pose_at), but after the last sample the body goes on as it last did.
    pub fn guess_at(&self, time: f64, newest: u64) -> Pose {
        let Sample { tick, pose, .. } = self.last;
        let since = tick.saturating_sub(VELOCITY_TICKS).max(self.steady_since);
        if time <= tick as f64 || since >= tick || (self.is_at_rest() && newest > tick + 1) {
            return self.pose_at(time);
        }
        let ahead = (time - tick as f64).min(GUESSED_TICKS as f64);
        moved(pose, difference(pose, self.pose_at(since as f64)), (ahead / (tick - since) as f64) as f32)
    }

    /// Whether the server has said that it stays where it was last heard of.
    pub fn is_at_rest(&self) -> bool {
        self.sequel == Sequel::Rest
    }

    /// Whether it may move at any time that is still drawn or predicted.
    pub fn has_moved_lately(&self, newest: u64) -> bool {
        self.moved_at.is_some_and(|tick| newest <= tick + GUESSED_TICKS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_are_bridged_but_rests_and_teleports_are_not() {
        let at = |tick, x, warped| Sample { tick, pose: Pose::from([x, 0.0]), is_grounded: false, warped };
        let mut track = Track::new(at(1, 0.0, false));
        track.push(at(10, 10.0, false), Sequel::NextTick);
        track.push(at(12, 30.0, false), Sequel::NextTick);
        assert_eq!([14.0, 99.0].map(|time| track.guess_at(time, 12).at.x), [50.0, 350.0]);
        track.push(at(13, 900.0, true), Sequel::NextTick);
        assert_eq!(track.guess_at(20.0, 13).at.x, 900.0);
        let xs = [0.0, 8.0, 9.5, 11.0, 12.9, 13.0, 99.0].map(|time| track.pose_at(time).at.x);
        assert_eq!(xs, [0.0, 0.0, 5.0, 20.0, 30.0, 900.0, 900.0]);
    }
}

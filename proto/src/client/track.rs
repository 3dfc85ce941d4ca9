//! Where a body has been, for showing it between ticks.

use std::collections::VecDeque;

use carom_core::Pose;

/// Over half a second at the default rate, which is more than any sensible delay.
const KEPT_SAMPLES: usize = 32;

#[derive(Clone, Copy, Debug)]
struct Sample {
    tick: u64,
    pose: Pose,
    /// Whether the body got here by a teleport, and so was never in between.
    warped: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// By rising tick.
    earlier: VecDeque<Sample>,
    /// It is kept apart so that taking the next need not read the others' memory.
    last: Sample,
    /// Whether the last sample came reliably, which says that the body stays there until more is heard.
    resting: bool,
}

impl Track {
    pub fn new(tick: u64, pose: Pose) -> Self {
        Self { earlier: VecDeque::new(), last: Sample { tick, pose, warped: false }, resting: true }
    }

    pub fn push(&mut self, tick: u64, pose: Pose, warped: bool, resting: bool) {
        let last = std::mem::replace(&mut self.last, Sample { tick, pose, warped });
        if last.tick >= tick {
            while self.earlier.pop_back_if(|earlier| earlier.tick >= tick).is_some() {}
        } else {
            self.keep(last);
            if self.resting && last.tick < tick - 1 {
                self.keep(Sample { tick: tick - 1, warped: false, ..last });
            }
        }
        self.resting = resting;
    }

    fn keep(&mut self, sample: Sample) {
        if self.earlier.len() == KEPT_SAMPLES {
            self.earlier.pop_front();
        }
        self.earlier.push_back(sample);
    }

    /// The pose at `time`. Outside the samples it is the nearest one: nothing is guessed.
    pub fn pose_at(&self, time: f64) -> Pose {
        let later = self.earlier.partition_point(|sample| sample.tick as f64 <= time);
        let to = self.earlier.get(later).unwrap_or(&self.last);
        match later.checked_sub(1).map(|before| self.earlier[before]) {
            Some(from) if time < to.tick as f64 && to.warped => from.pose,
            Some(from) if time < to.tick as f64 => {
                let part = ((time - from.tick as f64) / (to.tick - from.tick) as f64) as f32;
                let turn = (to.pose.angle - from.pose.angle + 180.0).rem_euclid(360.0) - 180.0;
                Pose::new(from.pose.at + (to.pose.at - from.pose.at) * part, from.pose.angle + turn * part)
            }
            _ => to.pose,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn losses_are_bridged_but_rests_and_teleports_are_not() {
        let at = |x| Pose::from([x, 0.0]);
        let mut track = Track::new(1, at(0.0));
        track.push(10, at(10.0), false, false);
        track.push(12, at(30.0), false, false);
        track.push(13, at(900.0), true, false);
        let xs = [0.0, 8.0, 9.5, 11.0, 12.9, 13.0, 99.0].map(|time| track.pose_at(time).at.x);
        assert_eq!(xs, [0.0, 0.0, 5.0, 20.0, 30.0, 900.0, 900.0]);
    }
}

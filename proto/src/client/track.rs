//! Where a body has been, for showing it between ticks.

use std::collections::VecDeque;

use carom_core::Pose;

/// Over half a second at the default rate, which is more than any sensible delay.
const KEPT_SAMPLES: usize = 40;

#[derive(Clone, Copy, Debug)]
struct Sample {
    tick: u64,
    pose: Pose,
    /// Whether the body got here by a teleport, and so was never in between.
    warped: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Track {
    /// By rising tick, and never empty.
    samples: VecDeque<Sample>,
    /// Whether the last sample came reliably, which says that the body stays there until more is heard.
    resting: bool,
}

impl Track {
    pub fn new(tick: u64, pose: Pose) -> Self {
        Self { samples: VecDeque::from([Sample { tick, pose, warped: false }]), resting: true }
    }

    pub fn push(&mut self, tick: u64, pose: Pose, warped: bool, resting: bool) {
        while self.samples.back().is_some_and(|last| last.tick >= tick) {
            self.samples.pop_back();
        }
        if let Some(&last) = self.samples.back()
            && self.resting
            && last.tick < tick - 1
        {
            self.samples.push_back(Sample { tick: tick - 1, warped: false, ..last });
        }
        self.samples.drain(..self.samples.len().saturating_sub(KEPT_SAMPLES - 1));
        self.samples.push_back(Sample { tick, pose, warped });
        self.resting = resting;
    }

    /// The pose at `time`. Outside the samples it is the nearest one: nothing is guessed.
    pub fn pose_at(&self, time: f64) -> Pose {
        let later = self.samples.partition_point(|sample| sample.tick as f64 <= time);
        let from = self.samples[later.saturating_sub(1)];
        match self.samples.get(later) {
            Some(to) if later > 0 && !to.warped => {
                let part = ((time - from.tick as f64) / (to.tick - from.tick) as f64) as f32;
                let turn = (to.pose.angle - from.pose.angle + 180.0).rem_euclid(360.0) - 180.0;
                Pose::new(from.pose.at + (to.pose.at - from.pose.at) * part, from.pose.angle + turn * part)
            }
            _ => from.pose,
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

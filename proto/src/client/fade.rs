//! Smoothing: an error is drawn as if it had not been corrected, and then less and less so.

use carom_core::Pose;

use super::poses::moved;

const FADE_SECONDS: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fade {
    error: Pose,
    seconds_left: f32,
}

impl Fade {
    pub fn add(&mut self, error: Pose) {
        if error != Pose::default() {
            *self = Self { error: moved(self.error, error, 1.0), seconds_left: FADE_SECONDS };
        }
    }

    /// Lets time pass, and gives the error that is left.
    pub fn advance(&mut self, seconds: f32) -> Pose {
        let seconds_left = (self.seconds_left - seconds).max(0.0);
        let share = if seconds_left > 0.0 { seconds_left / self.seconds_left } else { 0.0 };
        *self = Self { error: moved(Pose::default(), self.error, share), seconds_left };
        self.error
    }
}

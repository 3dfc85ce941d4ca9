//! Trigonometry from + − × ÷ alone, so that it is the same bits on every platform.

use super::{DVec, Pose, floor};

/// A turn, as its cosine and sine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rotation {
    cos: f64,
    sin: f64,
}

impl Rotation {
    pub const NONE: Self = Self { cos: 1.0, sin: 0.0 };

    /// Whole quarter turns are split off first, which makes them exact.
    #[inline]
    pub fn from_degrees(degrees: f64) -> Self {
        if degrees == 0.0 {
            return Self::NONE;
        }
        let quarters = floor(degrees / 90.0 + 0.5);
        let (cos, sin) = cos_sin((degrees - quarters as f64 * 90.0).to_radians());
        // A lookup, since a branch on the quarter would be guessed wrongly.
        let (cosines, quarter) = ([cos, -sin, -cos, sin], (quarters & 3) as usize);
        Self { cos: cosines[quarter], sin: cosines[(quarter + 3) % 4] }
    }

    #[inline]
    pub fn cos(self) -> f64 {
        self.cos
    }

    #[inline]
    pub fn apply(self, v: DVec) -> DVec {
        DVec::new(self.cos * v.x - self.sin * v.y, self.sin * v.x + self.cos * v.y)
    }

    #[inline]
    pub fn undo(self, v: DVec) -> DVec {
        DVec::new(self.cos * v.x + self.sin * v.y, self.cos * v.y - self.sin * v.x)
    }
}

/// Taylor series, good to 1e-15 within an eighth of a turn.
fn cos_sin(radians: f64) -> (f64, f64) {
    const COS: [f64; 7] = [1. / 182., 1. / 132., 1. / 90., 1. / 56., 1. / 30., 1. / 12., 1. / 2.];
    const SIN: [f64; 7] = [1. / 210., 1. / 156., 1. / 110., 1. / 72., 1. / 42., 1. / 20., 1. / 6.];
    let square = radians * radians;
    let series = |ratios: [f64; 7]| ratios.iter().fold(1.0, |sum, ratio| 1.0 - square * ratio * sum);
    (series(COS), radians * series(SIN))
}

/// Drops whole turns from an angle past ±360°, so that a body that keeps turning keeps its precision.
pub(crate) fn wrap_degrees(degrees: f64) -> f32 {
    let turns = if degrees.abs() > 360.0 { (degrees / 360.0) as i64 } else { 0 };
    (degrees - turns as f64 * 360.0) as f32 + 0.0
}

/// A [`Pose`] ready for working in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub at: DVec,
    pub rotation: Rotation,
}

impl Frame {
    #[inline]
    pub fn new(at: DVec, degrees: f64) -> Self {
        Self { at, rotation: Rotation::from_degrees(degrees) }
    }

    #[inline]
    pub fn apply(&self, local: DVec) -> DVec {
        self.at + self.rotation.apply(local)
    }

    #[inline]
    pub fn undo(&self, world: DVec) -> DVec {
        self.rotation.undo(world - self.at)
    }
}

impl From<Pose> for Frame {
    #[inline]
    fn from(pose: Pose) -> Self {
        Self::new(pose.at.wide(), pose.angle.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_platform() {
        for tenth in -7200..7200 {
            let degrees = f64::from(tenth) / 10.0;
            let Rotation { cos, sin } = Rotation::from_degrees(degrees);
            assert!((cos - libm::cos(degrees.to_radians())).abs() < 1e-14, "{degrees}");
            assert!((sin - libm::sin(degrees.to_radians())).abs() < 1e-14, "{degrees}");
        }
    }

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(Rotation::from_degrees(-270.0).apply(DVec::new(3.0, 1.0)), DVec::new(-1.0, 3.0));
    }
}

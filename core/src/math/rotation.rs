//! Trigonometry from + − × ÷ alone, so that it is the same bits on every platform.

use super::{DVec, Pose};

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
        // Adding this leaves the nearest whole number in the low bits.
        const SHIFT: f64 = (3u64 << 51) as f64;
        let shifted = degrees * (1.0 / 90.0) + SHIFT;
        let (cos, sin) = cos_sin((degrees - (shifted - SHIFT) * 90.0).to_radians());
        // A lookup, since a branch on the quarter would be guessed wrongly.
        let (cosines, quarter) = ([cos, -sin, -cos, sin], (shifted.to_bits() & 3) as usize);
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
#[inline]
fn cos_sin(radians: f64) -> (f64, f64) {
    const COS: [f64; 7] = terms(0.0);
    const SIN: [f64; 7] = terms(1.0);
    let square = radians * radians;
    let fourth = square * square;
    // Summing in pairs makes a shorter chain of operations than one term after another.
    let series = |[a, b, c, d, e, f, g]: [f64; 7]| {
        let low = (a + b * square) + (c + d * square) * fourth;
        let high = (e + f * square) + g * fourth;
        1.0 + square * (low + high * (fourth * fourth))
    };
    (series(COS), radians * series(SIN))
}

/// The coefficients that follow the first, whose power is `first`.
const fn terms(first: f64) -> [f64; 7] {
    let (mut terms, mut term, mut power, mut index) = ([0.0; 7], 1.0, first, 0);
    while index < terms.len() {
        term /= -(power + 1.0) * (power + 2.0);
        (terms[index], power, index) = (term, power + 2.0, index + 1);
    }
    terms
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

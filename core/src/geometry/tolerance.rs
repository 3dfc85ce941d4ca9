use crate::math::{DVec, float_step};

/// The distances below which a difference counts as rounding, for one part of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tolerance {
    /// An overlap no deeper than this is touching. It covers rounding a position to `f32`, and is below one float
    /// step, so that far from the origin every overlap that coordinates can express still counts.
    pub touch: f64,
    /// A ledge no higher than this is a seam between surfaces that were meant to be flush.
    pub seam: f64,
    /// A body this near a surface stands on it.
    pub ground: f64,
}

impl Tolerance {
    /// For a world whose pixel is `unit` long, among coordinates as large as `magnitude`.
    #[inline]
    pub fn new(unit: f64, magnitude: f64) -> Self {
        let step = float_step(magnitude);
        let at_least =
            |pixels: f64, steps: f64| if pixels * unit > steps * step { pixels * unit } else { steps * step };
        Self { touch: at_least(1.0 / 8192.0, 0.75), seam: at_least(1.0 / 128.0, 2.0), ground: at_least(0.05, 4.0) }
    }

    /// The same, tightened so that a shape of this size is never lost in it.
    #[inline]
    pub fn for_size(self, size: DVec) -> Self {
        let most = 0.25 * if size.x < size.y { size.x } else { size.y };
        if self.seam <= most { self } else { Self { touch: self.touch.min(0.5 * most), seam: most, ..self } }
    }

    /// The side of the smallest box that cannot slip between shapes that abut.
    #[inline]
    pub fn speck(&self) -> f64 {
        self.seam.min(32.0 * self.touch)
    }
}

//! What tiles, statics and solid bodies do to whatever meets them.

use crate::error::{Result, check_amount, check_range};
use crate::math::Vec2;
use crate::setters::setters;

/// What a tile kind or a static does to a moving body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Blocks from all sides.
    #[default]
    Solid = 0,
    /// Blocks only a body that starts wholly on its open side and moves against it.
    OneWay = 1,
    /// Blocks nothing, and reports contacts.
    Trigger = 2,
}

/// How a surface treats balls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Replaces the ball's own bounce: 0 to 1.
    pub bounce: Option<f32>,
    /// Replaces the ball's own friction.
    pub friction: Option<f32>,
    /// Speed added along the normal to a ball that strikes it, in units a second, as by a bumper.
    pub kick: f32,
}

impl Surface {
    setters! {
        bounce: some f32,
        friction: some f32,
        kick: f32,
    }

    /// Checks this surface, and the open side that goes with it.
    pub(crate) fn check(&self, open_side: Option<Vec2>) -> Result<()> {
        open_side.map_or(Ok(()), |side| side.check_direction("an open side"))?;
        check_range("bounce", self.bounce.unwrap_or(0.0), 0.0, 1.0)?;
        check_amount("friction", self.friction.unwrap_or(0.0))?;
        check_amount("kick", self.kick)
    }
}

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
    #[doc(alias = "one-way platform", alias = "jump-through")]
    OneWay = 1,
    /// Blocks nothing, and reports contacts.
    #[doc(alias = "sensor")]
    Trigger = 2,
}

/// How a surface treats balls, and what stands on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// Replaces the ball's own bounce: 0 to 1.
    #[doc(alias = "restitution")]
    pub bounce: Option<f32>,
    /// Replaces the ball's own friction.
    pub friction: Option<f32>,
    /// Speed added along the normal to a ball that strikes it, in units a second, as by a bumper.
    pub kick: f32,
    /// How fast it runs, in units a second, as a conveyor does. Only the part along the surface counts.
    #[doc(alias = "conveyor")]
    pub velocity: Vec2,
    /// For a trigger tile or static: the layers that a ball is on from the instant at which it enters.
    pub ball_layer: Option<u32>,
    /// For a trigger tile or static: the layers that a ball meets from then on.
    pub ball_mask: Option<u32>,
}

/// What a step must look out for, if any surface has it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effects {
    pub conveys: bool,
    pub refilters_balls: bool,
}

impl Effects {
    pub fn of<'a>(surfaces: impl Iterator<Item = &'a Surface>) -> Self {
        surfaces.map(Surface::effects).fold(Self::default(), Self::and)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { conveys: self.conveys | other.conveys, refilters_balls: self.refilters_balls | other.refilters_balls }
    }

    pub fn any(self) -> bool {
        self.conveys | self.refilters_balls
    }
}

impl Surface {
    pub(crate) const PLAIN: Self =
        Self { bounce: None, friction: None, kick: 0.0, velocity: Vec2::ZERO, ball_layer: None, ball_mask: None };

    setters! {
        bounce: some f32,
        friction: some f32,
        kick: f32,
        velocity: into Vec2,
        ball_layer: some u32,
        ball_mask: some u32,
    }

    pub(crate) fn effects(&self) -> Effects {
        Effects { conveys: self.velocity != Vec2::ZERO, refilters_balls: self.ball_layer.or(self.ball_mask).is_some() }
    }

    /// Checks this surface, and the open side that goes with it.
    pub(crate) fn check(&self, open_side: Option<Vec2>) -> Result<()> {
        open_side.map_or(Ok(()), |side| side.check_direction("an open side"))?;
        check_range("bounce", self.bounce.unwrap_or(0.0), 0.0, 1.0)?;
        check_amount("friction", self.friction.unwrap_or(0.0))?;
        self.velocity.check("a surface's velocity")?;
        check_amount("kick", self.kick)
    }
}

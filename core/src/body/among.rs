//! What a body does among other bodies, and the other options that the first snapshot format has no place for.

use super::BodyDef;
use crate::codec::{Reader, Sink};
use crate::error::Result;
use crate::math::Vec2;

/// Fields of a [`BodyDef`], which says what they mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Among {
    pub block_mask: u32,
    pub push_mask: u32,
    pub separate_mask: u32,
    pub mass: f32,
    pub push_out: f32,
    pub corner: f32,
    pub up: Option<Vec2>,
}

impl Among {
    pub const NONE: Self =
        Self { block_mask: 0, push_mask: 0, separate_mask: 0, mass: 1.0, push_out: 0.0, corner: 0.0, up: None };

    pub fn of(def: &BodyDef) -> Self {
        let BodyDef { block_mask, push_mask, separate_mask, mass, push_out, corner, up, .. } = *def;
        Self { block_mask, push_mask, separate_mask, mass, push_out, corner, up }
    }

    pub fn apply(self, def: BodyDef) -> BodyDef {
        let Self { block_mask, push_mask, separate_mask, mass, push_out, corner, up } = self;
        BodyDef { block_mask, push_mask, separate_mask, mass, push_out, corner, up, ..def }
    }

    /// Whether the step must take the body after the moves, one at a time.
    pub fn crowds(&self) -> bool {
        self.block_mask | self.push_mask | self.separate_mask != 0 || self.push_out > 0.0
    }

    pub fn write(&self, out: &mut impl Sink) {
        [self.block_mask, self.push_mask, self.separate_mask].into_iter().for_each(|mask| out.u32(mask));
        [self.mass, self.push_out, self.corner].into_iter().for_each(|number| out.f32(number));
        out.option(self.up, Sink::vec2);
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            block_mask: from.u32()?,
            push_mask: from.u32()?,
            separate_mask: from.u32()?,
            mass: from.f32()?,
            push_out: from.f32()?,
            corner: from.f32()?,
            up: from.option(Reader::vec2)?,
        })
    }
}

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::geometry::Corner;
use crate::math::{DVec, Vec2};
use crate::setters::setters;
use crate::shape::Polygon;
use crate::surface::{Role, Surface};

/// What a cell of the tile grid can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileKind {
    /// A name for people and scripts.
    pub name: String,
    /// Whether it blocks.
    pub role: Role,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// The convex part of the cell that it fills, with the cell running from (0, 0) to (1, 1). The default is all of it.
    pub outline: Option<Polygon>,
    /// The side from which a one-way kind blocks. The default is the world's `up`.
    pub open_side: Option<Vec2>,
    /// How it treats balls.
    pub surface: Surface,
}

impl TileKind {
    /// The number of the empty kind, in every grid.
    pub const EMPTY: u8 = 0;
    /// The number of `solid` among the [defaults](Self::defaults).
    pub const SOLID: u8 = 1;
    /// The number of `one_way` among the [defaults](Self::defaults).
    pub const ONE_WAY: u8 = 2;
    /// The number of `hazard` among the [defaults](Self::defaults).
    pub const HAZARD: u8 = 3;

    /// A kind that fills its cell, on layer 1.
    pub fn new(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role, layer: 1, outline: None, open_side: None, surface: Surface::default() }
    }

    /// `solid`, `one_way` and the trigger `hazard`. With `empty` they fit two bits.
    pub fn defaults() -> Vec<Self> {
        vec![Self::new("solid", Role::Solid), Self::new("one_way", Role::OneWay), Self::new("hazard", Role::Trigger)]
    }

    setters! {
        layer: u32,
        outline: some Polygon,
        open_side: some Vec2,
        surface: Surface,
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some(outline) = &self.outline {
            outline.check_convex()?;
            if !outline.points().iter().all(|p| (0.0..=1.0).contains(&p.x) && (0.0..=1.0).contains(&p.y)) {
                return Err(Error::BadShape("a tile's outline must stay between (0, 0) and (1, 1)"));
            }
        }
        self.surface.check(self.open_side)
    }

    /// The corners of a tile of this kind, from its cell's top-left.
    pub(super) fn corners(&self, cell_size: DVec) -> Vec<Corner> {
        let Some(outline) = &self.outline else { return Corner::of_box(DVec::ZERO, cell_size).into() };
        let points = outline.piece(0).0;
        let scaled = |index: usize| {
            let unit = points[index % points.len()].at;
            DVec::new(unit.x * cell_size.x, unit.y * cell_size.y)
        };
        (0..points.len()).map(|index| Corner::toward(scaled(index), scaled(index + 1))).collect()
    }

    pub(super) fn write(&self, out: &mut impl Sink) {
        out.text(&self.name);
        out.u8(self.role as u8);
        out.u32(self.layer);
        out.option(self.outline.as_ref(), |out, outline| outline.write(out));
        out.option(self.open_side, Sink::vec2);
        out.surface(&self.surface);
    }

    pub(super) fn read(from: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            name: from.text()?,
            role: from.role()?,
            layer: from.u32()?,
            outline: from.option(Polygon::read)?,
            open_side: from.option(Reader::vec2)?,
            surface: from.surface()?,
        })
    }
}

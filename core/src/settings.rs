use crate::codec::Sink;
use crate::error::{Result, check_range};
use crate::limits::{MAX_BODIES, MAX_CONTACTS, MAX_HISTORY, MAX_SUBSTEPS};
use crate::math::Vec2;
use crate::setters::setters;

/// What is fixed when a [`World`](crate::World) is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The direction away from the ground. The default is (0, −1).
    pub up: Vec2,
    /// The acceleration of balls, in units a second squared. The default is none.
    pub gravity: Vec2,
    /// Steps a second, which only balls need. The default is 60.
    pub rate: f32,
    /// How many parts a ball's step has. The default is 4.
    pub substeps: u32,
    /// How many ticks back a query may look. The default is 0: history is off.
    pub history: u32,
    /// The length of a pixel in your units, which scales every tolerance. The default is 1; in metres, try 1/64.
    pub unit: f32,
    /// The most bodies. The default is [`MAX_BODIES`].
    pub max_bodies: u32,
    /// The most contacts. Beyond it new enters wait. The default is [`MAX_CONTACTS`].
    pub max_contacts: u32,
    /// Which results a step works out. This alone can be [changed](crate::World::set_report) later.
    pub report: Report,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            up: Vec2::new(0.0, -1.0),
            gravity: Vec2::ZERO,
            rate: 60.0,
            substeps: 4,
            history: 0,
            unit: 1.0,
            max_bodies: MAX_BODIES,
            max_contacts: MAX_CONTACTS,
            report: Report::ALL,
        }
    }
}

impl Settings {
    setters! {
        up: into Vec2,
        gravity: into Vec2,
        rate: f32,
        substeps: u32,
        history: u32,
        unit: f32,
        max_bodies: u32,
        max_contacts: u32,
        report: Report,
    }

    /// Refuses settings that [`World::new`](crate::World::new) would refuse.
    pub fn check(&self) -> Result<()> {
        self.up.check_up()?;
        self.gravity.check("gravity")?;
        check_range("the rate", self.rate, 1.0, 10_000.0)?;
        check_range("substeps", self.substeps, 1, MAX_SUBSTEPS)?;
        check_range("history", self.history, 0, MAX_HISTORY)?;
        check_range("the unit", self.unit.into(), 1e-6, 1e3)?;
        check_range("max_bodies", self.max_bodies, 0, MAX_BODIES)?;
        check_range("max_contacts", self.max_contacts, 0, MAX_CONTACTS)
    }

    /// Writes the settings that decide how bodies move.
    pub(crate) fn write(&self, out: &mut impl Sink) {
        out.vec2(self.up);
        out.vec2(self.gravity);
        out.f32(self.rate);
        out.u32(self.substeps);
        out.f32(self.unit);
    }
}

/// The results that can be switched off, and then cost nothing. None of them changes what happens in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The `stayed` array.
    pub stays: bool,
    /// The `moved` array.
    pub moved: bool,
    /// The normal and depth of contacts.
    pub normals: bool,
    /// The `hits` array.
    pub hits: bool,
}

impl Report {
    /// Everything. This is the default.
    pub const ALL: Self = Self { stays: true, moved: true, normals: true, hits: true };
    /// Only enters and exits, without normals.
    pub const MINIMAL: Self = Self { stays: false, moved: false, normals: false, hits: false };

    setters! {
        stays: bool,
        moved: bool,
        normals: bool,
        hits: bool,
    }
}

impl Default for Report {
    fn default() -> Self {
        Self::ALL
    }
}

//! The history in a snapshot. Each tick is written as its differences from the one before.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{History, Look, Past, Spot, Traits, reach};
use crate::Handle;
use crate::body::PAGE;
use crate::codec::{Reader, Sink, UNKNOWN_TAG};
use crate::error::{Error, Result};
use crate::math::{Pose, Vec2};

// A tick is a list of records, which go through the bodies of the tick before in order. Each starts with a byte.
/// The next body of the tick before is no longer there.
const GONE: u8 = 0xff;
/// A body that was not there follows, whole.
const NEW: u8 = 0xfe;
// Otherwise the next body goes on, and the byte is a set of these. All but the last say which fields follow.
const TRAITS: u8 = 1;
const SHAPE: u8 = 2;
const ANGLE: u8 = 4;
const POSITION: u8 = 8;
const PLACED: u8 = 16;
const CHANGES: u8 = TRAITS | SHAPE | ANGLE | POSITION | PLACED;

impl History {
    pub fn write(&self, out: &mut impl Sink) {
        out.count(self.ticks.len());
        let nothing = Past::default();
        self.ticks.iter().fold(&nothing, |before, past| {
            past.write(before, out);
            past
        });
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        Self::read_ticks(from, |from, before| {
            let mut earlier = before.bodies();
            from.list(|from| {
                loop {
                    let mut next = || earlier.next().ok_or(Error::BadData("the snapshot's history has lost a body"));
                    match from.u8()? {
                        GONE => _ = next()?,
                        NEW => return read_body(from),
                        changes => return read_changes(from, changes, next()?),
                    }
                }
            })
        })
    }

    /// Version 1 has every body whole, at every tick.
    pub fn write_version_1(&self, out: &mut impl Sink) {
        out.count(self.ticks.len());
        for past in &self.ticks {
            out.count(past.spots.len());
            past.bodies().for_each(|(look, spot)| write_body(look, spot, out));
        }
    }

    pub fn read_version_1(from: &mut Reader<'_>) -> Result<Self> {
        Self::read_ticks(from, |from, _| from.list(read_body))
    }

    fn read_ticks(
        from: &mut Reader<'_>,
        read_bodies: impl Fn(&mut Reader<'_>, &Past) -> Result<Vec<(Look, Spot)>>,
    ) -> Result<Self> {
        let (mut history, nothing) = (Self::default(), Past::default());
        for _ in 0..from.count()? {
            let before = history.ticks.back().map_or(&nothing, |before| before);
            let bodies = read_bodies(from, before)?;
            if !bodies.is_sorted_by_key(|(look, _)| look.traits.handle.slot) {
                return Err(Error::BadData("the snapshot's history is out of order"));
            }
            let past = Past::of(bodies, before);
            history.ticks.push_back(Arc::new(past));
        }
        Ok(history)
    }
}

impl Past {
    fn write(&self, before: &Self, out: &mut impl Sink) {
        let mut earlier = before.bodies().peekable();
        out.count(self.spots.len());
        for (look, spot) in self.bodies() {
            let slot = look.traits.handle.slot;
            while earlier.next_if(|(old, _)| old.traits.handle.slot < slot).is_some() {
                out.u8(GONE);
            }
            match earlier.next_if(|(old, _)| old.traits.handle.slot == slot) {
                Some(old) => write_changes(old, (look, spot), out),
                None => {
                    out.u8(NEW);
                    write_body(look, spot, out);
                }
            }
        }
    }

    /// A tick that shares the pages that are the same in the one before.
    fn of(bodies: Vec<(Look, Spot)>, before: &Self) -> Self {
        let (looks, spots): (Vec<_>, Vec<_>) = bodies.into_iter().unzip();
        let page_of = |look: &Look| look.traits.handle.slot as usize / PAGE;
        let pages = looks.chunk_by(|a, b| page_of(a) == page_of(b)).enumerate().map(|(rank, page)| {
            before.looks.get(rank).filter(|same| ***same == page).map_or_else(|| Arc::new(page.to_vec()), Arc::clone)
        });
        Self { looks: pages.collect(), spots, ..Self::default() }
    }
}

fn write_changes((old, old_spot): (&Look, &Spot), (look, spot): (&Look, &Spot), out: &mut impl Sink) {
    let bits = |at: Vec2| [at.x.to_bits(), at.y.to_bits()];
    let changes = (u8::from(look.traits != old.traits) * TRAITS)
        | (u8::from(look.shape != old.shape) * SHAPE)
        | (u8::from(look.angle != old.angle) * ANGLE)
        | (u8::from(bits(spot.at) != bits(old_spot.at)) * POSITION)
        | (u8::from(spot.placed) * PLACED);
    out.u8(changes);
    if changes & TRAITS != 0 {
        write_traits(&look.traits, out);
    }
    if changes & SHAPE != 0 {
        out.shape(&look.shape);
    }
    if changes & ANGLE != 0 {
        out.f32(look.angle);
    }
    if changes & POSITION != 0 {
        out.vec2(spot.at);
    }
}

fn read_changes(from: &mut Reader<'_>, changes: u8, (old, old_spot): (&Look, &Spot)) -> Result<(Look, Spot)> {
    if changes & !CHANGES != 0 {
        return Err(UNKNOWN_TAG);
    }
    let has = |change: u8| changes & change != 0;
    let traits = if has(TRAITS) { read_traits(from)? } else { old.traits };
    let shape = if has(SHAPE) { from.shape()? } else { old.shape.clone() };
    let angle = if has(ANGLE) { from.f32()? } else { old.angle };
    let spot = Spot { at: if has(POSITION) { from.vec2()? } else { old_spot.at }, placed: has(PLACED) };
    Pose::new(spot.at, angle).check()?;
    let look = Look { traits, shape, angle, reach: old.reach };
    Ok((if has(SHAPE | ANGLE) { measured(look)? } else { look }, spot))
}

fn write_body(look: &Look, spot: &Spot, out: &mut impl Sink) {
    write_traits(&look.traits, out);
    out.shape(&look.shape);
    out.pose(Pose::new(spot.at, look.angle));
    out.u8(spot.placed.into());
}

fn read_body(from: &mut Reader<'_>) -> Result<(Look, Spot)> {
    let (traits, shape, pose, placed) = (read_traits(from)?, from.shape()?, from.pose()?, from.bool()?);
    pose.check()?;
    Ok((measured(Look { traits, shape, angle: pose.angle, reach: 0.0 })?, Spot { at: pose.at, placed }))
}

/// Checks the shape, and works out its reach.
fn measured(look: Look) -> Result<Look> {
    look.shape.check_convex()?;
    Ok(Look { reach: reach(look.shape.bounds(Pose::new(Vec2::ZERO, look.angle))), ..look })
}

fn write_traits(traits: &Traits, out: &mut impl Sink) {
    out.u64(traits.handle.to_bits());
    out.u64(traits.user);
    out.u32(traits.layer);
    out.u32(traits.group);
    out.u8(traits.role as u8);
    out.option(traits.open_side, Sink::vec2);
}

fn read_traits(from: &mut Reader<'_>) -> Result<Traits> {
    let (handle, user, layer, group) = (Handle::from_bits(from.u64()?), from.u64()?, from.u32()?, from.u32()?);
    let (role, open_side) = (from.role()?, from.option(Reader::vec2)?);
    open_side.map_or(Ok(()), |side| side.check_direction("an open side"))?;
    Ok(Traits { handle, user, layer, group, role, open_side })
}

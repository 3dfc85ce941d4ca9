//! Little-endian bytes for levels, snapshots and the state hash. Reading trusts nothing.

use alloc::string::String;
use alloc::vec::Vec;

use xxhash_rust::xxh64::Xxh64;

use crate::error::{Error, Result};
use crate::math::{Pose, Vec2};
use crate::shape::{Polygon, Shape};
use crate::surface::{Role, Surface};

/// Set in the tag of a section without which the rest would be misread. A reader that does not know a section refuses
/// the data if this is set, and otherwise skips the section.
pub(crate) const ESSENTIAL: u16 = 1 << 15;

/// Leads the later fields of a surface that uses them. In its place the first formats have only 0 or 1, so their readers
/// refuse such a surface, and all others keep their bytes and hashes.
const SURFACE_EFFECTS: u8 = 2;

/// Somewhere to write: a buffer, or a hash of what the buffer would hold.
pub(crate) trait Sink: Sized {
    fn bytes(&mut self, bytes: &[u8]);

    /// Writes a tag, a length, and whatever `write` writes, for [`Reader::sections`].
    fn section(&mut self, tag: u16, write: impl FnOnce(&mut Self));

    fn u8(&mut self, value: u8) {
        self.bytes(&[value]);
    }

    fn u16(&mut self, value: u16) {
        self.bytes(&value.to_le_bytes());
    }

    fn u32(&mut self, value: u32) {
        self.bytes(&value.to_le_bytes());
    }

    fn u64(&mut self, value: u64) {
        self.bytes(&value.to_le_bytes());
    }

    fn f32(&mut self, value: f32) {
        self.u32(value.to_bits());
    }

    fn vec2(&mut self, value: Vec2) {
        self.f32(value.x);
        self.f32(value.y);
    }

    fn pose(&mut self, pose: Pose) {
        self.vec2(pose.at);
        self.f32(pose.angle);
    }

    fn cell(&mut self, [column, row]: [i32; 2]) {
        self.u32(column as u32);
        self.u32(row as u32);
    }

    fn count(&mut self, count: usize) {
        self.u32(count as u32);
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.count(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.u8(value.is_some().into());
        if let Some(value) = value {
            write(self, value);
        }
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes(text.as_bytes());
    }

    fn surface(&mut self, surface: &Surface) {
        if surface.effects().any() {
            self.u8(SURFACE_EFFECTS);
            self.vec2(surface.velocity);
            self.option(surface.ball_layer, Self::u32);
            self.option(surface.ball_mask, Self::u32);
        }
        self.option(surface.bounce, Self::f32);
        self.option(surface.friction, Self::f32);
        self.f32(surface.kick);
    }

    fn shape(&mut self, shape: &Shape) {
        match shape {
            Shape::Point => self.u8(0),
            Shape::Box { size } => {
                self.u8(1);
                self.vec2(*size);
            }
            Shape::Circle { radius } => {
                self.u8(2);
                self.f32(*radius);
            }
            Shape::Capsule { a, b, radius } => {
                self.u8(3);
                self.vec2(*a);
                self.vec2(*b);
                self.f32(*radius);
            }
            Shape::Polygon(polygon) => {
                self.u8(4);
                polygon.write(self);
            }
            Shape::Chain(chain) => {
                self.u8(5);
                self.list(chain.points(), |out, &point| out.vec2(point));
            }
        }
    }
}

impl Sink for Vec<u8> {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    fn section(&mut self, tag: u16, write: impl FnOnce(&mut Self)) {
        self.u16(tag);
        self.u64(0);
        let start = self.len();
        write(self);
        let length = (self.len() - start) as u64;
        self[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
    }
}

impl Sink for Xxh64 {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    /// Leaves out the length, which is not known in time.
    fn section(&mut self, tag: u16, write: impl FnOnce(&mut Self)) {
        self.u16(tag);
        write(self);
    }

    /// Adding zero turns −0 into 0, so that equal states hash alike.
    fn f32(&mut self, value: f32) {
        self.u32((value + 0.0).to_bits());
    }
}

/// The hash of whatever `write` writes.
pub(crate) fn hash_of(write: impl FnOnce(&mut Xxh64)) -> u64 {
    let mut hasher = Xxh64::new(0);
    write(&mut hasher);
    hasher.digest()
}

/// What is left to read.
pub(crate) struct Reader<'a>(pub &'a [u8]);

const CUT_SHORT: Error = Error::BadData("the data is cut short");
pub(crate) const UNKNOWN_TAG: Error = Error::BadData("the data holds a tag that means nothing");

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(CUT_SHORT)
    }

    /// `count` items of `N` bytes each.
    pub fn chunks<const N: usize>(&mut self, count: usize) -> Result<&'a [[u8; N]]> {
        Ok(self.bytes(count.saturating_mul(N))?.as_chunks().0)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.chunks(1)?[0])
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.u32().map(f32::from_bits)
    }

    pub fn bool(&mut self) -> Result<bool> {
        self.one_of(&[false, true])
    }

    /// One byte, as an index into `choices`.
    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> Result<T> {
        choices.get(usize::from(self.u8()?)).copied().ok_or(UNKNOWN_TAG)
    }

    pub fn vec2(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    pub fn pose(&mut self) -> Result<Pose> {
        Ok(Pose::new(self.vec2()?, self.f32()?))
    }

    pub fn cell(&mut self) -> Result<[i32; 2]> {
        Ok([self.u32()? as i32, self.u32()? as i32])
    }

    pub fn count(&mut self) -> Result<usize> {
        Ok(self.u32()? as usize)
    }

    /// The list grows as items are read, so a false count cannot take memory.
    pub fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count()?).map(|_| read(self)).collect()
    }

    pub fn u32_list(&mut self) -> Result<Vec<u32>> {
        let count = self.count()?;
        Ok(self.chunks(count)?.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.bool()?.then(|| read(self)).transpose()
    }

    pub fn text(&mut self) -> Result<String> {
        let count = self.count()?;
        str::from_utf8(self.bytes(count)?).map(String::from).map_err(|_| Error::BadData("a name is not UTF-8"))
    }

    pub fn role(&mut self) -> Result<Role> {
        self.one_of(&[Role::Solid, Role::OneWay, Role::Trigger])
    }

    pub fn surface(&mut self) -> Result<Surface> {
        let mut surface = Surface::PLAIN;
        if let [SURFACE_EFFECTS, rest @ ..] = self.0 {
            self.0 = rest;
            surface.velocity = self.vec2()?;
            surface.ball_layer = self.option(Self::u32)?;
            surface.ball_mask = self.option(Self::u32)?;
        }
        Ok(Surface { bounce: self.option(Self::f32)?, friction: self.option(Self::f32)?, kick: self.f32()?, ..surface })
    }

    pub fn shape(&mut self) -> Result<Shape> {
        match self.u8()? {
            0 => Ok(Shape::Point),
            1 => Ok(Shape::Box { size: self.vec2()? }),
            2 => Ok(Shape::circle(self.f32()?)),
            3 => Ok(Shape::capsule(self.vec2()?, self.vec2()?, self.f32()?)),
            4 => Polygon::read(self).map(Shape::Polygon),
            5 => Shape::chain(&self.list(Self::vec2)?),
            _ => Err(UNKNOWN_TAG),
        }
    }

    /// Reads a format's version, which must be from 1 to `newest`.
    pub fn version(&mut self, newest: u32) -> Result<u32> {
        let found = self.u32()?;
        if (1..=newest).contains(&found) { Ok(found) } else { Err(Error::UnknownVersion { found, newest }) }
    }

    /// Reads sections to the end, and gives the content of the one with each of these tags, if there is one.
    pub fn sections<const N: usize>(mut self, tags: [u16; N]) -> Result<[Option<Self>; N]> {
        let mut found = [const { None }; N];
        while !self.0.is_empty() {
            let (tag, length) = (self.u16()?, self.u64()?);
            let content = Self(self.bytes(length.try_into().map_err(|_| CUT_SHORT)?)?);
            match tags.iter().position(|&known| known == tag) {
                Some(rank) if found[rank].is_some() => return Err(Error::BadData("the data has a section twice")),
                Some(rank) => found[rank] = Some(content),
                None if tag & ESSENTIAL == 0 => {}
                None => return Err(Error::BadData("the data has a section that only a later release can read")),
            }
        }
        Ok(found)
    }

    /// Reads all that is left with `read`.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self)?;
        self.finish().map(|()| value)
    }

    pub fn finish(self) -> Result<()> {
        if self.0.is_empty() { Ok(()) } else { Err(Error::BadData("the data goes on past its end")) }
    }
}

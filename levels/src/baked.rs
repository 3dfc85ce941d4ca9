//! Carom's own level format. All numbers are little-endian.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 4 | the format's version |
//! | 8 | the length of the body |
//! | 8 | the XXH3 checksum of the body |
//! | rest | the body: the core's level with its index, the labels, each static's label, the markers, and from version 2 on any sections |
//!
//! In the body, a list or a text is a `u32` count and then its items or bytes. A section is a tag of four bytes, a `u64`
//! length and that many bytes. A reader skips the sections that it does not know and the end of those that have grown,
//! so only data that no reader may ignore needs a new version.

use carom_core::{Aabb, Level, Vec2};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, ErrorKind, Result};
use crate::label::{Label, Labels, Marker};
use crate::map::Map;
use crate::properties::Properties;
use crate::report::Report;
use crate::units::Units;

/// The first byte is no text, and the last two show a transfer that rewrote line ends.
const MAGIC: &[u8; 8] = b"\x89CAROM\r\n";
const WITHOUT_SECTIONS: u32 = 1;
const WITH_SECTIONS: u32 = 2;

/// The tag of the section that holds the level's scale as an `f32`, and then a `u32` that is 1 if y points up.
const UNITS: [u8; 4] = *b"UNIT";

/// Whether these bytes were meant as a baked level, even if they are damaged.
pub fn is_baked(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..4])
}

/// Writes the oldest version that can hold the map, which the most releases can read.
pub fn write(level: &Level, labels: &Labels, markers: &[Marker], units: Units) -> Vec<u8> {
    let mut body = Writer(Vec::new());
    body.block(&level.to_bytes());
    body.list(labels.distinct.iter(), Writer::label);
    body.list(labels.of_static.iter().copied(), Writer::number);
    body.list(markers.iter(), Writer::marker);
    let mut version = WITHOUT_SECTIONS;
    if units != Units::PIXELS {
        version = WITH_SECTIONS;
        body.0.extend(UNITS);
        body.block([units.scale.to_bits(), units.y_up.into()].map(u32::to_le_bytes).as_flattened());
    }
    let (length, checksum) = (body.0.len() as u64, xxh3_64(&body.0));
    [MAGIC, &version.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), &body.0].concat()
}

pub fn read(bytes: &[u8], report: Report) -> Result<Map> {
    let mut file = Reader(bytes);
    if file.array()? != *MAGIC {
        return Err(Error::malformed("this is not a baked level, or it was copied as text"));
    }
    let read_rest = match file.number()? {
        WITHOUT_SECTIONS => expect_end,
        WITH_SECTIONS => read_sections,
        found => {
            let error = carom_core::Error::UnknownVersion { found, newest: WITH_SECTIONS };
            return Err(Error::new(ErrorKind::Version, error.to_string()));
        }
    };
    let mut body = checked_body(file)?;
    let level = Level::from_bytes(body.block()?).map_err(|error| match error {
        carom_core::Error::UnknownVersion { .. } => Error::new(ErrorKind::Version, error.to_string()),
        _ => damaged(&error.to_string()),
    })?;
    let labels = Labels { distinct: body.list(Reader::label)?, of_static: body.list(Reader::number)? };
    let is_known = |&label: &u32| (label as usize) < labels.distinct.len();
    if labels.of_static.len() != level.statics().len() || !labels.of_static.iter().all(is_known) {
        return Err(damaged("its labels do not match its statics"));
    }
    let markers = body.list(Reader::marker)?;
    Ok(Map::new(level, labels, markers, read_rest(body)?, report))
}

fn expect_end(rest: Reader<'_>) -> Result<Units> {
    if rest.0.is_empty() { Ok(Units::PIXELS) } else { Err(damaged("there are bytes after its markers")) }
}

fn read_sections(mut rest: Reader<'_>) -> Result<Units> {
    let mut units = Units::PIXELS;
    while !rest.0.is_empty() {
        let (tag, mut section) = (rest.array()?, Reader(rest.block()?));
        if tag == UNITS {
            units = Units::new(f32::from_bits(section.number()?), section.number()? != 0)
                .map_err(|error| damaged(&error.to_string()))?;
        }
    }
    Ok(units)
}

fn checked_body(mut reader: Reader<'_>) -> Result<Reader<'_>> {
    let (length, checksum) = (u64::from_le_bytes(reader.array()?), u64::from_le_bytes(reader.array()?));
    let found = reader.0.len() as u64;
    if found < length {
        return Err(Error::malformed(format!("the baked level is cut off: its body has {found} of {length} bytes")));
    }
    if found > length || xxh3_64(reader.0) != checksum {
        return Err(damaged("its checksum does not match"));
    }
    Ok(reader)
}

fn damaged(cause: &str) -> Error {
    Error::malformed(format!("the baked level is damaged: {cause}"))
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u32) {
        self.0.extend(number.to_le_bytes());
    }

    fn block(&mut self, bytes: &[u8]) {
        self.0.extend((bytes.len() as u64).to_le_bytes());
        self.0.extend(bytes);
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.0.extend(text.as_bytes());
    }

    fn list<T>(&mut self, items: impl ExactSizeIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.number(items.len() as u32);
        items.for_each(|item| write(self, item));
    }

    fn label(&mut self, label: &Label) {
        [label.kind(), label.name(), label.class(), label.layer()].into_iter().for_each(|text| self.text(text));
        self.list(label.id().into_iter(), Self::number);
        self.list(label.properties().iter(), |out, (name, value)| {
            [name, value].into_iter().for_each(|it| out.text(it))
        });
    }

    fn marker(&mut self, marker: &Marker) {
        self.label(&marker.label);
        for point in [marker.at(), marker.bounds().min, marker.bounds().max] {
            self.number(point.x.to_bits());
            self.number(point.y.to_bits());
        }
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(length).ok().and_then(|length| self.0.split_off(..length));
        taken.ok_or_else(|| Error::malformed("the baked level is cut off"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N as u64)?);
        Ok(array)
    }

    fn number(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn block(&mut self) -> Result<&'a [u8]> {
        let length = u64::from_le_bytes(self.array()?);
        self.take(length)
    }

    fn text(&mut self) -> Result<&'a str> {
        let length = self.number()?;
        str::from_utf8(self.take(length.into())?).map_err(|_| damaged("a name is not UTF-8"))
    }

    /// Grows as it reads, so a false count runs out of bytes before it costs memory.
    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn point(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(f32::from_bits(self.number()?), f32::from_bits(self.number()?)))
    }

    fn label(&mut self) -> Result<Label> {
        let [kind, name, class, layer] = [self.text()?, self.text()?, self.text()?, self.text()?].map(Box::from);
        let id = self.list(Self::number)?.pop();
        let properties = Properties::new(self.list(|from| Ok((from.text()?.to_owned(), from.text()?.to_owned())))?);
        Ok(Label { kind, id, name, class, layer, properties })
    }

    fn marker(&mut self) -> Result<Marker> {
        Marker::new(self.label()?, self.point()?, Aabb::new(self.point()?, self.point()?))
    }
}

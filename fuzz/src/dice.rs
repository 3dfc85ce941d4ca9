//! Turns any bytes into a value of any wire type, and mostly into one that makes sense.
//!
//! Decoded as postcard, nearly every mutation is refused at the door. Here none is: a field's name picks the range of
//! its numbers, handles name the first few slots, and lengths fall on a lattice so that shapes often touch exactly.

use carom_core::limits::MAX_COORDINATE;
use serde::de::value::{Error, U32Deserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, SeqAccess, VariantAccess, Visitor};

/// The side of the square in which positions fall.
pub const SIDE: f32 = 128.0;

const EXTREMES: [f32; 12] =
    [0.0, -0.0, 1e-45, 1e-20, 1e-6, 1e-3, 360.0, 1e4, MAX_COORDINATE, -MAX_COORDINATE, f32::INFINITY, f32::NAN];

pub struct Dice<'a> {
    bytes: &'a [u8],
    /// The name of the innermost field or variant that says what a number is for.
    name: &'static str,
    /// Added to both coordinates of a position.
    pub origin: f32,
}

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, name: "", origin: 0.0 }
    }

    pub fn roll<T: DeserializeOwned>(&mut self) -> T {
        self.name = "";
        T::deserialize(self).expect("dice give every type that the wire has")
    }

    /// The next value, while there are bytes left.
    pub fn more<T: DeserializeOwned>(&mut self) -> Option<T> {
        (!self.bytes.is_empty()).then(|| self.roll())
    }

    pub fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    fn integer(&mut self) -> u64 {
        match (self.byte(), self.name) {
            (255, _) => u64::MAX >> (self.byte() % 64),
            (254, _) => self.byte().into(),
            (byte, "generation") => 1 + u64::from(byte / 224),
            (byte, "slot" | "cell" | "set_tile" | "tiles") => (byte % 9).into(),
            (byte, "mask") => [u64::MAX, u64::MAX, 1, 2][usize::from(byte % 4)],
            (byte, "layer") => [1, 1, 2, 3][usize::from(byte % 4)],
            (byte, "group" | "ignore_group") => (byte / 112).into(),
            (byte, "max_bodies" | "max_contacts") => (255 - byte).into(),
            (byte, "substeps" | "version") => (1 + byte % 4).into(),
            (byte, _) => (byte % 6).into(),
        }
    }

    fn float(&mut self) -> f32 {
        let (style, byte) = (self.byte(), self.byte());
        let (low, high) = match self.name {
            "at" | "place" | "point" | "from" | "to" | "min" | "max" => (self.origin, self.origin + SIDE),
            "box" | "circle" | "capsule" | "cell_size" | "mass" => (1.0, 33.0),
            "polygon" | "chain" | "offset" => (-32.0, 32.0),
            "snap" | "step_up" | "time" => (0.0, 16.0),
            "bounce" | "friction" | "gravity_scale" => (0.0, 1.0),
            "kick" | "within" => (0.0, 512.0),
            "max_slope" => (0.0, 90.0),
            "angle" | "turn" if byte % 2 == 0 => (0.0, 0.0),
            "angle" | "turn" | "spin" => (-180.0, 180.0),
            "velocity" | "impulse" | "gravity" => (-2048.0, 2048.0),
            "rate" => (20.0, 84.0),
            "unit" => (1.0, 1.0),
            _ => (-64.0, 64.0),
        };
        let between = |share: f32| low + (high - low) * share;
        let on_lattice = between(f32::from(byte / 8) / 32.0);
        match style {
            0..128 => on_lattice,
            128..240 => between((f32::from(byte) + f32::from(style - 128) / 112.0) / 256.0),
            240..244 => on_lattice.next_up(),
            244..248 => on_lattice - (high - low) / 65_536.0,
            248..254 => low.max(0.0),
            254 => EXTREMES[usize::from(byte) % EXTREMES.len()],
            255 => f32::from_le_bytes([self.byte(), self.byte(), self.byte(), byte]),
        }
    }

    fn length(&mut self) -> usize {
        let byte = usize::from(self.byte());
        if matches!(self.name, "polygon" | "chain") { 3 + byte % 8 / 3 + byte / 240 * 8 } else { 1 + byte / 96 }
    }

    fn blob(&mut self) -> Vec<u8> {
        (0..self.byte() % 32).map(|_| self.byte()).collect()
    }

    fn parts<'de, V: Visitor<'de>>(&mut self, left: usize, names: Names, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Parts { outer: self.name, dice: self, left, names })
    }
}

type Names = &'static [&'static str];

/// Methods of a [`Deserializer`] that need only the visitor.
macro_rules! rolls {
    ($($method:ident: |$dice:ident, $visitor:ident| $body:expr,)*) => {
        $(fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value, Error> {
            let $dice = self;
            $body
        })*
    };
}

impl<'de> Deserializer<'de> for &mut Dice<'_> {
    type Error = Error;

    rolls! {
        deserialize_any: |_dice, visitor| visitor.visit_unit(),
        deserialize_bool: |dice, visitor| visitor.visit_bool(dice.byte() % 2 == 1),
        deserialize_u8: |dice, visitor| visitor.visit_u8(dice.integer() as u8),
        deserialize_u32: |dice, visitor| visitor.visit_u32(dice.integer() as u32),
        deserialize_u64: |dice, visitor| visitor.visit_u64(dice.integer()),
        deserialize_i32: |dice, visitor| visitor.visit_i32(dice.integer() as i32),
        deserialize_f32: |dice, visitor| visitor.visit_f32(dice.float()),
        deserialize_f64: |dice, visitor| visitor.visit_f64(dice.float().into()),
        deserialize_string: |dice, visitor| visitor.visit_str(dice.pick(&["", "main", "player", "caverns", "é\n"])),
        deserialize_byte_buf: |dice, visitor| visitor.visit_byte_buf(dice.blob()),
        deserialize_option: |dice, visitor| if dice.byte() > 150 { visitor.visit_some(dice) } else { visitor.visit_none() },
        deserialize_seq: |dice, visitor| {
            let length = dice.length();
            dice.parts(length, &[], visitor)
        },
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.parts(length, &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.parts(fields.len(), fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Result<V::Value, Error> {
        let number = usize::from(self.byte()) % variants.len();
        self.name = variants[number];
        visitor.visit_enum(Variant(self, number as u32))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u16 char str bytes unit unit_struct newtype_struct tuple_struct map identifier ignored_any
    }
}

/// The items of a sequence, or the fields of a struct.
struct Parts<'d, 'a> {
    dice: &'d mut Dice<'a>,
    left: usize,
    names: Names,
    outer: &'static str,
}

impl<'de> SeqAccess<'de> for Parts<'_, '_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.dice.name = match (self.outer, self.names.split_off_first()) {
            ("offset", Some(&"at")) | (_, None) => self.outer,
            (_, Some(name)) => name,
        };
        seed.deserialize(&mut *self.dice).map(Some)
    }
}

struct Variant<'d, 'a>(&'d mut Dice<'a>, u32);

impl<'de> EnumAccess<'de> for Variant<'_, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(U32Deserializer::new(self.1))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.0.parts(length, &[], visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.0.parts(fields.len(), fields, visitor)
    }
}

//! Reads a rules file. Spelling is forgiven, but an unknown key is not: a lost condition would take too much.

use carom_core::limits::MAX_COORDINATE;
use carom_core::{Polygon, Role, TileKind, Vec2};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Rules;
use super::pattern::{Patterns, letters};
use super::pick::kind_named;
use super::rule::{Conditions, Outcome, Rule, ShapeChoice};
use super::traits::parse_side;
use crate::document::{Field, Source};
use crate::error::{Error, ErrorKind, Result, printable, quoted};
use crate::files::resolve;
use crate::properties::{nested_name, parse_flag, parse_number};
use crate::report::Content;
use crate::scene::{Point, point};
use crate::units::Units;

const VERSION: u32 = 1;
const KEYS: &str = "from, layers, layer_property, property, class, names, tilesets, values, \
                    kind, skip, collides, marker, shape, outline, name, layer, open_side, bounce, friction, kick, \
                    surface_velocity, ball_layer, ball_mask";

pub fn parse(source: &Source<'_>) -> Result<Rules> {
    // TOML forbids the line ends of old editors and the spaces of web pages. Each replacement keeps the offsets.
    let text = source.text().replace("\r\n", " \n").replace('\r', "\n").replace('\u{a0}', "  ");
    let document = DeTable::parse(&text).map_err(|error| {
        let cause = if text.contains('\0') { "it has zero bytes; save the file as UTF-8" } else { error.message() };
        let message = format!("invalid TOML: {}", printable(cause));
        source.blame(error.span().map_or(0, |span| span.start), Error::malformed(message))
    })?;
    let (mut rules, mut overrides) = (Vec::new(), Vec::new());
    let (mut scale, mut y_up, mut tiled_project) = (None, None, None);
    for (key, value) in document.get_ref() {
        let entry = Entry { source, key: key.get_ref(), value };
        match letters(entry.key).as_str() {
            "rule" | "rules" => {
                for table in entry.items() {
                    rules.push(read_rule(table, format!("rule {}", rules.len() + 1))?);
                }
            }
            "override" | "overrides" => overrides.extend(entry.members()?),
            "scale" => scale = Some(entry.scale()?),
            "yup" => y_up = Some(entry.flag()?),
            "tiledproject" => tiled_project = Some(resolve(source.path(), &entry.name()?)),
            "version" => check_version(entry)?,
            _ => return Err(entry.invalid("stands outside a rule; start each rule with the line [[rule]]")),
        }
    }
    let keeps_defaults = rules.is_empty();
    if keeps_defaults && overrides.is_empty() && scale.is_none() && y_up.is_none() && tiled_project.is_none() {
        return Err(source.blame(0, Error::malformed("there are no rules; start each with the line [[rule]]")));
    }
    // A TOML table has no order, but that of the file is the one that its author sees.
    overrides.sort_by_key(|table| table.value.span().start);
    let overrides = overrides.into_iter().map(|table| read_rule(table, format!("override.{}", printable(table.key))));
    let mut rules: Vec<Rule> = overrides.chain(rules.into_iter().map(Ok)).collect::<Result<_>>()?;
    // One file may serve Tiled and LDtk maps, with a rule for all the tiles of the one and a rule for the IntGrid of
    // the other. LDtk's artwork is not meant by that.
    let names_int_grid = rules.iter().any(|rule| rule.conditions.from == Some(Content::IntGrid));
    for Rule { conditions, reaches_artwork, .. } in &mut rules {
        *reaches_artwork = conditions.from == Some(Content::Tiles) && (conditions.are_narrow() || !names_int_grid);
    }
    let (file, has_invalid_bytes) = (source.path().to_owned(), source.has_invalid_bytes());
    Ok(Rules { file, has_invalid_bytes, rules, keeps_defaults, scale, y_up, tiled_project })
}

fn check_version(entry: Entry<'_>) -> Result<()> {
    match entry.number::<u32>()? {
        VERSION => Ok(()),
        other => {
            let message = format!("the rules are of version {other}, and this release reads version {VERSION}");
            Err(entry.source.blame(entry.value.span().start, Error::new(ErrorKind::Version, message)))
        }
    }
}

fn read_rule(table: Entry<'_>, title: String) -> Result<Rule> {
    let mut conditions = Conditions::default();
    let mut kind = TileKind::new("", Role::Solid);
    let (mut base, mut skip, mut shape, mut outline) = (None, false, ShapeChoice::Auto, None);
    let (mut collides, mut marker) = (false, None);
    for entry in table.members()? {
        match letters(entry.key).as_str() {
            "from" => conditions.from = Some(entry.content()?),
            "layers" => conditions.layers = Some(entry.patterns()?),
            "layerproperty" | "layerproperties" => conditions.layer_properties.extend(entry.properties("")?),
            "property" | "properties" => conditions.properties.extend(entry.properties("")?),
            "class" | "classes" => conditions.classes = Some(entry.patterns()?),
            "names" => conditions.names = Some(entry.patterns()?),
            "tilesets" => conditions.tilesets = Some(entry.patterns()?),
            "values" => conditions.values = Some(entry.items().map(Entry::number).collect::<Result<_>>()?),
            "kind" => base = Some(kind_named(&entry.name()?)),
            "skip" => skip = entry.flag()?,
            "collides" => collides = entry.flag()?,
            "marker" => marker = entry.marker()?,
            "shape" => shape = entry.shape()?,
            "outline" => outline = Some(ShapeChoice::Outline(entry.outline()?)),
            "name" => kind.name = entry.name()?,
            "layer" => kind.layer = entry.layer()?,
            "openside" => kind.open_side = Some(entry.side()?),
            "bounce" => kind.surface.bounce = Some(entry.amount(1.0)?),
            "friction" => kind.surface.friction = Some(entry.amount(MAX_COORDINATE)?),
            "kick" => kind.surface.kick = entry.amount(MAX_COORDINATE)?,
            "surfacevelocity" => kind.surface.velocity = entry.velocity()?,
            "balllayer" => kind.surface.ball_layer = Some(entry.number()?),
            "ballmask" => kind.surface.ball_mask = Some(entry.number()?),
            "override" | "scale" | "yup" | "tiledproject" => {
                return Err(entry.invalid("belongs at the top of the file, before the first [[rule]]"));
            }
            _ => return Err(entry.invalid(&format!("is not a key of a rule; the keys are {KEYS}"))),
        }
    }
    let is_described =
        outline.is_some() || !matches!(shape, ShapeChoice::Auto) || kind != TileKind::new("", Role::Solid);
    let outcome = match base {
        _ if skip => Outcome::Nothing,
        _ if collides && (base.is_some() || is_described) => {
            return Err(table.invalid("has `collides`, which leaves the kind and the shape to the map; use `kind`"));
        }
        Some(base) => {
            kind.role = base.role;
            if kind.name.is_empty() {
                kind.name = base.name;
            }
            Outcome::Kind(kind, outline.unwrap_or(shape))
        }
        None if collides => Outcome::AsMarked,
        None if marker.is_some() && !is_described => Outcome::Nothing,
        None => return Err(table.invalid("needs a `kind`: solid, one_way, or the name of a trigger")),
    };
    Ok(Rule { title, conditions, outcome, marker, reaches_artwork: false })
}

/// A value, with the key and the place to blame for it.
#[derive(Clone, Copy)]
struct Entry<'a> {
    source: &'a Source<'a>,
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    fn invalid(self, problem: &str) -> Error {
        self.source.blame(self.value.span().start, Error::malformed(format!("{} {problem}", quoted(self.key))))
    }

    /// The items of an array. One value alone is a list of one.
    fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.get_ref().as_array().map_or(std::slice::from_ref(self.value), |array| array);
        items.iter().map(move |value| Self { value, ..self })
    }

    fn members(self) -> Result<impl Iterator<Item = Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.invalid("must be a table"))?;
        Ok(table.iter().map(move |(key, value)| Self { key: key.get_ref(), value, ..self }))
    }

    fn text(self) -> Result<String> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.trim().to_owned()),
            DeValue::Boolean(flag) => Ok(flag.to_string()),
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(|number| number.to_string())
                .map_err(|_| self.invalid("is too large")),
            other => Err(self.invalid(&format!("must be one plain value, not a value of type {}", other.type_str()))),
        }
    }

    fn name(self) -> Result<String> {
        Some(self.text()?).filter(|name| !name.is_empty()).ok_or_else(|| self.invalid("must not be empty"))
    }

    fn number<T: Field>(self) -> Result<T> {
        let text = self.text()?;
        let number = parse_number(&text).and_then(T::from_number);
        number.ok_or_else(|| self.invalid(&format!("has {}, which is not {}", quoted(&text), T::EXPECTED)))
    }

    fn amount(self, max: f32) -> Result<f32> {
        let amount = Some(self.number::<f64>()? as f32).filter(|amount| (0.0..=max).contains(amount));
        amount.ok_or_else(|| self.invalid(&format!("must be from 0 to {max}")))
    }

    fn velocity(self) -> Result<carom_core::Vec2> {
        let parts: Vec<_> = self.items().map(Self::text).collect::<Result<_>>()?;
        let velocity = super::traits::parse_velocity(&parts.join(","));
        velocity.ok_or_else(|| self.invalid(&format!("must be [x, y], each at most {MAX_COORDINATE} in size")))
    }

    fn flag(self) -> Result<bool> {
        parse_flag(&self.text()?).ok_or_else(|| self.invalid("must be true or false"))
    }

    /// A name, or `true` for markers that are named after what they are made of.
    fn marker(self) -> Result<Option<String>> {
        match self.value.get_ref() {
            DeValue::Boolean(is_made) => Ok(is_made.then(String::new)),
            _ => self.name().map(Some),
        }
    }

    fn scale(self) -> Result<f32> {
        let units = Units::new(self.number::<f64>()? as f32, false);
        units.map(|units| units.scale).map_err(|error| self.source.blame(self.value.span().start, error))
    }

    fn layer(self) -> Result<u32> {
        let problem =
            "is the collision layers of the kind, as a number of 32 bits; to pick layers of the map, use `layers`";
        self.number().map_err(|_| self.invalid(problem))
    }

    fn patterns(self) -> Result<Patterns> {
        Ok(Patterns::new(self.items().map(Self::text).collect::<Result<Vec<_>>>()?))
    }

    fn properties(self, prefix: &str) -> Result<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        for member in self.members()? {
            let name = nested_name(prefix, member.key.trim());
            if member.value.get_ref().is_table() {
                pairs.extend(member.properties(&name)?);
            } else {
                pairs.push((name, member.text()?));
            }
        }
        Ok(pairs)
    }

    fn one_of<T>(self, choices: [(&str, T); 3]) -> Result<T> {
        let text = self.text()?;
        let [a, b, c] = choices.each_ref().map(|(name, _)| *name);
        let found = choices.into_iter().find(|(name, _)| letters(name) == letters(&text));
        Ok(found.ok_or_else(|| self.invalid(&format!("is {}, but must be {a}, {b} or {c}", quoted(&text))))?.1)
    }

    fn content(self) -> Result<Content> {
        self.one_of([Content::Tiles, Content::Objects, Content::IntGrid].map(|content| (content.as_str(), content)))
    }

    fn shape(self) -> Result<ShapeChoice> {
        self.one_of([("own", ShapeChoice::Own), ("auto", ShapeChoice::Auto), ("cell", ShapeChoice::Cell)])
    }

    fn side(self) -> Result<Vec2> {
        let text = self.items().map(Self::text).collect::<Result<Vec<_>>>()?.join(",");
        parse_side(&text).ok_or_else(|| self.invalid("must be up, down, left, right or a direction [x, y]"))
    }

    fn outline(self) -> Result<Vec<Point>> {
        let corner = |item: Self| match item.items().map(Self::number).collect::<Result<Vec<f64>>>()?[..] {
            [x, y] if (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y) => Ok(point(x, y)),
            _ => Err(item.invalid("must list points [x, y] from [0, 0], a tile's top left, to [1, 1]")),
        };
        let points = self.items().map(corner).collect::<Result<Vec<_>>>()?;
        let rounded: Vec<Vec2> = points.iter().map(|point| point.to_vec2()).collect();
        Polygon::new(&rounded).map_err(|error| self.invalid(&format!("is impossible: {error}")))?;
        Ok(points)
    }
}

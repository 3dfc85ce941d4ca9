//! What is taken where no rule decides: the conventions that most games and engines share.

use std::rc::Rc;

use carom_core::Role;

use super::doubt::{Doubt, Problem, Selector};
use super::int_grid::{Clue, IntGrid};
use super::pattern::{letters, shortened};
use super::pick::{Piece, Verdict, extent_of_shape, kind_named, needed, whole_extent};
use super::traits::{classes, kind_of, one_way_flag};
use super::words::{Sense, names_collision, sense, sounds_solid};
use crate::error::Result;
use crate::properties::parse_flag;
use crate::report::Content;
use crate::scene::{Artwork, Body, Layer, Scene, Tags, Thing, TileShape};

const FLAGS: [&str; 3] = ["collides", "collidable", "solid"];

/// How far to go beyond what a map marks as collision. The first step that finds anything solid is the last.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Layers named for collision, and whatever has one of the [`FLAGS`].
    Marked,
    TileShapes,
    /// Names and properties that usually mean something solid.
    Guess,
}

/// The conventions of one file. The maps of a world share them, so one that is all decoration starts no guessing.
pub struct Defaults {
    step: Step,
    clue: Option<Clue>,
    /// Whether an IntGrid is named as the collision, so that LDtk's tiles only show it.
    has_named_int_grid: bool,
    /// Whether some layer is meant for collision, even if it is empty.
    pub has_collision_layer: bool,
    /// The sorts of layer in which a missing file may hide something that marks itself as collision.
    needs_files_of: Vec<Content>,
}

impl Defaults {
    pub fn survey(scenes: &[Scene]) -> Self {
        let layers = || scenes.iter().flat_map(|scene| &scene.layers);
        let clue = Clue::find(layers());
        let mut int_grids = layers().filter(|layer| layer.content == Content::IntGrid);
        let has_named_int_grid = int_grids.any(|layer| IntGrid::new(layer, clue).is_declared());
        let mut defaults = Self {
            step: if layers().any(has_marked_things) { Step::Marked } else { Step::TileShapes },
            clue,
            has_named_int_grid,
            has_collision_layer: has_named_int_grid || layers().any(is_marked_layer),
            needs_files_of: Vec::new(),
        };
        let (mut found_any, mut found_solid, mut taken_singly) = (false, false, Vec::new());
        for layer in layers() {
            let (judge, is_whole) = (defaults.judge(layer), is_marked_layer(layer));
            for piece in used(layer).flat_map(|thing| judge.take(thing)).flat_map(|verdict| verdict.pieces) {
                found_any = true;
                found_solid |= piece.kind.role == Role::Solid;
                if !is_whole && !taken_singly.contains(&layer.content) {
                    taken_singly.push(layer.content);
                }
            }
        }
        defaults.needs_files_of = if found_any { taken_singly } else { vec![Content::Tiles, Content::Objects] };
        if !found_solid && !defaults.has_collision_layer {
            defaults.step = Step::Guess;
        }
        defaults
    }

    pub fn judge<'a>(&'a self, layer: &'a Layer) -> Judge<'a> {
        let sense = sense_of_layer(layer);
        let is_scenery = match layer.artwork {
            Some(Artwork::Automatic) if self.has_named_int_grid => true,
            artwork => artwork.is_some() && sense == Sense::Backdrop,
        };
        let int_grid = (layer.content == Content::IntGrid).then(|| IntGrid::new(layer, self.clue));
        let reason = self.reason_to_take_layer(layer, sense);
        let mut judge = Judge { defaults: self, layer, int_grid, sense, is_scenery, reason, doubt_of_rest: None };
        if judge.int_grid.is_none() && reason.is_none() && sense >= Sense::Floor {
            judge.doubt_of_rest = judge.doubt_of_rest();
        }
        judge
    }

    fn reason_to_take_layer(&self, layer: &Layer, sense: Sense) -> Option<Reason> {
        let is_likely = || names(layer).any(sounds_solid) || solid_property(&layer.tags).is_some();
        if names(layer).any(names_collision) || sense == Sense::OneWay {
            Some(Reason::Sure("default: the layer's name"))
        } else if is_marked_layer(layer) || is_flagged(&layer.tags) {
            Some(Reason::Sure("default: the layer's property"))
        } else {
            (self.step == Step::Guess && is_likely()).then_some(Reason::GuessOfLayer)
        }
    }
}

/// Why a thing is taken whole.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Sure(&'static str),
    GuessOfLayer,
    GuessOfThing,
}

/// The defaults for one layer.
pub struct Judge<'a> {
    defaults: &'a Defaults,
    layer: &'a Layer,
    int_grid: Option<IntGrid<'a>>,
    sense: Sense,
    is_scenery: bool,
    reason: Option<Reason>,
    /// What the layer's name gives reason to say about all that is not taken from it.
    doubt_of_rest: Option<Problem>,
}

impl Judge<'_> {
    pub fn decide(&self, thing: &Thing) -> Result<Verdict> {
        let verdict = self.take(thing)?;
        if self.int_grid.is_some() || self.is_excluded(thing) {
            return Ok(verdict);
        }
        if let Some(missing) = &thing.missing
            && self.defaults.needs_files_of.contains(&self.layer.content)
        {
            return Err(needed(missing));
        }
        let doubt = match &verdict.pieces[..] {
            [] if matches!(thing.body, Body::Nothing) => None,
            [] => self.doubt_of_left_out(thing),
            pieces if pieces.iter().any(|piece| piece.kind.role == Role::Solid) => self.doubt_of_solid(thing),
            _ => None,
        };
        Ok(Verdict { doubt, ..verdict })
    }

    fn is_excluded(&self, thing: &Thing) -> bool {
        self.is_scenery || is_refused(self.layer, thing)
    }

    fn take(&self, thing: &Thing) -> Result<Verdict> {
        if let Some(int_grid) = &self.int_grid {
            return Ok(int_grid.decide(thing));
        }
        if self.is_excluded(thing) {
            return Ok(Verdict::default());
        }
        let (layer, shapes) = (self.layer, thing.tile_shapes().iter());
        Ok(match self.reason_to_take(thing) {
            Some(Reason::Sure(rule)) => Verdict::new(rule, as_marked(layer, thing)?),
            Some(Reason::GuessOfLayer) => Verdict::new("guess: the layer's name or property", as_marked(layer, thing)?),
            Some(Reason::GuessOfThing) => Verdict::new("guess: its class or property", as_marked(layer, thing)?),
            None if self.defaults.step != Step::Marked => {
                Verdict::new("default: the tile's shapes", pieces_of(layer, thing, shapes)?)
            }
            None => {
                let marked = shapes.filter(|shape| is_named_collision(&shape.tags) || flag(&shape.tags) == Some(true));
                Verdict::new("default: a tile's shape marked as collision", pieces_of(layer, thing, marked)?)
            }
        })
    }

    fn reason_to_take(&self, thing: &Thing) -> Option<Reason> {
        // An LDtk tile has no other way to say that it is solid than a tag or its custom data.
        let is_tile = self.layer.artwork.is_some();
        let trusts_tiles = is_tile && !self.defaults.has_named_int_grid;
        let is_marked = |class: &str| match sense(class) {
            Sense::OneWay => true,
            Sense::Solid if trusts_tiles || (is_tile && letters(class) == "solid") => true,
            _ => names_collision(class),
        };
        let has_solid_property = || solid_property(&thing.tags).is_some();
        let is_likely = || classes(&thing.tags).any(sounds_solid) || has_solid_property();
        if self.reason.is_some() {
            self.reason
        } else if flag(&thing.tags) == Some(true)
            || (is_tile && is_flagged(&thing.tags))
            || (trusts_tiles && has_solid_property())
        {
            Some(Reason::Sure("default: its property"))
        } else if classes(&thing.tags).any(is_marked) {
            Some(Reason::Sure("default: its class"))
        } else {
            (self.defaults.step == Step::Guess && is_likely()).then_some(Reason::GuessOfThing)
        }
    }

    fn doubt_of_solid(&self, thing: &Thing) -> Option<Doubt> {
        let reason = self.reason_to_take(thing);
        let of_layer = (self.sense, Selector::Layer, &*self.layer.tags.name);
        let is_platform = |(sense, ..): &Name<'_>| *sense == Sense::Platform;
        let guess =
            |sense| if sense == Sense::Platform { Problem::GuessedSolidPlatform } else { Problem::GuessedSolid };
        if reason == Some(Reason::GuessOfThing) {
            let (sense, selector) = self.sign_of_collision(thing)?;
            return Some(guess(sense).about(selector));
        }
        if one_way_flag(&[&thing.tags, &self.layer.tags]).is_none() {
            // Only one rule for the whole layer can be of use.
            let is_in_doubt = reason == Some(Reason::GuessOfLayer) || self.doubt_of_rest.is_some();
            let of_layer = Some(of_layer.clone()).filter(|_| !is_in_doubt);
            if let Some((_, selector, _)) = self.names_of(thing).chain(of_layer).find(is_platform) {
                return Some(Problem::SolidPlatform.about(selector));
            }
        }
        // What marks itself as solid is so whatever it is called, as water often is when seen from above.
        let is_unmarked = flag(&thing.tags).is_none() && !classes(&thing.tags).any(names_collision);
        let names = self.names_of(thing).chain(Some(of_layer).filter(|_| reason.is_none()));
        match names.filter(|_| is_unmarked).find(|&(sense, ..)| sense < Sense::Unknown) {
            Some((Sense::Backdrop, selector, _)) => Some(Problem::SolidBackdrop.about(selector)),
            Some((_, selector, name)) => Some(Problem::SolidPassable(shortened(name).to_owned()).about(selector)),
            None => (reason == Some(Reason::GuessOfLayer)).then(|| guess(self.sense).about(Selector::Layer)),
        }
    }

    fn doubt_of_left_out(&self, thing: &Thing) -> Option<Doubt> {
        if let Some(problem) = &self.doubt_of_rest {
            return Some(problem.clone().about(Selector::Layer));
        }
        if self.sense < Sense::Unknown {
            return None;
        }
        let has_shapes = thing.tile_shapes().iter().any(|shape| flag(&shape.tags) != Some(false));
        match self.sign_of_collision(thing) {
            Some((Sense::Platform | Sense::OneWay, selector)) => Some(Problem::LeftOutPlatform.about(selector)),
            Some((_, selector)) => Some(Problem::LeftOut.about(selector)),
            None => has_shapes.then(|| Problem::LeftOut.about(Selector::Tiles(thing.tileset.clone()))),
        }
    }

    fn doubt_of_rest(&self) -> Option<Problem> {
        let is_taken = |thing: &&Thing| self.take(thing).is_ok_and(|verdict| !verdict.pieces.is_empty());
        let taken: u64 = used(self.layer).filter(is_taken).map(|thing| thing.count).sum();
        let step = self.defaults.step;
        let has_marks = step == Step::Marked || self.defaults.has_named_int_grid;
        match self.sense {
            // Where some things of a layer are marked, the others were left so on purpose.
            _ if taken > 0 && has_marks => None,
            Sense::Floor | Sense::Ground if has_marks || is_mostly_filled(self.layer, self.layer.count()) => None,
            _ if taken >= self.layer.count() - taken => None,
            _ if taken > 0 && step == Step::TileShapes && self.layer.content == Content::Tiles => {
                Some(Problem::Shapeless)
            }
            Sense::Platform if has_marks => Some(Problem::LeftOutPlatform),
            _ => Some(Problem::LeftOut),
        }
    }

    /// The name or property that most suggests that a thing blocks.
    fn sign_of_collision(&self, thing: &Thing) -> Option<(Sense, Selector)> {
        let by_property = |(name, value): (&str, &str)| {
            let sense = if one_way_flag(&[&thing.tags]) == Some(true) { Sense::OneWay } else { sense(name) };
            (sense, Selector::Property(name.to_owned(), value.to_owned()))
        };
        let is_one_way =
            |&(name, value): &(&str, &str)| parse_flag(value) == Some(true) && sense(name) == Sense::OneWay;
        let property = solid_property(&thing.tags).or_else(|| thing.tags.properties.iter().find(is_one_way));
        let by_name =
            self.names_of(thing).find(|(sense, ..)| matches!(sense, Sense::Solid | Sense::Platform | Sense::OneWay));
        property.map(by_property).or(by_name.map(|(sense, selector, _)| (sense, selector)))
    }

    fn names_of<'t>(&self, thing: &'t Thing) -> impl Iterator<Item = Name<'t>> + use<'t> {
        let is_tile = self.layer.artwork.is_some();
        let by_class = classes(&thing.tags).map(move |class| {
            let selector = if is_tile || class == &*thing.tags.class {
                Selector::Class(class.into())
            } else {
                Selector::Property("tags".to_owned(), class.to_owned())
            };
            (sense(class), selector, class)
        });
        let name = &thing.tags.name;
        by_class.chain((!name.is_empty()).then(|| (sense(name), Selector::Name(name.clone()), &**name)))
    }
}

/// A name, with what it suggests and how a rule matches it.
type Name<'a> = (Sense, Selector, &'a str);

/// What a thing becomes if it is marked as collision: solid, unless its class or properties say otherwise.
pub fn as_marked(layer: &Layer, thing: &Thing) -> Result<Vec<Piece>> {
    match (thing.tile_shapes(), &thing.missing) {
        _ if is_refused(layer, thing) => Ok(Vec::new()),
        ([], Some(missing)) => Err(needed(missing)),
        ([], None) => {
            let kind = Rc::new(kind_of(&[&thing.tags, &layer.tags]));
            Ok(whole_extent(layer, thing).map(|extent| Piece { kind, extent }).into_iter().collect())
        }
        (shapes, _) => pieces_of(layer, thing, shapes.iter()),
    }
}

/// Whether marking a thing as collision gives the same as a rule with `kind = "solid"`.
pub fn is_plainly_solid(layer: &Layer, thing: &Thing) -> bool {
    let (solid, shapes) = (kind_named("solid"), thing.tile_shapes());
    !is_refused(layer, thing)
        && kind_of(&[&thing.tags, &layer.tags]) == solid
        && shapes.iter().all(|shape| flag(&shape.tags) != Some(false) && kind_of(&[&shape.tags]) == solid)
}

/// Whether the whole layer is marked as collision.
pub fn is_marked_layer(layer: &Layer) -> bool {
    let is_scenery = layer.artwork.is_some() && sense_of_layer(layer) == Sense::Backdrop;
    !is_scenery && flag(&layer.tags).unwrap_or_else(|| names(layer).any(names_collision))
}

/// What the layer's name says, or else its class, its properties or its groups.
pub fn sense_of_layer(layer: &Layer) -> Sense {
    let by_property = solid_property(&layer.tags).map(|_| Sense::Solid);
    let mut senses = names(layer).map(sense);
    if by_property.is_none() && senses.clone().any(|sense| sense == Sense::Backdrop) {
        return Sense::Backdrop;
    }
    let by_name = senses.rfind(|&sense| sense != Sense::Unknown).unwrap_or(Sense::Unknown);
    if matches!(by_name, Sense::OneWay | Sense::Platform) { by_name } else { by_property.unwrap_or(by_name) }
}

fn pieces_of<'a>(layer: &Layer, thing: &Thing, shapes: impl Iterator<Item = &'a TileShape>) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for shape in shapes.filter(|shape| flag(&shape.tags) != Some(false)) {
        let kind = Rc::new(kind_of(&[&shape.tags, &thing.tags, &layer.tags]));
        pieces.extend(extent_of_shape(thing, shape)?.map(|extent| Piece { kind, extent }));
    }
    Ok(pieces)
}

fn used(layer: &Layer) -> impl Iterator<Item = &Thing> {
    layer.things.iter().filter(|thing| thing.count > 0)
}

/// From the outermost group to the layer's own name.
fn names(layer: &Layer) -> impl DoubleEndedIterator<Item = &str> + Clone {
    layer.groups.iter().chain([&layer.tags.class, &layer.tags.name]).map(|name| &**name)
}

fn has_marked_things(layer: &Layer) -> bool {
    let is_whole = is_marked_layer(layer);
    let mut things = used(layer).filter(|thing| thing.marker.is_none());
    things.any(|thing| !is_refused(layer, thing) && (is_whole || flag(&thing.tags) == Some(true)))
}

/// Whether so many solid cells would leave no room to play.
pub fn is_mostly_filled(layer: &Layer, count: u64) -> bool {
    layer.cells.as_ref().is_some_and(|cells| count as f64 > 0.9 * cells.area() as f64)
}

fn is_refused(layer: &Layer, thing: &Thing) -> bool {
    flag(&layer.tags) == Some(false) || flag(&thing.tags) == Some(false)
}

/// What the [`FLAGS`] say. One that is false outweighs the rest.
fn flag(tags: &Tags) -> Option<bool> {
    FLAGS.iter().filter_map(|name| tags.properties.flag(name)).min()
}

/// Whether `collision` or a property for one-way is true. On an object these may be about a sprite, and prove less.
fn is_flagged(tags: &Tags) -> bool {
    ["collision", "collisions", "collide", "collider"].iter().any(|name| tags.properties.flag(name) == Some(true))
        || one_way_flag(&[tags]) == Some(true)
}

fn is_named_collision(tags: &Tags) -> bool {
    names_collision(&tags.name) || names_collision(&tags.class)
}

/// A property that usually means something solid, such as `blocked = true`, `walkable = false` or `bodyType = static`.
fn solid_property(tags: &Tags) -> Option<(&str, &str)> {
    tags.properties.iter().find(|&(name, value)| {
        let name = letters(name);
        let name = name.strip_prefix("is").unwrap_or(&name);
        match parse_flag(value) {
            Some(true) => sounds_solid(name) || names_collision(name),
            Some(false) => ["walkable", "passable"].contains(&name),
            None => ["bodytype", "collisiontype"].contains(&name) && ["static", "fixed"].contains(&&*letters(value)),
        }
    })
}

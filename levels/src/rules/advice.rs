//! Tells the map's author what the rules were not sure of or did not find, each time with a rule to paste.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use carom_core::{Level, QueryFilter, Role, Settings, World};

use super::defaults::{is_marked_layer, is_mostly_filled, is_plainly_solid, sense_of_layer};
use super::doubt::{Doubt, Problem, Remedy, Selector, rule_entries, toml_pattern};
use super::int_grid::sense_of_value;
use super::pattern::shortened;
use super::pick::Chosen;
use super::words::Sense;
use crate::error::{Error, ErrorKind, Result, quoted, some_of};
use crate::report::{Content, Warnings};
use crate::scene::{Artwork, Body, Layer, Point, Thing};

/// The things that one doubt is about, in the layers of one name in all the scenes of a level.
struct Doubted<'a> {
    file: &'a Path,
    layer: &'a Layer,
    count: u64,
    tile_ids: BTreeSet<u32>,
}

/// Warns of every doubt, and of a level with nothing solid.
pub fn advise(chosen: &[Chosen<'_>], level: &Level, warnings: &mut Warnings) -> Result<()> {
    let mut writer = Writer::new(chosen);
    for ((Doubt { selector, problem }, path, content), doubted) in gather(chosen, level)? {
        let (what, when, remedy) = problem.describe();
        let line = writer.line(doubted.layer, &selector, &Vec::from_iter(doubted.tile_ids), remedy);
        let (path, things) = (quoted(&path), counted(doubted.count, content, &selector, doubted.layer));
        warnings.add(doubted.file, format!("layer {path}: {things} {what}; {when}, {line}"));
    }
    // A game's own rules may well make a level of one-way platforms alone.
    let blocks = |chosen: &Chosen<'_>| {
        chosen.has_any_of(Role::Solid) || (!chosen.has_defaults && chosen.has_any_of(Role::OneWay))
    };
    if let Some(first) = chosen.first().filter(|_| !chosen.iter().any(blocks)) {
        let empty = chosen.iter().map(|chosen| chosen.layer).find(|layer| is_marked_layer(layer) && layer.count() == 0);
        let mut message = "nothing is solid".to_owned();
        message.extend(empty.map(|layer| format!(", since layer {} is empty", quoted(&layer.path()))));
        // An empty collision layer is an answer, and only a telling name is a reason to doubt it.
        let least = if empty.is_some() { Sense::Ground } else { Sense::Passable };
        if let Some((_, layer, selector)) = likeliest(chosen).filter(|&(sense, ..)| sense >= least) {
            let line = writer.line(layer, &selector, &[], Remedy::Take);
            message += &format!("; to take layer {}, {line}", quoted(&layer.path()));
        }
        warnings.add(first.file, message);
    }
    Ok(())
}

/// The error for a map in which `finder` found no collision and no place for any.
pub fn nothing_taken(finder: &str, chosen: &[Chosen<'_>]) -> Error {
    let mut counts: Vec<(&Layer, u64)> = Vec::new();
    let mut places = BTreeMap::new();
    for Chosen { layer, .. } in chosen {
        let place = *places.entry((layer.path(), layer.content)).or_insert(counts.len());
        if place == counts.len() {
            counts.push((layer, 0));
        }
        counts[place].1 += layer.count();
    }
    let line =
        |(layer, count): (&Layer, u64)| format!("  {} ({}: {count})", quoted(&layer.path()), layer.content.as_str());
    let mut message = match counts.len() {
        0 => format!("{finder} found no collision: the map has no layers"),
        _ => format!("{finder} found no collision. The layers are:\n{}", some_of(counts.into_iter().map(line), "\n")),
    };
    if let Some((_, layer, selector)) = likeliest(chosen) {
        let rule = Writer::new(chosen).entries(layer, &selector, &[], Remedy::Take).join("\n");
        message += &format!("\nSay what to take in a rules file (--rules), for example:\n\n[[rule]]\n{rule}");
    }
    Error::new(ErrorKind::NothingTaken, message)
}

fn gather<'a>(chosen: &[Chosen<'a>], level: &Level) -> Result<BTreeMap<(Doubt, String, Content), Doubted<'a>>> {
    let mut gathered = BTreeMap::new();
    let mut world = None;
    for chosen @ &Chosen { file, layer, ref doubts, .. } in chosen {
        let mut is_artwork = false;
        if doubts.iter().any(|(_, doubt)| doubt.problem == Problem::LeftOut) {
            let world = match &mut world {
                Some(world) => world,
                none => none.insert(World::new(level.clone(), Settings::default())?),
            };
            is_artwork = is_covered(chosen, world)?;
        }
        for (index, doubt) in doubts.iter().filter(|(_, doubt)| !(is_artwork && doubt.problem == Problem::LeftOut)) {
            let new = || Doubted { file, layer, count: 0, tile_ids: BTreeSet::new() };
            let doubted = gathered.entry((doubt.clone(), layer.path(), layer.content)).or_insert_with(new);
            doubted.count += layer.things[*index].count;
            doubted.tile_ids.extend(layer.things[*index].value);
        }
    }
    Ok(gathered)
}

/// Whether most of what a layer had left out is solid anyway. It is then the picture of the collision.
fn is_covered(Chosen { layer, doubts, .. }: &Chosen<'_>, world: &World) -> Result<bool> {
    const PROBES: u64 = 64;
    let left_out = doubts.iter().filter(|(_, doubt)| doubt.problem == Problem::LeftOut);
    let left_out: BTreeSet<usize> = left_out.map(|&(index, _)| index).collect();
    let stride = left_out.iter().map(|&index| layer.things[index].count).sum::<u64>().div_ceil(PROBES);
    let query = world.query(QueryFilter::default())?;
    let (mut seen, mut balance) = (0u64, 0);
    let mut probe = |at: Point| {
        if seen.is_multiple_of(stride) {
            balance += if query.is_solid(at.to_vec2()).unwrap_or(false) { 1 } else { -1 };
        }
        seen += 1;
    };
    match &layer.cells {
        Some(cells) => cells.try_for_each(|index, corner| {
            if left_out.contains(&index) {
                probe(corner + cells.lattice.size * 0.5);
            }
            Ok(())
        })?,
        None => {
            let bounds = left_out.iter().filter_map(|&index| layer.things[index].bounds());
            bounds.for_each(|[min, max]| probe((min + max) * 0.5));
        }
    }
    Ok(balance > 0)
}

/// What is most likely the collision: a layer, or one value of an IntGrid. A name outranks a count.
fn likeliest<'a>(chosen: &[Chosen<'a>]) -> Option<(Sense, &'a Layer, Selector)> {
    let mut candidates = Vec::new();
    for &Chosen { layer, .. } in chosen {
        let has_extent = |thing: &&Thing| thing.count > 0 && !matches!(thing.body, Body::Nothing);
        let (things, of_layer) = (layer.things.iter().filter(has_extent), sense_of_layer(layer));
        if layer.content == Content::IntGrid {
            for thing in things {
                let sense = Some(sense_of_value(thing)).filter(|&sense| sense != Sense::Unknown).unwrap_or(of_layer);
                candidates.push((sense, layer, Selector::Value(thing.value.unwrap_or_default()), thing.count));
            }
        } else if let count @ 1.. = things.map(|thing| thing.count).sum() {
            candidates.push((of_layer, layer, Selector::Layer, count));
        }
    }
    let best = candidates.into_iter().max_by_key(|&(sense, layer, _, count)| {
        (
            sense,
            layer.content == Content::IntGrid,
            layer.artwork != Some(Artwork::Automatic),
            !is_mostly_filled(layer, count),
            count,
        )
    });
    best.map(|(sense, layer, selector, _)| (sense, layer, selector))
}

fn counted(count: u64, content: Content, selector: &Selector, layer: &Layer) -> String {
    let noun = match content {
        Content::Tiles => "tile",
        Content::Objects => "object",
        Content::IntGrid => "cell",
    };
    let which = match selector {
        Selector::Name(name) => format!(" called {}", quoted(name)),
        Selector::Tiles(_) => " with shapes".to_owned(),
        Selector::Value(value) => match layer.things.iter().find(|thing| thing.value == Some(*value)) {
            Some(thing) if !thing.tags.class.is_empty() => format!(" of value {value} ({})", quoted(&thing.tags.class)),
            _ => format!(" of value {value}"),
        },
        Selector::Class(class) => format!(" of class {}", quoted(class)),
        Selector::Property(name, _) => format!(" with the property {}", quoted(name)),
        Selector::Layer => String::new(),
    };
    format!("{count} {noun}{}{which}", if count == 1 { "" } else { "s" })
}

/// Writes rules for one level, such that all of them can stand in one file.
struct Writer<'c, 'a> {
    chosen: &'c [Chosen<'a>],
    /// Whether `kind = "solid"` would lose nothing that the things of a layer say about themselves, by its path.
    is_plain: BTreeMap<String, bool>,
    keys: BTreeMap<String, u32>,
}

impl<'c, 'a> Writer<'c, 'a> {
    fn new(chosen: &'c [Chosen<'a>]) -> Self {
        Self { chosen, is_plain: BTreeMap::new(), keys: BTreeMap::new() }
    }

    /// An override, which leaves the rest of the level as it is.
    fn line(&mut self, layer: &Layer, selector: &Selector, ids: &[u32], remedy: Remedy<'_>) -> String {
        let detail = match selector {
            Selector::Name(name) | Selector::Tiles(name) | Selector::Class(name) => name.to_string(),
            Selector::Value(value) => value.to_string(),
            Selector::Property(name, _) => name.clone(),
            Selector::Layer => String::new(),
        };
        let names = format!("{} {detail}", layer.tags.name).to_ascii_lowercase();
        let words = shortened(&names).split(|character: char| !character.is_ascii_alphanumeric());
        let mut key = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        if key.is_empty() {
            key += "layer";
        }
        let uses = self.keys.entry(key.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses > 1 {
            key += &format!("-{uses}");
        }
        let entries = self.entries(layer, selector, ids, remedy).join(", ");
        // A rule cannot tell whether it matches a thing whose file is missing.
        let is_partial = layer.things.iter().any(|thing| thing.missing.is_some());
        let first = if is_partial { "restore the missing files and " } else { "" };
        format!("{first}put this line at the top of a rules file: override.{key} = {{ {entries} }}")
    }

    fn entries(&mut self, layer: &Layer, selector: &Selector, ids: &[u32], remedy: Remedy<'_>) -> Vec<String> {
        let result = match remedy {
            Remedy::Take if self.is_plain(layer) => "kind = \"solid\"".to_owned(),
            Remedy::Take => "collides = true".to_owned(),
            Remedy::Kind(name) => format!("kind = {}", toml_pattern(name)),
            Remedy::Skip => "skip = true".to_owned(),
        };
        rule_entries(layer, selector, ids, &result)
    }

    fn is_plain(&mut self, layer: &Layer) -> bool {
        if self.is_plain.is_empty() {
            for Chosen { layer, .. } in self.chosen {
                let is_plain = layer.things.iter().all(|thing| is_plainly_solid(layer, thing));
                *self.is_plain.entry(layer.path()).or_insert(true) &= is_plain;
            }
        }
        layer.content == Content::IntGrid || self.is_plain[&layer.path()]
    }
}

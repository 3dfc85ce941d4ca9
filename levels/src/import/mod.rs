//! Turns what the rules chose into a level: cells that fit one grid go there, and all else becomes statics.

mod fill;
mod grid;
mod repair;
mod shapes;
mod statics;

use std::collections::{BTreeMap, BTreeSet};

use carom_core::Aabb;

use crate::context::Context;
use crate::error::Result;
use crate::label::Marker;
use crate::map::Map;
use crate::report::{Format, Report, Taken};
use crate::rules::{self, Chosen, Pick, Rules};
use crate::scene::{Body, Layer, Scene, Thing, point};
use grid::GridPlan;
use statics::Statics;

pub fn import(format: Format, scenes: &[Scene], rules: Option<&Rules>, mut context: Context<'_>) -> Result<Map> {
    let chosen = rules::choose(rules, scenes, &mut context.warnings)?;
    let plan = GridPlan::new(&chosen);
    let mut statics = Statics::new(&mut context);
    let tiles = fill::fill(&plan, &chosen, &mut statics)?;
    for (index, chosen) in chosen.iter().enumerate() {
        let is_static = |pick: &&Pick<'_>| plan.kind_of(index, pick.index).is_none();
        statics.add_layer(chosen, chosen.picks.iter().filter(is_static)).map_err(|error| error.in_file(chosen.file))?;
    }
    let (level, labels) = statics.finish(tiles);
    let mut markers = Vec::new();
    for (scene, layer) in scenes.iter().flat_map(|scene| scene.layers.iter().map(move |layer| (scene, layer))) {
        for thing in &layer.things {
            markers.extend(marker(layer, thing, &mut context).map_err(|error| error.in_file(&scene.file))?);
        }
    }
    let (taken, passed_over) = (taken(&chosen), passed_over(scenes, &chosen));
    let report = Report { format, taken, passed_over, warnings: context.warnings.into_lines() };
    Ok(Map::new(level, labels, markers, report))
}

fn marker(layer: &Layer, thing: &Thing, context: &mut Context<'_>) -> Result<Option<Marker>> {
    let Some(at) = thing.marker else { return Ok(None) };
    let label = statics::label("", layer, thing, &mut context.budget)?;
    let (min, max) = match &thing.body {
        Body::Figure(figure) => (figure.place.origin, figure.place.apply(point(1.0, 1.0))),
        _ => (at, at),
    };
    let marker = Marker::new(label, at.to_vec2(), Aabb::new(min.to_vec2(), max.to_vec2()));
    marker.map(Some).map_err(|error| error.about(layer.describe(thing)))
}

/// One row for each layer, rule and kind. The levels of a world have the same layers, and share rows.
fn taken(chosen: &[Chosen<'_>]) -> Vec<Taken> {
    let mut rows: Vec<Taken> = Vec::new();
    let mut places = BTreeMap::new();
    for Chosen { layer, picks, .. } in chosen {
        let mut counts = BTreeMap::new();
        for pick in picks.iter().filter(|pick| pick.thing.count > 0) {
            for kind in pick.pieces.iter().map(|piece| piece.kind.name.as_str()).collect::<BTreeSet<_>>() {
                *counts.entry((&*pick.rule, kind)).or_insert(0) += pick.thing.count;
            }
        }
        for ((rule, kind), count) in counts {
            let place = *places.entry((layer.path(), layer.content, rule, kind)).or_insert(rows.len());
            if place == rows.len() {
                let (rule, kind) = (rule.to_owned(), kind.to_owned());
                rows.push(Taken { layer: layer.path(), from: layer.content, rule, kind, count: 0 });
            }
            rows[place].count += count;
        }
    }
    rows
}

fn passed_over(scenes: &[Scene], chosen: &[Chosen<'_>]) -> Vec<String> {
    let mut named: BTreeSet<String> = chosen.iter().filter(|it| it.has_any()).map(|it| it.layer.path()).collect();
    let paths = scenes.iter().flat_map(|scene| &scene.layers).map(Layer::path);
    paths.filter(|path| named.insert(path.clone())).collect()
}

//! Turns what the rules chose into a level: cells that fit one grid go there, and all else becomes statics.

mod fill;
mod grid;
mod lifts;
mod markers;
mod repair;
pub mod shapes;
mod statics;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use crate::context::Context;
use crate::error::Result;
use crate::map::Map;
use crate::report::{Format, Report, Taken};
use crate::rules::{Chosen, Pick, advise};
use crate::units::Units;
use grid::GridPlan;
use lifts::Lifts;
use statics::Statics;

/// Makes one level in pixels. Its report takes the warnings that have been collected so far.
pub fn import(format: Format, chosen: &[Chosen<'_>], context: &mut Context<'_>) -> Result<Map> {
    let plan = GridPlan::new(chosen);
    let lifts = Lifts::find(chosen, &mut context.budget)?;
    let mut statics = Statics::new(context);
    let tiles = fill::fill(&plan, chosen, &mut statics)?;
    for (index, chosen) in chosen.iter().enumerate() {
        let is_static =
            |pick: &&Pick<'_>| plan.kind_of(index, pick.index).is_none() && !lifts.has_taken(chosen, pick.thing);
        statics.add_layer(chosen, chosen.picks.iter().filter(is_static)).map_err(|error| error.in_file(chosen.file))?;
    }
    let (level, labels) = statics.finish(tiles);
    let mut markers = Vec::new();
    for chosen in chosen {
        markers::add_layer(chosen, &mut markers, &mut context.budget).map_err(|error| error.in_file(chosen.file))?;
    }
    markers.extend(lifts.markers);
    advise(chosen, &level, &mut context.warnings)?;
    let warnings = take(&mut context.warnings).into_lines();
    let report = Report { format, taken: taken(chosen), passed_over: passed_over(chosen), warnings };
    Ok(Map::new(level, labels, markers, Units::PIXELS, report))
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

fn passed_over(chosen: &[Chosen<'_>]) -> Vec<String> {
    let is_used = |chosen: &&Chosen<'_>| chosen.has_any() || !chosen.markers.is_empty();
    let mut named: BTreeSet<String> = chosen.iter().filter(is_used).map(|it| it.layer.path()).collect();
    let paths = chosen.iter().map(|chosen| chosen.layer.path());
    paths.filter(|path| named.insert(path.clone())).collect()
}

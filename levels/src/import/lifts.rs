//! Finds the solid objects that have paths, which become lifts in place of statics.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use carom_core::limits::MAX_WAYPOINTS;
use carom_core::{Aabb, Role, Shape, Vec2};

use super::shapes::{self, Placed};
use super::statics::label;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::label::Marker;
use crate::lift::Lift;
use crate::properties::Properties;
use crate::rules::{Chosen, Extent, Pick};
use crate::scene::{Body, Figure, Outline, Point, Thing};

/// Pixels a second.
const DEFAULT_SPEED: f64 = 60.0;

#[derive(Default)]
pub struct Lifts<'a> {
    pub markers: Vec<Marker>,
    /// The lifts and the lines that they follow, by file and id.
    taken: BTreeSet<(&'a Path, Option<u32>)>,
}

impl<'a> Lifts<'a> {
    pub fn find(chosen: &[Chosen<'a>], budget: &mut Budget) -> Result<Self> {
        let objects = || chosen.iter().filter(|chosen| chosen.layer.cells.is_none());
        let things = objects().flat_map(|chosen| chosen.layer.things.iter().map(|thing| (chosen.file, thing)));
        let lines: BTreeMap<_, _> =
            things.filter(|(_, thing)| is_line(thing)).map(|(file, thing)| ((file, thing.id), thing)).collect();
        let mut lifts = Self::default();
        for (chosen, pick) in objects().flat_map(|chosen| chosen.picks.iter().map(move |pick| (chosen, pick))) {
            let thing = pick.thing;
            let id = thing.tags.properties.get("path").and_then(|id| id.parse().ok());
            let line = id.and_then(|id| lines.get(&(chosen.file, Some(id))));
            if (line.is_none() && thing.route.is_empty())
                || pick.pieces.iter().all(|piece| piece.kind.role == Role::Trigger)
            {
                continue;
            }
            let route = line.map_or_else(|| there_and_back(&thing.route), |line| route_along(line));
            let marker = marker_of(chosen, pick, &route, budget);
            lifts.markers.push(marker.map_err(|error| error.about(chosen.layer.describe(thing)).in_file(chosen.file))?);
            lifts.taken.extend([thing].into_iter().chain(line.copied()).map(|thing| (chosen.file, thing.id)));
        }
        Ok(lifts)
    }

    pub fn has_taken(&self, chosen: &Chosen<'a>, thing: &Thing) -> bool {
        chosen.layer.cells.is_none() && self.taken.contains(&(chosen.file, thing.id))
    }
}

fn is_line(thing: &Thing) -> bool {
    matches!(&thing.body, Body::Figure(Figure { outline: Outline::Polyline(_) | Outline::Polygon(_), .. }))
}

/// A loop's points after its start, as offsets from that.
fn route_along(line: &Thing) -> Vec<Point> {
    let Body::Figure(Figure { outline: outline @ (Outline::Polyline(points) | Outline::Polygon(points)), place }) =
        &line.body
    else {
        return Vec::new();
    };
    let offsets: Vec<_> = points.iter().skip(1).map(|&point| place.apply(point) - place.apply(points[0])).collect();
    if matches!(outline, Outline::Polygon(_)) {
        [&offsets[..], &[Point::ZERO]].concat()
    } else {
        there_and_back(&offsets)
    }
}

fn there_and_back(offsets: &[Point]) -> Vec<Point> {
    offsets.iter().chain(offsets.iter().rev().skip(1)).copied().chain([Point::ZERO]).collect()
}

fn marker_of(chosen: &Chosen<'_>, pick: &Pick<'_>, route: &[Point], budget: &mut Budget) -> Result<Marker> {
    let not_a_box = || Error::malformed("a solid with a path must be one upright rectangle");
    let [piece] = &pick.pieces[..] else { return Err(not_a_box()) };
    let Extent::Figure(figure) = &piece.extent else { return Err(not_a_box()) };
    let [Placed { shape: Shape::Box { size }, at }] = shapes::convert(figure, budget)?.shapes[..] else {
        return Err(not_a_box());
    };
    let (at, id, stops) = (at.to_vec2(), pick.thing.id.unwrap_or(0), stops(route, &pick.thing.tags.properties)?);
    let lift = Lift { at, size, id, layer: piece.kind.layer, is_one_way: piece.kind.role == Role::OneWay, stops };
    carom_core::Path::new(at.into(), &lift.points(1.0), true)?;

    let (mut label, property) = (label(&piece.kind.name, chosen.layer, pick.thing, budget)?, lift.to_property());
    budget.charge(size_of::<Marker>() + property.1.len())?;
    label.properties = Properties::new(vec![property]).over(&label.properties);
    Marker::new(label, at, Aabb::new(at - size * 0.5, at + size * 0.5))
}

fn stops(route: &[Point], properties: &Properties) -> Result<Vec<(Vec2, f32)>> {
    let number = |name, default| if properties.get(name).is_some() { properties.number(name) } else { Some(default) };
    let (Some(speed), Some(wait)) =
        (number("speed", DEFAULT_SPEED).filter(|&speed| speed > 0.0), number("wait", 0.0).filter(|&wait| wait >= 0.0))
    else {
        return Err(Error::malformed(
            "a lift's `speed` must be a number above 0, and its `wait` one that is not negative",
        ));
    };
    let (mut stops, mut from) = (Vec::new(), Point::ZERO);
    // The core names the limit, once there is one too many.
    for &to in route.iter().take(MAX_WAYPOINTS + 1) {
        stops.push((to.to_vec2(), ((to - from).length() / speed) as f32));
        stops.extend((wait > 0.0).then_some((to.to_vec2(), wait as f32)));
        from = to;
    }
    Ok(stops)
}

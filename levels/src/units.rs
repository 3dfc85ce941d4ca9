//! Takes a level from a map's pixels, with y down, to an engine's units and y axis.

use std::collections::BTreeMap;

use carom_core::{Aabb, LevelBuilder, Polygon, Shape, StaticDef, StaticId, TileGrid, TileKind, Vec2};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::import::shapes::{self, Placed};
use crate::label::{Label, Labels, Marker};
use crate::lift::Lift;
use crate::map::Map;
use crate::properties::Properties;
use crate::scene::{Affine, Figure, Outline, Point, point};

/// How a level's coordinates follow from its map's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    pub scale: f32,
    pub y_up: bool,
}

impl Units {
    pub const PIXELS: Self = Self { scale: 1.0, y_up: false };

    pub fn new(scale: f32, y_up: bool) -> Result<Self> {
        // The scale is the `unit` of the level's worlds, and has the same range.
        let check = carom_core::Settings::default().unit(scale).check();
        check.map_err(|error| Error::limit(format!("the scale cannot be used as a world's unit: {error}")))?;
        Ok(Self { scale, y_up })
    }

    /// The factors that take pixels to these units.
    pub fn factors(self) -> Factors {
        let scale = f64::from(self.scale);
        Factors(point(scale, if self.y_up { -scale } else { scale }))
    }
}

/// What x and y are multiplied by. They differ at most in sign.
#[derive(Clone, Copy)]
pub struct Factors(Point);

/// The same map in other units.
pub fn convert(map: Map, units: Units, budget: &mut Budget) -> Result<Map> {
    if map.units() == units {
        return Ok(map);
    }
    budget.charge(map.level().memory())?;
    let factors = Factors(units.factors().0.over(map.units().factors().0));
    let mut builder = LevelBuilder::new();
    if let Some(grid) = map.level().tiles() {
        builder.tiles(factors.grid(grid)?);
    }
    let mut labels = Labels { distinct: map.label_table().distinct.clone(), of_static: Vec::new() };
    // The copies of a tile share its points, and their conversions do too.
    let mut converted: BTreeMap<*const Vec2, Vec<Placed>> = BTreeMap::new();
    for ((id, def), &label) in (0..).map(StaticId).zip(map.level().statics()).zip(&map.label_table().of_static) {
        let about = |error: Error| error.about(format!("static {} at this scale", id.0));
        let shapes = match points_of(&def.shape) {
            Some(points) if converted.contains_key(&points.as_ptr()) => converted[&points.as_ptr()].clone(),
            Some(points) => {
                converted.entry(points.as_ptr()).or_insert(factors.shape(&def.shape, budget).map_err(about)?).clone()
            }
            None => factors.shape(&def.shape, budget).map_err(about)?,
        };
        for Placed { shape, .. } in shapes {
            builder.add_static(factors.static_def(def, shape)).map_err(|error| about(error.into()))?;
            labels.of_static.push(label);
        }
    }
    let marker = |marker: &Marker| {
        let Aabb { min, max } = marker.bounds();
        Marker::new(factors.label(marker), factors.point(marker.at()), factors.rectangle([min.into(), max.into()]))
    };
    let markers = map.markers().iter().map(marker).collect::<Result<_>>()?;
    Ok(Map::new(builder.build(), labels, markers, units, map.report().clone()))
}

fn points_of(shape: &Shape) -> Option<&[Vec2]> {
    match shape {
        Shape::Polygon(polygon) => Some(polygon.points()),
        Shape::Chain(chain) => Some(chain.points()),
        _ => None,
    }
}

impl Factors {
    pub fn point(self, at: impl Into<Point>) -> Vec2 {
        // Adding zero turns -0 into 0.
        (at.into().times(self.0) + Point::ZERO).to_vec2()
    }

    pub fn rectangle(self, corners: [Point; 2]) -> Aabb {
        let [a, b] = corners.map(|corner| Point::from(self.point(corner)));
        Aabb::new(a.min(b).to_vec2(), a.max(b).to_vec2())
    }

    /// A marker's label, with the lift that it may describe.
    fn label(self, marker: &Marker) -> Label {
        let mut label = marker.label.clone();
        if let Some(mut lift) =
            label.properties.get(Lift::PROPERTY).and_then(|text| Lift::from_property(marker.at(), text))
        {
            lift.size = self.size(lift.size);
            lift.stops.iter_mut().for_each(|(offset, _)| *offset = self.point(*offset));
            label.properties = Properties::new(vec![lift.to_property()]).over(&label.properties);
        }
        label
    }

    fn length(self, length: f32) -> f32 {
        (f64::from(length) * self.0.x) as f32
    }

    fn size(self, size: Vec2) -> Vec2 {
        Vec2::new(self.length(size.x), self.length(size.y))
    }

    fn flips(self) -> bool {
        self.0.y < 0.0
    }

    fn direction(self, side: Vec2) -> Vec2 {
        if self.flips() { Vec2::new(side.x, 0.0 - side.y) } else { side }
    }

    /// Rounding may make a thin polygon touch itself, and its repair is several shapes.
    fn shape(self, shape: &Shape, budget: &mut Budget) -> Result<Vec<Placed>> {
        let wide = |points: &[Vec2]| points.iter().map(|&point| point.into()).collect();
        let alone = |shape| Ok(vec![Placed { shape, at: Point::ZERO }]);
        let outline = match *shape {
            Shape::Polygon(ref polygon) => Outline::Polygon(wide(polygon.points())),
            Shape::Chain(ref chain) => Outline::Polyline(wide(chain.points())),
            Shape::Box { size } => return alone(Shape::Box { size: self.size(size) }),
            Shape::Circle { radius } => return alone(Shape::circle(self.length(radius))),
            Shape::Capsule { a, b, radius } => {
                return alone(Shape::capsule(self.point(a), self.point(b), self.length(radius)));
            }
            _ => return Err(Error::malformed("its shape cannot be scaled")),
        };
        Ok(shapes::convert(&Figure { outline, place: Affine::scaling(self.0) }, budget)?.shapes)
    }

    fn static_def(self, def: &StaticDef, shape: Shape) -> StaticDef {
        let mut def = def.clone();
        def.shape = shape;
        def.pose.at = self.point(def.pose.at);
        if self.flips() {
            def.pose.angle = 0.0 - def.pose.angle;
        }
        def.open_side = def.open_side.map(|side| self.direction(side));
        def.surface.kick = self.length(def.surface.kick);
        def.surface.velocity = self.point(def.surface.velocity);
        def
    }

    fn kind(self, kind: &TileKind) -> Result<TileKind> {
        let mut kind = kind.clone();
        if let Some(outline) = kind.outline.as_mut().filter(|_| self.flips()) {
            let points: Vec<Vec2> = outline.points().iter().map(|point| Vec2::new(point.x, 1.0 - point.y)).collect();
            *outline = Polygon::new(&points)?;
        }
        kind.open_side = kind.open_side.map(|side| self.direction(side));
        kind.surface.kick = self.length(kind.surface.kick);
        kind.surface.velocity = self.point(kind.surface.velocity);
        Ok(kind)
    }

    /// Rows count along y, so a flip turns their order round.
    fn grid(self, old: &TileGrid) -> Result<TileGrid> {
        let kinds = old.kinds()[1..].iter().map(|kind| self.kind(kind)).collect::<Result<_>>()?;
        let origin = self.rectangle([old.bounds().min.into(), old.bounds().max.into()]).min;
        let mut new = TileGrid::new(old.columns(), old.rows(), self.size(old.cell_size()), origin, kinds)?;
        let (columns, rows) = (old.columns() as i32, old.rows() as i32);
        for row in 0..rows {
            let kinds: Vec<u8> = (0..columns).map(|column| old.get([column, row])).collect();
            new.set_row([0, if self.flips() { rows - 1 - row } else { row }], &kinds)?;
        }
        Ok(new)
    }
}

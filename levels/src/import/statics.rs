//! Collects the statics of a level, each with its label.

use carom_core::limits::MAX_STATICS;
use carom_core::{Level, LevelBuilder, Shape, StaticDef, TileGrid, TileKind};

use super::shapes::{self, Placed};
use crate::budget::Budget;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::label::{Label, Labels};
use crate::rules::{Chosen, Extent, Pick};
use crate::scene::{Affine, Cells, Figure, Lattice, Layer, Outline, Point, Thing};

/// What the core keeps for each point of a static, roughly.
const BYTES_PER_POINT: usize = 16;

pub struct Statics<'c, 'f> {
    context: &'c mut Context<'f>,
    builder: LevelBuilder,
    labels: Labels,
}

/// One static of a thing, ready to be put wherever the thing occurs.
struct Stamp {
    def: StaticDef,
    at: Point,
    label: u32,
}

impl<'c, 'f> Statics<'c, 'f> {
    pub fn new(context: &'c mut Context<'f>) -> Self {
        Self { context, builder: LevelBuilder::new(), labels: Labels::default() }
    }

    pub fn budget(&mut self) -> &mut Budget {
        &mut self.context.budget
    }

    pub fn finish(mut self, tiles: Option<TileGrid>) -> (Level, Labels) {
        if let Some(tiles) = tiles {
            self.builder.tiles(tiles);
        }
        (self.builder.build(), self.labels)
    }

    /// Adds the objects of a layer, or its tiles in each cell that holds them.
    pub fn add_layer<'p>(&mut self, chosen: &Chosen<'_>, picks: impl Iterator<Item = &'p Pick<'p>>) -> Result<()> {
        let layer = chosen.layer;
        let mut stamps: Vec<Vec<Stamp>> = Vec::new();
        let mut expected = self.labels.of_static.len() as u64;
        for pick in picks.filter(|pick| pick.thing.count > 0) {
            let about = |error: Error| error.about(layer.describe(pick.thing));
            let made = self.stamps(chosen, pick).map_err(about)?;
            expected += pick.thing.count * made.len() as u64;
            if expected > MAX_STATICS.into() {
                return Err(about(carom_core::Error::TooMany { what: "statics", limit: MAX_STATICS.into() }.into()));
            }
            if layer.cells.is_some() {
                stamps.resize_with(layer.things.len() + 1, Vec::new);
                stamps[pick.index + 1] = made;
            } else {
                made.iter().try_for_each(|stamp| self.put(stamp, Point::ZERO)).map_err(about)?;
            }
        }
        match &layer.cells {
            Some(cells) if !stamps.is_empty() => self.put_in_cells(layer, cells, &stamps),
            _ => Ok(()),
        }
    }

    /// Adds a tile that lost its cell to one of another layer.
    pub fn add_displaced(&mut self, grid: &TileGrid, cell: [i32; 2], kind: u8, layer: &Layer) -> Result<()> {
        let kind = &grid.kinds()[usize::from(kind)];
        let lattice = Lattice::rectangular(grid.cell_size().into(), grid.origin().into());
        let mut figure = Figure::rectangle(Affine::scaling(lattice.size));
        if let Some(outline) = &kind.outline {
            figure.outline = Outline::Polygon(outline.points().iter().map(|&corner| corner.into()).collect());
        }
        let label = self.labels.intern(label(&kind.name, layer, &Thing::default(), &mut self.context.budget)?);
        for placed in shapes::convert(&figure, &mut self.context.budget)?.shapes {
            self.put(&stamp(placed, kind, label, 0), lattice.corner(cell[0].into(), cell[1].into()))?;
        }
        Ok(())
    }

    fn stamps(&mut self, chosen: &Chosen<'_>, pick: &Pick<'_>) -> Result<Vec<Stamp>> {
        let Context { budget, warnings, .. } = &mut *self.context;
        let (layer, thing) = (chosen.layer, pick.thing);
        let mut stamps = Vec::new();
        for piece in &pick.pieces {
            let converted = match (&piece.extent, &layer.cells) {
                (Extent::Figure(figure), _) => shapes::convert(figure, budget)?,
                (Extent::Cell, Some(cells)) => shapes::convert(&cell_figure(&cells.lattice), budget)?,
                (Extent::Cell, None) => continue,
            };
            if let Some(remark) = converted.remark {
                warnings.add(chosen.file, format!("{}: {remark}", layer.describe(thing)));
            }
            let label = self.labels.intern(label(&piece.kind.name, layer, thing, budget)?);
            for placed in converted.shapes {
                budget.charge_each(thing.count, point_count(&placed.shape) * BYTES_PER_POINT)?;
                stamps.push(stamp(placed, &piece.kind, label, thing.id.unwrap_or(0)));
            }
        }
        Ok(stamps)
    }

    fn put_in_cells(&mut self, layer: &Layer, cells: &Cells, stamps: &[Vec<Stamp>]) -> Result<()> {
        for chunk in &cells.chunks {
            for (row, values) in chunk.rows() {
                for (column, &value) in (chunk.column..).zip(values) {
                    for stamp in &stamps[value as usize] {
                        let about = |error: Error| error.about(layer.describe(&layer.things[value as usize - 1]));
                        self.put(stamp, cells.lattice.corner(column, row)).map_err(about)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn put(&mut self, stamp: &Stamp, offset: Point) -> Result<()> {
        let mut def = stamp.def.clone();
        def.pose.at = (stamp.at + offset).to_vec2();
        self.builder.add_static(def)?;
        self.labels.of_static.push(stamp.label);
        Ok(())
    }
}

fn stamp(placed: Placed, kind: &TileKind, label: u32, id: u32) -> Stamp {
    let def = StaticDef::new(placed.shape, [0.0, 0.0]);
    let mut def = def.role(kind.role).layer(kind.layer).surface(kind.surface).user(id.into());
    def.open_side = kind.open_side;
    Stamp { def, at: placed.at, label }
}

pub fn label(kind: &str, layer: &Layer, thing: &Thing, budget: &mut Budget) -> Result<Label> {
    let (tags, layer) = (&thing.tags, layer.path());
    budget.charge(kind.len() + layer.len() + tags.bytes())?;
    let [kind, layer, name, class] = [kind, &layer, &tags.name, &tags.class].map(Box::from);
    Ok(Label { kind, id: thing.id, name, class, layer, properties: tags.properties.clone() })
}

fn cell_figure(lattice: &Lattice) -> Figure {
    match &lattice.outline {
        Some(points) => Figure { outline: Outline::Polygon(points[..].into()), place: Affine::IDENTITY },
        None => Figure::rectangle(Affine::scaling(lattice.size)),
    }
}

fn point_count(shape: &Shape) -> usize {
    match shape {
        Shape::Polygon(polygon) => polygon.points().len(),
        Shape::Chain(chain) => chain.points().len(),
        _ => 4,
    }
}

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

/// What a static may cost beyond a level that holds it alone: more entries in a crowded index, and its label's number.
const SPARE_BYTES: usize = 128;

pub struct Statics<'c, 'f> {
    context: &'c mut Context<'f>,
    builder: LevelBuilder,
    labels: Labels,
}

/// One static of a thing, ready to be put wherever the thing occurs.
#[derive(Clone)]
struct Stamp {
    def: StaticDef,
    at: Point,
    label: u32,
    /// The memory of each copy.
    bytes: usize,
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
            // What the cells multiply is counted first, so that too much is refused before any of it is made.
            if !is_joinable(&made, layer) {
                expected += pick.thing.count * made.len() as u64;
                self.reserve(expected, pick.thing.count, &made).map_err(about)?;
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
            let stamp = stamp(placed, kind, label, 0)?;
            self.context.budget.charge(stamp.bytes)?;
            self.put(&stamp, lattice.corner(cell[0].into(), cell[1].into()))?;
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
                stamps.push(stamp(placed, &piece.kind, label, thing.id.unwrap_or(0))?);
            }
        }
        Ok(stamps)
    }

    fn reserve(&mut self, total: u64, count: u64, stamps: &[Stamp]) -> Result<()> {
        if total > MAX_STATICS.into() {
            return Err(carom_core::Error::TooMany { what: "statics", limit: MAX_STATICS.into() }.into());
        }
        self.context.budget.charge_each(count, stamps.iter().map(|stamp| stamp.bytes).sum())
    }

    fn put_in_cells(&mut self, layer: &Layer, cells: &Cells, stamps: &[Vec<Stamp>]) -> Result<()> {
        for chunk in &cells.chunks {
            chunk.try_for_each_row(|row, values| {
                let mut column = chunk.column;
                for run in values.chunk_by(|a, b| a == b) {
                    let value = run[0] as usize;
                    let corners = (column..).take(run.len()).map(|column| cells.lattice.corner(column, row));
                    let about = |error: Error| error.about(layer.describe(&layer.things[value - 1]));
                    self.put_in_run(layer, &stamps[value], corners).map_err(about)?;
                    column += run.len() as i64;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Adds a tile to cells that lie side by side: as one box if it is a box as wide as a cell.
    fn put_in_run(&mut self, layer: &Layer, stamps: &[Stamp], mut corners: impl Iterator<Item = Point>) -> Result<()> {
        if !is_joinable(stamps, layer) {
            return corners.try_for_each(|corner| stamps.iter().try_for_each(|stamp| self.put(stamp, corner)));
        }
        let Some(first) = corners.next() else { return Ok(()) };
        let last = corners.last().unwrap_or(first);
        let mut joined = stamps[0].clone();
        if let Shape::Box { size } = &mut joined.def.shape {
            size.x += (last.x - first.x) as f32;
        }
        self.reserve(self.labels.of_static.len() as u64, 1, stamps)?;
        self.put(&joined, (first + last) * 0.5)
    }

    fn put(&mut self, stamp: &Stamp, offset: Point) -> Result<()> {
        let mut def = stamp.def.clone();
        def.pose.at = (stamp.at + offset).to_vec2();
        self.builder.add_static(def)?;
        self.labels.of_static.push(stamp.label);
        Ok(())
    }
}

fn is_joinable(stamps: &[Stamp], layer: &Layer) -> bool {
    let (Some(Cells { lattice, .. }), [stamp]) = (&layer.cells, stamps) else { return false };
    lattice.is_rectangular() && matches!(stamp.def.shape, Shape::Box { size } if f64::from(size.x) == lattice.size.x)
}

fn stamp(placed: Placed, kind: &TileKind, label: u32, id: u32) -> Result<Stamp> {
    let def = StaticDef::new(placed.shape, [0.0, 0.0]);
    let mut def = def.role(kind.role).layer(kind.layer).surface(kind.surface).user(id.into());
    def.open_side = kind.open_side;
    Ok(Stamp { bytes: memory_of(&def)?, def, at: placed.at, label })
}

/// Asks the core, since only it knows into how many pieces a shape is split and what each piece keeps.
fn memory_of(def: &StaticDef) -> Result<usize> {
    let mut alone = LevelBuilder::new();
    alone.add_static(def.clone())?;
    Ok(alone.build().memory() + SPARE_BYTES)
}

pub fn label(kind: &str, layer: &Layer, thing: &Thing, budget: &mut Budget) -> Result<Label> {
    let (tags, layer) = (&thing.tags, layer.path());
    budget.charge(size_of::<Label>() + kind.len() + layer.len() + tags.bytes())?;
    let [kind, layer, name, class] = [kind, &layer, &tags.name, &tags.class].map(Box::from);
    Ok(Label { kind, id: thing.id, name, class, layer, properties: tags.properties.clone() })
}

fn cell_figure(lattice: &Lattice) -> Figure {
    match &lattice.outline {
        Some(points) => Figure { outline: Outline::Polygon(points[..].into()), place: Affine::IDENTITY },
        None => Figure::rectangle(Affine::scaling(lattice.size)),
    }
}

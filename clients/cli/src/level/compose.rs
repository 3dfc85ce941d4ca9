//! Lays out a map's collision and its legend as a picture.

use std::collections::BTreeMap;

use carom_core::{Aabb, Role, Shape, StaticDef, StaticGrid, TileGrid, TileKind, Vec2};
use carom_levels::{Label, Map, Marker};

use super::kinds::{KindCount, count_kinds, counted, printable, role_name};
use super::picture::{CHARACTER, Colour, Drawing, Picture, Text, capsule, rectangle};

const BACKGROUND: Colour = [16, 20, 31];
const PAPER: Colour = [25, 31, 46];
const INK: Colour = [226, 232, 244];
const FAINT_INK: Colour = [140, 151, 176];
const MARKER: Colour = [255, 214, 102];
const HEAT: Colour = [255, 128, 48];
/// For the kinds that a game names itself.
const OTHER_KINDS: [Colour; 7] =
    [[77, 171, 247], [204, 135, 245], [245, 166, 77], [59, 211, 214], [240, 131, 184], [181, 214, 82], [196, 160, 128]];

const MARGIN: f32 = 24.0;
const LEGEND_CHARACTERS: usize = 32;
const MAX_LEGEND_KINDS: usize = 24;
/// More names than this would hide the map.
const MAX_NAMED_MARKERS: usize = 40;

/// Draws the map with its longer side `size` pixels long, and the legend to its right.
pub fn picture(map: &Map, title: &str, size: f32, with_grid: bool) -> Picture {
    let level = map.level();
    let markers = map.markers().iter().map(Marker::bounds);
    let bounds = level.bounds().into_iter().chain(markers).reduce(|all, next| all.union(&next));
    let bounds = bounds.unwrap_or(Aabb::new(Vec2::ZERO, Vec2::ZERO));
    let extent = bounds.max - bounds.min;
    let scale = size / extent.x.max(extent.y).max(1.0);
    let kinds = count_kinds(map);
    let mut canvas = Canvas {
        picture: Picture { size: Vec2::ZERO, background: BACKGROUND, drawings: Vec::new(), texts: Vec::new() },
        colours: colours(&kinds),
        corner: bounds.min,
        scale,
        legend_at: Vec2::new(extent.x * scale + 2.0 * MARGIN, MARGIN),
    };
    canvas.add(Drawing::filled(vec![rectangle(bounds.min, bounds.max)], PAPER, 1.0));
    // Statics are often sunk into the tiles, and look so when the tiles cover them.
    for (def, (_, label)) in level.statics().iter().zip(map.labels()) {
        canvas.draw_static(def, label);
    }
    level.tiles().into_iter().for_each(|grid| canvas.draw_tiles(grid));
    canvas.write_legend(title, extent, &kinds);
    if with_grid {
        canvas.draw_loads(level.static_grid(), bounds);
    }
    canvas.draw_markers(map.markers());
    let width = canvas.legend_at.x + CHARACTER.x * (LEGEND_CHARACTERS + 3) as f32;
    let height = canvas.legend_at.y.max(extent.y * scale + MARGIN);
    Picture { size: Vec2::new((width + MARGIN).ceil(), (height + MARGIN).ceil()), ..canvas.picture }
}

fn colours<'a>(kinds: &[KindCount<'a>]) -> BTreeMap<(&'a str, &'a str), Colour> {
    let mut others = OTHER_KINDS.into_iter().cycle();
    let mut colour = |name| match name {
        "solid" => [108, 125, 163],
        "one_way" => [87, 199, 133],
        "hazard" => [239, 93, 96],
        _ => others.next().unwrap_or(INK),
    };
    kinds.iter().map(|kind| ((kind.role, kind.name), colour(kind.name))).collect()
}

struct Canvas<'a> {
    picture: Picture,
    colours: BTreeMap<(&'a str, &'a str), Colour>,
    corner: Vec2,
    scale: f32,
    /// Where the next line of the legend goes.
    legend_at: Vec2,
}

impl Canvas<'_> {
    fn to_pixels(&self, point: Vec2) -> Vec2 {
        (point - self.corner) * self.scale + Vec2::new(MARGIN, MARGIN)
    }

    /// Adds a drawing that is in the level's units.
    fn add(&mut self, mut drawing: Drawing) {
        drawing.outlines.iter_mut().flatten().for_each(|point| *point = self.to_pixels(*point));
        self.picture.drawings.push(drawing);
    }

    fn colour(&self, role: Role, name: &str) -> Colour {
        self.colours.get(&(role_name(role), name)).copied().unwrap_or(INK)
    }

    fn draw_tiles(&mut self, grid: &TileGrid) {
        let mut outlines = BTreeMap::new();
        let (origin, cell) = (grid.origin(), grid.cell_size());
        for row in 0..grid.rows() as i32 {
            let at = |x: f32, y: f32| origin + Vec2::new(x * cell.x, (row as f32 + y) * cell.y);
            let kinds: Vec<u8> = (0..grid.columns() as i32).map(|column| grid.get([column, row])).collect();
            let mut column = 0.0;
            for run in kinds.chunk_by(|&a, &b| a == b && grid.kinds()[usize::from(a)].outline.is_none()) {
                let (kind, start) = (&grid.kinds()[usize::from(run[0])], column);
                column += run.len() as f32;
                let outline = match &kind.outline {
                    _ if run[0] == TileKind::EMPTY => continue,
                    Some(outline) => outline.points().iter().map(|point| at(start + point.x, point.y)).collect(),
                    None => rectangle(at(start, 0.0), at(column, 1.0)),
                };
                outlines.entry((role_name(kind.role), &kind.name)).or_insert((kind, Vec::new())).1.push(outline);
            }
        }
        for (kind, outlines) in outlines.into_values() {
            let opacity = if kind.role == Role::Trigger { 0.7 } else { 1.0 };
            let drawing = Drawing::filled(outlines, self.colour(kind.role, &kind.name), opacity);
            self.add(Drawing { tooltip: printable(&kind.name), ..drawing });
        }
    }

    fn draw_static(&mut self, def: &StaticDef, label: &Label) {
        let local = match &def.shape {
            Shape::Box { size } => rectangle(*size * -0.5, *size * 0.5),
            Shape::Circle { radius } => capsule(Vec2::ZERO, Vec2::ZERO, *radius),
            Shape::Capsule { a, b, radius } => capsule(*a, *b, *radius),
            Shape::Polygon(polygon) => polygon.points().to_vec(),
            Shape::Chain(chain) => chain.points().to_vec(),
            _ => return,
        };
        let is_closed = !matches!(def.shape, Shape::Chain(_));
        let id = label.id().map(|id| format!("id {id}")).unwrap_or_default();
        let names = [label.kind(), label.name(), label.class(), &id].into_iter().filter(|name| !name.is_empty());
        self.add(Drawing {
            outlines: vec![local.into_iter().map(|point| def.pose.apply(point)).collect()],
            is_closed,
            colour: self.colour(def.role, label.kind()),
            fill_opacity: if def.role == Role::Trigger { 0.25 } else { 0.6 },
            line_width: if is_closed { 1.2 } else { 2.5 },
            tooltip: printable(&names.collect::<Vec<_>>().join(", ")),
        });
    }

    fn draw_loads(&mut self, grid: &StaticGrid, bounds: Aabb) {
        let mut cells: BTreeMap<u32, Vec<Vec<Vec2>>> = BTreeMap::new();
        // The outermost cells reach to infinity, so they are drawn to the edge of the map.
        let edge = |index: u32, count: u32, origin: f32, min: f32, max: f32| match index {
            0 => min,
            _ if index == count => max,
            _ => (origin + index as f32 * grid.cell_size()).clamp(min, max),
        };
        let corner = |column, row| {
            let x = edge(column, grid.columns(), grid.origin().x, bounds.min.x, bounds.max.x);
            Vec2::new(x, edge(row, grid.rows(), grid.origin().y, bounds.min.y, bounds.max.y))
        };
        for (index, load) in (0..).zip(grid.loads()).filter(|&(_, load)| load > 0) {
            let (column, row) = (index % grid.columns(), index / grid.columns());
            cells.entry(load).or_default().push(rectangle(corner(column, row), corner(column + 1, row + 1)));
        }
        let fullest = cells.keys().next_back().copied().unwrap_or(0);
        for (load, outlines) in cells {
            let drawing = Drawing::filled(outlines, HEAT, 0.65 * load as f32 / fullest as f32);
            self.add(Drawing { line_width: 0.3, tooltip: counted(load.into(), "shape"), ..drawing });
        }
        self.write_entry(HEAT, "static grid", &format!("up to {} in a cell", counted(fullest.into(), "shape")));
    }

    fn draw_markers(&mut self, markers: &[Marker]) {
        for marker in markers {
            let at = self.to_pixels(marker.at());
            let name = printable(if marker.name().is_empty() { marker.class() } else { marker.name() });
            if markers.len() <= MAX_NAMED_MARKERS {
                let text = shortened(&name, 16);
                let half_width = CHARACTER.x * text.chars().count() as f32 / 2.0;
                let top_left = Vec2::new((at.x - half_width).max(0.0), at.y - CHARACTER.y - 6.0);
                self.picture.texts.push(Text { top_left, text, colour: MARKER });
            }
            let dot = Drawing::filled(vec![capsule(at, at, 4.0)], MARKER, 1.0);
            self.picture.drawings.push(Drawing { tooltip: name, ..dot });
        }
        if !markers.is_empty() {
            self.write_entry(MARKER, "markers", &markers.len().to_string());
        }
    }

    fn write_legend(&mut self, title: &str, extent: Vec2, kinds: &[KindCount<'_>]) {
        self.write_line(0.0, title, INK);
        self.write_line(0.0, &format!("{:.0} x {:.0} pixels", extent.x, extent.y), FAINT_INK);
        for kind in kinds.iter().take(MAX_LEGEND_KINDS) {
            let name =
                if kind.name == kind.role { kind.name.to_owned() } else { format!("{} ({})", kind.name, kind.role) };
            self.write_entry(self.colours[&(kind.role, kind.name)], &name, &kind.amounts());
        }
        if kinds.len() > MAX_LEGEND_KINDS {
            self.write_line(0.0, &format!("and {} more kinds", kinds.len() - MAX_LEGEND_KINDS), FAINT_INK);
        }
    }

    fn write_entry(&mut self, colour: Colour, name: &str, detail: &str) {
        self.legend_at.y += CHARACTER.y * 0.75;
        let swatch = rectangle(self.legend_at + Vec2::new(0.0, 1.0), self.legend_at + Vec2::new(14.0, 15.0));
        self.picture.drawings.push(Drawing::filled(vec![swatch], colour, 1.0));
        self.write_line(3.0 * CHARACTER.x, name, INK);
        self.write_line(3.0 * CHARACTER.x, detail, FAINT_INK);
    }

    fn write_line(&mut self, indent: f32, text: &str, colour: Colour) {
        let text = shortened(&printable(text), LEGEND_CHARACTERS);
        self.picture.texts.push(Text { top_left: self.legend_at + Vec2::new(indent, 0.0), text, colour });
        self.legend_at.y += CHARACTER.y + 2.0;
    }
}

fn shortened(text: &str, characters: usize) -> String {
    match text.chars().nth(characters) {
        Some(_) => text.chars().take(characters - 3).chain("...".chars()).collect(),
        None => text.to_owned(),
    }
}

//! The account that `carom level check` prints, as text or as JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use carom_core::{TileGrid, Vec2};
use carom_levels::{Map, Marker, Taken};
use serde::Serialize;

use super::kinds::{KindCount, count_kinds, counted, printable};

#[derive(Serialize)]
pub struct Summary<'a> {
    format: &'static str,
    taken: Vec<TakenRow<'a>>,
    passed_over: &'a [String],
    kinds: Vec<KindCount<'a>>,
    scale: f32,
    y_up: bool,
    tiles: Option<Tiles>,
    statics: usize,
    markers: Vec<MarkerRow<'a>>,
    bounds: Option<[[f32; 2]; 2]>,
    /// Of the tiles and statics, so that two files can be compared.
    hash: String,
    memory_bytes: usize,
    load_ms: f64,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct TakenRow<'a> {
    layer: &'a str,
    from: &'static str,
    rule: &'a str,
    kind: &'a str,
    count: u64,
}

#[derive(Serialize)]
struct Tiles {
    columns: u32,
    rows: u32,
    cell_size: [f32; 2],
    origin: [f32; 2],
    bits_per_cell: u32,
}

#[derive(Serialize)]
struct MarkerRow<'a> {
    name: &'a str,
    class: &'a str,
    at: [f32; 2],
}

impl<'a> Summary<'a> {
    pub fn new(map: &'a Map, load_time: Duration) -> Self {
        let (level, report) = (map.level(), map.report());
        let pair = |vector: Vec2| [vector.x, vector.y];
        let taken = |Taken { layer, from, rule, kind, count, .. }: &'a Taken| TakenRow {
            layer,
            from: from.as_str(),
            rule,
            kind,
            count: *count,
        };
        let tiles = |grid: &TileGrid| Tiles {
            columns: grid.columns(),
            rows: grid.rows(),
            cell_size: pair(grid.cell_size()),
            origin: pair(grid.origin()),
            bits_per_cell: grid.bits_per_cell(),
        };
        let marker =
            |marker: &'a Marker| MarkerRow { name: marker.name(), class: marker.class(), at: pair(marker.at()) };
        Self {
            format: report.format().as_str(),
            taken: report.taken().iter().map(taken).collect(),
            passed_over: report.passed_over(),
            kinds: count_kinds(map),
            scale: map.settings().unit,
            y_up: map.settings().up.y > 0.0,
            tiles: level.tiles().map(tiles),
            statics: level.statics().len(),
            markers: map.markers().iter().map(marker).collect(),
            bounds: level.bounds().map(|bounds| [pair(bounds.min), pair(bounds.max)]),
            hash: format!("{:016x}", level.hash()),
            memory_bytes: level.memory(),
            load_ms: load_time.as_micros() as f64 / 1000.0,
            warnings: report.warnings(),
        }
    }

    fn describe_taken(&self) -> impl Iterator<Item = String> {
        self.taken.iter().map(|TakenRow { layer, from, rule, kind, count }| {
            let amount = counted(*count, if *from == "objects" { "object" } else { "cell" });
            format!("{layer:?}: {amount} as {kind}, by {rule}")
        })
    }

    fn describe_markers(&self) -> String {
        let mut counts = BTreeMap::new();
        for MarkerRow { name, class, .. } in &self.markers {
            *counts.entry(if name.is_empty() { class } else { name }).or_insert(0) += 1;
        }
        let entry = |(name, count)| if count == 1 { format!("{name:?}") } else { format!("{name:?} ({count})") };
        counts.into_iter().map(entry).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut section = |heading: &str, lines: Vec<String>| {
            let mut lines = lines.iter().filter(|line| !line.is_empty()).enumerate();
            lines.try_for_each(|(index, line)| {
                writeln!(f, "{:<13}{}", if index == 0 { heading } else { "" }, printable(line))
            })
        };
        let kind = |kind: &KindCount<'_>| format!("{} ({}): {}", kind.name, kind.role, kind.amounts());
        let tiles = |Tiles { columns, rows, cell_size: [width, height], origin: [x, y], bits_per_cell }: &Tiles| {
            format!("{columns} x {rows} cells of {width} x {height} from ({x}, {y}), {bits_per_cell} bits each")
        };
        let bounds = |[[left, top], [right, bottom]]: &[[f32; 2]; 2]| format!("({left}, {top}) to ({right}, {bottom})");
        let passed_over: Vec<String> = self.passed_over.iter().map(|layer| format!("{layer:?}")).collect();
        section("Format", vec![self.format.to_owned()])?;
        section("Taken", self.describe_taken().collect())?;
        section("Passed over", vec![passed_over.join(", ")])?;
        section("Kinds", self.kinds.iter().map(kind).collect())?;
        section(
            "Units",
            vec![format!("a pixel is {}, and y points {}", self.scale, if self.y_up { "up" } else { "down" })],
        )?;
        section("Tile grid", self.tiles.iter().map(tiles).collect())?;
        section("Statics", vec![self.statics.to_string()])?;
        section("Markers", vec![self.describe_markers()])?;
        section("Bounds", self.bounds.iter().map(bounds).collect())?;
        section("Memory", vec![format!("{:.1} KiB", self.memory_bytes as f64 / 1024.0)])?;
        section("Load time", vec![format!("{:.2} ms", self.load_ms)])?;
        section("Warnings", self.warnings.to_vec())
    }
}

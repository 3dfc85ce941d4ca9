//! How much of each kind a map has, for `check` and for the legend of `draw`.

use std::collections::BTreeMap;

use carom_core::{Role, TileGrid};
use carom_levels::Map;
use serde::Serialize;

/// Tile kinds that differ only in their outline count as one.
#[derive(Serialize)]
pub struct KindCount<'a> {
    pub name: &'a str,
    pub role: &'static str,
    pub cells: u64,
    pub statics: u64,
}

/// The kinds that occur: those that block first, and then by name.
pub fn count_kinds(map: &Map) -> Vec<KindCount<'_>> {
    let mut counts: BTreeMap<(&str, &str), [u64; 2]> = BTreeMap::new();
    if let Some(grid) = map.level().tiles() {
        for (kind, cells) in grid.kinds().iter().zip(cells_by_kind(grid)).skip(1).filter(|&(_, cells)| cells > 0) {
            counts.entry((role_name(kind.role), &kind.name)).or_default()[0] += cells;
        }
    }
    for (def, (_, label)) in map.level().statics().iter().zip(map.labels()) {
        counts.entry((role_name(def.role), label.kind())).or_default()[1] += 1;
    }
    let count = |((role, name), [cells, statics]): (_, [u64; 2])| KindCount { name, role, cells, statics };
    let mut kinds: Vec<_> = counts.into_iter().map(count).collect();
    kinds.sort_by_key(|kind| kind.role != role_name(Role::Solid));
    kinds
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Solid => "solid",
        Role::OneWay => "one_way",
        _ => "trigger",
    }
}

/// Counts whole bytes first, since a grid may have a billion cells. Padding counts as empty.
fn cells_by_kind(grid: &TileGrid) -> [u64; 256] {
    let mut bytes = [0; 256];
    grid.packed().for_each(|byte| bytes[usize::from(byte)] += 1);
    let bits = grid.bits_per_cell() as usize;
    let mut cells = [0; 256];
    for (byte, count) in bytes.into_iter().enumerate() {
        for shift in (0..8).step_by(bits) {
            cells[(byte >> shift) & ((1 << bits) - 1)] += count;
        }
    }
    cells
}

/// A name from a map, with nothing in it that a terminal would act on or that XML forbids.
pub fn printable(name: &str) -> String {
    name.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// `1 cell`, `2 cells`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl KindCount<'_> {
    /// `12 cells, 3 statics`.
    pub fn amounts(&self) -> String {
        let amounts = [(self.cells, "cell"), (self.statics, "static")].into_iter().filter(|&(count, _)| count > 0);
        amounts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", ")
    }
}

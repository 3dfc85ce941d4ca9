//! The rooms of a world, each as a level of its own.

use std::sync::Arc;

use carom_core::{Aabb, Vec2};

use crate::budget::Budget;
use crate::error::Result;
use crate::map::Map;
use crate::scene::{Point, Site};
use crate::units::Units;

/// The levels of an LDtk world or the maps of a Tiled world, in the order of their file. Clones share them.
#[derive(Clone, Debug)]
pub struct Rooms {
    rooms: Arc<[Room]>,
    warnings: Arc<[String]>,
}

/// One LDtk level, or one map of a Tiled world.
#[derive(Debug)]
pub struct Room {
    name: String,
    id: String,
    offset: Vec2,
    bounds: Aabb,
    depth: i32,
    neighbours: Vec<usize>,
    map: Map,
}

impl Rooms {
    /// `sites` are in pixels, and `maps` in `units`.
    pub(crate) fn new(
        sites: &[&Site],
        maps: Vec<Map>,
        units: Units,
        warnings: Vec<String>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let factors = units.factors();
        let room = |((site, map), neighbours): ((&&Site, Map), Vec<usize>)| Room {
            name: site.name.clone(),
            id: site.id.clone(),
            offset: factors.point(site.offset),
            bounds: factors.rectangle(placed(site)),
            depth: site.depth,
            neighbours,
            map,
        };
        let rooms = sites.iter().zip(maps).zip(find_neighbours(sites, budget)?).map(room).collect();
        Ok(Self { rooms, warnings: warnings.into() })
    }

    /// Every room. [`Room::neighbours`] are places in this list.
    pub fn all(&self) -> &[Room] {
        &self.rooms
    }

    /// The first room with this id, or else with this name in any case.
    pub fn find(&self, name: &str) -> Option<&Room> {
        let by_name = || self.rooms.iter().find(|room| room.name.eq_ignore_ascii_case(name));
        self.rooms.iter().find(|room| room.id == name).or_else(by_name)
    }

    /// The warnings about the world's files and about each of its rooms.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Room {
    /// The level's identifier, or the map's file name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The level's `iid`, or the map's path from the folder of its world.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Where the origin of its [map](Self::map) lies in the world.
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// The rectangle that it has in the world.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// LDtk's depth. Rooms at different depths may lie on top of each other.
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// The rooms at its depth that it touches, even at a corner, or overlaps: places in [`Rooms::all`], in order.
    pub fn neighbours(&self) -> &[usize] {
        &self.neighbours
    }

    /// Its collision and markers, in its own coordinates.
    pub fn map(&self) -> &Map {
        &self.map
    }
}

fn placed(site: &Site) -> [Point; 2] {
    site.bounds.map(|corner| corner + site.offset)
}

/// Sweeps along x, in pixels, where rooms that touch have exactly the same coordinate.
fn find_neighbours(sites: &[&Site], budget: &mut Budget) -> Result<Vec<Vec<usize>>> {
    let mut order: Vec<(usize, [Point; 2])> = sites.iter().map(|site| placed(site)).enumerate().collect();
    order.sort_by(|(_, [a, _]), (_, [b, _])| a.x.total_cmp(&b.x));
    let mut neighbours = vec![Vec::new(); sites.len()];
    for (place, &(room, [min, max])) in order.iter().enumerate() {
        for &(other, [other_min, other_max]) in order[place + 1..].iter().take_while(|(_, [min, _])| min.x <= max.x) {
            let touches = sites[room].depth == sites[other].depth && other_min.y <= max.y && min.y <= other_max.y;
            // A pair that does not touch costs time, which the budget bounds too.
            budget.charge(if touches { 2 * size_of::<usize>() } else { 1 })?;
            if touches {
                neighbours[room].push(other);
                neighbours[other].push(room);
            }
        }
    }
    neighbours.iter_mut().for_each(|list| list.sort_unstable());
    Ok(neighbours)
}

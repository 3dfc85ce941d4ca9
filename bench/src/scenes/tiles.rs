//! Finding the tile at each of a million points.

use carom_core::{TileGrid, TileKind, Vec2};
use workloads::Contender;
use workloads::tiles::{Map, TILE, drive_locators, locators};

use super::statics::world_on;
use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    vec![Race::new("locators", Unit::MS, locate).into()]
}

/// The map at two bits a cell, in pixels.
pub fn grid(map: &Map) -> TileGrid {
    let mut grid = TileGrid::new(map.side as u32, map.side as u32, [TILE; 2], [0.0; 2], TileKind::defaults()).unwrap();
    map.solid_cells().for_each(|cell| grid.set(cell, TileKind::SOLID).unwrap());
    grid
}

fn locate() -> Contender {
    let (world, points) = (world_on(grid(&Map::dense())), locators().into_iter().map(Vec2::from).collect::<Vec<_>>());
    drive_locators(points.len(), move |kinds| world.tiles_at(&points, kinds).unwrap())
}

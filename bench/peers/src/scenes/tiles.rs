//! No library has locators, so the rival is what a game would write: a lookup and a virtual call for each point.

use std::hint::black_box;

use workloads::tiles::{Map, TILE, drive_locators, locators};
use workloads::{Contender, Entry, Point};

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    (race == "locators").then(|| vec![Entry::new("a scalar lookup and a virtual call", look_up)])
}

struct Grid {
    packed: Vec<u8>,
    side: u32,
    tile: f32,
}

impl Grid {
    fn kind_at(&self, point: Point) -> u8 {
        let [column, row] = point.map(|along| (along / self.tile).floor() as i32 as u32);
        if column >= self.side || row >= self.side {
            return 0;
        }
        let cell = (row * self.side + column) as usize;
        self.packed[cell / 4] >> (6 - 2 * (cell % 4)) & 3
    }
}

trait Listener {
    fn found(&mut self, locator: usize, kind: u8);
}

impl Listener for &mut [u8] {
    fn found(&mut self, locator: usize, kind: u8) {
        self[locator] = kind;
    }
}

fn look_up() -> Contender {
    let (map, points) = (Map::dense(), locators());
    // A game learns its tile size and its listeners at run time.
    let grid = black_box(Grid { packed: map.packed(), side: map.side as u32, tile: TILE });
    drive_locators(points.len(), move |mut kinds| {
        let listener: &mut dyn Listener = black_box(&mut kinds as &mut dyn Listener);
        points.iter().enumerate().for_each(|(locator, &point)| listener.found(locator, grid.kind_at(point)));
    })
}

//! Square maps of solid slabs within a wall. Lengths here are in tiles, which suits the peers' tolerances.

use crate::random::Random;
use crate::{Contender, Point};

/// The side of a tile in pixels, which suit Carom's.
pub const TILE: f32 = 16.0;

#[derive(Clone)]
pub struct Map {
    pub side: usize,
    solid: Vec<bool>,
}

impl Map {
    /// 1,000 by 1,000 tiles, a fifth of them solid.
    pub fn dense() -> Self {
        Self::new(1000, 16_000)
    }

    /// 1,000 by 1,000 tiles, 1.4% of them solid.
    pub fn sparse() -> Self {
        Self::new(1000, 700)
    }

    /// A map with this many slabs, of 14 tiles on average.
    pub fn new(side: usize, slabs: usize) -> Self {
        let (mut map, mut random) = (Self { side, solid: vec![false; side * side] }, Random::new(3));
        for wall in [0, side - 1] {
            map.fill([0, wall, side, wall + 1], true);
            map.fill([wall, 0, wall + 1, side], true);
        }
        for _ in 0..slabs {
            let [left, top] = [(); 2].map(|()| random.among(0..=side - 1));
            let (right, bottom) = (left + random.among(2..=12), top + random.among(1..=3));
            map.fill([left, top, right.min(side), bottom.min(side)], true);
        }
        map
    }

    pub(crate) fn fill(&mut self, [left, top, right, bottom]: [usize; 4], solid: bool) {
        (top..bottom).for_each(|row| self.solid[row * self.side..][left..right].fill(solid));
    }

    /// Whether a point is in a solid tile, or outside the map.
    pub fn is_solid(&self, [x, y]: Point) -> bool {
        let inside = 0.0..self.side as f32;
        !(inside.contains(&x) && inside.contains(&y)) || self.solid[y as usize * self.side + x as usize]
    }

    /// The same for a point in pixels.
    pub fn holds_pixel(&self, point: Point) -> bool {
        self.is_solid(point.map(|along| along / TILE))
    }

    pub fn solid_cells(&self) -> impl Iterator<Item = [i32; 2]> {
        let solid = (0..self.solid.len()).filter(|&cell| self.solid[cell]);
        solid.map(|cell| [(cell % self.side) as i32, (cell / self.side) as i32])
    }

    /// The cells at two bits each, the first in a byte's high bits.
    pub fn packed(&self) -> Vec<u8> {
        self.solid.chunks(4).map(|four| four.iter().fold(0, |byte, &solid| byte << 2 | u8::from(solid))).collect()
    }

    /// The solid cells merged greedily into rectangles: left, top, right and bottom. Trees do best with these.
    pub fn rectangles(&self) -> Vec<[f32; 4]> {
        let (mut rest, mut rectangles) = (self.clone(), Vec::new());
        for [left, top] in self.solid_cells().map(|cell| cell.map(|along| along as usize)) {
            let run = |row: usize| rest.solid[row * self.side..][left..self.side].iter().take_while(|&&on| on).count();
            let width = run(top);
            if width > 0 {
                let height = (top..self.side).take_while(|&row| run(row) >= width).count();
                let rectangle = [left, top, left + width, top + height];
                rest.fill(rectangle, false);
                rectangles.push(rectangle.map(|edge| edge as f32));
            }
        }
        rectangles
    }
}

/// A million points in pixels, scattered over the dense map and a little beyond it.
pub fn locators() -> Vec<Point> {
    let mut random = Random::new(7);
    (0..1_000_000).map(|_| [(); 2].map(|()| TILE * random.between(-2.0, 1002.0))).collect()
}

/// Times `locate`, which writes the kind of tile at each of `count` points.
pub fn drive_locators(count: usize, mut locate: impl FnMut(&mut [u8]) + 'static) -> Contender {
    let mut kinds = vec![0; count];
    Box::new(move |meter, checksum| {
        for _ in 0..4 {
            kinds.fill(u8::MAX);
            meter.time(1, || locate(&mut kinds));
        }
        kinds.iter().zip(0u64..).for_each(|(&kind, index)| checksum.exact(index << 8 | u64::from(kind)));
    })
}

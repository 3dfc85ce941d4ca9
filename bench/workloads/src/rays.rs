//! Rays in all directions. They start outside everything, since libraries differ about those that do not.

use std::collections::HashSet;
use std::iter::repeat_with;

use crate::random::Random;
use crate::tiles::Map;
use crate::{Checksum, Contender, Point, polygons};

const COUNT: usize = 50_000;

#[derive(Clone, Copy)]
pub struct Ray {
    pub from: Point,
    pub by: Point,
}

fn rays(length: f32, start: impl Fn(&mut Random) -> Point, is_free: impl Fn(Point) -> bool) -> Vec<Ray> {
    let mut random = Random::new(4);
    let all = repeat_with(|| Ray { from: start(&mut random), by: random.vector(length, length) });
    all.filter(|ray| is_free(ray.from)).take(COUNT).collect()
}

/// Rays of length 200 in the field of polygons.
pub fn among_polygons(field: &[Vec<Point>]) -> Vec<Ray> {
    let square = |along: f32| (along / 16.0).floor() as i32;
    let mut taken = HashSet::new();
    for [left, top, right, bottom] in field.iter().map(|polygon| polygons::bounds(polygon).map(square)) {
        taken.extend((left..=right).flat_map(|x| (top..=bottom).map(move |y| [x, y])));
    }
    rays(200.0, |random| random.in_square(polygons::SIDE), |from| !taken.contains(&from.map(square)))
}

/// The map and the rays of `rays-tiles` or `rays-sparse`.
pub fn among_tiles(sparse: bool) -> (Map, Vec<Ray>) {
    let (map, length) = if sparse { (Map::sparse(), 200.0) } else { (Map::dense(), 12.5) };
    let start =
        |random: &mut Random| [(); 2].map(|()| random.among(1..=map.side - 2) as f32 + random.between(0.05, 0.95));
    let rays = rays(length, start, |from| !map.is_solid(from));
    (map, rays)
}

/// Times `cast_all`, which adds the fraction at which each ray first hits.
pub fn drive(mut cast_all: impl FnMut(&mut Checksum) + 'static) -> Contender {
    Box::new(move |meter, checksum| meter.time(COUNT, || cast_all(checksum)))
}

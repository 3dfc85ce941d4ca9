//! A field of 50,000 convex polygons, and 10,000 circles that drift across it.

use std::f32::consts::TAU;

use crate::random::Random;
use crate::swarm::{Plan, Swarm};
use crate::{Checksum, Contender, Point};

const COUNT: usize = 50_000;
/// The side of the field, which is centred on the origin. It gives each polygon 64 by 64 units.
pub(crate) const SIDE: f32 = 14_311.0;

/// Three to eight points on a circle of radius 8 to 24.
pub(crate) fn polygon(random: &mut Random, [x, y]: Point) -> Vec<Point> {
    let (count, radius, start) = (random.among(3..=8), random.between(8.0, 24.0), random.between(0.0, TAU));
    let point = |index: usize| {
        let angle = start + (index as f32 + random.between(-0.3, 0.3)) * TAU / count as f32;
        [x + radius * angle.cos(), y + radius * angle.sin()]
    };
    (0..count).map(point).collect()
}

pub fn field() -> Vec<Vec<Point>> {
    let mut random = Random::new(2);
    let centres: Vec<Point> = (0..COUNT).map(|_| random.in_square(SIDE)).collect();
    centres.into_iter().map(|centre| polygon(&mut random, centre)).collect()
}

/// The field with a long thin triangle from corner to corner, whose bounds hold everything else.
pub fn field_with_giant() -> Vec<Vec<Point>> {
    let reach = 4.0 * SIDE;
    [field(), vec![vec![[-reach, -reach], [reach, reach - 512.0], [reach - 512.0, reach]]]].concat()
}

/// Left, top, right and bottom.
pub fn bounds(points: &[Point]) -> [f32; 4] {
    let wider =
        |[left, top, right, bottom]: [f32; 4], &[x, y]: &Point| [left.min(x), top.min(y), right.max(x), bottom.max(y)];
    points.iter().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], wider)
}

/// The circles. Each one's radius is its half width.
pub fn circles() -> Swarm {
    Swarm::new(Plan { spacing: SIDE / 100.0, ..Plan::even("circles", 10_000) })
}

/// Times `build` on what `prepare` gives. Then, off the clock, `probe` finds the circles' contacts in the index.
pub fn drive_build<Input, Index>(
    mut prepare: impl FnMut() -> Input + 'static,
    mut build: impl FnMut(Input) -> Index + 'static,
    mut probe: impl FnMut(Index, &Swarm, &mut Checksum) + 'static,
) -> Contender {
    let circles = circles();
    Box::new(move |meter, checksum| {
        let input = prepare();
        probe(meter.time(1, || build(input)), &circles, checksum);
    })
}

impl Checksum {
    /// Adds a contact. Libraries differ in which way a normal points.
    #[inline]
    pub fn contact(&mut self, normal_x: f32, depth: f32) {
        self.measured(depth + normal_x.abs());
    }
}

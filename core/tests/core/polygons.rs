//! Large and winding polygons: which are refused, and how the rest are split.

use carom_core::limits::MAX_STATIC_POINTS;
use carom_core::*;
use fastrand::Rng;

use crate::random;

/// A band that winds outward with `per_turn` corners to each turn, and back.
fn spiral(count: usize, per_turn: f32) -> Vec<Vec2> {
    let corner = |index: usize, width: f32| {
        let turns = index as f32 / per_turn;
        Pose::new([0.0, 0.0], 360.0 * turns.fract()).apply(Vec2::new(40.0 * (1.0 + turns) + width, 0.0))
    };
    (0..count / 2)
        .map(|index| corner(index, 12.0))
        .chain((0..count / 2).rev().map(|index| corner(index, 0.0)))
        .collect()
}

fn star(rng: &mut Rng, count: usize) -> Vec<Vec2> {
    let corner = |index: usize| {
        let radius = random::number(rng, 200.0, 900.0);
        Pose::new([0.0, 0.0], 360.0 * index as f32 / count as f32).apply(Vec2::new(radius, 0.0))
    };
    (0..count).map(corner).collect()
}

/// Teeth of whole sizes, so that many corners are in line.
fn comb(rng: &mut Rng, count: usize) -> Vec<Vec2> {
    let tooth = |index: usize| {
        let (x, [tip, root]) = (4.0 * index as f32, [rng.i8(-9..-5), rng.i8(-4..0)].map(f32::from));
        [[x, tip], [x + 2.0, tip], [x + 2.0, root], [x + 4.0, root]]
    };
    (0..count / 4).flat_map(tooth).chain([[count as f32, 9.0], [0.0, 9.0]]).map(Vec2::from).collect()
}

fn level_of(points: &[Vec2]) -> Level {
    let mut level = LevelBuilder::new();
    level.add_static(StaticDef::new(Shape::polygon(points).unwrap(), [0.0, 0.0])).unwrap();
    level.build()
}

/// A snapshot knows its level by a hash that covers the pieces, so one that was stored opens only while this holds.
#[test]
fn polygons_are_split_as_the_first_release_split_them() {
    let hash = |seed: u64| {
        let mut rng = Rng::with_seed(seed);
        let (count, per_turn) = (rng.u32(8..400) as usize, random::number(&mut rng, 4.0, 60.0));
        let points = [spiral(count, per_turn), star(&mut rng, count), comb(&mut rng, count)];
        points.iter().fold(0, |all, points| all ^ level_of(points).hash())
    };
    assert_eq!((0..60).map(hash).fold(0, u64::wrapping_add), 6_987_629_706_046_236_336);
}

#[test]
fn a_spiral_of_the_most_points_is_split_and_covers_its_band() {
    for (seed, mut rng) in random::seeds(2) {
        let points = spiral(MAX_STATIC_POINTS, [4.0, 64.0][seed as usize % 2]);
        let world = World::new(level_of(&points), Settings::default()).unwrap();
        for index in (0..20).map(|_| rng.usize(1..points.len() / 2 - 1)) {
            let (outer, inner) = (points[index], points[points.len() - 1 - index]);
            let holds =
                |share: f32| world.query(QueryFilter::default()).unwrap().point(inner + (outer - inner) * share);
            assert_eq!([-0.5, 0.5, 1.5].map(|share| holds(share).unwrap().len()), [0, 1, 0], "seed {seed}, at {index}");
        }
    }
}

#[test]
fn a_polygon_is_refused_just_when_two_of_its_edges_meet() {
    let turn = |a: [i32; 2], b: [i32; 2], c: [i32; 2]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let meet = |[a, b]: [[i32; 2]; 2], [c, d]: [[i32; 2]; 2]| {
        let shadows_meet =
            |axis: usize| a[axis].min(b[axis]) <= c[axis].max(d[axis]) && c[axis].min(d[axis]) <= a[axis].max(b[axis]);
        shadows_meet(0) && shadows_meet(1) && turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0
    };
    let mut verdicts = [0; 2];
    for (seed, mut rng) in random::seeds(60) {
        // It grows by a corner at a time for as long as it stays simple, on a lattice, where edges often touch.
        let mut ring = vec![[0, 0], [9, 0], [0, 9]];
        for _ in 0..200 {
            let mut grown = ring.clone();
            grown.insert(rng.usize(..ring.len()), [rng.i32(0..10), rng.i32(0..10)]);
            let count = grown.len();
            let edge = |index: usize| [grown[index], grown[(index + 1) % count]];
            if (0..count).any(|index| turn(edge(index)[0], edge(index)[1], grown[(index + 2) % count]) == 0) {
                continue;
            }
            let is_simple = (0..count).all(|a| (a + 2..count).all(|b| b - a == count - 1 || !meet(edge(a), edge(b))));
            let points: Vec<_> = grown.iter().map(|at| at.map(|along| along as f32)).collect();
            assert_eq!(Shape::polygon(&points).is_ok(), is_simple, "seed {seed}: {grown:?}");
            verdicts[usize::from(is_simple)] += 1;
            if is_simple {
                ring = grown;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

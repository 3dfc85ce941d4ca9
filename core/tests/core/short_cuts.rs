//! Each short cut gives the bits of the general sweep, which a second world is made to take.

use carom_core::*;
use fastrand::Rng;

use crate::bits::Bits;
use crate::random;

fn character(seed: u64, rng: &mut Rng, shape: Shape, at: impl Into<Pose>) -> BodyDef {
    let response = [Response::Stop, Response::Slide, Response::Walk, Response::Walk][seed as usize % 4];
    let def = BodyDef::new(shape, at).response(response);
    def.snap(random::number(rng, 0.0, 16.0)).step_up(random::number(rng, 0.0, 16.0))
}

/// Steps both worlds after the same commands, and gives the events that they must share.
fn step_both(
    worlds: &mut [World; 2],
    command: impl Fn(&mut World) -> Result<()>,
    story: impl Fn() -> String,
) -> Events {
    let [quick, general] = worlds.each_mut().map(|world| {
        command(world).unwrap();
        world.step()
    });
    assert!(quick.bits() == general.bits(), "{}: {quick:?} against {general:?}", story());
    quick
}

fn among_full_tiles(seeds: impl Iterator<Item = (u64, Rng)>, shape: fn(&mut Rng) -> Shape, has_long_walls: bool) {
    let square = Polygon::new(&[[1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]]).unwrap();
    let mut hits = 0;
    for (seed, mut rng) in seeds {
        let (origin, up) = (random::origin(seed % 3), [[0.0, -1.0], [1.0, 0.0]][usize::from(seed % 5 == 0)]);
        let mut cells: Vec<u8> = (0..256).map(|_| [1, 1, 2].get(rng.usize(..10)).copied().unwrap_or(0)).collect();
        for (index, cell) in cells.iter_mut().enumerate().filter(|_| has_long_walls) {
            *cell = if index % 8 == 0 || index / 16 % 5 == 0 { 1 } else { *cell * u8::from(index % 3 == 0) };
        }
        // The same tiles with an outline are not known to be full.
        let solid = TileKind::new("solid", Role::Solid);
        let mut worlds = [solid.clone(), solid.outline(square.clone())].map(|solid| {
            let mut grid =
                TileGrid::new(16, 16, [16.0, 12.0], origin, vec![solid, TileKind::new("mud", Role::Trigger)]).unwrap();
            (0..).zip(cells.chunks(16)).for_each(|(row, kinds)| grid.set_row([0, row], kinds).unwrap());
            World::new(grid, Settings::default().up(up)).unwrap()
        });
        let shape = shape(&mut rng);
        let def = character(seed, &mut rng, shape, origin);
        let body = worlds.each_mut().map(|world| world.add(&def).unwrap())[0];
        let mut at = origin;
        for step in 0..200 {
            at = if step % 20 == 0 { origin + random::vector(&mut rng, 0.0, 190.0) } else { at };
            let by = random::motion(&mut rng, 20.0).by;
            let story = || format!("seed {seed}: {def:?} from {at:?} by {by:?}");
            let events = step_both(&mut worlds, |world| world.place(body, at).and(world.move_by(body, by)), story);
            (at, hits) = (events.moved()[0].at, hits + events.hits().len());
        }
    }
    assert!(hits > 5000);
}

#[test]
fn a_box_among_full_tiles() {
    let seeds = random::seeds(120).chain(random::rare(&[462, 2134, 2239, 2564, 3007, 3062]));
    among_full_tiles(seeds, |rng| Shape::Box { size: random::vector(rng, 4.0, 20.0) }, false);
}

#[test]
fn a_round_shape_between_walls_of_tiles() {
    let round = |rng: &mut Rng| {
        let (radius, reach) = (random::number(rng, 2.0, 8.0), random::number(rng, 1.0, 8.0));
        let end = [Vec2::new(0.0, reach), Vec2::new(reach, 0.0)][rng.usize(..2)];
        if rng.bool() { Shape::circle(radius) } else { Shape::capsule(-end, end, radius) }
    };
    among_full_tiles(random::seeds(120).chain(random::rare(&[1007])), round, true);
}

#[test]
fn a_point_that_stops_at_walls_of_tiles() {
    among_full_tiles(random::seeds(480).step_by(4), |_| Shape::Point, true);
}

#[test]
fn any_shape_on_one_face_of_a_static_or_a_lift() {
    let mut hits = 0;
    for (seed, mut rng) in random::seeds(240) {
        let (origin, is_a_lift, one_way) = (random::origin(seed % 3), seed % 8 >= 4, rng.u8(..4) == 0);
        let floor = [
            Shape::rect(160.0, 40.0),
            Shape::capsule([-80.0, 0.0], [80.0, 0.0], 20.0),
            random::convex(&mut rng, 160.0),
        ];
        let (floor, tilt) =
            (&floor[rng.usize(..3)], [0.0, 0.01, random::between(&mut rng, -60.0, 60.0)][rng.usize(..3)]);
        let pose = Pose::new(origin + Vec2::new(0.0, 40.0), tilt);
        // The bounds of this line, which nothing comes near, put a second static beside every move.
        let line = StaticDef::new(Shape::chain(&[[-9000.0, 3000.0], [3000.0, -9000.0]]).unwrap(), origin);
        let mut worlds = [None, Some(line)].map(|line| {
            let role = if one_way { Role::OneWay } else { Role::Solid };
            let fixed = (!is_a_lift).then(|| StaticDef::new(floor.clone(), pose).role(role));
            let mut level = LevelBuilder::new();
            fixed.into_iter().chain(line).for_each(|def| _ = level.add_static(def).unwrap());
            World::new(level.build(), Settings::default()).unwrap()
        });
        let (shape, angle) = (random::convex(&mut rng, 20.0), random::angle(&mut rng));
        let def = character(seed, &mut rng, shape, Pose::new(origin, angle));
        let body = worlds.each_mut().map(|world| world.add(&def).unwrap())[0];
        let lift = BodyDef::new(floor.clone(), pose).response(Response::Solid).one_way(one_way);
        let lift = is_a_lift.then(|| worlds.each_mut().map(|world| world.add(&lift).unwrap())[0]);
        let (mut at, mut lift_at) = (origin, pose.at);
        for step in 0..100 {
            at = if step % 20 == 0 { lift_at + Vec2::new(random::number(&mut rng, -70.0, 70.0), -70.0) } else { at };
            let by = random::motion(&mut rng, 4.0).by
                + Vec2::new(0.0, [60.0, 2.0, 0.0, 2.0][usize::from(step % 20 > 0) * rng.usize(1..4)]);
            let carry = random::motion(&mut rng, 2.0).by;
            let command = |world: &mut World| {
                lift.map_or(Ok(()), |lift| world.move_by(lift, carry))
                    .and(world.place(body, at))
                    .and(world.move_by(body, by))
            };
            let story =
                || format!("seed {seed}: {def:?} from {at:?} by {by:?} on {floor:?} at {lift_at:?} by {carry:?}");
            let events = step_both(&mut worlds, command, story);
            (at, hits) = (events.moved()[0].at, hits + events.hits().len());
            lift_at = events.moved().get(1).map_or(lift_at, |lift| lift.at);
        }
    }
    assert!(hits > 5000);
}

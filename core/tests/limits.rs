//! Each limit holds at its very value, and refuses one more with an error that names it.
//!
//! The ignored tests fill a world to the brim, which takes gigabytes. CI runs them in a release build.

use carom_core::limits::*;
use carom_core::*;

#[track_caller]
fn assert_names<T>(result: Result<T>, limit: impl ToString) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(&limit.to_string()), "{message}");
}

#[test]
fn coordinates_sizes_and_displacements() {
    let mut world = World::default();
    let ball = world.add(&BodyDef::new(Shape::circle(1.0), [0.0, 0.0]).ball(Ball::default())).unwrap();
    let square = || Shape::rect(1.0, 1.0);
    let fixed = |shape, at: [f32; 2]| LevelBuilder::new().add_static(StaticDef::new(shape, at)).map(drop);
    let mut calls = |number: f32| {
        let (size, there) = (number.abs(), [0.0, number]);
        let query = world.query(QueryFilter::default()).unwrap();
        [
            query.point(there).map(drop),
            query.ray([0.0, 0.0], there).map(drop),
            query.cast(&square(), [0.0, 0.0], there).map(drop),
            query.overlap(&square(), there, Want::All).map(drop),
            query.closest(there, 1.0).map(drop),
            pair::distance(&square(), [0.0, 0.0], &square(), there).map(drop),
            world.add(&BodyDef::new(square(), there)).map(drop),
            world.add(&BodyDef::new(Shape::rect(1.0, size), [0.0, 0.0])).map(drop),
            world.set_shape(ball, Shape::circle(size)),
            world.place(ball, there),
            world.move_by(ball, there),
            world.set_velocity(ball, there, 0.0),
            fixed(square(), there),
            fixed(Shape::capsule([0.0, 0.0], there, 1.0), [0.0, 0.0]),
            Shape::polygon(&[[0.0, 0.0], [1e5, 0.0], there]).map(drop),
            TileGrid::new(1, 1, [1.0, size], [0.0, 0.0], Vec::new()).map(drop),
        ]
    };
    for edge in [MAX_COORDINATE, -MAX_COORDINATE] {
        assert_eq!(calls(edge), [Ok(()); 16]);
    }
    for beyond in [MAX_COORDINATE.next_up(), -MAX_COORDINATE.next_up(), f32::INFINITY, f32::NAN] {
        calls(beyond).into_iter().for_each(|result| assert_names(result, MAX_COORDINATE));
    }
    assert!(world.step().moved().iter().all(|moved| moved.at.y.abs() <= MAX_COORDINATE));
}

#[test]
fn cells() {
    let kinds = || vec![TileKind::new("solid", Role::Solid)];
    let grid = |columns, rows| TileGrid::new(columns, rows, [0.25, 0.25], [0.0, 0.0], kinds());
    let mut full = grid(1 << 15, 1 << 15).unwrap();
    full.set([32_767, 32_767], 1).unwrap();
    assert_eq!(full.get([32_767, 32_767]), 1);
    // These multiply to one more than the limit.
    assert_names(grid(32_513, 33_025), MAX_CELLS);
}

#[test]
fn points_of_a_chain() {
    let zigzag = |count| Shape::chain(&(0..count).map(|n| [n as f32, (n % 2) as f32]).collect::<Vec<_>>());
    LevelBuilder::new().add_static(StaticDef::new(zigzag(MAX_STATIC_POINTS).unwrap(), [0.0, 0.0])).unwrap();
    assert_names(zigzag(MAX_STATIC_POINTS + 1), MAX_STATIC_POINTS);
}

#[test]
fn settings() {
    type Setter = fn(Settings, u32) -> Settings;
    let limits: [(Setter, u32); 4] = [
        (Settings::max_bodies, MAX_BODIES),
        (Settings::max_contacts, MAX_CONTACTS),
        (Settings::history, MAX_HISTORY),
        (Settings::substeps, MAX_SUBSTEPS),
    ];
    for (set, limit) in limits {
        World::new(Level::default(), set(Settings::default(), limit)).unwrap();
        assert_names(World::new(Level::default(), set(Settings::default(), limit + 1)), limit);
    }
}

/// Places that are 4 apart.
fn spot(number: u32) -> [f32; 2] {
    [number % 2048, number / 2048].map(|index| 4.0 * index as f32)
}

fn square(number: u32) -> BodyDef {
    BodyDef::new(Shape::rect(2.0, 2.0), spot(number))
}

#[test]
#[ignore = "large"]
fn bodies() {
    let mut world = World::default();
    let last = (0..MAX_BODIES).map(|number| world.add(&square(number)).unwrap()).max().unwrap();
    assert_names(world.add(&square(0)), MAX_BODIES);
    world.remove(last).unwrap();
    assert_names(world.add_many(&[square(0), square(1)]), MAX_BODIES);
    world.add(&square(0)).unwrap();
    assert_eq!(world.step().entered().len(), 1);
}

#[test]
#[ignore = "large"]
fn statics() {
    let mut level = LevelBuilder::new();
    let mut add = |number| level.add_static(StaticDef::new(Shape::circle(1.0), spot(number)));
    (0..MAX_STATICS).try_for_each(|number| add(number).map(drop)).unwrap();
    assert_names(add(0), MAX_STATICS);
    let world = World::new(level.build(), Settings::default()).unwrap();
    let found = world.query(QueryFilter::default()).unwrap().point(spot(MAX_STATICS - 1)).unwrap();
    assert_eq!(found[0].b.as_static(), Some(StaticId(MAX_STATICS - 1)));
}

#[test]
#[ignore = "large"]
fn contacts() {
    const HEAP: u32 = 5793;
    let mut world = World::new(Level::default(), Settings::default().report(Report::MINIMAL)).unwrap();
    world.add_many(&vec![square(0); HEAP as usize]).unwrap();
    let couples = MAX_CONTACTS - HEAP * (HEAP - 1) / 2;
    let couples: Vec<_> = (1..=couples).map(|at| world.add_many(&[square(at), square(at)]).unwrap()).collect();
    let counts = |events: Events| (events.entered().len() as u32, events.exited().len(), events.saturated());
    assert_eq!(counts(world.step()), (MAX_CONTACTS, 0, false));

    world.add_many(&[square(5000), square(5000)]).unwrap();
    assert_eq!(counts(world.step()), (0, 0, true));
    world.remove(couples[0][0]).unwrap();
    let (freed, next) = (counts(world.step()), counts(world.step()));
    assert_eq!((freed.0 + next.0, freed.1, next.2), (1, 1, false));
}

#[test]
#[ignore = "large"]
fn waiting_moves() {
    const LIMIT: usize = 1 << 24;
    let mut world = World::default();
    let body = world.add(&square(0)).unwrap();
    (0..LIMIT).try_for_each(|_| world.move_by(body, [1.0, 0.0])).unwrap();
    assert_names(world.move_by(body, [1.0, 0.0]), LIMIT);
}

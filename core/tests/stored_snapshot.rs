//! Each `stored-vN.snapshot` was saved in version N of the format, and every later release must restore it.
//!
//! Nothing here depends on how a step comes out, so a new simulation version needs no new file. A new *format* adds a
//! file beside these. `CAROM_BLESS=1 cargo test -p carom-core --test stored_snapshot` writes one that is missing.

use carom_core::*;

const PATHS: [&str; 2] = ["tests/stored-v1.snapshot", "tests/stored-v2.snapshot"];

/// A snapshot knows its level by a hash, so this also holds the hash of each sort of tile and static to what it was.
fn empty_world() -> World {
    let mut level = LevelBuilder::new();
    level.tiles(TileGrid::from_rows(&["^...=.", "..../\\", "######"], [16.0, 16.0], [0.0, 0.0]).unwrap());
    let shapes = [
        Shape::circle(10.0),
        Shape::rect(8.0, 4.0),
        Shape::capsule([0.0, 0.0], [9.0, 0.0], 2.0),
        Shape::polygon(&[[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]).unwrap(),
        Shape::chain(&[[0.0, 0.0], [9.0, 0.0], [9.0, 9.0]]).unwrap(),
    ];
    for (index, shape) in (0u8..).zip(shapes) {
        let def = StaticDef::new(shape, [200.0 + 50.0 * f32::from(index), 0.0]);
        level.add_static(def.role(if index == 0 { Role::Trigger } else { Role::Solid })).unwrap();
    }
    World::new(level.build(), Settings::default().history(4)).unwrap()
}

/// By user data: in the hazard, in the trigger, over that one, and then each on its own.
fn bodies() -> [BodyDef; 6] {
    let wedge = Shape::polygon(&[[0.0, 0.0], [6.0, 0.0], [0.0, 6.0]]).unwrap();
    let surface = Surface::default().bounce(0.5).friction(0.25).kick(9.0);
    [
        BodyDef::new(Shape::Point, [8.0, 8.0]).user(0),
        BodyDef::new(Shape::rect(6.0, 6.0), [208.0, 0.0]).user(1).response(Response::Walk).snap(2.0).step_up(3.0),
        BodyDef::new(wedge, [210.5, -5.0]).user(2).response(Response::Stop).stop_at(4).layer(3).mask(5),
        BodyDef::new(Shape::circle(2.0), [0.0, -50.0]).user(3).ball(Ball::default().mass(2.0).bounce(0.5)),
        BodyDef::new(Shape::rect(4.0, 4.0), [0.0, -100.0]).user(4).group(7).max_slope(30.0),
        BodyDef::new(Shape::capsule([0.0, 0.0], [9.0, 0.0], 2.0), Pose::new([0.0, -200.0], 30.0))
            .user(5)
            .response(Response::Solid)
            .one_way(true)
            .open_side(Vec2::new(1.0, 0.0))
            .surface(surface),
    ]
}

/// Two ticks in, with every sort of change waiting for the third.
fn scene() -> Result<World> {
    let mut world = empty_world();
    let handles = world.add_many(&bodies())?;
    let [early, late] = [6, 7].map(|user| world.add(&BodyDef::new(Shape::Point, [4.0, 4.0]).user(user)));
    world.step();
    world.remove(early?)?;
    world.step();
    let foot = world.add(&BodyDef::new(Shape::Point, [0.0, 0.0]).user(8))?;
    world.attach(foot, handles[4], [0.0, 8.0])?;
    world.remove(late?)?;
    world.move_by(handles[4], [5.0, 0.0])?;
    world.set_tile([2, 0], TileKind::SOLID)?;
    world.switch_static(StaticId(1), false)?;
    Ok(world)
}

#[test]
fn every_format_still_restores_and_can_be_written_again() -> Result<()> {
    let [.., newest] = PATHS;
    if std::env::var_os("CAROM_BLESS").is_some() && !std::fs::exists(newest).unwrap() {
        std::fs::write(newest, scene()?.save().to_bytes()).unwrap();
    }
    for path in PATHS {
        let snapshot = Snapshot::from_bytes(&std::fs::read(path).unwrap())?;
        check_restores(&snapshot)?;
        check_restores(&Snapshot::from_bytes(&snapshot.to_bytes())?)?;
    }
    let first = std::fs::read(PATHS[0]).unwrap();
    let converted = Snapshot::from_bytes(&Snapshot::from_bytes(&first)?.to_bytes())?;
    assert_eq!(converted.to_first_format(), Some(first));
    Ok(())
}

fn check_restores(snapshot: &Snapshot) -> Result<()> {
    let mut world = empty_world();
    world.restore(snapshot)?;

    let handles: Vec<_> = world.handles().collect();
    assert_eq!((world.tick(), &handles), (2, &scene()?.handles().collect()));
    for (&handle, def) in handles.iter().zip(bodies()) {
        assert_eq!(world.definition(handle)?, def);
    }
    assert_eq!(world.attachment(handles[6])?, Some((handles[4], [0.0, 8.0].into())));
    assert_eq!(world.tile_edits().collect::<Vec<_>>(), [([2, 0], TileKind::SOLID)]);
    assert_eq!(world.statics_off().collect::<Vec<_>>(), [StaticId(1)]);
    let past = world.query(QueryFilter::default().time(1.0))?.overlap(&Shape::circle(1.0), [4.0, 4.0], Want::All)?;
    assert_eq!(past.iter().filter(|found| found.b.as_body().is_some()).count(), 2);

    let events = world.step();
    let users = |contacts: &[Contact]| {
        let mut users: Vec<_> = contacts.iter().map(|contact| contact.a_user).collect();
        users.sort_unstable();
        users
    };
    assert_eq!([events.entered(), events.stayed(), events.exited()].map(users), [vec![], vec![0, 1, 1], vec![7]]);
    assert_eq!(world.pose(handles[6])?.at, [5.0, -92.0].into());
    Ok(())
}

#[test]
fn the_sign_of_a_zero_is_restored_but_not_hashed() -> Result<()> {
    let [mut plus, mut minus] = [World::default(), World::default()];
    let body = plus.add(&BodyDef::new(Shape::Point, [0.0, 1.0]))?;
    minus.add(&BodyDef::new(Shape::Point, [-0.0, 1.0]))?;
    assert_eq!(plus.hash(), minus.hash());
    plus.restore(&minus.save())?;
    assert_eq!(plus.pose(body)?.at.x.to_bits(), minus.pose(body)?.at.x.to_bits());
    Ok(())
}

#[test]
fn a_polygon_with_a_sliver_is_refused_or_reads_back() -> Result<()> {
    let Ok(shape) =
        Shape::polygon(&[[1.836_71e-38, 2.3678e-41], [109.0, 1.148e-41], [3.673_42e-40, 0.0], [100.0, 9.0]])
    else {
        return Ok(());
    };
    let mut level = LevelBuilder::new();
    level.add_static(StaticDef::new(shape, [0.0, 0.0]))?;
    Level::from_bytes(&level.build().to_bytes()).map(drop)
}

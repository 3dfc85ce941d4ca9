//! Opening a snapshot on a patched level, or with other settings.

use carom_core::*;

use crate::determinism::play;
use crate::random;

fn door(x: f32, user: u64) -> StaticDef {
    StaticDef::new(Shape::rect(4.0, 16.0), [x, -50.0]).user(user)
}

fn level(grid: TileGrid, statics: &[StaticDef]) -> Level {
    let mut builder = LevelBuilder::new();
    statics.iter().for_each(|def| _ = builder.add_static(def.clone()).unwrap());
    builder.tiles(grid);
    builder.build()
}

fn grid(columns: u32, cell_size: f32, left: f32, names: &[&str]) -> TileGrid {
    let kinds = names.iter().map(|&name| TileKind::new(name, Role::Trigger)).collect();
    TileGrid::new(columns, 1, [cell_size; 2], [left, 0.0], kinds).unwrap()
}

fn stored(world: &World) -> Snapshot {
    Snapshot::from_bytes(&world.save().to_bytes()).unwrap()
}

#[test]
fn edits_follow_their_places_kinds_and_objects_and_the_rest_is_reported() {
    let before = level(grid(4, 16.0, 0.0, &["ice", "mud"]), &[door(0.0, 7), door(10.0, 0), door(20.0, 9)]);
    let mut world = World::new(before, Settings::default()).unwrap();
    let chunk = world.add_chunk(grid(2, 16.0, 0.0, &["ice"]), [160.0, 0.0]).unwrap();
    let added = world.add_static(door(99.0, 0)).unwrap();
    world.set_tile_many(&[[0, 0], [1, 0], [3, 0], [11, 0]], &[1, 2, 1, 1]).unwrap();
    world.switch_static_many(&[StaticId(0), StaticId(2), added], &[false; 3]).unwrap();
    world.remove_static(StaticId(1)).unwrap();

    // The grid grows to the left and shrinks on the right. One door is new, one has moved and one is gone.
    let after = level(grid(5, 16.0, -32.0, &["lava", "ice"]), &[door(-9.0, 5), door(10.0, 0), door(3.0, 7)]);
    for snapshot in [world.save(), stored(&world)] {
        let mut patched = World::new(after.clone(), Settings::default().rate(30.0)).unwrap();
        assert!(patched.restore(&snapshot).is_err());
        let report = patched.migrate(&snapshot).unwrap();
        assert!(report.level_changed && report.settings_changed && report.dropped_chunks.is_empty());
        assert_eq!((report.dropped_tiles, report.dropped_statics), (vec![[1, 0], [3, 0]], vec![StaticId(2)]));
        assert_eq!((Vec::from_iter(patched.tile_edits()), patched.tile([13, 0])), (vec![([2, 0], 2)], 2));
        let on = [StaticId(0), StaticId(1), StaticId(2), added].map(|id| patched.static_is_on(id).ok());
        assert_eq!(on, [Some(true), None, Some(false), Some(false)]);
        patched.remove_chunk(chunk).unwrap();
    }

    let mut finer = World::new(grid(99, 8.0, 0.0, &["ice", "mud"]), Settings::default()).unwrap();
    let report = finer.migrate(&stored(&world)).unwrap();
    assert_eq!((report.dropped_chunks, report.dropped_tiles.len()), (vec![chunk], 3));
    assert_eq!(finer.static_def(added), Ok(door(99.0, 0)));
}

#[test]
fn the_next_step_settles_the_contacts() {
    let mist = |x: f32, user| StaticDef::new(Shape::circle(9.0), [x, 8.0]).role(Role::Trigger).user(user);
    let mut tiles = grid(1, 16.0, 0.0, &["water"]);
    tiles.set([0, 0], 1).unwrap();
    let mut world = World::new(level(tiles, &[mist(8.0, 1), mist(8.0, 2), mist(8.0, 3)]), Settings::default()).unwrap();
    let body = world.add(&BodyDef::new(Shape::rect(2.0, 2.0), [8.0, 8.0])).unwrap();
    assert_eq!(world.step().entered().len(), 4);
    let users = |contacts: &[Contact]| Vec::from_iter(contacts.iter().map(|contact| contact.b.user));

    let mut patched =
        World::new(level(grid(1, 16.0, 0.0, &[]), &[mist(8.0, 1), mist(99.0, 8)]), Settings::default()).unwrap();
    patched.migrate(&stored(&world)).unwrap();
    let mut bare = World::default();
    bare.migrate(&stored(&patched)).unwrap();
    let events = patched.step();
    assert_eq!((users(events.exited()), users(events.stayed()), events.entered().len()), (vec![0, 2, 3], vec![1], 0));
    assert_eq!(users(bare.step().exited()), [0, 1, 2, 3]);
    assert_eq!(patched.pose(body), world.pose(body));
}

#[test]
fn on_the_same_level_it_is_a_restore_and_on_any_other_the_bodies_stay() {
    for (seed, mut rng) in random::seeds(6) {
        let mut world = random::world(&mut rng, Vec2::ZERO);
        play(&mut world, &mut rng, 10);
        let mut same = World::new(world.level().clone(), *world.settings()).unwrap();
        assert_eq!(
            (same.migrate(&stored(&world)), same.hash()),
            (Ok(Migration::default()), world.hash()),
            "seed {seed}"
        );

        let mut other = random::world(&mut rng, Vec2::ZERO);
        other.migrate(&stored(&world)).unwrap();
        assert!(
            world.handles().eq(other.handles()) && world.handles().all(|body| world.pose(body) == other.pose(body))
        );
        play(&mut other, &mut rng, 10);
    }
}

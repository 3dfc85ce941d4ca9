//! Chunks, and statics that come and go.

use carom_core::*;
use fastrand::Rng;

use crate::determinism::play;
use crate::random::{self, SIDE};

const CELL: f32 = 16.0;
/// The cells along the side of a random level.
const CELLS: i32 = 16;

fn rows(rows: &[&str]) -> Level {
    TileGrid::from_rows(rows, [CELL; 2], [0.0; 2]).unwrap().into()
}

fn world_on(level: Level) -> World {
    World::new(level, Settings::default().gravity([0.0, 300.0])).unwrap()
}

/// The cells of a grid from `first` to before `end`, as a grid at the origin.
fn cut(grid: &TileGrid, first: [i32; 2], end: [i32; 2]) -> TileGrid {
    let [columns, rows] = [0, 1].map(|axis| (end[axis] - first[axis]) as u32);
    let mut part = TileGrid::new(columns, rows, grid.cell_size(), [0.0; 2], grid.kinds()[1..].to_vec()).unwrap();
    for row in first[1]..end[1] {
        let kinds: Vec<u8> = (first[0]..end[0]).map(|column| grid.get([column, row])).collect();
        part.set_row([0, row - first[1]], &kinds).unwrap();
    }
    part
}

/// One random level twice: loaded whole, and put together from chunks. Both number their cells alike.
struct Twins {
    whole: World,
    chunked: World,
    /// The top-left corner of the part that has anything in it.
    corner: Vec2,
    first_cell: [i32; 2],
    /// The chunked world's id for each static.
    ids: Vec<StaticId>,
}

impl Twins {
    fn new(seed: u64, rng: &mut Rng) -> Self {
        // It lies across the corner of four pages.
        let (origin, first_cell) = (random::origin(seed % 3), [rng.i32(50..64), rng.i32(50..64)]);
        let place = |[column, row]: [i32; 2]| origin + Vec2::new(column as f32, row as f32) * CELL;
        let (corner, source) = (place(first_cell), random::level(rng, Vec2::ZERO).build());
        let (small, end) = (source.tiles().unwrap(), first_cell.map(|along| along + CELLS + 1));
        let cells = |size: [i32; 2]| {
            let mut grid =
                TileGrid::new(size[0] as u32, size[1] as u32, [CELL; 2], origin, small.kinds()[1..].to_vec());
            for cell in (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| [column, row])) {
                let kind = small.get([cell[0] - first_cell[0], cell[1] - first_cell[1]]);
                grid.as_mut().unwrap().set(cell, kind).unwrap();
            }
            grid.unwrap()
        };
        let grid = cells(end);
        // Places on a coarse lattice are exact in either frame.
        let at = |def: &StaticDef| Vec2::new(def.pose.at.x.round(), def.pose.at.y.round()) + corner;
        let placed = |def: &StaticDef, offset: Vec2| {
            let mut placed = def.clone();
            placed.pose.at = at(def) - offset;
            placed
        };
        let (mut whole, mut base) = (LevelBuilder::new(), LevelBuilder::new());
        source.statics().iter().for_each(|def| _ = whole.add_static(placed(def, Vec2::ZERO)).unwrap());
        whole.tiles(grid.clone());

        // The world's own grid has a corner of it, or none.
        let split = first_cell.map(|along| along + rng.i32(1..CELLS));
        let has_corner = rng.bool();
        base.tiles(cells(if has_corner { split } else { [1; 2] }));
        let mut statics = source.statics().chunks(2);
        let mut ids: Vec<_> =
            statics.next().unwrap().iter().map(|def| base.add_static(placed(def, Vec2::ZERO)).unwrap()).collect();
        let mut chunked = world_on(base.build());
        let [xs, ys] = [0, 1].map(|axis| [[first_cell[axis], split[axis]], [split[axis], end[axis]]]);
        for (x, y) in ys.into_iter().flat_map(|y| xs.map(|x| (x, y))).skip(has_corner.into()) {
            // Some reach under their neighbours, which have the same tiles there.
            let first = [x[0] - rng.i32(0..3), y[0] - rng.i32(0..3)];
            let mut chunk = LevelBuilder::new();
            chunk.tiles(cut(&grid, first, [x[1], y[1]]));
            statics.next().unwrap().iter().for_each(|def| _ = chunk.add_static(placed(def, place(first))).unwrap());
            let passing = chunked.add_chunk(source.clone(), place(first)).unwrap();
            let id = chunked.add_chunk(chunk.build(), place(first)).unwrap();
            chunked.remove_chunk(passing).unwrap();
            ids.extend(chunked.chunk(id).unwrap().static_ids().map(StaticId));
        }
        ids.extend(statics.flatten().map(|def| chunked.add_static(placed(def, Vec2::ZERO)).unwrap()));
        Self { whole: world_on(whole.build()), chunked, corner, first_cell, ids }
    }

    /// Asks the same of both, which must answer alike but for the ids of statics.
    #[track_caller]
    fn agree<T: std::fmt::Debug>(&mut self, seed: u64, mut ask: impl FnMut(&mut World) -> T) {
        let (whole, mut chunked) = (format!("{:?}", ask(&mut self.whole)), format!("{:?}", ask(&mut self.chunked)));
        for (own, id) in self.ids.iter().enumerate() {
            chunked = chunked.replace(&format!("Static, index: {},", id.0), &format!("Static, index: {own},"));
        }
        let same = whole.bytes().zip(chunked.bytes()).take_while(|(a, b)| a == b).count();
        let near = |text: &str| text[same.saturating_sub(300)..text.len().min(same + 200)].to_owned();
        assert!(whole == chunked, "seed {seed}:\n{}\n{}", near(&whole), near(&chunked));
    }

    fn edit(&mut self, seed: u64, rng: &mut Rng) {
        let (cell, kind) = (self.first_cell.map(|along| along + rng.i32(0..CELLS)), rng.u8(..6));
        self.agree(seed, |world| world.set_tile(cell, kind));
        let (index, on) = (rng.usize(..self.ids.len()), rng.bool());
        self.whole.switch_static(StaticId(index as u32), on).unwrap();
        self.chunked.switch_static(self.ids[index], on).unwrap();
    }
}

/// Casts so many rays that the world joins its chunks, if they lie near enough. Says whether it has.
fn search_until_joined(world: &World) -> bool {
    let (before, query) = (world.memory().bodies, world.query(QueryFilter::default()).unwrap());
    query.rays(&[[Vec2::ZERO, Vec2::new(1.0, 1.0)]; 1000], Want::First, &mut Batch::default()).unwrap();
    world.memory().bodies > before
}

#[test]
fn a_world_of_chunks_answers_as_the_level_loaded_whole() {
    let mut joins = 0;
    for (seed, mut rng) in random::seeds(24) {
        let mut twins = Twins::new(seed, &mut rng);
        for _ in 0..12 {
            twins.edit(seed, &mut rng);
            joins += u32::from(rng.bool() && search_until_joined(&twins.chunked));
            let mut point = || twins.corner + random::vector(&mut rng, -40.0, SIDE + 40.0);
            let rays: Vec<_> = (0..24).map(|_| [point(), point()]).collect();
            let points: Vec<_> = rays.iter().map(|ray| ray[0]).collect();
            let shapes: Vec<_> = points.iter().map(|&at| (random::body_shape(&mut rng, 40.0), at.into())).collect();
            let filter = QueryFilter::default().mask([u32::MAX, 1, 2][rng.usize(..3)]).triggers(rng.bool());
            twins.agree(seed, |world| {
                let (query, mut kinds) = (world.query(filter).unwrap(), [0; 24]);
                let [mut first, mut all] = [(); 2].map(|()| Batch::default());
                let mut overlaps = Batch::default();
                query.rays(&rays, Want::First, &mut first).unwrap();
                query.rays(&rays, Want::All, &mut all).unwrap();
                query.overlaps(&shapes, Want::All, &mut overlaps).unwrap();
                world.tiles_at(&points, &mut kinds).unwrap();
                let ([from, to], (shape, _)) = (rays[0], &shapes[0]);
                let alone = (query.ray(from, to), query.closest(from, 1e5), query.cast(shape, from, to - from));
                (first, all, overlaps, kinds, alone)
            });
        }
    }
    assert!(joins > 20);
}

#[test]
fn bodies_in_a_world_of_chunks_move_and_meet_as_in_the_level_loaded_whole() {
    for (seed, mut rng) in random::seeds(16) {
        let mut twins = Twins::new(seed, &mut rng);
        let corner = twins.corner;
        if seed % 2 == 0 {
            // With no statics, boxes take the short cut among tiles.
            twins.chunked.remove_static_many(&twins.ids[2..]).unwrap();
            (2..twins.ids.len() as u32).for_each(|id| twins.whole.remove_static(StaticId(id)).unwrap());
            twins.ids.truncate(2);
        }
        let defs: Vec<_> = (0..30).map(|_| random::body(&mut rng, corner)).collect();
        twins.agree(seed, |world| world.add_many(&defs));
        for _ in 0..30 {
            twins.edit(seed, &mut rng);
            if rng.bool() {
                search_until_joined(&twins.chunked);
            }
            let commands = rng.fork();
            twins.agree(seed, |world| {
                let mut rng = commands.clone();
                for body in Vec::from_iter(world.handles()) {
                    let _refused = random::command(world, &mut rng, body, corner);
                }
                let events = world.step();
                let contacts = [events.entered(), events.stayed(), events.exited()].map(<[_]>::to_vec);
                (events.moved().to_vec(), events.hits().to_vec(), contacts)
            });
        }
    }
}

/// Adds, edits and removes at random, over and beside a random level.
fn change_level(world: &mut World, rng: &mut Rng, levels: &[Level]) {
    let chunk = world.chunks().nth(rng.usize(..=world.chunks().len())).cloned();
    let some_static = chunk.as_ref().map_or(rng.u32(..14), |chunk| chunk.static_ids().start + rng.u32(..3));
    let _refused = match rng.u8(..8) {
        0 => world
            .add_chunk(levels[rng.usize(..levels.len())].clone(), [0; 2].map(|_| CELL * rng.i32(-8..12) as f32))
            .map(drop),
        1 => chunk.map_or(Ok(()), |chunk| world.remove_chunk(chunk.id())),
        2 => {
            let def = StaticDef::new(random::static_shape(rng, 80.0), random::vector(rng, 0.0, SIDE));
            world.add_static(def.role(Role::Trigger).user(rng.u64(..))).map(drop)
        }
        3 => world.remove_static(StaticId(some_static)),
        4 => world.switch_static(StaticId(some_static), rng.bool()),
        _ => world.set_tile([rng.i32(-8..28), rng.i32(-8..28)], rng.u8(..7)),
    };
}

fn some_levels(rng: &mut Rng) -> [Level; 2] {
    let mut water = TileGrid::new(9, 9, [CELL; 2], [0.0; 2], vec![TileKind::new("water", Role::Trigger)]).unwrap();
    (0..9).for_each(|row| water.set_row([0, row], &[1; 6]).unwrap());
    [random::level(rng, Vec2::ZERO).build(), water.into()]
}

#[test]
fn contacts_balance_and_snapshots_replay_while_the_level_changes() {
    for (seed, mut rng) in random::seeds(8) {
        let (mut world, levels) = (random::world(&mut rng, Vec2::ZERO), some_levels(&mut rng));
        let mut rolled_back = World::new(world.level().clone(), *world.settings()).unwrap();
        let mut open = std::collections::BTreeSet::new();
        let pair = |it: &Contact| (it.a, it.b.kind, it.b.index, it.b.body, it.b.user);
        for _ in 0..25 {
            (0..6).for_each(|_| change_level(&mut world, &mut rng, &levels));
            let snapshot = world.save();
            let mut loaded = World::new(world.level().clone(), *world.settings()).unwrap();
            loaded.restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap()).unwrap();
            (0..6).for_each(|_| change_level(&mut rolled_back, &mut rng, &levels));
            rolled_back.restore(&snapshot).unwrap();

            let cells = || (-8..28).flat_map(|row| (-8..28).map(move |column| [column, row]));
            let events = world.step();
            for other in [&mut loaded, &mut rolled_back] {
                assert!(cells().all(|cell| other.tile(cell) == world.tile(cell)), "seed {seed}");
                let theirs = other.step();
                assert_eq!((theirs.entered(), theirs.exited()), (events.entered(), events.exited()), "seed {seed}");
                assert_eq!(other.hash(), world.hash(), "seed {seed}");
            }
            assert!(events.entered().iter().all(|contact| open.insert(pair(contact))), "seed {seed}");
            assert!(events.exited().iter().all(|contact| open.remove(&pair(contact))), "seed {seed}");
        }
    }
}

#[test]
fn damaged_chunks_under_a_good_checksum_are_refused_or_harmless() {
    let mut rng = Rng::with_seed(3);
    let levels = [rows(&["#^", "=/"]), some_levels(&mut rng)[1].clone()];
    let mut world = world_on(rows(&["#..#", "####"]));
    (0..60).for_each(|_| change_level(&mut world, &mut rng, &levels));
    let (bytes, mut refused) = (world.save().to_bytes(), 0);
    for (seed, mut rng) in random::seeds(600) {
        let mut damaged = bytes[..bytes.len() - 8].to_vec();
        damaged[rng.usize(..bytes.len() - 8)] ^= 1 << rng.u8(..8);
        damaged.extend(xxhash_rust::xxh64::xxh64(&damaged, 0).to_le_bytes());
        let mut other = world_on(if seed % 2 == 0 { world.level().clone() } else { rows(&["^#"]) });
        if Snapshot::from_bytes(&damaged).and_then(|snapshot| other.migrate(&snapshot)).is_ok() {
            (0..6).for_each(|_| change_level(&mut other, &mut rng, &levels));
            play(&mut other, &mut rng, 1);
        } else {
            refused += 1;
        }
    }
    assert!(refused > 50);
}

#[test]
fn the_later_chunk_counts_and_edits_go_with_their_chunk() {
    let mut world = world_on(rows(&["##.."]));
    let row = |world: &World| (0..6).map(|column| world.tile([column, 0]).to_string()).collect::<String>();
    let lower = world.add_chunk(rows(&["=.=="]), [CELL, 0.0]).unwrap();
    let upper = world.add_chunk(rows(&[".^.^"]), [2.0 * CELL, 0.0]).unwrap();
    assert_eq!(row(&world), "120323");
    for (column, kind) in [(1, 0), (2, 1), (3, 0), (4, 1)] {
        world.set_tile([column, 0], kind).unwrap();
    }
    assert_eq!(row(&world), "101013");
    world.remove_chunk(upper).unwrap();
    assert_eq!(row(&world), "101210");
    world.remove_chunk(lower).unwrap();
    assert_eq!(row(&world), "111000");
    assert_eq!(world.set_tile([4, 0], 1), Err(Error::NoSuchCell([4, 0])));
    assert_eq!(world.remove_chunk(lower), Err(Error::NoSuchChunk(lower.0)));
}

#[test]
fn kinds_are_matched_by_name_and_slopes_by_their_outline_too() {
    let slope = |peak: f32| Polygon::new(&[[peak, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    let solid = TileKind::new("solid", Role::Solid);
    let kinds = [
        TileKind::new("ice", Role::Solid),
        solid.clone().outline(slope(0.0)),
        solid.clone().layer(4),
        solid.outline(slope(1.0)),
    ];
    let mut grid = TileGrid::new(4, 1, [CELL; 2], [0.0; 2], kinds.into()).unwrap();
    grid.set_row([0, 0], &[1, 2, 3, 4]).unwrap();
    let mut world = world_on(rows(&["."]));
    for row in [1, 2] {
        world.add_chunk(grid.clone(), [0.0, row as f32 * CELL]).unwrap();
        assert_eq!([0, 1, 2, 3].map(|column| world.tile([column, row])), [4, 5, TileKind::SOLID, 6]);
    }

    let ice = world.lattice().unwrap().kind_named("ice").unwrap();
    world.set_tile([0, 0], ice).unwrap();
    assert_eq!((world.tile([0, 0]), Vec::from_iter(world.tile_edits())), (ice, vec![([0, 0], ice)]));
    world.set_tile([0, 0], TileKind::EMPTY).unwrap();
    assert_eq!((world.tile([0, 0]), world.tile_edits().count()), (TileKind::EMPTY, 0));
}

#[test]
fn a_chunk_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut world = world_on(rows(&["#"]));
    let (hash, fine) = (world.hash(), TileGrid::from_rows(&["/"], [8.0; 2], [0.0; 2]).unwrap());
    let many = (0..254).map(|kind| TileKind::new(kind.to_string(), Role::Solid)).collect();
    let many = TileGrid::new(1, 1, [CELL; 2], [0.0; 2], many).unwrap();
    for (level, at, words) in [
        (fine.into(), [0.0, 0.0], "cell size must be the world's, 16 by 16, and not 8 by 8"),
        (rows(&["/"]), [24.0, 0.0], "offset must be whole cells"),
        (rows(&["/"]), [f32::NAN, 0.0], "offset"),
        (rows(&["/"]), [limits::MAX_COORDINATE, 0.0], "far corner"),
        (many.into(), [0.0, 0.0], "tile kinds"),
    ] {
        let error = world.add_chunk(level, at).unwrap_err().to_string();
        assert!(error.contains(words) && world.hash() == hash, "{error}");
    }
}

#[test]
fn a_world_with_no_grid_takes_that_of_its_first_chunk_and_space_costs_nothing() {
    let (mut world, floor) = (World::default(), rows(&["####"]));
    for x in [-1e6, 1e6] {
        world.add_chunk(floor.clone(), [x, x]).unwrap();
    }
    let query = world.query(QueryFilter::default()).unwrap();
    let hit = query.ray([-999_000.0, -999_000.0], [1_000_016.0, 1_000_008.0]).unwrap().unwrap();
    assert_eq!(hit.b, Target::of_tile(TileKind::SOLID, [62_500, 62_500]));
    assert_eq!(query.closest([-5e5, -5e5], 1e6).unwrap().unwrap().b.cell, [-62_497, -62_500]);
    assert!(world.memory().level + world.memory().bodies < 10_000, "{:?}", world.memory());

    // Cells of 0.16 are not exact, and neither are offsets in them.
    let metres = TileGrid::from_rows(&["#"], [0.16; 2], [0.0; 2]).unwrap();
    let mut world = World::new(metres.clone(), Settings::default().unit(0.01)).unwrap();
    world.add_chunk(metres, [160_000.0 * 0.01, -48.0 * 0.01]).unwrap();
    assert_eq!(world.tile([10_000, -3]), TileKind::SOLID);
}

#[test]
fn worlds_and_snapshots_share_a_chunk() {
    let level = rows(&vec!["#.".repeat(256).as_str(); 512]);
    let [first, second] = [(); 2].map(|()| {
        let mut world = World::default();
        (0..4).for_each(|place| _ = world.add_chunk(level.clone(), [place as f32 * 512.0 * CELL, 0.0]).unwrap());
        world
    });
    assert_eq!(first.memory().level, World::default().memory().level + level.memory());
    assert!(second.memory().bodies < 16_000, "{:?}", second.memory());
    assert!(second.save().to_bytes().len() < level.to_bytes().len() + 1000);
}

#[test]
fn any_static_can_be_removed_and_its_exit_has_its_user_data() {
    let mist = |user| StaticDef::new(Shape::circle(40.0), [0.0; 2]).role(Role::Trigger).user(user);
    let holding = |user| {
        let mut builder = LevelBuilder::new();
        builder.add_static(mist(user)).unwrap();
        builder.build()
    };
    let mut world = world_on(holding(1));
    let chunk = world.add_chunk(holding(2), [3.0, 0.0]).unwrap();
    let in_chunk = StaticId(world.chunk(chunk).unwrap().static_ids().start);
    let ids = [StaticId(0), in_chunk, world.add_static(mist(u64::MAX)).unwrap()];
    assert_eq!(world.static_def(in_chunk).unwrap().pose.at.x, 3.0);
    world.add(&BodyDef::new(Shape::Point, [0.0; 2])).unwrap();
    let targets =
        |contacts: &[Contact]| Vec::from_iter(contacts.iter().map(|it| (it.b.as_static().unwrap(), it.b.user)));
    let entered = targets(world.step().entered());
    assert_eq!(entered, Vec::from_iter(ids.into_iter().zip([1, 2, u64::MAX])));

    assert!(world.remove_static_many(&[ids[0], ids[0]]).is_err() && world.static_is_on(ids[0]).unwrap());
    world.remove_static_many(&ids).unwrap();
    assert_eq!(targets(world.step().exited()), entered);
    assert!(ids.iter().all(|&id| world.switch_static(id, true) == Err(Error::NoSuchStatic(id.0))));
    assert!(!ids.contains(&world.add_static(mist(0)).unwrap()));
}

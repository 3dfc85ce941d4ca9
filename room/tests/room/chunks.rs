//! A level that changes under a room's clients.

use carom_room::carom_core::{ChunkId, Level, Role, Shape, StaticDef, StaticId, TileGrid, TileKind, World};
use carom_room::wire::{Command, Labels, LevelSource, Marker, Place, Reply, Switch, TileEdit};
use carom_room::{Code, SpawnPlace, Stage};

use crate::support::{Bed, Who, small_box};

fn rows(rows: &[&str]) -> Level {
    TileGrid::from_rows(rows, [16.0; 2], [0.0; 2]).unwrap().into()
}

fn add_chunk(bed: &mut Bed, backend: Who, stage: impl Into<Stage>, at: [f32; 2]) -> u32 {
    let Ok(Reply::AddedChunk(chunk)) = bed.command(backend, Command::add_chunk(&stage.into(), at)) else { panic!() };
    chunk.id
}

fn seen(bed: &mut Bed, who: Who) -> &World {
    bed.client(who).link.mirror().unwrap().world()
}

fn chunks_of(world: &World) -> Vec<u32> {
    world.chunks().map(|chunk| chunk.id().0).collect()
}

#[test]
fn a_player_has_the_chunks_near_it_and_predicts_on_them_from_its_first_move() {
    let mut bed = Bed::open(Level::default(), |setup| setup.settings.players.range = 100.0).unwrap();
    let (backend, player, floor) = (bed.backend(), bed.player("ann"), rows(&["....", "####"]));
    let ids: Vec<_> =
        (0..16).map(|place| add_chunk(&mut bed, backend, floor.clone(), [place as f32 * 64.0, 0.0])).collect();
    let body = bed.spawn(player, &small_box(), Place::At([8.0, 11.0])).unwrap();
    assert_eq!(chunks_of(seen(&mut bed, player)), ids[..2]);

    bed.walk(player, body, [4.0, 2.0], 200);
    assert_eq!(bed.position(body), [808.0, 11.0].into());
    assert_eq!(bed.client(player).link.stats().corrections, 0);
    assert_eq!((chunks_of(seen(&mut bed, player)), chunks_of(seen(&mut bed, backend))), (ids[9..15].to_vec(), ids));
    // They are all one level, which was sent once.
    assert!(seen(&mut bed, player).memory().level < 2 * floor.memory() + 4000);
    bed.assert_replays();
}

#[test]
fn a_mirror_follows_every_change_and_restore() {
    let mut bed = Bed::open(rows(&["#.#."; 4]), |_| {}).unwrap();
    let (backend, mut random) = (bed.backend(), fastrand::Rng::with_seed(1));
    let mut ice = TileGrid::new(3, 3, [16.0; 2], [0.0; 2], vec![TileKind::new("ice", Role::Solid)]).unwrap();
    ice.set_row([0, 1], &[1, 0, 1]).unwrap();
    let mut levels = [rows(&["=.^", "/#."]).to_builder(), Level::from(ice).to_builder()];
    let pebble = StaticDef::new(Shape::circle(4.0), [0.0; 2]);
    levels.iter_mut().for_each(|level| _ = level.add_static(pebble.clone()).unwrap());
    let (levels, mut late) = (levels.map(|level| Stage::from(level.build())), None);
    for round in 0..400 {
        let chunks: Vec<_> = bed.room.world().chunks().cloned().collect();
        let (chunk, id) = random.choice(&chunks).map_or((0, 0), |chunk| (chunk.id().0, chunk.static_ids().start));
        let cell = [random.i32(-2..6), random.i32(-2..6)];
        let command = match random.u8(..16) {
            0 | 1 => Command::add_chunk(&levels[random.usize(..2)], cell.map(|along| along as f32 * 16.0)),
            2 | 3 => Command::RemoveChunk(chunk),
            4 => Command::add_statics(std::slice::from_ref(&pebble)),
            5 => Command::RemoveStatic(vec![id]),
            6 => Command::Switch(vec![Switch { id, on: random.bool() }]),
            7 if round % 8 == 0 => Command::Save,
            7 => Command::Restore,
            _ => Command::SetTile(vec![TileEdit { cell, kind: random.u8(..7) }]),
        };
        let _refused = bed.command(backend, command);
        late = late.or_else(|| (round == 200).then(|| bed.backend()));
        if random.u8(..3) == 0 {
            bed.run(1);
            let picture = |world: &World| {
                let cells = (-2..9).flat_map(|row| (-2..9).map(move |column| world.tile([column, row])));
                let statics = world.chunks().flat_map(|chunk| chunk.static_ids());
                let on = statics.filter(|&id| world.static_is_on(StaticId(id)) == Ok(true));
                (Vec::from_iter(cells), Vec::from_iter(on), chunks_of(world))
            };
            for who in late.into_iter().chain([backend]) {
                assert_eq!(picture(seen(&mut bed, who)), picture(bed.room.world()), "round {round}");
            }
        }
    }
    bed.assert_replays();
}

#[test]
fn a_chunk_by_name_brings_its_markers_even_through_a_snapshot() {
    let marker = Marker { name: "spawn".into(), class: String::new(), at: [8.0, 8.0], properties: Vec::new() };
    let cave = Stage::new(rows(&[".", "#"]), Labels { markers: vec![marker], ..Labels::default() });
    let mut bed = Bed::open(Level::default(), |setup| {
        setup.settings.players.spawn_at = vec![SpawnPlace::Markers];
        setup.levels = Some(Box::new(move |_| Ok(cave.clone())));
    })
    .unwrap();
    let (backend, player) = (bed.backend(), bed.player("ann"));
    let add = Command::AddChunk { level: LevelSource::Named("cave".into()), at: [160.0, 0.0] };
    assert_eq!(bed.command(player, add.clone()).unwrap_err().code, Code::Forbidden);
    bed.command(backend, add).unwrap();
    let saved = bed.room.world().save().to_bytes();
    bed.command(backend, Command::RemoveChunk(1)).unwrap();
    assert!(bed.spawn(player, &small_box(), Place::Any).is_err());
    bed.command(backend, Command::Load(saved.into())).unwrap();

    let body = bed.spawn(player, &small_box(), Place::Any).unwrap();
    bed.run(2);
    assert_eq!(bed.position(body), [168.0, 8.0].into());
    assert_eq!(Stage::of_chunk(seen(&mut bed, player).chunk(ChunkId(1)).unwrap()).labels().markers.len(), 1);
    bed.assert_replays();
}

#[test]
fn players_keep_their_bodies_and_play_on_when_the_level_is_replaced() {
    let mut bed = Bed::open(rows(&["^.......", "########"]), |_| {}).unwrap();
    let (backend, player) = (bed.backend(), bed.player("ann"));
    let body = bed.spawn(player, &small_box(), Place::At([8.0, 11.0])).unwrap();
    let chunk = add_chunk(&mut bed, backend, rows(&["#"]), [0.0, -32.0]);
    bed.command(backend, Command::SetTile(vec![TileEdit { cell: [7, 0], kind: 1 }])).unwrap();
    bed.command(backend, Command::Save).unwrap();
    bed.run(2);

    // Each change gives another download, so there may be more of them than a connection has at first.
    for wall in ["....#.", ".....#", "...#.."] {
        bed.room.change_level(rows(&[wall, "######"]).into()).unwrap();
        bed.run(4);
    }
    assert_eq!((bed.own_bodies(player), chunks_of(seen(&mut bed, player))), (vec![body], vec![chunk]));
    assert_eq!(bed.client(player).ticks.iter().map(|tick| tick.exited.len()).sum::<usize>(), 1);
    bed.walk(player, body, [3.0, 1.0], 20);
    assert_eq!((bed.position(body), bed.client(player).link.stats().corrections), ([43.0, 11.0].into(), 0));
    bed.command(backend, Command::Restore).unwrap();
    assert_eq!((bed.position(body), bed.room.world().tile([3, 0])), ([8.0, 11.0].into(), TileKind::SOLID));
    bed.assert_replays();
}

//! A committed recording, which every later release must still replay.
//!
//! If its hashes no longer hold, results have changed, and `SIMULATION_VERSION` must rise.
//! `CAROM_BLESS=1 cargo test -p carom-server --test program recording` writes a fixture that is missing.

use std::path::Path;

use carom_client::wire::{
    Attachment, Command, Flight, LevelSource, Query, Reply, Request, Switch, TileEdit, WorldSettings,
};
use carom_client::{Client, Join, Stage};
use carom_core::{BodyDef, Level, Move, Pose, Response, Role, SIMULATION_VERSION, Shape, StaticDef, TileGrid};
use carom_server::Replay;

use crate::support::{Folder, Running, program, repository_file};

const FIXTURE: &str = "server/tests/fixtures/format-1.caromrec";
const TICKS: u64 = 63;

#[test]
fn the_first_format_still_replays() {
    let fixture = repository_file(FIXTURE);
    if std::env::var_os("CAROM_BLESS").is_some() && !fixture.exists() {
        record(&fixture);
    }
    let (mut replay, mut ticks, mut enters, mut hits) = (Replay::open(fixture).unwrap(), 0, 0, 0);
    while let Some(events) = replay.next_tick().unwrap() {
        (ticks, enters, hits) = (ticks + 1, enters + events.entered().len(), hits + events.hits().len());
    }
    assert!(replay.first_difference().is_none() || replay.simulation_version() < SIMULATION_VERSION);

    // These hold whatever a later simulation makes of the moves.
    let world = replay.world();
    assert_eq!((ticks, world.tick(), world.len(), world.tile([1, 1])), (TICKS, TICKS - 2, 4, 1));
    assert!(enters > 0 && hits > 0 && !replay.is_cut_short());
}

/// Has the real program record a private room in which every sort of command runs.
fn record(destination: &Path) {
    let folder = Folder::new();
    let mut server = Running::start(&mut program(&["--record", &folder.path("")]));
    let backend = server.join(Join::private());
    play(&backend);
    backend.shut_down();
    server.signal("INT");
    server.assert_exits_cleanly();
    let recording = std::fs::read_dir(folder.path("")).unwrap().next().unwrap().unwrap();
    std::fs::copy(recording.path(), destination).unwrap();
}

fn play(backend: &Client) {
    let rows = ["##########", "#........#", "#....==..#", "#.^../\\..#", "##########"];
    let mut level = Level::from(TileGrid::from_rows(&rows, [16.0, 16.0], [0.0, 0.0]).unwrap()).to_builder();
    level.add_static(StaticDef::new(Shape::circle(8.0), [60.0, 50.0]).role(Role::Trigger)).unwrap();
    let level = LevelSource::Package(Stage::from(level.build()).to_package());
    let settings = WorldSettings { gravity: [0.0, 900.0], history: 2, ..WorldSettings::default() };
    backend.request(Request::Setup { settings, level }).wait().unwrap();

    let wedge = Shape::polygon(&[[-6.0, 4.0], [0.0, -4.0], [6.0, 4.0]]).unwrap();
    let defs = [
        BodyDef::new(Shape::rect(10.0, 12.0), [28.0, 50.0]).response(Response::Walk).snap(4.0),
        BodyDef::new(Shape::circle(4.0), [120.0, 24.0]).response(Response::Ball),
        BodyDef::new(wedge, [130.0, 56.0]).response(Response::Solid),
        BodyDef::new(Shape::Point, [0.0, 0.0]).response(Response::Pass),
        BodyDef::new(Shape::capsule([-3.0, 0.0], [3.0, 0.0], 2.0), [60.0, 24.0]),
    ];
    let [hero, ball, lift, foot, barrel] = defs.map(|def| backend.add(&def).wait().unwrap().into());
    let run = |command| backend.command(command).wait().unwrap();
    let step = || drop(backend.step().wait().unwrap());

    run(Command::Attach(vec![(foot, Attachment { parent: hero, offset: Pose::from([0.0, 5.0]).into() })]));
    run(Command::SetVelocity(vec![(ball, Flight { velocity: [-90.0, 0.0], spin: 30.0 })]));
    for _ in 0..TICKS - 3 {
        run(Command::Move(vec![(hero, Move::new([1.5, 2.0]).into()), (lift, Move::new([0.0, -0.25]).into())]));
        step();
    }
    let Ok(Reply::Snapshot(snapshot)) = backend.request(Request::Query(Query::Snapshot)).wait() else { panic!() };
    for go_back in [Command::Restore, Command::Load(snapshot)] {
        run(Command::Save);
        step();
        run(go_back);
    }
    let rest = [
        Command::Place(vec![(barrel, [70.0, 24.0])]),
        Command::PlacePose(vec![(barrel, Pose::new([70.0, 26.0], 30.0).into())]),
        Command::SetFilter(vec![(barrel, [2, 3])]),
        Command::SetGroup(vec![(hero, 5)]),
        Command::SetShape(vec![(barrel, (&Shape::circle(3.0)).into())]),
        Command::SetUser(vec![(hero, 77)]),
        Command::Detach(vec![foot]),
        Command::Impulse(vec![(ball, [0.0, -50.0])]),
        Command::SetTile(vec![TileEdit { cell: [1, 1], kind: 1 }]),
        Command::Switch(vec![Switch { id: 0, on: false }]),
        Command::Remove(vec![foot]),
    ];
    rest.into_iter().for_each(run);
    step();
}

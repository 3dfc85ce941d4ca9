//! `--state`, through crashes, shutdowns and failing disks.

use std::path::PathBuf;
use std::time::Duration;

use carom_client::wire::{Command, Query, Reply, Request, TileEdit};
use carom_client::{Client, Join, Place};
use carom_core::{BodyDef, Shape};

use crate::support::{Folder, Running, assert_refused, mint, output, program, wait_for};

const CELLS: [[i32; 2]; 2] = [[0, 0], [20, 3]];

fn start(folder: &Folder, more: &[&str]) -> Running {
    Running::start(program(&["--state", &folder.path("state"), "--drain-seconds", "0"]).args(more))
}

fn files(folder: &Folder, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder.path("state")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn backend(server: &Running) -> Client {
    server.join(Join::backend("a/../b").watch(None))
}

fn fill(backend: &Client, kind: u8) {
    backend.command(Command::SetTile(CELLS.map(|cell| TileEdit { cell, kind }).into())).wait().unwrap();
}

fn kinds(backend: &Client) -> Vec<u8> {
    let Ok(Reply::Tiles(kinds)) = backend.request(Request::Query(Query::Tiles(CELLS.into()))).wait() else { panic!() };
    kinds
}

fn count(server: &Running, metric: &str) -> u32 {
    let metrics = server.get("/metrics").1;
    metrics.lines().find_map(|line| line.strip_prefix(metric)?.trim().parse().ok()).unwrap()
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_save() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(19));
    for round in 0..12 {
        let server = start(&folder, &["--set", "room.save_seconds=0", "--set", "room.rate=500"]);
        let backend = backend(&server);
        if round == 0 {
            fill(&backend, 2);
            backend.add(&BodyDef::new(Shape::Point, [0.0, 0.0])).wait().unwrap();
            wait_for("a save", || files(&folder, "caromsave").pop());
        }
        let kinds = kinds(&backend);
        assert!(kinds == [2, 2] || kinds == [3, 3], "{kinds:?}");
        for _ in 0..random.u32(1..20) {
            fill(&backend, random.u8(2..=3));
            std::thread::sleep(Duration::from_micros(random.u64(..3000)));
        }
        server.signal("KILL");
    }
    assert!(files(&folder, "damaged").is_empty() && files(&folder, "caromsave").len() == 1);
}

#[test]
fn a_named_player_gets_its_bodies_back_after_a_shutdown_and_nobodys_are_ghosts() {
    let folder = Folder::new();
    let keys = folder.keys();
    let named = |name| output(&mut program(&["token", "mint", "--keys", &keys, "--room", "main", "--player", name]));
    let tokens = [named("ada"), named("bob"), mint(&keys, "main", "player")];
    let mut server = start(&folder, &["--token-keys", &keys]);
    let players = tokens.each_ref().map(|token| server.join(Join::player("main").token(token)));
    let def = BodyDef::new(Shape::rect(8.0, 8.0), [0.0, 0.0]);
    let bodies = players.each_ref().map(|player| player.spawn(&def, Place::Random).wait().unwrap());
    assert_refused(&mut program(&["--state", &folder.path("state"), "--listen", "127.0.0.1:0"]), "another server");
    server.signal("TERM");
    server.assert_exits_cleanly();

    let server = start(&folder, &["--token-keys", &keys, "--set", "room.absent_seconds=2"]);
    let ada = server.join(Join::player("main").token(&tokens[0]));
    let own = ada.view(|mirror, _| mirror.own_bodies().map(|body| body.handle()).collect::<Vec<_>>());
    assert_eq!(own.unwrap(), bodies[..1]);
    wait_for("the others to go", || (server.get_json("/rooms")["rooms"][0]["bodies"] == 1).then_some(()));
}

#[test]
fn a_room_that_idles_out_is_saved_and_a_damaged_save_is_set_aside() {
    let folder = Folder::new();
    let mut server = start(&folder, &["--set", "room.idle_seconds=0"]);
    for kind in [2, 3] {
        let client = backend(&server);
        assert!(kind == 2 || kinds(&client) == [2, 2]);
        fill(&client, kind);
        client.shut_down();
        wait_for("the room to end", || server.get_json("/rooms")["rooms"][0].is_null().then_some(()));
    }
    server.signal("TERM");
    server.assert_exits_cleanly();

    let path = files(&folder, "caromsave").pop().unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[30] ^= 4;
    std::fs::write(path, &bytes).unwrap();
    let server = start(&folder, &["--set", "room.save_seconds=0"]);
    let client = backend(&server);
    assert_ne!(kinds(&client), [3, 3]);
    fill(&client, 2);
    wait_for("a new save", || files(&folder, "caromsave").pop());
    assert_eq!(std::fs::read(&files(&folder, "damaged")[0]).unwrap(), bytes);
    assert_eq!(count(&server, "carom_saves_set_aside_total"), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_counted_and_the_save_is_written_once_there_is_room() {
    let folder = Folder::new();
    let server = start(&folder, &["--set", "room.idle_seconds=0"]);
    std::os::unix::fs::symlink("/dev/full", folder.path("state/draft")).unwrap();
    let client = backend(&server);
    fill(&client, 2);
    client.shut_down();
    wait_for("the failure", || (count(&server, "carom_saves_failed_total") > 0).then_some(()));

    let client = backend(&server);
    assert_eq!(kinds(&client), [2, 2]);
    std::fs::remove_file(folder.path("state/draft")).unwrap();
    client.shut_down();
    wait_for("the save", || files(&folder, "caromsave").pop());
}

//! Players' bodies at markers, with further options, and what their role may never do.

use carom_room::carom_core::{BodyDef, Level, Pose, Shape, StaticDef, Vec2, pair};
use carom_room::wire::{BodyOption, Command, Labels, Marker, Place, Query, Reply, Request, Spawn};
use carom_room::{Code, Join, SpawnPlace, Stage};

use crate::support::{Bed, small_box};

fn marked(level: Level, names: &[&str], at: Vec2) -> Stage {
    let marker =
        |&name: &&str| Marker { name: name.into(), class: String::new(), at: at.into(), properties: Vec::new() };
    Stage::new(level, Labels { markers: names.iter().map(marker).collect(), ..Labels::default() })
}

#[test]
fn a_body_stands_on_a_marker_whatever_way_is_up() {
    let wedge = Shape::polygon(&[[-6.0, 3.0], [0.0, -9.0], [7.0, 5.0]]).unwrap();
    let shapes = [Shape::rect(6.0, 20.0), Shape::circle(5.0), Shape::capsule([-4.0, 1.0], [3.0, -2.0], 3.0), wedge];
    for (turn, length) in [(0.0, 1.0), (0.0, 9.8), (0.0, 0.25), (90.0, 1.0), (180.0, 2.0), (270.0, 1.0), (37.0, 3.0)] {
        for marker in [Vec2::new(40.0, -8.0), Vec2::new(30_000.5, 9000.25)] {
            let up = Pose::new(Vec2::ZERO, turn).apply(Vec2::new(0.0, -1.0));
            let (floor, floor_pose) = (Shape::rect(200.0, 40.0), Pose::new(marker - up * 20.0, turn));
            let mut level = Level::default().to_builder();
            level.add_static(StaticDef::new(floor.clone(), floor_pose)).unwrap();
            let stage = marked(level.build(), &["spawn"], marker);
            let mut bed = Bed::open(stage, |setup| setup.settings.up = (up * length).into()).unwrap();
            for (shape, angle) in shapes.iter().flat_map(|shape| [(shape, 0.0), (shape, 25.0)]) {
                let (def, player) = (BodyDef::new(shape.clone(), Pose::new(Vec2::ZERO, angle)), bed.player(""));
                let case = format!("{shape:?} at {angle}° on {marker:?}, with up turned {turn}° and {length} long");
                let body = bed.spawn(player, &def, Place::Marker("spawn".into())).expect(&case);
                let gap = pair::distance(shape, Pose::new(bed.position(body), angle), &floor, floor_pose).unwrap();
                assert!(gap.distance < 0.02, "{case} is {} above the floor", gap.distance);
            }
        }
    }
}

#[test]
fn a_marker_that_players_may_not_use_is_refused_with_the_reason() {
    let stage = marked(Level::default(), &["Player", "Respawn", "Gate", "Treasure"], Vec2::new(7.0, 9.0));
    let mut bed = Bed::open(stage.clone(), |setup| {
        setup.settings.players.spawn_at = vec![SpawnPlace::Markers];
        setup.settings.players.markers.push("gate".into());
    })
    .unwrap();
    let spawn = |bed: &mut Bed, name: &str| {
        let player = bed.player("");
        bed.spawn(player, &small_box(), Place::Marker(name.into())).map(|body| bed.position(body))
    };
    for name in ["Player", "respawn", "Gate"] {
        assert_eq!(spawn(&mut bed, name), Ok(Vec2::new(7.0, 9.0)), "{name}");
    }
    let closed = spawn(&mut bed, "Treasure").unwrap_err();
    assert_eq!(closed.code, Code::Forbidden);
    assert!(["\"Treasure\"", "\"spawn\"", "`players.markers`"].iter().all(|words| closed.message.contains(words)));
    assert_eq!(spawn(&mut bed, "Nowhere").unwrap_err().message, "the level has no marker \"Nowhere\"");

    let mut open_country = Bed::open(stage, |_| {}).unwrap();
    assert_eq!(spawn(&mut open_country, "Treasure"), Ok(Vec2::new(7.0, 9.0)));
}

#[test]
fn further_options_are_set_and_are_held_to_the_rules() {
    let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
    let (backend, ada) = (bed.backend(), bed.player("ada"));
    let add = Command::AddWith(vec![((&small_box()).into(), vec![BodyOption::StepUp(99.0)])]);
    let Ok(Reply::Added(added)) = bed.command(backend, add) else { panic!() };
    assert_eq!(bed.room.world().definition(added[0].into()).unwrap().step_up, 99.0);

    let spawn = Spawn { def: (&small_box()).into(), place: Place::At([0.0, 0.0]) };
    let with = |step| Request::SpawnWith(spawn.clone(), vec![BodyOption::StepUp(step)]);
    assert_eq!(bed.ask(ada, with(99.0)).unwrap_err().code, Code::Forbidden);
    assert!(matches!(bed.ask(ada, with(3.0)), Ok(Reply::Spawned(info)) if info.def.step_up == 3.0));
    bed.assert_replays();
}

#[test]
fn a_refusal_for_a_role_names_the_request() {
    let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
    let (player, spectator) = (bed.player(""), bed.try_join(Join::spectator("main")).unwrap());
    for (request, name) in [
        (Request::Command(Command::SetTile(Vec::new())), "`set_tile`"),
        (Request::Query(Query::Snapshot), "`snapshot`"),
        (Request::Pause(true), "`pause`"),
    ] {
        for who in [player, spectator] {
            let refusal = bed.ask(who, request.clone()).unwrap_err();
            assert!(refusal.code == Code::Forbidden && refusal.message.contains(name), "{refusal}");
        }
    }
}

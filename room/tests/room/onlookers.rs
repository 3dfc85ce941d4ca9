//! What reaches those who only see a body: its game data, and changes to a paused room.

use carom_room::carom_core::{Aabb, Level, Vec2};
use carom_room::wire::{Command, Events, Place, Query, Reply, Request, Watch};
use carom_room::{Code, Join, Stage};

use crate::support::{Bed, small_box};

fn bed() -> Bed {
    Bed::open(Stage::from(Level::default()), |_| {}).unwrap()
}

#[test]
fn game_data_reaches_whoever_sees_the_body_and_is_saved_and_recorded() {
    let mut bed = bed();
    let (ada, backend) = (bed.player("ada"), bed.backend());
    let hero = bed.spawn(ada, &small_box(), Place::At(Vec2::ZERO.into())).unwrap();
    let set = |data: &[u8]| Command::SetData(vec![(hero.into(), data.to_vec().into())]);
    bed.command(backend, set(b"ada 100")).unwrap();
    assert_eq!(bed.command(ada, set(b"ada 999")).unwrap_err().code, Code::Forbidden);
    assert!(bed.command(backend, set(&[0; 257])).unwrap_err().message.contains("256"));
    bed.command(backend, Command::Save).unwrap();

    let bob = bed.player("bob");
    bed.spawn(bob, &small_box(), Place::At(Vec2::new(50.0, 0.0).into())).unwrap();
    let assert_seen = |bed: &mut Bed, who, data: &[u8]| {
        bed.run(2);
        assert_eq!(bed.client(who).link.mirror().unwrap().body(hero).unwrap().data(), data);
    };
    assert_seen(&mut bed, bob, b"ada 100");
    bed.command(backend, set(b"")).unwrap();
    assert_seen(&mut bed, bob, b"");
    bed.command(backend, Command::Restore).unwrap();
    assert_seen(&mut bed, ada, b"ada 100");
    let asked = bed.ask(ada, Request::Query(Query::Data(vec![hero.into()])));
    assert_eq!(asked, Ok(Reply::Data(vec!["ada 100".into()])));

    bed.command(backend, Command::Remove(vec![hero.into()])).unwrap();
    bed.run(2);
    let Ok(Reply::Added(heirs)) = bed.command(backend, Command::add([&small_box(), &small_box()])) else { panic!() };
    assert!(heirs.iter().any(|heir| heir.slot == hero.slot()));
    assert!(heirs.iter().all(|&heir| bed.room.world().data(heir.into()).unwrap().is_empty()));
    bed.assert_replays();
}

#[test]
fn one_who_watches_an_area_of_a_paused_room_sees_it_change_with_no_step() {
    let mut bed = bed();
    let watch =
        Watch { area: Some(Aabb::new([-99.0; 2], [99.0; 2]).into()), bodies: true, events: Events::Seen, hits: true };
    let (backend, onlooker) = (bed.backend(), bed.try_join(Join::spectator("main").watch(Some(watch))).unwrap());
    bed.ask(backend, Request::Pause(true)).unwrap();
    let Ok(Reply::Added(added)) = bed.command(backend, Command::add([&small_box()])) else { panic!() };
    bed.run(1);
    bed.command(backend, Command::Place(vec![(added[0], [30.0, 0.0])])).unwrap();
    bed.run(1);
    let seen = bed.client(onlooker).link.mirror().unwrap().body(added[0].into()).map(|body| body.confirmed().at.x);
    assert_eq!((seen, bed.room.world().tick()), (Some(30.0), 0));

    let batches = bed.client(onlooker).ticks.len();
    bed.run(5);
    assert_eq!(bed.client(onlooker).ticks.len(), batches);
    bed.command(backend, Command::Remove(added.clone())).unwrap();
    bed.run(1);
    assert!(!bed.sees(onlooker, added[0].into()));
}

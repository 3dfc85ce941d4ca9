//! Rooms from start to end, and what backends do in them.

use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use carom_client::wire::{
    self, Area, Command, Events, Filter, LevelSource, Presence, Query, Reply, Request, TileEdit, Watch, WorldSettings,
};
use carom_client::{Code, Event, Join, Place, Recipient, Stage};
use carom_core::{Level, Move, Vec2};
use carom_server::{Measure, Observer, SpawnPlace};

use crate::bed::{Bed, Counted, Heard, ROOM, ask, position, refusal, small_box, wait, yard};
use crate::link::Weather;

#[tokio::test(start_paused = true)]
async fn a_backend_meets_a_player_hands_it_a_body_and_hears_from_it() {
    let bed = Bed::with(1, |options| options.room.players.max_bodies = 0);
    let (backend, player) = (bed.backend().await, bed.join(Join::player(ROOM).name("ada")).await);
    assert_eq!(refusal(player.spawn(&small_box([0.0, 0.0]), Place::Any)).await, Code::Forbidden);
    let (mut told, mut heard) = (Heard::default(), Heard::default());
    told.take(&backend);
    let Some(Event::Member(ada)) = told.others.pop() else { panic!("{:?}", told.others) };
    assert_eq!((&*ada.name, ada.presence), ("ada", Presence::Here));

    let body = backend.add(&small_box([40.0, 30.0])).await.unwrap();
    backend.give(body, ada.member).await.unwrap();
    backend.send(Recipient::Member(ada.member), "go").await.unwrap();
    heard.listen(&player, 0.1).await;
    assert!(matches!(heard.others.last(), Some(Event::Message(message)) if message.data == "go"));
    player.move_by(body, Move::new([3.0, 0.0])).unwrap();
    assert_eq!(refusal(player.command(Command::Remove(vec![body.into()]))).await, Code::Forbidden);
    wait(0.1).await;
    assert_eq!(position(&backend, body).await.unwrap(), Vec2::new(43.0, 30.0));

    // What is sent before leaving still arrives.
    player.send(Recipient::Backends, "fire");
    player.leave().await.unwrap();
    told.listen(&backend, 0.1).await;
    let [.., Event::Message(fire), Event::Member(left)] = &told.others[..] else { panic!("{:?}", told.others) };
    assert!(fire.data == "fire" && fire.from == ada.member && fire.tick > 10);
    assert_eq!(left.presence, Presence::Gone);
    assert_eq!(refusal(position(&backend, body)).await, Code::StaleHandle);
}

#[tokio::test(start_paused = true)]
async fn a_paused_room_ticks_only_when_it_is_stepped() {
    let bed = Bed::with(1, |options| options.room.stepped = true);
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await);
    player.play(3, |_| [2.0, 0.0]).await;
    player.rest(20.0).await;
    assert_eq!(position(&backend, player.body).await.unwrap().x, 40.0);

    let report = backend.step().await.unwrap();
    assert_eq!((report.tick, report.moved[0].state.pose.at), (1, [46.0, 30.0]));
    player.rest(0.1).await;
    let last = player.heard.ticks.last().unwrap();
    assert_eq!((last.tick, last.applied, last.moved[0].at.x), (1, 3, 46.0));

    backend.request(Request::Pause(false)).await.unwrap();
    player.rest(1.0).await;
    backend.request(Request::Pause(true)).await.unwrap();
    let Ok(Reply::Stats(stats)) = backend.request(Request::Stats { since: 10 }).await else { panic!() };
    assert!(stats.paused && (48..=55).contains(&stats.ticks.len()), "{}", stats.ticks.len());
    assert_eq!((stats.bodies, stats.members.len(), stats.ticks[0].phases.len()), (1, 2, stats.phases.len()));
    assert!(stats.members.iter().all(|member| member.link.bytes_sent > 0 && member.link.round_trip_us > 0));
}

#[tokio::test(start_paused = true)]
async fn a_collecting_backend_misses_nothing_between_its_steps() {
    let bed = Bed::new();
    let backend = bed.backend().await;
    let body = backend.add(&small_box([40.0, 72.0])).await.unwrap();
    wait(0.1).await;
    backend.request(Request::Collect).await.unwrap();
    let mut counts = Vec::new();
    for places in [&[][..], &[[40.0, 30.0], [40.0, 72.0]], &[[160.0, 36.0], [40.0, 30.0]]] {
        for &at in places {
            backend.command(Command::Place(vec![(body.into(), at)])).await.unwrap();
            wait(0.1).await;
        }
        let report = backend.step().await.unwrap();
        counts.push([report.entered.len(), report.stayed.len(), report.exited.len()]);
    }
    assert_eq!(counts, [[1, 0, 0], [0, 1, 0], [1, 0, 2]]);
}

#[tokio::test(start_paused = true)]
async fn collected_reports_stay_balanced_across_a_restore() {
    let bed = Bed::with(1, |options| options.room.stepped = true);
    let backend = bed.join(Join::backend(ROOM).watch(None)).await;
    backend.request(Request::Collect).await.unwrap();
    let mut bodies = Vec::new();
    for x in [1000.0, 1004.0, 2000.0, 2004.0, 3000.0] {
        bodies.push(backend.add(&small_box([x, 0.0])).await.unwrap());
    }
    let pairs = |contacts: &[wire::Contact]| Vec::from_iter(contacts.iter().map(|contact| contact.pair()));
    let saved = pairs(&backend.step().await.unwrap().entered);
    backend.command(Command::Save).await.unwrap();

    // The first body changes partners, and the restore changes them back.
    backend.command(Command::Place(vec![(bodies[0].into(), [3004.0, 0.0])])).await.unwrap();
    let abandoned = pairs(&backend.step().await.unwrap().entered);
    assert_eq!((saved.len(), abandoned.len()), (2, 1));
    for _ in 0..2 {
        backend.command(Command::Restore).await.unwrap();
    }
    let report = backend.step().await.unwrap();
    assert_eq!(
        [&report.entered, &report.stayed, &report.exited].map(|list| pairs(list)),
        [&saved[..1], &saved[1..], &abandoned]
    );
}

#[tokio::test(start_paused = true)]
async fn collecting_straight_after_a_restore_or_load_enters_what_overlapped() {
    let bed = Bed::with(1, |options| options.room.stepped = true);
    for loads in [false, true] {
        let backend = bed.join(Join::backend(format!("room-{loads}")).watch(None)).await;
        // Two pairs, of which one parts and one stays.
        let mut bodies = Vec::new();
        for x in [1000.0, 1004.0, 2000.0, 2004.0] {
            bodies.push(backend.add(&small_box([x, 0.0])).await.unwrap());
        }
        let pairs = |contacts: &[wire::Contact]| Vec::from_iter(contacts.iter().map(|contact| contact.pair()));
        let open = pairs(&backend.step().await.unwrap().entered);
        assert_eq!(open.len(), 2);
        backend.command(Command::Save).await.unwrap();
        let Ok(Reply::Snapshot(snapshot)) = ask(&backend, Query::Snapshot).await else { panic!() };

        backend.command(if loads { Command::Load(snapshot) } else { Command::Restore }).await.unwrap();
        backend.request(Request::Collect).await.unwrap();
        backend.command(Command::Place(vec![(bodies[0].into(), [3000.0, 0.0])])).await.unwrap();
        let report = backend.step().await.unwrap();
        assert_eq!(
            [&report.entered, &report.stayed, &report.exited].map(|list| pairs(list)),
            [&open, &[][..], &open[..1]]
        );
        let report = backend.step().await.unwrap();
        assert_eq!(
            [&report.entered, &report.stayed, &report.exited].map(|list| pairs(list)),
            [&[][..], &open[1..], &[]]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_restore_resyncs_the_watchers() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await);
    backend.command(Command::Save).await.unwrap();
    backend.command(Command::SetTile(vec![TileEdit { cell: [2, 1], kind: 3 }])).await.unwrap();
    let later = backend.add(&small_box([50.0, 30.0])).await.unwrap();
    player.play(6, |_| [1.0, 0.0]).await;
    player.rest(1.0).await;
    assert_eq!(player.heard.touching.len(), 2);

    backend.command(Command::Restore).await.unwrap();
    player.rest(0.2).await;
    assert!(player.heard.touching.is_empty() && !player.sees(later));
    assert_eq!(player.client.view(|mirror, _| mirror.world().tile([2, 1])), Some(0));
    player.play(2, |_| [-1.0, 0.0]).await;
    player.rest(0.2).await;
    assert_eq!([player.predicted(), position(&backend, player.body).await.unwrap()], [Vec2::new(38.0, 30.0); 2]);
}

#[tokio::test(start_paused = true)]
async fn a_spectator_sees_the_area_that_it_watches() {
    let bed = Bed::new();
    let backend = bed.backend().await;
    let mut bodies = Vec::new();
    for x in [1000.0, 1004.0, 3000.0] {
        bodies.push(backend.add(&small_box([x, 0.0])).await.unwrap());
    }
    let (spectator, mut heard) = (bed.join(Join::spectator(ROOM)).await, Heard::default());
    for (x, seen, contacts) in [(1000.0, &bodies[..2], 1), (3000.0, &bodies[2..], 0)] {
        let area = Area { min: [x - 50.0, -50.0], max: [x + 50.0, 50.0] };
        let watch = Watch { area: Some(area), bodies: true, events: Events::Seen, hits: true };
        spectator.request(Request::Watch(watch)).await.unwrap();
        heard.listen(&spectator, 0.1).await;
        assert_eq!(
            spectator.view(|mirror, _| Vec::from_iter(mirror.bodies().map(|body| body.handle()))).unwrap(),
            seen
        );
        let Ok(Reply::Contacts(listed)) = spectator.request(Request::Contacts(area)).await else { panic!() };
        assert_eq!([heard.touching.len(), heard.ticks.last().unwrap().stayed.len(), listed.len()], [contacts; 3]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_rooms_name_picks_its_level_and_settings_and_idle_rooms_end() {
    let marker = wire::Marker { name: "Spawn".into(), class: String::new(), at: [7.0, 9.0], properties: Vec::new() };
    let void = Stage::new(Level::default(), wire::Labels { markers: vec![marker], ..Default::default() });
    let bed = Bed::with(1, |options| {
        options.levels = options.levels.clone().with("void", void);
        let slow = options.rooms.entry("void".into()).or_default();
        (slow.rate, slow.idle_seconds, slow.players.spawn_at) = (10, 5.0, vec![SpawnPlace::Markers]);
    });
    let (visitor, _resident) = (bed.join(Join::player("void/1")).await, bed.backend().await);
    let body = visitor.spawn(&small_box([0.0, 0.0]), Place::Any).await.unwrap();
    assert_eq!(position(&visitor, body).await.unwrap(), Vec2::new(7.0, 9.0));
    wait(1.0).await;
    let rooms = bed.server.rooms();
    let listed: Vec<_> =
        rooms.iter().map(|room| (&*room.name, &*room.level, (room.tick + 5) / 10, room.players)).collect();
    assert_eq!(listed, [("main", "default", 6, 0), ("void/1", "void", 1, 1)]);

    drop(visitor);
    for (seconds, rooms) in [(4.0, 2), (2.0, 1)] {
        wait(seconds).await;
        assert_eq!(bed.server.rooms().len(), rooms);
    }
}

#[tokio::test(start_paused = true)]
async fn a_private_room_takes_a_level_in_any_form_and_ends_with_its_backend() {
    let bed = Bed::new();
    let mut join = Join::private();
    join.mirror = true;
    let backend = bed.join(join).await;
    let stage = Stage::from(yard());
    for level in [
        LevelSource::Named(String::new()),
        LevelSource::Package(stage.to_package()),
        LevelSource::Plain(stage.describe().level),
    ] {
        let empty = LevelSource::Plain(Default::default());
        for (level, hits) in [(empty, false), (level, true)] {
            backend.request(Request::Setup { settings: WorldSettings::default(), level }).await.unwrap();
            assert_eq!(backend.ray([40.0, 30.0], [-50.0, 30.0], Filter::default()).await.unwrap().is_some(), hits);
        }
        assert_eq!(backend.view(|mirror, _| mirror.stage().level().hash()), Some(stage.level().hash()));
    }
    backend.leave().await.unwrap();
    wait(0.1).await;
    assert_eq!(bed.server.rooms(), []);
}

#[tokio::test(start_paused = true)]
async fn draining_warns_refuses_and_then_closes() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let meanwhile = async {
        player.play(60, |_| [1.0, 0.0]).await;
        assert_eq!(refusal(bed.try_join(Join::player(ROOM))).await, Code::Draining);
        player.rest(3.0).await;
    };
    tokio::join!(bed.server.drain(Duration::from_secs(2)), meanwhile);
    let [_, Event::Draining(within), Event::Closed(why)] = &player.heard.others[..] else {
        panic!("{:?}", player.heard.others)
    };
    assert_eq!((within.as_secs(), why.code, player.client.stats().moves_applied), (2, Code::Draining, 60));
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_only_its_own_room() {
    /// Rooms call their observer, so this is a way to make one panic.
    struct Tripwire(Arc<Counted>);
    impl Observer for Tripwire {
        fn observe(&self, measure: Measure) {
            assert!(measure != Measure::RequestRefused("bad_command"), "this panic is the test's own");
            self.0.observe(measure);
        }
    }
    let counted = Arc::new(Counted::default());
    let bed = Bed::with(1, |options| options.observer = Arc::new(Tripwire(counted.clone())));
    let mut bystander = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let doomed = bed.join(Join::backend("doomed")).await;
    assert_eq!(refusal(doomed.command(Command::Restore)).await, Code::RoomEnded);

    bystander.play(10, |_| [1.0, 0.0]).await;
    bystander.rest(0.2).await;
    assert_eq!((bystander.client.stats().moves_applied, counted.count(Measure::RoomPanicked)), (10, 1));
    bed.join(Join::backend("doomed")).await.step().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_watch_that_follows_a_setup_at_once_holds_in_the_new_world() {
    // The client must fetch the yard, and has had the empty level since it joined.
    for (level, is_yard) in [(LevelSource::Named(String::new()), true), (LevelSource::Plain(Default::default()), false)]
    {
        let bed = Bed::new();
        let watch = |bodies| Watch { area: None, bodies, events: Events::None, hits: false };
        let mut join = Join::private().watch(Some(watch(false)));
        join.mirror = true;
        let backend = bed.join(join).await;
        backend.request(Request::Setup { settings: WorldSettings::default(), level });
        backend.request(Request::Watch(watch(true))).await.unwrap();
        wait(0.1).await;
        let body = backend.add(&small_box([40.0, 30.0])).await.unwrap();
        backend.step().await.unwrap();
        wait(0.1).await;
        assert_eq!(backend.view(|mirror, _| mirror.body(body).is_some()), Some(true));
        let mirrored =
            backend.view(|mirror, _| (mirror.stage().hash(), mirror.stage().level().hash() == yard().hash()));
        assert_eq!(mirrored, Some((backend.welcome().unwrap().level, is_yard)));
    }
}

#[tokio::test(start_paused = true)]
async fn long_work_is_kept_off_the_threads_that_rooms_share() {
    /// The thread of the last tick or refusal.
    #[derive(Default)]
    struct Whereabouts(Mutex<Option<ThreadId>>);
    impl Observer for Whereabouts {
        fn observe(&self, measure: Measure) {
            if matches!(measure, Measure::Tick(_) | Measure::RequestRefused(_)) {
                *self.0.lock().unwrap() = Some(thread::current().id());
            }
        }
    }
    let seen = Arc::new(Whereabouts::default());
    let bed = Bed::with(1, |options| options.observer = seen.clone());
    let add = |count| Request::Command(Command::Add(vec![(&small_box([0.0, 0.0]).mask(0)).into(); count]));
    let large = Command::Remove(vec![Default::default(); 3000]);
    let cases = [
        vec![Request::Command(Command::Restore)],
        vec![Request::Command(large)],
        vec![add(70), add(70), add(70), Request::Step(Default::default())],
    ];
    for requests in cases {
        let backend = bed.join(Join::private()).await;
        let _ = requests.into_iter().map(|request| backend.request(request)).reduce(|_, last| last).unwrap().await;
        assert_ne!(seen.0.lock().unwrap().take().unwrap(), thread::current().id());
    }
}

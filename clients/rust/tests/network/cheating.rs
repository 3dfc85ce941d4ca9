//! What a player cannot do, even with a client that checks nothing.

use std::sync::Arc;
use std::time::Duration;

use carom_client::wire::{self, Attachment, Command, Filter, Query, Request, ServerMessage};
use carom_client::{Code, Event, Join, Place, Recipient, Role};
use carom_core::{BodyDef, Handle, Move, Pose, Response, Shape, Vec2};
use carom_server::SpawnPlace;
use carom_server::ops::{Claims, Keys};

use crate::bed::{Bed, Heard, ROOM, ask, position, refusal, small_box, wait};
use crate::link::Weather;
use crate::raw::Raw;

async fn refused_move(cheat: &mut Raw) -> Code {
    cheat
        .until(
            |message| if let ServerMessage::Batch(batch) = message { Some(batch.refused.first()?.code) } else { None },
        )
        .await
}

#[tokio::test(start_paused = true)]
async fn a_player_cannot_touch_anothers_body() {
    let bed = Bed::new();
    let victim = bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await;
    let (mut cheat, body) = (Raw::player(&bed).await, wire::Handle::from(victim.body));
    cheat.spawn(&small_box([60.0, 30.0])).await;

    cheat.send_moves(body, 1, &[[5.0, 0.0]]);
    assert_eq!(refused_move(&mut cheat).await, Code::Forbidden);
    let commands = [
        Command::Move(vec![(body, Move::new([5.0, 0.0]).into())]),
        Command::Remove(vec![body]),
        Command::SetShape(vec![(body, wire::Shape::Point)]),
        Command::SetUser(vec![(body, 7)]),
    ];
    for request in commands.map(Request::Command).into_iter().chain([Request::Give { body, to: 2 }]) {
        assert_eq!(refusal(cheat.ask(request)).await, Code::Forbidden);
    }
    assert_eq!(position(&victim.client, victim.body).await.unwrap(), Vec2::new(40.0, 30.0));
}

#[tokio::test(start_paused = true)]
async fn a_player_cannot_teleport() {
    let bed = Bed::with(1, |options| options.room.players.spawn_at = vec![SpawnPlace::Random]);
    let (player, def) = (bed.join(Join::player(ROOM)).await, small_box([0.0, 0.0]));
    assert_eq!(refusal(player.spawn(&def, Place::At([40.0, 30.0]))).await, Code::Forbidden);
    let body = player.spawn(&def, Place::Any).await.unwrap();
    let start = position(&player, body).await.unwrap();

    assert_eq!(refusal(player.command(Command::Place(vec![(body.into(), [900.0, 0.0])]))).await, Code::Forbidden);
    assert_eq!(refusal(player.command(Command::Restore)).await, Code::Forbidden);
    assert_eq!(refusal(player.spawn(&def, Place::Random)).await, Code::Forbidden);
    assert_eq!(position(&player, body).await.unwrap(), start);
    player.command(Command::Remove(vec![body.into()])).await.unwrap();
    assert_eq!(refusal(player.spawn(&def, Place::Random)).await, Code::Busy);
}

#[tokio::test(start_paused = true)]
async fn a_player_cannot_pass_a_wall() {
    let bed = Bed::new();
    let (backend, player) = (bed.backend().await, bed.join(Join::player(ROOM)).await);
    let (def, inside) = (small_box([0.0, 0.0]), || Place::At([24.0, 30.0]));
    let beside = Shape::polygon(&[[-40.0, 0.0], [-30.0, 0.0], [-30.0, 9.0]]).unwrap();
    let ghosts = [
        def.clone().response(Response::Pass),
        def.clone().response(Response::Solid),
        def.clone().mask(0),
        def.clone().layer(0),
        def.clone().layer(2),
        def.clone().response(Response::Walk).step_up(500.0),
        BodyDef::new(beside.clone(), Vec2::ZERO),
    ];
    for ghost in ghosts {
        assert_eq!(refusal(player.spawn(&ghost, inside())).await, Code::Forbidden, "{ghost:?}");
    }
    assert_eq!(refusal(player.spawn(&def, Place::At([8.0, 30.0]))).await, Code::Forbidden);

    let body = player.spawn(&def.clone().group(7), inside()).await.unwrap();
    for shape in [beside, Shape::rect(60.0, 4.0)] {
        assert_eq!(
            refusal(player.command(Command::SetShape(vec![(body.into(), (&shape).into())]))).await,
            Code::Forbidden
        );
    }
    assert_eq!(refusal(player.command(Command::SetFilter(vec![(body.into(), [1, 0])]))).await, Code::Forbidden);

    // Neither the level's wall nor a door of the group that it asked for lets it through.
    backend.add(&BodyDef::new(Shape::rect(2.0, 200.0), [60.0, 30.0]).response(Response::Solid).group(7)).await.unwrap();
    for (by, stop) in [(-290.0, 21.0), (290.0, 54.0), (-290.0, 21.0)] {
        player.move_by(body, Move::new([by, 0.0])).unwrap();
        wait(0.5).await;
        assert!((position(&backend, body).await.unwrap().x - stop).abs() < 0.06);
    }

    // A body attached beyond the wall can be neither spawned from nor set free.
    let beyond = Attachment { parent: body.into(), offset: Pose::from([-40.0, 0.0]).into() };
    let scout = player.spawn(&def, Place::Attached(beyond)).await.unwrap();
    assert_eq!(refusal(player.spawn(&def, Place::From(scout.into()))).await, Code::Forbidden);
    assert_eq!(refusal(player.command(Command::Detach(vec![scout.into()]))).await, Code::Forbidden);
    player.command(Command::Remove(vec![body.into()])).await.unwrap();
    assert_eq!(refusal(position(&backend, scout)).await, Code::StaleHandle);
}

#[tokio::test(start_paused = true)]
async fn a_player_cannot_beat_its_budget() {
    let bed = Bed::with(1, |options| options.room.players.speed = 120.0);
    let (backend, mut cheat) = (bed.backend().await, Raw::player(&bed).await);
    let state = cheat.spawn(&small_box([1000.0, 0.0])).await.state;
    for by in [[31.0, 0.0], [f32::NAN, 0.0], [f32::INFINITY, 0.0]] {
        cheat.send_moves(state.body, state.warps, &[by]);
        assert_eq!(refused_move(&mut cheat).await, Code::OutOfRange);
    }

    // It saves up for five seconds, and then sends far more than it may: in long moves, and in short ones.
    let mut start = 1000.0;
    for length in [30.0, 1.0] {
        wait(5.0).await;
        for _ in 0..if length > 1.0 { 1 } else { 10 } {
            cheat.send_moves(state.body, state.warps, &[[length, 0.0]; 15]);
        }
        wait(0.5).await;
        let gone = position(&backend, state.body.into()).await.unwrap().x - start;
        assert!((60.0..=120.0 * 0.5 + 30.0 + 2.0).contains(&gone), "it went {gone}");
        start += 450.0;
    }
}

#[tokio::test(start_paused = true)]
async fn a_player_cannot_see_beyond_its_range() {
    let bed = Bed::with(1, |options| options.room.players.range = 100.0);
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await);
    let near = backend.add(&small_box([1100.0, 0.0])).await.unwrap();
    let far = backend.add(&small_box([1106.0, 0.0])).await.unwrap();
    let everywhere = wire::Area { min: [-1e6; 2], max: [1e6; 2] };
    let greedy = wire::Watch { area: Some(everywhere), bodies: true, events: wire::Events::Seen, hits: true };
    player.client.request(Request::Watch(greedy)).await.unwrap();
    player.rest(0.3).await;
    assert_eq!((player.sees(near), player.sees(far), player.heard.enters()), (true, false, 0));

    let client = &player.client;
    assert!(client.ray([1010.0, 0.0], [1100.0, 0.0], Filter::default()).await.unwrap().is_some());
    assert_eq!(refusal(client.ray([1010.0, 0.0], [1101.0, 0.0], Filter::default())).await, Code::Forbidden);
    assert_eq!(refusal(client.overlap(&Shape::circle(101.0), [1000.0, 0.0], Filter::default())).await, Code::Forbidden);
    assert!(client.ray([1000.0, 0.0], [f32::NAN, 0.0], Filter::default()).await.is_err());
    let leap = Query::TryMove(player.body.into(), Move::new([200.0, 0.0]).into());
    for query in [Query::States(vec![far.into()]), Query::Bodies(None), Query::Snapshot, Query::Hash, leap] {
        assert_eq!(refusal(ask(client, query)).await, Code::Forbidden);
    }
    for request in [Request::Stats { since: 0 }, Request::Contacts(everywhere), Request::Collect] {
        assert_eq!(refusal(client.request(request)).await, Code::Forbidden);
    }

    // Their contact enters as it comes into sight, and exits as it goes out.
    for (step, enters, open) in [(1.0, 1, 1), (-5.0, 1, 0)] {
        player.play(10, |_| [step, 0.0]).await;
        player.rest(0.3).await;
        assert_eq!((player.sees(far), player.heard.enters(), player.heard.touching.len()), (open == 1, enters, open));
    }
}

#[tokio::test(start_paused = true)]
async fn a_player_hears_of_anothers_hit_only_on_what_it_can_see() {
    let bed = Bed::with(1, |options| options.room.players.range = 100.0);
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([400.0, 30.0]), Weather::CLEAR).await);
    let watch = wire::Watch { area: None, bodies: true, events: wire::Events::Seen, hits: true };
    player.client.request(Request::Watch(watch)).await.unwrap();
    // It runs into a body out of sight, one in sight, and the yard's wall.
    let mover = backend.add(&small_box([490.0, 30.0])).await.unwrap();
    let far = backend.add(&small_box([509.0, 30.0]).response(Response::Solid)).await.unwrap();
    let near = backend.add(&small_box([470.0, 30.0]).response(Response::Solid)).await.unwrap();
    for (from, by, told) in [(490.0, 20.0, None), (490.0, -20.0, Some(near)), (330.0, -20.0, Some(Handle::NONE))] {
        backend.command(Command::Place(vec![(mover.into(), [from, 30.0])])).await.unwrap();
        backend.command(Command::Move(vec![(mover.into(), Move::new([by, 0.0]).into())])).await.unwrap();
        player.rest(0.3).await;
        assert!((position(&backend, mover).await.unwrap().x - from).abs() < 11.0, "nothing blocked it");
        assert!(player.sees(mover) && !player.sees(far));
        let hits = player.heard.ticks.drain(..).flat_map(|tick| tick.hits);
        assert_eq!(Vec::from_iter(hits.map(|hit| hit.b.body)), told.as_slice());
    }
}

#[tokio::test(start_paused = true)]
async fn a_spectator_only_looks() {
    let bed = Bed::new();
    let (backend, spectator) = (bed.backend().await, bed.join(Join::spectator(ROOM)).await);
    let def = small_box([40.0, 30.0]);
    let body = backend.add(&def).await.unwrap();
    assert_eq!(position(&spectator, body).await.unwrap(), def.pose.at);
    assert!(spectator.overlap(&Shape::rect(2000.0, 2000.0), Vec2::ZERO, Filter::default()).await.is_ok());
    assert_eq!(refusal(spectator.overlap(&Shape::circle(1e6), Vec2::ZERO, Filter::default())).await, Code::TooLarge);
    assert_eq!(refusal(spectator.add(&def)).await, Code::Forbidden);
    assert_eq!(refusal(spectator.spawn(&def, Place::Any)).await, Code::Forbidden);
    assert_eq!(refusal(spectator.send(Recipient::Backends, "hello")).await, Code::Forbidden);
    assert_eq!(refusal(spectator.request(Request::Pause(true))).await, Code::Forbidden);
    assert_eq!(refusal(backend.give(body, spectator.welcome().unwrap().member)).await, Code::Forbidden);
}

fn guarded() -> (Bed, Arc<Keys>) {
    let keys = Arc::new(Keys::generate().unwrap());
    (Bed::with(1, |options| options.verifier = Some(keys.clone())), keys)
}

fn claims(room: &str, role: Role) -> Claims {
    Claims::new(room, role, Duration::from_secs(600))
}

#[tokio::test(start_paused = true)]
async fn only_a_good_token_opens_a_room() {
    let (bed, keys) = guarded();
    let mut expired = claims(ROOM, Role::Player);
    expired.exp -= 7200;
    let good = keys.mint(&claims(ROOM, Role::Player)).unwrap();
    let backends = keys.mint(&claims(ROOM, Role::Backend)).unwrap();
    let promoted = format!("{}.{}", backends.rsplit_once('.').unwrap().0, good.rsplit_once('.').unwrap().1);
    let refused = [
        Join::player(ROOM),
        Join::player(ROOM).token(keys.mint(&expired).unwrap()),
        Join::player(ROOM).token(Keys::generate().unwrap().mint(&claims(ROOM, Role::Player)).unwrap()),
        Join::player(ROOM).token(keys.mint(&claims("other", Role::Player)).unwrap()),
        Join::backend(ROOM).token(promoted),
        Join::backend(ROOM).token(&good),
        Join::spectator(ROOM).token(&good),
        Join::private().token(&backends),
    ];
    for (index, join) in refused.into_iter().enumerate() {
        assert_eq!(refusal(bed.try_join(join)).await, Code::Unauthorized, "attempt {index}");
    }
    assert_eq!(bed.server.rooms(), []);
    bed.join(Join::spectator(ROOM).token(backends)).await;
    bed.join(Join::private().token(keys.mint(&claims("*", Role::Backend)).unwrap())).await;

    // A resume key stands in for a token only if it is real, and only for the role that it was given to.
    let player = bed.join(Join::player(ROOM).token(good)).await;
    for (role, key) in [(Role::Player, [0; 16]), (Role::Backend, player.welcome().unwrap().resume)] {
        let hello = wire::Hello { resume: Some(key), ..crate::raw::hello(role) };
        let mut cheat = Raw::connect(&bed).await;
        cheat.write(&carom_proto::frame::framed(&wire::ClientMessage::Hello(hello))).await;
        assert_eq!(cheat.goodbye().await.code, Code::Expired);
    }
}

#[tokio::test(start_paused = true)]
async fn a_second_login_takes_over_the_players_body() {
    let (bed, keys) = guarded();
    let mut ada = claims(ROOM, Role::Player);
    ada.player = Some("ada".into());
    let first = bed.join(Join::player(ROOM).token(keys.mint(&ada).unwrap())).await;
    let body = first.spawn(&small_box([0.0, 0.0]), Place::At([40.0, 30.0])).await.unwrap();
    first.move_by(body, Move::new([1.0, 0.0])).unwrap();
    let impostor =
        bed.join(Join::player(ROOM).name("ada").token(keys.mint(&claims(ROOM, Role::Player)).unwrap())).await;
    assert!(!impostor.welcome().unwrap().resumed);
    wait(0.2).await;

    let second = bed.join(Join::player(ROOM).token(keys.mint(&ada).unwrap())).await;
    second.move_by(body, Move::new([1.0, 0.0])).unwrap();
    let mut heard = Heard::default();
    heard.listen(&first, 0.5).await;
    assert!(matches!(heard.others.last(), Some(Event::Closed(fault)) if fault.code == Code::Replaced));
    assert_eq!(position(&second, body).await.unwrap(), Vec2::new(42.0, 30.0));
}

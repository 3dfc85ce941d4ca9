//! Lost connections, new addresses and readers that stall. `Heard` checks throughout that events balance.

use carom_client::wire::{Area, Command, Events, Request, Switch, TileEdit, Watch};
use carom_client::{Code, Event};
use carom_core::{Handle, Move, StaticId, TileKind, Vec2};
use carom_server::Measure;

use crate::bed::{Bed, Player, position, refusal, small_box, wait};
use crate::link::Weather;

/// A player that touches two bodies, of which one is then swapped for another while `outage` lasts.
async fn through(outage: impl AsyncFnOnce(&mut Player)) -> (Bed, Player, [Handle; 3]) {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([100.0, 24.0]), Weather::DISTANT).await);
    let kept = backend.add(&small_box([104.0, 24.0])).await.unwrap();
    let removed = backend.add(&small_box([96.0, 24.0])).await.unwrap();
    backend.command(Command::SetTile(vec![TileEdit { cell: [1, 1], kind: TileKind::SOLID }])).await.unwrap();
    player.rest(1.0).await;
    assert_eq!(player.heard.touching.len(), 2);

    let meanwhile = async {
        wait(4.0).await;
        backend.command(Command::Remove(vec![removed.into()])).await.unwrap();
        let edits = [([1, 1], TileKind::EMPTY), ([2, 1], TileKind::HAZARD)].map(|(cell, kind)| TileEdit { cell, kind });
        backend.command(Command::SetTile(edits.into())).await.unwrap();
        backend.command(Command::Switch(vec![Switch { id: 0, on: false }])).await.unwrap();
        backend.add(&small_box([95.0, 24.0])).await.unwrap()
    };
    let ((), added) = tokio::join!(outage(&mut player), meanwhile);
    player.rest(12.0).await;

    let level = player.client.view(|mirror, _| {
        (mirror.world().tile_edits().collect::<Vec<_>>(), mirror.world().static_is_on(StaticId(0)).unwrap())
    });
    assert_eq!(level.unwrap(), (vec![([2, 1], TileKind::HAZARD)], false));
    (bed, player, [kept, removed, added])
}

fn assert_carried_on(player: &Player, [kept, removed, added]: [Handle; 3]) {
    assert_eq!([kept, removed, added].map(|body| player.sees(body)), [true, false, true]);
    assert_eq!((player.heard.enters(), player.heard.touching.len()), (3, 2));
}

#[tokio::test(start_paused = true)]
async fn a_lost_connection_resumes_with_its_body_and_its_moves() {
    let (_bed, player, bodies) = through(async |player| {
        player.play(10, |_| [0.0625, 0.0]).await;
        player.socket.set_weather(Weather::CUT);
        player.play(22, |_| [0.0625, 0.0]).await;
        player.rest(14.0).await;
        player.socket.set_weather(Weather::DISTANT);
    })
    .await;
    assert_carried_on(&player, bodies);
    assert!(matches!(&player.heard.others[1..], [Event::Reconnecting(_), Event::Joined { resumed: true, .. }]));
    assert_eq!(position(&player.client, player.body).await.unwrap(), Vec2::new(102.0, 24.0));
    let stats = player.client.stats();
    assert_eq!((stats.moves_applied, stats.corrections, stats.reconnects), (32, 0, 1));
}

#[tokio::test(start_paused = true)]
async fn a_new_address_keeps_the_connection() {
    let (_bed, player, bodies) = through(async |player| {
        player.play(16, |_| [0.0625, 0.0]).await;
        player.socket.move_to([198, 51, 100, 7]);
        player.play(16, |_| [0.0625, 0.0]).await;
        player.rest(5.0).await;
    })
    .await;
    assert_carried_on(&player, bodies);
    let stats = player.client.stats();
    assert_eq!((stats.moves_applied, stats.resyncs, stats.reconnects), (32, 0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_short_stall_is_mended_by_a_resync() {
    let (bed, player, bodies) = through(async |_| wait(8.0).await).await;
    assert_carried_on(&player, bodies);
    assert_eq!((player.client.stats().resyncs, player.client.stats().reconnects), (1, 0));
    assert_eq!(bed.counted.count(Measure::Resync), 1);
}

#[tokio::test(start_paused = true)]
async fn a_long_stall_is_closed_with_a_reason_and_resumes() {
    let (_bed, player, bodies) = through(async |player| {
        wait(25.0).await;
        assert_eq!(position(&player.client, player.body).await.unwrap_err().code, Code::Lagging);
    })
    .await;
    assert_carried_on(&player, bodies);
    let [_, Event::Reconnecting(why), Event::Joined { resumed: true, .. }] = &player.heard.others[..] else {
        panic!("{:?}", player.heard.others)
    };
    assert_eq!(why.code, Code::Lagging);
}

#[tokio::test(start_paused = true)]
async fn a_player_that_is_away_too_long_joins_afresh_and_its_contacts_end() {
    let bed = Bed::with(1, |options| options.room.absent_seconds = 2.0);
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([40.0, 72.0]), Weather::CLEAR).await);
    player.rest(0.5).await;
    assert_eq!(player.heard.touching.len(), 1);
    player.socket.set_weather(Weather::CUT);
    player.rest(16.0).await;
    assert_eq!(position(&backend, player.body).await.unwrap_err().code, Code::StaleHandle);

    player.socket.set_weather(Weather::CLEAR);
    player.rest(10.0).await;
    assert!(matches!(player.heard.others.last(), Some(Event::Joined { resumed: false, .. })));
    assert!(player.heard.touching.is_empty() && !player.sees(player.body));
}

#[tokio::test(start_paused = true)]
async fn a_client_gives_up_on_a_server_that_stays_away() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await;
    player.socket.set_weather(Weather::CUT);
    let unanswered = player.client.request(Request::Ping);
    player.rest(60.0).await;
    assert_eq!(unanswered.await.unwrap_err().code, Code::Disconnected);
    assert!(matches!(player.heard.others.last(), Some(Event::Closed(fault)) if fault.code == Code::Disconnected));
    assert_eq!(player.client.next().await, None);
}

#[tokio::test(start_paused = true)]
async fn a_reconnect_asks_for_the_last_watch_that_was_granted() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await);
    let neighbour = backend.add(&small_box([60.0, 30.0])).await.unwrap();
    let blind = Watch { area: None, bodies: false, events: Events::Own, hits: true };
    let backwards = Watch { area: Some(Area { min: [9.0; 2], max: [0.0; 2] }), bodies: true, ..blind };
    player.client.request(Request::Watch(blind)).await.unwrap();
    assert_eq!(refusal(player.client.request(Request::Watch(backwards))).await, Code::OutOfRange);

    for weather in [Weather::CUT, Weather::CLEAR] {
        player.socket.set_weather(weather);
        player.rest(12.0).await;
    }
    assert!(matches!(player.heard.others.last(), Some(Event::Joined { resumed: true, .. })));
    assert!(player.sees(player.body) && !player.sees(neighbour));
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_told_once_whatever_becomes_of_its_batch() {
    // The client is held back when the moves are refused; or their batch is lost; or only its acknowledgement is.
    for (stall, cut_after) in [(4.0, None), (0.0, Some(0.06)), (0.0, Some(0.2))] {
        let bed = Bed::new();
        let (backend, mut player) = (bed.backend().await, bed.player(&small_box([40.0, 30.0]), Weather::DISTANT).await);
        player.rest(0.5).await;
        wait(stall).await;
        backend.command(Command::Place(vec![(player.body.into(), [60.0, 30.0])])).await.unwrap();
        (0..3).for_each(|_| _ = player.client.move_by(player.body, Move::new([1.0, 0.0])).unwrap());
        wait(cut_after.unwrap_or(0.5)).await;
        if cut_after.is_some() {
            player.socket.set_weather(Weather::CUT);
            player.rest(12.0).await;
            player.socket.set_weather(Weather::DISTANT);
        }
        player.rest(10.0).await;

        let told = player.heard.ticks.iter().flat_map(|tick| &tick.refused);
        assert_eq!(Vec::from_iter(told.map(|refusal| refusal.number)), [1, 2, 3]);
        let stats = player.client.stats();
        assert_eq!((stats.moves_applied, stats.moves_refused, stats.resyncs), (0, 3, 1));
    }
}

//! Play over a link with a round trip of 150 ms, jitter, 10% loss, repeats and reordering.

use carom_client::wire::{Command, Filter};
use carom_client::{Join, Place, Tick};
use carom_core::{Move, Response, Settings, Shape, Vec2, World};

use crate::bed::{Bed, Heard, ROOM, TICK, position, small_box, wait, yard};
use crate::link::Weather;

/// Runs and jumps about the yard. No two moves are alike, so that a repeat or a swap would show.
fn antics(seed: u64, count: usize) -> Vec<[f32; 2]> {
    let mut random = fastrand::Rng::with_seed(seed);
    let heading = |frame: usize| [[1.0, 1.0], [1.0, -0.6], [-1.0, 1.0], [-1.0, -0.6]][frame / 45 % 4];
    (0..count).map(|frame| heading(frame).map(|part| part * (1.0 + 4.0 * random.f32()))).collect()
}

#[tokio::test(start_paused = true)]
async fn moves_apply_once_in_order_and_events_come_once_with_no_correction() {
    for (seed, response) in [(1, Response::Slide), (2, Response::Walk), (3, Response::Stop)] {
        let bed = Bed::with(seed, |_| {});
        let (def, moves) = (small_box([40.0, 30.0]).response(response).snap(4.0), antics(seed, 600));
        let (witness, mut seen) = (bed.join(Join::spectator(ROOM)).await, Heard::default());
        let mut player = bed.player(&def, Weather::DISTANT).await;
        player.socket.set_weather(Weather::FOUL);
        let play = async {
            player.play(moves.len(), |frame| moves[frame]).await;
            player.rest(4.0).await;
        };
        tokio::join!(play, seen.listen(&witness, 15.0));

        // Every place that the server had the body is one on the path of these moves made once each, in order.
        let mut world = World::new(yard(), Settings::default()).unwrap();
        let twin = world.add(&def).unwrap();
        let path = moves.iter().map(|&by| {
            world.move_by(twin, by).unwrap();
            world.step().moved()[0].at
        });
        let path: Vec<Vec2> = [def.pose.at].into_iter().chain(path).collect();
        let mut ahead = &path[..];
        for state in seen.ticks.iter().flat_map(|tick| &tick.moved) {
            ahead = &ahead[ahead.iter().position(|&at| at == state.at).expect("the body left its path")..];
        }
        assert_eq!(position(&witness, player.body).await.unwrap(), path[moves.len()]);
        assert_eq!(player.predicted(), path[moves.len()]);

        let events = |ticks: &[Tick]| -> Vec<_> {
            let eventful = ticks.iter().filter(|tick| tick.entered.len() + tick.exited.len() + tick.hits.len() > 0);
            eventful.map(|tick| (tick.tick, tick.entered.clone(), tick.exited.clone(), tick.hits.clone())).collect()
        };
        assert_eq!(events(&player.heard.ticks), events(&seen.ticks));
        assert!(player.heard.enters() >= 3 && events(&seen.ticks).len() > 50);
        assert!(player.heard.ticks.windows(2).all(|pair| pair[1].tick == pair[0].tick + 1));

        let stats = player.client.stats();
        assert_eq!((stats.moves_applied, stats.corrections, stats.resyncs, stats.reconnects), (600, 0, 0, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_move_never_overtakes_the_command_before_it() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([30.0, 40.0]), Weather::DISTANT).await;
    player.socket.set_weather(Weather::FOUL);
    for round in 0..20 {
        let size = if round % 2 == 0 { 4.0 } else { 10.0 };
        let reshaped =
            player.client.command(Command::SetShape(vec![(player.body.into(), (&Shape::rect(size, size)).into())]));
        player.client.move_by(player.body, Move::new([-30.0, 0.0])).unwrap();
        reshaped.await.unwrap();
        player.rest(1.5).await;
        let x = position(&player.client, player.body).await.unwrap().x;
        assert!((x - (16.0 + size / 2.0)).abs() < 0.06, "round {round} ended at {x}");
        player.client.move_by(player.body, Move::new([12.0, 0.0])).unwrap();
        player.rest(1.5).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_teleport_cancels_the_moves_in_flight() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([1000.0, 0.0]), Weather::DISTANT).await);
    player.play(30, |_| [1.0, 0.0]).await;
    backend.command(Command::Place(vec![(player.body.into(), [5000.0, 0.0])])).await.unwrap();
    player.rest(1.0).await;

    assert_eq!(position(&backend, player.body).await.unwrap(), player.predicted());
    assert_eq!(player.predicted(), Vec2::new(5000.0, 0.0));
    let stats = player.client.stats();
    assert!(stats.moves_refused >= 3);
    assert_eq!((stats.moves_applied + stats.moves_refused, stats.corrections), (30, 0));
}

#[tokio::test(start_paused = true)]
async fn a_wall_that_the_player_did_not_know_of_is_a_correction() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([1000.0, 0.0]), Weather::DISTANT).await);
    player.play(30, |_| [2.0, 0.0]).await;
    backend.add(&small_box([1066.0, 0.0]).response(Response::Solid)).await.unwrap();
    player.play(30, |_| [2.0, 0.0]).await;
    player.rest(1.0).await;

    assert!((player.predicted().x - 1056.0).abs() < 0.06);
    assert_eq!(position(&backend, player.body).await.unwrap(), player.predicted());
    assert!(player.client.stats().corrections > 0);
}

#[tokio::test(start_paused = true)]
async fn others_move_smoothly_and_a_shot_at_what_was_seen_hits() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([1000.0, 0.0]), Weather::DISTANT).await);
    let target = backend.add(&carom_core::BodyDef::new(Shape::circle(2.0), [500.0, 100.0])).await.unwrap();
    tokio::spawn(async move {
        loop {
            backend.command(Command::Move(vec![(target.into(), Move::new([4.0, 0.0]).into())]));
            backend.step().await.unwrap();
        }
    });
    player.rest(1.0).await;

    let mut drawn = Vec::new();
    for _ in 0..60 {
        tokio::time::sleep(TICK / 2).await;
        drawn.push(player.client.view(|mirror, time| mirror.body(target).unwrap().pose(time).at.x).unwrap());
    }
    assert!(drawn.windows(2).all(|pair| (1.5..2.7).contains(&(pair[1] - pair[0]))), "{drawn:?}");

    let shoot = |filter| player.client.ray([drawn[59], 50.0], [drawn[59], 150.0], filter);
    let (then, now) = (shoot(player.client.as_seen()), shoot(Filter::default()));
    let too_late = shoot(Filter { time: Some(player.client.view_time() - 30.0), ..Filter::default() });
    let hit = then.await.unwrap().unwrap();
    assert_eq!(hit.b.as_body(), Some(target));
    assert!((hit.point.y - 98.0).abs() < 0.01);
    assert_eq!(now.await.unwrap(), None);
    assert_eq!(too_late.await.unwrap_err().code, carom_client::Code::TooOld);
}

#[tokio::test(start_paused = true)]
async fn mirrors_converge_on_more_bodies_than_fit_a_tick() {
    let bed = Bed::new();
    let (backend, mut player) = (bed.backend().await, bed.player(&small_box([1000.0, 0.0]), Weather::DISTANT).await);
    let feet = carom_client::wire::Attachment {
        parent: player.body.into(),
        offset: carom_core::Pose::from([0.0, 6.0]).into(),
    };
    let feet =
        player.client.spawn(&carom_core::BodyDef::new(Shape::Point, Vec2::ZERO), Place::Attached(feet)).await.unwrap();
    player.socket.set_weather(Weather::FOUL);
    let mut crowd = Vec::new();
    for index in 0..180 {
        crowd.push(
            backend.add(&small_box([700.0 + 3.0 * index as f32, 20.0 * (index % 9) as f32 + 50.0])).await.unwrap(),
        );
    }
    for _ in 0..30 {
        backend.command(Command::Move(crowd.iter().map(|&body| (body.into(), Move::new([1.0, 0.5]).into())).collect()));
        backend.step().await.unwrap();
        player.play(1, |_| [1.0, 0.0]).await;
    }
    let drawn = |body| player.client.view(|mirror, time| mirror.body(body).unwrap().pose(time).at).unwrap();
    assert_eq!(drawn(feet), Vec2::new(1030.0, 6.0));
    player.rest(8.0).await;
    player.socket.set_weather(Weather::CLEAR);
    wait(0.5).await;
    for body in crowd {
        let mirrored = player.client.view(|mirror, time| mirror.body(body).unwrap().pose(time).at).unwrap();
        assert_eq!(mirrored, position(&backend, body).await.unwrap());
    }
}

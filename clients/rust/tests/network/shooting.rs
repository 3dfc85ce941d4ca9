//! Bullets with lag compensation, and seeing from another's body.

use carom_client::wire::{Command, Request, Shot};
use carom_client::{Code, Join, Place};
use carom_core::{BodyDef, Move, Response, Shape, Vec2};

use crate::bed::{Bed, Heard, ROOM, position, refusal, small_box};
use crate::link::Weather;

const TARGETS: u32 = 2;

fn bullet() -> BodyDef {
    BodyDef::new(Shape::circle(1.0), [0.0, 0.0]).response(Response::Stop).stop_at(TARGETS)
}

#[tokio::test(start_paused = true)]
async fn bullets_hit_a_strafing_target_where_it_is_drawn() {
    // The nearer one is met while catching up, and the further one afterwards.
    for range in [60.0, 400.0] {
        let bed = Bed::new();
        let backend = bed.backend().await;
        let mut player = bed.player(&small_box([1000.0, 0.0]), Weather::DISTANT).await;
        player.socket.set_weather(Weather::LOSSY);
        let target = backend.add(&small_box([1000.0, range]).layer(TARGETS)).await.unwrap();
        let mut hits = 0;
        for round in 0..20 {
            let strafe = Vec2::new(if round % 2 == 0 { 3.0 } else { -3.0 }, 0.0);
            let run = async {
                for _ in 0..70 {
                    backend.command(Command::Move(vec![(target.into(), Move::new(strafe).into())]));
                    backend.step().await.unwrap();
                }
            };
            let shoot = async {
                player.rest(0.55).await;
                let drawn = player.client.view(|mirror, time| mirror.body(target).unwrap().pose(time).at).unwrap();
                let ticks = (drawn - Vec2::new(1000.0, 0.0)).length() / 16.0;
                let aim = drawn + strafe * ticks - Vec2::new(1000.0, 0.0);
                player.client.fire(&bullet(), player.body, aim * (60.0 / ticks)).await
            };
            let fired = tokio::join!(run, shoot).1.unwrap();
            player.rest(0.3).await;
            let all = player.heard.ticks.iter().flat_map(|tick| &tick.hits);
            hits += all.filter(|hit| hit.a == fired && hit.b.as_body() == Some(target)).count();
            player.client.command(Command::Remove(vec![fired.into()])).await.unwrap();
        }
        assert!((19..=20).contains(&hits), "{hits} hits at a range of {range}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_bullet_catches_up_only_as_far_as_a_wall_and_is_no_way_to_travel() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([260.0, 24.0]), Weather::DISTANT).await;
    player.rest(1.0).await;
    let fired = player.client.fire(&bullet(), player.body, [1200.0, 0.0]).await.unwrap();
    player.rest(0.5).await;
    player.client.move_by(fired, Move::new([-20.0, 0.0])).unwrap();
    player.rest(0.5).await;
    assert!((position(&player.client, fired).await.unwrap().x - 303.0).abs() < 0.1);
    assert_eq!(player.heard.ticks.iter().flat_map(|tick| &tick.hits).count(), 1);

    let client = &player.client;
    assert_eq!(refusal(client.spawn(&small_box([0.0, 0.0]), Place::From(fired.into()))).await, Code::Forbidden);
    assert_eq!(refusal(client.fire(&bullet(), player.body, [1300.0, 0.0])).await, Code::OutOfRange);
    let old = Shot { def: (&bullet()).into(), from: player.body.into(), velocity: [1.0, 0.0], time: 1.0 };
    assert_eq!(refusal(client.request(Request::Fire(old))).await, Code::TooOld);
}

#[tokio::test(start_paused = true)]
async fn a_player_with_no_body_sees_from_those_that_it_is_given() {
    let bed = Bed::with(1, |options| options.room.players.max_bodies = 0);
    let (backend, player, mut heard) = (bed.backend().await, bed.join(Join::player(ROOM)).await, Heard::default());
    let mut bodies = Vec::new();
    for x in [1000.0, 1300.0, 3000.0] {
        bodies.push(backend.add(&small_box([x, 0.0])).await.unwrap());
    }
    let member = player.welcome().unwrap().member;
    for (from, seen) in [(&bodies[..1], &bodies[..2]), (&bodies[2..], &bodies[2..]), (&[][..], &[][..])] {
        backend.see_from(member, from).await.unwrap();
        heard.listen(&player, 0.2).await;
        assert_eq!(player.view(|mirror, _| Vec::from_iter(mirror.bodies().map(|body| body.handle()))).unwrap(), seen);
        assert_eq!(position(&player, bodies[1]).await.is_ok(), seen.contains(&bodies[1]));
    }
    assert_eq!(refusal(player.see_from(member, &bodies)).await, Code::Forbidden);
    assert_eq!(refusal(backend.see_from(member, &[bodies[0]; 65])).await, Code::TooLarge);
}

//! The fall rule, at 120 ms with 3% loss.

use std::time::Duration;

use carom_client::wire::Command;
use carom_client::{Client, Code, Place, Stage};
use carom_core::{BodyDef, Handle, Level, Move, Response, Shape, TileGrid, TileKind, Waypoint};
use carom_server::Levels;

use crate::bed::{Bed, Player, position, refusal};
use crate::link::Weather;

const GRAVITY: f32 = 1200.0;
const JUMP: f32 = 360.0;
const MAX_FALL: f32 = 500.0;
/// Where a hero stands on the floor, and the most that the rule lets it rise: the jump's 54, and the allowance for frames.
const FLOOR: f32 = 633.0;
const APEX: f32 = 60.2;

/// A high hall with a wall at x = 16, a ladder of hazard tiles at x = 320, and a hill from x = 480.
fn hall(wall_jumps: bool, air_jumps: u32, seed: u64) -> Bed {
    let mut rows = vec![format!("#{}^{}#", ".".repeat(19), ".".repeat(38)); 38];
    rows.push(format!("#{}^{}/##\\{}#", ".".repeat(19), ".".repeat(10), ".".repeat(24)));
    rows.push(format!("#{}^{}/####\\{}#", ".".repeat(19), ".".repeat(9), ".".repeat(23)));
    rows.push("#".repeat(60));
    let rows: Vec<_> = rows.iter().map(String::as_str).collect();
    let level = Level::from(TileGrid::from_rows(&rows, [16.0, 16.0], [0.0, 0.0]).unwrap());
    Bed::with(seed, |options| {
        options.levels = Levels::new(Stage::from(level));
        let rule = &mut options.room.players.fall;
        (rule.gravity, rule.jump_speed, rule.max_speed) = (GRAVITY, JUMP, MAX_FALL);
        (rule.wall_jumps, rule.air_jumps, rule.climbable) = (wall_jumps, air_jumps, vec!["hazard".into()]);
    })
}

fn hero(x: f32) -> BodyDef {
    BodyDef::new(Shape::rect(12.0, 14.0), [x, FLOOR]).response(Response::Walk).snap(4.0)
}

async fn join(bed: &Bed, def: &BodyDef) -> Player {
    let mut player = bed.player(def, Weather { loss: 0.0, ..Weather::LOSSY }).await;
    player.socket.set_weather(Weather::LOSSY);
    player.rest(0.5).await;
    player
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stunt {
    Hop,
    Lift,
    Ladder,
    WallJump,
    AirJump,
    Spring,
}

/// Plays a stunt with a controller that keeps to the rule's numbers. Gives the highest that it got.
async fn perform(player: &mut Player, stunt: Stunt, fps: u32) -> f32 {
    let (dt, mut clock) = (1.0 / fps as f32, tokio::time::interval(Duration::from_secs(1) / fps));
    let (mut speed, mut highest, mut has_air_jump) =
        (if stunt == Stunt::Spring { -800.0 } else { -JUMP }, 0.0f32, true);
    for frame in 0..3 * fps {
        clock.tick().await;
        player.heard.take(&player.client);
        let triggers = player.client.view(|mirror, _| mirror.triggers(player.body)).unwrap();
        let is_early = frame < 2 * fps;
        if is_early && stunt == Stunt::Ladder && triggers.iter().any(|on| on.b.as_tile() == Some(TileKind::HAZARD)) {
            speed = -100.0;
        }
        let run = match stunt {
            Stunt::Hop => 100.0,
            Stunt::WallJump if is_early => -100.0,
            Stunt::Ladder if !is_early => 100.0,
            _ => 0.0,
        };
        let state = player.client.move_by(player.body, Move::new([run * dt, speed * dt])).unwrap();
        highest = highest.max(FLOOR - state.at.y);
        speed = (speed + GRAVITY * dt).min(MAX_FALL);
        let is_on_a_wall = stunt == Stunt::WallJump && state.flags.wall();
        if state.flags.grounded() && speed > 0.0 {
            (speed, has_air_jump) = (-JUMP, true);
        } else if speed > 0.0 && (is_on_a_wall || (stunt == Stunt::AirJump && std::mem::take(&mut has_air_jump))) {
            speed = -JUMP;
        }
    }
    highest
}

#[tokio::test(start_paused = true)]
async fn an_honest_controller_needs_no_correction() {
    use Stunt::*;
    let stunts = [
        (Hop, 400.0, 80.0),
        (Lift, 150.0, 120.0),
        (Ladder, 328.0, 190.0),
        (WallJump, 22.0, 250.0),
        (AirJump, 150.0, 105.0),
        (Spring, 150.0, 260.0),
    ];
    for ((stunt, x, least), fps) in stunts.into_iter().flat_map(|stunt| [30, 60, 144].map(|fps| (stunt, fps))) {
        let bed = hall(stunt == WallJump, (stunt == AirJump).into(), fps.into());
        let backend = bed.backend().await;
        let mut player = join(&bed, &hero(x)).await;
        if stunt == Lift {
            let lift = BodyDef::new(Shape::rect(60.0, 8.0), [x, FLOOR + 12.0]).response(Response::Solid);
            let lift = backend.add(&lift).await.unwrap();
            backend.set_path(lift, &[Waypoint::new([x, 100.0], 540)], false).await.unwrap();
            player.play(40, |_| [0.0, 1.0]).await;
        } else if stunt == Spring {
            backend.launch(player.body, 800.0).await.unwrap();
            // A game would tell the player in a message, which travels with this.
            player.heard.ticks.clear();
            while player.heard.ticks.iter().all(|tick| tick.appeared.is_empty()) {
                player.rest(0.05).await;
            }
        }
        let (before, late_before) = (player.client.stats().corrections, bed.counted.late_ticks());
        let highest = perform(&mut player, stunt, fps).await;
        let corrections = player.client.stats().corrections - before;
        let excused = if stunt == Lift { 2 * (bed.counted.late_ticks() - late_before) } else { 0 };
        assert!(
            highest > least && corrections <= excused,
            "{stunt:?} at {fps} fps: {corrections} corrections, {highest} high"
        );
    }
}

/// How high the server has a body in each of the next ticks.
async fn heights(backend: &Client, body: Handle, ticks: usize) -> Vec<f32> {
    let mut heights = Vec::new();
    while heights.len() < ticks {
        backend.step().await.unwrap();
        heights.push(FLOOR - position(backend, body).await.unwrap().y);
    }
    heights
}

#[tokio::test(start_paused = true)]
async fn flying_hovering_withholding_and_bunching_stay_under_the_arc() {
    type MovesInFrame = fn(usize) -> Vec<[f32; 2]>;
    let cheats: [(&str, MovesInFrame); 5] = [
        ("fly", |_| vec![[0.0, -8.0]]),
        ("hover", |frame| vec![[0.5, if frame < 8 { -6.0 } else { 0.0 }]]),
        ("withhold", |frame| vec![[0.0, -6.0]; usize::from(frame < 8)]),
        ("bunch", |frame| vec![[0.0, -9.0]; if frame % 30 == 0 { 30 } else { 0 }]),
        ("bounce", |frame| if frame % 20 == 0 { vec![[0.0, 100.0], [0.0, -190.0]] } else { Vec::new() }),
    ];
    for (name, cheat) in cheats {
        let bed = hall(false, 0, 1);
        let (backend, mut player) = (bed.backend().await, join(&bed, &hero(100.0)).await);
        let body = player.body;
        let play = async {
            for frame in 0..150 {
                player.heard.take(&player.client);
                for by in cheat(frame) {
                    let predicted = player.client.move_by(body, by.into()).unwrap();
                    assert!(FLOOR - predicted.at.y < APEX, "{name}: {predicted:?}");
                }
                tokio::time::sleep(crate::bed::TICK).await;
            }
        };
        let heights = tokio::join!(play, heights(&backend, body, 150)).1;
        let longest_flight = heights.split(|&height| height < 0.1).map(<[f32]>::len).max().unwrap();
        let highest = heights.iter().fold(0.0f32, |a, &b| a.max(b));
        // A jump takes 38 ticks, and the grace is 9. One that bounces does touch the floor, within a tick.
        assert!((40.0..APEX).contains(&highest) && (longest_flight <= 48 || name == "bounce"), "{name}: {heights:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn spawning_gains_no_height_and_only_bullets_and_the_exempt_fly() {
    let bed = hall(false, 0, 1);
    let (backend, mut player) = (bed.backend().await, join(&bed, &hero(100.0)).await);
    for _ in 0..6 {
        player.play(6, |_| [0.0, -12.0]).await;
        let next = player.client.spawn(&hero(0.0), Place::From(player.body.into())).await.unwrap();
        player.client.command(Command::Remove(vec![std::mem::replace(&mut player.body, next).into()]));
        assert!(heights(&backend, next, 1).await[0] < APEX);
    }

    let stop = hero(0.0).response(Response::Stop);
    let bullet = player.client.spawn(&stop, Place::From(player.body.into())).await.unwrap();
    backend.exempt(player.body, true).await.unwrap();
    player.rest(0.5).await;
    player.client.move_by(bullet, Move::new([0.0, -200.0])).unwrap();
    player.play(40, |_| [0.0, -5.0]).await;
    player.rest(1.5).await;
    for body in [bullet, player.body] {
        assert!(heights(&backend, body, 1).await[0] > 199.0);
    }
    assert_eq!(refusal(player.client.spawn(&hero(0.0), Place::From(bullet.into()))).await, Code::Forbidden);
    assert_eq!(refusal(player.client.exempt(bullet, true)).await, Code::Forbidden);

    backend.exempt(player.body, false).await.unwrap();
    player.rest(2.0).await;
    assert_eq!((player.predicted().y, heights(&backend, player.body, 1).await[0]), (FLOOR, 0.0));
}

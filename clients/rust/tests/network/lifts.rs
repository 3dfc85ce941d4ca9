//! Prediction and drawing among moving solids, at 120 ms with 3% loss, and at several frame rates.

use std::time::Duration;

use carom_client::wire::Command;
use carom_client::{Client, Join};
use carom_core::{BodyDef, BodyState, Handle, Move, Pose, Response, Shape, TileKind, Vec2, Waypoint};

use crate::bed::{Bed, Player, ROOM, position, small_box};
use crate::link::Weather;

const FRAME_RATES: [u32; 3] = [30, 60, 144];
/// In open country, with its top at y = 0.
const LIFT_AT: [f32; 2] = [2000.0, 4.0];

fn solid(size: [f32; 2], at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(size[0], size[1]), at).response(Response::Solid)
}

fn lift() -> BodyDef {
    solid([240.0, 8.0], LIFT_AT)
}

fn hero(at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(12.0, 14.0), at).response(Response::Walk).snap(4.0)
}

fn there_and_back(from: [f32; 2], by: [f32; 2], ticks: u32) -> Vec<Waypoint> {
    vec![Waypoint::new([from[0] + by[0], from[1] + by[1]], ticks), Waypoint::new(from, ticks)]
}

/// What one frame showed.
#[derive(Clone, Copy, Debug)]
struct Frame {
    predicted: BodyState,
    hero: Vec2,
    solid: Pose,
}

impl Frame {
    /// Where the hero is drawn in the frame of the solid as drawn.
    fn on_solid(&self) -> Vec2 {
        Pose::new(Vec2::ZERO, -self.solid.angle).apply(self.hero - self.solid.at)
    }
}

/// A platformer's loop, with gravity.
struct Game {
    player: Player,
    solid: Handle,
    fps: u32,
    falling_speed: f32,
}

impl Game {
    async fn join(bed: &Bed, def: &BodyDef, solid: Handle, fps: u32) -> Self {
        let mut player = bed.player(def, Weather { loss: 0.0, ..Weather::LOSSY }).await;
        player.socket.set_weather(Weather::LOSSY);
        player.rest(0.3).await;
        Self { player, solid, fps, falling_speed: 0.0 }
    }

    /// `input` gives, for the seconds played, the walking speed and whether to jump.
    async fn play(&mut self, seconds: f32, input: impl Fn(f32) -> (f32, bool)) -> Vec<Frame> {
        let (dt, mut frames) = (1.0 / self.fps as f32, Vec::new());
        let mut clock = tokio::time::interval(Duration::from_secs(1) / self.fps);
        clock.tick().await;
        for frame in 0..(seconds * self.fps as f32) as u32 {
            clock.tick().await;
            let Player { client, body, heard, .. } = &mut self.player;
            heard.take(client);
            let (speed, jumps) = input(frame as f32 * dt);
            self.falling_speed =
                if jumps && self.falling_speed == 0.0 { -330.0 } else { self.falling_speed + 1200.0 * dt };
            let predicted = client.move_by(*body, Move::new([speed * dt, self.falling_speed * dt])).unwrap();
            if predicted.flags.grounded() && self.falling_speed > 0.0 {
                self.falling_speed = 0.0;
            }
            let [hero, solid] = drawn(client, [*body, self.solid]);
            frames.push(Frame { predicted, hero: hero.at, solid });
        }
        frames
    }

    /// Every packet is lost for so many seconds, and then the link has time to recover.
    async fn stand_through_outage(&mut self, seconds: f32) -> Vec<Frame> {
        self.player.socket.set_weather(Weather::CUT);
        let cut_off = self.play(seconds, stand).await;
        self.player.socket.set_weather(Weather::LOSSY);
        [cut_off, self.play(3.0, stand).await].concat()
    }
}

fn drawn(client: &Client, bodies: [Handle; 2]) -> [Pose; 2] {
    client.view(|mirror, time| bodies.map(|body| mirror.body(body).unwrap().pose(time))).unwrap()
}

fn stand(_: f32) -> (f32, bool) {
    (0.0, false)
}

fn pace(seconds: f32) -> (f32, bool) {
    (if seconds.fract() < 0.5 { 60.0 } else { -60.0 }, false)
}

/// The most by which anything drawn went further in a frame than `speed`, in units a second, explains.
fn largest_jump(places: impl Iterator<Item = Vec2>, speed: f32, fps: u32) -> f32 {
    let places: Vec<_> = places.collect();
    places.windows(2).map(|pair| (pair[1] - pair[0]).length() - speed / fps as f32).fold(0.0, f32::max)
}

/// Has a backend move a solid by a sine, of at most two units a tick.
fn sway(backend: Client, solid: Handle, way: Vec2) {
    tokio::spawn(async move {
        for tick in 0.. {
            let by = way * (2.0 * (tick as f32 / 40.0).sin());
            backend.command(Command::Move(vec![(solid.into(), Move::new(by).into())]));
            backend.step().await.unwrap();
        }
    });
}

#[tokio::test(start_paused = true)]
async fn standing_walking_and_jumping_on_paths_need_no_correction() {
    let tilt = [15.0, -15.0].map(|angle| Waypoint::new(LIFT_AT, 60).angle(angle)).to_vec();
    let lifts = [
        ("rising", lift(), there_and_back(LIFT_AT, [0.0, -120.0], 60)),
        ("one-way", lift().one_way(true), there_and_back(LIFT_AT, [0.0, -120.0], 60)),
        ("sideways", lift(), there_and_back(LIFT_AT, [80.0, 0.0], 40)),
        ("turning", lift(), tilt),
    ];
    for (seed, ((name, def, path), fps)) in (1..).zip(lifts.iter().flat_map(|lift| FRAME_RATES.map(|fps| (lift, fps))))
    {
        let bed = Bed::with(seed, |_| {});
        let backend = bed.backend().await;
        let solid = backend.add(def).await.unwrap();
        let mut game = Game::join(&bed, &hero([2010.0, -7.0]), solid, fps).await;
        backend.set_path(solid, path, true).await.unwrap();
        game.play(1.0, stand).await;
        let (before, late_before) = (game.player.client.stats().corrections, bed.counted.late_ticks());

        let riding = [game.play(1.0, stand).await, game.play(2.0, pace).await].concat();
        for frame in &riding {
            let gap = -frame.on_solid().y - 11.0 - 6.0 * frame.solid.angle.to_radians().sin().abs();
            assert!(frame.predicted.flags.grounded() && gap.abs() < 0.5, "{name} at {fps} fps: {frame:?}");
        }
        let jump = largest_jump(riding.iter().map(|frame| frame.solid.at), 120.0, fps);
        let still = riding.windows(2).filter(|pair| pair[0].solid == pair[1].solid).count();
        assert!(jump < 0.5 && still <= 1, "{name} at {fps} fps: a jump of {jump}, and {still} still frames");

        let jumping = game.play(2.0, |seconds| (pace(seconds).0, seconds < 1.2)).await;
        assert!(
            jumping.iter().any(|frame| frame.on_solid().y < -30.0)
                && jumping.last().unwrap().predicted.flags.grounded()
        );
        let corrections = game.player.client.stats().corrections - before;
        let late = bed.counted.late_ticks() - late_before;
        assert!(late <= 2 && corrections <= 2 * late, "{name} at {fps} fps: {corrections} corrections, {late} late");
    }
}

#[tokio::test(start_paused = true)]
async fn a_door_on_a_path_pushes_with_no_correction_and_nobody_sees_it_overlap() {
    for fps in FRAME_RATES {
        let bed = Bed::with(fps.into(), |_| {});
        let backend = bed.backend().await;
        backend.add(&solid([900.0, 8.0], LIFT_AT)).await.unwrap();
        let door = backend.add(&solid([8.0, 40.0], [1850.0, -21.0])).await.unwrap();
        let mut game = Game::join(&bed, &hero([2000.0, -7.0]), door, fps).await;
        let witness = Game::join(&bed, &hero([1800.0, -7.0]), door, fps).await.player.client;
        backend.set_path(door, &[Waypoint::new([2150.0, -21.0], 150)], false).await.unwrap();

        let body = game.player.body;
        let (frames, seen) = tokio::join!(game.play(3.0, stand), watch(&witness, [body, door], 3.0, fps));
        for frame in frames.iter().chain(&seen) {
            assert!(frame.on_solid().x > 9.0, "at {fps} fps: {frame:?}");
        }
        assert!((frames.last().unwrap().hero.x - 2160.0).abs() < 0.1);
        assert!(largest_jump(frames.iter().map(|frame| frame.hero), 120.0, fps) < 1.0);
        assert!(largest_jump(seen.iter().map(|frame| frame.hero), 120.0, fps) < 2.0);
        assert!(game.player.client.stats().corrections <= bed.counted.late_ticks());
    }
}

/// What another client draws of a hero and a solid.
async fn watch(client: &Client, bodies: [Handle; 2], seconds: f32, fps: u32) -> Vec<Frame> {
    let (mut clock, mut frames) = (tokio::time::interval(Duration::from_secs(1) / fps), Vec::new());
    for _ in 0..(seconds * fps as f32) as u32 {
        clock.tick().await;
        while client.poll().is_some() {}
        let [hero, solid] = drawn(client, bodies);
        frames.push(Frame { predicted: BodyState::default(), hero: hero.at, solid });
    }
    frames
}

#[tokio::test(start_paused = true)]
async fn a_rider_keeps_its_place_on_a_solid_that_a_backend_moves() {
    for (way, fps) in [[0.0, -1.0], [1.0, 0.0]].into_iter().flat_map(|way| FRAME_RATES.map(|fps| (way, fps))) {
        let bed = Bed::with(fps.into(), |_| {});
        let backend = bed.backend().await;
        let solid = backend.add(&lift()).await.unwrap();
        let mut game = Game::join(&bed, &hero([2010.0, -7.0]), solid, fps).await;
        let neighbour = Game::join(&bed, &hero([1950.0, -7.0]), solid, fps).await.player.client;
        let spectator = bed.join(Join::spectator(ROOM)).await;
        sway(backend, solid, way.into());

        let bodies = [game.player.body, solid];
        let (own, near, far) = tokio::join!(
            game.play(4.0, stand),
            watch(&neighbour, bodies, 4.0, fps),
            watch(&spectator, bodies, 4.0, fps)
        );
        assert!(own.iter().all(|frame| frame.predicted.flags.grounded()));
        for (viewer, frames) in [("own", own), ("near", near), ("far", far)] {
            let slip =
                frames.iter().map(|frame| (frame.on_solid() - Vec2::new(10.0, -11.0)).length()).fold(0.0, f32::max);
            let jump = largest_jump(frames.iter().map(|frame| frame.solid.at), 120.0, fps);
            assert!(slip < 1.0 && jump < 2.0, "{viewer}, {way:?} at {fps} fps: slips by {slip}, jumps by {jump}");
        }
        assert_eq!(game.player.client.stats().corrections, 0, "{way:?} at {fps} fps");
    }
}

#[tokio::test(start_paused = true)]
async fn an_outage_does_not_shake_a_rider_off_a_path() {
    for (seed, (by, seconds)) in (1..).zip([[0.0, -120.0], [80.0, 0.0]].into_iter().flat_map(outages)) {
        let bed = Bed::with(seed, |_| {});
        let backend = bed.backend().await;
        let solid = backend.add(&lift()).await.unwrap();
        let mut game = Game::join(&bed, &hero([2010.0, -7.0]), solid, 60).await;
        backend.set_path(solid, &there_and_back(LIFT_AT, by, 60), true).await.unwrap();
        game.play(1.0, stand).await;
        let before = game.player.client.stats().corrections;

        for frame in game.stand_through_outage(seconds).await {
            let slip = (frame.on_solid() - Vec2::new(10.0, -11.0)).length();
            assert!(frame.predicted.flags.grounded() && slip < 0.5, "{by:?} for {seconds} s: {frame:?}");
        }
        assert_eq!(game.player.client.stats().corrections, before, "{by:?} for {seconds} s");
    }
}

#[tokio::test(start_paused = true)]
async fn a_solid_that_sets_out_in_an_outage_is_not_guessed_far_ahead() {
    for (seed, (by, seconds)) in (1..).zip(outages([1.0, 0.0])) {
        let bed = Bed::with(seed, |_| {});
        let backend = bed.backend().await;
        let solid = backend.add(&lift()).await.unwrap();
        let mut game = Game::join(&bed, &hero([2010.0, -7.0]), solid, 60).await;
        game.play(0.5, stand).await;
        tokio::spawn(async move {
            loop {
                backend.command(Command::Move(vec![(solid.into(), Move::new(by).into())]));
                backend.step().await.unwrap();
            }
        });
        for (tick, frame) in game.stand_through_outage(seconds).await.iter().enumerate() {
            // The present leads the server by half a round trip and its margins, which an outage widens.
            let lead = frame.solid.at.x - LIFT_AT[0] - tick as f32;
            assert!(lead < 20.0, "after {seconds} s, it is drawn {lead} ticks ahead");
        }
    }
}

fn outages(by: [f32; 2]) -> [([f32; 2], f32); 4] {
    [0.2, 0.4, 0.7, 1.5].map(|seconds| (by, seconds))
}

#[tokio::test(start_paused = true)]
async fn a_landing_on_the_back_of_a_moving_platform_holds() {
    for fps in FRAME_RATES {
        let bed = Bed::with(fps.into(), |_| {});
        let backend = bed.backend().await;
        let platform = backend.add(&solid([80.0, 8.0], [1800.0, 4.0])).await.unwrap();
        let mut game = Game::join(&bed, &hero([2000.0, -8.0]), platform, fps).await;
        let judge = bed.backend().await;
        tokio::spawn(async move {
            loop {
                backend.command(Command::Move(vec![(platform.into(), Move::new([2.0, 0.0]).into())]));
                backend.step().await.unwrap();
            }
        });
        // It hovers until the platform is drawn about to leave, and then drops with its middle past the back edge.
        while drawn(&game.player.client, [game.player.body, platform])[1].at.x < 2036.0 {
            game.player.heard.take(&game.player.client);
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        game.falling_speed = 300.0;
        let frames = game.play(1.5, stand).await;
        assert!(frames.iter().all(|frame| frame.predicted.flags.grounded()), "at {fps} fps: {:?}", frames[0]);
        assert!(frames.last().unwrap().on_solid().x < -34.0);
        assert!((position(&judge, game.player.body).await.unwrap().y + 7.0).abs() < 0.1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_knock_back_fades_in_and_is_measured_and_a_teleport_is_neither() {
    let bed = Bed::new();
    let backend = bed.backend().await;
    let floor = backend.add(&lift()).await.unwrap();
    let mut game = Game::join(&bed, &hero([2000.0, -7.0]), floor, 144).await;
    let body = game.player.body.into();
    game.play(0.5, stand).await;

    backend.command(Command::Move(vec![(body, Move::new([48.0, 0.0]).into())]));
    let frames = game.play(0.6, stand).await;
    let between = frames.iter().filter(|frame| frame.hero.x > 2000.0 && frame.hero.x < 2048.0).count();
    assert!((12..=16).contains(&between) && largest_jump(frames.iter().map(|frame| frame.hero), 0.0, 144) < 4.0);

    backend.command(Command::Place(vec![(body, [1950.0, -7.0])]));
    assert!(game.play(0.6, stand).await.iter().all(|frame| [2048.0, 1950.0].contains(&frame.hero.x)));
    let stats = game.player.client.stats();
    assert_eq!((stats.corrections, stats.correction_distance, stats.largest_correction), (1, 48.0, 48.0));
}

#[tokio::test(start_paused = true)]
async fn a_path_that_ends_early_ends_on_every_client() {
    let bed = Bed::new();
    let backend = bed.backend().await;
    let solid = backend.add(&lift()).await.unwrap();
    let mut game = Game::join(&bed, &hero([2000.0, -7.0]), solid, 60).await;
    backend.set_path(solid, &there_and_back(LIFT_AT, [200.0, 0.0], 100), true).await.unwrap();
    game.play(0.5, stand).await;
    backend.command(Command::Move(vec![(solid.into(), Move::default().into())])).await.unwrap();
    let last = *game.play(1.5, stand).await.last().unwrap();
    assert_eq!(last.solid.at, position(&backend, solid).await.unwrap());
    assert_eq!(last.hero, position(&backend, game.player.body).await.unwrap());
}

#[tokio::test(start_paused = true)]
async fn triggers_are_predicted_a_round_trip_before_their_events() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([60.0, 40.0]), Weather::DISTANT).await;
    let triggers = |player: &Player| {
        let found = player.client.view(|mirror, _| mirror.triggers(player.body)).unwrap();
        Vec::from_iter(found.iter().map(|overlap| (overlap.b.as_tile(), overlap.b.as_static().is_some())))
    };
    // Across two cells of hazard, into the static, and into a one-way tile, which is no trigger.
    for (by, wanted) in [(36.0, vec![(Some(TileKind::HAZARD), false)]), (64.0, vec![(None, true)]), (72.0, vec![])] {
        player.client.move_by(player.body, Move::new([by, 0.0])).unwrap();
        assert_eq!(triggers(&player), wanted);
    }
    player.heard.take(&player.client);
    assert_eq!(player.heard.enters(), 0);
    player.rest(1.0).await;
    assert_eq!(player.heard.enters(), 3);
}

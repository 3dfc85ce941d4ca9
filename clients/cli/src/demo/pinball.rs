//! The rules of the demo's pinball table. It is an ordinary backend: the server moves the ball, and this only works
//! the flippers and keeps the score.

use std::collections::BTreeMap;

use anyhow::Context;
use carom_client::wire::{Command, Flight, MemberId, Presence};
use carom_client::{Client, Event, Recipient, Tick};
use carom_core::{Ball, BodyDef, BodyState, Handle, Move, Pose, Response, Shape, Target, Vec2};
use carom_levels::{Map, Marker};
use carom_server::RoomSettings;

pub const ROOM: &str = "pinball";

/// A player sends one byte, with these bits set for the buttons that are down, and is sent the score as text.
const FLIPPER_BUTTONS: [(&str, u8); 2] = [("flipper_left", 1), ("flipper_right", 2)];
const LAUNCH_BUTTON: u8 = 4;

// In pixels and seconds.
const GRAVITY: f32 = 700.0;
const LAUNCH_SPEEDS: [f32; 2] = [1080.0, 1300.0];
const NUDGE_SPEED: f32 = 160.0;
const RESTING_SPEED: f32 = 20.0;
// In degrees a tick.
const FLIP_SPEED: f32 = 14.0;
const RETURN_SPEED: f32 = 9.0;

pub fn room_settings() -> RoomSettings {
    let mut settings = RoomSettings::default();
    settings.gravity = [0.0, GRAVITY];
    settings.players.max_bodies = 0;
    settings
}

pub struct Table {
    backend: Client,
    map: Map,
    flippers: Vec<Flipper>,
    ball: Handle,
    plunger: Vec2,
    last_seen: Option<BodyState>,
    buttons: BTreeMap<MemberId, u8>,
    /// The buttons that were down at any time since the last tick, so that no tap is too short.
    tapped: u8,
    score: u32,
}

impl Table {
    /// Puts the ball and the flippers where the map's markers say.
    pub async fn set_up(backend: Client, map: Map) -> anyhow::Result<Self> {
        let marker = |name| map.marker(name).with_context(|| format!("the table has no marker {name}"));
        let mut flippers = Vec::new();
        for (name, button) in FLIPPER_BUTTONS {
            flippers.push(Flipper::add(&backend, marker(name)?, button).await?);
        }
        let (plunger, radius) = (marker("ball")?.at(), number(marker("ball")?, "radius")?);
        let ball = BodyDef::new(Shape::circle(radius), plunger).ball(Ball::default().bounce(0.35).friction(0.02));
        let ball = backend.add(&ball).await?;
        let buttons = BTreeMap::new();
        Ok(Self { backend, map, flippers, ball, plunger, last_seen: None, buttons, tapped: 0, score: 0 })
    }

    /// Plays until the room ends.
    pub async fn run(mut self) {
        while let Some(event) = self.backend.next().await {
            match event {
                Event::Tick(tick) => self.tick(&tick),
                Event::Message(message) => {
                    let buttons = message.data.first().copied().unwrap_or(0);
                    self.buttons.insert(message.from, buttons);
                    self.tapped |= buttons;
                }
                Event::Member(news) if news.presence == Presence::Here => self.set_score(self.score),
                Event::Member(news) => _ = self.buttons.remove(&news.member),
                _ => {}
            }
        }
    }

    fn tick(&mut self, tick: &Tick) {
        let tapped = std::mem::take(&mut self.tapped);
        let held = self.buttons.values().fold(tapped, |all, buttons| all | buttons);
        let turns = self.flippers.iter_mut().filter_map(|flipper| flipper.turn(held));
        let turns: Vec<_> = turns.map(|(body, turn)| (body.into(), turn.into())).collect();
        if !turns.is_empty() {
            self.backend.command(Command::Move(turns));
        }
        self.last_seen = tick.moved.iter().find(|state| state.body == self.ball).copied().or(self.last_seen);
        if held & LAUNCH_BUTTON != 0 {
            self.launch();
        }

        let met = tick.hits.iter().map(|hit| hit.b).chain(tick.entered.iter().map(|contact| contact.b));
        for target in met {
            match self.class_of(&target) {
                "sling" => self.set_score(self.score + 10),
                "bumper" => self.set_score(self.score + 100),
                "rollover" => self.set_score(self.score + 250),
                "drain" => self.serve(),
                _ => {}
            }
        }
    }

    fn class_of(&self, target: &Target) -> &str {
        target.as_static().and_then(|id| self.map.label(id)).map_or("", |label| label.class())
    }

    /// Starts a game if the ball is on the plunger, and nudges it if it has come to rest anywhere else.
    fn launch(&mut self) {
        let Some(ball) = self.last_seen.take_if(|ball| ball.velocity.length() < RESTING_SPEED) else { return };
        if (ball.at - self.plunger).length() < 16.0 {
            let [least, most] = LAUNCH_SPEEDS;
            self.set_velocity([0.0, -(least + (most - least) * fastrand::f32())]);
            self.set_score(0);
        } else {
            self.set_velocity([NUDGE_SPEED * (fastrand::f32() - 0.5), -NUDGE_SPEED]);
        }
    }

    fn serve(&self) {
        self.backend.command(Command::Place(vec![(self.ball.into(), self.plunger.into())]));
        self.set_velocity([0.0; 2]);
    }

    fn set_velocity(&self, velocity: [f32; 2]) {
        self.backend.command(Command::SetVelocity(vec![(self.ball.into(), Flight { velocity, spin: 0.0 })]));
    }

    fn set_score(&mut self, score: u32) {
        self.score = score;
        self.backend.send(Recipient::Everyone, score.to_string());
    }
}

/// A solid capsule that turns about one end.
struct Flipper {
    body: Handle,
    button: u8,
    /// The degrees from rest to fully up, and how many of them it has turned.
    swing: f32,
    turned: f32,
}

impl Flipper {
    async fn add(backend: &Client, pivot: &Marker, button: u8) -> anyhow::Result<Self> {
        let shape = Shape::capsule(Vec2::ZERO, Vec2::new(number(pivot, "length")?, 0.0), number(pivot, "radius")?);
        let def = BodyDef::new(shape, Pose::new(pivot.at(), number(pivot, "rest_angle")?)).response(Response::Solid);
        Ok(Self { body: backend.add(&def).await?, button, swing: number(pivot, "swing")?, turned: 0.0 })
    }

    /// This tick's move, unless it is already where the buttons want it.
    fn turn(&mut self, buttons: u8) -> Option<(Handle, Move)> {
        let (goal, speed) = if buttons & self.button != 0 { (self.swing, FLIP_SPEED) } else { (0.0, RETURN_SPEED) };
        let turn = (goal - self.turned).clamp(-speed, speed);
        self.turned += turn;
        (turn != 0.0).then(|| (self.body, Move::new(Vec2::ZERO).turn(turn)))
    }
}

fn number(marker: &Marker, property: &str) -> anyhow::Result<f32> {
    let found = marker.properties().number(property).map(|number| number as f32);
    found.with_context(|| format!("the marker {} has no {property}", marker.name()))
}

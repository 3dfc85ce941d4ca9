//! Sequences of commands on a world.
//!
//! - A call that fails changes nothing.
//! - Enters and exits balance, and the stays are the pairs in between.
//! - A body that starts a step clear of the level ends it so.
//! - A copy that is restored from a snapshot's bytes gives the same results from then on.

use std::collections::HashSet;

use carom_core::{BodyState, Contact, Events, Handle, Level, QueryFilter, Response, Shape, TileGrid, Want, World};
use carom_proto::frame;
use carom_proto::wire::{self, Command, Pair, Query, WorldSettings};
use carom_room::Simulation;
use serde::Deserialize;

use crate::dice::{Dice, SIDE};

#[derive(Deserialize)]
enum Action {
    Step,
    Command(Command),
    /// Moves every body, since single moves are too few to reach walls.
    MoveAll(Vec<wire::Move>),
    Query(Query),
    Fork,
}

pub fn check(bytes: &[u8]) {
    let mut dice = Dice::new(bytes);
    dice.origin = dice.pick(&[0.0, 0.0, -64.0, -20_000.0, 1_000_000.0]);
    let level = level(&mut dice);
    if let Ok(simulation) = Simulation::new(level, &dice.roll()) {
        play(simulation, &mut dice).finish();
    }
}

/// Tiles of every kind, and statics of any sort.
pub(crate) fn level(dice: &mut Dice<'_>) -> Level {
    let rows: Vec<String> =
        (0..8).map(|_| (0..8).map(|_| char::from(dice.pick(b"..............###=^/\\"))).collect()).collect();
    let cell = dice.pick(&[[SIDE / 8.0; 2], [SIDE / 8.0; 2], [20.0, 12.0], [15.7, 16.1]]);
    let mut level = Level::from(TileGrid::from_rows(&rows, cell, [dice.origin; 2]).unwrap()).to_builder();
    for _ in 0..dice.byte() % 8 {
        let _refused = (&dice.roll::<wire::StaticDef>()).try_into().map(|def| level.add_static(def));
    }
    level.build()
}

/// Adds some bodies, and then does what the dice say.
pub(crate) fn play(simulation: Simulation, dice: &mut Dice<'_>) -> Game {
    let mut game = Game { simulation, copy: None, open: HashSet::new(), open_when_saved: HashSet::new() };
    for _ in 0..dice.byte() % 12 {
        let mut def: wire::BodyDef = dice.roll();
        if def.response == wire::Response::Ball {
            def.shape = wire::Shape::Circle(dice.pick(&[4.0, 8.0, 2.7]));
        }
        game.apply(&Command::Add(vec![def]));
    }
    while let Some(action) = dice.more() {
        match action {
            Action::Step => game.step(),
            Action::Command(command) => game.apply(&command),
            Action::MoveAll(moves) => {
                let bodies: Vec<_> = game.simulation.world().handles().collect();
                for (body, &motion) in bodies.into_iter().zip(moves.iter().cycle()) {
                    game.apply(&Command::Move(vec![(body.into(), motion)]));
                }
                game.step();
            }
            Action::Query(query) => game.ask(&query),
            Action::Fork => game.fork(),
        }
    }
    game
}

pub(crate) struct Game {
    pub simulation: Simulation,
    copy: Option<Simulation>,
    open: HashSet<Pair>,
    open_when_saved: HashSet<Pair>,
}

impl Game {
    fn apply(&mut self, command: &Command) {
        let before = self.simulation.world().hash();
        let reply = self.simulation.apply(command);
        match (command, &reply) {
            (_, Err(fault)) => assert_eq!(self.simulation.world().hash(), before, "{command:?} failed: {fault}"),
            (Command::Save, _) => self.open_when_saved.clone_from(&self.open),
            (Command::Restore, _) => self.open.clone_from(&self.open_when_saved),
            _ => {}
        }
        if *command == Command::Restore {
            // The copy may have been made since the save.
            self.copy = None;
        } else if let Some(copy) = &mut self.copy {
            assert_eq!(frame::encode(&copy.apply(command)), frame::encode(&reply), "{command:?} in the copy");
        }
    }

    fn ask(&self, query: &Query) {
        let answer = self.simulation.answer(query);
        // A drawing is in no promised order.
        if let Some(copy) = self.copy.as_ref().filter(|_| !matches!(query, Query::Draw(_))) {
            let other = copy.answer(query);
            assert!(frame::encode(&other) == frame::encode(&answer), "{query:?} gave {answer:?} and {other:?}");
        }
    }

    fn fork(&mut self) {
        let world = self.simulation.world();
        let level = Level::from_bytes(&world.level().to_bytes()).expect("a level reads back");
        let mut copy = Simulation::new(level, &WorldSettings::from(*world.settings())).unwrap();
        copy.apply(&Command::Load(world.save().to_bytes().into())).expect("a snapshot reads back");
        self.copy = Some(copy);
    }

    fn step(&mut self) {
        let world = self.simulation.world();
        let clear: Vec<_> =
            world.handles().filter(|&body| is_clear(world, body)).map(|body| (body, world.definition(body))).collect();
        let events = self.simulation.step();
        let world = self.simulation.world();
        for (body, before) in clear {
            let inside = level_in(world, body, false);
            assert!(inside.is_empty(), "{before:?} ended at {:?}, in {inside:?}", world.pose(body));
        }
        balance(&mut self.open, &events, world.settings().report.stays);
        if let Some(copy) = &mut self.copy {
            assert_eq!(arrays(&copy.step()), arrays(&events), "the copy's results differ");
            assert_eq!(copy.world().hash(), world.hash(), "the copy's state differs");
        }
    }

    fn finish(mut self) {
        self.step();
        self.apply(&Command::Remove(self.simulation.world().handles().map(Into::into).collect()));
        self.step();
        assert!(self.open.is_empty(), "{:?} never exited", self.open);
    }
}

/// Being compared, they also show any number that is not one.
fn arrays(events: &Events) -> ([&[Contact]; 3], &[carom_core::Hit], &[BodyState]) {
    ([events.entered(), events.stayed(), events.exited()], events.hits(), events.moved())
}

fn balance(open: &mut HashSet<Pair>, events: &Events, has_stays: bool) {
    let pair = |contact: &Contact| wire::Contact::from(*contact).pair();
    let mut staying = open.clone();
    for enter in events.entered() {
        assert!(open.insert(pair(enter)), "a second enter: {enter:?}");
    }
    for exit in events.exited() {
        assert!(open.remove(&pair(exit)), "an exit with no enter: {exit:?}");
        staying.remove(&pair(exit));
    }
    assert!(!has_stays || events.stayed().iter().map(pair).collect::<HashSet<_>>() == staying, "wrong stays");
}

/// Whether a body can be blocked, and is in nothing that blocks it.
fn is_clear(world: &World, body: Handle) -> bool {
    let def = world.definition(body).unwrap();
    !matches!(def.response, Response::Pass | Response::Solid)
        && def.layer != 0
        && world.attachment(body).unwrap().is_none()
        && level_in(world, body, true).is_empty()
}

/// The solid tiles and statics that a body overlaps. A point on a seam is in neither side, so it can be given `room`.
fn level_in(world: &World, body: Handle, room: bool) -> Vec<carom_core::Overlap> {
    let def = world.definition(body).unwrap();
    let shape = if room && def.shape == Shape::Point { Shape::circle(0.5) } else { def.shape };
    let query = world.query(QueryFilter::default().mask(def.mask).bodies(false)).unwrap();
    let mut found = query.overlap(&shape, def.pose, Want::All).expect("a body is where a query can look");
    found.retain(|overlap| overlap.is_solid() && overlap.b.as_body().is_none());
    found
}

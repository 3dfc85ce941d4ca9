//! Bullets with lag compensation: each starts in the past that its shooter saw, catches up, and is flown from there.

use std::collections::BTreeMap;
use std::time::Instant;

use carom_core::{BodyDef, CastHit, Events, Handle, Move, QueryFilter, Response, Vec2, World, pair};
use carom_proto::wire::{self, Command, MemberId, Place, Reply, Shot, Spawn};
use carom_proto::{Code, Fault};

use super::{Room, forbidden};
use crate::game::Game;

/// A bullet that met its target in the past is put this share of the way from the target's surface to its origin.
const EMBEDDED: f32 = 0.05;

/// Each fired bullet with its move in a tick, until it has hit something.
#[derive(Default)]
pub(super) struct Shots(BTreeMap<Handle, Option<Vec2>>);

impl Shots {
    /// Refuses to let a player move a fired bullet or start from one, since catching up would be a way to teleport.
    pub fn check_not_fired(&self, body: Handle) -> Result<(), Fault> {
        if self.0.contains_key(&body) { Err(forbidden(format!("the server flies the bullet {body}"))) } else { Ok(()) }
    }

    /// Comes before a step.
    pub fn fly(&mut self, game: &mut Game) {
        self.0.retain(|&bullet, by| {
            game.is_spawned(bullet) && by.is_none_or(|by| game.move_by(bullet, Move::new(by)).is_ok())
        });
    }

    pub fn stop_at_hits(&mut self, events: &Events) {
        if !self.0.is_empty() {
            events.hits().iter().for_each(|hit| _ = self.0.entry(hit.a).and_modify(|by| *by = None));
        }
    }
}

impl Room {
    pub(super) fn fire(&mut self, id: MemberId, shot: Shot, now: Instant) -> Result<Reply, Fault> {
        let (velocity, limit) = (Vec2::from(shot.velocity), self.settings.players.speed);
        if shot.def.response != wire::Response::Stop {
            return Err(Fault::new(Code::BadCommand, "a bullet's response must be `stop`"));
        }
        if !(0.0..=limit).contains(&velocity.length()) {
            return Err(Fault::new(Code::OutOfRange, format!("a bullet's speed is at most {limit}")));
        }
        self.world().query(QueryFilter::default().time(shot.time))?;

        let spawn = Spawn { def: shot.def, place: Place::From(shot.from) };
        let Reply::Spawned(info) = self.spawn(id, spawn, &[], now)? else { unreachable!("spawning gives a body") };
        let (bullet, by) = (Handle::from(info.state.body), velocity * (1.0 / self.world().settings().rate));
        let at = catch_up(self.world(), &self.world().definition(bullet)?, shot.from.into(), by, shot.time);
        self.game.apply(&Command::Place(vec![(bullet.into(), at.into())]))?;
        self.shots.0.insert(bullet, Some(by));
        Ok(Reply::Spawned(Box::new(self.game.info(bullet).ok_or(carom_core::Error::StaleHandle(bullet))?)))
    }
}

/// Flies a bullet through the history from `time`. Gives where to put it now, so that the next step reports any hit.
fn catch_up(world: &World, def: &BodyDef, shooter: Handle, by: Vec2, mut time: f64) -> Vec2 {
    let (mut pose, present) = (def.pose, world.tick() as f64);
    let filter = QueryFilter::default().mask(def.mask).ignore(shooter).ignore_group(def.group);
    while time < present {
        let until = present.min(time.floor() + 1.0);
        let leg = by * (until - time) as f32;
        let query = world.query(filter.time((time + until) / 2.0));
        // The edge of the world ends the flight.
        let Ok(hits) = query.and_then(|query| query.cast_all(&def.shape, pose, leg)) else { break };
        if let Some((hit, target)) = hits.iter().find_map(|hit| Some((hit, stopper(world, def, hit)?))) {
            let Stopper::Target(target) = target else { break };
            let near = pair::distance(
                &def.shape,
                carom_core::Pose::new(pose.at + leg * hit.t, pose.angle),
                &target.shape,
                target.pose,
            );
            return near.map_or(target.pose.at, |near| near.on_b + (target.pose.at - near.on_b) * EMBEDDED);
        }
        pose.at += leg;
        time = until;
    }
    pose.at
}

enum Stopper {
    Wall,
    /// As it is now.
    Target(Box<BodyDef>),
}

/// What a hit in the past means for a bullet, if anything. A body that has since been removed is passed.
fn stopper(world: &World, bullet: &BodyDef, hit: &CastHit) -> Option<Stopper> {
    let Some(body) = hit.b.as_body() else { return Some(Stopper::Wall) };
    let other = world.definition(body).ok().filter(|other| other.mask & bullet.layer != 0)?;
    if other.response == Response::Solid {
        return Some(Stopper::Wall);
    }
    (other.layer & bullet.stop_at != 0).then(|| Stopper::Target(Box::new(other)))
}

//! What a player may ask of particular bodies and places, once its role allows the request.

use carom_core::{Aabb, Handle, Pose, Shape, Vec2};
use carom_proto::Fault;
use carom_proto::wire::{self, Command, MemberId, Probe, Query, Request};

use super::{Room, forbidden, spawn};
use crate::PlayerRules;
use crate::game::Game;

impl Room {
    pub(super) fn player(&self, id: MemberId) -> Player<'_> {
        Player { id, game: &self.game, rules: &self.settings.players }
    }
}

/// A player, with what is needed to judge its requests.
pub(super) struct Player<'a> {
    pub id: MemberId,
    pub game: &'a Game,
    pub rules: &'a PlayerRules,
}

impl Player<'_> {
    pub fn permit(&self, request: &Request) -> Result<(), Fault> {
        match request {
            Request::Command(command) => self.permit_command(command),
            Request::Query(query) => self.permit_query(query),
            _ => Ok(()),
        }
    }

    fn permit_command(&self, command: &Command) -> Result<(), Fault> {
        match command {
            Command::Remove(bodies) => bodies.iter().try_for_each(|&body| self.has_spawned(body.into())),
            Command::SetUser(users) => users.iter().try_for_each(|&(body, _)| self.has_spawned(body.into())),
            Command::SetShape(shapes) => {
                shapes.iter().try_for_each(|(body, shape)| self.may_reshape((*body).into(), shape))
            }
            _ => Err(forbidden("a player's only commands are to remove, reshape and label the bodies that it spawned")),
        }
    }

    /// A stale handle is refused like any other, so that a player cannot learn which bodies exist.
    pub fn has_spawned(&self, body: Handle) -> Result<(), Fault> {
        if self.game.owner(body) == self.id && self.game.is_spawned(body) {
            return Ok(());
        }
        Err(forbidden(format!("body {body} is not one that this player spawned and still has")))
    }

    fn may_reshape(&self, body: Handle, shape: &wire::Shape) -> Result<(), Fault> {
        self.has_spawned(body)?;
        let mut def = self.game.world().definition(body)?;
        def.shape = shape.try_into()?;
        spawn::check_shape(&def.shape, self.rules)?;
        if self.game.parent(body).is_none() && !carom_proto::spawn::is_free(self.game.world(), &def)? {
            return Err(forbidden("there is no room here for that shape"));
        }
        Ok(())
    }

    fn permit_query(&self, query: &Query) -> Result<(), Fault> {
        let world = self.game.world();
        match query {
            Query::States(bodies) | Query::Footing(bodies) | Query::Data(bodies) | Query::Definitions(bodies) => {
                bodies.iter().try_for_each(|&body| {
                    let at = world.pose(body.into()).map_err(|_| out_of_sight())?.at;
                    self.sees(Aabb::new(at, at))
                })
            }
            Query::Probe(_, probes) => probes.iter().try_for_each(|probe| self.sees(extent(probe)?)),
            &Query::TryMove(body, motion) if self.game.owner(body.into()) == self.id => {
                let at = world.pose(body.into())?.at;
                let reach = Vec2::new(1.0, 1.0) * motion.length();
                self.sees(Aabb::new(at - reach, at + reach))
            }
            // Every client has the whole level, with its edits.
            Query::Tiles(_) | Query::Lattice => Ok(()),
            _ => Err(forbidden("a player may ask only of its own bodies and of what is near them")),
        }
    }

    fn sees(&self, area: Aabb) -> Result<(), Fault> {
        let holds = |sight: Aabb| {
            let inside = |point: Vec2| {
                (sight.min.x..=sight.max.x).contains(&point.x) && (sight.min.y..=sight.max.y).contains(&point.y)
            };
            inside(area.min) && inside(area.max)
        };
        if self.game.sights(self.id, self.rules.range).any(holds) { Ok(()) } else { Err(out_of_sight()) }
    }
}

fn out_of_sight() -> Fault {
    forbidden("that is not wholly within the range of one of this player's bodies")
}

/// The rectangle that a probe reads.
pub(super) fn extent(probe: &Probe) -> Result<Aabb, Fault> {
    let swept = |shape: Shape, pose: Pose, by: Vec2| {
        shape.bounds(pose).union(&shape.bounds(Pose::new(pose.at + by, pose.angle)))
    };
    Ok(match *probe {
        Probe::Point(at) => Aabb::new(at, at),
        Probe::Overlap { ref shape, pose, .. } => swept(shape.try_into()?, pose.into(), Vec2::ZERO),
        Probe::Ray { from, to, .. } => Aabb::new(from, from).union(&Aabb::new(to, to)),
        Probe::Cast { ref shape, pose, by, .. } => swept(shape.try_into()?, pose.into(), by.into()),
        Probe::Closest { to: [x, y], within } => Aabb::new([x - within, y - within], [x + within, y + within]),
        _ => return Err(out_of_sight()),
    })
}

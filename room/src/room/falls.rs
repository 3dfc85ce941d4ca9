//! Holds players' bodies to the fall rule.

use std::collections::BTreeMap;

use carom_core::limits::MAX_COORDINATE;
use carom_core::{Handle, Move, Response};
use carom_proto::fall::{Ascent, Fall};
use carom_proto::wire::{FallArc, FallRule, MemberId, Section};
use carom_proto::{Code, Fault, Role};

use super::{Room, forbidden};
use crate::PlayerRules;
use crate::game::Game;

/// The most of a player's bodies whose arcs it is sent, so that they leave room in a datagram for states.
const MAX_ARCS_SENT: usize = 12;

pub(super) struct Falls {
    fall: Fall,
    bodies: BTreeMap<Handle, Standing>,
    /// The bodies under the rule in the tick that is running.
    ascents: BTreeMap<Handle, Ascent>,
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// An arc holds until the body's count of teleports changes.
    Falling {
        arc: FallArc,
        warps: u32,
    },
    Bullet,
    Exempt,
}

impl Falls {
    /// There are none unless the rules have gravity.
    pub fn new(rules: &PlayerRules, game: &Game) -> Option<Self> {
        let mut rule: FallRule = Some(rules.fall.clone()).filter(|rule| rule.gravity > 0.0)?;
        if rule.max_speed == 0.0 {
            rule.max_speed = rules.speed;
        }
        let fall = Fall::new(rule, game.stage().clone(), game.world());
        Some(Self { fall, bodies: BTreeMap::new(), ascents: BTreeMap::new() })
    }

    pub fn change_level(&mut self, game: &Game) {
        self.fall = Fall::new(self.fall.rule().clone(), game.stage().clone(), game.world());
    }

    /// A body's arc, unless it is exempt. One that a backend has placed or handed over may jump from there.
    fn arc(&self, game: &Game, body: Handle) -> Option<FallArc> {
        match self.bodies.get(&body) {
            _ if game.parent(body).is_some() => None,
            Some(&Standing::Falling { arc, warps }) if warps == game.warps(body) => Some(arc),
            Some(Standing::Bullet | Standing::Exempt) => None,
            _ => {
                let def = game.world().definition(body).ok().filter(|def| def.response != Response::Ball)?;
                Some(self.fall.jump_from(def.pose.at, game.world().tick()))
            }
        }
    }

    fn set_arc(&mut self, game: &Game, body: Handle, arc: FallArc) {
        self.bodies.insert(body, Standing::Falling { arc, warps: game.warps(body) });
    }

    /// Refuses to let a body start from a bullet, which may have flown anywhere.
    pub fn check_anchor(&self, anchor: Handle, response: Response) -> Result<(), Fault> {
        if self.bodies.get(&anchor) == Some(&Standing::Bullet) && response != Response::Stop {
            return Err(forbidden("under the fall rule, only a bullet may start from a bullet"));
        }
        Ok(())
    }

    /// Takes a body that a player has spawned. It goes on with its anchor's arc, so that spawning gains no height.
    pub fn spawned(&mut self, game: &Game, body: Handle, anchor: Option<Handle>, response: Response) {
        self.bodies.remove(&body);
        let dropped = self.arc(game, body).map(|arc| FallArc { speed: 0.0, ..arc });
        if anchor.is_some() && response == Response::Stop {
            self.bodies.insert(body, Standing::Bullet);
        } else if let Some(arc) = anchor.and_then(|anchor| self.arc(game, anchor)).or(dropped) {
            self.set_arc(game, body, arc);
        }
    }

    pub fn lower(&mut self, body: Handle, motion: Move) -> Move {
        self.ascents.get_mut(&body).map_or(motion, |ascent| self.fall.lower(ascent, motion))
    }

    /// Moves down the bodies that their own moves have left above their arcs.
    pub fn pull(&mut self, game: &mut Game) {
        for (&body, ascent) in &mut self.ascents {
            // Game logic may have removed or attached the body meanwhile, and then there is nothing to pull.
            let _ = self.fall.pull(ascent).map(|motion| game.move_by(body, motion));
        }
    }

    /// Follows the step.
    pub fn end_tick(&mut self, game: &Game) {
        for (body, ascent) in std::mem::take(&mut self.ascents) {
            if let Some(Standing::Falling { arc, .. }) = self.bodies.get_mut(&body) {
                *arc = self.fall.end(ascent, game.world(), body);
            }
        }
    }

    /// What a player needs to predict the rule: the rule itself, and its bodies' arcs.
    pub fn sections(&self, game: &Game, player: MemberId) -> (&FallRule, Vec<Section>) {
        let section = |&body: &Handle| Some(Section::FallArc(body.into(), self.arc(game, body)?));
        (self.fall.rule(), game.bodies_of(player).iter().filter_map(section).take(MAX_ARCS_SENT).collect())
    }
}

impl Room {
    /// Comes before a tick's moves.
    pub(super) fn begin_falls(&mut self) {
        let (Some(falls), game) = (&mut self.falls, &self.game) else { return };
        falls.bodies.retain(|&body, standing| {
            game.world().contains(body) && (*standing == Standing::Exempt || game.owner(body) != 0)
        });
        let players = self.members.iter().filter(|(_, member)| member.role == Role::Player);
        for &body in players.flat_map(|(&id, _)| game.bodies_of(id)) {
            if let (Some(arc), Ok(pose)) = (falls.arc(game, body), game.world().pose(body)) {
                falls.set_arc(game, body, arc);
                falls.ascents.insert(body, falls.fall.begin(arc, pose.at, game.world().tick() + 1));
            }
        }
    }

    pub(super) fn launch(&mut self, body: Handle, speed: f32) -> Result<(), Fault> {
        let (at, tick) = (self.world().pose(body)?.at, self.world().tick());
        if !(0.0..=MAX_COORDINATE).contains(&speed) {
            let message = format!("a launch's speed must be from 0 to {MAX_COORDINATE}, not {speed}");
            return Err(Fault::new(Code::OutOfRange, message));
        }
        let Some(falls) = &mut self.falls else { return Ok(()) };
        if let Some(arc) = falls.arc(&self.game, body) {
            let arc = falls.fall.launch_from(arc, at, tick, speed);
            falls.set_arc(&self.game, body, arc);
            // Game logic may grant it in the middle of a tick.
            falls.ascents.entry(body).and_modify(|ascent| ascent.arc = arc);
            self.game.retell(body);
        }
        Ok(())
    }

    pub(super) fn exempt(&mut self, body: Handle, is_exempt: bool) -> Result<(), Fault> {
        self.world().pose(body)?;
        let Some(falls) = &mut self.falls else { return Ok(()) };
        if is_exempt {
            falls.bodies.insert(body, Standing::Exempt);
            falls.ascents.remove(&body);
        } else if falls.bodies.get(&body) == Some(&Standing::Exempt) {
            falls.bodies.remove(&body);
        }
        self.game.retell(body);
        Ok(())
    }
}

//! The bodies that players make for themselves, and the rules that keep spawning from being a way to cheat.

use std::time::{Duration, Instant};

use carom_core::{Aabb, BodyDef, Handle, Pose, Response, Shape, Vec2, pair};
use carom_proto::spawn::{is_free, is_spawn_marker, put_on_marker};
use carom_proto::wire::{BodyOption, Command, Marker, MemberId, Place, Reply, Spawn};
use carom_proto::{Code, Fault};

use super::authority::Player;
use super::{Room, forbidden};
use crate::{PlayerRules, SpawnPlace};

/// How many random spots are tried before the level is taken to be full.
const TRIES: usize = 512;
/// Players' groups are kept apart from a backend's, or a player could join a door's group and pass through it.
const PLAYER_GROUPS: u32 = 1 << 31;

impl Room {
    pub(super) fn spawn(
        &mut self,
        id: MemberId,
        Spawn { def, place }: Spawn,
        options: &[BodyOption],
        now: Instant,
    ) -> Result<Reply, Fault> {
        let mut def = def.with(options)?;
        def.pose.at = Vec2::ZERO;
        def.group = if def.group == 0 { 0 } else { PLAYER_GROUPS | id };
        def.check()?;

        let player = Player { id, game: &self.game, rules: &self.settings.players };
        let is_first = player.check_turn(&place, self.members[&id].last_spawn, now)?;
        check_body(&def, matches!(place, Place::Attached(_)), player.rules)?;
        def.pose = player.find_pose(&def, &place, &mut self.random)?;
        let anchor = if let Place::From(anchor) = place { Some(Handle::from(anchor)) } else { None };
        if let Some(anchor) = anchor {
            self.shots.check_not_fired(anchor)?;
            self.falls.iter().try_for_each(|falls| falls.check_anchor(anchor, def.response))?;
        }

        let body = self.game.add(&def)?;
        if let Place::Attached(attachment) = place
            && let Err(fault) = self.game.apply(&Command::Attach(vec![(body.into(), attachment)]))
        {
            self.game.apply(&Command::Remove(vec![body.into()]))?;
            return Err(fault);
        }
        self.game.give(body, id, true)?;
        self.falls.iter_mut().for_each(|falls| falls.spawned(&self.game, body, anchor, def.response));
        if let Some(member) = self.members.get_mut(&id) {
            member.last_spawn = if is_first { Some(now) } else { member.last_spawn };
            member.peer.iter_mut().flat_map(|peer| &mut peer.view).for_each(|view| view.introduce(body));
        }
        self.send_near_chunks(id);
        let info = self.game.info(body).ok_or(carom_core::Error::StaleHandle(body))?;
        Ok(Reply::Spawned(Box::new(info)))
    }
}

impl Player<'_> {
    /// Checks that the player may have another body now. Says whether it is one that starts somewhere new.
    fn check_turn(&self, place: &Place, last_spawn: Option<Instant>, now: Instant) -> Result<bool, Fault> {
        let count = self.game.bodies_of(self.id).len();
        if count >= self.rules.max_bodies as usize {
            return Err(forbidden(format!("a player may spawn at most {} bodies in this room", self.rules.max_bodies)));
        }
        if matches!(place, Place::From(_) | Place::Attached(_)) {
            return Ok(false);
        }
        if count > 0 {
            return Err(forbidden("a player that has a body may spawn only from it or on it"));
        }
        let wait = Duration::from_millis(self.rules.respawn_ms.into());
        if last_spawn.is_some_and(|last| now.duration_since(last) < wait) {
            return Err(Fault::new(Code::Busy, format!("a player may respawn only once in {wait:?}")));
        }
        Ok(true)
    }

    fn find_pose(&self, def: &BodyDef, place: &Place, random: &mut fastrand::Rng) -> Result<Pose, Fault> {
        let allows = |place| self.rules.spawn_at.contains(&place);
        let anywhere = allows(SpawnPlace::Anywhere);
        let (may_mark, may_roll) = (anywhere || allows(SpawnPlace::Markers), anywhere || allows(SpawnPlace::Random));
        let (mut markers, mut spot) = (Vec::new(), None);
        match *place {
            Place::Attached(attachment) => return self.pose_on(attachment.parent.into(), attachment.offset.into()),
            Place::From(body) => spot = Some(self.leader(body.into())?.at),
            Place::At(at) if anywhere => spot = Some(at.into()),
            Place::Marker(ref name) if may_mark => markers = self.markers_named(name, anywhere)?,
            Place::Any if may_mark => {
                markers.extend(self.game.markers().filter(|(marker, _)| is_spawn_marker(&marker.name, &marker.class)));
            }
            Place::Any | Place::Random if may_roll => {}
            _ => return Err(forbidden("this room does not let players spawn at that sort of place")),
        }

        let (world, mut trial) = (self.game.world(), def.clone());
        random.shuffle(&mut markers);
        for (_, at) in markers.into_iter().take(TRIES) {
            if put_on_marker(world, &mut trial, at)? {
                return Ok(trial.pose);
            }
        }
        let reach = Vec2::new(self.rules.range, self.rules.range);
        let Aabb { min, max } = world.bounds().unwrap_or(Aabb::new(-reach, reach));
        let roll = || Vec2::new(min.x + (max.x - min.x) * random.f32(), min.y + (max.y - min.y) * random.f32());
        let rolls = if may_roll && matches!(place, Place::Any | Place::Random) { TRIES } else { 0 };
        for at in spot.into_iter().chain(std::iter::repeat_with(roll).take(rolls)) {
            trial.pose.at = at;
            trial.check()?;
            if is_free(world, &trial)? {
                return Ok(trial.pose);
            }
        }
        Err(forbidden("there is no such place with room for this body"))
    }

    /// A marker may be a treasure or an exit, so a player may start only at those that are meant for it.
    fn markers_named(&self, name: &str, anywhere: bool) -> Result<Vec<(&Marker, Vec2)>, Fault> {
        let mut named: Vec<_> =
            self.game.markers().filter(|(marker, _)| marker.name.eq_ignore_ascii_case(name)).collect();
        if named.is_empty() {
            return Err(forbidden(format!("the level has no marker {name:?}")));
        }
        let is_listed = |text: &str| self.rules.markers.iter().any(|listed| listed.eq_ignore_ascii_case(text));
        named.retain(|(Marker { name, class, .. }, _)| {
            anywhere || is_spawn_marker(name, class) || is_listed(name) || is_listed(class)
        });
        if named.is_empty() {
            return Err(forbidden(format!(
                "a player may not start at the marker {name:?}: its name or class must have \"spawn\" in it, \
                 or be in the room's `players.markers`"
            )));
        }
        Ok(named)
    }

    /// The pose of a body that others may start from: one that walls block, since any other may be beyond one.
    fn leader(&self, body: Handle) -> Result<Pose, Fault> {
        let is_own = self.game.owner(body) == self.id && self.game.parent(body).is_none();
        match self.game.world().definition(body) {
            Ok(def) if is_own && is_blocked(&def) => Ok(def.pose),
            _ => Err(forbidden(format!("body {body} is not one of this player's that moves by itself and is blocked"))),
        }
    }

    fn pose_on(&self, parent: Handle, offset: Pose) -> Result<Pose, Fault> {
        if offset.at.length() <= self.rules.max_reach && offset.angle.abs() <= 360.0 {
            return self.leader(parent);
        }
        Err(forbidden(format!("an attached body may be at most {} from its parent", self.rules.max_reach)))
    }
}

fn is_blocked(def: &BodyDef) -> bool {
    matches!(def.response, Response::Stop | Response::Slide | Response::Walk)
}

fn check_body(def: &BodyDef, is_attached: bool, rules: &PlayerRules) -> Result<(), Fault> {
    check_shape(&def.shape, rules)?;
    BodyOption::beyond(def).iter().try_for_each(|option| check_option(option, is_attached, rules))?;
    let problem = if def.layer & !rules.layers != 0 {
        format!("a player's body may be only on the layers {:#x}", rules.layers)
    } else if is_attached {
        return if def.response == Response::Pass || is_blocked(def) {
            Ok(())
        } else {
            Err(forbidden("a player may not spawn a ball or a solid body"))
        };
    } else if !is_blocked(def) {
        "a player's body must stop, slide or walk, unless it is attached".into()
    } else if def.layer == 0 || def.mask & rules.blocked_by != rules.blocked_by {
        format!("a player's body must be on a layer, and its mask must include {:#x}", rules.blocked_by)
    } else if def.block_mask & rules.required_block_mask != rules.required_block_mask {
        format!("a player's `block_mask` must include {:#x}", rules.required_block_mask)
    } else if def.step_up.max(def.snap) > rules.max_step {
        format!("a player's body may step up and snap down by at most {}", rules.max_step)
    } else {
        return Ok(());
    };
    Err(forbidden(problem))
}

fn check_option(option: &BodyOption, is_attached: bool, rules: &PlayerRules) -> Result<(), Fault> {
    let within =
        |mask: u32, allowed: u32| (mask & !allowed != 0).then(|| format!("may have only the layers {allowed:#x}"));
    let at_most = |value: f32, most: f32| (value > most).then(|| format!("may be at most {most}"));
    let problem = match *option {
        // It is never blocked, so it could shove others from beyond a wall.
        _ if is_attached => Some("is not for an attached body".into()),
        BodyOption::BlockMask(mask) => within(mask, rules.block_mask | rules.required_block_mask),
        BodyOption::PushMask(mask) => within(mask, rules.push_mask),
        BodyOption::SeparateMask(mask) => within(mask, rules.separate_mask),
        BodyOption::Mass(mass) => at_most(mass, rules.max_mass),
        BodyOption::Corner(distance) | BodyOption::PushOut(distance) => at_most(distance, rules.max_step),
        // An option that has no rule here could be a way to cheat.
        _ => Some("cannot be set".into()),
    };
    problem.map_or(Ok(()), |problem| Err(forbidden(format!("a player's `{}` {problem} in this room", option.name()))))
}

/// A shape must hold its own position. Otherwise changing it could put the body on the far side of a wall.
pub(super) fn check_shape(shape: &Shape, rules: &PlayerRules) -> Result<(), Fault> {
    let origin = Pose::default();
    let Aabb { min, max } = shape.bounds(origin);
    if [-min.x, -min.y, max.x, max.y].into_iter().any(|reach| reach > rules.max_reach) {
        return Err(forbidden(format!("a player's shape may reach at most {} from its position", rules.max_reach)));
    }
    if pair::distance(shape, origin, &Shape::Point, origin)?.distance > 0.0 {
        return Err(forbidden("a player's shape must hold its own position"));
    }
    Ok(())
}

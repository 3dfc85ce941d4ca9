//! The bodies that players make for themselves, and the rules that keep spawning from being a way to cheat.

use std::time::{Duration, Instant};

use carom_core::{Aabb, BodyDef, Handle, Overlap, Pose, QueryFilter, Response, Shape, Vec2, Want, World, pair};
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

        let player = Player { id, member: &self.members[&id], game: &self.game, rules: &self.settings.players };
        let is_first = player.check_turn(&place, now)?;
        check_body(&def, matches!(place, Place::Attached(_)), player.rules)?;
        def.pose = player.find_pose(&def, &place, &mut self.random)?;

        let Reply::Added(added) = self.game.apply(&Command::add([&def]))? else { unreachable!("adding gives handles") };
        let body = Handle::from(added[0]);
        if let Place::Attached(attachment) = place
            && let Err(fault) = self.game.apply(&Command::Attach(vec![(added[0], attachment)]))
        {
            self.game.apply(&Command::Remove(added))?;
            return Err(fault);
        }
        self.game.give(body, id, true)?;
        if let Some(member) = self.members.get_mut(&id) {
            member.own(body);
            member.last_spawn = if is_first { Some(now) } else { member.last_spawn };
            member.peer.iter_mut().flat_map(|peer| &mut peer.view).for_each(|view| view.introduce(&self.game, body));
        }
        let info = self.game.info(body).ok_or(carom_core::Error::StaleHandle(body))?;
        Ok(Reply::Spawned(Box::new(info)))
    }

    /// Removes bodies, with what players had attached to them. Set free, that could be beyond a wall or pass through one.
    pub(super) fn remove(&mut self, command: &Command) -> Result<(), Fault> {
        let owned = self.members.values().flat_map(|member| member.bodies.iter().copied());
        let mut followers: Vec<_> =
            owned.filter(|&body| self.game.is_spawned(body) && self.game.parent(body).is_some()).collect();
        self.game.apply(command)?;
        followers.retain(|&body| self.game.world().contains(body) && self.game.parent(body).is_none());
        followers.into_iter().try_for_each(|body| self.game.apply(&Command::Remove(vec![body.into()])).map(drop))
    }
}

impl Player<'_> {
    /// Checks that the player may have another body now. Says whether it is one that starts somewhere new.
    fn check_turn(&self, place: &Place, now: Instant) -> Result<bool, Fault> {
        let count = self.member.bodies.iter().filter(|&&body| self.game.owner(body) == self.id).count();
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
        if self.member.last_spawn.is_some_and(|last| now.duration_since(last) < wait) {
            return Err(Fault::new(Code::Busy, format!("a player may respawn only once in {wait:?}")));
        }
        Ok(true)
    }

    fn find_pose(&self, def: &BodyDef, place: &Place, random: &mut fastrand::Rng) -> Result<Pose, Fault> {
        let allows = |place| self.rules.spawn_at.contains(&place);
        let (markers, anywhere) = (self.spawn_markers(), allows(SpawnPlace::Anywhere));
        let (may_mark, may_roll) = (anywhere || allows(SpawnPlace::Markers), anywhere || allows(SpawnPlace::Random));
        let mut spots: Vec<Vec2> = match *place {
            Place::Attached(attachment) => return self.pose_on(attachment.parent.into(), attachment.offset.into()),
            Place::From(body) => vec![self.leader(body.into())?.at],
            Place::At(at) if anywhere => vec![at.into()],
            Place::Marker(ref name) if may_mark => {
                markers.filter(|marker| marker.name.eq_ignore_ascii_case(name)).map(|marker| marker.at.into()).collect()
            }
            Place::Any if may_mark => markers.map(|marker| marker.at.into()).collect(),
            Place::Any | Place::Random if may_roll => Vec::new(),
            _ => return Err(forbidden("this room does not let players spawn at that sort of place")),
        };
        random.shuffle(&mut spots);

        let world = self.game.world();
        // A marker is often put on the floor, where it means the feet.
        let feet = world.settings().up * def.shape.bounds(def.pose).max.y;
        let is_marker = matches!(place, Place::Any | Place::Marker(_));
        let spots = spots.into_iter().take(TRIES).flat_map(|at| [Some(at), is_marker.then(|| at + feet)]).flatten();
        let reach = Vec2::new(self.rules.range, self.rules.range);
        let Aabb { min, max } = world.level().bounds().unwrap_or(Aabb::new(-reach, reach));
        let roll = || Vec2::new(min.x + (max.x - min.x) * random.f32(), min.y + (max.y - min.y) * random.f32());
        let rolls = if may_roll && matches!(place, Place::Any | Place::Random) { TRIES } else { 0 };

        let mut trial = def.clone();
        for at in spots.chain(std::iter::repeat_with(roll).take(rolls)) {
            trial.pose.at = at;
            trial.check()?;
            if is_free(world, &trial) {
                return Ok(trial.pose);
            }
        }
        Err(forbidden("there is no such place with room for this body"))
    }

    fn spawn_markers(&self) -> impl Iterator<Item = &Marker> {
        let says_spawn = |text: &str| text.to_ascii_lowercase().contains("spawn");
        self.game
            .stage()
            .labels()
            .markers
            .iter()
            .filter(move |marker| says_spawn(&marker.name) || says_spawn(&marker.class))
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
    // An option that this function has no rule for could be a way to cheat.
    let problem = if let Some(option) = BodyOption::beyond(def).first() {
        format!("a player's body may not have `{}`", option.name())
    } else if def.layer & !rules.layers != 0 {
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
    } else if def.step_up.max(def.snap) > rules.max_step {
        format!("a player's body may step up and snap down by at most {}", rules.max_step)
    } else {
        return Ok(());
    };
    Err(forbidden(problem))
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

/// Whether a body would be clear of everything that blocks from all sides.
pub(super) fn is_free(world: &World, def: &BodyDef) -> bool {
    let query = world.query(QueryFilter::default().mask(def.mask).bodies(false));
    let found = query.and_then(|query| query.overlap(&def.shape, def.pose, Want::All));
    found.is_ok_and(|found| !found.iter().any(Overlap::is_solid))
}

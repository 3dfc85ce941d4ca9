//! Where to draw the bodies that are not simply where they were at the view time.
//!
//! The client's own bodies are drawn in the predicted present, and so are the solids near them. Other bodies are known
//! only in the past, so one that such a solid carries or pushes is brought along with it.

use std::collections::BTreeMap;

use carom_core::{Aabb, Handle, Pose, Response, Settings, Vec2, World};

use super::bodies::Bodies;
use super::fade::Fade;
use super::mirror_body::MirrorBody;
use super::poses::{difference, moved};
use super::prediction::{Actor, Correction, Predictor};
use super::support::{Support, push};

/// A solid comes into the present within this many world units of an own body, and goes back beyond the second.
const NEAR: f32 = 256.0;
const FAR: f32 = 384.0;
/// How long that takes. Meanwhile the solid is drawn a little fast or slow.
const CATCH_UP_SECONDS: f32 = 0.75;
/// A rider that has jumped is drawn with its lift until it lands, or is this many world units from it.
const LEAP: f32 = 64.0;

/// The times of one drawing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// In ticks: the time at which others are drawn, and the predicted present.
    pub view: f64,
    pub present: f64,
    /// Since the last drawing.
    pub seconds: f32,
}

/// How a solid was last drawn.
#[derive(Clone, Copy, Debug)]
struct Solid {
    is_near: bool,
    /// From 0 at the view time to 1 in the present.
    lead: f32,
    time: f64,
    /// Where it was thought to be at `time`.
    guess: Pose,
    warps: u32,
    fade: Fade,
    drawn: Pose,
}

/// How a body that solids can move was last drawn.
#[derive(Clone, Copy, Debug, Default)]
struct Rider {
    support: Option<Support>,
    /// How far it was moved to keep it on its support as drawn.
    shift: Vec2,
    fade: Fade,
}

impl Rider {
    /// Gives how far from its own pose to draw it. Changing supports is smoothed like a correction.
    fn advance(&mut self, support: Option<Support>, shift: Vec2, seconds: f32) -> Pose {
        if self.support.map(|on| on.solid) != support.map(|on| on.solid) {
            self.fade.add((self.shift - shift).into());
        }
        (self.support, self.shift) = (support, shift);
        moved(self.fade.advance(seconds), shift.into(), 1.0)
    }
}

#[derive(Debug, Default)]
pub(super) struct Picture {
    solids: BTreeMap<Handle, Solid>,
    own: BTreeMap<Handle, Rider>,
    others: BTreeMap<Handle, Rider>,
    /// The result.
    pub poses: BTreeMap<Handle, Pose>,
    /// Whether a solid that moves is near one of the client's own bodies.
    pub is_among_moving_solids: bool,
}

impl Picture {
    pub fn correct(&mut self, correction: &Correction) {
        match correction.error {
            Some(error) => self.own.entry(correction.body).or_default().fade.add(error),
            None => _ = self.own.remove(&correction.body),
        }
    }

    pub fn draw(&mut self, world: &World, bodies: &Bodies, predictor: &Predictor, frame: Frame) {
        self.poses.clear();
        self.draw_solids(bodies, predictor, world.settings(), frame);
        self.own.retain(|&body, _| predictor.actor(body).is_some());
        for actor in &predictor.actors {
            self.draw_own(actor, bodies, predictor.tick as f64, frame);
        }
        self.draw_others(world, bodies, predictor, frame);
    }

    fn draw_solids(&mut self, bodies: &Bodies, predictor: &Predictor, settings: &Settings, frame: Frame) {
        self.solids.retain(|handle, _| bodies.get(handle).is_some_and(|body| body.is_foreign_solid()));
        // Bullets fly past too quickly to be worth changing the time for.
        let players = predictor.actors.iter().filter(|actor| bodies[&actor.handle].def.stop_at == 0);
        // Solids that hang from one another are drawn at one time, which is that of the topmost.
        let mut families = BTreeMap::new();
        for solid in predictor.solids().map(|solid| &bodies[&solid]) {
            let root = bodies.root(solid).handle();
            let was_near = self.solids.get(&root).is_some_and(|last| last.is_near);
            let reach = if was_near { FAR } else { NEAR } * settings.unit;
            let area = grown(solid.def.shape.bounds(solid.confirmed.pose()), reach);
            *families.entry(root).or_insert(false) |=
                players.clone().any(|actor| area.meets(&Aabb::new(actor.state.at, actor.state.at)));
        }
        self.is_among_moving_solids = false;
        for (root, is_near) in families {
            let solid = &bodies[&root];
            self.is_among_moving_solids |= is_near && bodies.is_moving(solid);
            if solid.is_foreign_solid() {
                self.draw_solid(solid, bodies, is_near, frame);
            }
        }
    }

    fn draw_solid(&mut self, solid: &MirrorBody, bodies: &Bodies, is_near: bool, frame: Frame) {
        let (wanted, change) = (f32::from(u8::from(is_near)), frame.seconds / CATCH_UP_SECONDS);
        let last = self.solids.get(&solid.handle()).filter(|last| last.warps == solid.warps);
        let lead = last.map_or(wanted, |last| wanted.clamp(last.lead - change, last.lead + change));
        let mut fade = last.map(|last| last.fade).unwrap_or_default();
        if let Some(last) = last {
            fade.add(difference(last.guess, bodies.solid_pose(solid, last.time)));
        }
        let time = frame.view + (frame.present - frame.view) * f64::from(lead);
        let guess = bodies.solid_pose(solid, time);
        let drawn = moved(guess, fade.advance(frame.seconds), 1.0);
        self.solids.insert(solid.handle(), Solid { is_near, lead, time, guess, warps: solid.warps, fade, drawn });
        self.poses.insert(solid.handle(), drawn);
    }

    fn drawn_solid(&self, bodies: &Bodies, solid: &MirrorBody) -> Option<Pose> {
        bodies.pose_through(solid, |root| Some(self.solids.get(&root.handle())?.drawn))
    }

    /// The prediction is of the end of `tick`, some of which is still to come in the present.
    fn draw_own(&mut self, actor: &Actor, bodies: &Bodies, tick: f64, frame: Frame) {
        let to_come = (tick - frame.present).clamp(0.0, 1.0);
        let mut lean = actor.carried * -to_come as f32;
        let mut shift = Vec2::ZERO;
        if let Some(on) = actor.support
            && let Some(drawn) = self.drawn_solid(bodies, &bodies[&on.solid])
        {
            let present = bodies.solid_pose(&bodies[&on.solid], tick - to_come);
            // One that has only just landed was not carried, and must be on the surface all the same.
            lean += on.normal * (on.shift(present) - lean).dot(on.normal);
            shift = on.shift_between(present, drawn);
        }
        let offset = self.own.entry(actor.handle).or_default().advance(actor.support, shift, frame.seconds);
        self.poses.insert(actor.handle, moved(Pose::new(actor.state.at + lean, actor.state.angle), offset, 1.0));
    }

    fn draw_others(&mut self, world: &World, bodies: &Bodies, predictor: &Predictor, frame: Frame) {
        let settings = world.settings();
        // Each body that may be affected, with the moving solids near it as they are drawn.
        let mut near: BTreeMap<_, Vec<_>> = self.others.keys().map(|&body| (body, Vec::new())).collect();
        let mut found = Vec::new();
        for solid in predictor.solids().map(|solid| &bodies[&solid]).filter(|solid| bodies.is_moving(solid)) {
            let Some(drawn) = self.drawn_solid(bodies, solid) else { continue };
            let swept =
                solid.def.shape.bounds(drawn).union(&solid.def.shape.bounds(bodies.solid_pose(solid, frame.view)));
            world.bodies_in(grown(swept, LEAP * settings.unit), &mut found);
            for body in found.iter().filter_map(|&local| bodies.of_local(local)) {
                near.entry(body.handle()).or_default().push((solid, drawn));
            }
        }
        for (handle, solids) in near {
            let is_free = |body: &&MirrorBody| body.attached.is_none() && body.def.response != Response::Solid;
            let rider = self.others.remove(&handle).unwrap_or_default();
            let Some(body) = bodies.get(&handle).filter(|body| !body.is_steered).filter(is_free) else { continue };
            self.draw_other(body, rider, &solids, bodies, settings, frame);
        }
    }

    fn draw_other(
        &mut self,
        body: &MirrorBody,
        mut rider: Rider,
        solids: &[(&MirrorBody, Pose)],
        bodies: &Bodies,
        settings: &Settings,
        frame: Frame,
    ) {
        let (pose, ([earlier, later], part)) = (body.track.pose_at(frame.view), body.track.around(frame.view));
        let ride = |&(solid, _): &(&MirrorBody, Pose)| {
            let then = bodies.solid_pose(solid, earlier.tick as f64);
            Support::find((&body.def, earlier.pose), solid, [then, then], settings)
        };
        let leap = rider.support.filter(|_| !earlier.is_grounded);
        let support = solids.iter().find_map(ride).or(leap);
        let lift = support.and_then(|on| Some((on, *solids.iter().find(|(solid, _)| solid.handle() == on.solid)?)));
        // Each sample is brought from its own tick, since a lift may have turned round between the two.
        let shift = lift.map_or(Vec2::ZERO, |(on, (solid, drawn))| {
            let from = |tick: u64| on.shift_between(bodies.solid_pose(solid, tick as f64), drawn);
            from(earlier.tick) * (1.0 - part) + from(later.tick) * part
        });
        let offset = rider.advance(lift.map(|(on, _)| on), shift, frame.seconds);
        let mut drawn = moved(pose, offset, 1.0);
        for &(solid, end) in
            solids.iter().filter(|(solid, _)| rider.support.is_none_or(|on| on.solid != solid.handle()))
        {
            drawn.at += push((&body.def, drawn), &solid.def, [bodies.solid_pose(solid, frame.view), end], settings);
        }
        if rider.support.is_some() || offset != Pose::default() {
            self.others.insert(body.handle(), rider);
        }
        if drawn != pose {
            self.poses.insert(body.handle(), drawn);
        }
    }
}

fn grown(area: Aabb, by: f32) -> Aabb {
    Aabb::new(area.min - Vec2::new(by, by), area.max + Vec2::new(by, by))
}

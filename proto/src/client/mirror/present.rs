//! Brings a mirror from what the server has confirmed to the predicted present, and works out what to draw.

use carom_core::{BodyState, Handle, Move, Response};

use super::{Mirror, Staleness};
use crate::client::mirror_body::{Pending, Shown};
use crate::client::picture::Frame;
use crate::client::poses::difference;
use crate::client::prediction::place;
use crate::{Code, Fault};

impl Mirror {
    /// Makes one of the client's own moves. Gives the tick that it is made in, the body's count of teleports, and
    /// where it ends.
    pub(in crate::client) fn predict(
        &mut self,
        handle: Handle,
        number: u64,
        motion: Move,
        present: f64,
    ) -> Result<(u64, u32, BodyState), Fault> {
        let body = self.bodies.get(&handle).ok_or(carom_core::Error::StaleHandle(handle))?;
        if body.owner != self.member {
            return Err(Fault::new(Code::Forbidden, format!("body {handle} is not this client's")));
        }
        let (local, warps, is_steered) = (body.local, body.warps, body.is_steered);
        self.predict_until((present.ceil() as u64).max(self.bodies.newest + 1));
        let tick = self.predictor.tick;
        if is_steered {
            let flags = self.world.try_move(local, motion, &mut Vec::new())?.flags;
            self.bodies
                .entry(handle)
                .and_modify(|body| body.pending.push_back(Pending { number, tick, motion, flags }));
            self.predictor.repeat(&mut self.world, &self.bodies);
        } else {
            motion.check()?;
            self.bodies.entry(handle).and_modify(|body| body.swings.push_back((number, motion)));
        }
        self.adopt_prediction();
        Ok((tick, warps, self.bodies[&handle].predicted()))
    }

    /// Predicts up to the frame's present, and has every body's [`pose`](crate::client::MirrorBody::pose) show it.
    pub(in crate::client) fn draw(&mut self, frame: Frame) {
        self.predict_until(frame.present.ceil() as u64);
        self.picture.draw(&self.world, &self.bodies, &self.predictor, frame);
        for handle in self.shown.drain(..) {
            self.bodies.entry(handle).and_modify(|body| body.shown = Shown::OnTrack);
        }
        for &handle in self.picture.poses.keys().chain(&self.followers) {
            let (body, poses) = (&self.bodies[&handle], &self.picture.poses);
            let Some(pose) = self.bodies.pose_through(body, |root| poses.get(&root.handle()).copied()) else {
                continue;
            };
            let shown = match self.bodies.root(body).is_steered {
                true => Shown::At(pose),
                false => Shown::Shifted(difference(pose, body.track.pose_at(frame.view))),
            };
            self.bodies.entry(handle).and_modify(|body| body.shown = shown);
            self.shown.push(handle);
        }
        self.is_drawn = true;
    }

    /// Whether nothing has changed since the last [`draw`](Self::draw).
    pub(in crate::client) fn is_drawn(&self) -> bool {
        self.is_drawn
    }

    pub(in crate::client) fn is_among_moving_solids(&self) -> bool {
        self.picture.is_among_moving_solids
    }

    /// Steps the prediction to a tick, or to the first that it can be at.
    pub(super) fn predict_until(&mut self, tick: u64) {
        let has_pending = |handle| self.bodies.get(&handle).is_some_and(|body| !body.pending.is_empty());
        let awaits_server = self.predictor.actors.iter().any(|actor| has_pending(actor.handle));
        let least = self.bodies.newest + u64::from(awaits_server);
        let tick = tick.max(least);
        if tick < self.predictor.tick {
            // The clock was set back.
            let pending = self.bodies.values_mut().flat_map(|body| &mut body.pending);
            pending.for_each(|pending| pending.tick = pending.tick.min(tick));
            self.staleness = self.staleness.max(Staleness::States);
        }
        if self.staleness == Staleness::Fresh && tick == self.predictor.tick {
            return;
        }
        if self.staleness > Staleness::Fresh {
            self.reconcile(self.predictor.tick.clamp(least, tick));
        }
        if tick > self.predictor.tick {
            self.predictor.advance(&mut self.world, &self.bodies, tick);
        }
        self.adopt_prediction();
    }

    /// Predicts a tick afresh, and counts and smooths what was wrong.
    fn reconcile(&mut self, tick: u64) {
        let is_recast = std::mem::take(&mut self.staleness) == Staleness::Bodies;
        for correction in self.predictor.replay(&mut self.world, &self.bodies, tick, is_recast) {
            let Some(body) = self.bodies.get_mut(&correction.body) else { continue };
            let was_predicting = std::mem::take(&mut body.was_answered) || !body.pending.is_empty();
            if let (true, Some(error)) = (was_predicting && correction.is_real, correction.error) {
                self.corrections.add(error.at.length());
            }
            // A ball's flight is not predicted, so its every tick would be an error to fade.
            if body.def.response != Response::Ball {
                self.picture.correct(&correction);
            }
        }
    }

    /// Puts the prediction in the bodies, and in the world that games query.
    fn adopt_prediction(&mut self) {
        self.is_drawn = false;
        for actor in &self.predictor.actors {
            self.bodies.entry(actor.handle).and_modify(|body| body.prediction = Some(actor.state));
            place(&mut self.world, self.bodies[&actor.handle].local, actor.state.pose());
        }
        for body in self.followers.iter().map(|handle| &self.bodies[handle]) {
            let steered = self.bodies.pose_through(body, |root| Some(root.prediction?.pose()));
            place(&mut self.world, body.local, steered.unwrap_or(body.confirmed.pose()));
        }
        for solid in self.predictor.solids().map(|handle| &self.bodies[&handle]) {
            if !self.bodies.root(solid).is_steered {
                let predicted = || self.bodies.solid_pose(solid, self.predictor.tick as f64);
                let pose = if self.predictor.actors.is_empty() { solid.confirmed.pose() } else { predicted() };
                place(&mut self.world, solid.local, pose);
            }
        }
    }
}

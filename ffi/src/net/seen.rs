//! What a client in a live room shows of the bodies in sight.

use std::collections::BTreeMap;

use carom_client::{Mirror, MirrorBody};
use carom_core::{BodyDef, BodyState, Handle, Pose};

use crate::world::Mirroring;

pub struct Seen<'a> {
    pub mirror: &'a Mirror,
    /// Bodies that a backend has added, and that the next tick will bring into the mirror.
    pub fresh: &'a BTreeMap<Handle, BodyDef>,
    pub view_time: f64,
    pub tick: u64,
}

pub fn drawn_state(body: &MirrorBody, view_time: f64) -> BodyState {
    let Pose { at, angle } = body.pose(view_time);
    BodyState { at, angle, ..body.predicted() }
}

impl Mirroring for Seen<'_> {
    fn inward(&self, body: Handle) -> Option<Handle> {
        self.mirror.to_world(body)
    }

    fn outward(&self, body: Handle) -> Handle {
        self.mirror.from_world(body).map_or(Handle::NONE, MirrorBody::handle)
    }

    fn state(&self, body: Handle) -> Option<BodyState> {
        let Some(seen) = self.mirror.body(body) else {
            let &BodyDef { user, pose: Pose { at, angle }, ball, .. } = self.fresh.get(&body)?;
            return Some(BodyState {
                body,
                user,
                at,
                angle,
                velocity: ball.velocity,
                spin: ball.spin,
                ..Default::default()
            });
        };
        Some(drawn_state(seen, self.view_time))
    }

    fn describe(&self, body: Handle) -> Option<(BodyDef, Option<(Handle, Pose)>)> {
        let Some(seen) = self.mirror.body(body) else { return Some((self.fresh.get(&body)?.clone(), None)) };
        let (mut def, now) = (seen.def().clone(), seen.predicted());
        (def.pose, def.ball.velocity, def.ball.spin) = (now.pose(), now.velocity, now.spin);
        Some((def, seen.attached()))
    }

    fn tick(&self) -> u64 {
        self.tick
    }
}

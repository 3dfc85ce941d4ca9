//! What a client in a live room shows of the bodies in sight.

use std::collections::BTreeMap;

use carom_client::{Mirror, MirrorBody};
use carom_core::{BodyDef, BodyState, Handle, Pose, Response};

use crate::world::Mirroring;

pub struct Seen<'a> {
    pub mirror: &'a Mirror,
    /// Bodies that a backend has added, and that the next tick will bring into the mirror.
    pub fresh: &'a BTreeMap<Handle, BodyDef>,
    pub view_time: f64,
    pub tick: u64,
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
        // Moves are predicted against solid bodies as last heard of, so a rider would sink into one shown earlier.
        let is_solid = seen.def().response == Response::Solid;
        let Pose { at, angle } = if is_solid { seen.predicted().pose() } else { seen.pose(self.view_time) };
        Some(BodyState { at, angle, ..seen.predicted() })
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

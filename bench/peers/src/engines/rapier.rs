use std::sync::Mutex;

use rapier2d::prelude::*;
use workloads::Checksum;

/// rapier's collision detection, without its dynamics.
#[derive(Default)]
pub struct Rapier {
    pub colliders: ColliderSet,
    pub narrow_phase: NarrowPhase,
    pipeline: CollisionPipeline,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    bodies: RigidBodySet,
    events: Events,
}

impl Rapier {
    /// Adds a collider that reports its enters and exits. Add them in the order of the workload's bodies.
    pub fn add(&mut self, collider: ColliderBuilder) -> ColliderHandle {
        let reporting = collider.active_events(ActiveEvents::COLLISION_EVENTS);
        self.colliders.insert(reporting.active_collision_types(ActiveCollisionTypes::all()))
    }

    /// Finds contacts, and gives the enters and exits.
    pub fn step(&mut self) -> &[CollisionEvent] {
        let Self { colliders, narrow_phase, pipeline, islands, broad_phase, bodies, events } = self;
        events.0.get_mut().unwrap().clear();
        pipeline.step(0.0, islands, broad_phase, narrow_phase, bodies, colliders, &(), events);
        events.0.get_mut().unwrap()
    }

    pub fn step_and_read(&mut self, checksum: &mut Checksum) {
        for event in self.step() {
            let [a, b] = [event.collider1(), event.collider2()].map(|collider| collider.into_raw_parts().0);
            checksum.event(a, b, event.started());
        }
    }

    pub fn queries(&self) -> QueryPipeline<'_> {
        let dispatcher = self.narrow_phase.query_dispatcher();
        self.broad_phase.as_query_pipeline(dispatcher, &self.bodies, &self.colliders, QueryFilter::default())
    }
}

#[derive(Default)]
struct Events(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Events {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().unwrap().push(event);
    }

    fn handle_contact_force_event(&self, _: f32, _: &RigidBodySet, _: &ColliderSet, _: &ContactPair, _: f32) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

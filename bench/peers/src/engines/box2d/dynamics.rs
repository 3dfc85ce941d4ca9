//! A Box2D world that is stepped with its solver, as a game would.

use std::{ptr, slice};

use workloads::Point;

use super::*;

/// The same as Carom's default.
const SUBSTEPS: i32 = 4;

/// How a body moves, and what it meets.
#[derive(Clone, Copy)]
pub struct Build {
    pub kind: b2BodyType,
    pub category: u64,
    pub mask: u64,
    pub restitution: f32,
    /// Box2D takes the geometric mean of two shapes' frictions.
    pub friction: f32,
    pub rotates: bool,
}

impl World {
    /// An empty world with continuous collision on and sleep off. Slower impacts than `threshold` do not bounce.
    pub fn with_gravity(gravity: f32, threshold: f32) -> Self {
        // SAFETY: the definition starts as Box2D's default.
        let id = unsafe {
            let (gravity, def) = (vector([0.0, gravity]), b2DefaultWorldDef());
            b2CreateWorld(&b2WorldDef { gravity, restitutionThreshold: threshold, enableSleep: false, ..def })
        };
        Self { id, bodies: Vec::new(), touching: Vec::new() }
    }

    /// Adds a body of these shapes, for which [`step`](Self::step) reports `index`.
    pub fn create(&mut self, shapes: &[Shape], at: Point, build: Build, index: usize) -> Body {
        // SAFETY: every definition starts as Box2D's default, and the user data is never read through.
        unsafe {
            let mut def = b2BodyDef { type_: build.kind, position: vector(at), ..b2DefaultBodyDef() };
            def.userData = ptr::without_provenance_mut(index);
            def.motionLocks.angularZ = !build.rotates;
            let (body, mut def) = (b2CreateBody(self.id, &def), b2DefaultShapeDef());
            (def.filter.categoryBits, def.filter.maskBits) = (build.category, build.mask);
            (def.material.restitution, def.material.friction) = (build.restitution, build.friction);
            def.updateBodyMass = build.kind == b2BodyType_b2_dynamicBody;
            shapes.iter().for_each(|shape| shape.attach(body, &def));
            Body(body)
        }
    }

    pub fn rebuild_static_tree(&mut self) {
        // SAFETY: the world is alive.
        unsafe { b2World_RebuildStaticTree(self.id) };
    }

    /// Takes a step, and visits the index and position of each body that moved.
    pub fn step(&mut self, seconds: f32, mut visit: impl FnMut(usize, Point)) {
        // SAFETY: the world is alive, and its events last until the next step.
        let moved = unsafe {
            b2World_Step(self.id, seconds, SUBSTEPS);
            let events = b2World_GetBodyEvents(self.id);
            if events.moveCount > 0 { slice::from_raw_parts(events.moveEvents, events.moveCount as usize) } else { &[] }
        };
        moved.iter().for_each(|event| visit(event.userData.addr(), [event.transform.p.x, event.transform.p.y]));
    }

    /// The fraction at which a ray first hits anything.
    #[inline]
    pub fn cast_ray(&self, from: Point, by: Point) -> Option<f32> {
        // SAFETY: the world is alive.
        let first = unsafe { b2World_CastRayClosest(self.id, vector(from), vector(by), b2DefaultQueryFilter()) };
        first.hit.then_some(first.fraction)
    }
}

#[derive(Clone, Copy)]
pub struct Body(b2BodyId);

impl Body {
    #[inline]
    pub fn place(self, at: Point) {
        // SAFETY: no body is ever destroyed.
        unsafe { b2Body_SetTransform(self.0, vector(at), UPRIGHT) };
    }

    #[inline]
    pub fn set_velocity(self, velocity: Point) {
        // SAFETY: as in `place`.
        unsafe { b2Body_SetLinearVelocity(self.0, vector(velocity)) };
    }

    #[inline]
    pub fn set_spin(self, radians_a_second: f32) {
        // SAFETY: as in `place`.
        unsafe { b2Body_SetAngularVelocity(self.0, radians_a_second) };
    }
}

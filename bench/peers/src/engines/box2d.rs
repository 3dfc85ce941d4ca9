//! Safe forms of the parts of Box2D that the scenes use. The process ends with its race, so nothing is freed.

pub mod dynamics;

use std::ffi::c_void;
use std::{mem, ptr, slice};

pub use boxdd_sys::ffi::*;
use workloads::Point;
use workloads::games::Figure;

pub const UPRIGHT: b2Rot = b2Rot { c: 1.0, s: 0.0 };
const ALL_CATEGORIES: u64 = u64::MAX;

#[inline]
pub fn vector([x, y]: Point) -> b2Vec2 {
    b2Vec2 { x, y }
}

#[inline]
fn aabb([left, top, right, bottom]: [f32; 4]) -> b2AABB {
    b2AABB { lowerBound: vector([left, top]), upperBound: vector([right, bottom]) }
}

pub fn polygon(points: &[Point]) -> b2Polygon {
    let points: Vec<b2Vec2> = points.iter().copied().map(vector).collect();
    // SAFETY: the pointer and the count are of one vector.
    let hull = unsafe { b2ComputeHull(points.as_ptr(), points.len() as i32) };
    assert_eq!(hull.count as usize, points.len(), "Box2D changed a polygon");
    // SAFETY: Box2D made the hull, and it is not empty.
    unsafe { b2MakePolygon(&hull, 0.0) }
}

pub fn rectangle([left, top, right, bottom]: [f32; 4]) -> b2Polygon {
    polygon(&[[left, top], [right, top], [right, bottom], [left, bottom]])
}

/// The depth of the deepest of some separations, if any is an overlap. Box2D also lists near misses.
#[inline]
pub fn depth(separations: impl Iterator<Item = f32>) -> Option<f32> {
    separations.reduce(f32::min).filter(|&least| least < 0.0).map(|least| -least)
}

#[inline]
pub fn manifold_depth(manifold: &b2LocalManifold) -> Option<f32> {
    depth(manifold.points[..manifold.pointCount as usize].iter().map(|point| point.separation))
}

#[inline]
pub fn collide_circle(polygon: &b2Polygon, centre: Point, radius: f32) -> b2LocalManifold {
    let circle = b2Circle { center: vector([0.0; 2]), radius };
    // SAFETY: it only reads the two shapes.
    unsafe { b2CollidePolygonAndCircle(polygon, &circle, b2Transform { p: vector(centre), q: UPRIGHT }) }
}

/// Box2D's dynamic tree, without a world. Each leaf's data is its index.
pub struct Tree {
    tree: b2DynamicTree,
    proxies: Vec<i32>,
}

impl Tree {
    pub fn new(bounds: &[[f32; 4]]) -> Self {
        // SAFETY: it takes only a number.
        let mut tree = unsafe { b2DynamicTree_Create(bounds.len() as i32) };
        // SAFETY: the tree was just made.
        let add = |(&bounds, index)| unsafe { b2DynamicTree_CreateProxy(&mut tree, aabb(bounds), 1, index) };
        let proxies = bounds.iter().zip(0..).map(add).collect();
        let mut tree = Self { tree, proxies };
        tree.rebuild();
        tree
    }

    pub fn rebuild(&mut self) {
        // SAFETY: `new` made the tree.
        unsafe { b2DynamicTree_Rebuild(&mut self.tree, true) };
    }

    pub fn move_leaf(&mut self, index: usize, bounds: [f32; 4]) {
        // SAFETY: the proxy is one of this tree's.
        unsafe { b2DynamicTree_MoveProxy(&mut self.tree, self.proxies[index], aabb(bounds)) };
    }

    #[inline]
    pub fn visit<F: FnMut(usize)>(&self, area: [f32; 4], mut visit: F) {
        unsafe extern "C" fn call<F: FnMut(usize)>(_: i32, index: u64, visit: *mut c_void) -> bool {
            // SAFETY: the context is the closure, which outlives the query.
            unsafe { (*visit.cast::<F>())(index as usize) };
            true
        }
        // SAFETY: the callback is the one for this context's type.
        unsafe { b2DynamicTree_QueryAll(&self.tree, aabb(area), Some(call::<F>), (&raw mut visit).cast()) };
    }

    /// The fraction at which a ray first hits one of the polygons that the leaves stand for.
    #[inline]
    pub fn cast_ray(&self, polygons: &[b2Polygon], from: Point, by: Point) -> Option<f32> {
        type Search<'a> = (&'a [b2Polygon], Option<f32>);
        unsafe extern "C" fn call(ray: *const b2RayCastInput, _: i32, index: u64, search: *mut c_void) -> f32 {
            // SAFETY: the context is the search, which outlives the cast, and Box2D gives a valid ray.
            unsafe {
                let (polygons, first) = &mut *search.cast::<Search<'_>>();
                let cast = b2RayCastPolygon(&polygons[index as usize], ray);
                if cast.hit { *first.insert(cast.fraction) } else { (*ray).maxFraction }
            }
        }
        let ray = b2RayCastInput { origin: vector(from), translation: vector(by), maxFraction: 1.0 };
        let mut search: Search<'_> = (polygons, None);
        // SAFETY: the callback is the one for this context's type.
        unsafe { b2DynamicTree_RayCast(&self.tree, &ray, ALL_CATEGORIES, Some(call), (&raw mut search).cast()) };
        search.1
    }
}

pub enum Shape {
    Polygon(b2Polygon),
    Circle(b2Circle),
    Capsule(b2Capsule),
}

impl Shape {
    /// The figure at an offset, with every length multiplied by `scale`.
    pub fn of(figure: &Figure, offset: Point, scale: f32) -> Self {
        let placed = |[x, y]: Point| [(offset[0] + x) * scale, (offset[1] + y) * scale];
        match *figure {
            Figure::Box { half_size: [x, y] } => {
                Self::Polygon(polygon(&[[-x, -y], [x, -y], [x, y], [-x, y]].map(placed)))
            }
            Figure::Circle { radius } => {
                Self::Circle(b2Circle { center: vector(placed([0.0; 2])), radius: radius * scale })
            }
            Figure::Capsule { reach, radius } => {
                let [center1, center2] = [-reach, reach].map(|y| vector(placed([0.0, y])));
                Self::Capsule(b2Capsule { center1, center2, radius: radius * scale })
            }
            Figure::Polygon(ref points) => {
                Self::Polygon(polygon(&points.iter().copied().map(placed).collect::<Vec<_>>()))
            }
        }
    }

    fn attach(&self, body: b2BodyId, def: &b2ShapeDef) {
        // SAFETY: no body is ever destroyed, and Box2D copies the shape.
        unsafe {
            match self {
                Self::Polygon(polygon) => b2CreatePolygonShape(body, def, polygon),
                Self::Circle(circle) => b2CreateCircleShape(body, def, circle),
                Self::Capsule(capsule) => b2CreateCapsuleShape(body, def, capsule),
            };
        }
    }
}

pub struct World {
    id: b2WorldId,
    bodies: Vec<b2BodyId>,
    touching: Vec<b2ContactId>,
}

impl World {
    /// A world with these polygons as its ground.
    pub fn new(ground: impl Iterator<Item = b2Polygon>) -> Self {
        // SAFETY: every definition starts as Box2D's default, and every id is one that it just gave.
        let id = unsafe {
            let id = b2CreateWorld(&b2WorldDef { enableContinuous: false, enableSleep: false, ..b2DefaultWorldDef() });
            // A recycled contact keeps an old manifold, which would be other work than the scene's.
            b2World_SetContactRecycleDistance(id, 0.0);
            let body = b2CreateBody(id, &b2DefaultBodyDef());
            let def = b2ShapeDef { updateBodyMass: false, invokeContactCreation: false, ..b2DefaultShapeDef() };
            ground.for_each(|polygon| _ = b2CreatePolygonShape(body, &def, &polygon));
            b2World_RebuildStaticTree(id);
            id
        };
        Self { id, bodies: Vec::new(), touching: Vec::new() }
    }

    pub fn add(&mut self, shape: &Shape, at: Point) {
        // SAFETY: as in `new`.
        unsafe {
            let def = b2BodyDef { type_: b2BodyType_b2_dynamicBody, position: vector(at), ..b2DefaultBodyDef() };
            let (body, def) =
                (b2CreateBody(self.id, &def), b2ShapeDef { enableContactEvents: true, ..b2DefaultShapeDef() });
            shape.attach(body, &def);
            self.bodies.push(body);
        }
    }

    #[inline]
    pub fn place(&mut self, body: usize, at: Point) {
        // SAFETY: no body is ever destroyed.
        unsafe { b2Body_SetTransform(self.bodies[body], vector(at), UPRIGHT) };
    }

    /// Takes a step of no time, which skips the solver, and visits the manifold of every contact.
    pub fn collide(&mut self, mut visit: impl FnMut(&b2Manifold)) {
        // SAFETY: the world is alive, and its events last until the next step.
        let begun = unsafe {
            b2World_Step(self.id, 0.0, 1);
            let events = b2World_GetContactEvents(self.id);
            if events.beginCount > 0 {
                slice::from_raw_parts(events.beginEvents, events.beginCount as usize)
            } else {
                &[]
            }
        };
        self.touching.extend(begun.iter().map(|event| event.contactId));
        self.touching.retain(|&contact| {
            // SAFETY: any id may be checked, and only a valid one is read.
            let manifold = unsafe { b2Contact_IsValid(contact).then(|| b2Contact_GetData(contact).manifold) };
            manifold.filter(|manifold| manifold.pointCount > 0).inspect(&mut visit).is_some()
        });
    }

    /// One round of Box2D's character mover, toward `goal`. Gives the displacement, and whether there is ground.
    #[inline]
    pub fn nudge(&self, capsule: &b2Capsule, at: Point, goal: Point) -> (Point, bool) {
        type Planes = ([b2CollisionPlane; 8], usize);
        unsafe extern "C" fn gather(_: b2ShapeId, result: *const b2PlaneResult, planes: *mut c_void) -> bool {
            // SAFETY: the context is the planes, which outlive the query, and Box2D gives a valid result.
            let ((planes, count), plane) = unsafe { (&mut *planes.cast::<Planes>(), (*result).plane) };
            if let Some(room) = planes.get_mut(*count) {
                *room = b2CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true };
                *count += 1;
            }
            true
        }
        // SAFETY: zero is a valid plane, the callback suits this context, and the count is within the array.
        unsafe {
            let (mut planes, filter): (Planes, _) = (mem::zeroed(), b2DefaultQueryFilter());
            b2World_CollideMover(self.id, vector(at), capsule, filter, Some(gather), ptr::from_mut(&mut planes).cast());
            let grounded = planes.0[..planes.1].iter().any(|found| found.plane.normal.y < -0.7);
            let wanted = vector([goal[0] - at[0], goal[1] - at[1]]);
            let free = b2SolvePlanes(wanted, planes.0.as_mut_ptr(), planes.1 as i32).translation;
            let share = b2World_CastMover(self.id, vector(at), capsule, free, filter);
            ([share * free.x, share * free.y], grounded)
        }
    }
}

use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::{ColliderBuilder, Cuboid, Pose, SharedShape, Vector};
use workloads::movers::{Arrival, Character, Crowd, HALF_SIZE};
use workloads::{Contender, Entry};

use crate::engines::box2d::{self, b2Capsule, vector};
use crate::engines::parry;
use crate::engines::rapier::Rapier;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let crowd: fn() -> Crowd = match race {
        "movers" => || Crowd::large(10_000),
        "small-game" => Crowd::small,
        _ => return None,
    };
    Some(vec![
        Entry::new("rapier controller, merged rectangles", move || controller(crowd(), false)),
        Entry::new("rapier controller, Voxels", move || controller(crowd(), true)),
        Entry::new("Box2D mover, up to 5 rounds", move || mover(crowd(), 5)),
        Entry::new("Box2D mover, 1 round", move || mover(crowd(), 1)),
    ])
}

fn move_each(characters: &[Character], arrivals: &mut [Arrival], make_move: impl Fn(&Character) -> Arrival) {
    arrivals.iter_mut().zip(characters).for_each(|(arrival, character)| *arrival = make_move(character));
}

fn controller(crowd: Crowd, voxels: bool) -> Contender {
    let mut rapier = Rapier::default();
    if voxels {
        rapier.colliders.insert(ColliderBuilder::new(SharedShape::new(parry::voxels(&crowd.map))));
    } else {
        for rectangle in crowd.map.rectangles().into_iter().map(parry::aabb) {
            let half = rectangle.half_extents();
            rapier.colliders.insert(ColliderBuilder::cuboid(half.x, half.y).translation(rectangle.center()));
        }
    }
    rapier.step();
    let controller = KinematicCharacterController { up: Vector::NEG_Y, snap_to_ground: None, ..Default::default() };
    let shape = Cuboid::new(HALF_SIZE.into());
    crowd.drive(move |characters, arrivals| {
        let queries = rapier.queries();
        move_each(characters, arrivals, |&Character { at: [x, y], velocity }| {
            let moved =
                controller.move_shape(1.0 / 60.0, &queries, &shape, &Pose::translation(x, y), velocity.into(), |_| {});
            Arrival { at: (Vector::new(x, y) + moved.translation).into(), grounded: moved.grounded }
        });
    })
}

/// Box2D's mover can only be a capsule. Its sample takes up to five rounds.
fn mover(crowd: Crowd, rounds: usize) -> Contender {
    let world = box2d::World::new(crowd.map.rectangles().into_iter().map(box2d::rectangle));
    let [radius, half_height] = HALF_SIZE;
    let reach = half_height - radius;
    let capsule = b2Capsule { center1: vector([0.0, -reach]), center2: vector([0.0, reach]), radius };
    crowd.drive(move |characters, arrivals| {
        move_each(characters, arrivals, |&Character { at, velocity }| {
            let (mut arrival, goal) = (Arrival { at, grounded: false }, [at[0] + velocity[0], at[1] + velocity[1]]);
            for _ in 0..rounds {
                let ([x, y], grounded) = world.nudge(&capsule, arrival.at, goal);
                arrival = Arrival { at: [arrival.at[0] + x, arrival.at[1] + y], grounded: arrival.grounded | grounded };
                if x * x + y * y < 1e-4 {
                    break;
                }
            }
            arrival
        });
    })
}

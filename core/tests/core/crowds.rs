//! Random crowds that block, push and separate, among moving solids.

use std::collections::BTreeSet;

use carom_core::*;
use fastrand::Rng;

use crate::bits::Bits;
use crate::containment::{room, rooms, solids_at};
use crate::events::follow;
use crate::random::{self, SIDE};

/// Bodies on this layer block or push each other, and those on the next only separate.
const HARD: u32 = 4;
const SOFT: u32 = 8;

struct Crowd {
    world: World,
    origin: Vec2,
    bodies: Vec<Handle>,
    solids: Vec<Handle>,
}

impl Crowd {
    /// All start apart, and outside the level.
    fn new(seed: u64, rng: &mut Rng) -> Self {
        let origin = random::origin(seed);
        let (mut world, mut bodies) = (rooms(rng, origin), Vec::new());
        let mut solid = || {
            BodyDef::new(random::convex(rng, 50.0), origin + random::vector(rng, 0.0, SIDE)).response(Response::Solid)
        };
        let solids = (0..seed % 3 * 2).map(|_| world.add(&solid()).unwrap()).collect();
        while bodies.len() < 50 {
            let pose = Pose::new(origin + random::vector(rng, 16.0, SIDE - 16.0), random::angle(rng));
            let response = [Response::Stop, Response::Slide, Response::Walk, Response::Walk][rng.usize(..4)];
            let def = BodyDef::new(random::convex(rng, 20.0), pose).response(response).layer(HARD);
            let def = def.snap(random::number(rng, 0.0, 4.0)).step_up(random::number(rng, 0.0, 4.0));
            let def = def.corner([0.0, 0.0, 3.0][rng.usize(..3)]).push_out([0.0, 0.0, 2.0][rng.usize(..3)]);
            let def = match rng.u8(..6) {
                0 => def.layer(SOFT).separate_mask(SOFT | HARD).mass(random::between(rng, 0.5, 4.0)),
                1 | 2 => def.push_mask(HARD),
                _ => def.block_mask(HARD),
            };
            let found = world.query(QueryFilter::default()).unwrap().overlap(&def.shape, pose, Want::All).unwrap();
            if found.iter().all(|found| !found.is_solid() && found.b.as_body().is_none()) {
                bodies.push(world.add(&def).unwrap());
            }
        }
        Self { world, origin, bodies, solids }
    }

    /// Most press toward the middle, some wander, and some stand still.
    fn moves(&self, rng: &mut Rng, step: usize) -> Vec<(Handle, Move)> {
        let mut moves = Vec::new();
        for &body in self.bodies.iter().chain(&self.solids) {
            let home = self.origin + Vec2::new(SIDE, SIDE) * 0.5 - self.world.pose(body).unwrap().at;
            let reach = if self.solids.contains(&body) { 6.0 } else { [2.0, 6.0, 60.0][step % 3] };
            for _ in 0..[0, 1, 1, 1, 1, 2][rng.usize(..6)] {
                let motion = random::motion(rng, reach);
                moves.push((body, Move::new(motion.by + home * 0.05).turn(motion.turn)));
            }
        }
        moves
    }

    fn step(&mut self, moves: &[(Handle, Move)]) -> Events {
        moves.iter().for_each(|&(body, motion)| self.world.move_by(body, motion).unwrap());
        self.world.step()
    }
}

#[test]
fn nobody_ends_in_the_level_or_in_a_body_that_blocks_it_and_events_balance() {
    let mut hits_on_bodies = 0;
    for (seed, mut rng) in random::seeds(24) {
        let (mut crowd, mut open) = (Crowd::new(seed, &mut rng), BTreeSet::new());
        let room_of = |crowd: &Crowd, body: Handle| room(&crowd.world.definition(body).unwrap(), crowd.origin);
        let homes: Vec<_> = crowd.bodies.iter().map(|&body| room_of(&crowd, body)).collect();
        for step in 0..60 {
            let events = crowd.step(&crowd.moves(&mut rng, step));
            follow(&mut open, &events);
            let def = |body: Handle| crowd.world.definition(body).unwrap();
            let is_hard = |body: Handle| crowd.world.contains(body) && def(body).layer == HARD;
            let overlap = events.entered().iter().find(|contact| is_hard(contact.a) && is_hard(contact.b.body));
            assert_eq!(overlap, None, "seed {seed}, step {step}");
            for (&body, home) in crowd.bodies.iter().zip(&homes) {
                assert_eq!(
                    solids_at(&crowd.world, &def(body).shape, &def(body), false),
                    [],
                    "seed {seed}, step {step}"
                );
                assert_eq!(room_of(&crowd, body), *home, "seed {seed}, step {step}");
                assert_eq!(
                    crowd.world.ground(body).unwrap().is_some(),
                    crowd.world.body(body).unwrap().flags.grounded()
                );
            }
            hits_on_bodies += events.hits().iter().filter(|hit| is_hard(hit.b.body)).count();
        }
        crowd.world.remove_many(&crowd.world.handles().collect::<Vec<_>>()).unwrap();
        follow(&mut open, &crowd.world.step());
        assert!(open.is_empty(), "seed {seed}");
    }
    assert!(hits_on_bodies > 5000);
}

#[test]
fn nobody_gets_past_another_in_a_corridor() {
    for (seed, mut rng) in random::seeds(40) {
        let (origin, mut level) = (random::origin(seed), LevelBuilder::new());
        let walls = Shape::chain(&[[0.0, 0.0], [400.0, 0.0], [400.0, 14.0], [0.0, 14.0], [0.0, 0.0]]).unwrap();
        level.add_static(StaticDef::new(walls, origin)).unwrap();
        let mut world = World::new(level.build(), Settings::default()).unwrap();
        let mut places: Vec<_> = (0..20u8).collect();
        rng.shuffle(&mut places);
        let mut add = |place: u8| {
            let shape =
                [Shape::rect(random::number(&mut rng, 2.0, 12.0), 12.0), Shape::circle(6.0)][rng.usize(..2)].clone();
            let def = BodyDef::new(shape, origin + Vec2::new(10.0 + 16.0 * f32::from(place), 7.0));
            let def = def.response([Response::Stop, Response::Slide, Response::Walk][rng.usize(..3)]);
            (place, world.add(&if rng.bool() { def.push_mask(1) } else { def.block_mask(1) }).unwrap())
        };
        let mut row: Vec<_> = places.into_iter().map(&mut add).collect();
        row.sort();
        for step in 0..40 {
            for &(_, body) in &row {
                let reach = [3.0, 30.0, 3000.0][step % 3];
                world
                    .move_by(body, [random::number(&mut rng, -reach, reach), random::number(&mut rng, -1.0, 1.0)])
                    .unwrap();
            }
            assert_eq!(world.step().entered(), [], "seed {seed}, step {step}");
            assert!(
                row.iter().map(|&(_, body)| world.pose(body).unwrap().at.x).is_sorted(),
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn the_bits_are_the_same_in_any_order_of_calls_on_any_simd_level_and_after_a_restore() {
    for (seed, mut rng) in random::seeds(8) {
        let [mut first, mut second] = [(); 2].map(|()| Crowd::new(seed, &mut rng.clone()));
        second.world.set_simd(SimdLevel::available().next().unwrap());
        for step in 0..40 {
            let mut moves = first.moves(&mut rng, step);
            let events = first.step(&moves);
            // The sort is stable, so each body's own moves keep their order.
            moves.sort_by_key(|(body, _)| Rng::with_seed(body.to_bits() ^ step as u64).u32(..));
            if step % 4 == 0 {
                second.world.restore(&Snapshot::from_bytes(&second.world.save().to_bytes()).unwrap()).unwrap();
            }
            assert!(second.step(&moves).bits() == events.bits(), "seed {seed}, step {step}");
            assert_eq!(first.world.hash(), second.world.hash(), "seed {seed}, step {step}");
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn the_bits_are_the_same_on_any_number_of_threads() {
    let [alone, shared] = [1, 4].map(|threads| {
        let (mut world, mut rng) = (World::default(), Rng::with_seed(1));
        world.set_threads(threads);
        let body = |index: u16| {
            let def = BodyDef::new(
                random::convex(&mut rng, 12.0),
                [index % 70, index / 70].map(|along| f32::from(along) * 14.0),
            );
            [def.clone().block_mask(1), def.clone().push_mask(1), def.separate_mask(1)][usize::from(index % 3)].clone()
        };
        let bodies = world.add_many(&(0..4900).map(body).collect::<Vec<_>>()).unwrap();
        let step = |_| {
            bodies.iter().for_each(|&body| world.move_by(body, random::motion(&mut rng, 4.0).by).unwrap());
            world.step().bits()
        };
        rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap().install(|| (0..4).map(step).collect::<Vec<_>>())
    });
    assert!(alone == shared);
}

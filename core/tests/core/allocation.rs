//! A warm step allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use carom_core::*;
use fastrand::Rng;

use crate::random;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warm_step_allocates_nothing() {
    let mut rng = Rng::with_seed(5);
    let mut world = random::world(&mut rng, Vec2::ZERO);
    let mut held = world.step();
    let start: Vec<BodyDef> = world.handles().map(|body| world.definition(body).unwrap()).collect();
    // Each round plays the same game, with every sort of body and command, and holds each step's events over the next.
    let mut round = || {
        let (mut rng, mut allocations) = (Rng::with_seed(6), 0);
        for (body, def) in world.handles().collect::<Vec<_>>().into_iter().zip(&start) {
            world.place_pose(body, def.pose).unwrap();
            let _only_balls = world.set_velocity(body, def.ball.velocity, 0.0);
        }
        for _ in 0..101 {
            for body in world.handles().collect::<Vec<_>>() {
                world.move_by(body, random::motion(&mut rng, 12.0)).unwrap();
            }
            let before = ALLOCATIONS.get();
            held = world.step();
            allocations += ALLOCATIONS.get() - before;
        }
        assert!(!held.hits().is_empty() && !held.stayed().is_empty());
        allocations
    };
    let rounds = [(); 5].map(|()| round());
    assert!(rounds[0] > 0 && rounds[3..] == [0, 0], "{rounds:?}");
}

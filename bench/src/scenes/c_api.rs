//! `swarm-10k` from C, beside the same from Rust. One copy of the core serves both, so the difference is the boundary.

// Only the C code calls it.
extern crate carom;

use std::ffi::c_void;

use carom_core::{Contact, Handle, Report, Vec2};
use workloads::Contender;
use workloads::swarm::{Plan, Swarm};

use super::swarm::{definition, empty_world};
use crate::scene::{Race, Scene, Unit};

const PLAN: Plan = Plan::even("swarm-10k", 10_000);

unsafe extern "C" {
    fn c_open(centres: *const [f32; 2], half_sizes: *const [f32; 2], count: usize, bodies: *mut Handle) -> *mut c_void;
    fn c_frame(world: *mut c_void, bodies: *const Handle, centres: *const Vec2, count: usize, in_one_call: bool)
    -> u64;
}

pub fn scenes() -> Vec<Scene> {
    let scene = |(name, in_one_call)| {
        Race::new(name, Unit::US, move || from_c(in_one_call)).baseline("Rust", move || from_rust(in_one_call)).into()
    };
    [("c-step", true), ("c-step-singly", false)].map(scene).into()
}

/// Runs `frame` on each step's positions.
fn drive(swarm: Swarm, mut frame: impl FnMut(&[Vec2]) -> u64 + 'static) -> Contender {
    let mut centres = Vec::new();
    swarm.drive(move |swarm, checksum| {
        centres.clear();
        centres.extend(swarm.centres.iter().copied().map(Vec2::from));
        checksum.exact(frame(&centres));
    })
}

fn from_c(in_one_call: bool) -> Contender {
    let (swarm, mut bodies) = (Swarm::new(PLAN), vec![Handle::NONE; PLAN.count]);
    // SAFETY: each array has one item for each body.
    let world = unsafe { c_open(swarm.centres.as_ptr(), swarm.half_sizes.as_ptr(), PLAN.count, bodies.as_mut_ptr()) };
    // SAFETY: so have these, and the world is never freed.
    drive(swarm, move |centres| unsafe { c_frame(world, bodies.as_ptr(), centres.as_ptr(), PLAN.count, in_one_call) })
}

fn from_rust(in_one_call: bool) -> Contender {
    let (swarm, mut world) = (Swarm::new(PLAN), empty_world(Report::MINIMAL));
    let bodies: Vec<_> = (0..PLAN.count).map(|body| world.add(&definition(&swarm, body)).unwrap()).collect();
    let digest = |contacts: &[Contact]| contacts.iter().map(|contact| contact.a_user * contact.b.user).sum::<u64>();
    drive(swarm, move |centres| {
        if in_one_call {
            world.place_many(&bodies, centres).unwrap();
        } else {
            bodies.iter().zip(centres).for_each(|(&body, &at)| world.place(body, at).unwrap());
        }
        let events = world.step();
        digest(events.entered()) ^ digest(events.exited()) << 1
    })
}

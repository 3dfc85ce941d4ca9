//! Boxes that are placed in one batch at every step.

use carom_core::{BodyDef, Events, Handle, Level, Report, Settings, Shape, Vec2, World};
use workloads::swarm::{PLANS, Plan, Swarm};
use workloads::{Checksum, Contender};

use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let unit = |plan: Plan| if plan.count < 10_000 { Unit::US } else { Unit::MS };
    PLANS.map(|plan| Race::new(plan.name, unit(plan), move || placed(Swarm::new(plan), 1)).into()).into()
}

pub fn placed(swarm: Swarm, threads: usize) -> Contender {
    let mut boxes = Boxes::new(&swarm, Report::MINIMAL);
    boxes.world.set_threads(threads);
    swarm.drive(move |swarm, checksum| boxes.step(swarm, checksum))
}

/// A world that holds a swarm.
pub struct Boxes {
    pub world: World,
    pub bodies: Vec<Handle>,
    pub positions: Vec<Vec2>,
}

impl Boxes {
    pub fn new(swarm: &Swarm, report: Report) -> Self {
        let mut world = empty_world(report);
        let defs: Vec<BodyDef> = (0..swarm.centres.len()).map(|body| definition(swarm, body)).collect();
        Self { bodies: world.add_many(&defs).unwrap(), world, positions: Vec::new() }
    }

    pub fn step(&mut self, swarm: &Swarm, checksum: &mut Checksum) {
        self.positions.clear();
        self.positions.extend(swarm.moving().iter().copied().map(Vec2::from));
        self.world.place_many(&self.bodies[..self.positions.len()], &self.positions).unwrap();
        read(&self.world.step(), checksum);
    }
}

pub fn empty_world(report: Report) -> World {
    World::new(Level::default(), Settings::default().report(report)).unwrap()
}

/// One of the swarm's boxes, with its index as its user data.
pub fn definition(swarm: &Swarm, body: usize) -> BodyDef {
    let [width, height] = swarm.half_sizes[body].map(|half| 2.0 * half);
    BodyDef::new(Shape::rect(width, height), swarm.centres[body]).user(body as u64)
}

pub fn read(events: &Events, checksum: &mut Checksum) {
    for (contacts, entered) in [(events.entered(), true), (events.exited(), false)] {
        contacts.iter().for_each(|contact| checksum.event(contact.a_user as u32, contact.b.user as u32, entered));
    }
}

//! Boxes that are placed in one batch at every step.

use carom_core::{BodyDef, Events, Level, Report, Settings, Shape, Vec2, World};
use workloads::swarm::{PLANS, Plan, Swarm};
use workloads::{Checksum, Contender};

use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let unit = |plan: Plan| if plan.count < 10_000 { Unit::US } else { Unit::MS };
    PLANS.map(|plan| Race::new(plan.name, unit(plan), move || placed(plan)).into()).into()
}

fn placed(plan: Plan) -> Contender {
    let (swarm, mut world) = (Swarm::new(plan), events_only());
    let bodies = world.add_many(&boxes(&swarm)).unwrap();
    let mut positions = Vec::new();
    swarm.drive(move |swarm, checksum| {
        positions.clear();
        positions.extend(swarm.moving().iter().copied().map(Vec2::from));
        world.place_many(&bodies[..positions.len()], &positions).unwrap();
        read(&world.step(), checksum);
    })
}

/// An empty world that reports only enters and exits.
pub fn events_only() -> World {
    World::new(Level::default(), Settings::default().report(Report::MINIMAL)).unwrap()
}

/// The swarm's bodies, each with its index as its user data.
pub fn boxes(swarm: &Swarm) -> Vec<BodyDef> {
    let bodies = swarm.centres.iter().zip(&swarm.half_sizes).zip(0..);
    bodies.map(|((&at, [x, y]), index)| BodyDef::new(Shape::rect(2.0 * x, 2.0 * y), at).user(index)).collect()
}

pub fn read(events: &Events, checksum: &mut Checksum) {
    for (contacts, entered) in [(events.entered(), true), (events.exited(), false)] {
        contacts.iter().for_each(|contact| checksum.event(contact.a_user as u32, contact.b.user as u32, entered));
    }
}

//! Backends that each place every body of a room, step it, and read its enters and exits.
//!
//! The rooms are stepped, so the cost of a tick is found however long it takes.

use carom_client::Join;
use carom_client::wire::{Command, Reply, Request, Step, Target};
use carom_core::{BodyDef, Level, Report, Settings, Shape, Vec2, World};
use workloads::swarm::{Plan, Swarm};
use workloads::{Checksum, Contender};

use crate::host::{Host, client_runtime, server_time};

const TICKS: usize = 8;

fn swarm_and_bodies(count: usize) -> (Swarm, Vec<BodyDef>) {
    let swarm = Swarm::new(Plan::even("backend", count));
    let bodies = swarm.centres.iter().zip(&swarm.half_sizes).zip(0..);
    let defs = bodies.map(|((&at, [x, y]), user)| BodyDef::new(Shape::rect(2.0 * x, 2.0 * y), at).user(user)).collect();
    (swarm, defs)
}

pub fn served(rooms: usize, count: usize) -> Contender {
    let (mut swarm, defs) = swarm_and_bodies(count);
    let (host, runtime) = (Host::start(Level::default(), |_| {}), client_runtime());
    let backends: Vec<_> = (0..rooms)
        .map(|_| {
            let client = runtime.block_on(host.connect(Join::private()));
            let added = client.request(Request::Command(Command::Add(defs.iter().map(Into::into).collect())));
            let Ok(Reply::Added(bodies)) = runtime.block_on(added) else { panic!("the bodies were not added") };
            (client, bodies)
        })
        .collect();
    Box::new(move |meter, checksum| {
        let (_serving, start) = (&host, server_time());
        for _ in 0..TICKS {
            swarm.advance();
            let mut steps = Vec::new();
            for (client, bodies) in &backends {
                let places = bodies.iter().copied().zip(swarm.centres.iter().copied()).collect();
                steps.push((client.command(Command::Place(places)), client.request(Request::Step(Step::default()))));
            }
            for (placed, stepped) in steps {
                runtime.block_on(placed).unwrap();
                read(runtime.block_on(stepped).unwrap(), checksum);
            }
        }
        meter.charge(TICKS, (server_time() - start).as_nanos() as f64);
    })
}

fn read(reply: Reply, checksum: &mut Checksum) {
    let Reply::Report(report) = reply else { panic!("a step gave no report") };
    for (contacts, entered) in [(report.entered, true), (report.exited, false)] {
        for contact in contacts {
            let Target::Body { user, .. } = contact.b else { panic!("an empty level was touched") };
            checksum.event(contact.a_user as u32, user as u32, entered);
        }
    }
}

pub fn in_process(rooms: usize, count: usize) -> Contender {
    let (mut swarm, defs) = swarm_and_bodies(count);
    let settings = Settings::default().report(Report::MINIMAL.normals(true));
    let mut worlds: Vec<World> = (0..rooms).map(|_| World::new(Level::default(), settings).unwrap()).collect();
    let bodies: Vec<_> = worlds.iter_mut().map(|world| world.add_many(&defs).unwrap()).collect();
    Box::new(move |meter, checksum| {
        for _ in 0..TICKS {
            swarm.advance();
            let positions: Vec<Vec2> = swarm.centres.iter().copied().map(Vec2::from).collect();
            let step = |(world, bodies): (&mut World, &Vec<_>)| {
                world.place_many(bodies, &positions).unwrap();
                world.step()
            };
            for events in meter.time(1, || worlds.iter_mut().zip(&bodies).map(step).collect::<Vec<_>>()) {
                for (contacts, entered) in [(events.entered(), true), (events.exited(), false)] {
                    contacts
                        .iter()
                        .for_each(|contact| checksum.event(contact.a_user as u32, contact.b.user as u32, entered));
                }
            }
        }
    })
}

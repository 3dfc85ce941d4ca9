//! The scene of `tests/c/scene.c`, played on the core.

use carom_core::{Ball, BodyDef, Response, Settings, Shape, World};

const BODIES: i32 = 60;
const STEPS: i32 = 90;

fn actor(i: i32) -> BodyDef {
    let (shape, response) = match i % 4 {
        0 => (Shape::rect(12.0, 14.0), if i == 0 { Response::Solid } else { Response::Walk }),
        1 => (Shape::capsule([0.0, -3.0], [0.0, 3.0], 4.0), Response::Slide),
        2 => (Shape::circle(5.0), Response::Ball),
        _ => (Shape::Point, Response::Pass),
    };
    BodyDef::new(shape, [(170 + 15 * i) as f32, 410.0])
        .ball(Ball::default().bounce(0.5))
        .response(response)
        .user(i as u64)
}

fn mix<T>(digest: &mut u64, records: &[T]) {
    // SAFETY: the core's records have no padding.
    let bytes: &[u8] = unsafe { std::slice::from_raw_parts(records.as_ptr().cast(), size_of_val(records)) };
    *digest = bytes.iter().fold(*digest, |digest, &byte| (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
}

/// The line that the C program prints.
pub fn play() -> String {
    let level = carom_levels::builtin::caverns().level().clone();
    let mut world = World::new(level, Settings::default().gravity([0.0, 900.0])).unwrap();
    let mut bodies: Vec<_> = (0..BODIES).map(|i| world.add(&actor(i)).unwrap()).collect();
    let (mut digest, mut enters, mut hits) = (0xcbf2_9ce4_8422_2325, 0, 0);
    for tick in 0..STEPS {
        let by = |i: i32| [((i * 7 + tick / 9) % 11 - 5) as f32, ((i + tick / 5) % 9 - 2) as f32];
        world.move_many(&bodies, &(0..BODIES).map(by).collect::<Vec<_>>()).unwrap();
        world.set_tile([10 + tick % 50, 29], (tick % 4) as u8).unwrap();
        let replaced = &mut bodies[(tick % BODIES) as usize];
        world.remove(*replaced).unwrap();
        *replaced = world.add(&actor(tick % BODIES)).unwrap();

        let events = world.step();
        [events.entered(), events.stayed(), events.exited()].iter().for_each(|contacts| mix(&mut digest, contacts));
        mix(&mut digest, events.hits());
        mix(&mut digest, events.moved());
        (enters, hits) = (enters + events.entered().len(), hits + events.hits().len());
    }
    assert!(enters > 100 && hits > 100, "too little happens: {enters} enters and {hits} hits");
    format!("{:016x} {digest:016x}\n", world.hash())
}

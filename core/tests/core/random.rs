//! Seeded shapes, levels and commands.

extern crate alloc;

use alloc::string::String;
use alloc::vec::Vec;

use carom_core::*;
use fastrand::Rng;

/// How many seeds a property test tries. `CAROM_SEEDS` multiplies it, for a longer run.
#[cfg(not(target_os = "none"))]
pub fn seeds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    let times: u64 = std::env::var("CAROM_SEEDS").map_or(1, |times| times.parse().unwrap());
    (0..usual * times).map(|seed| (seed, Rng::with_seed(seed)))
}

/// Seeds beyond the usual ones that reach something rare.
pub fn rare(seeds: &[u64]) -> impl Iterator<Item = (u64, Rng)> {
    seeds.iter().map(|&seed| (seed, Rng::with_seed(seed)))
}

/// Built from an integer, so that it is the same number whatever `fastrand` does with floats.
pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * (rng.u32(..) >> 8) as f32 / 16_777_216.0
}

/// Half the time a multiple of 4, so that exact touches and ties are common.
pub fn number(rng: &mut Rng, low: f32, high: f32) -> f32 {
    let value = between(rng, low, high);
    if rng.bool() { value } else { (libm::roundf(value / 4.0) * 4.0).clamp(low, high) }
}

pub fn vector(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    Vec2::new(number(rng, low, high), number(rng, low, high))
}

pub fn angle(rng: &mut Rng) -> f32 {
    [0.0, 0.0, 90.0, 45.0, between(rng, -180.0, 180.0), between(rng, -180.0, 180.0)][rng.u32(..6) as usize]
}

/// Points round the origin, at one distance for a convex ring or at several for a star.
fn ring(rng: &mut Rng, size: f32, convex: bool) -> Shape {
    let count = rng.u8(3..if convex { 9 } else { 14 });
    let stretch = between(rng, 0.3, 1.0);
    let corner = |index: u8| {
        let degrees = (f32::from(index) + between(rng, 0.0, 0.4)) * 360.0 / f32::from(count);
        let radius = size * if convex { 0.5 } else { between(rng, 0.15, 0.5) };
        let point = Pose::new([0.0, 0.0], degrees).apply(Vec2::new(radius, 0.0));
        Vec2::new(point.x, point.y * stretch)
    };
    Shape::polygon(&(0..count).map(corner).collect::<Vec<_>>()).unwrap()
}

/// A convex shape that is no point.
pub fn convex(rng: &mut Rng, size: f32) -> Shape {
    match rng.u8(..5) {
        0 | 1 => Shape::Box { size: vector(rng, size / 16.0, size) },
        2 => Shape::circle(number(rng, size / 16.0, size / 2.0)),
        3 => Shape::capsule(
            vector(rng, -size / 4.0, size / 4.0),
            vector(rng, -size / 4.0, size / 4.0),
            number(rng, size / 16.0, size / 4.0),
        ),
        _ => ring(rng, size, true),
    }
}

pub fn body_shape(rng: &mut Rng, size: f32) -> Shape {
    if rng.u8(..8) == 0 { Shape::Point } else { convex(rng, size) }
}

pub fn static_shape(rng: &mut Rng, size: f32) -> Shape {
    match rng.u8(..5) {
        0 => ring(rng, size, false),
        1 => Shape::chain(&[
            Vec2::new(-size / 2.0, 0.0),
            vector(rng, -size / 4.0, size / 4.0),
            Vec2::new(size / 2.0, 4.0),
        ])
        .unwrap(),
        _ => convex(rng, size),
    }
}

/// The side of a random level.
pub const SIDE: f32 = 256.0;

/// Tiles of every kind and statics of every shape and role, in a square of [`SIDE`] from `origin`.
pub fn level(rng: &mut Rng, origin: Vec2) -> LevelBuilder {
    let symbol = |rng: &mut Rng| b"##=^/\\".get(rng.u32(..40) as usize).map_or('.', |&symbol| char::from(symbol));
    let rows: Vec<String> = (0..16).map(|_| (0..16).map(|_| symbol(rng)).collect()).collect();
    let mut level = LevelBuilder::new();
    level.tiles(TileGrid::from_rows(&rows, [16.0, 16.0], origin).unwrap());
    for user in 0..14 {
        let def = StaticDef::new(static_shape(rng, 48.0), Pose::new(origin + vector(rng, 0.0, SIDE), angle(rng)));
        let role = [Role::Solid, Role::Solid, Role::OneWay, Role::Trigger][rng.u32(..4) as usize];
        level.add_static(def.role(role).layer(rng.u32(1..4)).user(user)).unwrap();
    }
    level
}

pub fn body(rng: &mut Rng, origin: Vec2) -> BodyDef {
    let def = BodyDef::new(body_shape(rng, 24.0), Pose::new(origin + vector(rng, 0.0, SIDE), angle(rng)));
    let mut def = def
        .user(rng.u64(..))
        .layer(rng.u32(1..4))
        .mask([u32::MAX, 1, 2][rng.u32(..3) as usize])
        .group(rng.u32(..8).saturating_sub(5));
    match rng.u8(..7) {
        0 => def.response(Response::Pass),
        1 => def.response(Response::Stop).stop_at(rng.u32(..3)),
        2 | 3 => def.response(Response::Walk).snap(number(rng, 0.0, 6.0)).step_up(number(rng, 0.0, 6.0)),
        4 => {
            def.shape = convex(rng, 40.0);
            def.response(Response::Solid).one_way(rng.u8(..4) == 0)
        }
        5 => {
            def.shape = Shape::circle(number(rng, 2.0, 8.0));
            def.ball(
                Ball::default()
                    .velocity(vector(rng, -600.0, 600.0))
                    .bounce(between(rng, 0.0, 1.0))
                    .friction(0.3)
                    .hits_balls(rng.bool()),
            )
        }
        _ => def,
    }
}

pub fn motion(rng: &mut Rng, reach: f32) -> Move {
    let by = vector(rng, -reach, reach);
    let by = [by, by, Vec2::new(by.x, 0.0), Vec2::new(0.0, by.y), Vec2::new(by.x, by.x), Vec2::new(by.x, 1.0)]
        [rng.u32(..6) as usize];
    Move::new(by).turn(if rng.u8(..6) == 0 { angle(rng) } else { 0.0 }).drop(rng.u8(..8) == 0)
}

/// One command of any sort on `body`. Some are refused, which must change nothing.
pub fn command(world: &mut World, rng: &mut Rng, body: Handle, origin: Vec2) -> Result<()> {
    match rng.u8(..24) {
        0 => world.place(body, origin + vector(rng, 0.0, SIDE)),
        1 => world.place_pose(body, Pose::new(origin + vector(rng, 0.0, SIDE), angle(rng))),
        2 => world.set_filter(body, rng.u32(..4), rng.u32(..4)),
        3 => world.set_shape(body, body_shape(rng, 24.0)),
        4 => world.set_group(body, rng.u32(..3)),
        5 => world.apply_impulse(body, vector(rng, -300.0, 300.0)),
        6 => world.move_by(body, motion(rng, 200.0)),
        _ => world.move_by(body, motion(rng, 12.0)),
    }
}

/// A step's worth of commands of every sort.
pub fn commands(world: &mut World, rng: &mut Rng, origin: Vec2) {
    for _ in 0..rng.u32(..30) {
        let bodies: Vec<Handle> = world.handles().collect();
        let mut any = || bodies.get(rng.u32(..=bodies.len() as u32) as usize).copied().unwrap_or(Handle::NONE);
        let (body, other) = (any(), any());
        let _refused = match rng.u8(..32) {
            0..=2 if bodies.len() < 70 => world.add(&self::body(rng, origin)).map(drop),
            3 => world.remove(body),
            4 => world.set_tile([rng.i32(0..17), rng.i32(0..16)], rng.u8(..6)),
            5 => world.switch_static(StaticId(rng.u32(..15)), rng.bool()),
            6 => world.attach(body, other, Pose::new(vector(rng, -12.0, 12.0), angle(rng))),
            7 | 8 => world.detach(body),
            _ => command(world, rng, body, origin),
        };
    }
}

/// A world with a random level, gravity, history and 50 bodies.
pub fn world(rng: &mut Rng, origin: Vec2) -> World {
    let mut world =
        World::new(level(rng, origin).build(), Settings::default().gravity([0.0, 300.0]).history(4)).unwrap();
    world.add_many(&(0..50).map(|_| body(rng, origin)).collect::<Vec<_>>()).unwrap();
    world
}

/// Where a level lies: mostly near the origin, sometimes far out.
pub fn origin(seed: u64) -> Vec2 {
    [[0.0, 0.0], [-300.0, -100.0], [-20_000.0, 7000.0], [1_000_000.0, -1_000_000.0]][(seed % 4) as usize].into()
}

/// The distance between neighbouring `f32` values near a level.
pub fn float_step(origin: Vec2) -> f32 {
    let far = origin.x.abs().max(origin.y.abs()) + 2.0 * SIDE;
    far.next_up() - far
}

//! Characters that walk on tiles.

use carom_core::{BodyDef, Report, Response, Settings, Shape, TileKind, Vec2, World};
use workloads::Contender;
use workloads::movers::{Arrival, Character, Crowd, HALF_SIZE};
use workloads::tiles::TILE;

use super::tiles::grid;
use crate::scene::{Race, Scene, Unit};

/// How far the distances that two libraries' characters run may differ.
pub const LIKE_DISTANCE: f64 = 0.1;
const TILES: u32 = 1;
const CHARACTERS: u32 = 2;

pub fn scenes() -> Vec<Scene> {
    let moves_only = |count, edit: fn(&mut World)| walk(Crowd::large(count), Report::MINIMAL.moved(true), TILES, edit);
    // The peers only move the characters here, while Carom also reports all their hits and contacts.
    let small_game = || on_threads(Crowd::small(), Report::ALL, 1);
    let races = [
        Race::new("movers", Unit::MS, move || moves_only(10_000, |_| {})).tolerance(LIKE_DISTANCE),
        Race::new("small-game", Unit::US, small_game).tolerance(LIKE_DISTANCE),
        Race::new("tile-edits", Unit::US, move || moves_only(1000, edit_a_tile))
            .baseline("Carom without the edits", move || moves_only(1000, |_| {})),
    ];
    races.map(Scene::from).into()
}

/// Characters that meet tiles and each other.
pub fn on_threads(crowd: Crowd, report: Report, threads: usize) -> Contender {
    walk(crowd, report, TILES | CHARACTERS, move |world| world.set_threads(threads))
}

/// Turns an empty cell into a hazard. It blocks nothing, so the characters' paths stay the same.
fn edit_a_tile(world: &mut World) {
    let cells = (world.tick() * 7919..).map(|index| [index % 1000, index / 7 % 1000].map(|along| along as i32));
    let empty = cells.take(1_000_000).find(|&cell| world.tile(cell) == TileKind::EMPTY);
    world.set_tile(empty.unwrap(), TileKind::HAZARD).unwrap();
}

fn walk(crowd: Crowd, report: Report, mask: u32, before_step: impl Fn(&mut World) + 'static) -> Contender {
    let world = World::new(grid(&crowd.map), Settings::default().report(report)).unwrap();
    walk_in(world, crowd, mask, before_step)
}

/// The work of `movers`, in a world that has the crowd's map.
pub fn only_moves(mut world: World, crowd: Crowd) -> Contender {
    world.set_report(Report::MINIMAL.moved(true));
    walk_in(world, crowd, TILES, |_| {})
}

fn walk_in(mut world: World, crowd: Crowd, mask: u32, before_step: impl Fn(&mut World) + 'static) -> Contender {
    let [width, height] = HALF_SIZE.map(|half| 2.0 * half * TILE);
    let walker = |character: &Character| {
        let def = BodyDef::new(Shape::rect(width, height), Vec2::from(character.at) * TILE);
        def.response(Response::Walk).layer(CHARACTERS).mask(mask)
    };
    let bodies = world.add_many(&crowd.characters.iter().map(walker).collect::<Vec<_>>()).unwrap();
    let mut moves = Vec::new();
    crowd.drive(move |characters, arrivals| {
        before_step(&mut world);
        moves.clear();
        moves.extend(characters.iter().map(|character| Vec2::from(character.velocity) * TILE));
        world.move_many(&bodies, &moves).unwrap();
        for (arrival, moved) in arrivals.iter_mut().zip(world.step().moved()) {
            *arrival = Arrival { at: (moved.at * TILE.recip()).into(), grounded: moved.flags.grounded() };
        }
    })
}

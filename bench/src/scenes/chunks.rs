//! A world put together from chunks of 64 by 64 tiles, beside the same level loaded whole.

use carom_core::{Level, LevelBuilder, Settings, StaticDef, TileGrid, TileKind, Vec2, World};
use workloads::movers::Crowd;
use workloads::tiles::{Map, TILE};
use workloads::{Contender, polygons, rays};

use super::statics::{builder, world_on};
use super::tiles::grid;
use super::{movers, rays::cast};
use crate::scene::{Race, Scene, Unit};

const SIDE: i32 = 64;
const WHOLE: &str = "Carom, loaded whole";

pub fn scenes() -> Vec<Scene> {
    let among_tiles = |sparse: bool, world: fn(&Map) -> World| {
        let (map, rays) = rays::among_tiles(sparse);
        cast(world(&map), &rays, TILE)
    };
    let rays = |name, sparse| {
        Race::new(name, Unit::NS, move || among_tiles(sparse, chunked))
            .baseline(WHOLE, move || among_tiles(sparse, whole))
    };
    let walk = |world: fn(&Map) -> World| {
        let crowd = Crowd::large(10_000);
        movers::only_moves(world(&crowd.map), crowd)
    };
    let races = [
        Race::new("chunks-add", Unit::NS, || add_and_remove(1000, 0))
            .baseline("Carom, among 10", || add_and_remove(10, 0)),
        Race::new("chunks-add-unaligned", Unit::US, || add_and_remove(1000, 17))
            .baseline("Carom, among 10", || add_and_remove(10, 17)),
        Race::new("chunks-movers", Unit::MS, move || walk(chunked)).baseline(WHOLE, move || walk(whole)),
        rays("chunks-rays-tiles", false),
        rays("chunks-rays-sparse", true),
        Race::new("chunks-rays-polygons", Unit::NS, among_chunked_polygons)
            .baseline(WHOLE, || super::rays::among_polygons(1))
            .tolerance(1e-3),
        Race::new("chunks-snapshot", Unit::BYTES, || weigh_snapshot(512))
            .baseline("Carom, with 8 by 8 cells in each", || weigh_snapshot(8)),
    ];
    races.map(Scene::from).into()
}

fn whole(map: &Map) -> World {
    world_on(grid(map))
}

fn cut(whole: &TileGrid, [left, top]: [i32; 2], side: i32) -> Level {
    let mut part = TileGrid::new(side as u32, side as u32, [TILE; 2], [0.0; 2], TileKind::defaults()).unwrap();
    for row in 0..side {
        part.set_row([0, row], &Vec::from_iter((0..side).map(|column| whole.get([left + column, top + row])))).unwrap();
    }
    part.into()
}

fn corner_of(cell: [i32; 2]) -> Vec2 {
    cell.map(|along| along as f32 * TILE).into()
}

/// The first cells of so many chunks, in rows of `across`.
fn places(count: i32, across: i32) -> impl Iterator<Item = [i32; 2]> {
    (0..count).map(move |index| [index % across * SIDE, index / across * SIDE])
}

fn chunked(map: &Map) -> World {
    let (whole, across, mut world) = (grid(map), map.side.div_ceil(SIDE as usize) as i32, World::default());
    for first in places(across * across, across) {
        world.add_chunk(cut(&whole, first, SIDE), corner_of(first)).unwrap();
    }
    world
}

/// Adds a loaded chunk beside the others and removes it again. They all lie `shift` cells off the pages' corners.
fn add_and_remove(count: i32, shift: i32) -> Contender {
    const ROUNDS: usize = 200;
    let (whole, mut world) = (grid(&Map::dense()), World::default());
    let at = move |first: [i32; 2]| corner_of(first.map(|along| along + shift));
    for first in places(count, 32) {
        world.add_chunk(cut(&whole, first.map(|along| along % 900), SIDE), at(first)).unwrap();
    }
    let (chunk, beside) = (cut(&whole, [100; 2], SIDE), at([SIDE, -SIDE]));
    Box::new(move |meter, checksum| {
        meter.time(ROUNDS, || {
            for _ in 0..ROUNDS {
                let id = world.add_chunk(chunk.clone(), beside).unwrap();
                checksum.exact(world.tile([SIDE + shift + 9, shift - 9]).into());
                world.remove_chunk(id).unwrap();
            }
        });
    })
}

/// The field of polygons, each in the chunk in which its first point lies.
fn among_chunked_polygons() -> Contender {
    let (field, side) = (polygons::field(), SIDE as f32 * TILE);
    let mut chunks = std::collections::BTreeMap::<_, LevelBuilder>::new();
    for (def, polygon) in builder(&field).build().statics().iter().zip(&field) {
        let chunk = chunks.entry(polygon[0].map(|along| (along / side).floor() as i32)).or_default();
        chunk.add_static(StaticDef::clone(def)).unwrap();
    }
    let mut world = World::new(Level::default(), Settings::default()).unwrap();
    chunks.into_values().for_each(|chunk| _ = world.add_chunk(chunk.build(), Vec2::ZERO).unwrap());
    cast(world, &rays::among_polygons(&field), 1.0)
}

/// A snapshot in memory of a hundred chunks with this side.
fn weigh_snapshot(side: i32) -> Contender {
    let (whole, mut world) = (grid(&Map::dense()), World::default());
    for (index, [column, row]) in (0..).zip(places(100, 10)) {
        world.add_chunk(cut(&whole, [index; 2], side), corner_of([column * 8, row * 8])).unwrap();
    }
    Box::new(move |meter, checksum| checksum.exact(meter.weigh(1, || world.save()).tick()))
}

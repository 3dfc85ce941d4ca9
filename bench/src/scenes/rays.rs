//! The first hit of each ray in a batch.

use carom_core::{Batch, QueryFilter, Vec2, Want, World};
use workloads::rays::{self, Ray};
use workloads::tiles::TILE;
use workloads::{Contender, polygons};

use super::statics::{builder, world_on};
use super::tiles::grid;
use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let races = [
        Race::new("rays-polygons", Unit::NS, || among_polygons(1)),
        Race::new("rays-tiles", Unit::NS, || among_tiles(false)),
        Race::new("rays-sparse", Unit::NS, || among_tiles(true)),
    ];
    races.map(|race| race.tolerance(1e-3).into()).into()
}

pub fn among_polygons(threads: usize) -> Contender {
    let field = polygons::field();
    let mut world = world_on(builder(&field).build());
    world.set_threads(threads);
    cast(world, &rays::among_polygons(&field), 1.0)
}

fn among_tiles(sparse: bool) -> Contender {
    let (map, rays) = rays::among_tiles(sparse);
    cast(world_on(grid(&map)), &rays, TILE)
}

pub fn cast(world: World, rays: &[Ray], scale: f32) -> Contender {
    let ends = |ray: &Ray| [Vec2::from(ray.from), Vec2::from(ray.from) + ray.by.into()].map(|end| end * scale);
    let (rays, mut hits): (Vec<[Vec2; 2]>, _) = (rays.iter().map(ends).collect(), Batch::default());
    rays::drive(move |checksum| {
        world.query(QueryFilter::default()).unwrap().rays(&rays, Want::First, &mut hits).unwrap();
        hits.items().iter().for_each(|hit| checksum.measured(hit.t));
    })
}

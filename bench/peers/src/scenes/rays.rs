use parry2d::query::{Ray as ParryRay, RayCast};
use workloads::rays::{self, Ray, among_tiles};
use workloads::{Contender, Entry, polygons};

use super::statics::prepared;
use crate::engines::box2d::{self, Tree, b2Polygon};
use crate::engines::parry;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    match race {
        "rays-polygons" => {
            Some(vec![Entry::new("parry BVH", parry_polygons), Entry::new("Box2D tree", box2d_polygons)])
        }
        "rays-tiles" => Some(tile_peers(false)),
        "rays-sparse" => Some(tile_peers(true)),
        _ => None,
    }
}

fn tile_peers(sparse: bool) -> Vec<Entry> {
    let voxels = move || {
        let (map, rays) = among_tiles(sparse);
        let voxels = parry::voxels(&map);
        cast_each(rays, move |ray| voxels.cast_local_ray(&parry_ray(ray), 1.0, true))
    };
    let parry_rectangles = move || {
        let (map, rays) = among_tiles(sparse);
        let rectangles = map.rectangles();
        let shapes: Vec<_> = rectangles.iter().copied().map(parry::aabb).collect();
        parry_tree(&rectangles, shapes, rays)
    };
    let box2d_rectangles = move || {
        let (map, rays) = among_tiles(sparse);
        let rectangles = map.rectangles();
        box2d_tree(&rectangles, rectangles.iter().copied().map(box2d::rectangle).collect(), rays)
    };
    vec![
        Entry::new("parry Voxels", voxels),
        Entry::new("parry BVH of merged rectangles", parry_rectangles),
        Entry::new("Box2D tree of merged rectangles", box2d_rectangles),
    ]
}

fn parry_polygons() -> Contender {
    let field = polygons::field();
    let (bounds, shapes): (Vec<_>, _) =
        field.iter().map(|points| (polygons::bounds(points), parry::polygon(points))).unzip();
    parry_tree(&bounds, shapes, rays::among_polygons(&field))
}

fn box2d_polygons() -> Contender {
    let field = polygons::field();
    let (bounds, shapes) = prepared(&field);
    box2d_tree(&bounds, shapes, rays::among_polygons(&field))
}

fn parry_tree(bounds: &[[f32; 4]], shapes: Vec<impl RayCast + 'static>, rays: Vec<Ray>) -> Contender {
    let tree = parry::tree(bounds.iter().copied());
    cast_each(rays, move |ray| {
        let ray = parry_ray(ray);
        tree.cast_ray(&ray, 1.0, |leaf, most| shapes[leaf as usize].cast_local_ray(&ray, most, true)).map(|(_, t)| t)
    })
}

/// The tree alone is quicker than a world's cast, which also filters and transforms.
fn box2d_tree(bounds: &[[f32; 4]], shapes: Vec<b2Polygon>, rays: Vec<Ray>) -> Contender {
    let tree = Tree::new(bounds);
    cast_each(rays, move |ray| tree.cast_ray(&shapes, ray.from, ray.by))
}

#[inline]
fn parry_ray(ray: &Ray) -> ParryRay {
    ParryRay::new(ray.from.into(), ray.by.into())
}

fn cast_each(rays: Vec<Ray>, cast: impl Fn(&Ray) -> Option<f32> + 'static) -> Contender {
    rays::drive(move |checksum| rays.iter().filter_map(&cast).for_each(|t| checksum.measured(t)))
}

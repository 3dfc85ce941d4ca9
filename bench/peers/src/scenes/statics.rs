use std::cell::RefCell;
use std::rc::Rc;

use parry2d::math::Pose;
use parry2d::partitioning::{Bvh, BvhBuildStrategy};
use parry2d::query::details::contact_convex_polyhedron_ball;
use parry2d::shape::Ball;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use workloads::polygons::{bounds, circles, drive_build, field, field_with_giant};
use workloads::swarm::Swarm;
use workloads::{Checksum, Contender, Entry, Point};

use crate::engines::box2d::{self, Tree, b2Polygon};
use crate::engines::parry;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    match race {
        "static-build" => Some(vec![
            Entry::new("static_aabb2d_index", || build(Hilbert::new)),
            Entry::new("parry BVH, binned", || build(|bounds| parry_tree(BvhBuildStrategy::Binned, bounds))),
            Entry::new("parry BVH, PLOC", || build(|bounds| parry_tree(BvhBuildStrategy::Ploc, bounds))),
            Entry::new("Box2D tree, rebuild alone", rebuild),
        ]),
        "static-contacts" => {
            let mut peers = contact_peers(field);
            // Not in `static-giant`, where parry's depths within the giant differ from those of Carom and Box2D.
            peers.push(Entry::new("parry BVH and contacts", || parry_contacts(&field())));
            Some(peers)
        }
        "static-giant" => Some(contact_peers(field_with_giant)),
        _ => None,
    }
}

fn contact_peers(field: fn() -> Vec<Vec<Point>>) -> Vec<Entry> {
    let binned = |bounds: &[[f32; 4]]| parry_tree(BvhBuildStrategy::Binned, bounds);
    vec![
        Entry::new("static_aabb2d_index with Box2D manifolds", move || contacts(&field(), Hilbert::new)),
        Entry::new("parry BVH with Box2D manifolds", move || contacts(&field(), binned)),
        Entry::new("Box2D tree and manifolds", move || contacts(&field(), Tree::new)),
    ]
}

/// Finds the polygons whose bounds meet an area.
pub trait Index: 'static {
    fn search(&mut self, area: [f32; 4], visit: impl FnMut(usize));
}

/// A packed Hilbert R-tree, and the stack that its searches reuse.
struct Hilbert(StaticAABB2DIndex<f32>, Vec<usize>);

impl Hilbert {
    fn new(bounds: &[[f32; 4]]) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(bounds.len());
        for &[left, top, right, bottom] in bounds {
            builder.add(left, top, right, bottom);
        }
        Self(builder.build().unwrap(), Vec::new())
    }
}

impl Index for Hilbert {
    fn search(&mut self, [left, top, right, bottom]: [f32; 4], mut visit: impl FnMut(usize)) {
        self.0.visit_query_with_stack(left, top, right, bottom, &mut visit, &mut self.1);
    }
}

impl Index for Tree {
    fn search(&mut self, area: [f32; 4], visit: impl FnMut(usize)) {
        self.visit(area, visit);
    }
}

impl Index for Bvh {
    fn search(&mut self, area: [f32; 4], visit: impl FnMut(usize)) {
        self.intersect_aabb(&parry::aabb(area)).map(|leaf| leaf as usize).for_each(visit);
    }
}

fn parry_tree(strategy: BvhBuildStrategy, bounds: &[[f32; 4]]) -> Bvh {
    Bvh::from_iter(strategy, bounds.iter().copied().map(parry::aabb).enumerate())
}

/// The bounds of each polygon, and the polygon as Box2D has it.
pub fn prepared(field: &[Vec<Point>]) -> (Vec<[f32; 4]>, Vec<b2Polygon>) {
    field.iter().map(|points| (bounds(points), box2d::polygon(points))).unzip()
}

/// Visits each circle's centre and radius with each polygon that may meet it.
#[inline]
fn visit_candidates(index: &mut impl Index, circles: &Swarm, mut visit: impl FnMut(Point, f32, usize)) {
    for (&[x, y], &[radius, _]) in circles.centres.iter().zip(&circles.half_sizes) {
        index.search([x - radius, y - radius, x + radius, y + radius], |polygon| visit([x, y], radius, polygon));
    }
}

fn collide(index: &mut impl Index, polygons: &[b2Polygon], circles: &Swarm, checksum: &mut Checksum) {
    visit_candidates(index, circles, |centre, radius, polygon| {
        let manifold = box2d::collide_circle(&polygons[polygon], centre, radius);
        if let Some(depth) = box2d::manifold_depth(&manifold) {
            checksum.contact(manifold.normal.x, depth);
        }
    });
}

fn build<I: Index>(new: fn(&[[f32; 4]]) -> I) -> Contender {
    let (bounds, polygons) = prepared(&field());
    drive_build(
        || (),
        move |()| new(&bounds),
        move |mut index, circles, sum| collide(&mut index, &polygons, circles, sum),
    )
}

/// Box2D is spared inserting the leaves, which takes many times as long.
fn rebuild() -> Contender {
    let (bounds, polygons) = prepared(&field());
    let tree = Rc::new(RefCell::new(Tree::new(&bounds)));
    let rebuilt = Rc::clone(&tree);
    drive_build(
        || (),
        move |()| rebuilt.borrow_mut().rebuild(),
        move |(), circles, checksum| collide(&mut *tree.borrow_mut(), &polygons, circles, checksum),
    )
}

fn contacts<I: Index>(field: &[Vec<Point>], new: fn(&[[f32; 4]]) -> I) -> Contender {
    let (bounds, polygons) = prepared(field);
    let mut index = new(&bounds);
    circles().drive(move |circles, checksum| collide(&mut index, &polygons, circles, checksum))
}

fn parry_contacts(field: &[Vec<Point>]) -> Contender {
    let polygons: Vec<_> = field.iter().map(|points| parry::polygon(points)).collect();
    let mut tree = parry::tree(field.iter().map(|points| bounds(points)));
    circles().drive(move |circles, checksum| {
        visit_candidates(&mut tree, circles, |[x, y], radius, polygon| {
            let found =
                contact_convex_polyhedron_ball(&Pose::translation(x, y), &polygons[polygon], &Ball::new(radius), 0.0);
            if let Some(contact) = found {
                checksum.contact(contact.normal1.x, -contact.dist);
            }
        });
    })
}

use parry2d::partitioning::{Bvh, BvhWorkspace};
use rapier2d::prelude::{ColliderBuilder, SharedShape};
use workloads::games::{self, Figure, SIGHT, churn};
use workloads::{Contender, Entry};

use super::statics::Index;
use super::swarm::rect;
use crate::engines::box2d::{self, Tree};
use crate::engines::rapier::Rapier;
use crate::engines::{METRES, in_metres, parry};
use crate::overlaps::Overlaps;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    match race {
        "swarm-everything" => Some(vec![Entry::new("rapier", rapier_contacts), Entry::new("Box2D", box2d_contacts)]),
        "place-query" => Some([4.0, 16.0].into_iter().flat_map(looking_peers).collect()),
        "churn" => Some(vec![Entry::new("broccoli", broccoli_churn), Entry::new("parry BVH", parry_churn)]),
        _ => None,
    }
}

/// Neither engine sweeps here: each only finds the manifolds where the bodies end.
fn rapier_contacts() -> Contender {
    let (swarm, mut rapier) = (games::swarm(), Rapier::default());
    let collider = |figure| match figure {
        Figure::Box { half_size: [x, y] } => ColliderBuilder::cuboid(x * METRES, y * METRES),
        Figure::Circle { radius } => ColliderBuilder::ball(radius * METRES),
        Figure::Capsule { reach, radius } => ColliderBuilder::capsule_y(reach * METRES, radius * METRES),
        Figure::Polygon(points) => {
            let points: Vec<_> = points.into_iter().map(in_metres).collect();
            ColliderBuilder::new(SharedShape::new(parry::polygon(&points)))
        }
    };
    let handles: Vec<_> = games::figures(&swarm)
        .map(|(figure, at)| rapier.add(collider(figure).translation(in_metres(at).into())))
        .collect();
    swarm.drive(move |swarm, checksum| {
        for (&handle, &at) in handles.iter().zip(&swarm.centres) {
            rapier.colliders[handle].set_translation(in_metres(at).into());
        }
        rapier.step();
        let deepest = rapier.narrow_phase.contact_pairs().filter_map(|pair| pair.find_deepest_contact());
        for (manifold, contact) in deepest.filter(|(_, contact)| contact.dist < 0.0) {
            checksum.contact(manifold.local_n1.x, -contact.dist / METRES);
        }
    })
}

fn box2d_contacts() -> Contender {
    let (swarm, mut world) = (games::swarm(), box2d::World::new([].into_iter()));
    games::figures(&swarm)
        .for_each(|(figure, at)| world.add(&box2d::Shape::of(&figure, [0.0; 2], METRES), in_metres(at)));
    swarm.drive(move |swarm, checksum| {
        swarm.centres.iter().enumerate().for_each(|(body, &at)| world.place(body, in_metres(at)));
        world.collide(|manifold| {
            let points = &manifold.points[..manifold.pointCount as usize];
            if let Some(depth) = box2d::depth(points.iter().map(|point| point.separation)) {
                checksum.contact(manifold.normal.x, depth / METRES);
            }
        });
    })
}

fn looking_peers(margin: f32) -> [Entry; 2] {
    let new_bvh = |leaves: &[[f32; 4]]| parry::tree(leaves.iter().copied());
    let reinsert = |tree: &mut Bvh, body, leaf| {
        tree.reinsert_or_update_with_change_detection(parry::aabb(leaf), body as u32, 0.0);
    };
    [
        Entry::new(format!("parry BVH, margin {margin}"), move || place_and_query(margin, new_bvh, reinsert)),
        Entry::new(format!("Box2D tree, margin {margin}"), move || place_and_query(margin, Tree::new, Tree::move_leaf)),
    ]
}

/// A leaf has a margin, and is moved only when its body leaves it.
fn place_and_query<I: Index>(
    margin: f32,
    new: fn(&[[f32; 4]]) -> I,
    move_leaf: fn(&mut I, usize, [f32; 4]),
) -> Contender {
    let grown = |[left, top, right, bottom]: [f32; 4], by: f32| [left - by, top - by, right + by, bottom + by];
    let swarm = games::swarm();
    let mut exact: Vec<_> = (0..swarm.centres.len()).map(|body| swarm.bounds(body)).collect();
    let mut leaves: Vec<_> = exact.iter().map(|&bounds| grown(bounds, margin)).collect();
    let mut tree = new(&leaves);
    swarm.drive(move |swarm, checksum| {
        for (body, &[x, y]) in swarm.centres.iter().enumerate() {
            exact[body] = swarm.bounds(body);
            if !rect(leaves[body]).contains_rect(&rect(exact[body])) {
                leaves[body] = grown(exact[body], margin);
                move_leaf(&mut tree, body, leaves[body]);
            }
            let sight = grown([x, y, x, y], SIGHT);
            tree.search(sight, |seen| {
                if rect(sight).intersects_rect(&rect(exact[seen])) {
                    checksum.event(body as u32, seen as u32, true);
                }
            });
        }
    })
}

fn broccoli_churn() -> Contender {
    let pool = churn::pool();
    let mut items: Vec<_> = churn::living(0).map(|body| (rect(pool.bounds(body)), body as u32)).collect();
    let (mut overlaps, mut died) = (Overlaps::new(churn::POOL), vec![0; churn::POOL]);
    pool.drive(move |pool, checksum| {
        churn::dead(pool.steps).for_each(|body| died[body] = pool.steps);
        for (bounds, body) in &mut items {
            if died[*body as usize] == pool.steps {
                *body = churn::heir(*body as usize) as u32;
            }
            *bounds = rect(pool.bounds(*body as usize));
        }
        broccoli::Tree::new(&mut items).find_colliding_pairs(|a, b| overlaps.add(a.1, b.1));
        overlaps.finish_step(checksum);
    })
}

fn parry_churn() -> Contender {
    let pool = churn::pool();
    let mut tree = parry::tree(churn::living(0).map(|body| pool.bounds(body)));
    let (mut workspace, mut overlaps) = (BvhWorkspace::default(), Overlaps::new(churn::POOL));
    pool.drive(move |pool, checksum| {
        churn::dead(pool.steps).for_each(|body| tree.remove(body as u32));
        for body in churn::living(pool.steps) {
            tree.insert_or_update_partially(parry::aabb(pool.bounds(body)), body as u32, 0.0);
        }
        if pool.steps.is_multiple_of(4) {
            tree.optimize_incremental(&mut workspace);
        }
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| overlaps.add(a, b));
        overlaps.finish_step(checksum);
    })
}

//! Which settings suit a tree depends on the swarm, so each of them enters, and the fastest counts.

use broccoli::axgeom::Rect;
use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::partitioning::{Bvh, BvhWorkspace};
use rapier2d::prelude::{ColliderBuilder, ColliderHandle};
use rustc_hash::FxHashSet;
use workloads::swarm::{PLANS, Swarm};
use workloads::{Checksum, Contender, Entry};

use crate::engines::parry::{aabb, tree};
use crate::engines::rapier::Rapier;
use crate::engines::{METRES, in_metres};
use crate::overlaps::Overlaps;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let plan = PLANS.into_iter().find(|plan| plan.name == race)?;
    let swarm = move || Swarm::new(plan);
    let mut peers = vec![Entry::new("broccoli", move || rebuilt(swarm()))];
    for period in [4, 16] {
        peers.push(Entry::new(format!("parry BVH, optimised every {period}"), move || refitted(swarm(), period)));
    }
    for margin in [4.0, 8.0, 16.0] {
        peers.push(Entry::new(format!("parry BVH, margin {margin}"), move || fattened(swarm(), margin, false)));
    }
    if plan.moving < plan.count {
        for margin in [4.0, 8.0, 16.0] {
            let name = format!("parry BVH, margin {margin}, partial refit");
            peers.push(Entry::new(name, move || fattened(swarm(), margin, true)));
        }
    }
    // With a million bodies rapier takes seconds a step.
    if plan.count <= 100_000 {
        peers.push(Entry::new("rapier sensors", move || sensors(swarm())));
    }
    Some(peers)
}

#[inline]
pub fn rect([left, top, right, bottom]: [f32; 4]) -> Rect<f32> {
    broccoli::rect(left, right, top, bottom)
}

/// broccoli builds a new tree at every step. Keeping the last step's order helps it to partition.
fn rebuilt(swarm: Swarm) -> Contender {
    let mut items: Vec<_> = (0..swarm.centres.len()).map(|body| (rect(swarm.bounds(body)), body as u32)).collect();
    let mut overlaps = Overlaps::new(items.len());
    swarm.drive(move |swarm, checksum| {
        items.iter_mut().for_each(|(bounds, body)| *bounds = rect(swarm.bounds(*body as usize)));
        broccoli::Tree::new(&mut items).find_colliding_pairs(|a, b| overlaps.add(a.1, b.1));
        overlaps.finish_step(checksum);
    })
}

/// Exact leaves, refitted and searched in full at every step.
fn refitted(swarm: Swarm, period: usize) -> Contender {
    let mut tree = tree((0..swarm.centres.len()).map(|body| swarm.bounds(body)));
    let (mut workspace, mut overlaps) = (BvhWorkspace::default(), Overlaps::new(swarm.centres.len()));
    swarm.drive(move |swarm, checksum| {
        for body in 0..swarm.moving().len() {
            tree.insert_or_update_partially(aabb(swarm.bounds(body)), body as u32, 0.0);
        }
        if swarm.steps.is_multiple_of(period) {
            tree.optimize_incremental(&mut workspace);
        }
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| overlaps.add(a, b));
        overlaps.finish_step(checksum);
    })
}

fn fattened(swarm: Swarm, margin: f32, partial: bool) -> Contender {
    let mut fattened = Fattened::new(&swarm, margin, partial);
    swarm.drive(move |swarm, checksum| fattened.step(swarm, checksum))
}

/// Leaves with a margin, parry's change detection, and a lasting list of the pairs whose leaves meet.
struct Fattened {
    margin: f32,
    /// Whether to reinsert leaves and refit only above them, which parry advises when few of them move.
    partial: bool,
    /// The leaves that changed in the last step, and in this one.
    changed: [Vec<u32>; 2],
    tree: Bvh,
    workspace: BvhWorkspace,
    exact: Vec<Aabb>,
    leaves: Vec<Aabb>,
    known: FxHashSet<[u32; 2]>,
    /// Each pair in `known`, and whether it overlaps.
    candidates: Vec<([u32; 2], bool)>,
}

impl Fattened {
    const UPKEEP_PERIOD: usize = 4;

    fn new(swarm: &Swarm, margin: f32, partial: bool) -> Self {
        let exact: Vec<Aabb> = (0..swarm.centres.len()).map(|body| aabb(swarm.bounds(body))).collect();
        let leaves: Vec<Aabb> = exact.iter().map(|bounds| bounds.loosened(margin)).collect();
        let tree = tree(leaves.iter().map(|leaf| [leaf.mins.x, leaf.mins.y, leaf.maxs.x, leaf.maxs.y]));
        let (workspace, known, candidates) = Default::default();
        let changed = [(0..exact.len() as u32).collect(), Vec::new()];
        let mut fattened = Self { margin, partial, changed, tree, workspace, exact, leaves, known, candidates };
        fattened.tree.refit(&mut fattened.workspace);
        fattened.find_candidates::<false>();
        fattened
    }

    fn step(&mut self, swarm: &Swarm, checksum: &mut Checksum) {
        let upkeep = swarm.steps.is_multiple_of(Self::UPKEEP_PERIOD);
        self.update_leaves(swarm);
        if self.partial {
            self.tree.refit_partial(&self.changed[0], &self.changed[1]);
            self.changed.swap(0, 1);
            self.changed[1].clear();
        } else {
            if upkeep {
                self.tree.optimize_incremental(&mut self.workspace);
            }
            self.tree.refit(&mut self.workspace);
        }
        self.find_candidates::<true>();
        self.candidates.retain_mut(|(pair, overlaps)| {
            if meet(&self.exact, *pair) != *overlaps {
                *overlaps = !*overlaps;
                checksum.event(pair[0], pair[1], *overlaps);
            }
            // Two bodies that both rest need no second look.
            let at_rest = pair[0] as usize >= swarm.moving().len();
            !(at_rest || upkeep && !meet(&self.leaves, *pair) && self.known.remove(pair))
        });
    }

    fn update_leaves(&mut self, swarm: &Swarm) {
        for body in 0..swarm.moving().len() {
            let (bounds, leaf) = (aabb(swarm.bounds(body)), &mut self.leaves[body]);
            self.exact[body] = bounds;
            if (leaf.mins.cmple(bounds.mins) & bounds.maxs.cmple(leaf.maxs)).all() {
                continue;
            }
            *leaf = bounds.loosened(self.margin);
            if self.partial {
                self.tree.reinsert_or_update_with_change_detection(bounds, body as u32, self.margin);
                self.changed[1].push(body as u32);
            } else {
                self.tree.insert_or_update_partially(bounds, body as u32, self.margin);
            }
        }
    }

    fn find_candidates<const CHANGED_ONLY: bool>(&mut self) {
        self.tree.traverse_bvtt_single_tree::<CHANGED_ONLY>(&mut self.workspace, &mut |a: u32, b: u32| {
            let pair = [a.min(b), a.max(b)];
            if self.known.insert(pair) {
                self.candidates.push((pair, false));
            }
        });
    }
}

/// Without branches, which would be guessed wrongly half the time.
#[inline]
fn meet(bounds: &[Aabb], [a, b]: [u32; 2]) -> bool {
    let (a, b) = (&bounds[a as usize], &bounds[b as usize]);
    (a.mins.x <= b.maxs.x) & (b.mins.x <= a.maxs.x) & (a.mins.y <= b.maxs.y) & (b.mins.y <= a.maxs.y)
}

fn sensors(swarm: Swarm) -> Contender {
    let mut sensors = Sensors::new(&swarm);
    swarm.drive(move |swarm, checksum| sensors.step(swarm, checksum))
}

pub struct Sensors {
    rapier: Rapier,
    handles: Vec<ColliderHandle>,
}

impl Sensors {
    pub fn new(swarm: &Swarm) -> Self {
        let mut rapier = Rapier::default();
        let sensor = |(centre, [x, y]): (&[f32; 2], &[f32; 2])| {
            let collider = ColliderBuilder::cuboid(x * METRES, y * METRES).sensor(true);
            rapier.add(collider.translation(in_metres(*centre).into()))
        };
        let handles = swarm.centres.iter().zip(&swarm.half_sizes).map(sensor).collect();
        Self { rapier, handles }
    }

    pub fn step(&mut self, swarm: &Swarm, checksum: &mut Checksum) {
        for (&handle, centre) in self.handles.iter().zip(swarm.moving()) {
            self.rapier.colliders[handle].set_translation(in_metres(*centre).into());
        }
        self.rapier.step_and_read(checksum);
    }
}

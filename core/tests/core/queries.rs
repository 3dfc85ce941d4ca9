//! Queries.

use carom_core::*;

use crate::random::{self, SIDE};
use crate::stage::*;

fn all(world: &World) -> Query<'_> {
    world.query(QueryFilter::default()).unwrap()
}

fn ray(stage: &Stage, from: [f32; 2], to: [f32; 2]) -> Option<CastHit> {
    all(&stage.world).ray(stage.view.point(from), stage.view.point(to)).unwrap()
}

#[test]
fn a_ray_slips_along_no_seam() {
    each_floor(Settings::default(), |stage| {
        for (x, slant) in (1..20u8).flat_map(|n| [0.0, 44.0, -88.0].map(|slant| (f32::from(n) * 16.0, slant))) {
            let hit = ray(stage, [x - slant, 20.0], [x + slant, 108.0]);
            stage.check(hit.is_some(), (x, slant));
            stage.near(stage.view.plain(hit.unwrap().point), [x, 64.0], 0.02);
            stage.check(stage.view.plain_way(hit.unwrap().normal) == [0.0, -1.0], (x, slant, hit));
        }
    });
}

#[test]
fn a_ray_slips_between_no_corners_but_passes_a_lone_one() {
    let test = |stage: &mut Stage| {
        for (from, to) in [([8.0, 8.0], [24.0, 24.0]), ([22.0, 18.0], [10.0, 14.0])] {
            stage.check(
                ray(stage, from, to).is_some_and(|hit| (hit.point - stage.view.point([16.0, 16.0])).length() < 0.05),
                from,
            );
        }
    };
    each_stage(&[".#", "#."], &[], test);
    each_stage(&[".\\", "/."], &[], test);
    each_stage(&[], &[slab(16.0, 0.0, 32.0, 16.0), slab(0.0, 16.0, 16.0, 32.0)], test);
    each_stage(&[".#"], &[slab(0.0, 16.0, 16.0, 32.0)], test);
    each_stage(&[".#", "^."], &[], |stage| stage.check(ray(stage, [8.0, 8.0], [24.0, 24.0]).is_none(), "a graze"));
}

#[test]
fn a_ray_that_starts_inside_says_so() {
    let notched = polygon(&[[100.0, 10.0], [105.0, 4.0], [110.0, 10.0], [110.0, -10.0], [105.0, -4.0], [100.0, -10.0]]);
    each_stage(&["#/"], &[notched], |stage| {
        let mut starts = vec![[2.0, 1.0], [30.0, 14.0], [105.0, 0.0]];
        for (shape, x) in characters().into_iter().zip([200.0, 250.0, 300.0, 350.0, 400.0]) {
            stage.add(BodyDef::new(shape, [x, 0.0]));
            starts.push([x, 1.0]);
        }
        for (from, to) in starts.into_iter().flat_map(|from| [(from, from), (from, [from[0] + 30.0, 40.0])]) {
            let hit = ray(stage, from, to);
            stage.check(
                hit.is_some_and(|hit| hit.is_inside() && hit.t == 0.0 && stage.view.plain(hit.point) == from),
                (from, hit),
            );
        }
    });
}

#[test]
fn a_ray_touches_a_chain_as_it_does_the_edge_of_a_box() {
    let mut met = 0;
    for (seed, mut rng) in random::seeds(300) {
        let pose = Pose::new(random::vector(&mut rng, -200.0, 200.0), random::angle(&mut rng));
        let role = if seed % 4 == 0 { Role::OneWay } else { Role::Solid };
        let edge = Shape::chain(&[[0.0, 0.0], [random::number(&mut rng, 4.0, 60.0), 0.0], [64.0, 0.0]]).unwrap();
        let slab = Shape::polygon(&[[0.0, 0.0], [64.0, 0.0], [64.0, 32.0], [0.0, 32.0]]).unwrap();
        let [chain, solid] = [edge, slab].map(|shape| {
            let mut level = LevelBuilder::new();
            let open_side = pose.apply(Vec2::new(0.0, -1.0)) - pose.at;
            level.add_static(StaticDef::new(shape, pose).role(role).open_side(open_side)).unwrap();
            World::new(level.build(), Settings::default()).unwrap()
        });
        let [on, beyond] = [[4.0, 60.0], [68.0, 99.0]].map(|[low, high]| random::number(&mut rng, low, high));
        let into = [[on, 0.0], [random::number(&mut rng, -40.0, 99.0), 20.0]];
        let along = [[[on, 0.0], [beyond, 0.0]], [[beyond, 0.0], [on, 0.0]], [[beyond, 0.0], [-9.0, 0.0]]];
        let others =
            [[[on, -20.0], [on, 0.0]], [[on, 0.0]; 2], [[beyond, 0.0], [200.0, 0.0]], [[-9.0, -0.01], [99.0, -0.01]]];
        // Rounding tilts a ray along a turned edge, so that it leads out of the box or crosses the chain.
        let along = along.into_iter().filter(|_| pose.angle % 90.0 == 0.0 && role == Role::Solid);
        for ends in along.chain([into]).chain(others) {
            let [from, to] = ends.map(|end| pose.apply(end.into()));
            let [ours, theirs] = [&chain, &solid].map(|world| all(world).ray(from, to).unwrap());
            assert_eq!(ours.is_some(), theirs.is_some(), "seed {seed}: {ends:?}");
            if let Some((ours, theirs)) = ours.zip(theirs) {
                assert!((ours.point - theirs.point).length() < 1e-3 && !ours.is_inside(), "seed {seed}: {ends:?}");
                let alike = ours.normal.dot(theirs.normal);
                assert!(
                    alike > 0.999 || (alike < -0.999 && ends == [[on, 0.0], [beyond, 0.0]]),
                    "seed {seed}: {ends:?}"
                );
                met += 1;
            }
        }
        let [from, to] = [[on, 0.0], [on, -20.0]].map(|end| pose.apply(end.into()));
        assert_eq!(all(&chain).ray_any(from, to).unwrap(), role == Role::Solid, "seed {seed}: a chain has two sides");
    }
    assert!(met > 800, "{met}");
}

#[test]
fn casts_meet_one_way_things_from_the_open_side_and_triggers_if_asked() {
    each_stage(&["", "^", "", "="], &[], |stage| {
        let [above, below] = [0.0, 90.0].map(|y| stage.view.point([8.0, y]));
        for triggers in [false, true] {
            let query = stage.world.query(QueryFilter::default().triggers(triggers)).unwrap();
            for (from, to, count) in [(above, below, 1), (below, above, 0)] {
                let (rays, casts) =
                    (query.ray_all(from, to).unwrap(), query.cast_all(&Shape::circle(2.0), from, to - from).unwrap());
                stage.check(rays.len() == count + usize::from(triggers) && casts.len() == rays.len(), (rays, casts));
            }
        }
    });
}

fn ell() -> StaticDef {
    polygon(&[[0.0, 0.0], [10.0, 0.0], [10.0, 20.0], [30.0, 20.0], [30.0, 30.0], [0.0, 30.0]])
}

#[test]
fn the_cuts_in_a_concave_one_way_static_stop_nothing() {
    each_stage(&[""], &[ell().role(Role::OneWay)], |stage| {
        let (speck, query) = (Shape::rect(1.0, 1.0), all(&stage.world));
        for (from, to) in [([-5.0, 25.0], [40.0, 25.0]), ([40.0, 25.0], [-5.0, 25.0]), ([4.0, 2.0], [4.0, 40.0])] {
            let [from, to] = [from, to].map(|end| stage.view.point(end));
            let hits = [query.ray(from, to).unwrap(), query.cast(&speck, from, to - from).unwrap()];
            stage.check(hits == [None; 2], hits);
        }
        let faller = stage.add(BodyDef::new(speck, [4.0, 2.0]).response(Response::Stop));
        stage.go(faller, [0.0, 38.0]);
        stage.is_at(faller, [4.0, 40.0]);
        stage.check(ray(stage, [20.0, 0.0], [20.0, 40.0]).is_some_and(|hit| hit.t == 0.5), "its tread still blocks");
    });
}

#[test]
fn the_ends_of_those_cuts_stop_nothing_either() {
    let tee =
        [[0, 0], [30, 0], [30, 10], [20, 10], [20, 30], [10, 30], [10, 10], [0, 10]].map(|at| at.map(|v| v as f32));
    each_stage(&[""], &[polygon(&tee).role(Role::OneWay)], |stage| {
        for shape in [Shape::circle(1.0), Shape::rect(2.0, 2.0)] {
            for x in (3..58).map(|half| half as f32 * 0.5) {
                let fall = |y| all(&stage.world).cast(&shape, stage.view.point([x, y]), stage.view.way([0.0, 40.0]));
                let (from_inside, from_above) = (fall(3.0).unwrap(), fall(-5.0).unwrap());
                stage.check(from_inside.is_none() && from_above.is_some(), (x, from_inside, from_above));
            }
        }
    });
}

#[test]
fn a_point_on_a_seam_is_inside_what_is_closest() {
    each_stage(&["...##", "...##"], &[ell()], |stage| {
        let cuts = [[5.0, 25.0], [5.0, 10.0], [20.0, 25.0]];
        for at in [[64.0, 8.0], [56.0, 16.0], [64.0, 16.0]].into_iter().chain(cuts).map(|at| stage.view.point(at)) {
            let found = all(&stage.world).closest(at, 10.0).unwrap().unwrap();
            stage.check((found.inside, found.normal, found.point) == (1, Vec2::ZERO, at), found);
        }
        for at in [[56.0, 0.0], [64.0, 0.0]].map(|at| stage.view.point(at)) {
            let found = all(&stage.world).closest(at, 10.0).unwrap().unwrap();
            stage.check((found.inside, found.normal, found.point) == (0, stage.view.way([0.0, -1.0]), at), found);
        }
    });
}

/// Every tile, static and body that blocks a cast from all sides.
fn things(world: &World) -> Vec<(Shape, Pose)> {
    let grid = world.level().tiles().unwrap();
    let cells = (0..16).flat_map(|column| (0..16).map(move |row| [column, row]));
    let tiles = cells
        .map(|cell| (cell, &grid.kinds()[usize::from(world.tile(cell))]))
        .filter(|(_, kind)| kind.role == Role::Solid);
    let tiles = tiles.map(|([column, row], kind)| {
        let scaled =
            |outline: &Polygon| outline.points().iter().map(|&p| p * 16.0 - Vec2::new(8.0, 8.0)).collect::<Vec<_>>();
        let shape =
            kind.outline.as_ref().map_or(Shape::rect(16.0, 16.0), |outline| Shape::polygon(&scaled(outline)).unwrap());
        (shape, Pose::from(grid.origin() + Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * 16.0))
    });
    let statics =
        world.level().statics().iter().filter(|def| def.role == Role::Solid).map(|def| (def.shape.clone(), def.pose));
    let bodies = world.handles().map(|body| world.definition(body).unwrap()).map(|def| (def.shape, def.pose));
    tiles.chain(statics).chain(bodies).collect()
}

#[test]
fn queries_agree_with_testing_everything() {
    for (seed, mut rng) in random::seeds(12) {
        let origin = random::origin(seed % 2);
        let mut world = World::new(random::level(&mut rng, origin).build(), Settings::default()).unwrap();
        for cell in (0..256).map(|n| [n % 16, n / 16]) {
            if world.tile(cell) == TileKind::ONE_WAY {
                world.set_tile(cell, TileKind::SOLID).unwrap();
            }
        }
        let one_way =
            (0..14).filter(|&id| world.level().statics()[id as usize].role == Role::OneWay).collect::<Vec<_>>();
        one_way.into_iter().for_each(|id| world.switch_static(StaticId(id), false).unwrap());
        let anywhere = |rng: &mut fastrand::Rng| {
            origin + Vec2::new(random::between(rng, -60.0, SIDE + 60.0), random::between(rng, -60.0, SIDE + 60.0))
        };
        let bodies: Vec<_> = (0..40)
            .map(|_| world.add(&BodyDef::new(random::convex(&mut rng, 12.0), anywhere(&mut rng))).unwrap())
            .collect();
        for round in 0..80 {
            // Placing between queries keeps the index of the bodies partly out of date.
            world.place(bodies[round % 40], anywhere(&mut rng)).unwrap();
            let (things, query, story) = (things(&world), all(&world), format!("seed {seed}, round {round}"));
            let (shape, from, to) = (random::convex(&mut rng, 12.0), anywhere(&mut rng), anywhere(&mut rng));
            let first = |shape: &Shape| {
                let impacts = things
                    .iter()
                    .filter_map(|(other, pose)| pair::time_of_impact(shape, from, to - from, other, *pose).unwrap());
                impacts.map(|impact| impact.t).fold(2.0, f32::min)
            };
            let time = |hit: Option<CastHit>| hit.map_or(2.0, |hit| hit.t);
            let (ray, cast) = (query.ray(from, to).unwrap(), query.cast(&shape, from, to - from).unwrap());
            assert!((time(ray) - first(&Shape::Point)).abs() < 1e-4 && time(cast) > first(&shape) - 1e-4, "{story}");
            // A cast may be later than the pair test only by passing a corner that it clips by less than a seam.
            let depth_at = |t: f32| {
                let manifolds =
                    things.iter().map(|(other, pose)| pair::manifold(&shape, from + (to - from) * t, other, *pose));
                manifolds.filter_map(Result::unwrap).fold(0.0, |deepest, manifold| manifold.depth.max(deepest))
            };
            let skipped = (0..100u8)
                .map(|n| first(&shape) + (time(cast).min(1.0) - first(&shape)) * (f32::from(n) / 100.0).powi(3));
            assert!(time(cast) < first(&shape) + 1e-4 || skipped.map(depth_at).all(|depth| depth < 0.008), "{story}");
            assert_eq!(time(query.ray_all(from, to).unwrap().first().copied()), time(ray), "{story}");
            assert!(
                (time(query.cast_all(&shape, from, to - from).unwrap().first().copied()) - time(cast)).abs() < 1e-4,
                "{story}"
            );
            assert_eq!(
                (query.ray_any(from, to), query.cast_any(&shape, from, to - from)),
                (Ok(ray.is_some()), Ok(cast.is_some()))
            );

            let nearest = things
                .iter()
                .map(|(other, pose)| pair::distance(&Shape::Point, from, other, *pose).unwrap().distance)
                .fold(1e9, f32::min);
            assert!((query.closest(from, 1000.0).unwrap().unwrap().distance - nearest).abs() < 1e-3, "{story}");
            assert!(nearest < 1.0 || query.closest(from, nearest - 0.5).unwrap().is_none(), "{story}");
            let touched = bodies.iter().map(|&body| world.definition(body).unwrap());
            let touched = touched.filter(|def| pair::overlap(&shape, from, &def.shape, def.pose).unwrap()).count();
            let found = query.overlap(&shape, from, Want::All).unwrap();
            assert_eq!(found.iter().filter(|found| found.b.as_body().is_some()).count(), touched, "{story}");
            assert_eq!(query.overlap(&shape, from, Want::First).unwrap().first(), found.first(), "{story}");
        }
    }
}

#[test]
fn batches_answer_as_single_queries_do_from_many_threads() {
    let mut rng = fastrand::Rng::with_seed(3);
    let world = random::world(&mut rng, Vec2::ZERO);
    let rays: Vec<[Vec2; 2]> = (0..200).map(|_| [(); 2].map(|()| random::vector(&mut rng, 0.0, SIDE))).collect();
    let (query, points) = (all(&world), rays.iter().map(|ray| ray[0]).collect::<Vec<_>>());
    let check = || {
        let (mut hits, mut found, mut closest) = (Batch::default(), Batch::default(), Batch::default());
        query.rays(&rays, Want::All, &mut hits).unwrap();
        query.points(&points, Want::All, &mut found).unwrap();
        query.closest_points(&points, 9.0, &mut closest).unwrap();
        for (index, &[from, to]) in rays.iter().enumerate() {
            assert_eq!(hits.get(index).unwrap(), query.ray_all(from, to).unwrap());
            assert_eq!(found.get(index).unwrap(), query.point(from).unwrap());
            assert_eq!(closest.get(index).unwrap(), query.closest(from, 9.0).unwrap().as_slice());
        }
        assert!(
            query.rays(&[rays[0], [Vec2::new(f32::NAN, 0.0); 2]], Want::Any, &mut hits).is_err()
                && hits.items().is_empty()
        );
    };
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(check)));
}

#[test]
fn filters_choose_layers_and_ignore_bodies() {
    let mut world = World::default();
    let defs = [(10.0, 1, 0), (20.0, 1, 5), (30.0, 2, 0), (40.0, 1, 0)]
        .map(|(x, layer, group)| BodyDef::new(Shape::circle(1.0), [x, 0.0]).layer(layer).group(group));
    let bodies = world.add_many(&defs).unwrap();
    let first = |filter| world.query(filter).unwrap().ray([0.0, 0.0], [50.0, 0.0]).unwrap().map(|hit| hit.b.body);
    let filter = QueryFilter::default().ignore(bodies[0]);
    let firsts = [filter, filter.ignore_group(5), filter.ignore_group(5).mask(1), filter.bodies(false)].map(first);
    assert_eq!(firsts, [Some(bodies[1]), Some(bodies[2]), Some(bodies[3]), None]);
}

#[test]
fn the_past_has_bodies_where_they_were() {
    let mut world = World::new(Level::default(), Settings::default().history(5)).unwrap();
    let [runner, victim] =
        [0.0, 100.0].map(|y| world.add(&BodyDef::new(Shape::circle(2.0), [0.0, y]).user(9)).unwrap());
    for _ in 0..5 {
        world.move_many(&[runner, victim], &[[10.0, 0.0]; 2]).unwrap();
        world.step();
    }
    world.place(runner, [900.0, 0.0]).unwrap();
    world.remove(victim).unwrap();
    (0..2).for_each(|_| _ = world.step());
    let found = |time: f64, at: [f32; 2]| {
        world
            .query(QueryFilter::default().time(time))
            .map(|query| query.point(at).unwrap().first().map(|found| found.b))
    };
    for (time, at, body) in [
        (2.0, [20.0, 0.0], runner),
        (4.5, [45.0, 100.0], victim),
        (5.5, [50.0, 0.0], runner),
        (7.0, [900.0, 0.0], runner),
    ] {
        assert_eq!(found(time, at), Ok(Some(Target::of_body(body, 9))), "{time}");
    }
    assert_eq!([found(4.0, [45.0, 0.0]), found(5.5, [475.0, 0.0]), found(6.0, [50.0, 100.0])], [Ok(None); 3]);
    assert!(
        [1.99, 7.01, f64::NAN].iter().all(|&time| found(time, [0.0, 0.0]).unwrap_err().code() == ErrorCode::TooOld)
    );
}

/// Among the present bodies an upright box takes a short cut, which it does not take in the past.
#[test]
fn a_box_finds_the_same_bodies_now_as_at_the_end_of_the_last_tick() {
    let mut bodies = 0;
    for (seed, mut rng) in random::seeds(8) {
        let origin = random::origin(seed);
        let mut world = random::world(&mut rng, origin);
        world.step();
        let filter = QueryFilter::default().mask([3, 1][rng.usize(..2)]).ignore_group(1).bodies(seed % 3 > 0);
        let [now, then] = [filter, filter.time(1.0)].map(|filter| world.query(filter).unwrap());
        for _ in 0..100 {
            let shape = Shape::Box { size: random::vector(&mut rng, 4.0, 80.0) };
            let at = origin + random::vector(&mut rng, 0.0, SIDE);
            let found = now.overlap(&shape, at, Want::All).unwrap();
            assert_eq!(found, then.overlap(&shape, at, Want::All).unwrap(), "seed {seed}");
            bodies += found.iter().filter(|found| found.b.as_body().is_some()).count();
        }
    }
    assert!(bodies > 300, "{bodies}");
}

#[test]
fn try_move_gives_the_bits_of_the_real_move() {
    for (seed, mut rng) in random::seeds(20) {
        let mut world = random::world(&mut rng, random::origin(seed));
        let simple = |def: BodyDef| def.response != Response::Ball && def.stop_at == 0;
        for body in world.handles().filter(|&body| simple(world.definition(body).unwrap())).collect::<Vec<_>>() {
            let (motion, mut hits) = (random::motion(&mut rng, 40.0), Vec::new());
            let tried = world.try_move(body, motion, &mut hits).unwrap();
            world.move_by(body, motion).unwrap();
            let events = world.step();
            assert_eq!(world.pose(body).unwrap(), tried.pose(), "seed {seed}");
            assert!(hits.iter().eq(events.hits().iter().filter(|hit| hit.a == body)), "seed {seed}");
        }
    }
}

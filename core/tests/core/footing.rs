//! Ground in awkward places: crests, edges, wedges and sinking lifts.

use carom_core::*;

use crate::random::{self, between};
use crate::stage::*;

#[test]
fn a_sinking_one_way_lift_catches_only_what_began_above_it() {
    each_stage(&[], &[], |stage| {
        for (seed, mut rng) in random::seeds(30) {
            let (shape, is_above) = (characters()[seed as usize % 5].clone(), seed % 3 == 0);
            let (sink, offset) = (between(&mut rng, 2.0, 5.0), between(&mut rng, 0.2, 1.9));
            let lift = BodyDef::new(Shape::rect(60.0, 6.0), [0.0, 3.0]).response(Response::Solid).one_way(true);
            let (lift, y) = (stage.add(lift), if is_above { -6.0 - offset } else { -6.0 + offset });
            let body =
                stage.add(BodyDef::new(shape, [0.0, y]).response([Response::Slide, Response::Walk][seed as usize % 2]));
            stage.ask(lift, [0.0, sink]);
            stage.go(body, [0.0, 9.0]);
            stage.is_at(body, [0.0, if is_above { sink - 6.0 } else { y + 9.0 }]);
            [body, lift].into_iter().for_each(|body| stage.world.remove(body).unwrap());
        }
    });
}

#[test]
fn no_shape_drops_through_the_crests_of_one_way_hills() {
    for (seed, mut rng) in random::seeds(12) {
        let mut height = 40.0;
        let mut top = |index: u8| {
            height += [0.0, random::number(&mut rng, -20.0, 20.0)][usize::from(rng.u8(..3) > 0)];
            [f32::from(index) * 40.0, height]
        };
        let outline: Vec<_> = (0..8).map(&mut top).chain([[280.0, 300.0], [0.0, 300.0]]).collect();
        each_stage(&[], &[polygon(&outline).role(Role::OneWay)], |stage| {
            for shape in characters() {
                let body =
                    stage.add(BodyDef::new(shape.clone(), [20.0, -50.0]).response(Response::Walk).snap(4.0).group(1));
                stage.go(body, [0.0, 200.0]);
                for _ in 0..80 {
                    stage.go(body, [3.0, 2.0]);
                    stage.check(stage.flags(body).grounded(), (seed, &shape, &outline, stage.at(body)));
                }
            }
        });
    }
}

#[test]
fn snap_holds_however_near_the_edge_a_step_ends() {
    let test = |stage: &mut Stage| {
        for (seed, mut rng) in random::seeds(24) {
            let short = [0.0, 0.001, 0.005, between(&mut rng, 0.0, 0.1)][seed as usize % 4];
            let def = BodyDef::new(Shape::rect(12.0, 14.0), [36.0 - short, 9.0]).response(Response::Walk);
            let body = stage.add(def.snap(17.0).group(1));
            (0..2).for_each(|_| _ = stage.go(body, [2.0, 1.0]));
            stage.is_at(body, [40.0 - short, 25.0]);
        }
        for (seed, mut rng) in random::seeds(40) {
            let def =
                BodyDef::new(characters()[seed as usize % 5].clone(), [random::number(&mut rng, 20.0, 24.0), 10.0]);
            let body = stage.add(def.response(Response::Walk).snap(17.0).group(1));
            let pace = [1.0, 2.0, 1.9995, between(&mut rng, 1.0, 3.0)][seed as usize % 4];
            while stage.at(body)[0] < 44.0 {
                stage.go(body, [pace, 0.5]);
                // A slanted side slips down the edge, and is then in the air by right.
                stage.check(stage.flags(body).grounded() || seed % 5 > 2, (seed, stage.at(body)));
            }
        }
    };
    each_stage(&["", "##", "#####"], &[], test);
    each_stage(&[], &[slab(0.0, 16.0, 32.0, 32.0), slab(0.0, 32.0, 80.0, 48.0)], test);
}

#[test]
fn a_body_that_is_wedged_is_grounded_and_one_on_a_steep_face_is_not() {
    for (seed, mut rng) in random::seeds(12) {
        let [left, right] = [(); 2].map(|()| between(&mut rng, 15.0, 70.0));
        let right = if seed % 4 == 0 { 0.0 } else { right };
        each_stage(&[], &[chain(&[[-left, -100.0], [0.0, 0.0], [right, -100.0]])], |stage| {
            for shape in characters() {
                let body = stage.add(BodyDef::new(shape.clone(), [-7.0, -110.0]).response(Response::Walk).group(1));
                for _ in 0..80 {
                    let before = stage.at(body)[1];
                    let was_grounded = stage.flags(body).grounded();
                    stage.go(body, [0.0, 4.0]);
                    let fall = stage.at(body)[1] - before;
                    stage.check(if was_grounded { fall < 0.5 } else { fall > 0.0 }, (seed, &shape, fall));
                }
                stage.check(stage.flags(body).grounded(), (seed, &shape));
            }
        });
    }
}

//! What a player is sent of a crowd, and how well it can draw it.

use carom_room::carom_core::{BodyDef, Handle, Level, Move, Response, Shape, Vec2};
use carom_room::wire::{Command, Place, Reply};
use carom_room::{Setup, Stage};

use crate::support::{Bed, Who, small_box};

struct Arena {
    bed: Bed,
    player: Who,
    backend: Who,
    hero: Handle,
    others: Vec<Handle>,
}

/// No coordinate of it is a multiple of 1/16.
fn velocity(index: usize) -> Vec2 {
    Vec2::new(0.313 + (index % 7) as f32 * 0.211, -0.777 + (index % 5) as f32 * 0.401)
}

impl Arena {
    fn new(
        count: usize,
        centre: Vec2,
        adjust: impl FnOnce(&mut Setup),
        def: impl Fn(usize, BodyDef) -> BodyDef,
    ) -> Self {
        let mut bed = Bed::open(Stage::from(Level::default()), adjust).unwrap();
        let (player, backend) = (bed.player("ada"), bed.backend());
        let hero = bed.spawn(player, &small_box(), Place::At(centre.into())).unwrap();
        let at =
            |index: usize| centre + Vec2::new((index % 16) as f32 * 50.0 - 550.0, (index / 16) as f32 * 50.0 - 375.0);
        let defs = Vec::from_iter((0..count).map(|index| def(index, BodyDef::new(Shape::circle(4.0), at(index)))));
        let Ok(Reply::Added(added)) = bed.command(backend, Command::add(&defs)) else { panic!() };
        Self { bed, player, backend, hero, others: added.into_iter().map(Into::into).collect() }
    }

    fn step(&mut self) {
        let moves =
            self.others.iter().enumerate().map(|(index, &body)| (body.into(), Move::new(velocity(index)).into()));
        self.bed.command(self.backend, Command::Move(moves.collect())).unwrap();
        let now = self.bed.now;
        self.bed.client(self.player).link.move_by(self.hero, [0.013, 0.0], now).unwrap();
        self.bed.run(1);
    }

    fn confirmed(&mut self, body: Handle) -> Vec2 {
        self.bed.client(self.player).link.mirror().unwrap().body(body).unwrap().confirmed().at
    }

    fn is_exact(&mut self, body: Handle) -> bool {
        self.confirmed(body) == self.bed.position(body)
    }

    /// The furthest that any body is drawn from where it was at the view time, while all go on steadily.
    fn worst_error(&mut self, ticks: u32) -> f32 {
        let mut worst = 0.0f32;
        for _ in 0..ticks {
            self.step();
            let (now, tick) = (self.bed.now, self.bed.room.world().tick() as f64);
            let places = Vec::from_iter(self.others.iter().map(|&body| self.bed.position(body)));
            let link = &self.bed.client(self.player).link;
            let time = link.view_time(now);
            for (index, (&body, at)) in self.others.iter().zip(places).enumerate() {
                let drawn = link.mirror().unwrap().body(body).unwrap().pose(time).at;
                worst = worst.max((drawn - (at - velocity(index) * (tick - time) as f32)).length());
            }
        }
        worst
    }
}

#[test]
fn a_steady_crowd_is_drawn_on_its_paths_and_ends_exactly() {
    for (count, centre, every) in [(120, Vec2::ZERO, 1), (250, Vec2::new(-70_000.0, 2047.0), 1), (120, Vec2::ZERO, 3)] {
        let mut arena = Arena::new(count, centre, |setup| setup.settings.players.send_every = every, |_, def| def);
        (0..40).for_each(|_| arena.step());
        let error = arena.worst_error(60);
        assert!(error > 0.0 && error < 0.5, "{count} bodies, every {every}: {error}");
        assert!(arena.others.clone().into_iter().all(|body| !arena.is_exact(body)));
        assert_eq!(arena.bed.client(arena.player).link.stats().corrections, 0);
        arena.bed.run(20);
        assert!(arena.others.clone().into_iter().all(|body| arena.is_exact(body)));
    }
}

#[test]
fn a_few_others_and_the_solids_in_a_crowd_are_exact() {
    let mut few = Arena::new(8, Vec2::ZERO, |_| {}, |_, def| def);
    (0..20).for_each(|_| few.step());
    assert!(few.others.clone().into_iter().all(|body| few.is_exact(body)));

    let solid_if_first = |index, def: BodyDef| if index == 0 { def.response(Response::Solid) } else { def };
    let mut many = Arena::new(120, Vec2::ZERO, |_| {}, solid_if_first);
    (0..20).for_each(|_| many.step());
    assert!(many.is_exact(many.others[0]) && many.is_exact(many.hero) && !many.is_exact(many.others[1]));
}

#[test]
fn near_bodies_are_told_of_more_often_and_far_ones_still_are() {
    let mut arena = Arena::new(250, Vec2::ZERO, |_| {}, |_, def| def);
    (0..10).for_each(|_| arena.step());
    let (bodies, mut news) = ([arena.others[7 * 16 + 10], arena.others[0]], [0, 0]);
    for _ in 0..60 {
        let before = bodies.map(|body| arena.confirmed(body));
        arena.step();
        (0..2).for_each(|it| news[it] += u32::from(arena.confirmed(bodies[it]) != before[it]));
    }
    assert!(news[0] >= 2 * news[1] && news[1] >= 4, "{news:?}");
}

#[test]
fn a_teleport_in_a_crowd_is_not_drawn_as_a_journey() {
    let mut arena = Arena::new(120, Vec2::ZERO, |_| {}, |_, def| def);
    (0..20).for_each(|_| arena.step());
    let body = arena.others[0];
    arena.bed.command(arena.backend, Command::Place(vec![(body.into(), [500.0, 0.0])])).unwrap();
    let drawn = Vec::from_iter((0..20).map(|_| {
        arena.step();
        let now = arena.bed.now;
        let link = &arena.bed.client(arena.player).link;
        link.mirror().unwrap().body(body).unwrap().pose(link.view_time(now)).at.x
    }));
    assert!(drawn.iter().all(|x| (x.abs() - 520.0).abs() < 30.0) && drawn[19] > 0.0, "{drawn:?}");
}

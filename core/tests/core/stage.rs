//! Runs one test in many disguises: mirrored, turned on its side or head with `up` to match, and far from the origin.
//!
//! A test is written in plain coordinates. A `Stage` maps them into its world and the results back.

use carom_core::*;

#[derive(Clone, Copy, Debug)]
pub struct View {
    mirrored: bool,
    quarter_turns: u8,
    offset: [f32; 2],
}

pub fn views() -> impl Iterator<Item = View> {
    let offsets = [[0.0, 0.0], [-4096.0, -777.0], [100_000.0, -60_000.0]];
    (0..24).map(move |n| View { mirrored: n % 2 == 1, quarter_turns: n / 2 % 4, offset: offsets[usize::from(n / 8)] })
}

impl View {
    pub fn way(&self, v: impl Into<Vec2>) -> Vec2 {
        let v = v.into();
        (0..self.quarter_turns)
            .fold(Vec2::new(if self.mirrored { -v.x } else { v.x }, v.y), |v, _| Vec2::new(-v.y, v.x))
    }

    pub fn plain_way(&self, v: Vec2) -> [f32; 2] {
        [v.dot(self.way([1.0, 0.0])), v.dot(self.way([0.0, 1.0]))]
    }

    pub fn point(&self, p: impl Into<Vec2>) -> Vec2 {
        self.way(p) + self.offset.into()
    }

    pub fn plain(&self, p: Vec2) -> [f32; 2] {
        self.plain_way(p - self.offset.into())
    }

    pub fn angle(&self, degrees: f32) -> f32 {
        if self.mirrored { -degrees } else { degrees }
    }

    pub fn shape(&self, shape: &Shape) -> Shape {
        let ways = |points: &[Vec2]| points.iter().map(|&p| self.way(p)).collect::<Vec<_>>();
        match shape {
            Shape::Box { size } => Shape::rect(self.way(*size).x.abs(), self.way(*size).y.abs()),
            Shape::Capsule { a, b, radius } => Shape::capsule(self.way(*a), self.way(*b), *radius),
            Shape::Polygon(polygon) => Shape::polygon(&ways(polygon.points())).unwrap(),
            Shape::Chain(chain) => Shape::chain(&ways(chain.points())).unwrap(),
            other => other.clone(),
        }
    }

    fn pose(&self, pose: Pose) -> Pose {
        Pose::new(self.point(pose.at), self.angle(pose.angle))
    }

    fn tiles(&self, rows: &[&str]) -> TileGrid {
        let plain = TileGrid::from_rows(rows, [16.0, 16.0], [0.0, 0.0]).unwrap();
        let mut kinds = plain.kinds()[1..].to_vec();
        let half = Vec2::new(0.5, 0.5);
        for outline in kinds.iter_mut().filter_map(|kind| kind.outline.as_mut()) {
            *outline =
                Polygon::new(&outline.points().iter().map(|&p| self.way(p - half) + half).collect::<Vec<_>>()).unwrap();
        }
        let (a, b) = (self.point([0.0, 0.0]), self.point(plain.bounds().max));
        let cells = |from: f32, to: f32| ((to - from).abs() / 16.0) as u32;
        let mut grid =
            TileGrid::new(cells(a.x, b.x), cells(a.y, b.y), [16.0, 16.0], [a.x.min(b.x), a.y.min(b.y)], kinds).unwrap();
        for (column, row) in (0..plain.columns() as i32).flat_map(|c| (0..plain.rows() as i32).map(move |r| (c, r))) {
            let cell = grid.cell_at(self.point([column as f32 * 16.0 + 8.0, row as f32 * 16.0 + 8.0]));
            grid.set(cell, plain.get([column, row])).unwrap();
        }
        grid
    }
}

pub struct Stage {
    pub view: View,
    pub world: World,
}

/// Runs a test on these tiles and statics, in every view.
pub fn each_stage(rows: &[&str], statics: &[StaticDef], test: impl Fn(&mut Stage)) {
    each_stage_with(Settings::default(), rows, statics, test);
}

pub fn each_stage_with(settings: Settings, rows: &[&str], statics: &[StaticDef], test: impl Fn(&mut Stage)) {
    for view in views() {
        let mut level = LevelBuilder::new();
        level.tiles(view.tiles(rows));
        for def in statics {
            let mut def = def.clone();
            (def.shape, def.pose, def.open_side) =
                (view.shape(&def.shape), view.pose(def.pose), def.open_side.map(|v| view.way(v)));
            def.surface.velocity = view.way(def.surface.velocity);
            level.add_static(def).unwrap();
        }
        let settings = settings.up(view.way(settings.up)).gravity(view.way(settings.gravity));
        test(&mut Stage { view, world: World::new(level.build(), settings).unwrap() });
    }
}

impl Stage {
    pub fn add(&mut self, mut def: BodyDef) -> Handle {
        (def.shape, def.pose) = (self.view.shape(&def.shape), self.view.pose(def.pose));
        def.ball.velocity = self.view.way(def.ball.velocity);
        def.up = def.up.map(|up| self.view.way(up));
        self.world.add(&def).unwrap()
    }

    pub fn ask(&mut self, body: Handle, motion: impl Into<Move>) {
        let motion = motion.into();
        let mapped = Move::new(self.view.way(motion.by)).turn(self.view.angle(motion.turn)).drop(motion.drop);
        self.world.move_by(body, mapped).unwrap();
    }

    /// One move and one step.
    pub fn go(&mut self, body: Handle, motion: impl Into<Move>) -> Events {
        self.ask(body, motion);
        self.world.step()
    }

    pub fn at(&self, body: Handle) -> [f32; 2] {
        self.view.plain(self.world.pose(body).unwrap().at)
    }

    pub fn velocity(&self, body: Handle) -> [f32; 2] {
        self.view.plain_way(self.world.body(body).unwrap().velocity)
    }

    pub fn flags(&self, body: Handle) -> Flags {
        self.world.body(body).unwrap().flags
    }

    #[track_caller]
    pub fn check(&self, holds: bool, what: impl std::fmt::Debug) {
        assert!(holds, "{what:?} in {:?} at tick {}", self.view, self.world.tick());
    }

    #[track_caller]
    pub fn near(&self, got: [f32; 2], wanted: [f32; 2], within: f32) {
        self.check(
            (got[0] - wanted[0]).abs() <= within && (got[1] - wanted[1]).abs() <= within,
            (got, "is not", wanted),
        );
    }

    #[track_caller]
    pub fn is_at(&self, body: Handle, wanted: [f32; 2]) {
        let (got, shape) = (self.at(body), self.world.definition(body).unwrap().shape);
        self.check(
            (got[0] - wanted[0]).abs() <= 0.05 && (got[1] - wanted[1]).abs() <= 0.05,
            (shape, got, "is not at", wanted),
        );
    }
}

/// Shapes of every sort that reach 6 to each side of their origin, and 6 below it.
pub fn characters() -> [Shape; 5] {
    [
        Shape::rect(12.0, 12.0),
        Shape::circle(6.0),
        Shape::capsule([0.0, -4.0], [0.0, 0.0], 6.0),
        Shape::polygon(&[[-6.0, -6.0], [6.0, -6.0], [0.0, 6.0]]).unwrap(),
        Shape::polygon(&[[-6.0, 0.0], [-3.0, -6.0], [3.0, -6.0], [6.0, 0.0], [3.0, 6.0], [-3.0, 6.0]]).unwrap(),
    ]
}

/// A solid static rectangle, by its edges.
pub fn slab(left: f32, top: f32, right: f32, bottom: f32) -> StaticDef {
    StaticDef::new(Shape::rect(right - left, bottom - top), [(left + right) / 2.0, (top + bottom) / 2.0])
}

pub fn polygon(points: &[[f32; 2]]) -> StaticDef {
    StaticDef::new(Shape::polygon(points).unwrap(), [0.0, 0.0])
}

pub fn chain(points: &[[f32; 2]]) -> StaticDef {
    StaticDef::new(Shape::chain(points).unwrap(), [0.0, 0.0])
}

/// A floor whose top is at y = 64, from x = 0 to 320.
pub const FLOOR: &[&str] = &["", "", "", "", "####################"];

/// That same floor made in every way: of tiles, of statics, a little uneven, of one concave polygon, and of a chain.
pub fn each_floor(settings: Settings, test: impl Fn(&mut Stage)) {
    let slabs = |unevenness: f32| -> Vec<StaticDef> {
        (0..20u8)
            .map(|n| slab(f32::from(n) * 16.0, 64.0 - unevenness * f32::from(n % 3), f32::from(n + 1) * 16.0, 80.0))
            .collect()
    };
    let along_top = (0..=20u8).map(|n| [f32::from(n) * 16.0, 64.0]);
    let teeth = (0..=20u8).rev().map(|n| [f32::from(n) * 16.0, 70.0 + f32::from(n % 2) * 9.0]);
    each_stage_with(settings, FLOOR, &[], &test);
    each_stage_with(settings, &["", "", "", "", "====###"], &[slab(112.0, 64.0, 320.0, 66.0)], &test);
    each_stage_with(settings, &[], &slabs(0.0), &test);
    each_stage_with(settings, &[], &slabs(0.002), &test);
    each_stage_with(settings, &[], &[polygon(&along_top.clone().chain(teeth).collect::<Vec<_>>())], &test);
    each_stage_with(settings, &[], &[chain(&along_top.collect::<Vec<_>>())], &test);
}

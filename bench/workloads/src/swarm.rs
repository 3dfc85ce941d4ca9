//! Boxes of side 8 to 32 that are placed anew at every step. The results are the pairs that enter and exit.

use crate::random::Random;
use crate::{Checksum, Contender, Point};

/// How the boxes are spread.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Over a square.
    Even,
    /// Nine in ten within nine clusters that cover a hundredth of the world.
    Clustered,
    /// Over a square, with one in a hundred 50 times larger.
    Mixed,
    /// On one line along this axis, and moving along it.
    Line(usize),
    /// In two even squares at opposite ends of the coordinate range.
    Corners,
}

/// What sets one swarm scene apart.
#[derive(Clone, Copy)]
pub struct Plan {
    pub name: &'static str,
    pub count: usize,
    /// The bodies that move, which are the first ones.
    pub moving: usize,
    pub top_speed: f32,
    /// The side of the square that each body has to itself, on average.
    pub spacing: f32,
    pub layout: Layout,
}

pub const PLANS: [Plan; 12] = [
    Plan::even("swarm-10k", 10_000),
    Plan::even("swarm-100k", 100_000),
    Plan { moving: 10_000, ..Plan::even("swarm-resting", 100_000) },
    Plan { layout: Layout::Clustered, ..Plan::even("swarm-clustered", 100_000) },
    Plan { layout: Layout::Mixed, spacing: 150.0, ..Plan::even("swarm-mixed", 100_000) },
    Plan { top_speed: 20.0, ..Plan::even("swarm-fast", 100_000) },
    Plan::even("swarm-50", 50),
    Plan::even("swarm-1k", 1000),
    Plan::even("swarm-1m", 1_000_000),
    Plan { layout: Layout::Line(0), ..Plan::even("swarm-row", 50_000) },
    Plan { layout: Layout::Line(1), ..Plan::even("swarm-column", 50_000) },
    Plan { layout: Layout::Corners, ..Plan::even("swarm-corners", 50_000) },
];

impl Plan {
    pub const fn even(name: &'static str, count: usize) -> Self {
        Self { name, count, moving: count, top_speed: 2.0, spacing: 40.0, layout: Layout::Even }
    }

    /// Positions are multiples of this, and half sizes are a quarter of it more than a multiple. So every edge is exact
    /// in `f32`, and no two boxes ever merely touch, which peers count as overlap and Carom does not.
    fn lattice(&self) -> f32 {
        if matches!(self.layout, Layout::Line(_) | Layout::Corners) { 1.0 / 4.0 } else { 1.0 / 32.0 }
    }

    fn position(&self, index: usize, random: &mut Random) -> Point {
        let side = |bodies: usize| self.spacing * (bodies as f32).sqrt();
        match self.layout {
            Layout::Even | Layout::Mixed => random.in_square(side(self.count)),
            Layout::Clustered => {
                let (cluster, small) = (index % 10, side(self.count / 20));
                if cluster == 9 {
                    return random.in_square(30.0 * small);
                }
                let [x, y] = random.in_square(small);
                let [dx, dy] = Random::new(cluster as u64).in_square(9.0 * small);
                let centre = |third: usize| (third as f32 - 1.0) * 10.0 * small;
                [centre(cluster % 3) + dx + x, centre(cluster / 3) + dy + y]
            }
            Layout::Line(axis) => on_axis(random.in_square(self.spacing * self.count as f32), axis),
            Layout::Corners => {
                let centre = if index.is_multiple_of(2) { -1e6 } else { 1e6 };
                random.in_square(side(self.count / 2)).map(|along| centre + along)
            }
        }
    }
}

fn on_axis(mut point: Point, axis: usize) -> Point {
    point[1 - axis] = 0.0;
    point
}

/// The bodies as they are now.
pub struct Swarm {
    pub centres: Vec<Point>,
    pub half_sizes: Vec<Point>,
    /// One for each body that moves.
    pub velocities: Vec<Point>,
    pub steps: usize,
}

impl Swarm {
    pub fn new(plan: Plan) -> Self {
        let (mut random, lattice) = (Random::new(1), plan.lattice());
        let snap = |along: f32| (along / lattice).round() * lattice;
        let centres = (0..plan.count).map(|index| plan.position(index, &mut random).map(snap)).collect();
        let half_size = |index: usize| {
            let scale = if plan.layout == Layout::Mixed && index.is_multiple_of(100) { 50.0 } else { 1.0 };
            [(); 2].map(|()| snap(scale * random.between(4.0, 16.0)) + lattice / 4.0)
        };
        let half_sizes = (0..plan.count).map(half_size).collect();
        let velocity = |_| match (random.vector(0.0, plan.top_speed).map(snap), plan.layout) {
            (velocity, Layout::Line(axis)) => on_axis(velocity, axis),
            (velocity, _) => velocity,
        };
        Self { centres, half_sizes, velocities: (0..plan.moving).map(velocity).collect(), steps: 0 }
    }

    /// The centres of the bodies that move.
    pub fn moving(&self) -> &[Point] {
        &self.centres[..self.velocities.len()]
    }

    /// A body's left, top, right and bottom.
    #[inline]
    pub fn bounds(&self, body: usize) -> [f32; 4] {
        let ([x, y], [half_width, half_height]) = (self.centres[body], self.half_sizes[body]);
        [x - half_width, y - half_height, x + half_width, y + half_height]
    }

    /// Each body turns back every 64 steps, so the layout lasts.
    pub fn advance(&mut self) {
        for velocity in self.velocities.iter_mut().skip(self.steps % 64).step_by(64) {
            *velocity = velocity.map(|along| -along);
        }
        for (along, speed) in self.centres.as_flattened_mut().iter_mut().zip(self.velocities.as_flattened()) {
            *along += speed;
        }
        self.steps += 1;
    }

    /// Runs `step` after each advance. A turn is long enough to hold the upkeep that a contender does now and then.
    pub fn drive(mut self, mut step: impl FnMut(&Self, &mut Checksum) + 'static) -> Contender {
        let steps = (160_000 / self.centres.len()).max(16);
        Box::new(move |meter, checksum| {
            meter.time(steps, || {
                for _ in 0..steps {
                    self.advance();
                    step(&self, checksum);
                }
            });
        })
    }
}

impl Checksum {
    /// Adds the start or the end of an overlap between two bodies.
    #[inline]
    pub fn event(&mut self, a: u32, b: u32, entered: bool) {
        self.exact(u64::from(entered) << 63 | u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
    }
}

/// Charges the memory that a contender holds for each of 100,000 bodies, once `set_up` has run and it has taken steps.
pub fn weigh<State>(set_up: fn(&Swarm) -> State, step: fn(&mut State, &Swarm, &mut Checksum)) -> Contender
where
    State: 'static,
{
    Box::new(move |meter, checksum| {
        let mut swarm = Swarm::new(Plan::even("memory", 100_000));
        meter.weigh(swarm.centres.len(), || {
            let mut state = set_up(&swarm);
            for _ in 0..4 {
                swarm.advance();
                step(&mut state, &swarm, checksum);
            }
            state
        });
    })
}

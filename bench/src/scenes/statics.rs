//! Indexing a field of polygons, and finding the contacts of circles with it.

use carom_core::{Batch, Level, LevelBuilder, Overlap, Pose, QueryFilter, Settings, Shape, StaticDef, Want, World};
use workloads::polygons::{circles, drive_build, field, field_with_giant};
use workloads::swarm::Swarm;
use workloads::{Checksum, Contender, Point};

use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let races = [
        Race::new("static-build", Unit::MS, build),
        Race::new("static-contacts", Unit::MS, || contacts(&field())),
        Race::new("static-giant", Unit::MS, || contacts(&field_with_giant())),
    ];
    races.map(|race| race.tolerance(1e-3).into()).into()
}

pub fn builder(field: &[Vec<Point>]) -> LevelBuilder {
    let mut builder = LevelBuilder::new();
    for points in field {
        builder.add_static(StaticDef::new(Shape::polygon(points).unwrap(), [0.0, 0.0])).unwrap();
    }
    builder
}

pub fn world_on(level: impl Into<Level>) -> World {
    World::new(level, Settings::default()).unwrap()
}

fn build() -> Contender {
    let builder = builder(&field());
    drive_build(
        move || builder.clone(),
        LevelBuilder::build,
        |level, circles, checksum| {
            Probe::new(level, circles).run(circles, checksum);
        },
    )
}

fn contacts(field: &[Vec<Point>]) -> Contender {
    let circles = circles();
    let mut probe = Probe::new(builder(field).build(), &circles);
    circles.drive(move |circles, checksum| probe.run(circles, checksum))
}

struct Probe {
    world: World,
    circles: Vec<(Shape, Pose)>,
    found: Batch<Overlap>,
}

impl Probe {
    fn new(level: Level, circles: &Swarm) -> Self {
        let circles = circles.half_sizes.iter().map(|&[radius, _]| (Shape::circle(radius), Pose::default())).collect();
        Self { world: world_on(level), circles, found: Batch::default() }
    }

    fn run(&mut self, circles: &Swarm, checksum: &mut Checksum) {
        self.circles.iter_mut().zip(&circles.centres).for_each(|((_, pose), &at)| *pose = at.into());
        self.world.query(QueryFilter::default()).unwrap().overlaps(&self.circles, Want::All, &mut self.found).unwrap();
        self.found.items().iter().for_each(|overlap| checksum.contact(overlap.normal.x, overlap.depth));
    }
}

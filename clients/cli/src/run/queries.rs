//! The commands that only ask.

use carom_core::{Pose, Shape, pair};
use carom_proto::wire::{self, Area, BodyDef, Filter, Found, Handle, Probe, Query, Reply, Request, Want};

use super::answer::{Answer, Impact, Manifold, Owner, Pair};
use super::failure::Failure;
use super::op::{self, Op};
use super::script::Script;
use super::setup::bits;

impl Script {
    pub(super) fn query(&mut self, op: Op) -> Result<Answer, Failure> {
        let pose = |at, angle| wire::Pose { at, angle };
        let query = match op {
            Op::Get { id } => return self.get(&id),
            Op::Pair { a, b } => return Ok(Answer::Pair(test_pair(&a, &b)?)),
            Op::Markers {} => {
                let own = self.names.stage.labels().markers.iter().cloned();
                return Ok(Answer::Markers { markers: own.chain(self.names.level.markers()).collect() });
            }
            Op::Profile {} => {
                let work = self.door.last_profile()?.into_iter().map(|phase| phase.work);
                return Ok(Answer::Profile { work: carom_room::phase_names().zip(work).collect() });
            }
            Op::Point(op::Point { at, filter }) => return self.probe(&filter, Probe::Point(at), Want::All),
            Op::Closest(op::Closest { at, reach, filter }) => {
                return self.probe(&filter, Probe::Closest { to: at, within: reach }, Want::First);
            }
            Op::Overlap(op::Overlap { shape, at, angle, want, filter }) => {
                let want = want.unwrap_or(Want::All);
                return self.probe(&filter, Probe::Overlap { shape, pose: pose(at, angle), want }, want);
            }
            Op::Ray(op::Ray { from, to, want, filter }) => {
                let want = want.unwrap_or(Want::First);
                return self.probe(&filter, Probe::Ray { from, to, want }, want);
            }
            Op::Cast(op::Cast { shape, at, angle, by, want, filter }) => {
                let want = want.unwrap_or(Want::First);
                return self.probe(&filter, Probe::Cast { shape, pose: pose(at, angle), by, want }, want);
            }
            Op::TryMove(motion) => Query::TryMove(self.names.body(&motion.id)?, motion.to_wire()),
            Op::Bodies { area } => Query::Bodies(area.map(|[min, max]| Area { min, max })),
            Op::Draw { area: [min, max] } => Query::Draw(Area { min, max }),
            Op::Tile { cell } => Query::Tiles(vec![cell.map(|whole| whole.0)]),
            Op::Hash {} => Query::Hash,
            Op::Snapshot {} => Query::Snapshot,
            _ => unreachable!("every other command changes something"),
        };
        let (reply, names) = (self.ask(query)?, &self.names);
        Ok(match reply {
            Reply::Tried { end, hits } => Answer::Tried { end: end.into(), hits: names.hits(&hits) },
            Reply::Bodies(bodies) => {
                Answer::Bodies { bodies: bodies.into_iter().map(|body| names.bodies.name(body)).collect() }
            }
            Reply::Drawing(drawing) => Answer::Drawing(drawing),
            Reply::Tiles(kinds) => Answer::Tile { kind: names.kind_name(only(kinds)?).into() },
            Reply::Hash(hash) => Answer::Hash { hash: format!("{hash:016x}") },
            Reply::Snapshot(bytes) => {
                let ids = names.bodies.export().into_iter().chain(names.level.export()).collect();
                Answer::Snapshot { snapshot: hex::encode(bytes), ids }
            }
            _ => return Err(Failure::unexpected()),
        })
    }

    fn get(&mut self, id: &str) -> Result<Answer, Failure> {
        let body = self.names.body(id)?;
        let (state, def) = (self.state(body)?.into(), self.definition(body)?);
        let BodyDef { shape, layer, mask, group, user, .. } = def;
        let footing = match self.ask_if_known(Request::Query(Query::Footing(vec![body])))? {
            Some(Reply::Footing(all)) => Some(self.names.footing(only(all)?)),
            _ => None,
        };
        let data = match self.ask_if_known(Request::Query(Query::Data(vec![body])))? {
            Some(Reply::Data(all)) => hex::encode(only(all)?),
            _ => String::new(),
        };
        let owners = self.door.live_room().map(|_| self.ask_if_known(Request::Owners(vec![body])));
        let owner = match owners.transpose()?.flatten() {
            Some(Reply::Owners(all)) => Some(Owner { owner: Some(only(all)?).filter(|&owner| owner != 0) }),
            _ => None,
        };
        Ok(Answer::Body { state, shape, layer, mask, group, user, data, footing, owner })
    }

    /// Gives nothing if the server is from before such requests.
    fn ask_if_known(&mut self, request: Request) -> Result<Option<Reply>, Failure> {
        self.door.is_current().then(|| self.door.ask(request)).transpose()
    }

    pub(super) fn state(&mut self, body: Handle) -> Result<wire::BodyState, Failure> {
        let Reply::States(states) = self.ask(Query::States(vec![body]))? else { return Err(Failure::unexpected()) };
        only(states)
    }

    pub(super) fn definition(&mut self, body: Handle) -> Result<BodyDef, Failure> {
        let Reply::Definitions(defs) = self.ask(Query::Definitions(vec![body]))? else {
            return Err(Failure::unexpected());
        };
        only(defs)
    }

    fn ask(&mut self, query: Query) -> Result<Reply, Failure> {
        self.door.ask(Request::Query(query))
    }

    fn probe(&mut self, filter: &op::Filter, probe: Probe, want: Want) -> Result<Answer, Failure> {
        let filter = Filter {
            mask: bits(filter.mask, u32::MAX),
            ignore: filter.ignore.as_ref().map(|id| self.names.body(id)).transpose()?,
            ignore_group: bits(filter.ignore_group, 0),
            triggers: filter.triggers,
            bodies: filter.bodies.unwrap_or(true),
            time: filter.time,
        };
        let Reply::Found(found) = self.ask(Query::Probe(filter, vec![probe]))? else {
            return Err(Failure::unexpected());
        };
        let names = &self.names;
        Ok(match only(found)? {
            Found::Point { solid, found } => {
                Answer::Point { solid, found: found.iter().map(|found| names.target(found.b)).collect() }
            }
            Found::Overlaps(found) => {
                Answer::Overlaps { overlaps: found.iter().map(|found| names.overlap(found)).collect() }
            }
            Found::Hits(hits) if want == Want::All => {
                Answer::Hits { hits: hits.iter().map(|hit| names.cast_hit(hit)).collect() }
            }
            Found::Hits(hits) => Answer::Hit { hit: hits.first().map(|hit| names.cast_hit(hit)) },
            Found::Closest(closest) => Answer::Closest { closest: closest.map(|closest| names.closest(closest)) },
            _ => return Err(Failure::unexpected()),
        })
    }
}

pub(super) fn only<T>(items: Vec<T>) -> Result<T, Failure> {
    items.into_iter().next().ok_or_else(Failure::unexpected)
}

/// Every pair test at once. They need no world, so they run here.
fn test_pair(a: &op::Placed, b: &op::Placed) -> Result<Pair, Failure> {
    let (shape_a, shape_b) = (&Shape::try_from(&a.shape)?, &Shape::try_from(&b.shape)?);
    let (pose_a, pose_b) = (Pose::new(a.at, a.angle), Pose::new(b.at, b.angle));
    let by = [a.by[0] - b.by[0], a.by[1] - b.by[1]];
    let distance = pair::distance(shape_a, pose_a, shape_b, pose_b)?;
    Ok(Pair {
        overlap: pair::overlap(shape_a, pose_a, shape_b, pose_b)?,
        manifold: pair::manifold(shape_a, pose_a, shape_b, pose_b)?.map(|manifold| Manifold {
            depth: manifold.depth,
            normal: manifold.normal.into(),
            points: manifold.points.iter().take(manifold.count as usize).map(|&point| point.into()).collect(),
        }),
        distance: distance.distance,
        points: [distance.on_a.into(), distance.on_b.into()],
        impact: pair::time_of_impact(shape_a, pose_a, by, shape_b, pose_b)?.map(|impact| Impact {
            t: impact.t,
            point: impact.point.into(),
            normal: impact.normal.into(),
        }),
    })
}

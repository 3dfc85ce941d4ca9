//! What the requests of players and spectators cost, so that none of them can take over a room's tick.

use std::time::Duration;

use carom_core::{Aabb, Vec2, World};
use carom_proto::wire::{Command, Probe, Query, Request};

use super::authority::extent;

/// A spawn may search the level for a free spot, and a watch may start a resync.
const SEARCH_COST: usize = 16;
/// One is charged for each this many bytes of a game message, or of a reply.
const MESSAGE_BYTES: usize = 128;
const REPLY_BYTES: usize = 1024;
/// One more is charged for each this many cells that a probe may read.
const PROBED_CELLS: f32 = 512.0;
/// The size in pixels that is taken for a cell in a level with no tiles.
const NOMINAL_CELL: f32 = 32.0;
/// One more is charged for each this many degrees that a tried move turns.
const TRIED_DEGREES: f32 = 45.0;
/// A whole quota pays for this share of a tick's time.
const TICK_SHARE: f64 = 1.0 / 16.0;
/// The most quotas that one request's time can cost. It is wall time, which a busy machine can stretch.
const MAX_QUOTAS: f64 = 30.0;

/// What a request takes from a quota of `quota` a tick. One that reads the whole room takes all of it.
pub(super) fn of_request(request: &Request, world: &World, quota: u32) -> u32 {
    let items = match request {
        Request::Command(Command::Remove(bodies)) => bodies.len(),
        Request::Command(Command::SetShape(shapes)) => shapes.len(),
        Request::Command(Command::SetUser(users)) => users.len(),
        Request::Query(
            Query::States(bodies) | Query::Footing(bodies) | Query::Data(bodies) | Query::Definitions(bodies),
        )
        | Request::Owners(bodies) => bodies.len(),
        Request::Query(Query::Tiles(cells)) => cells.len(),
        Request::Query(Query::Probe(_, probes)) if probes.len() > quota as usize => probes.len(),
        Request::Query(Query::Probe(_, probes)) => {
            probes.iter().map(|probe| of_probe(probe, world).min(quota as usize + 1)).sum()
        }
        Request::Query(Query::TryMove(_, motion)) => {
            1 + (motion.turn.abs() / TRIED_DEGREES).min(quota as f32 - 1.0) as usize
        }
        Request::Send { data, .. } => data.len().min(carom_proto::MAX_GAME_MESSAGE) / MESSAGE_BYTES,
        Request::Spawn(_) | Request::SpawnWith(..) | Request::Fire(_) | Request::Watch(_) => SEARCH_COST,
        Request::Query(Query::Bodies(_) | Query::Hash) | Request::Stats { .. } | Request::Contacts(_) => quota as usize,
        _ => 1,
    };
    items.max(1).try_into().unwrap_or(u32::MAX)
}

/// What a reply of this size costs. It is charged afterwards, since how much a query finds is not known before.
pub(super) fn of_reply(bytes: usize) -> i64 {
    (bytes / REPLY_BYTES) as i64
}

/// What a request that took this long costs besides, in a room with ticks of this `period`. It too is charged afterwards.
pub(super) fn of_time(took: Duration, period: Duration, quota: u32) -> i64 {
    let quotas = took.div_duration_f64(period) / TICK_SHARE;
    (quotas.min(MAX_QUOTAS) * f64::from(quota)) as i64
}

fn of_probe(probe: &Probe, world: &World) -> usize {
    // A probe that has no extent is refused when it runs.
    let Ok(Aabb { min, max }) = extent(probe) else { return 1 };
    let nominal = Vec2::new(NOMINAL_CELL, NOMINAL_CELL) * world.settings().unit;
    let cell = world.lattice().map_or(nominal, |tiles| tiles.cell_size());
    let (columns, rows) = ((max.x - min.x) / cell.x, (max.y - min.y) / cell.y);
    let cells = if matches!(probe, Probe::Ray { .. }) { columns + rows } else { columns * rows };
    (1.0 + cells / PROBED_CELLS) as usize
}

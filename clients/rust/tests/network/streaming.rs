//! A body that walks through every room of a world, with only the rooms around it loaded.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use carom_client::wire::Command;
use carom_client::{Join, Stage};
use carom_core::{BodyDef, ChunkId, Level, QueryFilter, Settings, Shape, Vec2, World};
use carom_levels::{Loader, Room, Rooms};
use carom_server::Levels;

use crate::bed::{Bed, ROOM, TICK, position};
use crate::link::Weather;

const CELL: f32 = 16.0;
/// Each step of the way ends by pressing on the floor, so that the body meets every seam in it.
const PRESS: Vec2 = Vec2::new(0.0, 1.5);

fn hero(at: Vec2) -> BodyDef {
    BodyDef::new(Shape::rect(12.0, 14.0), at)
}

/// What the body does in one tick, and where that leaves it with all the rooms at its depth loaded.
struct Stride {
    /// The place of the room that it is in.
    room: usize,
    /// None where no passage leads on, and the game would put it through a door.
    by: Option<[Vec2; 2]>,
    end: Vec2,
}

fn holds(room: &Room, at: Vec2) -> bool {
    let (min, max) = (room.bounds().min, room.bounds().max);
    (min.x..max.x).contains(&at.x) && (min.y..max.y).contains(&at.y)
}

fn middle([column, row]: [i32; 2]) -> Vec2 {
    Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * CELL
}

/// The cells to the nearest that `is_goal`, by the shortest open way, or failing that the farthest open way.
fn search(from: [i32; 2], is_open: impl Fn([i32; 2]) -> bool, is_goal: impl Fn([i32; 2]) -> bool) -> Vec<[i32; 2]> {
    let (mut came_from, mut queue, mut last) = (BTreeMap::from([(from, from)]), VecDeque::from([from]), from);
    while let Some(cell @ [column, row]) = queue.pop_front() {
        last = cell;
        if is_goal(cell) {
            break;
        }
        for next in [[column, row + 1], [column - 1, row], [column + 1, row], [column, row - 1]] {
            if !came_from.contains_key(&next) && is_open(next) {
                came_from.insert(next, cell);
                queue.push_back(next);
            }
        }
    }
    let mut way: Vec<_> =
        std::iter::successors(Some(last), |cell| Some(came_from[cell])).take_while(|&cell| cell != from).collect();
    way.reverse();
    way
}

/// Plans the walk on the map loaded whole. That has the rooms at depth 0, so each other depth is put together first.
fn plan(rooms: &Rooms, whole: &Level) -> Vec<Stride> {
    let (all, mut strides) = (rooms.all(), Vec::<Stride>::new());
    while let Some(first) = (0..all.len()).find(|&room| strides.iter().all(|stride| stride.room != room)) {
        let depth = all[first].depth();
        let mut world =
            World::new(if depth == 0 { whole.clone() } else { Level::default() }, Settings::default()).unwrap();
        for room in all.iter().filter(|room| depth != 0 && room.depth() == depth) {
            world.add_chunk(room.map().level().clone(), room.offset()).unwrap();
        }
        let room_at = |at: Vec2| all.iter().position(|room| room.depth() == depth && holds(room, at));
        let solid = World::new(world.level().clone(), Settings::default())
            .map(|mut copy| copy.restore(&world.save()).map(|()| copy));
        let solid = solid.unwrap().unwrap();
        let is_open = |cell| {
            room_at(middle(cell)).is_some()
                && solid.query(QueryFilter::default()).unwrap().is_solid(middle(cell)) == Ok(false)
        };

        let centre = (all[first].bounds().min + all[first].bounds().max) * (0.5 / CELL);
        let centre = [centre.x, centre.y].map(|along| along.floor() as i32);
        let mut cell =
            *search(centre, |_| true, |cell| cell != centre && is_open(cell) && room_at(middle(cell)) == Some(first))
                .last()
                .unwrap();
        let body = world.add(&hero(middle(cell))).unwrap();
        strides.push(Stride { room: first, by: None, end: middle(cell) });
        loop {
            let is_new =
                |cell| room_at(middle(cell)).is_some_and(|room| strides.iter().all(|stride| stride.room != room));
            let way = search(cell, is_open, is_new);
            let leads_on = way.last().is_some_and(|&end| is_new(end));
            for &next in &way {
                let at = world.pose(body).unwrap().at;
                let by = [middle(cell) - at, middle(next) - middle(cell) + PRESS];
                by.iter().for_each(|&by| world.move_by(body, by).unwrap());
                world.step();
                let end = world.pose(body).unwrap().at;
                strides.push(Stride { room: room_at(end).unwrap(), by: Some(by), end });
                cell = next;
            }
            if !leads_on {
                break;
            }
        }
    }
    strides
}

/// The rooms that are loaded, each with its chunk.
#[derive(Default)]
struct Loaded(BTreeMap<usize, ChunkId>);

impl Loaded {
    /// The chunks to remove and the rooms to add, for a body in this room.
    fn changes(&mut self, rooms: &Rooms, here: usize) -> (Vec<ChunkId>, Vec<usize>) {
        let wanted = [&[here], rooms.all()[here].neighbours()].concat();
        let far = self.0.extract_if(.., |room, _| !wanted.contains(room)).map(|(_, chunk)| chunk).collect();
        (far, wanted.into_iter().filter(|room| !self.0.contains_key(room)).collect())
    }
}

fn walk_offline(rooms: &Rooms, strides: &[Stride]) {
    let (mut world, mut loaded) = (World::default(), Loaded::default());
    let body = world.add(&hero(Vec2::ZERO)).unwrap();
    for stride in strides {
        match stride.by {
            Some(by) => by.into_iter().for_each(|by| world.move_by(body, by).unwrap()),
            None => world.place(body, stride.end).unwrap(),
        }
        world.step();
        assert_eq!(world.pose(body).unwrap().at, stride.end, "in {}", rooms.all()[stride.room].name());
        let (far, near) = loaded.changes(rooms, stride.room);
        far.into_iter().for_each(|chunk| world.remove_chunk(chunk).unwrap());
        for place in near {
            let room = &rooms.all()[place];
            loaded.0.insert(place, world.add_chunk(room.map().level().clone(), room.offset()).unwrap());
        }
    }
}

async fn walk_as_a_player(rooms: &Rooms, strides: &[Stride]) {
    let bed = Bed::with(1, |options| {
        options.levels = Levels::new(Stage::default());
        options.room.players.speed = 4000.0;
    });
    let (backend, mut loaded) = (bed.join(Join::backend(ROOM).watch(None)).await, Loaded::default());
    let mut player = bed.player(&hero(strides[0].end), Weather::CLEAR).await;
    let mut jumps = 0;
    for stride in strides {
        for by in stride.by.into_iter().flatten() {
            player.client.move_by(player.body, by.into()).unwrap();
        }
        tokio::time::sleep(TICK).await;
        player.heard.take(&player.client);
        if stride.by.is_none() {
            player.rest(0.3).await;
            backend.command(Command::Place(vec![(player.body.into(), stride.end.into())])).await.unwrap();
            jumps += 1;
        }
        let (far, near) = loaded.changes(rooms, stride.room);
        for chunk in far {
            backend.remove_chunk(chunk).await.unwrap();
        }
        for place in near {
            let room = &rooms.all()[place];
            let stage = carom_room::stage_of(room.map());
            loaded.0.insert(place, backend.add_chunk(&stage, room.offset()).await.unwrap());
        }
        if stride.by.is_none() {
            player.rest(0.3).await;
        }
        assert_eq!(player.predicted(), stride.end, "in {}", rooms.all()[stride.room].name());
    }
    player.rest(0.5).await;
    assert_eq!(position(&backend, player.body).await.unwrap(), player.predicted());
    let stats = player.client.stats();
    assert!(stats.corrections <= jumps && stats.moves_refused == 0, "{stats:?} in {jumps} jumps");
}

/// Gives how many rooms the body walked in.
async fn walk(path: &std::path::Path) -> usize {
    let (rooms, whole) = (Loader::new().load_rooms(path).unwrap(), Loader::new().load_path(path).unwrap());
    let strides = plan(&rooms, whole.level());
    walk_offline(&rooms, &strides);
    walk_as_a_player(&rooms, &strides).await;
    let on_foot = strides.windows(2).filter(|pair| pair[1].by.is_some());
    on_foot.flatten().map(|stride| stride.room).collect::<BTreeSet<_>>().len()
}

#[tokio::test(start_paused = true)]
async fn through_a_tiled_world() {
    let folder = tempfile::tempdir().unwrap();
    let cells = "1,1,0,1,1, 0,0,0,0,0, 1,1,0,1,1";
    let layer = format!(r#"{{"type":"tilelayer","name":"Collision","width":5,"height":3,"data":[{cells}]}}"#);
    let map = format!(r#"{{"width":5,"height":3,"tilewidth":16,"tileheight":16,"layers":[{layer}]}}"#);
    let places =
        (0..8).map(|room| format!(r#"{{"fileName":"cross.tmj","x":{},"y":{}}}"#, room % 4 * 80 - 160, room / 4 * 48));
    std::fs::write(folder.path().join("cross.tmj"), map).unwrap();
    std::fs::write(folder.path().join("land.world"), format!(r#"{{"maps":[{}]}}"#, Vec::from_iter(places).join(",")))
        .unwrap();
    assert_eq!(walk(&folder.path().join("land.world")).await, 8);
}

#[tokio::test(start_paused = true)]
#[ignore = "needs LDtk's sample WorldMap_GridVania_layout.ldtk, whose path is in CAROM_GRIDVANIA"]
async fn through_gridvania() {
    assert_eq!(walk(std::env::var("CAROM_GRIDVANIA").unwrap().as_ref()).await, 21);
}

//! The list that `carom level rooms` prints, as text or as JSON.

use std::fmt;

use carom_levels::{Room, Rooms};
use serde::Serialize;

#[derive(Serialize)]
pub struct Listing<'a> {
    rooms: Vec<Row<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    id: &'a str,
    offset: [f32; 2],
    bounds: [[f32; 2]; 2],
    depth: i32,
    /// Places in the list of rooms.
    neighbours: &'a [usize],
}

impl<'a> Listing<'a> {
    pub fn new(rooms: &'a Rooms) -> Self {
        let row = |room: &'a Room| Row {
            name: room.name(),
            id: room.id(),
            offset: room.offset().into(),
            bounds: [room.bounds().min.into(), room.bounds().max.into()],
            depth: room.depth(),
            neighbours: room.neighbours(),
        };
        Self { rooms: rooms.all().iter().map(row).collect(), warnings: rooms.warnings() }
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Row { name, offset: [x, y], bounds: [min, max], depth, neighbours, .. } in &self.rooms {
            let (width, height) = (max[0] - min[0], max[1] - min[1]);
            let neighbours: Vec<&str> = neighbours.iter().map(|&place| self.rooms[place].name).collect();
            writeln!(f, "{name:?}: {width} x {height} at ({x}, {y}), depth {depth}, next to {neighbours:?}")?;
        }
        Ok(())
    }
}

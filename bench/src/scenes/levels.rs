//! Loading a Tiled map of 403 by 403 cells and four CSV layers, from memory.

use std::io::{self, Cursor};
use std::path::Path;
use std::rc::Rc;

use carom_core::TileKind;
use carom_levels::{Loader, Map};
use workloads::{Checksum, Contender};

use crate::scene::{Race, Scene, Unit};

const SIDE: u32 = 403;

pub fn scenes() -> Vec<Scene> {
    vec![
        Race::new("level-import", Unit::MS, || import(1)).baseline("tiled 0.16, parsing only", parse_with_tiled).into(),
        Race::new("level-baked", Unit::US, load_baked).baseline("Carom, importing", || import(1)).into(),
        // Both costs are for one square of cells, so a ratio of 1 is linear growth.
        Race::new("level-10x", Unit::MS, || import(10)).baseline("Carom, a tenth of the cells", || import(1)).into(),
    ]
}

/// A number that looks random and depends only on a cell's place in its square.
fn noise(column: u32, row: u32) -> u32 {
    let mixed = (row % SIDE * SIDE + column).wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 16
}

/// A maze with walls and passages three cells wide.
fn is_wall(column: u32, row: u32) -> bool {
    let (x, y) = (column / 3, row % SIDE / 3);
    if x % 2 == y % 2 { x % 2 == 0 } else { noise(x, y) % 5 < 3 }
}

/// The same square of maze, one under another: a floor of many tiles, two sparse layers of decoration, and walls.
fn tmx(squares: u32) -> String {
    let rows = SIDE * squares;
    let layer = |name: &str, gid: &dyn Fn(u32, u32) -> u32| {
        let line = |row| (0..SIDE).map(|column| gid(column, row).to_string()).collect::<Vec<_>>().join(",");
        let csv = (0..rows).map(line).collect::<Vec<_>>().join(",\n");
        format!("<layer name='{name}' width='{SIDE}' height='{rows}'><data encoding='csv'>\n{csv}\n</data></layer>\n")
    };
    let sparse = |one_in: u32| move |x, y| if noise(x, y).is_multiple_of(one_in) { 100 + noise(y, x) % 32 } else { 0 };
    format!(
        "<map version='1.10' orientation='orthogonal' width='{SIDE}' height='{rows}' tilewidth='32' tileheight='32'>\n\
         <tileset firstgid='1' name='cave' tilewidth='32' tileheight='32' tilecount='256' columns='16'>\
         <image source='cave.png' width='512' height='512'/></tileset>\n{}{}{}{}</map>",
        layer("Ground", &|x, y| if is_wall(x, y) { 200 } else { 10 } + noise(x, y) % 16),
        layer("Fringe", &sparse(20)),
        layer("Over", &sparse(50)),
        layer("Collision", &|x, y| is_wall(x, y).into()),
    )
}

fn add_walls(checksum: &mut Checksum, is_wall: impl Fn(i32, i32) -> bool) {
    let cells = (0..SIDE * SIDE).filter(|cell| is_wall((cell % SIDE) as i32, (cell / SIDE) as i32));
    cells.for_each(|cell| checksum.exact(cell.into()));
}

fn add_last_square(checksum: &mut Checksum, map: &Map) {
    let grid = map.level().tiles().unwrap();
    let top = (grid.rows() - SIDE) as i32;
    add_walls(checksum, |column, row| grid.get([column, top + row]) == TileKind::SOLID);
}

fn import(squares: u32) -> Contender {
    let text = tmx(squares);
    Box::new(move |meter, checksum| {
        let map = meter.time(squares as usize, || Loader::new().load_bytes("maze.tmx", text.as_bytes()).unwrap());
        add_last_square(checksum, &map);
    })
}

fn load_baked() -> Contender {
    let bytes = Loader::new().load_bytes("maze.tmx", tmx(1).as_bytes()).unwrap().to_baked();
    Box::new(move |meter, checksum| {
        add_last_square(checksum, &meter.time(1, || Loader::new().load_bytes("maze.carom", &bytes).unwrap()));
    })
}

fn parse_with_tiled() -> Contender {
    let bytes: Rc<[u8]> = tmx(1).into_bytes().into();
    Box::new(move |meter, checksum| {
        let read = |_: &Path| io::Result::Ok(Cursor::new(bytes.clone()));
        let map = meter.time(1, || tiled::Loader::with_reader(read).load_tmx_map("maze.tmx").unwrap());
        let walls = map.layers().find(|layer| layer.name == "Collision").unwrap().as_tile_layer().unwrap();
        add_walls(checksum, |column, row| walls.get_tile(column, row).is_some());
    })
}

//! The commands of a script, as they are written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use carom_proto::wire::{MemberId, Shape, Vec2, Want};
use serde::{Deserialize, Deserializer, de};

use super::failure::Failure;
use super::options::{Body, Material};

/// How serde_json's own message for a huge number starts, and so [`Whole`]'s too.
const OUT_OF_RANGE: &str = "number out of range";

/// Reads one line.
pub fn parse(line: &[u8]) -> Result<Op, Failure> {
    if !line.starts_with(b"{") {
        return Err(Failure::bad_command("a command is a JSON object"));
    }
    serde_json::from_slice(line).map_err(|error| {
        // JSON has no words for these, but many languages write them all the same.
        let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
        if error.is_syntax() && (rest.starts_with(b"NaN") || rest.starts_with(b"Infinity")) {
            return Failure::out_of_range("a number must be finite");
        }
        let message = error.to_string().replace(" at line 1 column ", " at column ");
        if message.starts_with(OUT_OF_RANGE) { Failure::out_of_range(message) } else { Failure::bad_command(message) }
    })
}

/// A whole number. One that does not fit is out of range, where serde would call it the wrong type.
#[derive(Clone, Copy, Default)]
pub struct Whole<T>(pub T);

impl<'de, T: TryFrom<i128>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = serde_json::Number::deserialize(deserializer)?;
        let whole =
            number.as_i128().or_else(|| number.as_f64().filter(|real| real.fract() == 0.0).map(|real| real as i128));
        let whole = whole.ok_or_else(|| de::Error::custom(format!("{number} is not a whole number")))?;
        T::try_from(whole).map(Self).map_err(|_| de::Error::custom(format!("{OUT_OF_RANGE}: {number}")))
    }
}

pub type Bits = Option<Whole<u32>>;
pub type Cell = [Whole<i32>; 2];

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Op {
    World(World),
    Tiles(Tiles),
    Static(Static),

    Add(Box<Add>),
    Set(Box<Set>),
    SetWorld {
        gravity: Vec2,
    },
    Move(Move),
    Place {
        id: String,
        at: Vec2,
        angle: Option<f32>,
    },
    Path {
        id: String,
        points: Vec<Waypoint>,
        #[serde(default, rename = "loop")]
        repeats: bool,
    },
    Filter {
        id: String,
        layer: Bits,
        mask: Bits,
        group: Bits,
    },
    Shape {
        id: String,
        shape: Shape,
    },
    User {
        id: String,
        user: Whole<u64>,
    },
    Data {
        id: String,
        text: Option<String>,
        hex: Option<String>,
    },
    Attach {
        id: String,
        to: String,
        #[serde(default)]
        at: Vec2,
        #[serde(default)]
        angle: f32,
    },
    Detach {
        id: String,
    },
    Velocity {
        id: String,
        velocity: Option<Vec2>,
        spin: Option<f32>,
    },
    Impulse {
        id: String,
        impulse: Vec2,
    },
    Remove {
        id: String,
    },
    SetTile {
        cell: Cell,
        kind: String,
    },
    Switch {
        id: String,
        on: bool,
    },
    AddStatic(Static),
    RemoveStatic {
        id: String,
    },
    AddChunk(Chunk),
    RemoveChunk {
        id: String,
    },
    Step {},
    Save {},
    Restore {},
    Load {
        snapshot: String,
        #[serde(default)]
        ids: BTreeMap<String, String>,
        #[serde(default)]
        migrate: bool,
    },

    Get {
        id: String,
    },
    Bodies {
        area: Option<[Vec2; 2]>,
    },
    Draw {
        area: [Vec2; 2],
    },
    Tile {
        cell: Cell,
    },
    Markers {},
    Point(Point),
    Overlap(Overlap),
    Ray(Ray),
    Cast(Cast),
    Closest(Closest),
    TryMove(Move),
    Pair {
        a: Placed,
        b: Placed,
    },
    Hash {},
    Snapshot {},
    Profile {},

    Give {
        id: String,
        to: Option<Whole<MemberId>>,
    },
    Send {
        to: Option<Whole<MemberId>>,
        text: Option<String>,
        hex: Option<String>,
    },
    SeeFrom {
        member: Whole<MemberId>,
        ids: Vec<String>,
    },
    Launch {
        id: String,
        speed: f32,
    },
    Exempt {
        id: String,
        exempt: bool,
    },
    News {},
    Pause {
        paused: bool,
    },
    Kick {
        member: Whole<MemberId>,
        #[serde(default)]
        reason: String,
    },
    Ban {
        player: String,
        seconds: Whole<u32>,
        #[serde(default)]
        reason: String,
    },
    Close {
        #[serde(default)]
        reason: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct World {
    pub up: Option<Vec2>,
    pub gravity: Option<Vec2>,
    pub rate: Option<f32>,
    pub substeps: Bits,
    pub history: Bits,
    pub unit: Option<f32>,
    pub max_bodies: Bits,
    pub max_contacts: Bits,
    pub stays: Option<bool>,
    pub moved: Option<bool>,
    pub normals: Option<bool>,
    pub hits: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tiles {
    pub size: Option<CellSize>,
    #[serde(default)]
    pub origin: Vec2,
    pub rows: Vec<String>,
    /// More kinds, by the character that stands for each.
    #[serde(default)]
    pub kinds: BTreeMap<char, Kind>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chunk {
    pub id: String,
    #[serde(default)]
    pub at: Vec2,
    pub rows: Option<Vec<String>>,
    pub size: Option<CellSize>,
    #[serde(default)]
    pub kinds: BTreeMap<char, Kind>,
    pub level: Option<PathBuf>,
    pub rules: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a size is a number or [width, height]")]
pub enum CellSize {
    Square(f32),
    Sides(Vec2),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kind {
    pub name: String,
    pub outline: Option<Vec<Vec2>>,
    #[serde(flatten)]
    pub material: Material,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Static {
    pub id: String,
    pub shape: Shape,
    #[serde(default)]
    pub at: Vec2,
    #[serde(default)]
    pub angle: f32,
    #[serde(flatten)]
    pub material: Material,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Add {
    pub id: String,
    pub shape: Shape,
    #[serde(default)]
    pub at: Vec2,
    #[serde(default)]
    pub angle: f32,
    #[serde(flatten)]
    pub material: Material,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Set {
    pub id: String,
    #[serde(flatten)]
    pub material: Material,
    #[serde(flatten)]
    pub body: Body,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub id: String,
    #[serde(default)]
    pub by: Vec2,
    #[serde(default)]
    pub turn: f32,
    #[serde(default)]
    pub drop: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waypoint {
    pub at: Vec2,
    pub angle: Option<f32>,
    pub ticks: Whole<u32>,
}

/// What a query takes notice of.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub mask: Bits,
    pub ignore: Option<String>,
    pub ignore_group: Bits,
    pub triggers: bool,
    pub bodies: Option<bool>,
    pub time: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub at: Vec2,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overlap {
    pub shape: Shape,
    pub at: Vec2,
    #[serde(default)]
    pub angle: f32,
    pub want: Option<Want>,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ray {
    pub from: Vec2,
    pub to: Vec2,
    pub want: Option<Want>,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cast {
    pub shape: Shape,
    pub at: Vec2,
    #[serde(default)]
    pub angle: f32,
    pub by: Vec2,
    pub want: Option<Want>,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Closest {
    pub at: Vec2,
    pub reach: f32,
    #[serde(flatten)]
    pub filter: Filter,
}

/// One side of a pair test.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placed {
    pub shape: Shape,
    #[serde(default)]
    pub at: Vec2,
    #[serde(default)]
    pub angle: f32,
    #[serde(default)]
    pub by: Vec2,
}

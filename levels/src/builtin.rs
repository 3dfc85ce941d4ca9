//! The levels that come with Carom. They are ordinary Tiled maps, read under the default rules.

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::loader::Loader;
use crate::map::Map;

const CAVERNS: &[u8] = include_bytes!("../maps/caverns.tmx");
const PINBALL: &[u8] = include_bytes!("../maps/pinball.tmx");

/// The default level: a closed cave for a platformer, with solid, one-way and hazard tiles and with polygons.
///
/// Its markers of class `spawn` are in free space, and the one named `player` is the place to start.
pub fn caverns() -> Map {
    load(CAVERNS)
}

/// A closed pinball table, with y down the slope.
///
/// The marker `ball` is in the plunger lane. `flipper_left` and `flipper_right` are the pivots, with the properties
/// `length`, `radius`, `rest_angle` and `swing`. Statics of class `bumper` and `sling` kick, `gate` is one-way, and
/// the trigger of kind `drain` lies under the flippers.
pub fn pinball() -> Map {
    load(PINBALL)
}

fn load(source: &[u8]) -> Map {
    Loader::new().load_bytes("builtin", source).expect("the tests load every built-in level")
}

pub(crate) fn source(name: &str) -> Result<&'static [u8]> {
    match name {
        "caverns" => Ok(CAVERNS),
        "pinball" => Ok(PINBALL),
        _ => {
            let message = format!("no built-in level is called {}; choose from caverns, pinball", quoted(name));
            Err(Error::new(ErrorKind::UnknownLevel, message))
        }
    }
}

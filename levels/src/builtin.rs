//! The levels that come with Carom. They are ordinary Tiled maps, read under the default rules.

use std::borrow::Cow;

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::loader::Loader;
use crate::map::Map;

const CAVERNS: &str = include_str!("../maps/caverns.tmx");
const PINBALL: &str = include_str!("../maps/pinball.tmx");
/// The layer that `builtin:lifts` adds to the caverns. Those stay free of bodies, since programs count on that.
const LIFT: &str = r#"<objectgroup id="4" name="Collision lifts">
  <object id="28" name="hall lift" type="one_way" x="616" y="480" width="48" height="8">
   <properties>
    <property name="path" type="object" value="29"/>
    <property name="wait" type="float" value="1"/>
   </properties>
  </object>
 </objectgroup>
 <objectgroup id="5" name="Paths">
  <object id="29" x="640" y="480"><polyline points="0,0 0,-152"/></object>
 </objectgroup>"#;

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

fn load(source: &str) -> Map {
    Loader::new().load_bytes("builtin", source.as_bytes()).expect("the tests load every built-in level")
}

pub(crate) fn source(name: &str) -> Result<Cow<'static, str>> {
    match name {
        "caverns" => Ok(CAVERNS.into()),
        "lifts" => Ok(CAVERNS.replace("</map>", &format!("{LIFT}</map>")).into()),
        "pinball" => Ok(PINBALL.into()),
        _ => {
            let message = format!("no built-in level is called {}; choose from caverns, lifts, pinball", quoted(name));
            Err(Error::new(ErrorKind::UnknownLevel, message))
        }
    }
}

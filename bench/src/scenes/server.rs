//! A real server on loopback. Both sides of these scenes are in `server/`.

use crate::scene::{Race, Scene, Unit};
use crate::worker::Program;

pub fn scenes() -> Vec<Scene> {
    let races = [
        ("server-250", Unit::US),
        ("server-500", Unit::US),
        ("server-250-sparse", Unit::US),
        ("server-backend", Unit::MS),
        ("server-rooms", Unit::MS),
    ];
    races.map(|(name, unit)| Race::within(Program::Server, name, unit).on_all_cores().into()).into()
}

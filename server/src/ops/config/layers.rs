//! Lays a settings file, variables and flags over one another.

use std::path::Path;

use toml::{Table, Value};

use super::Config;
use crate::ops::Error;

/// The keys whose values are paths.
const PATHS: [&str; 8] = ["level", "levels", "rules", "cert", "key", "token_keys", "record", "ready_file"];

/// Settings from several sources, of which the last wins. Each is checked alone, so that an error names its source.
#[derive(Default)]
pub struct Layers(Table);

impl Layers {
    /// Adds a TOML file, whose paths are relative to its own folder.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        let failed = |cause: String| Error::file("cannot use the settings", path, cause);
        let text = std::fs::read_to_string(path).map_err(|cause| failed(cause.to_string()))?;
        let table = toml::from_str::<Config>(&text).and_then(|_| text.parse::<Table>());
        let mut table = table.map_err(|error| {
            let line = error.span().map_or(0, |span| text.bytes().take(span.start).filter(|&b| b == b'\n').count());
            failed(format!("line {}: {}", line + 1, explain(&error)))
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for key in PATHS {
            if let Some(Value::String(value)) = table.get_mut(key)
                && !value.starts_with("builtin:")
            {
                *value = folder.join(&value).display().to_string();
            }
        }
        self.add_table(table);
        Ok(())
    }

    /// Adds one setting, such as `room.rate` and `30`. A value that is not TOML is taken as a string.
    pub fn add_setting(&mut self, source: &str, key: &str, value: &str) -> Result<(), Error> {
        let value = value.parse().unwrap_or_else(|_| Value::from(value));
        let failed = |error| Error::new(format!("{source}: {}", explain(&error)));
        let table: Table = format!("{key} = {value}").parse().map_err(failed)?;
        table.clone().try_into::<Config>().map_err(failed)?;
        self.add_table(table);
        Ok(())
    }

    /// Adds settings that are already checked.
    pub fn add_table(&mut self, table: Table) {
        merge(&mut self.0, table);
    }

    /// The settings, where each of `rooms` has taken what it does not set from `room`.
    pub fn finish(mut self) -> Result<Config, Error> {
        if let (Some(Value::Table(common)), Some(Value::Table(rooms))) =
            (self.0.get("room").cloned(), self.0.get_mut("rooms"))
        {
            for room in rooms.iter_mut().filter_map(|(_, room)| room.as_table_mut()) {
                let own = std::mem::replace(room, common.clone());
                merge(room, own);
            }
        }
        self.0.try_into().map_err(|error| Error::new(explain(&error)))
    }
}

fn merge(under: &mut Table, over: Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => merge(under, over),
            (_, value) => _ = under.insert(key, value),
        }
    }
}

/// Serde quotes an unknown name and then all that it knows; this keeps the likeliest.
fn explain(error: &toml::de::Error) -> String {
    let message = error.message();
    let mut quoted = message.split('`').skip(1).step_by(2);
    let noun = match message {
        _ if message.starts_with("unknown field") => "key",
        _ if message.starts_with("unknown variant") => "value",
        _ => return message.into(),
    };
    let unknown = quoted.next().unwrap_or_default();
    match closest(unknown, quoted) {
        Some(known) => format!("unknown {noun} `{unknown}`; did you mean `{known}`?"),
        None => message.replacen("field", "key", 1),
    }
}

/// The name among `known` that `unknown` is probably a slip for.
pub fn closest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &str| strsim::jaro(&unknown.to_lowercase(), &name.to_lowercase());
    known.filter(|name| likeness(name) > 0.8).max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_file(text: &str) -> Result<Layers, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let mut layers = Layers::default();
        layers.add_file(file.path()).map(|()| layers)
    }

    #[test]
    fn a_named_room_inherits_what_it_does_not_set() {
        let text = "[room]\nrate = 30\nplayers.speed = 5\n[rooms.table]\nsubsteps = 8\nplayers.range = 9";
        let mut layers = from_file(text).unwrap();
        layers.add_setting("--set", "room.rate", "20").unwrap();
        let config = layers.finish().unwrap();
        let table = &config.rooms["table"];
        assert_eq!((table.rate, table.substeps, table.players.speed, table.players.range), (20, 8, 5.0, 9.0));
        assert_eq!(config.room.substeps, 4);
    }

    #[test]
    fn paths_are_relative_to_the_file() {
        let config = from_file("levels = 'maps'\nlevel = 'builtin:pinball'").unwrap().finish().unwrap();
        assert_eq!(config.levels, Some(std::env::temp_dir().join("maps")));
        assert_eq!(config.level.as_deref(), Some("builtin:pinball"));
    }

    #[test]
    fn mistakes_name_their_line_and_the_likely_key() {
        for (text, expected) in [
            ("lisen = 1", "line 1: unknown key `lisen`; did you mean `listen`?"),
            ("\n[room.players]\nsped = 1", "line 3: unknown key `sped`; did you mean `speed`?"),
            ("log = 'warning'", "unknown value `warning`; did you mean `warn`?"),
            ("[limits]\nzzz = 1", "unknown key `zzz`, expected one of `max_rooms`"),
            ("[room]\nrate = 'fast'", "line 2: invalid type: string \"fast\""),
            ("[room", "line 1"),
        ] {
            let error = from_file(text).err().unwrap().to_string();
            assert!(error.contains(expected), "{error} should say {expected}");
        }
    }
}

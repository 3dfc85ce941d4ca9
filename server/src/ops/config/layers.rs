//! Lays a settings file, variables and flags over one another.

use std::path::Path;

use figment::Figment;
use figment::error::{Kind, OneOf};
use figment::providers::Serialized;
use figment::value::Dict;
use serde::Serialize;
use toml::{Table, Value};

use super::Config;
use crate::ops::Error;

/// The keys whose values are paths.
const PATHS: [&str; 9] = ["level", "levels", "rules", "cert", "key", "token_keys", "record", "state", "ready_file"];

/// Settings from several sources, of which the last wins. Each is checked alone, so that an error names its source.
#[derive(Default)]
pub struct Layers(Figment);

impl Layers {
    /// Adds a TOML file, whose paths are relative to its own folder.
    pub fn add_file(&mut self, path: &Path) -> Result<(), Error> {
        let failed = |cause: String| Error::file("cannot use the settings", path, cause);
        let text = std::fs::read_to_string(path).map_err(|cause| failed(cause.to_string()))?;
        let on_its_line = |cause: &str| {
            let start =
                toml::from_str::<Config>(&text).err().and_then(|error| error.span()).map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            failed(format!("line {line}: {cause}"))
        };
        let mut table = text.parse::<Table>().map_err(|error| on_its_line(error.message()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for key in PATHS {
            if let Some(Value::String(value)) = table.get_mut(key)
                && !value.starts_with("builtin:")
            {
                *value = folder.join(&value).display().to_string();
            }
        }
        self.add(table).map_err(|cause| on_its_line(&cause))
    }

    /// Adds one setting, such as `room.rate` and `30`. A value that is not TOML is taken as a string.
    pub fn add_setting(&mut self, source: &str, key: &str, value: &str) -> Result<(), Error> {
        let value = value.parse().unwrap_or_else(|_| Value::from(value));
        let table = format!("{key} = {value}").parse::<Table>().map_err(|error| error.message().to_owned());
        table.and_then(|table| self.add(table)).map_err(|cause| Error::new(format!("{source}: {cause}")))
    }

    /// Adds a table of settings, or says what is wrong with it.
    pub fn add(&mut self, table: impl Serialize) -> Result<(), String> {
        let layer = Figment::from(Serialized::defaults(table));
        layer.extract::<Config>().map_err(explain)?;
        self.0 = std::mem::take(&mut self.0).merge(layer);
        Ok(())
    }

    /// The settings, where each of `rooms` has taken what it does not set from `room`.
    pub fn finish(self) -> Result<Config, Error> {
        let [common, rooms] = ["room", "rooms"].map(|key| self.0.extract_inner::<Dict>(key).unwrap_or_default());
        let inherited: Dict = rooms.into_keys().map(|name| (name, common.clone().into())).collect();
        self.0.join(Serialized::default("rooms", inherited)).extract().map_err(|error| Error::new(explain(error)))
    }
}

/// Says what is wrong, with the likeliest name in place of one that is unknown.
fn explain(error: figment::Error) -> String {
    let (noun, unknown, known) = match error.kind {
        Kind::UnknownField(unknown, known) => ("key", unknown, known),
        Kind::UnknownVariant(unknown, known) => ("value", unknown, known),
        Kind::InvalidType(found, expected) => return format!("invalid type: {found}, expected {expected}"),
        other => return other.to_string(),
    };
    match closest(&unknown, known.iter().copied()) {
        Some(meant) => format!("unknown {noun} `{unknown}`; did you mean `{meant}`?"),
        None => format!("unknown {noun} `{unknown}`, expected {}", OneOf(known)),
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
        let text = "[room]\nrate = 30\nplayers.speed = 5\n[rooms.'table.2']\nsubsteps = 8\nplayers.range = 9";
        let mut layers = from_file(text).unwrap();
        layers.add_setting("--set", "room.rate", "20").unwrap();
        let config = layers.finish().unwrap();
        let table = &config.rooms["table.2"];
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
            ("\n\n[room]\nrate = -1", "line 4: invalid value"),
            ("[room.players]\nspawn_at = ['marker']", "line 2: unknown value `marker`; did you mean `markers`?"),
            ("[room", "line 1"),
        ] {
            let error = from_file(text).err().unwrap().to_string();
            assert!(error.contains(expected), "{error} should say {expected}");
        }
    }
}

//! Adds first inputs to `corpus/`, from the project's own files and from seeded games.

use std::error::Error;
use std::fs;
use std::path::Path;

use carom_fuzz::{server, snapshot};
use carom_levels::{Loader, Map};
use carom_proto::wire::{ClientMessage, LevelSource, Request, ServerMessage};
use carom_proto::{Stage, frame};
// All the code here is instrumented, and so calls into libFuzzer.
use libfuzzer_sys as _;
use xxhash_rust::xxh3::xxh3_64;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    for name in ["maps/caverns.tmx", "maps/pinball.tmx", "tests/levels/stored.tmx"] {
        let path = Path::new("../levels").join(name);
        add("tiled", &[b"\0map.tmx\0", &fs::read(&path)?[..]].concat())?;
        add_level(&Loader::new().load_path(path)?)?;
    }
    for vector in serde_json::from_slice::<Vec<serde_json::Value>>(&fs::read("../proto/vectors.json")?)? {
        add("wire", &hex::decode(vector["hex"].as_str().ok_or("a vector has no bytes")?)?)?;
    }
    add("saved_room", &carom_fuzz::saved_room::sample())?;
    let (mut random, recordings) = (fastrand::Rng::with_seed(1), tempfile::tempdir()?);
    for round in 0..100 {
        let noise: Vec<u8> = (0..300 + 17 * round).map(|_| random.u8(..)).collect();
        for target in ["world", "session", "client"] {
            add(target, &noise)?;
        }
        for target in ["server", "websocket"] {
            add(target, &noise[..noise.len() / 4])?;
        }
        // A game that breaks a promise is for the targets to report.
        if let Ok(sample) = std::panic::catch_unwind(|| snapshot::sample(&noise)) {
            add("snapshot", &sample)?;
        }
        let _reported_later = std::panic::catch_unwind(|| server::run(&noise, Some(recordings.path())));
    }
    fs::read_dir(&recordings)?.try_for_each(|entry| add("recording", &fs::read(entry?.path())?))
}

fn add_level(map: &Map) -> Result {
    let stage = Stage::from(map.level().clone());
    let request = Request::Setup { settings: Default::default(), level: LevelSource::Plain(stage.describe().level) };
    add("wire", &frame::encode(&ClientMessage::Request { number: 1, request }))?;
    add("wire", &frame::encode(&ServerMessage::Level(stage.to_package())))?;
    add("baked", &map.to_baked())
}

fn add(target: &str, input: &[u8]) -> Result {
    let folder = Path::new("corpus").join(target);
    fs::create_dir_all(&folder)?;
    Ok(fs::write(folder.join(format!("{:016x}", xxh3_64(input))), input)?)
}

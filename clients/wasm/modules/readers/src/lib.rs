//! Tiled and LDtk maps in, baked levels out.

use std::io;
use std::path::Path;

use bytes::Bytes;
use carom_levels::{Loader, Map, Rules};
use carom_proto::{Code, Fault};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Job {
    name: String,
    map: Bytes,
    /// Those that were wanted before, each with its contents or why it has none.
    files: Vec<(String, Result<Bytes, String>)>,
    rules: Option<String>,
    scale: Option<f32>,
    y_up: Option<bool>,
}

#[derive(Serialize)]
enum Outcome {
    Read {
        baked: Bytes,
        warnings: Vec<String>,
    },
    /// A browser cannot wait for a file inside a call, so it fetches these and calls again.
    Wanted(Vec<String>),
}

#[unsafe(no_mangle)]
extern "C" fn read() {
    abi::serve(|job: Job| {
        let mut wanted = Vec::new();
        let loaded = load(&job, &mut wanted);
        if !wanted.is_empty() {
            return Ok(Outcome::Wanted(wanted));
        }
        let map = loaded.map_err(|error| Fault::new(Code::BadData, error.to_string()))?;
        Ok(Outcome::Read { baked: map.to_baked().into(), warnings: map.report().warnings().to_vec() })
    });
}

fn load(job: &Job, wanted: &mut Vec<String>) -> Result<Map, carom_levels::Error> {
    let rules = job.rules.as_ref().map(|text| Rules::from_bytes("rules", text.as_bytes())).transpose()?;
    let mut files = |path: &Path| match job.files.iter().find(|(name, _)| Path::new(name) == path) {
        Some((_, Ok(contents))) => Ok(contents.to_vec()),
        Some((_, Err(reason))) => Err(io::Error::new(io::ErrorKind::NotFound, reason.as_str())),
        None => {
            wanted.push(path.to_string_lossy().into_owned());
            Err(io::ErrorKind::NotFound.into())
        }
    };
    Loader::new().rules(rules).scale(job.scale).y_up(job.y_up).load_with(&job.name, &job.map, &mut files)
}

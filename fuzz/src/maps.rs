//! The level readers. What loads must bake, read back the same, and carry bodies.

use std::io;
use std::path::Path;

use carom_levels::{Files, Loader, Map, Rules};
use xxhash_rust::xxh3::xxh3_64;

use crate::exercise;

/// Low enough that no input is slow merely by being large.
const MAX_BYTES: u64 = 1 << 20;
/// Where a baked level's length and checksum are, and where its body starts.
const LENGTH: usize = 12;
const CHECKSUM: usize = 20;
const BODY: usize = 28;

/// Tiled and LDtk. Zero bytes part the input: a rules file, then names and contents in turn, the map's first.
pub fn check_text(bytes: &[u8]) {
    let mut parts = bytes.split(|&byte| byte == 0);
    let rules = parts.next().filter(|rules| !rules.is_empty()).map(|rules| Rules::from_bytes("rules.toml", rules));
    let mut folder = Folder(Vec::new());
    while let (Some(name), Some(contents)) = (parts.next(), parts.next()) {
        folder.0.push((String::from_utf8_lossy(name).into(), contents));
    }
    let (Ok(rules), Some((name, contents))) = (rules.transpose(), folder.0.first().cloned()) else { return };
    match Loader::new().max_bytes(MAX_BYTES).rules(rules).load_with(name, contents, &mut folder) {
        Ok(map) => use_map(&map),
        Err(error) => assert!(error.file().is_some(), "{error} names no file"),
    }
}

/// A baked level, whose length and checksum are put right first.
pub fn check_baked(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(BODY) {
        header[LENGTH..CHECKSUM].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[CHECKSUM..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    }
    if let Ok(map) = Map::from_baked(&bytes) {
        use_map(&map);
    }
}

fn use_map(map: &Map) {
    // Tiles far apart make a grid that is large but within its limit.
    if map.level().memory() as u64 <= MAX_BYTES {
        let baked = map.to_baked();
        assert!(Map::from_baked(&baked).expect("a baked level reads back").to_baked() == baked);
        exercise::level(map.level());
    }
}

struct Folder<'a>(Vec<(String, &'a [u8])>);

impl Files for Folder<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, contents)| contents.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }

    fn list(&mut self, _: &Path) -> io::Result<Vec<String>> {
        Ok(self.0.iter().map(|(name, _)| name.clone()).collect())
    }
}

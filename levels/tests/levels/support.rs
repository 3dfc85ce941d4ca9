//! Makes maps, loads them from memory and looks at the result.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use base64::Engine;
use carom_core::{QueryFilter, Settings, TileKind, World};
use carom_levels::{Error, Format, Loader, Map, Rules};
use xxhash_rust::xxh3::xxh3_64;

/// Takes every tile as its cell, and every object.
pub const EVERYTHING: &str = "[[rule]]\nkind = 'solid'\nshape = 'cell'";

/// A tileset of 16-pixel tiles.
pub fn tileset(contents: &str) -> String {
    format!(r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="16">{contents}</tileset>"#)
}

/// A tile with shapes drawn on it.
pub fn shaped_tile(id: u32, objects: &str) -> String {
    format!(r#"<tile id="{id}"><objectgroup>{objects}</objectgroup></tile>"#)
}

pub fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// An orthogonal map of 4 by 2 cells of 16 pixels.
pub fn tmx(contents: &str) -> String {
    format!(r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="16">{contents}</map>"#)
}

pub fn layer(name: &str, csv: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="2"><data encoding="csv">{csv}</data></layer>"#)
}

pub fn objects(name: &str, contents: &str) -> String {
    format!(r#"<objectgroup name="{name}">{contents}</objectgroup>"#)
}

pub fn base64(bytes: &[u8]) -> String {
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

pub fn compress(how: &str, bytes: &[u8]) -> Vec<u8> {
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    match how {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(bytes, &mut packed, ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed.extend(bytes),
    }
    packed
}

/// Loads the first file, which may refer to the others. Empty rules are the defaults.
pub fn try_load_files(files: &[(&str, &str)], rules: &str) -> Result<Map, Error> {
    let parsed = (!rules.is_empty()).then(|| Rules::from_bytes("rules.toml", rules.as_bytes())).transpose()?;
    let mut read = |path: &Path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    let map = Loader::new().rules(parsed).load_with(files[0].0, files[0].1.as_bytes(), &mut read)?;
    if let Some(corpus) = std::env::var_os("CAROM_FUZZ_CORPUS") {
        keep_for_fuzzing(corpus.as_ref(), files, rules, &map);
    }
    Ok(map)
}

/// Writes a map that loaded as the fuzz targets take it, so that they start from all that these tests cover.
fn keep_for_fuzzing(corpus: &Path, files: &[(&str, &str)], rules: &str, map: &Map) {
    let parts: Vec<_> = [rules].into_iter().chain(files.iter().flat_map(|&(name, text)| [name, text])).collect();
    let text_target = if map.report().format() == Format::Ldtk { "ldtk" } else { "tiled" };
    for (target, input) in [(text_target, parts.join("\0").into_bytes()), ("baked", map.to_baked())] {
        if input.len() < 16 << 10 {
            fs::create_dir_all(corpus.join(target)).unwrap();
            fs::write(corpus.join(target).join(format!("{:016x}", xxh3_64(&input))), input).unwrap();
        }
    }
}

pub fn try_load(text: &str, rules: &str) -> Result<Map, Error> {
    try_load_files(&[("map", text)], rules)
}

#[track_caller]
pub fn load(text: &str, rules: &str) -> Map {
    try_load(text, rules).unwrap()
}

/// The grid as text: the first letter of each cell's kind, in capitals if it has an outline.
pub fn rows(map: &Map) -> Vec<String> {
    let grid = map.level().tiles().expect("the map should have a tile grid");
    let letter = |number: u8| {
        let kind = &grid.kinds()[usize::from(number)];
        let letter = if number == TileKind::EMPTY { '.' } else { kind.name.chars().next().unwrap() };
        if kind.outline.is_some() { letter.to_ascii_uppercase() } else { letter }
    };
    let row = |row| (0..grid.columns() as i32).map(|column| letter(grid.get([column, row]))).collect();
    (0..grid.rows() as i32).map(row).collect()
}

/// Left, top, right and bottom of each static, to a tenth of a pixel.
pub fn boxes(map: &Map) -> Vec<[f32; 4]> {
    let bounds = map.level().statics().iter().map(|def| def.shape.bounds(def.pose));
    bounds.map(|it| [it.min.x, it.min.y, it.max.x, it.max.y].map(|edge| (edge * 10.0).round() / 10.0)).collect()
}

pub fn is_solid(map: &Map, at: [f32; 2]) -> bool {
    let world = World::new(map.level().clone(), Settings::default()).unwrap();
    world.query(QueryFilter::default()).unwrap().is_solid(at).unwrap()
}

#[track_caller]
pub fn assert_probes(map: &Map, solid: &[[f32; 2]], free: &[[f32; 2]]) {
    for &at in solid {
        assert!(is_solid(map, at), "{at:?} should be solid");
    }
    for &at in free {
        assert!(!is_solid(map, at), "{at:?} should be free");
    }
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} should mention all of {parts:?}");
}

pub fn warnings(map: &Map) -> String {
    map.report().warnings().join("\n")
}

/// The rules that a map's warnings show, as one file.
pub fn suggested_rules(map: &Map) -> String {
    let lines = map.report().warnings().iter().filter_map(|line| Some(&line[line.find("override.")?..]));
    lines.collect::<Vec<_>>().join("\n")
}

/// Checks a map's first row without rules, and again with the rules that it suggests, which must leave nothing to say.
#[track_caller]
pub fn assert_advice(text: &str, before: &str, says: &[&str], after: &str) {
    let first_row = |map: &Map| if map.level().tiles().is_some() { rows(map).remove(0) } else { String::new() };
    let map = load(text, "");
    assert_eq!(first_row(&map), before);
    assert_mentions(warnings(&map), says);
    let ruled = load(text, &suggested_rules(&map));
    assert_eq!((&*first_row(&ruled), &*warnings(&ruled)), (after, ""), "{}", warnings(&map));
}

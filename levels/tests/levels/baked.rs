//! Carom's own format.

use carom_levels::{ErrorKind, Format, Loader, Map, builtin};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::*;

const HEADER_BYTES: usize = 28;

fn sample() -> Map {
    load(include_str!("stored.tmx"), "")
}

/// `stored-v1.carom` was baked from `stored.tmx`. A new format version gets a new file, and this one stays.
#[test]
fn a_file_of_version_1_still_opens() {
    let stored = Map::from_baked(include_bytes!("stored-v1.carom")).unwrap();
    assert_eq!(rows(&stored), ["...S", "ssss"]);
    assert_probes(&stored, &[[62.0, 8.0], [101.0, 1.0], [124.0, 4.0], [144.0, 19.0]], &[[50.0, 8.0], [106.0, 5.0]]);
    assert!(stored.labels().eq(sample().labels()));
    assert_eq!(stored.markers(), sample().markers());
}

#[test]
fn baking_keeps_the_level_its_labels_and_its_markers() {
    for map in [sample(), builtin::caverns(), builtin::pinball(), Map::from(sample().level().clone())] {
        let baked = Loader::new().load_bytes("level.carom", &map.to_baked()).unwrap();
        assert_eq!(baked.report().format(), Format::Baked);
        assert_eq!(baked.level().hash(), map.level().hash());
        assert!(baked.labels().eq(map.labels()));
        assert_eq!(baked.markers(), map.markers());
        assert_eq!(baked.to_baked(), map.to_baked());
    }
}

/// The file with more bytes at the end of its body, under another version.
fn extended(file: &[u8], version: u32, more: &[u8]) -> Vec<u8> {
    let body = [&file[HEADER_BYTES..], more].concat();
    [&file[..8], &version.to_le_bytes(), &(body.len() as u64).to_le_bytes(), &xxh3_64(&body).to_le_bytes(), &body]
        .concat()
}

#[test]
fn sections_that_are_unknown_or_have_grown_are_skipped() {
    let section = |tag: &[u8], contents: &[u8]| [tag, &(contents.len() as u64).to_le_bytes(), contents].concat();
    let grown = section(b"UNIT", &[&0.5f32.to_le_bytes()[..], &1u32.to_le_bytes(), b"more"].concat());
    let later = [section(b"NEXT", b"anything"), grown, section(b"LAST", b"")].concat();
    let plain = sample().to_baked();
    let map = Map::from_baked(&extended(&plain, 2, &later)).unwrap();
    assert_eq!((map.level().hash(), map.markers()), (sample().level().hash(), sample().markers()));
    assert_eq!((map.settings().unit, map.settings().up.y), (0.5, 1.0));

    let refusal = |version, more: &[u8]| Map::from_baked(&extended(&plain, version, more)).unwrap_err();
    assert_mentions(refusal(1, &later), &["bytes after its markers"]);
    assert_mentions(refusal(2, &later[..15]), &["cut off"]);
    assert_mentions(refusal(2, &section(b"UNIT", &[0; 8])), &["damaged", "scale"]);
    assert_eq!(refusal(3, &[]).kind(), ErrorKind::Version);
}

#[test]
fn a_map_is_baked_in_the_oldest_version_that_holds_it() {
    let version = |map: &Map| map.to_baked()[8];
    let scaled = Loader::new().scale(0.5).load_bytes("map", include_bytes!("stored.tmx")).unwrap();
    assert_eq!((version(&sample()), version(&scaled)), (1, 2));
}

#[test]
fn any_damage_is_noticed() {
    let bytes = sample().to_baked();
    for at in 0..bytes.len() {
        assert_mentions(Map::from_baked(&bytes[..at]).unwrap_err(), &["cut off"]);
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        let expected = if (8..12).contains(&at) { ErrorKind::Version } else { ErrorKind::Malformed };
        assert_eq!(Map::from_baked(&damaged).unwrap_err().kind(), expected, "byte {at}");
    }
}

#[test]
fn a_forged_checksum_still_gives_an_error_or_a_sound_level() {
    let bytes = sample().to_baked();
    let mut refused = 0;
    for (at, change) in (HEADER_BYTES..bytes.len()).flat_map(|at| [(at, 1), (at, 0x7f), (at, 0xff)]) {
        let mut forged = bytes.clone();
        forged[at] ^= change;
        let checksum = xxh3_64(&forged[HEADER_BYTES..]);
        forged[HEADER_BYTES - 8..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
        match Map::from_baked(&forged) {
            Ok(map) => {
                assert_eq!(map.labels().count(), map.level().statics().len());
                assert!(!is_solid(&map, [-900_000.0, 900_000.0]), "byte {at}");
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > bytes.len() / 2);
}

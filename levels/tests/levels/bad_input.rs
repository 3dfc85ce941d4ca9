//! Damaged and hostile files get an error with the place, and never a panic.

use carom_levels::{ErrorKind, Loader};

use crate::ldtk::{project, two_levels};
use crate::support::*;

fn packed_layer(how: &str, side: u32, bytes: &[u8]) -> String {
    let data = format!("<data encoding='base64' compression='{how}'>{}</data>", base64(&compress(how, bytes)));
    format!("<layer name='Collision' width='{side}' height='{side}'>{data}</layer>")
}

#[track_caller]
fn assert_refused(text: &str, kind: ErrorKind, parts: &[&str]) {
    let error = try_load(text, "").unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert_mentions(error, parts);
}

fn samples() -> [String; 2] {
    let things = r#"<object id="1" gid="1" x="5" rotation="30"/><object><polygon points="0,0 9,9 9,0 0,9"/></object>"#;
    let set = tileset(&shaped_tile(0, r#"<object width="9" height="4"><ellipse/></object>"#));
    let tiled = tmx(&[set, layer("Collision", "1,2,0,0,1,1,0,2"), objects("Collision", things)].join("\n"));
    [tiled, project("Free", &two_levels()).to_string()]
}

#[test]
fn a_file_cut_off_anywhere_is_an_error_with_its_line() {
    for text in samples() {
        for length in 0..text.len() {
            let error = try_load(&text[..length], "").unwrap_err();
            assert_eq!((error.kind(), error.file()), (ErrorKind::Malformed, Some("map".as_ref())), "{error}");
            assert_eq!(error.line(), Some(text[..length].matches('\n').count() + 1), "{error}");
        }
    }
}

#[test]
fn any_number_may_be_absurd() {
    for text in samples() {
        let digits = text.match_indices(|character: char| character.is_ascii_digit());
        for (at, _) in digits {
            for number in ["0", "-1", "0.000000001", "4294967295", "1e38", "1e308", "NaN", "é"] {
                let changed = format!("{}{number}{}", &text[..at], &text[at + 1..]);
                match try_load(&changed, "") {
                    Ok(map) => assert!(carom_levels::Map::from_baked(&map.to_baked()).is_ok(), "{changed}"),
                    Err(error) => assert_eq!(error.file(), Some("map".as_ref()), "{changed}"),
                }
            }
        }
    }
}

#[test]
fn what_is_wrong_is_named() {
    let malformed = |text: &str, parts: &[&str]| assert_refused(text, ErrorKind::Malformed, parts);
    malformed(&tmx(&format!("\n\n {}", layer("Ground", "1,2"))), &["map:3:", "\"Ground\"", "8 cells", "holds 2"]);
    malformed(&tmx(&layer("Ground", "1,2,x,4,5,6,7,8")), &["cell 3 is \"x\""]);
    malformed(&tmx(&objects("Things", "<object x='NaN'/>")), &["`x` is \"NaN\""]);
    malformed(&tmx(&packed_layer("lzma", 1, &[0; 4])), &["\"lzma\""]);
    malformed(
        &tmx(&packed_layer("", 1, &[9; 4]).replace("compression=''", "compression='zlib'")),
        &["zlib data is damaged"],
    );
    malformed(&tmx("").replace("orthogonal", "round"), &["\"round\""]);
    malformed(&tmx("").replace("16", "0"), &["tilewidth"]);
    malformed(&tileset(""), &["this is a Tiled tileset"]);
    malformed("version https://git-lfs.example/spec/v1\n", &["git-lfs"]);
    malformed(
        "{\"layers\": [\n  {\"type\": \"objectgroup\", \"offsetx\": null}], \"tilewidth\": 1, \"tileheight\": 1}",
        &["map:2:3", "null"],
    );
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let limit = |text: &str, parts: &[&str]| assert_refused(text, ErrorKind::Limit, parts);
    limit(&tmx(&packed_layer("zlib", 2_000_000, &[0; 4])), &["2000000 by 2000000", "512 MiB"]);
    limit(&tmx("").replace("\"4\"", "\"2000000000\""), &["1073741824"]);
    limit(&tmx(&objects("Collision", "<object id='7' x='2e6' width='1' height='1'/>")), &["object id 7", "1048576"]);
    let chunks = "<chunk x='-60000' y='-60000' width='1' height='1'>1</chunk><chunk x='60000' y='60000' width='1' height='1'>1</chunk>";
    limit(&tmx(&format!("<layer name='Collision'><data encoding='csv'>{chunks}</data></layer>")), &["1073741824"]);
    let points = "0,0 1,1 ".repeat(40_000);
    limit(&tmx(&objects("Collision", &format!("<object><polyline points='{points}'/></object>"))), &["65536"]);
    limit(&tmx(&"<group>".repeat(100_000)), &["64"]);
    limit(&format!("{}{{}}{}", "{\"layers\":[".repeat(1000), "]}".repeat(1000)), &["64"]);
}

#[test]
fn bombs_are_not_unpacked() {
    let zeros = vec![0; 1 << 20];
    for how in ["zlib", "gzip", "zstd"] {
        assert_refused(&tmx(&packed_layer(how, 2, &zeros)), ErrorKind::Malformed, &["4 cells", "holds more"]);
    }
    let small = Loader::new().max_bytes(100_000);
    for bytes in [compress("gzip", &zeros), tmx(&packed_layer("zlib", 512, &zeros)).into()] {
        assert_mentions(small.load_bytes("map", &bytes).unwrap_err(), &["limit of 100000 bytes"]);
    }
    let many_shapes = tileset(&shaped_tile(0, &"<object width='1' height='1'/>".repeat(1000)));
    let cells = packed_layer("zlib", 100, &1u32.to_le_bytes().repeat(10_000));
    assert_refused(&tmx(&(many_shapes + &cells)), ErrorKind::Limit, &["too many statics"]);
}

#[test]
fn a_cycle_of_templates_is_named() {
    let map = tmx(&objects("Things", "<object template='a.tx'/>"));
    let template = "<template><tileset firstgid='1' source='set.tsx'/><object gid='1'/></template>";
    let set = tileset(&shaped_tile(0, "<object template='./a.tx'/>"));
    let error = try_load_files(&[("map", &map), ("a.tx", template), ("set.tsx", &set)], "").unwrap_err();
    assert_mentions(error, &["set.tsx:1:", "cycle: a.tx -> set.tsx -> a.tx"]);
}

#[test]
fn names_cannot_forge_lines_in_a_message() {
    let error = try_load(&tmx(&layer("a&#10;b&#27;[2J", "1")), "").unwrap_err();
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

//! What each version writes, skips and refuses.

use carom_proto::wire::{BodyOption, ClientMessage, Command, Query, Request, Section, ServerMessage};
use carom_proto::{Code, Read, Version, frame};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{schema, vectors};

const DRAINING: ServerMessage = ServerMessage::Draining { within_ms: 5 };
const SNAP: Section = Section::BodyOption { index: 3, option: BodyOption::Snap(2.0) };

fn written(version: Version) -> Vec<u8> {
    let mut bytes = Vec::new();
    version.append(&DRAINING, &[SNAP], &mut bytes);
    bytes
}

fn read(version: Version, bytes: &[u8]) -> Result<Read<ServerMessage>, Code> {
    version.read(bytes).map_err(|fault| fault.code)
}

#[test]
fn sections_are_left_out_for_version_1() {
    assert_eq!(written(Version::FIRST), frame::framed(&DRAINING));
    let bytes = written(Version::NEWEST);
    let manual: String = crate::read("docs/protocol.md").split_whitespace().collect();
    assert!(manual.contains(&hex::encode(&bytes)), "docs/protocol.md lacks {}", hex::encode(&bytes));
    assert_eq!(read(Version::NEWEST, &bytes[frame::HEADER..]), Ok(Read::Known(DRAINING, vec![SNAP])));
    assert_eq!(read(Version::FIRST, &bytes[frame::HEADER..]), Err(Code::Malformed));
}

#[test]
fn what_is_unknown_is_skipped_and_what_is_broken_is_not() {
    let known = &written(Version::NEWEST)[frame::HEADER..];
    let (message, section) = known.split_at(frame::size(&DRAINING));
    let (unknown_section, unknown_option) = ([4, 0xe8, 0x07, 1, 2], [4, 0, 0, 120, 9]);
    let mixed = [message, &unknown_section, section, &unknown_option].concat();
    assert_eq!(read(Version::NEWEST, &mixed), Ok(Read::Known(DRAINING, vec![SNAP])));
    assert_eq!(read(Version::NEWEST, &[0xe8, 0x07, 1, 2]), Ok(Read::UnknownTag));
    assert_eq!(read(Version::NEWEST, &[2, 1, 0, 120]), Ok(Read::UnknownContent));

    let too_long = [message, &[section[0] + 1], &section[1..], &[0]].concat();
    for broken in [&known[..known.len() - 1], &[message, &[0]].concat(), &too_long, &[]] {
        assert_eq!(read(Version::NEWEST, broken), Err(Code::Malformed), "{broken:?}");
    }
}

#[test]
fn a_server_of_version_1_is_sent_exactly_the_requests_that_it_has() {
    fn check<T: Serialize + DeserializeOwned>(name: &str, as_request: fn(T) -> Request) {
        let first = vectors::first_variants();
        for sample in schema::tracer().trace_simple_type::<T>().unwrap().1 {
            let variant = (name.to_owned(), vectors::variant_name(&sample));
            let framed = frame::framed(&ClientMessage::Request { number: 300, request: as_request(sample) });
            assert_eq!(Version::FIRST.check_request(&framed).is_ok(), first.contains(&variant), "{variant:?}");
            assert_eq!(Version::NEWEST.check_request(&framed), Ok(()));
        }
    }
    check::<Request>("Request", |request| request);
    check::<Command>("Command", Request::Command);
    check::<Query>("Query", Request::Query);
}

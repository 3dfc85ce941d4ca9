//! `vectors.json` pins the bytes of every message. Other languages' clients are tested against it too.

use carom_proto::wire::{ClientDatagram, ClientMessage, ServerDatagram, ServerMessage};
use carom_proto::{Code, frame};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VECTORS: &str = include_str!("../../vectors.json");

#[derive(Deserialize)]
struct Vector {
    name: String,
    r#type: String,
    hex: String,
    value: Value,
}

/// Runs a generic function on each vector, with the vector's own type.
macro_rules! for_each_vector {
    ($check:ident) => {
        for vector in serde_json::from_str::<Vec<Vector>>(VECTORS).unwrap() {
            match vector.r#type.as_str() {
                "ClientMessage" => $check::<ClientMessage>(&vector),
                "ServerMessage" => $check::<ServerMessage>(&vector),
                "ClientDatagram" => $check::<ClientDatagram>(&vector),
                "ServerDatagram" => $check::<ServerDatagram>(&vector),
                other => panic!("{other} is not a message"),
            }
        }
    };
}

#[test]
fn every_vector_encodes_and_decodes_to_the_pinned_bytes() {
    fn check<T: Serialize + DeserializeOwned>(vector: &Vector) {
        let message: T = serde_json::from_value(vector.value.clone()).unwrap();
        assert_eq!(hex::encode(frame::encode(&message)), vector.hex, "{}", vector.name);
        let decoded: T = frame::decode(&hex::decode(&vector.hex).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(decoded).unwrap(), vector.value, "{}", vector.name);
    }
    for_each_vector!(check);
}

#[test]
fn a_message_that_is_cut_short_or_runs_on_is_malformed() {
    fn check<T: DeserializeOwned>(vector: &Vector) {
        let mut bytes = hex::decode(&vector.hex).unwrap();
        let whole = bytes.len();
        bytes.push(0);
        for length in (0..=whole + 1).filter(|&length| length != whole) {
            let code = frame::decode::<T>(&bytes[..length]).err().map(|fault| fault.code);
            assert_eq!(code, Some(Code::Malformed), "{} at {length} bytes", vector.name);
        }
    }
    for_each_vector!(check);
}

#[test]
fn every_variant_has_a_vector() {
    let variants = crate::reference::variant_names();
    assert!(variants.len() > 100);
    for variant in variants {
        let quoted = format!("\"{variant}\"");
        assert!(VECTORS.replace('_', "").contains(&quoted.to_lowercase()), "no vector has {variant}");
    }
}

#[test]
fn the_manual_shows_the_pinned_examples() {
    let manual: String = crate::reference::page("protocol.md").split_whitespace().collect();
    let vectors: Vec<Vector> = serde_json::from_str(VECTORS).unwrap();
    for example in vectors.iter().filter(|vector| vector.name.starts_with("example")) {
        assert!(manual.contains(&example.hex), "docs/protocol.md lacks the bytes of {}", example.name);
    }
}

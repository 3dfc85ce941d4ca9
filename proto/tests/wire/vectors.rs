//! The vectors pin the bytes of every variant. Other languages' clients are tested against them too.

use std::collections::BTreeSet;

use carom_proto::{Code, frame};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_reflection::{Samples, Tracer};

use crate::schema::{self, Variant, for_each_enum};

/// Version 1's whole messages, which are never edited.
const FIRST: &str = "proto/vectors.json";
/// A sample of each variant that those lack. Blessing adds to it, and changes nothing that is there.
const LATER: &str = "proto/vectors-2.json";

/// Version 1's enums that may gain variants. A reader could not skip an unknown variant of its others.
const GROWING: [&str; 7] =
    ["ServerMessage", "ClientDatagram", "ServerDatagram", "Request", "Reply", "Command", "Query"];

#[derive(Serialize, Deserialize)]
struct Vector {
    name: String,
    r#type: String,
    hex: String,
    value: Value,
}

fn load(file: &str) -> Vec<Vector> {
    serde_json::from_str(&crate::read(file)).unwrap()
}

/// Runs a generic function on each vector, with the vector's own type.
macro_rules! for_each_vector {
    ($vectors:expr, $check:ident($($name:ident: $type:ty = $argument:expr)?)) => {{
        fn if_of_type<T>(name: &str, vector: &Vector, count: &mut usize, $($name: $type)?)
        where
            T: Serialize + DeserializeOwned,
        {
            if vector.r#type == name {
                $check::<T>(vector, $($name)?);
                *count += 1;
            }
        }
        for vector in $vectors {
            let mut count = 0;
            for_each_enum!(if_of_type(&vector, &mut count $(, $argument)?));
            assert_eq!(count, 1, "{} is not an enum of the wire", vector.r#type);
        }
    }};
}

/// The variants that these vectors hold, at any depth.
fn variants_in(vectors: &[Vector]) -> BTreeSet<Variant> {
    fn trace<T: Serialize + DeserializeOwned>(vector: &Vector, tracer: &mut Tracer) {
        let value: T = serde_json::from_value(vector.value.clone()).unwrap();
        tracer.trace_value(&mut Samples::new(), &value).unwrap();
    }
    let mut tracer = schema::tracer();
    for_each_vector!(vectors, trace(tracer: &mut Tracer = &mut tracer));
    schema::variants(&tracer.registry_unchecked())
}

/// The variants that version 1 has. Its own vectors lack a refused request.
pub fn first_variants() -> BTreeSet<Variant> {
    let mut variants = variants_in(&load(FIRST));
    variants.insert(("Result".into(), "Err".into()));
    variants
}

/// The name of the variant that a value is.
pub fn variant_name(value: &impl Serialize) -> String {
    match serde_json::to_value(value).unwrap() {
        Value::Object(fields) => fields.into_iter().next().unwrap().0,
        name => name.as_str().unwrap().into(),
    }
}

#[test]
fn every_vector_encodes_and_decodes_to_the_pinned_bytes() {
    fn check<T: Serialize + DeserializeOwned>(vector: &Vector) {
        let message: T = serde_json::from_value(vector.value.clone()).unwrap();
        assert_eq!(hex::encode(frame::encode(&message)), vector.hex, "{}", vector.name);
        let decoded: T = frame::decode(&hex::decode(&vector.hex).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(decoded).unwrap(), vector.value, "{}", vector.name);
    }
    for_each_vector!(load(FIRST).into_iter().chain(load(LATER)), check());
}

#[test]
fn a_message_of_version_1_that_is_cut_short_or_runs_on_is_malformed() {
    fn check<T: DeserializeOwned>(vector: &Vector) {
        let mut bytes = hex::decode(&vector.hex).unwrap();
        let whole = bytes.len();
        bytes.push(0);
        for length in (0..=whole + 1).filter(|&length| length != whole) {
            let code = frame::decode::<T>(&bytes[..length]).err().map(|fault| fault.code);
            assert_eq!(code, Some(Code::Malformed), "{} at {length} bytes", vector.name);
        }
    }
    for_each_vector!(load(FIRST), check());
}

#[test]
fn every_variant_has_a_vector() {
    fn sample<T: Serialize + DeserializeOwned>(name: &str, missing: &BTreeSet<Variant>, vectors: &mut Vec<Vector>) {
        for sample in schema::tracer().trace_simple_type::<T>().unwrap().1 {
            let variant = variant_name(&sample);
            if missing.contains(&(name.into(), variant.clone())) {
                let (hex, value) = (hex::encode(frame::encode(&sample)), serde_json::to_value(sample).unwrap());
                vectors.push(Vector { name: variant, r#type: name.into(), hex, value });
            }
        }
    }
    let pinned = || variants_in(&Vec::from_iter(load(FIRST).into_iter().chain(load(LATER))));
    let unpinned = || &schema::variants(&schema::registry()) - &pinned();
    let missing = unpinned();
    if std::env::var_os("CAROM_BLESS").is_some() && !missing.is_empty() {
        let mut vectors = load(LATER);
        for_each_enum!(sample(&missing, &mut vectors));
        let lines: Vec<_> = vectors.iter().map(|vector| serde_json::to_string(vector).unwrap()).collect();
        // The other tests read the file meanwhile, and must not find it half written.
        let new = crate::path(LATER).with_extension("new");
        std::fs::write(&new, format!("[\n{}\n]\n", lines.join(",\n"))).unwrap();
        std::fs::rename(new, crate::path(LATER)).unwrap();
    }
    assert_eq!(unpinned(), BTreeSet::new(), "these have none: run CAROM_BLESS=1 cargo test -p carom-proto");
}

#[test]
fn only_the_enums_that_can_grow_have_grown() {
    let first = first_variants();
    for (name, variant) in &schema::variants(&schema::registry()) - &first {
        let is_released = first.iter().any(|(released, _)| *released == name);
        assert!(!is_released || GROWING.contains(&&*name), "older peers cannot read {name}.{variant}: use a section");
    }
}

#[test]
fn the_manual_shows_the_pinned_examples() {
    let manual: String = crate::read("docs/protocol.md").split_whitespace().collect();
    for example in load(FIRST).iter().filter(|vector| vector.name.starts_with("example")) {
        assert!(manual.contains(&example.hex), "docs/protocol.md lacks the bytes of {}", example.name);
    }
}

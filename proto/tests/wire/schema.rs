//! The layout of the wire's types, as serde reports it.

use std::collections::BTreeSet;

use serde_reflection::{ContainerFormat, Registry, Tracer, TracerConfig};

/// Calls `$visit::<T>(name, …)` for each enum on the wire. [`registry`] names one that is missing here.
macro_rules! for_each_enum {
    ($visit:ident($($argument:expr),*)) => {
        for_each_enum!(@ $visit, ($($argument),*),
            ClientMessage, ServerMessage, ClientDatagram, ServerDatagram, Section, Role, Presence, Events, Request, Reply,
            Control, Who,
            Place, Recipient, Command, Query, Probe, Want, Found, Shape, Response, BodyOption, Target, LevelSource,
            Blocking, Code
        );
        $visit::<Result<carom_proto::wire::Reply, carom_proto::Fault>>("Result", $($argument),*);
    };
    (@ $visit:ident, $arguments:tt, $($name:ident),*) => {
        $(for_each_enum!(@one $visit, $name, $arguments);)*
    };
    (@one $visit:ident, $name:ident, ($($argument:expr),*)) => {
        $visit::<carom_proto::wire::$name>(stringify!($name), $($argument),*)
    };
}
pub(crate) use for_each_enum;

/// An enum's name, and that of one of its variants.
pub type Variant = (String, String);

/// Its samples have numbers that differ by type, and that take more than one byte.
pub fn tracer() -> Tracer {
    let integers = TracerConfig::default().default_u32_value(300).default_i32_value(-200).default_u64_value(1 << 40);
    Tracer::new(integers.default_f32_value(1.5).default_f64_value(2.5).default_bool_value(true))
}

/// Every type that a message can hold.
pub fn registry() -> Registry {
    fn trace<T: serde::de::DeserializeOwned>(_: &str, tracer: &mut Tracer) {
        tracer.trace_simple_type::<T>().unwrap();
    }
    let mut tracer = tracer();
    for_each_enum!(trace(&mut tracer));
    tracer.registry().expect("each enum is listed in for_each_enum")
}

pub fn variants(registry: &Registry) -> BTreeSet<Variant> {
    let mut all = BTreeSet::new();
    for (name, format) in registry {
        if let ContainerFormat::Enum(variants) = format {
            all.extend(variants.values().map(|variant| (name.clone(), variant.name.clone())));
        }
    }
    all
}

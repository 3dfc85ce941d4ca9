//! Conversions between the core's types and the wire's. None loses a bit, so results are the same through either.

mod body;
mod chunk;
mod level;
mod query;
mod record;

use carom_core::ErrorCode;

use crate::{Code, Fault};

/// Converts both ways between two structs with the same fields. `..base` starts a core type that can grow.
macro_rules! same_fields {
    ($wire:ty, $core:ty, { $($field:ident),* }) => {
        impl From<$wire> for $core {
            fn from(wire: $wire) -> Self {
                Self { $($field: wire.$field.into()),* }
            }
        }
        same_fields!(@back $wire, $core, $($field),*);
    };
    ($wire:ty, $core:ty, { $($field:ident),* }, ..$base:expr) => {
        impl From<$wire> for $core {
            fn from(wire: $wire) -> Self {
                let mut core = $base;
                $(core.$field = wire.$field.into();)*
                core
            }
        }
        same_fields!(@back $wire, $core, $($field),*);
    };
    (@back $wire:ty, $core:ty, $($field:ident),*) => {
        impl From<$core> for $wire {
            fn from(core: $core) -> Self {
                Self { $($field: core.$field.into()),* }
            }
        }
    };
}

/// Converts both ways between two enums with the same variants.
macro_rules! same_variants {
    ($wire:ty, $core:ty, { $($variant:ident),* }) => {
        impl From<$wire> for $core {
            fn from(wire: $wire) -> Self {
                match wire {
                    $(<$wire>::$variant => Self::$variant),*
                }
            }
        }
        impl From<$core> for $wire {
            fn from(core: $core) -> Self {
                match core {
                    $(<$core>::$variant => Self::$variant,)*
                    _ => unreachable!("the protocol has no name for {core:?}"),
                }
            }
        }
    };
}

use {same_fields, same_variants};

impl From<carom_core::Error> for Fault {
    fn from(error: carom_core::Error) -> Self {
        let code = match error.code() {
            ErrorCode::OutOfRange => Code::OutOfRange,
            ErrorCode::BadShape => Code::BadShape,
            ErrorCode::StaleHandle => Code::StaleHandle,
            ErrorCode::TooOld => Code::TooOld,
            ErrorCode::BadData => Code::BadData,
            _ => Code::BadCommand,
        };
        Self::new(code, error.to_string())
    }
}

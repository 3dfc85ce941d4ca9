//! Queries, and what they find.

use carom_core as core;

use crate::wire;

impl From<wire::Filter> for core::QueryFilter {
    fn from(wire::Filter { mask, ignore, ignore_group, triggers, bodies, time }: wire::Filter) -> Self {
        let mut filter = Self::default().mask(mask).ignore_group(ignore_group).triggers(triggers).bodies(bodies);
        (filter.ignore, filter.time) = (ignore.unwrap_or_default().into(), time);
        filter
    }
}

impl From<wire::Want> for core::Want {
    fn from(want: wire::Want) -> Self {
        match want {
            wire::Want::First => Self::First,
            wire::Want::Any => Self::Any,
            wire::Want::All => Self::All,
        }
    }
}

/// Converts both ways between records with the same fields and one flag, which the core keeps as a number.
macro_rules! same_fields_and_flag {
    ($name:ident, { $($field:ident),* }, $flag:ident) => {
        impl From<core::$name> for wire::$name {
            fn from(core: core::$name) -> Self {
                Self { $($field: core.$field.into(),)* $flag: core.$flag != 0 }
            }
        }
        impl From<wire::$name> for core::$name {
            fn from(wire: wire::$name) -> Self {
                Self { $($field: wire.$field.into(),)* $flag: wire.$flag.into() }
            }
        }
    };
}

same_fields_and_flag!(Overlap, { b, normal, depth }, solid);
same_fields_and_flag!(CastHit, { b, point, normal, t }, inside);
same_fields_and_flag!(Closest, { b, point, normal, distance }, inside);

impl From<&core::Drawing> for wire::Drawing {
    fn from(drawing: &core::Drawing) -> Self {
        let line = |line: &core::Line| (line.from.into(), line.to.into(), line.style as u32);
        let circle = |circle: &core::Circle| (circle.centre.into(), circle.radius, circle.style as u32);
        Self {
            lines: drawing.lines().iter().map(line).collect(),
            circles: drawing.circles().iter().map(circle).collect(),
        }
    }
}

//! Records as the bits of their fields, which tell apart what `==` and printing do not.

extern crate alloc;

use alloc::vec::Vec;

use carom_core::*;

pub trait Bits {
    fn write(&self, out: &mut Vec<u8>);

    fn bits(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Bits for $number {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }
        }
    )*};
}
numbers!(i32, u32, u64, f32);

macro_rules! records {
    ($($record:ty: |$own:ident| [$($field:expr),*];)*) => {$(
        impl Bits for $record {
            fn write(&self, out: &mut Vec<u8>) {
                let $own = self;
                $($field.write(out);)*
            }
        }
    )*};
}
records! {
    Vec2: |v| [v.x, v.y];
    Handle: |handle| [handle.to_bits()];
    Target: |b| [b.kind as u32, b.index, b.body, b.cell, b.user];
    Contact: |c| [c.a, c.a_user, c.b, c.normal, c.depth, c.t];
    Hit: |hit| [hit.a, hit.a_user, hit.b, hit.point, hit.normal, hit.t, hit.speed];
    CastHit: |hit| [hit.b, hit.point, hit.normal, hit.t];
    BodyState: |s| [s.body, s.user, s.at, s.angle, s.flags.0, s.velocity, s.spin];
    Events: |events| [events.entered(), events.stayed(), events.exited(), events.hits(), events.moved()];
}

impl<T: Bits> Bits for [T] {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        self.iter().for_each(|item| item.write(out));
    }
}

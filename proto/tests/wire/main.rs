//! Holds the wire format still: its pinned bytes, and the manual's page of its types.

mod reference;
mod vectors;

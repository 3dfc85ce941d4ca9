//! The client against the real server and real QUIC: on a simulated link in paused time, and on loopback.

mod bed;
mod link;
mod raw;

mod boundaries;
mod cheating;
mod crowd;
mod falling;
mod lifts;
mod limits;
mod logic;
mod loopback;
mod lossy;
mod memory;
mod recovery;
mod relocation;
mod rooms;
mod shooting;
mod streaming;
mod versions;

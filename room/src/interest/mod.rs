//! Interest management: what each client can see, and what it is sent of that.

mod chunks;
mod crowd;
mod index;
mod known;
mod scene;
mod sightings;
mod slots;
mod view;

pub(crate) use chunks::ChunkView;
pub(crate) use index::bodies_of;
pub use index::open_contacts;
pub(crate) use scene::{Scene, Viewer};
pub(crate) use sightings::Sightings;
pub(crate) use view::{Parcel, View};

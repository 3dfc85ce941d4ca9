//! The plain data that crosses the boundary. Each record has the layout of its twin in the core, so arrays of them
//! cross with no copy. They are declared again here because their comments and layout are promises to C.

mod found;
mod space;
mod step;
mod twin;

pub use found::*;
pub use space::*;
pub use step::*;
pub use twin::{Plain, Twin};

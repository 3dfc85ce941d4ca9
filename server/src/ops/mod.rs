//! What operators need around the rooms: certificates and tokens.

mod certificates;
mod error;
mod files;
mod tokens;

pub use certificates::Certificates;
pub use error::Error;
pub use tokens::{Claims, Keys};

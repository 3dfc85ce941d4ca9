//! Who may enter a room.

use carom_proto::Role;

/// Checks the tokens that clients present.
pub trait Verifier: Send + Sync {
    /// Says what `token` allows in `room`, which is `*` for a private room.
    ///
    /// # Errors
    /// The reason for refusing, which the client is told.
    fn verify(&self, token: &str, room: &str) -> Result<Grant, String>;
}

/// What a valid token allows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grant {
    /// The role that the holder may take. A backend may take any.
    pub role: Role,
    /// The player that the holder is. A second connection of one player takes over from the first.
    pub player: Option<String>,
}

impl Grant {
    /// Allows `role`, as `player` if the token names one.
    pub fn new(role: Role, player: Option<String>) -> Self {
        Self { role, player }
    }
}
